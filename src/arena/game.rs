//! One game on one board, under any rule set.

use super::{Action, Board, Direction, Outcome, Percept, Rules, Square};

/// A game is cut off, as a loop, at this many actions, unless its rules go by the score.
pub(crate) const MAX_ACTIONS: u32 = 1000;

#[derive(Clone, Debug)]
pub(crate) struct Game {
    pub board: Board,
    pub rules: Rules,
    pub at: Square,
    pub facing: Direction,
    pub has_arrow: bool,
    pub has_gold: bool,
    pub wumpus_dead: bool,
    pub actions: u32,
    /// Every square entered, in order, from home.
    pub squares: Vec<Square>,
    /// The square faced at each shot.
    pub shots: Vec<Square>,
    pub outcome: Option<Outcome>,
    /// How many percepts have been asked for since the last action.
    pub questions: u32,
    /// Bump or scream, which last until the next action.
    echo: Percept,
}

impl Game {
    pub fn new(board: Board, rules: Rules) -> Self {
        Self {
            board,
            rules,
            at: Square::HOME,
            facing: rules.start_facing,
            has_arrow: true,
            has_gold: false,
            wumpus_dead: false,
            actions: 0,
            squares: vec![Square::HOME],
            shots: Vec::new(),
            outcome: None,
            questions: 0,
            echo: Percept::default(),
        }
    }

    pub fn percept(&self) -> Percept {
        let (size, pits) = (self.board.size, self.board.pits);
        let Board { wumpus, gold, .. } = self.board;
        let beside = |thing: Option<Square>| thing.is_some_and(|square| square.touches(self.at));
        let on_gold = gold == Some(self.at);
        let breeze = size.neighbours(self.at).any(|square| pits.contains(square));
        let rules = self.rules;
        let stinks = if rules.screams {
            beside(wumpus) || wumpus == Some(self.at)
        } else {
            beside(wumpus) && !self.wumpus_dead
        };
        self.echo
            .with(Percept::BREEZE, breeze)
            .with(Percept::STENCH, stinks)
            .with(Percept::GLITTER, rules.glitters && beside(gold))
            .with(
                Percept::GOLD,
                on_gold && !(rules.must_grab && self.has_gold),
            )
    }

    /// A question is free, but one who only asks is in a loop.
    pub fn count_question(&mut self) {
        self.questions += 1;
        if self.questions >= MAX_ACTIONS {
            self.end(Outcome::Loop);
        }
    }

    /// Plays one action. Nothing happens once the game is over.
    pub fn act(&mut self, action: Action) {
        if self.outcome.is_some() {
            return;
        }
        let ahead = self.at.step(self.facing);
        self.facing = self.facing.after(action);
        let moves = action == Action::Forward && !self.would_bump();
        self.begin(action);
        if moves {
            self.enter(ahead);
        }
        self.cut_off_if_due();
    }

    /// Charges for an action and applies all of it but the motion, which physics may supply instead.
    pub fn begin(&mut self, action: Action) {
        self.actions += 1;
        self.questions = 0;
        self.echo = Percept::default();
        match action {
            Action::Forward if self.would_bump() => self.echo = Percept::BUMP,
            Action::Shoot if self.has_arrow => self.shoot(),
            Action::Grab => self.has_gold |= self.board.gold == Some(self.at),
            Action::Climb if self.at == Square::HOME => self.stop(),
            _ => {}
        }
    }

    /// The robot is now on `square`, however it got there.
    pub fn enter(&mut self, square: Square) {
        self.at = square;
        self.squares.push(square);
        if !self.board.size.contains(square) {
            self.end(Outcome::OffBoard);
        } else if self.board.wumpus == Some(square) && !self.wumpus_dead {
            self.end(Outcome::Wumpus);
        } else if self.board.pits.contains(square) {
            self.end(Outcome::Pit);
        } else if !self.rules.must_grab {
            self.has_gold |= self.board.gold == Some(square);
            if self.has_gold && square == Square::HOME {
                self.end(Outcome::Gold);
            }
        }
    }

    /// The robot's program has finished.
    pub fn stop(&mut self) {
        self.end(match (self.at == Square::HOME, self.has_gold) {
            (true, true) => Outcome::Gold,
            (true, false) => Outcome::GaveUp,
            (false, _) => Outcome::Stranded,
        });
    }

