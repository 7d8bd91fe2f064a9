//! A fault, a constant or a robot's key, and the values that it is stepped through.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::bundle::constants::Holds;
use crate::robot::RobotText;
use crate::sim::Fault;
use crate::text::quoted;

const USUAL_COUNT: usize = 21;
const MOST_VALUES: usize = 201;
/// Whole numbers up to this are exact.
const LARGEST: f64 = 1e15;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Sweep {
    pub name: String,
    /// If it is none, the name is one for `--set`.
    pub fault: Option<Fault>,
    /// Rising.
    pub values: Vec<f64>,
    /// If not, they are evenly spaced.
    is_listed: bool,
}

impl Sweep {
    pub fn is_constant(&self) -> bool {
        self.fault.is_none() && !RobotText::is_key(&self.name)
    }

    /// Rounds the steps of a range for a constant that holds whole numbers.
    pub fn fit(&mut self, holds: Holds) {
        let ends = [self.values[0], self.values[self.values.len() - 1]];
        let is_whole = match holds {
            Holds::Integers => true,
            // Finer steps than 1 were surely meant.
            Holds::LikelyIntegers => self.values[1] - self.values[0] >= 1.0,
            Holds::Anything => false,
        };
        let mut rounded = Vec::from_iter(self.values.iter().map(|value| value.round() + 0.0));
        rounded.dedup();
        let has_whole_ends = ends.iter().all(|end| end.fract() == 0.0);
        if self.is_constant()
            && is_whole
            && has_whole_ends
            && !self.is_listed
            && rounded != self.values
        {
            (self.values, self.is_listed) = (rounded, true);
        }
    }
}

/// From no fault to more than any robot is likely to stand.
fn usual_range(fault: Fault) -> [f64; 2] {
    match fault {
        Fault::MotorMismatch => [-0.8, 1.2],
        Fault::WheelMismatch => [-0.3, 0.3],
        Fault::Battery | Fault::Friction | Fault::IrLoss => [0.0, 1.0],
        Fault::TiltDeg => [0.0, 30.0],
        Fault::PlaceMm => [-150.0, 150.0],
        Fault::PlaceDeg => [-60.0, 60.0],
        Fault::LightNoise => [0.0, 0.5],
        Fault::Contrast => [0.2, 1.0],
        Fault::SensorSpread => [0.0, 0.6],
        Fault::JamLeftAt | Fault::JamRightAt => [0.0, 60.0],
        Fault::GearDrag => [0.0, 0.8],
        Fault::DragMismatch => [-0.5, 0.5],
        Fault::Stiction => [0.0, 0.5],
        Fault::BatterySag => [0.0, 0.4],
        Fault::BackwardMismatch => [-0.7, 1.3],
        Fault::MotorLag | Fault::Coasting | Fault::EchoLoss | Fault::Daylight => [0.0, 1.0],
        Fault::WallGrip | Fault::WallShine => [0.0, 2.0],
        Fault::RangeError | Fault::RangeNoise => [0.0, 0.4],
    }
}

/// Rounded, so that the value in a replay command is short and exactly the one that was run.
fn steps([from, to]: [f64; 2], count: usize, is_fault: bool) -> Vec<f64> {
    let (least, most, gaps) = (from.min(to), from.max(to), (count - 1) as f64);
    let places = (3.0 - ((most - least) / gaps).log10().floor()).clamp(0.0, 20.0) as usize;
    let value = |step| {
        let exact = least + (most - least) * step as f64 / gaps;
        match step {
            _ if is_fault => (exact * 1e6).round() / 1e6,
            0 => least,
            _ if step == count - 1 => most,
            _ => format!("{exact:.places$}").parse().unwrap_or(exact),
        }
    };
    (0..count).map(|step| value(step) + 0.0).collect()
}

impl FromStr for Sweep {
    type Err = String;

