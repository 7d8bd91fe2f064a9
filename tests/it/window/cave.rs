//! The 3D game in a real window, played with real keys and clicks.

use std::fs::{self, File};
use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use super::desktop::{Desktop, Window};
use crate::support::stderr;

/// The wumpus is in room 3, beyond room 2. Room 5, next door, has a pit.
const SETUP: &str = "1,3,5,18,19,20";

/// In the first room, and in the pause menu.
const LEFT_TUNNEL: (u32, u32) = (130, 190);
const HOME_TAB: (u32, u32) = (231, 34);

fn arguments<'a>(setup: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [
        &[
            "cave",
            "--window-size=640x360",
            "--fov=70",
            "--seed",
            "1",
            "--setup",
            setup,
        ],
        more,
    ]
    .concat()
}

/// Presses each group of keys, and waits for the title that should follow.
fn play(window: &mut Window, script: &[(&str, &str)]) {
    for (keys, title) in script {
        window.press(keys);
        window.wait_for_title(title);
    }
}

#[test]
fn a_win_and_then_a_loss_are_played_with_keys() {
    let desktop = Desktop::start();
    let mut window = desktop.open(&arguments(SETUP, &["--json"]));
    play(
        &mut window,
        &[
            ("", "Hunt the Wumpus"),
            ("Return", "room 1"),
            ("2", "room 2"),
            ("Tab", "map"),
            // Aim at room 8, think better of it, and shoot into room 3.
            ("3 BackSpace 2 Return", "you win"),
            ("r", "room 1"),
            ("1", "you lose"),
        ],
    );
    let output = window.quit();
    assert!(output.status.success(), "{}", stderr(&output));
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let turns: Vec<_> = lines
        .map(Result::unwrap)
        .map(|line| json!([line["room"], line["arrows"], line["outcome"]]))
        .collect();
    let expected = json!([
        [1, 5, null],
        [2, 5, null],
        [2, 4, "won"],
        [1, 5, null],
        [5, 5, "pit"]
    ]);
    assert_eq!(json!(turns), expected);
}

#[test]
fn a_click_walks_a_pause_sleeps_and_the_hunt_waits_while_one_is_away() {
    let desktop = Desktop::start();

    let mut window = desktop.open(&arguments("1,16,17,18,19,20", &["--free-mouse"]));
    play(
        &mut window,
        &[("", "Hunt the Wumpus"), ("Return", "room 1")],
    );
    window.click(LEFT_TUNNEL.0, LEFT_TUNNEL.1);
    play(&mut window, &[("", "room 5"), ("Escape", "paused")]);
    window.wait_until_asleep();
    window.click(HOME_TAB.0, HOME_TAB.1);
    play(
        &mut window,
        &[("", "Home"), ("3", "paused"), ("Escape", "room 5")],
    );
    assert!(window.quit().status.success());
}

#[test]
fn damaged_settings_are_kept_when_a_setting_is_changed() {
    let desktop = Desktop::start();
    let damaged = "# mine\nvolume = ";
    fs::create_dir_all(desktop.scratch.path(".config/crabbot")).unwrap();
    desktop.scratch.write(".config/crabbot/cave.toml", damaged);
    let mut window = desktop.open(&arguments(SETUP, &[]));
    play(
        &mut window,
        &[
            ("", "Hunt the Wumpus"),
            ("Return", "room 1"),
            ("Tab", "map"),
            ("f Escape", "room 1"),
        ],
    );
    assert!(window.quit().status.success());
    let read = |name| fs::read_to_string(desktop.scratch.path(name)).unwrap();
    assert_eq!(read(".config/crabbot/cave.kept-1.toml"), damaged);
    assert_eq!(read(".config/crabbot/cave.toml"), "flat_map = false\n");
}

#[test]
fn where_the_hazards_are_does_not_change_the_picture() {
    let desktop = Desktop::start();
    let picture = |setup| {
        let more = ["--reduced-motion", "--screenshot", "room.png"];
        let output = desktop.crabbot(&arguments(setup, &more)).output().unwrap();
        assert!(output.status.success(), "{}", stderr(&output));
        fs::read(desktop.scratch.path("room.png")).unwrap()
    };
    // All three hazards are next door, and the tunnels to rooms 5 and 6 are in view.
    let first = picture("1,2,5,20,6,19");
    assert!(first.len() > 100_000, "the picture is nearly empty");
    assert!(
        first == picture("1,5,6,11,2,12"),
        "the picture gives a hazard away"
    );
    assert!(
        first != picture("1,16,17,18,19,20"),
        "the warnings do not show"
    );
}

#[test]
fn software_rendering_gets_low_quality_and_a_small_scene() {
    let desktop = Desktop::start();
    let args = arguments(SETUP, &["--benchmark", "2", "--json"]);
    let output = desktop.crabbot(&args).output().unwrap();
    let cost: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (&cost["quality"], &cost["size"]),
        (&json!("low"), &json!([640, 360]))
    );
    assert!(
        (5_000..60_000).contains(&cost["triangles"].as_u64().unwrap()),
        "{cost}"
    );
    assert!(
        (3..40).contains(&cost["draw_calls"].as_u64().unwrap()),
        "{cost}"
    );
}

struct SoundServer(Child);

impl Drop for SoundServer {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_real_sound_server_hears_the_cave_until_it_is_paused() {
    let desktop = Desktop::start();
    let (folder, pipe) = (desktop.scratch.folder(), desktop.scratch.path("speaker"));
    let sink = format!(
        "module-pipe-sink file={pipe} format=s16le rate=22050 channels=1 use_system_clock_for_timing=yes"
    );
    let mut command = Command::new("pulseaudio");
    command.args([
        "-n",
        "--exit-idle-time=-1",
        "-L",
        &sink,
        "-L",
        "module-native-protocol-unix",
    ]);
    command
        .envs(["HOME", "XDG_RUNTIME_DIR"].map(|name| (name, &folder)))
        .env_remove("XDG_CONFIG_HOME")
        .env_remove("DBUS_SESSION_BUS_ADDRESS");
    let mut server = SoundServer(
        command
            .stderr(Stdio::null())
            .spawn()
            .expect("scripts/test installs pulseaudio"),
    );
    while !fs::exists(desktop.scratch.path("pulse/native")).unwrap() {
        assert!(
            server.0.try_wait().unwrap().is_none(),
            "the sound server stopped"
        );
        sleep(Duration::from_millis(50));
    }
    let mut speaker = File::open(pipe).unwrap();
    let mut peak_of_a_second = || {
        let mut bytes = vec![0; 44_100];
        speaker.read_exact(&mut bytes).unwrap();
        bytes
            .as_chunks()
            .0
            .iter()
            .map(|&pair| i16::from_le_bytes(pair).unsigned_abs())
            .max()
            .unwrap()
    };

    // The wind from room 5 is louder than any drip.
    let mut window = desktop.open(&arguments(SETUP, &[]));
    play(
        &mut window,
        &[("", "Hunt the Wumpus"), ("Return", "room 1")],
    );
    window.wait_until("the wind", |_| peak_of_a_second() > 5_500);
    play(&mut window, &[("Escape", "paused")]);
    window.wait_until("silence", |_| peak_of_a_second() == 0);
    drop(server);
    play(&mut window, &[("Escape", "room 1")]);
    assert!(window.quit().status.success());
}
