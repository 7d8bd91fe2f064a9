//! The robot's program as systems: a brain with our controller, or a user's driver.
//!
//! These systems take the sensor readings and nothing else. The one exception is the final whistle.

use bevy::platform::cell::SyncCell;
use bevy::prelude::*;

use super::Mission;
use super::referee::Referee;
use super::tick::{Output, Phase, Readings};
use crate::mind::Order;
use crate::robot::{Autopilot, Commands, Decay, Driver, Pilot, Thought};

#[derive(Component)]
struct OurController {
    autopilot: SyncCell<Autopilot>,
    /// It looks for white lines, so on a white floor its sensors are turned round.
    sees_negative: bool,
}

/// With what the motors' drivers usually do between pulses.
#[derive(Component)]
pub(super) struct UserDriver(SyncCell<Box<dyn Driver>>, Decay);

impl UserDriver {
    pub fn get(&mut self) -> &mut dyn Driver {
        &mut **self.0.get()
    }
}

pub(super) fn install(
    world: &mut World,
    schedule: &mut Schedule,
    robot: Entity,
    mission: &Mission,
    pilot: Pilot,
) {
    let mut robot = world.entity_mut(robot);
    robot.insert(Output::default());
    match pilot {
        Pilot::Brain(agent) => {
            let autopilot = Autopilot::new(
                agent,
                mission.robot,
                mission.grid,
                mission.rules,
                mission.board.size,
            );
            robot.insert(OurController {
                autopilot: SyncCell::new(autopilot),
                sees_negative: mission.task.floor().background() > 0.5,
            });
            schedule.add_systems((
                deduce.in_set(Phase::Deduce),
                control_motors.in_set(Phase::Control),
            ));
        }
        Pilot::Driver(mut driver) | Pilot::Firmware(mut driver) => {
            driver.expect(&mission.parts.operator);
            let real = mission.conditions.real_robot(mission.robot);
            robot.insert(UserDriver(SyncCell::new(driver), real.drivetrain.driver));
            schedule.add_systems(consult_driver.in_set(Phase::Control));
        }
    }
}

/// Ends the program, and gives a driver back to be asked how it went.
pub(super) fn dismiss(world: &mut World) -> Option<Box<dyn Driver>> {
    let robot = world
        .query_filtered::<Entity, With<Output>>()
        .single(world)
        .ok()?;
    let driver = world
        .entity_mut(robot)
        .remove::<OurController>()
        .take::<UserDriver>()?;
    Some(SyncCell::to_inner(driver.0))
}

fn deduce(robot: Single<(&Readings, &mut OurController, &mut Output)>, referee: Res<Referee>) {
    let (readings, mut brain, mut output) = robot.into_inner();
    let autopilot = brain.autopilot.get();
    output.thought = if referee.judge.outcome().is_none() {
        autopilot.deduce(&readings.sensors)
    } else {
        // The game is won on crossing the line into home; the robot still rolls to a stop.
        Thought {
            begun: autopilot.is_resting().then_some(Order::Stop),
            ..default()
        }
    };
}

fn control_motors(robot: Single<(&Readings, &mut OurController, &mut Output)>) {
    let (readings, mut brain, mut output) = robot.into_inner();
    let mut negative;
    let mut sensors = &readings.sensors;
    if brain.sees_negative {
        negative = readings.sensors;
        negative.light = negative.light.map(|level| 1023 - level);
        sensors = &negative;
    }
    let autopilot = brain.autopilot.get();
    output.commands = autopilot.control(sensors);
    output.estimate = Some(autopilot.pose());
}

fn consult_driver(robot: Single<(&mut Readings, &mut UserDriver, &mut Output)>) {
    let (mut readings, mut driver, mut output) = robot.into_inner();
    if output.commands.done {
        // It may have exited, while the referee waits to see where the robot comes to rest.
        output.commands = Commands {
            motors: output.commands.motors,
            done: true,
            ..default()
        };
        return;
    }
    for delivery in readings.deliveries.drain(..) {
        driver.0.get().deliver(delivery);
    }
    (output.commands, output.thought.begun) = match driver.0.get().step(&readings.sensors) {
        Ok(commands) => {
            let stop = commands.done.then_some(Order::Stop);
            (commands, stop)
        }
        Err(message) => (Commands::default(), Some(Order::Fault(message))),
    };
    let usual = driver.1;
    output.decays = Some(driver.0.get().decays(usual));
}
