//! `robot --from`: each program here is drafted for, and then has to drive with no edit.

use super::{assert_says, folder_of, told, verdict};
use crate::support::{self, Scratch, project_file};

/// Only a run can tell its sensors' order and sense, or which way its motors turn.
const NAMELESS: &str = "
const byte P[] = {12, 8, 10, 2, 4, 3};
void set(const byte *p, int v) {
  digitalWrite(p[0], v < 0); digitalWrite(p[1], v > 0); analogWrite(p[2], abs(v));
}
void setup() { for (byte p : P) pinMode(p, OUTPUT); }
void loop() {
  static int e;
  bool a = !digitalRead(7), b = !digitalRead(A3), c = !digitalRead(A4);
  if (a || b || c) e = a - c;
  set(P, 130 + 60 * e); set(P + 3, 130 - 60 * e);
}";

const PICO: &str = "
from machine import Pin, PWM, ADC
import time
def motor(pin):
    pwm = PWM(Pin(pin)); pwm.freq(1000); return pwm
LEFT_FWD_PIN, LEFT_REV_PIN = 10, 11
RIGHT_FWD_PIN, RIGHT_REV_PIN = 13, 12
lf, lr, rf, rr = map(motor, (LEFT_FWD_PIN, LEFT_REV_PIN, RIGHT_FWD_PIN, RIGHT_REV_PIN))
lr.duty_u16(0); rr.duty_u16(0)
right_eye = ADC(0)
left_eye = ADC(1)
go = Pin(20, Pin.IN, Pin.PULL_UP)
while go.value():
    time.sleep_ms(10)
while True:
    lf.duty_u16(0 if left_eye.read_u16() > 30000 else 36000)
    rf.duty_u16(0 if right_eye.read_u16() > 30000 else 36000)
    time.sleep_ms(5)
";

/// Only its commands' effects tell its sides and ways.
const PHONE_CAR: &str = "
#include <SoftwareSerial.h>
SoftwareSerial phone(10, 11);
const byte P[] = {2, 3, 4, 7};
void set(int bits) { for (int i = 0; i < 4; i++) digitalWrite(P[i], bits >> i & 1); }
void setup() { phone.begin(9600); for (byte p : P) pinMode(p, OUTPUT); }
void loop() {
  switch (phone.read()) {
    case 'F': set(0b0110); break;
    case 'L': set(0b0010); break;
    case 'S': set(0); break;
  }
}";

/// Its buzzer's pulses are as short as a trigger's, and its servo's horn is a tooth out.
const RELEASED: &str = "
from machine import Pin as P, PWM, UART, time_pulse_us
import time
phone, head = UART(0, 9600), PWM(P(15), freq=50, duty_ns=1_720_000)
left_fwd, left_rev, right_fwd, right_rev = P(6, P.OUT), P(7, P.OUT), P(8, P.OUT), P(9, P.OUT)
buzzer, trig, echo = P(2, P.OUT), P(3, P.OUT), P(4, P.IN)
def pulse(pin):
    pin.on(); time.sleep_us(20); pin.off()
while True:
    time.sleep_ms(20)
    if phone.read() == b'7':
        break
pulse(buzzer); time_pulse_us(echo, 1, 9000)
while True:
    pulse(trig)
    is_near = 0 < time_pulse_us(echo, 1, 9000) < 2000
    left_fwd.on(); right_fwd.value(not is_near); right_rev.value(is_near)
    time.sleep_ms(60)
";

fn draft(program: &str) -> String {
    support::stdout(&["robot", "--from", program])
}

#[track_caller]
fn assert_finishes(program: &str, floor: &str, lines: &[&str]) {
    let (scratch, text) = (Scratch::new(), draft(program));
    assert_says(&text, &format!("--floor {floor}"));
    lines.iter().for_each(|line| assert_says(&text, line));
    let run = verdict(
        program,
        &scratch.write("robot.toml", &text),
        &["--floor", floor],
    );
    assert_eq!(run["outcome"], "finished", "{text}");
}

