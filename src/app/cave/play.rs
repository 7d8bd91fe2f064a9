//! The hunt as the player has been shown it so far: turns are taken at once, and acted out after.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::layout::{Lane, Layout, Node};
use super::scenes::{Act, Scene};
use crate::cave::sound::Sound;
use crate::cave::{
    Advice, Ending, Game, Grade, Happening, Hazard, Hints, Hunt, Known, LONGEST_SHOT, Launch, Map,
    Mark, Notebook, Proofs, Room, Session, Turn, TurnReport,
};

const CAPTION_SECONDS: f32 = 5.0;

/// What follows from all that has been sensed.
pub(super) struct Lore {
    pub book: Notebook,
    pub hints: Hints,
    pub proofs: Proofs,
    pub advice: Advice,
}

impl Lore {
    fn of(session: &Session) -> Self {
        let (hunt, hints) = (session.hunt(), Hints::new(session.hunt()));
        Self {
            book: Notebook::of(hunt.map(), hunt.journal()),
            proofs: Proofs::exact(&hints),
            advice: session.advice(&hints),
            hints,
        }
    }
}

#[derive(Resource)]
pub(super) struct Play {
    pub session: Session,
    pub layout: Layout,
    pub lore: Lore,
    pub room: Room,
    pub warnings: Vec<Hazard>,
    pub glitters: bool,
    pub scene: Option<Scene>,
    /// Words for the player, and the seconds that they have left.
    pub caption: Option<(String, f32)>,
    /// The rooms that the next arrow is aimed through.
    pub aim: Vec<Room>,
    /// An aim that could come home, and is shot if it is asked for again.
    pub warned_of: Option<Vec<Room>>,
    /// The rooms still to be walked through, on the way to one chosen on the map.
    pub itinerary: VecDeque<Room>,
    /// Crabbot's advice and the odds are on show.
    pub asks: bool,
    /// The turns of Crabbot's own hunt that are still to be shown.
    pub par: VecDeque<Advice>,
    /// To be played, each once.
    pub sounds: Vec<Sound>,
    /// The player chose this hunt, or has set foot in it.
    pub is_chosen: bool,
    /// For the hunts that the title offers: the caves, with the chosen one first, and the grade.
    pub caves: VecDeque<Map>,
    pub grade: Grade,
    /// How many of the journal's events have been acted out, and how many reported.
    shown: usize,
    reported: usize,
    on_turn: Option<fn(&TurnReport)>,
}

impl Play {
    pub fn new(session: Session, launch: &Launch) -> Self {
        let built_in = ["rings", "mobius", "torus", "beads", "yob"].map(Map::built_in);
        let others = built_in.into_iter().filter(|map| *map != launch.map);
        let mut play = Self {
            layout: Layout::of(session.hunt().map()),
            lore: Lore::of(&session),
            room: session.hunt().room(),
            grade: if let Game::Fair(grade) = session.game() {
                grade
            } else {
                Grade::Easy
            },
            session,
            warnings: Vec::new(),
            glitters: false,
            scene: None,
            caption: None,
            aim: Vec::new(),
            warned_of: None,
            itinerary: default(),
            asks: false,
            par: default(),
            sounds: Vec::new(),
            is_chosen: launch.choice.is_some(),
            caves: [launch.map.clone()].into_iter().chain(others).collect(),
            shown: 0,
            reported: 0,
            on_turn: launch.on_turn,
        };
        play.take_up();
        play
    }

    /// Shows the session's hunt from where it stands: its start, or where it was saved.
    pub fn take_up(&mut self) {
        if self.layout.map != *self.hunt().map() {
            self.layout = Layout::of(self.hunt().map());
        }
        (self.room, self.lore) = (self.hunt().room(), Lore::of(&self.session));
        (self.scene, self.caption, self.asks) = (None, None, false);
        self.shown = self.hunt().journal().len() - 1;
        self.reported = self.shown;
        self.aim.clear();
        self.itinerary.clear();
    }

    pub fn hunt(&self) -> &Hunt {
        self.session.hunt()
    }

    pub fn node(&self) -> Node {
        self.layout.node(self.room)
    }

    /// The rooms next door, from left to right for someone who faces this way.
    pub fn exits(&self, facing: Vec3) -> [Room; 3] {
        self.layout
            .left_to_right(self.node(), facing)
            .map(|lane| self.layout.map.room(lane.to))
    }

    /// The rooms that the arrow could fly on to, in the order of the keys 1 to 3.
    pub fn next_hops(&self) -> [Room; 3] {
        self.hunt()
            .map()
            .tunnels(self.aim.last().copied().unwrap_or(self.room))
    }

