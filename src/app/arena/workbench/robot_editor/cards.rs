//! The list of a robot's parts. Each shows its pins and their levels, and opens to show its fields.

use bevy_egui::egui::style::ScrollAnimation;
use bevy_egui::egui::{Align2, Button, Color32, CursorIcon, FontId, RichText, Sense, Ui, vec2};

use super::picture::{colour_of, paint_level};
use crate::app::arena::workbench::editing::fields;
use crate::app::kit::{theme, widgets};
use crate::chip::{Chip, Pin};
use crate::text::document::Document;
use crate::text::printable;
use crate::workbench::form::{Answer, Duty, Field, Input};
use crate::workbench::robot::{Blueprint, Card, Edit, MOTOR_FORMS, Subject};

const HEADING_HEIGHT: f32 = 30.0;
/// A pin's name and its lamp, in a heading.
const PIN_WIDTH: f32 = 38.0;
const BAR_SENSORS: std::ops::RangeInclusive<usize> = 1..=16;

pub(super) struct Cards<'a> {
    pub blueprint: &'a Blueprint,
    pub chosen: &'a mut Option<Subject>,
    pub edits: &'a mut Vec<Edit>,
    pub level: &'a dyn Fn(Pin) -> Option<f32>,
    pub must_scroll: bool,
}

