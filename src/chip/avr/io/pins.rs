//! Each line's level, from what the port, a peripheral and the robot do with it.

use std::collections::VecDeque;

use super::bus::Bus;
use crate::chip::avr::Cycles;
use crate::chip::avr::model::{Line, Model, PORT_COUNT};
use crate::chip::{Drive, Input, Note, Pin, PinSet};

pub(super) const LINE_COUNT: usize = 8 * PORT_COUNT;
/// The data sheets' typical thresholds at 5 V are 2.6 V on the way up, and 2.1 V on the way down.
const RISES_ABOVE: u16 = 34_000;
const FALLS_BELOW: u16 = 27_500;

/// What a peripheral makes of a line.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Function {
    #[default]
    Port,
    /// It gives the value, if the port makes the line an output. Beside a wave is its level just now.
    Value(Drive, bool),
    /// An input whatever the port says, though the port may still pull it up.
    Input,
    /// An output that rests high.
    Transmitter,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Port {
    pub direction: u8,
    pub output: u8,
    pub levels: u8,
    /// The lines whose levels change with no word from their timers, and when the next of them does.
    pub waving: u8,
    pub fresh_until: Cycles,
}

#[derive(Clone, Copy, Default)]
struct Pad {
    pin: Option<Pin>,
    input: Input,
    function: Function,
    drive: Drive,
}

pub(in crate::chip::avr) struct Pins {
    pub(super) ports: [Port; PORT_COUNT],
    pads: [Pad; LINE_COUNT],
    pub(super) has_pull_ups: bool,
    /// The lines, as bits, on which each edge counts; a timer must make those one by one.
    pub(super) armed: u128,
    /// Those whose edges a timer counts.
    pub(super) counted: u128,
    /// Those on which an edge would interrupt the program.
    pub(super) interrupting: u128,
    /// Yet to be told to the peripherals.
    pub(super) edges: VecDeque<(Line, bool)>,
}

impl Pins {
    pub(super) fn new(model: &Model) -> Self {
        let mut pads = [Pad::default(); LINE_COUNT];
        for (line, number) in model.pins.iter().zip(0..) {
            pads[usize::from(line.0)].pin = Some(Pin(number));
        }
        Self {
            ports: Default::default(),
            pads,
            has_pull_ups: true,
            armed: 0,
            counted: 0,
            interrupting: 0,
            edges: VecDeque::new(),
        }
    }

    fn pad(&self, line: Line) -> &Pad {
        &self.pads[usize::from(line.0)]
    }

    pub(super) fn pin(&self, line: Line) -> Option<Pin> {
        self.pad(line).pin
    }

    pub(super) fn is_high(&self, line: Line) -> bool {
        self.ports[line.port()].levels & line.mask() != 0
    }

    pub(super) fn is_output(&self, line: Line) -> bool {
        !matches!(self.pad(line).drive, Drive::Open | Drive::PullUp)
    }

    pub(super) fn is_armed(&self, line: Line) -> bool {
        (self.armed | self.counted) >> line.0 & 1 == 1
    }

    /// As a share of the supply, of 65,535. A wave has its mean, and a line that floats has none.
    pub fn voltage(&self, line: Line) -> Option<u16> {
        let pad = self.pad(line);
        match (pad.drive, pad.input) {
            (_, Input::Tied(is_high)) => Some(u16::MAX * u16::from(is_high)),
            (Drive::Low, _) => Some(0),
            (Drive::High, _) | (Drive::PullUp, Input::Open) => Some(u16::MAX),
            (Drive::Wave(wave), _) => Some((wave.duty * f32::from(u16::MAX)) as u16),
            (_, Input::Driven(share)) => Some(share),
            (_, Input::Open) => None,
        }
    }

    /// The board's pins among some lines, given as bits.
    pub(super) fn inputs_among(&self, lines: u128) -> PinSet {
        let inputs = lines_in(lines).filter(|&line| !self.is_output(line));
        inputs.filter_map(|line| self.pin(line)).collect()
    }

    fn drive_of(&self, line: Line) -> Drive {
        let port = &self.ports[line.port()];
        let (is_output, is_set) = (
            port.direction & line.mask() != 0,
            port.output & line.mask() != 0,
        );
        match self.pad(line).function {
            Function::Transmitter => Drive::High,
            Function::Value(drive, _) if is_output => drive,
            Function::Port if is_output => level_of(is_set),
            _ if is_set && self.has_pull_ups => Drive::PullUp,
            _ => Drive::Open,
        }
    }
}

impl Bus<'_> {
    pub fn set_input(&mut self, line: Line, input: Input) {
        self.pins.pads[usize::from(line.0)].input = input;
        self.sense(line);
    }

    pub fn set_function(&mut self, line: Line, function: Function) {
        self.pins.pads[usize::from(line.0)].function = function;
        self.follow(line);
    }

    /// Gives a line to a peripheral, or back to its port, and tells the bench.
    pub fn take(&mut self, line: Line, function: Option<Function>, taker: &'static str) {
        if self.pins.pad(line).function == function.unwrap_or_default() {
            return;
        }
        if let Some(pin) = self.pins.pin(line) {
            self.note(function.map_or(Note::Frees(pin), |_| Note::Takes(pin, taker)));
        }
        self.set_function(line, function.unwrap_or_default());
    }

    /// Works a line out again, after a change on the chip's side.
    pub fn follow(&mut self, line: Line) {
        let (drive, pins) = (self.pins.drive_of(line), &mut self.wires.pins);
        let waving = &mut pins.ports[line.port()].waving;
        *waving = *waving & !line.mask()
            | if matches!(drive, Drive::Wave(_)) {
                line.mask()
            } else {
                0
            };
        let pad = &mut pins.pads[usize::from(line.0)];
        if std::mem::replace(&mut pad.drive, drive) != drive
            && let Some(pin) = pad.pin
        {
            self.bench.drive(self.wires.micros(), pin, drive);
        }
        self.sense(line);
    }

    /// A line that floats keeps its charge, and so its level.
    fn sense(&mut self, line: Line) {
        let pins = &mut self.wires.pins;
        let was_high = pins.is_high(line);
        let threshold = if was_high { FALLS_BELOW } else { RISES_ABOVE };
        let is_high = match *pins.pad(line) {
            Pad {
                drive: Drive::Wave(_),
                function: Function::Value(_, is_high),
                ..
            } => is_high,
            _ => pins
                .voltage(line)
                .map_or(was_high, |share| share > threshold),
        };
        if is_high != was_high {
            pins.ports[line.port()].levels ^= line.mask();
            pins.edges.push_back((line, is_high));
        }
    }
}

pub(super) fn level_of(is_high: bool) -> Drive {
    if is_high { Drive::High } else { Drive::Low }
}

/// The places of the ones, lowest first.
pub(super) fn ones(mut bits: u128) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let place = bits.trailing_zeros() as u8;
        bits &= bits.checked_sub(1)?;
        Some(place)
    })
}

pub(super) fn lines_in(bits: u128) -> impl Iterator<Item = Line> {
    ones(bits).map(Line)
}
