//! The program that makes a log to fit, with the pins of a robot file.

use super::log::eyes_of;
use crate::robot::parts::{Chip, MotorInputs, MotorPins, Pin, RobotFile, SensorKind, Wiring};
use crate::robot::{Decay, RobotSpec};
use crate::text::InputError;

const SKETCH: &str = include_str!("../../../assets/calibration/calibrate.ino");
const SCRIPT: &str = include_str!("../../../assets/calibration/calibrate.py");
/// The line of the sketch that the robot's tables take the place of.
const TABLES: &str = "// The robot's tables go here.\n";

/// The commands at its end, its milliseconds, and whether it ramps to them.
type Stage = ([i32; 2], u32, bool);

/// Each is driven one way and then the other, so that the robot comes back.
#[rustfmt::skip]
const DRIVES: [&[Stage]; 5] = [
    // A slow ramp shows the dead band and the stiction.
    &[([110, 110], 2600, true), ([0, 0], 1400, true), ([0, 0], 400, false)],
    // A quick one shows the rest of the curve.
    &[([255, 255], 1000, true), ([255, 255], 400, false), ([0, 0], 800, false)],
    // A step shows the lag and the friction.
    &[([170, 170], 800, false), ([0, 0], 700, false)],
    // One motor alone shows how the battery sags.
    &[([0, 200], 700, false), ([0, 0], 600, false)],
    &[([200, 0], 700, false), ([0, 0], 600, false)],
];
/// Each turns the other way from the last, to unwind a cable. With no encoders, spins are all that
/// can tell the motors' speed.
const SPINS: [(&[i32], u32); 2] = [
    (&[80, -115, 160, -220], 4500),
    (&[100, -100, 150, -150], 3000),
];

pub(crate) struct Program {
    /// `ino` or `py`.
    pub extension: &'static str,
    pub text: String,
    /// What to do with the robot, and for how long it then drives.
    pub instructions: String,
}

impl Program {
    pub fn for_robot(robot_file: &str) -> Result<Self, InputError> {
        let RobotFile { spec, parts } = RobotFile::parse(robot_file)?;
        let wiring = parts.wiring.ok_or_else(|| {
            InputError::new(
                "the robot has no [wiring] to take the program's pins from; add yours, or start \
                 from a kit such as uno-car or nanonav",
            )
        })?;
        let eyes = eyes_of(&spec, &parts)
            .into_iter()
            .filter_map(|eye| match eye.kind {
                SensorKind::Floor(floor) => Some((eye.name, eye.pin?, floor.signal.name())),
                _ => None,
            });
        let eyes: Vec<Eye> = eyes.collect();
        let has_encoders = wiring.encoders.iter().all(Option::is_some);
        if eyes.is_empty() && !has_encoders {
            return Err(InputError::new(
                "the robot has neither two encoders nor a floor sensor, so it cannot tell how it \
                 moves; wire up either, or film it and use --measured-pose",
            ));
        }
        let stages = stages(!eyes.is_empty(), has_encoders);
        let instructions = instructions(&spec, &stages, !eyes.is_empty(), has_encoders);
        let (extension, remark, body) = match wiring.chip {
            Chip::Rp2040
                if wiring
                    .motors
                    .into_iter()
                    .any(|motor| terminal(motor).is_some()) =>
            {
                return Err(InputError::new(
                    "the motor shield fits an Uno or a Mega; check the chip",
                ));
            }
            Chip::Rp2040 => ("py", "#", script(&wiring, &eyes, &stages)),
            _ => ("ino", "//", sketch(&wiring, &eyes, &stages)),
        };
        let heading = instructions.replace(". ", &format!(".\n{remark} "));
        Ok(Self {
            extension,
            text: format!(
                "{remark} Makes a log for `crabbot calibrate`.\n{remark} {heading}\n\n{body}"
            ),
            instructions,
        })
    }
}

