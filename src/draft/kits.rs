//! The kits whose makers fix their pins. A program for one of them gets that kit's own file.

use super::Study;
use crate::chip::{Chip, Pin};
use crate::robot::RobotSpec;
use crate::robot::parts::{Parts, RobotFile};

/// Each with the floor that it is meant for.
const KITS: [(&str, &str); 3] = [("nanonav", "grid"), ("zumo", "oval"), ("elegoo", "oval")];

#[derive(Clone)]
pub(super) struct Kit {
    pub name: &'static str,
    pub floor: &'static str,
    pub text: &'static str,
    pub parts: Parts,
}

impl Kit {
    pub fn pins(&self) -> Vec<Pin> {
        let Parts {
            wiring, sensors, ..
        } = &self.parts;
        let motors = wiring
            .iter()
            .flat_map(|wiring| wiring.motors)
            .flat_map(|motor| motor.pins());
        let devices = wiring.iter().flat_map(|wiring| wiring.devices(sensors, 0));
        motors
            .chain(devices.flat_map(|(_, device)| device.pins().iter()))
            .collect()
    }

    fn suits(&self, study: &Study, grouped: &[Pin]) -> bool {
        let Some(wiring) = self.parts.wiring else {
            return false;
        };
        let (usage, motors) = (
            &study.usage,
            Vec::from_iter(wiring.motors.iter().flat_map(|motor| motor.pins())),
        );
        let eyes = Vec::from_iter(
            self.parts
                .sensors
                .iter()
                .filter(|sensor| sensor.sees_floor()),
        );
        let is_read = |pin: &Pin| usage.measured.contains(*pin) || usage.drained.contains(*pin);
        // Kits share pins with many home-made robots, but not all of their pins.
        let is_alike = grouped.iter().all(|pin| motors.contains(pin))
            && eyes.iter().all(|eye| eye.pin.as_ref().is_some_and(is_read));
        (wiring.chip == Chip::Rp2040) == (study.chip == Chip::Rp2040)
            && motors.iter().all(|&pin| usage.outputs.contains(pin))
            && (is_alike || study.names.program.mentions(self.name))
    }
}

/// `grouped` are the pins that would otherwise be taken for its motors'.
pub(super) fn recognise(study: &Study, grouped: &[Pin]) -> Option<Kit> {
    let kit = |(name, floor)| {
        let text = RobotSpec::built_in_text(name).ok()?;
        let parts = RobotFile::parse(text).ok()?.parts;
        Some(Kit {
            name,
            floor,
            text,
            parts,
        })
    };
    KITS.into_iter()
        .filter_map(kit)
        .find(|kit| kit.suits(study, grouped))
}
