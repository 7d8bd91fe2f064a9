//! The robot from above, to scale, on squared paper. Its nose is up, and its axle at the origin.

mod sensors;
mod wiring;

use bevy_egui::egui::{
    Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2,
};

use crate::app::arena::workbench::editing::{Plan, View};
use crate::app::kit::theme;
use crate::chip::Pin;
use crate::robot::parts::{Cone, Sensor};
use crate::robot::{Hull, Point, Pose, RobotSpec};
use crate::workbench::robot::{Blueprint, Subject};
pub(super) use wiring::paint_level;

pub(super) const NOSE_UP: Pose = Pose {
    x: 0.0,
    y: 0.0,
    h: 90.0,
};
const PLATE: Color32 = Color32::from_rgb(44, 54, 78);
const TYRE: Color32 = Color32::from_rgb(16, 18, 24);
const STEEL: Color32 = Color32::from_rgb(176, 184, 200);
const GEARBOX: Color32 = Color32::from_rgb(226, 178, 52);
/// A cone is drawn this far, as a share of the hull's length.
const CONE_SHARE: f64 = 0.55;
/// An Uno, which shrinks to fit a smaller robot.
const BOARD_MM: [f64; 2] = [69.0, 53.0];

pub(super) fn on_paper(ahead_mm: f64, left_mm: f64) -> Point {
    [-left_mm, ahead_mm]
}

/// Two opposite corners.
pub(super) fn wheel(spec: &RobotSpec, side: usize) -> [Point; 2] {
    let (middle, radius) = (
        [0.5, -0.5][side] * spec.track_mm,
        spec.wheel_diameter_mm / 2.0,
    );
    let half_width = (0.3 * radius).min(spec.track_mm / 10.0);
    [-1.0, 1.0].map(|way| on_paper(way * radius, middle + way * half_width))
}

/// Likewise.
pub(super) fn board(spec: &RobotSpec) -> [Point; 2] {
    let hull = spec.hull();
    let scale = (0.55 * hull.length_mm / BOARD_MM[0]).min(0.42 * spec.track_mm / BOARD_MM[1]);
    let [length, width] = BOARD_MM.map(|mm| mm * scale.min(1.4));
    [-0.5, 0.5].map(|way| on_paper(hull.ahead_mm + way * length, way * width))
}

/// All that is drawn lies within these corners, with the robot's middle line in the middle.
pub(super) fn bounds(robot: &Blueprint) -> [Point; 2] {
    let hull = robot.spec.hull();
    let mut points = hull.outline(NOSE_UP);
    points.extend(wheel(&robot.spec, 0));
    for (_, sensor) in &robot.sensors {
        let mount = sensor.mount(NOSE_UP, 0.0);
        let reach = (sensor.kind.cone())
            .map_or(0.12 * hull.length_mm, |cone| 0.8 * drawn_reach(cone, hull));
        points.extend([0.0, reach].map(|mm| Point::from(mount.offset(mm, 0.0))));
    }
    let furthest = |way: fn(&Point) -> f64| points.iter().map(way).fold(0.0, f64::max);
    let side = furthest(|[x, _]| x.abs());
    [
        [-side, -furthest(|[_, y]| -y)],
        [side, furthest(|[_, y]| *y)],
    ]
}

pub(super) fn colour_of(sensor: &Sensor) -> Color32 {
    let [_, red, green, blue] = sensor.kind.lamp().0.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub(super) fn paint(
    view: &View,
    robot: &Blueprint,
    chosen: Option<Subject>,
    level: &dyn Fn(Pin) -> Option<f32>,
) {
    let picture = Picture {
        painter: &view.painter,
        plan: view.plan,
        robot,
        chosen,
    };
    picture.paper();
    picture.hull();
    picture.measures();
    for (subject, sensor) in &robot.sensors {
        picture.cone(*subject, sensor);
    }
    picture.chip(level);
    (0..2).for_each(|side| picture.drive(side));
    for (subject, sensor) in &robot.sensors {
        picture.sensor(*subject, sensor);
    }
    picture.names();
}

fn drawn_reach(cone: Cone, hull: Hull) -> f64 {
    cone.reach_mm.min(CONE_SHARE * hull.length_mm)
}

struct Picture<'a> {
    painter: &'a Painter,
    plan: Plan,
    robot: &'a Blueprint,
    chosen: Option<Subject>,
}

