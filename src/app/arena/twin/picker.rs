//! Choosing what to follow: a serial port, any other source, or a demo.

use std::time::Duration;

use bevy_egui::egui::{Button, Grid, Key, RichText, TextEdit, Ui};

use super::on_screen;
use crate::app::arena::panels::{self, keys};
use crate::app::kit::{theme, widgets};
use crate::app::shell::Waker;
use crate::arena::Rules;
use crate::host::port::{PortInfo, PortWatch, Source, list_ports};
use crate::host::recording::is_recording;
use crate::host::twin::{Config, Demo, Recording};
use crate::host::{self, Page, THE_DOWNLOAD, files};
use crate::text::{InputError, printable};
use crate::twin::Overrides;

const RESCAN: Duration = Duration::from_millis(900);
const BAUD_RATES: [u32; 8] = [
    9600, 19_200, 38_400, 57_600, 115_200, 230_400, 460_800, 921_600,
];

pub(super) const DEMOS: [(Key, Demo); 4] = [
    (Key::D, Demo::Healthy),
    (Key::J, Demo::JammedWheel),
    (Key::W, Demo::WeakMotor),
    (Key::R, Demo::Reckless),
];

/// A file's name, or a built-in one.
#[derive(Default)]
pub(super) struct Setting {
    pub name: String,
    /// It has not been used with any source yet.
    pub is_new: bool,
}

pub(super) struct Picker {
    /// From the command line; the fields below override it where they are filled in.
    settings: Config,
    settings_are_new: bool,
    source: String,
    pub board: Setting,
    pub robot: Setting,
    pub profile: Setting,
    /// Made in this visit. A web page offers each as a download.
    pub recordings: Vec<String>,
    ports: Vec<PortInfo>,
    watch: Option<PortWatch>,
    pub complaint: Option<String>,
}

impl Picker {
    pub fn new(settings: Config) -> Self {
        Self {
            settings,
            settings_are_new: true,
            source: String::new(),
            board: Setting::default(),
            robot: Setting::default(),
            profile: Setting::default(),
            recordings: Vec::new(),
            ports: Vec::new(),
            watch: None,
            complaint: None,
        }
    }

    /// `--record FILE` and `--for` speak of the first source only.
    pub fn mark_as_used(&mut self) {
        self.settings_are_new = false;
        for setting in [&mut self.board, &mut self.robot, &mut self.profile] {
            setting.is_new = false;
        }
        self.settings.time_limit = None;
        if matches!(self.settings.record, Recording::To(_)) {
            self.settings.record = Recording::IfLive;
        }
    }

    pub fn refresh_ports(&mut self, waker: &Waker) {
        let watch = self.watch.get_or_insert_with(|| {
            let waker = waker.clone();
            PortWatch::start(list_ports, RESCAN, move || waker.wake())
        });
        self.ports = watch.ports();
    }

    pub fn stop_watching_ports(&mut self) {
        self.watch = None;
    }

    /// The first serial port, and so on, by number key.
    pub fn port_for(&self, key: Key) -> Option<String> {
        let index = key.name().parse::<usize>().ok()?.checked_sub(1)?;
        self.ports.get(index).map(|port| port.name.clone())
    }

    pub fn rules(&self) -> Rules {
        self.settings.overrides.rules.unwrap_or_default()
    }

    pub fn config(&self, source: &str) -> Result<Config, InputError> {
        let source = Source::parse(source.trim())?;
        let has_its_own = matches!(&source, Source::File(path) if is_recording(path));
        Ok(Config {
            source,
            overrides: self.overrides(has_its_own)?,
            ..self.settings.clone()
        })
    }

    /// With `only_new`, what is left over from an earlier source, perhaps another robot, is left out.
    pub fn overrides(&self, only_new: bool) -> Result<Overrides, InputError> {
        let [board, robot, profile] = [&self.board, &self.robot, &self.profile].map(|setting| {
            Some(setting.name.trim())
                .filter(|name| !name.is_empty() && (setting.is_new || !only_new))
        });
        let board = board.map(|board| files::load_board(board, self.rules()));
        let given = match only_new && !self.settings_are_new {
            true => Overrides::default(),
            false => self.settings.overrides.clone(),
        };
        let overrides = Overrides {
            rules: self.settings.overrides.rules,
            board: board.transpose()?.or(given.board),
            profile: (profile.map(files::load_profile).transpose()?).or(given.profile),
            ..given
        };
        overrides.with_robot(robot)
    }

    /// Returns the source to open, if one was chosen.
    pub fn show(&mut self, ui: &mut Ui, keys: &mut Vec<Key>) -> Option<String> {
        widgets::bold(ui, "Mirror a robot", 24.0, theme::TEXT);
        self.complain(ui);
        heading(ui, "Serial ports");
        let mut chosen = self.port_buttons(ui);

        match host::page() {
            Some(page) => self.browsers_dialogs(ui, keys, page),
            None => {
                heading(ui, "Or any other source");
                chosen = self.source_field(ui).or(chosen);
            }
        }

        heading(ui, "Fit the simulator to your robot");
        keys::button(ui, keys, Key::M, "Calibrate", false);

        heading(ui, "No robot at hand? Try a demo");
        ui.horizontal_wrapped(|ui| {
            for (key, demo) in DEMOS {
                keys::button(ui, keys, key, demo.name(), demo == Demo::Healthy);
            }
        });

        heading(ui, "Settings, all optional");
        self.settings_form(ui);
        chosen
    }

