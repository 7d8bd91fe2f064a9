//! What a robot is asked to do, and how each kind of task is judged.
//!
//! A task is a folder with a [`Task`] and its [`Judge`], and is named in `list.rs`.

mod circling;
mod course;
mod evidence;
mod floor;
mod judge;
mod list;
mod maze;
mod origin;
mod picture;
mod touches;
mod wumpus;

pub(crate) use course::{CourseFile, smooth};
pub(crate) use evidence::{Evidence, Style, Tick};
pub(crate) use floor::{Floor, Lines, Mat};
pub(crate) use judge::{Account, Cause, Judge, Limits, Yardstick};
pub(crate) use list::AnyTask;
pub(crate) use maze::{Cell, MazeFile};
pub(crate) use origin::Drawn;
pub(crate) use picture::decode_picture;
pub(crate) use touches::{Crash, Touches};
pub(crate) use wumpus::tell_pits;

use crate::arena::{Board, Outcome, Rules};
use crate::robot::{Grid, Hull, Pose};
use crate::text::InputError;

/// What every mission has, whether or not its task makes use of it.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub board: Board,
    pub rules: Rules,
    pub grid: Grid,
    pub hull: Hull,
}

pub(crate) trait Task: std::fmt::Debug {
    /// Such as "a course".
    fn noun(&self) -> &'static str;

    /// What a headless run begins with.
    fn introduction(&self, site: Site) -> String;

    /// What the sensors see, and what the window and the reports draw.
    fn floor(&self) -> Floor<'_>;

    /// Where the robot is meant to be set down.
    fn start(&self, site: Site) -> Pose;

    /// The judge of one run.
    fn judge(&self, site: Site, start: Pose, style: Style) -> Box<dyn Judge>;

    /// Whether it is played on the site's board, with its squares, pits and percepts.
    fn has_board(&self) -> bool {
        false
    }

    /// What a robot did that has `finished` it.
    fn feat(&self) -> &'static str {
        Outcome::Finished.describe()
    }

    /// Its kind, if it came from a seed and another seed would give another.
    fn drawn(&self) -> Option<Drawn> {
        None
    }

    /// A file that would give it, if one alone can.
    fn text(&self) -> Option<String> {
        None
    }

    /// Gives the line and the cure to a hull's `problem` at the start.
    fn misfit(&self, problem: &str) -> InputError {
        InputError::new(problem)
    }

    /// What dooms a run, though it can be tried.
    fn warnings(&self, _hull: Hull) -> Vec<InputError> {
        Vec::new()
    }
}