/// A floor sensor's name, pin and signal.
type Eye = (String, Pin, &'static str);

fn stages(has_eyes: bool, has_encoders: bool) -> Vec<Stage> {
    let mut stages = vec![([0, 0], 1000, false)];
    // Spins come first, while the robot is still on the line.
    let (commands, ms) = SPINS[usize::from(has_encoders)];
    for &command in commands.iter().filter(|_| has_eyes) {
        stages.extend([([-command, command], ms, false), ([0, 0], 600, false)]);
    }
    for drive in DRIVES.into_iter().filter(|_| has_encoders) {
        for way in [1, -1] {
            let turned = |&(commands, ms, ramps): &Stage| (commands.map(|of| way * of), ms, ramps);
            stages.extend(drive.iter().map(turned));
        }
    }
    stages
}

fn instructions(robot: &RobotSpec, stages: &[Stage], has_eyes: bool, has_encoders: bool) -> String {
    let seconds = stages
        .iter()
        .map(|stage| stage.1)
        .sum::<u32>()
        .div_ceil(1000);
    let place = match has_eyes {
        true => "with its axle over one straight line",
        false => "anywhere",
    };
    // The longest drive goes as far as this many seconds at full speed would.
    let reach_seconds = match robot.drivetrain.driver {
        _ if !has_encoders => 0.0,
        Decay::Brake => 1.2,
        Decay::Coast => 1.9,
    };
    let room = (robot.top_speed_mm_per_second() * reach_seconds / 500.0)
        .ceil()
        .max(1.0)
        / 2.0;
    format!(
        "Use your contest's floor and battery. Set the robot down {place}, with {room} m clear all \
         round. It waits 3 seconds, and then drives for {seconds}."
    )
}

/// The pins that a motor has, by the names that both programs give them.
fn roles(motor: MotorPins) -> [(&'static str, Option<Pin>); 5] {
    let [pwm, forward, backward, servo] = match motor.inputs {
        MotorInputs::Bridge {
            pwm,
            forward,
            backward,
        } => [pwm, Some(forward), Some(backward), None],
        MotorInputs::Direction { pwm, direction } => [Some(pwm), None, Some(direction), None],
        MotorInputs::Servo(pin) => [None, None, None, Some(pin)],
        MotorInputs::Shield(terminal) => [Some(terminal.pwm), None, None, None],
    };
    [
        ("pwm", pwm),
        ("forward", forward),
        ("backward", backward),
        ("servo", servo),
        ("standby", motor.standby),
    ]
}

/// Its number on Adafruit's shield, if it is on that.
fn terminal(motor: MotorPins) -> Option<usize> {
    match motor.inputs {
        MotorInputs::Shield(terminal) => Some(terminal.number()),
        _ => None,
    }
}

fn sketch(wiring: &Wiring, eyes: &[Eye], stages: &[Stage]) -> String {
    let name = |pin: Option<Pin>| pin.map_or("NONE".to_owned(), |pin| wiring.chip.name_of(pin));
    let wheels = (wiring.motors.iter().zip(wiring.encoders)).map(|(&motor, encoder)| {
        let encoder = [encoder.map(|pins| pins.a), encoder.and_then(|pins| pins.b)];
        let pins = roles(motor).map(|role| role.1).into_iter().chain(encoder);
        let pins = Vec::from_iter(pins.map(name)).join(", ");
        format!(
            "{{{pins}, {}, {}}}",
            terminal(motor).unwrap_or_default(),
            motor.reversed
        )
    });
    let eye_rows = eyes.iter().map(|(label, pin, signal)| {
        let (pin, signal) = (name(Some(*pin)), signal.to_uppercase());
        format!("{{\"{label}\", {pin}, {signal}_SIGNAL}}")
    });
    let stages =
        (stages.iter()).map(|([ml, mr], ms, ramps)| format!("{{{ml}, {mr}, {ms}, {ramps}}}"));
    let tables = format!(
        "const Wheel WHEELS[2] = {{\n{}}};\nconst uint8_t EYE_COUNT = {};\n\
         const Eye EYES[EYE_COUNT + 1] = {{\n{}}};\nconst Stage STAGES[] = {{\n{}}};\n",
        rows(wheels),
        eyes.len(),
        rows(eye_rows),
        rows(stages)
    );
    SKETCH.replace("\r\n", "\n").replace(TABLES, &tables)
}

fn script(wiring: &Wiring, eyes: &[Eye], stages: &[Stage]) -> String {
    let truth = |is_so: bool| if is_so { "True" } else { "False" };
    let motors = wiring.motors.iter().map(|&motor| {
        let pins = roles(motor).into_iter();
        let pins = pins.filter_map(|(role, pin)| Some(format!("{role}={}, ", pin?.0)));
        format!(
            "Motor({}reverse={})",
            String::from_iter(pins),
            truth(motor.reversed)
        )
    });
    let encoders = wiring.encoders.iter().flatten().map(|pins| match pins.b {
        Some(b) => format!("Encoder(a={}, b={})", pins.a.0, b.0),
        None => format!("Encoder(a={})", pins.a.0),
    });
    let eyes = (eyes.iter())
        .map(|(name, pin, signal)| format!("Eye(\"{name}\", {}, \"{signal}\")", pin.0));
    let stages = (stages.iter())
        .map(|&([ml, mr], ms, ramps)| format!("({ml}, {mr}, {ms}, {})", truth(ramps)));
    format!(
        "{SCRIPT}\n\nmotors = [\n{}]\nencoders = [\n{}]\neyes = [\n{}]\nstages = [\n{}]\n\
         Robot(motors, encoders, eyes).run(stages)\n",
        rows(motors),
        rows(encoders),
        rows(eyes),
        rows(stages)
    )
}

fn rows(entries: impl Iterator<Item = String>) -> String {
    entries.map(|entry| format!("    {entry},\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn program(kit: &str) -> Result<Program, InputError> {
        Program::for_robot(RobotSpec::built_in_text(kit).unwrap())
    }

    #[test]
    fn each_kit_gets_its_own_pins_in_its_own_language() {
        for (kit, extension, pins) in [
            (
                "nanonav",
                "py",
                "Motor(forward=18, backward=17, reverse=False)",
            ),
            ("nanonav", "py", "Eye(\"right\", 28, \"analog\")"),
            ("elegoo", "ino", "{6, NONE, 8, NONE, 3, NONE, NONE, "),
            ("zumo", "ino", "{\"line_1\", A3, RC_SIGNAL}"),
        ] {
            let program = program(kit).unwrap();
            assert_eq!(program.extension, extension);
            assert!(program.text.contains(pins), "{}", program.text);
        }
        assert!(program("romi").is_err_and(|error| error.message.contains("[wiring]")));
    }
}
