use proptest::prelude::*;

use super::*;
use crate::robot::RobotSpec;
use crate::robot::parts::{KindName, RobotFile};
use crate::text::{decode_text, fuzz};
use crate::workbench::form::{Answer, Input};

fn kit(name: &str) -> &'static str {
    RobotSpec::built_in_text(name).unwrap()
}

fn after(text: &str, edits: impl IntoIterator<Item = Edit>) -> (String, Blueprint) {
    let start = (text.to_owned(), Blueprint::default().revised(text));
    edits.into_iter().fold(start, |(text, blueprint), edit| {
        let text = blueprint.edited(&edit).unwrap_or(text);
        let blueprint = blueprint.revised(&text);
        (text, blueprint)
    })
}

fn set(path: &str, typed: &str) -> Edit {
    Edit::Set(path.to_owned(), Answer::Text(typed.to_owned()))
}

fn guessed(blueprint: &Blueprint) -> Vec<&str> {
    let doubted = (blueprint.fields()).filter(|field| blueprint.doubt(field).is_some());
    doubted.map(|field| field.path.as_str()).collect()
}

#[test]
fn an_edit_changes_its_own_line_and_no_other() {
    let text = kit("zumo");
    let (edited, _) = after(
        text,
        [
            set("body.wheel_diameter_mm", "41"),
            set("sensor.1.pin", "A1"),
        ],
    );
    let expected = text
        .replace("= 39  #", "= 41  #")
        .replace("\"A3\"", "\"A1\"");
    assert_eq!(edited, expected);
}

#[test]
fn every_kit_is_drawn_as_it_is_read_and_shows_each_of_its_guesses() {
    for name in RobotSpec::built_in_names() {
        let (file, (text, blueprint)) =
            (RobotFile::parse(kit(name)).unwrap(), after(kit(name), []));
        assert_eq!(blueprint.document.as_ref().unwrap().to_string(), text);
        let drawn = (blueprint.sensors.iter()).filter(|(subject, _)| *subject != Subject::Light);
        let drawn = drawn.map(|(_, sensor)| (sensor.ahead_mm, sensor.left_mm, sensor.facing_deg));
        let read = (file.parts.sensors.iter())
            .map(|sensor| (sensor.ahead_mm, sensor.left_mm, sensor.facing_deg));
        assert!(drawn.eq(read) && blueprint.spec == file.spec, "{name}");

        let confirmations = guessed(&blueprint)
            .into_iter()
            .map(|path| Edit::Confirm(path.to_owned()));
        let (text, confirmed) = after(&text, confirmations);
        assert!(confirmed.mistake.is_none(), "{text}");
        assert_eq!(
            confirmed.document.unwrap().words("guessed"),
            [""; 0],
            "{name}"
        );
    }
}

#[test]
fn moving_one_sensor_leaves_the_others_and_its_other_figure_as_guesses() {
    let (text, blueprint) = after(
        kit("uno-car"),
        [Edit::Move(Subject::Sensor(1), [85.0, 0.0])],
    );
    let mut of_sensors = guessed(&blueprint);
    of_sensors.retain(|path| path.starts_with("sensor"));
    let expected = "0.ahead_mm 0.left_mm 1.left_mm 2.ahead_mm 2.left_mm";
    assert_eq!(of_sensors.join(" ").replace("sensor.", ""), expected);
    assert_eq!(
        RobotFile::parse(&text).unwrap().parts.sensors[1].ahead_mm,
        85.0
    );
}

#[test]
fn a_mistake_is_shown_at_the_field_that_caused_it_or_else_on_its_line() {
    let blame = |text: &str, edits: Vec<Edit>| {
        let mistake = after(text, edits).1.mistake.unwrap();
        format!(
            "{}: {}",
            mistake.path.unwrap_or_default(),
            mistake.error.message
        )
    };
    let (car, pwm) = (kit("uno-car"), "wiring.left_motor.pwm");
    for (said, expected) in [
        (
            blame(car, vec![set(pwm, "A0"), set(pwm, "A1")]),
            "wiring.left_motor.pwm: pin A1 is used twice",
        ),
        (
            blame(car, vec![set("body.mass_kg", "99")]),
            "body.mass_kg: mass_kg is `99`",
        ),
        (
            blame(&car.replace("backward = 10", "backward = 77"), vec![]),
            "wiring.right_motor.backward: right_motor's",
        ),
        (
            blame(&car.replace("pin = \"A1\"", ""), vec![]),
            "sensor.1.pin: [[sensor]] lacks pin",
        ),
        (blame("[body", vec![]), ": unclosed table"),
    ] {
        assert!(said.starts_with(expected), "{said}");
    }
}

