//! `crabbot cave`.

use super::Failure;
use crate::input::InputError;

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> Result<(), Failure> {
    Err(InputError::new("cave is not built yet").into())
}
