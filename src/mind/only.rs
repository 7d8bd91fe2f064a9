//! Choosing among boards.

use super::{AgentKind, play};
use crate::arena::{Board, Game, Outcome, Percept, Rules};

crate::text::vocabulary! {
    #[derive(clap::ValueEnum)]
    pub(crate) enum Only {
        /// The gold can be fetched with no risk
        Winnable = "winnable",
        /// No breeze or stench at home, as the course's tester guarantees
        SafeStart = "safe-start",
    }
}

impl Only {
    pub fn admits(self, board: Board, rules: Rules) -> bool {
        match self {
            Self::Winnable => {
                let mut agent = AgentKind::Safe.create_silent(rules, board.size);
                play(agent.as_mut(), board, rules).outcome == Some(Outcome::Gold)
            }
            Self::SafeStart => {
                let at_home = Game::new(board, rules).percept();
                !at_home.has(Percept::BREEZE) && !at_home.has(Percept::STENCH)
            }
        }
    }
}
