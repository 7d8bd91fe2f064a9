//! A VL53L0X time-of-flight ranger on I2C. ST publishes no map of its registers, so they are those that ST's own driver uses.

use serde::{Deserialize, Serialize};

use super::device::{Device, Hookup};
use super::key::Key;
use super::part::{Fitting, Part, Sense, Surroundings};
use super::ranger::{Cone, Errors, Met};
use super::sonar::nearness;
use super::wiring::Socket;
use super::{Chip, Pin};
use crate::chip::{Agenda, Drive, Micros, PinSet};
use crate::robot::{Pose, Sensors, Walls};
use crate::text::keys::{Read, Value};

const CONE: Cone = Cone {
    half_deg: 12.5,
    near_mm: 0.0,
    reach_mm: 2000.0,
};
/// Its laser is brightest in the middle.
const RAY_WEIGHTS: [f64; 5] = [0.2, 2.0, 4.0, 2.0, 0.2];
/// At the usual limit on its signal, which is in millions of counts a second.
const USUAL_REACH_MM: f64 = 1200.0;
const USUAL_LIMIT_MCPS: f64 = 0.25;
const OUT_OF_RANGE_MM: u16 = 8190;

const SYSRANGE_START: u8 = 0x00;
const SEQUENCE: usize = 0x01;
const PERIOD: usize = 0x04;
const INTERRUPT_CLEAR: u8 = 0x0B;
const INTERRUPT_STATUS: usize = 0x13;
const RESULT: usize = 0x14;
const SIGNAL_LIMIT: usize = 0x44;
const MSRC_TIMEOUT: usize = 0x46;
/// Each is the laser's period, and then a timeout.
const PRE_RANGE: usize = 0x50;
const FINAL_RANGE: usize = 0x70;
const ADDRESS: usize = 0x8A;
const REFERENCE_SPADS: usize = 0xB0;
const SOFT_RESET: u8 = 0xBF;
const MODEL_ID: usize = 0xC0;
const PAGE: u8 = 0xFF;
/// On page 1. Clearing the first stops a run of measurements.
const STOP_VARIABLE: u8 = 0x91;
const REFERENCE_RATE: usize = 0xB6;
/// On page 7, the window on what the factory stored.
const STORE_STROBE: u8 = 0x83;
const STORE_DATA: usize = 0x90;
const STORE_ADDRESS: usize = 0x94;

/// It reads millimetres, or 0 with nothing in range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vl53l0x {
    xshut: Option<Pin>,
}

impl Vl53l0x {
    pub(super) const KEYS: &[Key] = &[Key::optional_pin(
        "xshut",
        "holds it in reset while low, so that several can be given addresses",
    )];
}

impl Part for Vl53l0x {
    fn read(table: Value, socket: &mut Socket) -> Read<Self> {
        let xshut = table.read("xshut", |_| socket.digital_pin(table, "xshut"))?;
        Ok(Self {
            xshut: xshut.flatten(),
        })
    }

    fn sense(&self, fitting: Fitting) -> Option<Box<dyn Sense>> {
        Some(Box::new(Laser(*self, Errors::new(fitting))))
    }

    fn wire(&self, hookup: Hookup) -> Option<Box<dyn Device>> {
        Some(Box::new(Breakout {
            name: hookup.sensor.name.clone(),
            index: hookup.index,
            xshut: self.xshut,
            is_shut: false,
            mm: 0.0,
            chip: Registers::new(),
        }))
    }

    fn cone(&self) -> Option<Cone> {
        Some(CONE)
    }

    /// It times all the light that comes back, so near and bright things count for most.
    fn meet(&self, from: Pose, walls: &Walls) -> Option<Met> {
        let hits = CONE.fan::<5>(from, walls);
        let lit = || {
            let parts = hits.into_iter().zip(RAY_WEIGHTS);
            parts.filter_map(|(hit, weight)| Some((hit?, weight * Met::of(hit?).light)))
        };
        let (brightest, _) = lit().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let all: f64 = lit().map(|(_, light)| light).sum();
        let timed: f64 = lit().map(|(hit, light)| hit.mm * light).sum();
        Some(Met {
            mm: timed / all.max(f64::MIN_POSITIVE),
            ..Met::of(brightest)
        })
    }

    fn lamp(&self) -> (u32, f32) {
        (0xC08CFF, 0.06)
    }

    fn glow(&self, reading: f64) -> f64 {
        nearness(reading)
    }

