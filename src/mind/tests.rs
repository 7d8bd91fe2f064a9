//! The agents, playing whole games.

use super::*;
use crate::arena::{Action, Board, Game, Outcome, Rules, Size, Square, SquareSet, built_in_boards};

/// Every random board, with a whole-number weight in proportion to its chance.
pub(super) fn every_board(size: Size, rules: Rules) -> Vec<(Board, f64)> {
    let away: Vec<Square> = size.squares().skip(1).collect();
    let mut boards = Vec::new();
    for layout in 0..1_u32 << away.len() {
        let chosen = (0..away.len()).filter(|bit| layout >> bit & 1 == 1);
        let pits: SquareSet = chosen.map(|bit| away[bit]).collect();
        if !(pits - rules.pit_places(size)).is_empty()
            || rules
                .pits
                .is_some_and(|count| pits.len() != usize::from(count))
        {
            continue;
        }
        let weight = match rules.pits {
            Some(_) => 1.0,
            None => 4_f64.powi((size.area() - pits).len() as i32),
        };
        for (&wumpus, &gold) in away
            .iter()
            .flat_map(|one| away.iter().map(move |other| (one, other)))
        {
            let shares = wumpus == gold || pits.contains(wumpus) || pits.contains(gold);
            if rules.squares_are_shared || !shares {
                let (wumpus, gold) = (Some(wumpus), Some(gold));
                boards.push((
                    Board {
                        size,
                        pits,
                        wumpus,
                        gold,
                    },
                    weight,
                ));
            }
        }
    }
    boards
}

pub(super) const BOTH: [Rules; 2] = [Rules::CRABBOT, Rules::AIMA];

fn game(kind: AgentKind, board: Board, rules: Rules) -> Game {
    play(kind.create(rules, board.size).as_mut(), board, rules)
}

fn built_in(name: &str) -> Board {
    Board::named(name, Rules::CRABBOT).unwrap()
}

#[test]
fn each_built_in_board_shows_what_it_says() {
    use AgentKind::{Bold, Safe};
    use Outcome::{GaveUp, Gold};
    assert_eq!(built_in_boards()[0].name, "hunt");
    for rules in BOTH {
        let hunt = game(Safe, built_in("hunt"), rules);
        assert!(hunt.wumpus_dead && hunt.outcome == Some(Gold));
        for (name, outcome) in [
            ("textbook", Gold),
            ("backtrack", Gold),
            ("hopeless", GaveUp),
            ("gamble", GaveUp),
            ("grand", Gold),
        ] {
            assert_eq!(
                game(Safe, built_in(name), rules).outcome,
                Some(outcome),
                "{name} {rules:?}"
            );
        }
    }
    assert_eq!(
        game(Bold, built_in("gamble"), Rules::CRABBOT).outcome,
        Some(Gold)
    );
    let backtrack = game(Safe, built_in("backtrack"), Rules::CRABBOT);
    let distinct: SquareSet = backtrack.squares.iter().copied().collect();
    assert!(
        backtrack.squares.len() >= distinct.len() + 10,
        "{:?}",
        backtrack.squares
    );
}

#[test]
fn every_size_is_played_soundly_with_a_wumpus_or_without() {
    for seed in 0..1470 {
        let size = Size {
            columns: 2 + seed % 7,
            rows: 2 + seed / 7 % 7,
        };
        for rules in [Rules::CRABBOT, Rules::AIMA, Rules::UCI] {
            // Hidden sizes are met that the rules would not draw, with pits where they would put none.
            let drawn_by = if rules.size_is_told {
                rules
            } else {
                Rules::AIMA
            };
            let mut board = Board::random(size, drawn_by, seed as u64);
            if seed % 2 == 0 {
                // Fewer pits, for longer games.
                board.pits = board.pits & Board::random(size, rules, !seed as u64).pits;
            }
            board.wumpus = board.wumpus.filter(|_| seed % 3 != 0);
            for kind in AgentKind::ALL {
                let outcome = game(kind, board, rules).outcome.unwrap();
                let may_die = kind == AgentKind::Bold
                    || (kind == AgentKind::Classic && rules.squares_are_shared);
                assert!(
                    outcome.is_success() || (may_die && outcome.is_death()),
                    "{kind:?} {outcome:?} {board:?}"
                );
            }
        }
    }
}

