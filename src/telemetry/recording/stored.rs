//! A recording's settings as they are stored.

use serde::{Deserialize, Serialize};

use crate::robot::{Drivetrain, RobotSpec};
use crate::telemetry::{Preamble, Setup};
use crate::text::InputError;

/// Raised when an older reader would misread a newer file. Readers skip topics that they do not know.
const FORMAT_VERSION: u64 = 2;

/// The robot of a version 1 recording. Each key that has been added since may be absent.
#[derive(Serialize, Deserialize)]
#[serde(remote = "RobotSpec")]
pub(in crate::telemetry) struct RobotVersion1 {
    mass_kg: f64,
    wheel_diameter_mm: f64,
    track_mm: f64,
    wheel_ratio: f64,
    #[serde(default)]
    weight_behind_mm: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    length_mm: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    width_mm: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hull_ahead_mm: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    corner_mm: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    set_back_mm: Option<f64>,
    free_rpm: f64,
    stall_torque_nm: f64,
    dead_band: f64,
    motor_ratio: f64,
    #[serde(default)]
    drivetrain: Drivetrain,
    ticks_per_rev: f64,
    light_ahead_mm: f64,
    light_apart_mm: f64,
}

pub(super) fn write_preamble(preamble: &Preamble) -> serde_json::Value {
    let mut stored = serde_json::json!(preamble);
    stored["version"] = FORMAT_VERSION.into();
    stored
}

/// Also gives the version of the format.
pub(super) fn read_preamble(json: &[u8]) -> Result<(Preamble, u64), InputError> {
    let damaged = |why: &dyn std::fmt::Display| {
        InputError::new(format!(
            "its settings are damaged ({why}); use another copy"
        ))
    };
    let value: serde_json::Value = serde_json::from_slice(json).map_err(|e| damaged(&e))?;
    let version = value["version"].as_u64().unwrap_or(1);
    if version > FORMAT_VERSION {
        return Err(InputError::new(format!(
            "is in recording format {version}, and this Crabbot reads up to {FORMAT_VERSION}; \
             install a newer one"
        )));
    }
    let preamble: Preamble = serde_json::from_value(value).map_err(|e| damaged(&e))?;
    if !is_possible(&preamble.setup) {
        return Err(damaged(&"no such arena or robot can exist"));
    }
    Ok((preamble, version))
}

fn is_possible(setup: &Setup) -> bool {
    let Setup { size, grid, .. } = *setup;
    size.is_allowed()
        && (10.0..=10_000.0).contains(&grid.square_mm)
        && (0.0..grid.square_mm).contains(&grid.line_mm)
        && RobotSpec::parse(&setup.robot.to_toml()).is_ok()
        && setup.board.is_none_or(|board| {
            let mut things = board.pits.iter().chain(board.wumpus).chain(board.gold);
            board.size == size && things.all(|square| size.contains(square))
        })
}
