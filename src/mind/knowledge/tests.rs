//! Knowledge against brute force, against the textbook, and in words.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::arena::{Action, Board, Game};
use crate::mind::tests::every_board;

fn after(rules: Rules, percepts: &[([i32; 2], u8)]) -> (Knowledge, Vec<String>) {
    let mut knowledge = Knowledge::new(rules, Size::STANDARD);
    let mut news = Vec::new();
    for &(square, percept) in percepts {
        news = knowledge.observe(square.into(), Percept(percept)).unwrap();
    }
    (knowledge, news)
}

#[test]
fn the_textbook_odds_come_out() {
    let (knowledge, _) = after(Rules::AIMA, &[([0, 0], 0), ([0, 1], 1), ([1, 0], 1)]);
    assert!((knowledge.odds(Square::new(0, 2)).pit - 9.0 / 29.0).abs() < 1e-12);
    assert!((knowledge.odds(Square::new(1, 1)).pit - 25.0 / 29.0).abs() < 1e-12);
}

/// Wanders at random, and after each step compares with the boards on which the referee agrees.
#[test]
fn safety_and_odds_equal_brute_force() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let moves = [
        Action::Forward,
        Action::Forward,
        Action::Forward,
        Action::Left,
        Action::Right,
    ];
    for (rules, size, walks) in [
        (Rules::CRABBOT, "3x3", 400),
        (Rules::AIMA, "3x3", 60),
        (Rules::CRABBOT, "4x3", 12),
        (Rules::CRABBOT, "2x4", 400),
        (Rules::CRABBOT.with_pits(Some(1)), "3x3", 100),
        (Rules::CRABBOT.with_pits(Some(3)), "4x3", 30),
        (Rules::CRABBOT.with_pits(Some(5)), "3x3", 300),
        (Rules::AIMA.with_pits(Some(0)), "3x3", 20),
        (Rules::AIMA.with_pits(Some(2)), "4x3", 30),
    ] {
        let size: Size = size.parse().unwrap();
        let all = every_board(size, rules);
        for _ in 0..walks {
            let mut truth = Game::new(Board::random(size, rules, rng.random()), rules);
            let mut fitting: Vec<(Game, f64)> = all
                .iter()
                .map(|&(board, weight)| (Game::new(board, rules), weight))
                .collect();
            let mut knowledge = Knowledge::new(rules, size);
            for _ in 0..40 {
                if rng.random_bool(0.8) {
                    knowledge.observe(truth.at, truth.percept()).unwrap();
                    fitting.retain(|(game, _)| game.percept() == truth.percept());
                }
                assert_same_odds(&knowledge, &fitting);
                let shoots = rng.random_bool(0.06);
                let action = if shoots {
                    Action::Shoot
                } else {
                    *moves.choose(&mut rng).unwrap()
                };
                let mut next = truth.clone();
                next.act(action);
                if next.outcome.is_some() {
                    continue;
                }
                truth = next;
                fitting.retain_mut(|(game, _)| {
                    // Bringing the gold home ends a game, but teaches a robot nothing.
                    game.has_gold = false;
                    game.act(action);
                    game.outcome.is_none()
                });
                knowledge.enter(truth.at);
                if shoots {
                    knowledge.shoot(truth.at, truth.facing);
                }
            }
        }
    }
}

fn assert_same_odds(knowledge: &Knowledge, fitting: &[(Game, f64)]) {
    let total: f64 = fitting.iter().map(|(_, weight)| weight).sum();
    for square in fitting[0].0.board.size.squares() {
        let mut sums = [0.0; 4];
        for (game, weight) in fitting {
            let pit = game.board.pits.contains(square);
            let wumpus = game.board.wumpus == Some(square) && !game.wumpus_dead;
            let facts = [pit, wumpus, game.board.gold == Some(square), pit || wumpus];
            for (sum, fact) in sums.iter_mut().zip(facts) {
                *sum += weight * f64::from(fact);
            }
        }
        let odds = knowledge.odds(square);
        for (ours, sum) in [odds.pit, odds.wumpus, odds.gold, odds.death]
            .into_iter()
            .zip(sums)
        {
            assert!(
                (ours - sum / total).abs() < 1e-9,
                "{square} {odds:?} {knowledge:?}"
            );
        }
        assert_eq!(
            knowledge.is_safe(square),
            sums[3] == 0.0,
            "{square} {knowledge:?}"
        );
    }
}

