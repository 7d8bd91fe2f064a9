//! Sketches, built by Arduino's builder and run at the pins.

use super::*;
use crate::support::project_file;

const OPEN_BOARD: [&str; 2] = ["--board", "..../..../..../...G"];

fn wired(scratch: &Scratch, chip: &str, motors: [&str; 2], more: &str) -> String {
    let [left, right] = motors;
    scratch.write(
        "robot.toml",
        format!("[wiring]\nchip = '{chip}'\nleft_motor = {left}\nright_motor = {right}\n{more}"),
    )
}

#[test]
fn the_line_follower_finishes_the_oval_and_so_does_its_hex_file() {
    let (example, scratch) = (
        project_file("examples/arduino/LineFollower"),
        Scratch::new(),
    );
    let options = ["--floor", "oval", "--conditions", "demo-day", "--seed", "4"];
    let mut run = verdict(&example, "uno-car", &options);
    assert_eq!(run["outcome"], "finished", "{run}");
    // Only this is unknown of a .hex.
    assert_eq!(run["place"].take()["file"], "LineFollower.ino");
    support::stdout(&["build", &example, "--out", &scratch.path("")]);
    let hex = scratch.path("LineFollower.hex");
    assert_eq!(verdict(&hex, "uno-car", &options), run);

    let recording = scratch.path("run.mcap");
    verdict(
        &hex,
        "uno-car",
        &[&options[..], &["--record", &recording]].concat(),
    );
    let replay = support::json(&["twin", &recording, "--headless"]);
    assert!(
        replay["squares"].as_array().unwrap().len() <= 1,
        "a course has no squares: {replay}"
    );

    let page = scratch.path("trials.html");
    let trials = support::json(
        &[
            &[
                "trials",
                "--firmware",
                &hex,
                "--robot",
                "uno-car",
                "--runs",
                "4",
                "--report",
                &page,
            ],
            &options[..],
        ]
        .concat(),
    );
    assert_eq!(trials["outcomes"]["finished"], 4, "{trials}");
    assert_says(&std::fs::read_to_string(page).unwrap(), "waypoint");

    let mega = wired(&scratch, "mega", ["{ servo = 2 }", "{ servo = 3 }"], "");
    assert_says(&support::refusal(&sim(&hex, &mega)), "was built for an Uno");
}

#[test]
fn a_picture_is_a_course_and_straight_on_leaves_it() {
    let scratch = Scratch::new();
    let line_that_ends = image::GrayImage::from_fn(500, 200, |x, y| {
        [if x < 250 && (95..105).contains(&y) {
            0
        } else {
            255
        }]
        .into()
    });
    line_that_ends.save(scratch.path("track.png")).unwrap();
    let course = scratch.write("track.toml", "picture = 'track.png'\nwidth_mm = 1000\nstart = { x = 100, y = 200, h = 0 }\nwaypoints = [[400, 200], [50, 50]]");
    let sketch = scratch.write("Ahead.ino", "void setup() { for (int pin = 5; pin < 11; pin++) pinMode(pin, OUTPUT);
        digitalWrite(7, 1); digitalWrite(9, 1); analogWrite(5, 120); analogWrite(6, 120); }\nvoid loop() {}");
    let run = verdict(&sketch, "uno-car", &["--floor", &course]);
    assert_eq!(
        (&run["outcome"], &run["cause"], &run["waypoints"]["reached"]),
        (&"off_board".into(), &"lost_line".into(), &1.into())
    );
}

#[test]
fn pwm_from_a_timer_from_a_loop_and_for_a_servo_all_drive_alike() {
    let scratch = Scratch::new();
    let travel = |chip: &str, motors: [&str; 2], body: &str| {
        let sketch = scratch.write(
            "Go.ino",
            format!("void setup() {{ {body} }}\nvoid loop() {{}}"),
        );
        let options = [&OPEN_BOARD[..], &["--time-limit", "2"]].concat();
        verdict(&sketch, &wired(&scratch, chip, motors, ""), &options)["pose"]["y"]
            .as_f64()
            .unwrap()
    };
    let bridges = [
        "{ forward = 44, backward = 22 }",
        "{ forward = 4, backward = 23 }",
    ];
    let then_stopping = |stop: &str| {
        let second = "analogWrite(44, 128); analogWrite(4, 127); delay(1000);";
        travel("mega", bridges, &format!("{second} {stop}"))
    };
    // Half of 120 rpm for a second, on wheels of 66 mm.
    let braked =
        then_stopping("int pins[] = {44, 22, 4, 23}; for (int pin : pins) analogWrite(pin, 255);");
    assert_near(braked, 207.3, 8.0);
    // These three coast to their stop.
    let by_timer = then_stopping("analogWrite(44, 0); analogWrite(4, 0);");
    let by_loop =
        "DDRD = 0x14; for (int i = 0; i < 1000; i++) { PORTD ^= 0x14; delayMicroseconds(998); }";
    assert_near(
        travel(
            "nano",
            [
                "{ forward = 2, backward = 3 }",
                "{ forward = 4, backward = 5 }",
            ],
            by_loop,
        ),
        by_timer,
        4.0,
    );
    let by_pulses = "DDRB = 6; TCCR1A = 0xA2; TCCR1B = 0x1A; ICR1 = 39999; OCR1A = 3500; OCR1B = 2500; delay(1000); TCCR1A = 0;";
    assert_near(
        travel(
            "uno",
            ["{ servo = 9 }", "{ servo = 10, reversed = true }"],
            by_pulses,
        ),
        by_timer,
        4.0,
    );
}

