//! The title, which offers the games, and the pause menu.

use bevy_egui::egui::{self, Ui};

use super::Desk;
use super::rows::row;
use crate::app::cave::bindings::Control;
use crate::app::cave::intents::Intent;
use crate::app::cave::menu::Nudge;
use crate::app::cave::{Mode, Play};
use crate::app::kit::icons::Icon;
use crate::app::kit::widgets::muted;
use crate::app::kit::{theme, widgets};
use crate::app::shell::Screen;
use crate::cave::expedition::LEGS;
use crate::cave::{Game, Grade, Hazard, Map, stars};
use crate::text::quoted;

const LESSONS: [(Hazard, &str, &str); 3] = [
    (
        Hazard::Wumpus,
        "Green haze and snoring: the wumpus is next door.",
        "Shoot it from afar. A miss wakes it, and it may eat you.",
    ),
    (
        Hazard::Pit,
        "Dust and wind: a pit is next door.",
        "There are two, and they have no bottom.",
    ),
    (
        Hazard::Bats,
        "Shadows and wings: bats are next door.",
        "There are two colonies, and they will drop you anywhere.",
    ),
];

fn name_of(map: &Map) -> String {
    match map.name() {
        None => "dodecahedron".to_owned(),
        Some("mobius") => "Möbius strip".to_owned(),
        Some("beads") => "string of beads".to_owned(),
        Some("yob") => "Yob's numbers".to_owned(),
        Some(name) => quoted(name.rsplit(['/', '\\']).next().unwrap_or(name), 13).replace('`', ""),
    }
}

/// A newcomer who has asked for no hunt and no cave starts on the expedition, which teaches.
pub(super) fn first_row(play: &Play) -> usize {
    let has_asked = play.is_chosen || play.caves[0].name().is_some();
    usize::from(play.session.save().is_a_newcomers() && !has_asked)
}

pub(super) fn title(ui: &mut Ui, desk: &mut Desk) {
    widgets::bold(ui, "Hunt the Wumpus", 44.0, theme::GOLD);
    muted(
        ui,
        "Three tunnels leave every room. You sense the wumpus, pits and bats from one tunnel away, but never which tunnel.",
    );
    ui.add_space(4.0);
    if desk.play.is_chosen {
        let verb = if desk.play.hunt().outcome().is_some() {
            "Back to the review"
        } else if !desk.play.hunt().turns().is_empty() {
            "Carry on"
        } else {
            "Light the torch"
        };
        desk.offer(
            ui,
            row(verb).about(&desk.play.session.title()),
            Intent::Resume,
        );
    }

    let grade = desk.play.grade;
    let mut about = format!("One arrow, and never a guess. {}", grade.describe());
    if let Some(tally) = desk.play.session.save().fair_hunts {
        about += &format!("\nYou have won {} of {}.", tally.won, tally.played);
    }
    match desk.row(ui, row("Fair hunt").about(&about).dial(grade.name())) {
        Some(Nudge::Accept) => drop(desk.intents.write(Intent::Begin(Game::Fair(grade)))),
        Some(nudge) => {
            let grades = Grade::ALL.len();
            let step = if nudge == Nudge::More { 1 } else { grades - 1 };
            desk.play.grade = Grade::ALL[(grade as usize + step) % grades];
        }
        None => {}
    }

    let (save, today) = (desk.play.session.save(), desk.play.session.today());
    let progress = match (
        save.expedition
            .as_ref()
            .filter(|expedition| !expedition.is_finished()),
        save.best_expedition,
    ) {
        (Some(expedition), _) => format!("hunt {} of {}", expedition.stage() + 1, LEGS.len()),
        (None, Some(best)) => format!("best: {best} ★"),
        (None, None) => "new here? start with this".to_owned(),
    };
    let daily = save
        .daily
        .0
        .get(&today)
        .map_or_else(|| today.to_string(), |score| stars(score.stars));
    let about = "Twelve hunts through four shapes of cave, from a first lesson to expert, with gold to spend.";
    desk.offer(
        ui,
        row("Expedition").about(about).note(&progress),
        Intent::Begin(Game::Expedition),
    );
    desk.offer(
        ui,
        row("Daily hunt")
            .about("The same for everyone, with streaks and a result to share.")
            .note(&daily),
        Intent::Open(Mode::Daily),
    );
    desk.offer(
        ui,
        row("1973").about("Gregory Yob's game, as it was: five arrows, and luck."),
        Intent::Begin(Game::Classic(None)),
    );

    let is_narrow = ui.available_width() < 400.0;
    match desk.row(
        ui,
        row(if is_narrow {
            "Cave"
        } else {
            "Cave for fair hunts and 1973"
        })
        .dial(&name_of(&desk.play.caves[0])),
    ) {
        Some(Nudge::Less) => desk.play.caves.rotate_right(1),
        Some(_) => desk.play.caves.rotate_left(1),
        None => {}
    }
    desk.offer(ui, row("Settings"), Intent::Open(Mode::Settings));
    if desk.row(ui, row("Leave the cave")) == Some(Nudge::Accept) {
        desk.next_screen.set(Screen::Home);
    }
}

pub(super) fn pause(ui: &mut Ui, desk: &mut Desk) {
    widgets::bold(ui, "Paused", 30.0, theme::TEXT);
    desk.offer(
        ui,
        row("Back to the hunt")
            .about(&desk.play.session.title())
            .note(desk.menu_key()),
        Intent::Resume,
    );
    // A hunt that counts cannot be tried out first.
    if matches!(desk.play.session.game(), Game::Classic(_) | Game::Fair(_)) {
        desk.offer(
            ui,
            row("Start over").note(&format!("seed {}", desk.play.hunt().seed())),
            Intent::Replay,
        );
        desk.offer(ui, row("New hunt"), Intent::Next);
    }
    desk.offer_to_share(ui);
    desk.offer(ui, row("Settings"), Intent::Open(Mode::Settings));
    desk.offer(ui, row("All the games"), Intent::Open(Mode::Title));
    ui.add_space(4.0);
    for (hazard, sign, meaning) in LESSONS {
        ui.horizontal(|ui| {
            Icon::from(hazard).show(ui, 30.0);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.colored_label(Icon::from(hazard).colour(), sign);
                muted(ui, meaning);
            });
        });
    }
    if !widgets::has_keys(ui.ctx()) {
        muted(
            ui,
            "Swipe to look round, and tap a tunnel to take it. Marks and arrows are on the map.",
        );
        return;
    }
    let names = |controls: &[Control]| {
        controls
            .iter()
            .map(|&control| desk.name_of(control))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let walk = if desk.hands.on_pad {
        "Sticks".to_owned()
    } else {
        names(&[
            Control::Forward,
            Control::Left,
            Control::Back,
            Control::Right,
        ])
    };
    egui::Grid::new("controls")
        .min_row_height(20.0)
        .show(ui, |ui| {
            for (keys, does) in [
                (walk, "Walk, and look round."),
                (
                    names(&Control::TUNNELS),
                    "Take the left, middle or right tunnel.",
                ),
                (
                    names(&[Control::Map]),
                    "The map, for marking hazards and for shooting.",
                ),
            ] {
                widgets::key_cap(ui, &keys);
                muted(ui, does);
                ui.end_row();
            }
        });
}
