//! The programs that a newcomer starts from. They run with nothing installed.

use crate::bundle::{Upload, embed, place};
use crate::chip::Chip;

pub(crate) struct Example {
    /// For `--example`.
    pub name: &'static str,
    pub title: &'static str,
    pub about: &'static str,
    pub folder: &'static str,
    pub files: &'static [(&'static str, &'static str)],
    /// A kit's name. Without one, its files have a robot.toml.
    pub kit: Option<&'static str>,
    pub floor: &'static str,
    /// The day to watch first.
    pub seed: u64,
    /// For a sketch: what `crabbot build` makes of it for an Uno.
    pub image: Option<&'static [u8]>,
}

pub(crate) const EXAMPLES: &[Example] = &[
    Example {
        name: "line-follower",
        title: "Line follower",
        about: "An Uno with three line sensors laps an oval.",
        folder: "LineFollower",
        files: &embed!("examples/arduino/LineFollower": "LineFollower.ino"),
        kit: Some("uno-car"),
        floor: "oval",
        seed: 0,
        image: Some(include_bytes!("../../assets/examples/LineFollower.elf")),
    },
    Example {
        name: "pico-follower",
        title: "Pico line follower",
        about: "The same on a Pico. Change CRUISE, and see what happens.",
        folder: "line_follower",
        files: &embed!("examples/micropython/line_follower": "main.py", "robot.toml"),
        kit: None,
        floor: "oval",
        seed: 0,
        image: None,
    },
    Example {
        name: "avoider",
        title: "Obstacle avoider",
        about: "It roams a room, a new one each day, and must touch nothing.",
        folder: "avoider",
        files: &embed!("examples/micropython/avoider": "main.py", "motors.py", "sonar.py"),
        kit: Some("avoider"),
        floor: "room",
        seed: 0,
        image: None,
    },
    Example {
        name: "micromouse",
        title: "Micromouse",
        about: "A Nano finds the centre of a maze by flood fill.",
        folder: "Micromouse",
        files: &embed!("examples/arduino/Micromouse":
            "Micromouse.ino", "Maze.h", "Rangers.h", "Wheels.h"),
        kit: Some("micromouse"),
        floor: "maze",
        seed: 4,
        image: Some(include_bytes!("../../assets/examples/Micromouse.elf")),
    },
    Example {
        name: "wumpus",
        title: "Wumpus hunter",
        about: "It works out where the gold is, and shoots its way there.",
        folder: "wumpus",
        files: &embed!("examples/micropython/wumpus":
            "main.py", "cave_map.py", "chassis.py", "phone.py", "wheel.py"),
        kit: Some("nanonav"),
        floor: "grid",
        seed: 5,
        image: None,
    },
];

impl Example {
    pub fn named(name: &str) -> Option<&'static Self> {
        EXAMPLES.iter().find(|example| example.name == name)
    }

    pub fn language(&self) -> &'static str {
        self.image.map_or("MicroPython", |_| "Arduino")
    }

    fn is_source_of(&self, upload: &Upload) -> bool {
        let sources = upload.files.places().filter(|at| place::is_source(at));
        let theirs = sources.map(|at| (place::name(at), upload.files.bytes(at)));
        let ours = self.files.iter().filter(|(at, _)| place::is_source(at));
        let mut ours = Vec::from_iter(ours.map(|(at, text)| (*at, text.as_bytes())));
        ours.sort_unstable();
        theirs.eq(ours)
    }
}

/// The .elf of a sketch that is an example's to the byte, which then needs no compiler.
pub(crate) fn image_of(upload: &Upload, chip: Chip) -> Option<&'static [u8]> {
    let mut examples = EXAMPLES.iter();
    let image = examples.find(|example| example.is_source_of(upload))?.image;
    image.filter(|_| chip.facts().mcu == Chip::Uno.facts().mcu)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::{Bundle, Language};

    #[test]
    fn each_sketch_has_an_image_until_it_is_changed() {
        for example in EXAMPLES {
            let mut upload = Upload::find(Bundle::of(example.files), "").unwrap();
            let is_sketch = upload.language == Language::Sketch;
            assert_eq!(image_of(&upload, Chip::Nano).is_some(), is_sketch);
            assert!(image_of(&upload, Chip::Mega).is_none());
            upload.files.put("more.h", "");
            assert!(image_of(&upload, Chip::Uno).is_none());
        }
        let mut upload = Upload::find(Bundle::of(EXAMPLES[0].files), "").unwrap();
        upload.set("CRUISE", "96", "uno").unwrap();
        assert!(image_of(&upload, Chip::Uno).is_none());
    }
}
