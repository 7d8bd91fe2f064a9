//! All that is wired to the chip: it passes each thing that the chip does to the part that it concerns.

use super::habits::Habits;
use super::ports::Ports;
use crate::chip::{Agenda, Bench, Chip, Drive, Link, Micros, Note, Pin, PinSet, Span};
use crate::robot::parts::{
    Channel, Device, MotorDriver, Output, Sensor, SoftSerial, TICK_US, Wiring,
};
use crate::robot::{Commands, Delivery, Sensors};

/// What an I2C bus reads when nothing pulls it down.
const IDLE_BUS: u8 = 0xFF;

/// A device, with the name by which the user knows it.
pub(super) struct Fitted {
    pub name: String,
    pub device: Box<dyn Device>,
    /// Those of its pins whose changes it is told of.
    answering: PinSet,
}

pub(super) struct Board {
    pub chip: Chip,
    /// When the tick in hand began.
    pub now: Micros,
    pub motors: [MotorDriver; 2],
    pub parts: Vec<Fitted>,
    pub ports: Ports,
    pub soft_serial: Option<SoftSerial>,
    pub habits: Habits,
    agenda: Agenda,
    /// By pin.
    drives: Vec<Drive>,
    motor_pins: [PinSet; 2],
    answering: PinSet,
    /// Which of the parts acknowledged the last start on the I2C bus.
    addressed: Vec<usize>,
    /// What the tick in hand has given so far.
    commands: Commands,
}

impl Board {
    pub fn new(wiring: Wiring, sensors: &[Sensor], seed: u64, hints: Vec<String>) -> Self {
        let fit = |(name, device): (String, Box<dyn Device>)| Fitted {
            answering: device.pins().iter().filter(|_| device.answers()).collect(),
            name,
            device,
        };
        let parts = Vec::from_iter(wiring.devices(sensors, seed).into_iter().map(fit));
        let pins = |is_wanted: fn(&dyn Device) -> bool| {
            let wanted = parts.iter().filter(move |part| is_wanted(&*part.device));
            wanted.flat_map(|part| part.device.pins().iter())
        };
        let motor_pins = wiring.motors.iter().flat_map(|motor| motor.pins());
        let wired = pins(|_| true).chain(motor_pins).collect();
        let sensing = pins(|device| !device.is_worked_by_hand()).collect();
        Self {
            chip: wiring.chip,
            now: 0,
            motors: wiring.motors.map(MotorDriver::new),
            ports: Ports::new(wiring.chip),
            soft_serial: wiring.soft_serial,
            habits: Habits::new(wiring.chip, wired, sensing, hints),
            agenda: Agenda::default(),
            drives: vec![Drive::Open; wiring.chip.facts().pin_count.into()],
            motor_pins: wiring.motors.map(|motor| motor.pins().collect()),
            answering: pins(|device| device.answers()).collect(),
            addressed: Vec::new(),
            commands: Commands::default(),
            parts,
        }
    }

    /// Gives the time at which the tick ends.
    pub fn begin_tick(&mut self, sensors: &Sensors) -> Micros {
        for part in &mut self.parts {
            part.device.begin_tick(self.now, sensors, &mut self.agenda);
        }
        self.now + TICK_US
    }

    pub fn end_tick(&mut self, span: &Span) -> Commands {
        for part in &mut self.parts {
            part.device.end_tick(self.now, span);
            match part.device.output() {
                Some(Output::Bytes(bytes)) => {
                    (self.ports).take(self.now, Link::Soft, &bytes, &mut self.commands);
                }
                Some(Output::Field(name, value)) => self.commands.fields.push((name, value)),
                None => {}
            }
        }
        self.habits.watch(self.now, span);
        let mut commands = self.close_tick(span.has_ended);
        if span.has_ended {
            // Pins and PWM outlive the program, and so the robot drives on.
            self.habits.left_on = (self.motors.each_ref()).map(|motor| motor.is_on(&self.drives));
            commands.done = self.habits.left_on == [false; 2];
        }
        commands
    }

    /// Ends a tick in which the program crashed.
    pub fn break_off(&mut self) -> Commands {
        self.close_tick(true)
    }

