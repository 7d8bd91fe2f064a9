//! What a program calls its pins. Its text is only skimmed, as C++ and Python alike: the run confirms what is found.

use std::collections::{BTreeMap, BTreeSet};

use super::lines::{Line, is_a_pins_own_name, pattern};
use super::words::{Meaning, Words};
use crate::chip::{Chip, Pin, PinSet};
use crate::robot::parts::{SoftSerial, Terminal};

/// How many names may lead from one to the next, before one that is a pin.
const MOST_ALIASES: usize = 4;
const MOST_PINS_IN_A_LIST: usize = 32;

/// All that is said of one pin.
#[derive(Clone, Debug, Default)]
pub(super) struct Label {
    /// As it is written. Empty for a bare number.
    pub name: String,
    /// The first object that was given it.
    pub owner: String,
    /// Of all its names.
    pub words: Words,
    /// Those beside it, over it, and round it, the nearest first.
    pub remarks: Vec<Words>,
    /// The line that gives it, and its place there.
    pub rank: Option<(usize, usize)>,
}

impl Label {
    /// By its name, or else by the remark beside it.
    pub fn has(&self, meaning: Meaning) -> bool {
        let beside = self.remarks.first().filter(|_| !self.words.is_telling());
        self.words.has(meaning) || beside.is_some_and(|remark| remark.has(meaning))
    }

    pub fn side(&self) -> i8 {
        self.first(Words::side)
    }

    /// A sensor that is called the middle one has no side, and a remark on the motors is not about it.
    pub fn sensors_side(&self) -> i8 {
        let remarks = self
            .remarks
            .iter()
            .filter(|remark| !self.words.has(Meaning::Middle) && !remark.has(Meaning::Motor));
        let mut sides = [&self.words].into_iter().chain(remarks).map(Words::side);
        sides.find(|&side| side != 0).unwrap_or(0)
    }

    pub fn way(&self) -> i8 {
        self.first(Words::way)
    }

    fn first(&self, sign: fn(&Words) -> i8) -> i8 {
        let mut signs = [&self.words].into_iter().chain(&self.remarks).map(sign);
        signs.find(|&sign| sign != 0).unwrap_or(0)
    }
}

struct Binding {
    /// Each is a pin's own name, or another binding's.
    atoms: Vec<String>,
    line: usize,
}

#[derive(Default)]
pub(super) struct Names {
    bindings: BTreeMap<String, Binding>,
    labels: BTreeMap<Pin, Label>,
    unlabelled: Label,
    /// What the text does with pins, whether or not a run gets that far.
    pub written: PinSet,
    /// By `analogWrite`.
    pub pulsed: PinSet,
    pub read: PinSet,
    pub measured: PinSet,
    pub timed: PinSet,
    /// Buttons that it acts on when they read low.
    pub pressed_low: PinSet,
    /// Trigger and echo.
    pub sonars: Vec<[Pin; 2]>,
    pub soft_serial: Option<SoftSerial>,
    pub shield: Vec<Terminal>,
    pub program: Words,
}

/// Such as `PIN` for `config.PIN`.
fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// A small number is a channel of the ADC.
fn analog(pin: Pin, chip: Chip) -> Pin {
    match chip.reads_analog(pin) {
        true => pin,
        false => Pin(pin.0 + chip.facts().first_analog),
    }
}

fn atoms_of(list: &str) -> Vec<String> {
    let first = |item: &str| {
        let inner =
            pattern!(r"^\s*(?:\w+\s*=|[\w.]+\s*\(|\([\w\s]+\[\]\)|[\s{\[])*[\x22']?([\w.]+)");
        Some(last_part(&inner.captures(item)?[1]).to_owned())
    };
    list.split(',')
        .filter_map(first)
        .take(MOST_PINS_IN_A_LIST)
        .collect()
}

/// A remark on a list may name each of its pins in turn, as in "left, middle, right".
fn share_of(remark: &str, place: usize, last: usize) -> &str {
    let list = remark
        .split(';')
        .find(|list| last > 0 && list.split(',').count() == last + 1);
    let shares = list.and_then(|list| list.rsplit(':').next());
    shares
        .and_then(|shares| shares.split(',').nth(place))
        .unwrap_or(remark)
}

