//! Adding up games, and keeping the simplest board for each kind of failure.

use std::collections::BTreeMap;

use super::BoardResult;
use super::games::{Games, play_forking};
use super::transcript::Transcript;
use crate::arena::{Board, Game, Outcome, Rules, Size};
use crate::mind::belief::Belief;
use crate::mind::hunter::Hunter;
use crate::mind::plan::Goal;
use crate::mind::{AgentKind, Order, play};

/// How many games are kept to be played again, and the length past which a longer one is no better for that.
const KEPT_TRANSCRIPTS: usize = 8;
const TELLING_LENGTH: usize = 100;

/// Sums of whole-number weights, so that the order of adding never shows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Proof {
    pub(super) weights: [u64; Outcome::ALL.len()],
    pub(super) points: i128,
    /// The boards on which it gave up and `safe` wins.
    pub(super) missed: u64,
    /// Those, and the others that `safe` wins and it did not.
    pub(super) lost: u64,
    /// The boards that both it and `safe` win with a shot.
    pub(super) shot_wins: u64,
    pub(super) specimens: BTreeMap<Outcome, Specimen>,
    /// How many games were really played.
    pub histories: u64,
    /// For listed boards, how each went.
    pub results: Vec<BoardResult>,
    forfeited: u64,
    /// A few of the longest games.
    pub(super) transcripts: Vec<Transcript>,
}

/// One failed game.
#[derive(Clone, Debug)]
pub(super) struct Specimen {
    pub board: Board,
    pub orders: Vec<Order>,
    pub actions: u32,
}

impl Specimen {
    fn new(board: Board, orders: Vec<Order>, actions: u32) -> Self {
        Self {
            board,
            orders,
            actions,
        }
    }

    /// Fewest pits, then squares, then moves. The rest only makes the choice repeatable.
    fn complexity(&self) -> impl Ord + use<> {
        let (board, pits) = (self.board, self.board.pits);
        let area = board.size.area();
        (
            pits.len(),
            area.len(),
            self.actions,
            pits.0,
            board.wumpus,
            board.gold,
            area.0,
        )
    }
}

impl Proof {
    fn total(&self) -> u64 {
        self.weights.iter().sum()
    }

    pub fn chance(&self, outcome: Outcome) -> f64 {
        self.weights[outcome as usize] as f64 / self.total() as f64
    }

    /// The chance of giving up on a board that `safe` wins.
    pub fn missed_gold(&self) -> f64 {
        self.missed as f64 / self.total() as f64
    }

    /// The chance of a board that `safe` wins, and it does not.
    pub fn lost_gold(&self) -> f64 {
        self.lost as f64 / self.total() as f64
    }

    /// The chance of a board that both it and `safe` win with a shot.
    pub fn won_by_shooting(&self) -> f64 {
        self.shot_wins as f64 / self.total() as f64
    }

    /// The share of boards forfeited by stalling, which count as faults. Time may run out before any is played.
    pub fn unplayed(&self) -> f64 {
        self.forfeited as f64 / self.total().max(1) as f64
    }

    pub(super) fn forfeit_up_to(&mut self, total: u64) {
        self.forfeited = total - self.total();
        self.count(Outcome::Fault, self.forfeited, 0);
    }

    pub(super) fn keep_transcript(&mut self, transcript: Transcript) {
        self.transcripts.push(transcript);
        let length = |kept: &Transcript| kept.orders.len().min(TELLING_LENGTH);
        (self.transcripts).sort_by_key(|kept| std::cmp::Reverse(length(kept)));
        self.transcripts.truncate(KEPT_TRANSCRIPTS);
    }

    /// How far either way the mean of a sample may be from the truth, 19 times in 20.
    ///
    /// A win and a death are added to the scores' spread, so that a small sample which met
    /// neither does not look sure.
    pub fn margin(&self) -> f64 {
        let total = |tries: &[BoardResult]| tries.iter().map(|one| one.score).sum::<i32>();
        let boards = self.results.chunk_by(|one, next| one.index == next.index);
        let scores = boards.map(|tries| f64::from(total(tries)) / tries.len() as f64);
        let (mean, count) = (self.mean_score(), scores.clone().count() as f64);
        let squares = (scores.chain([1000.0, -1000.0])).map(|score| (score - mean).powi(2));
        1.96 * squares.sum::<f64>().sqrt() / count
    }

    pub fn mean_score(&self) -> f64 {
        self.points as f64 / self.total() as f64
    }

    /// Counts a group of games, and returns its weight. `rival` is `safe`, unless that is who played.
    pub(super) fn add_games(
        &mut self,
        outcome: Outcome,
        games: Games,
        orders: &[Order],
        rival: Option<&Hunter>,
    ) -> u64 {
        let weight = games.weight();
        self.count(outcome, weight, games.score(outcome));
        if !outcome.is_success() {
            self.consider_boards(outcome, games.boards, games.actions, orders);
        }
        let is_a_shot_win = outcome == Outcome::Gold && !games.has_arrow;
        let Some(rival) = rival else {
            self.shot_wins += weight * u64::from(is_a_shot_win);
            return weight;
        };
        if outcome != Outcome::Gold || is_a_shot_win {
            let mut compare = |theirs, won: Games, _: &[Order]| {
                if theirs == Outcome::Gold {
                    self.count_rivals_win(outcome, won.has_arrow, won.weight());
                    if outcome == Outcome::GaveUp {
                        self.consider_boards(outcome, won.boards, games.actions, orders);
                    }
                }
            };
            play_forking(
                rival.clone(),
                Games::new(games.boards),
                &mut Vec::new(),
                &mut compare,
            );
        }
        weight
    }

