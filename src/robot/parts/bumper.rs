//! A switch on the hull. It has the stretch of the hull that faces its way, and is nearer to it than to another bumper.

use serde::{Deserialize, Serialize};

use super::button::Button;
use super::device::{Device, Hookup};
use super::key::Key;
use super::part::{Fitting, Part, Sense, Surroundings};
use super::wiring::Socket;
use super::{Sensor, SensorKind};
use crate::robot::{Hull, Point, Pose, Sensors, wrap_degrees};
use crate::text::keys::{Read, Value};

/// It stands this far proud of the hull.
const TRAVEL_MM: f64 = 2.0;
/// So near that the corner of a wall cannot come between two.
const FEELERS_APART_MM: f64 = 3.0;

/// It reads 1 while pressed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bumper(Button);

impl Bumper {
    pub(super) const KEYS: &[Key] = Button::KEYS;

    /// Unless its file says, it faces out from the side that it is on.
    pub(super) fn usual_facing_deg(ahead_mm: f64, left_mm: f64) -> f64 {
        if left_mm.abs() > 2.0 * ahead_mm.abs() {
            90_f64.copysign(left_mm)
        } else if ahead_mm < 0.0 {
            180.0
        } else {
            0.0
        }
    }
}

impl Part for Bumper {
    fn read(table: Value, socket: &mut Socket) -> Read<Self> {
        Button::read(table, socket).map(Self)
    }

    fn sense(&self, fitting: Fitting) -> Option<Box<dyn Sense>> {
        let (own, hull) = (fitting.sensor, fitting.hull);
        Some(Box::new(Bar {
            hull,
            facing_deg: own.facing_deg,
            tips: own.bumper_stretch(fitting.sensors, hull),
            whisker: [own.ahead_mm, own.left_mm],
        }))
    }

    fn wire(&self, hookup: Hookup) -> Option<Box<dyn Device>> {
        self.0.wire(hookup)
    }

    fn sees_walls(&self) -> bool {
        true
    }

    fn lamp(&self) -> (u32, f32) {
        (0xFFE14D, 0.0)
    }

    fn words_for(&self, reading: f64) -> Option<&'static str> {
        Some(if reading > 0.0 { "pressed" } else { "clear" })
    }
}

impl Sensor {
    /// The points of the hull at which it feels, among all of the robot's sensors. Only a bumper has any.
    pub fn bumper_stretch(&self, all: &[Self], hull: Hull) -> Vec<Point> {
        let is_alike = |other: &&Self| {
            matches!(other.kind, SensorKind::Bumper(_))
                && wrap_degrees(other.facing_deg - self.facing_deg).abs() < 90.0
        };
        let is_its_own = |&[ahead, left]: &Point| {
            let mm_to = |sensor: &Self| (sensor.ahead_mm - ahead).hypot(sensor.left_mm - left);
            is_alike(&self)
                && (all.iter().filter(is_alike)).all(|other| mm_to(self) <= mm_to(other))
        };
        edge_of(hull, self.facing_deg).filter(is_its_own).collect()
    }
}

/// Points along the part of a hull that faces this way, ahead of the axle and to its left.
fn edge_of(hull: Hull, facing_deg: f64) -> impl Iterator<Item = Point> {
    let (outline, (sin, cos)) = (
        hull.outline(Pose::default()),
        facing_deg.to_radians().sin_cos(),
    );
    (0..outline.len()).flat_map(move |index| {
        let (from, to) = (outline[index], outline[(index + 1) % outline.len()]);
        let [along, across] = [to[0] - from[0], to[1] - from[1]];
        let length = along.hypot(across);
        let faces_it = across * cos - along * sin > 0.2 * length;
        let steps = (length / FEELERS_APART_MM).ceil() as u32;
        (0..=steps).filter(move |_| faces_it).map(move |step| {
            let share = f64::from(step) / f64::from(steps);
            [from[0] + share * along, from[1] + share * across]
        })
    })
}

struct Bar {
    hull: Hull,
    facing_deg: f64,
    tips: Vec<Point>,
    /// Its own place, which may be outside the hull.
    whisker: Point,
}

impl Sense for Bar {
    fn read(&mut self, around: &mut dyn Surroundings, _: &mut Sensors) -> f64 {
        let (pose, walls) = (around.pose(), around.walls());
        let feels = |[ahead, left]: Point, h: f64, mm: f64| {
            let (x, y) = pose.offset(ahead, left);
            walls
                .ray(
                    Pose {
                        x,
                        y,
                        h: pose.h + h,
                    },
                    mm,
                )
                .is_some()
        };
        let [ahead, left] = self.whisker;
        let is_pressed = around.is_covered()
            || feels([0.0; 2], left.atan2(ahead).to_degrees(), ahead.hypot(left))
            || walls.closest(self.hull, pose, TRAVEL_MM).is_some()
                && (self.tips.iter()).any(|&tip| feels(tip, self.facing_deg, TRAVEL_MM));
        f64::from(is_pressed)
    }
}