impl Names {
    pub fn read(lines: &[Line], chip: Chip) -> Self {
        let all = lines
            .iter()
            .flat_map(|line| [&line.code, " ", &line.beside, "\n"]);
        let mut names = Self {
            program: Words::of_program(&String::from_iter(all)),
            ..Self::default()
        };
        for (number, line) in lines.iter().enumerate() {
            names.bind(number, &line.code);
        }
        let mut said = Sayings::default();
        for (number, line) in lines.iter().enumerate() {
            names.note_calls(number, &line.code, chip, &mut said);
            names.note_objects(number, &line.code, chip, &mut said);
        }
        names.label(lines, chip, said);
        names.pressed_low = names.buttons_tested_for_low(lines, chip);
        names
    }

    /// A switch may as well be left low for the whole run.
    fn buttons_tested_for_low(&self, lines: &[Line], chip: Chip) -> PinSet {
        let test = pattern!(
            r"\bif\s*\(\s*(?:!\s*digitalRead\s*\(\s*(\w+)\s*\)|digitalRead\s*\(\s*(\w+)\s*\)\s*==\s*(?:LOW|0)\b)"
        );
        let tests = lines.iter().filter_map(|line| test.captures(&line.code));
        let names = tests.filter_map(|found| found.get(1).or(found.get(2)));
        let is_a_button = |&pin: &Pin| {
            self.of(pin).has(Meaning::Button) && !self.of(pin).words.mentions("switch")
        };
        names
            .flat_map(|name| self.pins(name.as_str(), chip))
            .filter(is_a_button)
            .collect()
    }

    pub fn of(&self, pin: Pin) -> &Label {
        self.labels.get(&pin).unwrap_or(&self.unlabelled)
    }

    /// The pins that a name or a number stands for.
    pub fn pins(&self, name: &str, chip: Chip) -> Vec<Pin> {
        let ends = self.trails(last_part(name), MOST_ALIASES).into_iter();
        ends.filter_map(|trail| chip.pin_named(trail[0])).collect()
    }

    /// Each way from a pin's own name, through its aliases, to this one.
    fn trails<'a>(&'a self, name: &'a str, aliases: usize) -> Vec<Vec<&'a str>> {
        let mut trails = match self.bindings.get(name) {
            Some(binding) if aliases > 0 => {
                // A list of lists is no list of pins, and could be vast.
                let left = if binding.atoms.len() > 1 {
                    (aliases - 1).min(2)
                } else {
                    aliases - 1
                };
                let ways = binding
                    .atoms
                    .iter()
                    .flat_map(|atom| self.trails(atom, left));
                ways.take(MOST_PINS_IN_A_LIST).collect()
            }
            _ => Vec::from_iter(is_a_pins_own_name(name).then(Vec::new)),
        };
        trails.iter_mut().for_each(|trail| trail.push(name));
        trails
    }

    fn bind(&mut self, line: usize, code: &str) {
        let value = pattern!(concat!(
            r"(?:#\s*define\s+(\w+)\s|([\w.]+)\s*(?:\[\w*\])?\s*(?::\s*\w+\s*)?=)\s*",
            r"(?:[{\[]([^}\]]*)|((?:(?:\w+\.)?(?:Pin|PWM|ADC|Signal|const)\s*\(\s*)*\(?[\x22']?[\w.]+)[\x22']?\s*(?:[,;)]|$))"
        ));
        // A loop's counter is no constant.
        for found in value
            .captures_iter(code)
            .filter(|_| !pattern!(r"\bfor\s*\(").is_match(code))
        {
            let text = |group: [usize; 2]| {
                group
                    .iter()
                    .find_map(|&at| found.get(at))
                    .map_or("", |text| text.as_str())
            };
            let (name, mut atoms) = (
                last_part(text([1, 2])),
                atoms_of(text([3, 4]).trim_start_matches('(')),
            );
            atoms.retain(|atom| {
                atom != name && (is_a_pins_own_name(atom) || !atom.starts_with(char::is_numeric))
            });
            if !atoms.is_empty() {
                self.bindings
                    .entry(name.to_owned())
                    .or_insert(Binding { atoms, line });
            }
        }
    }

