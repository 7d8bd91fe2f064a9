//! What surrounds every tab: the bars, the keys and the dialogs. The two editors need no more than that.

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, Modifiers, Panel, Shape, StrokeKind, Ui};

use super::editing::Asked;
use super::saving::{Then, Thing};
use super::watching::Watching;
use super::{Tab, USUAL_RUNS, Workbench, parts};
use crate::app::arena::panels::keys::{self, Help};
use crate::app::arena::panels::{self, Desk, timeline, viewport};
use crate::app::arena::stage::Stage;
use crate::app::kit::{theme, widgets};
use crate::app::shell::{is_pressed_with_control, to_share};
use crate::arena::built_in_boards;
use crate::chip::Pin;
use crate::host::{self, MissionOptions, Stopwatch};
use crate::robot::{RobotSpec, TICK_SECONDS};
use crate::task::Site;
use crate::text::{InputError, printable};
use crate::workbench::floor::FloorSource;

const STEP_SECONDS: f64 = 0.1;
const TAB_KEYS: [Key; 5] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5];

const HELP: &Help = &[
    ("1 … 5", "Program, robot, floor, watch, odds"),
    ("O", "Open a program, a robot or a floor"),
    ("Ctrl+S", "Save"),
    ("G", "Run it 100 times, or stop that"),
    ("F", "Watch the next run that failed"),
    ("Y", "Copy the command for these odds"),
    ("Esc", "The home screen"),
    ("Ctrl+Q", "Quit"),
];

const WATCH_HELP: &Help = &[
    ("Space", "Pause, or play"),
    ("← →", "Step a tenth of a second"),
    (", .", "Step a hundredth"),
    ("- +", "Slower, faster"),
    ("R N", "The same day again, another day"),
    ("C", "Orbit, follow or overhead camera"),
    ("P", "Plots"),
];

pub(super) fn show(
    mut desk: Desk,
    mut bench: ResMut<Workbench>,
    keyboard: Res<ButtonInput<KeyCode>>,
) -> Result {
    let (mut ui, mut pressed) = desk.open()?;
    let (ui, keys, bench) = (&mut ui, &mut pressed, &mut *bench);
    // Or the letter of a quick chord would be typed into the user's code.
    for (key, letter) in [(KeyCode::KeyQ, "q"), (KeyCode::KeyS, "s")] {
        if is_pressed_with_control(&keyboard, key) {
            let typed = egui::Event::Text(letter.to_owned());
            ui.input_mut(|input| input.events.retain(|event| *event != typed));
        }
    }
    if bench.dialog.is_some() {
        keys.clear();
    } else if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S))
        || is_pressed_with_control(&keyboard, KeyCode::KeyS)
    {
        keys.retain(|&key| key != Key::S);
        bench.save(Then::SaveTheRest);
    }
    // It has only left the field.
    keys.retain(|&key| key != Key::Escape || !bench.was_typing);
    bench.code.is_covered =
        bench.dialog.is_some() || desk.stage.look.help || egui::Popup::is_any_open(ui.ctx());

    let backing = ui.painter().add(Shape::Noop);
    desk.top_bar(ui, |ui| bench.project_buttons(ui, keys));
    // A field that is being left must be shown once more, to take what was typed in it.
    let tab = bench.tab;
    bench.show_steps(ui);
    let has_program = bench.project.program().is_some();
    match tab {
        Tab::Robot => bench.robot_tab(ui, keys, &mut desk.stage),
        Tab::Floor => bench.floor_tab(ui),
        _ if !has_program => bench.welcome(ui, keys),
        Tab::Program => bench.program_tab(ui, keys, &mut desk.stage),
        Tab::Watch => bench.watch_tab(ui, keys, &mut desk),
        Tab::Odds => bench.odds_tab(ui, keys),
    }
    let shows_scene = tab == Tab::Watch && bench.watching.is_some();
    let places_notices = shows_scene || tab == Tab::Program && has_program;
    if !places_notices {
        viewport::notice(&widgets::root_ui(ui.ctx()), &desk.stage);
    } else if shows_scene && ui.pixels_per_point().fract() != 0.0 {
        // The scene would show through the seams between panels.
        let all_round = (ui.max_rect().size().max_elem(), theme::PANEL);
        let scene = ui.available_rect_before_wrap();
        let frame = Shape::rect_stroke(scene, 0, all_round, StrokeKind::Outside);
        ui.painter().set(backing, frame);
    }
    let lists = [("Workbench", HELP), ("Watching", WATCH_HELP)];
    keys::help_in_columns(ui, &mut desk.stage, &lists);
    bench.show_dialog(ui.ctx());
    bench.was_typing = ui.ctx().text_edit_focused();

    for key in pressed {
        bench.obey(key, &mut desk);
    }
    if !bench.notices.is_empty() {
        (desk.stage).announce(std::mem::take(&mut bench.notices).join("\n"));
    }
    if let Some((text, what)) = bench.to_copy.take() {
        desk.copy(text, what);
    }
    Ok(())
}

