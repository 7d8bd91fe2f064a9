//! What a run came to, led by the first thing that went wrong.

use serde::Serialize;

use super::checks::Evidence;
use crate::arena::{Outcome, Square};
use crate::robot::Pose;
use crate::telemetry::{AlertKind, Naming, PoseSource};

// The lists stop growing here, so that a run of any length fits in memory.
const MAX_SQUARES: usize = 100_000;
const MAX_ALERTS: usize = 1000;
const MAX_NOTES: usize = 20;

/// `Display` gives it for a person, and `to_json` for `--json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Summary {
    /// The first alert about the robot, or failing that about the link.
    pub first_fault: Option<Finding>,
    pub lines: u64,
    pub samples: u64,
    pub rejected: u64,
    pub reboots: u64,
    pub reconnects: u64,
    pub robot_seconds: f64,
    pub squares: Vec<Square>,
    pub pose: Option<Estimate>,
    pub alerts: Vec<Finding>,
    pub first_reboot_seconds: Option<f64>,
    /// How the referee saw it end, if it was simulated.
    #[serde(skip)]
    pub outcome: Option<Outcome>,
    /// When the simulated robot last touched a wall.
    #[serde(skip)]
    pub last_touch_seconds: Option<f64>,
    /// It was read from a recording that ends too soon.
    #[serde(skip)]
    pub was_cut: bool,
    #[serde(skip)]
    pub evidence: Evidence,
    #[serde(skip)]
    pub notes: Vec<Note>,
    /// The names that have no meaning yet, each with a guess at one.
    #[serde(skip)]
    pub namings: Vec<Naming>,
    /// The names that a profile has given, and so the robot may never have printed.
    #[serde(skip)]
    pub given: Vec<String>,
    /// Names, each with the unit that is printed beside it.
    #[serde(skip)]
    pub units: Vec<(String, String)>,
}

/// Something about how the stream was read, which is no fault of the robot's.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Note {
    /// Only the first on each subject is kept.
    subject: String,
    pub text: String,
    /// The pose or the audit may be wrong because of it.
    pub casts_doubt: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Estimate {
    #[serde(flatten)]
    pub pose: Pose,
    pub source: PoseSource,
}

/// An alert, with its time and what is to blame.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Finding {
    pub kind: AlertKind,
    /// The robot's clock in ms, carried on through wraps and reboots.
    pub t: f64,
    /// Since the stream began, as in a record.
    pub seconds: f64,
    pub cause: Blame,
    pub message: String,
}

crate::text::vocabulary! {
    pub(crate) enum Blame {
        Logic = "logic" "logic",
        Motion = "motion" "motion",
        WrongKey = "wrong_key" "a wrong key",
        Link = "link" "the link",
    }
}

impl Blame {
    pub fn of(kind: AlertKind, is_simulated: bool) -> Self {
        match kind {
            AlertKind::UnsafeMove | AlertKind::Loop => Self::Logic,
            AlertKind::Drift | AlertKind::Stall => Self::Motion,
            // A simulator's keys are right, so the robot is not where it thinks it is.
            AlertKind::Contradiction | AlertKind::WrongPercept if is_simulated => Self::Motion,
            AlertKind::Contradiction | AlertKind::WrongPercept => Self::WrongKey,
            AlertKind::Stale | AlertKind::Baud => Self::Link,
        }
    }
}

impl Summary {
    pub(super) fn add_square(&mut self, square: Square) {
        if self.squares.last() != Some(&square) && self.squares.len() < MAX_SQUARES {
            self.squares.push(square);
        }
    }

    pub(super) fn add_note(
        &mut self,
        subject: &str,
        casts_doubt: bool,
        text: impl FnOnce() -> String,
    ) {
        if self.notes.len() < MAX_NOTES && self.notes.iter().all(|note| note.subject != subject) {
            self.notes.push(Note {
                subject: subject.to_owned(),
                text: text(),
                casts_doubt,
            });
        }
    }

    /// What was misread or left out of the stream. A pose that leaves the grid is neither.
    pub fn misreadings(&self) -> impl Iterator<Item = &str> {
        let doubts =
            (self.notes.iter()).filter(|note| note.casts_doubt && note.subject != "astray");
        doubts.map(|note| note.text.as_str())
    }

    pub(super) fn drop_note(&mut self, subject: &str) {
        self.notes.retain(|note| note.subject != subject);
    }

    /// They rested on counts that are now in doubt.
    pub(super) fn withdraw_alerts_about_motion(&mut self) {
        let mut alerts = std::mem::take(&mut self.alerts);
        alerts.retain(|alert| ![AlertKind::Stall, AlertKind::Drift].contains(&alert.kind));
        self.first_fault = None;
        alerts.into_iter().for_each(|alert| self.add_alert(alert));
    }

    pub(super) fn add_alert(&mut self, finding: Finding) {
        let outranks = |first: &Finding| first.cause == Blame::Link && finding.cause != Blame::Link;
        if self.first_fault.as_ref().is_none_or(outranks) {
            self.first_fault = Some(finding.clone());
        }
        if self.alerts.len() < MAX_ALERTS {
            self.alerts.push(finding);
        }
    }

    /// Becomes equal to a later summary of the same run, without copying every alert again.
    pub fn catch_up_with(&mut self, later: &Self) {
        let mut alerts = std::mem::take(&mut self.alerts);
        // If any has been withdrawn, the last that is known has moved.
        if alerts.last() != (alerts.len().checked_sub(1)).and_then(|last| later.alerts.get(last)) {
            alerts.clear();
        }
        alerts.extend_from_slice(&later.alerts[alerts.len()..]);
        *self = Self {
            alerts,
            first_fault: later.first_fault.clone(),
            squares: later.squares.clone(),
            notes: later.notes.clone(),
            namings: later.namings.clone(),
            given: later.given.clone(),
            units: later.units.clone(),
            ..*later
        };
    }
}
