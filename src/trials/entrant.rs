//! One run of a batch while it is under way, and the path that it leaves.

use std::borrow::{Borrow, BorrowMut};

use super::batch::Role;
use super::tally::{Impact, Trace, point};
use crate::arena::Board;
use crate::robot::{Body, Pilot, Point, Pose};
use crate::sim::{Mission, Simulation, Verdict};
use crate::task::Floor;
use crate::telemetry::Event;

/// A path keeps a point each time the robot has moved this share of a square.
const PATH_STEP: f64 = 0.04;
/// A way through one is many times its width, so its steps are longer.
const STEPS_ACROSS_A_MAZE: f64 = 100.0;
const MAX_PATH_POINTS: usize = 2000;

pub(super) struct Entrant {
    pub turn: u64,
    pub role: Role,
    pub simulation: Simulation,
    keeps_path: bool,
    trace: Trace,
    last_point: Option<Pose>,
}

/// One that has ended.
pub(super) struct Played {
    pub board: Board,
    pub verdict: Verdict,
    pub trace: Trace,
}

impl Entrant {
    pub fn new(turn: u64, role: Role, mission: &Mission, pilot: Pilot, keeps_path: bool) -> Self {
        let simulation = Simulation::new(mission, pilot);
        Self {
            turn,
            role,
            simulation: if keeps_path {
                simulation.with_records()
            } else {
                simulation
            },
            keeps_path,
            trace: Trace::default(),
            last_point: None,
        }
    }

    pub fn draw_path(&mut self) {
        let Mission { grid, task, .. } = self.simulation.mission();
        let step_mm = match task.floor() {
            Floor::Mat(mat) if !mat.walls.is_empty() => {
                mat.width_mm.max(mat.height_mm) / STEPS_ACROSS_A_MAZE
            }
            _ => PATH_STEP * grid.square_mm,
        };
        while self.keeps_path
            && let Some(record) = self.simulation.take_record()
        {
            match record.event {
                Event::Shot { killed, .. } => self.trace.wumpus_dead |= killed == Some(true),
                Event::Truth(Body { pose, .. })
                    if (self.last_point).is_none_or(|last| pose.distance_to(last) > step_mm) =>
                {
                    self.trace.path.push(point(pose));
                    self.last_point = Some(pose);
                }
                _ => {}
            }
        }
    }

    pub fn finish(mut self, verdict: Verdict) -> Played {
        let path = &mut self.trace.path;
        // The end of a long run is the part that shows what went wrong.
        path.drain(..path.len().saturating_sub(MAX_PATH_POINTS));
        path.push(point(verdict.pose));
        let hull = self.simulation.mission().robot.hull();
        let whole = |place: Point| place.map(|mm| mm.round() as i32);
        self.trace.impact = verdict.fatal_hit().map(|hit| Impact {
            at: whole(hit.at),
            hull: hull.outline(hit.pose).into_iter().map(whole).collect(),
        });
        Played {
            board: self.simulation.mission().board,
            verdict,
            trace: self.trace,
        }
    }
}

impl Borrow<Simulation> for Entrant {
    fn borrow(&self) -> &Simulation {
        &self.simulation
    }
}

impl BorrowMut<Simulation> for Entrant {
    fn borrow_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }
}
