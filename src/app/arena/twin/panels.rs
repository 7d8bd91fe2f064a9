//! The twin's own panels and keys.

use bevy::prelude::*;
use bevy_egui::egui::{
    Align2, CollapsingHeader, CursorIcon, Key, Label, RichText, ScrollArea, Sense, Ui, vec2,
};

use super::link::{advice, link_controls};
use super::picker::DEMOS;
use super::{Connection, Names, Twin, calibration, on_screen};
use crate::app::arena::Workbench;
use crate::app::arena::panels::keys::{self, Help};
use crate::app::arena::panels::{self, Desk, journal, lesson, plots, senses, timeline, viewport};
use crate::app::arena::stage::Stage;
use crate::app::kit::icons::Icon;
use crate::app::kit::{theme, widgets};
use crate::app::shell::Screen;
use crate::host;
use crate::host::port::Request;
use crate::host::twin::Status;
use crate::robot::{Pose, wrap_degrees};
use crate::telemetry::{Notice, PoseSource};
use crate::text::printable;
use crate::twin::{KeyPrompt, LinkState, Overrides};

/// A pose older than this many seconds is shown as a warning.
const OLD_POSE: f64 = 1.0;

const HELP: &Help = &[
    ("X", "Close, and choose another source"),
    ("U", "Release the port, or take it back"),
    ("K", "Send the key that is due"),
    ("B", "The robot is back at home"),
    ("F", "Take the first pose as home"),
    ("L", "Return to the live picture"),
    ("G", "Go to what first went wrong"),
    ("N", "Say which name is which"),
    ("M", "Calibrate: fit a robot file to this run"),
    ("Y", "Copy the summary"),
];

pub(super) fn show(
    mut desk: Desk,
    mut twin: ResMut<Twin>,
    mut workbench: ResMut<Workbench>,
) -> Result {
    let (mut ui, mut pressed) = desk.open()?;
    let twin = &mut *twin;
    match &twin.link {
        _ if twin.calibrator.is_open => calibration::show(
            &mut ui,
            &mut pressed,
            &mut desk,
            twin,
            workbench.robot_file(),
        ),
        Some(link) => {
            twin.names.catch_up(link);
            follow(&mut ui, &mut pressed, &mut desk, link, &mut twin.names);
        }
        None => choose(&mut ui, &mut pressed, &mut desk, twin),
    }
    for key in pressed {
        if key == Key::T && twin.calibrator.is_open {
            if let Some(robot) = twin.calibrator.fitted_file() {
                workbench.test_with(robot);
                desk.next_screen.set(Screen::Workbench);
            }
            continue;
        }
        if key == Key::M {
            twin.calibrate();
            continue;
        }
        if obey_names(key, twin) {
            continue;
        }
        match &mut twin.link {
            Some(link) if key == Key::D => download(link),
            Some(_) if key == Key::X => {
                twin.disconnect();
                let setup = *desk.stage.setup();
                desk.stage.begin(setup);
            }
            Some(link) if key == Key::F && !link.is_live() => {
                link.config.overrides.frame_start = !link.status.frame_start;
                if let Err(why) = twin.read_again() {
                    desk.stage.announce(why);
                }
            }
            Some(link) => obey(key, &mut desk, link),
            None => obey_picker(key, &mut desk, twin),
        }
    }
    Ok(())
}

/// A recording is whole only once it has stopped.
fn download(link: &mut Connection) {
    if let Some((page, recording)) = host::page().zip(link.status.recording.clone()) {
        link.close();
        page.download(&recording);
    }
}

/// Returns whether the key was one of theirs.
fn obey_names(key: Key, twin: &mut Twin) -> bool {
    let (Some(link), names) = (&twin.link, &mut twin.names) else {
        return false;
    };
    match key {
        Key::N => names.toggle(&link.summary),
        Key::A | Key::W if names.is_open(&link.summary) => {
            let Some(profile) = names.profile() else {
                return true;
            };
            if let Some(file) = (key == Key::W).then(|| names.save(&profile)).flatten() {
                twin.picker.profile.name = file.to_owned();
            }
            let changes = Overrides {
                profile: Some(profile),
                ..default()
            };
            if let Err(why) = twin.change(changes) {
                twin.names.message.get_or_insert(Err(why));
            }
        }
        _ => return false,
    }
    true
}

