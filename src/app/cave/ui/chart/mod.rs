//! Turning the map, and pointing at its rooms.

mod drawing;

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, Sense, Ui};

use super::Desk;
use crate::app::cave::chart::learn;
use crate::app::cave::controls::Intent;
use crate::app::cave::play::Mark;
use crate::cave::{Hazard, Room};

pub(super) use drawing::key_badge;

const FLATTENING_SECONDS: f32 = 0.8;
const MARKS: [Mark; 4] = [
    Mark::Safe,
    Mark::Suspect(Hazard::Wumpus),
    Mark::Suspect(Hazard::Pit),
    Mark::Suspect(Hazard::Bats),
];

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
    let seconds = desk.time.delta_secs().min(0.1);
    let held =
        |keys: [Key; 2]| f32::from(ui.input(|input| keys.iter().any(|&key| input.key_down(key))));
    let by_keys = egui::vec2(
        held([Key::D, Key::ArrowRight]) - held([Key::A, Key::ArrowLeft]),
        held([Key::S, Key::ArrowDown]) - held([Key::W, Key::ArrowUp]),
    );
    let spin = response.drag_delta() * 2.4 / rect.height() + by_keys * 2.0 * seconds;

    let chart = &mut *desk.chart;
    chart.known = learn(desk.play.hunt());
    chart.turn = (Quat::from_scaled_axis(vec3(spin.y, spin.x, 0.0)) * chart.turn).normalize();
    let step = if desk.settings.reduced_motion {
        1.0
    } else {
        seconds / FLATTENING_SECONDS
    };
    let change = (f32::from(chart.flat) - chart.flatness).clamp(-step, step);
    chart.flatness += change;
    if change != 0.0 || by_keys != egui::Vec2::ZERO {
        desk.pace.animate();
    }

    let play = &mut *desk.play;
    chart.pointed_at = response.hover_pos().and_then(|pointer| {
        let miss = |room: Room| {
            chart
                .project(play.vertex_of(room), rect)
                .0
                .distance(pointer)
        };
        let nearest = play
            .hunt()
            .map()
            .rooms()
            .min_by(|&a, &b| miss(a).total_cmp(&miss(b)));
        nearest.filter(|&room| miss(room) < rect.height() * 0.05)
    });
    if let Some(room) = chart.pointed_at.filter(|_| play.hunt().outcome().is_none()) {
        ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
        if response.clicked() {
            desk.intents.write(if play.aim.last() == Some(&room) {
                Intent::TakeBackAim
            } else {
                Intent::Aim(room)
            });
        } else if response.secondary_clicked() || ui.input(|input| input.key_pressed(Key::M)) {
            let before = play.marks.remove(&room);
            let next = MARKS
                .iter()
                .position(|&mark| Some(mark) == before)
                .map_or(0, |index| index + 1);
            play.marks.extend(MARKS.get(next).map(|&mark| (room, mark)));
        }
    }
    drawing::draw(ui.painter(), rect, chart, play);
}
