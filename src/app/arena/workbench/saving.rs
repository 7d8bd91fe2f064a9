//! Saving, and the questions that come before anything is replaced or lost.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{Context, Modal, Ui};

use super::browser::{self, Answer, Browser};
use super::project::{Project, usual_name_of};
use super::{Workbench, parts};
use crate::app::kit::{theme, widgets};
use crate::bundle::{Bundle, place};
use crate::host::jobs::Job;
use crate::host::{self, Program, browse, files};
use crate::text::{InputError, listed, printable};
use crate::workbench::floor::FloorSource;

pub(super) enum Dialog {
    Open(Browser),
    /// These files in the project's folder could each start it.
    Which(Box<Project>, Vec<String>),
    SaveAs(Thing, Browser, Then),
    Replace(Thing, PathBuf, Then),
    SaveFirst(Then),
    /// This file has changed on the disk too.
    Clash(String, Then),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Thing {
    /// An example or an archive, which goes in a new folder with its robot and floor.
    Everything,
    Robot,
    Floor,
    Report,
}

/// What follows, once a thing has been saved.
pub(super) enum Then {
    Nothing,
    SaveTheRest,
    CopyCommand,
    Open(Box<Project>),
}

impl Workbench {
    pub(super) fn ask_to_open(&mut self, title: &'static str) {
        match host::page() {
            Some(page) => page.choose_file(),
            None => self.dialog = Some(Dialog::Open(Browser::to_open(title, self.folder()))),
        }
    }

    /// Where a dialog starts.
    fn folder(&self) -> PathBuf {
        let source = self.source.as_ref().filter(|_| self.project.is_on_disk());
        source.map_or_else(|| browse::in_full("."), |source| source.root.clone())
    }

    pub(super) fn save(&mut self, then: Then) {
        let saved = self.save_next(then);
        self.tell_if_wrong(saved);
    }

    /// Saves what has a place, and asks where the next of the others should go.
    fn save_next(&mut self, then: Then) -> Result<(), InputError> {
        if host::page().is_some() {
            self.download()?;
            return self.go_on(then);
        }
        if self.source.is_some() && !self.project.is_on_disk() {
            return self.save_as(Thing::Everything, then);
        }
        self.reread();
        if let Some(source) = &self.source
            && let Some(at) = self.project.edits.clash(source.files())
        {
            self.dialog = Some(Dialog::Clash(at.to_owned(), then));
            return Ok(());
        }
        let edited = Vec::from_iter(self.project.edits.all().map(|(at, _)| at.to_owned()));
        edited.iter().try_for_each(|at| self.write_edit(at))?;

        let Project {
            options,
            robot,
            floor,
            ..
        } = &self.project;
        let is_needed =
            |name| matches!(then, Then::CopyCommand) && options.held.get(name).is_some();
        if robot.is_unsaved || is_needed(&options.robot) {
            self.save_as(Thing::Robot, then)
        } else if floor.is_unsaved || is_needed(&options.floor) {
            self.save_as(Thing::Floor, then)
        } else {
            self.go_on(then)
        }
    }

    fn go_on(&mut self, then: Then) -> Result<(), InputError> {
        match then {
            Then::Nothing | Then::SaveTheRest => {}
            Then::CopyCommand => self.copy_command(),
            Then::Open(project) => self.adopt(*project),
        }
        Ok(())
    }

    fn write_edit(&mut self, at: &str) -> Result<(), InputError> {
        let text = self.project.edits.all().find(|edit| edit.0 == at);
        if let Some((_, text)) = text {
            let gone = || InputError::new("has lost its folder; put that back").in_file(at);
            let source = self.source.as_ref().ok_or_else(gone)?;
            files::write(&source.root.join(at), text.as_bytes())?;
            self.project.edits.discard(at);
            self.note_saved(at);
        }
        Ok(())
    }

    /// With the robot as a file, even a kit, so that it opens again as it is.
    fn whole_job(&self) -> Result<Job, InputError> {
        let mut project = self.project.clone();
        project.hold_robot(&project.robot_text()?);
        project.job()
    }

    fn download(&mut self) -> Result<(), InputError> {
        let Some(source) = &self.source else {
            self.save_as(Thing::Robot, Then::Nothing)?;
            return self.save_as(Thing::Floor, Then::Nothing);
        };
        let name = format!("{}.zip", source.name());
        files::write(name.as_ref(), &self.whole_job()?.to_zip()?)?;
        let project = &mut self.project;
        (project.options, project.edits) = (project.job()?.options, Default::default());
        (project.robot.is_unsaved, project.floor.is_unsaved) = (false, false);
        self.note_saved(&name);
        Ok(())
    }

