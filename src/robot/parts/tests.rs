//! Robot files' parts, good and mistaken.

use super::*;
use crate::text::{decode_text, fuzz};

const MOTORS: &str = "[wiring]
chip = 'uno'
left_motor = { pwm = 5, direction = 7, standby = 3 }
right_motor = { forward = 'D9', backward = 10, standby = 3, reversed = true }
";

#[test]
fn pins_are_read_by_number_or_by_name() {
    let parts = RobotFile::parse(&format!(
        "{MOTORS}[[sensor]]\nname = 'Far left'\nkind = 'floor'\npin = 'a2'"
    ))
    .unwrap()
    .parts;
    let [left, right] = parts.wiring.unwrap().motors;
    assert!(left.pins().eq([5, 7, 3].map(Pin)) && right.pins().eq([9, 10, 3].map(Pin)));
    assert_eq!(
        (&*parts.sensors[0].name, parts.sensors[0].pin),
        ("far_left", Some(Pin(16)))
    );
    assert_eq!(Chip::Mega.pin_named("A15"), Some(Pin(69)));
    assert_eq!(Chip::Rp2040.pin_named("GP29"), Some(Pin(29)));
}

#[test]
fn a_wired_file_of_the_first_release_opens_whole() {
    let text = include_str!("../../../tests/fixtures/robots/wired-1.toml");
    let parts = RobotFile::parse(text).unwrap().parts;
    let (wiring, sensors) = (parts.wiring.unwrap(), parts.sensors);
    let motor_pins = wiring.motors.iter().flat_map(|motor| motor.pins());
    assert!(motor_pins.eq([5, 7, 8, 3, 6, 9, 3].map(Pin)) && wiring.motors[1].reversed);
    let devices = wiring.devices(&sensors, 0);
    let pins = devices.iter().flat_map(|(_, device)| device.pins().iter());
    assert!(pins.eq([26, 11, 12, 13, 2, 4, 10].map(Pin)));
    assert_eq!(
        (sensors[0].ahead_mm, sensors[0].kind.glow(60.0)),
        (70.0, 1.0)
    );
    assert!(matches!(sensors[3].kind, SensorKind::IrReceiver(remote) if remote.keys[15] == 16));
    assert!(matches!(sensors[4].kind, SensorKind::Mpu6050(gyro) if gyro.address == 105));
    assert_eq!(parts.operator.len(), 4);
    assert_eq!(parts.operator[0].press, Some(("start".to_owned(), 500)));
}

#[test]
fn capitals_and_quotes_change_nothing() {
    let plain = "[body]\nmass_kg = 2\ntrack_mm = 99\n[[sensor]]\nkind = 'mpu6050'\naddress = 105";
    let typed = "[Body]\nMass_KG =\u{fffd}'2' # pes\u{fffd}\n[BODY]\ntrack_mm = 99\n[Sensor]\nKind = ' MPU6050'\naddress = '0x69'";
    let [plain, typed] = [plain, typed].map(|text| RobotFile::parse(text).unwrap());
    assert_eq!((typed.spec.mass_kg, typed.spec.track_mm), (2.0, 99.0));
    assert_eq!(typed.parts.sensors, plain.parts.sensors);
    let accented = RobotFile::parse("[[sensor]]\nkind = 'floor'\nname = 'Te\u{302}te'").unwrap();
    assert_eq!(accented.parts.sensors[0].name, "te\u{302}te");
}

