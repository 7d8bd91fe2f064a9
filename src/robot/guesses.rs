//! How far off a guessed figure may well be, and how to measure it.

use super::settings::owner_and_key;

#[derive(Clone, Copy)]
pub(crate) struct Doubt {
    /// Of the figure, either way.
    pub share: f64,
    pub how_to_measure: &'static str,
    /// Lower for a figure that more often matters.
    pub rank: usize,
}

const BY_A_LOG: &str =
    "Run the program that `crabbot calibrate --program` writes, and fit its log.";
const BY_A_SQUARE: &str =
    "Drive a square each way round, and give the misses to `crabbot calibrate --side-mm`.";

#[rustfmt::skip]
const DOUBTS: [(&str, f64, &str); 16] = [
    ("free_rpm", 0.2, "Hold it off the floor at full power, and count a wheel's turns in a minute."),
    ("dead_band", 0.2, "Lower the power until it stops rolling, and divide that by full power."),
    ("wheel_diameter_mm", 0.05, "Push it through ten turns of a wheel, and divide the distance by 31.4."),
    ("ticks_per_rev", 0.05, "Turn a wheel ten times by hand, and divide the count of every edge by ten."),
    ("track_mm", 0.1, "Measure between the middles of the tyres, or if they skid, use `crabbot calibrate --side-mm`."),
    ("ahead_mm", 0.1, "Measure forward from the axle to the sensor."),
    ("left_mm", 0.1, "Measure from the robot's middle line to each sensor."),
    ("apart_mm", 0.1, "Measure between the middles of the two sensors."),
    ("mass_kg", 0.2, "Weigh it with its batteries."),
    ("stall_torque_nm", 0.2, "Let it pull on a luggage scale with its wheels stalled, and multiply half the newtons by a wheel's radius in metres."),
    ("stiction", 0.2, "Raise the power until it starts rolling, divide that by full power, and take away dead_band."),
    ("white_level", 0.1, "Print the sensor's reading over the white of your floor."),
    ("black_level", 0.2, "Print the sensor's reading over the black of your floor."),
    ("weight_behind_mm", 0.2, "Balance it on a pencil, and measure from there to the axle."),
    ("motor_ratio", 0.05, BY_A_LOG),
    ("wheel_ratio", 0.01, BY_A_SQUARE),
];

impl Doubt {
    /// `name` is as `guessed` has it.
    pub fn of(name: &str) -> Self {
        let (owner, key) = owner_and_key(name);
        let rank = DOUBTS.iter().position(|known| known.0 == key);
        let (_, share, how_to_measure) = match rank {
            Some(rank) => DOUBTS[rank],
            None if owner == "motors" => (key, 0.2, BY_A_LOG),
            // A pin is right or wrong, and never a little off.
            None => (
                key,
                0.0,
                "Check it against the robot, or its part's data sheet.",
            ),
        };
        Self {
            share,
            how_to_measure,
            rank: rank.unwrap_or(DOUBTS.len()),
        }
    }
}
