//! The simulator's own panels and keys.

use bevy::prelude::*;
use bevy_egui::egui::{Key, Ui};

use super::{Faults, Simulator, editor};
use crate::app::arena::panels::keys::{self, Help};
use crate::app::arena::panels::{
    self, Desk, PRESETS, headline, journal, lesson, plots, readings, senses, timeline, viewport,
};
use crate::app::arena::stage::{Quiz, Stage};
use crate::app::kit::{theme, widgets};
use crate::app::shell::to_share;
use crate::arena::{Rules, built_in_boards};
use crate::host::{self, Activity, Control, PilotSpec};
use crate::mind::AgentKind;
use crate::text::printable;

const HELP: &Help = &[
    ("R", "Restart"),
    ("N", "A new random board"),
    ("B", "The next built-in board"),
    ("E", "Edit, save or open a board"),
    ("A", "The next agent"),
    ("D", "Clean, demo-day or worn conditions"),
    ("F", "Set each fault, and choose the robot"),
    ("Y", "Copy what makes this run again"),
    ("M", "Play by hand"),
    ("Q", "A quiz: which squares are safe?"),
];

const QUIZ_HELP: &Help = &[
    ("Click", "Choose a square; once marked, see why"),
    ("Enter", "Mark the answer, and go on"),
    ("← →", "The last question, the next"),
    ("R N B", "Restart, a new board, a built-in one"),
    ("A", "The next agent"),
    ("Y", "Copy what gives a friend this question"),
    ("C", "Orbit, follow or overhead camera"),
    ("Q Esc", "Leave the quiz"),
];

/// A task with no board has no use for these.
const BOARD_KEYS: [Key; 5] = [Key::N, Key::B, Key::E, Key::M, Key::Q];

pub(super) fn show(mut desk: Desk, mut simulator: ResMut<Simulator>) -> Result {
    let (mut ui, mut pressed) = desk.open()?;
    let (ui, keys, simulator) = (&mut ui, &mut pressed, &mut *simulator);
    if simulator.editor.is_some() {
        editor::show(ui, keys, &mut desk, simulator);
    } else {
        let mut change = None;
        desk.top_bar(ui, |ui| change = mission_choices(ui, simulator));
        match (&mut simulator.by_hand, desk.stage.look.quiz) {
            (Some(play), _) => play.show(ui, keys, &mut desk),
            (_, Some(quiz)) => ask(ui, keys, &mut desk, quiz),
            _ => change = watch(ui, keys, &mut desk, simulator).or(change),
        }
        trouble(ui, simulator, &desk.stage);
        if let Some(change) = change {
            simulator.ask_for(&mut desk.stage, change);
        }
    }
    for key in pressed {
        if simulator.editor.is_some() {
            editor::obey(key, &mut desk, simulator);
        } else if let Some(play) = &mut simulator.by_hand
            && ![Key::R, Key::N, Key::B, Key::M, Key::Y].contains(&key)
        {
            play.obey(key, &mut desk);
        } else if !lesson::obey(&mut desk.stage, key) {
            obey(key, &mut desk, simulator);
        }
    }
    Ok(())
}

fn ask(ui: &mut Ui, keys: &mut Vec<Key>, desk: &mut Desk, quiz: Quiz) {
    panels::bottom_bar(ui, |ui| {
        panels::button_row(ui, |ui| {
            let camera = format!("Camera: {}", desk.rig.viewpoint.name());
            for (key, text) in [
                (Key::ArrowLeft, "Back"),
                (Key::S, "Skip"),
                (Key::N, "New board"),
                (Key::C, &camera),
                (Key::Q, "Leave the quiz"),
            ] {
                keys::button(ui, keys, key, text, false);
            }
            keys::share_button(ui, keys);
            keys::help_button(ui, keys, &desk.stage);
        });
    });
    panels::side_panel(ui, |ui| {
        senses::show(ui, &desk.stage.moment);
        lesson::explanation(ui, &desk.stage);
        panels::scrolling(ui, |ui| lesson::quiz_panel(ui, keys, &desk.stage, quiz));
    });
    viewport::show(ui, desk);
    keys::help_in_columns(ui, &mut desk.stage, &[("The quiz", QUIZ_HELP)]);
}

fn watch(
    ui: &mut Ui,
    keys: &mut Vec<Key>,
    desk: &mut Desk,
    simulator: &mut Simulator,
) -> Option<Control> {
    let has_board = desk.stage.has_board();
    panels::bottom_bar(ui, |ui| {
        timeline::show(ui, keys, &mut desk.stage);
        panels::button_row(ui, |ui| {
            for (key, text) in [
                (Key::R, "Restart"),
                (Key::N, "New board"),
                (Key::M, "Play"),
                (Key::Q, "Quiz"),
                (Key::E, "Edit"),
                (Key::F, "Faults"),
            ] {
                let lit = key == Key::F && simulator.faults.is_some();
                if has_board || !BOARD_KEYS.contains(&key) {
                    keys::button(ui, keys, key, text, lit);
                }
            }
            keys::share_button(ui, keys);
            keys::view_buttons(ui, keys, &desk.stage, desk.rig.viewpoint);
        });
    });
    let mut change = None;
    panels::side_panel(ui, |ui| {
        if let Some(faults) = &mut simulator.faults {
            return change = faults.show(ui, &simulator.controls);
        }
        if has_board {
            senses::show(ui, &desk.stage.moment);
            lesson::explanation(ui, &desk.stage);
        }
        readings::show(ui, &desk.stage);
        ui.add_space(2.0);
        verdict(ui, simulator, &mut desk.stage);
        journal::show(ui, &mut desk.stage, false);
    });
    plots::show(ui, &desk.stage);
    viewport::show(ui, desk);
    keys::help(ui, &mut desk.stage, "Simulator", HELP);
    change
}

