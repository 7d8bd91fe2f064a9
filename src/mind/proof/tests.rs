//! The shortcut against plain play, and the agents against their known limits.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::*;
use crate::arena::{Action, Size};
use crate::mind::tests::{BOTH, every_board};
use crate::mind::{Decision, Only};

fn contest(entrant: Entrant, rules: Rules) -> Contest {
    Contest {
        entrant,
        rules,
        tries: 1,
        workers: &|work| ((), ()) = rayon::join(work, work),
        progress: &|_| {},
        is_late: &|| false,
    }
}

fn prove(kind: AgentKind, rules: Rules, size: Size) -> Proof {
    contest(Entrant::BuiltIn(kind), rules)
        .every_board(&EveryBoard::new(rules, size, None))
        .unwrap()
}

/// Checks every figure, and each counterexample, against playing the boards one by one.
fn assert_equals_plain_play(
    proof: &Proof,
    rules: Rules,
    size: Size,
    only: Option<Only>,
    new_agent: impl Fn() -> Box<dyn Agent>,
) {
    let mut boards = every_board(size, rules);
    boards.retain(|&(board, _)| only.is_none_or(|only| only.admits(board, rules)));
    assert_eq!(
        boards.len() as u64,
        EveryBoard::new(rules, size, only).count()
    );
    let mut plain = Proof::default();
    for (board, weight) in boards {
        let (game, orders) = play_recorded(new_agent().as_mut(), board, rules);
        plain.add_game(0, &game, orders, weight as u64);
    }
    assert_eq!(proof.weights, plain.weights);
    assert_eq!((proof.points, proof.missed), (plain.points, plain.missed));
    assert_eq!((proof.lost, proof.shot_wins), (plain.lost, plain.shot_wins));
    assert!(proof.specimens.keys().eq(plain.specimens.keys()));
    for (outcome, specimen) in &proof.specimens {
        let (game, orders) = play_recorded(new_agent().as_mut(), specimen.board, rules);
        assert_eq!((game.outcome, &orders), (Some(*outcome), &specimen.orders));
        let simplest = &plain.specimens[outcome];
        assert_eq!(specimen.board.pits.len(), simplest.board.pits.len());
        assert_eq!(specimen.actions, simplest.actions);
    }
    assert!(
        proof
            .counterexamples(rules)
            .iter()
            .all(|example| example.at_move > 0)
    );
}

#[test]
fn the_shortcut_equals_plain_play_for_our_agents() {
    let size = "3x3".parse().unwrap();
    for rules in BOTH {
        for kind in AgentKind::ALL {
            assert_equals_plain_play(&prove(kind, rules, size), rules, size, None, || {
                kind.create(rules, size)
            });
        }
    }
}

#[test]
fn the_shortcut_equals_plain_play_under_filters_counts_and_hidden_sizes() {
    let counted = BOTH.map(|rules| rules.with_pits(Some(2)));
    for (rules, size) in [
        (Rules::CRABBOT, "3x3"),
        (Rules::HOLDER, "3x2"),
        (Rules::UCI, "2x4"),
        (counted[0], "3x3"),
        (counted[1], "3x3"),
    ] {
        let size = size.parse().unwrap();
        for only in [None, Some(Only::SafeStart), Some(Only::Winnable)] {
            for kind in [AgentKind::Classic, AgentKind::Bold] {
                let boards = EveryBoard::new(rules, size, only);
                let proof = contest(Entrant::BuiltIn(kind), rules).every_board(&boards);
                let new_agent = || kind.create_silent(rules, size);
                assert_equals_plain_play(&proof.unwrap(), rules, size, only, new_agent);
            }
        }
    }
}

/// Does whatever a hash of its percepts says, and so reaches every corner of the rules.
struct Erratic {
    seed: u64,
    state: u64,
}

impl Erratic {
    fn stir(&mut self, with: impl Hash) {
        self.state = FxBuildHasher.hash_one((self.state, with));
    }
}

