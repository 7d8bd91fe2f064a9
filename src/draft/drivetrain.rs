//! Which motor is on which side, and which way each is wired.

use super::motors::Shape;
use super::moves::Levels;
use super::{Evidence, Study};
use crate::chip::Pin;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Motor {
    pub shape: Shape,
    pub is_reversed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Drivetrain {
    /// Left, then right.
    pub motors: [Motor; 2],
    /// Whether the program itself says so.
    pub knows_pins: bool,
    pub knows_sides: bool,
    pub knows_ways: bool,
}

/// Each way that a pair may be fitted, with how unlikely it is.
pub(super) fn fittings(
    study: &Study,
    pair: [Shape; 2],
    knows_pins: bool,
) -> Vec<(Drivetrain, f64)> {
    let ways = pair.map(|shape| Evidence(forwardness(study, shape)));
    let mut fittings = Vec::new();
    for (first, doubt) in ways[0].choices() {
        for (second, more) in ways[1].choices() {
            let motors = [(pair[0], first), (pair[1], second)].map(|(shape, is_forward)| Motor {
                shape,
                is_reversed: !is_forward,
            });
            let sides = Evidence(leftness(study, motors));
            for (is_left_first, most) in sides.choices() {
                let mut motors = motors;
                motors.rotate_left(usize::from(!is_left_first));
                let knows_ways = ways.iter().all(|way| way.is_sure());
                let drivetrain = Drivetrain {
                    motors,
                    knows_pins,
                    knows_sides: sides.is_sure(),
                    knows_ways,
                };
                fittings.push((drivetrain, doubt + more + most));
            }
        }
    }
    fittings
}

/// The evidence that a positive command drives the robot forward.
fn forwardness(study: &Study, shape: Shape) -> f64 {
    let said = |way: i8| {
        let moves = study
            .moves
            .iter()
            .filter(|step| step.words.way() == way && step.words.side() == 0);
        sign(moves.filter_map(|step| shape.command(&step.levels)).sum())
    };
    let named = match shape {
        Shape::Bridge(_, one, other) => study.names.of(one).way() - study.names.of(other).way(),
        Shape::Direction(_, direction) => -study.names.of(direction).words.way(),
        _ => 0,
    };
    // Left to itself, a robot mostly goes forward.
    let (mut net, mut whole) = (0.0, f64::MIN_POSITIVE);
    for (levels, state) in study.states.iter().zip(&study.usage.states) {
        let command = shape.command(levels).unwrap_or(0.0) * f64::from(state.calm_steps + 1).sqrt();
        (net, whole) = (net + command, whole + command.abs());
    }
    let seen = if matches!(shape, Shape::Shield(_)) {
        1.0
    } else {
        net / whole
    };
    6.0 * said(1) - 3.0 * said(-1) + 3.6 * f64::from(named.signum()) + 1.5 * seen
}

/// The evidence that the first is on the left.
fn leftness(study: &Study, motors: [Motor; 2]) -> f64 {
    let turns = study
        .moves
        .iter()
        .filter(|step| step.words.way() >= 0)
        .filter_map(|step| {
            let [first, second] = motors.map(|motor| motor.command(&step.levels));
            Some(f64::from(step.words.side()) * sign(second? - first?))
        });
    let [first, second] = motors.map(|motor| study.side_of(motor.shape));
    3.0 * sign(turns.sum()) + 4.0 * f64::from((first - second).signum())
}

fn sign(number: f64) -> f64 {
    f64::from(i8::from(number > 0.0) - i8::from(number < 0.0))
}

impl Drivetrain {
    pub fn pins(self) -> Vec<Pin> {
        self.motors
            .iter()
            .flat_map(|motor| motor.shape.all_pins())
            .collect()
    }

    /// Left, then right.
    pub fn commands(self, levels: &Levels) -> [f64; 2] {
        self.motors
            .map(|motor| motor.command(levels).unwrap_or(0.0))
    }

    pub fn goes_ahead(self, levels: &Levels) -> bool {
        self.commands(levels).iter().all(|&command| command > 0.0)
    }

    pub fn turns(self, levels: &Levels) -> bool {
        self.commands(levels) != [0.0; 2]
    }
}

impl Motor {
    pub fn command(self, levels: &Levels) -> Option<f64> {
        (self.shape.command(levels))
            .map(|command| if self.is_reversed { -command } else { command })
    }
}
