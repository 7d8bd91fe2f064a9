//! All that can be made of a robot file's text. A mistake in one part leaves the others to be drawn.

use super::cards::{self, Card, Subject};
use super::guesses;
use crate::chip::{Chip, Pin};
use crate::robot::parts::{KindName, RobotFile, Sensor};
use crate::robot::{Doubt, RobotSpec};
use crate::text::document::Document;
use crate::workbench::form::{Field, Mistake};

#[derive(Clone, Default)]
pub(crate) struct Blueprint {
    /// `None` if the text is not TOML at all.
    pub document: Option<Document>,
    pub spec: RobotSpec,
    /// Each with its card. Those of a bar share one.
    pub sensors: Vec<(Subject, Sensor)>,
    pub cards: Vec<Card>,
    pub mistake: Option<Mistake>,
    /// The file as it last read well.
    sound: Option<Document>,
}

impl Blueprint {
    /// What cannot be read of `text` stays as it was.
    pub fn revised(&self, text: &str) -> Self {
        let mut document = Document::parse(text).ok();
        let mut next = Self {
            spec: self.spec,
            sound: self.sound.clone(),
            ..Self::default()
        };
        if let Some(document) = &mut document {
            document.gather("sensor");
            document.gather("operator");
            let figures = keeping(document, &["body", "motors", "encoders", "light"]);
            next.spec = RobotSpec::parse(&figures.to_string()).unwrap_or(self.spec);
            next.cards = cards::cards(document, &next.spec);
            for card in &mut next.cards {
                let sensors = sensors_of(card.subject, document, &next.spec);
                let sensors =
                    sensors.unwrap_or_else(|| self.sensors_of(card.subject).cloned().collect());
                if let Some(sensor) = sensors.first() {
                    card.assume_as_read(sensor);
                }
                (next.sensors).extend(sensors.into_iter().map(|sensor| (card.subject, sensor)));
            }
        }
        match RobotFile::parse(text) {
            Ok(_) => next.sound.clone_from(&document),
            Err(error) => {
                let fields = Vec::from_iter(next.fields());
                next.mistake = Some(Mistake::trace(error, text, self.sound.as_ref(), &fields));
            }
        }
        Self { document, ..next }
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.cards.iter().flat_map(|card| &card.fields)
    }

    pub fn card(&self, subject: Subject) -> Option<&Card> {
        self.cards.iter().find(|card| card.subject == subject)
    }

    pub fn sensors_of(&self, subject: Subject) -> impl Iterator<Item = &Sensor> {
        let own = self.sensors.iter().filter(move |(of, _)| *of == subject);
        own.map(|(_, sensor)| sensor)
    }

    pub fn chip(&self) -> Option<Chip> {
        cards::chip_of(self.document.as_ref()?)
    }

    pub fn kind_of(&self, entry: usize) -> Option<KindName> {
        cards::kind_of(self.document.as_ref()?, entry)
    }

    /// Its place in [`MOTOR_FORMS`](super::MOTOR_FORMS).
    pub fn motor_form(&self, side: usize) -> usize {
        (self.document.as_ref()).map_or(0, |document| cards::motor_form(document, side))
    }

    pub fn pin_of(&self, field: &Field) -> Option<Pin> {
        let written = self.document.as_ref()?.written(&field.path)?;
        self.chip()?.pin_named(&written).filter(|_| field.is_pin())
    }

    /// Each pin in use, with its card.
    pub fn pins(&self) -> impl Iterator<Item = (Pin, &Card)> {
        self.cards.iter().flat_map(move |card| {
            (card.fields.iter()).filter_map(move |field| Some((self.pin_of(field)?, card)))
        })
    }

    /// For a figure that nobody has measured.
    pub fn doubt(&self, field: &Field) -> Option<Doubt> {
        let guess = guesses::covering(self.document.as_ref()?, &field.path).pop()?;
        Some(Doubt::of(&guess))
    }
}

fn keeping(document: &Document, sections: &[&str]) -> Document {
    let mut kept = document.clone();
    for key in document.keys("") {
        if !sections.contains(&key.as_str()) {
            kept.remove(&key);
        }
    }
    kept
}

/// An entry is read alone, where its pins mean nothing and so cannot be wrong.
fn sensors_of(subject: Subject, document: &Document, spec: &RobotSpec) -> Option<Vec<Sensor>> {
    match subject {
        Subject::Light => Some(Sensor::light_pair(spec).into()),
        Subject::Sensor(entry) => {
            let table = document.get(&format!("sensor.{entry}"))?.clone();
            let mut alone = Document::default();
            alone.set("sensor", table.into_value().ok()?);
            Some(RobotFile::parse(&alone.to_string()).ok()?.parts.sensors)
        }
        _ => Some(Vec::new()),
    }
}
