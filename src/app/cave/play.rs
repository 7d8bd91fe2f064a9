//! The hunt as the player has been shown it so far: turns are taken at once, and acted out after.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::Frame;
use super::chart::Chart;
use super::frame::Touring;
use super::layout::{self, Lane, ROOM_RADIUS};
use super::scenes::{Act, Cue, Scene};
use super::settings::Settings;
use super::walker::Walker;
use crate::app::shell::Screen;
use crate::cave::solid::Vertex;
use crate::cave::{
    Ending, Happening, Hazard, Hints, Hunt, Launch, Room, Session, Turn, TurnReport,
};

const CAPTION_SECONDS: f32 = 5.0;

pub(super) fn plugin(app: &mut App) {
    let turn = (
        notice_arrival.run_if(not(resource_exists::<Touring>)),
        act_out_the_turn,
        show_state_in_title,
    );
    app.init_resource::<Cue>()
        .add_systems(OnEnter(Screen::Cave), spawn_walker)
        .add_systems(Update, turn.chain().in_set(Frame::Play));
}

#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Title,
    Exploring,
    Chart,
    Paused,
    Ended,
}

impl Mode {
    /// The map covers the whole window.
    pub fn shows_map(self) -> bool {
        matches!(self, Self::Chart | Self::Ended)
    }
}

/// What the player has pencilled on a room of the map.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Safe,
    Suspect(Hazard),
}

#[derive(Resource)]
pub(super) struct Play {
    pub session: Session,
    pub hints: Hints,
    pub room: Room,
    pub warnings: Vec<Hazard>,
    pub scene: Option<Scene>,
    /// Words for the player, and the seconds that they have left.
    pub caption: Option<(String, f32)>,
    /// The rooms that the next arrow is aimed through.
    pub aim: Vec<Room>,
    pub marks: BTreeMap<Room, Mark>,
    /// How many of the journal's events have been acted out, and how many reported.
    shown: usize,
    reported: usize,
    on_turn: Option<fn(&TurnReport)>,
}

impl Play {
    pub fn new(session: Session, launch: &Launch) -> Self {
        let hunt = session.hunt();
        Self {
            hints: Hints::new(hunt),
            room: hunt.room(),
            session,
            warnings: Vec::new(),
            scene: None,
            caption: None,
            aim: Vec::new(),
            marks: default(),
            shown: 0,
            reported: 0,
            on_turn: launch.on_turn,
        }
    }

    /// Starts again, once `restart` has reset the hunt.
    pub fn start_again(&mut self, restart: fn(&mut Session)) {
        restart(&mut self.session);
        self.room = self.hunt().room();
        (self.scene, self.caption) = (None, None);
        (self.shown, self.reported) = (0, 0);
        self.aim.clear();
        self.marks.clear();
    }

    pub fn hunt(&self) -> &Hunt {
        self.session.hunt()
    }

    pub fn vertex(&self) -> Vertex {
        self.vertex_of(self.room)
    }

    pub fn vertex_of(&self, room: Room) -> Vertex {
        layout::vertex_of(self.hunt().map(), room)
    }

    /// The rooms next door, in the order of the keys 1 to 3.
    pub fn exits(&self) -> [Room; 3] {
        self.hunt().map().tunnels(self.room)
    }

    /// The rooms that the arrow could fly on to, in the order of the keys 1 to 3.
    pub fn next_hops(&self) -> [Room; 3] {
        self.hunt()
            .map()
            .tunnels(self.aim.last().copied().unwrap_or(self.room))
    }

    pub fn lane_to(&self, room: Room) -> Lane {
        Lane::new(self.vertex(), self.vertex_of(room))
    }

    /// Where the player stands at the start.
    pub fn opening_view(&self) -> Transform {
        self.lane_to(self.exits()[0]).viewpoint()
    }

    /// Whether everything that has happened has been shown.
    pub fn awaits_turn(&self) -> bool {
        self.scene.is_none() && self.shown == self.hunt().journal().len()
    }

    /// The caption, unless it would give away how a meeting with the wumpus ends.
    pub fn caption_now(&self) -> Option<&str> {
        let suspense = self.scene.as_ref().is_some_and(Scene::is_meeting);
        let caption = self.caption.as_ref().filter(|_| !suspense);
        caption.map(|(words, _)| words.as_str())
    }

    pub fn say(&mut self, words: impl ToString) {
        self.caption = Some((words.to_string(), CAPTION_SECONDS));
    }

