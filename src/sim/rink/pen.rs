//! A world of physics for one robot among walls, which it never passes through.

use super::Berth;
use super::physics::{Physics, Stance};
use crate::robot::{Body, Pose, TICK_SECONDS};
use crate::sim::Mission;
use crate::task::AnyTask;

/// No part of a hull goes further in one step, so none can cross a wall unseen.
const MOST_STEP_MM: f64 = 8.0;
/// With room for the speed that it gains in a tick.
const FORESIGHT_MM: f64 = 12.0;
const MOST_STEPS: f64 = 1000.0;

pub(super) struct Pen {
    pub physics: Physics,
    task: AnyTask,
    hull_radius_mm: f64,
    /// How many its robot's speed calls for, in the next tick.
    steps: usize,
    /// As the last tick left it.
    last: Option<(Pose, Stance)>,
}

impl Pen {
    pub fn new(mission: &Mission) -> Self {
        Self {
            physics: Physics::walled(mission, FORESIGHT_MM),
            task: mission.task.clone(),
            hull_radius_mm: mission.robot.hull().radius_mm(),
            steps: 1,
            last: None,
        }
    }

    pub fn step(&mut self, least_steps: usize) {
        self.physics.sets().step(least_steps.max(self.steps));
    }

    pub fn follow(&mut self, berth: &mut Berth, chassis: &mut Body) {
        let mut sets = self.physics.sets();
        sets.follow(berth, chassis);
        // The solver may give way under a freak, such as a metre of hull on a 30 mm track.
        if let Some((from, stance)) = self.last.filter(|_| berth.held_at.is_none())
            && self.task.floor().walls().lie_between(from, chassis.pose)
        {
            sets.put_back(&berth.handles, stance);
            chassis.pose = from;
        }
        self.last = Some((chassis.pose, sets.stance(&berth.handles)));
        let mm = sets.top_mm_per_second(&berth.handles, self.hull_radius_mm) * TICK_SECONDS;
        self.steps = (mm / MOST_STEP_MM).ceil().min(MOST_STEPS) as usize;
    }
}
