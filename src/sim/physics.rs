//! Rapier's set-up and step, and the DC motors that are the robot's only way to move.
//!
//! Rapier's plugin would compare every component with its own copy on each tick. Nothing here is
//! added or moved by hand after the start, so its start-up systems run once and the rest not at all.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_rapier3d::plugin::systems::{init_colliders, init_joints, init_rigid_bodies};
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::{IntegrationParameters, JointAxis};
use bevy_rapier3d::rapier::geometry::{BroadPhaseBvh, BvhOptimizationStrategy};

use super::body::{Chassis, Wheel};
use super::tick::{Output, Phase, Ticks};
use super::{Conditions, Fault, Mission};
use crate::robot::{Effort, GRAVITY_MM_S2, Motor, Pose, RobotSpec, TICK_SECONDS, load};

#[derive(Resource)]
struct Motors {
    motors: [Motor; 2],
    battery: f64,
    /// The torque that a motor loses for each radian a second: the slope of its torque curve.
    damping: f64,
    /// The rotor's inertia as the wheel feels it, over one tick.
    rotor_damping: f64,
    most_torques: [f64; 2],
    jam_at_seconds: [f64; 2],
    /// Each wheel's against the chassis, in radians a second.
    speeds: [f64; 2],
}

/// A damping, or a torque, that nothing overcomes.
const RIGID: f64 = 1e6;

impl Motors {
    fn new(robot: &RobotSpec, conditions: &Conditions) -> Self {
        let (torque, battery) = (robot.torque_nm(), conditions.get(Fault::Battery));
        let damping = torque / robot.free_radians_per_second().max(1e-3);
        let rotor_lag = (robot.motor_lag_seconds() - robot.body_lag_seconds()).max(0.0);
        let strength =
            |side: usize| robot.motor_gains()[side].max(robot.backward_motor_gains()[side]);
        Self {
            motors: Motor::pair(robot),
            battery,
            damping,
            rotor_damping: damping * rotor_lag / TICK_SECONDS,
            most_torques: [0, 1].map(|side| torque * strength(side) * battery.max(1.0)),
            jam_at_seconds: [Fault::JamLeftAt, Fault::JamRightAt]
                .map(|fault| conditions.get(fault)),
            speeds: [0.0; 2],
        }
    }

    /// The target speed, damping and greatest torque of Rapier's velocity motor, for one tick.
    ///
    /// A DC motor's torque falls in a straight line from stall to nothing, and so does that one's.
    /// A geared rotor resists any change of speed, which is a second such line through the present
    /// speed. As inertia of the wheel it would wrongly rock the chassis and resist turning.
    fn setting(&self, side: usize, commands: [f64; 2], seconds: f64) -> [f64; 3] {
        if seconds >= self.jam_at_seconds[side] {
            return [0.0, RIGID, RIGID];
        }
        let (motor, speed) = (&self.motors[side], self.speeds[side]);
        let power = motor.power(commands[side], load(commands), self.battery);
        match motor.effort_over(TICK_SECONDS, power, speed) {
            Effort::Holds { friction } => [0.0, RIGID, self.damping * friction],
            Effort::Pulls { toward, firmness } => {
                let damping = self.damping * firmness + self.rotor_damping;
                let rotors_share = self.rotor_damping / damping.max(f64::MIN_POSITIVE);
                let target = toward + (speed - toward) * rotors_share;
                [target, damping, self.most_torques[side]]
            }
        }
    }
}

#[derive(Resource)]
struct StepsPerTick(usize);