#[test]
fn mistakes_name_the_line_and_the_cure() {
    for (text, line, cure) in [
        (
            "left_encoder = { a = 5 }",
            5,
            "pin 5 is used twice, by left_motor's pwm and by left_encoder's a",
        ),
        ("left_encoder = { a = 30 }", 5, "which an Uno lacks"),
        ("left_encoder = { b = 2 }", 5, "add `a = 2`"),
        (
            "[[sensor]]\nkind = 'button'\nwhite = 'low'\npin = 2",
            7,
            "[[sensor]] has no key `white`; use kind, name, pressed",
        ),
        (
            "[[sensor]]\nkind = 'mpu6050'\nbias_dps = 21",
            7,
            "bias_dps is `21`; give a number from 0 to 20",
        ),
        (
            "[[operator]]\nat_seconds = 1\nsend = 'd\u{fffd}part'",
            7,
            "not UTF-8",
        ),
        ("motor = 3", 5, "use chip, left_motor"),
        ("[[sensor]]\nkind = 'radar'", 6, "\"floor\", \"button\""),
        ("[[sensor]]\nkind = 'floor'\npin = 4", 7, "A0 to A5"),
        ("[[sensor]]\nkind = 'button'", 5, "lacks pin"),
        (
            "[[sensor]]\nkind = 'sonar'\npin = 2",
            5,
            "lacks trigger; add `trigger = 4`",
        ),
        (
            "[[sensor]]\nkind = 'ir_range'",
            5,
            "lacks pin; add `pin = \"A0\"`",
        ),
        (
            "[[sensor]]\nkind = 'ir_range'\npin = 'A0'\nmodel = 'x'",
            8,
            "gp2y0a21",
        ),
        (
            "[[sensor]]\nkind = 'sonar'\npin = 2\ntrigger = 4\non_servo = 4",
            9,
            "used twice",
        ),
        (
            "[[sensor]]\nkind = 'floor'\npins = ['A0', 'A1']",
            5,
            "lacks pitch_mm",
        ),
        (
            "[[sensor]]\nkind = 'floor'\npitch_mm = 9\npins = ['A0',\n'A0']",
            9,
            "used twice",
        ),
        ("soft_serial = { rx = 2 }", 5, "lacks tx"),
        (
            "[[operator]]\nat_seconds = 1\nsend = 'g'\nlink = 'soft_serial'",
            8,
            "add `soft_serial",
        ),
        ("[[sensor]]\nkind = 'mpu6050'\nname = 't'", 7, "other than"),
        (
            "[[operator]]\nat_seconds = 1\npress = 'go'",
            7,
            "kind = \"button\"",
        ),
        ("[[operator]]\nsend = 'g'", 5, "one trigger"),
        ("[[operator]]\nat_seconds = 1", 5, "does nothing"),
        (
            "[[operator]]\nhears = '?'\ndone = true",
            6,
            "mend this pattern",
        ),
        (
            "[[operator]]\nwhen = 'resting'\nsend_percept = ['a']",
            7,
            "16",
        ),
        (
            "[[operator]]\nwhen = 'resting'\nsend_percept = 'ir'",
            7,
            "ir_receiver",
        ),
        (
            "[[operator]]\nwhen = 'resting'\nsend = 'g'\nlink = 'ble'",
            8,
            "no Bluetooth",
        ),
    ] {
        let error = RobotFile::parse(&format!("{MOTORS}{text}")).unwrap_err();
        assert!(
            error.line == Some(line) && error.message.contains(cure),
            "{text}: {error}"
        );
    }
}

#[test]
fn a_bar_is_spread_from_left_to_right() {
    let bar = "[[sensor]]\nname = 'bar'\nkind = 'floor'\npins = ['A2', 'A1', 'A0']\npitch_mm = 10
left_mm = 5\nwhite_level = [900, 800, 700]";
    let parts = RobotFile::parse(&format!("{MOTORS}{bar}")).unwrap().parts;
    let found = (parts.sensors.iter()).map(|one| (&*one.name, one.pin.unwrap().0, one.left_mm));
    assert!(found.eq([("bar_1", 16, 15.0), ("bar_2", 15, 5.0), ("bar_3", 14, -5.0)]));
    assert_eq!(parts.sensors[2].kind.glow(380.0), 0.5);
}

#[test]
fn each_kind_takes_every_key_that_it_offers() {
    for kind in KindName::ALL {
        let mut pins = 14..;
        let line = |key: Key| match key.form {
            Form::Pin { .. } => format!("{} = {}\n", key.name, pins.next().unwrap()),
            Form::Number { usual, .. } => format!("{} = {usual}\n", key.name),
            Form::Word(words) => format!("{} = '{}'\n", key.name, words[0]),
            Form::Flag => format!("{} = true\n", key.name),
        };
        let keys = String::from_iter(kind.keys().into_iter().map(line));
        let text = format!("{MOTORS}[[sensor]]\nkind = '{}'\n{keys}", kind.name());
        let sensor = &RobotFile::parse(&text).unwrap().parts.sensors[0];
        assert_eq!(sensor.servo.is_some(), sensor.kind.cone().is_some());
    }
}

#[test]
fn fuzz_parts() {
    let presets: Vec<&[u8]> = RobotSpec::built_in_names()
        .map(|name| RobotSpec::built_in_text(name).unwrap().as_bytes())
        .collect();
    assert!(
        presets
            .iter()
            .all(|text| RobotFile::parse(&decode_text(text)).is_ok())
    );
    fuzz::run(&presets, |bytes| {
        match RobotFile::parse(&decode_text(bytes)) {
            Ok(RobotFile { spec, parts }) => assert!(parts.sensors_on(&spec).len() <= MAX_SENSORS),
            Err(error) => assert!(error.line.is_some()),
        }
    });
}
