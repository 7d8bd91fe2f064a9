//! Rooms and mazes, from their files to the reports.

use super::*;
use crate::firmware::kit_with;
use crate::support::{crabbot, refusal};

const MAZE: &str = "o---o---o\n| G |   |\no   o   o\n| S |   |\no---o---o\n";

#[test]
fn a_hit_is_reported_with_what_the_rangers_read_on_the_way() {
    let scratch = Scratch::new();
    let sonar = "[[sensor]]\nname = 'front'\nkind = 'sonar'\ntrigger = 11\npin = 12\nahead_mm = 30";
    let (robot, blind) = (
        kit_with(&scratch, "uno-car", sonar),
        sketch(&scratch, "drive(200, 200);"),
    );
    let room = scratch.write("room.toml", "fence = true\nstart = { x = 1300, y = 700 }");
    let run = verdict(&blind, &robot, &["--floor", &room]);
    assert_eq!(
        (ending(&run).1, &run["touches"]),
        (Some("hit_wall"), &1.into())
    );
    let number = |pointer: &str| run["hit"].pointer(pointer).unwrap().as_f64().unwrap();
    assert_near(number("/at/0"), 2000.0, 0.0);
    let (speed, left_mm) = (number("/mm_per_second"), 2000.0 - 30.0 - number("/pose/x"));
    for (index, seconds) in [0.5, 0.2, 0.0].into_iter().enumerate() {
        let reading = number(&format!("/readings/front/{index}"));
        assert_near(reading, left_mm + speed * seconds, 15.0);
    }

    let page = scratch.path("report.html");
    let trials = [
        "trials",
        "--firmware",
        &blind,
        "--robot",
        &robot,
        "--floor",
        &room,
        "--runs",
        "1",
    ];
    let text = stdout(&[&trials[..], &["--report", &page]].concat());
    let page = std::fs::read_to_string(page).unwrap();
    for report in [&text, &page] {
        assert_says(report, "hit the wall at (2000, ");
        assert_says(report, "  front: ");
    }
    assert_says(&page, "class=\"walls\"");
    assert_says(&page, "class=\"hull\"");
}

#[test]
fn a_maze_has_cells_of_180_mm_unless_told_otherwise() {
    let scratch = Scratch::new();
    let maze = scratch.write("maze.txt", MAZE);
    for (options, square_mm) in [(&[][..], 180.0), (&["--square-mm", "300"], 300.0)] {
        let run = drive("(99, 99)", &[&["--floor", &maze], options].concat());
        assert_eq!(
            (ending(&run), &run["touches"]),
            (("finished", None), &0.into())
        );
        assert_near(run["pose"]["x"].as_f64().unwrap(), square_mm / 2.0, 1.0);
        assert_near(run["pose"]["y"].as_f64().unwrap(), square_mm, 2.0);
    }
}

#[test]
fn a_bad_floor_is_told_with_its_line_and_its_cure() {
    let scratch = Scratch::new();
    let driver = driver(&scratch, "None");
    let sim = ["sim", "--headless", "--driver", &driver, "--floor"];
    let walled = "walls = [[[500, 0], [500, 900]]]\nstart = { x = 520, y = 300 }";
    for (text, place, cure) in [
        (walled, "floor.txt, line 2", "clear of the walls"),
        (
            &MAZE.replace("| S |   |", "| S |  |"),
            "floor.txt, line 4",
            "make them the same",
        ),
        ("", "floor.txt", "is empty"),
    ] {
        let message = refusal(&[&sim[..], &[&scratch.write("floor.txt", text)]].concat());
        assert_says(&message, place);
        assert_says(&message, cure);
    }

    // Collections hold such mazes, so it still opens.
    let shut = scratch.write("shut.txt", MAZE.replace("| G |   |", "|   | G |"));
    let output = crabbot(&sim).arg(shut).output().unwrap();
    assert_says(&String::from_utf8_lossy(&output.stdout), "The robot ");
    let note = String::from_utf8_lossy(&output.stderr);
    assert_says(&note, "shut.txt, line 2: this maze has no way through");
}

#[test]
fn each_run_of_a_batch_has_its_own_room_which_its_seed_brings_back() {
    let scratch = Scratch::new();
    let driver = driver(&scratch, "(255, 255)");
    let options = [
        "--driver",
        &driver,
        "--floor",
        "room",
        "--set",
        "motors.free_rpm=400",
    ];
    let batch = json(&[&["trials", "--runs", "3"], &options[..]].concat());
    let failures = batch["failures"].as_array().unwrap();
    assert_eq!((failures.len(), &batch["touches"]), (3, &3.into()));
    assert_ne!(failures[1]["hit_at"], failures[2]["hit_at"]);

    let recording = scratch.path("run.mcap");
    let run = json(
        &[
            &HEADLESS[..],
            &options,
            &["--seed", "2", "--record", &recording],
        ]
        .concat(),
    );
    for axis in 0..2 {
        assert_eq!(
            run["hit"]["at"][axis].as_f64(),
            failures[2]["hit_at"][axis].as_f64()
        );
    }
    assert_says(
        &stdout(&["twin", &recording, "--headless"]),
        "touches a wall",
    );
}

#[test]
fn the_example_mouse_solves_a_maze_on_demo_day_without_a_touch() {
    let example = project_file("examples/arduino/Micromouse");
    let options = ["--floor", "maze", "--conditions", "demo-day", "--seed", "4"];
    let run = verdict(&example, "micromouse", &options);
    assert_eq!(
        (ending(&run), &run["touches"]),
        (("finished", None), &0.into())
    );
    assert_eq!(run["warnings"], Value::Array(Vec::new()));
}
