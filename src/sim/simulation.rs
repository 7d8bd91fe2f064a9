//! One run: the world, the schedule, and the order of a tick.

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, SingleThreadedExecutor};
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;

use super::mission::Program;
use super::publish::Outbox;
use super::referee::Referee;
use super::{Mission, Summary, body, physics, pilot, publish, referee, sensors};
use crate::input::InputError;
use crate::robot::TICK_SECONDS;
use crate::telemetry::Record;

/// The stages of a tick, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    /// Encoders, light sensors and the remote control are read.
    Sense,
    /// The brain is consulted, if the robot is ready for an order.
    Deduce,
    /// The controller, or a user's driver, chooses the motor commands.
    Control,
    /// The motors push and Rapier steps.
    Physics,
    /// The referee judges, and records go out.
    Publish,
}

/// Ticks since the start: the only time that the simulation knows.
#[derive(Resource, Clone, Copy, Default)]
pub(super) struct Clock(pub u64);

impl Clock {
    pub fn seconds(self) -> f64 {
        self.0 as f64 / TICK_SECONDS.recip()
    }

    pub fn milliseconds(self) -> u64 {
        self.0 * (TICK_SECONDS * 1000.0) as u64
    }
}

/// Each run has a world of its own, so nothing is left over from the last.
pub(crate) struct Simulation {
    world: World,
    schedule: SyncCell<Schedule>,
    mission: Mission,
    summary: Option<Summary>,
}

impl Simulation {
    pub fn start(mission: &Mission) -> Result<Self, InputError> {
        let mut simulation = Self::quiet(mission, mission.start_program()?);
        publish::install(&mut simulation.world, simulation.schedule.get(), mission);
        Ok(simulation)
    }

    /// The same run, without the cost of making records.
    pub(super) fn quiet(mission: &Mission, program: Program) -> Self {
        let mut world = World::new();
        world.init_resource::<Clock>();
        let mut schedule = Schedule::default();
        schedule
            .set_executor(SingleThreadedExecutor::new())
            .set_build_settings(ScheduleBuildSettings {
                ambiguity_detection: LogLevel::Error,
                ..default()
            })
            .configure_sets(
                (
                    Stage::Sense,
                    Stage::Deduce,
                    Stage::Control,
                    Stage::Physics,
                    Stage::Publish,
                )
                    .chain(),
            );
        let robot = body::spawn(&mut world, mission);
        physics::install(&mut world, &mut schedule, mission);
        sensors::install(&mut world, &mut schedule, robot, mission);
        pilot::install(&mut world, &mut schedule, robot, mission, program);
        referee::install(&mut world, &mut schedule, mission);
        Self {
            world,
            schedule: SyncCell::new(schedule),
            mission: mission.clone(),
            summary: None,
        }
    }

    /// Advances 10 ms, unless the run has ended. It waits for a user's program to answer.
    pub fn tick(&mut self) {
        if self.summary.is_some() {
            return;
        }
        self.schedule.get().run(&mut self.world);
        let referee = self.world.resource::<Referee>();
        if referee.finished {
            self.summary = Some(Summary::new(&self.mission, referee, *self.world.resource()));
            // A user's program ends with its run, and frees its port.
            pilot::dismiss(&mut self.world);
        }
    }

    /// The records since the last call.
    pub fn take_records(&mut self) -> Vec<Record> {
        self.world
            .get_resource_mut::<Outbox>()
            .map(|mut outbox| outbox.take())
            .unwrap_or_default()
    }

    /// Present once the run has ended.
    pub fn summary(&self) -> Option<Summary> {
        self.summary.clone()
    }

    pub(super) fn play_out(mut self) -> Summary {
        loop {
            self.tick();
            if let Some(summary) = self.summary.take() {
                return summary;
            }
        }
    }
}

/// Plays a mission to its end.
pub(crate) fn run_quietly(mission: &Mission) -> Result<Summary, InputError> {
    Ok(Simulation::quiet(mission, mission.start_program()?).play_out())
}