#[test]
fn a_key_that_is_left_out_shows_what_the_reader_takes_it_for() {
    let text =
        "[[sensor]]\nkind = 'floor'\nsignal = 'rc'\n[[sensor]]\nkind = 'bumper'\nahead_mm = -70";
    let (_, blueprint) = after(text, []);
    let input = |path: &str| {
        blueprint
            .fields()
            .find(|field| field.path == path)
            .unwrap()
            .input
    };
    assert_eq!(
        [
            "sensor.0.white",
            "sensor.0.white_level",
            "sensor.1.facing_deg"
        ]
        .map(input),
        [
            Input::Word(&["low", "high"]),
            Input::Number(Some(200.0)),
            Input::Number(Some(180.0))
        ]
    );
}

#[test]
fn a_sensor_can_be_dragged_while_a_pin_is_wrong() {
    let edits = [
        set("sensor.0.pin", "7"),
        Edit::Move(Subject::Sensor(2), [50.0, -30.0]),
    ];
    let (_, blueprint) = after(kit("uno-car"), edits);
    let moved = blueprint.sensors_of(Subject::Sensor(2)).next().unwrap();
    assert!(blueprint.mistake.is_some() && [moved.ahead_mm, moved.left_mm] == [50.0, -30.0]);
}

#[test]
fn a_part_of_each_kind_can_be_added_to_each_chip_and_taken_off_again() {
    for name in ["default", "uno-car", "nanonav"] {
        let count = RobotFile::parse(kit(name)).unwrap().parts.sensors.len();
        for kind in KindName::ALL {
            let (text, _) = after(kit(name), [Edit::Add(kind)]);
            let file = RobotFile::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
            assert_eq!(file.parts.sensors[count].kind.name(), kind);
            assert_eq!(after(&text, [Edit::Remove(count)]).0, kit(name));
        }
    }
}

#[test]
fn a_button_takes_its_rule_with_it_when_it_is_renamed_or_removed() {
    let entry = after(kit("zumo"), []).1.document.unwrap().count("sensor") - 1;
    let read = |edit| {
        RobotFile::parse(&after(kit("zumo"), [edit]).0)
            .unwrap()
            .parts
    };
    let renamed = read(set(&format!("sensor.{entry}.name"), "Go now"));
    assert_eq!(renamed.operator[0].press.as_ref().unwrap().0, "go_now");
    assert!(read(Edit::Remove(entry)).operator.is_empty());
}

fn any_edit() -> impl Strategy<Value = Edit> {
    let kinds = prop::sample::select(KindName::ALL.to_vec());
    prop_oneof![
        kinds.prop_map(Edit::Add),
        Just(Edit::AddBar),
        (0..6_usize).prop_map(Edit::Remove),
        (0..2_usize, 0..MOTOR_FORMS.len() - 1).prop_map(|(side, form)| Edit::Rewire(side, form)),
        Just(set("wiring.soft_serial.rx", "53")),
        Just(Edit::Set(
            "wiring.soft_serial.rx".to_owned(),
            Answer::Nothing
        )),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(24)
    })]

    #[test]
    fn with_pins_to_spare_no_edit_spoils_the_file_or_loses_its_heading(edits in prop::collection::vec(any_edit(), 1..5)) {
        let (text, blueprint) = after(&kit("uno-car").replace("\"uno\"", "\"mega\""), edits);
        prop_assert!(blueprint.mistake.is_none(), "{:?}\n{text}", blueprint.mistake);
        prop_assert!(text.starts_with("# The common two-wheel kit"));
    }
}

#[test]
fn a_robot_with_no_chip_is_wired_in_one_step() {
    let (text, _) = after(
        kit("default"),
        [Edit::AddBar, Edit::Add(KindName::Sonar), Edit::Wire],
    );
    let parts = RobotFile::parse(&text).unwrap().parts;
    let wiring = parts.wiring.unwrap();
    assert!(
        wiring
            .motors
            .iter()
            .all(|motor| wiring.chip.has_pwm(motor.pwm().unwrap()))
    );
    assert!(parts.sensors.len() == 4 && parts.sensors.iter().all(|sensor| sensor.pin.is_some()));
}

#[test]
fn fuzz_the_robots_editor() {
    let sample = "guessed = ['a.left_mm']\n[wiring]\nchip = 'uno'\n[[sensor]]\nname = 'a'\nkind = 'floor'\npins = [2]";
    fuzz::run(&[sample.as_bytes()], |bytes| {
        let (text, edits) = (
            decode_text(bytes),
            [Edit::Lengthen(0, 2), Edit::Wire, Edit::Remove(0)],
        );
        let was_toml = after(&text, []).1.document.is_some();
        assert_eq!(after(&text, edits).1.document.is_some(), was_toml);
    });
}