    pub(super) fn save_as(&mut self, thing: Thing, then: Then) -> Result<(), InputError> {
        let program = self.source.as_ref().map_or("", |source| source.name());
        let Project { robot, floor, .. } = &self.project;
        let (title, name, file) = match thing {
            Thing::Everything => ("Save it all in a new folder", program.to_owned(), &None),
            Thing::Robot => ("Save the robot", "robot.toml".to_owned(), &robot.file),
            Thing::Floor => (
                "Save the floor",
                usual_name_of(self.floor_editor.source()),
                &floor.file,
            ),
            Thing::Report => ("Save the report", format!("{program}-odds.html"), &None),
        };
        if host::page().is_some() {
            return self.write(thing, name.as_ref());
        }
        let path = file.clone().filter(|file| file.is_absolute());
        let browser = Browser::to_save(title, &path.unwrap_or_else(|| self.folder().join(name)));
        self.dialog = Some(Dialog::SaveAs(thing, browser, then));
        Ok(())
    }

    /// Each file that a thing is saved as.
    fn contents(&self, thing: Thing, path: &Path) -> Vec<(PathBuf, Vec<u8>)> {
        let alone = |text: &str| vec![(path.to_owned(), text.into())];
        let results = self
            .counting
            .as_ref()
            .and_then(|it| it.odds.results.as_ref());
        match (thing, self.floor_editor.source(), results) {
            (Thing::Robot, ..) => alone(self.robot_editor.text()),
            (Thing::Floor, FloorSource::File { text, picture }, _) => {
                let beside = (picture.iter())
                    .map(|picture| (path.with_file_name(&picture.name), picture.bytes.to_vec()));
                beside.chain(alone(text)).collect()
            }
            (Thing::Report, _, Some(results)) => alone(&results.to_page()),
            _ => Vec::new(),
        }
    }

    /// The names of the files that hold something else now.
    fn in_the_way(&self, thing: Thing, path: &Path) -> Vec<String> {
        let differs = |(path, bytes): &(PathBuf, Vec<u8>)| {
            let there = || files::read_bytes(path, 1 + (bytes.len() as u64 >> 10));
            files::exists(path) && there().ok().as_ref() != Some(bytes)
        };
        let contents = self.contents(thing, path).into_iter().filter(differs);
        contents
            .map(|(path, _)| path.display().to_string())
            .collect()
    }

    /// Asks first, if that would replace a file.
    pub(super) fn save_to(&mut self, thing: Thing, path: PathBuf, then: Then) {
        match self.in_the_way(thing, &path).is_empty() {
            true => self.write_and_go_on(thing, &path, then),
            false => self.dialog = Some(Dialog::Replace(thing, path, then)),
        }
    }

    fn write_and_go_on(&mut self, thing: Thing, path: &Path, then: Then) {
        let written = self.write(thing, path);
        match then {
            _ if written.is_err() => self.tell_if_wrong(written),
            Then::Nothing => {}
            then => self.save(then),
        }
    }

    fn write(&mut self, thing: Thing, path: &Path) -> Result<(), InputError> {
        let contents = self.contents(thing, path);
        if thing == Thing::Everything {
            self.move_to(path)?;
        } else if contents.is_empty() {
            return Ok(());
        }
        for (path, bytes) in contents {
            files::write(&path, &bytes)?;
        }
        let (name, project) = (path.to_string_lossy(), &mut self.project);
        match (thing, host::page()) {
            (Thing::Robot, None) => project.name_robot(&name),
            (Thing::Floor, None) => project.name_floor(&name),
            (Thing::Robot, _) => project.robot.is_unsaved = false,
            (Thing::Floor, _) => project.floor.is_unsaved = false,
            (Thing::Everything | Thing::Report, _) => {}
        }
        self.note_saved(&name);
        Ok(())
    }

    /// Writes all that is held to a new folder, and goes on from there.
    fn move_to(&mut self, folder: &Path) -> Result<(), InputError> {
        let packed = self.whole_job()?.in_memory()?.options;
        let inner = |path: &str| path.split_once('/').map_or("", |(_, rest)| rest).to_owned();
        let mut bundle = Bundle::default();
        (packed.held.files()).for_each(|(path, bytes)| bundle.put(&inner(path), bytes));
        browse::write_new_folder(folder, &bundle)?;

        let moved = |path: &str| folder.join(inner(path)).to_string_lossy().into_owned();
        let project = &mut self.project;
        (project.options.held, project.edits) = Default::default();
        if let Program::Firmware(path, libraries) = packed.program {
            let path = moved(&path.to_string_lossy());
            project.options.program = Program::Firmware(path.into(), libraries);
        }
        project.name_robot(&moved(&packed.robot));
        if place::depth(&packed.floor) > 0 {
            project.name_floor(&moved(&packed.floor));
        }
        Ok(())
    }

