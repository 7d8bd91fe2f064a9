//! The model against logs of physical robots: `cargo bench --bench real_robots -- FOLDER`.
//!
//! It runs the real binary, and works out every error itself. docs/figures.md says what FOLDER holds.

#![allow(
    clippy::disallowed_methods,
    reason = "a benchmark stands outside the program"
)]

mod binary;
mod micromouse;
mod romi;
mod squares;
mod table;

use std::path::Path;
use std::process::ExitCode;

use binary::{Fitted, number};
use table::{Table, logs_in};

const ROBOTS: [&str; 7] = [
    "default", "original", "romi", "nanonav", "zumo", "elegoo", "uno-car",
];

fn main() -> ExitCode {
    let args: Vec<String> = (std::env::args().skip(1).filter(|arg| arg != "--bench")).collect();
    let mut table = Table::default();
    match &args[..] {
        [mode, plan] if mode == binary::AS_DRIVER => binary::act_as_driver(plan),
        [folder] if Path::new(folder).is_dir() => {
            table.begin();
            let folders = std::fs::read_dir(folder).unwrap().flatten();
            let mut folders: Vec<_> = folders.map(|entry| entry.path()).collect();
            folders.retain(|folder| folder.is_dir() && !logs_in(folder).is_empty());
            folders.sort();
            folders.iter().for_each(|each| compare(each, &mut table));
            controller(&mut table);
        }
        _ => println!("Name a folder of logs: cargo bench --bench real_robots -- FOLDER"),
    }
    table.status()
}

fn compare(folder: &Path, table: &mut Table) {
    table.robot = folder.file_name().unwrap().to_string_lossy().into_owned();
    match &table.robot {
        name if name.starts_with("micromouse") => micromouse::compare(folder, table),
        name if name.starts_with("romi") => romi::compare(folder, table),
        name if name.starts_with("square") => _ = squares::compare(folder, table),
        name if name == "free" => {}
        _ => any_robot(folder, table),
    }
}

/// Logs that `calibrate` can read, with the help of a robot.toml and a profile.toml if need be.
fn any_robot(folder: &Path, table: &mut Table) {
    let mut args = logs_in(folder);
    for option in ["robot", "profile"] {
        let file = folder.join(format!("{option}.toml"));
        if file.is_file() {
            args.extend([format!("--{option}"), file.display().to_string()]);
        }
    }
    let Some(fitted) = Fitted::to(&args, table) else {
        return;
    };
    let motors = &fitted.report["motors"];
    let unit = motors["error_unit"].as_str().unwrap();
    for key in ["error_before", "error_after", "error_held_out"] {
        table.show(key, format!("{:.1} {unit}", number(&motors[key])));
    }
    for run in motors["runs"].as_array().unwrap() {
        let (name, error) = (&run["name"], number(&run["error_held_out"]));
        let verdict = if run["disagrees"] == true {
            ": it disagrees"
        } else {
            ""
        };
        table.show(
            &format!("{name}, by the others"),
            format!("{error:.1}{verdict}"),
        );
    }
    fitted.compare_rapier_and_ghost(table);
}

fn controller(table: &mut Table) {
    for robot in ROBOTS {
        table.robot = format!("`{robot}`");
        let has_encoders = ["default", "romi", "nanonav"].contains(&robot);
        for (conditions, least) in [("demo-day", 99.5), ("worn", 99.0)] {
            let options = ["--runs", "1600", "--conditions", conditions];
            let trials = binary::json(&[&["trials", "--robot", robot], &options[..]].concat());
            let on_plan = 100.0 * number(&trials["on_plan_left_home"]["rate"]);
            let what = format!("our controller on plan, `{conditions}`");
            match has_encoders || conditions == "demo-day" {
                true => table.check(&what, on_plan, "%", [least, f64::INFINITY]),
                false => table.show(&what, format!("{on_plan:.1}%")),
            }
        }
    }
}
