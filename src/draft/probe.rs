//! Runs a bare chip with made-up signals on its inputs, to see what it does with each pin.

use std::collections::{BTreeMap, BTreeSet};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::chip::{
    Agenda, Bench, Chip, Crash, Drive, Emulator, Input, Link, Micros, Note, Pin, PinSet, Span,
    Stimulus,
};
use crate::robot::Sensors;
use crate::robot::parts::{Device, RobotFile, SECOND_US};

/// Short enough to tell which echo a program waits for.
const STEP_US: Micros = 2000;
const SCENE_US: Micros = 200_000;
/// Until then nobody presses a button, and no wall is near.
pub(super) const CALM_US: Micros = 12 * SECOND_US;
const WHOLE_US: Micros = 28 * SECOND_US;
/// Each press is followed by a wait, since some programs count clicks.
const SCENES_TO_A_PRESS: u64 = 16;
const LONGEST_TRIGGER_US: Micros = 1100;
const SERVO_PULSES_US: std::ops::RangeInclusive<f32> = 400.0..=2700.0;
const SERVO_PERIODS_US: std::ops::RangeInclusive<f32> = 15_000.0..=26_000.0;
const MOST_STATES: usize = 500;
const MOST_RANGERS: usize = 6;

/// A setting of all the outputs that lasted.
pub(super) struct State {
    /// By pin, of 16. For a servo, 8 is the middle.
    pub levels: Vec<u8>,
    pub first_at: Micros,
    pub calm_steps: u32,
}

#[derive(Default)]
pub(super) struct Usage {
    pub outputs: PinSet,
    /// Outputs that have been high for a while, or given a timer's pulses.
    pub raised: PinSet,
    pub waves: PinSet,
    pub servos: PinSet,
    pub pulled_up: PinSet,
    pub pulled_down: PinSet,
    pub read: PinSet,
    /// For each of those, the pins that were read whenever it was.
    pub company: BTreeMap<Pin, PinSet>,
    pub measured: PinSet,
    pub armed: PinSet,
    /// Charged, and then timed as they drain.
    pub drained: PinSet,
    /// By the serial port or a bus.
    pub taken: PinSet,
    /// Trigger and echo.
    pub sonars: BTreeSet<[Pin; 2]>,
    pub has_gyro: bool,
    pub rangers_on_the_bus: usize,
    pub listens: bool,
    pub states: Vec<State>,
    pub crash: Option<Crash>,
}

#[derive(Clone, Copy, Default)]
struct Wire {
    drive: Drive,
    rose_at: Micros,
    period_us: f32,
    /// The width of its last pulse for a servo, and how many such and others it has had.
    servo_us: f32,
    pulses: [u32; 2],
    is_charged: bool,
    drains: u32,
    is_high: bool,
}

struct Probe {
    usage: Usage,
    agenda: Agenda,
    wires: Vec<Wire>,
    /// Those that the program's names call buttons.
    buttons: PinSet,
    /// A trigger whose echo is not known yet, and when it fell.
    unanswered: Option<(Pin, Micros)>,
    echo_us: Micros,
    bus: Vec<Box<dyn Device>>,
    addressed: Option<usize>,
    states: BTreeMap<Vec<u8>, (Micros, u32, u32)>,
    rng: ChaCha8Rng,
}

