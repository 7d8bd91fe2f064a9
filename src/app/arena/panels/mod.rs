//! The panels that the workbench, the simulator and the twin have in common.
//!
//! A click on a button is treated as a press of the key shown on it, so each action is written once.

pub(super) mod journal;
pub(super) mod keys;
pub(super) mod lesson;
pub(super) mod plots;
pub(super) mod readings;
pub(super) mod senses;
pub(super) mod timeline;
pub(super) mod viewport;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align, Color32, Key, Layout, Panel, RichText, ScrollArea, Ui};

use super::scene::Rig;
use super::stage::Shown;
use crate::app::kit::{theme, widgets};
use crate::app::shell::{Screen, ToCopy, nav_buttons};
use crate::arena::Outcome;
use crate::sim::Preset;
use crate::task::Cause;

/// With less room than this beside the tabs, a screen's controls are set closer.
const SNUG_CONTROLS: f32 = 680.0;

/// For a [`choice`].
pub(super) const PRESETS: [(Preset, &str, &str); 3] = [
    (Preset::Clean, "clean", "No faults and no noise"),
    (
        Preset::DemoDay,
        "demo-day",
        "Unequal motors, a tired battery, a tilted board",
    ),
    (Preset::Worn, "worn", "Demo day, with sticky, slow motors"),
];

/// What the panels of each screen work on.
#[derive(SystemParam)]
pub(super) struct Desk<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    copies: MessageWriter<'w, ToCopy>,
    pub stage: Shown<'w>,
    pub rig: ResMut<'w, Rig>,
    pub next_screen: ResMut<'w, NextState<Screen>>,
}

impl Desk<'_, '_> {
    /// The whole window, and the keys pressed since the last frame.
    pub fn open(&mut self) -> Result<(Ui, Vec<Key>)> {
        let context = self.contexts.ctx_mut()?;
        let mut keys = widgets::pressed_keys(context);
        // An open list takes Esc for itself.
        keys.retain(|&key| key != Key::Escape || !egui::Popup::is_any_open(context));
        Ok((widgets::root_ui(context), keys))
    }

    /// The tabs, with the screen's own `controls` laid out from the right, or else under them.
    pub fn top_bar(&mut self, ui: &mut Ui, controls: impl FnOnce(&mut Ui)) {
        let screen = self.stage.screen();
        Panel::top("top").frame(theme::panel()).show(ui, |ui| {
            if widgets::is_upright(ui.ctx()) {
                nav_buttons(ui, screen, &mut self.next_screen);
                return button_row(ui, controls);
            }
            ui.horizontal(|ui| {
                nav_buttons(ui, screen, &mut self.next_screen);
                if ui.available_width() < SNUG_CONTROLS {
                    let style = ui.style_mut();
                    (style.spacing.item_spacing.x, style.spacing.button_padding.x) = (4.0, 6.0);
                    style.override_font_id = Some(egui::FontId::proportional(13.0));
                }
                ui.with_layout(Layout::right_to_left(Align::Center), controls);
            });
        });
    }

    /// Puts text on the clipboard, and says whether it got there.
    pub fn copy(&mut self, text: String, what: &str) {
        let what = what.to_owned();
        self.copies.write(ToCopy { text, what });
    }
}

/// It wraps, or where height is scarce, slides under the finger.
pub(super) fn button_row(ui: &mut Ui, buttons: impl FnOnce(&mut Ui)) {
    let close_together = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        if !widgets::has_keys(ui.ctx()) {
            // As high as a key's button is for a finger.
            ui.spacing_mut().interact_size.y = 38.0;
        }
        buttons(ui);
    };
    if widgets::is_upright(ui.ctx()) || !widgets::has_keys(ui.ctx()) {
        sliding_row(ui, close_together);
    } else {
        ui.horizontal_wrapped(close_together);
    }
}

pub(super) fn sliding_row(ui: &mut Ui, buttons: impl FnOnce(&mut Ui)) {
    // At its usual width, the bar would cover the buttons.
    ui.spacing_mut().scroll.bar_width = 3.0;
    ScrollArea::horizontal().show(ui, |ui| ui.horizontal(buttons));
}

