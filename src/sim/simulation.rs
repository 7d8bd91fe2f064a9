//! One run: the world, the schedule, and the order of a tick.

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, SingleThreadedExecutor};
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;

use super::publish::Outbox;
use super::referee::Referee;
use super::tick::Phase::{Control, Deduce, Physics, Publish, Sense};
use super::tick::Ticks;
use super::{Mission, Verdict, body, physics, pilot, publish, referee, sensors};
use crate::arena::Game;
use crate::robot::Pilot;
use crate::telemetry::Record;

/// Each run has a world of its own, so nothing is left over from the last.
pub(crate) struct Simulation {
    world: World,
    schedule: SyncCell<Schedule>,
    mission: Mission,
}

impl Simulation {
    pub fn new(mission: &Mission, pilot: Pilot) -> Self {
        let mut world = World::new();
        world.init_resource::<Ticks>();
        let mut schedule = Schedule::default();
        schedule
            .set_executor(SingleThreadedExecutor::new())
            .set_build_settings(ScheduleBuildSettings {
                ambiguity_detection: LogLevel::Error,
                ..default()
            })
            .configure_sets((Sense, Deduce, Control, Physics, Publish).chain());
        let robot = body::spawn(&mut world, mission);
        physics::install(&mut world, &mut schedule, mission);
        sensors::install(&mut world, &mut schedule, robot, mission);
        referee::install(&mut world, &mut schedule, mission, &pilot);
        pilot::install(&mut world, &mut schedule, robot, mission, pilot);
        Self {
            world,
            schedule: SyncCell::new(schedule),
            mission: mission.clone(),
        }
    }

    /// Makes records of the run, which costs time.
    pub fn with_records(mut self) -> Self {
        publish::install(&mut self.world, self.schedule.get(), &self.mission);
        self
    }

    pub fn mission(&self) -> &Mission {
        &self.mission
    }

    /// Advances 10 ms, unless the run has ended. It waits for a user's program to answer.
    pub fn tick(&mut self) {
        if self.has_ended() {
            return;
        }
        self.schedule.get().run(&mut self.world);
        if self.has_ended() {
            // A user's program ends with its run, and frees its port.
            pilot::dismiss(&mut self.world);
        }
    }

    /// The oldest record not yet taken.
    pub fn take_record(&mut self) -> Option<Record> {
        self.world.get_resource_mut::<Outbox>()?.records.pop_front()
    }

    pub fn has_ended(&self) -> bool {
        self.world.resource::<Referee>().finished
    }

    /// `plan` is the same brain's game without physics.
    pub fn verdict(&self, plan: Option<&Game>) -> Verdict {
        Verdict::new(
            &self.mission,
            self.world.resource(),
            *self.world.resource(),
            plan,
        )
    }
}