    fn unit(&self) -> &'static str {
        "mm"
    }

    fn words_for(&self, reading: f64) -> Option<&'static str> {
        (reading == 0.0).then_some("out of range")
    }
}

/// In 128ths. On an AVR, ST's driver overflows and keeps only the fraction, so a strong signal is given a good one.
fn rate(mcps: f64) -> u16 {
    (128.0 * mcps.min(25.0)) as u16 | if mcps >= 1.0 { 64 } else { 0 }
}

struct Laser(Vl53l0x, Errors);

impl Sense for Laser {
    fn read(&mut self, around: &mut dyn Surroundings, _: &mut Sensors) -> f64 {
        (self.1.measure(&self.0, around)).map_or(0.0, |mm| mm.round().max(1.0))
    }
}

/// The chip on its board, which pulls XSHUT up.
struct Breakout {
    name: String,
    index: usize,
    xshut: Option<Pin>,
    is_shut: bool,
    mm: f64,
    chip: Registers,
}

impl Device for Breakout {
    fn pins(&self) -> PinSet {
        self.xshut.into_iter().collect()
    }

    fn answers(&self) -> bool {
        true
    }

    fn begin_tick(&mut self, now: Micros, sensors: &Sensors, _: &mut Agenda) {
        self.chip.run_to(now, self.mm);
        self.mm = sensors.readings[self.index];
    }

    fn driven(&mut self, _: Micros, _: Pin, drive: Drive, _: &mut Agenda) {
        self.is_shut = drive == Drive::Low;
        if self.is_shut {
            self.chip = Registers::new();
        }
    }

    fn i2c_start(&mut self, at: Micros, address: u8, is_read: bool) -> bool {
        self.chip.run_to(at, self.mm);
        self.chip.awaits_pointer = !is_read;
        !self.is_shut && address == self.chip.pages[0][ADDRESS] & 0x7F
    }

    fn i2c_write(&mut self, at: Micros, byte: u8) {
        self.chip.write(at, byte);
    }

    fn i2c_read(&mut self, _: Micros) -> u8 {
        let register = self.chip.advance();
        self.chip.pages[self.chip.page][usize::from(register)]
    }

    fn misuse(&self, chip: Chip) -> Option<String> {
        let pin = chip.name_of(self.xshut.filter(|_| self.is_shut)?);
        Some(format!(
            "It leaves pin {pin} low, which holds the VL53L0X {} in reset.",
            self.name
        ))
    }
}

struct Registers {
    pages: [[u8; 256]; 8],
    page: usize,
    pointer: u8,
    /// The first byte that is written is a register's number.
    awaits_pointer: bool,
    /// Of the measurement in hand.
    done_at: Option<Micros>,
    /// From each measurement to the next, unless it takes only one.
    every_us: Option<Micros>,
}

impl Registers {
    fn new() -> Self {
        let mut pages = [[0; 256]; 8];
        let at_reset: [(usize, &[u8]); 8] = [
            (SEQUENCE, &[0xF8]),
            (SIGNAL_LIMIT, &[0x00, 0x20]),
            (MSRC_TIMEOUT, &[0x25]),
            (PRE_RANGE, &[6, 0x00, 0x96]),
            (FINAL_RANGE, &[4, 0x01, 0xFE]),
            (ADDRESS, &[0x29]),
            (REFERENCE_SPADS, &[0xFF; 6]),
            (MODEL_ID, &[0xEE, 0xAA, 0x10]),
        ];
        for (register, bytes) in at_reset {
            pages[0][register..][..bytes.len()].copy_from_slice(bytes);
        }
        pages[1][usize::from(STOP_VARIABLE)] = 0x3C;
        Self {
            pages,
            page: 0,
            pointer: 0,
            awaits_pointer: false,
            done_at: None,
            every_us: None,
        }
    }

    /// Gives the register that was pointed at.
    fn advance(&mut self) -> u8 {
        let next = self.pointer.wrapping_add(1);
        std::mem::replace(&mut self.pointer, next)
    }

