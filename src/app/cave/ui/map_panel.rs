//! The page that the map is on: beside it the bow and the hints, or at the end the verdict.

use bevy_egui::egui::{self, RichText, Ui};

use super::{Desk, chart, hud};
use crate::app::cave::controls::Intent;
use crate::app::kit::icons::Icon;
use crate::app::kit::widgets::muted;
use crate::app::kit::{theme, widgets};
use crate::app::shell::{Screen, nav_buttons};
use crate::cave::{Ending, Hazard, LONGEST_SHOT, Room};
use crate::text::percent;

pub(super) fn show(root: &mut Ui, desk: &mut Desk) {
    let panel = egui::Panel::left("beside the map")
        .exact_size(350.0)
        .resizable(false);
    panel
        .frame(theme::panel().inner_margin(16))
        .show(root, |ui| {
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| match desk.play.hunt().outcome() {
                    Some(outcome) => verdict(ui, desk, outcome),
                    None => bow_and_hints(ui, desk),
                });
        });
    let over = desk.play.hunt().outcome().is_some();
    let bar = egui::Panel::bottom("under the map")
        .show_separator_line(false)
        .resizable(false);
    bar.frame(egui::Frame::new().inner_margin(12))
        .show(root, |ui| {
            ui.horizontal(|ui| {
                desk.button(ui, "F", "Flatten", desk.chart.flat, Intent::ToggleFlat);
                if over {
                    muted(
                        ui,
                        "Drag to turn. Your route is orange, and dashed where bats flew you.",
                    );
                } else {
                    desk.button(ui, "H", "Hints", desk.chart.hints, Intent::ToggleHints);
                    desk.button(ui, "Tab", "Put away", false, Intent::Explore);
                    muted(ui, "Drag to turn. Right-click a room to mark it.");
                }
            });
        });
    chart::show(root, desk);
}

fn bow_and_hints(ui: &mut Ui, desk: &mut Desk) {
    ui.scope(|ui| hud::whereabouts(ui, desk));
    ui.separator();
    ui.horizontal(|ui| {
        hud::quiver(ui, desk.play.hunt());
        let name = |&room: &Room| desk.chart.name_of(room);
        let path: Vec<String> = desk.play.aim.iter().map(name).collect();
        if path.is_empty() {
            muted(
                ui,
                format!("Aim through up to {LONGEST_SHOT} rooms:\nclick them, or press 1, 2 or 3."),
            );
        } else {
            widgets::bold(ui, &path.join(" → "), 18.0, theme::GOLD);
        }
    });
    if !desk.play.aim.is_empty() {
        ui.horizontal(|ui| {
            desk.button(ui, "Enter", "Shoot", true, Intent::Shoot);
            desk.button(ui, "Backspace", "Undo", false, Intent::TakeBackAim);
        });
    }
    if let Some(caution) = caution(desk) {
        ui.label(RichText::new(caution).size(14.0).color(theme::DANGER));
    }
    ui.separator();
    if desk.chart.hints {
        odds(ui, desk);
    } else {
        muted(
            ui,
            "Rooms fill in as you explore. The small signs on a room are the warnings that you had there.\n\nStuck? Hints give each room's exact odds.",
        );
    }
}

fn caution(desk: &Desk) -> Option<String> {
    let play = &desk.play;
    let mut hops = [play.room]
        .into_iter()
        .chain(play.aim.iter().copied())
        .zip(&play.aim);
    if let Some(refusal) = play.caption_now() {
        Some(refusal.to_owned())
    } else if play.aim.contains(&play.room) {
        Some("This arrow would fly through your own room.".to_owned())
    } else if hops.any(|(from, &to)| !play.hunt().map().joins(from, to)) {
        Some("Where there is no tunnel, the arrow takes one at random.".to_owned())
    } else {
        None
    }
}

fn odds(ui: &mut Ui, desk: &Desk) {
    let hints = &desk.play.hints;
    let danger = |&room: &Room| {
        Hazard::ALL
            .map(|hazard| hints.odds(room, hazard))
            .iter()
            .sum::<f64>()
    };
    let riskiest = desk
        .play
        .exits()
        .into_iter()
        .max_by(|a, b| danger(a).total_cmp(&danger(b)));
    let Some(room) = desk
        .chart
        .pointed_at
        .or(desk.play.aim.last().copied())
        .or(riskiest)
    else {
        return;
    };
    let heading = match desk.chart.name_of(room).as_str() {
        "?" => "The odds in this unseen room".to_owned(),
        name => format!("The odds in room {name}"),
    };
    widgets::bold(ui, &heading, 18.0, theme::TEXT);
    for hazard in Hazard::ALL {
        ui.horizontal(|ui| {
            Icon::from(hazard).show(ui, 26.0);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let odds = percent(hints.odds(room, hazard));
                ui.colored_label(
                    Icon::from(hazard).colour(),
                    format!("{odds} {}", hazard.name()),
                );
                muted(ui, hints.reason(room, hazard));
            });
        });
    }
    muted(ui, "Point at any room for its odds.");
}

fn verdict(ui: &mut Ui, desk: &mut Desk, outcome: Ending) {
    nav_buttons(ui, Screen::Cave, &mut desk.next_screen);
    ui.add_space(18.0);
    let (headline, colour) = match outcome {
        Ending::Won => ("You got it!", theme::GOLD),
        Ending::Pit => ("Down the pit", theme::DANGER),
        Ending::Eaten => ("Eaten", theme::DANGER),
        Ending::ShotSelf => ("Ouch", theme::DANGER),
        Ending::NoArrows => ("Out of arrows", theme::DANGER),
    };
    widgets::bold(ui, headline, 42.0, colour);
    ui.label(outcome.story());
    ui.add_space(8.0);
    let hunt = desk.play.hunt();
    for alike in hunt.truth().hazards().chunk_by(|a, b| a.0 == b.0) {
        let rooms: Vec<String> = alike.iter().map(|(_, room)| room.to_string()).collect();
        let which = match alike[0].0 {
            Hazard::Wumpus => "The wumpus was in room",
            Hazard::Pit => "The pits were in rooms",
            Hazard::Bats => "The bats were in rooms",
        };
        ui.horizontal(|ui| {
            Icon::from(alike[0].0).show(ui, 24.0);
            ui.label(format!("{which} {}.", rooms.join(" and ")));
        });
    }
    let moves = hunt.route().iter().filter(|(_, flown)| !flown).count() - 1;
    muted(
        ui,
        format!(
            "Tunnels walked: {moves}.   Arrows shot: {}.",
            hunt.outfit().arrows - hunt.arrows()
        ),
    );
    ui.add_space(10.0);
    theme::card().show(ui, |ui| {
        ui.set_width(ui.available_width());
        widgets::bold(ui, &format!("Seed {}", hunt.seed()), 20.0, theme::TEXT);
        muted(ui, "A friend gets this same hunt with");
        ui.label(
            RichText::new(desk.play.session.command_line().unwrap_or_default())
                .monospace()
                .color(theme::GOLD),
        );
    });
    ui.add_space(10.0);
    ui.horizontal(|ui| {
        desk.button(ui, "N", "New hunt", true, Intent::Reshuffle);
        desk.button(ui, "R", "Same set-up again", false, Intent::Replay);
    });
}