fn choose(ui: &mut Ui, keys: &mut Vec<Key>, desk: &mut Desk, twin: &mut Twin) {
    desk.top_bar(ui, |ui| {
        widgets::muted(
            ui,
            if twin.opening.is_some() {
                "Opening…"
            } else {
                "Not connected"
            },
        );
    });
    panels::side_panel(ui, |ui| {
        let chosen = ScrollArea::vertical().show(ui, |ui| twin.picker.show(ui, keys));
        if let Some(source) = chosen.inner {
            twin.open(&source);
        }
    });
    viewport::show(ui, desk);
}

fn obey_picker(key: Key, desk: &mut Desk, twin: &mut Twin) {
    if let Some(&(_, demo)) = DEMOS.iter().find(|demo| demo.0 == key) {
        twin.names = Names::default();
        twin.connect(move || Connection::open_demo(demo));
    } else if !twin.choose_source(key) && matches!(key, Key::Escape | Key::C) {
        keys::obey(desk, key);
    }
}

fn follow(ui: &mut Ui, keys: &mut Vec<Key>, desk: &mut Desk, link: &Connection, names: &mut Names) {
    let (status, is_naming) = (&link.status, names.is_open(&link.summary));
    desk.top_bar(ui, |ui| link_controls(ui, keys, link));
    panels::bottom_bar(ui, |ui| {
        timeline::show(ui, keys, &mut desk.stage);
        panels::button_row(ui, |ui| {
            if link.is_live() {
                keys::button(ui, keys, Key::L, "Live", desk.stage.playback.live);
                keys::button(ui, keys, Key::B, "Back at home", false);
            }
            keys::button(ui, keys, Key::N, "Names", is_naming);
            keys::button(ui, keys, Key::M, "Calibrate", false);
            keys::button(ui, keys, Key::F, "Frame = start", status.frame_start);
            keys::button(ui, keys, Key::Y, "Copy summary", false);
            keys::view_buttons(ui, keys, &desk.stage, desk.rig.viewpoint);
        });
    });
    panels::side_panel(ui, |ui| {
        lesson::explanation(ui, &desk.stage);
        if is_naming {
            pose(ui, &desk.stage, status);
            names.show(ui, keys, &link.summary);
        } else {
            above_the_journal(ui, |ui| {
                senses::show(ui, &desk.stage.moment);
                ui.add_space(2.0);
                if let Some(prompt) = status.key.filter(|_| link.is_live()) {
                    remote_control(ui, keys, prompt, status.two_way);
                }
                verdict(ui, keys, link);
                pose(ui, &desk.stage, status);
            });
        }
        journal::show(ui, &mut desk.stage, true);
    });
    plots::show(ui, &desk.stage);
    viewport::show(ui, desk);
    advice(ui, status, &link.summary);
    keys::help(ui, &mut desk.stage, "Twin", HELP);
}

/// What does not fit scrolls. An upright panel does that as a whole.
pub(super) fn above_the_journal(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    if widgets::is_upright(ui.ctx()) {
        ui.scope(contents);
    } else {
        let height = (ui.available_height() - 130.0).max(60.0);
        ScrollArea::vertical().max_height(height).show(ui, contents);
    }
}

fn obey(key: Key, desk: &mut Desk, link: &Connection) {
    let (status, playback) = (&link.status, &mut desk.stage.playback);
    match (key, link.session().filter(|_| link.is_live())) {
        (Key::U, Some(session)) if status.state == LinkState::Released => {
            session.request(Request::TakeBack)
        }
        (Key::U, Some(session)) if status.two_way => session.request(Request::Release),
        (Key::K, Some(session)) if status.two_way => status
            .key
            .iter()
            .for_each(|due| session.request(Request::SendKey(due.percept))),
        (Key::B, _) => link.note(Notice::Home),
        (Key::F, _) => link.note(Notice::Frame {
            start: !status.frame_start,
        }),
        (Key::L | Key::End, Some(_)) => playback.go_live(),
        (Key::Y, _) => desk.copy(link.summary.to_string(), "the summary"),
        (Key::G, _) => link
            .summary
            .first_fault
            .iter()
            .for_each(|fault| playback.pause_at(fault.seconds)),
        _ => keys::obey(desk, key),
    }
}

