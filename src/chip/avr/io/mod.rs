//! The peripherals, each in its own file, and the order in time of all that they and the robot do.

mod adc;
mod bus;
mod comparator;
mod edges;
mod eeprom;
mod pins;
mod port;
mod spi;
mod system;
mod timer;
mod twi;
mod usart;
mod watchdog;

pub(super) use bus::Sleep;

use super::model::{Model, PORT_COUNT};
use super::{Cycles, NEVER};
use crate::chip::{Bench, Link, Micros, Span, Stimulus};
use bus::{Peripheral, Signal, Status, Wires};
use pins::{LINE_COUNT, lines_in, ones};

/// A peripheral, by its place in [`Io::units`]. These come first.
type UnitId = usize;
const WATCHDOG: UnitId = 0;
const COMPARATOR: UnitId = 1;
const FIRST_TIMER: UnitId = 2;

struct Unit {
    peripheral: Box<dyn Peripheral>,
    status: Status,
    /// Its bit of [`Wires::powered_down`].
    power: u16,
}

#[derive(Clone, Copy, Default)]
struct Register {
    unit: Option<u8>,
    /// The port, if this is its PINx.
    levels_of: Option<u8>,
    /// The port, if this is its DDRx.
    direction_of: Option<u8>,
}

pub(super) struct Io {
    pub wires: Wires,
    /// When something next happens: inside, outside, or the span's end.
    pub due: Cycles,
    /// The interrupts that are raised and enabled, as bits by vector.
    pub requests: u64,
    model: &'static Model,
    units: Vec<Unit>,
    registers: [Register; 0x200],
    /// For each line, the units that hear it, as bits.
    listeners: [u32; LINE_COUNT],
    /// For each port, the bits that were tested in this span, and whether it was read with no test in sight.
    looks: [(u8, bool); PORT_COUNT],
    next_unit: (Cycles, UnitId),
    ends_at: Micros,
}

impl Io {
    pub fn new(model: &'static Model, eeprom: &[u8], seed: u64) -> Self {
        let mut all: Vec<Box<dyn Peripheral>> = vec![
            Box::new(watchdog::Watchdog::new(model.vectors.watchdog)),
            Box::new(comparator::Comparator { model, control: 0 }),
        ];
        for spec in model.timers {
            all.push(Box::new(timer::Timer::new(spec, 0)));
        }
        for spec in model.usarts {
            all.push(Box::new(usart::Usart::new(spec)));
        }
        all.push(Box::new(adc::Adc::new(model, seed)));
        all.push(Box::new(edges::Edges::new(model)));
        all.push(Box::new(twi::Twi::new(model)));
        all.push(Box::new(spi::Spi::new(model)));
        all.push(Box::new(eeprom::Eeprom::new(model, eeprom)));
        all.push(Box::new(system::System::default()));
        let mut registers = [Register::default(); _];
        for &(letter, base) in model.ports {
            registers[usize::from(base)].levels_of = Some(letter - b'A');
            registers[usize::from(base) + 1].direction_of = Some(letter - b'A');
            let index = usize::from(letter - b'A');
            all.push(Box::new(port::Port { index, base }));
        }
        let mut listeners = [0; _];
        for (peripheral, id) in all.iter().zip(0..) {
            for address in peripheral.addresses() {
                registers[usize::from(address)].unit = Some(id);
            }
            for line in peripheral.lines() {
                listeners[usize::from(line.0)] |= 1 << id;
            }
        }
        let wires = Wires::new(model);
        let unit = |peripheral: Box<dyn Peripheral>| Unit {
            status: peripheral.status(&wires),
            power: peripheral.power_bit().map_or(0, |bit| 1 << bit),
            peripheral,
        };
        Self {
            units: all.into_iter().map(unit).collect(),
            wires,
            due: 0,
            requests: 0,
            model,
            registers,
            listeners,
            looks: Default::default(),
            next_unit: (NEVER, 0),
            ends_at: 0,
        }
    }

    pub fn begin_span(&mut self, until: Micros, bench: &mut dyn Bench) {
        self.ends_at = until;
        self.settle(bench);
    }

    pub fn end_span(&mut self, now: Cycles, bench: &mut dyn Bench) -> Span {
        self.wires.now = now;
        let mut bus = self.wires.bus(bench);
        for unit in &mut self.units {
            unit.peripheral.report(&mut bus);
        }
        self.wires.looked_for_bytes = false;
        let (mut span, pins) = (std::mem::take(&mut self.wires.span), &self.wires.pins);
        let (mut tested, mut swept) = (0, 0);
        for (port, (mask, is_swept)) in std::mem::take(&mut self.looks).into_iter().enumerate() {
            tested |= u128::from(mask) << (8 * port);
            swept |= (u128::from(is_swept) * 0xFF) << (8 * port);
        }
        // Of a port that is read whole, the lines that float are surely not meant.
        let held = lines_in(swept).filter(|&line| pins.voltage(line).is_some());
        span.read = pins.inputs_among(held.fold(tested, |lines, line| lines | 1 << line.0));
        span.armed.0 |= pins.inputs_among(pins.interrupting).0;
        span
    }

