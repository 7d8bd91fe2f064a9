//! One world of Rapier's: a floor on which several robots drive through one another.
//!
//! Much of a step's cost is the same for eight robots as for one. None feels the others, to the last bit.
//!
//! Rapier's plugin would compare every component with its own copy on each tick, so its systems run
//! only as a robot comes or goes. One that is set down by hand goes, and comes anew.

use bevy::prelude::*;
use bevy_rapier3d::plugin::systems::{
    init_colliders, init_joints, init_rigid_bodies, sync_removals,
};
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::{
    ImpulseJointHandle, IntegrationParameters, JointAxis, RigidBodyHandle,
};
use bevy_rapier3d::rapier::geometry::{BroadPhaseBvh, BvhOptimizationStrategy};
use bevy_rapier3d::rapier::math::Pose as Placement;

use super::{Berth, Rink};
use crate::robot::{Body, GRAVITY_MM_S2, Pose, TICK_SECONDS};
use crate::sim::motors::Motors;
use crate::sim::{Fault, Mission, body};

type Context = (
    &'static mut RapierContextSimulation,
    &'static mut RapierContextColliders,
    &'static mut RapierContextJoints,
    &'static mut RapierRigidBodySet,
);

pub(super) struct Physics {
    world: World,
    context: Entity,
    query: QueryState<Context>,
}

/// One robot in it. Each list of three is the chassis, the left wheel and the right.
pub(super) struct Handles {
    parts: [Entity; 3],
    bodies: [RigidBodyHandle; 3],
    axles: [ImpulseJointHandle; 2],
}

/// Where each of a robot's bodies is.
pub(super) type Stance = [Placement; 3];

/// Rapier's sets, borrowed for a tick.
pub(super) struct Sets<'a> {
    simulation: &'a mut RapierContextSimulation,
    colliders: &'a mut RapierContextColliders,
    joints: &'a mut RapierContextJoints,
    bodies: &'a mut RapierRigidBodySet,
}

impl Default for Physics {
    fn default() -> Self {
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
        let mut context = RapierContextSimulation::default();
        context.integration_parameters = with_roomy_bounds(integration_parameters);
        // So small a tree is not worth rebalancing on every step.
        context.broad_phase =
            BroadPhaseBvh::with_optimization_strategy(BvhOptimizationStrategy::None);
        let mut world = World::new();
        world.init_resource::<Messages<MassModifiedEvent>>();
        let context = world
            .spawn((DefaultRapierContext, context, RapierConfiguration::new(1.0)))
            .id();
        lay_floors(&mut world);
        let query = world.query();
        Self {
            world,
            context,
            query,
        }
    }
}

/// The same tolerances, in a far longer unit. Rapier looks for new neighbours whenever a part has moved
/// 4% of that unit, and here each part's neighbours never change.
fn with_roomy_bounds(mut parameters: IntegrationParameters) -> IntegrationParameters {
    // A power of two, which rounds nothing.
    const SCALE: f32 = 4096.0;
    parameters.length_unit *= SCALE;
    parameters.normalized_allowed_linear_error /= SCALE;
    parameters.normalized_max_corrective_velocity /= SCALE;
    parameters.normalized_max_linear_velocity /= SCALE;
    parameters.normalized_prediction_distance /= SCALE;
    parameters
}

const NEEDS_NOTHING: &str = "Rapier's systems have the resources that they need";

/// Rapier rounds a contact differently as the floor comes before or after the part in its list.
/// So gliders have a floor that is always first, and tyres one that is always last.
fn lay_floors(world: &mut World) {
    let list = |world: &mut World| {
        world
            .run_system_cached(init_colliders)
            .expect(NEEDS_NOTHING)
    };
    world.spawn(body::floor_for(body::GLIDERS));
    list(world);
    let placeholders = std::iter::repeat_n(Collider::ball(1.0), 3 * Rink::MOST_ROBOTS);
    let placeholders: Vec<Entity> = world.spawn_batch(placeholders).collect();
    list(world);
    world.spawn(body::floor_for(body::TYRES));
    list(world);
    remove(world, &placeholders);
}

fn remove(world: &mut World, entities: &[Entity]) {
    for &entity in entities {
        world.despawn(entity);
    }
    world.run_system_cached(sync_removals).expect(NEEDS_NOTHING);
    world.clear_trackers();
}

impl Physics {
    /// With the mission's walls. Each holds back a hull that is within `foresight_mm` as a step begins.
    pub fn walled(mission: &Mission, foresight_mm: f64) -> Self {
        let mut physics = Self::default();
        let parameters = &mut physics.sets().simulation.integration_parameters;
        parameters.normalized_prediction_distance =
            foresight_mm as f32 / 1000.0 / parameters.length_unit;
        physics
            .world
            .spawn(body::walls(mission.task.floor().walls()));
        physics
    }

