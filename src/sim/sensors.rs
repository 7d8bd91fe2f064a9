//! What the robot can sense: encoders, two light sensors, and key presses from a remote control.

use std::f64::consts::TAU;

use bevy::prelude::*;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::body::Chassis;
use super::conditions::{SeedStream, generator};
use super::referee::Referee;
use super::tick::{Output, Phase, Readings, Ticks};
use super::{Fault, Mission};
use crate::arena::Size;
use crate::robot::{Grid, RobotSpec};

const FULL_SCALE: f64 = 1023.0;
const ON_BLACK: f64 = 60.0;
const ON_WHITE: f64 = 960.0;
/// A light sensor averages over a patch of floor this wide.
const SPOT_MM: f64 = 6.0;
/// How long the person with the remote control takes to answer.
const KEY_DELAY_MS: u64 = 300;

#[derive(Component)]
struct Encoders {
    ticks_per_radian: f64,
}

#[derive(Component)]
struct LightSensors {
    robot: RobotSpec,
    grid: Grid,
    size: Size,
    noise: f64,
    rng: ChaCha8Rng,
}

#[derive(Component)]
struct RemoteControl {
    loss: f64,
    rng: ChaCha8Rng,
    pressed_at_ms: Option<u64>,
}

pub(super) fn install(
    world: &mut World,
    schedule: &mut Schedule,
    robot: Entity,
    mission: &Mission,
) {
    let mut robot = world.entity_mut(robot);
    robot.insert((
        Readings::default(),
        LightSensors {
            robot: mission.robot,
            grid: mission.grid,
            size: mission.board.size,
            noise: mission.conditions.get(Fault::LightNoise) * FULL_SCALE,
            rng: generator(mission.seed, SeedStream::Light),
        },
        RemoteControl {
            loss: mission.conditions.get(Fault::IrLoss),
            rng: generator(mission.seed, SeedStream::RemoteControl),
            pressed_at_ms: None,
        },
    ));
    if mission.robot.has_encoders() {
        robot.insert(Encoders {
            ticks_per_radian: mission.robot.ticks_per_rev / TAU,
        });
    }
    schedule.add_systems(
        (count_ticks, read_floor, receive_key)
            .chain()
            .in_set(Phase::Sense),
    );
}

fn count_ticks(robot: Single<(&Chassis, Option<&Encoders>, &mut Readings)>, clock: Res<Ticks>) {
    let (chassis, encoders, mut readings) = robot.into_inner();
    readings.0.t_ms = clock.milliseconds();
    readings.0.encoders = encoders.map(|encoders| {
        chassis
            .wheel_radians
            .map(|radians| (radians * encoders.ticks_per_radian).round() as i64)
    });
}

fn read_floor(robot: Single<(&Chassis, &mut LightSensors, &mut Readings)>) {
    let (chassis, mut sensors, mut readings) = robot.into_inner();
    let noise = if sensors.noise > 0.0 {
        two_gaussians(&mut sensors.rng)
    } else {
        [0.0; 2]
    };
    readings.0.light = [0, 1].map(|side| {
        let white = whiteness(
            sensors.grid,
            sensors.size,
            sensors.robot.light_sensor_at(chassis.pose, side),
        );
        let level = ON_BLACK + (ON_WHITE - ON_BLACK) * white + sensors.noise * noise[side];
        level.round().clamp(0.0, FULL_SCALE) as u16
    });
}

fn receive_key(
    robot: Single<(&Output, &mut RemoteControl, &mut Readings)>,
    referee: Res<Referee>,
    clock: Res<Ticks>,
) {
    let (output, mut remote, mut readings) = robot.into_inner();
    let now = clock.milliseconds();
    if output.commands.ask {
        remote.pressed_at_ms.get_or_insert(now + KEY_DELAY_MS);
    }
    let pressed = remote.pressed_at_ms.take_if(|at| now >= *at).is_some();
    let received = pressed && remote.rng.random::<f64>() >= remote.loss;
    readings.0.key = received.then(|| referee.game.percept());
}

/// The share of a sensor's spot that lies on a line. Lines run round the rim, and no further.
fn whiteness(grid: Grid, size: Size, (x, y): (f64, f64)) -> f64 {
    let half_line = grid.line_mm / 2.0;
    let covered = |mm: f64, from: f64, to: f64| {
        ((mm + SPOT_MM / 2.0).min(to) - (mm - SPOT_MM / 2.0).max(from)).max(0.0) / SPOT_MM
    };
    let [(on_x, inside_x), (on_y, inside_y)] =
        [(x, size.columns), (y, size.rows)].map(|(mm, squares)| {
            let far_rim = (f64::from(squares) - 0.5) * grid.square_mm;
            let inside = covered(mm, -grid.square_mm / 2.0 - half_line, far_rim + half_line);
            (
                covered(grid.past_line(mm), -half_line, half_line).min(inside),
                inside,
            )
        });
    on_x * inside_y + on_y * inside_x - on_x * on_y
}

/// The Box-Muller transform.
fn two_gaussians(rng: &mut ChaCha8Rng) -> [f64; 2] {
    let radius = (-2.0 * (1.0 - rng.random::<f32>()).ln()).sqrt();
    let (sin, cos) = (std::f32::consts::TAU * rng.random::<f32>()).sin_cos();
    [radius * sin, radius * cos].map(f64::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_lie_between_squares_and_stop_at_the_rim() {
        for (point, expected) in [
            ((0.0, 0.0), 0.0),
            ((150.0, 0.0), 1.0),
            ((300.0, 450.0 + 9.5), 0.5),
            ((150.0 - 9.5, 150.0 - 9.5), 0.75),
            ((-150.0, 20.0), 1.0),
            ((1050.0, 900.0), 1.0),
            ((1350.0, 900.0), 0.0),
            ((150.0, -200.0), 0.0),
        ] {
            assert_eq!(
                whiteness(Grid::default(), Size::STANDARD, point),
                expected,
                "{point:?}"
            );
        }
    }

    #[test]
    fn noise_has_unit_variance() {
        let mut rng = generator(1, SeedStream::Light);
        let squares: f64 = (0..10_000)
            .flat_map(|_| two_gaussians(&mut rng))
            .map(|z| z * z)
            .sum();
        assert!((squares / 20_000.0 - 1.0).abs() < 0.04);
    }
}
