//! Whether a failure is laid at the right door, for programs that do not say where they think they are.

use super::*;

/// It asks over Bluetooth, and moves by the clock alone.
const ROBOT: &str = "import bluetooth, time
from machine import PWM, Pin
radio, answers = bluetooth.BLE(), []
((box,),) = radio.gatts_register_services([(1, [(2, bluetooth.FLAG_WRITE)])])
radio.irq(lambda event, data: event == 3 and answers.append(radio.gatts_read(box)))
radio.gap_advertise(1000)
pwms = [PWM(Pin(number), freq=1000, duty_u16=0) for number in (18, 17, 4, 5)]
def ask():
    answers.clear()
    radio.gatts_write(box, b'?')
    while not answers: pass
def go(way):
    for pwm in pwms[way::2]: pwm.duty_u16(20000)
    time.sleep(1.5)
    for pwm in pwms: pwm.duty_u16(0)
    time.sleep(0.5)
";

fn run(mission: &str, options: &[&str]) -> [Value; 2] {
    let scratch = Scratch::new();
    let run = verdict(
        &scratch.write("main.py", ROBOT.to_owned() + mission),
        "nanonav",
        options,
    );
    [run["outcome"].clone(), run["cause"].clone()]
}

#[test]
fn a_curve_off_the_board_is_motion_since_the_clean_run_comes_home() {
    let mission = "for way in 0, 0, 1, 1:\n  ask()\n  go(way)";
    let board = ["--board", "...G/..../..../...."];
    assert_eq!(run(mission, &board), ["gave_up".into(), Value::Null]);
    let [outcome, cause] = run(
        mission,
        &[&board[..], &["--fault", "motor_mismatch=-0.2"]].concat(),
    );
    assert_ne!(outcome, "gave_up");
    assert_eq!(cause, "lost_heading");
}

#[test]
fn a_square_entered_after_asking_was_chosen_and_one_entered_blind_may_not_have_been() {
    let board = ["--board", "...G/P.../..../...."];
    assert_eq!(
        run("while True:\n  ask()\n  go(0)", &board),
        ["pit", "logic"]
    );
    assert_eq!(run("while True:\n  go(0)", &board), ["pit", "unknown"]);
}

#[test]
fn asking_for_ever_is_a_loop() {
    assert_eq!(run("while True: ask()", &[]), ["loop", "logic"]);
}

#[test]
fn resting_at_home_after_an_outing_is_the_end() {
    assert_eq!(
        run(
            "go(0)\ngo(1)\nwhile True: pass",
            &["--board", "...G/..../..../...."]
        )[0],
        "gave_up"
    );
}
