//! What the robot can sense. Each sensor is an entity, with its reading.

use std::f64::consts::TAU;

use bevy::prelude::*;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::body::{Chassis, Jumped};
use super::conditions::{SeedStream, generator};
use super::tick::{Output, Phase, Reading, Readings, Ticks};
use super::{Fault, Mission};
use crate::arena::Size;
use crate::robot::parts::{Day, Fitting, Sense, Sensor, Servo, Surroundings, two_gaussians};
use crate::robot::{Grid, Pose, Walls};
use crate::task::AnyTask;

const FULL_SCALE: f64 = 1023.0;

#[derive(Component)]
pub(super) struct Sensing {
    sensor: Sensor,
    sense: Box<dyn Sense>,
    /// By its servo.
    turn_deg: f64,
    covered_until_ms: u64,
}

impl Sensing {
    /// The operator holds a hand before the sensor of this name.
    pub fn cover(&mut self, name: &str, until_ms: u64) {
        if self.sensor.name == name {
            self.covered_until_ms = until_ms;
        }
    }
}

/// The names of a servo's command and of its angle, and the share of a full battery that turns it.
#[derive(Component)]
struct Turning([String; 2], f64);

#[derive(Component)]
struct Encoders {
    ticks_per_radian: f64,
}

#[derive(Resource)]
pub(super) struct Lighting {
    task: AnyTask,
    grid: Grid,
    size: Size,
    noise: f64,
    rng: ChaCha8Rng,
}

/// Returns the sensors' entities, in the order of `sensors`.
pub(super) fn install(
    world: &mut World,
    schedule: &mut Schedule,
    robot: Entity,
    mission: &Mission,
    sensors: &[Sensor],
) -> Vec<Entity> {
    let mut readings = Readings::default();
    readings.sensors.daylight = mission.conditions.get(Fault::Daylight);
    world.entity_mut(robot).insert(readings);
    if mission.robot.has_encoders() {
        let ticks_per_radian = mission.robot.ticks_per_rev / TAU;
        world
            .entity_mut(robot)
            .insert(Encoders { ticks_per_radian });
    }
    world.insert_resource(Lighting {
        task: mission.task.clone(),
        grid: mission.grid,
        size: mission.board.size,
        noise: mission.conditions.get(Fault::LightNoise) * FULL_SCALE,
        rng: generator(mission.seed, SeedStream::Light),
    });
    let conditions = &mission.conditions;
    let slope = conditions.get(Fault::TiltDeg).to_radians().sin();
    let (north, east) = conditions.downhill.sin_cos();
    let mut gains = generator(mission.seed, SeedStream::Gains);
    let mut spawn = |(index, sensor): (usize, &Sensor)| {
        let spread = conditions.get(Fault::SensorSpread) * (2.0 * gains.random::<f64>() - 1.0);
        let mut entity = world.spawn(Reading { index, value: 0.0 });
        if let Some(sense) = sensor.kind.sense(Fitting {
            sensor,
            sensors,
            index,
            hull: mission.robot.hull(),
            day: Day {
                shine: conditions.get(Fault::WallShine) * (1.0 + spread),
                range_error: conditions.get(Fault::RangeError),
                range_noise: conditions.get(Fault::RangeNoise),
                echo_loss: conditions.get(Fault::EchoLoss),
                battery: conditions.get(Fault::Battery),
            },
            gain: conditions.get(Fault::Contrast) * (1.0 + spread),
            slope: [slope * east, slope * north],
            rng: generator(mission.seed, SeedStream::Parts),
        }) {
            entity.insert(Sensing {
                sensor: sensor.clone(),
                sense,
                turn_deg: 0.0,
                covered_until_ms: 0,
            });
        }
        if let Some(fields) = sensor.aim_field().zip(sensor.turn_field()) {
            entity.insert(Turning(fields.into(), conditions.get(Fault::Battery)));
        }
        entity.id()
    };
    schedule.add_systems((count_ticks, read_sensors).chain().in_set(Phase::Sense));
    if sensors.iter().any(|sensor| sensor.servo.is_some()) {
        schedule.add_systems(turn_servos.after(Phase::Control));
    }
    sensors.iter().enumerate().map(&mut spawn).collect()
}