impl Agent for Erratic {
    fn decide(&mut self) -> Decision {
        self.stir(1);
        let order = match self.state % 100 {
            _ if self.seed.is_multiple_of(50) => Order::Act(Action::Left),
            _ if self.seed % 50 == 1 => Order::Sense,
            0..30 => Order::Sense,
            30..55 => Order::Act(Action::Forward),
            55..62 => Order::Act(Action::Left),
            62..82 => Order::Act(Action::Right),
            82..87 => Order::Act(Action::Shoot),
            87..95 => Order::Act(Action::Grab),
            95..98 => Order::Act(Action::Climb),
            98 => Order::Stop,
            _ => Order::Fault("a whim".to_owned()),
        };
        order.into()
    }

    fn perceive(&mut self, percept: Percept) {
        self.stir(percept);
    }
}

impl Contestant for Erratic {
    fn begin(&mut self) -> Result<(), InputError> {
        self.state = self.seed;
        Ok(())
    }
}

#[test]
fn the_shortcut_equals_plain_play_for_erratic_brains() {
    let size = "3x2".parse().unwrap();
    let mut seen = std::collections::BTreeSet::new();
    for rules in BOTH {
        for seed in 0..300 {
            let enter = || Box::new(Erratic { seed, state: 0 }) as Box<dyn Contestant>;
            let proof = contest(Entrant::Other(&enter), rules)
                .every_board(&EveryBoard::new(rules, size, None))
                .unwrap();
            assert_equals_plain_play(&proof, rules, size, None, || {
                Box::new(Erratic { seed, state: seed })
            });
            seen.extend(
                Outcome::ALL
                    .into_iter()
                    .filter(|&outcome| proof.chance(outcome) > 0.0),
            );
        }
    }
    assert_eq!(seen.len(), 8, "every outcome but timeout: {seen:?}");
}

#[test]
fn the_agents_reach_their_limits_and_sampling_agrees() {
    use AgentKind::{Bold, Classic, Safe};
    let size = Size::STANDARD;
    for rules in BOTH {
        let sample: Vec<Board> = (0..10_000)
            .map(|seed| Board::random(size, rules, seed))
            .collect();
        for kind in AgentKind::ALL {
            let proof = prove(kind, rules, size);
            let gold = proof.chance(Outcome::Gold);
            let best_chance = |risks| EveryBoard::new(rules, size, None).best_chance(risks);
            let is_near = |limit: f64| (gold - limit).abs() < 5e-7;
            let meets_its_mark = match (kind, rules) {
                (Safe, Rules::CRABBOT) => is_near(0.533864) && is_near(best_chance(false)),
                (Safe, Rules::AIMA) => is_near(0.351958) && is_near(best_chance(false)),
                (Bold, Rules::CRABBOT) => is_near(0.719296) && is_near(best_chance(true)),
                (Bold, Rules::AIMA) => {
                    (345.0..rules.best_score.unwrap()).contains(&proof.mean_score())
                }
                (Classic, Rules::CRABBOT) => (0.42..0.48).contains(&gold),
                (Classic, Rules::AIMA) => gold < 0.351958,
                _ => unreachable!(),
            };
            assert!(
                meets_its_mark,
                "{kind:?} {rules:?}: {gold}, {}",
                proof.mean_score()
            );
            assert!(kind != Safe || proof.specimens.is_empty(), "safe failed");

            let plain = contest(Entrant::BuiltIn(kind), rules)
                .these_boards(&sample, usize::MAX)
                .unwrap();
            assert!((plain.mean_score() - proof.mean_score()).abs() < 2.0 * plain.margin());
            for outcome in Outcome::ALL {
                let chance = proof.chance(outcome);
                let error = (chance * (1.0 - chance) / sample.len() as f64).sqrt();
                assert!(
                    (plain.chance(outcome) - chance).abs() <= 4.0 * error,
                    "{kind:?} {outcome:?}"
                );
            }
        }
    }
}
