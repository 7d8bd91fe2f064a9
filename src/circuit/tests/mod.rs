//! The wiring, against scripted chips. Real ones are in tests/it/firmware.

mod diagnoses;
mod motors;
mod ports;
mod rangers;
mod sensors;

use std::sync::mpsc::{Receiver, Sender, channel};

use super::*;
use crate::chip::Drive::{High, Low, Open, PullDown, PullUp};
use crate::chip::{Bench, Drive, Input, Link, Micros, Note, Pin, PinSet, Span, Stimulus, Wave};
use crate::robot::parts::{RobotFile, TICK_US};

const SECOND: Micros = 1_000_000;
const CAR: &str = "[wiring]
chip = 'uno'
left_motor = { pwm = 5, forward = 7, backward = 8 }
right_motor = { pwm = 6, forward = 9, backward = 10 }
";

/// One tick of a scripted chip.
struct Turn<'a> {
    now: Micros,
    bench: &'a mut dyn Bench,
    span: Span,
    crash: Option<Crash>,
}

impl Turn<'_> {
    /// Each is a time, a pin and what is done with it. Those of other ticks are passed over.
    fn drives(&mut self, changes: &[(Micros, u8, Drive)]) {
        for &(at, pin, drive) in changes {
            if (self.now..self.now + TICK_US).contains(&at) {
                self.bench.drive(at, Pin(pin), drive);
            }
        }
    }

    fn says(&mut self, at: Micros, link: Link, text: &str) {
        if at == self.now {
            self.bench.send(at, link, text.as_bytes());
        }
    }

    fn notes(&mut self, note: Note) {
        self.bench.note(self.now, note);
    }

    fn reads(&mut self, pins: &[u8]) {
        self.span.read = pin_set(pins);
    }

    /// Sets every pin of [`CAR`]'s motors as output, and drives both between these times.
    fn drives_the_car(&mut self, from: Micros, until: Micros) {
        self.drives(&[5, 6, 7, 8, 9, 10].map(|pin| (0, pin, Low)));
        self.drives(&[5, 6, 7, 9].map(|pin| (from, pin, High)));
        self.drives(&[5, 6].map(|pin| (until, pin, Low)));
    }
}

struct Scripted<Program>(Program, Sender<(Micros, Stimulus)>);

impl<Program: FnMut(&mut Turn) + Send> Emulator for Scripted<Program> {
    fn run_until(&mut self, until: Micros, bench: &mut dyn Bench) -> Result<Span, Crash> {
        let mut turn = Turn {
            now: until - TICK_US,
            bench,
            span: Span::default(),
            crash: None,
        };
        self.0(&mut turn);
        while let Some(due) = turn.bench.agenda().take_due(until - 1) {
            self.1.send(due).unwrap();
        }
        turn.crash.map_or(Ok(turn.span), Err)
    }

    fn place(&mut self) -> Option<Place> {
        Some(place(1))
    }
}

struct Rig {
    circuit: Circuit,
    sensors: Sensors,
    /// What has reached the chip.
    felt: Receiver<(Micros, Stimulus)>,
}

impl Rig {
    fn new(robot: &str, program: impl FnMut(&mut Turn) + Send + 'static) -> Self {
        let parts = RobotFile::parse(robot).unwrap().parts;
        let (feel, felt) = channel();
        let (chip, wiring) = (Box::new(Scripted(program, feel)), parts.wiring.unwrap());
        let mut circuit = Circuit::new(chip, wiring, &parts.sensors, 1, Vec::new());
        circuit.expect(&parts.operator);
        Self {
            circuit,
            sensors: Sensors::default(),
            felt,
        }
    }

    fn step(&mut self) -> Commands {
        self.circuit.step(&self.sensors).unwrap()
    }

    fn run(&mut self, span_us: Micros) -> Vec<Commands> {
        (0..span_us / TICK_US).map(|_| self.step()).collect()
    }

    /// The changes of level on a pin, since this was last asked.
    fn edges(&self, pin: u8) -> Vec<(Micros, bool)> {
        let edge = |(at, stimulus)| match stimulus {
            Stimulus::Pin(on, input) if on == Pin(pin) => Some((at, input == Input::HIGH)),
            _ => None,
        };
        self.felt.try_iter().filter_map(edge).collect()
    }
}

fn pin_set(pins: &[u8]) -> PinSet {
    pins.iter().copied().map(Pin).collect()
}

fn wave(duty: f32) -> Drive {
    let period_us = 2000.0;
    Drive::Wave(Wave { duty, period_us })
}

fn place(line: u32) -> Place {
    let file = "main.py".to_owned();
    Place { file, line }
}

