//! What the robot's editor and the floor's have in common.

mod canvas;
pub(super) mod fields;
#[cfg(test)]
mod rig;

use bevy_egui::egui::{Button, Key, KeyboardShortcut, Modifiers, Panel, ScrollArea, TextEdit, Ui};

use crate::app::arena::panels;
use crate::app::kit::theme;
use crate::workbench::History;

pub(super) use canvas::{Canvas, Gesture, Plan, View};
#[cfg(test)]
pub(super) use rig::Rig;

/// What an editor wants of its screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app::arena) enum Asked {
    Nothing,
    /// An edit has ended, and the file reads well.
    Changed,
    Open,
    Save,
}

/// A button of the bar that both have.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    Open,
    Save,
    Undo,
    Redo,
    ToggleText,
}

/// The bar over an editor, which begins with its `own` controls.
pub(super) fn toolbar<State: PartialEq>(
    ui: &mut Ui,
    history: &History<State>,
    shows_text: bool,
    own: impl FnOnce(&mut Ui),
) -> Option<Order> {
    let mut order = shortcut(ui);
    let bar = Panel::top("editor's bar").resizable(false);
    bar.frame(theme::panel()).show(ui, |ui| {
        panels::button_row(ui, |ui| {
            own(ui);
            for (choice, words, is_possible) in [
                (Order::Undo, "Undo", history.can_undo()),
                (Order::Redo, "Redo", history.can_redo()),
                (Order::Open, "Open…", true),
                (Order::Save, "Save", true),
                (Order::ToggleText, "As text", true),
            ] {
                let button = Button::new(words).selected(shows_text && choice == Order::ToggleText);
                if ui.add_enabled(is_possible, button).clicked() {
                    order = Some(choice);
                }
            }
        });
    });
    order
}

fn shortcut(ui: &Ui) -> Option<Order> {
    if ui.ctx().text_edit_focused() {
        return None;
    }
    // A shortcut also answers with Shift held, so the one that needs it comes first.
    let shortcuts = [
        (Modifiers::COMMAND | Modifiers::SHIFT, Key::Z, Order::Redo),
        (Modifiers::COMMAND, Key::Y, Order::Redo),
        (Modifiers::COMMAND, Key::Z, Order::Undo),
    ];
    shortcuts.into_iter().find_map(|(modifiers, key, order)| {
        let shortcut = KeyboardShortcut::new(modifiers, key);
        (ui.input_mut(|input| input.consume_shortcut(&shortcut))).then_some(order)
    })
}

/// Whether a drag or some typing is under way, all of which is one step to undo.
pub(super) fn is_busy(ui: &Ui, shows_text: bool) -> bool {
    ui.input(|input| input.pointer.any_down()) || shows_text && ui.ctx().text_edit_focused()
}

/// The file itself, in what is left of `ui`. Returns the new text, if it was typed in.
pub(super) fn text_view(ui: &mut Ui, text: &str) -> Option<String> {
    let (mut text, mut has_changed) = (text.to_owned(), false);
    let frame = theme::panel().fill(theme::BACKDROP);
    frame.show(ui, |ui| {
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let edit = TextEdit::multiline(&mut text).code_editor();
            has_changed = ui.add(edit.desired_width(f32::INFINITY)).changed();
        });
    });
    has_changed.then_some(text)
}
