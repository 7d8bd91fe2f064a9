//! What the player wants done, whether by a key, a gamepad or a click, and the doing of it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::bindings::{Control, Press};
use super::chart::Chart;
use super::menu::{Menu, Nudge};
use super::walker::Walker;
use super::{Mode, Play, Settings};
use crate::cave::expedition::Ware;
use crate::cave::sound::Sound;
use crate::cave::{Choice, Game, Mark, Room, Turn};

#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub(super) enum Intent {
    /// Go to the hunt, or to its review if it is over.
    Resume,
    Open(Mode),
    Nudge(Nudge),
    Skip,
    Walk(Room),
    /// Walk there by rooms that have been visited.
    Travel(Room),
    Aim(Room),
    TakeBackAim,
    Shoot,
    /// Pencil the next mark in turn.
    NextMark(Room),
    /// Pencil this mark, or rub it out if it is there.
    Mark(Room, Mark),
    /// Take a pencil in hand, or with none the bow.
    Hold(Option<Mark>),
    /// Show this step of Crabbot's proof, or with none the review.
    Explain(Option<usize>),
    /// Move the map's cursor this way.
    Point(Vec2),
    ToggleFlat,
    ToggleHints,
    TogglePanels,
    Begin(Game),
    Next,
    Replay,
    Buy(Ware),
}

/// All that an intent may change.
#[derive(SystemParam)]
pub(super) struct Table<'w, 's> {
    pub play: ResMut<'w, Play>,
    pub mode: ResMut<'w, Mode>,
    pub menu: ResMut<'w, Menu>,
    pub settings: ResMut<'w, Settings>,
    chart: ResMut<'w, Chart>,
    walker: Single<'w, 's, (&'static mut Walker, &'static mut Transform)>,
}

impl Table<'_, '_> {
    /// `ahead` is the room whose tunnel the player is looking at.
    pub fn meaning(&self, press: Press, ahead: Option<Room>) -> Option<Intent> {
        use GamepadButton::{DPadDown, DPadLeft, DPadRight, DPadUp, East, South, Start};
        use {KeyCode::*, Press::*};
        let (play, mode) = (&*self.play, *self.mode);
        let is = |control| self.settings.keys.means(press, control);
        let tunnel = Control::TUNNELS.into_iter().position(is);
        let mark = Control::MARKS
            .into_iter()
            .position(is)
            .map(|index| Mark::ALL[index]);
        let way = match press {
            Key(ArrowUp) | Pad(DPadUp) => Some((Nudge::Up, Vec2::Y)),
            Key(ArrowDown) | Pad(DPadDown) => Some((Nudge::Down, Vec2::NEG_Y)),
            Key(ArrowLeft) | Pad(DPadLeft) => Some((Nudge::Less, Vec2::NEG_X)),
            Key(ArrowRight) | Pad(DPadRight) => Some((Nudge::More, Vec2::X)),
            _ => None,
        };
        let chosen = self.chart.chosen(&play.aim);
        Some(match (mode, press) {
            (Mode::Exploring, Key(Escape) | Pad(Start)) => Intent::Open(Mode::Paused),
            (Mode::Watching, Key(Escape) | Pad(Start))
            | (Mode::Chart, Key(Escape) | Pad(Start)) => Intent::Resume,
            (Mode::Exploring | Mode::Watching, _) if is(Control::Skip) => Intent::Skip,
            (Mode::Exploring | Mode::Chart, _) if is(Control::Hints) => Intent::ToggleHints,
            (Mode::Exploring, _) if is(Control::Map) => Intent::Open(Mode::Chart),
            (Mode::Exploring, _) if is(Control::Panels) => Intent::TogglePanels,
            (Mode::Exploring, Pad(South)) => Intent::Walk(ahead?),
            (Mode::Exploring, _) => Intent::Walk(play.exits(self.walker.0.facing)[tunnel?]),
            (Mode::Watching, _) => return None,

            (Mode::Chart | Mode::Ended, _) if is(Control::Flatten) => Intent::ToggleFlat,
            (Mode::Chart, Pad(East)) if play.aim.is_empty() => Intent::Resume,
            (Mode::Chart, _) if is(Control::Map) => Intent::Resume,
            (Mode::Chart, _) if is(Control::Undo) => Intent::TakeBackAim,
            (Mode::Chart, _) if is(Control::Shoot) => Intent::Shoot,
            (Mode::Chart, _) if is(Control::Go) => Intent::Travel(chosen?),
            (Mode::Chart, _) if is(Control::Mark) => Intent::NextMark(chosen?),
            (Mode::Chart, _) if mark.is_some() => match self.chart.pointed_at {
                Some(room) => Intent::Mark(room, mark?),
                None => Intent::Hold(mark.filter(|_| mark != self.chart.pencil)),
            },
            (Mode::Chart, Pad(South)) => Intent::Aim(chosen?),
            (Mode::Chart, _) => match way {
                Some((_, way)) => Intent::Point(way),
                None => Intent::Aim(play.next_hops()[tunnel?]),
            },

            (Mode::Ended, Key(Escape) | Pad(Start | East)) if self.chart.step.is_some() => {
                Intent::Explain(None)
            }
            (Mode::Ended, Key(KeyE)) => Intent::Explain(Some(0)),
            (Mode::Ended, Key(KeyR)) => Intent::Replay,
            (Mode::Ended, Key(KeyN)) => Intent::Next,
            (Mode::Ended, Key(KeyP)) => Intent::Open(Mode::Watching),
            // Whoever is skipping the last scene must not also leave the review.
            (Mode::Ended, Key(Space) | Pad(East)) => return None,
            (Mode::Paused, Key(Escape) | Pad(Start | East)) => Intent::Resume,
            (Mode::Keys, Key(Escape) | Pad(Start | East)) => Intent::Open(Mode::Settings),
            (Mode::Settings, Key(Escape) | Pad(Start | East)) => {
                Intent::Open(self.menu.opened_from?)
            }
            (_, Key(Escape) | Pad(Start | East)) => Intent::Open(Mode::Title),
            (_, Key(Enter | NumpadEnter | Space) | Pad(South)) => Intent::Nudge(Nudge::Accept),
            _ => Intent::Nudge(way?.0),
        })
    }

