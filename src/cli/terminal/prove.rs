//! `crabbot prove`: a brain on every board, or on a folder or a sample of them.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::batch::{self, fail_if_interrupted, jobs_or_cores, progress_bar, save};
use super::trust::Trust;
use crate::arena::{Rules, Size};
use crate::classroom::roster::Student;
use crate::classroom::{
    Candidate, Choice, Examiner, Marking, Measure, Mind, Player, Syllabus, Terms, gradescope,
};
use crate::cli::exit::stdout;
use crate::cli::options::{Numbering, PitCount, number_in};
use crate::cli::{Failure, notify, print_json};
use crate::host::native::board_folder::load_boards;
use crate::host::native::classroom;
use crate::host::submission::{self, Limits};
use crate::host::{catch_interrupts, files};
use crate::mind::{AgentKind, Only};
use crate::text::InputError;

const EXAMPLES: &str = "\
Examples:
  crabbot prove                                  the safe agent, on all 1,720,320 boards
  crabbot prove --brain 'python3 brain.py'       your program, on every board
  crabbot prove --brain ./brain --min-gold 0.4 --max-failures 0 --json
  crabbot prove --submission src/MyAI.java       an agent for another course's simulator
  crabbot prove --submission stub --rubric rubric.toml    and the mark that it earns
  crabbot prove --rules uci --agent bold --boards worlds/";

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
    /// How long your program may play. Past that it is sampled, or if it is being marked, gets no mark [default: none, or 300 for Gradescope]
    #[arg(long, value_name = "SECONDS", value_parser = number_in(0.1, 86_400.0))]
    budget: Option<f64>,
    /// How many copies of a --brain to run at once. A submission plays alone, so that its result repeats [default: one a core]
    #[arg(long, value_name = "J", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Write Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    #[command(flatten)]
    exam: ExamOptions,
}

/// What `prove` and `grade` both take.
#[derive(clap::Args)]
pub(super) struct ExamOptions {
    /// How long a program may stay silent
    #[arg(long, value_name = "SECONDS", default_value_t = 5.0, value_parser = number_in(0.01, 86_400.0))]
    timeout: f64,
    /// How much memory a submission may take
    #[arg(long, value_name = "MB", default_value_t = Limits::MEMORY_MB, value_parser = clap::value_parser!(u32).range(32..=1_000_000))]
    memory: u32,
    /// What marks are given for [default: mostly the mean score; see docs/classroom.md]
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,
    #[command(flatten)]
    trust: Trust,
    #[command(flatten)]
    numbering: Numbering,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    boards: BoardOptions,
    #[command(flatten)]
    thresholds: Thresholds,
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Boards")]
struct BoardOptions {
    /// The rule set [default: crabbot, or that of a submission's course]
    #[arg(long, value_enum)]
    rules: Option<Rules>,
    #[command(flatten)]
    pits: PitCount,
    /// Play each board file in this folder, with equal weight
    #[arg(long, value_name = "DIR", conflicts_with_all = ["sample", "size"])]
    boards: Option<PathBuf>,
    /// Play the random boards of seeds 0 to N-1, and not every board [default under uci: 10000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=2_000_000))]
    sample: Option<u32>,
    /// The boards' size, columns first; at most 16 squares, or 8x8 with --sample [default: 4x4, or all of uci's]
    #[arg(long)]
    size: Option<Size>,
    /// Play only some of the boards
    #[arg(long, value_enum)]
    only: Option<Only>,
    /// Play each board N times in a row, by one agent if it is Holder's, so that it can learn. The usual sample is then 1000
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    tries: u32,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Thresholds (exit status 1 if missed)")]
struct Thresholds {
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
    let usual_budget = args.gradescope.as_ref().map(|_| gradescope::BUDGET_SECONDS);
    let budget = args.budget.or(usual_budget).map(Duration::from_secs_f64);
    let terms = Terms {
        hall: classroom::hall(),
        jobs: jobs_or_cores(args.jobs),
        budget,
        progress: |total| {
            let bar = progress_bar(total, "{wide_bar} {percent:>3}% of the boards, {elapsed}");
            Box::new(move |weight| bar.inc(weight))
        },
    };
    if args.brain.is_some() || args.submission.is_some() {
        catch_interrupts();
    }
    let gives_a_mark = args.gradescope.is_some() || args.exam.rubric.is_some();
    let examiner = args
        .exam
        .examiner(terms, gives_a_mark, args.submission.is_some())?;
    let [results] = files::outputs([args.gradescope.as_deref()])?;
    let (agent, limits) = (args.agent, args.exam.limits());
    let built_in = move || Ok(Player::new("--agent", agent.name(), Mind::BuiltIn(agent)));
    let candidate = match (args.submission, args.brain) {
        (Some(path), _) => classroom::named_submission(path, limits),
        (_, Some(command)) => classroom::brain(command, limits.timeout),
        _ => Candidate::new(Student::named(agent.name()), built_in),
    };
    let row = examiner.assess(&candidate)?;
    fail_if_interrupted()?;
    if let Some(scheme) = &examiner.marking.scheme {
        save(results, || gradescope::results(&row, &scheme.rubric))?;
    }

    let report = row.report?;
    if args.exam.json {
        print_json(&report)?;
    } else {
        write!(stdout(), "{report}")?;
    }
    if args.exam.json || !io::stdout().is_terminal() {
        (report.warnings()).for_each(|warning| notify(format_args!("crabbot: {warning}")));
    }
    batch::fail_if_missed(&examiner.marking.checks(&report))
}

impl ExamOptions {
    pub fn limits(&self) -> Limits {
        Limits {
            memory_mb: self.memory,
            ..Limits::new(Duration::from_secs_f64(self.timeout))
        }
    }

    /// Where there can be no confinement, it says so once, and not for each of the `submissions`.
    pub fn examiner(
        &self,
        terms: Terms,
        marks: bool,
        submissions: bool,
    ) -> Result<Examiner, InputError> {
        self.numbering.apply();
        self.trust.apply();
        if submissions {
            submission::are_confined()?;
        }
        let scheme = || classroom::scheme(self.rubric.as_deref(), self.boards.rules, self.limits());
        let (boards, given) = (self.boards.clone(), &self.thresholds);
        let thresholds = [
            ("--min-gold", Measure::Gold, given.min_gold),
            ("--max-deaths", Measure::Deaths, given.max_deaths),
            ("--max-failures", Measure::Failures, given.max_failures),
            ("--min-score", Measure::MeanScore, given.min_score),
        ];
        let if_given = |(flag, measure, limit): (_, _, Option<f64>)| Some((flag, measure, limit?));
        Ok(Examiner {
            terms,
            marking: Marking {
                scheme: marks.then(scheme).transpose()?,
                thresholds: thresholds.into_iter().filter_map(if_given).collect(),
            },
            rules: boards.rules,
            draw_up: Box::new(move |rules| boards.syllabus(rules)),
            syllabuses: Default::default(),
        })
    }
}

impl BoardOptions {
    fn syllabus(&self, rules: Rules) -> Result<Syllabus, InputError> {
        let room = self.boards.as_ref().map(|_| Size::LARGEST).or(self.size);
        let rules = self.pits.told_under(rules, room)?;
        let folder = (self.boards.as_ref()).map(|path| load_boards(path, rules, self.only, notify));
        let (files, skipped) = (folder
            .transpose()?
            .map(|found| (found.boards, found.skipped)))
        .unzip();
        Syllabus::new(Choice {
            rules,
            size: self.size,
            sample: self.sample,
            only: self.only,
            tries: self.tries,
            files,
            skipped: skipped.unwrap_or_default(),
        })
    }
}