    /// Counts one finished game.
    pub(super) fn add_game(&mut self, index: usize, game: &Game, orders: Vec<Order>, weight: u64) {
        let (board, actions) = (game.board, game.actions);
        let outcome = game.outcome.unwrap_or(Outcome::Fault);
        let score = game.score();
        self.count(outcome, weight, score);
        self.results.push(BoardResult {
            index,
            outcome,
            score,
        });
        self.histories += 1;
        let mut is_missed = false;
        if outcome != Outcome::Gold || !game.has_arrow {
            let mut safe = AgentKind::Safe.create_silent(game.rules, board.size);
            let theirs = play(safe.as_mut(), board, game.rules);
            if theirs.outcome == Some(Outcome::Gold) {
                self.count_rivals_win(outcome, theirs.has_arrow, weight);
                is_missed = outcome == Outcome::GaveUp;
            }
        }
        if is_missed || !outcome.is_success() {
            self.consider(outcome, Specimen::new(board, orders, actions));
        }
    }

    /// For boards that `safe` wins, and that it either did not, or won with a shot.
    fn count_rivals_win(&mut self, outcome: Outcome, rival_has_arrow: bool, weight: u64) {
        if outcome == Outcome::Gold {
            self.shot_wins += weight * u64::from(!rival_has_arrow);
        } else {
            self.lost += weight;
            self.missed += weight * u64::from(outcome == Outcome::GaveUp);
        }
    }

    fn count(&mut self, outcome: Outcome, weight: u64, score: i32) {
        self.weights[outcome as usize] += weight;
        self.points += i128::from(weight) * i128::from(score);
    }

    pub(super) fn merge(mut self, other: Self) -> Self {
        for (sum, weight) in self.weights.iter_mut().zip(other.weights) {
            *sum += weight;
        }
        self.points += other.points;
        self.missed += other.missed;
        self.lost += other.lost;
        self.shot_wins += other.shot_wins;
        self.histories += other.histories;
        self.results.extend(other.results);
        for transcript in other.transcripts {
            self.keep_transcript(transcript);
        }
        for (outcome, specimen) in other.specimens {
            self.consider(outcome, specimen);
        }
        self
    }

    fn consider_boards(
        &mut self,
        outcome: Outcome,
        boards: Belief,
        actions: u32,
        orders: &[Order],
    ) {
        let most_pits = self
            .specimens
            .get(&outcome)
            .map_or(Some(boards.area.len()), |best| {
                (best.board.pits.len()).checked_sub(usize::from(actions > best.actions))
            });
        let budget = most_pits.and_then(|most| most.checked_sub(boards.pits.len()));
        let simplest = budget.and_then(|budget| match boards.rules.pits {
            Some(_) => example(with_all_pits_laid(boards)?, 0),
            None => (0..=budget).find_map(|extra| example(boards, extra)),
        });
        if let Some(board) = simplest {
            let orders = orders.to_vec();
            self.consider(outcome, Specimen::new(board, orders, actions));
        }
    }

    fn consider(&mut self, outcome: Outcome, specimen: Specimen) {
        let best = self.specimens.get(&outcome);
        if best.is_none_or(|best| specimen.complexity() < best.complexity()) {
            self.specimens.insert(outcome, specimen);
        }
    }
}

/// The agent that decides whether gold could be had safely.
pub(super) fn rival(rules: Rules, size: Size) -> Hunter {
    Hunter::new(Goal::GoldSafely, rules, size).silent()
}

/// Where the count of pits is told, those of `boards` that have them as far from home as can be.
fn with_all_pits_laid(mut boards: Belief) -> Option<Belief> {
    while !boards.open.is_empty() {
        let square = boards.open.lowest();
        let cleared = boards.clear_of_pits(square).and_then(Belief::settled);
        boards = cleared.or_else(|| boards.with_pits(square).settled())?;
    }
    Some(boards)
}

/// One of `boards` with at most `extra` pits besides the certain ones.
fn example(boards: Belief, extra: usize) -> Option<Board> {
    if !boards.breezy.is_empty() {
        let sources = boards.breezy.lowest().around() & boards.open;
        return sources
            .singles()
            .find_map(|pit| example(boards.with_pits(pit), extra.checked_sub(1)?));
    }
    let pits = boards.pits;
    let mut pairs = (boards.wumpus().iter())
        .flat_map(|lair| boards.gold.iter().map(move |hoard| (lair, hoard)));
    let is_apart =
        |&(lair, hoard): &_| lair != hoard && !pits.contains(lair) && !pits.contains(hoard);
    let sharing = boards.wumpus().iter().zip(boards.gold.iter()).next();
    let (lair, hoard) = pairs
        .find(is_apart)
        .or(sharing.filter(|_| boards.rules.squares_are_shared))?;
    let corner = boards.area.iter().last()?;
    Some(Board {
        size: Size {
            columns: corner.x + 1,
            rows: corner.y + 1,
        },
        pits,
        wumpus: Some(lair),
        gold: Some(hoard),
    })
}
