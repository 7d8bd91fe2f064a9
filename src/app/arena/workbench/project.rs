//! What is being tested: a program with its unsaved edits, a robot and a floor.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::bundle::{Bundle, Upload, place};
use crate::host::jobs::Job;
use crate::host::{self, MissionOptions, Program};
use crate::robot::RobotSpec;
use crate::sim::Preset;
use crate::text::InputError;
use crate::workbench::edits::Edits;
use crate::workbench::floor::{FloorSource, Picture};
use crate::workbench::programs::share_most_lines;

/// Where a robot is held while it is no kit, and differs from any file.
const HELD_ROBOT: &str = "robot.toml";

/// It is kept whole from one visit to the next, so a path on the disk is a full one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Project {
    /// Without the edits.
    pub options: MissionOptions,
    pub edits: Edits,
    /// The day that is watched.
    pub seed: u64,
    pub robot: Standing,
    pub floor: Standing,
}

/// How the robot or the floor came to be as it is.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Standing {
    pub title: String,
    /// Where it was last opened or saved.
    pub file: Option<PathBuf>,
    /// If not, it is still to be drafted from the program.
    pub is_chosen: bool,
    pub is_unsaved: bool,
}

/// A program's files as they were last saved.
pub(super) struct Source {
    pub upload: Upload,
    /// The folder that its places start from, on the disk or in memory.
    pub root: PathBuf,
}

impl Default for Project {
    fn default() -> Self {
        let options = MissionOptions {
            robot: "uno-car".to_owned(),
            floor: "oval".to_owned(),
            conditions: Preset::DemoDay,
            ..MissionOptions::default()
        };
        let open = |name: &str| Standing {
            is_chosen: false,
            ..Standing::of(name)
        };
        Self {
            robot: open(&options.robot),
            floor: open(&options.floor),
            options,
            edits: Edits::default(),
            seed: 0,
        }
    }
}

impl Standing {
    /// Of one that is built in, or a file.
    pub fn of(name: &str) -> Self {
        Self {
            title: place::name(&name.replace('\\', "/")).to_owned(),
            file: is_a_path(name).then(|| name.into()),
            is_chosen: true,
            is_unsaved: false,
        }
    }

    fn edited(&self, title: &str) -> Self {
        Self {
            title: (self.file.as_ref()).map_or(title.to_owned(), |_| self.title.clone()),
            file: self.file.clone(),
            is_chosen: true,
            is_unsaved: true,
        }
    }
}

/// No built-in name has any of these.
fn is_a_path(name: &str) -> bool {
    name.contains(['.', '/', '\\'])
}

impl Project {
    pub fn program(&self) -> Option<&Path> {
        match &self.options.program {
            Program::Firmware(path, _) => Some(path),
            _ => None,
        }
    }

    pub fn is_on_disk(&self) -> bool {
        let is_there = |path| !self.options.held.covers(path);
        host::page().is_none() && self.program().is_some_and(is_there)
    }

    pub fn has_unsaved(&self) -> bool {
        !self.unsaved_parts().is_empty()
    }

    pub fn unsaved_parts(&self) -> Vec<&str> {
        let files = self.edits.all().map(|(at, _)| place::name(at));
        (files.chain(self.robot.is_unsaved.then_some("robot")))
            .chain(self.floor.is_unsaved.then_some("floor"))
            .collect()
    }

    /// Without the edits.
    pub fn saved_job(&self) -> Job {
        Job {
            options: self.options.clone(),
            ..Job::default()
        }
    }

    pub fn job(&self) -> Result<Job, InputError> {
        let mut job = self.saved_job();
        for (at, text) in self.edits.all() {
            job.edit(at, text.to_owned())?;
        }
        Ok(job)
    }

    pub fn source(&self) -> Result<Source, InputError> {
        let job = self.saved_job();
        let upload = job.upload()?;
        let held = self.options.held.files().map(|(path, _)| path.into());
        let paths = job.files_on_disk().into_iter().chain(held);
        let entries = paths.filter(|path: &PathBuf| path.ends_with(&upload.entry));
        let entry = (entries.min_by_key(|path| path.components().count())).unwrap_or_default();
        let root = entry.ancestors().nth(1 + place::depth(&upload.entry));
        Ok(Source {
            root: root.map(Path::to_owned).unwrap_or_default(),
            upload,
        })
    }

    /// If the program's files have gone since it was edited, it goes on with just the edited ones.
    pub fn rescued(mut self) -> Self {
        if self.source().is_ok() {
            return self;
        }
        let (edits, blank) = (std::mem::take(&mut self.edits), Bundle::default());
        for (at, _) in edits.all() {
            let path = place::join("rescued", at);
            self.options.held.put(&path, "");
            self.options.program = Program::Firmware(path.into(), Vec::new());
            self.edits.change(at, &edits.text(at, &blank), &blank);
        }
        self
    }

    pub fn robot_text(&self) -> Result<String, InputError> {
        self.options.held.robot_text(&self.options.robot)
    }

