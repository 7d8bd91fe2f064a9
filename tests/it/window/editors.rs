//! Walls in the real window: in the scene, and under the floor's editor.

use super::desktop::Desktop;
use super::shell::photograph;

const STRAIGHT_ON: &str = "import time
from machine import Pin
Pin(2, Pin.OUT).on()
Pin(4, Pin.OUT).on()
time.sleep(60)
";
const MOUSE: &str = r#"
body = { track_mm = 70 }
sensor = { kind = "sonar", trigger = 8, pin = 9, ahead_mm = 40 }

[wiring]
chip = "rp2040"
left_motor = { forward = 2, backward = 3 }
right_motor = { forward = 4, backward = 5 }
"#;
const CORRIDOR: &str = "o---o\n| G |\no   o\n| S |\no---o\n";
const MISSION: [&str; 3] = [
    "--robot=robot.toml",
    "--floor=maze.txt",
    "--conditions=clean",
];

fn with_a_mouse() -> Desktop {
    let desktop = Desktop::start();
    desktop.scratch.write("main.py", STRAIGHT_ON);
    desktop.scratch.write("robot.toml", MOUSE);
    desktop.scratch.write("maze.txt", CORRIDOR);
    desktop
}

#[test]
fn a_wall_that_is_clicked_into_a_maze_stops_the_next_run() {
    /// The one edge between its cells is at the middle of the canvas.
    const EDGE: (u32, u32) = (315, 348);
    let desktop = with_a_mouse();
    let args = [
        "workbench",
        "main.py",
        "--tab=floor",
        "--window-size=900x560",
    ];
    let mut window = desktop.open(&[&args[..], &MISSION].concat());
    for verdict in ["run 1: Finished", "run 2: Hit a wall"] {
        window.wait_for_title(verdict);
        window.click(EDGE.0, EDGE.1);
    }
    window.wait_for_title("run 3: Finished");
}

#[test]
fn a_recording_shows_its_maze_with_the_goal_beyond_the_start() {
    let desktop = with_a_mouse();
    let args = [
        "sim",
        "--headless",
        "--firmware=main.py",
        "--record=run.mcap",
    ];
    let run = desktop.crabbot(&[&args[..], &MISSION].concat()).output();
    assert!(run.unwrap().status.success());
    let pixels = photograph(&desktop, &["twin", "run.mcap", "--at=0"]);
    // The middle row of those in the scene that have such a colour.
    let row_of = |is_it: fn([i32; 3]) -> bool| {
        let in_scene = (0..pixels.len()).filter(|index| (100..260).contains(&(index % 640)));
        let found = Vec::from_iter(in_scene.filter(|&index| is_it(pixels[index].map(i32::from))));
        assert!(found.len() > 30);
        found[found.len() / 2] / 640
    };
    let start = row_of(|[red, green, blue]| green > red + 60 && green > blue + 20 && green < 140);
    let goal = row_of(|[red, green, blue]| green > blue + 70 && red > green && red < 180);
    let tops = row_of(|[red, green, blue]| red > 200 && green < 75 && blue < 75);
    assert!(goal < tops && tops < start, "{goal} {tops} {start}");
}
