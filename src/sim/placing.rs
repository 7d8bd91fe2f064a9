//! Where a hand really sets the robot down: a little off, but never inside a wall.

use super::{Fault, Mission};
use crate::robot::{Pose, Walls};

/// Just too far to be a touch.
const CLEARANCE_MM: f64 = 1.5 * Walls::TOUCH_MM;
const SLIDE_STEP_MM: f64 = 0.5;

pub(super) fn first_pose(mission: &Mission) -> Pose {
    let (conditions, start) = (&mission.conditions, mission.start());
    let (x, y) = start.offset(-mission.robot.set_back_mm.unwrap_or(0.0), 0.0);
    let behind = Pose { x, y, ..start };
    let meant = slide(mission, start, behind);

    let off_centre = conditions.get(Fault::PlaceMm);
    let misplaced = if meant == behind {
        let (sin, cos) = conditions.misplaced_toward.sin_cos();
        Pose {
            x: meant.x + off_centre * cos,
            y: meant.y + off_centre * sin,
            h: meant.h + conditions.get(Fault::PlaceDeg),
        }
    } else {
        // The wall at its tail squares it up, and leaves it only sideways to be wrong.
        let leftward = (conditions.misplaced_toward - meant.h.to_radians()).sin();
        let (x, y) = meant.offset(0.0, off_centre * leftward);
        Pose { x, y, ..meant }
    };
    slide(mission, meant, misplaced)
}

/// As far toward `to` as the walls allow.
fn slide(mission: &Mission, from: Pose, to: Pose) -> Pose {
    let (walls, hull) = (mission.task.floor().walls(), mission.robot.hull());
    let gap_mm =
        |pose| (walls.closest(hull, pose, CLEARANCE_MM)).map_or(CLEARANCE_MM, |near| near.gap_mm);
    let least_mm = gap_mm(from) - 1e-6;
    let length_mm = from.distance_to(to) + (to.h - from.h).to_radians().abs() * hull.radius_mm();
    let steps = (length_mm / SLIDE_STEP_MM).ceil();
    let after = |step: u32| {
        let between = |from: f64, to: f64| from + (to - from) * f64::from(step) / steps;
        Pose {
            x: between(from.x, to.x),
            y: between(from.y, to.y),
            h: between(from.h, to.h),
        }
    };
    let blocked = (1..=steps as u32).find(|&step| gap_mm(after(step)) < least_mm);
    blocked.map_or(to, |step| after(step - 1))
}
