//! One run: the world, its schedules, and the order of a tick.

use std::borrow::BorrowMut;

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, SingleThreadedExecutor};
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;

use super::body::Chassis;
use super::pilot::UserDriver;
use super::placing::first_pose;
use super::publish::Outbox;
use super::referee::Referee;
use super::rink::{Berth, Rink};
use super::tick::Phase::{Control, Deduce, Publish, Sense};
use super::tick::{Output, Ticks};
use super::verdict::Testimony;
use super::{Mission, Verdict, operator, pilot, publish, referee, sensors};
use crate::arena::Game;
use crate::chip::Inspection;
use crate::robot::parts::Sensor;
use crate::robot::{Body, Driver, Pilot};
use crate::task::Yardstick;
use crate::telemetry::Record;

/// Each run has a world of its own, so nothing is left over from the last. Only its body is on a [`Rink`].
pub(crate) struct Simulation {
    world: World,
    before_physics: SyncCell<Schedule>,
    after_physics: SyncCell<Schedule>,
    robot: Entity,
    /// From its first tick to its last, which must all be on one rink.
    berth: Option<Berth>,
    mission: Mission,
    sensors: Vec<Sensor>,
    /// Of a user's program, as the run ended.
    last_look: Inspection,
}

fn look_into(driver: &mut dyn Driver) -> Inspection {
    Inspection {
        place: driver.place(),
        globals: driver.chip().map_or_else(Vec::new, |chip| chip.globals()),
    }
}

fn schedule() -> Schedule {
    let mut schedule = Schedule::default();
    schedule
        .set_executor(SingleThreadedExecutor::new())
        .set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..default()
        })
        .configure_sets((Sense, Deduce, Control, Publish).chain());
    schedule
}

/// Advances each run by 10 ms. None may have ended, and all take as many physics steps as the first.
///
/// It waits for a user's program to answer.
pub(crate) fn tick_together(rink: &mut Rink, runs: &mut [impl BorrowMut<Simulation>]) {
    let Some(steps) = runs.first().map(|run| run.borrow().mission.physics_steps) else {
        return;
    };
    for run in runs.iter_mut().map(BorrowMut::borrow_mut) {
        let berth = run.berth.get_or_insert_with(|| rink.admit(&run.mission));
        run.before_physics.get().run(&mut run.world);
        operator::handle(&mut run.world, run.robot, rink, berth, &run.mission);
    }

    let mut physics = rink.physics();
    for run in runs.iter_mut().map(BorrowMut::borrow_mut) {
        if let (Some(berth), Some(output)) = (&mut run.berth, run.world.get::<Output>(run.robot)) {
            berth.motors.decays = output.decays.unwrap_or(berth.motors.decays);
            let seconds = run.world.resource::<Ticks>().seconds();
            physics.power(berth, output.commands.motors.map(f64::from), seconds);
        }
    }
    physics.step(steps);
    for run in runs.iter_mut().map(BorrowMut::borrow_mut) {
        if let (Some(berth), Some(mut chassis)) =
            (&mut run.berth, run.world.get_mut::<Chassis>(run.robot))
        {
            physics.follow(berth, &mut chassis);
        }
        run.world.resource_mut::<Ticks>().0 += 1;
    }

    for run in runs.iter_mut().map(BorrowMut::borrow_mut) {
        run.after_physics.get().run(&mut run.world);
        if run.has_ended() {
            run.wind_up(rink);
        }
    }
}

impl Simulation {
    pub fn new(mission: &Mission, pilot: Pilot) -> Self {
        let mut world = World::new();
        world.init_resource::<Ticks>();
        let (mut schedule, mut after_physics) = (schedule(), schedule());
        let pose = first_pose(mission);
        let robot = world.spawn(Chassis(Body { pose, ..default() })).id();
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
        referee::install(&mut world, &mut after_physics, mission, &pilot);
        pilot::install(&mut world, &mut schedule, robot, mission, pilot);
        Self {
            world,
            before_physics: SyncCell::new(schedule),
            after_physics: SyncCell::new(after_physics),
            robot,
            berth: None,
            mission: mission.clone(),
            sensors,
            last_look: Inspection::default(),
        }
    }

    /// Makes records of the run, which costs time.
    pub fn with_records(mut self) -> Self {
        publish::install(
            &mut self.world,
            self.after_physics.get(),
            &self.mission,
            &self.sensors,
        );
        self
    }

    pub fn mission(&self) -> &Mission {
        &self.mission
    }

    fn wind_up(&mut self, rink: &mut Rink) {
        self.berth
            .take()
            .into_iter()
            .for_each(|berth| rink.release(berth));
        // A user's program ends with its run, and frees its port.
        if let Some(mut driver) = pilot::dismiss(&mut self.world) {
            let (hints, warnings) = (driver.hints(), driver.warnings());
            self.last_look = look_into(&mut *driver);
            self.world.insert_resource(Testimony {
                hints,
                warnings,
                place: self.last_look.place.clone(),
                lost_step: driver.lost_step(),
            });
        }
    }

    /// Where a user's program is, and what it holds. This may end it, so the run must go no further.
    pub fn inspect(&mut self) -> Inspection {
        match self.world.get_mut::<UserDriver>(self.robot) {
            Some(mut driver) => look_into(driver.get()),
            None => self.last_look.clone(),
        }
    }

    /// The oldest record not yet taken.
    pub fn take_record(&mut self) -> Option<Record> {
        self.world.get_resource_mut::<Outbox>()?.records.pop_front()
    }

    pub fn has_ended(&self) -> bool {
        self.world.resource::<Referee>().finished
    }

    /// The game as the referee has it, if the task has a board.
    pub fn game(&self) -> Option<&Game> {
        self.world.resource::<Referee>().judge.game()
    }

    pub fn verdict(&self, yardstick: Yardstick) -> Verdict {
        Verdict::new(&self.mission, &self.world, yardstick)
    }
}
