//! An MPU6050, by its register map. It lies flat, with x ahead, y to the left and z up.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::Chip;
use super::device::{Device, Hookup};
use super::key::{Figure, Key};
use super::part::{Fitting, Part, Sense, Surroundings, two_gaussians};
use super::wiring::Socket;
use crate::chip::{Agenda, Micros};
use crate::robot::{GRAVITY_MM_S2, Pose, Sensors, TICK_SECONDS, wrap_degrees};
use crate::text::keys::{Read, Value};

const GYRO_CONFIG: usize = 0x1B;
const ACCEL_CONFIG: usize = 0x1C;
const INT_STATUS: usize = 0x3A;
const ACCEL_XOUT_H: usize = 0x3B;
const SIGNAL_PATH_RESET: usize = 0x68;
const USER_CTRL: usize = 0x6A;
const PWR_MGMT_1: usize = 0x6B;
/// The windows on the motion processor's memory and on the queue, where the pointer stays.
const MEM_R_W: usize = 0x6F;
const FIFO_R_W: usize = 0x74;
const WHO_AM_I: usize = 0x75;
const DEVICE_RESET: u8 = 0x80;
const DMP_EN: u8 = 0x80;
const SLEEP: u8 = 0x40;
/// The trims, in steps of the widest range but one.
const ZG_OFFS_USRH: usize = 0x17;
const ROOM_TEMPERATURE: f64 = (22.0 - 36.53) * 340.0;

const ADDRESS: Figure = Figure {
    name: "address",
    about: "on I2C",
    range: [104.0, 105.0],
    usual: 104.0,
};
const BIAS: Figure = Figure {
    name: "bias_dps",
    about: "the most that it reads at rest",
    range: [0.0, 20.0],
    usual: 2.0,
};
const NOISE: Figure = Figure {
    name: "noise_dps",
    about: "of each reading",
    range: [0.0, 20.0],
    usual: 0.05,
};

/// It reads the rate of turning left, in degrees a second.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mpu6050 {
    pub address: u8,
    /// Each run draws its bias from within this.
    bias_dps: f64,
    noise_dps: f64,
}

impl Mpu6050 {
    pub(super) const KEYS: &[Key] = &[ADDRESS.key(), BIAS.key(), NOISE.key()];
}

impl Part for Mpu6050 {
    fn read(table: Value, _: &mut Socket) -> Read<Self> {
        Ok(Self {
            address: ADDRESS.read(table)? as u8,
            bias_dps: BIAS.read(table)?,
            noise_dps: NOISE.read(table)?,
        })
    }

    fn sense(&self, Fitting { slope, mut rng, .. }: Fitting) -> Option<Box<dyn Sense>> {
        Some(Box::new(Motion {
            bias: self.bias_dps * (2.0 * rng.random::<f64>() - 1.0),
            noise: self.noise_dps,
            rng,
            slope,
            before: None,
        }))
    }

    fn wire(&self, hookup: Hookup) -> Option<Box<dyn Device>> {
        Some(Box::new(Registers {
            address: self.address,
            index: hookup.index,
            registers: at_reset(),
            pointer: 0,
            awaits_pointer: false,
            felt: [0.0; 4],
            wants_dmp: false,
        }))
    }

    fn lamp(&self) -> (u32, f32) {
        (0xFFD84D, 0.22)
    }

    fn glow(&self, reading: f64) -> f64 {
        (reading.abs() / 90.0).min(1.0)
    }
}

struct Motion {
    bias: f64,
    noise: f64,
    rng: ChaCha8Rng,
    slope: [f64; 2],
    /// The last two poses, newest first.
    before: Option<[Pose; 2]>,
}