impl Picture<'_> {
    fn at(&self, ahead_mm: f64, left_mm: f64) -> Pos2 {
        self.plan.at(on_paper(ahead_mm, left_mm))
    }

    fn edge(&self, subject: Subject, usual: Color32) -> Stroke {
        match self.chosen == Some(subject) {
            true => Stroke::new(2.0, theme::ACCENT),
            false => Stroke::new(1.0, usual),
        }
    }

    /// Ruled in centimetres, with every fifth line stronger.
    fn paper(&self) {
        let (rect, step) = (self.painter.clip_rect(), self.plan.length(10.0));
        let origin = self.at(0.0, 0.0);
        for axis in (0..2).filter(|_| step > 2.0) {
            let [first, last] =
                [rect.min, rect.max].map(|corner| ((corner[axis] - origin[axis]) / step) as i32);
            for line in first..=last {
                let strength = if line % 5 == 0 { 0.8 } else { 0.35 };
                let (place, stroke) = (
                    origin[axis] + line as f32 * step,
                    (1.0, theme::RAISED.gamma_multiply(strength)),
                );
                match axis {
                    0 => self.painter.vline(place, rect.y_range(), stroke),
                    _ => self.painter.hline(rect.x_range(), place, stroke),
                };
            }
        }
    }

    fn hull(&self) {
        let (spec, hull) = (&self.robot.spec, self.robot.spec.hull());
        let outline = |hull: Hull, shift: Vec2| {
            let mut points = Vec::from_iter(
                hull.outline(NOSE_UP)
                    .into_iter()
                    .rev()
                    .map(|point| self.plan.at(point) + shift),
            );
            points.dedup_by(|a, b| a.distance(*b) < 0.5);
            points
        };
        let inset = |mm: f64| Hull {
            length_mm: hull.length_mm - 2.0 * mm,
            width_mm: hull.width_mm - 2.0 * mm,
            corner_mm: (hull.corner_mm - mm).max(mm),
            ..hull
        };
        let shadow = Color32::from_black_alpha(110);
        (self.painter).add(Shape::convex_polygon(
            outline(hull, vec2(4.0, 6.0)),
            shadow,
            Stroke::NONE,
        ));
        let edge = self.edge(Subject::Body, theme::MUTED);
        (self.painter).add(Shape::convex_polygon(
            outline(hull, Vec2::ZERO),
            theme::OUTLINE,
            edge,
        ));
        let deck = outline(inset(0.025 * hull.length_mm.min(hull.width_mm)), Vec2::ZERO);
        (self.painter).add(Shape::convex_polygon(deck, PLATE, Stroke::NONE));

        let (nose, tail) = (
            hull.ahead_mm + hull.length_mm / 2.0,
            hull.ahead_mm - hull.length_mm / 2.0,
        );
        let faint = Stroke::new(1.0, theme::MUTED.gamma_multiply(0.25));
        (self.painter).extend(Shape::dashed_line(
            &[self.at(tail, 0.0), self.at(nose, 0.0)],
            faint,
            8.0,
            5.0,
        ));
        let (tip, size) = (nose - 0.17 * hull.length_mm, 0.045 * hull.length_mm);
        let chevron = vec![
            self.at(tip - size, 1.3 * size),
            self.at(tip, 0.0),
            self.at(tip - size, -1.3 * size),
        ];
        (self.painter).line(chevron, Stroke::new(3.0, theme::MUTED.gamma_multiply(0.3)));
        let (glider, radius) = (
            self.at(0.8 * tail, 0.0),
            self.plan.length(0.045 * spec.track_mm),
        );
        self.painter.circle(glider, 1.4 * radius, TYRE, faint);
        self.painter
            .circle_filled(glider, radius, STEEL.gamma_multiply(0.55));
    }

    /// A wheel and its motor.
    fn drive(&self, side: usize) {
        let (spec, painter) = (&self.robot.spec, self.painter);
        let tyre = self.plan.rect(wheel(spec, side));
        let (inwards, unit) = ([1.0, -1.0][side], self.plan.length(spec.track_mm / 100.0));
        let block = |[from, to]: [f32; 2], [top, bottom]: [f32; 2], round: f32, fill| {
            let corner = |across: f32, down: f32| {
                tyre.center() + vec2(inwards * (tyre.width() / 2.0 + across * unit), down * unit)
            };
            painter.rect_filled(
                Rect::from_two_pos(corner(from, top), corner(to, bottom)),
                round * unit,
                fill,
            );
        };
        block([-1.0, 4.0], [-1.5, 1.5], 0.0, STEEL);
        block(
            [4.0, 14.0],
            [15.0, 31.0],
            3.0,
            STEEL.lerp_to_gamma(PLATE, 0.3),
        );
        block([2.5, 15.5], [-8.0, 18.0], 1.5, GEARBOX);

        let is_chosen = matches!(self.chosen, Some(Subject::Motors));
        let subject = if is_chosen {
            Subject::Motors
        } else {
            Subject::Wheel(side)
        };
        let edge = self.edge(subject, theme::MUTED.gamma_multiply(0.7));
        painter.rect(tyre, tyre.width() * 0.28, TYRE, edge, StrokeKind::Inside);
        // The treads crowd together where the tyre turns away.
        for tread in -5..=5_i8 {
            let y = tyre.center().y + (f32::from(tread) * 0.22).sin() * tyre.height() / 2.0;
            painter.hline(
                tyre.x_range().shrink(tyre.width() * 0.16),
                y,
                (2.0, theme::OUTLINE),
            );
        }
    }

    /// The hull's length and width, and the track, as a draughtsman gives them.
    fn measures(&self) {
        let (spec, hull) = (&self.robot.spec, self.robot.spec.hull());
        let (nose, tail) = (
            hull.ahead_mm + hull.length_mm / 2.0,
            hull.ahead_mm - hull.length_mm / 2.0,
        );
        let foot = tail.min(-spec.wheel_diameter_mm / 2.0);
        let flank = (hull.width_mm / 2.0).max(wheel(spec, 0)[1][0].abs());
        let across = |mm: f64| [self.at(foot, mm / 2.0), self.at(foot, -mm / 2.0)];
        self.measure(
            across(spec.track_mm),
            vec2(0.0, 16.0),
            &format!("track {}", spec.track_mm.round()),
        );
        self.measure(
            across(hull.width_mm),
            vec2(0.0, 34.0),
            &format!("{} mm", hull.width_mm.round()),
        );
        let along = [self.at(nose, flank), self.at(tail, flank)];
        self.measure(along, vec2(-22.0, 0.0), &hull.length_mm.round().to_string());
    }

    fn measure(&self, ends: [Pos2; 2], aside: Vec2, words: &str) {
        let (ends, stroke) = (
            ends.map(|end| end + aside),
            Stroke::new(1.0, theme::MUTED.gamma_multiply(0.6)),
        );
        self.painter.line_segment(ends, stroke);
        for end in ends {
            let tick = aside.normalized() * 4.0;
            self.painter.line_segment([end - tick, end + tick], stroke);
        }
        let galley = (self.painter).layout_no_wrap(
            words.to_owned(),
            FontId::proportional(12.0),
            theme::MUTED,
        );
        let place = Rect::from_center_size(ends[0].lerp(ends[1], 0.5), galley.size());
        self.painter
            .rect_filled(place.expand2(vec2(4.0, 0.0)), 2, theme::BACKDROP);
        self.painter.galley(place.min, galley, theme::MUTED);
    }
}