fn obey(key: Key, desk: &mut Desk, simulator: &mut Simulator) {
    let stage = &mut *desk.stage;
    match key {
        _ if !stage.has_board() && BOARD_KEYS.contains(&key) => {}
        Key::F => simulator.faults = simulator.faults.take().xor(Some(Faults::default())),
        Key::Escape if simulator.faults.is_some() && !stage.look.help => simulator.faults = None,
        Key::Y => share(desk, simulator),
        Key::R => simulator.restart(stage),
        Key::N => simulator.ask_for(stage, Control::NewBoard),
        Key::B => simulator.ask_for(stage, Control::NextBoard),
        Key::A => simulator.ask_for(stage, Control::NextPilot),
        Key::D => simulator.ask_for(stage, Control::NextPreset),
        Key::M => simulator.toggle_by_hand(stage),
        Key::Q => lesson::toggle_quiz(stage),
        Key::E => simulator.edit(stage, simulator.controls.mission().board),
        key => keys::obey(desk, key),
    }
}

fn share(desk: &mut Desk, simulator: &Simulator) {
    let activity = match simulator.activity(&desk.stage) {
        // The moves would give the board away.
        Activity::ByHand(_) => Activity::ByHand(String::new()),
        activity => activity,
    };
    let invocation = simulator.controls.invocation(&activity);
    match invocation.as_ref().map(to_share) {
        Some(text) => desk.copy(text, host::page().map_or("the command", |_| "the link")),
        None => (desk.stage).announce("This run needs your own files, so share those."),
    }
}

/// Laid out from the right.
fn mission_choices(ui: &mut Ui, simulator: &Simulator) -> Option<Control> {
    let controls = &simulator.controls;
    let current = PRESETS
        .iter()
        .find(|option| Some(option.0) == controls.preset());
    let conditions = panels::choice(
        ui,
        ["Conditions", current.map_or("your own", |option| option.1)],
        PRESETS,
    );

    let rule_sets = Rules::ALL.map(|rules| (rules, rules.name, rules.about));
    let rules = panels::choice(ui, ["Rules", controls.mission().rules.name], rule_sets);

    let boards = built_in_boards()
        .into_iter()
        .map(|known| (known.board, known.name, known.about));
    let board = panels::choice(ui, ["Board", &controls.board_name()], boards);

    let pilots = controls.pilots().into_iter().map(|pilot| {
        let about = match pilot {
            PilotSpec::Agent(AgentKind::Classic) => "The 2008 robot's procedure",
            PilotSpec::Agent(AgentKind::Safe) => "Never takes a risk",
            PilotSpec::Agent(AgentKind::Bold) => "Gambles when it must",
            _ => "From the command line",
        };
        let name = pilot.name();
        (pilot, name, about)
    });
    let choose = || panels::choice(ui, ["Agent", controls.pilot().name()], pilots);
    let pilot = simulator.by_hand.is_none().then(choose).flatten();

    (conditions.map(Control::Preset))
        .or(rules.map(Control::Rules))
        .or(board.map(Control::Board))
        .or(pilot.map(Control::Pilot))
}

/// How the run ended, once the cursor has got there.
fn verdict(ui: &mut Ui, simulator: &Simulator, stage: &mut Stage) {
    let (Some(Ok(summary)), Some(_)) = (simulator.result(), stage.moment.ended) else {
        return;
    };
    let (account, sim_seconds, trace_hash) =
        (&summary.account, summary.sim_seconds, &summary.trace_hash);
    let (headline, colour) = headline(summary.outcome, account.cause);
    panels::card(ui, colour, |ui| {
        widgets::bold(ui, headline, 26.0, colour);
        let plan = account.on_plan.map_or(
            "",
            |on_plan| if on_plan { ", on plan" } else { ", off plan" },
        );
        let mut words = format!("{} in {sim_seconds:.1} s{plan}", account.progress);
        words[..1].make_ascii_uppercase();
        ui.label(words);
        if let Some(cause) = account.cause {
            ui.label(format!("Cause: {}", cause.describe()));
        }
        if let Some(seconds) = account.went_wrong_at
            && ui
                .link(format!("It first went wrong at {seconds:.1} s"))
                .clicked()
        {
            stage.playback.pause_at(seconds);
        }
        widgets::muted(ui, format!("Trace {trace_hash}"));
    });
}

fn trouble(ui: &Ui, simulator: &Simulator, stage: &Stage) {
    let message = match simulator.result() {
        _ if simulator.by_hand.is_some() => None,
        Some(Err(error)) => Some(error.to_string()),
        // The faults have taken the verdict's place.
        Some(Ok(summary)) if simulator.faults.is_some() && stage.moment.ended.is_some() => {
            let cause = summary
                .account
                .cause
                .map(|cause| format!(". Cause: {}", cause.describe()));
            let remarks = summary.remarks().map(|remarks| format!("\n{remarks}"));
            Some(format!(
                "{}{}.{}",
                headline(summary.outcome, summary.account.cause).0,
                cause.unwrap_or_default(),
                remarks.unwrap_or_default()
            ))
        }
        Some(Ok(summary)) => summary.remarks().filter(|_| stage.moment.ended.is_some()),
        None if simulator.is_stalled(stage) => Some(format!(
            "Waiting for {}…",
            simulator.controls.pilot().name()
        )),
        None => None,
    };
    if let Some(message) = message {
        viewport::banner(ui, |ui| {
            for line in message.lines().take(12) {
                ui.colored_label(theme::GOLD, printable(line));
            }
        });
    }
}