impl Sense for Motion {
    fn read(&mut self, around: &mut dyn Surroundings, all: &mut Sensors) -> f64 {
        let now = around.pose();
        let [last, earlier] = (self.before.filter(|_| !around.has_jumped())).unwrap_or([now; 2]);
        self.before = Some([now, last]);

        let in_g = |now: f64, last: f64, earlier: f64| {
            (now - 2.0 * last + earlier) / TICK_SECONDS.powi(2) / GRAVITY_MM_S2
        };
        let east = in_g(now.x, last.x, earlier.x) - self.slope[0];
        let north = in_g(now.y, last.y, earlier.y) - self.slope[1];
        let (sin, cos) = now.h.to_radians().sin_cos();
        let up = (1.0 - self.slope[0].hypot(self.slope[1]).powi(2)).sqrt();
        all.acceleration = [east * cos + north * sin, north * cos - east * sin, up];

        let turning = wrap_degrees(now.h - last.h) / TICK_SECONDS;
        let [noise, _] = two_gaussians(&mut self.rng);
        ((turning + self.bias + self.noise * noise) * 100.0).round() / 100.0
    }
}

struct Registers {
    address: u8,
    index: usize,
    registers: [u8; 128],
    pointer: usize,
    /// The first byte that is written is a register's number.
    awaits_pointer: bool,
    /// In g, then in degrees a second about z.
    felt: [f64; 4],
    wants_dmp: bool,
}

fn at_reset() -> [u8; 128] {
    let mut registers = [0; 128];
    (registers[PWR_MGMT_1], registers[WHO_AM_I]) = (SLEEP, 0x68);
    registers
}

impl Device for Registers {
    fn begin_tick(&mut self, _: Micros, sensors: &Sensors, _: &mut Agenda) {
        let [ahead, left, up] = sensors.acceleration;
        self.felt = [ahead, left, up, sensors.readings[self.index]];
    }

    fn i2c_start(&mut self, _: Micros, address: u8, is_read: bool) -> bool {
        if address != self.address {
            return false;
        }
        self.awaits_pointer = !is_read;
        if is_read && self.registers[PWR_MGMT_1] & SLEEP == 0 {
            self.measure();
        }
        true
    }

    fn i2c_write(&mut self, _: Micros, byte: u8) {
        if std::mem::take(&mut self.awaits_pointer) {
            self.pointer = usize::from(byte) % self.registers.len();
            return;
        }
        match self.advance() {
            PWR_MGMT_1 if byte & DEVICE_RESET != 0 => self.registers = at_reset(),
            USER_CTRL => {
                self.wants_dmp |= byte & DMP_EN != 0;
                // Bits that reset something clear themselves.
                self.registers[USER_CTRL] = byte & 0xF0;
            }
            MEM_R_W => self.wants_dmp = true,
            SIGNAL_PATH_RESET | FIFO_R_W | WHO_AM_I => {}
            register => self.registers[register] = byte,
        }
    }

    fn i2c_read(&mut self, _: Micros) -> u8 {
        let register = self.advance();
        self.registers[register]
    }

    fn warning(&self, _: Chip) -> Option<String> {
        let lack = "It uses the MPU6050's DMP, which is not emulated, so no packet ever comes and this run \
                    says little of the board. Only the raw gyro and accelerometer can be read.";
        self.wants_dmp.then(|| lack.to_owned())
    }
}

impl Registers {
    /// Gives the register that was pointed at.
    fn advance(&mut self) -> usize {
        let step = usize::from(![MEM_R_W, FIFO_R_W].contains(&self.pointer));
        let next = (self.pointer + step) % self.registers.len();
        std::mem::replace(&mut self.pointer, next)
    }

    fn measure(&mut self) {
        let range = |config: usize| f64::from(1 << (self.registers[config] >> 3 & 3));
        let (per_g, per_dps) = (16384.0 / range(ACCEL_CONFIG), 131.0 / range(GYRO_CONFIG));
        let trim = f64::from(i16::from_be_bytes([
            self.registers[ZG_OFFS_USRH],
            self.registers[ZG_OFFS_USRH + 1],
        ])) / 32.8;
        let [ahead, left, up, turning] = self.felt;
        let values = [
            ahead * per_g,
            left * per_g,
            up * per_g,
            ROOM_TEMPERATURE,
            0.0,
            0.0,
            (turning + trim) * per_dps,
        ];
        let bytes = values.map(|value| (value.round() as i16).to_be_bytes());
        self.registers[ACCEL_XOUT_H..][..14].copy_from_slice(bytes.as_flattened());
        self.registers[INT_STATUS] = 1;
    }
}