#[test]
fn the_line_follower_gets_the_pins_of_the_kit_that_it_was_written_for() {
    let lines = [
        "chip = \"uno\"",
        "left_motor = { pwm = 5, forward = 7, backward = 8 }",
        "right_motor = { pwm = 6, forward = 9, backward = 10 }",
        "name = \"left\"\nkind = \"floor\"\npin = \"A0\"",
        "white = \"low\"",
    ];
    assert_finishes(
        &project_file("examples/arduino/LineFollower"),
        "oval",
        &lines,
    );
}

#[test]
fn a_hex_with_no_names_is_drafted_from_its_run() {
    let scratch = folder_of(&[("a/a.ino", NAMELESS)]);
    support::stdout(&["build", &scratch.path("a"), "--out", &scratch.path("out")]);
    let lines = [
        "{ pwm = 10, forward = 8, backward = 12 }",
        "{ pwm = 3, forward = 4, backward = 2 }",
        "name = \"middle\"\nkind = \"floor\"\npin = \"A3\"",
        "white = \"high\"",
        "\"wiring.left_motor\"",
    ];
    assert_finishes(&scratch.path("out/a.hex"), "oval", &lines);
}

#[test]
fn a_program_that_waits_for_a_button_gets_someone_to_press_it() {
    let scratch = folder_of(&[("main.py", PICO)]);
    let lines = [
        "left_motor = { forward = 10, backward = 11 }",
        "right_motor = { forward = 13, backward = 12 }",
        "name = \"left\"\nkind = \"floor\"\npin = 27",
        "press = \"button\"",
    ];
    assert_finishes(&scratch.path("main.py"), "oval", &lines);
}

#[test]
fn a_program_that_steers_away_from_the_line_is_not_rewired_to_pass() {
    let crossed = PICO
        .replace("if left_eye", "if X")
        .replace("if right_eye", "if left_eye");
    let scratch = folder_of(&[("main.py", &crossed.replace("if X", "if right_eye"))]);
    let text = draft(&scratch.path("main.py"));
    assert_says(&text, "left_motor = { forward = 10, backward = 11 }");
    assert_says(&text, "name = \"left\"\nkind = \"floor\"\npin = 27");
}

#[test]
fn the_avoider_gets_its_sonar_and_the_wumpus_hunter_its_kit() {
    let text = draft(&project_file("examples/micropython/avoider"));
    assert_says(&text, "--floor room");
    assert_says(&text, "kind = \"sonar\"");
    assert_says(&text, "on_servo");
    assert_says(
        &draft(&project_file("examples/micropython/wumpus")),
        "`nanonav` kit",
    );
}

#[test]
fn a_car_for_a_phone_is_sent_its_commands() {
    let scratch = folder_of(&[("a/a.ino", PHONE_CAR)]);
    let text = draft(&scratch.path("a"));
    assert_says(&text, "left_motor = { forward = 4, backward = 7 }");
    assert_says(&text, "right_motor = { forward = 3, backward = 2 }");
    assert_says(&text, "send = \"L\"    # left");
    let robot = scratch.write("robot.toml", &text);
    let options = ["--floor", "room", "--time-limit", "4"];
    let run = verdict(&scratch.path("a"), &robot, &options);
    assert!(run["roamed"]["seconds"].as_f64() > Some(0.0), "{run}");
}

#[test]
fn a_car_that_stands_until_it_is_given_a_speed_is_given_one_first() {
    let source = PHONE_CAR.replace(
        "    case 'S'",
        "    case '4': analogWrite(ENA, 200); analogWrite(ENB, 200); break;\n    case 'S'",
    );
    let scratch = folder_of(&[("a/a.ino", &format!("#define ENA 5\n#define ENB 6{source}"))]);
    let text = draft(&scratch.path("a"));
    assert_says(&text, "at_seconds = 1\nsend = \"4\"    # speed");
    assert_says(&text, "send = \"F\"    # forward");
}

