//! The whole game but for its pictures, with keys and a gamepad to inject.

use std::sync::Arc;
use std::time::Duration;

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::{ButtonState, InputPlugin};
use bevy::state::app::StatesPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy::window::WindowFocused;
use bevy_egui::egui;

use crate::app::cave::chart::Chart;
use crate::app::cave::intents::Intent;
use crate::app::cave::walker::Walker;
use crate::app::cave::*;
use crate::app::kit::theme;
use crate::app::shell::{Address, ToCopy, gamepad_events};
use crate::cave::{Advice, Choice, Manner, Map, Mark, Memory, Placement, Room, Turn};
use crate::host::devices::gamepads::Change;

// An Xbox pad's codes in Linux.
pub const A: u16 = 0x130;
pub const B: u16 = 0x131;
const Y: u16 = 0x134;
const LB: u16 = 0x136;
pub const START: u16 = 0x13b;
const RIGHT_TRIGGER: u8 = 5;
const LEFT: (u8, f32) = (0x10, -1.0);
const RIGHT: (u8, f32) = (0x10, 1.0);
pub const UP: (u8, f32) = (0x11, -1.0);
pub const DOWN: (u8, f32) = (0x11, 1.0);

/// The panels, and what they last showed.
#[derive(Resource)]
pub struct Panels {
    pub context: egui::Context,
    pub size: egui::Vec2,
    words: String,
    /// Each text, with its middle.
    places: Vec<(String, egui::Pos2)>,
    events: Vec<egui::Event>,
    pub copied: Option<String>,
}

fn draw_panels(mut panels: ResMut<Panels>, mut desk: ui::Desk) {
    let screen_rect = Some(egui::Rect::from_min_size(
        egui::Pos2::ZERO,
        panels.size / panels.context.zoom_factor(),
    ));
    let events = std::mem::take(&mut panels.events);
    let mut output = panels.context.run_ui(
        egui::RawInput {
            screen_rect,
            events,
            ..default()
        },
        |ui| ui::show(ui.ctx(), &mut desk),
    );
    output.textures_delta.clear();
    panels.words.clear();
    panels.places.clear();
    for clipped in &output.shapes {
        if let egui::Shape::Text(text) = &clipped.shape {
            panels.words += &format!("{}\n", text.galley.text());
            let middle = text.pos + text.galley.rect.center().to_vec2();
            panels.places.push((text.galley.text().to_owned(), middle));
        }
    }
}

fn copy(mut wanted: MessageReader<ToCopy>, mut panels: ResMut<Panels>) {
    if let Some(wanted) = wanted.read().last() {
        panels.copied = Some(wanted.text.clone());
    }
}

pub struct Rig {
    pub app: App,
    pub shelf: Arc<Memory>,
    pad: Entity,
}