    /// Ends the game, unless it has already ended.
    pub fn end(&mut self, outcome: Outcome) {
        self.outcome.get_or_insert(outcome);
    }

    pub fn cut_off_if_due(&mut self) {
        if self.rules.cuts_off(self.actions, self.has_arrow) {
            self.end(Outcome::Loop);
        }
    }

    pub fn score(&self) -> i32 {
        self.rules.score(self.outcome, self.actions, self.has_arrow)
    }

    fn would_bump(&self) -> bool {
        self.rules.has_walls && !self.board.size.contains(self.at.step(self.facing))
    }

    fn shoot(&mut self) {
        let flight = self.rules.flight(self.at, self.facing);
        self.has_arrow = false;
        self.shots.push(self.at.step(self.facing));
        self.wumpus_dead = self.board.wumpus.is_some_and(|lair| flight.contains(lair));
        self.echo = self
            .echo
            .with(Percept::SCREAM, self.wumpus_dead && self.rules.screams);
    }
}

#[cfg(test)]
mod tests {
    use Action::{Climb, Forward, Grab, Left, Right, Shoot};

    use super::*;

    /// Plays on the textbook's board, and returns the game with the percept after each action.
    fn play(rules: Rules, actions: &[Action]) -> (Game, Vec<u8>) {
        let mut game = Game::new(
            Board::parse("...P\nWGP.\n....\n..P.", rules).unwrap(),
            rules,
        );
        let percept_after = |&action: &Action| {
            game.act(action);
            game.percept().0
        };
        let percepts = actions.iter().map(percept_after).collect();
        (game, percepts)
    }

    #[test]
    fn under_crabbot_a_kill_clears_the_air_and_gold_needs_no_grab() {
        let route = [
            Forward, Shoot, Forward, Right, Forward, Right, Forward, Forward, Right, Forward,
        ];
        let (game, percepts) = play(Rules::CRABBOT, &route);
        assert_eq!(percepts, [2, 0, 4, 4, 9, 9, 4, 1, 1, 0]);
        assert_eq!((game.outcome, game.score()), (Some(Outcome::Gold), 980));
        assert_eq!(game.shots, [Square::new(0, 2)]);
    }

    #[test]
    fn under_aima_the_arrow_flies_far_and_the_stench_stays() {
        let out = [
            Left, Shoot, Forward, Forward, Forward, Forward, Right, Forward, Right, Forward, Grab,
        ];
        let back = [Forward, Forward, Right, Forward, Climb];
        let (game, percepts) = play(Rules::AIMA, &[&out[..], &back].concat());
        assert_eq!(
            percepts,
            [0, 32, 2, 2, 2, 18, 2, 0, 0, 11, 3, 0, 1, 1, 0, 0]
        );
        assert_eq!((game.outcome, game.score()), (Some(Outcome::Gold), 974));
    }

    #[test]
    fn every_other_ending_has_its_score() {
        use Outcome::{GaveUp, Loop, OffBoard, Pit, Stranded, Wumpus};
        let without_grab = [
            Forward, Left, Forward, Forward, Left, Left, Forward, Forward, Right, Forward, Climb,
        ];
        for (rules, actions, outcome, score) in [
            (
                Rules::CRABBOT,
                &[Shoot, Forward, Shoot, Forward][..],
                Wumpus,
                -1014,
            ),
            (Rules::AIMA, &[Forward, Forward, Forward], Pit, -1002),
            (Rules::CRABBOT, &[Left, Forward], OffBoard, -2),
            (Rules::AIMA, &without_grab, GaveUp, -11),
            (Rules::AIMA, &[Forward, Climb], Stranded, -2),
            (Rules::CRABBOT, &[Left; 1200], Loop, -1000),
            (Rules::UCI, &[Left; 1200], Loop, -1001),
            (Rules::UCI, &[Shoot; 1200], Loop, -1001),
            (Rules::HOLDER, &[Shoot; 1200], Loop, -1009),
            (Rules::HOLDER, &[Shoot, Climb], GaveUp, -11),
        ] {
            let (mut game, _) = play(rules, actions);
            game.stop();
            assert_eq!((game.outcome, game.score()), (Some(outcome), score));
        }
    }
}
