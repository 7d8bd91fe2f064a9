//! One mission with its pilot started, and perhaps recorded.

use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use super::{PilotSpec, Stopwatch, clock, interrupted, recording};
use crate::arena::Game;
use crate::protocol::brain::place_of_fault;
use crate::sim::{Mission, Rink, Simulation, Verdict, tick_together};
use crate::task::{Cause, Yardstick};
use crate::telemetry::{Event, Origin, Preamble, Record, Recorder};
use crate::text::InputError;

/// Asking for the next record plays on until there is one. They end with the run, or at Ctrl-C.
pub(crate) struct Run {
    simulation: Simulation,
    rink: Rink,
    pilot: PilotSpec,
    recorder: Option<Recorder>,
}

impl Run {
    /// Making records costs time, so a run that nobody watches may do without.
    pub fn start(
        mission: &Mission,
        pilot: &PilotSpec,
        makes_records: bool,
    ) -> Result<Self, InputError> {
        let mut simulation = Simulation::new(mission, pilot.start(mission)?);
        if makes_records {
            simulation = simulation.with_records();
        }
        Ok(Self {
            simulation,
            rink: Rink::default(),
            pilot: pilot.clone(),
            recorder: None,
        })
    }

    pub fn recorded_to(mut self, path: Option<&Path>) -> Result<Self, InputError> {
        let mission = self.simulation.mission();
        let preamble = Preamble {
            settings: mission.settings.iter().cloned().collect(),
            robot_file: mission.robot_file.as_deref().map(String::from),
            ..Preamble::new(Origin::Simulator, mission.setup())
        };
        self.recorder = path
            .map(|path| recording::create(path, &preamble))
            .transpose()?;
        Ok(self)
    }

    /// The next line that the robot prints, and when.
    pub(super) fn next_line(&mut self) -> Option<(Duration, String)> {
        self.find_map(|record| {
            let line = match record.event {
                Event::Sample(sample) => sample.to_string(),
                Event::Log(text) => text,
                _ => return None,
            };
            Some((Duration::from_secs_f64(record.t), line))
        })
    }

    /// The lines that the robot prints, each when it is due at this many times real time.
    pub fn lines_in_time(&mut self, speed: f64) -> impl Iterator<Item = String> {
        let started = Stopwatch::start();
        std::iter::from_fn(move || {
            let (at, line) = self.next_line()?;
            while let Some(left) = (at.div_f64(speed))
                .checked_sub(started.elapsed())
                .filter(|_| !interrupted())
            {
                sleep(left.min(Duration::from_millis(50)));
            }
            Some(line)
        })
    }

    /// Present once the run has ended.
    pub fn verdict(&self) -> Option<Verdict> {
        self.pilot.verdict_on(&self.simulation)
    }

    /// Ends the pilot and completes the recording, or says why that is incomplete.
    pub fn finish(self) -> Result<(), InputError> {
        self.recorder.map_or(Ok(()), Recorder::finish)
    }
}

impl PilotSpec {
    /// Present once the run has ended. A user's program is started again here, for a game to compare with.
    pub fn verdict_on(&self, simulation: &Simulation) -> Option<Verdict> {
        // Ctrl-C cuts a user's program short, which is not its fault.
        self.judge(simulation).filter(|_| !interrupted())
    }

    fn judge(&self, simulation: &Simulation) -> Option<Verdict> {
        let mission = simulation.mission();
        if !simulation.has_ended() {
            return None;
        }
        if let Some(plan) = self.plan(mission) {
            let mut verdict = simulation.verdict(Yardstick::Plan(&plan));
            verdict.place = verdict.fault.as_deref().and_then(place_of_fault);
            return Some(verdict);
        }
        let verdict = simulation.verdict(Yardstick::Nothing);
        let is_in_doubt = verdict
            .account
            .cause
            .is_some_and(|cause| ![Cause::Program, Cause::Circling].contains(&cause))
            && verdict.account.left_home
            && mission.task.has_board();
        let clean_game = is_in_doubt.then(|| self.clean_game(mission)).flatten();
        Some(clean_game.map_or(verdict, |game| {
            simulation.verdict(Yardstick::CleanRun(&game))
        }))
    }

    /// The same program's game with no faults, if it has just one.
    fn clean_game(&self, mission: &Mission) -> Option<Game> {
        let mission = mission.on_a_clean_day()?;
        let play = || {
            let mut run = Run::start(&mission, self, false).ok()?;
            run.by_ref().for_each(drop);
            let game = run.simulation.game();
            game.filter(|_| run.simulation.has_ended()).cloned()
        };
        let game = play()?;
        // An emulated chip's luck is seeded, but a driver's may be its own.
        let repeats = !matches!(self, Self::Driver(_)) || play()?.squares == game.squares;
        repeats.then_some(game)
    }
}

impl Iterator for Run {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        while !interrupted() {
            if let Some(record) = self.simulation.take_record() {
                if let Some(recorder) = &mut self.recorder {
                    recorder.write_simulated(&record);
                    recorder.flush_if_due(clock::now());
                }
                return Some(record);
            }
            if self.simulation.has_ended() {
                return None;
            }
            tick_together(&mut self.rink, &mut [&mut self.simulation]);
        }
        None
    }
}
