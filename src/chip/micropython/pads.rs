//! The level on each pin, from what the chip and the robot both put on it, and the edges that interrupt.

use crate::chip::{Bench, Drive, Input, Micros, Pin, PinSet, Stimulus};

pub(super) const PIN_COUNT: usize = 30;
const FIRST_ANALOG: usize = 26;
/// As MicroPython numbers them.
const FALLING: u8 = 4;
const RISING: u8 = 8;
/// A turn with more is cut short, to keep it within one message.
const MOST_CHANGES: usize = 150;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Edge {
    pub at: Micros,
    pub pin: Pin,
    pub way: u8,
}

/// All that will happen at the pins, if the chip leaves them as they are.
#[derive(Debug, PartialEq)]
pub(super) struct Turn {
    pub start: Micros,
    pub end: Micros,
    pub answering: PinSet,
    /// A bit for each pin.
    pub levels: u32,
    pub voltages: [u16; PIN_COUNT - FIRST_ANALOG],
    /// The levels from each time on.
    pub changes: Vec<(Micros, u32)>,
    /// Those that interrupt.
    pub edges: Vec<Edge>,
}

#[derive(Default)]
pub(super) struct Pads {
    drives: [Drive; PIN_COUNT],
    inputs: [Input; PIN_COUNT],
    /// The ways of changing that interrupt.
    triggers: [u8; PIN_COUNT],
    levels: u32,
    /// The pins whose voltage the program has ever measured.
    analog: PinSet,
    /// Those that have happened, and that the program may not have taken.
    edges: Vec<Edge>,
}

impl Pads {
    pub fn put(&mut self, at: Micros, pin: Pin, input: Input) {
        if let Some(kept) = self.inputs.get_mut(usize::from(pin.0)) {
            *kept = input;
            self.update(at, pin);
        }
    }

    pub fn drive(&mut self, at: Micros, pin: Pin, drive: Drive) {
        self.drives[usize::from(pin.0)] = drive;
        self.update(at, pin);
    }

    pub fn arm(&mut self, pin: Pin, ways: u8) {
        self.triggers[usize::from(pin.0)] = ways;
    }

    pub fn armed(&self) -> PinSet {
        let pins = (0..).map(Pin).zip(self.triggers);
        pins.filter_map(|(pin, ways)| (ways != 0).then_some(pin))
            .collect()
    }

    pub fn voltages(&self) -> Vec<Option<u16>> {
        let pins = self.drives.into_iter().zip(self.inputs);
        pins.map(|(drive, input)| voltage(drive, input)).collect()
    }

    pub fn settle_turn(&mut self, edges_taken: usize, measured: PinSet) {
        self.edges.drain(..edges_taken.min(self.edges.len()));
        self.analog.0 |= measured.0;
    }

    /// The turn ends early where bytes arrive or a measured voltage changes, since it tells neither.
    pub fn foresee(&self, start: Micros, until: Micros, bench: &mut dyn Bench) -> Turn {
        let mut turn = Turn {
            start,
            end: until,
            answering: bench.answering_pins(),
            levels: self.levels,
            voltages: std::array::from_fn(|channel| {
                let index = FIRST_ANALOG + channel;
                voltage(self.drives[index], self.inputs[index]).unwrap_or(0)
            }),
            changes: Vec::new(),
            edges: self.edges.iter().take(MOST_CHANGES).copied().collect(),
        };
        let mut levels = self.levels;
        for &(at, ref stimulus) in bench.agenda().iter().take_while(|(at, _)| *at <= until) {
            match *stimulus {
                Stimulus::Pin(pin, _) if usize::from(pin.0) >= PIN_COUNT => {}
                Stimulus::Pin(pin, input)
                    if !self.analog.contains(pin) && turn.changes.len() < MOST_CHANGES =>
                {
                    if let Some(edge) = self.edge(levels, at, pin, input) {
                        levels ^= 1 << pin.0;
                        turn.changes.push((at, levels));
                        turn.edges.extend(self.interrupts(edge).then_some(edge));
                    }
                }
                _ => {
                    turn.end = at;
                    break;
                }
            }
        }
        turn
    }

    fn update(&mut self, at: Micros, pin: Pin) {
        if let Some(edge) = self.edge(self.levels, at, pin, self.inputs[usize::from(pin.0)]) {
            self.levels ^= 1 << pin.0;
            if self.interrupts(edge) {
                self.edges.push(edge);
            }
        }
    }

    /// A pin that floats keeps its level.
    fn edge(&self, levels: u32, at: Micros, pin: Pin, input: Input) -> Option<Edge> {
        let is_high = voltage(self.drives[usize::from(pin.0)], input)? > u16::MAX / 2;
        let way = if is_high { RISING } else { FALLING };
        (is_high != (levels >> pin.0 & 1 == 1)).then_some(Edge { at, pin, way })
    }

    fn interrupts(&self, edge: Edge) -> bool {
        self.triggers[usize::from(edge.pin.0)] & edge.way != 0
    }
}

/// None if the pin floats.
fn voltage(drive: Drive, input: Input) -> Option<u16> {
    match (drive, input) {
        (_, Input::Tied(is_high)) => Some(u16::MAX * u16::from(is_high)),
        (Drive::Low, _) | (Drive::PullDown, Input::Open) => Some(0),
        (Drive::High, _) | (Drive::PullUp, Input::Open) => Some(u16::MAX),
        (Drive::Wave(wave), _) => Some((wave.duty * f32::from(u16::MAX)) as u16),
        (_, Input::Driven(share)) => Some(share),
        (Drive::Open, Input::Open) => None,
    }
}
