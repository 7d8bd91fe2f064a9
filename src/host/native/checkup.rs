//! Whether this computer has what each use needs. Where that is quick, it is tried.

use std::path::PathBuf;

use super::desktop::has_display;
use super::firmware::{Builder, build_sketch};
use super::folder::no_room;
use super::installed::{CPP, JAVA, PYTHON, Tool, micropython};
use super::port::list_ports;
use super::process::{Cell, Scratch};
use crate::robot::parts::Chip;
use crate::text::InputError;

const CORE_LIBRARIES: [&str; 4] = ["Wire", "SPI", "EEPROM", "SoftwareSerial"];

type State = Result<String, InputError>;

/// Each use, with what was found for it or else the cure.
pub(crate) fn examine() -> Vec<(&'static str, State)> {
    let shown = |path: PathBuf| path.display().to_string();
    let place_of = |tool: Tool| tool.find().map(shown);
    let sketches = build_with(&CORE_LIBRARIES, Builder::cure_for_the_core);
    let servo = (sketches.clone()).and_then(|_| {
        build_with(&["Servo"], |builder| {
            builder.cure_for("Servo.h").unwrap_or_default()
        })
    });
    vec![
        ("the window", window()),
        ("MicroPython programs", micropython().map(shown)),
        (
            "Arduino .hex and .elf files",
            Ok("they need no tool".to_owned()),
        ),
        ("Arduino sketches", sketches),
        ("sketches that use Servo", servo),
        ("agents in Python", place_of(PYTHON)),
        ("agents in C and C++", place_of(CPP)),
        ("agents in Java", place_of(JAVA)),
        (
            "confining submissions",
            Cell::check().map(|()| "by Landlock and seccomp".to_owned()),
        ),
        (
            "a real robot's twin",
            Ok(format!("serial ports found: {}", list_ports().len())),
        ),
    ]
}

fn window() -> State {
    if !cfg!(feature = "engine") {
        Err(InputError::new(
            "this build has no engine; build it again without --no-default-features",
        ))
    } else if has_display() {
        Ok("there is a display".to_owned())
    } else {
        Err(InputError::new(
            "there is no display; use --headless or --text, or for screenshots run: sudo apt install xvfb mesa-vulkan-drivers",
        ))
    }
}

/// Builds a sketch that includes these headers, and names the builder.
fn build_with(headers: &[&str], cure: impl Fn(&Builder) -> String) -> State {
    let (builder, folder) = (Builder::find()?, Scratch::new()?);
    let (file, program) = (folder.path().join("Trial.ino"), builder.program.display());
    let includes = String::from_iter(headers.iter().map(|name| format!("#include <{name}.h>\n")));
    std::fs::write(&file, includes + "void setup() {}\nvoid loop() {}\n").map_err(no_room)?;
    match build_sketch(&file, Chip::Uno, &[]) {
        Ok(_) => Ok(program.to_string()),
        Err(_) => Err(InputError::new(format!(
            "{program} cannot build one for an Uno; {}",
            cure(&builder)
        ))),
    }
}
