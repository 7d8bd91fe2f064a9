//! Why a run failed, told from how the body crossed each line.

use super::tick::Output;
use crate::arena::{Direction, Game, Outcome, Square};
use crate::robot::{Grid, Pose, Sensors, wrap_degrees};

/// Crossing a line more crookedly than this, or further from its middle, is being lost.
const CROOKED_DEGREES: f64 = 30.0;
const OFF_CENTRE_SHARE: f64 = 0.35;
const CLEARLY_WHITE: u16 = 700;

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
    }
}

/// The body's way through one square, and out of it.
#[derive(Clone, Copy, Debug, Default)]
struct Passage {
    saw_white: bool,
    asked: bool,
    left_crookedly: bool,
    /// Where a driver last said that it was.
    believed: Option<Square>,
}

/// What the referee noticed. Passage `n` belongs to square `n` of the game.
#[derive(Debug, Default)]
pub(super) struct Evidence {
    passages: Vec<Passage>,
    present: Passage,
    awaiting_key: bool,
    motors_on: bool,
    now_ms: u64,
    crossed_at_ms: u64,
}

impl Evidence {
    pub fn watch(&mut self, sensors: &Sensors, output: &Output) {
        self.now_ms = sensors.t_ms;
        self.present.saw_white |= sensors.light.iter().any(|&level| level > CLEARLY_WHITE);
        self.present.asked |= output.commands.ask;
        self.awaiting_key = output.commands.ask || (self.awaiting_key && sensors.key.is_none());
        self.motors_on = output.commands.motors != [0; 2];
        if let (Some(x), Some(y)) = (output.field("cx"), output.field("cy")) {
            self.present.believed = Some(Square::new(x as i32, y as i32));
        }
    }

    pub fn note_crossing(&mut self, from: Square, pose: Pose, grid: Grid) {
        let way = from.direction_to(grid.square_at(pose));
        self.present.left_crookedly = way.is_none_or(|way| {
            let centre = grid.centre(from, way);
            let off_centre = if way.offset().0 == 0 {
                pose.x - centre.x
            } else {
                pose.y - centre.y
            };
            // Reversing over a line squarely is fine.
            let skew = wrap_degrees(2.0 * (pose.h - centre.h)).abs() / 2.0;
            skew > CROOKED_DEGREES || off_centre.abs() > OFF_CENTRE_SHARE * grid.square_mm
        });
        let next = Passage {
            believed: self.present.believed,
            ..Passage::default()
        };
        self.passages
            .push(std::mem::replace(&mut self.present, next));
        self.crossed_at_ms = self.now_ms;
    }

    /// Why `game` failed. `plan` is the same brain's game without physics; a driver has none.
    pub fn cause(&self, game: &Game, plan: Option<&Game>, pose: Pose) -> Cause {
        let wrong_turning = match plan {
            Some(plan) => (1..game.squares.len())
                .find(|&index| plan.squares.get(index) != game.squares.get(index)),
            None => self.first_slip(game),
        };
        if let Some(index) = wrong_turning {
            return self.blame_motion(&game.squares[..=index]);
        }
        let askew =
            wrap_degrees(pose.h - Direction::nearest(pose.h).degrees()).abs() > CROOKED_DEGREES;
        let fell_short = plan.map_or(
            self.present
                .believed
                .is_some_and(|square| square != game.at),
            |plan| plan.squares != game.squares || plan.outcome != game.outcome,
        );
        match game.outcome {
            Some(Outcome::Fault) => Cause::Program,
            Some(Outcome::Timeout) if self.awaiting_key && !self.motors_on => Cause::MissedKey,
            Some(Outcome::Timeout) if self.now_ms - self.crossed_at_ms < 20_000 => Cause::TooSlow,
            Some(Outcome::Timeout) if self.motors_on => Cause::Stalled,
            Some(Outcome::Pit | Outcome::Wumpus | Outcome::OffBoard) if plan.is_none() => {
                Cause::Logic
            }
            _ if fell_short && askew => Cause::LostHeading,
            _ if fell_short => Cause::Stalled,
            _ => Cause::Logic,
        }
    }

    /// With no plan to compare, the first square that a driver seems to have entered by accident.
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
        if !straight_on
            || passages
                .last()
                .is_some_and(|passage| passage.left_crookedly)
        {
            Cause::LostHeading
        } else if passages
            .iter()
            .rev()
            .take(2)
            .any(|passage| !passage.saw_white)
        {
            Cause::MissedLine
        } else {
            Cause::Overshot
        }
    }
}
