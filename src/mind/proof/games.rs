//! Many games at once: every board on which a brain has sensed and done the same so far.

use crate::arena::{Action, MAX_ACTIONS, Outcome, Percept, Square, SquareSet};
use crate::mind::belief::Belief;
use crate::mind::route::Stance;
use crate::mind::{Agent, Order};

#[derive(Clone, Copy, Debug)]
pub(super) struct Games {
    pub boards: Belief,
    pub actions: u32,
    /// Since the last action.
    questions: u32,
    stance: Stance,
    pub has_arrow: bool,
    /// The robot holds the gold on the boards that have it on one of these squares.
    taken: SquareSet,
    bumped: bool,
    just_shot: bool,
}

/// Is told of each group of games as it ends, with the orders that led there.
pub(super) trait Scorer: FnMut(Outcome, Games, &[Order]) {}
impl<Function: FnMut(Outcome, Games, &[Order])> Scorer for Function {}

impl Games {
    /// The start of a game on each of `boards`, with any shot wumpus back on its feet.
    pub fn new(boards: Belief) -> Self {
        Self {
            boards: Belief {
                alive: boards.wumpus(),
                dead: SquareSet::EMPTY,
                ..boards
            },
            actions: 0,
            questions: 0,
            stance: Stance::start(boards.rules),
            has_arrow: true,
            taken: SquareSet::EMPTY,
            bumped: false,
            just_shot: false,
        }
    }

    pub fn weight(&self) -> u64 {
        self.boards.weight() as u64
    }

    pub fn score(&self, outcome: Outcome) -> i32 {
        self.boards
            .rules
            .score(Some(outcome), self.actions, self.has_arrow)
    }

    /// The games, split by what is sensed now.
    pub fn answers(self) -> Vec<(Percept, Self)> {
        let mut answers = Vec::new();
        let mut split = |boards: Belief, scream: bool| {
            boards.percepts(
                SquareSet::of(self.stance.at),
                self.taken,
                |percept, boards| {
                    let percept = percept.with(Percept::BUMP, self.bumped);
                    answers.push((
                        percept.with(Percept::SCREAM, scream),
                        Self { boards, ..self },
                    ));
                },
            );
        };
        if self.just_shot && self.boards.rules.screams {
            split(self.boards.killed(false), false);
            split(self.boards.killed(true), true);
        } else {
            split(self.boards, false);
        }
        answers
    }

    /// Carries out the last of `orders`, but answers no question. Returns the games that go on.
    pub fn obey(self, orders: &[Order], scorer: &mut impl Scorer) -> Option<Self> {
        let mut end = |outcome, games: Self, boards: Option<Belief>| {
            if let Some(boards) = boards.and_then(Belief::settled) {
                scorer(outcome, Self { boards, ..games }, orders);
            }
        };
        let games = match orders.last()? {
            Order::Sense => Self {
                questions: self.questions + 1,
                ..self
            },
            Order::Act(action) => self.act(*action, &mut end)?,
            Order::Stop => return self.stop(&mut end),
            Order::Fault(_) => return self.end_all(Outcome::Fault, &mut end),
        };
        let rules = games.boards.rules;
        if rules.cuts_off(games.actions, games.has_arrow) || games.questions >= MAX_ACTIONS {
            return games.end_all(Outcome::Loop, &mut end);
        }
        Some(games)
    }

    fn act(mut self, action: Action, end: &mut impl Ender) -> Option<Self> {
        let (rules, next) = (self.boards.rules, self.stance.after(action));
        self.actions += 1;
        self.questions = 0;
        self.bumped = !self.boards.area.contains(next.at);
        self.just_shot = action == Action::Shoot && self.has_arrow;
        if self.bumped {
            return if rules.has_walls {
                Some(self)
            } else {
                self.end_all(Outcome::OffBoard, end)
            };
        }
        self.stance = next;
        match action {
            Action::Forward => return self.arrive(end),
            Action::Climb if next.at == Square::HOME => return self.stop(end),
            Action::Grab => self.taken.insert(next.at),
            Action::Shoot if self.just_shot => {
                self.has_arrow = false;
                self.boards = self.boards.shot(rules.flight(next.at, next.facing));
            }
            _ => {}
        }
        Some(self)
    }

    fn arrive(mut self, end: &mut impl Ender) -> Option<Self> {
        let here = SquareSet::of(self.stance.at);
        if !self.boards.safe().meets(here) {
            end(Outcome::Wumpus, self, Some(self.boards.eaten_at(here)));
            end(Outcome::Pit, self, self.boards.fallen_at(here));
            self.boards = self.boards.survived(here)?.settled()?;
        }
        if !self.boards.rules.must_grab {
            self.taken = self.taken | here;
            if self.stance.at == Square::HOME && self.taken.meets(self.boards.gold) {
                self.boards = self.end_wins(end).settled()?;
            }
        }
        Some(self)
    }

    fn stop(self, end: &mut impl Ender) -> Option<Self> {
        if self.stance.at != Square::HOME {
            return self.end_all(Outcome::Stranded, end);
        }
        let empty_handed = self.end_wins(end);
        end(Outcome::GaveUp, self, Some(empty_handed));
        None
    }

    fn end_all(self, outcome: Outcome, end: &mut impl Ender) -> Option<Self> {
        end(outcome, self, Some(self.boards));
        None
    }

    /// Ends the games in which it is home with the gold, and returns the other boards.
    fn end_wins(self, end: &mut impl Ender) -> Belief {
        let won = self.boards.gold_within(self.taken);
        end(Outcome::Gold, self, Some(won));
        self.boards.gold_within(self.boards.area - self.taken)
    }
}

/// Ends the games on some boards, if there are any.
trait Ender: FnMut(Outcome, Games, Option<Belief>) {}
impl<Function: FnMut(Outcome, Games, Option<Belief>)> Ender for Function {}

/// Plays every history of an agent that can be copied where the percepts part. Returns how many there were.
pub(super) fn play_forking(
    mut agent: impl Agent + Clone,
    mut games: Games,
    orders: &mut Vec<Order>,
    scorer: &mut impl Scorer,
) -> u64 {
    let depth = orders.len();
    let mut histories = 1;
    loop {
        orders.push(agent.decide().order);
        let Some(next) = games.obey(orders, scorer) else {
            break;
        };
        games = next;
        if orders.last() == Some(&Order::Sense) {
            let mut answers = games.answers();
            let Some((percept, last)) = answers.pop() else {
                break;
            };
            for (percept, games) in answers {
                let mut fork = agent.clone();
                fork.perceive(percept);
                histories += play_forking(fork, games, orders, scorer);
            }
            agent.perceive(percept);
            games = last;
        }
    }
    orders.truncate(depth);
    histories
}
