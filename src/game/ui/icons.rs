//! Small pictures of the hazards and the arrow, drawn from circles and lines.

use bevy_egui::egui::{Color32, Painter, Pos2, Sense, Shape, Stroke, Ui, Vec2, vec2};

use crate::cave::Hazard;
use crate::window::theme;

pub(super) fn colour(hazard: Hazard) -> Color32 {
    match hazard {
        Hazard::Wumpus => theme::STENCH,
        Hazard::Pit => theme::BREEZE,
        Hazard::Bats => Color32::from_rgb(255, 150, 215),
    }
}

/// The hazard's picture, as a widget.
pub(super) fn show(ui: &mut Ui, hazard: Hazard, size: f32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(size), Sense::hover());
    paint(ui.painter(), hazard, rect.center(), size / 2.0);
}

pub(super) fn paint(painter: &Painter, hazard: Hazard, centre: Pos2, radius: f32) {
    let ink = colour(hazard);
    let at = |x: f32, y: f32| centre + vec2(x, y) * radius;
    let pair = |corners: &[(f32, f32)], fill| {
        for side in [-1.0, 1.0] {
            let points = corners.iter().map(|&(x, y)| at(side * x, y)).collect();
            painter.add(Shape::convex_polygon(points, fill, Stroke::NONE));
        }
    };
    match hazard {
        Hazard::Wumpus => {
            pair(&[(0.25, -0.55), (0.9, -1.0), (0.72, -0.15)], ink);
            painter.circle_filled(at(0.0, 0.12), 0.8 * radius, ink);
            pair(
                &[(0.1, -0.05), (0.55, -0.32), (0.42, 0.08)],
                theme::BACKDROP,
            );
            painter.add(Shape::ellipse_filled(
                at(0.0, 0.48),
                vec2(0.48, 0.22) * radius,
                theme::BACKDROP,
            ));
            pair(&[(0.08, 0.24), (0.36, 0.28), (0.22, 0.58)], ink);
        }
        Hazard::Pit => {
            painter.add(Shape::ellipse_filled(
                at(0.0, 0.4),
                vec2(0.95, 0.52) * radius,
                ink,
            ));
            painter.add(Shape::ellipse_filled(
                at(0.0, 0.46),
                vec2(0.74, 0.34) * radius,
                Color32::BLACK,
            ));
            for x in [-0.42, 0.0, 0.42] {
                let gust = (0..6).map(|step| {
                    at(
                        x + 0.09 * (step as f32 * 1.3).sin(),
                        -0.25 - 0.13 * step as f32,
                    )
                });
                painter.line(gust.collect(), Stroke::new(0.13 * radius, ink));
            }
        }
        Hazard::Bats => {
            pair(&[(0.0, 0.0), (0.55, -0.6), (0.42, 0.42), (0.0, 0.3)], ink);
            pair(&[(0.4, -0.1), (0.55, -0.6), (1.1, -0.2), (0.85, 0.3)], ink);
            pair(&[(0.0, -0.2), (0.2, -0.6), (0.22, 0.2), (0.0, 0.7)], ink);
        }
    }
}

/// A crooked arrow that points up.
pub(super) fn arrow(painter: &Painter, centre: Pos2, radius: f32, ink: Color32) {
    let at = |(x, y): (f32, f32)| centre + vec2(x, y) * radius;
    let stroke = Stroke::new(0.11 * radius, ink);
    let shaft = [
        (0.0, 0.8),
        (0.0, 0.35),
        (0.18, 0.15),
        (-0.18, -0.15),
        (0.0, -0.35),
        (0.0, -0.6),
    ];
    painter.line(shaft.map(at).to_vec(), stroke);
    painter.line(
        [(-0.24, 1.0), (0.0, 0.7), (0.24, 1.0)].map(at).to_vec(),
        stroke,
    );
    pointer(painter, at((0.0, -0.72)), -Vec2::Y * radius * 0.34, ink);
}

/// An arrowhead, with its tip at `centre + reach`.
pub(super) fn pointer(painter: &Painter, centre: Pos2, reach: Vec2, ink: Color32) {
    let (back, across) = (centre - reach * 0.75, reach.rot90() * 0.65);
    painter.add(Shape::convex_polygon(
        vec![centre + reach, back - across, back + across],
        ink,
        Stroke::NONE,
    ));
}
