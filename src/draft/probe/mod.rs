//! Runs a bare chip with made-up signals on its inputs, to see what it does with each pin.

mod usage;
mod wire;

use std::collections::BTreeMap;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::names::Names;
use super::words::Meaning;
use crate::chip::{
    Agenda, Bench, Chip, Drive, Emulator, Input, Link, Micros, Note, Pin, PinSet, Span, Stimulus,
};
use crate::robot::parts::{
    Channel, Device, Knob, RobotFile, SECOND_US, SHIELD_PINS, ShiftRegister,
};
use crate::robot::{Delivery, Sensors};
use usage::State;
pub(super) use usage::Usage;
use wire::Wire;

/// Short enough to tell which echo a program waits for.
const STEP_US: Micros = 2000;
const SCENE_US: Micros = 200_000;
/// Until then nobody presses a button, and no wall is near.
pub(super) const CALM_US: Micros = 12 * SECOND_US;
const WHOLE_US: Micros = 28 * SECOND_US;
/// How long it is watched after a command.
const REPLY_US: Micros = 4 * SECOND_US;
/// Each press is followed by a wait, since some programs count clicks.
const SCENES_TO_A_PRESS: u64 = 16;
const LONGEST_TRIGGER_US: Micros = 1100;
const MOST_STATES: usize = 500;
const MOST_RANGERS: usize = 6;

struct Probe<'a> {
    names: &'a Names,
    usage: Usage,
    agenda: Agenda,
    wires: Vec<Wire>,
    /// Those that the program's names call buttons.
    buttons: PinSet,
    knobs: PinSet,
    last_measured_high: bool,
    /// The serial ports and the radio, as far as it has opened them.
    links: Vec<Link>,
    shield: ShiftRegister,
    /// A trigger whose echo is not known yet, and when it fell.
    unanswered: Option<(Pin, Micros)>,
    echo_us: Micros,
    bus: Vec<Box<dyn Device>>,
    addressed: Option<usize>,
    states: BTreeMap<Vec<i8>, State>,
    /// For how many calm steps each servo had each pulse.
    aims: BTreeMap<(Pin, u32), u32>,
    rng: ChaCha8Rng,
}

/// With a command, it is sent that at its time, and watched only a little longer.
pub(super) fn watch(
    emulator: &mut dyn Emulator,
    chip: Chip,
    names: &Names,
    mut command: Option<(Micros, &str)>,
) -> Usage {
    let mut probe = Probe {
        names,
        usage: Usage::default(),
        agenda: Agenda::default(),
        wires: vec![Wire::default(); chip.facts().pin_count.into()],
        buttons: names.pins_that_mean(Meaning::Button).collect(),
        knobs: (names.measured.iter())
            .filter(|&pin| names.of(pin).words.has(Meaning::Knob))
            .collect(),
        last_measured_high: false,
        links: Vec::new(),
        shield: ShiftRegister::default(),
        unanswered: None,
        echo_us: 0,
        bus: devices_for_a_bus(),
        addressed: None,
        states: BTreeMap::new(),
        aims: BTreeMap::new(),
        rng: ChaCha8Rng::seed_from_u64(0),
    };
    for pin in (0..chip.facts().pin_count).map(Pin) {
        probe.put(0, pin, probe.serial_input().contains(pin));
    }
    for pin in probe.knobs.iter() {
        probe.agenda.add(0, Stimulus::Pin(pin, Knob::USUAL.input()));
    }
    let end = command.map_or(WHOLE_US, |(at, _)| at + REPLY_US);
    for now in (0..end).step_by(STEP_US as usize) {
        if let Some((_, text)) = command.take_if(|(at, _)| *at <= now) {
            probe.tell(now, text);
        }
        probe.begin_step(now);
        match emulator.run_until(now + STEP_US, &mut probe) {
            Ok(span) => {
                probe.end_step(now, &span);
                if span.has_ended {
                    break;
                }
            }
            Err(crash) => {
                probe.usage.crash = Some(crash);
                break;
            }
        }
    }
    probe.finish()
}

