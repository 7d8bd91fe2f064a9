//! Playing by hand. There is no physics: the moves are turned into the records that a robot would make.

use bevy_egui::egui::{Color32, CursorIcon, Key, Response, Sense, Ui};

use crate::app::arena::panels::keys::Help;
use crate::app::arena::panels::{self, Desk, keys, lesson, senses, viewport};
use crate::app::arena::stage::{FINALE_SECONDS, Marks, Stage};
use crate::app::kit::{theme, widgets};
use crate::arena::{Action, Direction, Game, Outcome, Percept, Square};
use crate::mind::{Gesture, Hand, Lapse};
use crate::robot::{Pose, wrap_degrees};
use crate::sim::Mission;
use crate::telemetry::{Event, PoseSource, Record, Setup};

/// How long each action is shown for.
const STEP_SECONDS: f64 = 0.4;
const TURN_SECONDS: f64 = 0.14;
const SHOT_SECONDS: f64 = 0.9;

const HELP: &Help = &[
    ("← ↑ ↓ →", "Go that way"),
    ("F", "Shoot, and then an arrow key"),
    ("G", "Grab the gold, if the rules need it"),
    ("L", "Leave, from home"),
    ("U", "Undo, even a death"),
    ("O", "Show the odds"),
    ("Click", "Why a square is safe, or not"),
    ("Enter", "At the end, step through your gambles"),
    ("R N B", "Restart, a new board, a built-in one"),
    ("Y", "Copy what gives a friend this board"),
    ("C", "Orbit, follow or overhead camera"),
    ("M", "Watch the agent"),
];

pub(super) struct ByHand {
    pub hand: Hand,
    setup: Setup,
    /// The time at the start, and after each gesture.
    times: Vec<f64>,
    is_aiming: bool,
    refusal: Option<&'static str>,
    /// Which lapse the board has been wound back to.
    pub reviewed: Option<usize>,
}

impl ByHand {
    pub fn begin(hand: Hand, mission: &Mission, stage: &mut Stage) -> Self {
        let so_far = hand.gestures.len();
        let mut play = Self {
            hand,
            setup: mission.setup(),
            times: Vec::new(),
            is_aiming: false,
            refusal: None,
            reviewed: None,
        };
        (stage.look.marks, stage.look.quiz) = (Marks::Sensed, None);
        play.tell(stage, so_far);
        play
    }

    /// Gives the stage the whole game afresh, and plays it from after this many gestures.
    fn tell(&mut self, stage: &mut Stage, from: usize) {
        let is_over = self.hand.game.outcome.is_some();
        // Until the end, the stage is not told what the player may not see.
        let setup = Setup {
            board: self.setup.board.filter(|_| is_over),
            size: if is_over {
                self.setup.size
            } else {
                self.hand.knowledge.largest_size()
            },
            ..self.setup
        };
        let records;
        (records, self.times) = story(&self.hand, &setup);
        stage.begin(setup);
        stage.receive(records);
        stage.end = stage.stream.end + if is_over { FINALE_SECONDS } else { 0.0 };
        stage.playback.seek(self.times[from]);
        self.reviewed = None;
    }

    fn play(&mut self, stage: &mut Stage, gesture: Gesture) {
        let before = self.hand.gestures.len();
        self.refusal = self.hand.play(gesture).err();
        if self.refusal.is_none() {
            self.tell(stage, before);
        }
    }

    fn review(&mut self, stage: &mut Stage, index: usize) {
        if let Some(lapse) = self.hand.lapses().get(index) {
            stage.playback.pause_at(self.times[lapse.after]);
            (stage.look.marks, stage.look.explained) = (Marks::Frontier, Some(lapse.square));
            self.reviewed = Some(index);
        }
    }