pub(super) fn watch(emulator: &mut dyn Emulator, chip: Chip, buttons: PinSet) -> Usage {
    let mut probe = Probe {
        usage: Usage::default(),
        agenda: Agenda::default(),
        wires: vec![Wire::default(); chip.facts().pin_count.into()],
        buttons,
        unanswered: None,
        echo_us: 0,
        bus: devices_for_a_bus(),
        addressed: None,
        states: BTreeMap::new(),
        rng: ChaCha8Rng::seed_from_u64(0),
    };
    (0..chip.facts().pin_count).for_each(|pin| probe.put(0, Pin(pin), false));
    for now in (0..WHOLE_US).step_by(STEP_US as usize) {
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

impl Probe {
    fn put(&mut self, at: Micros, pin: Pin, is_high: bool) {
        self.wires[usize::from(pin.0)].is_high = is_high;
        let input = if is_high { Input::HIGH } else { Input::LOW };
        self.agenda.add(at, Stimulus::Pin(pin, input));
    }

    fn echoes(&self) -> PinSet {
        self.usage.sonars.iter().map(|&[_, echo]| echo).collect()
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
        for pin in PinSet(self.usage.armed.0 & !self.buttons.0 & !self.echoes().0).iter() {
            let was_high = self.wires[usize::from(pin.0)].is_high;
            self.put(now, pin, !was_high);
        }
    }

    fn change_scene(&mut self, now: Micros) {
        let (usage, scene) = (&self.usage, now / SCENE_US);
        let pulled = usage.pulled_up.0 | usage.pulled_down.0;
        let inputs = (usage.read.0 | usage.measured.0) & !usage.outputs.0 & !self.echoes().0;
        let buttons = PinSet((pulled & inputs & !usage.armed.0) | self.buttons.0);
        let (rest_high, drained) = (usage.pulled_up, usage.drained);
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
        usage.listens |= span.listened;
        if let Some((trigger, _)) = self.unanswered.take_if(|(_, fell_at)| *fell_at < now) {
            let others = usage.outputs.0 & !(1 << trigger.0) | usage.drained.0;
            // Only a program that waits for an echo reads one pin, and nothing else, for a whole step.
            if let [echo] = Vec::from_iter(PinSet(span.read.0 & !others).iter())[..] {
                usage.sonars.insert([trigger, echo]);
                self.echo(now + STEP_US, echo);
            }
        }
        let levels = Vec::from_iter(self.wires.iter().map(|wire| wire.level(now)));
        if self.states.len() < MOST_STATES || self.states.contains_key(&levels) {
            let (_, steps, calm_steps) = self.states.entry(levels).or_insert((now, 0, 0));
            *steps += 1;
            *calm_steps += u32::from(now < CALM_US);
        }
    }

    fn echo(&mut self, at: Micros, pin: Pin) {
        self.agenda.cancel(pin);
        self.put(at, pin, false);
        self.put(at + 450, pin, true);
        self.put(at + 450 + self.echo_us, pin, false);
    }

    fn finish(self) -> Usage {
        let mut usage = self.usage;
        for (pin, wire) in (0..).map(Pin).zip(&self.wires) {
            if wire.is_a_servo() {
                usage.servos.insert(pin);
            }
        }
        // One that was met only once or twice was caught between two writes.
        let lasting = self
            .states
            .into_iter()
            .filter(|(_, (_, steps, _))| *steps > 2);
        usage.states = Vec::from_iter(lasting.map(|(levels, (first_at, _, calm_steps))| State {
            levels,
            first_at,
            calm_steps,
        }));
        let levels = usage
            .states
            .iter()
            .flat_map(|state| (0..).map(Pin).zip(&state.levels));
        usage.raised = levels
            .filter(|(_, level)| **level > 0)
            .map(|(pin, _)| pin)
            .collect();
        usage
    }
}

impl Wire {
    fn is_a_servo(&self) -> bool {
        self.pulses[0] > 2 * self.pulses[1]
    }

    fn level(&self, now: Micros) -> u8 {
        let share = match self.drive {
            Drive::Low | Drive::High if self.is_a_servo() && now > self.rose_at + 60_000 => 0.5,
            _ if self.is_a_servo() => {
                return ((self.servo_us - 1000.0) / 62.5).round().min(16.0) as u8;
            }
            Drive::High | Drive::PullUp => 1.0,
            Drive::Wave(wave) => wave.duty,
            _ => 0.0,
        };
        (share * 16.0).ceil() as u8
    }

    fn time_pulse(&mut self, width_us: f32, period_us: f32) {
        let is_a_servos =
            SERVO_PULSES_US.contains(&width_us) && SERVO_PERIODS_US.contains(&period_us);
        self.pulses[usize::from(!is_a_servos)] += 1;
        if is_a_servos {
            self.servo_us = width_us;
        }
    }
}

impl Bench for Probe {
    fn agenda(&mut self) -> &mut Agenda {
        &mut self.agenda
    }

    fn drive(&mut self, at: Micros, pin: Pin, drive: Drive) {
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
        if let Note::Takes(pin, _) = note {
            self.usage.taken.insert(pin);
        }
    }
}