/// Each of `said` has the words of one of `wanted`, in order.
#[track_caller]
fn assert_only(said: Vec<String>, wanted: &[&str]) {
    let agree = said
        .iter()
        .zip(wanted)
        .all(|(text, words)| text.contains(words));
    assert!(
        agree && said.len() == wanted.len(),
        "{said:#?}, not {wanted:#?}"
    );
}

#[test]
fn a_crash_is_told_after_what_was_printed_and_keeps_its_place() {
    let mut rig = Rig::new(CAR, |chip| {
        chip.says(0, Link::Uart(0), "last words");
        chip.notes(Note::Hint("It uses pin 40.".to_owned()));
        chip.crash = Some(Crash {
            message: "oops".to_owned(),
            place: Some(place(7)),
        });
    });
    assert_eq!(rig.circuit.place(), Some(place(1)));
    assert_eq!(rig.step().log, ["last words"]);
    assert_eq!(rig.circuit.step(&rig.sensors), Err("oops".to_owned()));
    assert_eq!(rig.circuit.place(), Some(place(7)));
    assert_only(rig.circuit.hints(), &["pin 40"]);
}

#[test]
fn an_ended_program_waits_for_the_operator_only_if_it_left_a_handler() {
    let (timed, answering) = ("[[operator]]\nat_seconds = 5", "[[operator]]\nhears = 'hi'");
    for (rule, listened, ends_at_tick) in [
        (timed, true, 599),
        (answering, true, 100),
        (timed, false, 0),
    ] {
        let mut rig = Rig::new(&format!("{CAR}{rule}\nsend = 'go'"), move |chip| {
            chip.says(0, Link::Uart(0), "hi\n");
            (chip.span.has_ended, chip.span.listened) = (true, listened);
        });
        let ticks = rig.run(10 * SECOND);
        assert_eq!(ticks.iter().position(|tick| tick.done), Some(ends_at_tick));
    }
}

#[test]
fn fuzz_what_a_chip_does() {
    let robot = format!(
        "{CAR}soft_serial = {{ rx = 15, tx = 16 }}\nleft_encoder = {{ a = 2 }}\n[[sensor]]\nkind = 'mpu6050'\n[[sensor]]\nkind = 'button'\npin = 4
[[sensor]]\nkind = 'floor'\npin = 3\nsignal = 'rc'
[[sensor]]\nkind = 'vl53l0x'\nxshut = 13\n[[sensor]]\nkind = 'sonar'\ntrigger = 11\npin = 12\non_servo = 14"
    );
    let parts = RobotFile::parse(&robot).unwrap().parts;
    let sample: &[u8] = b"\0\x05\x85\0\x07\x04\0\x03\x04\0\x03\0\x01\x01x\x01\x01\n\x02h\0\x03\0k\x04\0\0\x05\x04\x0c\x06\x05\x1b\x02\x29\0\x03\0\0\x03\0\x02";
    crate::text::fuzz::run(&[sample], |bytes| {
        let (mut deeds, (feel, _felt)) = (bytes.as_chunks::<3>().0.to_vec().into_iter(), channel());
        let program = move |chip: &mut Turn| {
            for [deed, which, value] in deeds.by_ref().take(4) {
                let (at, pin) = (chip.now + Micros::from(value) * 40, Pin(which % 24));
                let drives = [
                    Open,
                    PullUp,
                    PullDown,
                    Low,
                    High,
                    wave(f32::from(value) / 255.0),
                ];
                match deed % 7 {
                    0 => chip.bench.drive(at, pin, drives[usize::from(value % 6)]),
                    1 => {
                        let link =
                            [Link::Bluetooth, Link::Uart(0), Link::Usb][usize::from(which % 3)];
                        chip.bench.send(at, link, &[value]);
                    }
                    2 => _ = chip.bench.i2c_start(at, which, value % 2 == 1),
                    3 => _ = chip.bench.i2c_write(at, value),
                    4 => _ = chip.bench.i2c_read(at),
                    5 => chip.reads(&[pin.0, value % 24]),
                    _ => chip.notes(Note::Hint(char::from(value).into())),
                }
            }
        };
        let (chip, wiring) = (Box::new(Scripted(program, feel)), parts.wiring.unwrap());
        let mut circuit = Circuit::new(chip, wiring, &parts.sensors, 1, Vec::new());
        let mut shown = Vec::new();
        for _ in 0..6 {
            let commands = circuit.step(&Sensors::default()).unwrap();
            assert!(commands.motors.iter().all(|command| command.abs() <= 255));
            shown.extend(commands.log);
        }
        for text in [shown, circuit.hints(), circuit.warnings()].concat() {
            assert_eq!(crate::text::printable(&text), text);
        }
    });
}
