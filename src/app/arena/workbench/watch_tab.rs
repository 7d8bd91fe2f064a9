//! The fourth step: the source, the scene, and what the program prints and holds.

use bevy_egui::egui::style::ScrollStyle;
use bevy_egui::egui::{
    Frame, Key, Label, Panel, RichText, ScrollArea, TextEdit, TextStyle, Ui, vec2,
};

use super::watching::Watching;
use super::{Workbench, parts};
use crate::app::arena::panels::{self, Desk, journal, keys, plots, readings, timeline, viewport};
use crate::app::arena::stage::Stage;
use crate::app::kit::{theme, widgets};
use crate::chip::Global;
use crate::host::jobs::{Act, ByHand};
use crate::robot::parts::SensorKind;
use crate::text::{counted, printable};

/// As much as an operator's script may send at once.
const MOST_LETTERS_SENT: usize = 250;
const FIELD_HEIGHT: f32 = 38.0;
/// With their heading and the field.
const LEAST_PRINTS_HEIGHT: f32 = 128.0;

pub(super) fn has_room_for_code(ui: &Ui) -> bool {
    ui.ctx().viewport_rect().width() >= 980.0 && !widgets::is_upright(ui.ctx())
}

impl Workbench {
    pub(super) fn watch_tab(&mut self, ui: &mut Ui, keys: &mut Vec<Key>, desk: &mut Desk) {
        let has_room = has_room_for_code(ui) && ui.available_height() > 580.0;
        if self.watching.is_some() && self.had_room_for_plots.replace(has_room) != Some(has_room) {
            desk.stage.look.plots = has_room;
        }
        panels::bottom_bar(ui, |ui| {
            timeline::show(ui, keys, &mut desk.stage);
            panels::button_row(ui, |ui| {
                let camera = format!("Camera: {}", desk.rig.viewpoint.name());
                for (key, text) in [
                    (Key::R, "Restart"),
                    (Key::N, "Another day"),
                    (Key::C, &camera),
                ] {
                    keys::button(ui, keys, key, text, false);
                }
                keys::button(ui, keys, Key::P, "Plots", desk.stage.look.plots);
                keys::help_button(ui, keys, &desk.stage);
            });
        });
        let width = ui.available_width();
        panels::side_panel_of(ui, (0.25 * width).clamp(270.0, 370.0), |ui| {
            self.beside_the_scene(ui, keys, &mut desk.stage);
        });
        let has_source = (self.source.as_ref()).is_some_and(|source| !source.texts().is_empty());
        if has_room_for_code(ui) && has_source {
            let panel = Panel::left("code")
                .resizable(false)
                .exact_size(0.33 * width);
            let frame = Frame::new().fill(theme::BACKDROP).inner_margin(4);
            panel.frame(frame).show(ui, |ui| self.show_code(ui));
        }
        if self.watching.is_some() {
            plots::show(ui, &desk.stage);
            viewport::show(ui, desk);
        } else {
            parts::centre(ui, 0, |ui| {
                ui.centered_and_justified(|ui| widgets::muted(ui, self.status().0));
            });
        }
    }