#[test]
fn reasons_name_their_evidence() {
    let (_, news) = after(Rules::CRABBOT, &[([0, 0], 0)]);
    assert_eq!(
        news,
        ["No breeze or stench at (0,0), so (0,1) and (1,0) are safe."]
    );
    let (_, news) = after(Rules::CRABBOT, &[([0, 0], 0), ([1, 0], 1), ([0, 1], 2)]);
    assert_eq!(
        news,
        [
            "Stench at (0,1) but not at (1,0), so the wumpus is at (0,2).",
            "Breeze at (1,0), and no other square beside it can hold a pit, so there is a pit at (2,0).",
            "(1,1) has no pit (no breeze at (0,1)) and no live wumpus (no stench at (1,0)), so it is safe.",
        ]
    );
}

#[test]
fn impossible_percepts_are_contradictions_and_change_nothing() {
    let (mut knowledge, _) = after(Rules::CRABBOT, &[([0, 0], 0), ([1, 0], 1), ([0, 1], 2)]);
    let before = knowledge.belief;
    for (square, percept, cause) in [
        ([0, 0], 1, "rules out a pit"),
        ([1, 0], 0, "there is no breeze"),
        ([1, 1], 2, "cannot be right"),
        ([1, 1], 12, "cannot be right"),
        ([2, 0], 0, "hazard on that very square"),
        ([1, 1], 32, "does not exist under the crabbot rules"),
    ] {
        let message = knowledge
            .observe(square.into(), Percept(percept))
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause), "{message}");
        assert_eq!(knowledge.belief, before);
    }
}

#[test]
fn any_calls_in_any_order_leave_sound_odds() {
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    for round in 0..600 {
        let rules = [Rules::CRABBOT, Rules::AIMA][round % 2];
        let side = [2, 3, 4, 8][round / 2 % 4];
        let size = Size {
            columns: side,
            rows: side,
        };
        let mut knowledge = Knowledge::new(rules, size);
        for _ in 0..side * side * 2 {
            let square = Square::new(rng.random_range(-1..=side), rng.random_range(-1..=side));
            match rng.random_range(0..10) {
                0 => knowledge.shoot(square, *Direction::ALL.choose(&mut rng).unwrap()),
                1..4 => {
                    knowledge.enter(square);
                    assert_eq!(knowledge.is_safe(square), size.contains(square));
                }
                _ => drop(knowledge.observe(
                    square,
                    Percept(rng.random::<u8>() & rng.random::<u8>() & 63 | 1),
                )),
            }
        }
        for square in size.squares() {
            let odds = knowledge.odds(square);
            assert!((0.0..=1.0).contains(&odds.death), "{odds:?}");
            assert_eq!(knowledge.is_safe(square), odds.death == 0.0);
        }
    }
}

/// Brute force cannot reach 7×7, so this counts among boards drawn as the tournament's are.
#[test]
fn with_the_size_hidden_the_odds_are_those_of_drawn_boards() {
    use Action::{Forward, Left};
    let rules = Rules::UCI;
    let route = [Forward, Forward, Forward, Forward, Left, Forward];
    let games: Vec<(Vec<Percept>, Game)> = (0..60_000)
        .map(|seed| {
            let mut game = Game::new(Board::drawn(rules, seed), rules);
            let mut percepts = vec![game.percept()];
            for action in route {
                game.act(action);
                percepts.push(game.percept());
            }
            (percepts, game)
        })
        .filter(|(_, game)| game.outcome.is_none())
        .collect();
    for sensed in [[0; 7], [0, 0, 0, 0, 1, 1, 0], [0, 0, 0, 0, 16, 0, 1]] {
        let fitting: Vec<Board> = (games.iter())
            .filter(|(percepts, _)| *percepts == sensed.map(Percept))
            .map(|(_, game)| game.board)
            .collect();
        let mut game = Game::new(fitting[0], rules);
        let mut knowledge = Knowledge::new(rules, Size::STANDARD);
        knowledge.observe(game.at, game.percept()).unwrap();
        for action in route {
            game.act(action);
            knowledge.face(game.facing);
            knowledge.observe(game.at, game.percept()).unwrap();
        }
        let count = fitting.len() as f64;
        for square in Size::holding(knowledge.belief.area).squares() {
            let odds = knowledge.odds(square);
            let share = |holds: &dyn Fn(&&Board) -> bool| {
                fitting.iter().filter(holds).count() as f64 / count
            };
            for (ours, seen) in [
                (odds.pit, share(&|board| board.pits.contains(square))),
                (odds.wumpus, share(&|board| board.wumpus == Some(square))),
                (odds.gold, share(&|board| board.gold == Some(square))),
                (odds.wall, share(&|board| !board.size.contains(square))),
            ] {
                let slack = 5.0 * (ours * (1.0 - ours) / count).abs().sqrt() + 1.5 / count;
                assert!(
                    (ours - seen).abs() <= slack,
                    "{sensed:?} {square} {odds:?} {seen}"
                );
            }
        }
    }
}