    fn close_tick(&mut self, is_last: bool) -> Commands {
        self.now += TICK_US;
        self.ports.end_tick(self.now, is_last, &mut self.commands);
        self.commands.motors =
            (self.motors.each_mut()).map(|motor| motor.end_tick(self.now, &self.drives));
        std::mem::take(&mut self.commands)
    }

    pub fn deliver(&mut self, delivery: &Delivery) {
        // A module on the pins of a real serial port is reached through that.
        if let Delivery::Bytes(Channel::SoftSerial, bytes) = delivery
            && (self.soft_serial).is_some_and(|port| self.habits.taken.contains_key(&port.rx))
        {
            return self.deliver(&Delivery::Bytes(Channel::Serial, bytes.clone()));
        }
        self.ports.deliver(self.now, delivery, &mut self.agenda);
        for part in &mut self.parts {
            part.device.deliver(self.now, delivery, &mut self.agenda);
        }
    }
}

impl Bench for Board {
    fn agenda(&mut self) -> &mut Agenda {
        &mut self.agenda
    }

    fn drive(&mut self, at: Micros, pin: Pin, drive: Drive) {
        let Some(&before) = self.drives.get(usize::from(pin.0)) else {
            return;
        };
        for (motor, pins) in self.motors.iter_mut().zip(self.motor_pins) {
            if pins.contains(pin) {
                // A chip may run a little past the end of a tick.
                motor.reckon_to(at.min(self.now + TICK_US), &self.drives);
                motor.follow(at, pin, drive, &self.drives);
            }
        }
        self.drives[usize::from(pin.0)] = drive;
        self.habits.drive(at, pin, before, drive);
        if self.answering.contains(pin) {
            for part in (self.parts.iter_mut()).filter(|part| part.answering.contains(pin)) {
                part.device.driven(at, pin, drive, &mut self.agenda);
            }
        }
    }

    fn answering_pins(&self) -> PinSet {
        self.answering
    }

    fn send(&mut self, _: Micros, link: Link, bytes: &[u8]) {
        self.ports.take(self.now, link, bytes, &mut self.commands);
    }

    fn i2c_start(&mut self, at: Micros, address: u8, is_read: bool) -> bool {
        self.addressed.clear();
        for (index, Fitted { device, .. }) in self.parts.iter_mut().enumerate() {
            let is_taken = device.gives_way() && !self.addressed.is_empty();
            if !is_taken && device.i2c_start(at, address, is_read) {
                self.addressed.push(index);
            }
        }
        match self.addressed[..] {
            [] => _ = self.habits.unanswered.insert(address),
            [one, other, ..] if is_read => self.habits.warn(&format!(
                "It reads I2C address {address:#04x}, where {} and {} both answer. Each needs an address of its \
                 own: for a VL53L0X, hold the others' `xshut` low while it is given one.",
                self.parts[one].name, self.parts[other].name
            )),
            _ => {}
        }
        !self.addressed.is_empty()
    }

    fn i2c_write(&mut self, at: Micros, byte: u8) -> bool {
        for &index in &self.addressed {
            self.parts[index].device.i2c_write(at, byte);
        }
        !self.addressed.is_empty()
    }

    fn i2c_read(&mut self, at: Micros) -> u8 {
        let bytes = (self.addressed.iter()).map(|&index| self.parts[index].device.i2c_read(at));
        bytes.fold(IDLE_BUS, |bus, byte| bus & byte)
    }

    fn i2c_stop(&mut self, _: Micros) {
        self.addressed.clear();
    }

    fn note(&mut self, _: Micros, note: Note) {
        match note {
            Note::Warning(text) => self.habits.warn(&text),
            Note::Hint(text) => self.habits.hint(&text),
            Note::Takes(pin, taker) => _ = self.habits.taken.insert(pin, taker),
            Note::Frees(pin) => _ = self.habits.taken.remove(&pin),
            Note::NoPwm(pin, reason) => _ = self.habits.denied_pwm.insert(pin, reason),
            Note::Listens(link) => self.ports.listen_on(link),
        }
    }
}
