//! Each change that the editor can make to a robot file.

use super::cards::{self, MOTOR_FORMS, MOTORS, Subject};
use super::{Blueprint, guesses, pins};
use crate::robot::parts::KindName;
use crate::text::document::{Document, split_last};
use crate::workbench::form::{Answer, Input};

const BAR_SENSORS: usize = 3;
const BAR_PITCH_MM: f64 = 15.0;
/// A new part keeps this far from the others, so that it can be picked up.
const ELBOW_ROOM_MM: f64 = 22.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    /// Gives the field at this path a value, which is then no guess.
    Set(String, Answer),
    /// The guess at this path was right.
    Confirm(String),
    /// Puts a sensor, the middle of a bar, or one of the light pair, so far ahead and to the left.
    Move(Subject, [f64; 2]),
    Add(KindName),
    AddBar,
    /// Gives the bar of this entry so many sensors.
    Lengthen(usize, usize),
    Remove(usize),
    /// Gives the robot a chip, and each part its pins.
    Wire,
    /// Wires the motor of this side in one of [`MOTOR_FORMS`].
    Rewire(usize, usize),
}

impl Blueprint {
    /// The text after `edit`, unless it is not TOML.
    pub fn edited(&self, edit: &Edit) -> Option<String> {
        let mut edited = self.document.clone()?;
        let document = &mut edited;
        match *edit {
            Edit::Set(ref path, ref answer) => self.set(document, path, answer),
            Edit::Confirm(ref path) => self.settle(document, path),
            Edit::Move(subject, place) => self.place(document, subject, place),
            Edit::Add(kind) => _ = self.add(document, kind, kind.name()),
            Edit::AddBar => {
                let table = self.add(document, KindName::Floor, "bar");
                document.remove(&format!("{table}.pin"));
                document.set(&format!("{table}.pins"), toml_edit::Array::new());
                document.set_number(&format!("{table}.pitch_mm"), BAR_PITCH_MM);
                lengthen(document, &table, BAR_SENSORS);
            }
            Edit::Lengthen(entry, count) => lengthen(document, &format!("sensor.{entry}"), count),
            Edit::Remove(entry) => self.remove(document, entry),
            Edit::Wire => {
                document.set("wiring.chip", "uno");
                (0..2).for_each(|side| rewire(document, side, 0));
            }
            Edit::Rewire(side, form) => rewire(document, side, form),
        }
        Some(edited.to_string())
    }

    fn set(&self, document: &mut Document, path: &str, answer: &Answer) {
        let (table, key) = split_last(path);
        let old_name = guesses::word_at(document, path).filter(|_| key == "name");
        self.settle(document, path);
        match (key, answer) {
            // An encoder or a serial port goes with its first pin.
            ("a" | "rx", Answer::Nothing) => document.remove(table),
            _ => answer.put(document, path),
        }
        if key == "rx" {
            pins::fill(document);
        }
        if let (Some(old), Some(new)) = (old_name, guesses::word_at(document, path)) {
            guesses::rename(document, [&old, &new]);
            for rule in rules_that_press(document, &old) {
                document.set(&format!("{rule}.press"), &new);
            }
        }
    }

    fn settle(&self, document: &mut Document, path: &str) {
        let paths = Vec::from_iter(self.fields().map(|field| field.path.as_str()));
        guesses::settle(document, path, &paths);
    }

    fn place(&self, document: &mut Document, subject: Subject, [ahead, left]: [f64; 2]) {
        let figures = match subject {
            Subject::Sensor(entry) => [("ahead_mm", ahead), ("left_mm", left)]
                .map(|(key, mm)| (format!("sensor.{entry}.{key}"), mm)),
            _ => [("ahead_mm", ahead), ("apart_mm", 2.0 * left.abs())]
                .map(|(key, mm)| (format!("light.{key}"), mm)),
        };
        for (path, mm) in figures {
            if document.number(&path) != Some(mm) {
                self.set(document, &path, &Answer::Number(mm));
            }
        }
    }

