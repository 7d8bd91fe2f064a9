//! A simulated robot that prints to a session in memory, in real time, as one on a port would.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::Session;
use crate::arena::{Rules, built_in_boards};
use crate::host::{PilotSpec, Run, Step, Stopwatch, Task};
use crate::mind::AgentKind;
use crate::sim::{Fault, Mission};
use crate::text::InputError;

/// Time for the session to read the last lines before it is closed.
const LAST_WORDS: Duration = Duration::from_millis(500);
const GLANCE: Duration = Duration::from_millis(10);

crate::text::vocabulary! {
    pub(crate) enum Demo {
        Healthy = "Healthy",
        JammedWheel = "Jammed wheel",
        WeakMotor = "Weak motor",
        Reckless = "Reckless",
    }
}

impl Demo {
    pub fn mission(self) -> Mission {
        let boards = built_in_boards();
        let mut mission = Mission::new(boards[0].board, Rules::CRABBOT);
        match self {
            Self::Healthy => {}
            Self::JammedWheel => mission.conditions.set(Fault::JamLeftAt, 4.0),
            Self::WeakMotor => mission.conditions.set(Fault::MotorMismatch, -0.4),
            Self::Reckless => {
                let gamble = boards.iter().find(|known| known.name == "gamble");
                mission.board = gamble.map_or(mission.board, |known| known.board);
            }
        }
        mission
    }
}

pub(crate) struct DemoRobot {
    worker: Task<()>,
    switched_off: Arc<AtomicBool>,
}

impl DemoRobot {
    pub fn start(demo: Demo, session: Arc<Session>) -> Result<Self, InputError> {
        let agent = match demo {
            Demo::Reckless => AgentKind::Bold,
            _ => AgentKind::Safe,
        };
        let mut run = Run::start(&demo.mission(), &PilotSpec::Agent(agent), true)?;
        let switched_off = Arc::new(AtomicBool::new(false));
        let switch = Arc::clone(&switched_off);
        let worker = Task::in_steps(move || {
            let (started, mut end) = (Stopwatch::start(), Duration::ZERO);
            let mut lines = std::iter::from_fn(move || run.next_line()).peekable();
            move || {
                let now = started.elapsed();
                if switch.load(Ordering::Relaxed) || lines.peek().is_none() && now > end {
                    Step::Done(())
                } else if let Some((_, line)) = lines.next_if(|(due, _)| *due <= now) {
                    session.feed_line(&line);
                    end = now + LAST_WORDS;
                    Step::Again
                } else {
                    Step::After(GLANCE)
                }
            }
        });
        Ok(Self {
            worker,
            switched_off,
        })
    }

    pub fn has_finished(&self) -> bool {
        self.worker.is_finished()
    }

    pub fn stop(self) {
        self.switched_off.store(true, Ordering::Relaxed);
        self.worker.wait();
    }
}
