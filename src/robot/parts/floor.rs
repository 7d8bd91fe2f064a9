//! A reflectance sensor that looks at the floor, with an analog, digital or timed signal.

use serde::{Deserialize, Serialize};

use super::device::{Device, Hookup, Voltage, level};
use super::key::{Form, Key};
use super::part::{Fitting, Part, Sense, Surroundings};
use super::wiring::Socket;
use super::{LEVELS, Pin, Sensor};
use crate::chip::{Agenda, Drive, Input, Micros, PinSet, Stimulus};
use crate::robot::Sensors;
use crate::text::keys::{Read, Value};

const FULL_SCALE: f64 = 1023.0;
/// The light that comes back from black and from white, of 1023.
const USUAL_LIGHT: [f64; 2] = [60.0, 960.0];
/// The shortest and the longest time that a timed sensor takes to discharge.
const USUAL_DISCHARGE_US: [f64; 2] = [200.0, 2400.0];
const LONGEST_DISCHARGE_US: f64 = 100_000.0;

crate::text::vocabulary! {
    pub(crate) enum Signal {
        Analog = "analog",
        /// A comparator, trimmed to halfway between black and white.
        Digital = "digital",
        /// The time that a capacitor takes to drain.
        Timed = "rc",
    }
}

impl Signal {
    /// The lower, and the higher.
    fn usual_levels(self) -> [f64; 2] {
        match self {
            Self::Analog | Self::Digital => USUAL_LIGHT,
            Self::Timed => USUAL_DISCHARGE_US,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FloorSensor {
    pub signal: Signal,
    white_is_high: bool,
    /// The lower and the higher of its readings on black and white, if the file gives either.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    levels: Option<[f64; 2]>,
}

impl FloorSensor {
    pub(super) const KEYS: &[Key] = &[
        Key::ANALOG_PIN,
        Key::new(
            "signal",
            "a voltage, a level, or a time to discharge",
            Form::Word(&["analog", "digital", "rc"]),
        ),
        Key::new("white", "which way it reads on white", Form::Word(&LEVELS)),
        Key::new(
            "white_level",
            "what it reads on white",
            Self::level_form(USUAL_LIGHT[1]),
        ),
        Key::new(
            "black_level",
            "what it reads on black",
            Self::level_form(USUAL_LIGHT[0]),
        ),
    ];
    pub const PLAIN: Self = Self {
        signal: Signal::Analog,
        white_is_high: true,
        levels: None,
    };

    const fn level_form(usual: f64) -> Form {
        let (least, most) = (0.0, LONGEST_DISCHARGE_US);
        Form::Number { least, most, usual }
    }

    fn levels(self) -> [f64; 2] {
        self.levels.unwrap_or(self.signal.usual_levels())
    }

    /// The light that it gets from black and from white, of 1023.
    fn light_range(self) -> [f64; 2] {
        match self.signal {
            Signal::Analog | Signal::Digital => self.levels(),
            Signal::Timed => USUAL_LIGHT,
        }
    }

    /// What it reads on black and on white.
    pub fn shades(self) -> [f64; 2] {
        self.light_range().map(|light| self.reading_of(light))
    }

    /// What it makes of so much light: up to 1023, 0 or 1, or microseconds.
    fn reading_of(self, light: f64) -> f64 {
        let [dark, bright] = self.light_range();
        let level = if self.white_is_high {
            light
        } else {
            dark + bright - light
        };
        let [least, most] = self.levels();
        match self.signal {
            Signal::Analog => level.clamp(0.0, FULL_SCALE),
            Signal::Digital => f64::from(level > (dark + bright) / 2.0),
            Signal::Timed => (least + (most - least) * (level - dark) / (bright - dark))
                .round()
                .max(1.0),
        }
    }
}

impl Part for FloorSensor {
    fn read(table: Value, socket: &mut Socket) -> Read<Self> {
        let signal = table.read("signal", Value::word)?.unwrap_or(Signal::Analog);
        let stated = table.read("white", |level| level.either(LEVELS))?;
        let range = match signal {
            Signal::Analog | Signal::Digital => 0.0..=FULL_SCALE,
            Signal::Timed => 1.0..=LONGEST_DISCHARGE_US,
        };
        let level = |key| {
            table.read(key, |level| {
                socket
                    .own_share(level)?
                    .number(range.clone())
                    .map(f64::round)
            })
        };
        let (white, black) = (level("white_level")?, level("black_level")?);
        let implied = white.zip(black).map(|(white, black)| white > black);
        let white_is_high = stated.or(implied).unwrap_or(signal != Signal::Timed);
        let [lower, higher] = if white_is_high {
            [black, white]
        } else {
            [white, black]
        };
        let [least, most] = signal.usual_levels();
        let levels = [lower.unwrap_or(least), higher.unwrap_or(most)];
        let given = table.get("white_level").or(table.get("black_level"));
        if let Some(given) = given.filter(|_| levels[0] >= levels[1]) {
            let (white, black) = (usize::from(white_is_high), usize::from(!white_is_high));
            return Err(given.mistake(format!(
                "this sensor would read {} on white and {} on black, though white is {:?}; give a \
                 white_level and a black_level that differ, and leave `white` out",
                levels[white], levels[black], LEVELS[black]
            )));
        }
        match signal {
            Signal::Analog => socket.analog_pin(table, "pin")?,
            Signal::Digital | Signal::Timed => socket.digital_pin(table, "pin")?,
        };
        Ok(Self {
            signal,
            white_is_high,
            levels: given.map(|_| levels),
        })
    }

    fn sense(&self, fitting: Fitting) -> Option<Box<dyn Sense>> {
        let Sensor {
            ahead_mm, left_mm, ..
        } = *fitting.sensor;
        let eyes = fitting.sensors.iter().filter(|sensor| sensor.sees_floor());
        let places = eyes.map(|sensor| sensor.left_mm);
        let outermost = [places.clone().reduce(f64::max), places.reduce(f64::min)];
        Some(Box::new(Eye {
            part: *self,
            ahead_mm,
            left_mm,
            gain: fitting.gain,
            is_outermost: outermost.map(|place| place == Some(left_mm)),
        }))
    }

    fn wire(&self, hookup: Hookup) -> Option<Box<dyn Device>> {
        match self.signal {
            Signal::Analog => Voltage::wire(hookup, [0.0, FULL_SCALE]),
            Signal::Digital => Voltage::wire(hookup, [0.0, 1.0]),
            Signal::Timed => Some(Box::new(Capacitor {
                pin: hookup.sensor.pin?,
                index: hookup.index,
                discharge_us: 0,
                is_charging: false,
            })),
        }
    }

    fn sees_floor(&self) -> bool {
        true
    }

    fn lamp(&self) -> (u32, f32) {
        (0x66F0FF, 0.0)
    }

    fn glow(&self, reading: f64) -> f64 {
        let [on_black, on_white] = self.shades();
        ((reading - on_black) / (on_white - on_black)).clamp(0.0, 1.0)
    }
}

struct Eye {
    part: FloorSensor,
    ahead_mm: f64,
    left_mm: f64,
    gain: f64,
    /// Whether it is the leftmost, and the rightmost.
    is_outermost: [bool; 2],
}

impl Sense for Eye {
    fn read(&mut self, around: &mut dyn Surroundings, all: &mut Sensors) -> f64 {
        let whiteness = around.whiteness(around.pose().offset(self.ahead_mm, self.left_mm));
        let [dark, bright] = self.part.light_range();
        let light = (dark + (bright - dark) * self.gain * whiteness + around.light_noise())
            .round()
            .clamp(0.0, FULL_SCALE);
        for side in (0..2).filter(|&side| self.is_outermost[side]) {
            all.light[side] = light as u16;
        }
        self.part.reading_of(light)
    }
}

/// Once charged and let go, its pin stays high until the light has drained it.
struct Capacitor {
    pin: Pin,
    index: usize,
    discharge_us: Micros,
    is_charging: bool,
}

impl Device for Capacitor {
    fn pins(&self) -> PinSet {
        PinSet::from_iter([self.pin])
    }

    fn answers(&self) -> bool {
        true
    }

    fn begin_tick(&mut self, now: Micros, sensors: &Sensors, agenda: &mut Agenda) {
        self.discharge_us = sensors.readings[self.index] as Micros;
        if now == 0 {
            agenda.add(now, Stimulus::Pin(self.pin, Input::LOW));
        }
    }

    fn driven(&mut self, at: Micros, pin: Pin, drive: Drive, agenda: &mut Agenda) {
        // A pull-up gives more current than the phototransistor takes.
        let charges = matches!(drive, Drive::High | Drive::PullUp);
        let was_charging = std::mem::replace(&mut self.is_charging, charges);
        match drive {
            Drive::Open if was_charging => {
                agenda.add(at + self.discharge_us, Stimulus::Pin(pin, Input::LOW));
            }
            Drive::Open => {}
            _ if charges && was_charging => {}
            _ => {
                agenda.cancel(pin);
                agenda.add(at, Stimulus::Pin(pin, level(charges)));
            }
        }
    }
}