    fn beside_the_scene(&mut self, ui: &mut Ui, keys: &mut Vec<Key>, stage: &mut Stage) {
        if self.has_no_run() || self.watching.is_none() {
            return panels::scrolling(ui, |ui| self.verdict_card(ui, stage));
        }
        if widgets::is_upright(ui.ctx()) {
            self.verdict_card(ui, stage);
        } else {
            let area = ScrollArea::vertical().id_salt("verdict");
            let share = if self.has_crashed() { 0.8 } else { 0.5 };
            (area.max_height(share * ui.available_height()))
                .show(ui, |ui| self.verdict_card(ui, stage));
        }
        if self.faulty_place().is_none() || self.fresh_odds().is_some() {
            self.odds_card(ui, keys);
        }
        panels::scrolling(ui, |ui| {
            readings::show(ui, stage);
            self.robots_buttons(ui, stage);
            if let Some(run) = &self.watching {
                variables(ui, run, stage);
            }
            parts::heading(ui, "Prints");
            let line = ui.text_style_height(&TextStyle::Monospace) + 2.0;
            let lines = ((ui.available_height() - FIELD_HEIGHT) / line).floor();
            let height = lines.clamp(3.0, 24.0) * line;
            ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
                journal::console(ui, stage, "Nothing yet.");
            });
            self.message_field(ui, stage);
        });
    }

    fn message_field(&mut self, ui: &mut Ui, stage: &Stage) {
        let (hint, end) = match self.watching.as_ref().is_some_and(|run| run.uses_bluetooth) {
            true => ("Text, by Bluetooth", ""),
            false => ("A line for the robot", "\n"),
        };
        ui.horizontal(|ui| {
            let field = TextEdit::singleline(&mut self.message).hint_text(hint);
            let field = field.char_limit(MOST_LETTERS_SENT).margin(5);
            let field = ui.add(field.desired_width(ui.available_width() - 70.0));
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if ui.button("Send").clicked() || is_entered {
                let text = std::mem::take(&mut self.message) + end;
                self.lend_a_hand(Some(Act::Send(text)), stage);
            }
        });
    }

    fn robots_buttons(&mut self, ui: &mut Ui, stage: &Stage) {
        let sensors = || stage.stream.outfit.sensors.iter();
        let buttons = || sensors().filter(|sensor| matches!(sensor.kind, SensorKind::Button(_)));
        let rangers = || sensors().filter(|sensor| sensor.sees_walls());
        let done = (self.watching.as_ref()).map_or(0, |run| run.job.by_hand.len());
        if done == 0 && buttons().chain(rangers()).next().is_none() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            for button in buttons() {
                let words = format!("Press {}", printable(&button.name));
                if ui.button(words).clicked() {
                    self.lend_a_hand(Some(Act::Press(button.name.clone())), stage);
                }
            }
            if rangers().next().is_some() {
                ui.menu_button("Wave a hand at…", |ui| {
                    for ranger in rangers() {
                        if ui.button(printable(&ranger.name)).clicked() {
                            self.lend_a_hand(Some(Act::Press(ranger.name.clone())), stage);
                        }
                    }
                });
            }
            let undo = format!("Undo {}", counted(done, "act"));
            if done > 0 && ui.button(undo).clicked() {
                self.lend_a_hand(None, stage);
            }
        });
    }

    /// Runs it again with one more act at the cursor, or else with none at all.
    fn lend_a_hand(&mut self, act: Option<Act>, stage: &Stage) {
        let Some(run) = &self.watching else {
            return;
        };
        // A run that has ended would not feel it, so it comes just before the end.
        let at = match run.result().is_some() && stage.now() >= stage.stream.end {
            true => (stage.stream.end - 1.0).max(0.0),
            false => stage.now(),
        };
        let mut job = run.job.clone();
        match act {
            Some(act) => job.by_hand.push(ByHand { at, act }),
            None => job.by_hand.clear(),
        }
        let mut again = Watching::start(job, run.seed, true);
        again.difference.clone_from(&run.difference);
        self.watch(again);
    }
}

fn variables(ui: &mut Ui, run: &Watching, stage: &Stage) {
    if run.stopped_at(stage).is_none() {
        widgets::muted(ui, "Pause to see its line and its variables.");
        return;
    }
    let Some((_, seen)) = &run.seen else {
        widgets::muted(ui, "Looking inside…");
        return;
    };
    let place = seen.place.as_ref();
    let place = place.map(|at| format!(" at line {} of {}", at.line, printable(&at.file)));
    parts::heading(ui, "Variables");
    ui.scope(|ui| {
        if run.present_look(stage).is_none() {
            ui.multiply_opacity(0.5);
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = ui.text_style_height(&TextStyle::Monospace);
        match (place, seen.globals.is_empty()) {
            (None, true) => drop(widgets::muted(
                ui,
                "None are known. A .hex has no names: open its .elf.",
            )),
            (Some(place), _) => drop(widgets::muted(ui, format!("Stopped{place}"))),
            _ => {}
        }
        let list = |ui: &mut Ui| {
            for global in &seen.globals {
                let is_new = !run.earlier.is_empty() && !run.earlier.contains(global);
                variable(ui, global, is_new);
            }
        };
        if widgets::is_upright(ui.ctx()) {
            return list(ui);
        }
        // A long list scrolls by itself, and leaves the prints in sight.
        let line = ui.spacing().interact_size.y + 2.0;
        let lines = ((ui.available_height() - LEAST_PRINTS_HEIGHT) / line).floor();
        let height = lines.max(3.0) * line;
        ui.spacing_mut().scroll = ScrollStyle::thin();
        let area = ScrollArea::vertical()
            .id_salt("variables")
            .auto_shrink([false, true]);
        area.max_height(height)
            .min_scrolled_height(height)
            .show(ui, list);
    });
}

fn variable(ui: &mut Ui, Global { name, value }: &Global, has_changed: bool) {
    ui.horizontal(|ui| {
        ui.add(Label::new(RichText::new(name).monospace().color(theme::BREEZE)).truncate());
        let ink = if has_changed {
            theme::GOLD
        } else {
            theme::TEXT
        };
        ui.add(Label::new(RichText::new(value).monospace().color(ink)).truncate());
    });
}
