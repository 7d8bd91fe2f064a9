//! A simulated robot that prints to a session in memory, in real time, as one on a port would.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::arena::{Rules, built_in_boards};
use crate::input::InputError;
use crate::mind::AgentKind;
use crate::sim::{Fault, Mission, Pilot, Simulation};
use crate::telemetry::Event;
use crate::twin::Session;

/// Time for the session to read the last lines before it is closed.
const LAST_WORDS: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Demo {
    Healthy,
    JammedWheel,
    WeakMotor,
    Reckless,
}

impl Demo {
    pub fn name(self) -> &'static str {
        ["Healthy", "Jammed wheel", "Weak motor", "Reckless"][self as usize]
    }

    pub fn mission(self) -> Mission {
        let boards = built_in_boards();
        let mut mission = Mission::new(boards[0].board, Rules::Crabbot);
        match self {
            Self::Healthy => {}
            Self::JammedWheel => mission.conditions.set(Fault::JamLeftAt, 4.0),
            Self::WeakMotor => mission.conditions.set(Fault::MotorMismatch, -0.4),
            Self::Reckless => {
                let gamble = boards.iter().find(|known| known.name == "gamble");
                mission.board = gamble.map_or(mission.board, |known| known.board);
                mission.pilot = Pilot::Agent(AgentKind::Bold);
            }
        }
        mission
    }
}

pub(super) struct DemoRobot {
    /// Hanging up stops the robot.
    power: Sender<()>,
    worker: JoinHandle<()>,
}

impl DemoRobot {
    pub fn start(mission: &Mission, session: Arc<Session>) -> Result<Self, InputError> {
        let mut simulation = Simulation::start(mission)?;
        let (power, switch) = channel();
        let still_on_after =
            move |wait| switch.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
        let worker = thread::spawn(move || {
            let started = Instant::now();
            while simulation.summary().is_none() {
                simulation.tick();
                for record in simulation.take_records() {
                    if !still_on_after(
                        Duration::from_secs_f64(record.t).saturating_sub(started.elapsed()),
                    ) {
                        return;
                    }
                    match record.event {
                        Event::Sample(sample) => session.feed_line(&sample.to_string()),
                        Event::Log(text) => session.feed_line(&text),
                        _ => {}
                    }
                }
            }
            still_on_after(LAST_WORDS);
        });
        Ok(Self { power, worker })
    }

    pub fn has_finished(&self) -> bool {
        self.worker.is_finished()
    }

    pub fn stop(self) {
        drop(self.power);
        let _ = self.worker.join();
    }
}
