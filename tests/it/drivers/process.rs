//! Drivers as child processes: the examples, and programs that go wrong.

use serde_json::{Value, json};

use super::{drive, fault_of, winnable_seeds};
use crate::support::{self, Scratch, project_file, refusal};

fn example(name: &str) -> String {
    let path = project_file(&format!("examples/drivers/{name}.py"));
    shlex::try_join(["python3", "-B", &path]).unwrap()
}

fn drive_shell(script: &str, options: &[&str]) -> Value {
    drive(&shlex::try_join(["sh", "-c", script]).unwrap(), options)
}

fn successes(driver: &str, conditions: &str, seeds: &[String]) -> usize {
    let succeeds = |seed: &&String| {
        let run = drive(driver, &["--conditions", conditions, "--seed", seed]);
        run["outcome"] == "gold" || run["outcome"] == "gave_up"
    };
    seeds.iter().filter(succeeds).count()
}

#[test]
fn the_starter_kills_the_wumpus_and_brings_the_gold_home() {
    let run = drive(&example("starter_driver"), &[]);
    assert_eq!(run["outcome"], "gold", "{run}");
    assert_eq!(run["shots"].as_array().unwrap().len(), 1);
    assert_eq!(run["on_plan"], Value::Null);
    assert_eq!(
        drive(&example("starter_driver"), &[])["trace_hash"],
        run["trace_hash"]
    );
}

#[test]
fn the_starter_gives_up_where_no_step_is_safe() {
    let scratch = Scratch::new();
    let board = scratch.write("hopeless.txt", "...G\n...W\nP...\n....\n");
    let run = drive(&example("starter_driver"), &["--board", &board]);
    assert_eq!(run["outcome"], "gave_up", "{run}");
    assert_eq!(run["squares"], json!([[0, 0]]));
}

#[test]
fn on_demo_day_the_lines_succeed_where_counting_time_fails() {
    let seeds: Vec<String> = winnable_seeds().take(8).collect();
    assert_eq!(successes(&example("starter_driver"), "demo-day", &seeds), 8);
    assert_eq!(successes(&example("timed"), "clean", &seeds), 8);
    assert!(successes(&example("timed"), "demo-day", &seeds) <= 4);
}

#[test]
fn a_driver_is_sent_one_line_a_tick_and_a_key_when_it_asks() {
    let scratch = Scratch::new();
    let board = scratch.write("stench.txt", "...G\n....\nW...\n....\n");
    let heard = scratch.path("heard.txt");
    let script = format!(
        "extra=ask:1; while read line; do echo $line >> '{heard}'; echo thinking; \
         case $line in *ir:*) extra=done:1;; esac; echo ml:0 mr:0 $extra; extra=; done"
    );
    let run = drive_shell(&script, &["--board", &board, "--robot", "original"]);
    assert_eq!(run["outcome"], "gave_up", "{run}");

    let heard = std::fs::read_to_string(heard).unwrap();
    for (tick, line) in heard.lines().enumerate() {
        assert!(line.starts_with(&format!("t:{} ll:", tick * 10)), "{line}");
    }
    assert!(heard.ends_with(" ir:2\n"), "{heard}");
}

#[test]
fn each_way_to_go_wrong_is_a_fault_that_says_so() {
    for (script, timeout, words) in [
        ("sleep 600", "0.3", ["silent", "flush"]),
        ("echo oops >&2; exit 3", "60", ["crashed", "oops"]),
        ("read a; echo ml:9 mr:9", "60", ["ended before", "done:1"]),
        ("yes chatter", "60", ["flooded", "`chatter`"]),
        ("yes | tr -d '\n'", "60", ["flooded", "newline"]),
        (
            "echo ml:nan mr:0; sleep 600",
            "2",
            ["`ml:nan mr:0`", "log text"],
        ),
        (
            "while echo wait; do sleep 0.02; done",
            "2",
            ["no answer", "`wait`"],
        ),
    ] {
        let run = drive_shell(script, &["--timeout", timeout]);
        let cause = fault_of(&run);
        assert!(
            words.iter().all(|word| cause.contains(word)),
            "{script}: {cause}"
        );
    }
}

#[test]
fn a_driver_that_never_moves_or_listens_times_out() {
    assert_eq!(drive("yes 'ml:0 mr:0'", &[])["outcome"], "timeout");
}

#[test]
fn a_missing_program_is_bad_input() {
    let message = refusal(&["sim", "--headless", "--driver", "./no-such-driver"]);
    assert!(message.contains("no-such-driver"), "{message}");
}

#[test]
fn trials_start_a_fresh_driver_for_each_run() {
    let driver = "sh -c 'read a; echo ml:0 mr:0 done:1'";
    let trials = support::json(&["trials", "--runs", "6", "--driver", driver]);
    assert_eq!(trials["outcomes"]["gave_up"], 6, "{trials}");
}

#[test]
fn a_driver_that_answers_twice_is_told_so_and_its_logic_is_not_blamed() {
    let script = "while read line; do printf 'ml:200 mr:200\\nml:200 mr:200\\n'; done";
    let run = drive_shell(script, &["--board", "...G/P.../..../...."]);
    assert_eq!([&run["outcome"], &run["cause"]], ["pit", "program"]);
    assert!(run["hints"].to_string().contains("two answers"), "{run}");
}

#[test]
fn a_driver_gets_each_sensor_under_its_name() {
    let run = drive_shell(
        "read line; echo $line >&2; exit 1",
        &["--robot", "zumo", "--floor", "oval"],
    );
    let told = "line_0:200 line_1:200 line_2:2307 line_3:2307 line_4:200 line_5:200 button:0";
    assert!(fault_of(&run).contains(told), "{run}");
}
