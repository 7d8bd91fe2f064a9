//! A job's files: to read, to edit, and to take elsewhere.

use std::path::{Path, PathBuf};

use super::Job;
use crate::bundle::{Bundle, Language, Upload, place};
use crate::host::files::{Held, exists};
use crate::host::{MissionOptions, Program, firmware};
use crate::text::{InputError, Invocation};

impl Job {
    /// Quick, since it is not built.
    pub fn upload(&self) -> Result<Upload, InputError> {
        Ok(firmware::open(&self.options.held, self.program()?)?.0)
    }

    pub(super) fn program(&self) -> Result<&Path, InputError> {
        match &self.options.program {
            Program::Firmware(path, _) => Ok(path),
            _ => Err(InputError::new("open a program first")),
        }
    }

    /// Changes one of the upload's files, in memory. From then on the whole program is held.
    pub fn edit(&mut self, at: &str, text: String) -> Result<(), InputError> {
        let upload = self.upload()?;
        let folder = self.options.hold(&upload);
        self.options.held.put(&place::join(&folder, at), text);
        Ok(())
    }

    /// Those of the program, the robot and the floor that are not held.
    pub fn files_on_disk(&self) -> Vec<PathBuf> {
        let MissionOptions {
            held, robot, floor, ..
        } = &self.options;
        let mut paths = vec![robot.into(), floor.into()];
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

    /// One folder with the program, the robot's file, and the course with its picture.
    pub fn to_zip(&self) -> Result<Vec<u8>, InputError> {
        self.in_one_folder()?.1.to_zip()
    }

    /// The same with the options, to follow the address of a page.
    pub fn link(&self) -> Result<Invocation, InputError> {
        let (options, files) = self.in_one_folder()?;
        let link = options.after(Invocation::of("workbench"));
        Ok(link.with("files", Some(files.to_link_text()?)))
    }

    fn in_one_folder(&self) -> Result<(MissionOptions, Bundle), InputError> {
        let (given, mut options) = (&self.options, self.options.clone());
        options.held = Held::default();
        let folder = options.hold(&self.upload()?);
        let is_file = |name: &str| given.held.get(name).is_some() || exists(name);
        if is_file(&given.robot) {
            options.robot = place::join(&folder, "robot.toml");
            (options.held).put(&options.robot, given.held.robot_text(&given.robot)?);
        }
        if is_file(&given.floor) {
            let path = Path::new(&given.floor);
            let beside = |file: &Path| {
                let inner = file.strip_prefix(path.parent()?).ok()?;
                place::resolve(&folder, inner.to_str()?)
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
        let mut files = Bundle::default();
        (options.held.files()).for_each(|(at, bytes)| files.put(at, bytes));
        Ok((options, files))
    }
}

impl MissionOptions {
    /// Takes the program from memory from now on, and gives its folder.
    fn hold(&mut self, upload: &Upload) -> String {
        let Upload { files, entry, .. } = upload;
        let folder = match &*files.name {
            "" => "program",
            name => name,
        };
        for at in files.places() {
            self.held.put(&place::join(folder, at), files.bytes(at));
        }
        if let Program::Firmware(path, _) = &mut self.program {
            *path = match upload.language {
                Language::Sketch if place::depth(entry) > 0 => folder.into(),
                _ => place::join(folder, entry).into(),
            };
        }
        folder.to_owned()
    }

    /// Adds those that are not at their defaults to a command.
    pub(super) fn after(&self, command: Invocation) -> Invocation {
        let add = |command: Invocation, (name, value)| command.with(name, Some(value));
        self.chosen().into_iter().fold(command, add)
    }
}
