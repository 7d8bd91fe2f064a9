//! What a tap or a drag on the robot's picture means.

use bevy_egui::egui::{CursorIcon, Shape, Stroke};

use super::picture::{NOSE_UP, board, on_paper, wheel};
use crate::app::arena::workbench::editing::{Gesture, View};
use crate::app::kit::theme;
use crate::robot::{Point, wrap_degrees};
use crate::workbench::form::Answer;
use crate::workbench::robot::{Blueprint, Edit, Subject};

/// From a sensor to the knob that turns it, in reaches.
const KNOB_REACHES: f64 = 4.5;
const TURN_STEP_DEG: f64 = 5.0;
/// A sensor that comes this near to the middle line, in reaches, goes onto it.
const MAGNET_REACHES: f64 = 0.3;
const FURTHEST_MM: f64 = 400.0;

#[derive(Clone, Copy, PartialEq)]
enum Grip {
    Part(Subject),
    Knob(usize),
    Wheel(usize),
    /// Of the hull.
    Corner,
}

/// What it holds, and how far the middle of that is from the pointer.
#[derive(Default)]
pub(super) struct Hand(Option<(Grip, Point)>);

impl Hand {
    pub fn work(
        &mut self,
        view: &View,
        robot: &Blueprint,
        chosen: &mut Option<Subject>,
    ) -> Vec<Edit> {
        let mut edits = Vec::new();
        for &gesture in &view.gestures {
            match gesture {
                Gesture::Tap(at) => *chosen = subject_at(view, robot, *chosen, at),
                Gesture::Grab(at) => {
                    let grip = grip_at(view, robot, *chosen, at);
                    self.0 = grip.map(|(grip, [x, y])| (grip, [x - at[0], y - at[1]]));
                    *chosen = grip.map(|(grip, _)| grip.subject()).or(*chosen);
                }
                Gesture::Drag([_, [x, y]]) => {
                    if let Some((grip, [east, north])) = self.0 {
                        edits = grip.dragged_to([x + east, y + north], robot, view.reach_mm);
                    }
                }
                Gesture::Release => self.0 = None,
            }
        }
        if self.0.is_some() {
            view.response.ctx.set_cursor_icon(CursorIcon::Grabbing);
        } else if (view.pointer()).is_some_and(|at| grip_at(view, robot, *chosen, at).is_some()) {
            view.response.ctx.set_cursor_icon(CursorIcon::Grab);
        }
        edits
    }
}

impl Grip {
    fn subject(self) -> Subject {
        match self {
            Self::Part(subject) => subject,
            Self::Knob(entry) => Subject::Sensor(entry),
            Self::Wheel(_) | Self::Corner => Subject::Body,
        }
    }

    fn dragged_to(self, [x, y]: Point, robot: &Blueprint, reach_mm: f64) -> Vec<Edit> {
        let [ahead, left] = [y, -x].map(|mm| mm.clamp(-FURTHEST_MM, FURTHEST_MM));
        let set =
            |path: &str, figure: f64| Edit::Set(path.to_owned(), Answer::Number(figure.round()));
        match self {
            Self::Part(subject) => {
                let left = if left.abs() < MAGNET_REACHES * reach_mm {
                    0.0
                } else {
                    left
                };
                vec![Edit::Move(subject, [ahead, left].map(f64::round))]
            }
            Self::Knob(entry) => {
                Vec::from_iter(robot.sensors_of(self.subject()).next().map(|sensor| {
                    let degrees = (left - sensor.left_mm)
                        .atan2(ahead - sensor.ahead_mm)
                        .to_degrees();
                    let degrees = wrap_degrees((degrees / TURN_STEP_DEG).round() * TURN_STEP_DEG);
                    set(&format!("sensor.{entry}.facing_deg"), degrees)
                }))
            }
            Self::Wheel(_) => vec![set("body.track_mm", (2.0 * left.abs()).clamp(30.0, 500.0))],
            Self::Corner => vec![
                set(
                    "body.length_mm",
                    (2.0 * (ahead - robot.spec.hull().ahead_mm)).max(20.0),
                ),
                set("body.width_mm", (-2.0 * left).max(robot.spec.track_mm)),
            ],
        }
    }
}

