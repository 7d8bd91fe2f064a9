//! Taking in a program, a robot or a floor: from the command line, a dialog, a drop or an example.

use std::path::{Path, PathBuf};

use super::project::{Project, Source, Standing};
use super::saving::{Dialog, Then};
use super::{Launch, Tab, Workbench};
use crate::app::arena::offers::file_name;
use crate::bundle::{Bundle, Language, Room, is_archive, place};
use crate::host::files::{self, Kind};
use crate::host::{self, MissionOptions, Program, browse};
use crate::robot::parts::RobotFile;
use crate::telemetry::Profile;
use crate::text::InputError;
use crate::workbench::examples::Example;

const MOST_PICTURE_KIB: u64 = 32 << 10;

impl Project {
    pub fn of_example(example: &Example) -> Self {
        let mut project = Self {
            seed: example.seed,
            ..Self::default()
        };
        for (at, text) in example.files {
            (project.options.held).put(&place::join(example.folder, at), *text);
        }
        project.options.program = Program::Firmware(example.folder.into(), Vec::new());
        let own_robot = place::join(example.folder, "robot.toml");
        project.name_robot(example.kit.unwrap_or(&own_robot));
        project.name_floor(example.floor);
        project
    }

    /// It is not yet looked into.
    fn at(path: &Path, libraries: &[PathBuf]) -> Result<Self, InputError> {
        let (mut project, name) = (Self::default(), path.to_string_lossy());
        let path = match is_archive(&name) {
            true => project.hold_archive(path, file_name(&name))?,
            false => browse::in_full(path),
        };
        let libraries = libraries.iter().map(browse::in_full).collect();
        project.options.program = Program::Firmware(path, libraries);
        Ok(project)
    }

    /// With one of the files in its folder as the program.
    pub fn starting_at(mut self, at: &Path) -> Self {
        if let Program::Firmware(path, _) = &mut self.options.program {
            path.push(at);
        }
        self
    }

    /// What to ask, if its folder has no one program that is plainly meant.
    fn question(&self) -> Result<Option<Dialog>, InputError> {
        let choices = self.saved_job().choices()?;
        Ok((!choices.is_empty()).then(|| Dialog::Which(Box::new(self.clone()), choices)))
    }

    /// With any robot file and course that lie beside its program, unless others are chosen.
    fn furnished(self) -> Result<Self, InputError> {
        let (source, mut project) = (self.source()?, self);
        let (wants_robot, wants_floor) = (!project.robot.is_chosen, !project.floor.is_chosen);
        if wants_robot && source.upload.language == Language::MicroPython {
            project.options.robot = "nanonav".to_owned();
            project.robot.title.clone_from(&project.options.robot);
        }
        let (held, grid) = (project.options.held.clone(), project.options.grid);
        let is_robot = |path: &str| {
            let file = held
                .read_text(path)
                .and_then(|text| RobotFile::parse(&text));
            file.is_ok_and(|file| file.parts.wiring.is_some())
        };
        if wants_robot && let Some(robot) = project.beside(&source, &["robot.toml"], is_robot) {
            project.name_robot(&robot);
        }
        let is_floor = |path: &str| held.load_task(path, grid).is_ok();
        if wants_floor
            && let Some(floor) = project.beside(&source, &["course.toml", "maze.txt"], is_floor)
        {
            project.name_floor(&floor);
        }
        Ok(project)
    }

    /// Gives its folder. Unlike a program's own files, these include a course's picture.
    fn hold_archive(&mut self, path: &Path, name: &str) -> Result<PathBuf, InputError> {
        let bytes = files::read_bytes(path, Room::WHOLE.bytes >> 10)?;
        let mut files = Bundle::unpack(name, &bytes).map_err(|error| error.in_file(name))?;
        let first = files.places().next().and_then(|at| at.split_once('/'));
        let top = first.map(|(top, _)| top.to_owned());
        if let Some(top) = top.filter(|top| files.under(top).count() == files.places().count()) {
            files = files.narrowed(&top, Room::WHOLE);
        }
        let folder = Some(&*files.name).filter(|name| !name.is_empty());
        let folder = folder.unwrap_or("program");
        if files.places().next().is_none() {
            return Err(InputError::new("holds no program").in_file(name));
        }
        for at in files.places() {
            (self.options.held).put(&place::join(folder, at), files.bytes(at));
        }
        Ok(folder.into())
    }

