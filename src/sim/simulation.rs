//! One run: the world, the schedule, and the order of a tick.

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, SingleThreadedExecutor};
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;

use super::publish::Outbox;
use super::referee::Referee;
use super::tick::Phase::{Control, Deduce, Physics, Publish, Sense};
use super::tick::Ticks;
use super::verdict::Testimony;
use super::{
    Mission, Verdict, Yardstick, body, operator, physics, pilot, publish, referee, sensors,
};
use crate::arena::Game;
use crate::robot::Pilot;
use crate::robot::parts::Sensor;
use crate::telemetry::Record;

/// Each run has a world of its own, so nothing is left over from the last.
pub(crate) struct Simulation {
    world: World,
    schedule: SyncCell<Schedule>,
    mission: Mission,
    sensors: Vec<Sensor>,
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
        let is_ours = matches!(pilot, Pilot::Brain(_));
        let sensors = if is_ours {
            Sensor::light_pair(&mission.robot).into()
        } else {
            mission.parts.sensors_on(&mission.robot)
        };
        let entities = sensors::install(&mut world, &mut schedule, robot, mission, &sensors);
        operator::install(&mut world, &mut schedule, mission);
        if !is_ours {
            operator::install_script(&mut world, &mut schedule, mission, &sensors, &entities);
        }
        referee::install(&mut world, &mut schedule, mission, &pilot);
        pilot::install(&mut world, &mut schedule, robot, mission, pilot);
        Self {
            world,
            schedule: SyncCell::new(schedule),
            mission: mission.clone(),
            sensors,
        }
    }

    /// Makes records of the run, which costs time.
    pub fn with_records(mut self) -> Self {
        publish::install(
            &mut self.world,
            self.schedule.get(),
            &self.mission,
            &self.sensors,
        );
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
            let driver = pilot::dismiss(&mut self.world);
            self.world.insert_resource(Testimony {
                hints: driver
                    .as_ref()
                    .map(|driver| driver.hints())
                    .unwrap_or_default(),
                lost_step: driver.is_some_and(|driver| driver.lost_step()),
            });
        }
    }

    /// The oldest record not yet taken.
    pub fn take_record(&mut self) -> Option<Record> {
        self.world.get_resource_mut::<Outbox>()?.records.pop_front()
    }

    pub fn has_ended(&self) -> bool {
        self.world.resource::<Referee>().finished
    }

    /// The game as the referee has it.
    pub fn game(&self) -> &Game {
        &self.world.resource::<Referee>().game
    }

    pub fn verdict(&self, yardstick: Yardstick) -> Verdict {
        Verdict::new(&self.mission, &self.world, yardstick)
    }
}