    fn note_calls(&mut self, line: usize, code: &str, chip: Chip, said: &mut Sayings) {
        let call = pattern!(concat!(
            r"(?:([\w.]+)\s*(?:=[\w\s.(]*?|\.))?\b(pinMode|digitalWrite|analogWrite|digitalRead|analogRead|pulseIn|",
            r"digitalPinToInterrupt|tone|attach|Pin|ADC)(?:Fast)?\s*\(\s*(?:[\w.]*Pin\s*\(\s*)?[\x22']?([\w.]+)[\x22']?\s*([\[,)])?"
        ));
        for found in call.captures_iter(code) {
            let (verb, argument) = (&found[2], last_part(&found[3]));
            let is_analog = ["analogRead", "ADC"].contains(&verb);
            let trails = self.trails(argument, MOST_ALIASES);
            let mut pins = Vec::new();
            for (place, trail) in trails.iter().enumerate() {
                let Some(mut pin) = chip.pin_named(trail[0]) else {
                    continue;
                };
                if is_analog {
                    pin = analog(pin, chip);
                }
                if !chip.has(pin) {
                    continue;
                }
                let saying = said.of.entry(pin).or_default();
                let origin = trail.get(1).and_then(|name| self.bindings.get(*name));
                saying
                    .rank
                    .get_or_insert((origin.map_or(line, |binding| binding.line), place));
                saying
                    .names
                    .extend(trail[1..].iter().map(|name| name.to_string()));
                // What a pin's reading is put in names it too, and so does what is attached to it.
                let holder = found.get(1).filter(|_| trails.len() == 1);
                saying
                    .names
                    .extend(holder.map(|holder| last_part(holder.as_str()).to_owned()));
                pins.push(pin);
            }
            if verb == "analogWrite" {
                pins.iter().for_each(|&pin| self.pulsed.insert(pin));
            }
            let set = match verb {
                _ if is_analog => &mut self.measured,
                "digitalRead" | "digitalPinToInterrupt" => &mut self.read,
                "digitalWrite" | "analogWrite" => &mut self.written,
                "pulseIn" => &mut self.timed,
                _ => continue,
            };
            pins.into_iter().for_each(|pin| set.insert(pin));
        }
    }

    /// Such as `NewPing front(TRIG, ECHO)` and `left = Motor(2, 3)`.
    fn note_objects(&mut self, line: usize, code: &str, chip: Chip, said: &mut Sayings) {
        let object =
            pattern!(r"(?:([\w.]+)\s*=\s*(?:\w+\.)?([A-Z]\w*)|\b([A-Z]\w*)\s+(\w+))\s*\(([^;]*)\)");
        let Some(found) = object.captures(code) else {
            return;
        };
        let either = |one, other| {
            found
                .get(one)
                .or(found.get(other))
                .map_or("", |text| text.as_str())
        };
        let (name, class) = (last_part(either(1, 4)), either(2, 3));
        let atoms = atoms_of(&found[5]);
        let mut pins = Vec::from_iter(atoms.iter().flat_map(|atom| self.pins(atom, chip)));
        match (class, &pins[..]) {
            ("Pin" | "PWM" | "ADC" | "I2C" | "SoftI2C" | "UART" | "SPI" | "Timer", _) => return,
            (
                "NewPing" | "Ultrasonic" | "HCSR04" | "UltraSonicDistanceSensor",
                &[trigger, echo, ..],
            ) => {
                self.sonars.push([trigger, echo]);
                pins.truncate(2);
            }
            ("SoftwareSerial", &[rx, tx, ..]) if rx != tx => {
                said.soft_serial = name.to_owned();
                let baud = 9600.0;
                self.soft_serial = Some(SoftSerial { rx, tx, baud });
            }
            // The shield's clones come with copies of AFMotor, under other initials.
            (_, &[Pin(number), ..])
                if class.ends_with("_DCMotor")
                    && let Some(terminal) = Terminal::numbered(number.into()) =>
            {
                pins = vec![terminal.pwm];
                self.shield.push(terminal);
                let atoms = vec![pins[0].0.to_string()];
                self.bindings
                    .insert(name.to_owned(), Binding { atoms, line });
            }
            _ => {}
        }
        for (place, pin) in pins.into_iter().enumerate() {
            let saying = said.of.entry(pin).or_default();
            saying.owners.extend([name.to_owned(), class.to_owned()]);
            saying.owner_rank.get_or_insert((line, place));
        }
    }

