//! The person beside the board, who gives the percepts and follows the robot file's script.

mod hands;
mod stroke;

use std::collections::BTreeMap;

use bevy::prelude::*;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::conditions::{SeedStream, generator};
use super::referee::Referee;
use super::sensors::{Sensing, read_sensors};
use super::tick::{Output, Phase, Reading, Readings, Ticks};
use super::{Fault, Mission};
use crate::arena::{Percept, Square};
use crate::robot::Delivery;
use crate::robot::parts::{Channel, Rule, Sensor, SensorKind, Trigger};
use hands::Hands;
pub(super) use hands::handle;

const REACTION_MS: u64 = 300;
/// A robot that has been still for this long has stopped, and is not merely changing direction.
const STOPPED_MS: u64 = 100;
/// A robot that has not stirred this long after a remote's key has missed it.
const PRESS_AGAIN_MS: u64 = 2000;
const FLASH_MS: u64 = 150;

/// Answers a program that asks in our own protocols.
#[derive(Resource)]
struct RemoteControl {
    loss: f64,
    rng: ChaCha8Rng,
    pressed_at_ms: Option<u64>,
}

#[derive(Resource)]
struct Script {
    cues: Vec<Cue>,
    /// The buttons and receivers, with when each is let go or goes dark.
    worked: Vec<(Sensor, Entity, u64)>,
    given: BTreeMap<Square, Percept>,
}

struct Cue {
    rule: Rule,
    due_ms: Option<u64>,
    acted_ms: Option<u64>,
    /// What it last matched.
    heard: Option<Vec<u8>>,
    /// It is due, and has carried the robot. The rest follows once that is set down.
    has_carried: bool,
}

pub(super) fn install(world: &mut World, schedule: &mut Schedule, mission: &Mission) {
    world.insert_resource(RemoteControl {
        loss: mission.conditions.get(Fault::IrLoss),
        rng: generator(mission.seed, SeedStream::Remote),
        pressed_at_ms: None,
    });
    schedule.add_systems(answer_asking.after(read_sensors).in_set(Phase::Sense));
}

/// For a user's own motor code. Our controller needs no script, and would be upset by one.
pub(super) fn install_script(
    world: &mut World,
    schedule: &mut Schedule,
    mission: &Mission,
    sensors: &[Sensor],
    entities: &[Entity],
) {
    let cue = |rule: &Rule| Cue {
        due_ms: match rule.trigger {
            Trigger::AtSeconds(seconds) => Some((seconds * 1000.0) as u64 + REACTION_MS),
            _ => None,
        },
        rule: rule.clone(),
        acted_ms: None,
        heard: None,
        has_carried: false,
    };
    let is_worked = |sensor: &Sensor| {
        matches!(
            sensor.kind,
            SensorKind::Button { .. } | SensorKind::IrReceiver { .. }
        )
    };
    let worked = sensors
        .iter()
        .zip(entities)
        .filter(|(sensor, _)| is_worked(sensor));
    world.init_resource::<Hands>();
    world.insert_resource(Script {
        cues: mission.parts.operator.iter().map(cue).collect(),
        worked: worked
            .map(|(sensor, &entity)| (sensor.clone(), entity, 0))
            .collect(),
        given: BTreeMap::new(),
    });
    schedule.add_systems(
        (notice, act)
            .chain()
            .after(answer_asking)
            .in_set(Phase::Sense),
    );
}

impl RemoteControl {
    fn gets_through(&mut self) -> bool {
        self.rng.random::<f64>() >= self.loss
    }
}

fn answer_asking(
    robot: Single<(&Output, &mut Readings)>,
    mut remote: ResMut<RemoteControl>,
    referee: Res<Referee>,
    clock: Res<Ticks>,
) {
    let (output, mut readings) = robot.into_inner();
    let now = clock.milliseconds();
    if output.commands.ask {
        remote.pressed_at_ms.get_or_insert(now + REACTION_MS);
    }
    let received = remote.pressed_at_ms.take_if(|at| now >= *at).is_some() && remote.gets_through();
    readings.sensors.key = received.then(|| referee.sensed().1);
}