    /// Does all that has fallen due, each at its own time. Returns whether the span goes on.
    pub fn catch_up(&mut self, now: Cycles, bench: &mut dyn Bench) -> bool {
        while self.wires.bite.is_none() {
            let (unit_due, unit) = self.next_unit;
            let stimulus_due = self.next_stimulus(bench);
            if unit_due.min(stimulus_due) > now {
                break;
            }
            self.wires.now = self.wires.now.max(unit_due.min(stimulus_due));
            if unit_due <= stimulus_due {
                self.tell(unit, Signal::Due, bench);
            } else if let Some((_, stimulus)) = bench.agenda().take_due(Micros::MAX) {
                self.apply(stimulus, bench);
            }
            self.settle(bench);
        }
        now < self.wires.clock.cycle_at(self.ends_at)
    }

    fn next_stimulus(&self, bench: &mut dyn Bench) -> Cycles {
        (bench.agenda().next_at()).map_or(NEVER, |at| self.wires.clock.cycle_at(at))
    }

    fn apply(&mut self, stimulus: Stimulus, bench: &mut dyn Bench) {
        match stimulus {
            Stimulus::Pin(pin, input) => {
                if let Some(&line) = self.model.pins.get(usize::from(pin.0)) {
                    self.wires.bus(bench).set_input(line, input);
                    self.tell(COMPARATOR, Signal::Voltage, bench);
                }
            }
            Stimulus::Bytes(Link::Uart(number), bytes) => {
                self.tell_all(Signal::Bytes(number, &bytes), bench)
            }
            Stimulus::Bytes(Link::Usb | Link::Soft | Link::Bluetooth, _) => {}
        }
    }

    fn register(&self, address: u16) -> Register {
        self.registers
            .get(usize::from(address))
            .copied()
            .unwrap_or_default()
    }

    pub fn answers(&self, address: u16) -> bool {
        self.register(address).unit.is_some()
    }

    /// The unit that has a register, unless it is powered down.
    #[inline]
    fn reach(&mut self, address: u16, now: Cycles, bench: &mut dyn Bench) -> Option<UnitId> {
        self.move_to(now, bench);
        let unit = usize::from(self.register(address).unit?);
        (self.units[unit].power & self.wires.powered_down == 0).then_some(unit)
    }

    #[inline]
    fn move_to(&mut self, now: Cycles, bench: &mut dyn Bench) {
        if now >= self.due {
            self.catch_up(now, bench);
        }
        self.wires.now = now;
    }

    /// `tested` gives the bits that the program goes on to test, or none if that cannot be seen.
    #[inline]
    pub fn read(
        &mut self,
        address: u16,
        now: Cycles,
        bench: &mut dyn Bench,
        tested: impl FnOnce() -> Option<u8>,
    ) -> u8 {
        let Some(unit) = self.reach(address, now, bench) else {
            return 0;
        };
        if let Some(port) = self.register(address).levels_of {
            let (look, tested) = (&mut self.looks[usize::from(port)], tested());
            *look = (look.0 | tested.unwrap_or(0), look.1 | tested.is_none());
            self.sample(port.into(), bench);
        }
        let value = (self.units[unit].peripheral).read(address, &mut self.wires.bus(bench));
        if std::mem::take(&mut self.wires.is_stirred) {
            self.refresh(unit);
            self.settle(bench);
        }
        value
    }

    /// Brings the levels of a port's PWM up to date.
    fn sample(&mut self, port: usize, bench: &mut dyn Bench) {
        let state = self.wires.pins.ports[port];
        if state.waving == 0 {
            return;
        }
        if self.wires.now >= state.fresh_until {
            let calm_until = std::mem::replace(&mut self.wires.calm_until, NEVER);
            for unit in &mut self.units[FIRST_TIMER..][..self.model.timers.len()] {
                (unit.peripheral).hear(Signal::Sampled(port), &mut self.wires.bus(bench));
            }
            self.wires.pins.ports[port].fresh_until =
                std::mem::replace(&mut self.wires.calm_until, calm_until);
        }
        self.wires
            .holds_until(self.wires.pins.ports[port].fresh_until);
    }

    #[inline]
    pub fn write(&mut self, address: u16, value: u8, now: Cycles, bench: &mut dyn Bench) {
        if let Some(unit) = self.reach(address, now, bench)
            && !self.units[unit]
                .peripheral
                .ignores(address, value, &self.wires)
        {
            // A line that is let go keeps the level that it has just then.
            if let Some(port) = self.register(address).direction_of {
                self.sample(port.into(), bench);
            }
            (self.units[unit].peripheral).write(address, value, &mut self.wires.bus(bench));
            self.refresh(unit);
            self.settle(bench);
        }
    }