    /// Reads `FAULT`, `NAME=FROM:TO`, `NAME=FROM:TO:COUNT` or `NAME=A,B,C`.
    fn from_str(text: &str) -> Result<Self, String> {
        const CURE: &str = "write NAME=FROM:TO:COUNT such as CRUISE=80:200:7, or NAME=A,B,C";
        let (name, range) = text.split_once('=').unwrap_or((text, ""));
        let (name, range) = (name.trim(), range.trim());
        let setting = |value: &str| Fault::parse_setting(&format!("{name}={value}"));
        let fault = match setting("0") {
            Err(why) if range.is_empty() => {
                return Err(format!("{why}. For a constant or a robot's key, {CURE}"));
            }
            // CONTRAST is a constant, though contrast is a fault.
            found => {
                found
                    .ok()
                    .filter(|_| range.is_empty() || !name.contains(char::is_uppercase))
                    .unzip()
                    .0
            }
        };
        let number = |text: &str| match fault {
            Some(_) => setting(text).map(|(_, value)| value),
            None => (text
                .trim()
                .parse::<f64>()
                .ok()
                .filter(|value| value.abs() <= LARGEST))
            .ok_or_else(|| {
                format!(
                    "{} is not a number up to {LARGEST:e}; {CURE}",
                    quoted(text, 30)
                )
            }),
        };
        let spread = |[from, to]: [f64; 2], count: Option<usize>| {
            let count = count.filter(|count| (2..=MOST_VALUES).contains(count));
            let count = count.ok_or(format!("give a count from 2 to {MOST_VALUES}"))?;
            if (to - from).abs() < if fault.is_some() { 0.001 } else { 1e-12 } {
                return Err("give two different ends for the range".to_owned());
            }
            Ok(steps([from, to], count, fault.is_some()))
        };
        let is_listed = range.contains(',') && !range.contains(':');
        let mut values = match (&Vec::from_iter(range.split(':'))[..], fault) {
            _ if name.is_empty() || name.len() > 200 => return Err(CURE.to_owned()),
            _ if is_listed => range.split(',').map(number).collect::<Result<_, _>>()?,
            ([""], Some(fault)) => spread(usual_range(fault), Some(USUAL_COUNT))?,
            ([from, to], _) => spread([number(from)?, number(to)?], Some(USUAL_COUNT))?,
            ([from, to, count], _) => {
                spread([number(from)?, number(to)?], count.trim().parse().ok())?
            }
            _ => return Err(CURE.to_owned()),
        };
        values.sort_by(f64::total_cmp);
        let count = values.len();
        values.dedup();
        if !(2..=MOST_VALUES).contains(&values.len()) {
            return Err(format!("give from 2 to {MOST_VALUES} different values"));
        }
        Ok(Self {
            name: fault.map_or(name, |fault| fault.name()).to_owned(),
            fault,
            is_listed: is_listed || values.len() < count,
            values,
        })
    }
}

impl TryFrom<String> for Sweep {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Sweep> for String {
    fn from(
        Sweep {
            name,
            values,
            is_listed,
            ..
        }: Sweep,
    ) -> Self {
        let (count, values) = (
            values.len(),
            Vec::from_iter(values.iter().map(f64::to_string)),
        );
        match is_listed {
            true => format!("{name}={}", values.join(",")),
            false => format!("{name}={}:{}:{count}", values[0], values[count - 1]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::fuzz;

    #[test]
    fn steps_suit_what_the_constant_holds() {
        for (typed, holds, values) in [
            (
                "K=60:100:4",
                Holds::Integers,
                &[60.0, 73.0, 87.0, 100.0][..],
            ),
            ("K=3:1", Holds::Integers, &[1.0, 2.0, 3.0]),
            ("K=1:4:3", Holds::LikelyIntegers, &[1.0, 3.0, 4.0]),
            ("K=1:2:3", Holds::LikelyIntegers, &[1.0, 1.5, 2.0]),
            ("K=0.5:4.5:3", Holds::LikelyIntegers, &[0.5, 2.5, 4.5]),
            ("K=4, 1,2.5", Holds::LikelyIntegers, &[1.0, 2.5, 4.0]),
            ("a.h:K=1e-7:3e-7:3", Holds::Anything, &[1e-7, 2e-7, 3e-7]),
            (
                "BATTERY=0:1000:4",
                Holds::Anything,
                &[0.0, 333.3, 666.7, 1000.0],
            ),
        ] {
            let mut sweep: Sweep = typed.parse().unwrap();
            sweep.fit(holds);
            assert_eq!((&sweep.values[..], sweep.fault), (values, None), "{typed}");
            assert_eq!(String::from(sweep.clone()).parse(), Ok(sweep));
        }
    }

    #[test]
    fn fuzz_sweeps() {
        fuzz::run(&[b"K=-1.5:2e3:7", b"battery=0.5,1", b"tilt_deg"], |bytes| {
            if let Ok(sweep) = String::from_utf8_lossy(bytes).parse::<Sweep>() {
                assert!(sweep.values.is_sorted_by(|one, next| one < next));
                assert_eq!(String::from(sweep.clone()).parse(), Ok(sweep));
            }
        });
    }
}
