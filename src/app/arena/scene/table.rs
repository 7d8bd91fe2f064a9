//! The board: dark squares, white lines, pits, a wooden frame, and the table under it.

use std::f32::consts::TAU;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::{Layer, Paint, Workshop, mat, scatter, square_centre, walls};
use crate::app::arena::stage::{Shown, Stage};
use crate::app::kit::mesh::{hex, shade};
use crate::app::kit::sculpt::Sculpt;
use crate::app::kit::theme;
use crate::arena::{Direction, Size, Square, SquareSet};
use crate::task::{AnyTask, Floor, Lines, Site};

/// From the outermost squares to the edge of the frame.
pub(super) const MARGIN: f32 = 0.34;
pub(super) const THICKNESS: f32 = 0.13;
/// A white floor, and the lines on it.
pub(super) const PAPER: u32 = 0xC9CBD0;
pub(super) const INK: u32 = 0x14161C;
const GRAIN_STRANDS: i32 = 9;
const PIT_RADIUS: f32 = 0.33;
/// A multiple of 8, so that a ring has a point at each corner of a square.
const RING_POINTS: usize = 24;

/// A closed row of points, anticlockwise from above, each with its colour.
type Ring = Vec<(Vec3, LinearRgba)>;

/// Holds the board's models, and what they were built from.
#[derive(Component, Default, PartialEq)]
#[require(Transform, Visibility)]
pub(super) struct Table(Option<(Size, SquareSet, f32, AnyTask)>);

pub(super) fn spawn(mut workshop: Workshop) {
    workshop.spawn(Table::default());
}

pub(super) fn build(mut workshop: Workshop, stage: Shown, table: Single<(Entity, &mut Table)>) {
    let (entity, mut table) = table.into_inner();
    let (size, grid, pits) = (
        stage.setup().size,
        stage.setup().grid,
        stage.visible_board().pits,
    );
    let line = (grid.line_mm / grid.square_mm) as f32;
    let task = stage.stream.outfit.task.clone();
    if !table.set_if_neq(Table(Some((size, pits, line, task)))) {
        return;
    }
    let mut model = Sculpt::default();
    let mut on_it = Vec::new();
    let start = stage.stream.outfit.task.start(Site {
        board: stage.visible_board(),
        rules: stage.setup().rules,
        grid,
        hull: stage.setup().robot.hull(),
    });
    match (stage.floor(), &stage.stream.outfit.task) {
        // On its black floor, the shadows of so many walls would cost much and show little.
        (Floor::Mat(mat), AnyTask::Maze(maze)) => {
            frame(&mut model, extent(&stage), 0.0, hex(walls::MAZE_FLOOR));

            walls::maze(&mut model, mat, maze.square_mm(), start, grid);
        }
        (Floor::Mat(mat), _) => {
            frame(&mut model, extent(&stage), 0.0, hex(PAPER));
            on_it.extend(mat::draw(&mut workshop, &mut model, mat, grid));
            if !mat.walls.is_empty() {
                let room = workshop.model(walls::room(&mat.walls, start, grid), Paint::FLAT);
                on_it.push(workshop.commands.spawn(room).id());
            }
        }
        (Floor::Squares(lines), _) => board(&mut model, size, pits, line, lines),
    }
    let board = (workshop.model(model, Paint::FLAT), NotShadowCaster);
    let ground = workshop.unlit(ground(extent(&stage)).into_mesh(), Layer::Solid);
    (workshop.commands.entity(entity).despawn_children())
        .with_child(board)
        .with_child(ground)
        .add_children(&on_it);
}

/// The centre of the floor, and how far it reaches along x and z.
pub(super) fn extent(stage: &Stage) -> (Vec3, Vec3) {
    match stage.floor() {
        Floor::Squares(_) => board_extent(stage.setup().size),
        Floor::Mat(mat) => mat::extent(mat, stage.setup().grid),
    }
}

pub(super) fn board_extent(size: Size) -> (Vec3, Vec3) {
    let far_corner = square_centre(Square::new(size.columns - 1, size.rows - 1));
    (
        far_corner / 2.0,
        Vec3::new(size.columns as f32, 0.0, size.rows as f32) / 2.0,
    )
}

