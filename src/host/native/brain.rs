//! How to start a user's brain, be it a command or a student's submission.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::luck::start_seeded;
use super::process::ProgramSpec;
use super::submission::Workplace;
use crate::arena::{Board, Game, Outcome, Rules};
use crate::mind::proof::play_contestant;
use crate::protocol::Wire;
use crate::protocol::brain::{Brain, Conduct, Dialect, Series};
use crate::text::InputError;

#[derive(Clone)]
pub(crate) struct BrainSpec {
    program: ProgramSpec,
    dialect: Dialect,
    pub conduct: Conduct,
    /// A submission's scratch folder, which lasts as long as any copy of this.
    workplace: Option<Arc<Workplace>>,
    starts: Arc<AtomicU64>,
}

impl BrainSpec {
    /// A command that speaks the brain protocol.
    pub fn command(command: &str, timeout: Duration) -> Result<Self, InputError> {
        let program = ProgramSpec::new(command, timeout)?;
        Ok(Self::new(program, Dialect::Strict, None))
    }

    pub(super) fn new(program: ProgramSpec, dialect: Dialect, place: Option<Workplace>) -> Self {
        Self {
            program: program.timed_fairly(),
            dialect,
            conduct: Conduct::default(),
            workplace: place.map(Arc::new),
            starts: Arc::default(),
        }
    }

    /// Starts it for one game, with the run's seed for its random numbers.
    pub fn start(&self, rules: Rules, seed: u64) -> Result<Brain, InputError> {
        self.start_with(rules, seed, Conduct::default())
    }

    /// It, playing one game after another. Unless one is given, each start has a new seed.
    pub fn series(&self, rules: Rules, seed: Option<u64>) -> Series {
        let spec = self.clone();
        Series::new(Box::new(move || {
            let seed = seed.unwrap_or_else(|| spec.starts.fetch_add(1, Ordering::Relaxed) + 1);
            spec.start_with(rules, seed, spec.conduct.clone())
        }))
    }

    /// Its game without physics, and with the same luck.
    pub fn plan(&self, board: Board, rules: Rules, seed: u64) -> Game {
        // A brain that will not start a second time has no plan to keep to.
        let mut unplayed = Game::new(board, rules);
        unplayed.end(Outcome::Fault);
        let played = play_contestant(&mut self.series(rules, Some(seed)), board, rules);
        played.map_or(unplayed, |(game, _)| game)
    }

    fn start_with(&self, rules: Rules, seed: u64, conduct: Conduct) -> Result<Brain, InputError> {
        let pits = rules.pits.map_or(String::new(), |pits| pits.to_string());
        let spec = (self.program.clone())
            .with_env("CRABBOT_RULES", rules.name)
            .with_env("CRABBOT_PITS", &pits);
        let program = start_seeded(&spec, seed)?;
        let wire: Box<dyn Wire> = match &self.workplace {
            Some(workplace) => Box::new(workplace.attend(program)?),
            None => Box::new(program),
        };
        Ok(Brain::new(wire, rules, self.dialect, conduct))
    }
}