    pub fn is_strobe(&self, address: u16) -> bool {
        let unit = self.register(address).unit;
        unit.is_some_and(|unit| self.units[usize::from(unit)].peripheral.is_strobe(address))
    }

    /// Takes the most urgent request, and gives its vector.
    pub fn serve(&mut self, now: Cycles, bench: &mut dyn Bench) -> u8 {
        let vector = self.requests.trailing_zeros() as u8;
        self.wires.now = now;
        if let Some(unit) =
            (self.units.iter()).position(|unit| unit.status.enabled >> vector & 1 == 1)
        {
            self.tell(unit, Signal::Served(vector), bench);
        }
        self.settle(bench);
        vector
    }

    pub fn feed_watchdog(&mut self, now: Cycles, bench: &mut dyn Bench) {
        self.move_to(now, bench);
        self.tell(WATCHDOG, Signal::Fed, bench);
        self.settle(bench);
    }

    pub fn set_sleep(&mut self, sleep: Sleep, now: Cycles, bench: &mut dyn Bench) {
        self.move_to(now, bench);
        if std::mem::replace(&mut self.wires.sleep, sleep).max(sleep) > Sleep::Idle {
            self.tell_all(Signal::Retuned, bench);
        }
        self.settle(bench);
    }

    /// The interrupts that can end the present sleep.
    pub fn wakers(&self) -> u64 {
        let vectors = &self.model.vectors;
        let always = ((2 << vectors.watchdog) - 1) & !1;
        match self.wires.sleep {
            Sleep::Awake | Sleep::Idle => u64::MAX,
            Sleep::Hushed => always | 1 << vectors.adc | 1 << vectors.eeprom,
            Sleep::Standby | Sleep::PowerDown => always,
        }
    }

    /// Whether nothing is under way, and none of these interrupts is enabled.
    pub fn is_still(&self, vectors: u64) -> bool {
        self.next_unit.0 == NEVER
            && self
                .units
                .iter()
                .all(|unit| unit.status.enabled & vectors == 0)
    }

    /// The ports come last, and go first: no pin shows its port's value as a timer lets go of it.
    pub fn reset(&mut self, bench: &mut dyn Bench) {
        self.tell_all(Signal::Reset, bench);
        self.settle(bench);
    }

    fn tell(&mut self, unit: UnitId, signal: Signal, bench: &mut dyn Bench) {
        self.units[unit]
            .peripheral
            .hear(signal, &mut self.wires.bus(bench));
        self.refresh(unit);
    }

    fn tell_all(&mut self, signal: Signal, bench: &mut dyn Bench) {
        for unit in (0..self.units.len()).rev() {
            self.tell(unit, signal, bench);
        }
    }

    fn refresh(&mut self, id: UnitId) {
        let status = self.units[id].peripheral.status(&self.wires);
        let before = std::mem::replace(&mut self.units[id].status, status);
        let requests = |status: Status| status.raised & status.enabled;
        self.requests = self.requests & !requests(before) | requests(status);
        if status.raised & !before.raised & self.wires.trigger != 0 {
            self.wires.signals.push(Signal::Triggered);
        }
        if status.due != before.due {
            let dues = self.units.iter().map(|unit| unit.status.due);
            self.next_unit = dues
                .zip(0..)
                .min_by_key(|&(due, _)| due)
                .unwrap_or((NEVER, 0));
        }
        if (FIRST_TIMER..FIRST_TIMER + self.model.timers.len()).contains(&id) {
            for port in &mut self.wires.pins.ports {
                port.fresh_until = 0;
            }
        }
    }

    /// Passes on what a change has set off, and finds what comes next.
    fn settle(&mut self, bench: &mut dyn Bench) {
        // A timer can be wired to clock itself, so the echoes must be cut off somewhere.
        const MOST_ECHOES: usize = 256;
        for _ in 0..MOST_ECHOES {
            if let Some((line, is_high)) = self.wires.pins.edges.pop_front() {
                for unit in ones(self.listeners[usize::from(line.0)].into()).map(usize::from) {
                    if (self.units[unit].peripheral).edge(line, is_high, &mut self.wires.bus(bench))
                    {
                        self.refresh(unit);
                    }
                }
            } else if let Some(signal) = self.wires.signals.pop() {
                self.tell_all(signal, bench);
            } else {
                break;
            }
        }
        self.wires.calm_until = 0;
        let outside = self
            .next_stimulus(bench)
            .min(self.wires.clock.cycle_at(self.ends_at));
        self.due = if self.wires.bite.is_some() {
            0
        } else {
            self.next_unit.0.min(outside)
        };
    }
}
