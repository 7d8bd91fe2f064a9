//! A job's files: to read, to edit, and to take elsewhere.

use std::path::{Path, PathBuf};

use super::Job;
use crate::bundle::{Bundle, Language, Upload, place};
use crate::host::files::{Held, exists};
use crate::host::{MissionOptions, Program, firmware};
use crate::text::{InputError, Invocation};
use crate::workbench::programs::starts_in;

impl Job {
    /// Quick, since it is not built.
    pub fn upload(&self) -> Result<Upload, InputError> {
        Ok(firmware::open(&self.options.held, self.program()?)?.0)
    }

    /// Where its folder has no one program that is plainly meant, the files there that could start one.
    pub fn choices(&self) -> Result<Vec<String>, InputError> {
        let (files, origin) = firmware::files_at(&self.options.held, self.program()?)?;
        let mut starts = Vec::from_iter(
            starts_in(&files, &origin.named)
                .into_iter()
                .map(String::from),
        );
        if !starts.is_empty() && Upload::find(files, &origin.named).is_ok() {
            starts.clear();
        }
        Ok(starts)
    }

    pub(super) fn program(&self) -> Result<&Path, InputError> {
        match &self.options.program {
            Program::Firmware(path, _) => Ok(path),
            _ => Err(InputError::new("open a program first")),
        }
    }

    /// Changes one of the upload's files, in memory. From then on the whole program is held.
    pub fn edit(&mut self, at: &str, text: String) -> Result<(), InputError> {
        let (upload, origin) = firmware::open(&self.options.held, self.program()?)?;
        // A sketch's libraries may lie beside it.
        let folder = match upload.language {
            Language::Sketch if origin.root.is_absolute() => origin.root.to_string_lossy().into(),
            _ => name_of(&upload).to_owned(),
        };
        self.options.hold(&upload, &folder);
        self.options.held.put(&place::join(&folder, at), text);
        Ok(())
    }

    /// Those of the program, the robot, the floor and the board that are not held.
    pub fn files_on_disk(&self) -> Vec<PathBuf> {
        let MissionOptions {
            held, robot, floor, ..
        } = &self.options;
        let names = [robot, floor].into_iter().chain(&self.options.board);
        let mut paths = Vec::from_iter(names.map(PathBuf::from));
        let _ = held.load_task_noting(floor, self.options.grid, |picture, _| {
            paths.push(picture.to_owned());
        });
        if let Ok(path) = self.program()
            && !held.covers(path)
        {
            paths.push(path.to_owned());
            if let Ok((files, origin)) = firmware::read(path) {
                paths.extend(files.places().map(|at| origin.root.join(at)));
            }
        }
        paths.retain(|path| exists(path) && !held.covers(path));
        paths
    }

    pub fn to_zip(&self) -> Result<Vec<u8>, InputError> {
        self.in_memory()?.held_files().to_zip()
    }

    /// Its options and its files, to follow the address of a page.
    pub fn link(&self) -> Result<Invocation, InputError> {
        let job = self.in_memory()?;
        let link = job.options.after(Invocation::of("workbench"));
        Ok(link.with("files", Some(job.held_files().to_link_text()?)))
    }

    fn held_files(&self) -> Bundle {
        let mut files = Bundle::default();
        (self.options.held.files()).for_each(|(at, bytes)| files.put(at, bytes));
        files
    }

    /// The same, held in one folder: the program, the robot's file, and the course with its picture.
    pub fn in_memory(&self) -> Result<Self, InputError> {
        self.in_folder(None)
    }

    /// With no name, the folder keeps its own.
    pub fn in_folder(&self, name: Option<&str>) -> Result<Self, InputError> {
        let (given, mut options, upload) = (&self.options, self.options.clone(), self.upload()?);
        let folder = name.unwrap_or(name_of(&upload));
        options.held = Held::default();
        options.hold(&upload, folder);
        let is_file = |name: &str| given.held.get(name).is_some() || exists(name);
        if is_file(&given.robot) {
            options.robot = place::join(folder, "robot.toml");
            (options.held).put(&options.robot, given.held.robot_text(&given.robot)?);
        }
        if is_file(&given.floor) {
            let path = Path::new(&given.floor);
            let beside = |file: &Path| {
                let inner = file.strip_prefix(path.parent()?).ok()?;
                place::resolve(folder, inner.to_str()?)
            };
            let mut parts = vec![(beside(path), given.held.read_text(&given.floor)?.into())];
            (given.held).load_task_noting(&given.floor, given.grid, |picture, bytes| {
                parts.push((beside(picture), bytes.to_vec()));
            })?;
            let outside = InputError::new("has its picture in another folder; put it beside it");
            for (at, bytes) in parts.into_iter().rev() {
                options.floor = at.ok_or(outside.clone().in_file(path))?;
                options.held.put(&options.floor, bytes);
            }
        }
        let by_hand = self.by_hand.clone();
        Ok(Self { options, by_hand })
    }
}

fn name_of(upload: &Upload) -> &str {
    match &*upload.files.name {
        "" => "program",
        name => name,
    }
}

impl MissionOptions {
    /// Takes the program from this folder in memory from now on.
    fn hold(&mut self, Upload { files, entry, .. }: &Upload, folder: &str) {
        for at in files.places() {
            self.held.put(&place::join(folder, at), files.bytes(at));
        }
        if let Program::Firmware(path, _) = &mut self.program {
            *path = match place::depth(entry) {
                0 => place::join(folder, entry).into(),
                _ => folder.into(),
            };
        }
    }

    /// Adds those that are not at their defaults to a command.
    pub(super) fn after(&self, command: Invocation) -> Invocation {
        let add = |command: Invocation, (name, value)| command.with(name, Some(value));
        self.chosen().into_iter().fold(command, add)
    }
}
