//! A robot file's fields, a card for each part of the robot.

use crate::chip::Chip;
use crate::robot::RobotSpec;
use crate::robot::parts::{Form, Key, KindName, Sensor, SensorKind};
use crate::text::document::{Document, split_last};
use crate::workbench::form::{Duty, Field, Input};

pub(super) const MOTORS: [&str; 2] = ["wiring.left_motor", "wiring.right_motor"];
const ENCODERS: [&str; 2] = ["wiring.left_encoder", "wiring.right_encoder"];

/// The ways to wire a motor: what each is called, and its keys.
pub(crate) const MOTOR_FORMS: [(&str, &[&str]); 5] = [
    ("PWM and two ways", &["pwm", "forward", "backward"]),
    ("Two ways", &["forward", "backward"]),
    ("PWM and direction", &["pwm", "direction"]),
    ("Continuous servo", &["servo"]),
    ("L293D shield", &["shield"]),
];

/// Those that nearly everyone sets. A card also shows any other that its file has.
#[rustfmt::skip]
const FIGURES: [(&str, &str, &str); 13] = [
    ("body.length_mm", "Length", "Of the hull, which meets the walls"),
    ("body.width_mm", "Width", "Of the hull, with the wheels"),
    ("body.hull_ahead_mm", "Hull ahead", "From the axle to the middle of the hull"),
    ("body.corner_mm", "Corners", "Their radius"),
    ("body.track_mm", "Track", "Between the middles of the tyres"),
    ("body.wheel_diameter_mm", "Wheels", "Their diameter"),
    ("body.mass_kg", "Mass", "With its batteries"),
    ("motors.free_rpm", "Free speed", "Of a wheel, with both motors at full"),
    ("motors.stall_torque_nm", "Stall torque", "At a wheel"),
    ("motors.dead_band", "Dead band", "The share of full command below which a motor does not turn"),
    ("encoders.ticks_per_rev", "Ticks a turn", "Every edge of an encoder's pins; 0 if it has none"),
    ("light.ahead_mm", "Ahead", "Of the axle"),
    ("light.apart_mm", "Apart", "Between the two"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Body,
    Motors,
    Chip,
    /// The pins of the left one, 0, or the right.
    Wheel(usize),
    /// The pair of `[light]`.
    Light,
    /// By its place in the file.
    Sensor(usize),
}

#[derive(Clone)]
pub(crate) struct Card {
    pub subject: Subject,
    pub title: String,
    pub fields: Vec<Field>,
}

impl Card {
    /// What some keys are when they are left out depends on the others, and only the reader knows how.
    pub(super) fn assume_as_read(&mut self, sensor: &Sensor) {
        let shades = match sensor.kind {
            SensorKind::Floor(floor) => Some(floor.shades()),
            _ => None,
        };
        for field in &mut self.fields {
            field.input = match (split_last(&field.path).1, shades) {
                ("facing_deg", _) => Input::Number(Some(sensor.facing_deg)),
                ("black_level", Some([black, _])) => Input::Number(Some(black)),
                ("white_level", Some([_, white])) => Input::Number(Some(white)),
                ("white", Some([black, white])) if white < black => Input::Word(&["low", "high"]),
                _ => field.input,
            };
        }
    }
}

pub(super) fn cards(document: &Document, spec: &RobotSpec) -> Vec<Card> {
    let card = |subject, title: &str, fields| Card {
        subject,
        title: title.to_owned(),
        fields,
    };
    let figures = |sections| figures(document, spec, sections);
    let mut cards = vec![
        card(Subject::Body, "Body", figures(&["body"])),
        card(Subject::Motors, "Motors", figures(&["motors", "encoders"])),
        card(Subject::Chip, "Chip", chip_fields(document)),
    ];
    if document.has("wiring") {
        for (side, title) in ["Left wheel", "Right wheel"].into_iter().enumerate() {
            let fields = wheel_fields(document, side);
            cards.push(card(Subject::Wheel(side), title, fields));
        }
    }
    let entries = 0..document.count("sensor");
    if document.has("light") || entries.is_empty() {
        cards.push(card(Subject::Light, "Light pair", figures(&["light"])));
    }
    for entry in entries {
        let title = ["name", "kind"].map(|key| document.written(&format!("sensor.{entry}.{key}")));
        let title = title.into_iter().flatten().next().unwrap_or_default();
        let fields = sensor_fields(document, entry);
        cards.push(card(Subject::Sensor(entry), &title, fields));
    }
    cards
}

pub(super) fn chip_of(document: &Document) -> Option<Chip> {
    let name = document.written("wiring.chip")?;
    (Chip::ALL.into_iter()).find(|chip| chip.name().eq_ignore_ascii_case(&name))
}

pub(super) fn kind_of(document: &Document, entry: usize) -> Option<KindName> {
    let name = document.written(&format!("sensor.{entry}.kind"))?;
    (KindName::ALL.into_iter()).find(|kind| kind.name().eq_ignore_ascii_case(&name))
}

/// The one of [`MOTOR_FORMS`] that its keys fit best.
pub(super) fn motor_form(document: &Document, side: usize) -> usize {
    let has = |key: &&&str| document.has(&format!("{}.{key}", MOTORS[side]));
    let misfit = |&form: &usize| {
        let keys = MOTOR_FORMS[form].1;
        keys.len() as i32 - 3 * keys.iter().filter(has).count() as i32
    };
    (0..MOTOR_FORMS.len()).min_by_key(misfit).unwrap_or(0)
}

fn figures(document: &Document, spec: &RobotSpec, sections: &[&str]) -> Vec<Field> {
    let (usual, hull) = (Document::parse(&spec.to_toml()), spec.hull());
    let usual = usual.unwrap_or_default();
    let input = |path: &str| match path {
        "body.length_mm" => Input::Number(Some(hull.length_mm)),
        "body.width_mm" => Input::Number(Some(hull.width_mm)),
        "body.hull_ahead_mm" => Input::Number(Some(hull.ahead_mm)),
        "body.corner_mm" => Input::Number(Some(hull.corner_mm)),
        "motors.driver" => Input::Word(&["brake", "coast"]),
        _ => Input::Number(usual.number(path)),
    };
    let is_here = |path: &str| sections.iter().any(|section| path.starts_with(section));
    let common = FIGURES.into_iter().filter(|(path, ..)| is_here(path));
    let mut fields = Vec::from_iter(
        common.map(|(path, label, about)| Field::new(path, input(path), about).called(label)),
    );
    let written = sections.iter().flat_map(|section| {
        (document.keys(section).into_iter()).map(move |key| format!("{section}.{key}"))
    });
    for path in written.chain(document.words("guessed")) {
        let is_figure = document.has(&path) || usual.has(&path);
        if is_figure && is_here(&path) && fields.iter().all(|field| field.path != path) {
            fields.push(Field::new(&path, input(&path), ""));
        }
    }
    fields
}

fn pin(path: String, duty: Duty, is_needed: bool, about: &'static str) -> Field {
    Field::new(path, Input::Pin { duty, is_needed }, about)
}

fn chip_fields(document: &Document) -> Vec<Field> {
    if !document.has("wiring") {
        return Vec::new();
    }
    let soft = |key| format!("wiring.soft_serial.{key}");
    let mut fields = vec![
        Field::new("wiring.chip", Input::Word(&CHIPS), ""),
        pin(soft("rx"), Duty::Digital, false, "SoftwareSerial's").called("Soft serial RX"),
    ];
    if document.has("wiring.soft_serial") {
        fields.push(pin(soft("tx"), Duty::Digital, true, "").called("Soft serial TX"));
        fields.push(Field::new(soft("baud"), Input::Number(Some(9600.0)), ""));
    }
    fields
}

const CHIPS: [&str; Chip::ALL.len()] = ["uno", "nano", "mega", "rp2040"];

fn wheel_fields(document: &Document, side: usize) -> Vec<Field> {
    let motor = |key: &str| format!("{}.{key}", MOTORS[side]);
    let input = |&key: &&str| match key {
        "shield" => Field::new(motor(key), Input::Word(&["1", "2", "3", "4"]), "M1 to M4"),
        "pwm" => pin(motor(key), Duty::Pwm, true, "Sets the speed").called("PWM"),
        _ if document.has(&motor("pwm")) => pin(motor(key), Duty::Digital, true, ""),
        _ => pin(motor(key), Duty::Pwm, true, ""),
    };
    let mut fields = Vec::from_iter(MOTOR_FORMS[motor_form(document, side)].1.iter().map(input));
    let encoder = |key, about| {
        pin(
            format!("{}.{key}", ENCODERS[side]),
            Duty::Digital,
            false,
            about,
        )
    };
    fields.extend([
        pin(motor("standby"), Duty::Digital, false, "Must be high"),
        Field::new(motor("reversed"), Input::Flag, "Its wires are swapped"),
        encoder("a", "Leads, going forwards").called("Encoder A"),
    ]);
    if document.has(ENCODERS[side]) {
        fields.push(encoder("b", "").called("Encoder B"));
    }
    fields
}

fn sensor_fields(document: &Document, entry: usize) -> Vec<Field> {
    let path = |key: &str| format!("sensor.{entry}.{key}");
    let mut fields = vec![Field::new(path("name"), Input::Text, "Its name in plots")];
    let Some(kind) = kind_of(document, entry) else {
        fields.push(Field::new(path("kind"), Input::Text, ""));
        return fields;
    };
    let field = |key: &Key| Field::new(path(key.name), input_of(key.form), key.about);
    for key in kind.keys() {
        if key.name != "pin" || !document.has(&path("pins")) {
            fields.push(field(&key));
            continue;
        }
        fields.extend((0..document.count(&path("pins"))).map(|place| {
            let pin = Field::new(
                path(&format!("pins.{place}")),
                field(&key).input,
                "From the left",
            );
            pin.called(format!("Pin {}", place + 1))
        }));
        let about = "From one sensor to the next";
        fields.push(Field::new(path("pitch_mm"), Input::Number(None), about));
    }
    fields
}

fn input_of(form: Form) -> Input {
    match form {
        Form::Pin {
            is_analog,
            is_needed,
        } => Input::Pin {
            duty: if is_analog {
                Duty::Analog
            } else {
                Duty::Digital
            },
            is_needed,
        },
        Form::Number { usual, .. } => Input::Number(Some(usual)),
        Form::Word(words) => Input::Word(words),
        Form::Flag => Input::Flag,
    }
}
