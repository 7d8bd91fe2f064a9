//! The rigid bodies: a floor with any walls, and a chassis on two jointed wheels and a glider.
//!
//! Units are metres, with z up.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::{Fault, Mission};
use crate::robot::{Body, Pose, RobotSpec, Wall, Walls};

/// Each wheel with its gearbox. Much lighter wheels would need many more solver passes.
const WHEEL_MASS_SHARE: f64 = 0.2;

const FLOORS: Group = Group::GROUP_1;
pub(super) const GLIDERS: Group = Group::GROUP_2;
pub(super) const TYRES: Group = Group::GROUP_3;
const WALLS: Group = Group::GROUP_4;
pub(super) const HULLS: Group = Group::GROUP_5;

/// Walls reach this far up and down, so that no crash throws a robot over one.
const WALL_REACH_MM: f64 = 10_000.0;
/// A hull is this much smaller, and is kept this far off. One that sank into a wall would snag on its joints.
const SKIN_MM: f64 = 1.0;

/// Where the robot really is. It follows the physics, and never drives it.
#[derive(Component, Clone, Copy, Debug, Deref, DerefMut)]
pub(super) struct Chassis(pub Body);

/// A hand has just set the robot down. Its change of pose in the last tick was not motion.
#[derive(Component)]
pub(super) struct Jumped;

/// One plane, since seams would snag. Pits are the referee's business.
pub(super) fn floor_for(parts: Group) -> impl Bundle {
    (
        Collider::halfspace(Vec3::Z).expect("z is a direction"),
        Friction::coefficient(f32::MAX),
        CollisionGroups::new(FLOORS, parts),
    )
}

/// As one shape, whose own tree finds the few that are near.
pub(super) fn walls(walls: &Walls) -> impl Bundle + use<> {
    let shape = |wall: &Wall| {
        let ([x, y], [length, thickness]) = (wall.centre(), wall.size_mm());
        let half = metres(length / 2.0, thickness / 2.0, WALL_REACH_MM);
        (
            metres(x, y, 0.0),
            Quat::from_rotation_z(wall.radians() as f32),
            Collider::cuboid(half.x, half.y, half.z),
        )
    };
    (
        Collider::compound(walls.iter().map(shape).collect()),
        Friction::coefficient(f32::MAX),
        CollisionGroups::new(WALLS, HULLS),
    )
}

/// It has no mass, and meets only walls. It is level with the centre of mass, so that a bump does not tip the robot.
fn hull(robot: &RobotSpec, grip: f64) -> impl Bundle + use<> {
    let (hull, half_height) = (robot.hull(), robot.wheel_diameter_mm / 4.0);
    // Even a disc needs a core with some size.
    let corner = (hull.corner_mm - 2.0 * SKIN_MM).max(0.0);
    let [along, across] = [hull.length_mm, hull.width_mm].map(|mm| mm / 2.0 - SKIN_MM - corner);
    let half = metres(along, across, half_height);
    let shape = match corner {
        0.0 => Collider::cuboid(half.x, half.y, half.z),
        _ => Collider::round_cuboid(half.x, half.y, half.z, (corner / 1000.0) as f32),
    };
    (
        shape,
        Transform::from_translation(metres(hull.ahead_mm, 0.0, half_height)),
        ContactSkin((SKIN_MM / 1000.0) as f32),
        ColliderMassProperties::Density(0.0),
        Friction {
            coefficient: grip as f32,
            combine_rule: CoefficientCombineRule::Min,
        },
        CollisionGroups::new(HULLS, WALLS),
    )
}

/// Returns the chassis, the left wheel and the right.
pub(super) fn spawn(world: &mut World, mission: &Mission, pose: Pose) -> [Entity; 3] {
    let robot = mission.conditions.real_robot(mission.robot);
    // The chassis's origin is on the floor, under the middle of the axle.
    let placed = Transform::from_translation(metres(pose.x, pose.y, 0.0))
        .with_rotation(Quat::from_rotation_z(pose.h.to_radians() as f32));
    let chassis = world
        .spawn(part(
            placed,
            (glider(&robot), GLIDERS),
            0.0,
            chassis_mass(&robot),
        ))
        .id();
    if !mission.task.floor().walls().is_empty() {
        let grip = mission.conditions.get(Fault::WallGrip);
        world.spawn((hull(&robot, grip), ChildOf(chassis)));
    }
    let [left, right] = [0, 1].map(|side| {
        let radius_mm = robot.wheel_diameters_mm()[side] / 2.0;
        let hub = metres(0.0, [0.5, -0.5][side] * robot.track_mm, radius_mm);
        let axle = RevoluteJointBuilder::new(Vec3::Y)
            .local_anchor1(hub)
            .motor_model(MotorModel::ForceBased);
        // A ball touches the floor at one point, as a narrow tyre does.
        let (tyre, grip) = (
            Collider::ball(hub.z),
            mission.conditions.get(Fault::Friction) as f32,
        );
        let wheel = part(
            placed * Transform::from_translation(hub),
            (tyre, TYRES),
            grip,
            wheel_mass(&robot),
        );
        world.spawn((wheel, ImpulseJoint::new(chassis, axle))).id()
    });
    [chassis, left, right]
}

/// A moving part that touches only the floor, and decides how well they grip.
fn part(
    transform: Transform,
    (collider, group): (Collider, Group),
    grip: f32,
    mass: MassProperties,
) -> impl Bundle {
    (
        RigidBody::Dynamic,
        transform,
        GlobalTransform::from(transform),
        collider,
        ColliderMassProperties::MassProperties(mass),
        Friction {
            coefficient: grip,
            combine_rule: CoefficientCombineRule::Min,
        },
        CollisionGroups::new(group, FLOORS),
        Sleeping::disabled(),
    )
}

/// A slippery rod whose rear end is the glider. Its front end clears the floor, and catches the
/// robot if it brakes hard enough to tip.
fn glider(robot: &RobotSpec) -> Collider {
    let (reach, radius) = (0.6 * robot.track_mm, 0.05 * robot.track_mm);
    let clearance = 0.03 * robot.track_mm;
    Collider::capsule(
        metres(-reach, 0.0, radius),
        metres(reach, 0.0, radius + clearance),
        (radius / 1000.0) as f32,
    )
}

fn chassis_mass(robot: &RobotSpec) -> MassProperties {
    let share = 1.0 - 2.0 * WHEEL_MASS_SHARE;
    let mass = share * robot.mass_kg;
    // A ring as wide as the track, with the battery slung low.
    let spin = mass * (robot.track_mm / 2000.0).powi(2);
    MassProperties {
        local_center_of_mass: metres(
            -robot.weight_behind_axle_mm() / share,
            0.0,
            robot.wheel_diameter_mm / 4.0,
        ),
        mass: mass as f32,
        principal_inertia: Vec3::splat(spin as f32),
        ..default()
    }
}

fn wheel_mass(robot: &RobotSpec) -> MassProperties {
    let spin = RobotSpec::SPINNING_SHARE * robot.mass_kg / 2.0
        * (robot.wheel_diameter_mm / 2000.0).powi(2);
    MassProperties {
        mass: (WHEEL_MASS_SHARE * robot.mass_kg) as f32,
        principal_inertia: Vec3::splat(spin as f32),
        ..default()
    }
}

fn metres(x_mm: f64, y_mm: f64, z_mm: f64) -> Vec3 {
    Vec3::new(x_mm as f32, y_mm as f32, z_mm as f32) / 1000.0
}
