//! `crabbot prove`: a brain on every board, or on a folder or a sample of them.

mod exam;
mod gradescope;
mod report;
mod syllabus;
mod text;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use exam::Mind;
pub(super) use exam::{Player, Status, Terms};
pub(super) use report::{Example, Report};
pub(super) use syllabus::{BoardOptions, Syllabus};
pub(super) use text::thousands;

use super::batch::{check_thresholds, fail_if_interrupted, jobs_or_cores};
use super::exit::stdout;
use super::options::{Numbering, number_in};
use super::{Failure, notify, print_json};
use crate::arena::{Outcome, Rules};
use crate::host::submission::{Limits, Submission};
use crate::host::{BrainSpec, Stopwatch, catch_interrupts, files};
use crate::mind::AgentKind;
use crate::text::InputError;

const EXAMPLES: &str = "\
Examples:
  crabbot prove                                  the safe agent, on all 1,720,320 boards
  crabbot prove --brain 'python3 brain.py'       your program, on every board
  crabbot prove --brain ./brain --min-gold 0.4 --max-failures 0 --json
  crabbot prove --submission src/MyAI.java       an agent for another course's simulator
  crabbot prove --rules uci --agent bold --boards worlds/";

/// Gradescope stops a grader after ten minutes, unless told otherwise.
const GRADESCOPE_BUDGET_SECONDS: f64 = 300.0;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A built-in agent
    #[arg(long, value_enum, default_value_t)]
    agent: AgentKind,
    /// Your own program, speaking the brain protocol
    #[arg(long, value_name = "CMD", conflicts_with = "agent")]
    brain: Option<String>,
    /// A student's agent as it was handed in: a file, a folder or a zip
    #[arg(long, value_name = "PATH", conflicts_with_all = ["agent", "brain"])]
    submission: Option<PathBuf>,
    #[command(flatten)]
    caps: Caps,
    /// Fall back to a sample rather than let your program take longer [default: none, or 300 for Gradescope]
    #[arg(long, value_name = "SECONDS", value_parser = number_in(0.1, 86_400.0))]
    budget: Option<f64>,
    /// How many copies of your program to run at once [default: one a core]
    #[arg(long, value_name = "J", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    #[command(flatten)]
    numbering: Numbering,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Write Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    #[command(flatten)]
    boards: BoardOptions,
    #[command(flatten)]
    thresholds: Thresholds,
}

#[derive(clap::Args)]
pub(super) struct Caps {
    /// How long a program may stay silent
    #[arg(long, value_name = "SECONDS", default_value_t = 5.0, value_parser = number_in(0.01, 86_400.0))]
    timeout: f64,
    /// How much memory a submission may take
    #[arg(long, value_name = "MB", default_value_t = Limits::MEMORY_MB, value_parser = clap::value_parser!(u32).range(32..=1_000_000))]
    memory: u32,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Thresholds (exit status 1 if missed)")]
pub(super) struct Thresholds {
    /// The least chance of gold, from 0 to 1
    #[arg(long, value_name = "P", value_parser = number_in(0.0, 1.0))]
    min_gold: Option<f64>,
    /// The greatest chance of a pit or the wumpus
    #[arg(long, value_name = "P", value_parser = number_in(0.0, 1.0))]
    max_deaths: Option<f64>,
    /// The greatest chance of any outcome but gold and gave_up
    #[arg(long, value_name = "P", value_parser = number_in(0.0, 1.0))]
    max_failures: Option<f64>,
    /// The least mean score
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true, value_parser = number_in(-3000.0, 1000.0))]
    min_score: Option<f64>,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    args.numbering.apply();
    let [gradescope] = files::outputs([args.gradescope.as_deref()])?;
    let terms = args.terms();
    if args.brain.is_some() || args.submission.is_some() {
        catch_interrupts();
    }
    let report = match args.player(terms) {
        Ok((player, rules)) => {
            let syllabus = args.boards.syllabus(rules)?;
            Report::of(&player, &syllabus, terms, gradescope.is_some())
        }
        Err(error) => Err(error),
    };
    fail_if_interrupted()?;
    if let Some(file) = gradescope {
        file.write(gradescope::results(
            &report,
            &args.thresholds,
            terms.started.elapsed(),
        ))?;
    }

    let report = report?;
    if args.json {
        print_json(&report)?;
    } else {
        write!(stdout(), "{report}")?;
    }
    if args.json || !io::stdout().is_terminal() {
        (report.warnings()).for_each(|warning| notify(format_args!("crabbot: {warning}")));
    }
    check_thresholds(&args.thresholds.checks(&report))
}

impl Args {
    fn terms(&self) -> Terms {
        let usual = (self.gradescope.as_ref()).map(|_| GRADESCOPE_BUDGET_SECONDS);
        let budget = self.budget.or(usual).map(Duration::from_secs_f64);
        Terms {
            jobs: jobs_or_cores(self.jobs),
            budget,
            started: Stopwatch::start(),
            may_sample: budget.is_some() || self.submission.is_some(),
            shows_progress: true,
        }
    }

    /// With the rules that it was written for.
    fn player(&self, terms: Terms) -> Result<(Player, Rules), InputError> {
        let (name, flag, mind) = match (&self.submission, &self.brain) {
            (Some(path), _) => {
                let submission = Submission::open(path, self.caps.limits(terms.budget))?;
                let rules = submission.rules;
                return Ok((Player::submitted(path, submission), rules));
            }
            (_, Some(command)) => {
                let brain = BrainSpec::command(command, self.caps.limits(None).timeout)?;
                (command.as_str(), "--brain", Mind::Program(brain))
            }
            _ => (self.agent.name(), "--agent", Mind::BuiltIn(self.agent)),
        };
        Ok((Player::new(name, flag, mind), Rules::default()))
    }
}

impl Player {
    pub fn submitted(path: &Path, submission: Submission) -> Self {
        let mind = Mind::Program(submission.brain);
        Self {
            remarks: submission.remarks,
            ..Self::new(&path.to_string_lossy(), "--submission", mind)
        }
    }

    fn new(name: &str, flag: &str, mind: Mind) -> Self {
        Self {
            name: name.to_owned(),
            option: format!("{flag} {}", crate::text::shell_word(name)),
            mind,
            remarks: Vec::new(),
        }
    }
}

impl Caps {
    pub fn limits(&self, budget: Option<Duration>) -> Limits {
        let usual = Limits::new(Duration::from_secs_f64(self.timeout));
        Limits {
            memory_mb: self.memory,
            build_time: budget.unwrap_or(usual.build_time),
            ..usual
        }
    }
}

impl Thresholds {
    pub fn are_set(&self) -> bool {
        let limits = [
            self.min_gold,
            self.max_deaths,
            self.max_failures,
            self.min_score,
        ];
        limits.iter().any(Option::is_some)
    }

    /// Each flag, its limit if it was given, and the result.
    pub fn checks(&self, report: &Report) -> [(&'static str, Option<f64>, f64); 4] {
        let failures = report.chance_of(|outcome| !outcome.is_success());
        [
            ("--min-gold", self.min_gold, report.outcomes[&Outcome::Gold]),
            (
                "--max-deaths",
                self.max_deaths,
                report.chance_of(Outcome::is_death),
            ),
            ("--max-failures", self.max_failures, failures),
            ("--min-score", self.min_score, report.mean_score),
        ]
    }
}
