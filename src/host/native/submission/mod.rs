//! A student's agent, as it was handed in: recognised, copied to a scratch folder, and built and run in confinement.

mod build;
mod hand_in;
mod java;
mod toolchain;
mod workplace;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub(super) use hand_in::HandIn;
use toolchain::Toolchain;
pub(super) use workplace::Workplace;

use super::BrainSpec;
use super::process::Cell;
use crate::arena::Rules;
use crate::bundle::agent::Kind;
use crate::text::InputError;

/// The variable that every submission is started with.
const MARK: &str = "CRABBOT_SUBMISSION";

static IS_TRUSTED: AtomicBool = AtomicBool::new(false);

/// From now on, submissions run with the user's own rights.
pub(crate) fn trust() {
    IS_TRUSTED.store(true, Ordering::Relaxed);
}

/// Whether submissions are confined. Fails if they must be, and cannot.
pub(crate) fn are_confined() -> Result<bool, InputError> {
    if IS_TRUSTED.load(Ordering::Relaxed) {
        return Ok(false);
    }
    Cell::check().map(|()| true)
}

pub(crate) fn is_within_a_submission() -> bool {
    std::env::var_os(MARK).is_some()
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// For each answer.
    pub timeout: Duration,
    pub memory_mb: u32,
}

impl Limits {
    pub const MEMORY_MB: u32 = 1024;

    pub fn new(timeout: Duration) -> Self {
        Self {
            timeout,
            memory_mb: Self::MEMORY_MB,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Submission {
    pub brain: BrainSpec,
    /// Those of the simulator that it was written for.
    pub rules: Rules,
    /// Such as "UC Irvine, Java".
    pub kind: &'static str,
    /// Choices made in reading it, which its author may not expect.
    pub remarks: Vec<String>,
}

impl Submission {
    /// Opens a file with what lies beside it, a folder or an archive. Nothing in it is changed.
    pub fn open(path: &Path, limits: Limits) -> Result<Self, InputError> {
        are_confined()?;
        Self::build(&HandIn::at(path), limits)
    }

    pub(super) fn build(hand_in: &HandIn, limits: Limits) -> Result<Self, InputError> {
        hand_in.with_agent(|mut agent| {
            let tools = Toolchain::of(agent.kind)?;
            let readable = are_confined()?.then(|| tools.readable(&hand_in.surroundings()));
            let workplace = Workplace::new(limits, readable)?;
            let (program, dialect) = build::build(&mut agent, &tools.program, &workplace)?;
            Ok(Self {
                brain: BrainSpec::new(program, dialect, Some(workplace)),
                rules: match agent.kind {
                    Kind::UciPython | Kind::UciJava | Kind::UciCpp => Rules::UCI,
                    Kind::HolderPython | Kind::HolderFunctions | Kind::HolderCpp => Rules::HOLDER,
                    Kind::Python | Kind::C | Kind::Cpp | Kind::Executable => Rules::CRABBOT,
                },
                kind: agent.kind.name(),
                remarks: agent.remarks,
            })
        })
    }
}
