//! What a mark is given for, and that the same work always gets the same one.

use std::fs;

use serde_json::{Value, json};

use super::classes::*;
use super::counterexample;
use crate::support::{self, Scratch, project_file, refusal};

/// On each try it goes one square further east than on the last, grabs, and comes back.
const LEARNERS: [(&str, &str); 2] = [
    (
        "Agent.py",
        "from Action import *
class Agent:
    def __init__(self): self.tries = 0
    def Initialize(self):
        walk = [GOFORWARD] * self.tries
        self.plan = walk + [GRAB, TURNLEFT, TURNLEFT] + walk + [CLIMB]
    def Process(self, percept): return self.plan.pop(0)
    def GameOver(self, score): self.tries += 1",
    ),
    (
        "Agent.cc",
        r#"#include "Action.h"
#include "Percept.h"
struct Agent {
    int tries = 0, step;
    void Initialize() { step = 0; }
    Action Process(Percept &);
    void GameOver(int) { tries++; }
};
Action Agent::Process(Percept &) {
    int past = step++ - tries;
    return past == 0 ? GRAB : past == 1 || past == 2 ? TURNLEFT : past == tries + 3 ? CLIMB : GOFORWARD;
}"#,
    ),
];

fn prove(submission: &str, more: &[&str]) -> Value {
    support::json(
        &[
            &["prove", "--timeout", "60", "--submission", submission],
            more,
        ]
        .concat(),
    )
}

fn mark(row: &Value) -> f64 {
    row["mark"].as_f64().unwrap_or_else(|| panic!("{row}"))
}

#[test]
fn by_default_the_starter_earns_little_and_our_best_agent_all() {
    let starter = fs::read_to_string(project_file("examples/brains/starter.py")).unwrap();
    let class = folder_of(&[("idle.py", "print('climb')"), ("starter.py", &starter)]);
    let rows = graded(&class.path(""), &[]);
    assert!(mark(&rows[0]) <= 15.0 && mark(&rows[1]) <= 20.0, "{rows:?}");
    let results = class.path("results.json");
    let best = support::json(&["prove", "--sample", "30", "--gradescope", &results]);
    assert_eq!(mark(&best), 100.0);
}

#[test]
fn each_criterion_earns_the_share_worked_out_by_hand() {
    // It goes east until it senses anything, so it wins the first, leaves the second, and walks into the third's pit.
    let blind = fixture("uci-python/MyAI.py").replace("stench or breeze or", "stench or");
    let folder = folder_of(&[
        ("boards/a.txt", "W...\n....\n....\n..G."),
        ("boards/b.txt", "W...\n....\nG...\n...."),
        ("boards/c.txt", "W...\n....\nG...\n..P."),
        ("boards/d.txt", "W..G\n....\nP...\n.P.."),
        ("blind/MyAI.py", &blind),
        ("sound/MyAI.py", &sound()),
        (
            "all.toml",
            "never_dies = 1\ngets_home = 1\nfetches_winnable_gold = 1\nmean_score = 1",
        ),
        ("own.toml", "mean_score = 1\nbaseline = 'sound'"),
        ("lost.toml", "mean_score = 1\nbaseline = 'nowhere'"),
    ]);
    let marked = |agent, rubric| {
        prove(
            &folder.path(agent),
            &[
                "--boards",
                &folder.path("boards"),
                "--rubric",
                &folder.path(rubric),
            ],
        )
    };
    let points = |report: Value| -> Vec<f64> {
        let earned = report["criteria"].as_array().unwrap().iter();
        earned
            .map(|earned| (earned["points"].as_f64().unwrap() * 100.0).round() / 100.0)
            .collect()
    };
    assert_eq!(points(marked("blind", "all.toml")), [12.5, 12.5, 8.33, 0.0]);
    assert_eq!(points(marked("sound", "all.toml"))[..3], [25.0; 3]);
    assert_eq!(mark(&marked("sound", "own.toml")), 0.0);
    assert!(refusal(&["prove", "--rubric", &folder.path("lost.toml")]).contains("nowhere"));
}

#[test]
fn only_winning_with_a_shot_where_one_is_needed_earns_the_arrows_marks() {
    let folder = folder_of(&[("arrow.toml", "uses_the_arrow = 1"), ("MyAI.py", &sound())]);
    let options = [
        "--rules",
        "aima",
        "--size",
        "3x3",
        "--rubric",
        &folder.path("arrow.toml"),
    ];
    assert_eq!(mark(&prove(&folder.path("MyAI.py"), &options)), 0.0);
    assert_eq!(
        mark(&support::json(&[&["prove"], &options[..]].concat())),
        100.0
    );
}

#[test]
fn chance_gives_one_result_whatever_the_jobs() {
    let dice = "if (stench && Math.random() < 0.5)";
    let java = fixture("uci-java/MyAI.java");
    assert!(java.contains("if (stench)"));
    let class = folder_of(&[
        ("ana/MyAI.py", fixture("chance/MyAI.py")),
        ("bo/MyAI.java", java.replace("if (stench)", dice)),
    ]);
    let rows = graded(&class.path(""), &["--jobs", "1"]);
    assert_eq!(
        column(&graded(&class.path(""), &["--jobs", "8"]), "mark"),
        column(&rows, "mark")
    );
    for (row, name) in rows.iter().zip(["ana", "bo"]) {
        let alone = prove(&class.path(name), &["--sample", "30", "--jobs", "4"]);
        assert_eq!(alone["mean_score"], row["mean_score"]);
    }
}

#[test]
fn a_slow_agent_gets_no_mark_and_the_budget_that_it_needs() {
    let class = folder_of(&[
        ("slow.py", sound_but("time.sleep(0.02)")),
        ("too_slow_for_one_game.py", sound_but("time.sleep(9999)")),
    ]);
    // On a busy computer the budget stretches, so the work must be far past it.
    let options = [
        "grade",
        &class.path(""),
        "--sample",
        "2000",
        "--budget",
        "1",
    ];
    let rows = &crate::support::json(&options)["submissions"];
    for row in [&rows[0], &rows[1]] {
        assert_eq!(row["status"], "unfinished");
        assert_unmarked(row, "--budget");
    }
}

#[test]
fn one_of_holders_agents_lasts_for_all_its_tries_at_a_board() {
    let boards = folder_of(&[
        ("a.txt", "W...\n....\n....\n..G."),
        ("b.txt", "W...\n....\n....\n.G.."),
    ]);
    for learner in LEARNERS {
        let report = prove(
            &folder_of(&[learner]).path(""),
            &["--boards", &boards.path(""), "--tries", "3"],
        );
        let scores = column(report["files"].as_array().unwrap(), "score");
        assert_eq!(scores, json!([-4, -6, 992, -4, 994, -8]));
        assert_eq!(
            (&report["boards"], &report["status"]),
            (&json!(2), &json!("exact"))
        );
    }
}

#[test]
fn a_replay_has_the_seed_that_shows_the_failure_or_says_why_it_may_not() {
    let scratch = Scratch::new();
    let fault = |line: &str| {
        let report = prove(
            &scratch.write("MyAI.py", sound_but(line)),
            &["--sample", "3"],
        );
        counterexample(&report, "fault").clone()
    };
    let by_chance = fault("assert os.environ['CRABBOT_SEED'] == '0'");
    assert!(by_chance["replay"].to_string().contains("--seed 1 ") && by_chance["caveat"].is_null());
    let by_memory = fault("assert vars(os).setdefault('first', self) is self");
    assert!(by_memory["caveat"].to_string().contains("may not show"));
}
