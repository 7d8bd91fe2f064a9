//! `crabbot kit`: an assignment, ready to set.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::arena::Rules;
use crate::bundle::agent::BASELINE;
use crate::classroom::Rubric;
use crate::classroom::kit::{Kit, Language, RUBRIC, STUB};
use crate::cli::Failure;
use crate::cli::exit::stdout;
use crate::host::files;
use crate::host::native::Output;
use crate::host::native::classroom::marking_files;
use crate::text::{InputError, shell_word};

const EXAMPLES: &str = "\
Examples:
  crabbot kit wumpus --rules uci --language java
  crabbot kit wumpus --rules holder --tries 10

After you change the rubric or the baseline, run it again with the same options, to renew the page and the bundle.";

const MAX_BINARY_KIB: u64 = 1 << 20;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Where to write it. A stub, a baseline or a rubric that is there already is kept
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The rule set, and with it the course whose interface the stub has
    #[arg(long, value_enum, default_value_t)]
    rules: Rules,
    /// The stub's language
    #[arg(long, value_enum, default_value = "python")]
    language: Language,
    /// Mark on this many random boards
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=2_000_000))]
    sample: Option<u32>,
    /// Give an agent this many tries at each board
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    tries: Option<u32>,
    /// Crabbot for x86-64 Linux, to go in Gradescope's bundle [default: this one, if it is that]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let kit = Kit::new(args.rules, args.language, args.sample, args.tries)?;
    let handout = args.folder.join("handout");
    Output::make_folder(&handout)?;
    for copy in [STUB, BASELINE].map(|name| handout.join(name)) {
        if !files::exists(&copy) {
            Output::make_folder(&copy)?;
            (kit.stub.iter()).try_for_each(|(name, text)| write(&copy.join(name), text))?;
        }
    }
    let agent = handout.join(STUB).join(kit.stub[0].0);
    if !files::exists(&agent) {
        let problem = "is missing; give the --rules and --language that this kit was made with";
        return Err(InputError::new(problem).in_file(agent).into());
    }
    let rubric_file = handout.join(RUBRIC);
    if !files::exists(&rubric_file) {
        write(&rubric_file, Kit::usual_rubric())?;
    }
    let rubric = files::read(&rubric_file, Rubric::parse)?;
    write(&handout.join("assignment.html"), kit.page(&rubric))?;

    let mut out = stdout();
    let (shown, bundle) = (handout.display(), args.folder.join("autograder.zip"));
    writeln!(
        out,
        "Give students {shown}, and have them open assignment.html."
    )?;
    let suits_gradescope = cfg!(all(target_os = "linux", target_arch = "x86_64"));
    let this_one = std::env::current_exe().ok().filter(|_| suits_gradescope);
    if let Some(binary) = args.binary.or(this_one) {
        let binary = files::read_bytes(&binary, MAX_BINARY_KIB)?;
        write(
            &bundle,
            kit.autograder(&marking_files(&rubric_file, &rubric)?, &binary)?,
        )?;
        writeln!(out, "Upload {} to Gradescope.", bundle.display())?;
    } else {
        writeln!(
            out,
            "For Gradescope's bundle, name Crabbot's Linux download with --binary."
        )?;
    }
    let options = kit.options(&shell_word(&rubric_file.to_string_lossy()));
    Ok(writeln!(
        out,
        "To mark a class yourself: crabbot grade submissions.zip {options}"
    )?)
}

fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<(), InputError> {
    let [output] = files::outputs([Some(path)])?;
    output.map_or(Ok(()), |output| output.write(content))
}