    /// At rest.
    pub fn add(&mut self, mission: &Mission, pose: Pose) -> (Handles, Motors) {
        let (world, conditions) = (&mut self.world, &mission.conditions);
        let parts = body::spawn(world, mission, pose);
        world
            .run_system_cached(init_rigid_bodies)
            .expect(NEEDS_NOTHING);
        world
            .run_system_cached(init_colliders)
            .expect(NEEDS_NOTHING);
        world.run_system_cached(init_joints).expect(NEEDS_NOTHING);
        let bodies = parts.map(|part| {
            world
                .get::<RapierRigidBodyHandle>(part)
                .expect("it is a body")
                .0
        });
        let axles = [parts[1], parts[2]].map(|wheel| {
            world
                .get::<RapierImpulseJointHandle>(wheel)
                .expect("it has an axle")
                .0
        });

        // Each robot has a gravity of its own. Tilting that tilts its board, and keeps the arena's axes on the floor.
        let (slope, level) = conditions.get(Fault::TiltDeg).to_radians().sin_cos();
        let (north, east) = conditions.downhill.sin_cos();
        let down = Vec3::new((slope * east) as f32, (slope * north) as f32, -level as f32);
        self.pull(bodies, down);
        for handle in bodies {
            // Rapier would hold a wheel to an eighth of a turn a step, which is 750 rpm.
            self.sets().bodies.bodies[handle].set_allow_fast_rotation(true);
        }
        let motors = Motors::new(&conditions.real_robot(mission.robot), conditions);
        let handles = Handles {
            parts,
            bodies,
            axles,
        };
        (handles, motors)
    }

    fn pull(&mut self, bodies: [RigidBodyHandle; 3], down: Vec3) {
        let (sets, gravity) = (self.sets(), down * (GRAVITY_MM_S2 / 1000.0) as f32);
        for handle in bodies {
            let body = &mut sets.bodies.bodies[handle];
            body.reset_forces(false);
            body.add_force(gravity * body.mass_properties().effective_mass(), false);
        }
    }

    /// Frees a robot from the slope and from the walls.
    pub fn lift(&mut self, robot: &Handles) {
        self.pull(robot.bodies, Vec3::NEG_Z);
        let sets = self.sets();
        for &handle in sets.bodies.bodies[robot.bodies[0]].colliders() {
            let collider = &mut sets.colliders.colliders[handle];
            if collider.collision_groups().memberships.bits() == body::HULLS.bits() {
                collider.set_enabled(false);
            }
        }
    }

    pub fn remove(&mut self, robot: &Handles) {
        remove(&mut self.world, &robot.parts);
    }

    pub fn sets(&mut self) -> Sets<'_> {
        let context = self.query.get_mut(&mut self.world, self.context);
        let (simulation, colliders, joints, bodies) =
            context.expect("the context is never removed");
        Sets {
            simulation: simulation.into_inner(),
            colliders: colliders.into_inner(),
            joints: joints.into_inner(),
            bodies: bodies.into_inner(),
        }
    }
}

impl Sets<'_> {
    pub fn power(&mut self, berth: &Berth, commands: [f64; 2], seconds: f64) {
        let joints = &mut self.joints.impulse_joints;
        for (side, axle) in berth.handles.axles.into_iter().enumerate() {
            let setting =
                (berth.motors.setting(side, commands, seconds)).map(|number| number as f32);
            let motor = joints
                .get(axle)
                .and_then(|joint| joint.data.motor(JointAxis::AngX));
            // Touching a joint makes Rapier assemble all of them again.
            if motor
                .is_none_or(|motor| [motor.target_vel, motor.damping, motor.max_force] != setting)
                && let Some(joint) = joints.get_mut(axle, false)
            {
                let [speed, damping, most] = setting;
                joint
                    .data
                    .set_motor_velocity(JointAxis::AngX, speed, damping);
                joint.data.set_motor_max_force(JointAxis::AngX, most);
            }
        }
    }

    /// One tick, in so many steps.
    pub fn step(&mut self, substeps: usize) {
        let dt = TICK_SECONDS as f32;
        self.simulation.step_simulation(
            self.colliders,
            self.joints,
            self.bodies,
            Vec3::ZERO,
            TimestepMode::Fixed { dt, substeps },
            None,
            &(),
            &Time::default(),
            &mut SimulationToRenderTime::default(),
            None,
        );
    }

    /// The fastest that any point of a robot moves, within this distance of its axle.
    pub fn top_mm_per_second(&self, robot: &Handles, radius_mm: f64) -> f64 {
        let chassis = &self.bodies.bodies[robot.bodies[0]];
        let [speed, spin] =
            [chassis.linvel(), chassis.angvel()].map(|rate| f64::from(rate.length()));
        1000.0 * speed + spin * radius_mm
    }

    pub fn stance(&self, robot: &Handles) -> Stance {
        (robot.bodies).map(|handle| *self.bodies.bodies[handle].position())
    }

    /// At rest.
    pub fn put_back(&mut self, robot: &Handles, stance: Stance) {
        for (handle, placement) in robot.bodies.into_iter().zip(stance) {
            let body = &mut self.bodies.bodies[handle];
            body.set_position(placement, true);
            body.set_linvel(Vec3::ZERO, true);
            body.set_angvel(Vec3::ZERO, true);
        }
    }

    /// Brings `chassis` to where the step has left it.
    pub fn follow(&self, berth: &mut Berth, chassis: &mut Body) {
        let [body, wheels @ ..] = berth
            .handles
            .bodies
            .map(|handle| &self.bodies.bodies[handle]);
        let (at, nose, axle) = (
            body.translation(),
            *body.rotation() * Vec3::X,
            *body.rotation() * Vec3::Y,
        );
        let heading = f64::from(nose.y).atan2(f64::from(nose.x));
        chassis.pose = berth.held_at.unwrap_or(Pose {
            x: f64::from(at.x) * 1000.0,
            y: f64::from(at.y) * 1000.0,
            h: heading.to_degrees(),
        });
        // A joint's angle wraps, so add up its speed.
        for (side, wheel) in wheels.into_iter().enumerate() {
            let speed = f64::from((wheel.angvel() - body.angvel()).dot(axle));
            berth.motors.speeds[side] = speed;
            chassis.wheel_radians[side] += speed * TICK_SECONDS;
        }
    }
}