pub(super) fn bottom_bar(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let panel = Panel::bottom("bottom").resizable(false);
    panel.frame(theme::panel()).show(ui, contents);
}

/// Beside the scene, or in an upright window, under it.
pub(super) fn side_panel(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let width = (ui.available_width() * 0.3).clamp(260.0, 370.0);
    side_panel_of(ui, width, contents);
}

pub(super) fn side_panel_of(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    let frame = theme::panel().inner_margin(12);
    if widgets::is_upright(ui.ctx()) {
        let panel = Panel::bottom("under").exact_size(ui.available_height() * 0.48);
        (panel.resizable(false).frame(frame)).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, contents)
        });
    } else {
        let panel = Panel::right("side").exact_size(width);
        panel.resizable(false).frame(frame).show(ui, contents);
    }
}

/// The rest of a side panel. In an upright window, the whole panel scrolls instead.
pub(super) fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    if widgets::is_upright(ui.ctx()) {
        contents(ui);
    } else {
        ScrollArea::vertical().auto_shrink(false).show(ui, contents);
    }
}

/// A card as wide as its panel.
pub(super) fn card(ui: &mut Ui, edge: Color32, contents: impl FnOnce(&mut Ui)) -> egui::Response {
    let card = theme::card().stroke((1.0, edge)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
    card.response
}

/// A drop-down list of `(value, name, about)`. Returns the value that was clicked.
pub(super) fn choice<Value, Name: AsRef<str>>(
    ui: &mut Ui,
    [title, current]: [&str; 2],
    options: impl IntoIterator<Item = (Value, Name, Name)>,
) -> Option<Value> {
    let mut chosen = None;
    let list = egui::ComboBox::from_id_salt(title).width(40.0);
    list.selected_text(format!("{title}: {current}"))
        .show_ui(ui, |ui| {
            for (value, name, about) in options {
                let is_current = name.as_ref() == current;
                let ink = if is_current {
                    theme::TEXT
                } else {
                    theme::MUTED
                };
                let about = RichText::new(about.as_ref()).size(13.0).color(ink);
                let button = egui::Button::selectable(is_current, name.as_ref());
                if ui.add(button.right_text(about).gap(16.0)).clicked() {
                    chosen = Some(value);
                }
            }
        });
    chosen
}

pub(super) fn headline(outcome: Outcome, cause: Option<Cause>) -> (&'static str, Color32) {
    match outcome {
        _ if cause == Some(Cause::HitWall) => ("Hit a wall", theme::DANGER),
        _ if cause == Some(Cause::Stopped) => ("Came to a halt", theme::DANGER),
        Outcome::Gold => ("Home with the gold", theme::GOLD),
        Outcome::Finished => ("Finished the course", theme::GOLD),
        Outcome::GaveUp => ("Home, without the gold", theme::BREEZE),
        Outcome::Stranded => ("Stranded", theme::DANGER),
        Outcome::Pit => ("Fell into a pit", theme::DANGER),
        Outcome::Wumpus => ("Eaten by the wumpus", theme::DANGER),
        Outcome::OffBoard => ("Off the board", theme::DANGER),
        Outcome::Loop => ("Going round in circles", theme::DANGER),
        Outcome::Timeout => ("Out of time", theme::DANGER),
        Outcome::Fault => ("The program failed", theme::DANGER),
    }
}

/// With a decimal point or a decimal comma.
pub(super) fn typed_number(text: &str) -> Option<f64> {
    let number = text.trim().replace(',', ".").replace('−', "-").parse().ok();
    number.filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_typed_as_anyone_writes_it_and_nothing_else_is_taken_for_one() {
        let typed = ["0,5", " 0.5 ", "−2,5", "", "nan", "1,000.5", "half"].map(typed_number);
        assert_eq!(typed[..3], [Some(0.5), Some(0.5), Some(-2.5)]);
        assert_eq!(typed[3..], [None; 4]);
    }
}
