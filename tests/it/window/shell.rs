//! What every screen shares: screenshots, the ways between screens, and machines that lack something.

use std::fs;

use bevy::asset::RenderAssetUsages;
use bevy::image::{CompressedImageFormats, Image, ImageSampler, ImageType};

use super::desktop::{Desktop, SMALL};
use crate::support::{crabbot, stderr};

/// Takes a screenshot, and returns its pixels.
pub(super) fn photograph(desktop: &Desktop, args: &[&str]) -> Vec<[u8; 3]> {
    let args = [args, &[SMALL, "--screenshot", "shot.png"]].concat();
    let output = desktop.crabbot(&args).output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    let file = fs::read(desktop.scratch.path("shot.png")).unwrap();
    let (format, usage) = (ImageType::Extension("png"), RenderAssetUsages::all());
    let image = Image::from_buffer(
        &file,
        format,
        CompressedImageFormats::NONE,
        true,
        ImageSampler::Default,
        usage,
    );
    let picture = image.unwrap().try_into_dynamic().unwrap().to_rgb8();
    assert_eq!(picture.dimensions(), (640, 360));
    picture.pixels().map(|pixel| pixel.0).collect()
}

/// The middle of the wumpus's purple fur, in pixels from the top left, if there is any to speak of.
fn find_wumpus(pixels: &[[u8; 3]]) -> Option<[usize; 2]> {
    let is_fur = |[red, green, blue]: [i32; 3]| blue > red + 40 && red > green + 30 && green < 100;
    let fur: Vec<usize> = (0..pixels.len())
        .filter(|&index| is_fur(pixels[index].map(i32::from)))
        .collect();
    let mean = |part: fn(&usize) -> usize| fur.iter().map(part).sum::<usize>() / fur.len();
    (fur.len() > 100).then(|| [mean(|index| index % 640), mean(|index| index / 640)])
}

#[test]
fn a_screenshot_shows_the_scene_and_is_the_same_every_time() {
    let desktop = Desktop::start();
    desktop
        .scratch
        .write("board.txt", "...W\n....\n.G..\n....\n");
    let args = ["sim", "--board", "board.txt", "--at", "2.5"];
    let picture = photograph(&desktop, &args);
    let [x, y] = find_wumpus(&picture).expect("the wumpus is drawn");
    assert!(
        x > 260 && y < 120,
        "it is in the far right corner, not at {x}, {y}"
    );
    assert!(picture == photograph(&desktop, &args));
}

#[test]
fn a_replay_shows_the_wumpus_only_from_the_time_that_it_is_proved() {
    let desktop = Desktop::start();
    let capture = "t:0 cx:0 cy:0 percept:0\nt:2000 cx:1 cy:0 percept:0\n\
                   t:4000 cx:0 cy:0\nt:6000 cx:0 cy:1 percept:2\n";
    desktop.scratch.write("capture.txt", capture);
    let wumpus_at = |seconds| {
        find_wumpus(&photograph(
            &desktop,
            &["twin", "capture.txt", "--at", seconds],
        ))
    };
    assert_eq!(wumpus_at("5"), None);
    assert!(wumpus_at("7").is_some());
}

#[test]
fn every_screen_can_be_reached_and_left_again() {
    let desktop = Desktop::start();
    let mut window = desktop.open(&[SMALL]);
    window.wait_for_title("Home");
    window.wait_until_asleep();
    window.press("Right Return");
    window.wait_for_title("Workbench");
    for (key, screen) in [
        ("1", "Simulator - run 1"),
        ("t", "Workbench"),
        ("2", "Twin"),
        ("1", "Simulator - run 1"),
        ("3", "Cave"),
    ] {
        window.press("Escape");
        window.wait_for_title("Home");
        window.wait_until_asleep();
        window.press(key);
        window.wait_for_title(screen);
    }
    let output = window.interrupt();
    assert!(output.status.success(), "{}", stderr(&output));
}

#[test]
fn a_display_that_cannot_be_opened_means_a_headless_run() {
    let output = crabbot(&[])
        .env("DISPLAY", "not a display")
        .output()
        .unwrap();
    assert!(output.status.success());
    assert!(stderr(&output).contains("no display"));
    assert!(String::from_utf8_lossy(&output.stdout).contains("brought the gold home"));
}

#[test]
fn what_stops_a_window_from_opening_is_named_with_its_cure() {
    let desktop = Desktop::start();
    let no_drivers = desktop.scratch.path("no-drivers.json");
    for (args, cure) in [
        (&[][..], "mesa-vulkan-drivers"),
        (&["--screenshot", "shot.jpg"], "must end in .png"),
        (
            &["--screenshot", "missing/shot.png"],
            "folder does not exist",
        ),
    ] {
        let mut command = desktop.crabbot(args);
        command.envs(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, &no_drivers)));
        let output = command.output().unwrap();
        let message = stderr(&output);
        assert_eq!(output.status.code(), Some(2), "{message}");
        assert!(
            message.contains(cure) && !message.contains("panicked"),
            "{message}"
        );
    }
}
