//! What the referee asks of a task while a run is under way, and once it is over.

use serde_json::{Map, Value};

use super::{Evidence, Tick};
use crate::arena::{Game, Outcome};
use crate::robot::Pose;
use crate::text::counted;

/// It goes by where the body really is, whatever the program believes.
///
/// In each tick, until there is an outcome, it hears the program and then follows the body.
pub(crate) trait Judge: Send + Sync {
    fn hear(&mut self, _tick: &Tick) {}

    fn follow(&mut self, tick: &Tick, evidence: &Evidence);

    /// A shot that the operator rules.
    fn shoot(&mut self, _from: Pose) {}

    /// The robot's program has finished.
    fn stop(&mut self) {
        self.end(Outcome::Stranded);
    }

    /// Ends the run, unless it has already ended.
    fn end(&mut self, outcome: Outcome);

    fn outcome(&self) -> Option<Outcome>;

    /// A count that rises only when the robot gets on with its task.
    fn milestones(&self) -> usize;

    fn limits(&self) -> Limits {
        Limits::USUAL
    }

    /// The game on the board, if the task has one.
    fn game(&self) -> Option<&Game> {
        None
    }

    fn account(&self, evidence: &Evidence, pose: Pose, yardstick: Yardstick) -> Account;
}

/// In simulated seconds.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// For the whole run, unless the user sets another.
    pub time: f64,
    /// How long the robot may spin or push without getting anywhere.
    pub floundering: f64,
}

impl Limits {
    pub const USUAL: Self = Self {
        time: 600.0,
        floundering: 50.0,
    };
}

/// What a run can be held against.
#[derive(Clone, Copy)]
pub(crate) enum Yardstick<'a> {
    /// The same brain's game without physics.
    Plan(&'a Game),
    /// The same program's run with no faults.
    CleanRun(&'a Game),
    Nothing,
}

/// How a run went, by its task's lights.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Account {
    /// `None` for a driver, which has no game without physics, and for a brain whose luck cannot be repeated.
    pub on_plan: Option<bool>,
    /// Why the run failed, or was off plan. `None` for a success.
    pub cause: Option<Cause>,
    /// When that began, in seconds, if it has a beginning.
    pub went_wrong_at: Option<f64>,
    /// The robot left home, or its plan did.
    pub left_home: bool,
    /// How far it got, such as "3 of 4 waypoints".
    #[serde(skip)]
    pub progress: String,
    /// Whole lines that may follow that.
    #[serde(skip)]
    pub details: Vec<String>,
    /// The task's own keys in the JSON.
    #[serde(flatten)]
    pub figures: Map<String, Value>,
}

impl Account {
    /// For a task with no board, which has one key of its own.
    pub(super) fn off_the_board(
        evidence: &Evidence,
        cause: Option<Cause>,
        progress: String,
        (key, figure): (&str, Value),
    ) -> Self {
        let onset_ms = cause.and_then(|cause| evidence.onset_ms(cause));
        let touches = evidence.touches.count;
        let is_untold = touches > usize::from(cause == Some(Cause::HitWall));
        let touched = format!("It touched a wall {}.", counted(touches, "time"));
        Self {
            on_plan: None,
            cause,
            went_wrong_at: onset_ms.map(|ms| ms as f64 / 1000.0),
            left_home: true,
            progress,
            details: Vec::from_iter(is_untold.then_some(touched)),
            figures: Map::from_iter([(key.to_owned(), figure)]),
        }
    }
}

crate::text::vocabulary! {
    pub(crate) enum Cause {
        Overshot = "overshot" "it ran on past the place where it should have stopped",
        MissedLine = "missed_line" "it missed a floor line, and lost count of the squares",
        LostHeading = "lost_heading" "it lost its heading, and crossed a line crookedly or in the wrong place",
        Stalled = "stalled" "its motors did not get it there: stuck, slipping or too weak",
        MissedKey = "missed_key" "it waited for a key press that never came",
        TooSlow = "too_slow" "it was still on its way at the time limit",
        Logic = "logic" "it drove where it meant to, but its logic was wrong or unlucky",
        Program = "program" "its program crashed, hung or broke the protocol",
        LostLine = "lost_line" "it left the line, and did not find it again",
        Unknown = "unknown" "the evidence cannot tell whether its logic or its motion was at fault",
        NeverStarted = "never_started" "it never set out",
        NoGold = "no_gold" "it left gold that could have been fetched with no risk",
        Circling = "circling" "it went round in circles",
        Rolled = "rolled" "it rolled down the slope with its motors off",
        HitWall = "hit_wall" "it drove into a wall",
        Stopped = "stopped" "it stopped before its task was done, and did not go on",
        NoWay = "no_way" "the maze has no way through",
    }
}

impl Cause {
    /// What the robot did, in a run that it ended so.
    pub fn deed(self, outcome: Outcome) -> &'static str {
        match (self, outcome) {
            (Self::HitWall, Outcome::Stranded) => "was stopped by a wall",
            (Self::Stopped, _) => "came to a halt",
            _ => outcome.describe(),
        }
    }

    /// Likewise for a run that may have no cause, as a sentence.
    pub fn tell(cause: Option<Self>, outcome: Outcome) -> String {
        let deed = cause.map_or(outcome.describe(), |cause| cause.deed(outcome));
        format!("The robot {deed}.")
    }
}