/// Even a file with a mistake in it is taken then, so that it is kept.
fn is_at_rest(ui: &Ui) -> bool {
    !ui.input(|input| input.pointer.any_down())
}

impl Workbench {
    /// Laid out from the right.
    fn project_buttons(&mut self, ui: &mut Ui, keys: &mut Vec<Key>) {
        // These are few, and need not be set as small as another screen's.
        ui.style_mut().override_font_id = None;
        if self.project.program().is_some() {
            let copy = if widgets::is_upright(ui.ctx()) {
                "Link"
            } else {
                "Copy link"
            };
            if host::page().is_some() && ui.button(copy).clicked() {
                let copied = self.copy_link();
                self.tell_if_wrong(copied);
            }
            let save = host::page().map_or("Save", |_| "Download");
            let button = egui::Button::new(save).selected(self.project.has_unsaved());
            if ui.add(button).clicked() {
                self.save(Then::SaveTheRest);
            }
        }
        keys::button(ui, keys, Key::O, "Open", false);
        let current = self.project.options.conditions.name();
        if let Some(preset) = panels::choice(ui, ["Conditions", current], panels::PRESETS) {
            self.project.options.conditions = preset;
            self.refresh();
        }
    }

    fn copy_link(&mut self) -> Result<(), InputError> {
        // The link leaves out the command's usual values, which are not the workbench's.
        let (options, seed) = (&self.project.options, self.project.seed);
        let usual = MissionOptions::default();
        let is_clean = options.conditions == usual.conditions;
        let link = (self.project.job()?.link()?)
            .with(
                "floor",
                (options.floor == usual.floor).then_some(usual.floor),
            )
            .with("conditions", is_clean.then(|| usual.conditions.name()))
            .with("seed", Some(seed).filter(|&seed| seed > 0));
        self.to_copy = Some((to_share(&link), "the link"));
        Ok(())
    }

    fn robot_tab(&mut self, ui: &mut Ui, keys: &mut Vec<Key>, stage: &mut Stage) {
        if self.project.program().is_some() {
            let panel = Panel::bottom("pins").resizable(false);
            (panel.frame(theme::panel())).show(ui, |ui| self.under_the_robot(ui, keys, stage));
        }
        let pins = stage
            .stream
            .pins
            .until(stage.now().max(TICK_SECONDS))
            .last();
        let pins = pins.filter(|_| self.watching.is_some());
        let level = |pin: Pin| Some(f32::from((*pins?.1.get(usize::from(pin.0))?)?) / 255.0);
        let mut asked = Asked::Nothing;
        parts::centre(ui, 0, |ui| asked = self.robot_editor.show(ui, &level));
        if self.robot_editor.text() != self.settled.0 && is_at_rest(ui) {
            self.settled.0 = self.robot_editor.text().to_owned();
            self.project.write_robot(&self.settled.0);
            self.typed = Some(Stopwatch::start());
        }
        match asked {
            Asked::Nothing => {}
            Asked::Changed => self.run_any_change(),
            Asked::Open => self.ask_to_open("Open a robot file"),
            Asked::Save => self.ask_to_save_as(Thing::Robot),
        }
    }

