//! All that a robot's program gets and gives, once a tick.

use super::Decay;
use super::parts::{Channel, MAX_SENSORS, Rule};
use crate::arena::{Direction, Percept};
use crate::chip::{Emulator, Place};
use crate::mind::Agent;

pub(crate) const TICK_SECONDS: f64 = 0.01;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sensors {
    pub t_ms: u64,
    /// Cumulative ticks, left and right, if the robot has encoders.
    pub encoders: Option<[i64; 2]>,
    /// Left and right: 0 dark to 1023 bright.
    pub light: [u16; 2],
    /// A key press from the remote control, on the one tick that it arrives.
    pub key: Option<Percept>,
    /// What each of the robot's sensors reads, in their order.
    pub readings: [f64; MAX_SENSORS],
    /// What an accelerometer feels, in g: ahead, to the left, and up.
    pub acceleration: [f64; 3],
    /// The stray infrared on a wall sensor, as a share of its full scale.
    pub daylight: f64,
}

/// Something that the operator sends.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Delivery {
    Bytes(Channel, Vec<u8>),
    /// Bytes for the serial port on which the program said `to`.
    Answer {
        to: Vec<u8>,
        bytes: Vec<u8>,
    },
    RemoteKey(Percept),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Commands {
    /// Left and right: -255 to 255.
    pub motors: [i16; 2],
    /// Asks the person with the remote control for the percept.
    pub ask: bool,
    /// The way that the program believes it is shooting. The arrow goes where the body faces.
    pub shoot: Option<Direction>,
    pub done: bool,
    /// Any other numbers that the program reported, such as `cx` and `cy`.
    pub fields: Vec<(String, f64)>,
    pub log: Vec<String>,
    /// The lines that gave those numbers, where the user should see them.
    pub printed: Vec<String>,
    /// All that the operator can read: lines, prompts, and values written over Bluetooth.
    pub said: Vec<Vec<u8>>,
}

/// A robot's program, started for one run.
pub(crate) enum Pilot {
    /// It decides the moves, and our controller drives them.
    Brain(Box<dyn Agent>),
    Driver(Box<dyn Driver>),
    /// A program that knows only pins. It cannot say that it is done.
    Firmware(Box<dyn Driver>),
}

/// A user's motor code: a child process, a board on a serial port, or an emulated chip.
pub(crate) trait Driver: Send {
    /// One tick in lockstep. An error says how the program failed, and ends the run as a fault.
    fn step(&mut self, sensors: &Sensors) -> Result<Commands, String>;

    /// Learns what the operator is to do, before the first step.
    fn expect(&mut self, _operator: &[Rule]) {}

    /// Takes what the operator sends, before the next step.
    fn deliver(&mut self, _delivery: Delivery) {}

    /// Whether each motor braked or coasted in the last step. `usual` is the robot file's `driver`.
    fn decays(&self, usual: Decay) -> [Decay; 2] {
        [usual; 2]
    }

    /// What it did that may explain a failure, once the run is over.
    fn hints(&self) -> Vec<String> {
        Vec::new()
    }

    /// What would go wrong on the board, even if this run succeeds.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// Where the user's own code is, once the run is over.
    fn place(&mut self) -> Option<Place> {
        None
    }

    /// The emulated chip, if it is one, to look into.
    fn chip(&mut self) -> Option<&mut dyn Emulator> {
        None
    }

    /// Whether it got out of step with the simulator, so that nothing else can be blamed.
    fn lost_step(&self) -> bool {
        false
    }
}
