//! The agents `safe` and `bold`: exact knowledge, a planner, and a reason for each choice.

use super::knowledge::list;
use super::plan::{self, Goal, Move, Situation};
use super::route::{Routes, Stance};
use super::{Agent, Decision, Knowledge, Order};
use crate::arena::{Action, Percept, Rules, Size, Square, SquareSet};
use crate::text::percent;

#[derive(Clone, Debug)]
pub(super) struct Hunter {
    goal: Goal,
    knowledge: Knowledge,
    stance: Stance,
    /// The actions under way, last first.
    plan: Vec<Action>,
    next: Next,
    /// What to say with the next decision; `None` where nobody is listening.
    reasons: Option<Vec<String>>,
}

/// What comes once the actions under way are done.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Next {
    Arrived,
    Shot,
    Choose,
    Leave { with_gold: bool },
    Done,
}

impl Hunter {
    pub fn new(goal: Goal, rules: Rules, size: Size) -> Self {
        Self {
            goal,
            knowledge: match goal {
                Goal::GoldSafely => Knowledge::wary(rules, size),
                _ => Knowledge::new(rules, size),
            },
            stance: Stance::start(rules),
            plan: Vec::new(),
            next: Next::Arrived,
            reasons: Some(Vec::new()),
        }
    }

    /// The same play without the words, which take longer than the thinking.
    pub fn silent(self) -> Self {
        Self {
            reasons: None,
            ..self
        }
    }

    fn say(&mut self, reason: impl FnOnce() -> String) {
        if let Some(reasons) = &mut self.reasons {
            reasons.push(reason());
        }
    }

    fn next_order(&mut self) -> Order {
        loop {
            if let Some(action) = self.plan.pop() {
                self.stance = self.stance.after(action);
                return Order::Act(action);
            }
            let asks = match self.next {
                Next::Arrived => self.arrive(),
                Next::Shot => self.after_shot(),
                Next::Choose => {
                    self.choose();
                    false
                }
                Next::Leave { with_gold } => {
                    self.leave(with_gold);
                    false
                }
                Next::Done => return Order::Stop,
            };
            if asks {
                return Order::Sense;
            }
        }
    }

    /// Takes in a new square, and says whether it must ask what is sensed there.
    fn arrive(&mut self) -> bool {
        let here = self.stance.at;
        if !self.knowledge.belief().rules.size_is_told {
            // The step may have been a bump.
            return true;
        }
        self.knowledge.enter(here);
        if self.knowledge.belief().gold.only() == Some(here) {
            self.next = Next::Leave { with_gold: true };
            return false;
        }
        let foregone = self.knowledge.foregone_percept(here);
        foregone
            .inspect(|&percept| self.perceive(percept))
            .is_none()
    }

    /// Takes in its own shot, and says whether it must ask how that went.
    fn after_shot(&mut self) -> bool {
        let was_safe = self.knowledge.belief().safe();
        self.knowledge.shoot(self.stance.at, self.stance.facing);
        self.next = Next::Choose;
        let might_have_missed = !self.knowledge.belief().alive.is_empty();
        if !might_have_missed {
            let opened = self.knowledge.belief().safe() - was_safe;
            self.say(|| {
                let gain = opened
                    .only()
                    .map_or(String::new(), |square| format!(", and {square} is safe"));
                format!("The arrow could not miss, so the wumpus is dead{gain}.")
            });
        }
        might_have_missed
    }

    fn choose(&mut self) {
        let situation = Situation {
            belief: self.knowledge.belief(),
            visited: self.knowledge.visited(),
            has_arrow: self.knowledge.has_arrow(),
        };
        let (choice, worth) = if situation.belief.rules.size_is_told {
            plan::choose(self.goal, situation, self.stance)
        } else {
            plan::choose_by_rollouts(self.goal, &self.knowledge, situation, self.stance)
        };
        if let Some(reasons) = &mut self.reasons {
            reasons.push(explain_choice(
                self.goal,
                &self.knowledge,
                situation,
                choice,
                worth,
            ));
        }
        let (post, action, next) = match choice {
            Move::Enter(doorstep) => (doorstep, Action::Forward, Next::Arrived),
            Move::Shoot(post) => (post, Action::Shoot, Next::Shot),
            Move::GoHome => {
                self.next = Next::Leave { with_gold: false };
                return;
            }
        };
        self.plan = self.routes(situation.visited).actions_back_from(post);
        self.plan.insert(0, action);
        self.next = next;
    }

    fn leave(&mut self, with_gold: bool) {
        let belief = self.knowledge.belief();
        let mut passable = belief.safe();
        if !belief.rules.size_is_told {
            passable = passable & Size::holding(self.knowledge.visited()).area();
        }
        let routes = self.routes(passable);
        if let Some((home, _)) = routes.nearest(Square::HOME) {
            self.plan = routes.actions_back_from(home);
        }
        if with_gold {
            let actions = self.plan.len();
            self.say(|| {
                format!(
                    "Taking the gold home by the shortest safe route: {actions} moves and turns."
                )
            });
        }
        if belief.rules.must_grab {
            self.plan.insert(0, Action::Climb);
            self.plan.extend(with_gold.then_some(Action::Grab));
        }
        self.next = Next::Done;
    }