/// The knobs that the chosen part has, each with what it turns about or stretches from.
fn knobs(robot: &Blueprint, chosen: Option<Subject>, reach_mm: f64) -> Option<(Grip, [Point; 2])> {
    match chosen? {
        subject @ Subject::Sensor(entry) => {
            let mut fields = robot.card(subject)?.fields.iter();
            fields.find(|field| field.path.ends_with(".facing_deg"))?;
            let mount = robot.sensors_of(subject).next()?.mount(NOSE_UP, 0.0);
            let knob = mount.offset(KNOB_REACHES * reach_mm, 0.0).into();
            Some((Grip::Knob(entry), [knob, [mount.x, mount.y]]))
        }
        Subject::Body => {
            let hull = robot.spec.hull();
            let corner = on_paper(hull.ahead_mm + hull.length_mm / 2.0, -hull.width_mm / 2.0);
            Some((Grip::Corner, [corner; 2]))
        }
        _ => None,
    }
}

/// What is there to be dragged, and its middle.
fn grip_at(
    view: &View,
    robot: &Blueprint,
    chosen: Option<Subject>,
    at: Point,
) -> Option<(Grip, Point)> {
    let off = |[x, y]: Point| (x - at[0]).hypot(y - at[1]);
    let knob =
        knobs(robot, chosen, view.reach_mm).filter(|(_, [knob, _])| off(*knob) < view.reach_mm);
    let places = (robot.sensors.iter())
        .map(|(subject, sensor)| (*subject, on_paper(sensor.ahead_mm, sensor.left_mm)));
    let nearest = places
        .filter(|(_, place)| off(*place) < view.reach_mm.max(9.0))
        .min_by(|a, b| off(a.1).total_cmp(&off(b.1)));
    let part = nearest.map(|(subject, place)| {
        let middle = if subject == Subject::Light {
            place
        } else {
            middle_of(robot, subject)
        };
        (Grip::Part(subject), middle)
    });
    let wheel = (0..2).find_map(|side| {
        let rect = view.plan.rect(wheel(&robot.spec, side));
        (rect.expand(4.0).contains(view.plan.at(at)))
            .then(|| (Grip::Wheel(side), view.plan.place(rect.center())))
    });
    knob.map(|(grip, [knob, _])| (grip, knob))
        .or(part)
        .or(wheel)
}

fn middle_of(robot: &Blueprint, subject: Subject) -> Point {
    let count = robot.sensors_of(subject).count() as f64;
    let ahead: f64 = robot
        .sensors_of(subject)
        .map(|sensor| sensor.ahead_mm)
        .sum();
    let left: f64 = robot.sensors_of(subject).map(|sensor| sensor.left_mm).sum();
    on_paper(ahead / count, left / count)
}

fn subject_at(
    view: &View,
    robot: &Blueprint,
    chosen: Option<Subject>,
    at: Point,
) -> Option<Subject> {
    let is_in = |corners| view.plan.rect(corners).contains(view.plan.at(at));
    let hull = robot.spec.hull();
    let corner = |way: f64| {
        on_paper(
            hull.ahead_mm + way * hull.length_mm / 2.0,
            way * hull.width_mm / 2.0,
        )
    };
    match grip_at(view, robot, chosen, at) {
        Some((Grip::Wheel(side), _)) if robot.chip().is_some() => Some(Subject::Wheel(side)),
        Some((Grip::Wheel(_), _)) => Some(Subject::Motors),
        Some((grip, _)) => Some(grip.subject()),
        None if is_in(board(&robot.spec)) => Some(Subject::Chip),
        None => is_in([corner(-1.0), corner(1.0)]).then_some(Subject::Body),
    }
}

pub(super) fn paint(view: &View, robot: &Blueprint, chosen: Option<Subject>) {
    let knob = knobs(robot, chosen, view.reach_mm);
    if let Some((_, ends)) = knob {
        let [knob, root] = ends.map(|end| view.plan.at(end));
        (view.painter).extend(Shape::dashed_line(
            &[root, knob],
            (1.5, theme::TEXT),
            4.0,
            3.0,
        ));
        (view.painter).circle(knob, 7.0, theme::ACCENT, Stroke::new(2.0, theme::TEXT));
    }
    view.caption(match knob {
        Some((Grip::Corner, _)) => "Drag the corner to size the hull, or a wheel to set the track.",
        Some(_) => "Drag it to move it, or its knob to turn it.",
        None => "Drag a sensor to move it. Pick any part for its pins and figures.",
    });
}
