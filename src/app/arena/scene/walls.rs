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
const BOARD: [u32; 2] = [0x7EA2C4, 0xE8D2A6];
const CARTON: [u32; 2] = [0xA87F50, 0xD2A76C];
const PARCEL_TAPE: u32 = 0xA67A44;
/// A post stands this much proud of its walls, in millimetres.
const PROUD_MM: f64 = 0.6;
/// A thinner board would flicker from afar.
const THINNEST_MM: f64 = 6.0;
const LONGEST_CARTON_MM: f64 = 800.0;

/// Four walls that close a small space, with the robot outside it, are a carton.
pub(super) fn room(walls: &Walls, start: Pose, grid: Grid) -> Sculpt {
    let (mut model, all) = (Sculpt::default(), Vec::from_iter(walls.iter().copied()));
    let mut colours = vec![BOARD; all.len()];
    for (first, four) in all.array_windows::<4>().enumerate() {
        if let Some(corners) = carton(four, start) {
            colours[first..first + 4].fill(CARTON);
            let lid = corners.map(|corner| {
                on_floor(corner, grid) + Vec3::Y * (walls.height_mm() / grid.square_mm) as f32
            });
            let tape = [(0, 1, 0.42), (0, 1, 0.58), (3, 2, 0.58), (3, 2, 0.42)];
            let tape =
                tape.map(|(from, to, share)| lid[from].lerp(lid[to], share) + Vec3::Y * 0.002);
            model.face(lid, hex(CARTON[1]));
            model.face(tape, hex(PARCEL_TAPE));
        }
    }
    for (wall, colours) in all.iter().zip(colours) {
        let thickness_mm = wall.thickness_mm.max(THINNEST_MM);
        stand(
            &mut model,
            Wall {
                thickness_mm,
                ..*wall
            },
            walls.height_mm(),
            colours,
            grid,
        );
    }
    model
}

/// Its corners, anticlockwise.
fn carton(walls: &[Wall; 4], start: Pose) -> Option<[Point; 4]> {
    let turn = |wall: &Wall, [x, y]: Point| {
        let ([from_x, from_y], [to_x, to_y]) = (wall.from, wall.to);
        ((to_x - from_x) * (y - from_y) - (to_y - from_y) * (x - from_x)).signum()
    };
    let way = turn(&walls[0], walls[1].to);
    let is_a_side = |index: usize| {
        let (wall, next) = (&walls[index], &walls[(index + 1) % 4]);
        wall.to == next.from && wall.size_mm()[0] < LONGEST_CARTON_MM && turn(wall, next.to) == way
    };
    let holds_the_robot = walls
        .iter()
        .all(|wall| turn(wall, [start.x, start.y]) == way);
    let mut corners = walls.map(|wall| wall.from);
    if way < 0.0 {
        corners.reverse();
    }
    ((0..4).all(is_a_side) && !holds_the_robot).then_some(corners)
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

/// The sun is high, so its sides are painted brighter, and less so near the floor, where shade gathers.
fn stand(model: &mut Sculpt, wall: Wall, height_mm: f64, [side, top]: [u32; 2], grid: Grid) {
    let up = Vec3::Y * (height_mm / grid.square_mm) as f32;
    let feet = wall.corners().map(|corner| on_floor(corner, grid));
    let (high, low) = (shade(hex(side), 1.9), hex(side));
    for index in 0..4 {
        let (from, to) = (feet[index], feet[(index + 1) % 4]);
        model.shaded_face([(from, low), (to, low), (to + up, high), (from + up, high)]);
    }
    model.face(feet.map(|foot| foot + up), hex(top));
}
