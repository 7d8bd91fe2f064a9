//! The search for the best mean score under the textbook's rules, where every step and turn costs.
//!
//! Two kinds of move are left untried, which makes the search many times smaller for a tenth of a
//! point: a risk or a shot while a safe square remains, and a step that is more than half deadly.

use super::{Move, State, TIE, Values};
use crate::arena::{Direction, Square};
use crate::mind::route::{Routes, Stance};

const PRIZE: f64 = 1000.0;
const DEATH: f64 = -1000.0;
/// The arrow's price, and the action of shooting it.
const SHOT: f64 = -11.0;

/// The best move, and the points that it can expect from here on.
pub(super) fn choose(values: &mut Values, state: State, stance: Stance) -> (Move, f64) {
    let situation = state.situation;
    let routes = Routes::new(stance.at, &[stance.facing], situation.visited);
    let from_home = Routes::new(Square::HOME, &Direction::ALL, situation.belief.safe());
    // A route home is a route from home, run backwards. Climbing out is one more action.
    let leaving = |stance: Stance| {
        let facing = stance.facing.opposite();
        -1.0 - from_home
            .cost(Stance { facing, ..stance })
            .map_or(0.0, f64::from)
    };

    let mut best = (Move::GoHome, leaving(stance));
    let mut consider = |choice, points: f64| {
        if points > best.1 + TIE {
            best = (choice, points);
        }
    };
    let safe = state.safe_frontier();
    let squares = if safe.is_empty() {
        situation.frontier()
    } else {
        safe
    };
    for square in squares.iter() {
        let survival = if safe.is_empty() {
            state.survival(square)
        } else {
            1.0
        };
        if survival < 0.5 - TIE {
            continue;
        }
        let Some((doorstep, cost)) = routes.arrivals(square).min_by_key(|&(_, cost)| cost) else {
            continue;
        };
        let arrived = Stance {
            at: square,
            ..doorstep
        };
        // Back out the way it came: two turns and a step. `leaving` knows better on a safe square.
        let way_back = if safe.is_empty() {
            let facing = doorstep.facing.opposite();
            leaving(Stance { facing, ..doorstep }) - 3.0
        } else {
            leaving(arrived)
        };
        let mut points = (1.0 - survival) * DEATH - f64::from(cost);
        state.enter(square, |chance, next| {
            points +=
                chance * next.map_or(PRIZE - 1.0 + way_back, |next| value(values, next, arrived));
        });
        consider(Move::Enter(doorstep), points);
    }
    if safe.is_empty() {
        let mut shots: Vec<_> = situation.shots().collect();
        shots.sort_by_key(|&(post, hits)| (hits.0, routes.cost(post)));
        shots.dedup_by_key(|(_, hits)| *hits);
        for (post, hits) in shots {
            let after: f64 = state
                .shoot(hits)
                .map(|(chance, next)| chance * value(values, next, post))
                .sum();
            let cost = routes.cost(post).map_or(0.0, f64::from);
            consider(Move::Shoot(post), after + SHOT - cost);
        }
    }
    best
}

fn value(values: &mut Values, state: State, stance: Stance) -> f64 {
    if let Some(hope) = state.hope() {
        return hope * PRIZE;
    }
    let key = state.key(Some(stance));
    if let Some(&value) = values.get(&key) {
        return value;
    }
    let (_, value) = choose(values, state, stance);
    values.insert(key, value);
    value
}
