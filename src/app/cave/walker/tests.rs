//! The body in every shape of cave, with no window.

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use super::*;
use crate::cave::Map;

struct Rig {
    app: App,
    layout: Layout,
    body: Entity,
}

impl Rig {
    fn new(layout: &Layout) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, plugin));
        let body = app
            .world_mut()
            .spawn(Walker::bundle(layout, layout.lanes(0)[0].viewpoint()))
            .id();
        app.update();
        app.edit_schedule(FixedUpdate, |schedule| {
            schedule.set_executor(bevy::ecs::schedule::SingleThreadedExecutor::new());
        });
        Self {
            app,
            layout: layout.clone(),
            body,
        }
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
        self.app
            .world_mut()
            .entity_mut(self.body)
            .insert((Walker::standing(&self.layout, eye), Velocity::default()));
    }

    /// One step, after which the body must still be inside the cave.
    fn step(&mut self) {
        self.app.world_mut().run_schedule(FixedUpdate);
        let spot = self.layout.locate(self.place());
        let (room, floor) = (spot.lane.from, self.layout.floor(spot.lane.from));
        let local = floor.rotation.inverse() * (self.place() - floor.translation);
        let in_room =
            local.xz().length() < self.layout.theme(room).form.reach(local.x.atan2(local.z));
        assert!(
            in_room || spot.aside.abs() < 1.9,
            "through a wall of room {room}, at {local}"
        );
        assert!(
            (0.3..2.0).contains(&spot.height),
            "at height {} by room {room}",
            spot.height
        );
    }

    fn walk(&mut self, from: Node, to: Node) {
        self.walker().errand = Some([from, to]);
        for _ in 0..1500 {
            let before = self.place();
            self.walker().face_errand(STEP_SECONDS);
            self.step();
            assert!(
                before.distance(self.place()) < 0.25,
                "a jump from {from} to {to}"
            );
            if self.walker().errand.is_none() {
                return assert!(self.place().distance(self.layout.centre(to)) < VIEWPOINT + 0.6);
            }
        }
        panic!(
            "stuck from {from} to {to}, {} along",
            self.layout.lane(from, to).spot(self.place()).along
        );
    }
}

#[test]
fn one_unbroken_walk_takes_every_tunnel_both_ways() {
    fn explore(rig: &mut Rig, from: Node, walked: &mut BTreeSet<[Node; 2]>) {
        for to in rig.layout.map.exits(from) {
            if !walked.contains(&[to, from]) && walked.insert([from, to]) {
                rig.walk(from, to);
                explore(rig, to, walked);
                rig.walk(to, from);
                walked.insert([to, from]);
            }
        }
    }
    for layout in Layout::samples(&[14]) {
        let mut walked = BTreeSet::new();
        explore(&mut Rig::new(&layout), 0, &mut walked);
        assert_eq!(walked.len(), 3 * layout.map.size());
    }
}

#[test]
fn left_turns_lead_round_a_pentagon_on_the_solid_and_a_hexagon_on_the_torus() {
    for (name, corners) in [("rings", 5), ("torus", 6)] {
        let layout = Layout::of(&Map::built_in(name));
        let (mut rig, mut rooms) = (Rig::new(&layout), vec![0]);
        for turn in 0..corners {
            rooms.push(layout.left_to_right(rooms[turn], rig.walker().facing)[0].to);
            rig.walk(rooms[turn], rooms[turn + 1]);
        }
        assert_eq!(
            (rooms[corners], BTreeSet::from_iter(rooms).len()),
            (0, corners)
        );
    }
}

#[test]
fn no_wall_or_railing_gives_way_to_running_or_to_being_thrown() {
    let layout = Layout::of(&Map::default());
    let mut rig = Rig::new(&layout);
    for from in 0..20 {
        for (index, lane) in layout.lanes(from).into_iter().enumerate() {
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
    let layout = Layout::of(&Map::default());
    let mut rig = Rig::new(&layout);
    for (trial, from) in (0..20).cycle().take(60).enumerate() {
        let lane = layout.lanes(from)[trial % 3];
        rig.stand_at(lane.frame(0.0));
        rig.walker().look(vec2(trial as f32 * 2.4, 0.0));
        rig.walker().walk(Vec2::Y, true);
        (0..90).for_each(|_| rig.step());
        rig.walk(from, lane.to);
    }
}
