//! Why a run may have failed, from the program's habits and the wiring. A hint with no evidence is left out.

use super::board::{Board, Fitted};
use super::warnings;
use crate::chip::{Chip, Link, Pin};
use crate::robot::parts::{Ending, MotorDriver, SECOND_US};
use crate::text::{listed, quoted};

pub(super) const MOTORS: [&str; 2] = ["left_motor", "right_motor"];

/// An Arduino's own lamp is on it.
const LAMP: Pin = Pin(13);
/// A program that tries this many I2C addresses is only scanning the bus.
const A_SCAN: usize = 16;

/// The likeliest first.
pub(super) fn all(board: &Board) -> Vec<String> {
    let [left, right] = &board.motors;
    let ending = Ending {
        now: board.now,
        drove_at: left.commanded_at.max(right.commanded_at),
        watches_sensors: board.habits.senses.is_a_habit(board.now),
    };
    let [mut read, measured] = board.habits.stray_inputs(board.now);
    let parts = board.parts.iter();
    let mut waits = Vec::from_iter(parts.filter_map(|part| part.device.hint(&ending)));
    if waits.is_empty() && read.is_empty() && measured.is_empty() {
        waits.extend(about_a_missing_answer(board, &ending));
    }

    let mut hints = board.habits.hints.clone();
    hints.extend((board.parts.iter()).filter_map(|part| part.device.misuse(board.chip)));
    // A program that is still waiting to set out has had no cause to work its motors.
    let strays = about_stray_outputs(board).filter(|_| waits.is_empty());
    if let Some(hint) =
        about_a_missing_button(board, &ending, &read).filter(|_| measured.is_empty())
    {
        waits.push(hint);
        read.clear();
    }
    let is_excused = !waits.is_empty() && strays.is_none();
    let mut offer =
        Some(" `crabbot robot --from PATH` drafts a robot file with the program's own pins.");
    let mut with_the_offer = |hint: String| hint + offer.take().unwrap_or_default();
    hints.extend(strays.map(&mut with_the_offer));
    for (name, motor) in MOTORS.iter().zip(&board.motors) {
        let has_tried = !is_excused || motor.was_commanded();
        hints.extend(about_motor(board, name, motor).filter(|_| has_tried));
    }
    hints.extend(about_driven_sensors(board));
    hints.extend(waits);
    let sonar = about_a_missing_sonar(board, &read).unwrap_or_default();
    let reads = about_nothing(board.chip, "reads", &read).map(|hint| hint + &sonar);
    let measures = about_nothing(board.chip, "reads the voltage on", &measured);
    hints.extend(reads.into_iter().chain(measures).map(with_the_offer));
    hints.extend(about_stray_servos(board));
    hints.extend(about_stray_interrupts(board, &read));
    hints.extend(about_the_bus(board));
    hints
}

fn about_stray_outputs(board: &Board) -> Option<String> {
    let habits = &board.habits;
    let is_idle = |motor: &MotorDriver| !motor.was_commanded();
    let is_unset = |motor: &MotorDriver| !motor.was_powered && !unset_pins(board, motor).is_empty();
    let waves = habits.stray(habits.waves);
    if !waves.is_empty() && board.motors.iter().any(is_idle) {
        return about_nothing(board.chip, "drives PWM on", &waves);
    }
    let outputs = habits.stray(habits.outputs);
    let is_telling = outputs != [LAMP] && board.motors.iter().any(is_unset);
    about_nothing(board.chip, "drives", &outputs).filter(|_| is_telling)
}

fn unset_pins(board: &Board, motor: &MotorDriver) -> Vec<Pin> {
    let is_unset = |pin: &Pin| !board.habits.outputs.contains(*pin);
    motor.pins.pins().filter(is_unset).collect()
}

/// Why a motor never had power, unless a warning says.
fn about_motor(board: &Board, name: &str, motor: &MotorDriver) -> Option<String> {
    if motor.was_powered || !warnings::about_motor(board, name, motor.pins).is_empty() {
        return None;
    }
    let (chip, unset) = (board.chip, unset_pins(board, motor));
    let has_driven = board.motors.iter().any(|motor| motor.was_powered);
    match (motor.pins.standby, motor.pins.pwm()) {
        (Some(pin), _) if motor.was_commanded() => Some(format!(
            "It never raises {}, which holds {name} in standby.",
            named(chip, &[pin])
        )),
        _ if !unset.is_empty() => Some(format!(
            "[wiring] has {name} on {}, which it never sets as output.",
            named(chip, &unset)
        )),
        (_, Some(pin)) if motor.was_pointed && !chip.has_pwm(pin) => Some(format!(
            "The speed of {name} is set on {}, which has no PWM on {}: analogWrite leaves it off below 128. \
             Move that wire to a pin that has PWM.",
            named(chip, &[pin]),
            chip.describe()
        )),
        (_, Some(pin)) if motor.was_pointed && has_driven => Some(format!(
            "The speed of {name} is set on {}, which never goes high.",
            named(chip, &[pin])
        )),
        _ if !motor.was_pointed && has_driven => (motor.pins.way_pins()).map(|pins| {
            format!(
                "It never sets {} of {name} to different levels, which is what turns it.",
                named(chip, &pins)
            )
        }),
        _ => None,
    }
}

fn about_driven_sensors(board: &Board) -> impl Iterator<Item = String> {
    // A part that answers its pins may want pulses on them.
    let wants_none = |part: &&Fitted| !part.device.answers() || part.device.is_worked_by_hand();
    board.parts.iter().filter(wants_none).filter_map(|part| {
        let pin = (part.device.pins().iter()).find(|&pin| board.habits.waves.contains(pin))?;
        let (pin, name) = (named(board.chip, &[pin]), &part.name);
        Some(format!("It drives PWM on {pin}, which is wired to {name}."))
    })
}

