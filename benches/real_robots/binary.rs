//! Running `crabbot`: a fit, and the same commands given to its ghost and to its Rapier robot.

use std::f64::consts::PI;
use std::fs;
use std::io::{BufRead, stdin};
use std::process::Command;

use serde_json::Value;

use crate::table::{Table, rows_of};

/// With this first argument, the benchmark is the driver that plays a plan.
pub const AS_DRIVER: &str = "as-driver";
pub const TICKS_A_SECOND: usize = 100;

/// The commands for each tick.
pub type Plan = [[f64; 2]];

pub fn write(name: &str, content: &str) -> String {
    let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/real-robots");
    fs::create_dir_all(folder).unwrap();
    let path = format!("{folder}/{name}");
    fs::write(&path, content).unwrap();
    path
}

fn stdout(args: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_crabbot"));
    let output = command.args(args).output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{args:?}: {complaint}");
    String::from_utf8(output.stdout).unwrap()
}

pub fn json(args: &[&str]) -> Value {
    serde_json::from_str(&stdout(&[args, &["--json"]].concat())).unwrap()
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

pub struct Fitted {
    pub file: String,
    pub report: Value,
}

impl Fitted {
    /// A refusal goes in the table.
    pub fn to(args: &[String], table: &mut Table) -> Option<Self> {
        let file = write("fitted.toml", "");
        fs::remove_file(&file).unwrap();
        let args = args.iter().map(String::as_str);
        let command = ["calibrate", "--out", &file].into_iter().chain(args);
        let report = json(&command.collect::<Vec<_>>());
        if !fs::exists(&file).unwrap() {
            let why = ["path", "motors"].map(|part| report[part]["cannot_tell"][0].as_str());
            let why = why[0].or(why[1]).unwrap_or_default();
            table.judge("the fit", why, "a robot file", false);
            return None;
        }
        Some(Self { file, report })
    }

    pub fn key(&self, name: &str) -> f64 {
        number(&self.report["robot"][name])
    }

    pub fn mm_per_turn(&self) -> f64 {
        PI * self.key("wheel_diameter_mm")
    }

    /// The ghost's x, y and heading at the start of each tick, and at the end.
    fn ghost(&self, plan: &Plan) -> Vec<[f64; 3]> {
        let ticks = plan.iter().chain(&[[0.0; 2]]).enumerate();
        let lines = ticks.map(|(tick, [ml, mr])| format!("t:{} ml:{ml} mr:{mr}\n", tick * 10));
        let capture = write("commands.txt", &lines.collect::<String>());
        let stream = stdout(&["twin", &capture, "--robot", &self.file, "--stream"]);
        let poses = (stream.lines()).map(|line| serde_json::from_str::<Value>(line).unwrap());
        (poses.map(|pose| ["x", "y", "h"].map(|key| number(&pose[key])))).collect()
    }

    /// How far each of the ghost's wheels has rolled by then, in mm.
    pub fn ghost_travel(&self, plan: &Plan) -> Vec<[f64; 2]> {
        let mut travel = vec![[0.0; 2]];
        for pair in self.ghost(plan).windows(2) {
            let ([x, y, h], [next_x, next_y, next_h]) = (pair[0], pair[1]);
            let turn = ((next_h - h + 540.0) % 360.0 - 180.0).to_radians();
            let (sin, cos) = (h.to_radians() + turn / 2.0).sin_cos();
            let ahead = (next_x - x) * cos + (next_y - y) * sin;
            let swing = turn * self.key("track_mm") / 2.0;
            let [left, right] = travel[travel.len() - 1];
            travel.push([left + ahead - swing, right + ahead + swing]);
        }
        travel
    }

    /// Where the Rapier robot ends, and how far its wheels had rolled at the start of each tick.
    pub fn rapier(&self, plan: &Plan) -> ([f64; 2], Vec<[f64; 2]>) {
        // Home is a corner of the board, so a robot that will bear left sets off to the east.
        let bears_left = self.ghost(plan).iter().map(|[x, ..]| x).sum::<f64>() < 0.0;
        let facing = if bears_left { "e" } else { "n" };
        let lines = plan.iter().map(|[ml, mr]| format!("{ml},{mr}\n"));
        let plan = write("plan.csv", &lines.collect::<String>());
        let exe = std::env::current_exe().unwrap();
        let driver = format!("'{}' {AS_DRIVER} '{plan}'", exe.display());
        let board = "....G/...../...../...../.....";
        let floor = ["--square-mm", "2000", "--board", board, "--facing", facing];
        let sim = ["sim", "--headless", "--robot", &self.file, "--driver"];
        let run = json(&[&sim[..], &[&driver], &floor].concat());
        let mm_per_tick = self.mm_per_turn() / self.key("ticks_per_rev");
        let counts = rows_of(&format!("{plan}.counts")).into_iter();
        let travel = counts.map(|row| [row[0], row[1]].map(|count| count * mm_per_tick));
        assert_ne!(run["outcome"], "off_board", "the plan needs more floor");
        let [x, y] = ["x", "y"].map(|key| number(&run["pose"][key]));
        let end = if bears_left { [-y, x] } else { [x, y] };
        (end, travel.collect())
    }

    /// Straights, arcs, a spin and a retreat.
    pub fn compare_rapier_and_ghost(&self, table: &mut Table) {
        let legs: [([f64; 2], usize); 6] = [
            ([150.0, 150.0], 120),
            ([150.0, 120.0], 60),
            ([110.0, -110.0], 30),
            ([200.0, 200.0], 60),
            ([-120.0, -120.0], 60),
            ([0.0, 0.0], 50),
        ];
        let (mut plan, mut last) = (Vec::new(), [0.0; 2]);
        for (to, ticks) in legs {
            let from = std::mem::replace(&mut last, to);
            let share = |tick: usize| (tick as f64 / 30.0).min(1.0);
            let at = |tick| [0, 1].map(|s| (from[s] + (to[s] - from[s]) * share(tick)).round());
            plan.extend((0..30 + ticks).map(at));
        }
        let ghost = self.ghost(&plan);
        let step = |pair: &[[f64; 3]]| (pair[1][0] - pair[0][0]).hypot(pair[1][1] - pair[0][1]);
        let distance: f64 = ghost.windows(2).map(step).sum();
        let ([x, y], [ghost_x, ghost_y, _]) = (self.rapier(&plan).0, ghost[ghost.len() - 1]);
        let apart = 100.0 * (x - ghost_x).hypot(y - ghost_y) / distance;
        let what = "Rapier's end from the ghost's, over the distance";
        table.check(what, apart, "%", [0.0, 3.0]);
    }
}

/// Plays a plan in the drivers' protocol, and writes the counts beside it.
pub fn act_as_driver(plan: &str) {
    let (mut counts, mut readings) = (String::new(), stdin().lock().lines());
    for commands in rows_of(plan).iter().map(Some).chain([None]) {
        let line = readings.next().unwrap().unwrap();
        let field = |name| line.split(' ').find_map(|pair| pair.strip_prefix(name));
        let [left, right] = ["l:", "r:"].map(|name| field(name).unwrap_or("0"));
        counts += &format!("{left},{right}\n");
        if let Some(commands) = commands {
            println!("ml:{} mr:{}", commands[0], commands[1]);
        }
    }
    fs::write(format!("{plan}.counts"), counts).unwrap();
    println!("ml:0 mr:0 done:1");
}
