//! Motion control: from "one square ahead" and "a quarter turn" to motor commands.

use super::hypotheses::Hypotheses;
use super::lines::EdgeFinder;
use super::wheel::WheelTracker;
use crate::arena::{Direction, Square};
use crate::robot::{Grid, Pose, RobotSpec, Sensors, TICK_SECONDS, wrap_degrees};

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
const OVERSHOOT_MM: f64 = 8.0;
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
    hypotheses: Hypotheses,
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
    /// The way to the goal, when it was last clearly on one side. 0 at the start of a motion.
    last_to_go_mm: f64,
}

impl Controller {
    pub fn new(spec: RobotSpec, grid: Grid, facing: Direction) -> Self {
        Self {
            spec,
            grid,
            hypotheses: Hypotheses::new(spec, grid, facing),
            edge_finders: Default::default(),
            square: Square::HOME,
            facing,
            motion: Motion::Resting,
            line_due: false,
            speed: 0.0,
            spin: 0.0,
            commands: [0; 2],
            last_to_go_mm: 0.0,
        }
    }

    pub fn pose(&self) -> Pose {
        self.hypotheses.best().localiser.pose()
    }

    pub fn drive_forward(&mut self) {
        self.square = self.square.step(self.facing);
        (self.motion, self.last_to_go_mm) = (Motion::Driving, 0.0);
        let sensors_clear_of_line =
            self.spec.light_ahead_mm + 2.0 * LINE_OVERDUE_MM < self.grid.square_mm / 2.0;
        self.line_due = sensors_clear_of_line && self.grid.line_mm >= UNMISSABLE_LINE_MM;
    }

    pub fn turn_to(&mut self, facing: Direction) {
        self.facing = facing;
        (self.motion, self.last_to_go_mm) = (Motion::Turning, 0.0);
    }

    /// At rest, or well inside the goal square: time to decide whether to brake or to drive on.
    pub fn wants_orders(&self) -> bool {
        match self.motion {
            Motion::Resting => true,
            Motion::Driving => self.offset_from_goal(self.pose()).0 > -self.grid.square_mm / 4.0,
            Motion::Turning => false,
        }
    }

    /// Takes in this tick's readings.
    pub fn sense(&mut self, sensors: &Sensors) {
        (self.hypotheses).roll(self.commands.map(f64::from), sensors.encoders);
        for side in 0..2 {
            if let Some(edge) = self.edge_finders[side].read(sensors.light[side]) {
                self.hypotheses.see(side, edge);
                self.line_due = false;
            }
        }
        if self.line_due && sensors.encoders.is_none() {
            let line_at = -self.grid.square_mm / 2.0 - self.spec.light_ahead_mm;
            for index in 0..self.hypotheses.all.len() {
                let pose = self.hypotheses.all[index].localiser.pose();
                let overdue = self.offset_from_goal(pose).0 - line_at - LINE_OVERDUE_MM;
                if overdue > 0.0 {
                    (self.hypotheses.all[index].localiser).hold_back(self.facing, overdue);
                }
            }
        }
    }

    /// This tick's motor commands.
    pub fn steer(&mut self) -> [i16; 2] {
        let [left, right] = &self.hypotheses.best().wheels;
        let fastest = left.fastest().min(right.fastest());
        let cruise = (CRUISE_SHARE * fastest).min(SPEED_LIMIT_MM_S);
        let acceleration = ACCELERATION_MM_S2.min(fastest / 4.0 / left.lag_seconds().max(1e-3));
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
                let (past, left) = self.offset_from_goal(self.pose());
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
        self.watch_for_overshoot(to_go_mm);
        let step = acceleration * TICK_SECONDS;
        self.speed += (speed - self.speed).clamp(-step, step);
        self.spin += (spin - self.spin).clamp(-step, step);
        if to_go_mm.abs() < ARRIVED_MM
            && self.speed.abs().max(self.spin.abs()) < APPROACH_RATE * ARRIVED_MM * 2.0
        {
            (self.motion, self.speed, self.spin) = (Motion::Resting, 0.0, 0.0);
        }
        let [left, right] = &self.hypotheses.best().wheels;
        self.commands = match self.motion {
            Motion::Resting => [0; 2],
            _ => [
                left.command_for(self.speed - self.spin),
                right.command_for(self.speed + self.spin),
            ],
        };
        self.commands
    }

    fn watch_for_overshoot(&mut self, to_go_mm: f64) {
        if to_go_mm.abs() > OVERSHOOT_MM {
            let before = std::mem::replace(&mut self.last_to_go_mm, to_go_mm);
            if before * to_go_mm < 0.0 && self.spec.has_encoders() {
                let wheels = self
                    .hypotheses
                    .all
                    .iter_mut()
                    .flat_map(|each| &mut each.wheels);
                wheels.for_each(WheelTracker::expect_more_lag);
            }
        }
    }

    /// How far the axle is past the centre of the goal square, and how far to its left.
    fn offset_from_goal(&self, pose: Pose) -> (f64, f64) {
        let goal = self.grid.centre(self.square, self.facing);
        let (x, y) = (pose.x - goal.x, pose.y - goal.y);
        let (dx, dy) = self.facing.offset();
        (
            x * f64::from(dx) + y * f64::from(dy),
            y * f64::from(dx) - x * f64::from(dy),
        )
    }
}