/// A gyro, and then rangers, each of which answers once the one before has moved to another address.
fn devices_for_a_bus() -> Vec<Box<dyn Device>> {
    let devices = |kind: &str| {
        let motors = "left_motor = { servo = 2 }\nright_motor = { servo = 3 }";
        let text = format!("[wiring]\nchip = \"uno\"\n{motors}\n[[sensor]]\nkind = \"{kind}\"");
        let parts = RobotFile::parse(&text).expect("it is valid").parts;
        parts
            .wiring
            .map_or(Vec::new(), |wiring| wiring.devices(&parts.sensors, 0))
    };
    let mut all = devices("mpu6050");
    let display = all.split_off(1);
    all.extend((0..MOST_RANGERS).flat_map(|_| devices("vl53l0x").into_iter().take(1)));
    all.into_iter()
        .chain(display)
        .map(|(_, device)| device)
        .collect()
}

impl Probe<'_> {
    fn put(&mut self, at: Micros, pin: Pin, is_high: bool) {
        self.wires[usize::from(pin.0)].is_high = is_high;
        let input = if is_high { Input::HIGH } else { Input::LOW };
        self.agenda.add(at, Stimulus::Pin(pin, input));
    }

    fn echoes(&self) -> PinSet {
        self.usage.sonars.iter().map(|&[_, echo]| echo).collect()
    }

    fn serial_input(&self) -> PinSet {
        self.names.soft_serial.iter().map(|port| port.rx).collect()
    }

    /// The pins that no change of scene may change.
    fn spoken_for(&self) -> PinSet {
        PinSet(self.echoes().0 | self.serial_input().0 | self.knobs.0)
    }

    fn channel(&self) -> Option<Channel> {
        match self.names.soft_serial {
            Some(port) if self.usage.armed.contains(port.rx) => Some(Channel::SoftSerial),
            _ if self.links.contains(&Link::Bluetooth) => Some(Channel::Bluetooth),
            _ => self.usage.listened_at.map(|_| Channel::Serial),
        }
    }

    fn tell(&mut self, now: Micros, text: &str) {
        let (channel, bytes) = (self.channel(), text.as_bytes());
        if let (Some(channel @ Channel::SoftSerial), Some(port)) = (channel, self.names.soft_serial)
        {
            let delivery = Delivery::Bytes(channel, bytes.to_vec());
            return port.wire().deliver(now, &delivery, &mut self.agenda);
        }
        for &link in &self.links {
            if (link == Link::Bluetooth) == (channel == Some(Channel::Bluetooth)) {
                self.agenda.add(now, Stimulus::Bytes(link, bytes.to_vec()));
            }
        }
    }

    /// The shield's own pins tell nothing, but for the way that they give each motor.
    fn levels(&self, now: Micros) -> Vec<i8> {
        let mut levels = Vec::from_iter(self.wires.iter().map(|wire| wire.level(now)));
        for &terminal in &self.names.shield {
            let [forward, backward] = self.shield.levels(terminal, &self.drives());
            let at = usize::from(terminal.pwm.0);
            levels[at] = self.wires[at].level(now) * (forward - backward) as i8;
            SHIELD_PINS
                .iter()
                .for_each(|pin| levels[usize::from(pin.0)] = 0);
        }
        levels
    }

    fn drives(&self) -> Vec<Drive> {
        self.wires.iter().map(|wire| wire.drive).collect()
    }

    fn begin_step(&mut self, now: Micros) {
        if now.is_multiple_of(SCENE_US) {
            self.change_scene(now);
        }
        let level = Sensors {
            acceleration: [0.0, 0.0, 1.0],
            ..Sensors::default()
        };
        for device in self
            .bus
            .iter_mut()
            .filter(|_| now.is_multiple_of(5 * STEP_US))
        {
            device.begin_tick(now, &level, &mut self.agenda);
        }
        // A program may wait for its wheels to turn.
        for pin in PinSet(self.usage.armed.0 & !self.buttons.0 & !self.spoken_for().0).iter() {
            let was_high = self.wires[usize::from(pin.0)].is_high;
            self.put(now, pin, !was_high);
        }
    }

    fn change_scene(&mut self, now: Micros) {
        let (usage, scene) = (&self.usage, now / SCENE_US);
        let pulled = usage.pulled_up.0 | usage.pulled_down.0;
        let inputs = (usage.read.0 | usage.measured.0) & !usage.outputs.0 & !self.spoken_for().0;
        let buttons = PinSet((pulled & inputs & !usage.armed.0) | self.buttons.0);
        let (rest_high, drained) = (usage.resting_high(self.names), usage.drained);
        let share_high = [0.0, 0.2, 0.5, 0.8, 1.0][self.rng.random_range(0..5)];
        for pin in PinSet(inputs & !buttons.0 & !usage.armed.0 | drained.0).iter() {
            let is_high = self.rng.random_bool(share_high);
            match drained.contains(pin) {
                true => self.wires[usize::from(pin.0)].is_high = is_high,
                false => self.put(now, pin, is_high),
            }
        }
        let turn = (now >= CALM_US && scene.is_multiple_of(SCENES_TO_A_PRESS))
            .then(|| (scene / SCENES_TO_A_PRESS) as usize % buttons.iter().count().max(1));
        for (number, pin) in buttons.iter().enumerate() {
            self.put(now, pin, rest_high.contains(pin) != (turn == Some(number)));
        }
        let is_near = now >= CALM_US && self.rng.random_bool(0.4);
        self.echo_us = if is_near {
            self.rng.random_range(300..1200)
        } else {
            5500
        };
    }

    fn end_step(&mut self, now: Micros, span: &Span) {
        let usage = &mut self.usage;
        usage.read.0 |= span.read.0;
        for pin in span.read.iter() {
            usage.company.entry(pin).or_insert(span.read).0 &= span.read.0;
        }
        usage.measured.0 |= span.measured.0;
        usage.armed.0 |= span.armed.0;
        usage.listened_at = usage.listened_at.or(span.listened.then_some(now));
        if let Some((trigger, _)) = self.unanswered.take_if(|(_, fell_at)| *fell_at < now) {
            let others = usage.outputs.0 & !(1 << trigger.0) | usage.drained.0;
            // Only a program that waits for an echo reads one pin, and nothing else, for a whole step.
            if let [echo] = Vec::from_iter(PinSet(span.read.0 & !others).iter())[..] {
                usage.sonars.insert([trigger, echo]);
                self.echo(now + STEP_US, echo);
            }
        }
        for (pin, wire) in (0..).map(Pin).zip(&self.wires) {
            if now < CALM_US && wire.is_a_servo() {
                let tens_of_us = (wire.servo_us / 10.0).round() as u32;
                *self.aims.entry((pin, 10 * tens_of_us)).or_default() += 1;
            }
        }
        if span.measured != PinSet::default() {
            let mut sensors = PinSet(self.usage.measured.0 & !self.knobs.0).iter();
            self.last_measured_high = sensors.all(|pin| self.wires[usize::from(pin.0)].is_high);
        }
        let levels = self.levels(now);
        if self.states.len() < MOST_STATES || self.states.contains_key(&levels) {
            let state = self.states.entry(levels).or_insert(State {
                first_at: now,
                ..State::default()
            });
            state.steps += 1;
            state.calm_steps += u32::from(now < CALM_US);
            state.steps_on_high += u32::from(self.last_measured_high);
        }
    }

    fn echo(&mut self, at: Micros, pin: Pin) {
        self.agenda.cancel(pin);
        self.put(at, pin, false);
        self.put(at + 450, pin, true);
        self.put(at + 450 + self.echo_us, pin, false);
    }

    fn finish(self) -> Usage {
        let mut usage = Usage {
            channel: self.channel(),
            ..self.usage
        };
        for (&(pin, pulse_us), &steps) in &self.aims {
            let all = self.aims.range((pin, 0)..=(pin, u32::MAX));
            if 2 * steps > all.map(|(_, steps)| steps).sum() {
                usage.rests_us.insert(pin, pulse_us);
            }
        }
        for (pin, wire) in (0..).map(Pin).zip(&self.wires) {
            if wire.is_a_servo() {
                usage.servos.insert(pin);
            }
        }
        // One that was met only once or twice was caught between two writes.
        let lasting = self.states.into_iter().filter(|(_, state)| state.steps > 2);
        usage.states = Vec::from_iter(lasting.map(|(levels, state)| State { levels, ..state }));
        let levels = usage
            .states
            .iter()
            .flat_map(|state| (0..).map(Pin).zip(&state.levels));
        usage.raised = levels
            .filter(|(_, level)| **level != 0)
            .map(|(pin, _)| pin)
            .collect();
        usage
    }
}