/// The first fault, or for a run that has ended with none, how much that means.
fn verdict(ui: &mut Ui, keys: &mut Vec<Key>, link: &Connection) {
    let summary = &link.summary;
    let say = |ui: &mut Ui, text: &str| {
        ui.label(RichText::new(on_screen(&printable(text))).size(15.0));
    };
    if let Some(fault) = &summary.first_fault {
        let card = panels::card(ui, theme::DANGER, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.horizontal(|ui| {
                Icon::Warning.show_in(ui, 10.0, theme::DANGER);
                let (cause, seconds) = (fault.cause.describe(), fault.seconds);
                let headline = format!("First fault: {cause}, at {seconds:.1} s");
                widgets::bold(ui, &headline, 18.0, theme::DANGER);
            });
            say(ui, &fault.message);
            let cut = summary.was_cut.then(|| summary.cut_in_words());
            for aside in summary.reboots_in_words().iter().chain(&cut) {
                say(ui, aside);
            }
        });
        let card = card
            .interact(Sense::click())
            .on_hover_cursor(CursorIcon::PointingHand);
        if card.on_hover_text("Go to that moment (G)").clicked() {
            keys.push(Key::G);
        }
    } else if link.status.ended {
        panels::card(ui, theme::RAISED, |ui| {
            say(ui, &summary.headline());
            for note in summary.other_notes() {
                widgets::muted(ui, on_screen(note));
            }
            CollapsingHeader::new("What was checked").show_unindented(ui, |ui| {
                for line in summary.checks() {
                    widgets::muted(ui, on_screen(&line));
                }
            });
        });
    }
}

fn pose(ui: &mut Ui, stage: &Stage, status: &Status) {
    let now = stage.now().min(stage.stream.end);
    let card = panels::card(ui, theme::RAISED, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let Some((arrived, pose, source)) = stage.stream.estimate_at(now) else {
            ui.label("No pose yet");
            return;
        };
        let live_age = status.pose_age.filter(|_| stage.playback.live);
        let age = live_age.map_or(now - arrived, |age| age.as_secs_f64());
        let source = match source {
            PoseSource::Reported => "as reported",
            PoseSource::Encoders => "from encoders",
            PoseSource::Squares => "from squares",
            PoseSource::Motors => "from motor commands",
        };
        let colour = if age > OLD_POSE {
            theme::GOLD
        } else {
            theme::TEXT
        };
        widgets::bold(ui, &format!("Pose {source}, {age:.1} s old"), 16.0, colour);
        let Pose { x, y, h } = pose;
        // Adding zero turns -0 into 0.
        let [x, y, h] = [x, y, wrap_degrees(h)].map(|value| value.round() + 0.0);
        ui.add(
            Label::new(RichText::new(format!("x {x:4} mm   y {y:4} mm   h {h:4}°")).monospace())
                .truncate(),
        );
        if let Some(ghost) = stage.stream.ghost_at(now) {
            let apart = ghost.pose.distance_to(stage.robot().pose);
            let text = format!("The ghost, driven by its commands, is {apart:.0} mm away");
            ui.label(RichText::new(text).size(13.5).color(theme::BREEZE));
        }
    });

    card.on_hover_text(format!(
        "{} samples in {} lines\n{} rejected, {} reboots, {} reconnects",
        status.samples, status.lines, status.rejected, status.reboots, status.reconnects
    ));
}

fn remote_control(ui: &mut Ui, keys: &mut Vec<Key>, prompt: KeyPrompt, can_send: bool) {
    let (square, percept, answered) = (prompt.square, prompt.percept, prompt.answered);
    let (fill, ink) = if answered {
        (theme::OUTLINE, theme::TEXT)
    } else {
        (theme::GOLD, theme::BACKDROP)
    };
    panels::card(
        ui,
        if answered { theme::RAISED } else { theme::GOLD },
        |ui| {
            ui.horizontal(|ui| {
                let (cap, _) = ui.allocate_exact_size(vec2(42.0, 40.0), Sense::hover());
                ui.painter().rect_filled(cap, 8, fill);
                let number = percept.0.to_string();
                widgets::paint_bold(
                    ui.painter(),
                    (cap.center(), Align2::CENTER_CENTER),
                    &number,
                    28.0,
                    ink,
                );
                ui.vertical(|ui| {
                    ui.set_width(ui.available_width() - if can_send { 84.0 } else { 0.0 });
                    ui.spacing_mut().item_spacing.y = 2.0;
                    let order = if answered {
                        format!("Key {number} received")
                    } else {
                        format!("Press {number} on the remote")
                    };
                    widgets::bold(ui, &order, 16.0, theme::TEXT);
                    widgets::muted(ui, format!("On {square}: {}", percept.describe()));
                });
                if can_send {
                    keys::button(ui, keys, Key::K, "Send", !answered);
                }
            });
        },
    );
}
