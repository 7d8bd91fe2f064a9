//! The logo and the home screen's pictures, drawn from circles and lines.

use std::f32::consts::TAU;

use bevy::math::{Quat, Vec3};
use bevy_egui::egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use crate::app::kit::theme;

const SHELL_SHADE: Color32 = Color32::from_rgb(214, 78, 44);

/// The logo: a crab from the front, `radius` to either side of `centre`.
pub(crate) fn crab(painter: &Painter, centre: Pos2, radius: f32) {
    let limb = Stroke::new(0.1 * radius, SHELL_SHADE);
    let at = |x: f32, y: f32| centre + vec2(x, y) * radius;
    for side in [-1.0, 1.0] {
        let at = |x: f32, y: f32| at(x * side, y);
        for leg in [0.0, 0.15, 0.3] {
            let knee = at(0.82 - 0.5 * leg, 0.2 + leg);
            let foot = at(1.0 - 0.9 * leg, 0.46 + leg);
            painter.line(vec![at(0.4, 0.2 + leg * 0.6), knee, foot], limb);
        }
        painter.line(vec![at(0.45, 0.1), at(0.76, -0.06), at(0.78, -0.3)], limb);
        painter.circle_filled(at(0.78, -0.36), 0.21 * radius, theme::ACCENT);
        for (base, tip) in [(0.57, 0.66), (0.99, 0.94)] {
            let pincer = vec![at(base, -0.38), at(tip, -0.78), at(0.78, -0.42)];
            painter.add(Shape::convex_polygon(pincer, theme::ACCENT, Stroke::NONE));
        }
        painter.line_segment([at(0.19, 0.0), at(0.22, -0.36)], limb);
        painter.circle_filled(at(0.22, -0.42), 0.16 * radius, Color32::WHITE);
        painter.circle_filled(at(0.2, -0.4), 0.08 * radius, theme::BACKDROP);
    }
    let shell = vec2(0.6, 0.38) * radius;
    painter.add(Shape::ellipse_filled(at(0.0, 0.2), shell, theme::ACCENT));
    let smile = (-4..=4).map(|step| step as f32 / 4.0);
    let smile = smile.map(|x| at(0.2 * x, 0.32 - 0.11 * x * x)).collect();
    painter.line(smile, Stroke::new(0.055 * radius, theme::BACKDROP));
}

/// The name, in round letters. `origin` is the middle of the first, and `radius` that of an o.
pub(super) fn wordmark(painter: &Painter, origin: Pos2, radius: f32) {
    let stroke = Stroke::new(0.46 * radius, theme::TEXT);
    let at = |x: f32, y: f32| origin + vec2(x, y) * radius;
    let draw = |points: Vec<Pos2>| {
        for end in [points[0], points[points.len() - 1]] {
            painter.circle_filled(end, stroke.width / 2.0, stroke.color);
        }
        painter.line(points, stroke);
    };
    // Angles are in turns, clockwise from the right.
    let arc = |centre: Pos2, size: f32, [from, to]: [f32; 2]| {
        let turns = (0..=24).map(|step| from + (to - from) * step as f32 / 24.0);
        draw(
            turns
                .map(|turn| centre + Vec2::angled(TAU * turn) * size * radius)
                .collect(),
        );
    };
    arc(at(0.4, -0.6), 1.6, [0.13, 0.87]);
    arc(at(3.35, 0.0), 1.0, [0.5, 0.76]);
    arc(at(15.85, 0.1), 0.9, [0.24, 0.5]);
    for bowl in [4.9, 7.75, 10.5, 13.15] {
        painter.circle_stroke(at(bowl, 0.0), radius - stroke.width / 2.0, stroke);
    }
    for (x, top) in [(2.35, -1.0), (5.9, -1.0), (6.75, -2.2), (9.5, -2.2)] {
        draw(vec![at(x, top), at(x, 1.0)]);
    }
    draw(vec![at(14.95, -1.8), at(14.95, 0.1)]);
    draw(vec![at(14.95, -0.95), at(15.85, -0.95)]);
}

/// A soft pool of light.
pub(super) fn glow(painter: &Painter, centre: Pos2, radius: f32, colour: Color32) {
    const SPOKES: u32 = 48;
    let mut mesh = Mesh::default();
    mesh.colored_vertex(centre, colour);
    for spoke in 0..SPOKES {
        let rim = centre + Vec2::angled(TAU * spoke as f32 / SPOKES as f32) * radius;
        mesh.colored_vertex(rim, Color32::TRANSPARENT);
        mesh.add_triangle(0, 1 + spoke, 1 + (spoke + 1) % SPOKES);
    }
    painter.add(mesh);
}