fn board(model: &mut Sculpt, size: Size, pits: SquareSet, line: f32, kind: Lines) {
    let (surface, paint) = if kind == Lines::Grid {
        (hex(0x434A5C), hex(0xEAEDF3))
    } else {
        (shade(hex(PAPER), 0.72), hex(INK))
    };
    let border = if kind == Lines::Paths {
        shade(surface, 0.7)
    } else {
        paint
    };
    let (path, line) = (line, if kind == Lines::Paths { 0.01 } else { line });
    for square in size.squares() {
        let centre = square_centre(square);
        let floor = shade(
            surface,
            if (square.x + square.y) % 2 == 0 {
                0.9
            } else {
                0.76
            },
        );
        let edge = |reach: f32, colour| outline(centre, Vec3::new(reach, 0.0, reach), 0.0, colour);
        let inside = 0.5 - line / 2.0;
        band(model, &edge(0.5, border), &edge(inside, border));
        for way in Direction::ALL
            .into_iter()
            .filter(|&way| kind == Lines::Paths && size.contains(square.step(way)))
        {
            let along = square_centre(square.step(way)) - centre;
            let (start, across) = (
                if pits.contains(square) {
                    PIT_RADIUS
                } else {
                    -path / 2.0
                },
                Vec3::Y.cross(along) * path / 2.0,
            );
            let [near, far] = [start, 0.5].map(|share| centre + along * share + Vec3::Y * 0.001);
            model.face(
                [near - across, far - across, far + across, near + across],
                paint,
            );
        }
        if pits.contains(square) {
            pit(model, square, inside, floor);
        } else {
            band(
                model,
                &edge(inside, floor),
                &edge(
                    0.0,
                    shade(floor, if kind == Lines::Grid { 1.45 } else { 1.1 }),
                ),
            );
        }
    }

    frame(model, board_extent(size), line, border);
}

/// The outer half of the outermost line, and the wood round it.
fn frame(model: &mut Sculpt, (centre, reach): (Vec3, Vec3), line: f32, paint: LinearRgba) {
    let (wood, dark) = (hex(0x7C5536), hex(0x20242E));
    let beyond_line = line / 2.0 + 0.035;
    // From the inside out: how far out each step ends, how far down, how round, and its colour.
    let mut steps = vec![(line / 2.0, 0.0, 0.0, paint), (beyond_line, 0.0, 0.0, dark)];
    for strand in 1..=GRAIN_STRANDS {
        let share = strand as f32 / GRAIN_STRANDS as f32;
        let colour = shade(wood, 0.8 + 0.36 * scatter(strand, 7));
        steps.push((
            beyond_line.lerp(MARGIN - 0.025, share),
            0.0,
            0.1 * share,
            colour,
        ));
    }
    steps.push((MARGIN, 0.025, 0.125, shade(wood, 1.6)));
    steps.push((MARGIN, THICKNESS, 0.125, shade(wood, 0.8)));
    let ring = |(out, down, round, _): (f32, f32, f32, _), colour| {
        outline(
            centre - Vec3::Y * down,
            reach + Vec3::new(out, 0.0, out),
            round,
            colour,
        )
    };
    let mut inner = (0.0, 0.0, 0.0, paint);
    for step in steps {
        band(model, &ring(step, step.3), &ring(inner, step.3));
        inner = step;
    }
}

