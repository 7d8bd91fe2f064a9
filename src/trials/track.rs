//! A mat in outline, small enough to go in a shard and on a page.

use image::imageops::thumbnail;
use serde::{Deserialize, Serialize};

use crate::robot::Wall;
use crate::task::{AnyTask, Drawn, Floor};

const LONGER_SIDE: f64 = 240.0;

/// Lengths are in millimetres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Track {
    pub size: [f64; 2],
    pub cell: f64,
    /// Each stretch of line in a row of cells: the row from the top, its first column, and its length.
    pub stretches: Vec<[u32; 3]>,
    pub waypoints: Vec<[f64; 2]>,
    pub radius: f64,
    // An older shard has neither of these, and its checksum must still hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub walls: Vec<Wall>,
    /// Each run has another floor of this kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drawn: Option<Drawn>,
}

impl Track {
    /// `None` for a board.
    pub fn of(task: &AnyTask) -> Option<Self> {
        let Floor::Mat(mat) = task.floor() else {
            return None;
        };
        let size = mat.size_mm();
        let cell = size[0].max(size[1]) / LONGER_SIDE;
        let [columns, rows] = size.map(|mm| (mm / cell).ceil() as u32);
        let cells = thumbnail(&mat.picture, columns, rows);
        let is_line = |grey: &u8| (f64::from(*grey) / 255.0 - mat.background).abs() > 0.3;
        let mut stretches = Vec::new();
        for (greys, row) in cells.chunks(columns as usize).zip(0..) {
            let mut column = 0;
            for alike in greys.chunk_by(|a, b| is_line(a) == is_line(b)) {
                stretches.extend(is_line(&alike[0]).then_some([row, column, alike.len() as u32]));
                column += alike.len() as u32;
            }
        }
        Some(Self {
            size,
            cell,
            stretches,
            waypoints: mat.goals.clone(),
            radius: mat.goal_radius_mm,
            walls: mat.walls.iter().copied().collect(),
            drawn: task.drawn(),
        })
    }

    /// The floor of one run.
    pub fn of_seed(&self, seed: u64) -> Self {
        let drawn = self.drawn.and_then(|drawn| Self::of(&drawn.task(seed)));
        drawn.unwrap_or_else(|| self.clone())
    }
}
