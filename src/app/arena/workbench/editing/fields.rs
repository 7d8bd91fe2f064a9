//! A field of a file: its label, the control that suits it, and the reader's error under it.

use bevy_egui::egui::{
    Align, Button, ComboBox, DragValue, Key, Label, Layout, Response, RichText, TextEdit, Ui, vec2,
};

use crate::app::arena::panels;
use crate::app::kit::{theme, widgets};
use crate::text::document::Document;
use crate::text::{InputError, printable};
use crate::workbench::form::{Answer, Field, Input};

const LABEL_WIDTH: f32 = 96.0;
const CONTROL_WIDTH: f32 = 104.0;

/// A label, and what `contents` puts after it.
pub(in crate::app::arena) fn row<Made>(
    ui: &mut Ui,
    [label, about]: [&str; 2],
    contents: impl FnOnce(&mut Ui) -> Made,
) -> Made {
    let line = ui.horizontal(|ui| {
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            let words = RichText::new(label).size(14.0).color(theme::MUTED);
            let response = ui.add(Label::new(words).truncate());
            if !about.is_empty() {
                response.on_hover_text(about);
            }
        });
        ui.spacing_mut().interact_size.x = CONTROL_WIDTH;
        ui.push_id(label, contents).inner
    });
    line.inner
}

/// Returns what the user gave it.
pub(in crate::app::arena) fn control(
    ui: &mut Ui,
    field: &Field,
    file: &Document,
) -> Option<Answer> {
    let written = file.written(&field.path);
    match field.input {
        Input::Number(usual) if written.is_none() || file.number(&field.path).is_some() => {
            let value = file.number(&field.path).or(usual).unwrap_or(0.0);
            number(ui, value, field.unit).map(Answer::Number)
        }
        Input::Word(words) => {
            let current = written
                .unwrap_or_else(|| words[0].to_owned())
                .to_lowercase();
            let options = words.iter().map(|&word| (word, word));
            pick(ui, &current, options).map(|word| Answer::Text(word.to_owned()))
        }
        Input::Flag => {
            let is_on = file.is_true(&field.path);
            let button = Button::new(if is_on { "yes" } else { "no" }).selected(is_on);
            let response = ui.add(button.min_size(vec2(CONTROL_WIDTH, 0.0)));
            response.clicked().then_some(Answer::Flag(!is_on))
        }
        _ => text(ui, &written.unwrap_or_default()),
    }
}

/// It is dragged, or clicked and typed in.
pub(in crate::app::arena) fn number(ui: &mut Ui, mut value: f64, unit: &str) -> Option<f64> {
    let is_fine = !matches!(unit, "mm" | "°") && value.abs() < 10.0;
    let speed = match value.abs() {
        _ if is_fine => 0.005,
        1000.0.. => 5.0,
        _ => 0.5,
    };
    let drag = DragValue::new(&mut value)
        .speed(speed)
        .suffix(format!(" {unit}"))
        .update_while_editing(false)
        .custom_formatter(|value, _| ((value * 1e4).round() / 1e4 + 0.0).to_string())
        .custom_parser(panels::typed_number);
    ui.add(drag).changed().then_some(value)
}

pub(in crate::app::arena) fn pick<'a, Value>(
    ui: &mut Ui,
    current: &str,
    options: impl IntoIterator<Item = (Value, &'a str)>,
) -> Option<Value> {
    list(ui, current, |ui| {
        let mut chosen = None;
        for (value, name) in options {
            if option(ui, name == current, [name, ""]).clicked() {
                chosen = Some(value);
            }
        }
        chosen
    })
}

/// A drop-down list, whose `options` return what was clicked.
pub(in crate::app::arena) fn list<Value>(
    ui: &mut Ui,
    current: &str,
    options: impl FnOnce(&mut Ui) -> Option<Value>,
) -> Option<Value> {
    let list = ComboBox::from_id_salt("list")
        .width(CONTROL_WIDTH)
        .truncate();
    let list = list.selected_text(printable(current).into_owned());
    list.show_ui(ui, options).inner.flatten()
}

pub(in crate::app::arena) fn option(
    ui: &mut Ui,
    is_current: bool,
    [name, note]: [&str; 2],
) -> Response {
    if widgets::has_keys(ui.ctx()) {
        ui.spacing_mut().item_spacing.y = 0.0;
    }
    let note = RichText::new(printable(note))
        .size(13.0)
        .color(theme::MUTED);
    let button = Button::selectable(is_current, name);
    ui.add(button.right_text(note).gap(16.0))
}

/// What is typed counts once the field is left.
fn text(ui: &mut Ui, written: &str) -> Option<Answer> {
    let id = ui.id().with("text");
    let mut typed =
        (ui.data_mut(|data| data.remove_temp(id))).unwrap_or_else(|| written.to_owned());
    let edit = TextEdit::singleline(&mut typed)
        .id(id)
        .margin(vec2(8.0, 5.0));
    let response = ui.add(edit.desired_width(CONTROL_WIDTH));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let is_given = response.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape));
    (is_given && typed != written).then(|| match typed.trim() {
        "" => Answer::Nothing,
        _ => Answer::Text(typed),
    })
}

/// Under the field at fault.
pub(in crate::app::arena) fn complain(ui: &mut Ui, error: &InputError) {
    let words = RichText::new(printable(&error.message)).size(14.0);
    ui.add(Label::new(words.color(theme::DANGER)).wrap());
}

/// For an error that no field answers for.
pub(in crate::app::arena) fn complain_at_large(ui: &mut Ui, error: &InputError) {
    panels::card(ui, theme::DANGER, |ui| {
        ui.add(Label::new(RichText::new(error.to_string()).size(14.0)).wrap());
    });
}

/// Returns the tool that was clicked.
pub(in crate::app::arena) fn tool_row<Kind: PartialEq>(
    ui: &mut Ui,
    current: Kind,
    tools: impl IntoIterator<Item = (Kind, &'static str)>,
) -> Option<Kind> {
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        for (tool, name) in tools {
            let button = Button::new(name).selected(tool == current);
            if ui.add(button.min_size([74.0, 32.0].into())).clicked() {
                clicked = Some(tool);
            }
        }
    });
    clicked
}