    fn routes(&self, passable: SquareSet) -> Routes {
        Routes::new(self.stance.at, &[self.stance.facing], passable)
    }
}

impl Agent for Hunter {
    fn decide(&mut self) -> Decision {
        let order = self.next_order();
        let reasons = self
            .reasons
            .as_mut()
            .map(std::mem::take)
            .unwrap_or_default();
        Decision { order, reasons }
    }

    fn perceive(&mut self, percept: Percept) {
        let with_gold = percept.has(Percept::GOLD);
        self.next = Next::Leave { with_gold };
        let rules = self.knowledge.belief().rules;
        if percept.has(Percept::BUMP) && rules.has_walls {
            let wall = self.stance.at;
            self.stance.at = wall.step(self.stance.facing.opposite());
            if rules.size_is_told {
                self.say(|| format!("A bump, so {wall} is off the board, which is smaller than it was told. Going home."));
                return;
            }
        }
        let here = self.stance.at;
        self.knowledge.face(self.stance.facing);
        let learned = match &mut self.reasons {
            Some(reasons) => self
                .knowledge
                .observe(here, percept)
                .map(|news| reasons.extend(news)),
            None => self.knowledge.absorb(here, percept),
        };
        match learned {
            // A bump that placed no wall would be made again for ever.
            Ok(())
                if percept.has(Percept::BUMP)
                    && self
                        .knowledge
                        .belief()
                        .area
                        .contains(here.step(self.stance.facing)) => {}
            Ok(()) if !with_gold => self.next = Next::Choose,
            Ok(()) => {}
            Err(contradiction) => {
                self.say(|| format!("A contradiction, so going home. {contradiction}"))
            }
        }
    }
}

fn explain_choice(
    goal: Goal,
    knowledge: &Knowledge,
    situation: Situation,
    choice: Move,
    worth: Option<f64>,
) -> String {
    let belief = situation.belief;
    let prospect = match worth {
        Some(points) if goal == Goal::Score => format!(", worth {points:.0} points on average"),
        Some(chance) => format!(", with a {} chance of the gold", percent(chance)),
        None => String::new(),
    };
    match choice {
        Move::Enter(doorstep) => {
            let target = doorstep.after(Action::Forward).at;
            if !belief.safe().contains(target) {
                let risk = percent(knowledge.odds_afresh(target).death);
                format!("No safe square is left. Risking {target}, which is {risk} deadly: the best gamble{prospect}.")
            } else if belief.gold.only() == Some(target) {
                format!("Going to {target} for the gold.")
            } else if worth.is_some() {
                format!("Going to {target}, the most promising safe square{prospect}.")
            } else if belief.gold.len() <= 4 && belief.gold.contains(target) {
                format!("Going to {target}, which is safe and may hold the gold.")
            } else {
                format!("Going to {target}, the nearest safe square not yet seen.")
            }
        }
        Move::Shoot(Stance { at, facing }) => {
            let hits = belief.rules.flight(at, facing) & belief.alive;
            let certainty = if hits == belief.alive { "is" } else { "may be" };
            format!(
                "No safe square is left. Shooting {} from {at}, as the wumpus {certainty} at {}: the best use of the arrow{prospect}.",
                facing.name(),
                list(hits, "or")
            )
        }
        Move::GoHome => match goal {
            Goal::GoldSafely if situation.has_arrow && belief.alive.meets(situation.frontier()) => {
                "No safe square is left, and no shot could open a safe way to the gold, so giving up."
            }
            Goal::GoldSafely => "No safe square is left, so giving up without the gold.",
            Goal::Gold => "No way to the gold can be survived, so giving up.",
            Goal::Score => "Going on would lose more points than it could win, so giving up.",
        }
        .to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::Board;
    use crate::mind::play;

    #[test]
    #[ignore = "takes a minute; docs/figures.md has the command"]
    fn knowing_where_the_generator_puts_pits_is_worth_points() {
        const BOARDS: u32 = 100_000;
        let (rules, size) = (Rules::UCI, Size::LARGEST);
        let means = [Knowledge::new, Knowledge::wary].map(|knowing| {
            let score = |seed: u32| {
                let mut hunter = Hunter::new(Goal::Score, rules, size).silent();
                hunter.knowledge = knowing(rules, size);
                f64::from(play(&mut hunter, Board::drawn(rules, seed.into()), rules).score())
            };
            (0..BOARDS).map(score).sum::<f64>() / f64::from(BOARDS)
        });
        println!("mean scores, knowing and not: {means:.2?}");
        assert!(means[0] > means[1] + 4.0);
    }
}
