//! A robot file drafted from a program: from what it calls its pins, and what it does with them when it runs.

mod candidate;
mod commands;
mod drivetrain;
mod figures;
mod file;
mod inputs;
mod kits;
mod lines;
mod motors;
mod moves;
mod names;
mod probe;
mod rangers;
#[cfg(test)]
mod tests;
mod words;

use serde::{Deserialize, Serialize};

use crate::bundle::{Language, Upload};
use crate::chip::{Chip, Emulator, Pin};
use crate::robot::parts::SHIELD_PINS;
use crate::text::InputError;
pub(crate) use candidate::Candidate;
use commands::Command;
use lines::{Line, pattern};
use motors::Shape;
use moves::{Levels, Move};
use names::Names;
use probe::Usage;
use words::Meaning;

/// Past this, the rest of a program's text is not read.
const MOST_SOURCE_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Draft {
    /// A robot file.
    pub robot: String,
    /// The `--floor` that suits it.
    pub floor: String,
}

/// A program's own text.
pub(crate) struct Reading {
    lines: Vec<Line>,
    language: Language,
}

/// All that is known of a program.
pub(crate) struct Study {
    lines: Vec<Line>,
    chip: Chip,
    names: Names,
    moves: Vec<Move>,
    /// None, unless it listens.
    commands: Vec<Command>,
    usage: Usage,
    /// Those of the run, in its order.
    states: Vec<Levels>,
}

/// For something, or below zero against it.
#[derive(Clone, Copy)]
struct Evidence(f64);

impl Evidence {
    fn is_sure(self) -> bool {
        self.0.abs() >= 2.0
    }

    /// Each answer with how unlikely it is. What a program says is never second-guessed, or its mistakes would be hidden.
    fn choices(self) -> impl Iterator<Item = (bool, f64)> {
        let other = (!self.is_sure()).then_some((self.0 < 0.0, 0.5 + self.0.abs()));
        [(self.0 >= 0.0, 0.0)].into_iter().chain(other)
    }
}

impl Reading {
    pub fn of(upload: &Upload) -> Self {
        let places = Chip::ALL
            .iter()
            .find_map(|chip| upload.sources("", chip.name()).ok());
        let mut room = MOST_SOURCE_BYTES;
        let fits = |at: &String| {
            room.checked_sub(upload.files.bytes(at).len())
                .map(|left| room = left)
                .is_some()
        };
        let is_python = upload.language == Language::MicroPython;
        let lines = |at: String| {
            let text = lines::read(&upload.files.text(&at), is_python);
            [Line::title(at)].into_iter().chain(text)
        };
        Self {
            lines: places
                .into_iter()
                .flatten()
                .filter(fits)
                .flat_map(lines)
                .collect(),
            language: upload.language,
        }
    }

    /// The likeliest, and another to try if it does not build for that.
    pub fn chips(&self) -> (Chip, Option<Chip>) {
        if self.language == Language::MicroPython {
            return (Chip::Rp2040, None);
        }
        let names = Names::read(&self.lines, Chip::Mega);
        let is_past_a_nano = |pin: Pin| (22..54).contains(&pin.0) || pin.0 >= 62;
        let used = [names.written, names.read, names.measured]
            .into_iter()
            .flat_map(|pins| pins.iter());
        let is_large = used
            .chain(names.sonars.iter().flatten().copied())
            .any(is_past_a_nano)
            || self
                .lines
                .iter()
                .any(|line| pattern!(r"\bSerial[123]\s*\.").is_match(&line.code));
        if is_large {
            (Chip::Mega, Some(Chip::Uno))
        } else {
            (Chip::Uno, Some(Chip::Mega))
        }
    }

    /// Runs it alone, and then afresh for each command that it may take.
    pub fn study(
        self,
        power_on: impl Fn() -> Result<Box<dyn Emulator>, InputError>,
        chip: Chip,
    ) -> Result<Study, InputError> {
        // A Nano is the same chip with two more of its pins brought out, and the run may show that it needs them.
        let chip = if chip == Chip::Uno { Chip::Nano } else { chip };
        let mut names = Names::read(&self.lines, chip);
        let mut moves = moves::read(&self.lines, &mut names, chip);
        let mut usage = probe::watch(&mut *power_on()?, chip, &names, None);
        let mut commands = (usage.channel).map_or(Vec::new(), |_| commands::read(&self.lines));
        let mut runs = Vec::new();
        for command in &mut commands {
            let sent = Some((usage.ready_at(), &*command.text));
            let run = probe::watch(&mut *power_on()?, chip, &names, sent);
            command.note_effects(&run, &usage);
            if let Some(reply) = run.reply_unlike(&usage).filter(|_| command.words.steers()) {
                let (words, levels) = (command.words.clone(), reply.shares());
                moves.push(Move { words, levels });
            }
            runs.push(run);
        }
        runs.into_iter().for_each(|run| usage.absorb(run));
        Ok(Study {
            lines: self.lines,
            states: usage.states.iter().map(|state| state.shares()).collect(),
            chip,
            names,
            moves,
            commands,
            usage,
        })
    }
}

