//! The board, its pins' lamps, and the wires to the parts.

use bevy_egui::egui::epaint::CubicBezierShape;
use bevy_egui::egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, pos2, vec2,
};

use super::{GEARBOX, Picture, STEEL, TYRE, board, colour_of};
use crate::app::kit::theme;
use crate::chip::Pin;
use crate::workbench::robot::Subject;

const CIRCUIT: Color32 = Color32::from_rgb(12, 92, 104);

/// A pin's lamp, which is only a ring while nothing is known of it.
pub(in super::super) fn paint_level(
    painter: &Painter,
    centre: Pos2,
    radius: f32,
    level: Option<f32>,
) {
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

impl Picture<'_> {
    /// The board, with a lamp for each pin in use and a wire from there to its part.
    pub(super) fn chip(&self, level: &dyn Fn(Pin) -> Option<f32>) {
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
}
