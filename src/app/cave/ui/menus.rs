//! The title, which teaches the game, and the menu with the settings.

use bevy::prelude::DetectChangesMut;
use bevy_egui::egui::{self, Align2, RichText, Slider, Ui};

use super::{Desk, float};
use crate::app::cave::controls::Intent;
use crate::app::kit::icons::Icon;
use crate::app::kit::widgets::muted;
use crate::app::kit::{theme, widgets};
use crate::app::shell::{Screen, nav_buttons};
use crate::cave::{Hazard, Preferences, Quality};

const LESSONS: [(Hazard, &str, &str); 3] = [
    (
        Hazard::Wumpus,
        "Green haze: the wumpus is next door.",
        "Shoot it from afar. A miss wakes it, and it may eat you.",
    ),
    (
        Hazard::Pit,
        "Drifting dust: a pit is next door.",
        "There are two, and nobody has climbed out.",
    ),
    (
        Hazard::Bats,
        "Bat shadows: a colony is next door.",
        "There are two, and they will drop you anywhere.",
    ),
];

pub(super) fn title(root: &Ui, desk: &mut Desk) {
    float(root, "title", Align2::LEFT_CENTER, |ui| {
        theme::overlay().fill(theme::PANEL).inner_margin(22).show(ui, |ui| {
            ui.set_width(410.0);
            nav_buttons(ui, Screen::Cave, &mut desk.next_screen);
            ui.add_space(6.0);
            widgets::bold(ui, "Hunt the Wumpus", 46.0, theme::GOLD);
            ui.label("Twenty rooms, three tunnels from each, and five crooked arrows. You sense danger one tunnel away, but never which tunnel.");
            ui.add_space(6.0);
            for (hazard, sign, meaning) in LESSONS {
                ui.horizontal(|ui| {
                    Icon::from(hazard).show(ui, 34.0);
                    ui.vertical(|ui| {
                        ui.spacing_mut().item_spacing.y = 0.0;
                        ui.colored_label(Icon::from(hazard).colour(), sign);
                        muted(ui, meaning);
                    });
                });
            }
            ui.add_space(6.0);
            controls(ui);
            ui.add_space(10.0);
            ui.horizontal(|ui| {
                desk.button(ui, "Enter", "Light the torch", true, Intent::Explore);
                if ui.button("Settings").clicked() {
                    desk.intents.write(Intent::Pause);
                }
                muted(ui, format!("Seed {}", desk.play.hunt().seed()));
            });
        });
    });
}

fn controls(ui: &mut Ui) {
    egui::Grid::new("controls")
        .min_row_height(20.0)
        .show(ui, |ui| {
            for (key, does) in [
                ("W A S D", "Walk. The mouse looks round, and Shift runs."),
                ("1 2 3", "Take a tunnel; or click on one."),
                ("Tab", "The map, on which arrows are aimed and shot."),
            ] {
                widgets::key_cap(ui, key);
                muted(ui, does);
                ui.end_row();
            }
        });
}

pub(super) fn pause(root: &Ui, desk: &mut Desk) {
    float(root, "pause", Align2::CENTER_CENTER, |ui| {
        theme::overlay()
            .fill(theme::PANEL)
            .inner_margin(22)
            .show(ui, |ui| {
                ui.set_width(430.0);
                nav_buttons(ui, Screen::Cave, &mut desk.next_screen);
                widgets::bold(ui, "Paused", 30.0, theme::TEXT);
                settings(ui, desk);
                ui.separator();
                controls(ui);
                ui.separator();
                ui.horizontal(|ui| {
                    desk.button(ui, "Esc", "Back to the hunt", true, Intent::Explore);
                    for (text, order) in [
                        ("Start over", Intent::Replay),
                        ("New hunt", Intent::Reshuffle),
                    ] {
                        if ui.button(text).clicked() {
                            desk.intents.write(order);
                        }
                    }
                });
                muted(ui, format!("Seed {}", desk.play.hunt().seed()));
            });
    });
}

fn settings(ui: &mut Ui, desk: &mut Desk) {
    let before = *desk.settings;
    let mut chosen = before;
    ui.spacing_mut().slider_width = 220.0;
    egui::Grid::new("settings").show(ui, |ui| {
        for (name, value, [least, most], unit, decimals) in [
            (
                "Field of view",
                &mut chosen.field_of_view,
                Preferences::FIELDS_OF_VIEW,
                "°",
                0,
            ),
            (
                "Mouse speed",
                &mut chosen.mouse_speed,
                Preferences::MOUSE_SPEEDS,
                "×",
                1,
            ),
        ] {
            ui.label(name);
            ui.add(
                Slider::new(value, least..=most)
                    .suffix(unit)
                    .fixed_decimals(decimals)
                    .clamping(egui::SliderClamping::Edits),
            );
            ui.end_row();
        }
        ui.label("Quality");
        ui.horizontal(|ui| {
            ui.selectable_value(&mut chosen.quality, Quality::Low, "Low");
            ui.selectable_value(&mut chosen.quality, Quality::High, "High");
        });
        ui.end_row();
    });
    ui.checkbox(
        &mut chosen.reduced_motion,
        "Reduced motion: no bobbing, flicker or camera rides",
    );
    ui.checkbox(
        &mut chosen.capture_mouse,
        "Capture the mouse (or else, drag to look round)",
    );
    if desk.settings.set_if_neq(chosen) {
        *desk.unsaved = chosen
            .save_changes(before)
            .err()
            .map(|error| error.to_string());
    }
    if let Some(problem) = &*desk.unsaved {
        ui.label(
            RichText::new(format!("These cannot be saved for next time: {problem}"))
                .small()
                .color(theme::DANGER),
        );
    }
}
