//! Trying one of the program's constants at several values.

use bevy_egui::egui::{Button, ComboBox, DragValue, RichText, Ui};

use super::{Workbench, parts};
use crate::app::arena::panels;
use crate::app::kit::{theme, widgets};
use crate::bundle::Language;
use crate::host::{self, THE_DOWNLOAD};
use crate::robot::parts::RobotFile;
use crate::text::{InputError, printable};
use crate::trials::Sweep;
use crate::workbench::edits::Edits;
use crate::workbench::odds::{likeliest_first, range_round};

pub(super) struct SweepForm {
    /// Each with its value, once they have been read.
    constants: Option<Vec<(String, f64)>>,
    name: String,
    range: [f64; 2],
    values: u32,
    runs: u64,
}

impl Default for SweepForm {
    fn default() -> Self {
        Self {
            constants: None,
            name: String::new(),
            range: [0.0, 1.0],
            values: 7,
            runs: 20,
        }
    }
}

impl SweepForm {
    pub fn forget_constants(&mut self) {
        self.constants = None;
    }

    /// Returns whether to start.
    fn show(&mut self, ui: &mut Ui, constants: &[(String, f64)], is_free: bool) -> bool {
        let is_known = constants.iter().any(|(name, _)| *name == self.name);
        let mut chosen = constants.first().filter(|_| !is_known);
        let list = ComboBox::from_id_salt("constant").selected_text(printable(&self.name));
        list.width(ui.available_width())
            .truncate()
            .show_ui(ui, |ui| {
                for constant @ (name, value) in constants {
                    let button = Button::selectable(*name == self.name, printable(name));
                    let value = RichText::new(value.to_string()).color(theme::MUTED);
                    if ui.add(button.right_text(value)).clicked() {
                        chosen = Some(constant);
                    }
                }
            });
        if let Some((name, value)) = chosen {
            (self.name, self.range) = (name.clone(), range_round(*value));
        }
        let speed = ((self.range[1] - self.range[0]).abs() / 200.0).max(1e-6);
        ui.horizontal(|ui| {
            for (word, end) in ["from", "to"].into_iter().zip(&mut self.range) {
                widgets::muted(ui, word);
                let plain = |number: f64, _| number.to_string();
                ui.add(
                    DragValue::new(end)
                        .speed(speed)
                        .custom_formatter(plain)
                        .custom_parser(panels::typed_number),
                );
            }
        });
        let row = ui.horizontal_wrapped(|ui| {
            ui.add(
                DragValue::new(&mut self.values)
                    .range(2..=15)
                    .suffix(" values"),
            );
            ui.add(
                DragValue::new(&mut self.runs)
                    .range(1..=1000)
                    .suffix(" runs each"),
            );
            ui.add_enabled(is_free, Button::new("Sweep").selected(true))
                .clicked()
        });
        row.inner
    }

    fn sweep(&self) -> Result<Sweep, InputError> {
        let ([from, to], name, values) = (self.range, &self.name, self.values);
        (format!("{name}={from}:{to}:{values}").parse::<Sweep>()).map_err(InputError::new)
    }
}

impl Workbench {
    fn chip_name(&self) -> &'static str {
        let file = RobotFile::parse(self.robot_editor.text()).ok();
        (file.and_then(|file| file.parts.wiring)).map_or("", |wiring| wiring.chip.name())
    }

    pub(super) fn sweep_fields(&mut self, ui: &mut Ui) {
        parts::heading(ui, "Sweep a constant");
        if self.sweep_form.constants.is_none() {
            let upload = self.job.upload();
            let mut all = upload.map_or_else(|_| Vec::new(), |it| it.numbers(self.chip_name()));
            likeliest_first(&mut all);
            self.sweep_form.constants = Some(all);
        }
        let constants = self.sweep_form.constants.clone().unwrap_or_default();
        let language = self.source.as_ref().map(|source| source.upload.language);
        let obstacle = match (language, host::page()) {
            (Some(Language::MicroPython), _) | (Some(Language::Sketch), None) => (constants
                .is_empty())
            .then(|| "Give a number a name, outside any function, and it will be here.".to_owned()),
            (_, None) => Some("This is compiled already. Open the sketch to sweep it.".to_owned()),
            _ => Some(format!(
                "Each value of a sketch must be compiled, which needs {THE_DOWNLOAD}."
            )),
        };
        if let Some(obstacle) = obstacle {
            widgets::muted(ui, obstacle);
            return;
        }
        let is_free = !self.is_counting();
        if self.sweep_form.show(ui, &constants, is_free) {
            let started =
                (self.sweep_form.sweep()).map(|it| self.count(self.sweep_form.runs, Some(it)));
            self.tell_if_wrong(started);
        }
    }

    pub(super) fn sweep_conclusion(&mut self, ui: &mut Ui) {
        let counting = self.fresh_odds().filter(|it| !it.odds.is_running());
        let Some((counting, curve)) =
            counting.and_then(|it| Some((it, it.odds.results.as_ref()?.curve()?)))
        else {
            return;
        };
        ui.label(RichText::new(curve.conclusion().join(" ").replace("--runs", "runs")).size(14.0));
        let (name, value) = (
            curve.sweep.name.clone(),
            curve.points[counting.level()].value,
        );
        let words = format!("Write {} = {value} in my program", printable(&name));
        if curve.sweep.is_constant() && parts::button(ui, &words, true).clicked() {
            let written = self.write_constant(&name, value);
            self.tell_if_wrong(written);
        }
    }

    /// As an edit, which is not yet saved.
    pub(super) fn write_constant(&mut self, name: &str, value: f64) -> Result<(), InputError> {
        let before = self.job.upload()?;
        let mut after = before.clone();
        after.set(name, &value.to_string(), self.chip_name())?;
        let is_changed = |at: &&str| after.files.bytes(at) != before.files.bytes(at);
        for at in after.files.places().filter(is_changed) {
            if let Some(obstacle) = Edits::obstacle(before.files.bytes(at)) {
                return Err(InputError::new(obstacle).in_file(at));
            }
            let text = Edits::default().text(at, &after.files);
            if let Some(source) = &self.source {
                self.project.edits.change(at, &text, source.files());
            }
        }
        self.project.options.settings.retain(|(set, _)| set != name);
        self.refresh();
        Ok(())
    }
}