/// A square with a ragged shaft of layered rock, which darkens as it goes down.
fn pit(model: &mut Sculpt, square: Square, inside: f32, floor: LinearRgba) {
    let centre = square_centre(square);
    let seed = square.x * 8 + square.y;
    let directions =
        || (0..RING_POINTS).map(|point| direction(TAU * point as f32 / RING_POINTS as f32));
    let radius = PIT_RADIUS.min(inside - 0.06);
    let wall = |level: i32, depth: f32, colour: LinearRgba| -> Ring {
        let point = |(way, index): (Vec3, i32)| {
            let ragged = 0.9 + 0.1 * scatter(seed, index / 2) + 0.08 * scatter(level + seed, index);
            let narrowing = 1.0 - 0.3 * depth;
            (
                centre + way * radius * ragged * narrowing - Vec3::Y * depth,
                colour,
            )
        };
        directions().zip(0..).map(point).collect()
    };

    let border: Ring = directions()
        .map(|way| (centre + way / way.abs().max_element() * inside, floor))
        .collect();
    band(model, &border, &wall(0, 0.0, floor));
    let depths = [0.0, 0.05, 0.11, 0.19, 0.27, 0.37, 0.48, 0.62, 1.0];
    for (pair, level) in depths.windows(2).zip(0..) {
        let rock = hex([0xA58B6F, 0x7B6553, 0x94745A][level as usize % 3]);
        let lit = |depth: f32| shade(rock, (1.0 - depth / 0.62).max(0.0).powi(3));
        band(
            model,
            &wall(level, pair[0], lit(pair[0])),
            &wall(level + 1, pair[1], lit(pair[1])),
        );
    }
    let bottom = vec![(centre - Vec3::Y, LinearRgba::BLACK); RING_POINTS];
    band(model, &wall(8, 1.0, LinearRgba::BLACK), &bottom);

    for (index, (rim, _)) in (0..).zip(wall(0, 0.0, floor)) {
        let chance = scatter(seed + 100, index);
        let size = 0.035 + 0.03 * chance;
        let stone = Transform::from_translation(rim + (rim - centre) * 0.06)
            .with_rotation(Quat::from_euler(
                EulerRot::YXZ,
                9.0 * chance,
                0.4 * chance,
                0.2,
            ))
            .with_scale(Vec3::new(1.3, 0.6, 1.0) * size);
        model.block(
            stone,
            shade(hex(0x8C8279), 0.6 + 0.6 * scatter(seed + 200, index)),
        );
    }
}

/// A pool of light on the table, with the board's shadow in it. It also hides the pits' undersides.
fn ground((centre, reach): (Vec3, Vec3)) -> Sculpt {
    let (lit, dark) = (hex(0x27324B), theme::in_scene(theme::BACKDROP).to_linear());
    let fade = 0.9 * reach.max_element() + 1.5;
    let mut stops = vec![
        (-0.05, shade(lit, 0.1)),
        (0.07, shade(lit, 0.45)),
        (0.25, shade(lit, 0.9)),
    ];
    for share in (1..=8).map(|step| step as f32 / 8.0) {
        stops.push((0.25 + fade * share, dark.mix(&lit, (1.0 - share).powi(2))));
    }
    stops.push((fade + 6.0, dark));

    let ring = |(out, colour): (f32, LinearRgba)| {
        let reach = reach + Vec3::new(1.0, 0.0, 1.0) * (MARGIN + out);
        let round = (0.15 + 1.5 * out).min(reach.x.min(reach.z));
        outline(centre - Vec3::Y * THICKNESS, reach, round, colour)
    };
    let mut model = Sculpt::default();
    for pair in stops.windows(2) {
        band(&mut model, &ring(pair[1]), &ring(pair[0]));
    }
    model
}

/// Anticlockwise from east, seen from above.
fn direction(radians: f32) -> Vec3 {
    Vec3::new(radians.cos(), 0.0, -radians.sin())
}

/// A rectangle with round corners.
fn outline(centre: Vec3, reach: Vec3, round: f32, colour: LinearRgba) -> Ring {
    let per_corner = RING_POINTS / 4;
    let point = |index: usize| {
        let quarter = (index / per_corner) as f32;
        let turned = (index % per_corner) as f32 / (per_corner - 1) as f32;
        let corner = direction((quarter + 0.5) * TAU / 4.0).signum();
        let pivot = corner * (reach - Vec3::new(round, 0.0, round));
        (
            centre + pivot + direction((quarter + turned) * TAU / 4.0) * round,
            colour,
        )
    };
    (0..RING_POINTS).map(point).collect()
}

/// The surface between two rings.
fn band(model: &mut Sculpt, outer: &Ring, inner: &Ring) {
    for this in 0..RING_POINTS {
        let next = (this + 1) % RING_POINTS;
        if outer[this].0.distance(outer[next].0) > 1e-5 {
            model.shaded_face([outer[this], outer[next], inner[next], inner[this]]);
        }
    }
}