    /// The pins show their levels at the timeline's cursor.
    fn under_the_robot(&mut self, ui: &mut Ui, keys: &mut Vec<Key>, stage: &mut Stage) {
        if let Some(error) = &self.undrafted {
            let words = match self.has_no_run() || self.has_crashed() {
                true => "It can be drafted once your program runs, so mend that first.",
                false => {
                    "No draft could be made of this program. Pick a kit, and give it your pins."
                }
            };
            (ui.colored_label(theme::GOLD, words)).on_hover_text(printable(&error.message));
        }
        let is_upright = widgets::is_upright(ui.ctx());
        let row = |ui: &mut Ui| {
            let button = egui::Button::new("Draft it from my program");
            if ui.add_enabled(self.drafting.is_none(), button).clicked() {
                self.project.robot.is_chosen = false;
                self.refresh();
            }
            timeline::show(ui, keys, stage);
        };
        if is_upright {
            ui.vertical(row);
        } else {
            ui.horizontal(row);
        }
    }

    pub(super) fn floor_tab(&mut self, ui: &mut Ui) {
        let seed = self.project.seed;
        let site = Site {
            board: built_in_boards()[0].board,
            rules: default(),
            grid: self.project.options.grid,
            hull: (RobotSpec::parse(&self.settled.0).unwrap_or_default()).hull(),
        };
        let mut asked = Asked::Nothing;
        parts::centre(ui, 0, |ui| asked = self.floor_editor.show(ui, site, seed));
        if *self.floor_editor.source() != self.settled.1 && is_at_rest(ui) {
            self.settled.1 = self.floor_editor.source().clone();
            self.project.write_floor(&self.settled.1);
            self.typed = Some(Stopwatch::start());
        }
        match asked {
            Asked::Nothing => {}
            Asked::Changed => self.run_any_change(),
            Asked::Open => self.ask_to_open("Open a course, a maze or a picture"),
            Asked::Save if let FloorSource::Named(name) = self.floor_editor.source() => {
                (self.notices).push(format!("This floor is built in: --floor {name} gives it."));
            }
            Asked::Save => self.ask_to_save_as(Thing::Floor),
        }
    }

    pub(super) fn ask_to_save_as(&mut self, thing: Thing) {
        let saved = self.save_as(thing, Then::Nothing);
        self.tell_if_wrong(saved);
    }

    fn obey(&mut self, key: Key, desk: &mut Desk) {
        let stage = &mut *desk.stage;
        let step = |stage: &mut Stage, seconds: f64| {
            let to = stage.now().min(stage.stream.end) + seconds;
            stage.playback.pause_at(to.min(stage.stream.end));
        };
        match key {
            _ if let Some(index) = TAB_KEYS.iter().position(|&known| known == key) => {
                self.tab = Tab::ALL[index];
            }
            Key::O => self.ask_to_open("Open your program"),
            Key::G => match &mut self.counting {
                Some(counting) if counting.odds.is_running() => counting.odds.stop(),
                _ => {
                    self.count(USUAL_RUNS, None);
                    self.tab = Tab::Odds;
                }
            },
            Key::F => self.watch_next_failure(),
            Key::Y => self.ask_for_command(),
            Key::H | Key::F1 | Key::Questionmark => keys::obey(desk, key),
            // The editors have uses of their own for these.
            Key::Escape if matches!(self.tab, Tab::Robot | Tab::Floor) && !stage.look.help => {}
            Key::Escape => keys::obey(desk, key),
            Key::Space | Key::Plus | Key::Minus if self.tab == Tab::Robot => keys::obey(desk, key),
            Key::S if matches!(self.tab, Tab::Robot | Tab::Watch) => step(stage, STEP_SECONDS),
            _ if self.tab != Tab::Watch => {}
            Key::ArrowRight => step(stage, STEP_SECONDS),
            Key::ArrowLeft => step(stage, -STEP_SECONDS),
            Key::Period => step(stage, TICK_SECONDS),
            Key::Comma => step(stage, -TICK_SECONDS),
            Key::R | Key::N if self.watching.is_some() => {
                self.project.seed = self.project.seed.wrapping_add((key == Key::N).into());
                self.watch(Watching::start(self.job.clone(), self.project.seed, false));
            }
            key => keys::obey(desk, key),
        }
    }
}