    pub fn obey(&mut self, key: Key, desk: &mut Desk) {
        let stage = &mut *desk.stage;
        let arrows = [
            Key::ArrowUp,
            Key::ArrowRight,
            Key::ArrowDown,
            Key::ArrowLeft,
        ];
        let was_aiming = std::mem::take(&mut self.is_aiming);
        self.refusal = None;
        match (key, arrows.iter().position(|&arrow| arrow == key)) {
            (_, Some(way)) => {
                let action = if was_aiming {
                    Action::Shoot
                } else {
                    Action::Forward
                };
                self.play(stage, Gesture::Toward(Direction::ALL[way], action));
            }
            (Key::F, _) if self.hand.game.has_arrow => self.is_aiming = !was_aiming,
            (Key::F, _) => self.play(stage, Gesture::Act(Action::Shoot)),
            (Key::G, _) => self.play(stage, Gesture::Act(Action::Grab)),
            (Key::L, _) => self.play(stage, Gesture::Act(Action::Climb)),
            (Key::U | Key::Backspace, _) => {
                if self.hand.game.outcome.is_some() {
                    stage.look.marks = Marks::Sensed;
                }
                self.hand.undo();
                self.tell(stage, self.hand.gestures.len());
            }
            (Key::Enter, _) if self.hand.game.outcome.is_some() => {
                let next = self.reviewed.map_or(0, |index| index + 1);
                self.review(stage, next % self.hand.lapses().len().max(1));
            }
            (Key::O, _) if stage.look.marks == Marks::Sensed => stage.look.marks = Marks::Frontier,
            (Key::O, _) => stage.look.marks = Marks::Sensed,
            (Key::Escape, _) if was_aiming => {}
            (Key::C | Key::Escape | Key::H | Key::F1 | Key::Questionmark, _) => {
                keys::obey(desk, key)
            }
            _ => {}
        }
    }

