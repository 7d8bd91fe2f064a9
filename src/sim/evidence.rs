//! What the referee notices of a run, from which a failure's cause is told.

use super::tick::{Output, Readings};
use crate::arena::Square;
use crate::robot::{Grid, Pose, wrap_degrees};

/// Crossing a line more crookedly than this, or further from its middle, is being lost.
pub(super) const CROOKED_DEGREES: f64 = 30.0;
const OFF_CENTRE_SHARE: f64 = 0.35;
/// A robot that has moved or turned less than this is still, as one that creeps on a slope nearly is.
const STIR_MM: f64 = 2.0;
const STIR_DEGREES: f64 = 2.0;
const JOURNEY_MM: f64 = 50.0;

/// The body's way through one square, and out of it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Passage {
    pub saw_line: bool,
    pub asked: bool,
    /// It left with a question unanswered.
    pub missed_key: bool,
    pub left_crookedly: bool,
    /// Where the program last said that it was.
    pub believed: Option<Square>,
}

/// Passage `n` belongs to square `n` of the game. Times are in ms.
#[derive(Debug, Default)]
pub(super) struct Evidence {
    pub passages: Vec<Passage>,
    pub present: Passage,
    pub awaiting_key: bool,
    /// The keys that it has had, or questions that it has put, since it last ran its motors.
    pub idle_answers: u32,
    pub motors_on: bool,
    pub has_driven: bool,
    pub now_ms: u64,
    pub crossed_at_ms: u64,
    pub line_seen_at_ms: u64,
    pub still_since_ms: u64,
    /// When it last got anywhere, and did not just shuffle or spin.
    pub travelled_at_ms: u64,
    stirred_from: Option<Pose>,
    travelled_from: Option<Pose>,
}

impl Evidence {
    pub fn watch(&mut self, pose: Pose, readings: &Readings, output: &Output) {
        let sensors = &readings.sensors;
        self.now_ms = sensors.t_ms;
        if readings.is_over_a_line {
            (self.present.saw_line, self.line_seen_at_ms) = (true, self.now_ms);
        }
        self.awaiting_key &= sensors.key.is_none();
        if output.commands.ask {
            self.note_asking();
        }
        self.motors_on = output.commands.motors != [0; 2];
        self.has_driven |= self.motors_on;
        self.idle_answers = if self.motors_on {
            0
        } else {
            self.idle_answers + u32::from(sensors.key.is_some())
        };
        if let (Some(x), Some(y)) = (output.field("cx"), output.field("cy")) {
            self.present.believed = Some(Square::new(x as i32, y as i32));
        }
        let from = *self.stirred_from.get_or_insert(pose);
        let (east, north) = (pose.x - from.x, pose.y - from.y);
        if east * east + north * north > STIR_MM * STIR_MM
            || wrap_degrees(pose.h - from.h).abs() > STIR_DEGREES
        {
            self.stirred_from = Some(pose);
            // With its motors off, it is only sliding.
            if self.motors_on {
                self.still_since_ms = self.now_ms;
            }
            if pose.distance_to(*self.travelled_from.get_or_insert(pose)) > JOURNEY_MM {
                (self.travelled_from, self.travelled_at_ms) = (Some(pose), self.now_ms);
            }
        }
    }

    pub fn note_asking(&mut self) {
        (self.present.asked, self.awaiting_key) = (true, true);
    }

    pub fn note_crossing(&mut self, from: Square, pose: Pose, grid: Grid) {
        let way = from.direction_to(grid.square_at(pose));
        self.present.missed_key = self.awaiting_key;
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

    pub fn seconds_since(&self, then_ms: u64) -> f64 {
        (self.now_ms - then_ms) as f64 / 1000.0
    }
}