impl Cards<'_> {
    pub fn show(&mut self, ui: &mut Ui) {
        let blueprint = self.blueprint;
        if let Some(mistake) = (blueprint.mistake.as_ref()).filter(|mistake| mistake.path.is_none())
        {
            fields::complain_at_large(ui, &mistake.error);
        }
        let Some(file) = &blueprint.document else {
            return;
        };
        ui.spacing_mut().item_spacing.y = 4.0;
        let chosen = *self.chosen;
        for card in &blueprint.cards {
            let is_chosen = chosen == Some(card.subject);
            let is_at_fault = card.fields.iter().any(|field| self.is_at_fault(field));
            let edge = match (is_at_fault, is_chosen) {
                (true, _) => theme::DANGER,
                (_, true) => theme::ACCENT,
                _ => Color32::TRANSPARENT,
            };
            let frame = theme::card()
                .inner_margin(vec2(10.0, 1.0))
                .stroke((1.0, edge));
            let shown = frame.show(ui, |ui| {
                if self.heading(ui, card) {
                    *self.chosen = Some(card.subject).filter(|_| !is_chosen);
                }
                if is_chosen || is_at_fault {
                    ui.push_id(card.subject, |ui| self.contents(ui, card, file));
                    ui.add_space(4.0);
                }
            });
            if is_chosen && self.must_scroll {
                // Of a card that is taller than its panel, the top matters most.
                let mut top = shown.response.rect;
                top.set_height(top.height().min(ui.clip_rect().height() - 20.0));
                ui.scroll_to_rect_animation(top, None, ScrollAnimation::none());
            }
        }
    }

    fn is_at_fault(&self, field: &Field) -> bool {
        (self.blueprint.mistake.as_ref()).is_some_and(|mistake| mistake.is_at(field))
    }

    /// Whether it was clicked.
    fn heading(&self, ui: &mut Ui, card: &Card) -> bool {
        let blueprint = self.blueprint;
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), HEADING_HEIGHT), Sense::click());
        let painter = ui.painter_at(rect);
        let mut left = rect.left_center();
        if let Some(sensor) = blueprint.sensors_of(card.subject).next() {
            painter.circle_filled(left + vec2(5.0, 0.0), 5.0, colour_of(sensor));
            left.x += 17.0;
        }
        let write = |at, words: &str, size, ink| {
            painter
                .text(
                    at,
                    Align2::LEFT_CENTER,
                    words,
                    FontId::proportional(size),
                    ink,
                )
                .right()
        };
        left.x = write(left, &printable(&card.title), 15.0, theme::TEXT) + 8.0;
        if let (Subject::Chip, Some(chip)) = (card.subject, blueprint.chip()) {
            left.x = write(left, chip.name(), 13.0, theme::MUTED) + 8.0;
        }
        let guesses = card
            .fields
            .iter()
            .filter_map(|field| blueprint.doubt(field))
            .count();
        if guesses > 0 {
            left.x = write(left, &format!("{guesses} guessed"), 12.0, theme::GOLD) + 4.0;
        }

        let pins = Vec::from_iter(
            card.fields
                .iter()
                .filter_map(|field| blueprint.pin_of(field)),
        );
        let shown = pins
            .len()
            .min(((rect.right() - left.x) / PIN_WIDTH) as usize);
        let mut place = rect.right_center() - vec2(PIN_WIDTH * shown as f32, 0.0);
        for (&pin, chip) in pins[..shown]
            .iter()
            .zip(blueprint.chip().into_iter().cycle())
        {
            paint_level(&painter, place + vec2(11.0, 0.0), 4.0, (self.level)(pin));
            write(
                place + vec2(19.0, 0.0),
                &chip.name_of(pin),
                13.0,
                theme::MUTED,
            );
            place.x += PIN_WIDTH;
        }
        response.on_hover_cursor(CursorIcon::PointingHand).clicked()
    }

    fn contents(&mut self, ui: &mut Ui, card: &Card, file: &Document) {
        match card.subject {
            Subject::Chip if card.fields.is_empty() => {
                widgets::muted(ui, "It has none yet, so no program of yours can drive it.");
                self.button(ui, "Give it an Uno", Edit::Wire);
            }
            Subject::Wheel(side) => {
                let current = MOTOR_FORMS[self.blueprint.motor_form(side)].0;
                let forms = MOTOR_FORMS.iter().map(|(name, _)| *name).enumerate();
                let form = fields::row(ui, ["Driver takes", ""], |ui| {
                    fields::pick(ui, current, forms)
                });
                self.edits.extend(form.map(|form| Edit::Rewire(side, form)));
            }
            Subject::Sensor(entry) => {
                let kind = self.blueprint.kind_of(entry);
                widgets::muted(ui, kind.map_or("", |kind| kind.about()));
            }
            _ => {}
        }
        for field in &card.fields {
            self.field(ui, field, file);
        }
        if let Subject::Sensor(entry) = card.subject {
            ui.horizontal_wrapped(|ui| {
                let count = file.count(&format!("sensor.{entry}.pins"));
                for (words, new) in [
                    ("One more", count + 1),
                    ("One fewer", count.saturating_sub(1)),
                ] {
                    if count > 0 && BAR_SENSORS.contains(&new) {
                        self.button(ui, words, Edit::Lengthen(entry, new));
                    }
                }
                self.button(ui, "Remove", Edit::Remove(entry));
            });
        }
    }

    fn button(&mut self, ui: &mut Ui, words: &str, edit: Edit) {
        if ui.add(Button::new(words).fill(theme::OUTLINE)).clicked() {
            self.edits.push(edit);
        }
    }

    fn field(&mut self, ui: &mut Ui, field: &Field, file: &Document) {
        let blueprint = self.blueprint;
        if field.is_pin() && !file.has("wiring") {
            return;
        }
        fields::row(ui, [&field.label, field.about], |ui| {
            ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::BACKDROP;
            ui.visuals_mut().widgets.inactive.bg_fill = theme::BACKDROP;
            let answer = match (field.input, blueprint.chip()) {
                (Input::Pin { duty, is_needed }, Some(chip)) => {
                    let written = file
                        .written(&field.path)
                        .unwrap_or_else(|| "none".to_owned());
                    fields::list(ui, &written, |ui| {
                        self.pins(ui, field, chip, (duty, is_needed))
                    })
                }
                _ => fields::control(ui, field, file),
            };
            (self.edits).extend(answer.map(|answer| Edit::Set(field.path.clone(), answer)));
            if let Some(level) = blueprint.pin_of(field).and_then(self.level) {
                show_level(ui, level);
            }
            if let Some(doubt) = blueprint.doubt(field) {
                ui.spacing_mut().button_padding.x = 0.0;
                let mark = Button::new(RichText::new("guess").size(12.0).color(theme::GOLD));
                let advice = format!("{}\nIf it is right, click here.", doubt.how_to_measure);
                if ui.add(mark.frame(false)).on_hover_text(advice).clicked() {
                    self.edits.push(Edit::Confirm(field.path.clone()));
                }
            }
        });
        if let Some(mistake) = blueprint
            .mistake
            .as_ref()
            .filter(|mistake| mistake.is_at(field))
        {
            fields::complain(ui, &mistake.error);
        }
    }

    /// Each of the chip's, with who has it or what it can do.
    fn pins(
        &self,
        ui: &mut Ui,
        field: &Field,
        chip: Chip,
        (duty, is_needed): (Duty, bool),
    ) -> Option<Answer> {
        let (current, mut answer) = (self.blueprint.pin_of(field), None);
        if !is_needed && fields::option(ui, current.is_none(), ["none", ""]).clicked() {
            answer = Some(Answer::Nothing);
        }
        for pin in (0..chip.facts().pin_count).map(Pin) {
            let owner = self.blueprint.pins().find(|&(used, _)| used == pin);
            let note = match owner {
                Some((_, card)) => &card.title,
                None if duty == Duty::Pwm && chip.has_pwm(pin) => "free, PWM",
                None if duty == Duty::Analog && chip.reads_analog(pin) => "free, analog",
                None => "free",
            };
            let name = chip.name_of(pin);
            if fields::option(ui, current == Some(pin), [&name, note]).clicked() {
                answer = Some(Answer::Text(name));
            }
        }
        answer
    }
}

fn show_level(ui: &mut Ui, level: f32) {
    let (rect, _) = ui.allocate_exact_size(vec2(44.0, 20.0), Sense::hover());
    paint_level(
        ui.painter(),
        rect.left_center() + vec2(4.0, 0.0),
        4.0,
        Some(level),
    );
    let words = match level {
        ..=0.0 => "low".to_owned(),
        1.0.. => "high".to_owned(),
        _ => format!("{:.0}%", 100.0 * level),
    };
    let (place, font) = (
        rect.left_center() + vec2(13.0, 0.0),
        FontId::proportional(13.0),
    );
    ui.painter()
        .text(place, Align2::LEFT_CENTER, words, font, theme::TEXT);
}