fn notice(
    output: Single<&Output>,
    mut script: ResMut<Script>,
    mut referee: ResMut<Referee>,
    clock: Res<Ticks>,
) {
    let (now, script) = (clock.milliseconds(), &mut *script);
    let (still_since, (square, percept)) = (referee.evidence.still_since_ms, referee.sensed());
    let is_told = script.given.get(&square) == Some(&percept);
    let has_stopped = now >= still_since + STOPPED_MS;
    let (mut shoots, mut asks) = (false, false);
    for cue in &mut script.cues {
        let is_triggered = match &cue.rule.trigger {
            Trigger::AtSeconds(_) => false,
            Trigger::Hears(pattern) => {
                let heard = (output.commands.said.iter()).find(|text| pattern.is_match(text));
                cue.heard = heard.cloned().or(cue.heard.take());
                heard.is_some()
            }
            Trigger::Resting if !has_stopped => {
                cue.due_ms = cue.due_ms.filter(|_| cue.has_carried);
                false
            }
            Trigger::Resting => match cue.acted_ms.filter(|&acted| acted >= still_since) {
                None => !is_told,
                // Light is all that can be missed, and all that can be sent twice without harm.
                Some(acted) => cue.sends_light() && now >= acted + PRESS_AGAIN_MS,
            },
        };
        if is_triggered && cue.due_ms.is_none() {
            cue.due_ms = Some(now + REACTION_MS);
            // The arrow goes the way that the robot faces as it says so, however soon it turns.
            shoots |= cue.rule.shoot && matches!(cue.rule.trigger, Trigger::Hears(_));
            asks |= cue.rule.send_percept.is_some();
        }
    }
    if shoots {
        referee.shoot();
    }
    if asks {
        referee.evidence.note_asking();
    }
}

fn act(
    mut readings: Single<&mut Readings>,
    (mut sensors, mut sensing): (Query<&mut Reading>, Query<&mut Sensing>),
    (mut script, mut remote): (ResMut<Script>, ResMut<RemoteControl>),
    (mut referee, mut hands, clock): (ResMut<Referee>, ResMut<Hands>, Res<Ticks>),
) {
    let (now, script) = (clock.milliseconds(), &mut *script);
    if matches!(*hands, Hands::Free) && script.cues.iter().any(|cue| cue.has_carried) {
        script.forget_percepts();
    }
    for cue in &mut script.cues {
        if !cue.can_act(now, &hands) {
            continue;
        }
        if cue.rule.carry && !std::mem::replace(&mut cue.has_carried, true) {
            *hands = Hands::ToCarry;
            continue;
        }
        (cue.due_ms, cue.acted_ms, cue.has_carried) = (None, Some(now), false);
        let rule = &cue.rule;
        if rule.shoot {
            referee.shoot();
        }
        let ((square, percept), mut flashes) = (referee.sensed(), false);
        let text = rule.send.iter().map(|text| text.clone().into_bytes());
        readings
            .deliveries
            .extend(text.map(|bytes| cue.posted(bytes)));
        if let Some(form) = &rule.send_percept {
            let delivery = match form.bytes(percept) {
                Some(bytes) => Some(cue.posted(bytes)),
                None => remote
                    .gets_through()
                    .then_some(Delivery::RemoteKey(percept)),
            };
            flashes = matches!(delivery, Some(Delivery::RemoteKey(_)));
            script.given.insert(square, percept);
            readings.sensors.key = readings
                .sensors
                .key
                .or(delivery.is_some().then_some(percept));
            readings.deliveries.extend(delivery);
        }
        for (sensor, _, until_ms) in &mut script.worked {
            match (&rule.press, sensor.kind) {
                (Some((name, hold_ms)), _) if *name == sensor.name => *until_ms = now + hold_ms,
                (_, SensorKind::IrReceiver { .. }) if flashes => *until_ms = now + FLASH_MS,
                _ => {}
            }
        }
        if let Some((name, hold_ms)) = &rule.press {
            (sensing.iter_mut()).for_each(|mut sensing| sensing.cover(name, now + hold_ms));
        }
        if let Some(for_ms) = rule.sweep_ms {
            *hands = Hands::ToSweep { for_ms };
        }
        if rule.done {
            referee.judge.stop();
        }
    }
    for &(_, entity, until_ms) in &script.worked {
        if let Ok(mut reading) = sensors.get_mut(entity) {
            reading.set(f64::from(now < until_ms), &mut readings);
        }
    }
}

impl Cue {
    /// Busy hands hold up the rules that need them, and those that were due when they began.
    fn can_act(&self, now: u64, hands: &Hands) -> bool {
        let needs_hands = self.rule.carry || self.rule.sweep_ms.is_some();
        let is_held_up =
            |due| (hands.busy_since(now)).is_some_and(|since| needs_hands || due <= since);
        (self.due_ms).is_some_and(|due| now >= due && !is_held_up(due))
    }

    /// An answer goes to the serial port that asked.
    fn posted(&self, bytes: Vec<u8>) -> Delivery {
        match (self.rule.channel, self.heard.clone()) {
            (Channel::Serial, Some(to)) => Delivery::Answer { to, bytes },
            (channel, _) => Delivery::Bytes(channel, bytes),
        }
    }

    fn sends_light(&self) -> bool {
        (self.rule.send_percept.as_ref())
            .is_some_and(|form| form.bytes(Percept::default()).is_none())
    }
}

impl Script {
    /// A robot that starts again is owed each percept again.
    fn forget_percepts(&mut self) {
        self.given.clear();
        for cue in &mut self.cues {
            cue.acted_ms = cue.acted_ms.filter(|_| cue.rule.send_percept.is_none());
        }
    }
}