    /// Returns the path of its table.
    fn add(&self, document: &mut Document, kind: KindName, stem: &str) -> String {
        let is_taken = |name: &String| {
            let is_its = |other: &str| {
                other
                    .strip_prefix(name)
                    .is_some_and(|rest| !rest.starts_with(char::is_numeric))
            };
            self.cards
                .iter()
                .any(|card| is_its(&card.title.to_lowercase()))
        };
        let mut names = (1..).map(|number| format!("{stem}_{number}"));
        let table = document.push_table("sensor");
        let path = |key: &str| format!("{table}.{key}");
        document.set(
            &path("name"),
            names.find(|name| !is_taken(name)).unwrap_or_default(),
        );
        document.set(&path("kind"), kind.name());
        pins::fill(document);
        let cards = cards::cards(document, &self.spec);
        // Some, such as a switch's level, must be given. The others show what there is to choose.
        for field in cards.last().iter().flat_map(|card| &card.fields) {
            if let Input::Word(&[usual, ..]) = field.input {
                document.set(&field.path, usual);
            }
        }
        let [ahead, left] = self.room_for(kind);
        document.set_number(&path("ahead_mm"), ahead);
        document.set_number(&path("left_mm"), left);
        table
    }

    /// At the nose for what looks out or down, else at the tail, and as near the middle as is free.
    fn room_for(&self, kind: KindName) -> [f64; 2] {
        let hull = self.spec.hull();
        let looks_out = kind.keys().iter().any(|key| key.name == "facing_deg");
        let (nose, tail) = (
            hull.ahead_mm + hull.length_mm / 2.0,
            hull.ahead_mm - hull.length_mm / 2.0,
        );
        let (first_row, inwards) = match kind {
            KindName::Floor => (nose - 10.0, -1.0),
            _ if looks_out => (nose, -1.0),
            _ => (tail + 12.0, 1.0),
        };
        let places = (0..8).flat_map(|row| {
            let ahead = first_row + inwards * ELBOW_ROOM_MM * f64::from(row);
            [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0]
                .map(|column| [ahead.round(), column * ELBOW_ROOM_MM])
        });
        let is_free = |&[ahead, left]: &[f64; 2]| {
            let is_clear = self.sensors.iter().all(|(_, other)| {
                (other.ahead_mm - ahead).hypot(other.left_mm - left) >= 0.7 * ELBOW_ROOM_MM
            });
            is_clear && left.abs() < hull.width_mm / 2.0
        };
        { places }.find(is_free).unwrap_or([0.0; 2])
    }

    /// What the rest of the file says of it goes too.
    fn remove(&self, document: &mut Document, entry: usize) {
        let table = format!("sensor.{entry}");
        let [name, kind] =
            ["name", "kind"].map(|key| guesses::word_at(document, &format!("{table}.{key}")));
        document.remove(&table);
        for rule in name
            .iter()
            .flat_map(|name| rules_that_press(document, name))
            .collect::<Vec<_>>()
            .iter()
            .rev()
        {
            document.remove(rule);
        }
        let cards = cards::cards(document, &self.spec);
        let paths = Vec::from_iter(
            cards
                .iter()
                .flat_map(|card| &card.fields)
                .map(|field| field.path.as_str()),
        );
        guesses::forget(
            document,
            &Vec::from_iter(name.into_iter().chain(kind)),
            &paths,
        );
    }
}

fn rules_that_press(document: &Document, name: &str) -> Vec<String> {
    let rules = (0..document.count("operator")).map(|rule| format!("operator.{rule}"));
    let presses = |rule: &String| {
        guesses::word_at(document, &format!("{rule}.press")).as_deref() == Some(name)
    };
    rules.filter(presses).collect()
}

fn lengthen(document: &mut Document, table: &str, count: usize) {
    let list = format!("{table}.pins");
    for place in (count..document.count(&list)).rev() {
        document.remove(&format!("{list}.{place}"));
    }
    for _ in document.count(&list)..count {
        document.push(&list, "");
    }
    pins::fill(document);
}

/// The pins that both forms have stay.
fn rewire(document: &mut Document, side: usize, form: usize) {
    let (path, wanted) = (
        |key: &str| format!("{}.{key}", MOTORS[side]),
        MOTOR_FORMS[form].1,
    );
    let every_key = MOTOR_FORMS.iter().flat_map(|(_, keys)| *keys);
    for key in every_key
        .chain(&["model"])
        .filter(|key| !wanted.contains(key))
    {
        document.remove(&path(key));
    }
    for &key in wanted {
        match key {
            _ if document.has(&path(key)) => {}
            "shield" => document.set(&path(key), side as i64 + 1),
            _ => document.set(&path(key), ""),
        }
    }
    pins::fill(document);
}
