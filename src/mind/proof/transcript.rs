//! What a brain said and was told in one game, and whether it will say the same again.

use super::{Contestant, Ending, Setback};
use crate::arena::{Action, Board, Game, Percept, Rules};
use crate::mind::Order;

#[derive(Clone, Debug, Default)]
pub(super) struct Transcript {
    pub orders: Vec<Order>,
    /// One for each question among the orders.
    pub answers: Vec<Percept>,
}

impl Transcript {
    pub fn on_board(board: Board, rules: Rules, orders: Vec<Order>) -> Self {
        let (mut game, mut answers) = (Game::new(board, rules), Vec::new());
        for order in &orders {
            answers.extend((*order == Order::Sense).then(|| game.percept()));
            order.apply_to(&mut game);
        }
        Self { orders, answers }
    }

    /// Starts a game, and takes it through all that is recorded.
    pub fn retrace(&self, contestant: &mut dyn Contestant) -> Result<(), Setback> {
        let mut tries = 0;
        loop {
            contestant.begin()?;
            contestant.foresee(&self.answers);
            let mut answered = 0;
            let departure = self.orders.iter().find_map(|expected| {
                match (expected, contestant.decide().order) {
                    (Order::Fault(_), Order::Fault(_)) => {}
                    (_, order) if order != *expected => return Some((expected, order)),
                    (Order::Sense, _) => {
                        contestant.perceive(self.answers[answered]);
                        answered += 1;
                    }
                    _ => {}
                }
                None
            });
            let Some((expected, order)) = departure else {
                return Ok(());
            };
            tries += 1;
            // A hiccup on a busy machine is not a change of mind.
            if tries == 2 || !matches!(order, Order::Fault(_)) {
                let evidence = describe_departure(&self.answers[..answered], expected, &order);
                return Err(Setback::Inconsistent(evidence + &contestant.remarks()));
            }
            contestant.end(Ending::default());
        }
    }
}

fn describe_departure(answers: &[Percept], first: &Order, second: &Order) -> String {
    const MOST_LISTED: usize = 20;
    let numbers: Vec<String> = answers.iter().map(|cues| cues.0.to_string()).collect();
    let when = match numbers.len() {
        0 => "Before any percept".to_owned(),
        1..=MOST_LISTED => format!("After the percepts {}", numbers.join(", ")),
        count => format!("After the same {count} percepts"),
    };
    let words = |order: &Order| match order {
        Order::Sense => "asked for a percept".to_owned(),
        Order::Act(Action::Forward) => "went forward".to_owned(),
        Order::Act(Action::Left) => "turned left".to_owned(),
        Order::Act(Action::Right) => "turned right".to_owned(),
        Order::Act(action) => format!("chose to {action:?}").to_lowercase(),
        Order::Stop => "ended the game".to_owned(),
        Order::Fault(message) => format!("failed ({message})"),
    };
    format!(
        "{when}, it {} in one game and {} in another.",
        words(first),
        words(second)
    )
}
