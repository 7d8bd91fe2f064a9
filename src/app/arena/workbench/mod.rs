//! The workbench: from a user's own program to its odds, in five steps.

mod browser;
mod charts;
mod code;
mod counting;
mod editing;
mod floor_editor;
mod frame;
mod keeping;
mod odds_tab;
mod opening;
mod parts;
mod program_tab;
mod project;
mod robot_editor;
mod saving;
mod steps;
mod sweeping;
#[cfg(test)]
mod tests;
mod troubles;
mod watch_tab;
mod watching;

use std::time::Duration;

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy::window::{ExitSystems, PrimaryWindow};
use bevy_egui::EguiPrimaryContextPass;

use super::Step;
use super::stage::{Stage, Stages};
use crate::app::shell::{Address, Graphics, Pace, Photo, Screen};
use crate::draft::Draft;
use crate::host::browse::Stamps;
use crate::host::jobs::{Job, Pending};
use crate::host::{self, MissionOptions, Stopwatch};
use crate::text::{InputError, Invocation};
use crate::trials::Sweep;
use crate::workbench::examples::Example;
use crate::workbench::floor::FloorSource;
use code::Code;
use counting::Counting;
use floor_editor::FloorEditor;
use keeping::Keeping;
pub(super) use opening::is_a_program;
use project::{Project, Source, Standing};
use robot_editor::RobotEditor;
use saving::Dialog;
use sweeping::SweepForm;
use watching::Watching;

/// Between the last key and the run. A page's editor does its own waiting.
const TYPING_PAUSE: Duration = Duration::from_millis(800);
/// Between looks at the user's files.
const DISK_PAUSE: Duration = Duration::from_millis(400);
const USUAL_RUNS: u64 = 100;
/// The title of a robot that nobody has checked.
const DRAFTED: &str = "drafted from your program";

pub(super) fn plugin(app: &mut App) {
    let on_show = || in_state(Screen::Workbench);
    let on_exit = (|mut bench: ResMut<Workbench>| bench.keep()).run_if(on_message::<AppExit>);
    app.init_resource::<Workbench>()
        .add_systems(
            OnEnter(Screen::Workbench),
            |mut bench: ResMut<Workbench>| {
                bench.wake();
            },
        )
        .add_systems(
            Update,
            (play, hide_scene, show_title)
                .chain()
                .in_set(Step::Feed)
                .run_if(on_show()),
        )
        .add_systems(EguiPrimaryContextPass, frame::show.run_if(on_show()))
        .add_systems(Last, on_exit.after(ExitSystems));
}

crate::text::vocabulary! {
    #[derive(Default, clap::ValueEnum)]
    pub(crate) enum Tab {
        #[default]
        Program = "program",
        Robot = "robot",
        Floor = "floor",
        Watch = "watch",
        Odds = "odds",
    }
}

/// What `crabbot workbench` was asked for.
pub(crate) struct Launch {
    /// With no robot or no floor, the name is empty.
    pub options: MissionOptions,
    pub example: Option<&'static Example>,
    pub seed: Option<u64>,
    pub tab: Option<Tab>,
    pub runs: Option<u64>,
    pub sweep: Option<Sweep>,
    /// It is for a screenshot, and keeps no work.
    pub forgets: bool,
}

