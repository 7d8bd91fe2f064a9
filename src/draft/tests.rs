//! Drafts from a program's text alone. `tests/it/firmware/drafts.rs` has those that need a run.

use super::*;
use crate::robot::parts::RobotFile;
use crate::text::fuzz;

const CRYPTIC: &str = "
int a1 = 8, a2 = 7, b1 = 4, b2 = 12; // the driver
#define ENA 5
#define ENB 6
const byte eyes[] = {A3, A1, A0};
void ahead() { digitalWrite(a1, LOW); digitalWrite(a2, HIGH); digitalWrite(b1, 1); digitalWrite(b2, 0); }
void turnLeft() {
  analogWrite(ENA, 200); analogWrite(ENB, 90);
  digitalWrite(a1, LOW); digitalWrite(a2, HIGH); digitalWrite(b1, HIGH); digitalWrite(b2, LOW);
}
void loop() { for (int i = 0; i < 3; i++) seen[i] = analogRead(eyes[i]); }
";

const SPANISH: &str = "
// Motor izquierdo
#define IN1 2
#define IN2 3

// Motor derecho
#define IN3 4
#define IN4 7
NewPing sonarIzq(A0, A1, 200);
NewPing sonarFrente(A2, A3, 200);
SoftwareSerial bt(10, 11);
void setup() { bt.begin(38400); }
void avanzar() { digitalWrite(IN1, HIGH); digitalWrite(IN2, LOW); digitalWrite(IN3, LOW); digitalWrite(IN4, HIGH); }
";

const SHIELD: &str = "
AF_DCMotor m1(1, MOTOR12_1KHZ);
AF_DCMotor m2(2);
AF_DCMotor m3(3);
AF_DCMotor m4(4);
void moveForward() { m1.run(FORWARD); m2.run(FORWARD); m3.run(BACKWARD); m4.run(BACKWARD); }
void turnRight() { m1.run(BACKWARD); m2.run(BACKWARD); m3.run(BACKWARD); m4.run(BACKWARD); }
";

fn drafts(source: &str, is_python: bool) -> Vec<String> {
    let chip = if is_python { Chip::Rp2040 } else { Chip::Nano };
    let lines = lines::read(source, is_python);
    let mut names = Names::read(&lines, chip);
    let study = Study {
        moves: moves::read(&lines, &mut names, chip),
        usage: Usage::default(),
        states: Vec::new(),
        chip,
        names,
        lines,
    };
    let candidates = study.candidates().unwrap_or_default();
    candidates
        .iter()
        .take(2)
        .map(|one| one.adopt(None).robot)
        .collect()
}

fn assert_has(source: &str, wanted: &[&str]) {
    let draft = &drafts(source, false)[0];
    RobotFile::parse(draft).unwrap();
    for line in wanted {
        assert!(draft.contains(line), "no {line} in {draft}");
    }
}

#[test]
fn its_functions_tell_the_sides_and_ways_that_its_names_do_not() {
    let wanted = [
        "left_motor = { pwm = 6, forward = 4, backward = 12 }",
        "right_motor = { pwm = 5, forward = 7, backward = 8 }",
        "name = \"middle\"\nkind = \"floor\"\npin = \"A1\"",
        "It does not say which is leftmost",
    ];
    assert_has(CRYPTIC, &wanted);
    assert!(!drafts(CRYPTIC, false)[0].contains("wiring.left_motor"));
}

#[test]
fn headings_and_objects_name_pins_too() {
    let wanted = [
        "left_motor = { forward = 2, backward = 3 }",
        "right_motor = { forward = 7, backward = 4 }",
        "soft_serial = { rx = 10, tx = 11, baud = 38400 }",
        "name = \"front_left\"\nkind = \"sonar\"\npin = \"A1\"",
        "name = \"front\"\nkind = \"sonar\"\npin = \"A3\"",
    ];
    assert_has(SPANISH, &wanted);
}

#[test]
fn of_four_motors_on_the_shield_one_stands_for_each_side() {
    let wanted = [
        "left_motor = { shield = 3, reversed = true }",
        "right_motor = { shield = 1 }",
    ];
    assert_has(SHIELD, &wanted);
}

#[test]
fn fuzz_drafts() {
    let samples = [CRYPTIC, SPANISH, SHIELD].map(str::as_bytes);
    fuzz::run(&samples, |bytes| {
        for draft in drafts(&String::from_utf8_lossy(bytes), bytes.len() % 8 == 0) {
            draft.parse::<toml_edit::DocumentMut>().unwrap();
        }
    });
}