impl Study {
    /// The robots that it may be for, the likeliest first.
    pub fn candidates(&self) -> Result<Vec<Candidate<'_>>, InputError> {
        let candidates = candidate::all(self);
        if !candidates.is_empty() {
            return Ok(candidates);
        }
        Err(InputError::new(match &self.usage.crash {
            Some(crash) => format!("failed before it showed its motors' pins, so mend this first: {}", crash.message),
            None if let Some(driver) = self.foreign_driver() => format!(
                "drives its motors through {driver}, which is not emulated. A robot file's motors are on the \
                 chip's own pins, or on the L293D shield of AFMotor.h"
            ),
            None => "sets no pins that look like two motors'. If it is the robot's own program, start from a kit's file, such as \
                     `crabbot robot uno-car`, and give its pins there"
                .to_owned(),
        }))
    }

    fn foreign_driver(&self) -> Option<&str> {
        let class = pattern!(
            r"\b(?:Adafruit_MotorShield|Adafruit_PWMServoDriver|PCA9685|KitronikPicoRobotics|AccelStepper|Stepper)\b"
        );
        let found = self.lines.iter().find_map(|line| class.find(&line.code))?;
        Some(found.as_str())
    }

    /// Every setting of the outputs: those of the run, and those of its text.
    fn settings(&self) -> impl Iterator<Item = &Levels> {
        self.states
            .iter()
            .chain(self.moves.iter().map(|step| &step.levels))
    }

    /// Above zero for left.
    fn side_of(&self, shape: Shape) -> i8 {
        shape
            .pins()
            .iter()
            .map(|&pin| self.names.of(pin).side())
            .sum()
    }

    /// Orders pins as the program lists them, or else by number.
    fn place_of(&self, pin: Pin) -> ((usize, usize), Pin) {
        (self.names.of(pin).rank.unwrap_or((usize::MAX, 0)), pin)
    }

    fn is_analog(&self, pin: Pin) -> bool {
        self.usage.measured.contains(pin) || self.names.measured.contains(pin)
    }

    /// Whether it speaks more of walls than of lines. With a ranger to explain that, it must speak far more.
    fn looks_for_walls(&self, has_a_ranger: bool) -> bool {
        let count = |words: &regex::Regex| {
            let speaks = |line: &&Line| words.is_match(&line.code) || words.is_match(&line.beside);
            self.lines.iter().filter(speaks).count()
        };
        let of_lines = pattern!(r"(?:\b|_)line|Line|LINE|(?i:black|white|qtr|tcrt|\btrack\b)");
        count(pattern!(r"(?i)wall|obst[aá]c|avoid|engel"))
            > count(of_lines) * if has_a_ranger { 3 } else { 1 }
    }

    /// Each trigger and its echo, whether or not the run got to it.
    fn sonars(&self) -> Vec<[Pin; 2]> {
        let in_order = |meaning| {
            let mut pins = Vec::from_iter(
                self.names
                    .pins_that_mean(meaning)
                    .filter(|&pin| self.names.of(pin).words.has(meaning)),
            );
            pins.sort_by_key(|&pin| self.place_of(pin));
            pins
        };
        let is_used = |&[trigger, _]: &[Pin; 2]| {
            self.usage.outputs.contains(trigger) || self.names.written.contains(trigger)
        };
        let named = in_order(Meaning::Trigger)
            .into_iter()
            .zip(in_order(Meaning::Echo))
            .map(<[Pin; 2]>::from);
        // A servo and the shield's latch have brief pulses too.
        let is_news = |&[trigger, _]: &[Pin; 2]| {
            let is_a_latch = !self.names.shield.is_empty() && SHIELD_PINS.contains(&trigger);
            let is_unlike_the_rest =
                !self.names.sonars.is_empty() && !self.names.of(trigger).has(Meaning::Trigger);
            !is_a_latch
                && !is_unlike_the_rest
                && !self.names.of(trigger).words.has(Meaning::Ornament)
                && !self.usage.servos.contains(trigger)
                && self.names.sonars.iter().all(|known| known[0] != trigger)
        };
        let mut seen = Vec::from_iter(self.usage.sonars.iter().copied().filter(is_news));
        // Any brief pulse may come just before it waits for an echo.
        seen.sort_by_key(|&[trigger, _]| !self.names.of(trigger).has(Meaning::Trigger));
        let mut sonars: Vec<[Pin; 2]> = Vec::new();
        // Keywords may give a library its echo first.
        let as_used = |&[one, other]: &[Pin; 2]| match self.usage.outputs {
            outputs if outputs.contains(other) && !outputs.contains(one) => [other, one],
            _ => [one, other],
        };
        for sonar in (self.names.sonars.iter().map(as_used))
            .chain(seen)
            .chain(named.filter(is_used))
        {
            if sonars
                .iter()
                .all(|known| !known.contains(&sonar[1]) && known[1] != sonar[0])
            {
                sonars.push(sonar);
            }
        }
        sonars
    }
}