#[derive(Resource, Default)]
pub(crate) struct Workbench {
    project: Project,
    source: Option<Source>,
    /// The project with its edits, as it was last run.
    job: Job,
    /// Why there is no such job.
    obstacle: Option<InputError>,
    /// It rises with each change that could alter a run.
    revision: u32,
    runs_started: u32,
    tab: Tab,
    code: Code,
    robot_editor: RobotEditor,
    floor_editor: FloorEditor,
    /// The robot and the floor, as the project last had them.
    settled: (String, FloorSource),
    drafting: Option<Pending<Draft>>,
    undrafted: Option<InputError>,
    watching: Option<Watching>,
    counting: Option<Counting>,
    sweep_form: SweepForm,
    /// What is being written, to send to the robot.
    message: String,
    dialog: Option<Dialog>,
    typed: Option<Stopwatch>,
    stamps: Stamps,
    stamped: Option<Stopwatch>,
    /// Whether the stage is paused, so that a change is seen at the same moment.
    is_paused: bool,
    was_typing: bool,
    /// Plots come and go with the room for them.
    had_room_for_plots: Option<bool>,
    notices: Vec<String>,
    /// With what it is.
    to_copy: Option<(String, &'static str)>,
    opening: Option<(Project, Launch)>,
    /// Odds that were asked for before there was a robot to run.
    wanted_odds: Option<(u64, Option<Sweep>)>,
    keeping: Keeping,
    is_awake: bool,
}

impl Workbench {
    /// Reads the files at once, so that a mistake on the command line is reported there.
    pub fn start(launch: Launch) -> Result<Self, InputError> {
        let (project, dialog) = Project::of_launch(&launch)?;
        Ok(Self {
            dialog,
            keeping: Keeping::unless(launch.forgets),
            opening: Some((project, launch)),
            ..Self::default()
        })
    }

    /// Takes up the last visit's work, when the screen is first wanted.
    fn wake(&mut self) {
        if std::mem::replace(&mut self.is_awake, true) {
            return;
        }
        self.settle();
        let opening = self.opening.take();
        let asked = opening.as_ref().map(|(project, _)| project.clone());
        let is_chosen = |it: &Project| it.robot.is_chosen || it.floor.is_chosen;
        let is_asking = self.dialog.is_some();
        let asked = asked.filter(|it| it.program().is_some() || is_chosen(it) || is_asking);
        self.take_up_last_visit(asked.as_ref());
        // A second question would take the first one's place.
        if let Some(project) = asked.filter(|_| !(is_asking && self.project.has_unsaved())) {
            self.offer(project);
        }
        if let Some((_, launch)) = opening {
            if launch.runs.is_some() || launch.sweep.is_some() {
                self.wanted_odds = Some((launch.runs.unwrap_or(USUAL_RUNS), launch.sweep));
                self.tab = Tab::Odds;
            }
            self.tab = launch.tab.unwrap_or(self.tab);
        }
    }

    fn adopt(&mut self, project: Project) {
        if self.revision == 0 {
            self.robot_editor = RobotEditor::new(&project.robot_text().unwrap_or_default());
            self.floor_editor = FloorEditor::new(project.floor_source().unwrap_or_default());
        }
        (self.source, self.watching, self.counting) = (None, None, None);
        (self.code, self.sweep_form) = Default::default();
        self.tab = project.program().map_or(Tab::Program, |_| Tab::Watch);
        self.project = project;
        self.reread();
        self.refresh();
    }

    /// Reads the program's files again, and returns whether it has changed. One that cannot be read stays on show.
    fn reread(&mut self) -> bool {
        let mark = |source: &Source| source.files().fingerprint(&source.upload.entry, false);
        let before = self.source.as_ref().map(mark);
        if let Ok(source) = self.project.source() {
            self.project.edits.settle(source.files());
            self.source = Some(source);
        }
        before != self.source.as_ref().map(mark)
    }

    /// Follows a change to the project that alters no run. Returns whether the robot or the floor is another.
    fn settle(&mut self) -> bool {
        let robot = self.project.robot_text().unwrap_or_default();
        let floor = self.project.floor_source().unwrap_or_default();
        if robot != self.settled.0 && robot != self.robot_editor.text() {
            self.robot_editor.open(&robot);
        }
        if floor != self.settled.1 && floor != *self.floor_editor.source() {
            self.floor_editor.open(floor.clone());
        }
        let has_changed = std::mem::replace(&mut self.settled, (robot, floor)) != self.settled;
        self.obstacle = self.project.job().map(|job| self.job = job).err();
        if host::page().is_none() {
            let mut paths = self.project.saved_job().files_on_disk();
            let source = self.source.as_ref().filter(|_| self.project.is_on_disk());
            paths.extend(source.map(|source| source.root.join(&source.upload.entry)));
            self.stamps = Stamps::of(paths);
        }
        self.keep();
        has_changed
    }