    fn write(&mut self, at: Micros, byte: u8) {
        if std::mem::take(&mut self.awaits_pointer) {
            self.pointer = byte;
            return;
        }
        match (self.page, self.advance()) {
            (_, PAGE) => self.page = usize::from(byte) % self.pages.len(),
            (0, SYSRANGE_START) => self.start(at, byte),
            (0, INTERRUPT_CLEAR) if byte & 1 == 1 => {
                self.pages[0][INTERRUPT_STATUS] = 0;
                self.pages[0][RESULT] &= !1;
            }
            (0, SOFT_RESET) if byte == 0 => self.pages[0][MODEL_ID] = 0,
            (0, SOFT_RESET) => *self = Self::new(),
            (1, STOP_VARIABLE) if byte == 0 => self.stop(),
            (7, STORE_STROBE) => self.fetch(),
            (page, register) => self.pages[page][usize::from(register)] = byte,
        }
    }

    fn fetch(&mut self) {
        let window = &mut self.pages[7];
        let word: u32 = match window[STORE_ADDRESS] {
            // Which detectors work, and that five behind the aperture make the reference.
            0x24 | 0x25 => u32::MAX,
            0x6B => 0x8500,
            _ => 0,
        };
        window[STORE_DATA..][..4].copy_from_slice(&word.to_be_bytes());
        window[usize::from(STORE_STROBE)] = 1;
    }

    fn number(&self, register: usize, bytes: usize) -> u64 {
        let bytes = self.pages[0][register..][..bytes].iter();
        bytes.fold(0, |number, &byte| number << 8 | u64::from(byte))
    }

    /// A run goes on through a call for one measurement, as Adafruit's own example needs.
    fn start(&mut self, at: Micros, mode: u8) {
        let budget_us = self.budget_us();
        self.every_us = match mode & 0b111 {
            0 => return self.stop(),
            1 => self.every_us,
            2 | 3 => Some(budget_us),
            _ => Some(budget_us.max(1000 * self.number(PERIOD, 4))),
        };
        self.done_at = Some(at + budget_us);
    }

    fn stop(&mut self) {
        (self.every_us, self.done_at) = (None, None);
    }

    /// How long a measurement takes: the timeout and the overhead of each step that is enabled.
    fn budget_us(&self) -> Micros {
        let us = |step: usize, periods: f64| {
            periods * 2.0 * (self.number(step, 1) + 1) as f64 * 2304.0 * 1655e-6
        };
        let periods = |step: usize| {
            self.number(step + 2, 1) as f64 * f64::from(self.pages[0][step + 1]).exp2() + 1.0
        };
        let has = |bit: u8| f64::from(self.pages[0][SEQUENCE] >> bit & 1);
        let check_us = us(PRE_RANGE, self.number(MSRC_TIMEOUT, 1) as f64 + 1.0);
        let final_periods = (periods(FINAL_RANGE) - has(6) * periods(PRE_RANGE)).max(0.0);
        let steps = [
            has(4) * (check_us + 590.0),
            (has(3) * 2.0 * (check_us + 690.0)).max(has(2) * (check_us + 660.0)),
            has(6) * (us(PRE_RANGE, periods(PRE_RANGE)) + 660.0),
            has(7) * (us(FINAL_RANGE, final_periods) + 550.0),
        ];
        (2280.0 + steps.iter().sum::<f64>()).min(1e7) as Micros
    }

    /// A wall has been `mm` off since this was last called.
    fn run_to(&mut self, now: Micros, mm: f64) {
        let Some(done_at) = self.done_at.filter(|&done_at| done_at <= now) else {
            return;
        };
        self.done_at = (self.every_us).map(|us| done_at + (now - done_at) / us * us + us);
        let signal_mcps = USUAL_LIMIT_MCPS * (USUAL_REACH_MM / mm).powi(2);
        let is_seen = mm > 0.0 && 128.0 * signal_mcps >= self.number(SIGNAL_LIMIT, 2) as f64;
        // Status 11 is a good range, and 6 a failure of phase.
        let (status, signal, range): (u16, _, _) = match is_seen {
            true => (11, rate(signal_mcps), mm as u16),
            false => (6, 1, OUT_OF_RANGE_MM),
        };
        let result = [(status << 3 | 1) << 8, 0x0400, 0, signal, 1, range].map(u16::to_be_bytes);
        self.pages[0][RESULT..][..12].copy_from_slice(result.as_flattened());
        self.pages[0][INTERRUPT_STATUS] = 4;
        let reference_rate = 0x0210 * self.number(REFERENCE_SPADS, 6).count_ones() as u16;
        self.pages[1][REFERENCE_RATE..][..2].copy_from_slice(&reference_rate.to_be_bytes());
    }
}
