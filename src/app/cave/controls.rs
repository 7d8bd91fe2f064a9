//! Keys and the mouse. Whatever a key does, a button can do too, by the same intent.

use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow, WindowFocused};
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::input::EguiWantsInput;
use bevy_rapier3d::prelude::{QueryFilter, ReadRapierContext};

use super::chart::Chart;
use super::frame::Touring;
use super::layout::ROOM_RADIUS;
use super::walker::Walker;
use super::{Frame, Mode, Play, Settings};
use crate::app::shell::{Photo, Screen};
use crate::cave::{Room, Session, Turn};

const RADIANS_A_PIXEL: f32 = 0.0025;
const KEY_TURN_RATE: f32 = 2.2;
/// A press that moves further than this, in pixels, is a drag and not a click.
const CLICK_SLACK: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    let unattended = resource_exists::<Photo>.or_else(resource_exists::<Touring>);
    let listen = (read_keys, pause_in_background).run_if(not(unattended));
    app.add_message::<Intent>()
        .init_resource::<Pointer>()
        .add_systems(
            Update,
            (listen, obey, point_at_tunnels, walk_and_look)
                .chain()
                .in_set(Frame::Listen),
        )
        .add_systems(PostUpdate, capture_pointer);
}

#[derive(Message, Clone, Copy, Debug)]
pub(super) enum Intent {
    /// Leave the title, the map or the menu; or skip a scene.
    Explore,
    OpenChart,
    Pause,
    Walk(Room),
    Aim(Room),
    TakeBackAim,
    Shoot,
    ToggleFlat,
    ToggleHints,
    Replay,
    Reshuffle,
    /// What it means depends on the mode that the intents before it leave.
    Key(KeyCode),
}

#[derive(Resource, Default)]
pub(super) struct Pointer {
    pub captured: bool,
    /// The room behind the tunnel that it points at.
    pub tunnel: Option<Room>,
    /// How far it has moved since its button went down over the cave.
    dragged: Option<f32>,
}

fn read_keys(mut keys: MessageReader<KeyboardInput>, mut intents: MessageWriter<Intent>) {
    let presses = keys
        .read()
        .filter(|key| key.state.is_pressed() && !key.repeat);
    intents.write_batch(presses.map(|key| Intent::Key(key.key_code)));
}

fn pause_in_background(
    mut focus: MessageReader<WindowFocused>,
    mode: Res<Mode>,
    mut intents: MessageWriter<Intent>,
) {
    if focus.read().last().is_some_and(|window| !window.focused) && *mode == Mode::Exploring {
        intents.write(Intent::Pause);
    }
}

fn meaning(key: KeyCode, mode: Mode, play: &Play) -> Option<Intent> {
    use KeyCode::*;
    let digit = [[Digit1, Numpad1], [Digit2, Numpad2], [Digit3, Numpad3]]
        .iter()
        .position(|keys| keys.contains(&key));
    Some(match (mode, key, digit) {
        (Mode::Exploring, _, Some(digit)) => Intent::Walk(play.exits()[digit]),
        (Mode::Chart, _, Some(digit)) => Intent::Aim(play.next_hops()[digit]),
        (Mode::Title, Enter | NumpadEnter | Space | KeyW, _)
        | (Mode::Exploring, Space, _)
        | (Mode::Chart, Tab | Escape, _)
        | (Mode::Paused, Escape, _) => Intent::Explore,
        (Mode::Exploring, Tab, _) => Intent::OpenChart,
        (Mode::Exploring, Escape, _) => Intent::Pause,
        (Mode::Exploring | Mode::Chart, KeyH, _) => Intent::ToggleHints,
        (Mode::Chart | Mode::Ended, KeyF, _) => Intent::ToggleFlat,
        (Mode::Chart, Backspace, _) => Intent::TakeBackAim,
        (Mode::Chart, Enter | NumpadEnter | Space, _) => Intent::Shoot,
        (Mode::Ended, KeyR, _) => Intent::Replay,
        (Mode::Ended, KeyN, _) => Intent::Reshuffle,
        _ => return None,
    })
}

fn obey(
    mut intents: MessageReader<Intent>,
    (mut play, mut mode, mut chart): (ResMut<Play>, ResMut<Mode>, ResMut<Chart>),
    walker: Single<(&mut Walker, &mut Transform)>,
) {
    let (mut walker, mut body) = walker.into_inner();
    for &intent in intents.read() {
        let intent = match intent {
            Intent::Key(key) => meaning(key, *mode, &play).unwrap_or(intent),
            _ => intent,
        };
        match intent {
            Intent::Explore => match &mut play.scene {
                Some(scene) if *mode == Mode::Exploring => scene.skip(),
                _ => *mode = Mode::Exploring,
            },
            Intent::Pause => *mode = Mode::Paused,
            Intent::OpenChart if play.awaits_turn() => {
                *mode = Mode::Chart;
                play.caption = None;
                chart.turn_to(play.vertex(), walker.eye(&body, 1.0));
            }
            Intent::Walk(room) if play.awaits_turn() => walker.errand = Some(play.lane_to(room)),
            Intent::Aim(room) => {
                let aim = [&play.aim[..], &[room]].concat();
                match play.hunt().check_aim(&aim) {
                    Ok(()) => (play.aim, play.caption) = (aim, None),
                    Err(refusal) => play.say(refusal),
                }
            }
            Intent::TakeBackAim => {
                play.aim.pop();
                play.caption = None;
            }
            Intent::Shoot => {
                let aim = std::mem::take(&mut play.aim);
                match play.session.take(&Turn::Shoot(aim)) {
                    Ok(()) => (*mode, walker.errand) = (Mode::Exploring, None),
                    Err(refusal) => play.say(refusal),
                }
            }
            Intent::ToggleFlat => chart.flat = !chart.flat,
            Intent::ToggleHints => chart.hints = !chart.hints,
            Intent::Replay | Intent::Reshuffle => {
                play.start_again(if matches!(intent, Intent::Replay) {
                    Session::replay
                } else {
                    |session| drop(session.next())
                });
                walker.stand_at(play.opening_view(), &mut body);
                (*mode, chart.flat) = (Mode::Exploring, false);
            }
            Intent::OpenChart | Intent::Walk(_) | Intent::Key(_) => {}
        }
    }
}

