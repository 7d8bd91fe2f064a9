//! Users' motor code in the arena: processes, boards on serial ports, and the Arduino firmware.

#[cfg(target_os = "linux")]
mod firmware;
#[cfg(unix)]
mod process;
#[cfg(target_os = "linux")]
mod serial;

use serde_json::Value;

use crate::support::json;

/// One headless run of `driver`, which is a command or a port.
fn drive(driver: &str, options: &[&str]) -> Value {
    json(&[&["sim", "--headless", "--driver", driver], options].concat())
}

/// The cause of a run that must have ended as a fault.
fn fault_of(run: &Value) -> &str {
    assert_eq!(run["outcome"], "fault", "{run}");
    run["fault"].as_str().unwrap()
}

/// The seeds, from 0 up, on whose boards `safe` fetches the gold.
fn winnable_seeds() -> impl Iterator<Item = String> {
    (0..).map(|seed: u64| seed.to_string()).filter(|seed| {
        let run = json(&["sim", "--headless", "--seed", seed]);
        assert_eq!(run["on_plan"], true, "seed {seed}");
        run["outcome"] == "gold"
    })
}
