//! Choosing a file or a folder on the disk. The system's own dialog would need a library that users may lack.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{AtomExt, Button, Color32, Key, Label, RichText, ScrollArea, TextEdit, Ui};

use super::parts;
use crate::app::kit::{theme, widgets};
use crate::bundle::place;
use crate::host::browse::{self, Entry};
use crate::text::{InputError, printable};

const ROW_HEIGHT: f32 = 28.0;

pub(super) struct Browser {
    title: &'static str,
    is_saving: bool,
    folder: PathBuf,
    entries: Result<Vec<Entry>, InputError>,
    /// A name in the folder, or a whole path.
    typed: String,
    is_new: bool,
}

pub(super) enum Answer {
    None,
    Cancel,
    Path(PathBuf),
}

impl Browser {
    pub fn to_open(title: &'static str, folder: PathBuf) -> Self {
        Self {
            title,
            is_saving: false,
            entries: browse::list(&folder),
            folder,
            typed: String::new(),
            is_new: true,
        }
    }

    pub fn to_save(title: &'static str, path: &Path) -> Self {
        Self {
            is_saving: true,
            typed: (path.file_name().unwrap_or_default().to_string_lossy()).into_owned(),
            ..Self::to_open(title, path.parent().unwrap_or(path).to_owned())
        }
    }

    fn enter(&mut self, folder: PathBuf) {
        (self.entries, self.folder) = (browse::list(&folder), folder);
    }

    pub fn show(&mut self, ui: &mut Ui) -> Answer {
        widgets::bold(ui, self.title, 22.0, theme::TEXT);
        ui.horizontal(|ui| {
            let above = self.folder.parent().map(Path::to_owned);
            for (name, folder) in [("↑ Up", above), ("Home", browse::home())] {
                let button = ui.add_enabled(folder.is_some(), Button::new(name));
                if let Some(folder) = folder.filter(|_| button.clicked()) {
                    self.enter(folder);
                }
            }
            let path = printable(&self.folder.to_string_lossy()).into_owned();
            ui.add(Label::new(RichText::new(path).monospace().color(theme::MUTED)).truncate());
        });
        match self.list(ui) {
            Some(entry) if entry.is_folder => self.enter(self.folder.join(entry.name)),
            Some(entry) if self.is_saving => self.typed = entry.name,
            Some(entry) => return Answer::Path(self.folder.join(entry.name)),
            None => {}
        }

        let field = TextEdit::singleline(&mut self.typed).hint_text("A name, or a whole path");
        let field = ui.add(field.desired_width(f32::INFINITY).margin(6));
        if std::mem::take(&mut self.is_new) {
            field.request_focus();
        }
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let name = self.typed.trim().trim_matches('"');
        let verb = match (self.is_saving, name) {
            (true, _) => "Save",
            (_, "") => "Open this folder",
            _ => "Open",
        };
        let answer = ui.horizontal(|ui| {
            let is_chosen = parts::button(ui, verb, true).clicked() || is_entered;
            if parts::button(ui, "Cancel", false).clicked() {
                Answer::Cancel
            } else if is_chosen && !(self.is_saving && name.is_empty()) {
                Answer::Path(self.folder.join(name).components().collect())
            } else {
                Answer::None
            }
        });
        answer.inner
    }

    /// Gives the one that was clicked.
    fn list(&self, ui: &mut Ui) -> Option<Entry> {
        let height = list_height(ui);
        let mut clicked = None;
        theme::card().fill(theme::BACKDROP).show(ui, |ui| {
            ui.set_min_size([ui.available_width(), height].into());
            let entries = match &self.entries {
                Ok(entries) => entries,
                Err(error) => return drop(ui.colored_label(theme::GOLD, error.to_string())),
            };
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical().id_salt(&self.folder);
            let area = area.max_height(height).min_scrolled_height(height);
            (area.auto_shrink(false)).show_rows(ui, ROW_HEIGHT, entries.len(), |ui, rows| {
                for entry in &entries[rows] {
                    let (end, ink) = match entry.is_folder {
                        true => ("/", theme::BREEZE),
                        false => ("", theme::TEXT),
                    };
                    if row(ui, &format!("{}{end}", entry.name), ink, "") {
                        clicked = Some(entry.clone());
                    }
                }
            });
        });
        clicked
    }
}

/// Asks which of a folder's files is the program.
pub(super) fn choose(ui: &mut Ui, choices: &[String]) -> Answer {
    widgets::bold(ui, "Which one does your robot run?", 22.0, theme::TEXT);
    let mut answer = Answer::None;
    theme::card().fill(theme::BACKDROP).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = list_height(ui).min(ROW_HEIGHT * choices.len() as f32);
        let area = ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height);
        area.show_rows(ui, ROW_HEIGHT, choices.len(), |ui, rows| {
            for at in &choices[rows] {
                if row(ui, place::name(at), theme::TEXT, place::folder(at)) {
                    answer = Answer::Path(at.into());
                }
            }
        });
    });
    let cancel = ui.horizontal(|ui| parts::button(ui, "Cancel", false));
    match cancel.inner.clicked() {
        true => Answer::Cancel,
        false => answer,
    }
}

fn list_height(ui: &Ui) -> f32 {
    (ui.ctx().viewport_rect().height() - 290.0).clamp(90.0, 330.0)
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, name: &str, ink: Color32, folder: &str) -> bool {
    let name = RichText::new(printable(name)).color(ink);
    let aside = RichText::new(printable(folder))
        .size(13.0)
        .color(theme::MUTED);
    let row = Button::selectable(false, name).right_text(aside.atom_shrink(!folder.is_empty()));
    let size = [ui.available_width(), ROW_HEIGHT];
    ui.add(row.truncate().min_size(size.into())).clicked()
}
