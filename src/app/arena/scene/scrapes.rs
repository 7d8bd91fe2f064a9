//! Where a hull has touched walls, worked out from where it has been, so that a recording shows it too.

use crate::robot::{Hull, Point, Pose, TICK_SECONDS, Walls};

/// A hull that slides along a wall leaves a mark this often.
const APART_MM: f64 = 50.0;
const MOST_SHOWN: usize = 200;

#[derive(Default)]
pub(super) struct Scrapes {
    /// When, and where on the wall.
    marks: Vec<(f64, Point)>,
    /// How many ticks have been looked at.
    ticks: u32,
    /// Where the last of them found it, by which another run is told from this one.
    last_pose: Option<Pose>,
    /// It has been clear of all walls. To be set down against one is not to touch it.
    has_been_clear: bool,
}

impl Scrapes {
    pub fn until(
        &mut self,
        now: f64,
        pose_at: impl Fn(f64) -> Pose,
        hull: Hull,
        walls: &Walls,
    ) -> &[(f64, Point)] {
        let time_of = |tick: u32| f64::from(tick) * TICK_SECONDS;
        if (self.last_pose).is_some_and(|last| last != pose_at(time_of(self.ticks - 1))) {
            *self = Self::default();
        }
        // A tick's pose is settled only once the next has come.
        while time_of(self.ticks + 1) < now {
            let (t, pose) = (time_of(self.ticks), pose_at(time_of(self.ticks)));
            if self.last_pose.replace(pose) != Some(pose) {
                self.look(
                    t,
                    walls
                        .closest(hull, pose, Walls::TOUCH_MM)
                        .map(|contact| contact.at),
                );
            }
            self.ticks += 1;
        }
        let count = self.marks.partition_point(|mark| mark.0 <= now);
        &self.marks[count.saturating_sub(MOST_SHOWN)..count]
    }

    fn look(&mut self, t: f64, contact: Option<Point>) {
        self.has_been_clear |= contact.is_none();
        let is_fresh = |&[x, y]: &Point| {
            let mut recent = self.marks.iter().rev().take(2);
            recent.all(|&(_, [east, north])| (east - x).hypot(north - y) > APART_MM)
        };
        let fresh = contact.filter(is_fresh).filter(|_| self.has_been_clear);
        self.marks.extend(fresh.map(|place| (t, place)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::robot::{RobotSpec, Wall};

    #[test]
    fn a_touch_is_marked_once_from_its_moment_on_and_only_in_its_own_run() {
        let wall = |x| Wall {
            from: [x, -500.0],
            to: [x, 500.0],
            thickness_mm: 10.0,
        };
        // The hull is 160 mm long, so it starts with its tail on one, and meets the other after 300 mm.
        let (walls, hull) = (
            Walls::new(vec![wall(-85.0), wall(385.0)], 50.0),
            RobotSpec::default().hull(),
        );
        let driving = |furthest: f64| {
            move |t: f64| Pose {
                x: (100.0 * t).min(furthest),
                ..Pose::default()
            }
        };
        let mut scrapes = Scrapes::default();
        let &[(t, [x, _])] = scrapes.until(9.0, driving(300.0), hull, &walls) else {
            panic!("{:?}", scrapes.marks);
        };
        assert!(
            (t - 3.0).abs() < 0.02 && (x - 380.0).abs() < 1e-6,
            "{t} {x}"
        );
        assert!(scrapes.until(2.9, driving(300.0), hull, &walls).is_empty());
        assert!(scrapes.until(9.0, driving(250.0), hull, &walls).is_empty());
    }
}
