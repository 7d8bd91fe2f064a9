//! `crabbot prove`: a brain on every board, or on a folder or a sample of them.

mod report;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use report::{Best, Report, Subject};

use super::batch::{check_thresholds, exit_if_interrupted, jobs_or_cores, progress_bar};
use super::options::number_in;
use super::{Failure, notify, print_json};
use crate::arena::{Board, Outcome, Rules, Size};
use crate::host::process::ProgramSpec;
use crate::host::{catch_interrupts, files, workers};
use crate::mind::AgentKind;
use crate::mind::proof::{self, Contest, Contestant, Entrant, Proof};
use crate::text::InputError;

const EXAMPLES: &str = "\
Examples:
  crabbot prove                                  the safe agent, on all 1,720,320 boards
  crabbot prove --brain 'python3 brain.py'       your program, on every board
  crabbot prove --brain ./brain --min-gold 0.4 --max-failures 0 --json
  crabbot prove --rules aima --agent bold --boards worlds/";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The rule set
    #[arg(long, value_enum, default_value_t)]
    rules: Rules,
    /// A built-in agent
    #[arg(long, value_enum, default_value_t)]
    agent: AgentKind,
    /// Your own program, speaking the brain protocol
    #[arg(long, value_name = "CMD", conflicts_with = "agent")]
    brain: Option<String>,
    /// How long your program may stay silent
    #[arg(long, value_name = "SECONDS", default_value_t = 5.0, value_parser = number_in(0.01, 86_400.0))]
    timeout: f64,
    /// Play each board file in this folder instead, with equal weight
    #[arg(long, value_name = "DIR", conflicts_with_all = ["sample", "size"])]
    boards: Option<PathBuf>,
    /// Play the random boards of seeds 0 to N-1 instead, as a brain that uses chance must
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=2_000_000))]
    sample: Option<u32>,
    /// The boards' size, columns first; at most 16 squares, or 8x8 with --sample
    #[arg(long, default_value_t = Size::STANDARD)]
    size: Size,
    /// How many copies of your program to run at once [default: one a core]
    #[arg(long, value_name = "J", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    thresholds: Thresholds,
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
    let timeout = Duration::from_secs_f64(args.timeout);
    let program = args
        .brain
        .as_deref()
        .map(|command| ProgramSpec::new(command, timeout));
    let subject = args.subject()?;
    let tally = match program.transpose()? {
        None => args.play(Entrant::BuiltIn(args.agent), &subject),
        Some(program) => {
            catch_interrupts();
            let enter = || Box::new(program.series(args.rules)) as Box<dyn Contestant>;
            args.play(Entrant::Other(&enter), &subject)
        }
    };
    exit_if_interrupted();
    let tally = tally?;

    let report = Report::new(&args, &subject, &tally, args.best(&subject)?);
    if args.json {
        print_json(&report)?;
    } else {
        write!(io::stdout(), "{report}")?;
    }
    if args.json || !io::stdout().is_terminal() {
        report
            .warnings()
            .for_each(|warning| notify(format_args!("crabbot: {warning}")));
    }
    args.thresholds.check(&tally)
}

impl Args {
    fn subject(&self) -> Result<Subject, InputError> {
        if let Some(folder) = &self.boards {
            return read_folder(folder, self.rules);
        }
        if let Some(count) = self.sample {
            let boards = (0..count).map(|seed| Board::random(self.size, self.rules, seed.into()));
            return Ok(Subject {
                boards: Some(boards.collect()),
                ..Subject::default()
            });
        }
        if self.size.area().len() > proof::MAX_SQUARES {
            return Err(InputError::new(format!(
                "{} has too many boards to play them all; give at most {} squares, or add --sample N",
                self.size,
                proof::MAX_SQUARES
            )));
        }
        Ok(Subject::default())
    }

    fn play(&self, entrant: Entrant, subject: &Subject) -> Result<Proof, InputError> {
        let total = match &subject.boards {
            Some(boards) => boards.len() as u64,
            None => proof::total_weight(self.rules, self.size),
        };
        let bar = progress_bar(total, "{wide_bar} {percent:>3}% of the boards, {elapsed}");
        let contest = Contest {
            entrant,
            rules: self.rules,
            workers: &workers(jobs_or_cores(self.jobs)),
            progress: &|weight| bar.inc(weight),
        };
        match &subject.boards {
            Some(boards) => contest.these_boards(boards),
            None => contest.every_board(self.size),
        }
    }

    /// The limits over every board, or what `safe` and `bold` get on the listed ones.
    fn best(&self, subject: &Subject) -> Result<Best, InputError> {
        let for_score = self.rules.played_for_score;
        if subject.boards.is_none() {
            return Ok(Best {
                safe_gold: proof::best_chance(self.rules, self.size, false),
                gold: Some(proof::best_chance(self.rules, self.size, true)),
                mean_score: self
                    .rules
                    .best_score
                    .filter(|_| self.size == Size::STANDARD),
            });
        }
        let safe = self.play(Entrant::BuiltIn(AgentKind::Safe), subject)?;
        let bold = self.play(Entrant::BuiltIn(AgentKind::Bold), subject)?;
        Ok(Best {
            safe_gold: safe.chance(Outcome::Gold),
            gold: (!for_score).then(|| bold.chance(Outcome::Gold)),
            mean_score: for_score.then(|| bold.mean_score()),
        })
    }
}

/// Reads every file in `folder`, in order of name. A bad one is named and left out.
fn read_folder(folder: &Path, rules: Rules) -> Result<Subject, InputError> {
    let entries = folder.read_dir().map_err(|error| {
        InputError::new(format!("cannot be read as a folder of boards: {error}")).in_file(folder)
    })?;
    let mut paths: Vec<PathBuf> = entries
        .flatten()
        .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .map(|entry| entry.path())
        .filter(|path| path.is_file())
        .collect();
    paths.sort();

    let (mut subject, mut boards) = (Subject::default(), Vec::new());
    for path in paths {
        match files::read(&path, |text| Board::parse(text, rules)) {
            Ok(board) => {
                boards.push(board);
                subject.files.push(path.display().to_string());
            }
            Err(error) => {
                notify(format_args!("crabbot: skipped {error}"));
                subject.bad_files.push(error.to_string());
            }
        }
    }
    if boards.is_empty() {
        return Err(InputError::new("holds no board file that can be played").in_file(folder));
    }
    subject.boards = Some(boards);
    Ok(subject)
}

impl Thresholds {
    fn check(&self, tally: &Proof) -> Result<(), Failure> {
        let chance_of = |counts: fn(Outcome) -> bool| {
            let outcomes = Outcome::ALL.into_iter().filter(|&outcome| counts(outcome));
            outcomes.map(|outcome| tally.chance(outcome)).sum::<f64>()
        };
        let checks = [
            ("--min-gold", self.min_gold, tally.chance(Outcome::Gold)),
            (
                "--max-deaths",
                self.max_deaths,
                chance_of(Outcome::is_death),
            ),
            (
                "--max-failures",
                self.max_failures,
                chance_of(|outcome| !outcome.is_success()),
            ),
            ("--min-score", self.min_score, tally.mean_score()),
        ];
        check_thresholds(&checks)
    }
}
