//! The body in the real rock, with no window.

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use super::*;
use crate::app::cave::layout::RADIUS;
use crate::app::cave::scenery::Walls;
use crate::cave::solid::{self, VERTICES, Vertex};

struct Rig {
    app: App,
    body: Entity,
}

impl Rig {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, plugin));
        app.world_mut().spawn_batch(Walls::carve().colliders());
        let body = app
            .world_mut()
            .spawn(Walker::bundle(Lane::new(1, 2).viewpoint()))
            .id();
        app.update();
        app.edit_schedule(FixedUpdate, |schedule| {
            schedule.set_executor(bevy::ecs::schedule::SingleThreadedExecutor::new());
        });
        Self { app, body }
    }

    fn walker(&mut self) -> Mut<'_, Walker> {
        self.app.world_mut().get_mut(self.body).unwrap()
    }

    fn place(&self) -> Vec3 {
        self.app
            .world()
            .get::<Transform>(self.body)
            .unwrap()
            .translation
    }

    fn stand_at(&mut self, eye: Transform) {
        let mut body = Transform::default();
        self.walker().stand_at(eye, &mut body);
        self.app
            .world_mut()
            .entity_mut(self.body)
            .insert((body, Velocity::default()));
    }

    /// One step, after which the body must still be inside the cave.
    fn step(&mut self) {
        self.app.world_mut().run_schedule(FixedUpdate);
        let place = self.place();
        let lane = Lane::nearest(place);
        let in_room = layout::ground_distance(place, layout::centre(lane.from)) < ROOM_RADIUS + 1.0;
        assert!(
            in_room || lane.place_of(place).1.abs() < 2.5,
            "through a wall of {lane:?}"
        );
        let height = place.length() - RADIUS;
        assert!(
            (0.3..6.0).contains(&height),
            "at height {height} in {lane:?}"
        );
    }

    fn walk(&mut self, from: Vertex, to: Vertex) {
        self.walker().errand = Some(Lane::new(from, to));
        for _ in 0..600 {
            let before = self.place();
            self.walker().face_errand(STEP_SECONDS);
            self.step();
            assert!(
                before.distance(self.place()) < 0.25,
                "a jump from {from} to {to}"
            );
            if self.walker().errand.is_none() {
                assert!(
                    layout::ground_distance(self.place(), layout::centre(to)) < VIEWPOINT + 0.5
                );
                return;
            }
        }
        panic!(
            "stuck from {from} to {to}, at {:?}",
            Lane::new(from, to).place_of(self.place())
        );
    }
}

#[test]
fn one_unbroken_walk_takes_all_thirty_tunnels_both_ways() {
    fn explore(rig: &mut Rig, from: Vertex, walked: &mut BTreeSet<[Vertex; 2]>) {
        for to in solid::neighbours(from) {
            if !walked.contains(&[to, from]) && walked.insert([from, to]) {
                rig.walk(from, to);
                explore(rig, to, walked);
                rig.walk(to, from);
                walked.insert([to, from]);
            }
        }
    }
    let mut walked = BTreeSet::new();
    explore(&mut Rig::new(), 1, &mut walked);
    assert_eq!(walked.len(), 60);
}

#[test]
fn five_left_turns_lead_back_to_the_start() {
    let mut rig = Rig::new();
    rig.stand_at(Lane::new(9, 8).viewpoint());
    let mut rooms = Vec::new();
    for _ in 0..5 {
        let eye = rig
            .app
            .world()
            .get::<Walker>(rig.body)
            .unwrap()
            .eye(&Transform::from_translation(rig.place()), 1.0);
        let here = Lane::nearest(rig.place()).from;
        let left = Lane::towards(here, *eye.forward() + eye.left() * 1.7);
        rig.walk(here, left.to);
        rooms.push(left.to);
    }
    assert_eq!(rooms[4], 9);
    assert_eq!(BTreeSet::from_iter(rooms).len(), 5);
}

#[test]
fn no_wall_gives_way_to_running_or_to_being_thrown() {
    let mut rig = Rig::new();
    for from in VERTICES {
        for (index, lane) in Lane::all_from(from).into_iter().enumerate() {
            for along in [0.0, ROOM_RADIUS, 11.0] {
                rig.stand_at(lane.frame(along));
                rig.walker()
                    .look(vec2(TAU / 4.0 + (from + index) as f32 * 2.4, 0.0));
                rig.walker().walk(Vec2::Y, true);
                (0..50).for_each(|_| rig.step());
                let throw = rig.walker().facing * 4.0 * RUNNING_SPEED;
                rig.app
                    .world_mut()
                    .get_mut::<Velocity>(rig.body)
                    .unwrap()
                    .linear = throw;
                (0..15).for_each(|_| rig.step());
            }
        }
    }
}

#[test]
fn an_errand_finds_its_way_out_of_any_corner() {
    let mut rig = Rig::new();
    for (trial, from) in VERTICES.cycle().take(60).enumerate() {
        let lane = Lane::all_from(from)[trial % 3];
        rig.stand_at(lane.frame(0.0));
        rig.walker().look(vec2(trial as f32 * 2.4, 0.0));
        rig.walker().walk(Vec2::Y, true);
        (0..90).for_each(|_| rig.step());
        rig.walk(from, lane.to);
    }
}