/// Many laps of a track, of which two go astray, beside a dot for each.
pub(super) fn odds(painter: &Painter, rect: Rect) {
    let unit = (rect.height() / 100.0).min(rect.width() / 250.0);
    let centre = rect.center() - vec2(45.0 * unit, 0.0);
    // Anticlockwise from the foot, `out` from the line.
    let at = |turn: f32, out: f32| {
        let (sin, cos) = (TAU * turn).sin_cos();
        let straight = 26.0 * (2.2 * sin).tanh();
        centre + (vec2(sin, cos) * (31.0 + out) + vec2(straight, 0.0)) * unit
    };
    let lap = |end: f32, out: &dyn Fn(f32) -> f32| -> Vec<Pos2> {
        let turns = (0..=120).map(|step| end * step as f32 / 120.0);
        turns.map(|turn| at(turn, out(turn))).collect()
    };
    painter.line(lap(1.0, &|_| 0.0), Stroke::new(9.0 * unit, theme::RAISED));
    for day in (0..9).map(|day| day as f32) {
        let wobble = |turn: f32| (0.8 + 0.25 * day) * (TAU * (4.0 + day % 3.0) * turn + day).sin();
        let ink = theme::GOOD.gamma_multiply(0.55);
        painter.line(lap(1.0, &wobble), Stroke::new(0.6 * unit, ink));
    }
    for end in [0.36, 0.86] {
        let astray = lap(end, &|turn| 1400.0 * (turn - end + 0.1).max(0.0).powi(2));
        painter.circle_filled(astray[120], 2.4 * unit, theme::DANGER);
        painter.line(astray, Stroke::new(0.9 * unit, theme::DANGER));
    }
    crab(painter, at(0.0, -2.0), 15.0 * unit);
    for day in 0..100_u8 {
        let place = vec2(f32::from(day % 10), f32::from(day / 10) - 4.5) * 7.2;
        let ink = if [23, 67].contains(&day) {
            theme::DANGER
        } else {
            theme::GOOD
        };
        painter.circle_filled(
            rect.center() + (vec2(46.0, 0.0) + place) * unit,
            2.6 * unit,
            ink,
        );
    }
}

/// A board from above, with the route to the gold.
pub(super) fn arena(painter: &Painter, rect: Rect) {
    let side = rect.height() * 0.28;
    let at = |x: f32, y: f32| rect.center() + vec2(x - 2.0, 1.0 - y) * side;
    for (x, y) in (0..5).flat_map(|x| (0..3).map(move |y| (x as f32, y as f32))) {
        let square = Rect::from_center_size(at(x, y), Vec2::splat(side * 0.93));
        painter.rect_filled(square, side * 0.08, theme::RAISED);
    }
    for pit in [at(0.0, 2.0), at(3.0, 0.0)] {
        painter.circle(
            pit,
            side * 0.33,
            Color32::BLACK,
            Stroke::new(side * 0.06, theme::OUTLINE),
        );
    }
    let route = [at(0.0, 0.0), at(1.0, 0.0), at(1.0, 1.0), at(2.0, 1.0)];
    painter.line(route.to_vec(), Stroke::new(side * 0.07, theme::ACCENT));
    painter.circle_filled(route[0], side * 0.11, theme::ACCENT);
    let ahead = [at(2.6, 1.0), at(4.0, 1.0), at(4.0, 1.6)];
    painter.extend(Shape::dotted_line(
        &ahead,
        theme::MUTED,
        side * 0.2,
        side * 0.035,
    ));
    crab(painter, route[3], side * 0.52);
    wumpus(painter, at(3.0, 2.0), side * 0.34);

    glow(
        painter,
        at(4.0, 2.0),
        side * 0.6,
        theme::GOLD.gamma_multiply(0.45),
    );
    for (x, y) in [(-0.15, -0.1), (0.15, -0.1), (0.0, 0.12)] {
        let rim = Stroke::new(side * 0.03, Color32::from_rgb(190, 135, 30));
        painter.circle(at(4.0 + x, 2.0 + y), side * 0.16, theme::GOLD, rim);
    }
}

