//! `crabbot agent`: a built-in agent on standard input and output.

use std::io::{self, ErrorKind};

use crate::arena::{Percept, Rules, Size};
use crate::cli::Failure;
use crate::cli::options::PitCount;
use crate::host::submission::is_within_a_submission;
use crate::mind::AgentKind;
use crate::protocol::brain::{Manner, serve_on};
use crate::text::InputError;

const EXAMPLES: &str = "\
Examples:
  crabbot agent --explain                  be the referee: answer each input: with a percept
  crabbot agent --start-percept 0          one game, for a tester that gives the first percept
  crabbot prove --brain 'crabbot agent --agent classic'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The rule set
    #[arg(long, value_enum, default_value_t)]
    rules: Rules,
    /// Who plays
    #[arg(long, value_enum, default_value_t)]
    agent: AgentKind,
    /// The percept at home, which it then does not ask for; it plays one game and exits
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..64))]
    start_percept: Option<u8>,
    #[command(flatten)]
    pits: PitCount,
    /// The board's size, columns first, where the rules tell it
    #[arg(long, default_value_t = Size::STANDARD)]
    size: Size,
    /// Print its reasons, as notes that start with #
    #[arg(long)]
    explain: bool,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    if is_within_a_submission() {
        return Err(InputError::new("a submission may not have our agents play for it").into());
    }
    let manner = Manner {
        compass_from: Some(args.rules.start_facing),
        start_percept: args.start_percept.map(Percept),
        explains: args.explain,
    };
    let rules = args.pits.told_under(args.rules, Some(args.size))?;
    let new_agent = || args.agent.create(rules, args.size);
    match serve_on(io::stdin().lock(), io::stdout().lock(), manner, new_agent) {
        Err(error) if error.kind() == ErrorKind::InvalidData => {
            Err(InputError::new(error.to_string()).into())
        }
        ending => Ok(ending?),
    }
}
