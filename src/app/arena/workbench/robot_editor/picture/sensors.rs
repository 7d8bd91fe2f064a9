//! Each sensor, with its cone and its name.

use bevy_egui::egui::epaint::Mesh;
use bevy_egui::egui::{Color32, FontId, Rect, Shape, Stroke, Vec2, vec2};

use super::{NOSE_UP, Picture, STEEL, TYRE, board, colour_of, drawn_reach};
use crate::app::kit::theme;
use crate::robot::Pose;
use crate::robot::parts::{KindName, Sensor};
use crate::text::printable;
use crate::workbench::robot::Subject;

const MODULE: Color32 = Color32::from_rgb(32, 84, 168);

impl Picture<'_> {
    pub(super) fn cone(&self, subject: Subject, sensor: &Sensor) {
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

    pub(super) fn sensor(&self, subject: Subject, sensor: &Sensor) {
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
    pub(super) fn names(&self) {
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
