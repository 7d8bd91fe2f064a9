//! `crabbot grade`: every submission in a folder, each within a budget.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::batch::{fail_if_interrupted, progress_bar, save};
use super::prove::ExamOptions;
use crate::classroom::{Row, Terms, formats, gradebook, pages};
use crate::cli::exit::stdout;
use crate::cli::options::number_in;
use crate::cli::{Failure, notify, print_json};
use crate::host::native::Output;
use crate::host::native::classroom::{self, Class};
use crate::host::{catch_interrupts, files};
use crate::text::InputError;

const EXAMPLES: &str = "\
Examples:
  crabbot grade submissions/ --csv marks.csv --report pages/
  crabbot grade submissions.zip --rubric rubric.toml --gradebook upload.csv
  crabbot grade submissions/ --only safe-start --min-gold 0.6 --junit class.xml
  crabbot grade submissions/ --rules uci --boards tournament/ --budget 120

Each submission is confined to its own files, with no network, and caps on memory and processes.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A download from Canvas, Moodle or Gradescope, zipped or not, or a folder with one entry for each student
    #[arg(value_name = "CLASS")]
    class: PathBuf,
    /// How long each submission may play. Time lost to a busy computer does not count
    #[arg(long, value_name = "SECONDS", default_value_t = 60.0, value_parser = number_in(0.1, 86_400.0))]
    budget: f64,
    /// How many submissions to run at once [default: two a core, as some only wait]
    #[arg(long, value_name = "J", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Write the table for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the marks as Canvas or Moodle imports them
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// Write index.html for the class, and a page for each student
    #[arg(long, value_name = "FOLDER")]
    report: Option<PathBuf>,
    /// Write JUnit XML, with one test case a submission
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    exam: ExamOptions,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let terms = Terms {
        hall: classroom::hall(),
        jobs: 1,
        budget: Some(Duration::from_secs_f64(args.budget)),
        progress: |_| Box::new(drop),
    };
    let examiner = args.exam.examiner(terms, true, true)?;
    let class = Class::open(&args.class, args.report.as_deref(), args.exam.limits())?;
    args.report
        .as_deref()
        .map(Output::make_folder)
        .transpose()?;
    let index = args.report.as_ref().map(|folder| folder.join(pages::INDEX));
    let [csv, book, junit, _] =
        files::outputs([&args.csv, &args.gradebook, &args.junit, &index].map(Option::as_deref))?;

    catch_interrupts();
    let jobs = args.jobs.map_or(2 * terms.hall.cores, usize::from);
    let (count, template) = (
        class.candidates.len(),
        "{wide_bar} {pos} of {len} submissions, {elapsed}",
    );
    let bar = progress_bar(count as u64, template);
    let rows = examiner.assess_all(&class.candidates, jobs, &move |_| bar.inc(1))?;
    if rows.is_empty() {
        return Err(Failure::Interrupted);
    }

    // One file that cannot be written must not lose the others.
    let scheme = examiner.marking.scheme.as_ref().expect("a class is marked");
    let saved = [
        save(csv, || formats::csv(&rows)),
        save(book, || gradebook::csv(class.site, &rows, &scheme.rubric)),
        save(junit, || formats::junit(&rows)),
        (args.report.as_ref()).map_or(Ok(()), |folder| save_pages(folder, &rows)),
    ];
    if args.exam.json {
        print_json(&serde_json::json!({ "submissions": rows }))?;
    } else {
        write!(stdout(), "{}", formats::table(&rows))?;
    }
    if rows.len() < count {
        notify(format_args!(
            "crabbot: only {} of {count} were finished",
            rows.len()
        ));
    }
    saved.into_iter().collect::<Result<(), _>>()?;
    fail_if_interrupted()?;
    match rows.iter().filter(|row| row.passed == Some(false)).count() {
        0 => Ok(()),
        count => Err(Failure::Threshold(format!(
            "{count} of {} missed a threshold",
            rows.len()
        ))),
    }
}

fn save_pages(folder: &Path, rows: &[Row]) -> Result<(), InputError> {
    let save_page = |(name, page): (String, String)| {
        let [file] = files::outputs([Some(&folder.join(name))])?;
        save(file, || page)
    };
    let failures = pages::all(rows).map(save_page).filter_map(Result::err);
    failures.last().map_or(Ok(()), Err)
}
