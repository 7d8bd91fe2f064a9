use std::thread::sleep;
use std::time::Duration;

use super::*;
use crate::arena::Outcome;
use crate::bundle::Bundle;
use crate::host::Program;
use crate::host::native::trials::Campaign;
use crate::sim::Preset;
use crate::telemetry::{Event, Record};
use crate::trials::{Keep, Request};

const ECHO: &str = "import sys, time\nPAUSE = 100\ntime.sleep_ms(PAUSE)\nprint('got', sys.stdin.readline().strip())\nimport oops\n";

fn holding(main: &str) -> Job {
    let mut job = Job::default();
    let options = &mut job.options;
    options.held.put("ours/main.py", main);
    options.held.put("ours/oops.py", "\n\n1 / 0\n");
    let robot = "[wiring]\nchip = 'rp2040'\nleft_motor = { forward = 2, backward = 3 }\nright_motor = { forward = 4, backward = 5 }\n";
    options.held.put("unsaved.toml", robot);
    options.program = Program::Firmware("ours".into(), Vec::new());
    (options.robot, options.time_limit) = ("unsaved.toml".to_owned(), Some(2.0));
    job
}

fn until<Value>(mut poll: impl FnMut() -> Option<Value>) -> Value {
    loop {
        match poll() {
            Some(value) => return value,
            None => sleep(Duration::from_millis(2)),
        }
    }
}

fn watched(job: &Job, seed: u64) -> (Vec<Record>, Result<Ending, InputError>) {
    let (mut watch, mut records) = (job.watch(Some(seed)), Vec::new());
    let result = until(|| {
        records.extend(watch.take_records());
        watch.result.take()
    });
    (records, result)
}

fn finished(mut odds: Odds) -> Odds {
    until(|| {
        odds.update();
        (!odds.is_running()).then_some(())
    });
    odds
}

#[test]
fn a_program_in_memory_hears_what_is_sent_by_hand_and_its_crash_has_a_place() {
    let mut job = holding(ECHO);
    let act = Act::Send("hello\n".to_owned());
    job.by_hand.push(ByHand { at: 0.5, act });
    let (records, ending) = watched(&job, 0);
    let is_echo = |record: &&Record| record.event == Event::Log("got hello".to_owned());
    assert!(records.iter().find(is_echo).unwrap().t > 0.5);
    let place = ending.unwrap().place.unwrap();
    assert_eq!((&*place.file, place.line), ("oops.py", 3));

    job.edit("oops.py", String::new()).unwrap();
    assert_eq!(watched(&job, 0).1.unwrap().fault, None);
}

#[test]
fn a_mistake_in_a_held_file_has_its_name_and_line() {
    let mut job = holding(ECHO);
    (job.options.held).put("unsaved.toml", "[wiring]\nchip = 'z80'\n");
    let error = watched(&job, 0).1.unwrap_err();
    assert_eq!(error.file.as_deref(), Some("unsaved.toml"));
    assert_eq!(error.line, Some(2));
    assert_eq!(finished(job.odds(0, 3, None)).error, Some(error));
}

#[test]
fn the_odds_are_those_of_the_command_and_each_run_replays() {
    let mut job = Job::default();
    (job.options.conditions, job.options.time_limit) = (Preset::DemoDay, Some(1.0));
    let sweep = Some("battery=0.1,1".parse().unwrap());
    let odds = finished(job.odds(5, 4, sweep.clone()));
    let request = Request {
        seed: 5,
        runs: Some(4),
        sweep: sweep.clone(),
        ..Request::default()
    };
    let keep = Keep {
        paths: true,
        idle_runs: false,
    };
    let campaign = Campaign::prepare(&job.options, request, None, drop).unwrap();
    let (expected, _) = campaign.run(1, keep, &|_| {});
    assert!(odds.results.as_ref().unwrap().to_page() == expected.to_page());
    assert_eq!((odds.runs.len(), odds.planned), (8, 8));
    let command = "crabbot trials --conditions demo-day --time-limit 1 --seed 5 --runs 4 --sweep ";
    assert!(job.trials_command(5, 4, sweep).starts_with(command));

    let lap = (odds.runs.iter()).find(|lap| lap.outcome == Outcome::Timeout && lap.level == 0);
    let (again, seed) = odds.replay(lap.unwrap());
    assert_eq!(again.options.faults[0].1, 0.1);
    assert_eq!(watched(&again, seed).1.unwrap().cause, lap.unwrap().cause);
}

#[test]
fn odds_that_are_stopped_keep_the_runs_that_ended() {
    let mut job = Job::default();
    job.options.time_limit = Some(0.1);
    let mut odds = job.odds(0, 1_000_000, None);
    until(|| {
        odds.update();
        odds.runs.get(1).map(drop)
    });
    odds.stop();
    let results = odds.results.as_ref().unwrap();
    assert_eq!(results.tally.runs, odds.runs.len() as u64);
    assert!(!odds.is_running() && results.shortfall().is_some());
}

#[test]
fn a_job_is_plain_data_and_packs_into_one_folder() {
    let job = holding(ECHO);
    let sent = serde_json::to_string(&job).unwrap();
    assert!(serde_json::from_str::<Job>(&sent).unwrap() == job);
    let files = Bundle::unpack("ours.zip", &job.to_zip().unwrap()).unwrap();
    assert!((files.places()).eq(["ours/main.py", "ours/oops.py", "ours/robot.toml"]));
    let link = job.link().unwrap().to_fragment();
    let start = "workbench?firmware=ours/main.py&robot=ours/robot.toml&time-limit=2&files=";
    let linked = Bundle::from_link_text(link.strip_prefix(start).unwrap()).unwrap();
    assert_eq!(linked.text("ours/main.py"), ECHO);
}

#[test]
fn a_paused_run_tells_its_line() {
    let job = holding(ECHO);
    for (at, line) in [(0.05, 3), (0.5, 4)] {
        let mut pending = job.inspect(None, at);
        assert_eq!(until(|| pending.take()).unwrap().place.unwrap().line, line);
    }
}