impl Bench for Probe<'_> {
    fn agenda(&mut self) -> &mut Agenda {
        &mut self.agenda
    }

    fn drive(&mut self, at: Micros, pin: Pin, drive: Drive) {
        if !self.names.shield.is_empty() && SHIELD_PINS.contains(&pin) {
            let drives = self.drives();
            self.shield.follow(pin, drive, &drives);
        }
        let (usage, Some(wire)) = (&mut self.usage, self.wires.get_mut(usize::from(pin.0))) else {
            return;
        };
        let before = std::mem::replace(&mut wire.drive, drive);
        match drive {
            Drive::High => {
                usage.outputs.insert(pin);
                wire.period_us = (at - std::mem::replace(&mut wire.rose_at, at)) as f32;
                wire.is_charged = true;
            }
            Drive::Wave(wave) => {
                usage.outputs.insert(pin);
                usage.waves.insert(pin);
                wire.time_pulse(wave.duty * wave.period_us, wave.period_us);
            }
            Drive::Low => {
                usage.outputs.insert(pin);
                wire.is_charged = false;
                if before == Drive::High {
                    let width_us = at - wire.rose_at;
                    wire.time_pulse(width_us as f32, wire.period_us);
                    // A clock's pulses are as short as a trigger, but come in bursts.
                    let is_alone = wire.period_us > STEP_US as f32 || wire.pulses == [0, 1];
                    if width_us <= LONGEST_TRIGGER_US && is_alone && !wire.is_a_servo() {
                        match usage.sonars.iter().find(|[trigger, _]| *trigger == pin) {
                            Some(&[_, echo]) => self.echo(at, echo),
                            None => self.unanswered = Some((pin, at)),
                        }
                    }
                }
            }
            Drive::Open if std::mem::take(&mut wire.is_charged) => {
                wire.drains += 1;
                if wire.drains > 2 {
                    usage.drained.insert(pin);
                }
                let lasts_us = if wire.is_high { 2400 } else { 200 };
                self.agenda.cancel(pin);
                self.agenda.add(at, Stimulus::Pin(pin, Input::HIGH));
                self.agenda
                    .add(at + lasts_us, Stimulus::Pin(pin, Input::LOW));
            }
            Drive::PullUp if !wire.is_charged => {
                usage.pulled_up.insert(pin);
                self.put(at, pin, true);
            }
            Drive::PullDown => usage.pulled_down.insert(pin),
            Drive::Open | Drive::PullUp => {}
        }
    }

    fn answering_pins(&self) -> PinSet {
        PinSet((1 << self.wires.len()) - 1)
    }

    fn send(&mut self, _: Micros, _: Link, _: &[u8]) {}

    fn i2c_start(&mut self, at: Micros, address: u8, is_read: bool) -> bool {
        let acknowledges = |device: &mut Box<dyn Device>| device.i2c_start(at, address, is_read);
        self.addressed = self.bus.iter_mut().position(acknowledges);
        self.addressed.is_some()
    }

    fn i2c_write(&mut self, at: Micros, byte: u8) -> bool {
        let usage = &mut self.usage;
        // A scan of the bus writes nothing.
        match self.addressed {
            Some(0) => usage.has_gyro = true,
            Some(ranger @ 1..=MOST_RANGERS) => {
                usage.rangers_on_the_bus = usage.rangers_on_the_bus.max(ranger)
            }
            _ => {}
        }
        self.addressed
            .map(|device| self.bus[device].i2c_write(at, byte))
            .is_some()
    }

    fn i2c_read(&mut self, at: Micros) -> u8 {
        self.addressed
            .map_or(0xFF, |device| self.bus[device].i2c_read(at))
    }

    fn i2c_stop(&mut self, _: Micros) {
        self.addressed = None;
    }

    fn note(&mut self, _: Micros, note: Note) {
        match note {
            Note::Takes(pin, _) => self.usage.taken.insert(pin),
            Note::Listens(link) if !self.links.contains(&link) => self.links.push(link),
            _ => {}
        }
    }
}