fn count_ticks(robot: Single<(&Chassis, Option<&Encoders>, &mut Readings)>, clock: Res<Ticks>) {
    let (chassis, encoders, mut readings) = robot.into_inner();
    readings.sensors.t_ms = clock.milliseconds();
    let count = |encoders: &Encoders| {
        chassis
            .wheel_radians
            .map(|radians| (radians * encoders.ticks_per_radian).round() as i64)
    };
    readings.sensors.encoders = encoders.map(count);
}

pub(super) fn read_sensors(
    robot: Single<(&Chassis, Has<Jumped>, &mut Readings)>,
    mut sensors: Query<(&mut Sensing, &mut Reading)>,
    mut lighting: ResMut<Lighting>,
) {
    let (chassis, has_jumped, mut readings) = robot.into_inner();
    let (mut spare_noise, mut sees_line) = (None, false);
    for (sensing, mut reading) in &mut sensors {
        let sensing = sensing.into_inner();
        let mut around = Around {
            pose: chassis.pose,
            has_jumped,
            sensor: &sensing.sensor,
            turn_deg: sensing.turn_deg,
            is_covered: readings.sensors.t_ms < sensing.covered_until_ms,
            lighting: &mut lighting,
            spare_noise: &mut spare_noise,
            sees_line: &mut sees_line,
        };
        let value = sensing.sense.read(&mut around, &mut readings.sensors);
        reading.set(value, &mut readings);
    }
    readings.is_over_a_line = sees_line;
}

/// A servo with no command stays where it is. Its angle takes the command's place, to be recorded.
fn turn_servos(mut output: Single<&mut Output>, mut servos: Query<(&mut Sensing, &Turning)>) {
    let fields = &mut output.commands.fields;
    for (mut sensing, Turning([aim, turn], battery)) in &mut servos {
        if let Some(&(_, aim_deg)) = fields.iter().find(|(name, _)| name == aim) {
            sensing.turn_deg = Servo::turned(sensing.turn_deg, aim_deg, *battery);
        }
        fields.retain(|(name, _)| name != aim && name != turn);
        fields.push((turn.clone(), (sensing.turn_deg * 10.0).round() / 10.0 + 0.0));
    }
}

/// The world, for one sensor.
struct Around<'a> {
    pose: Pose,
    has_jumped: bool,
    sensor: &'a Sensor,
    turn_deg: f64,
    is_covered: bool,
    lighting: &'a mut Lighting,
    /// Noise is drawn in pairs.
    spare_noise: &'a mut Option<f64>,
    sees_line: &'a mut bool,
}

impl Surroundings for Around<'_> {
    fn pose(&self) -> Pose {
        self.pose
    }

    fn mount(&self) -> Pose {
        self.sensor.mount(self.pose, self.turn_deg)
    }

    fn is_covered(&self) -> bool {
        self.is_covered
    }

    fn walls(&self) -> &Walls {
        self.lighting.task.floor().walls()
    }

    fn has_jumped(&self) -> bool {
        self.has_jumped
    }

    fn whiteness(&mut self, spot: (f64, f64)) -> f64 {
        let floor = self.lighting.task.floor();
        let white = floor.whiteness(self.lighting.grid, self.lighting.size, spot);
        *self.sees_line |= (white - floor.background()).abs() > 0.4;
        white
    }

    fn light_noise(&mut self) -> f64 {
        if self.lighting.noise == 0.0 {
            return 0.0;
        }
        let draw = self.spare_noise.take().unwrap_or_else(|| {
            let [first, second] = two_gaussians(&mut self.lighting.rng);
            *self.spare_noise = Some(second);
            first
        });
        self.lighting.noise * draw
    }
}
