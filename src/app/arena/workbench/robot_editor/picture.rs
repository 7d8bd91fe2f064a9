//! The robot from above, to scale, on squared paper. Its nose is up, and its axle at the origin.

use bevy_egui::egui::epaint::{CubicBezierShape, Mesh};
use bevy_egui::egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2,
};

use crate::app::arena::workbench::editing::{Plan, View};
use crate::app::kit::theme;
use crate::chip::Pin;
use crate::robot::parts::{Cone, KindName, Sensor};
use crate::robot::{Hull, Point, Pose, RobotSpec};
use crate::text::printable;
use crate::workbench::robot::{Blueprint, Subject};

pub(super) const NOSE_UP: Pose = Pose {
    x: 0.0,
    y: 0.0,
    h: 90.0,
};
const PLATE: Color32 = Color32::from_rgb(44, 54, 78);
const TYRE: Color32 = Color32::from_rgb(16, 18, 24);
const STEEL: Color32 = Color32::from_rgb(176, 184, 200);
const GEARBOX: Color32 = Color32::from_rgb(226, 178, 52);
const CIRCUIT: Color32 = Color32::from_rgb(12, 92, 104);
const MODULE: Color32 = Color32::from_rgb(32, 84, 168);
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

/// A pin's lamp, which is only a ring while nothing is known of it.
pub(super) fn paint_level(painter: &Painter, centre: Pos2, radius: f32, level: Option<f32>) {
    let lit = level.map_or(0.0, |level| level.clamp(0.0, 1.0).sqrt());
    painter.circle_filled(centre, 1.7 * radius, theme::GOOD.gamma_multiply(0.25 * lit));
    let rim = if level.is_some() {
        theme::GOOD
    } else {
        theme::MUTED
    };
    let fill = theme::BACKDROP.lerp_to_gamma(theme::GOOD, lit);
    painter.circle(
        centre,
        radius,
        fill,
        Stroke::new(1.0, rim.gamma_multiply(0.6)),
    );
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

    /// The board, with a lamp for each pin in use and a wire from there to its part.
    fn chip(&self, level: &dyn Fn(Pin) -> Option<f32>) {
        let (painter, rect) = (self.painter, self.plan.rect(board(&self.robot.spec)));
        let Some(chip) = self.robot.chip() else {
            painter.rect_stroke(
                rect,
                6,
                self.edge(Subject::Chip, theme::OUTLINE),
                StrokeKind::Inside,
            );
            painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                "no chip",
                FontId::proportional(13.0),
                theme::MUTED,
            );
            return;
        };
        let mut wires = self.wires();
        wires.sort_by(|a, b| {
            a.2.y.total_cmp(&b.2.y).then(
                (a.2.x - rect.center().x)
                    .abs()
                    .total_cmp(&(b.2.x - rect.center().x).abs()),
            )
        });
        let mut rows = [Vec::new(), Vec::new()];
        for wire in wires {
            let off_middle = wire.2.x - rect.center().x;
            let is_right = if off_middle.abs() < 1.0 {
                rows[1].len() < rows[0].len()
            } else {
                off_middle > 0.0
            };
            rows[usize::from(is_right)].push(wire);
        }
        let pitch =
            (0.86 * rect.height() / rows[0].len().max(rows[1].len()).max(1) as f32).min(22.0);
        let mut pads = Vec::new();
        for (row, outwards) in rows.iter().zip([-1.0, 1.0]) {
            for (place, &(pin, subject, end, colour)) in row.iter().enumerate() {
                let down = (place as f32 - (row.len() - 1) as f32 / 2.0) * pitch;
                let pad = rect.center()
                    + vec2(
                        outwards * (rect.width() / 2.0 - 0.4 * pitch.min(18.0)),
                        down,
                    );
                let clear = pad.x + outwards * (0.3 * rect.width() + 3.0 * place as f32);
                let past = end.y.clamp(rect.top() - 10.0, rect.bottom() + 10.0);
                let bends = [pos2(clear, pad.y), pos2(clear, past)];
                let strength = if self.chosen == Some(subject) {
                    1.0
                } else {
                    0.6
                };
                let stroke = Stroke::new(1.5, colour.gamma_multiply(strength));
                painter.add(CubicBezierShape::from_points_stroke(
                    [pad, bends[0], bends[1], end],
                    false,
                    Color32::TRANSPARENT,
                    stroke,
                ));
                pads.push((pin, pad, outwards));
            }
        }
        painter.rect(
            rect,
            6,
            CIRCUIT,
            self.edge(Subject::Chip, CIRCUIT.lerp_to_gamma(theme::TEXT, 0.3)),
            StrokeKind::Inside,
        );
        let processor = Rect::from_center_size(rect.center(), rect.size() * vec2(0.2, 0.5));
        painter.rect_filled(processor, 2, TYRE);
        let font = FontId::proportional((rect.width() / 9.0).clamp(8.0, 14.0).round());
        let foot = rect.center_bottom() - vec2(0.0, 3.0);
        painter.text(
            foot,
            Align2::CENTER_BOTTOM,
            chip.name().to_uppercase(),
            font,
            theme::TEXT.gamma_multiply(0.7),
        );
        for (pin, pad, outwards) in pads {
            paint_level(painter, pad, (0.26 * pitch).min(4.5), level(pin));
            if pitch >= 10.0 && rect.width() >= 70.0 {
                let anchor = if outwards < 0.0 {
                    Align2::LEFT_CENTER
                } else {
                    Align2::RIGHT_CENTER
                };
                let font = FontId::proportional(pitch.min(12.0).round());
                painter.text(
                    pad - vec2(8.0 * outwards, 0.0),
                    anchor,
                    chip.name_of(pin),
                    font,
                    theme::TEXT,
                );
            }
        }
    }

    /// Each pin in use, its part, where its wire ends, and its colour.
    fn wires(&self) -> Vec<(Pin, Subject, Pos2, Color32)> {
        let (robot, mut wires) = (self.robot, Vec::new());
        for card in &robot.cards {
            // Each sensor of a bar has a pin, and each pin of another part goes to the one place.
            let mut sensors = Vec::from_iter(robot.sensors_of(card.subject))
                .into_iter()
                .cycle();
            for pin in card.fields.iter().filter_map(|field| robot.pin_of(field)) {
                let track = robot.spec.track_mm;
                let (end, colour) = match (card.subject, sensors.next()) {
                    (_, Some(sensor)) => {
                        (self.at(sensor.ahead_mm, sensor.left_mm), colour_of(sensor))
                    }
                    (Subject::Wheel(side), _) => (
                        self.at(-0.31 * track, [0.335, -0.335][side] * track),
                        GEARBOX,
                    ),
                    _ => (self.plan.at(board(&robot.spec)[0]), STEEL),
                };
                wires.push((pin, card.subject, end, colour));
            }
        }
        wires
    }

    fn cone(&self, subject: Subject, sensor: &Sensor) {
        let Some(cone) = sensor.kind.cone() else {
            return;
        };
        let (mount, reach) = (
            sensor.mount(NOSE_UP, 0.0),
            drawn_reach(cone, self.robot.spec.hull()),
        );
        let strength = if self.chosen == Some(subject) {
            0.75
        } else {
            0.45
        };
        let fan = |half_deg: f64, reach: f64, [near, far]: [Color32; 2]| {
            let mut mesh = Mesh::default();
            mesh.colored_vertex(self.plan.at([mount.x, mount.y]), near);
            for step in 0..=24_u32 {
                let h = mount.h + half_deg * (f64::from(step) / 12.0 - 1.0);
                mesh.colored_vertex(
                    self.plan.at(Pose { h, ..mount }.offset(reach, 0.0).into()),
                    far,
                );
                mesh.add_triangle(0, step, step + 1);
            }
            self.painter.add(mesh);
        };
        let colour = colour_of(sensor);
        if sensor.servo.is_some() {
            fan(
                90.0,
                0.6 * reach,
                [0.03, 0.1].map(|share| colour.gamma_multiply(share)),
            );
        }
        fan(
            cone.half_deg.max(1.5),
            reach,
            [colour.gamma_multiply(strength), Color32::TRANSPARENT],
        );
        let axis = [0.0, 0.8 * reach].map(|mm| self.plan.at(mount.offset(mm, 0.0).into()));
        (self.painter).line_segment(axis, (1.0, colour.gamma_multiply(strength)));
    }

    fn sensor(&self, subject: Subject, sensor: &Sensor) {
        let (mount, painter) = (sensor.mount(NOSE_UP, 0.0), self.painter);
        // On a very large robot, parts are drawn larger than life, so that they can be seen.
        let scale = f64::from(1.2 / self.plan.length(1.0)).max(1.0);
        let at = |ahead: f64, left: f64| {
            self.plan
                .at(mount.offset(ahead * scale, left * scale).into())
        };
        let block = |[back, front]: [f64; 2], [right, left]: [f64; 2], fill, edge: Stroke| {
            let corners = vec![
                at(front, left),
                at(front, right),
                at(back, right),
                at(back, left),
            ];
            painter.add(Shape::convex_polygon(corners, fill, edge));
        };
        let (edge, colour) = (
            self.edge(subject, theme::MUTED.gamma_multiply(0.8)),
            colour_of(sensor),
        );
        if sensor.servo.is_some() {
            block(
                [-24.0, -2.0],
                [-6.0, 6.0],
                MODULE.lerp_to_gamma(theme::TEXT, 0.15),
                edge,
            );
            painter.circle_filled(at(-14.0, 0.0), self.plan.length(4.0 * scale), theme::TEXT);
        }
        match sensor.kind.name() {
            KindName::Sonar => {
                for side in [-13.0, 13.0] {
                    block(
                        [-6.0, 5.0],
                        [side - 8.0, side + 8.0],
                        STEEL,
                        Stroke::new(1.0, TYRE),
                    );
                }
                block([-9.0, -4.0], [-22.5, 22.5], MODULE, edge);
            }
            KindName::Bumper => {
                let all = Vec::from_iter(self.robot.sensors.iter().map(|(_, other)| other.clone()));
                let ink = if self.chosen == Some(subject) {
                    theme::ACCENT
                } else {
                    STEEL
                };
                for [ahead, left] in sensor.bumper_stretch(&all, self.robot.spec.hull()) {
                    painter.circle_filled(self.at(ahead, left), self.plan.length(2.2), ink);
                }
                block([-4.0, 2.0], [-5.0, 5.0], TYRE, edge);
            }
            _ if sensor.sees_floor() => block([-5.5, 5.5], [-3.6, 3.6], TYRE, edge),
            _ if sensor.kind.cone().is_some() => block([-8.0, 3.0], [-4.5, 4.5], TYRE, edge),
            _ => block([-6.0, 6.0], [-6.0, 6.0], MODULE, edge),
        }
        let radius = self.plan.length(2.3 * scale).min(7.0);
        painter.circle_filled(at(0.0, 0.0), 1.6 * radius, colour.gamma_multiply(0.25));
        painter.circle_filled(at(0.0, 0.0), radius, colour);
    }

    /// Each part's name, wherever near it there is room, and the chosen part's first.
    fn names(&self) {
        let places = |subject| {
            self.robot
                .sensors_of(subject)
                .map(|sensor| self.at(sensor.ahead_mm, sensor.left_mm))
        };
        let mut cards = Vec::from_iter(&self.robot.cards);
        cards.sort_by_key(|card| self.chosen != Some(card.subject));
        let clearance = self.plan.length(6.0).max(8.0);
        let lamps = cards.iter().flat_map(|card| places(card.subject));
        let mut taken = Vec::from_iter(
            lamps.map(|place| Rect::from_center_size(place, Vec2::splat(2.0 * clearance))),
        );
        taken.push(self.plan.rect(board(&self.robot.spec)));
        for card in cards {
            let places = Vec::from_iter(places(card.subject));
            if places.is_empty() {
                continue;
            }
            let ink = if self.chosen == Some(card.subject) {
                theme::ACCENT
            } else {
                theme::TEXT
            };
            let words = printable(&card.title).chars().take(32).collect();
            let galley = self
                .painter
                .layout_no_wrap(words, FontId::proportional(12.0), ink);
            let (part, size) = (
                Rect::from_points(&places).expand(clearance + 3.0),
                galley.size() + vec2(8.0, 2.0),
            );
            let beside = (part.size() + size) / 2.0;
            let outwards = (part.center().x - self.at(0.0, 0.0).x + 0.5).signum();
            let shifts = [
                vec2(0.0, -beside.y),
                vec2(outwards * beside.x, 0.0),
                vec2(0.0, beside.y),
                vec2(0.0, -beside.y - size.y - 2.0),
            ];
            let tags = shifts.map(|shift| Rect::from_center_size(part.center() + shift, size));
            if let Some(tag) = tags
                .into_iter()
                .find(|tag| !taken.iter().any(|other| other.intersects(*tag)))
            {
                self.painter
                    .rect_filled(tag, 4, theme::BACKDROP.gamma_multiply(0.8));
                self.painter.galley(tag.min + vec2(4.0, 1.0), galley, ink);
                taken.push(tag);
            }
        }
    }
}
