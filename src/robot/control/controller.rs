//! Motion control: from "one square ahead" and "a quarter turn" to motor commands.

use super::lines::EdgeFinder;
use super::localiser::Localiser;
use super::wheel::WheelTracker;
use crate::arena::{Direction, Square};
use crate::robot::{Grid, Pose, RobotSpec, Sensors, TICK_SECONDS, load, wrap_degrees};

/// A fifth of what the tyres hold on the most slippery demo-day floor.
const ACCELERATION_MM_S2: f64 = 900.0;
/// Any faster, and the light sensors step over the edges of a line.
const SPEED_LIMIT_MM_S: f64 = 340.0;
/// The rest of the weaker motor's speed is kept for steering.
const CRUISE_SHARE: f64 = 0.82;
const TURN_SHARE: f64 = 0.6;
/// Near a goal, the speed is this many times the distance left, a second.
const APPROACH_RATE: f64 = 9.0;
const STEERING_RATE: f64 = 7.0;
const MAX_STEERING_DEGREES: f64 = 18.0;
const ARRIVED_MM: f64 = 2.0;
/// How far past its expected place a line may be before the robot concludes that it is slow.
const LINE_OVERDUE_MM: f64 = 25.0;
/// Thinner lines may slip between two readings, so not seeing one proves nothing.
const UNMISSABLE_LINE_MM: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Motion {
    Resting,
    Driving,
    Turning,
}

#[derive(Clone, Debug)]
pub(super) struct Controller {
    spec: RobotSpec,
    grid: Grid,
    localiser: Localiser,
    wheels: [WheelTracker; 2],
    edge_finders: [EdgeFinder; 2],
    /// Where the robot will be when the present motion ends.
    pub square: Square,
    pub facing: Direction,
    pub motion: Motion,
    /// No line has been seen since this square's drive began.
    line_due: bool,
    /// The wheels' mean speed, and the right one's excess over it, in mm/s.
    speed: f64,
    spin: f64,
    commands: [i16; 2],
}

impl Controller {
    pub fn new(spec: RobotSpec, grid: Grid, facing: Direction) -> Self {
        Self {
            spec,
            grid,
            localiser: Localiser::new(spec, grid, facing),
            wheels: [0, 1].map(|side| WheelTracker::new(&spec, side)),
            edge_finders: Default::default(),
            square: Square::HOME,
            facing,
            motion: Motion::Resting,
            line_due: false,
            speed: 0.0,
            spin: 0.0,
            commands: [0; 2],
        }
    }

    pub fn pose(&self) -> Pose {
        self.localiser.pose()
    }

    pub fn drive_forward(&mut self) {
        self.square = self.square.step(self.facing);
        self.motion = Motion::Driving;
        let sensors_clear_of_line =
            self.spec.light_ahead_mm + 2.0 * LINE_OVERDUE_MM < self.grid.square_mm / 2.0;
        self.line_due = sensors_clear_of_line && self.grid.line_mm >= UNMISSABLE_LINE_MM;
    }

    pub fn turn_to(&mut self, facing: Direction) {
        self.facing = facing;
        self.motion = Motion::Turning;
    }

    /// At rest, or well inside the goal square: time to decide whether to brake or to drive on.
    pub fn wants_orders(&self) -> bool {
        match self.motion {
            Motion::Resting => true,
            Motion::Driving => self.offset_from_goal().0 > -self.grid.square_mm / 4.0,
            Motion::Turning => false,
        }
    }

    /// Takes in this tick's readings.
    pub fn sense(&mut self, sensors: &Sensors) {
        let commands = self.commands.map(f64::from);
        let rolled = [0, 1].map(|side| {
            let wheel = &mut self.wheels[side];
            let nominal = wheel.roll_nominally(commands[side], load(commands));
            match sensors.encoders {
                Some(counts) => wheel.measure(counts[side]),
                None => {
                    wheel.gain = self.localiser.wheel_scale(side);
                    nominal
                }
            }
        });
        self.localiser.roll(rolled);
        for side in 0..2 {
            if let Some(edge) = self.edge_finders[side].read(sensors.light[side]) {
                self.localiser.see(side, edge);
                self.line_due = false;
            }
        }
        if self.line_due && sensors.encoders.is_none() {
            let line_at = -self.grid.square_mm / 2.0 - self.spec.light_ahead_mm;
            let overdue = self.offset_from_goal().0 - line_at - LINE_OVERDUE_MM;
            if overdue > 0.0 {
                self.localiser.hold_back(self.facing, overdue);
            }
        }
    }

    /// This tick's motor commands.
    pub fn steer(&mut self) -> [i16; 2] {
        let fastest = self.wheels[0].fastest().min(self.wheels[1].fastest());
        let cruise = (CRUISE_SHARE * fastest).min(SPEED_LIMIT_MM_S);
        let acceleration =
            ACCELERATION_MM_S2.min(fastest / 4.0 / self.spec.motor_lag_seconds().max(1e-3));
        // The fastest speed from which the robot can still brake gently within a distance.
        let approach = |mm: f64, limit: f64| {
            limit
                .min((1.4 * acceleration * mm.abs()).sqrt())
                .min(APPROACH_RATE * mm.abs())
                .copysign(mm)
        };
        let wheel_arc_mm = |degrees: f64| degrees.to_radians() * self.spec.track_mm / 2.0;
        let heading_error = || wrap_degrees(self.facing.degrees() - self.pose().h);

        let (to_go_mm, speed, spin) = match self.motion {
            Motion::Resting => (0.0, 0.0, 0.0),
            Motion::Driving => {
                let (past, left) = self.offset_from_goal();
                let to_centre_line = (-left / (0.7 * self.grid.square_mm)).to_degrees();
                let error = heading_error()
                    + to_centre_line.clamp(-MAX_STEERING_DEGREES, MAX_STEERING_DEGREES);
                let speed = approach(-past, cruise * (1.0 - error.abs() / 45.0).max(0.0));
                (
                    -past,
                    speed,
                    approach(
                        wheel_arc_mm(error) * STEERING_RATE / APPROACH_RATE,
                        TURN_SHARE * cruise,
                    ),
                )
            }
            Motion::Turning => {
                let arc = wheel_arc_mm(heading_error());
                (arc, 0.0, approach(arc, TURN_SHARE * cruise))
            }
        };
        let step = acceleration * TICK_SECONDS;
        self.speed += (speed - self.speed).clamp(-step, step);
        self.spin += (spin - self.spin).clamp(-step, step);
        if to_go_mm.abs() < ARRIVED_MM
            && self.speed.abs().max(self.spin.abs()) < APPROACH_RATE * ARRIVED_MM * 2.0
        {
            (self.motion, self.speed, self.spin) = (Motion::Resting, 0.0, 0.0);
        }
        self.commands = match self.motion {
            Motion::Resting => [0; 2],
            _ => [
                self.wheels[0].command_for(self.speed - self.spin),
                self.wheels[1].command_for(self.speed + self.spin),
            ],
        };
        self.commands
    }

    /// How far the axle is past the centre of the goal square, and how far to its left.
    fn offset_from_goal(&self) -> (f64, f64) {
        let (pose, goal) = (self.pose(), self.grid.centre(self.square, self.facing));
        let (x, y) = (pose.x - goal.x, pose.y - goal.y);
        let (dx, dy) = self.facing.offset();
        (
            x * f64::from(dx) + y * f64::from(dy),
            y * f64::from(dx) - x * f64::from(dy),
        )
    }
}