fn point_at_tunnels(
    (play, mode, panels): (Res<Play>, Res<Mode>, Res<EguiWantsInput>),
    (buttons, motion): (Res<ButtonInput<MouseButton>>, Res<AccumulatedMouseMotion>),
    window: Single<&Window, With<PrimaryWindow>>,
    camera: Single<(&Camera, &GlobalTransform)>,
    physics: ReadRapierContext,
    mut pointer: ResMut<Pointer>,
    mut intents: MessageWriter<Intent>,
) {
    let in_cave = *mode == Mode::Exploring
        && play.awaits_turn()
        && (pointer.captured || !panels.is_pointer_over_area());
    let pixel = if pointer.captured {
        Some(window.size() / 2.0)
    } else {
        window.cursor_position()
    };
    let spot = pixel.filter(|_| in_cave).and_then(|pixel| {
        let ray = camera.0.viewport_to_world(camera.1, pixel).ok()?;
        let (_, distance) = physics.single().ok()?.cast_ray(
            ray.origin,
            *ray.direction,
            60.0,
            false,
            QueryFilter::exclude_dynamic(),
        )?;
        Some(ray.get_point(distance))
    });
    pointer.tunnel = spot.and_then(|spot| {
        play.exits().into_iter().find(|&room| {
            let (along, aside) = play.lane_to(room).place_of(spot);
            along > ROOM_RADIUS - 1.5 && (aside.abs() < 2.7 || along > 2.0 * ROOM_RADIUS)
        })
    });

    pointer.dragged = pointer.dragged.map(|pixels| pixels + motion.delta.length());
    if buttons.just_pressed(MouseButton::Left) && in_cave {
        pointer.dragged = Some(0.0);
    }
    if !buttons.pressed(MouseButton::Left)
        && let Some(dragged) = pointer.dragged.take()
        && let Some(room) = pointer
            .tunnel
            .filter(|_| pointer.captured || dragged < CLICK_SLACK)
    {
        intents.write(Intent::Walk(room));
    }
}

fn walk_and_look(
    (keys, motion, pointer): (
        Res<ButtonInput<KeyCode>>,
        Res<AccumulatedMouseMotion>,
        Res<Pointer>,
    ),
    (time, settings): (Res<Time>, Res<Settings>),
    mut walker: Single<&mut Walker>,
) {
    use KeyCode::*;
    let free = !walker.held;
    let axis = |less: &[KeyCode], more: &[KeyCode]| {
        let held = |any: &[KeyCode]| f32::from(free && keys.any_pressed(any.iter().copied()));
        held(more) - held(less)
    };
    let way = vec2(
        axis(&[KeyA], &[KeyD]),
        axis(&[KeyS, ArrowDown], &[KeyW, ArrowUp]),
    );
    walker.walk(way, keys.any_pressed([ShiftLeft, ShiftRight]));

    let mut turn = vec2(
        axis(&[ArrowLeft], &[ArrowRight]),
        axis(&[PageDown], &[PageUp]),
    ) * KEY_TURN_RATE
        * time.delta_secs();
    if free && (pointer.captured || pointer.dragged.is_some()) {
        turn += motion.delta * vec2(1.0, -1.0) * RADIANS_A_PIXEL * settings.mouse_speed as f32;
    }
    walker.look(turn);
    if free {
        walker.face_errand(time.delta_secs());
    }
}

/// Runs on every screen, so that leaving the cave frees the pointer.
fn capture_pointer(
    (screen, mode, settings): (Res<State<Screen>>, Res<Mode>, Res<Settings>),
    (photo, tour): (Option<Res<Photo>>, Option<Res<Touring>>),
    mut cursor: Single<&mut CursorOptions, With<PrimaryWindow>>,
    (mut pointer, mut wakes): (ResMut<Pointer>, ResMut<WinitSettings>),
) {
    let attended = photo.is_none() && tour.is_none();
    let wanted =
        *screen == Screen::Cave && *mode == Mode::Exploring && settings.capture_mouse && attended;
    if wanted != pointer.captured {
        pointer.captured = wanted;
        cursor.visible = !wanted;
        cursor.grab_mode = if wanted {
            CursorGrabMode::Locked
        } else {
            CursorGrabMode::None
        };
        // A locked pointer makes no window events, and must still wake a sleeping window.
        if let UpdateMode::Reactive {
            react_to_device_events,
            ..
        } = &mut wakes.focused_mode
        {
            *react_to_device_events = wanted;
        }
    }
}