    /// A kit's name, or a file.
    pub fn name_robot(&mut self, name: &str) {
        self.options.held.remove(HELD_ROBOT);
        (self.options.robot, self.robot) = (name.to_owned(), Standing::of(name));
    }

    pub fn write_robot(&mut self, text: &str) {
        let is_it = |kit: &&str| RobotSpec::built_in_text(kit).is_ok_and(|own| own == text);
        match RobotSpec::built_in_names().find(is_it) {
            Some(kit) => self.name_robot(kit),
            None => {
                self.hold_robot(text);
                self.robot = self.robot.edited("your own");
            }
        }
    }

    /// It runs from memory, and stands as it did.
    pub fn hold_robot(&mut self, text: &str) {
        self.options.held.put(HELD_ROBOT, text);
        self.options.robot = HELD_ROBOT.to_owned();
    }

    pub fn floor_source(&self) -> Result<FloorSource, InputError> {
        let MissionOptions { held, floor, .. } = &self.options;
        if !is_a_path(floor) {
            return Ok(FloorSource::Named(floor.clone()));
        }
        let (folder, mut picture) = (Path::new(floor).with_file_name(""), None);
        // A mistake in it is for the editor and the run to tell.
        let _ = held.load_task_noting(floor, self.options.grid, |path, bytes| {
            let name = path.strip_prefix(&folder).unwrap_or(path);
            picture = Some(Picture {
                name: name.to_string_lossy().into_owned(),
                bytes: bytes.into(),
            });
        });
        let text = held.read_text(floor)?;
        Ok(FloorSource::File { text, picture })
    }

    /// A built-in floor's name, or a file.
    pub fn name_floor(&mut self, name: &str) {
        self.forget_held_floor();
        (self.options.floor, self.floor) = (name.to_owned(), Standing::of(name));
    }

    pub fn write_floor(&mut self, source: &FloorSource) {
        match source {
            FloorSource::Named(name) => self.name_floor(name),
            FloorSource::File { .. } => {
                self.hold_floor(source);
                self.floor = self.floor.edited("your own");
            }
        }
    }

    /// It runs from memory, and stands as it did.
    pub fn hold_floor(&mut self, source: &FloorSource) {
        if let FloorSource::File { text, picture } = source {
            self.forget_held_floor();
            self.options.floor = usual_name_of(source);
            self.options.held.put(&self.options.floor, text.as_str());
            if let Some(Picture { name, bytes }) = picture {
                self.options.held.put(name, &**bytes);
            }
        }
    }

    /// One in a folder is among the program's files.
    fn forget_held_floor(&mut self) {
        if place::depth(&self.options.floor) > 0 {
            return;
        }
        if let Ok(FloorSource::File {
            picture: Some(picture),
            ..
        }) = self.floor_source()
        {
            self.options.held.remove(&picture.name);
        }
        self.options.held.remove(&self.options.floor);
    }
}

pub(super) fn usual_name_of(floor: &FloorSource) -> String {
    match floor.extension() {
        "toml" => "course.toml".to_owned(),
        other => format!("maze.{other}"),
    }
}

impl Source {
    pub fn files(&self) -> &Bundle {
        &self.upload.files
    }

    /// As its author would call it.
    pub fn name(&self) -> &str {
        let entry = &self.upload.entry;
        let says_little = ["main", "platformio"].contains(&place::stem(entry));
        // The IDE exports `Car.ino.standard.hex`, and a lesson may be `4.Tracking.py`.
        let of_entry =
            || (place::name(entry).split_once(".ino.")).map_or(place::stem(entry), |it| it.0);
        (self.folder_name().filter(|_| says_little)).unwrap_or_else(of_entry)
    }

    /// That of its folder, or if that is only `src`, of the one above.
    pub fn folder_name(&self) -> Option<&str> {
        let own = &*self.files().name;
        let says_little = ["src", "source", "code", "firmware"].contains(&&*own.to_lowercase());
        let above = || self.root.parent()?.file_name()?.to_str();
        (above().filter(|_| says_little)).or(Some(own).filter(|name| !name.is_empty()))
    }

    /// Whether it is another version of the same program, and no mere namesake.
    pub fn follows(&self, earlier: &Self) -> bool {
        let [now, before] = [self, earlier].map(|source| {
            let texts = source.texts();
            let named = texts.iter().find(|at| place::stem(at) == source.name());
            named.or(texts.first()).map(|at| source.files().text(at))
        });
        let is_alike = |(now, before): (Cow<str>, Cow<str>)| share_most_lines(&now, &before);
        self.name() == earlier.name() && now.zip(before).is_none_or(is_alike)
    }

    /// Those that are written by hand, the one that starts it first.
    pub fn texts(&self) -> Vec<&str> {
        let is_text = |at: &&str| place::is_source(at) || place::ends_in(at, &["ini"]);
        let mut texts = Vec::from_iter(self.files().places().filter(is_text));
        texts.sort_by_key(|at| (*at != self.upload.entry, place::depth(at)));
        texts
    }
}