fn wumpus(painter: &Painter, centre: Pos2, radius: f32) {
    let at = |x: f32, y: f32| centre + vec2(x, y) * radius;
    let spike = |points: [Pos2; 3]| {
        painter.add(Shape::convex_polygon(
            points.to_vec(),
            theme::TEXT,
            Stroke::NONE,
        ));
    };
    for side in [-1.0, 1.0] {
        spike([at(0.3 * side, -0.8), at(side, -1.2), at(0.8 * side, -0.4)]);
    }
    painter.circle_filled(centre, radius, Color32::from_rgb(140, 88, 214));
    painter.add(Shape::ellipse_filled(
        at(0.0, 0.42),
        vec2(0.56, 0.28) * radius,
        theme::BACKDROP,
    ));
    for side in [-1.0, 1.0] {
        painter.circle_filled(at(0.36 * side, -0.25), 0.24 * radius, theme::GOLD);
        painter.circle_filled(at(0.32 * side, -0.2), 0.11 * radius, theme::BACKDROP);
        spike([
            at(0.1 * side, 0.16),
            at(0.42 * side, 0.2),
            at(0.27 * side, 0.56),
        ]);
    }
}

/// A robot that parts from its ghost, above its plots.
pub(super) fn twin(painter: &Painter, rect: Rect) {
    let at = |x: f32, y: f32| rect.lerp_inside([x, y]);
    let unit = rect.height() / 100.0;
    let curve = |end: f32, height: &dyn Fn(f32) -> f32| -> Vec<Pos2> {
        let along = (0..=80).map(|step| 0.07 + (end - 0.07) * step as f32 / 80.0);
        along.map(|x| at(x, height(x))).collect()
    };
    let veer = |x: f32| (x - 0.36).max(0.0).powi(2);

    let planned = curve(0.72, &|_| 0.22);
    let dashes = Stroke::new(1.2 * unit, theme::BREEZE);
    painter.extend(Shape::dashed_line(&planned, dashes, 4.0 * unit, 3.0 * unit));
    painter.circle_stroke(at(0.79, 0.22), 10.0 * unit, dashes);
    painter.line(
        curve(0.66, &|x| 0.22 + 2.0 * veer(x)),
        Stroke::new(2.0 * unit, theme::ACCENT),
    );
    crab(painter, at(0.7, 0.44), 16.0 * unit);

    let plot = Rect::from_min_max(at(0.04, 0.64), at(0.96, 0.94));
    painter.rect_filled(plot, 3.0 * unit, theme::PANEL);
    let steady = curve(0.93, &|x| 0.74 + 0.035 * (x * 42.0).sin());
    let failing = curve(0.93, &|x| {
        0.77 + 0.03 * (x * 42.0 + 2.0).sin() + 0.6 * veer(x.min(0.78))
    });
    painter.line(steady, Stroke::new(unit, theme::GOOD));
    painter.line(failing, Stroke::new(unit, theme::GOLD));
    painter.line_segment(
        [at(0.46, 0.3), at(0.46, 0.94)],
        Stroke::new(0.7 * unit, theme::DANGER),
    );
    painter.circle(
        at(0.46, 0.24),
        3.0 * unit,
        theme::BACKDROP,
        Stroke::new(1.4 * unit, theme::DANGER),
    );
}

/// The cave's twenty rooms and thirty tunnels.
pub(super) fn dodecahedron(painter: &Painter, rect: Rect) {
    let golden = (1.0 + 5f32.sqrt()) / 2.0;
    let turn = Quat::from_rotation_x(0.42) * Quat::from_rotation_y(0.3);
    let mut rooms = Vec::new();
    for (a, b) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
        let (short, long) = (a / golden, b * golden);
        let corners = [
            [a, b, -1.0],
            [a, b, 1.0],
            [0.0, short, long],
            [short, long, 0.0],
            [long, 0.0, short],
        ];
        rooms.extend(corners.map(|corner| turn * Vec3::from(corner)));
    }
    rooms.sort_by(|a, b| a.z.total_cmp(&b.z));

    let unit = rect.height() / 100.0;
    let project = |room: Vec3| rect.center() + vec2(room.x, room.y) * unit * 170.0 / (7.0 - room.z);
    let nearness = |room: Vec3| (room.z + 1.8) / 3.6;
    glow(
        painter,
        rect.center(),
        75.0 * unit,
        theme::WUMPUS.gamma_multiply(0.25),
    );
    for (index, &room) in rooms.iter().enumerate() {
        let tint = theme::OUTLINE.lerp_to_gamma(theme::WUMPUS, nearness(room));
        for &other in rooms[index + 1..]
            .iter()
            .filter(|other| other.distance(room) < 1.3)
        {
            let tunnel = Stroke::new((0.6 + 1.2 * nearness(room)) * unit, tint);
            painter.line_segment([project(room), project(other)], tunnel);
        }
        painter.circle_filled(project(room), (1.5 + 2.0 * nearness(room)) * unit, tint);
    }
    let torch = project(rooms[19]);
    glow(painter, torch, 16.0 * unit, theme::ACCENT);
    painter.circle_filled(torch, 4.0 * unit, theme::GOLD);
    wumpus(painter, project(rooms[16]), 8.0 * unit);
}