impl Rig {
    /// On the title; or with a set-up, in the first room of that 1973 hunt.
    pub fn new(setup: Option<&str>) -> Self {
        let map = Map::default();
        let choice = setup.map(|setup| Choice {
            seed: Some(1),
            ..Choice::new(Game::Classic(Placement::parse(setup, &map).ok()), &map)
        });
        let launch = Launch {
            skip_title: setup.is_some(),
            choice,
            ..default()
        };
        let context = egui::Context::default();
        theme::apply(&context);
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, InputPlugin, StatesPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                100,
            )))
            .insert_resource(Panels {
                context,
                size: egui::vec2(1280.0, 720.0),
                words: String::new(),
                places: Vec::new(),
                events: Vec::new(),
                copied: None,
            })
            .insert_state(Screen::Cave)
            .init_resource::<Settings>()
            .init_resource::<Address>()
            .add_message::<ToCopy>()
            .add_message::<WindowFocused>()
            .add_systems(PostUpdate, (draw_panels, copy).chain());
        let shelf = Arc::new(Memory::default());
        add_play(
            &mut app,
            &launch,
            Session::new(shelf.clone(), launch.first_choice()).unwrap(),
        );
        app.edit_schedule(FixedUpdate, |schedule| {
            schedule.set_executor(bevy::ecs::schedule::SingleThreadedExecutor::new());
        });
        let pad = app.world_mut().spawn(Gamepad::default()).id();
        let mut rig = Self { app, shelf, pad };
        rig.frames(3);
        rig
    }

    pub fn get<Part: Resource>(&self) -> &Part {
        self.app.world().resource()
    }

    pub fn play(&self) -> &Play {
        self.get()
    }

    pub fn mode(&self) -> Mode {
        *self.get()
    }

    pub fn shows(&self, words: &str) -> bool {
        self.get::<Panels>().words.contains(words)
    }

    pub fn eye(&mut self) -> Transform {
        let world = self.app.world_mut();
        let (walker, body) = world
            .query::<(&Walker, &Transform)>()
            .single(world)
            .unwrap();
        walker.eye(body, 1.0)
    }

    pub fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.app.update());
    }

    pub fn until(&mut self, done: impl Fn(&Self) -> bool) {
        for _ in 0..900 {
            self.app.update();
            if done(self) {
                return self.frames(1);
            }
        }
        panic!(
            "still waiting, with this on show:\n{}",
            self.get::<Panels>().words
        );
    }

    pub fn key(&mut self, key_code: KeyCode, state: ButtonState) {
        let key = KeyboardInput {
            key_code,
            state,
            logical_key: Key::Dead(None),
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        };
        self.app.world_mut().write_message(key);
    }

    /// All within one frame, as on a slow machine.
    pub fn type_keys(&mut self, keys: &[KeyCode]) {
        for &key in keys {
            self.key(key, ButtonState::Pressed);
            self.key(key, ButtonState::Released);
        }
        self.frames(keys.len() + 2);
    }

    pub fn hold(&mut self, key: KeyCode, frames: usize) {
        self.key(key, ButtonState::Pressed);
        self.frames(frames);
        self.key(key, ButtonState::Released);
        self.frames(4);
    }

    pub fn tilt(&mut self, code: u8, value: f32) {
        self.app
            .world_mut()
            .write_message_batch(gamepad_events(self.pad, Change::Axis { code, value }));
        self.frames(1);
    }

    pub fn flick(&mut self, (code, value): (u8, f32)) {
        [value, 0.0]
            .into_iter()
            .for_each(|value| self.tilt(code, value));
    }

    pub fn press(&mut self, code: u16) {
        for pressed in [true, false] {
            self.app
                .world_mut()
                .write_message_batch(gamepad_events(self.pad, Change::Button { code, pressed }));
            self.frames(1);
        }
    }

    /// On the first text that is just this, and with no pause between the clicks.
    pub fn click(&mut self, text: &str, times: usize) {
        self.click_with(egui::PointerButton::Primary, text, times);
    }

    pub fn click_with(&mut self, button: egui::PointerButton, text: &str, times: usize) {
        // Long enough for no earlier click to count towards a double one.
        self.frames(40);
        let places = &self.get::<Panels>().places;
        let pos = places.iter().find(|place| place.0 == text).expect(text).1;
        let button = |pressed| egui::Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: default(),
        };
        let clicks = [true, false].repeat(times).into_iter().map(button);
        for event in [egui::Event::PointerMoved(pos)].into_iter().chain(clicks) {
            self.app
                .world_mut()
                .resource_mut::<Panels>()
                .events
                .push(event);
            self.frames(1);
        }
        self.frames(3);
    }

    pub fn want(&mut self, intent: Intent) {
        self.app.world_mut().write_message(intent);
        self.frames(2);
    }

    /// Does as a lesson says, and otherwise takes the first sure shot, with nothing but the gamepad.
    pub fn win_by_pad(&mut self) {
        loop {
            let play = self.play();
            let advice = match play.session.is_lesson() {
                true => play.lore.advice.clone(),
                false => Advice::new(play.hunt(), &play.lore.hints, Manner::Brisk),
            };
            if let Some((hazard, room)) = advice.mark {
                self.press(Y);
                self.ways_to(room)
                    .into_iter()
                    .for_each(|way| self.flick(way));
                (0..Mark::ALL.len()).for_each(|_| {
                    if self.play().mark_on(room) != Some(Mark::Suspect(hazard)) {
                        self.press(LB);
                    }
                });
                assert_eq!(self.play().mark_on(room), Some(Mark::Suspect(hazard)));
                self.press(Y);
                continue;
            }
            match advice.turn.unwrap() {
                Turn::Walk(room) => {
                    let facing = *self.eye().forward();
                    let exit = self
                        .play()
                        .exits(facing)
                        .iter()
                        .position(|&exit| exit == room)
                        .unwrap();
                    self.flick([LEFT, DOWN, RIGHT][exit]);
                    self.until(|rig| rig.play().room == room && rig.play().awaits_turn());
                }
                Turn::Shoot(aim) => {
                    self.press(Y);
                    for &room in &aim {
                        for way in self.ways_to(room) {
                            self.flick(way);
                        }
                        self.press(A);
                    }
                    assert_eq!(self.play().aim, aim);
                    self.flick((RIGHT_TRIGGER, 1.0));
                    self.press(B);
                    return self.until(|rig| rig.mode() == Mode::Ended);
                }
            }
        }
    }

    /// The presses that take the map's cursor to a room.
    fn ways_to(&self, goal: Room) -> Vec<(u8, f32)> {
        let (layout, mut chart) = (&self.play().layout, Chart::default());
        chart.flatten(true, 9.0);
        let mut found = vec![(
            self.get::<Chart>().pointed_at.unwrap_or(self.play().room),
            Vec::new(),
        )];
        for index in 0.. {
            let (room, ways) = found[index].clone();
            if room == goal {
                return ways;
            }
            for (press, way) in [
                (LEFT, -Vec2::X),
                (RIGHT, Vec2::X),
                (UP, Vec2::Y),
                (DOWN, -Vec2::Y),
            ] {
                chart.pointed_at = None;
                chart.move_cursor(layout, room, way);
                if let Some(next) = chart
                    .pointed_at
                    .filter(|&next| found.iter().all(|seen| seen.0 != next))
                {
                    found.push((next, [&ways[..], &[press]].concat()));
                }
            }
        }
        unreachable!()
    }
}
