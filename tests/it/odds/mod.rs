//! What counts as a success, and what a failure is told.

mod courses;
mod endings;
mod luck;
mod replays;
mod success;
mod walls;

use serde_json::Value;

use crate::firmware::{assert_near, assert_says, sim, told, verdict};
use crate::support::{Scratch, json, project_file, stdout};

/// A sketch for `uno-car` that does `setup`, and then nothing.
fn sketch(scratch: &Scratch, setup: &str) -> String {
    let source = format!(
        "void drive(int l, int r) {{
  for (int pin = 5; pin <= 10; pin++) pinMode(pin, OUTPUT);
  digitalWrite(7, l > 0); digitalWrite(8, l < 0); analogWrite(5, abs(l));
  digitalWrite(9, r > 0); digitalWrite(10, r < 0); analogWrite(6, abs(r));
}}
void setup() {{ {setup} }}
void loop() {{}}"
    );
    scratch.write("Robot.ino", source)
}

/// A driver whose motor commands are a Python expression of the seconds `t`. At `None` it is done, and exits.
fn driver(scratch: &Scratch, motors: &str) -> String {
    let source = format!(
        "import sys
for line in sys.stdin:
    t = int(line.split()[0][2:]) / 1000
    motors = {motors}
    print('ml:%d mr:%d' % motors if motors else 'ml:0 mr:0 done:1', flush=True)
    if not motors: break"
    );
    format!("python3 '{}'", scratch.write("driver.py", source))
}

/// One run of such a driver on the `default` robot, which goes 1.63 mm/s for each step of its command.
fn drive(motors: &str, options: &[&str]) -> Value {
    let scratch = Scratch::new();
    let driver = driver(&scratch, motors);
    json(&[&HEADLESS[..], &["--driver", &driver], options].concat())
}

const HEADLESS: [&str; 4] = ["sim", "--headless", "--timeout", "60"];

/// The outcome, and the cause if there is one.
fn ending(run: &Value) -> (&str, Option<&str>) {
    (run["outcome"].as_str().unwrap(), run["cause"].as_str())
}

fn seconds(run: &Value) -> f64 {
    run["sim_seconds"].as_f64().unwrap()
}

/// A floor of 2000 by 1400 mm, with a ring of radius 500 in the middle. It starts at the ring's foot, facing east.
fn ring(scratch: &Scratch, keys: &str) -> String {
    let picture = image::GrayImage::from_fn(400, 280, |column, row| {
        let [x, y] = [column, row].map(|pixel| f64::from(pixel) * 5.0);
        let is_line = ((x - 1000.0).hypot(y - 700.0) - 500.0).abs() < 10.0;
        [if is_line { 0 } else { 255 }].into()
    });
    picture.save(scratch.path("ring.png")).unwrap();
    let floor = "picture = 'ring.png'\nwidth_mm = 2000\nstart = { x = 1000, y = 200, h = 0 }";
    scratch.write("ring.toml", format!("{floor}\n{keys}"))
}