    /// The ports and the files alone. Returns the source to open, if one was chosen.
    pub fn sources_in_brief(&mut self, ui: &mut Ui, keys: &mut Vec<Key>) -> Option<String> {
        self.complain(ui);
        let chosen = self.port_buttons(ui);
        let Some(page) = host::page() else {
            return self.source_field(ui).or(chosen);
        };
        ui.horizontal_wrapped(|ui| {
            if page.has_serial() {
                keys::button(ui, keys, Key::P, "Serial port", false);
            }
            keys::button(ui, keys, Key::O, "Choose files", false);
        });
        chosen
    }

    fn complain(&self, ui: &mut Ui) {
        if let Some(complaint) = &self.complaint {
            panels::card(ui, theme::GOLD, |ui| {
                drop(ui.colored_label(theme::GOLD, on_screen(complaint)))
            });
        }
    }

    fn port_buttons(&self, ui: &mut Ui) -> Option<String> {
        if self.ports.is_empty() && host::page().is_none() {
            widgets::muted(ui, "Plug the robot in, and its port will appear here.");
        }
        let mut chosen = None;
        for (port, number) in self.ports.iter().zip(1..) {
            let text = format!("{}  {}", port.name, port.description);
            if widgets::key_button(ui, &format!("{number}"), &printable(&text), false).clicked() {
                chosen = Some(port.name.clone());
            }
        }
        chosen
    }

    fn browsers_dialogs(&self, ui: &mut Ui, keys: &mut Vec<Key>, page: &dyn Page) {
        if page.has_serial() {
            keys::button(ui, keys, Key::P, "Choose a serial port", false);
        } else {
            widgets::muted(
                ui,
                format!(
                    "This browser has no Web Serial. Open this page over https in Chrome or Edge on a computer, or use {THE_DOWNLOAD}."
                ),
            );
        }
        heading(ui, "Or a capture or a recording");
        keys::button(ui, keys, Key::O, "Choose a file", false);
        widgets::muted(
            ui,
            "Or drop it here, with any board, robot file or profile. Robots on the network need the download.",
        );
        for recording in &self.recordings {
            if ui.button(format!("Download {recording}")).clicked() {
                page.download(recording);
            }
        }
    }

    fn source_field(&mut self, ui: &mut Ui) -> Option<String> {
        let mut chosen = None;
        ui.horizontal(|ui| {
            let hint = "tcp://HOST:PORT, udp://…, or a file";
            let field = ui
                .add(text_field(&mut self.source, hint).desired_width(ui.available_width() - 80.0));
            let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            let filled = !self.source.trim().is_empty();
            if (ui.add_enabled(filled, Button::new("Open")).clicked() || entered) && filled {
                chosen = Some(self.source.clone());
            }
        });
        chosen
    }

    fn settings_form(&mut self, ui: &mut Ui) {
        let width = ui.available_width() - 62.0;
        Grid::new("settings").show(ui, |ui| {
            for (name, setting, hint) in [
                ("Board", &mut self.board, "A board file, to check the keys"),
                ("Robot", &mut self.robot, "original, romi, or a robot file"),
                (
                    "Profile",
                    &mut self.profile,
                    "A profile, to read other prints",
                ),
            ] {
                ui.label(name);
                let field = ui.add_sized([width, 28.0], text_field(&mut setting.name, hint));
                setting.is_new |= field.changed();
                ui.end_row();
            }
        });
        let settings = &mut self.settings;
        ui.horizontal_wrapped(|ui| {
            let rule_sets = Rules::ALL.map(|rules| (rules, rules.name, ""));
            let current = settings.overrides.rules.unwrap_or_default().name;
            settings.overrides.rules =
                panels::choice(ui, ["Rules", current], rule_sets).or(settings.overrides.rules);

            let name =
                |baud: Option<u32>| baud.map_or("find it".to_owned(), |baud| baud.to_string());
            let rates = [None].into_iter().chain(BAUD_RATES.map(Some));
            let rates = rates.map(|baud| (baud, name(baud), String::new()));
            settings.baud =
                panels::choice(ui, ["Baud", &name(settings.baud)], rates).unwrap_or(settings.baud);
        });
        let mut records = settings.record != Recording::Never;
        if ui.checkbox(&mut records, "Record to a new file").changed() {
            settings.record = if records {
                Recording::IfLive
            } else {
                Recording::Never
            };
        }
    }
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    widgets::bold(ui, text, 16.0, theme::ACCENT);
}

fn text_field<'a>(text: &'a mut String, hint: &str) -> TextEdit<'a> {
    TextEdit::singleline(text)
        .hint_text(RichText::new(hint).size(14.0))
        .margin(5)
}
