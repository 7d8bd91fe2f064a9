//! Turns each tick into records: the truth, and the telemetry that a real robot would print.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::body::Chassis;
use super::pilot::UserDriver;
use super::referee::{self, Referee};
use super::tick::{Output, Phase, Readings, Ticks};
use super::{Fault, Mission};
use crate::arena::Square;
use crate::robot::parts::Sensor;
use crate::robot::{Grid, Pose, Sensors};
use crate::task::Yardstick;
use crate::telemetry::{Event, Field, Outfit, PoseSource, Record, Sample};

/// Fifty lines a second fit through 115,200 baud.
const TICKS_PER_SAMPLE: u64 = 2;
const TICKS_PER_LOOK_AT_PINS: u64 = 5;
const FULL_BATTERY_VOLTS: f64 = 6.0;

#[derive(Resource)]
pub(super) struct Outbox {
    pub records: VecDeque<Record>,
    /// The time of the tick that is being told.
    seconds: f64,
    grid: Grid,
    volts: f64,
    /// The names of the sensors, but for the two that every sample has.
    sensor_names: Vec<Option<String>>,
    /// How much of the game has been told already.
    squares_told: usize,
    shots_told: usize,
    gold_told: bool,
}

impl Outbox {
    fn send(&mut self, event: Event) {
        let t = self.seconds;
        self.records.push_back(Record { t, event });
    }
}

pub(super) fn install(
    world: &mut World,
    schedule: &mut Schedule,
    mission: &Mission,
    sensors: &[Sensor],
) {
    let mut outbox = Outbox {
        records: VecDeque::new(),
        seconds: 0.0,
        grid: mission.grid,
        volts: (FULL_BATTERY_VOLTS * mission.conditions.get(Fault::Battery) * 100.0).round()
            / 100.0,
        sensor_names: sensors
            .iter()
            .map(|sensor| Some(sensor.name.clone()).filter(|name| Field::named(name).is_none()))
            .collect(),
        squares_told: 1,
        shots_told: 0,
        gold_told: false,
    };
    outbox.send(Event::Setup(Box::new(mission.setup())));
    outbox.send(Event::Outfit(Box::new(Outfit {
        task: mission.task.clone(),
        sensors: sensors.into(),
    })));
    outbox.send(Event::Entered(Square::HOME));
    for chassis in world.query::<&Chassis>().iter(world) {
        outbox.send(Event::Truth(chassis.0));
    }
    world.insert_resource(outbox);
    schedule.add_systems(
        (publish_robot, publish_pins, publish_game, publish_end)
            .chain()
            .after(referee::watch)
            .in_set(Phase::Publish),
    );
}

fn publish_robot(
    robot: Single<(&Chassis, &Readings, &Output)>,
    referee: Res<Referee>,
    clock: Res<Ticks>,
    mut outbox: ResMut<Outbox>,
) {
    let (chassis, Readings { sensors, .. }, output) = *robot;
    outbox.seconds = clock.seconds();
    if let Some(percept) = sensors.key {
        outbox.send(Event::Sensed {
            square: referee.sensed().0,
            percept,
        });
    }
    for reason in &output.thought.reasons {
        outbox.send(Event::Reason(reason.clone()));
    }
    if let Some(side) = referee.evidence.touches.fresh_side {
        outbox.send(Event::Reason(format!("Its {side} touches a wall.")));
    }
    for line in &output.commands.printed {
        outbox.send(Event::Printed(line.clone()));
    }
    for line in &output.commands.log {
        outbox.send(Event::Log(line.clone()));
    }
    // Any line of a driver's may hold a field that no other does.
    let newsworthy =
        sensors.key.is_some() || output.commands.shoot.is_some() || output.estimate.is_none();
    if clock.0 % TICKS_PER_SAMPLE == 1 || newsworthy || referee.finished {
        let mut sample = sample(sensors, output, &outbox);
        // A replay must also know of a shot that only the operator heard.
        let shot = (referee.judge.game()).filter(|game| game.shots.len() > outbox.shots_told);
        sample.shoot = output.commands.shoot.or(shot.map(|game| game.facing));
        if let [Some(x), Some(y), Some(h)] =
            [Field::X, Field::Y, Field::H].map(|field| sample.get(field))
        {
            outbox.send(Event::Pose {
                pose: Pose { x, y, h },
                source: PoseSource::Reported,
            });
        }
        outbox.send(Event::Sample(Box::new(sample)));
        outbox.send(Event::Truth(chassis.0));
    }
}

