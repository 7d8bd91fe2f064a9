//! Turning the map with the mouse, and pointing at its rooms.

mod drawing;
mod spots;

use bevy::prelude::*;
use bevy_egui::egui::{self, Sense, Ui};

use self::drawing::Sheet;
use super::{Desk, is_echo};
use crate::app::cave::bindings::Control;
use crate::app::cave::intents::Intent;
use crate::app::kit::widgets;
use crate::cave::{Gamble, Room};

pub(super) use drawing::key_badge;

pub(super) enum View {
    Hunt,
    Gamble(Gamble),
    /// With its step.
    Proof(usize),
}

impl View {
    /// Of a hunt that is over.
    pub fn legend(&self) -> &'static str {
        match self {
            Self::Hunt => "Your route is orange, a hit gold, and a miss grey.",
            Self::Gamble(_) => "The gamble is red. The ticked rooms were proved safe then.",
            Self::Proof(_) => "The clues have gold rings, and what follows white ones.",
        }
    }
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk, view: &View) {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    let spin = response.drag_delta() * 2.4 / rect.height();
    desk.chart.spin(vec2(spin.x, spin.y));

    let sheet = Sheet::new(ui.painter(), rect, &desk.chart, &desk.play, view);
    sheet.draw(desk.walker.0.facing);
    if desk.play.hunt().outcome().is_some() {
        return;
    }
    if desk.chart.pencil.is_none() && !desk.hands.on_pad && widgets::has_keys(ui.ctx()) {
        sheet.keys(Control::TUNNELS.map(|control| desk.name_of(control)));
    }
    let under: Option<Room> =
        widgets::pointer_on(&response).and_then(|pointer| sheet.room_at(pointer));
    // A mouse at rest leaves the cursor to the keys.
    let is_clicked = response.clicked() || response.secondary_clicked();
    if is_clicked || ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
        desk.chart.pointed_at = under;
    }
    let Some(room) = under else { return };
    ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
    if is_echo(&response) {
        // The first click has aimed there, and a slip must not walk into danger.
        let walk = desk.play.is_trodden(room).then_some(Intent::Travel(room));
        desk.intents.write_batch(walk);
    } else if response.clicked() {
        let is_settled = desk.play.lore.book.is_settled(room);
        desk.intents.write_batch(match desk.chart.pencil {
            Some(mark) => (!is_settled).then_some(Intent::Mark(room, mark)),
            None => Some(Intent::Aim(room)),
        });
    } else if response.secondary_clicked() {
        desk.intents.write(Intent::NextMark(room));
    }
}
