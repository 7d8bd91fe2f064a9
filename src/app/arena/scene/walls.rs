//! Walls: a contest's maze, white with red tops on black, or the painted boards of a room.

use bevy::prelude::*;

use super::on_floor;
use crate::app::kit::mesh::{hex, shade};
use crate::app::kit::sculpt::Sculpt;
use crate::robot::{Grid, Point, Pose, Wall, Walls};
use crate::task::Mat;

pub(super) const MAZE_FLOOR: u32 = 0x23262F;
const GOAL: u32 = 0x9A7420;
const START: u32 = 0x1F7050;
/// Each is the colour of the sides, and of the top.
const MAZE_WALL: [u32; 2] = [0xE9EBF0, 0xE0382E];
const POST: [u32; 2] = [0xC4C8D2, 0xA81F1C];
const BOARD: [u32; 2] = [0x8FB0CF, 0xE8D2A6];
/// A post stands this much proud of its walls, in millimetres.
const PROUD_MM: f64 = 0.6;
/// A thinner board would flicker from afar.
const THINNEST_MM: f64 = 6.0;

pub(super) fn room(walls: &Walls, grid: Grid) -> Sculpt {
    let mut model = Sculpt::default();
    for wall in walls.iter() {
        let thickness_mm = wall.thickness_mm.max(THINNEST_MM);
        stand(
            &mut model,
            Wall {
                thickness_mm,
                ..*wall
            },
            walls.height_mm(),
            BOARD,
            grid,
        );
    }
    model
}

/// With its floor, on which the start and the goal are painted.
pub(super) fn maze(model: &mut Sculpt, mat: &Mat, square_mm: f64, start: Pose, grid: Grid) {
    let mut paint = |[from, to]: [Point; 2], lift: f32, colour| {
        let corners = [from, [to[0], from[1]], to, [from[0], to[1]]];
        model.face(
            corners.map(|corner| on_floor(corner, grid).with_y(lift)),
            hex(colour),
        );
    };
    paint([[0.0; 2], mat.size_mm()], 0.0, MAZE_FLOOR);
    let goals = mat.goals.iter().map(|&goal| (goal, GOAL));
    for (centre, colour) in goals.chain([([start.x, start.y], START)]) {
        paint(
            [-0.5, 0.5].map(|way| centre.map(|mm| mm + way * square_mm)),
            0.001,
            colour,
        );
    }

    let height_mm = mat.walls.height_mm();
    for &wall in mat.walls.iter() {
        stand(model, wall, height_mm, MAZE_WALL, grid);
        let cells = ((wall.size_mm()[0] - wall.thickness_mm) / square_mm).round();
        for cell in 0..=cells as u32 {
            let share = f64::from(cell) / cells.max(1.0);
            let place =
                [0, 1].map(|axis| wall.from[axis] + share * (wall.to[axis] - wall.from[axis]));
            let post = Wall {
                from: place,
                to: place,
                thickness_mm: wall.thickness_mm + 2.0 * PROUD_MM,
            };
            stand(model, post, height_mm + PROUD_MM, POST, grid);
        }
    }
}

/// Its sides darken towards the floor, which stands in for the shade that gathers there.
fn stand(model: &mut Sculpt, wall: Wall, height_mm: f64, [side, top]: [u32; 2], grid: Grid) {
    let up = Vec3::Y * (height_mm / grid.square_mm) as f32;
    let feet = wall.corners().map(|corner| on_floor(corner, grid));
    let (high, low) = (hex(side), shade(hex(side), 0.55));
    for index in 0..4 {
        let (from, to) = (feet[index], feet[(index + 1) % 4]);
        model.shaded_face([(from, low), (to, low), (to + up, high), (from + up, high)]);
    }
    model.face(feet.map(|foot| foot + up), hex(top));
}