    fn label(&mut self, lines: &[Line], chip: Chip, mut said: Sayings) {
        // A name that no call was seen to use may still be a pin's, if it says that it is one.
        for (name, binding) in &self.bindings {
            let words = Words::of_name(name);
            let is_a_channel = words.mentions("adc") && words.mentions("chan");
            let is_a_pin = words.mentions("pin")
                || is_a_channel
                || binding
                    .atoms
                    .iter()
                    .all(|atom| is_a_pins_own_name(atom) && atom.starts_with('A'));
            let roles = [
                Meaning::Input,
                Meaning::Motor,
                Meaning::Trigger,
                Meaning::Echo,
                Meaning::Encoder,
                Meaning::Standby,
                Meaning::Button,
                Meaning::Bumper,
                Meaning::Emitter,
            ];
            let is_a_sides_list = binding.atoms.len() > 1 && words.side() != 0;
            if is_a_pin || is_a_sides_list || words.has_any(&roles) || words.channel().is_some() {
                for (place, pin) in self.pins(name, chip).into_iter().enumerate() {
                    let pin = if is_a_channel { analog(pin, chip) } else { pin };
                    let saying = said.of.entry(pin).or_default();
                    if is_a_pin || saying.names.is_empty() || words.has(Meaning::Emitter) {
                        saying.names.push(name.clone());
                        saying.rank.get_or_insert((binding.line, place));
                    }
                }
            }
        }
        let ranks = Vec::from_iter(said.of.values().filter_map(|saying| saying.rank));
        for (pin, mut saying) in said.of {
            let mut seen = BTreeSet::new();
            saying.names.retain(|name| seen.insert(name.clone()));
            let rank = saying.rank.or(saying.owner_rank);
            let near = rank.into_iter().flat_map(|(line, place)| {
                let last = ranks
                    .iter()
                    .filter(|rank| rank.0 == line)
                    .map(|rank| rank.1)
                    .max();
                [&lines[line].beside, &lines[line].heading]
                    .map(|remark| share_of(remark, place, last.unwrap_or(0)))
            });
            let mut remarks = Vec::from_iter(near.map(Words::of_remark));
            let owners = saying.owners.join(" ");
            remarks.insert(remarks.len().min(1), Words::of_name(&owners));
            let names = if saying.names.is_empty() {
                owners
            } else {
                saying.names.join(" ")
            };
            let beside = rank
                .filter(|_| names.is_empty())
                .map(|(line, _)| &lines[line].beside);
            let words = (beside.and_then(|remark| Words::of_label(remark)))
                .unwrap_or_else(|| Words::of_name(&names));
            // Of two pins in a list such as `PWM[] = {9, 10}`, the left usually comes first.
            let is_for_both = words.way() != 0
                || words.has_any(&[Meaning::Speed, Meaning::Direction, Meaning::Encoder]);
            let list = saying
                .names
                .first()
                .and_then(|name| self.bindings.get(name));
            if let Some((_, place)) =
                rank.filter(|_| is_for_both && list.is_some_and(|list| list.atoms.len() == 2))
            {
                remarks.push(Words::of_side(if place == 0 { 1 } else { -1 }));
            }
            let label = Label {
                name: names.split(' ').next().unwrap_or_default().to_owned(),
                owner: saying.owners.into_iter().next().unwrap_or_default(),
                words,
                remarks,
                rank,
            };
            self.labels.insert(pin, label);
        }
        let begin = pattern!(r"(\w+)\.begin\s*\(\s*([0-9]{3,6})\b");
        let mut begun = lines.iter().filter_map(|line| begin.captures(&line.code));
        let baud = begun
            .find(|call| call[1] == said.soft_serial)
            .and_then(|call| call[2].parse().ok())
            .filter(|baud| (300.0..=115_200.0).contains(baud));
        if let Some((port, baud)) = self.soft_serial.as_mut().zip(baud) {
            port.baud = baud;
        }
    }

    /// A function such as `left_motor` tells of the pins that it sets.
    pub fn remark_on(&mut self, pin: Pin, remark: Words) {
        self.labels.entry(pin).or_default().remarks.push(remark);
    }

    pub fn pins_that_mean(&self, meaning: Meaning) -> impl Iterator<Item = Pin> {
        let labels = self.labels.iter();
        labels
            .filter(move |(_, label)| label.has(meaning))
            .map(|(&pin, _)| pin)
    }
}

#[derive(Default)]
struct Sayings {
    of: BTreeMap<Pin, Saying>,
    /// The name of its `SoftwareSerial`.
    soft_serial: String,
}

#[derive(Default)]
struct Saying {
    names: Vec<String>,
    rank: Option<(usize, usize)>,
    /// The objects that were given it, and their classes.
    owners: Vec<String>,
    owner_rank: Option<(usize, usize)>,
}