    /// Follows any other change, and runs again.
    fn refresh(&mut self) {
        self.revision += 1;
        self.settle();
        self.typed = None;
        self.counting.iter_mut().for_each(|it| it.odds.stop());
        self.sweep_form.forget_constants();
        let Project { robot, floor, .. } = &self.project;
        let is_open = !(robot.is_chosen && floor.is_chosen) && self.project.program().is_some();
        self.drafting = is_open.then(|| self.job.draft());
        self.undrafted = None;
        match is_open {
            true => self.watching = None,
            false => self.run_again(),
        }
    }

    /// Without waiting for a pause in the typing. If that has come already, there is nothing new to run.
    fn run_any_change(&mut self) {
        if self.typed.is_some() {
            self.refresh();
        }
    }

    /// With whatever was done by hand.
    fn run_again(&mut self) {
        let by_hand = self.watching.take().map(|run| run.job.by_hand);
        let keeps_cursor = self.is_paused && by_hand.is_some();
        if self.project.program().is_some() && self.obstacle.is_none() {
            let job = Job {
                by_hand: by_hand.unwrap_or_default(),
                ..self.job.clone()
            };
            self.watch(Watching::start(job, self.project.seed, keeps_cursor));
        }
    }

    fn watch(&mut self, run: Watching) {
        self.watching = Some(run);
        self.runs_started += 1;
        self.code.unmark();
    }

    fn tell_if_wrong(&mut self, done: Result<(), InputError>) {
        self.notices.extend(done.err().map(|it| it.to_string()));
    }

    /// Takes in whatever has happened since the last frame.
    fn update(&mut self, stage: &mut Stage) {
        self.is_paused = stage.playback.paused;
        let pause = host::page().map_or(TYPING_PAUSE, |_| Duration::ZERO);
        if self.typed.is_some_and(|typed| typed.elapsed() >= pause) {
            self.refresh();
        }
        if self.stamped.is_none_or(|last| last.elapsed() > DISK_PAUSE) {
            self.stamped = Some(Stopwatch::start());
            self.follow_the_disk();
            if self.keeping.keeper.is_overtaken() {
                self.keep();
            }
        }
        if let Some(draft) = self.drafting.as_mut().and_then(Pending::take) {
            self.take_draft(draft);
        }
        if let Some((runs, sweep)) = self.wanted_odds.take_if(|_| self.drafting.is_none()) {
            self.count(runs, sweep);
        }
        self.counting.iter_mut().for_each(|it| it.odds.update());
        let Some(run) = &mut self.watching else {
            return;
        };
        let (has_just_ended, has_looked) = (run.feed(stage), run.look_inside(stage));
        if let Some((at, seen)) = run.seen.as_ref().filter(|_| has_looked) {
            let at = stage.playback.paused.then_some(*at);
            self.code.mark_stop(seen.place.clone(), at);
        } else if run.stopped_at(stage).is_none() {
            self.code.mark_stop(None, None);
        }
        if has_just_ended {
            self.code.mark_fault(self.faulty_place());
        }
    }

    fn follow_the_disk(&mut self) {
        if self.stamps.have_changed() && (self.reread() | self.settle() || self.has_no_run()) {
            self.code.is_being_typed = false;
            self.refresh();
        }
    }

    fn take_draft(&mut self, draft: Result<Draft, InputError>) {
        self.drafting = None;
        match draft {
            Ok(Draft { robot, floor, .. }) => {
                if !self.project.robot.is_chosen {
                    self.project.hold_robot(&robot);
                    self.project.robot = Standing::of(DRAFTED);
                }
                if !self.project.floor.is_chosen {
                    self.project.name_floor(&floor);
                }
                self.refresh();
            }
            // A run on a kit says what is wrong with the program, and its next version is drafted again.
            Err(error) => {
                let robot = &mut self.project.robot;
                robot.is_chosen |= robot.is_unsaved || robot.file.is_some();
                self.undrafted = Some(error);
                self.run_again();
            }
        }
    }