    /// A file with one of the usual names, or else the only one that fits.
    fn beside(
        &self,
        source: &Source,
        usual: &[&str],
        fits: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let path_of = |at: &str| source.root.join(at).to_string_lossy().into_owned();
        let held = &self.options.held;
        let is_held = self.program().is_some_and(|path| held.covers(path));
        let is_there = |path: &String| held.get(path).is_some() || !is_held && files::exists(path);
        let in_folder = |folder: &str| {
            let mut named = usual.iter().map(|name| path_of(&place::join(folder, name)));
            named.find(is_there).or_else(|| {
                let all = source.files().directly_in(folder);
                let settings = all.filter(|at| place::ends_in(at, &["toml"])).map(path_of);
                let mut fitting = settings.filter(|path| fits(path));
                fitting.next().filter(|_| fitting.next().is_none())
            })
        };
        in_folder(place::folder(&source.upload.entry)).or_else(|| in_folder(""))
    }

    /// If it comes with a question, it has no program until that is answered.
    pub fn of_launch(launch: &Launch) -> Result<(Self, Option<Dialog>), InputError> {
        let project = match (&launch.options.program, launch.example) {
            (Program::Firmware(path, libraries), _) => {
                let project = Self::at(path, libraries)?.under(launch)?;
                match project.question()? {
                    None => project.furnished()?,
                    question => return Ok((Self::default().under(launch)?, question)),
                }
            }
            (_, Some(example)) => Self::of_example(example).under(launch)?,
            _ => Self::default().under(launch)?,
        };
        Ok((project.into_lasting()?, None))
    }

    /// With all that the command line gives, but for the program.
    fn under(self, launch: &Launch) -> Result<Self, InputError> {
        let (given, mut project) = (&launch.options, self);
        if !given.robot.is_empty() {
            files::robot_text(&given.robot)?;
            project.name_robot(&in_full_if_a_file(&given.robot));
        }
        if !given.floor.is_empty() {
            given.held.load_task(&given.floor, given.grid)?;
            project.name_floor(&in_full_if_a_file(&given.floor));
        }
        let own = std::mem::take(&mut project.options);
        project.options = MissionOptions {
            program: own.program,
            robot: own.robot,
            floor: own.floor,
            held: own.held,
            board: given.board.as_deref().map(in_full_if_a_file),
            ..given.clone()
        };
        project.seed = launch.seed.unwrap_or(project.seed);
        Ok(project)
    }

    /// A page forgets the files that it was handed, so there the project holds them.
    fn into_lasting(mut self) -> Result<Self, InputError> {
        if host::page().is_some() && self.program().is_some() {
            let source = self.source()?;
            self.options = self.saved_job().in_folder(source.folder_name())?.options;
        }
        Ok(self)
    }

    /// Takes over the robot and the floor that were chosen for an earlier version, unless it has its own.
    fn inherit(&mut self, earlier: &Self) -> Result<(), InputError> {
        if earlier.robot.is_chosen && (earlier.robot.is_unsaved || !self.robot.is_chosen) {
            self.name_robot(&earlier.options.robot);
            if earlier.options.held.get(&earlier.options.robot).is_some() {
                self.hold_robot(&earlier.robot_text()?);
            }
            self.robot = earlier.robot.clone();
        }
        if earlier.floor.is_chosen && (earlier.floor.is_unsaved || !self.floor.is_chosen) {
            self.name_floor(&earlier.options.floor);
            if earlier.options.held.get(&earlier.options.floor).is_some() {
                self.hold_floor(&earlier.floor_source()?);
            }
            self.floor = earlier.floor.clone();
        }
        self.options.conditions = earlier.options.conditions;
        self.options.time_limit = earlier.options.time_limit;
        Ok(())
    }
}

fn in_full_if_a_file(name: &str) -> String {
    match files::exists(name) && !browse::is_folder(name.as_ref()) {
        true => browse::in_full(name).to_string_lossy().into_owned(),
        false => name.to_owned(),
    }
}

/// Whether the workbench is the screen for it.
pub(in crate::app::arena) fn is_a_program(path: &Path) -> bool {
    let kind = Kind::of_file(path, &Profile::default());
    matches!(kind, Ok(Kind::Program | Kind::Archive | Kind::Folder))
        || Language::of(file_name(&path.to_string_lossy())).is_some()
}

