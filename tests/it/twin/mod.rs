//! The twin, its recordings and calibration, through the command line.

#[cfg(feature = "engine")]
mod calibration;
mod files;
#[cfg(target_os = "linux")]
mod harness;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(target_os = "linux")]
mod links;
#[cfg(feature = "engine")]
mod simulated;

use serde_json::Value;

/// The summary of a capture or a recording.
fn replay(file: &str, options: &[&str]) -> Value {
    crate::support::json(&[&["twin", file, "--headless"], options].concat())
}

fn alert_kinds(summary: &Value) -> Vec<&str> {
    let alerts = summary["alerts"].as_array().unwrap().iter();
    alerts
        .map(|alert| alert["kind"].as_str().unwrap())
        .collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// How far apart two poses are, in mm.
fn distance(a: &Value, b: &Value) -> f64 {
    (number(&a["x"]) - number(&b["x"])).hypot(number(&a["y"]) - number(&b["y"]))
}

/// A robot driving north at 5 mm a line.
fn northwards(lines: std::ops::Range<u32>) -> String {
    (lines.map(|n| format!("t:{} x:0 y:{} h:90\r\n", n * 20, n * 5))).collect()
}