pub(super) fn install(world: &mut World, schedule: &mut Schedule, mission: &Mission) {
    let conditions = &mission.conditions;
    let integration_parameters = IntegrationParameters {
        // The default tolerances suit metre-sized bodies.
        length_unit: 0.05,
        // One substep with several passes costs less than several substeps, each of which rebuilds
        // the joints. With fewer than six passes, a robot at rest creeps visibly.
        num_solver_iterations: 1,
        num_internal_pgs_iterations: 6,
        num_internal_stabilization_iterations: 0,
        friction_in_bias_pass: true,
        warmstart_joints: true,
        // A rolling wheel's contact point is new on every step.
        contact_recycling: false,
        contact_clustering: false,
        max_ccd_substeps: 0,
        ..default()
    };
    // Tilting gravity tilts the board, and keeps the arena's axes on the floor.
    let (slope, level) = conditions.get(Fault::TiltDeg).to_radians().sin_cos();
    let (north, east) = conditions.downhill.sin_cos();
    let down = Vec3::new((slope * east) as f32, (slope * north) as f32, -level as f32);
    let mut context = RapierContextSimulation::default();
    context.integration_parameters = integration_parameters;
    // A tree of four colliders is not worth rebalancing on every step.
    context.broad_phase = BroadPhaseBvh::with_optimization_strategy(BvhOptimizationStrategy::None);
    let gravity = down * (GRAVITY_MM_S2 / 1000.0) as f32;
    world.spawn((
        DefaultRapierContext,
        context,
        RapierConfiguration {
            gravity,
            ..RapierConfiguration::new(1.0)
        },
    ));
    world
        .run_system_once(init_rigid_bodies)
        .and_then(|()| world.run_system_once(init_colliders))
        .and_then(|()| world.run_system_once(init_joints))
        .expect("Rapier's start-up systems need no resources");

    let mut bodies = world.query::<&mut RapierRigidBodySet>();
    for mut set in bodies.iter_mut(world) {
        // Rapier would hold a wheel to an eighth of a turn a step, which is 750 rpm.
        (set.bodies.iter_mut()).for_each(|(_, body)| body.set_allow_fast_rotation(true));
    }

    world.insert_resource(Motors::new(
        &conditions.real_robot(mission.robot),
        conditions,
    ));
    world.insert_resource(StepsPerTick(mission.physics_steps));
    schedule.add_systems(
        (power_motors, step, follow_bodies)
            .chain()
            .in_set(Phase::Physics),
    );
}

fn power_motors(
    motors: Res<Motors>,
    clock: Res<Ticks>,
    output: Single<&Output>,
    wheels: Query<(&Wheel, &RapierImpulseJointHandle)>,
    mut joints: Single<&mut RapierContextJoints>,
) {
    let commands = output.commands.motors.map(f64::from);
    for (&Wheel { side }, handle) in &wheels {
        let setting = (motors.setting(side, commands, clock.seconds())).map(|number| number as f32);
        let joints = &mut joints.impulse_joints;
        let motor = joints
            .get(handle.0)
            .and_then(|joint| joint.data.motor(JointAxis::AngX));
        // Touching a joint makes Rapier assemble all of them again.
        if motor.is_none_or(|motor| [motor.target_vel, motor.damping, motor.max_force] != setting)
            && let Some(joint) = joints.get_mut(handle.0, false)
        {
            let [speed, damping, most] = setting;
            joint
                .data
                .set_motor_velocity(JointAxis::AngX, speed, damping);
            joint.data.set_motor_max_force(JointAxis::AngX, most);
        }
    }
}

type Context = (
    &'static mut RapierContextSimulation,
    &'static mut RapierContextColliders,
    &'static mut RapierContextJoints,
    &'static mut RapierRigidBodySet,
    &'static RapierConfiguration,
);

fn step(context: Single<Context>, steps: Res<StepsPerTick>, mut clock: ResMut<Ticks>) {
    let (mut simulation, mut colliders, mut joints, mut bodies, configuration) =
        context.into_inner();
    simulation.step_simulation(
        &mut colliders,
        &mut joints,
        &mut bodies,
        configuration.gravity,
        TimestepMode::Fixed {
            dt: TICK_SECONDS as f32,
            substeps: steps.0,
        },
        None,
        &(),
        &Time::default(),
        &mut SimulationToRenderTime::default(),
        None,
    );
    clock.0 += 1;
}

fn follow_bodies(
    bodies: Single<&RapierRigidBodySet>,
    chassis: Single<(&mut Chassis, &RapierRigidBodyHandle)>,
    wheels: Query<(&Wheel, &RapierRigidBodyHandle)>,
    mut motors: ResMut<Motors>,
) {
    let (mut chassis, handle) = chassis.into_inner();
    let body = &bodies.bodies[handle.0];
    let (at, nose, axle) = (
        body.translation(),
        *body.rotation() * Vec3::X,
        *body.rotation() * Vec3::Y,
    );
    let heading = f64::from(nose.y).atan2(f64::from(nose.x));
    chassis.pose = Pose {
        x: f64::from(at.x) * 1000.0,
        y: f64::from(at.y) * 1000.0,
        h: heading.to_degrees(),
    };
    // A joint's angle wraps, so add up its speed.
    for (wheel, handle) in &wheels {
        let speed = (bodies.bodies[handle.0].angvel() - body.angvel()).dot(axle);
        motors.speeds[wheel.side] = f64::from(speed);
        chassis.wheel_radians[wheel.side] += f64::from(speed) * TICK_SECONDS;
    }
}