/// `read` are the pins, wired to nothing, that it keeps reading.
fn about_a_missing_button(board: &Board, ending: &Ending, read: &[Pin]) -> Option<String> {
    let habits = &board.habits;
    let is_pulled = |&pin: &Pin| habits.pulled_up.contains(pin) || habits.pulled_down.contains(pin);
    // Two bare pins are as likely to be line sensors.
    let could_be = read.len() == 1 || read.len() == 2 && read.iter().all(is_pulled);
    if !could_be || ending.watches_sensors || habits.triggers.is_a_habit(ending.now) {
        return None;
    }
    let waits = read
        .iter()
        .map(|&pin| ending.waited_since(habits.reads_of(pin)));
    let since = waits.min()??;
    // A slow loop, as round a pulseIn that times out, still comes back to the sensors.
    if (habits.senses.last_look()).is_some_and(|look| look > since + SECOND_US) {
        return None;
    }
    Some(format!(
        "It has waited on {} for {} s: is that a button? Add it as a [[sensor]] with \
         `kind = \"button\"`, and an [[operator]] to press it.",
        named(board.chip, read),
        ending.whole_seconds_since(since)
    ))
}

fn about_a_missing_sonar(board: &Board, read: &[Pin]) -> Option<String> {
    let habits = &board.habits;
    let trigger = (habits.triggered).filter(|_| habits.triggers.is_a_habit(board.now))?;
    let [trigger, echo] = [trigger, *read.first()?].map(|pin| board.chip.name_of(pin));
    Some(match read {
        [_] => format!(
            " It also pulses pin {trigger}: if that is a sonar, add a [[sensor]] with `kind = \"sonar\"`, \
             its trigger on {trigger} and its pin on {echo}."
        ),
        _ => " It also sends short pulses: give each sonar a [[sensor]] with `kind = \"sonar\"`."
            .to_owned(),
    })
}

fn about_stray_servos(board: &Board) -> Option<String> {
    let pins = board.habits.stray_servos(board.now);
    let hint = about_nothing(board.chip, "sends a servo's pulses on", &pins)?;
    let pin = pins[0].0;
    Some(format!(
        "{hint} If one turns a sensor, give that `on_servo = {pin}`."
    ))
}

/// SoftwareSerial waits so, with its pull-up on. A robot that has set out was not held up by it.
fn about_stray_interrupts(board: &Board, read: &[Pin]) -> Option<String> {
    let habits = &board.habits;
    let mut pins = habits.stray(habits.armed);
    pins.retain(|pin| !read.contains(pin) && habits.pulled_up.contains(*pin));
    let has_set_out = board.motors.iter().any(MotorDriver::was_commanded);
    let hint = about_nothing(board.chip, "waits for an interrupt on", &pins)?;
    (!has_set_out).then(|| hint + " If that is SoftwareSerial, add `soft_serial` to [wiring], and an [[operator]] with `link = \"soft_serial\"`.")
}

fn about_a_missing_answer(board: &Board, ending: &Ending) -> Option<String> {
    let ports = &board.ports;
    let waited_since =
        (ending.waited_since(board.habits.listens)).filter(|_| !ending.watches_sensors);
    let unanswered = ports.last_said.as_ref().filter(|said| {
        let is_asking = waited_since.is_some() || said.text.ends_with(b"?");
        is_asking && !said.is_answered && ending.has_stood_since(said.since)
    });
    if let Some(said) = unanswered {
        let link = match said.link {
            Link::Bluetooth => ", with `link = \"ble\"`",
            Link::Soft => ", with `link = \"soft_serial\"`",
            Link::Usb | Link::Uart(_) => "",
        };
        return Some(format!(
            "It has waited for {} s since it said {}, and nobody answers: add an [[operator]] that `hears` that{link}.",
            ending.whole_seconds_since(said.since.max(ending.drove_at)),
            quoted(&String::from_utf8_lossy(&said.text), 60)
        ));
    }
    let since = waited_since.filter(|_| !ports.has_been_sent_any)?;
    Some(format!(
        "It has listened for {} s, and nobody sends it anything: add an [[operator]] with `at_seconds` and `send`.",
        ending.whole_seconds_since(since)
    ))
}

fn about_the_bus(board: &Board) -> impl Iterator<Item = String> {
    let addresses = &board.habits.unanswered;
    let absent = addresses.iter().filter(|_| addresses.len() < A_SCAN);
    absent.map(|address| {
        let cure = match address {
            0x68 | 0x69 => format!(
                "If that is an MPU6050, give a [[sensor]] with `kind = \"mpu6050\"` and `address = {address}`."
            ),
            0x29 => "If that is a VL53L0X, give a [[sensor]] with `kind = \"vl53l0x\"`.".to_owned(),
            _ => "The only I2C sensors that are emulated are the MPU6050 and the VL53L0X.".to_owned(),
        };
        format!("It talks to I2C address {address:#04x}, where nothing answers. {cure}")
    })
}

fn about_nothing(chip: Chip, verb: &str, pins: &[Pin]) -> Option<String> {
    let are = if pins.len() == 1 { "is" } else { "are" };
    (!pins.is_empty()).then(|| {
        format!(
            "It {verb} {}, which {are} wired to nothing.",
            named(chip, pins)
        )
    })
}

/// Such as "pins 5 and 6".
pub(super) fn named(chip: Chip, pins: &[Pin]) -> String {
    let names = Vec::from_iter(pins.iter().map(|&pin| chip.name_of(pin)));
    let noun = if pins.len() == 1 { "pin" } else { "pins" };
    format!("{noun} {}", listed(&names, "and"))
}
