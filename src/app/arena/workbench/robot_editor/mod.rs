//! The robot's editor: the robot from above, beside a card of fields for each of its parts.

mod cards;
mod grips;
mod picture;
#[cfg(test)]
mod tests;

use bevy_egui::egui::{Key, ScrollArea, Ui};

use super::editing::{self, Asked, Canvas, Order, fields};
use crate::app::arena::panels;
use crate::app::kit::widgets;
use crate::chip::Pin;
use crate::robot::RobotSpec;
use crate::robot::parts::KindName;
use crate::workbench::History;
use crate::workbench::robot::{Blueprint, Edit, Subject};
use grips::Hand;

pub(super) struct RobotEditor {
    history: History<String>,
    blueprint: Blueprint,
    /// The part whose card is open.
    chosen: Option<Subject>,
    /// It has just been chosen, so its card may be out of sight.
    must_scroll: bool,
    shows_text: bool,
    canvas: Canvas,
    hand: Hand,
}

impl Default for RobotEditor {
    fn default() -> Self {
        Self::new(RobotSpec::built_in_text("uno-car").expect("it is built in"))
    }
}

impl RobotEditor {
    pub fn new(text: &str) -> Self {
        Self {
            history: History::new(text.to_owned()),
            blueprint: Blueprint::default().revised(text),
            chosen: None,
            must_scroll: false,
            shows_text: false,
            canvas: Canvas::default(),
            hand: Hand::default(),
        }
    }

    pub fn open(&mut self, text: &str) {
        self.replace(text);
        self.history.end_step();
    }

    pub fn text(&self) -> &str {
        self.history.present()
    }

    /// `level` is a pin's share of the supply.
    pub fn show(&mut self, ui: &mut Ui, level: &dyn Fn(Pin) -> Option<f32>) -> Asked {
        // Or its panel would be scrolled as far as another tab's.
        ui.push_id("robot", |ui| self.fill(ui, level)).inner
    }

    fn fill(&mut self, ui: &mut Ui, level: &dyn Fn(Pin) -> Option<f32>) -> Asked {
        let (mut kit, mut edits, was_chosen) = (None, Vec::new(), self.chosen);
        let order = editing::toolbar(ui, &self.history, self.shows_text, |ui| {
            let is_on = |name: &&str| RobotSpec::built_in_text(name) == Ok(self.text());
            let current = RobotSpec::built_in_names()
                .find(is_on)
                .unwrap_or("your own");
            let kits = RobotSpec::built_in_names().map(|name| (name, name, ""));
            kit = panels::choice(ui, ["Kit", current], kits);
            edits.extend(add_menu(ui));
        });
        panels::side_panel(ui, |ui| {
            let mut cards = cards::Cards {
                blueprint: &self.blueprint,
                chosen: &mut self.chosen,
                edits: &mut edits,
                level,
                must_scroll: self.must_scroll,
            };
            panels::scrolling(ui, |ui| cards.show(ui));
        });
        if self.shows_text || self.blueprint.document.is_none() {
            self.shows_text = true;
            if let Some(text) = editing::text_view(ui, self.text()) {
                self.write(text);
            }
        } else {
            let view = self
                .canvas
                .show(ui, picture::bounds(&self.blueprint), [40.0, 12.0, 68.0]);
            edits.extend(self.hand.work(&view, &self.blueprint, &mut self.chosen));

            picture::paint(&view, &self.blueprint, self.chosen, level);
            grips::paint(&view, &self.blueprint, self.chosen);
            if let Some(Subject::Sensor(entry)) = self.chosen
                && widgets::pressed_keys(ui.ctx()).contains(&Key::Delete)
            {
                edits.push(Edit::Remove(entry));
            }
        }
        for edit in &edits {
            self.apply(edit);
        }
        if let Some(text) = kit.and_then(|kit| RobotSpec::built_in_text(kit).ok()) {
            self.replace(text);
        }
        self.must_scroll = self.chosen != was_chosen;
        self.obey(order, editing::is_busy(ui, self.shows_text))
    }

    fn obey(&mut self, order: Option<Order>, is_busy: bool) -> Asked {
        let has_changed = match order {
            Some(Order::Open) => return Asked::Open,
            Some(Order::Save) => return Asked::Save,
            Some(Order::Undo) => self.history.undo(),
            Some(Order::Redo) => self.history.redo(),
            Some(Order::ToggleText) => {
                self.shows_text ^= true;
                false
            }
            None => !is_busy && self.history.end_step(),
        };
        if has_changed {
            self.blueprint = self.blueprint.revised(self.history.present());
        }
        match has_changed && self.blueprint.mistake.is_none() {
            true => Asked::Changed,
            false => Asked::Nothing,
        }
    }

    fn apply(&mut self, edit: &Edit) {
        if let Some(text) = self.blueprint.edited(edit) {
            self.write(text);
        }
        match edit {
            Edit::Add(_) | Edit::AddBar => {
                self.chosen = self.blueprint.cards.last().map(|card| card.subject);
            }
            Edit::Remove(_) => self.chosen = None,
            _ => {}
        }
    }

    /// With another robot altogether.
    fn replace(&mut self, text: &str) {
        (self.blueprint, self.canvas, self.chosen) = Default::default();
        self.write(text.to_owned());
    }

    fn write(&mut self, text: String) {
        self.blueprint = self.blueprint.revised(&text);
        self.history.change(text);
    }
}

fn add_menu(ui: &mut Ui) -> Option<Edit> {
    let mut edit = None;
    ui.menu_button("Add a part", |ui| {
        let kinds = KindName::ALL.map(|kind| (Edit::Add(kind), [kind.about(), ""]));
        let bar = (Edit::AddBar, ["Bar of line sensors", ""]);
        ScrollArea::vertical().show(ui, |ui| {
            for (choice, words) in [bar].into_iter().chain(kinds) {
                if fields::option(ui, false, words).clicked() {
                    edit = Some(choice);
                }
            }
        });
    });
    edit
}
