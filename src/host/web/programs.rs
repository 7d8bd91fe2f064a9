//! A page can start no process, so each kind of program that needs one is refused here, and none exists.

use std::path::Path;
use std::time::Duration;

use crate::arena::{Board, Game, Rules};
use crate::host::THE_DOWNLOAD;
use crate::protocol::brain::Brain;
use crate::robot::Pilot;
use crate::robot::parts::Sensor;
use crate::text::InputError;

pub(super) fn in_the_download(what: &str) -> InputError {
    InputError::new(format!("{what} is beyond a web page. Use {THE_DOWNLOAD}."))
}

fn refusal<Never>() -> Result<Never, InputError> {
    Err(in_the_download(
        "Running a brain, a driver or a student's agent",
    ))
}

#[derive(Clone)]
pub(crate) enum BrainSpec {}

#[derive(Clone)]
pub(crate) enum DriverSpec {}

pub(crate) struct Limits;

pub(crate) struct Submission {
    pub brain: BrainSpec,
    pub rules: Rules,
    pub remarks: Vec<String>,
}

impl BrainSpec {
    pub fn command(_: &str, _: Duration) -> Result<Self, InputError> {
        refusal()
    }

    pub fn start(&self, _: Rules, _: u64) -> Result<Brain, InputError> {
        match *self {}
    }

    pub fn plan(&self, _: Board, _: Rules, _: u64) -> Game {
        match *self {}
    }
}

impl DriverSpec {
    pub fn new(_: &str, _: u32, _: Duration) -> Result<Self, InputError> {
        refusal()
    }

    pub fn start(&self, _: Vec<Sensor>, _: u64) -> Result<Pilot, InputError> {
        match *self {}
    }
}

impl Limits {
    pub fn new(_: Duration) -> Self {
        Self
    }
}

impl Submission {
    pub fn open(_: &Path, _: Limits) -> Result<Self, InputError> {
        refusal()
    }
}