    pub fn obey(&mut self, intent: Intent) {
        self.menu.rebinding = None;
        let play = &mut *self.play;
        if matches!(intent, Intent::Begin(_) | Intent::Next) {
            // It has been read on the page that is being left.
            play.session.news = None;
        }
        match intent {
            Intent::Resume if *self.mode == Mode::Watching => (play.par, play.scene) = default(),
            Intent::Resume => {
                let is_over = play.hunt().outcome().is_some() && play.awaits_turn();
                (*self.mode, play.is_chosen) = (
                    if is_over {
                        Mode::Ended
                    } else {
                        Mode::Exploring
                    },
                    true,
                );
            }
            Intent::Open(Mode::Chart) if play.awaits_turn() => {
                (*self.mode, play.caption) = (Mode::Chart, None);
                self.chart.open(
                    &play.layout,
                    play.node(),
                    self.walker.0.facing,
                    self.settings.flat_map,
                );
            }
            Intent::Open(Mode::Watching)
                if play
                    .session
                    .review()
                    .is_some_and(|review| review.par.is_some()) =>
            {
                play.cue_par();
                *self.mode = Mode::Watching;
            }
            Intent::Open(Mode::Chart | Mode::Watching) => {}
            Intent::Open(page) => {
                if matches!(*self.mode, Mode::Title | Mode::Paused) {
                    self.menu.opened_from = Some(*self.mode);
                }
                *self.mode = page;
            }
            Intent::Nudge(nudge) => {
                self.menu.nudge = Some(nudge);
                play.sounds.push(Sound::Click);
            }
            Intent::Skip if *self.mode == Mode::Exploring && play.awaits_turn() => self.hurry(),
            Intent::Skip => play.scene.iter_mut().for_each(|scene| scene.skip()),
            Intent::Walk(room)
                if play.awaits_turn() && play.hunt().map().joins(play.room, room) =>
            {
                play.itinerary.clear();
                self.walker.0.errand = Some([play.node(), play.layout.node(room)]);
            }
            Intent::Walk(_) => {}
            Intent::Travel(room) => match play.known_way_to(room) {
                Some(way) => {
                    (play.itinerary, play.aim, self.walker.0.errand, *self.mode) =
                        (way.into(), Vec::new(), None, Mode::Exploring)
                }
                None if room == play.room => {}
                None => play.say(format!(
                    "No way to room {room} leads only through rooms that you have visited."
                )),
            },
            Intent::Aim(room) if play.aim.last() != Some(&room) => {
                play.aim_at(room);
                play.sounds.push(Sound::Click);
            }
            Intent::Aim(_) | Intent::TakeBackAim => {
                play.aim.pop();
                play.caption = None;
            }
            Intent::Shoot
                if play.hunt().may_come_home(&play.aim)
                    && play.warned_of.as_ref() != Some(&play.aim) =>
            {
                play.warned_of = Some(play.aim.clone());
                play.say("Shoot again if you mean it.");
            }
            Intent::Shoot => {
                let shot = Turn::Shoot(std::mem::take(&mut play.aim));
                if play.take(&shot) {
                    (*self.mode, self.walker.0.errand) = (Mode::Exploring, None);
                }
            }
            Intent::NextMark(room) => {
                let exits = play.hunt().map().tunnels(room);
                play.mark(room, play.lore.book.mark_after(play.mark_on(room), exits));
            }
            Intent::Mark(room, mark) => {
                play.mark(room, (play.mark_on(room) != Some(mark)).then_some(mark));
            }
            Intent::Hold(pencil) => self.chart.pencil = pencil,
            Intent::Explain(step) => (self.chart.step, self.menu.row) = (step, 0),
            Intent::Point(way) => self.chart.move_cursor(&play.layout, play.room, way),
            Intent::TogglePanels => self.menu.bare_in = self.menu.bare_in.xor(Some(play.room)),
            Intent::ToggleFlat => self.settings.flat_map ^= true,
            Intent::ToggleHints => {
                play.asks ^= true;
                if play.asks {
                    play.session.note_hint();
                }
                play.sounds.extend(play.asks.then_some(Sound::Chirp));
            }
            Intent::Begin(game) => {
                let begun = play.session.start(Choice::new(game, &play.caves[0]));
                self.set_out(begun.map_err(|error| error.to_string()), true);
            }
            Intent::Next if play.session.farewell().is_some() => *self.mode = Mode::Title,
            Intent::Next => {
                let begun = play.session.next();
                self.set_out(begun.map_err(|error| error.to_string()), true);
            }
            Intent::Buy(ware) => {
                let bought = play.session.buy(ware);
                play.sounds.extend(bought.is_ok().then_some(Sound::Coins));
                self.set_out(bought, true);
            }
            Intent::Replay => {
                play.session.replay();
                self.set_out(Ok(()), false);
            }
        }
    }

    /// Skips a walk back by visited rooms. The tunnel to a new room is still walked, so that one can turn back.
    fn hurry(&mut self) {
        let play = &mut *self.play;
        let Some(next) = play.retraces(self.walker.0.errand) else {
            return;
        };
        play.itinerary.push_front(next);
        if let Some(left) = play.retrace() {
            let eye = play.lane_to(left).viewpoint();
            (*self.walker.0, *self.walker.1) = Walker::standing(&play.layout, eye);
        }
    }

    /// Stands the player in the hunt that the session has just begun, or says why it has not.
    fn set_out(&mut self, begun: Result<(), String>, by_way_of_camp: bool) {
        let play = &mut *self.play;
        if let Err(problem) = begun {
            play.session.news = Some(problem);
            return;
        }
        play.is_chosen = true;
        *self.mode = if by_way_of_camp && play.session.game() == Game::Expedition {
            Mode::Camp
        } else {
            Mode::Exploring
        };
        self.take_up();
    }

    /// Stands the player where the session's hunt stands.
    pub fn take_up(&mut self) {
        self.play.take_up();
        (*self.walker.0, *self.walker.1) =
            Walker::standing(&self.play.layout, self.play.first_lane().viewpoint());
    }
}
