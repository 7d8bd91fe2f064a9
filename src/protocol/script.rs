//! A wire for tests, whose far end says these lines whatever it is sent.

use std::time::Duration;

use super::{Breakdown, Wire};

pub(super) struct Script<Lines>(pub Lines);

impl<Lines: Iterator<Item = String> + Send> Wire for Script<Lines> {
    fn send(&mut self, _line: &str) -> Result<(), Breakdown> {
        Ok(())
    }

    fn receive(&mut self, _prompt: Option<&str>) -> Result<String, Breakdown> {
        self.0.next().ok_or(Breakdown::Finished)
    }

    fn patience(&self) -> Duration {
        Duration::ZERO
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn can_reboot(&self) -> bool {
        true
    }
}
