//! The page that the map is on: beside it the bow and the hints, or at the end the review.

use bevy_egui::egui::{self, RichText, Ui};

use super::chart::View;
use super::{Desk, chart, hud, pencils, proof, review, scroll_area, speech};
use crate::app::cave::bindings::Control;
use crate::app::cave::intents::Intent;
use crate::app::kit::icons::Icon;
use crate::app::kit::widgets::muted;
use crate::app::kit::{theme, widgets};
use crate::cave::{Hazard, LONGEST_SHOT, Room};
use crate::text::percent;

const PANEL_WIDTH: f32 = 390.0;

pub(super) fn show(root: &mut Ui, desk: &mut Desk) {
    let (outcome, window) = (desk.play.hunt().outcome(), root.max_rect().size());
    let panel = if window.x > 1.1 * window.y {
        egui::Panel::left("beside the map").exact_size(PANEL_WIDTH.min(window.x * 0.55))
    } else {
        egui::Panel::top("over the map").exact_size(window.y * 0.42)
    };
    let mut view = View::Hunt;
    panel
        .resizable(false)
        .frame(theme::panel().inner_margin(16))
        .show(root, |ui| {
            let scroll = scroll_area(ui).id_salt((outcome.is_some(), desk.chart.step.is_some()));
            scroll
                .auto_shrink(false)
                .show(ui, |ui| match (outcome, desk.chart.step) {
                    (Some(_), Some(step)) => view = proof::show(ui, desk, step),
                    (Some(outcome), None) => view = review::show(ui, desk, outcome),
                    (None, _) => bow_and_hints(ui, desk),
                });
        });
    let bar = egui::Panel::bottom("under the map")
        .show_separator_line(false)
        .resizable(false);
    bar.frame(egui::Frame::new().inner_margin(10))
        .show(root, |ui| {
            if outcome.is_none() {
                pencils::show(ui, desk);
            }
            ui.horizontal_wrapped(|ui| {
                desk.button(
                    ui,
                    Control::Flatten,
                    "Flat",
                    desk.settings.flat_map,
                    Intent::ToggleFlat,
                );
                if outcome.is_none() {
                    desk.hints_button(ui);
                    desk.button(ui, Control::Map, "Put away", false, Intent::Resume);
                } else {
                    muted(ui, view.legend());
                }
            });
        });
    chart::show(root, desk, &view);
}

fn bow_and_hints(ui: &mut Ui, desk: &mut Desk) {
    let has_keys = widgets::has_keys(ui.ctx());
    desk.news(ui);
    ui.scope(|ui| hud::whereabouts(ui, desk));
    ui.separator();
    ui.horizontal(|ui| {
        hud::quiver(ui, desk.play.hunt());
        let path: Vec<String> = desk.play.aim.iter().map(Room::to_string).collect();
        if let Some(mark) = desk.chart.pencil.filter(|_| path.is_empty()) {
            muted(
                ui,
                format!(
                    "Pick rooms to mark \"{}\".\nTake up the bow again to aim.",
                    mark.name()
                ),
            );
        } else if path.is_empty() {
            let how = if desk.hands.on_pad {
                "pick a room, and press A"
            } else if has_keys {
                "click a room, or press its key"
            } else {
                "tap each room in turn"
            };
            muted(
                ui,
                format!("Aim through up to {LONGEST_SHOT} rooms:\n{how}."),
            );
        } else {
            widgets::bold(ui, &path.join(" → "), 18.0, theme::GOLD);
        }
    });
    ui.horizontal_wrapped(|ui| {
        if !desk.play.aim.is_empty() {
            desk.button(ui, Control::Shoot, "Shoot", true, Intent::Shoot);
            desk.button(ui, Control::Undo, "Undo", false, Intent::TakeBackAim);
        }
        if let Some(room) = desk.chart.chosen(&desk.play.aim) {
            if desk.play.known_way_to(room).is_some() {
                desk.button(
                    ui,
                    Control::Go,
                    &format!("Walk to {room}"),
                    false,
                    Intent::Travel(room),
                );
            }
            if has_keys {
                desk.button(
                    ui,
                    Control::Mark,
                    &format!("Mark {room}"),
                    false,
                    Intent::NextMark(room),
                );
            }
        }
    });
    let comes_home = desk.play.hunt().may_come_home(&desk.play.aim);
    let warning = comes_home.then(|| "This arrow would fly into your own room.".to_owned());
    for caution in warning.into_iter().chain(desk.play.caption_now()) {
        ui.label(RichText::new(caution).size(14.0).color(theme::DANGER));
    }
    if let Some(goal) = desk.play.session.goal() {
        let marked = Hazard::ALL.map(|hazard| desk.play.session.charted(hazard).len());
        let is_amiss = Some(marked.iter().sum::<usize>()) != desk.play.session.provable();
        let ink = if is_amiss && !desk.play.aim.is_empty() {
            theme::GOLD
        } else {
            theme::MUTED
        };
        ui.label(RichText::new(goal).size(14.0).color(ink));
    }
    ui.separator();
    if let Some(advice) = desk.play.advice() {
        theme::card().show(ui, |ui| speech(ui, &advice.words));
    }
    if desk.play.asks {
        odds(ui, desk);
    } else {
        muted(
            ui,
            "The signs under a room are the warnings that you had there. A stench is grey once the wumpus has woken.",
        );
        if !desk.play.layout.flat.wraps.is_empty() {
            muted(
                ui,
                "This map wraps round. A small room at its edge is the one on the far side.",
            );
        }
        muted(
            ui,
            if has_keys {
                "Right-click a room to mark it, or point at it and press a pencil's key. Double-click a visited room to walk back there."
            } else {
                "Tap a pencil, and then rooms to mark them. Tap a visited room twice to walk back there."
            },
        );
        if !desk.play.session.is_hint_paid_for() && desk.play.session.biscuits() == 0 {
            muted(
                ui,
                "Stuck? Crabbot knows the odds, but asking leaves you one star at most.",
            );
        }
    }
}

fn odds(ui: &mut Ui, desk: &Desk) {
    let hints = &desk.play.lore.hints;
    let exits = desk.play.hunt().map().tunnels(desk.play.room).into_iter();
    let riskiest = exits.max_by(|&a, &b| hints.risk(a).total_cmp(&hints.risk(b)));
    let Some(room) = desk.chart.chosen(&desk.play.aim).or(riskiest) else {
        return;
    };
    widgets::bold(ui, &format!("The odds in room {room}"), 18.0, theme::TEXT);
    for hazard in Hazard::ALL {
        ui.horizontal(|ui| {
            Icon::from(hazard).show(ui, 26.0);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.colored_label(
                    Icon::from(hazard).colour(),
                    format!("{} {}", percent(hints.odds(room, hazard)), hazard.name()),
                );
                muted(ui, hints.reason(room, hazard));
            });
        });
    }
    muted(ui, "Point at any room for its odds.");
}