#[test]
fn a_car_that_backs_away_until_it_is_set_free_is_set_free() {
    let source = "
#define TRIG 8
#define ECHO 9
enum { MANUAL, AUTO } mode;
void set(int bits) { for (int i = 0; i < 4; i++) digitalWrite(2 + i, bits >> i & 1); }
void forward() { digitalWrite(2, 1); digitalWrite(3, 0); digitalWrite(4, 1); digitalWrite(5, 0); }
void stop() { set(0); }
void setup() { Serial.begin(9600); for (int pin = 2; pin <= TRIG; pin++) pinMode(pin, OUTPUT); }
void loop() {
  switch (Serial.read()) {
    case 'L': set(0b0110); delay(300); break;
    case 'A': stop(); mode = AUTO; break;
  }
  digitalWrite(TRIG, 1); delayMicroseconds(10); digitalWrite(TRIG, 0);
  if (pulseIn(ECHO, HIGH) < 2000) set(0b1010); else if (mode) forward(); else stop();
  delay(60);
}";
    let scratch = folder_of(&[("a/a.ino", source)]);
    assert_says(&draft(&scratch.path("a")), "\nsend = \"A\"");
}

#[test]
fn a_program_whose_speed_is_set_by_a_knob_gets_one() {
    let source = PICO
        .replace("36000", "pot.read_u16()")
        .replace("go = ", "pot = ADC(2)\ngo = ");
    let scratch = folder_of(&[("main.py", &source)]);
    assert_finishes(
        &scratch.path("main.py"),
        "oval",
        &["kind = \"knob\"\npin = 28"],
    );
}

#[test]
fn analog_sensors_that_read_high_with_the_way_clear_are_obstacle_modules() {
    for (test, kind) in [("< 30000", "obstacle"), ("> 30000", "ir_range")] {
        let scratch = folder_of(&[("avoid.py", &PICO.replace("> 30000", test))]);
        assert_says(
            &draft(&scratch.path("avoid.py")),
            &format!("kind = \"{kind}\""),
        );
    }
}

#[test]
fn an_avoider_that_waits_for_a_command_is_sent_it_and_looks_ahead() {
    let scratch = folder_of(&[("main.py", RELEASED)]);
    let text = draft(&scratch.path("main.py"));
    for line in [
        "left_motor = { forward = 6, backward = 7 }",
        "trigger = 3    # trig",
        "facing_deg = -20",
        "\nsend = \"7\"",
    ] {
        assert_says(&text, line);
    }
}

#[test]
fn a_program_that_cruises_gently_gets_motors_that_turn_at_that() {
    let scratch = folder_of(&[("main.py", &PICO.replace("36000", "15000"))]);
    assert_says(&draft(&scratch.path("main.py")), "dead_band = 0.08");
}

#[test]
fn a_program_with_no_motors_or_with_a_fault_is_told_so() {
    let blink = "from machine import Pin\nPin(25, Pin.OUT).on()";
    let scratch = folder_of(&[
        ("blink.py", blink),
        ("broken.py", "\nmotor.go()"),
        ("bus.py", "class PCA9685: pass"),
    ]);
    let refusal = |name| support::refusal(&["robot", "--from", &scratch.path(name)]);
    assert_says(&refusal("blink.py"), "no pins that look like two motors");
    assert_says(&refusal("broken.py"), "NameError");
    assert_says(&refusal("bus.py"), "PCA9685, which is not emulated");
}

#[test]
fn a_run_in_which_nothing_happens_offers_a_draft() {
    let scratch = folder_of(&[("a/a.ino", NAMELESS)]);
    let told = told(
        &scratch.path("a"),
        "elegoo",
        &["--floor", "oval", "--time-limit", "3"],
    );
    assert_says(&told, "crabbot robot --from");
}

#[test]
fn the_micromouse_gets_a_maze_its_rangers_and_both_outputs_of_each_encoder() {
    let text = draft(&project_file("examples/arduino/Micromouse"));
    assert_says(&text, "--floor maze");
    assert_says(&text, "left_encoder = { a = 2, b = 4 }");
    assert_eq!(text.matches("kind = \"ir_range\"").count(), 4, "{text}");
}
