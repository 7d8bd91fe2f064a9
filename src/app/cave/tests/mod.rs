//! Whole games, played with injected keys and gamepad events.

mod charting;
mod rig;
mod slips;

use bevy::input::ButtonState;
use bevy_egui::egui;

use self::rig::{A, B, DOWN, Panels, Rig, START, UP};
use super::bindings::Control;
use super::intents::Intent;
use super::*;
use crate::cave::sound::Sound;
use crate::cave::{Ending, Room};

#[test]
fn a_gamepad_alone_plays_the_whole_expedition_from_the_title() {
    let mut rig = Rig::new(None);
    rig.press(A);
    for hunt in 1..=12 {
        rig.until(|rig| rig.mode() == Mode::Camp && rig.shows(&format!("hunt {hunt} of 12")));
        if hunt == 4 {
            assert!(rig.shows("gold to spend") && !rig.shows("you have"));
            // The stick works menus as the cross does.
            rig.flick((1, 1.0));
            rig.press(A);
            assert_eq!(rig.play().hunt().ropes(), 1);
            rig.flick(UP);
        }
        rig.press(A);
        rig.win_by_pad();
        assert_eq!(rig.play().hunt().outcome(), Some(Ending::Won));
        assert!(rig.shows("★★★") || !rig.play().session.is_lesson());
        assert!(rig.shows("0 gambles") && rig.shows("The expedition is over") == (hunt == 12));
        rig.press(A);
    }
    rig.until(|rig| rig.mode() == Mode::Title && rig.shows("best: "));
}

#[test]
fn the_daily_result_is_copied_at_the_end_and_later_and_crabbot_shows_its_own_hunt() {
    use KeyCode::*;
    let mut rig = Rig::new(None);
    rig.type_keys(&[ArrowDown, Enter, Enter]);
    rig.win_by_pad();
    rig.press(A);
    let result = rig.play().session.result();
    assert!(result.is_some() && rig.get::<Panels>().copied == result);

    rig.type_keys(&[KeyP]);
    let mut rooms = vec![rig.play().room];
    while rig.mode() == Mode::Watching {
        rig.type_keys(&[Space]);
        rooms.push(rig.play().room);
    }
    rooms.dedup();
    assert_eq!(
        rooms,
        rig.play()
            .session
            .review()
            .unwrap()
            .crabbots_hunt
            .as_ref()
            .unwrap()
            .route
    );

    rig.app.world_mut().resource_mut::<Panels>().copied = None;
    rig.type_keys(&[
        Escape, ArrowDown, ArrowDown, ArrowDown, Enter, ArrowDown, Enter,
    ]);
    assert!(rig.mode() == Mode::Daily && rig.get::<Panels>().copied == result);
}

#[test]
fn wasd_and_the_sticks_walk_and_look() {
    let mut rig = Rig::new(Some("1,16,17,18,19,20"));
    for (key, way) in [
        (KeyCode::KeyW, Vec3::NEG_Z),
        (KeyCode::KeyA, Vec3::NEG_X),
        (KeyCode::KeyD, Vec3::X),
        (KeyCode::KeyS, Vec3::Z),
    ] {
        let before = rig.eye();
        rig.hold(key, 4);
        let step = before.rotation.inverse() * (rig.eye().translation - before.translation);
        assert!(step.distance(way * 2.0) < 0.5, "{key:?} went {step}");
    }
    rig.key(KeyCode::KeyS, ButtonState::Pressed);
    rig.until(|rig| rig.play().room == Room(2));
    rig.key(KeyCode::KeyS, ButtonState::Released);
    rig.frames(5);

    let before = rig.eye();
    rig.tilt(1, -0.5);
    rig.frames(7);
    rig.tilt(1, 0.0);
    let step = before.rotation.inverse() * (rig.eye().translation - before.translation);
    assert!(
        step.distance(Vec3::NEG_Z * 2.0) < 0.5,
        "half a push is half the pace: {step}"
    );
    let rise = |rig: &mut Rig| {
        let before = rig.eye();
        rig.flick((4, -1.0));
        rig.eye().forward().dot(*before.up())
    };
    assert!(rise(&mut rig) > 0.1);

    // Pause, Settings, Invert Y.
    rig.press(START);
    for (downs, mode) in [(4, Mode::Settings), (5, Mode::Settings)] {
        (0..downs).for_each(|_| rig.flick(DOWN));
        rig.press(A);
        assert_eq!(rig.mode(), mode);
    }
    (0..2).for_each(|_| rig.press(B));
    assert!(rise(&mut rig) < -0.1);
}

