//! The expedition's camp: how far it has come, Crabbot's briefing, and the shop.

use bevy_egui::egui::{Align2, FontId, Sense, Stroke, Ui, vec2};

use super::rows::row;
use super::{Desk, speech};
use crate::app::cave::Mode;
use crate::app::cave::intents::Intent;
use crate::app::kit::icons::Icon;
use crate::app::kit::{theme, widgets};
use crate::cave::expedition::{Expedition, LEGS, Ware};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let session = &desk.play.session;
    let Some((expedition, leg)) = session.expedition().cloned().zip(session.leg()) else {
        return;
    };
    widgets::muted(
        ui,
        format!(
            "The expedition: hunt {} of {}",
            expedition.stage() + 1,
            LEGS.len()
        ),
    );
    widgets::bold(ui, leg.title, 32.0, theme::GOLD);
    trail(ui, &expedition);
    theme::card().show(ui, |ui| speech(ui, leg.briefing));
    ui.add_space(4.0);
    let keeping = session
        .trouble()
        .map_or("saved at every turn", |_| "not being saved");
    let is_begun = !desk.play.hunt().turns().is_empty();
    desk.offer(
        ui,
        row(if is_begun { "Carry on" } else { "Set out" }).note(keeping),
        Intent::Resume,
    );

    if !is_begun && expedition.stage() > 1 {
        ui.horizontal(|ui| {
            Icon::Gold.show(ui, 22.0);
            ui.colored_label(theme::GOLD, format!("{} gold to spend", expedition.gold));
        });
        for (ware, title) in Ware::ALL.into_iter().zip(["Rope", "Biscuit"]) {
            let title = match expedition.owned(ware) {
                0 => title.to_owned(),
                owned => format!("{title} (you have {owned})"),
            };
            let price = format!("{} gold", ware.price());
            let is_for_sale = expedition.obstacle_to(ware).is_none();
            ui.scope(|ui| {
                ui.multiply_opacity(if is_for_sale { 1.0 } else { 0.6 });
                desk.offer(
                    ui,
                    row(&title).about(ware.describe()).note(&price),
                    if is_for_sale {
                        Intent::Buy(ware)
                    } else {
                        Intent::Open(Mode::Camp)
                    },
                );
            });
        }
    }
    desk.offer(
        ui,
        row("All the games").note(desk.menu_key()),
        Intent::Open(Mode::Title),
    );
}

/// A bead for each hunt, with the stars that it earned.
fn trail(ui: &mut Ui, expedition: &Expedition) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 46.0), Sense::hover());
    let place = |stage: usize| {
        rect.min
            + vec2(
                rect.width() * (stage as f32 + 0.5) / LEGS.len() as f32,
                15.0,
            )
    };
    let painter = ui.painter();
    painter.line_segment(
        [place(0), place(LEGS.len() - 1)],
        Stroke::new(2.0, theme::OUTLINE),
    );
    for stage in 0..LEGS.len() {
        let stars = expedition.stars.get(stage);
        let (fill, ink) = match stars {
            Some(_) => (theme::GOLD, theme::BACKDROP),
            None if stage == expedition.stage() => (theme::ACCENT, theme::BACKDROP),
            None => (theme::RAISED, theme::MUTED),
        };
        painter.circle_filled(place(stage), 11.0, fill);
        widgets::paint_bold(
            painter,
            (place(stage), Align2::CENTER_CENTER),
            &(stage + 1).to_string(),
            12.0,
            ink,
        );
        let stars = "★".repeat(stars.map_or(0, |&stars| stars.min(3).into()));
        painter.text(
            place(stage) + vec2(0.0, 20.0),
            Align2::CENTER_CENTER,
            stars,
            FontId::proportional(11.0),
            theme::GOLD,
        );
    }
}
