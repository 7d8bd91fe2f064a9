//! An MPU6050's registers, by its register map. It lies flat, with x ahead, y to the left and z up.

use crate::robot::Sensors;

const GYRO_CONFIG: usize = 0x1B;
const ACCEL_CONFIG: usize = 0x1C;
const INT_STATUS: usize = 0x3A;
const ACCEL_XOUT_H: usize = 0x3B;
const SIGNAL_PATH_RESET: usize = 0x68;
const USER_CTRL: usize = 0x6A;
const PWR_MGMT_1: usize = 0x6B;
const WHO_AM_I: usize = 0x75;
const DEVICE_RESET: u8 = 0x80;
const SLEEP: u8 = 0x40;
/// The trims, in steps of the widest range but one.
const ZG_OFFS_USRH: usize = 0x17;
const ROOM_TEMPERATURE: f64 = (22.0 - 36.53) * 340.0;

pub(super) struct Mpu6050 {
    pub address: u8,
    /// Which of the robot's readings is its own.
    index: usize,
    registers: [u8; 128],
    pointer: usize,
    /// In g, then in degrees a second about z.
    felt: [f64; 4],
}

impl Mpu6050 {
    pub fn new(address: u8, index: usize) -> Self {
        let mut registers = [0; 128];
        (registers[PWR_MGMT_1], registers[WHO_AM_I]) = (SLEEP, 0x68);
        Self {
            address,
            index,
            registers,
            pointer: 0,
            felt: [0.0; 4],
        }
    }

    pub fn feel(&mut self, sensors: &Sensors) {
        let [ahead, left, up] = sensors.acceleration;
        self.felt = [ahead, left, up, sensors.readings[self.index]];
    }

    /// The first byte is a register's number, and any others go there and on.
    pub fn write(&mut self, bytes: &[u8]) {
        let Some((&first, values)) = bytes.split_first() else {
            return;
        };
        self.pointer = usize::from(first) % self.registers.len();
        for &value in values {
            match self.pointer {
                PWR_MGMT_1 if value & DEVICE_RESET != 0 => {
                    self.registers = Self::new(0, 0).registers
                }
                // Bits that reset something clear themselves.
                USER_CTRL => self.registers[USER_CTRL] = value & 0xF0,
                SIGNAL_PATH_RESET | WHO_AM_I => {}
                register => self.registers[register] = value,
            }
            self.advance(1);
        }
    }

    /// Every register, from the one that is pointed at.
    pub fn peek(&mut self) -> Vec<u8> {
        if self.registers[PWR_MGMT_1] & SLEEP == 0 {
            self.measure();
        }
        [
            &self.registers[self.pointer..],
            &self.registers[..self.pointer],
        ]
        .concat()
    }

    pub fn advance(&mut self, count: usize) {
        self.pointer = (self.pointer + count) % self.registers.len();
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