    pub fn show(&mut self, ui: &mut Ui, keys: &mut Vec<Key>, desk: &mut Desk) {
        let game = &self.hand.game;
        panels::bottom_bar(ui, |ui| {
            panels::button_row(ui, |ui| {
                keys::button(ui, keys, Key::F, "Shoot", self.is_aiming);
                if game.rules.must_grab {
                    keys::button(ui, keys, Key::G, "Grab", game.percept().has(Percept::GOLD));
                }
                keys::button(
                    ui,
                    keys,
                    Key::L,
                    "Leave",
                    game.has_gold && game.at == Square::HOME && game.outcome.is_none(),
                );
                keys::button(ui, keys, Key::U, "Undo", false);
                keys::button(
                    ui,
                    keys,
                    Key::O,
                    "Show the odds",
                    desk.stage.look.marks != Marks::Sensed,
                );
                let camera = format!("Camera: {}", desk.rig.viewpoint.name());
                for (key, text) in [
                    (Key::R, "Restart"),
                    (Key::N, "New board"),
                    (Key::C, &camera),
                    (Key::M, "Watch the agent"),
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
            ui.add_space(6.0);
            panels::scrolling(ui, |ui| match self.hand.game.outcome {
                Some(outcome) => self.show_review(ui, keys, &mut desk.stage, outcome),
                None => self.show_prompt(ui, keys),
            });
        });
        viewport::show(ui, desk);
        keys::help_in_columns(ui, &mut desk.stage, &[("Playing by hand", HELP)]);
    }

    fn show_prompt(&self, ui: &mut Ui, keys: &mut Vec<Key>) {
        let game = &self.hand.game;
        let (title, colour) = match game.has_gold {
            _ if self.is_aiming => ("Shoot which way?", theme::WUMPUS),
            true => ("Take the gold home", theme::GOLD),
            false => ("Find the gold", theme::TEXT),
        };
        widgets::bold(ui, title, 24.0, colour);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (key, cap, way) in [
                (Key::ArrowLeft, "←", "west"),
                (Key::ArrowUp, "↑", "north"),
                (Key::ArrowDown, "↓", "south"),
                (Key::ArrowRight, "→", "east"),
            ] {
                keys.extend(
                    widgets::key_button(ui, cap, way, false)
                        .clicked()
                        .then_some(key),
                );
            }
        });
        panels::card(ui, theme::OUTLINE, |ui| {
            let sensed = format!("At {} you sense {}.", game.at, game.percept().describe());
            widgets::bold(ui, &sensed, 18.0, theme::TEXT);
            widgets::muted(ui, format!("Score {}", game.score()));
        });
        if let Some(refusal) = self.refusal {
            ui.colored_label(theme::GOLD, refusal);
        }
        widgets::muted(
            ui,
            "A breeze means a pit next door, and a stench the wumpus. For a hint, click a square.",
        );
        if !game.rules.size_is_told {
            widgets::muted(
                ui,
                "The board may be smaller than it looks. A bump shows where it ends.",
            );
        }
    }

    fn show_review(
        &mut self,
        ui: &mut Ui,
        keys: &mut Vec<Key>,
        stage: &mut Stage,
        outcome: Outcome,
    ) {
        let lapses = self.hand.lapses();
        // A lapse has the panel to itself while the why card takes room from it.
        let reviewed = self.reviewed.filter(|_| stage.look.explained.is_some());
        if let Some(index) = reviewed {
            lapse_card(ui, &lapses[index], theme::ACCENT);
            ui.horizontal(|ui| {
                if lapses.len() > 1 {
                    keys::button(ui, keys, Key::Enter, "Next", true);
                }
                keys::button(ui, keys, Key::Escape, "The whole game", false);
            });
            return;
        }
        let (title, colour) = panels::headline(outcome, None);
        panels::card(ui, colour, |ui| {
            widgets::bold(ui, title, 26.0, colour);
            ui.label(format!("Score {}", self.hand.game.score()));
            widgets::muted(ui, self.hand.summary());
        });
        if !lapses.is_empty() {
            keys::button(ui, keys, Key::Enter, "See what was provable", true);
        }
        let mut clicked = None;
        for (index, lapse) in lapses.iter().enumerate() {
            let card = lapse_card(ui, lapse, theme::OUTLINE).interact(Sense::click());
            let card = card.on_hover_cursor(CursorIcon::PointingHand);
            clicked = clicked.or(card.clicked().then_some(index));
        }
        if let Some(index) = clicked {
            self.review(stage, index);
        }
    }
}

fn lapse_card(ui: &mut Ui, lapse: &Lapse, edge: Color32) -> Response {
    panels::card(ui, edge, |ui| {
        widgets::muted(ui, lapse.title());
        ui.label(&lapse.text);
    })
}

/// The game as records, and the time at its start and after each gesture.
fn story(hand: &Hand, setup: &Setup) -> (Vec<Record>, Vec<f64>) {
    let mut game = Game::new(hand.game.board, hand.game.rules);
    let (mut records, mut times, mut t) = (Vec::new(), vec![0.0], 0.0);
    let mut say = |t, event| records.push(Record { t, event });
    let pose = |pose: Pose| Event::Pose {
        pose,
        source: PoseSource::Reported,
    };
    let place = |game: &Game| pose(setup.grid.centre(game.at, game.facing));
    let sensed = |game: &Game| Event::Sensed {
        square: game.at,
        percept: game.percept(),
    };
    for event in [place(&game), Event::Entered(game.at), sensed(&game)] {
        say(t, event);
    }
    for actions in &hand.gestures {
        for &action in actions {
            let before = game.clone();
            game.act(action);
            let seconds = match action {
                Action::Forward => STEP_SECONDS,
                Action::Shoot => SHOT_SECONDS,
                _ => TURN_SECONDS,
            };
            if game.shots != before.shots {
                let (from, direction, killed) = (game.at, game.facing, Some(game.wumpus_dead));
                say(
                    t + 0.01,
                    Event::Shot {
                        from,
                        direction,
                        killed,
                    },
                );
            }
            // The stream slides to a pose for as long as it waited for it, so many small steps make a smooth one.
            let [from, to] = [&before, &game].map(|game| setup.grid.centre(game.at, game.facing));
            for share in (1..=16).map(|step| f64::from(step) / 16.0) {
                let eased = share * share * (3.0 - 2.0 * share);
                let between = Pose {
                    x: from.x + (to.x - from.x) * eased,
                    y: from.y + (to.y - from.y) * eased,
                    h: from.h + wrap_degrees(to.h - from.h) * eased,
                };
                say(t + 0.9 * seconds * share, pose(between));
            }
            t += seconds;
            if game.at != before.at {
                say(t, Event::Entered(game.at));
            }
            if game.has_gold && !before.has_gold {
                say(t, Event::GoldTaken);
            }
            say(t, place(&game));
            match game.outcome {
                Some(outcome) => say(
                    t,
                    Event::Ended {
                        outcome,
                        score: game.score(),
                        cause: None,
                    },
                ),
                None => say(t, sensed(&game)),
            }
        }
        times.push(t);
    }
    (records, times)
}
