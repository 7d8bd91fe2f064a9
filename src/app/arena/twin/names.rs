//! Saying which of the robot's names is which field, and saving that as a profile.

use std::path::Path;

use bevy_egui::egui::{Button, ComboBox, Grid, Key, Label, RichText, ScrollArea, TextEdit, Ui};

use crate::app::arena::panels::keys;
use crate::app::kit::{theme, widgets};
use crate::host::files;
use crate::telemetry::{Field, Naming, Profile};
use crate::text::{InputError, printable};
use crate::twin::Summary;

pub(super) struct Names {
    rows: Vec<Naming>,
    /// Until the user says, it is open for a robot that gives no pose.
    is_open: Option<bool>,
    /// The profile that the source was opened with, and the text last saved.
    original: Profile,
    saved: Option<String>,
    file: String,
    message: Option<Result<String, InputError>>,
}

impl Names {
    pub fn new(profile: Profile) -> Self {
        Self {
            rows: Naming::of(&profile),
            is_open: None,
            original: profile,
            saved: None,
            file: "profile.toml".to_owned(),
            message: None,
        }
    }

    pub fn is_open(&self, summary: &Summary) -> bool {
        (self.is_open).unwrap_or(summary.pose.is_none() && !summary.namings.is_empty())
    }

    pub fn toggle(&mut self, summary: &Summary) {
        self.is_open = Some(!self.is_open(summary));
    }

    /// The profile that the rows amount to. The panel stays open, to show what came of it.
    pub fn profile(&mut self) -> Option<Profile> {
        let profile = Naming::apply(&self.rows, &self.original);
        (self.is_open, self.message) = (Some(true), profile.clone().err().map(Err));
        profile.ok()
    }

    /// Gives the file's name. Only the profile that is being changed is ever replaced.
    pub fn save(&mut self) -> Option<&str> {
        let text = self.profile()?.text().to_owned();
        let path = Path::new(self.file.trim());
        let is_ours = |old: String| old == self.original.text() || Some(old) == self.saved;
        let written = if files::exists(path) && !files::read_text(path).is_ok_and(is_ours) {
            Err(InputError::new("already exists; choose a new name").in_file(path))
        } else {
            files::write(path, text.as_bytes())
        };
        let advice = |place: &Path| format!("Saved. Next time, add --profile {}", place.display());
        self.message = Some(written.as_deref().map(advice).map_err(Clone::clone));
        written.ok()?;
        self.saved = Some(text);
        Some(self.file.trim())
    }

    pub fn show(&mut self, ui: &mut Ui, keys: &mut Vec<Key>, summary: &Summary) {
        self.add_rows(summary);
        ui.add_space(4.0);
        widgets::bold(ui, "Which name is which?", 20.0, theme::TEXT);
        widgets::muted(ui, "A pose needs x and y, both encoders, or the square.");
        let height = (ui.available_height() - 220.0).max(60.0);
        ScrollArea::vertical().max_height(height).show(ui, |ui| {
            Grid::new("names").spacing([6.0, 5.0]).show(ui, |ui| {
                for index in 0..self.rows.len() {
                    self.row(ui, index);
                    ui.end_row();
                }
            });
        });
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            keys::button(ui, keys, Key::A, "Apply", true);
            keys::button(ui, keys, Key::W, "Save as", false);
            let file = TextEdit::singleline(&mut self.file).margin(5);
            ui.add(file.desired_width(ui.available_width()));
        });
        match &self.message {
            Some(Ok(advice)) => drop(ui.colored_label(theme::GOOD, printable(advice))),
            Some(Err(error)) => drop(ui.colored_label(theme::GOLD, error.to_string())),
            None => {}
        }
    }

    fn add_rows(&mut self, summary: &Summary) {
        let own = summary.evidence.printed().into_iter().map(|field| Naming {
            name: field.name().to_owned(),
            field: Some(field),
            unit: None,
        });
        for mut naming in own.chain(summary.namings.iter().cloned()) {
            let is_taken = (self.rows.iter()).any(|row| row.field == naming.field);
            let is_own = Field::named(&naming.name).is_some();
            let is_listed =
                (self.rows.iter()).any(|row| row.name.eq_ignore_ascii_case(&naming.name));
            if is_taken {
                (naming.field, naming.unit) = (None, None);
            }
            if !(is_listed || is_own && is_taken) {
                self.rows.push(naming);
            }
        }
    }

    fn row(&mut self, ui: &mut Ui, index: usize) {
        let Naming { name, field, unit } = self.rows[index].clone();
        let name = RichText::new(printable(&name)).monospace();
        ui.scope(|ui| {
            ui.set_width(92.0);
            ui.add(Label::new(name).truncate());
        });
        let meaning = |field: Option<Field>| field.map_or("only plotted", Field::describe);
        let colour = if field.is_some() {
            theme::TEXT
        } else {
            theme::MUTED
        };
        let list = ComboBox::from_id_salt(("field", index))
            .width(150.0)
            .height(420.0);
        list.selected_text(RichText::new(meaning(field)).color(colour))
            .show_ui(ui, |ui| {
                for choice in [None].into_iter().chain(Field::ALL.map(Some)) {
                    let code = RichText::new(choice.map_or("", Field::name)).color(theme::MUTED);
                    let button = Button::selectable(choice == field, meaning(choice));
                    if ui.add(button.right_text(code.monospace())).clicked() {
                        self.choose(index, choice);
                    }
                }
            });
        let units: Vec<_> = field.into_iter().flat_map(Naming::units).collect();
        if let [ours, _, ..] = units[..] {
            let list = ComboBox::from_id_salt(("unit", index)).width(62.0);
            list.selected_text(unit.unwrap_or(ours)).show_ui(ui, |ui| {
                for choice in units {
                    ui.selectable_value(&mut self.rows[index].unit, Some(choice), choice);
                }
            });
        }
    }

    /// A field has one name, so any other row gives it up.
    fn choose(&mut self, index: usize, field: Option<Field>) {
        for (other, row) in self.rows.iter_mut().enumerate() {
            if other == index || row.field == field {
                (row.field, row.unit) = (field.filter(|_| other == index), None);
            }
        }
    }
}
