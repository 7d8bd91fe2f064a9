//! A hobby servo: the pulses that any takes, and the SG90 that turns a sensor.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::device::{Device, Hookup, Output, TICK_US};
use super::{Chip, Pin};
use crate::chip::{Agenda, Drive, Micros, PinSet, Span};
use crate::robot::TICK_SECONDS;

pub(super) const CENTRE_US: f64 = 1500.0;
const PULSES_US: std::ops::RangeInclusive<f64> = 400.0..=2700.0;
/// A servo that has had no pulse for this long lets go.
const MEMORY_US: Micros = 60_000;
const DEG_PER_US: f64 = 90.0 / 1000.0;
const END_STOP_DEG: f64 = 100.0;
/// A tenth of a second for 60°.
const DEG_PER_SECOND: f64 = 600.0;

/// The one that carries a sensor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Servo {
    pub(super) pin: Option<Pin>,
    /// Longer pulses turn it to the right, as when it hangs upside down.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_reversed: bool,
}

impl Servo {
    /// Where it is after a tick of turning. `battery` is 1 when full.
    pub fn turned(from_deg: f64, aim_deg: f64, battery: f64) -> f64 {
        let step = DEG_PER_SECOND * battery * TICK_SECONDS;
        from_deg + (aim_deg.clamp(-END_STOP_DEG, END_STOP_DEG) - from_deg).clamp(-step, step)
    }

    /// To the left of its middle, for pulses of this width.
    pub fn aim_deg(width_us: f64) -> f64 {
        (width_us - CENTRE_US) * DEG_PER_US
    }

    /// Where it is mostly held, if that may be meant for straight ahead.
    /// A horn goes on its spline a tooth out, and many a sketch makes up for that with write(115).
    pub fn middle_deg(rest_deg: f64) -> Option<i32> {
        Some(rest_deg.round() as i32).filter(|deg| (8..45).contains(&deg.abs()))
    }

    pub(super) fn wire(self, Hookup { sensor, .. }: Hookup) -> Option<Box<dyn Device>> {
        Some(Box::new(Horn {
            name: sensor.name.clone(),
            field: sensor.aim_field()?,
            pin: self.pin?,
            sign: if self.is_reversed { -1.0 } else { 1.0 },
            pulses: Pulses::default(),
            aim_deg: None,
            faces_ahead: sensor.facing_deg == 0.0,
            ticks_at: BTreeMap::new(),
        }))
    }
}

/// Those on one pin, from a timer or made by hand.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pulses {
    drive: Drive,
    width_us: f64,
    rose_at: Micros,
    /// When they count as stopped.
    end: Micros,
}

impl Pulses {
    pub fn follow(&mut self, at: Micros, drive: Drive) {
        match (std::mem::replace(&mut self.drive, drive), drive) {
            (_, Drive::Wave(wave)) => {
                self.width_us = f64::from(wave.duty * wave.period_us);
                self.end = Micros::MAX;
            }
            (Drive::Wave(_), _) => (self.end, self.rose_at) = (at, at),
            (_, Drive::High) => self.rose_at = at,
            (Drive::High, _) => {
                self.width_us = at.saturating_sub(self.rose_at) as f64;
                self.end = at + MEMORY_US;
            }
            _ => {}
        }
    }

    pub fn are_slow(self) -> bool {
        !matches!(self.drive, Drive::Wave(wave) if wave.period_us < 5000.0)
    }

    /// `None` if a servo would be slack.
    pub fn width_us(self, now: Micros) -> Option<f64> {
        (now < self.end && PULSES_US.contains(&self.width_us)).then_some(self.width_us)
    }
}

struct Horn {
    name: String,
    field: String,
    pin: Pin,
    sign: f64,
    pulses: Pulses,
    aim_deg: Option<f64>,
    faces_ahead: bool,
    /// By whole degrees of aim.
    ticks_at: BTreeMap<i32, u32>,
}

impl Device for Horn {
    fn pins(&self) -> PinSet {
        PinSet::from_iter([self.pin])
    }

    fn answers(&self) -> bool {
        true
    }

    fn driven(&mut self, at: Micros, _: Pin, drive: Drive, _: &mut Agenda) {
        self.pulses.follow(at, drive);
    }

    fn end_tick(&mut self, now: Micros, _: &Span) {
        let width_us = self.pulses.width_us(now + TICK_US);
        self.aim_deg = width_us.map(|us| self.sign * Servo::aim_deg(us));
        if let Some(aim_deg) = self.aim_deg {
            *self.ticks_at.entry(aim_deg.round() as i32).or_default() += 1;
        }
    }

    fn output(&mut self) -> Option<Output> {
        Some(Output::Field(self.field.clone(), self.aim_deg?))
    }

    fn misuse(&self, chip: Chip) -> Option<String> {
        let (name, pin, us) = (&self.name, chip.name_of(self.pin), self.pulses.width_us);
        let Some((&rest_deg, &ticks)) = self.ticks_at.iter().max_by_key(|(_, ticks)| **ticks)
        else {
            return (us > 0.0).then(|| {
                format!(
                    "Its pulses on pin {pin} last {us:.0} µs, so the servo of {name} never turns. Give it \
                     500 to 2500 µs, 50 times a second."
                )
            });
        };
        let is_its_middle = 2 * ticks > self.ticks_at.values().sum()
            && Servo::middle_deg(rest_deg.into()).is_some();
        (self.faces_ahead && is_its_middle).then(|| {
            let (degrees, side) = (rest_deg.abs(), if rest_deg > 0 { "left" } else { "right" });
            format!(
                "It mostly holds the servo of {name} {degrees}° to the {side}. If that is straight ahead on \
                 your robot, give {name} `facing_deg = {}`.",
                -rest_deg
            )
        })
    }
}