    fn is_busy(&self) -> bool {
        self.drafting.is_some()
            || self.typed.is_some()
            || self.wanted_odds.is_some()
            || self.watching.as_ref().is_some_and(Watching::is_busy)
            || self.is_counting()
    }

    fn shows_scene(&self) -> bool {
        self.tab == Tab::Watch && self.watching.is_some()
    }

    /// For the window's title, which scripts and screen readers go by.
    fn state(&self, stage: &Stage) -> String {
        let mut parts = vec![Screen::Workbench.title(), self.tab.name().to_owned()];
        if let Some(source) = &self.source {
            let star = if self.project.has_unsaved() { "*" } else { "" };
            parts.push(format!("{}{star}", source.name()));
            parts.push(format!("run {}: {}", self.runs_started, self.status().0));
        }
        let run = self.watching.as_ref();
        if let Some(seen) = run.and_then(|run| run.present_look(stage)) {
            let (now, count) = (stage.now().min(stage.stream.end), seen.globals.len());
            parts.push(format!("stopped at {now:.2} s with {count} variables"));
        }
        parts.extend((self.code.mark()).map(|(at, _)| format!("{}, line {}", at.file, at.line)));
        parts.extend(self.counting.as_ref().map(|_| self.odds_in_brief().0));
        parts.extend(self.dialog.as_ref().map(|_| "asking".to_owned()));
        parts.join(" - ")
    }
}

fn play(
    mut bench: ResMut<Workbench>,
    mut stages: ResMut<Stages>,
    mut pace: ResMut<Pace>,
    time: Res<Time>,
    graphics: Res<Graphics>,
    photo: Option<ResMut<Photo>>,
) {
    let (stage, was_busy) = (&mut stages.workbench, bench.is_busy());
    if let (Some(photo), Some(run)) = (&photo, &bench.watching)
        && run.result().is_some()
    {
        (stage.playback).pause_at(photo.at.unwrap_or(0.0).min(stage.end));
    }
    bench.update(stage);
    let is_watched = matches!(bench.tab, Tab::Watch | Tab::Robot)
        && bench.watching.as_ref().is_some_and(Watching::is_staged);
    if let Some(mut photo) = photo {
        photo.set_due(!was_busy && !bench.is_busy());
    } else if is_watched && pace.has_appeared() {
        let before = stage.now();
        if stage.playback.advance(time.delta_secs_f64(), stage.end) || stage.now() != before {
            pace.animate();
        }
    }
    if graphics.software && bench.is_counting() {
        // Each frame would take the processor from the runs.
        pace.check_back();
    } else if bench.is_busy() {
        pace.check_soon();
    } else if was_busy {
        pace.animate();
    } else if !bench.stamps.is_empty() {
        pace.check_back();
    }
}

/// Under the other tabs, it would be drawn for nothing.
fn hide_scene(
    bench: Res<Workbench>,
    camera: Single<(Entity, Has<RenderLayers>), With<Camera3d>>,
    mut commands: Commands,
) {
    match (*camera, bench.shows_scene()) {
        ((camera, true), true) => _ = commands.entity(camera).remove::<RenderLayers>(),
        ((camera, false), false) => _ = commands.entity(camera).insert(RenderLayers::none()),
        _ => {}
    }
}

fn show_title(
    bench: Res<Workbench>,
    stages: Res<Stages>,
    pace: Res<Pace>,
    mut address: ResMut<Address>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    let link = Invocation::of("workbench").with("tab", Some(bench.tab.name()));
    address.set(Screen::Workbench, link);
    let title = crate::text::printable(&bench.state(&stages.workbench)).into_owned();
    // Until then, a script's click or key might find nothing there.
    if pace.has_appeared() && window.title != title {
        window.title = title;
    }
}