fn publish_pins(
    mut drivers: Query<&mut UserDriver>,
    clock: Res<Ticks>,
    mut outbox: ResMut<Outbox>,
) {
    if clock.0 % TICKS_PER_LOOK_AT_PINS == 1
        && let Ok(mut driver) = drivers.single_mut()
        && let Some(chip) = driver.get().chip()
    {
        let rough = |level: Option<u16>| level.map(|level| (level >> 8) as u8);
        outbox.send(Event::Pins(chip.levels().into_iter().map(rough).collect()));
    }
}

fn publish_game(referee: Res<Referee>, mut outbox: ResMut<Outbox>) {
    let Some(game) = referee.judge.game() else {
        return;
    };
    if std::mem::replace(&mut outbox.shots_told, game.shots.len()) < game.shots.len() {
        outbox.send(Event::Shot {
            from: game.at,
            direction: game.facing,
            killed: Some(game.wumpus_dead),
        });
    }
    if std::mem::replace(&mut outbox.squares_told, game.squares.len()) < game.squares.len() {
        outbox.send(Event::Entered(game.at));
    }
    if !std::mem::replace(&mut outbox.gold_told, game.has_gold) && game.has_gold {
        outbox.send(Event::GoldTaken);
    }
}

fn publish_end(referee: Res<Referee>, mut outbox: ResMut<Outbox>) {
    if let Some(outcome) = referee.judge.outcome().filter(|_| referee.finished) {
        let score = referee.score();
        let account = (referee.judge).account(&referee.evidence, referee.pose, Yardstick::Nothing);
        let cause = account.cause;
        outbox.send(Event::Ended {
            outcome,
            score,
            cause,
        });
    }
}

fn sample(sensors: &Sensors, output: &Output, outbox: &Outbox) -> Sample {
    let mut sample = Sample::default();
    if let Some(percept) = sensors.key {
        sample.set(Field::Percept, f64::from(percept.0));
    }
    if let Some(estimate) = output.estimate {
        let (pose, square) = (estimate.rounded(), outbox.grid.square_at(estimate));
        let beliefs = [
            pose.x,
            pose.y,
            pose.h,
            f64::from(square.x),
            f64::from(square.y),
        ];
        for (field, value) in [Field::X, Field::Y, Field::H, Field::Cx, Field::Cy]
            .into_iter()
            .zip(beliefs)
        {
            sample.set(field, value);
        }
        sample.set_named("batt", outbox.volts);
    }
    for (name, reading) in outbox.sensor_names.iter().zip(sensors.readings) {
        sample
            .extra
            .extend(name.clone().map(|name| (name, reading)));
    }
    for (name, value) in &output.commands.fields {
        if outbox
            .sensor_names
            .iter()
            .flatten()
            .any(|sensor| sensor == name)
        {
            sample.set_named(&format!("{name}_printed"), *value);
        } else {
            sample.set_named(name, *value);
        }
    }
    sample.set(Field::T, sensors.t_ms as f64);
    for (side, [ticks, motor, light]) in [
        [Field::L, Field::Ml, Field::Ll],
        [Field::R, Field::Mr, Field::Lr],
    ]
    .into_iter()
    .enumerate()
    {
        if let Some(counts) = sensors.encoders {
            sample.set(ticks, counts[side] as f64);
        }
        sample.set(motor, f64::from(output.commands.motors[side]));
        sample.set(light, f64::from(sensors.light[side]));
    }
    sample
}