#[test]
fn it_reads_timed_sensors_buttons_the_gyro_and_the_serial_port() {
    let scratch = Scratch::new();
    let robot = kit_with(&scratch, "elegoo", "[[sensor]]\nkind = 'floor'\npin = 4\nsignal = 'rc'\nahead_mm = 150
[[sensor]]\nkind = 'floor'\npin = 11\nsignal = 'rc'\n[[operator]]\nat_seconds = 2\npress = 'mode'\nsend = '42;'");
    let sketch = scratch.write("Probe.ino", "#include <Wire.h>
long discharge(int pin) {
  pinMode(pin, OUTPUT); digitalWrite(pin, HIGH); delayMicroseconds(10); pinMode(pin, INPUT);
  long began = micros();
  while (digitalRead(pin)) {}
  return micros() - began;
}
int gyro(int address) {
  Wire.beginTransmission(0x68); Wire.write(address); Wire.endTransmission(false); Wire.requestFrom(0x68, 1);
  return Wire.read();
}
void show(long number) { Serial.print(' '); Serial.print(number); }
void setup() {
  Serial.begin(9600); Wire.begin(); pinMode(2, INPUT_PULLUP);
  Wire.beginTransmission(0x68); Wire.write(0x6B); Wire.write(0); Wire.endTransmission();
  delay(1234);
  long woke = millis();
  while (digitalRead(2)) {}
  long pressed = millis();
  Serial.print(\"read\");
  show(woke); show(pressed); show(Serial.parseInt()); show(discharge(4)); show(discharge(11));
  show(analogRead(A1)); show(gyro(0x75)); show(gyro(0x3F)); Serial.println();
}
void loop() {}");
    let read = numbers_after("read", &told(&sketch, &robot, &["--time-limit", "3"]));
    // White is the line 150 mm ahead. At rest, 1 g is 0x4000.
    let wanted = [
        (1234.0, 2.0),
        (2300.0, 2.0),
        (42.0, 0.0),
        (200.0, 20.0),
        (2400.0, 20.0),
        (960.0, 0.0),
        (104.0, 0.0),
        (64.0, 0.0),
    ];
    assert_eq!(read.len(), wanted.len());
    for (got, (wanted, slack)) in read.into_iter().zip(wanted) {
        assert_near(got, wanted, slack);
    }
}

#[test]
fn crabbot_uno_plays_a_whole_mission_by_encoders_and_a_remote() {
    let (sketch, robot) = (
        project_file("examples/arduino/CrabbotUno"),
        project_file("examples/arduino/CrabbotUno/robot.toml"),
    );
    // The only way to the gold is over the wumpus.
    let run = verdict(&sketch, &robot, &["--board", "..../.G../W.../.P.."]);
    assert_eq!(
        (&run["outcome"], &run["shots"]),
        (&"gold".into(), &serde_json::json!([[0, 1]])),
        "{run}"
    );
}

#[test]
fn a_download_builds_with_its_tabs_its_headers_and_a_library_beside_it() {
    let scratch = Scratch::new();
    for folder in ["robot-main", "libraries/Greeter/src"] {
        std::fs::create_dir_all(scratch.path(folder)).unwrap();
    }
    scratch.write("libraries/Greeter/library.properties", "name=Greeter\nversion=1\nauthor=\nmaintainer=\nsentence=\nparagraph=\nurl=\narchitectures=*\n");
    scratch.write(
        "libraries/Greeter/src/Greeter.h",
        "#define GREETING \"hello\"\n",
    );
    scratch.write("robot-main/our robot.ino", "\u{feff}#include <Greeter.h>\r\n#include \"pins.h\"\r\nvoid setup() { greet(); pinMode(SPARE, OUTPUT); }\r\nvoid loop() {}");
    scratch.write("robot-main/tab.ino", "void greet() { Serial.begin(9600); Serial.println(GREETING); analogWrite(3, 9); analogWrite(11, 9); }");
    scratch.write("robot-main/pins.h", "const int SPARE = 30;");
    scratch.write("robot-main/unrelated.cpp", "this does not compile");
    let told = told(
        &scratch.path("robot-main"),
        "uno-car",
        &["--time-limit", "1"],
    );
    for wanted in [
        "hello",
        "It drives PWM on pins 3 and 11, which are wired to nothing.",
    ] {
        assert_says(&told, wanted);
    }
}

#[test]
fn a_wait_for_a_button_a_missing_library_and_an_empty_sketch_are_explained() {
    let scratch = Scratch::new();
    let waits = scratch.write(
        "Waits.ino",
        "void setup() { pinMode(12, INPUT_PULLUP); while (digitalRead(12)) {} }\nvoid loop() {}",
    );
    assert_says(
        &told(&waits, "uno-car", &["--time-limit", "10"]),
        "It has waited on pin 12 for 10 s: is that a button?",
    );
    let lacks = scratch.write(
        "Lacks.ino",
        "\n#include <Absent.h>\nvoid setup() {}\nvoid loop() {}",
    );
    let refusal = support::refusal(&sim(&lacks, "uno-car"));
    assert_says(&refusal, &format!("{lacks}:2:"));
    assert_says(&refusal, "--libraries");
    // Beside another sketch, it would be a tab of that one.
    let alone = Scratch::new();
    let empty = alone.write("Empty.ino", "");
    assert_says(&support::refusal(&sim(&empty, "uno-car")), "needs both");
}