    fn note_saved(&mut self, name: &str) {
        self.notices.push(format!("Saved {name}"));
        self.reread();
        self.settle();
    }

    pub(super) fn show_dialog(&mut self, context: &Context) {
        let Some(dialog) = self.dialog.take() else {
            return;
        };
        let frame = theme::overlay().fill(theme::PANEL).inner_margin(18);
        let shown = Modal::new("dialog".into())
            .frame(frame)
            .show(context, |ui| {
                ui.set_width((context.viewport_rect().width() - 70.0).min(540.0));
                self.converse(ui, dialog)
            });
        if !shown.should_close() && shown.inner.is_some() {
            self.dialog = shown.inner;
        }
    }

    /// Gives the dialog back, until it has been answered.
    fn converse(&mut self, ui: &mut Ui, dialog: Dialog) -> Option<Dialog> {
        match dialog {
            Dialog::Open(mut browser) => match browser.show(ui) {
                Answer::None => return Some(Dialog::Open(browser)),
                Answer::Cancel => {}
                Answer::Path(path) => self.take_files(&[path]),
            },
            Dialog::Which(project, choices) => match browser::choose(ui, &choices) {
                Answer::None => return Some(Dialog::Which(project, choices)),
                Answer::Cancel => {}
                Answer::Path(at) => {
                    let opened = self.open_program(project.starting_at(&at));
                    self.tell_if_wrong(opened);
                }
            },
            Dialog::SaveAs(thing, mut browser, then) => match browser.show(ui) {
                Answer::None => return Some(Dialog::SaveAs(thing, browser, then)),
                Answer::Cancel => {}
                Answer::Path(path) => self.save_to(thing, path, then),
            },
            Dialog::Replace(thing, path, then) => {
                let words = listed(&self.in_the_way(thing, &path), "and");
                match ask(ui, "Replace it?", &words, &["Replace", "Cancel"]) {
                    None => return Some(Dialog::Replace(thing, path, then)),
                    Some("Replace") => self.write_and_go_on(thing, &path, then),
                    Some(_) => {}
                }
            }
            Dialog::SaveFirst(then) => return self.ask_to_save(ui, then),
            Dialog::Clash(at, then) => {
                let words = format!("{at} was changed here, and by something else too.");
                let answers = ["Keep mine", "Take the disk's", "Cancel"];
                match ask(ui, "Which do you want?", &words, &answers) {
                    None => return Some(Dialog::Clash(at, then)),
                    Some("Keep mine") => match self.write_edit(&at) {
                        Ok(()) => self.save(then),
                        refusal => self.tell_if_wrong(refusal),
                    },
                    Some("Take the disk's") => {
                        self.project.edits.discard(&at);
                        self.refresh();
                        self.save(then);
                    }
                    Some(_) => {}
                }
            }
        }
        None
    }

    fn ask_to_save(&mut self, ui: &mut Ui, then: Then) -> Option<Dialog> {
        let save = host::page().map_or("Save", |_| "Download");
        let answer = match then {
            Then::Open(_) => {
                let name = self
                    .source
                    .as_ref()
                    .map_or("the robot or the floor", |it| it.name());
                let words = format!("Your changes to {name} are not in any file yet.");
                ask(
                    ui,
                    "Keep your changes?",
                    &words,
                    &[save, "Discard them", "Cancel"],
                )
            }
            _ => {
                let words = "The command reads the program, the robot and the floor from the disk.";
                ask(ui, "Save them first?", words, &[save, "Cancel"])
            }
        };
        match (answer, then) {
            (None, then) => return Some(Dialog::SaveFirst(then)),
            (Some("Cancel"), _) => {}
            (Some("Discard them"), Then::Open(project)) => self.adopt(*project),
            (Some(_), then) => self.save(then),
        }
        None
    }
}

/// Gives the answer that was clicked. The first is the usual one.
fn ask(ui: &mut Ui, question: &str, words: &str, answers: &[&'static str]) -> Option<&'static str> {
    widgets::bold(ui, question, 22.0, theme::TEXT);
    ui.label(printable(words));
    ui.add_space(8.0);
    let row = ui.horizontal_wrapped(|ui| {
        let mut chosen = None;
        for (index, &answer) in answers.iter().enumerate() {
            if parts::button(ui, answer, index == 0).clicked() {
                chosen = Some(answer);
            }
        }
        chosen
    });
    row.inner
}