#[test]
fn safe_survives_every_small_board_with_no_wumpus() {
    let size = "3x3".parse().unwrap();
    for rules in BOTH {
        for (mut board, _) in every_board(size, rules) {
            board.wumpus = None;
            assert!(
                game(AgentKind::Safe, board, rules)
                    .outcome
                    .is_some_and(Outcome::is_success)
            );
        }
    }
}

#[test]
fn agents_ask_sparingly_and_explain_every_choice() {
    for (rules, kind, seed) in
        (0..3000).map(|seed| (BOTH[seed % 2], AgentKind::ALL[seed % 3], seed))
    {
        let board = Board::random(Size::STANDARD, rules, seed as u64);
        let (mut agent, mut game) = (kind.create(rules, board.size), Game::new(board, rules));
        let (mut asked, mut explained) = (SquareSet::EMPTY, true);
        while game.outcome.is_none() {
            let Decision { order, reasons } = agent.decide();
            explained |= !reasons.is_empty();
            assert!(
                explained,
                "{kind:?} acted on a percept without a word: {board:?}"
            );
            assert!(!reasons.concat().contains("contradiction"), "{reasons:?}");
            if order == Order::Sense {
                assert!(!asked.contains(game.at), "{kind:?} asked twice: {board:?}");
                asked.insert(game.at);
                agent.perceive(game.percept());
                explained = false;
            }
            order.apply_to(&mut game);
            if order == Order::Act(Action::Shoot) && kind != AgentKind::Classic {
                asked.remove(game.at);
            }
        }
    }
}

#[test]
fn classic_goes_up_first_and_comes_home_by_its_path() {
    let squares = game(AgentKind::Classic, built_in("textbook"), Rules::CRABBOT).squares;
    let expected = [
        [0, 0],
        [0, 1],
        [0, 0],
        [1, 0],
        [1, 1],
        [1, 2],
        [1, 1],
        [1, 0],
        [0, 0],
    ];
    assert_eq!(squares, expected.map(Square::from));
}

#[test]
fn classic_tries_again_once_it_has_found_the_wumpus() {
    let game = game(
        AgentKind::Classic,
        built_in("G.../WP../.P../..P."),
        Rules::CRABBOT,
    );
    assert_eq!(
        game.squares[..6],
        [[0, 0], [0, 1], [0, 0], [1, 0], [0, 0], [0, 1]].map(Square::from)
    );
    assert_eq!(game.shots, [Square::new(0, 2)]);
}

#[test]
fn a_told_count_of_pits_clears_a_breezy_square() {
    let board = Board::named("...W/..../.P../..G.", Rules::AIMA).unwrap();
    let outcome = |pits| game(AgentKind::Safe, board, Rules::AIMA.with_pits(pits)).outcome;
    assert_eq!(outcome(None), Some(Outcome::GaveUp));
    assert_eq!(outcome(Some(1)), Some(Outcome::Gold));
}

#[test]
fn with_the_size_hidden_bold_outscores_safe_and_repeats_itself() {
    let scores = |kind: AgentKind| -> Vec<i32> {
        let boards = (0..3000).map(|seed| Board::drawn(Rules::UCI, seed));
        // Neither can be making use of this size, which is wrong for every board.
        let agent = || kind.create_silent(Rules::UCI, Size::LARGEST);
        let games = boards.map(|board| play(agent().as_mut(), board, Rules::UCI));
        games.map(|game| game.score()).collect()
    };
    let (bold, safe) = (scores(AgentKind::Bold), scores(AgentKind::Safe));
    assert!(bold.iter().sum::<i32>() > safe.iter().sum());
    assert!(safe.iter().all(|&score| score > -1000));
    assert_eq!(bold, scores(AgentKind::Bold));
}