    /// Takes in the next event, and returns the act that shows it, if it needs one.
    fn show(&mut self, event: &Happening) -> Option<Act> {
        if let Some(story) = event.story() {
            self.say(story);
        }
        let (here, outcome) = (self.vertex(), self.hunt().outcome());
        let vertices = |rooms: Vec<Room>| rooms.iter().map(|&room| self.vertex_of(room)).collect();
        match *event {
            Happening::Walked(room) => {
                self.room = room;
                self.warnings.clear();
                self.caption = None;
                self.aim.clear();
                None
            }
            Happening::Sensed(_, ref warnings) => {
                self.warnings.clone_from(warnings);
                self.hints = Hints::new(self.hunt());
                None
            }
            Happening::Carried { from, to } => {
                let route = vertices(self.hunt().map().route(from, to));
                self.room = to;
                Some(Act::Carry(route))
            }
            Happening::Shot(ref hops) => {
                let rooms = [self.room]
                    .into_iter()
                    .chain(hops.iter().map(|hop| hop.room));
                let route = vertices(rooms.collect());
                Some(Act::Flight {
                    route,
                    kills: outcome == Some(Ending::Won),
                })
            }
            Happening::WumpusFled(_) => Some(Act::Meeting {
                room: here,
                eats: false,
            }),
            Happening::Ended(Ending::Eaten) => Some(Act::Meeting {
                room: here,
                eats: true,
            }),
            Happening::Ended(Ending::Pit) => Some(Act::Fall(here)),
            Happening::Ended(Ending::ShotSelf | Ending::NoArrows) => Some(Act::Collapse),
            Happening::Ended(Ending::Won)
            | Happening::Missed
            | Happening::Glittered(_)
            | Happening::FoundGold
            | Happening::Roped { .. } => None,
        }
    }
}

fn spawn_walker(mut commands: Commands, play: Res<Play>) {
    commands.spawn((
        Walker::bundle(play.opening_view()),
        DespawnOnExit(Screen::Cave),
    ));
}

/// A move is made by passing under the far mouth of a tunnel; until then one can turn back.
fn notice_arrival(mut play: ResMut<Play>, body: Single<&Transform, With<Walker>>) {
    let is_reached = |&room: &Room| {
        layout::ground_distance(body.translation, layout::centre(play.vertex_of(room)))
            < ROOM_RADIUS
    };
    if play.awaits_turn()
        && let Some(room) = play.exits().into_iter().find(is_reached)
        && let Err(refusal) = play.session.take(&Turn::Walk(room))
    {
        play.say(refusal);
    }
}

fn act_out_the_turn(
    (time, settings, clock): (Res<Time>, Res<Settings>, Res<super::Ambience>),
    (mut play, mut mode, mut cue): (ResMut<Play>, ResMut<Mode>, ResMut<Cue>),
    mut chart: ResMut<Chart>,
    walker: Single<(&mut Walker, &mut Transform)>,
) {
    let (mut walker, mut body) = walker.into_inner();
    let play = &mut *play;
    let seconds = if *mode == Mode::Exploring {
        time.delta_secs()
    } else {
        0.0
    };
    if let Some(scene) = &mut play.scene {
        scene.elapsed += seconds;
    } else if let Some((_, left)) = &mut play.caption {
        *left -= seconds;
    }
    play.caption.take_if(|(_, left)| *left <= 0.0);
    if let Some(scene) = play.scene.take_if(|scene| scene.is_over())
        && let Some(eye) = scene.leaves_player_at()
    {
        walker.stand_at(eye, &mut body);
    }
    while play.scene.is_none()
        && let Some(event) = play.hunt().journal().get(play.shown).cloned()
    {
        play.shown += 1;
        play.scene = play
            .show(&event)
            .map(|act| Scene::new(act, walker.eye(&body, 1.0)));
    }

    if play.awaits_turn() && play.reported < play.shown {
        if let Some(report) = play.on_turn {
            report(&play.hunt().status(play.reported));
        }
        play.reported = play.shown;
        if play.hunt().outcome().is_some() {
            *mode = Mode::Ended;
            chart.turn_to(play.vertex(), walker.eye(&body, 1.0));
            chart.flat = true;
        }
    }
    walker.held = *mode != Mode::Exploring || play.scene.is_some();
    *cue = match &play.scene {
        Some(scene) => scene.cue(settings.reduced_motion),
        None if *mode == Mode::Title => Cue::portrait(play.lane_to(play.exits()[0]), clock.seconds),
        None => Cue {
            empty_handed: mode.shows_map(),
            ..default()
        },
    };
}

fn show_state_in_title(
    play: Res<Play>,
    mode: Res<Mode>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    let state = match *mode {
        Mode::Title => "Hunt the Wumpus".to_owned(),
        Mode::Exploring if play.awaits_turn() => format!("room {}", play.room),
        Mode::Exploring => "...".to_owned(),
        Mode::Chart => "map".to_owned(),
        Mode::Paused => "paused".to_owned(),
        Mode::Ended if play.hunt().outcome() == Some(Ending::Won) => "you win".to_owned(),
        Mode::Ended => "you lose".to_owned(),
    };
    let title = format!("{} - {state}", Screen::Cave.title());
    if window.title != title {
        window.title = title;
    }
}
