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

const MEASURED: &str = "
#define WHEEL_RADIUS 0.0215
const float wheelBase = 9.5;
const int PULSES_PER_REV = 7, GEAR_RATIO = 50;
int encLeftA = A4, encLeftB = A5, battery = A7;
void start() { attachInterrupt(digitalPinToInterrupt(encLeftA), count, RISING); }
void count() { n += digitalRead(encLeftB); volts = analogRead(battery); }
";

const SWITCH: &str = "
#define HALT 'x'
switch (Serial.read()) {
  case 'w':
  case 'W': goAhead(); break;
  case '4': // turn left
    set(0, 1); break;
  case 'B': set(-1, -1); break;
  case HALT: stopAll();
}
";

fn drafts(source: &str, is_python: bool) -> Vec<String> {
    let chip = if is_python { Chip::Rp2040 } else { Chip::Nano };
    let lines = lines::read(source, is_python);
    let mut names = Names::read(&lines, chip);
    let study = Study {
        moves: moves::read(&lines, &mut names, chip),
        commands: commands::read(&lines),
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
fn a_sonar_that_is_left_over_on_the_shields_pins_is_left_out() {
    let draft = &drafts(&format!("{SHIELD}NewPing old(A0, 12);"), false)[0];
    assert!(RobotFile::parse(draft).unwrap().parts.sensors.is_empty());
}

#[test]
fn the_values_that_pins_are_given_tell_their_sides() {
    let source = "
#define ENA 5
#define ENB 6
int IN1 = 2, IN2 = 3, IN3 = 4, IN4 = 7;
void drive(int leftSpeed, int rightSpeed) { analogWrite(ENA, rightSpeed); analogWrite(ENB, leftSpeed); }
void forward() { digitalWrite(IN1, 1); digitalWrite(IN2, 0); digitalWrite(IN3, 1); digitalWrite(IN4, 0); }";
    let wanted = ["left_motor = { pwm = 6, forward = 4, backward = 7 }"];
    assert_has(source, &wanted);
}

#[test]
fn bare_numbers_go_by_the_remarks_over_them() {
    let source = "
void loop() {
  // Go forward on the line
  analogWrite(5, 0); analogWrite(6, 90); analogWrite(9, 90); analogWrite(10, 0);
  x = digitalRead(2) + digitalRead(3);
  // Turn right
  analogWrite(5, 0); analogWrite(6, 0); analogWrite(9, 90); analogWrite(10, 0);

  // Avoid an obstacle
  while (analogRead(A0) > 500);
}";
    let wanted = [
        "left_motor = { forward = 9, backward = 10 }",
        "right_motor = { forward = 6, backward = 5 }",
        "kind = \"floor\"\npin = 2",
        "kind = \"ir_range\"\npin = \"A0\"",
    ];
    assert_has(source, &wanted);
}

#[test]
fn a_sonar_faces_the_way_that_its_reading_is_named_for() {
    let source = "
UC_DCMotor FMR(1);
UC_DCMotor FML(2);
NewPing one(A0, A1);
NewPing two(A2, A3);
NewPing three(A4, A5);
void loop() { ahead = one.ping_cm(); t = two.ping(); toRight = t / 58; t = third(); toLeft = t / 58; }
long third() { return three.ping(); }";
    let wanted = [
        "left_motor = { shield = 2 }",
        "name = \"front\"\nkind = \"sonar\"\npin = \"A1\"",
        "name = \"right_wall\"\nkind = \"sonar\"\npin = \"A3\"",
        "name = \"left_wall\"\nkind = \"sonar\"\npin = \"A5\"",
    ];
    assert_has(source, &wanted);
}

#[test]
fn stated_sizes_are_taken_in_any_unit_with_every_edge_of_the_encoders() {
    let wanted = [
        "wheel_diameter_mm = 43    # by WHEEL_RADIUS",
        "track_mm = 95    # by wheelBase",
        "ticks_per_rev = 1400    # by PULSES_PER_REV",
        "left_encoder = { a = \"A4\", b = \"A5\" }",
        "kind = \"battery\"\npin = \"A7\"",
    ];
    assert_has(&format!("{SPANISH}{MEASURED}"), &wanted);
    let gated = "int leftEncoderClk = 8, leftEncoderB = 9;\nb = digitalRead(leftEncoderB); a = digitalRead(leftEncoderClk) ^ b;";
    let wanted = ["left_encoder = { xor = 8, b = 9 }"];
    assert_has(&format!("{SPANISH}{gated}"), &wanted);
}

#[test]
fn a_button_with_its_own_resistor_is_pressed_at_the_level_that_is_tested_for() {
    for (level, pressed) in [("LOW", "pressed = \"low\""), ("HIGH", "pressed = \"high\"")] {
        let test = format!("int startButton = 12;\nif (digitalRead(startButton) == {level}) go();");
        assert_has(&format!("{SPANISH}{test}"), &[pressed]);
    }
}

#[test]
fn short_remarks_name_bare_pins() {
    let source = "
pinMode(10, OUTPUT); // ENA
pinMode(6, OUTPUT); // IN1
pinMode(3, OUTPUT); // ENB
pinMode(5, OUTPUT); // IN3
pinMode(7, OUTPUT); // IN2
pinMode(4, OUTPUT); // IN4
void forward() { digitalWrite(6, 1); digitalWrite(7, 0); digitalWrite(5, 1); digitalWrite(4, 0); }
void go() { digitalWrite(10, HIGH); digitalWrite(3, HIGH); }";
    let wanted = [
        "{ pwm = 10, forward = 6, backward = 7 }",
        "{ pwm = 3, forward = 5, backward = 4 }",
    ];
    assert_has(source, &wanted);
}

#[test]
fn numbered_sensors_go_in_their_order_with_levels_either_side_of_their_threshold() {
    let bar = "
int S1 = A1, S2 = A0, S0 = A2, limit = 36;
a = analogRead(S1);
if (a <= limit || analogRead(S2) > 40 || analogRead(S0) > 40 || laps > 500) ahead();";
    let motors = CRYPTIC
        .split("void loop")
        .next()
        .unwrap()
        .replace("A3, A1, A0", "");
    let wanted = [
        "name = \"left\"\nkind = \"floor\"\npin = \"A2\"",
        "name = \"middle\"\nkind = \"floor\"\npin = \"A1\"",
        "white_level = 18",
    ];
    assert_has(&format!("{motors}{bar}"), &wanted);
    let usual = format!("{motors}{}", bar.replace("40", "400"));
    assert!(!drafts(&usual, false)[0].contains("white_level"));
}

#[test]
fn a_servo_is_reversed_if_it_looks_left_with_the_smaller_angle() {
    for (source, is_reversed) in [
        (
            "int lookLeft() {\n head.write(20);\n return ping(); }",
            true,
        ),
        (
            "int lookRight() {\n head.write(20);\n return ping(); }",
            false,
        ),
        (
            "head.write(170);\ndelay(500);\nrightCm = ping();\nhead.write(90);",
            true,
        ),
        ("void turnLeft() {\n head.write(20); }", false),
    ] {
        let leftness = rangers::leftness_of_large_angles(&lines::read(source, false));
        assert_eq!(leftness < 0, is_reversed, "{source}");
    }
}

#[test]
fn commands_are_found_however_they_are_tested_for() {
    let tour = |source: &str, is_python| {
        let commands = commands::read(&lines::read(source, is_python));
        let steps = commands::tour(&commands).into_iter();
        String::from_iter(steps.map(|(name, command)| format!("{name} {} ", command.text)))
    };
    assert_eq!(tour(SWITCH, false), "forward w left 4 backward B stop x ");
    let codes = "c = Serial.read();\nif (n == 3) left();\nif (c == 70) forward();";
    assert_eq!(tour(codes, false), "forward F ");
    let numbers = "n = bt.parseInt();\nspeed = bt.parseInt();\nif (n == 3) left();";
    assert_eq!(tour(numbers, false), "left 3,150\n ");
    let words =
        "c = uart.readline().strip()\nif c == b'left':\n  go(1)\nelif 'STOP' in c:\n  go(0)";
    assert_eq!(tour(words, true), "left left\n stop STOP\n ");
}

#[test]
fn fuzz_drafts() {
    let samples = [CRYPTIC, SPANISH, SHIELD, MEASURED, SWITCH].map(str::as_bytes);
    fuzz::run(&samples, |bytes| {
        for draft in drafts(&String::from_utf8_lossy(bytes), bytes.len() % 8 == 0) {
            draft.parse::<toml_edit::DocumentMut>().unwrap();
        }
    });
}
