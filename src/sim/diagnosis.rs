//! Why a run failed: by comparison with a game that had nothing in its way, and by the evidence.

use super::evidence::{CROOKED_DEGREES, Evidence};
use crate::arena::{Direction, Game, Outcome, Square};
use crate::robot::{Pose, wrap_degrees};

/// A robot that has not met a line for this long has lost it, and is not crossing a gap.
const LOST_SECONDS: f64 = 0.4;

crate::text::vocabulary! {
    pub(crate) enum Cause {
        Overshot = "overshot" "it ran on past the square where it should have stopped",
        MissedLine = "missed_line" "it missed a floor line, and lost count of the squares",
        LostHeading = "lost_heading" "it lost its heading, and crossed a line crookedly or in the wrong place",
        Stalled = "stalled" "its motors did not get it there: stuck, slipping or too weak",
        MissedKey = "missed_key" "it waited for a key press that never came",
        TooSlow = "too_slow" "it was still on its way at the time limit",
        Logic = "logic" "it drove where it meant to, but its logic was wrong or unlucky",
        Program = "program" "its program crashed, hung or broke the protocol",
        LostLine = "lost_line" "it lost the line that it was following",
        Unknown = "unknown" "the evidence cannot tell whether its logic or its motion was at fault",
    }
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

impl Evidence {
    pub fn cause(&self, game: &Game, yardstick: Yardstick, pose: Pose) -> Cause {
        let (plan, other) = match yardstick {
            Yardstick::Plan(plan) => (Some(plan), Some(plan)),
            Yardstick::CleanRun(clean) => (None, Some(clean)),
            Yardstick::Nothing => (None, None),
        };
        let parting = other.and_then(|other| {
            (1..game.squares.len())
                .find(|&index| other.squares.get(index) != game.squares.get(index))
        });
        let slip = if plan.is_none() {
            self.first_slip(game)
        } else {
            None
        };
        let is_fault = game.outcome == Some(Outcome::Fault);
        if let Some(index) = [parting, slip]
            .into_iter()
            .flatten()
            .min()
            .filter(|_| plan.is_some() || !is_fault)
        {
            return self.blame_motion(&game.squares[..=index]);
        }

        let askew =
            wrap_degrees(pose.h - Direction::nearest(pose.h).degrees()).abs() > CROOKED_DEGREES;
        let miscounted = plan.is_none()
            && self
                .present
                .believed
                .is_some_and(|square| square != game.at);
        let fell_short = other.is_some_and(|other| {
            other.squares != game.squares || plan.is_some() && other.outcome != game.outcome
        });
        let is_stuck = self.motors_on && self.seconds_since(self.still_since_ms) > 2.0;
        // A program that says where it is, or waits for each percept, chose its last move.
        let meant_it = self
            .passages
            .last()
            .is_some_and(|passage| passage.asked || passage.believed.is_some());
        match game.outcome {
            Some(Outcome::Fault) => Cause::Program,
            Some(Outcome::Loop) => Cause::Logic,
            Some(Outcome::Timeout) if self.awaiting_key && !self.motors_on => Cause::MissedKey,
            Some(Outcome::Timeout) if plan.is_none() && !self.has_driven => Cause::Unknown,
            Some(Outcome::Timeout) if self.seconds_since(self.crossed_at_ms) < 20.0 => {
                Cause::TooSlow
            }
            Some(Outcome::Timeout) if is_stuck || self.motors_on && plan.is_some() => {
                Cause::Stalled
            }
            Some(Outcome::Pit | Outcome::Wumpus | Outcome::OffBoard)
                if plan.is_none() && meant_it =>
            {
                Cause::Logic
            }
            Some(Outcome::Pit | Outcome::Wumpus | Outcome::OffBoard) if plan.is_none() => {
                Cause::Unknown
            }
            _ if (fell_short || miscounted) && askew => Cause::LostHeading,
            _ if fell_short || miscounted => Cause::Stalled,
            _ if plan.is_some() || self.present.believed.is_some() && !self.motors_on => {
                Cause::Logic
            }
            _ => Cause::Unknown,
        }
    }

    pub fn cause_on_a_course(&self, outcome: Outcome) -> Cause {
        match outcome {
            Outcome::Fault => Cause::Program,
            _ if !self.has_driven => Cause::Unknown,
            Outcome::Timeout if self.motors_on && self.seconds_since(self.still_since_ms) > 2.0 => {
                Cause::Stalled
            }
            _ if self.seconds_since(self.line_seen_at_ms) > LOST_SECONDS => Cause::LostLine,
            Outcome::Timeout if self.seconds_since(self.travelled_at_ms) < 5.0 => Cause::TooSlow,
            _ => Cause::Unknown,
        }
    }

    /// The first square that a program with no plan seems to have entered by accident.
    fn first_slip(&self, game: &Game) -> Option<usize> {
        let asks_at_all = self.passages.iter().any(|passage| passage.asked);
        (1..game.squares.len()).find(|&index| {
            let (passage, from) = (self.passages[index - 1], game.squares[index - 1]);
            let was_new = index > 1 && !game.squares[..index - 1].contains(&from);
            let ran_through =
                asks_at_all && was_new && !passage.asked && index + 1 == game.squares.len();
            let lost_count = passage
                .believed
                .is_some_and(|square| square != from && square != game.squares[index]);
            passage.left_crookedly || ran_through || lost_count
        })
    }

    /// Why the last of these squares was entered by mistake.
    fn blame_motion(&self, squares: &[Square]) -> Cause {
        let passages = &self.passages[..squares.len() - 1];
        let straight_on =
            matches!(squares, [.., a, b, c] if a.direction_to(*b) == b.direction_to(*c));
        if passages
            .last()
            .is_some_and(|passage| passage.missed_key && !passage.left_crookedly)
        {
            Cause::MissedKey
        } else if !straight_on
            || passages
                .last()
                .is_some_and(|passage| passage.left_crookedly)
        {
            Cause::LostHeading
        } else if passages
            .iter()
            .rev()
            .take(2)
            .any(|passage| !passage.saw_line)
        {
            Cause::MissedLine
        } else {
            Cause::Overshot
        }
    }
}