    pub fn lane_to(&self, room: Room) -> Lane<'_> {
        self.layout.lane(self.node(), self.layout.node(room))
    }

    /// The player starts in its mouth, and faces the other two. A lesson's way on is never behind.
    pub fn first_lane(&self) -> Lane<'_> {
        let [first, second, _] = self.layout.lanes(self.node());
        let way_back = Turn::Walk(self.layout.map.room(first.to));
        match self.session.is_lesson() && self.lore.advice.turn == Some(way_back) {
            true => second,
            false => first,
        }
    }

    /// Whether everything that has happened has been shown.
    pub fn awaits_turn(&self) -> bool {
        self.scene.is_none() && self.shown == self.hunt().journal().len()
    }

    /// What Crabbot says: always in a lesson, and otherwise when asked.
    pub fn advice(&self) -> Option<&Advice> {
        ((self.asks || self.session.is_lesson()) && self.hunt().outcome().is_none())
            .then_some(&self.lore.advice)
    }

    /// Whether the room is proved safe, if the player may be told so.
    pub fn is_ticked(&self, room: Room) -> bool {
        (self.advice().is_some() || self.session.has_chalk()) && self.lore.proofs.is_safe(room)
    }

    /// The caption, but nothing that would give away how a scene ends.
    pub fn caption_now(&self) -> Option<String> {
        let scene = self.scene.as_ref();
        let flight = self.hunt().journal()[..self.shown]
            .last()
            .zip(scene.and_then(Scene::rooms_flown));
        if let Some((Happening::Shot(hops), flown)) = flight {
            let rooms: String = hops[..flown]
                .iter()
                .map(|hop| {
                    format!(
                        " → {}{}",
                        hop.room,
                        if hop.astray { " (astray)" } else { "" }
                    )
                })
                .collect();
            return Some(format!("The arrow flies{rooms}"));
        }
        let caption = self
            .caption
            .as_ref()
            .filter(|_| !scene.is_some_and(Scene::is_meeting));
        caption.map(|(words, _)| words.clone())
    }

    pub fn say(&mut self, words: impl ToString) {
        self.caption = Some((words.to_string(), CAPTION_SECONDS));
    }

    /// Aims on through this room, by a shortest way that spares the archer if it is not next in line.
    pub fn aim_at(&mut self, room: Room) {
        let (map, from) = (
            self.hunt().map(),
            self.aim.last().copied().unwrap_or(self.room),
        );
        let just_left = self.aim.iter().nth_back(1).copied();
        let way = map.route_by(from, room, |through| {
            through != self.room && Some(through) != just_left
        });
        let aim = [&self.aim[..], way.as_ref().map_or(&[room], |way| &way[1..])].concat();
        match self.hunt().check_aim(&aim) {
            Ok(()) => (self.aim, self.caption) = (aim, None),
            Err(_) if aim.len() > LONGEST_SHOT => self.say(format!(
                "Room {room} is out of range: an arrow flies through {LONGEST_SHOT} rooms at most."
            )),
            Err(refusal) => self.say(refusal),
        }
    }

    /// The way to a room by rooms that have been visited, without the first.
    pub fn known_way_to(&self, room: Room) -> Option<Vec<Room>> {
        let way = self.hunt().map().route_by(self.room, room, |through| {
            self.lore.book.has_visited(through)
        });
        way.filter(|way| way.len() > 1)
            .map(|mut way| way.split_off(1))
    }

    /// Whether a walk there could meet nothing: a stench may have come to a room since it was visited.
    pub fn is_trodden(&self, room: Room) -> bool {
        let way = self.known_way_to(room);
        self.lore.book.has_visited(room) && way.is_some_and(|way| !self.may_hide_wumpus(way[0]))
    }

    /// The room that an errand leads on to, if it is known to be safe.
    pub fn retraces(&self, errand: Option<[Node; 2]>) -> Option<Room> {
        let next = self.layout.map.room(errand?[1]);
        (next != self.room && self.lore.book.is_settled(next)).then_some(next)
    }

    /// Takes at once the part of the itinerary that goes by rooms known to be safe. Gives the last room left.
    pub fn retrace(&mut self) -> Option<Room> {
        let mut left = None;
        while let Some(&next) = self.itinerary.front()
            && self.lore.book.is_settled(next)
            && self.awaits_turn()
            && self.take(&Turn::Walk(next))
        {
            self.itinerary.pop_front();
            left = Some(self.room);
            self.next_act();
            self.report();
        }
        left
    }

    /// Of a visited room next door.
    fn may_hide_wumpus(&self, room: Room) -> bool {
        let known = self.lore.book.rooms.get(&room);
        self.warnings.contains(&Hazard::Wumpus)
            && matches!(known, Some(Known::Visited { stale: true, .. }))
    }

    /// Whether the turn was taken. If not, the player is told why.
    pub fn take(&mut self, turn: &Turn) -> bool {
        (self.session.news, self.warned_of) = (None, None);
        let taken = self.session.take(turn);
        // A biscuit pays for one turn's hint.
        self.asks &= self.session.is_hint_paid_for();
        taken.map_err(|refusal| self.say(refusal)).is_ok()
    }

    pub fn mark_on(&self, room: Room) -> Option<Mark> {
        self.session.marks().get(&room).copied()
    }

    pub fn mark(&mut self, room: Room, mark: Option<Mark>) {
        match self.session.mark(&[room], mark) {
            Ok(()) => self.lore.advice = self.session.advice(&self.lore.hints),
            Err(refusal) => self.say(refusal),
        }
        self.sounds.push(Sound::Click);
    }

    pub fn cue_par(&mut self) {
        self.par = self.session.commentary().into();
        self.room = self.hunt().start().player;
    }

    /// The next act of Crabbot's own hunt. Each room is shown with the warnings that it had there.
    pub fn next_of_par(&mut self) -> Option<Act> {
        let step = self.par.pop_front()?;
        let node = |room: &Room| self.layout.node(*room);
        let (here, turn) = (self.node(), step.turn?);
        let act = match &turn {
            Turn::Walk(to) => Act::Lead([here, node(to)], true),
            Turn::Shoot(aim) if !step.words.is_empty() => Act::Lead([here, node(&aim[0])], false),
            Turn::Shoot(aim) => {
                let last = aim
                    .iter()
                    .position(|&room| room == self.hunt().start().wumpus)?;
                return Some(Act::Flight {
                    route: [here]
                        .into_iter()
                        .chain(aim[..=last].iter().map(node))
                        .collect(),
                    kills: true,
                });
            }
        };
        if matches!(turn, Turn::Shoot(_)) {
            self.par.push_front(Advice {
                turn: Some(turn),
                mark: None,
                words: String::new(),
            });
        }
        (self.warnings, self.glitters) = (
            self.hunt().start().warnings(self.hunt().map(), self.room),
            false,
        );
        self.say(step.words);
        Some(act)
    }

    /// Takes in the journal's events until one needs acting out.
    pub fn next_act(&mut self) -> Option<Act> {
        while let Some(event) = self.hunt().journal().get(self.shown).cloned() {
            self.shown += 1;
            if let Some(act) = self.show(&event) {
                return Some(act);
            }
        }
        None
    }

    /// Whether a turn has just been shown to its end.
    pub fn report(&mut self) -> bool {
        let is_news = self.awaits_turn() && self.reported < self.shown;
        if is_news {
            self.on_turn
                .inspect(|report| report(&self.hunt().status(self.reported)));
            self.reported = self.shown;
        }
        is_news
    }

    fn show(&mut self, event: &Happening) -> Option<Act> {
        if let Some(story) = event.story() {
            self.say(story);
        }
        let (here, outcome) = (self.node(), self.hunt().outcome());
        let layout = self.layout.clone();
        let nodes = |rooms: Vec<Room>| rooms.into_iter().map(|room| layout.node(room)).collect();
        if let Happening::Ended(ending) = *event {
            self.lore.book = Notebook::of(self.hunt().map(), self.hunt().journal());
            self.sounds
                .extend((ending != Ending::Eaten).then(|| Sound::from(ending)));
        }
        match *event {
            Happening::Walked(room) => {
                (self.room, self.caption, self.glitters) = (room, None, false);
                self.warnings.clear();
                self.aim.clear();
                None
            }
            Happening::Sensed(_, ref warnings) => {
                self.warnings.clone_from(warnings);
                (self.glitters, self.lore) = (self.hunt().glitters(), Lore::of(&self.session));
                self.sounds.extend(self.advice().map(|_| Sound::Chirp));
                if (self.itinerary.front()).is_some_and(|&next| self.may_hide_wumpus(next)) {
                    self.itinerary.clear();
                    self.say(
                        "You stop. The wumpus has moved since you came this way, and it is near.",
                    );
                }
                None
            }
            Happening::Carried { from, to } => {
                self.room = to;
                Some(Act::Carry(nodes(self.hunt().map().route(from, to))))
            }
            Happening::Roped { back, .. } => {
                self.room = back;
                Some(Act::Fall {
                    room: here,
                    saved_to: Some(layout.node(back)),
                })
            }
            Happening::Shot(ref hops) => {
                let rooms = [self.room]
                    .into_iter()
                    .chain(hops.iter().map(|hop| hop.room));
                Some(Act::Flight {
                    route: nodes(rooms.collect()),
                    kills: outcome == Some(Ending::Won),
                })
            }
            Happening::FoundGold => Some(Act::Treasure(here)),
            Happening::WumpusFled(_) => Some(Act::Meeting {
                room: here,
                eats: false,
            }),
            Happening::Ended(Ending::Eaten) => Some(Act::Meeting {
                room: here,
                eats: true,
            }),
            Happening::Ended(Ending::Pit) => Some(Act::Fall {
                room: here,
                saved_to: None,
            }),
            Happening::Ended(Ending::ShotSelf | Ending::NoArrows) => Some(Act::Collapse),
            Happening::Ended(Ending::Won) | Happening::Missed | Happening::Glittered(_) => None,
        }
    }
}
