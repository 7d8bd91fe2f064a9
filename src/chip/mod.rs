//! Emulated chips. A chip runs until a time, and knows the robot only as a [`Bench`] at its pins.

mod agenda;
pub(crate) mod avr;
mod boards;
pub(crate) mod image;
mod inspection;
pub(crate) mod micropython;
mod signals;

pub(crate) use agenda::{Agenda, Stimulus};
pub(crate) use boards::{Chip, Pin};
pub(crate) use inspection::{Global, Inspection};
pub(crate) use signals::{Drive, Input, Link, PinSet, Wave};

/// Microseconds since power-on: the one clock that chips and parts share.
pub(crate) type Micros = u64;

pub(crate) trait Emulator: Send {
    /// Runs the program, and takes each stimulus from the bench's agenda as it falls due.
    fn run_until(&mut self, until: Micros, bench: &mut dyn Bench) -> Result<Span, Crash>;

    /// Where the user's own code is now, if that can be told.
    fn place(&mut self) -> Option<Place>;

    /// The user's own variables, once [`Self::place`] has been asked.
    fn globals(&self) -> Vec<Global> {
        Vec::new()
    }

    /// By pin, as a share of the supply, of 65,535. A wave has its mean, and a pin that floats has none.
    fn levels(&self) -> Vec<Option<u16>> {
        Vec::new()
    }
}

/// All that is wired to a chip. Any call may add to the agenda.
pub(crate) trait Bench {
    fn agenda(&mut self) -> &mut Agenda;

    /// The chip has changed what it does with a pin. At power-on each is [`Drive::Open`].
    fn drive(&mut self, at: Micros, pin: Pin, drive: Drive);

    /// The pins on which a part may answer a change within microseconds. Others can be told in batches.
    fn answering_pins(&self) -> PinSet;

    /// Bytes that have left the chip, or one value over Bluetooth.
    fn send(&mut self, at: Micros, link: Link, bytes: &[u8]);

    /// A start, or a repeated start, on the I2C bus. Returns whether a device acknowledges.
    fn i2c_start(&mut self, at: Micros, address: u8, is_read: bool) -> bool;
    /// Returns whether the byte is acknowledged.
    fn i2c_write(&mut self, at: Micros, byte: u8) -> bool;
    fn i2c_read(&mut self, at: Micros) -> u8;
    fn i2c_stop(&mut self, at: Micros);

    fn note(&mut self, at: Micros, note: Note);
}

/// What the program did during one call of [`Emulator::run_until`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Span {
    /// The inputs whose level it tested.
    pub read: PinSet,
    /// Those whose voltage it measured.
    pub measured: PinSet,
    /// Those on which a change would have interrupted it.
    pub armed: PinSet,
    /// It looked for bytes on a serial port or over Bluetooth.
    pub listened: bool,
    /// It has returned or halted, and nothing of it can run again. Its pins go on as they are.
    pub has_ended: bool,
}

/// Something for the user to know, which does not show at the pins.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Note {
    /// It would go wrong on the board, even if this run succeeds. A whole sentence.
    Warning(String),
    /// It may explain a failure, such as a module that is not emulated. A whole sentence.
    Hint(String),
    /// A peripheral has taken a pin from the program: `Serial`, say.
    Takes(Pin, &'static str),
    /// It has given that pin back.
    Frees(Pin),
    /// The program asked for PWM on a pin that cannot give it, for this reason.
    NoPwm(Pin, &'static str),
    /// The program has opened this serial port for input, or has first read it.
    Listens(Link),
}

/// The program cannot go on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Crash {
    /// Safe to show.
    pub message: String,
    pub place: Option<Place>,
}

/// A line of the user's own source, in a file named from their program's folder.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Place {
    pub file: String,
    pub line: u32,
}
