//! `prove` and `agent`, with brains that work and brains that do not.

mod agent;
#[cfg(target_os = "linux")]
mod classes;
#[cfg(target_os = "linux")]
mod confinement;
#[cfg(target_os = "linux")]
mod downloads;
mod folders;
#[cfg(target_os = "linux")]
mod grade;
#[cfg(target_os = "linux")]
mod kit;
#[cfg(target_os = "linux")]
mod losses;
#[cfg(target_os = "linux")]
mod marks;
#[cfg(unix)]
mod misbehaving;
#[cfg(target_os = "linux")]
mod python2;
mod starters;
#[cfg(target_os = "linux")]
mod submissions;

use serde_json::Value;

use crate::support::{BINARY, crabbot, json, refusal, stderr, stdout};

/// One `--brain` argument from several words.
fn command(words: &[&str]) -> String {
    shlex::try_join(words.iter().copied()).unwrap()
}

/// The report on a program, which has time to answer however busy the computer is.
fn prove_brain(words: &[&str], more: &[&str]) -> Value {
    json(
        &[
            &["prove", "--timeout", "60", "--brain", &command(words)],
            more,
        ]
        .concat(),
    )
}

fn chance(report: &Value, outcome: &str) -> f64 {
    report["outcomes"][outcome].as_f64().unwrap()
}

fn counterexample<'a>(report: &'a Value, outcome: &str) -> &'a Value {
    let mut examples = report["counterexamples"].as_array().unwrap().iter();
    examples
        .find(|example| example["outcome"] == outcome)
        .unwrap_or_else(|| panic!("no {outcome} in {report}"))
}

#[test]
fn the_report_gives_figures_limits_and_a_replay() {
    let report = json(&["prove"]);
    assert_eq!(report["boards"], 1_720_320);
    assert!((chance(&report, "gold") - 0.533864).abs() < 5e-7);
    assert_eq!(report["counterexamples"], serde_json::json!([]));

    let text = stdout(&["prove", "--agent", "classic"]);
    for expected in [
        "all 1,720,320 boards",
        "0.533864",
        "short",
        "arrow unused",
        "crabbot sim --agent classic --board '",
    ] {
        assert!(text.contains(expected), "{expected} is not in {text}");
    }
}

#[test]
fn thresholds_set_the_exit_status() {
    for (args, status) in [
        (
            &[
                "--min-gold",
                "0.533864",
                "--max-failures",
                "0",
                "--min-score",
                "-5",
            ][..],
            0,
        ),
        (&["--min-gold", "0.54"], 1),
        (&["--min-score", "600"], 1),
        (&["--agent", "bold", "--max-deaths", "0.1"], 1),
        (&["--min-gold", "54"], 2),
    ] {
        let output = crabbot(&[&["prove"], args].concat()).output().unwrap();
        assert_eq!(
            output.status.code(),
            Some(status),
            "{args:?}: {}",
            stderr(&output)
        );
    }
}

#[test]
fn a_closed_pipe_does_not_hide_a_missed_threshold() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut prove = crabbot(&["prove", "--size", "3x3", "--min-gold", "0.9"]);
    assert_eq!(
        prove.stdout(writer).output().unwrap().status.code(),
        Some(1)
    );
}

#[test]
fn giving_up_is_placed_at_the_climb_and_not_at_an_earlier_shot() {
    let script = "echo input:; read p; echo shoot; echo left; echo right; echo climb";
    let options = ["--rules", "aima", "--size", "3x3", "--count-from", "1"];
    let report = prove_brain(&["sh", "-c", script], &options);
    let example = counterexample(&report, "gave_up");
    assert_eq!(example["move"], 4);
    assert!(
        example["why"].to_string().contains("safely to (2,1)."),
        "{example}"
    );
}

#[test]
fn with_the_size_hidden_results_come_by_size_and_with_an_interval() {
    let report = json(&[
        "prove", "--rules", "uci", "--agent", "classic", "--sample", "400",
    ]);
    let sizes = report["by_size"].as_array().unwrap();
    let number = |value: &Value| value.as_f64().unwrap();
    let points: f64 = (sizes.iter())
        .map(|size| number(&size["boards"]) * number(&size["mean_score"]))
        .sum();
    assert!(sizes.len() == 16 && (points / 400.0 - number(&report["mean_score"])).abs() < 1e-9);
    assert!((70.0..130.0).contains(&number(&sizes[0]["boards"])));
    assert!(number(&report["interval"][0]) < points / 400.0 - 30.0);
}

#[test]
fn impossible_requests_are_refused() {
    assert!(refusal(&["prove", "--size", "5x5"]).contains("--sample"));
    assert!(
        refusal(&["prove", "--brain", "no-such-brain"]).contains("cannot start `no-such-brain`")
    );
}

#[test]
fn an_agent_over_the_protocol_plays_as_it_does_inside() {
    for (rules, agent, size) in [
        ("crabbot", "safe", "4x4"),
        ("crabbot", "classic", "3x3"),
        ("crabbot", "bold", "3x3"),
        ("aima", "bold", "3x3"),
    ] {
        let common = ["--rules", rules, "--size", size];
        let brain = [BINARY, "agent", "--explain", "--agent", agent];
        let inside = json(&[&["prove", "--agent", agent], &common[..]].concat());
        let outside = prove_brain(&[&brain[..], &common].concat(), &common);
        for key in ["outcomes", "mean_score", "missed_gold", "games_played"] {
            assert_eq!(inside[key], outside[key], "{rules} {agent} {key}");
        }
    }
}