#[test]
fn a_key_that_is_rebound_swaps_with_the_one_that_had_it() {
    use KeyCode::*;
    let mut rig = Rig::new(Some("1,16,17,18,19,20"));
    rig.type_keys(&[
        Escape, ArrowUp, ArrowUp, Enter, ArrowUp, ArrowUp, Enter, Enter, Tab, Escape, Escape,
        Escape,
    ]);
    assert_eq!(
        [Control::Forward, Control::Map]
            .map(|control| rig.get::<Settings>().keys.key_name(control)),
        ["Tab", "W"]
    );
    let before = rig.eye();
    rig.hold(Tab, 4);
    assert!((rig.eye().translation - before.translation).dot(*before.forward()) > 1.5);
    rig.type_keys(&[KeyW]);
    assert_eq!(rig.mode(), Mode::Chart);
}

#[test]
fn a_far_room_is_aimed_at_by_tunnels_or_walked_to_by_known_rooms() {
    let mut rig = Rig::new(Some("1,16,17,18,19,20"));
    rig.want(Intent::Open(Mode::Chart));
    rig.want(Intent::Aim(Room(10)));
    assert_eq!(rig.play().aim, [2, 3, 10].map(Room));
    rig.want(Intent::Travel(Room(10)));
    assert!(rig.mode() == Mode::Chart && rig.shows("No way to room 10"));
    for room in [2, 3, 5].map(Room) {
        rig.want(Intent::Travel(room));
        rig.until(|rig| rig.play().room == room);
    }
    assert!(
        rig.play()
            .hunt()
            .route()
            .iter()
            .map(|stop| stop.0.0)
            .eq([1, 2, 3, 2, 1, 5])
    );
    rig.want(Intent::NextMark(Room(4)));
    assert!(rig.shows("visited") && rig.shows("your mark: safe?") && !rig.shows("proved"));
}

#[test]
fn a_hit_and_a_miss_begin_alike_and_every_frame_of_the_end_has_its_panels() {
    let mut launches = Vec::new();
    for setup in ["1,3,17,18,19,20", "1,16,17,18,19,20"] {
        let mut rig = Rig::new(Some(setup));
        rig.type_keys(&[KeyCode::Tab, KeyCode::KeyF]);
        rig.want(Intent::Aim(Room(10)));
        rig.type_keys(&[KeyCode::Enter]);
        launches.push((rig.play().caption_now(), rig.play().sounds.clone()));
        while !rig.play().awaits_turn() {
            assert!(rig.shows("The arrow flies"));
            rig.frames(1);
        }
        if rig.mode() == Mode::Ended {
            assert!(
                rig.shows("You got it!")
                    && rig.shows("A wild shot")
                    && rig.play().sounds.contains(&Sound::Won)
            );
            rig.type_keys(&[KeyCode::Escape]);
            assert!(rig.mode() == Mode::Title && !rig.get::<Settings>().flat_map);
        }
    }
    assert_eq!(launches[0], launches[1]);
}

#[test]
fn each_warning_that_is_heard_has_its_caption_and_no_panels_overlap_in_any_window() {
    let mut rig = Rig::new(Some("1,2,5,20,6,19"));
    rig.type_keys(&[KeyCode::KeyH]);
    let heard = audio::loops(rig.play(), rig.mode());
    assert_eq!(
        heard,
        [Sound::Snoring, Sound::Wind, Sound::Wings, Sound::Drips]
    );
    assert!(heard[..3].iter().all(|sound| rig.shows(sound.describe())));
    for (width, height, zoom) in [
        (480.0, 270.0, 0.625),
        (480.0, 800.0, 1.0),
        (1280.0, 720.0, 1.0),
        (1280.0, 720.0, 3.0),
        (560.0, 470.0, 1.0),
    ] {
        let mut panels = rig.app.world_mut().resource_mut::<Panels>();
        panels.size = egui::vec2(width, height);
        panels.context.set_zoom_factor(zoom);
        rig.app
            .world_mut()
            .resource_mut::<Play>()
            .say("Giant bats seize you, and carry you to room 1.");
        rig.frames(8);
        let context = &rig.get::<Panels>().context;
        let [a, b, c] = ["room", "kit", "below"]
            .map(|name| context.memory(|memory| memory.area_rect(egui::Id::new(name)).unwrap()));
        for (one, other) in [(a, b), (b, c), (c, a)] {
            assert!(
                !one.intersects(other) && context.viewport_rect().contains_rect(one),
                "{one} and {other} at {width}x{height}"
            );
        }
    }
}