impl Workbench {
    /// Goes on with this robot, and the same program and floor.
    pub(in crate::app::arena) fn test_with(&mut self, robot: &str) {
        self.wake();
        self.project.robot = Standing::default();
        self.project.write_robot(robot);
        self.tab = Tab::Watch;
        self.refresh();
    }

    /// Its robot file's text, once the workbench has been opened.
    pub(in crate::app::arena) fn robot_file(&self) -> Option<String> {
        self.is_awake.then(|| self.settled.0.clone())
    }

    /// One program, with any robot, floor, picture and board.
    pub(in crate::app::arena) fn take_files(&mut self, paths: &[PathBuf]) {
        self.wake();
        let (programs, others): (Vec<_>, Vec<_>) =
            paths.iter().partition(|path| is_a_program(path));
        let is_a_start = |path: &&PathBuf| {
            let name = path.to_string_lossy().to_lowercase();
            let order = [".elf", ".hex", "main.py", ".ino"];
            (order.iter().position(|end| name.ends_with(end))).unwrap_or(order.len())
        };
        if let Some(program) = programs.into_iter().min_by_key(is_a_start) {
            let opened = self.open_path(program);
            self.tell_if_wrong(opened);
        }
        // A course is followed by its picture, and both wait for a question to be answered.
        let (pictures, texts): (Vec<_>, Vec<_>) = (others.into_iter())
            .partition(|path| Kind::of_file(path, &Profile::default()) == Ok(Kind::Picture));
        for path in texts.into_iter().chain(pictures) {
            let opened = self.open_other(path);
            self.tell_if_wrong(opened);
        }
    }

    fn open_path(&mut self, path: &Path) -> Result<(), InputError> {
        let project = Project::at(path, &[])?;
        self.dialog = project.question()?;
        match self.dialog {
            Some(_) => Ok(()),
            None => self.open_program(project),
        }
    }

    pub(super) fn open_program(&mut self, project: Project) -> Result<(), InputError> {
        let mut project = project.furnished()?.into_lasting()?;
        let source = project.source()?;
        let is_the_same_file =
            self.project.is_on_disk() && self.project.program() == project.program();
        let is_a_sequel = is_the_same_file
            || (self.source.as_ref()).is_none_or(|earlier| source.follows(earlier));
        if is_a_sequel {
            project.inherit(&self.project)?;
        }
        let loses_nothing = self.project.edits.all().next().is_none();
        match is_a_sequel && loses_nothing {
            true => self.adopt(project),
            false => self.offer(project),
        }
        Ok(())
    }

    /// Asks first, if it would take the place of unsaved work.
    pub(super) fn offer(&mut self, project: Project) {
        match self.project.has_unsaved() && project != self.project {
            true => self.dialog = Some(Dialog::SaveFirst(Then::Open(Box::new(project)))),
            false => self.adopt(project),
        }
    }

    fn open_other(&mut self, path: &Path) -> Result<(), InputError> {
        let name = browse::in_full(path).to_string_lossy().into_owned();
        let project = match &mut self.dialog {
            Some(Dialog::SaveFirst(Then::Open(next)) | Dialog::Which(next, _)) => &mut **next,
            _ => &mut self.project,
        };
        let has_no_disk = host::page().is_some();
        match Kind::of_file(path, &Profile::default())? {
            Kind::Picture => {
                let bytes = files::read_bytes(path, MOST_PICTURE_KIB)?;
                self.floor_editor.take_picture(file_name(&name), bytes);
                self.tab = Tab::Floor;
                return Ok(());
            }
            Kind::Robot => {
                let text = files::read_text(path)?;
                project.name_robot(&name);
                if has_no_disk {
                    project.hold_robot(&text);
                }
            }
            kind if kind == Kind::Course
                || project
                    .options
                    .held
                    .load_task(&name, project.options.grid)
                    .is_ok() =>
            {
                project.name_floor(&name);
                if has_no_disk {
                    project.hold_floor(&project.floor_source()?);
                }
            }
            Kind::Board => {
                let board = files::load_board(&name, project.options.rules.unwrap_or_default())?;
                project.options.board = Some(board.rows().join("/"));
            }
            kind => {
                return Err(InputError::new(format!(
                    "{} is {}.\nDrop a program, a robot file, a course or a picture here.",
                    file_name(&name),
                    kind.describe()
                )));
            }
        }
        self.refresh();
        Ok(())
    }
}
