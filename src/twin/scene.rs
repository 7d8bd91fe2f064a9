//! What a simulator's recording tells of a task with no board: where it began, and when it met a wall.

use crate::robot::{Hull, Pose, Walls};
use crate::task::AnyTask;

pub(super) struct Scene {
    task: AnyTask,
    hull: Hull,
    is_placed: bool,
}

/// What one true pose shows.
pub(super) struct Sighting {
    pub is_start: bool,
    pub touches_a_wall: bool,
}

impl Scene {
    pub fn new(task: AnyTask, hull: Hull) -> Self {
        Self {
            task,
            hull,
            is_placed: false,
        }
    }

    pub fn see(&mut self, truth: Pose) -> Sighting {
        let walls = self.task.floor().walls();
        let touches_a_wall = walls.contacts(self.hull, truth, Walls::TOUCH_MM).count() > 0;
        Sighting {
            is_start: !std::mem::replace(&mut self.is_placed, true),
            touches_a_wall,
        }
    }
}
