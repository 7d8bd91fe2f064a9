//! Any floor from above: its paper, its tape, its walls, its goals and its start.

use std::sync::Arc;

use bevy_egui::egui::{
    Align2, Color32, ColorImage, FontId, Painter, Pos2, Rect, Shape, Stroke, TextureHandle,
    TextureOptions, Vec2, pos2, vec2,
};
use image::GrayImage;

use crate::app::arena::workbench::editing::Plan;
use crate::app::kit::theme;
use crate::arena::Square;
use crate::robot::{Point, Pose, Wall};
use crate::task::{AnyTask, Floor, Lines, Site};

pub(super) const PAPER: Color32 = Color32::from_rgb(226, 229, 235);
pub(super) const INK: Color32 = Color32::from_rgb(20, 22, 28);
pub(super) const MAZE_FLOOR: Color32 = Color32::from_rgb(26, 29, 38);
pub(super) const MAZE_WALL: Color32 = Color32::from_rgb(232, 84, 76);
pub(super) const TIMBER: Color32 = Color32::from_rgb(168, 116, 66);
const RING: Color32 = Color32::from_rgb(226, 160, 0);
pub(super) const START: Color32 = Color32::from_rgb(24, 168, 108);
/// A window is no wider, and a larger picture would only shimmer.
const MOST_PIXELS_A_SIDE: u32 = 1200;

/// Fits the floor in `rect`, and returns where it put each place.
pub(in crate::app::arena) fn paint_floor(
    painter: &Painter,
    rect: Rect,
    task: &AnyTask,
    site: Site,
) -> Plan {
    let plan = Plan::fitting(bounds(task, site), rect.shrink(3.0));
    paint_task(painter, &plan, task, site);
    plan
}

pub(super) fn bounds(task: &AnyTask, site: Site) -> [Point; 2] {
    let (size, square_mm) = (site.board.size, site.grid.square_mm);
    match task.floor() {
        Floor::Mat(mat) => [[0.0; 2], mat.size_mm()],
        Floor::Squares(_) => [
            [-square_mm / 2.0; 2],
            [size.columns, size.rows].map(|squares| (f64::from(squares) - 0.5) * square_mm),
        ],
    }
}

pub(super) fn paint_task(painter: &Painter, plan: &Plan, task: &AnyTask, site: Site) {
    let rect = plan.rect(bounds(task, site));
    match (task.floor(), task) {
        (Floor::Squares(lines), _) => squares(painter, plan, rect, lines, site),
        (Floor::Mat(mat), AnyTask::Maze(maze)) => {
            painter.rect_filled(rect, 0, MAZE_FLOOR);
            for &goal in &mat.goals {
                goal_cell(painter, plan, goal, maze.square_mm());
            }
            walls(painter, plan, mat.walls.iter().copied(), MAZE_WALL);
        }
        (Floor::Mat(mat), _) => {
            picture(painter, rect, &mat.picture);
            walls(painter, plan, mat.walls.iter().copied(), TIMBER);
            waypoints(painter, plan, &mat.goals, mat.goal_radius_mm);
        }
    }
    start(
        painter,
        plan,
        task.start(site),
        (rect.width() / 45.0).clamp(4.0, 9.0),
    );
}

fn squares(painter: &Painter, plan: &Plan, rect: Rect, lines: Lines, site: Site) {
    let (size, grid) = (site.board.size, site.grid);
    let [floor, line] = if lines == Lines::Grid {
        [MAZE_FLOOR, PAPER]
    } else {
        [PAPER, INK]
    };
    painter.rect_filled(rect, 0, floor);
    let (square, stroke) = (
        plan.length(grid.square_mm),
        Stroke::new(plan.length(grid.line_mm).max(1.0), line),
    );
    let is_of_paths = lines == Lines::Paths;
    let ruled = rect.shrink(if is_of_paths { square / 2.0 } else { 0.0 });
    let ends = ruled.expand(stroke.width / 2.0);
    for column in 0..=size.columns - i32::from(is_of_paths) {
        painter.vline(
            ruled.left() + square * column as f32,
            ends.y_range(),
            stroke,
        );
    }
    for row in 0..=size.rows - i32::from(is_of_paths) {
        painter.hline(ends.x_range(), ruled.top() + square * row as f32, stroke);
    }
    let centre = |square: Square| {
        plan.at([square.x, square.y].map(|squares| f64::from(squares) * grid.square_mm))
    };
    for pit in site.board.pits.iter() {
        painter.circle(
            centre(pit),
            0.3 * square,
            Color32::BLACK,
            Stroke::new(1.5, theme::OUTLINE),
        );
    }
    for (place, colour) in [
        (site.board.wumpus, theme::WUMPUS),
        (site.board.gold, theme::GOLD),
    ] {
        if let Some(place) = place {
            painter.circle_filled(centre(place), 0.16 * square, colour);
        }
    }
}

/// The last picture is kept as a texture.
pub(super) fn picture(painter: &Painter, rect: Rect, picture: &GrayImage) {
    type Kept = Arc<(GrayImage, TextureHandle)>;
    let (context, id) = (painter.ctx(), "floor's picture".into());
    let kept = context.data(|data| data.get_temp::<Kept>(id));
    let kept = kept.filter(|kept| kept.0 == *picture).unwrap_or_else(|| {
        let small = shrunk(picture);
        let size = [small.width(), small.height()].map(|side| side as usize);
        let shades = small
            .iter()
            .map(|&grey| INK.lerp_to_gamma(PAPER, f32::from(grey) / 255.0));
        let image = ColorImage::new(size, shades.collect());
        let kept = Arc::new((
            picture.clone(),
            context.load_texture("floor", image, TextureOptions::LINEAR),
        ));
        context.data_mut(|data| data.insert_temp(id, kept.clone()));
        kept
    });
    let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    painter.image(kept.1.id(), rect, whole, Color32::WHITE);
}

pub(super) fn shrunk(picture: &GrayImage) -> GrayImage {
    let (width, height) = picture.dimensions();
    match width.max(height).div_ceil(MOST_PIXELS_A_SIDE) {
        ..=1 => picture.clone(),
        times => image::imageops::thumbnail(picture, width.div_ceil(times), height.div_ceil(times)),
    }
}

/// However thin, each can be seen.
pub(super) fn walls(
    painter: &Painter,
    plan: &Plan,
    walls: impl Iterator<Item = Wall>,
    colour: Color32,
) {
    let thinnest = if colour == TIMBER { 3.0 } else { 1.5 };
    for wall in walls {
        let (width, [from, to]) = (
            plan.length(wall.thickness_mm).max(thinnest),
            [wall.from, wall.to].map(|end| plan.at(end)),
        );
        let overhang = Vec2::angled(-wall.radians() as f32) * width / 2.0;
        painter.line_segment([from - overhang, to + overhang], (width, colour));
    }
}

pub(super) fn goal_cell(painter: &Painter, plan: &Plan, centre: Point, side_mm: f64) {
    let cell = Rect::from_center_size(plan.at(centre), Vec2::splat(plan.length(side_mm)));
    painter.rect_filled(cell, 0, theme::GOLD.gamma_multiply(0.4));
}

pub(super) fn waypoints(painter: &Painter, plan: &Plan, places: &[Point], radius_mm: f64) {
    let radius = plan.length(radius_mm);
    for (&place, number) in places.iter().zip(1..) {
        painter.circle(
            plan.at(place),
            radius,
            RING.gamma_multiply(0.12),
            Stroke::new(1.5, RING),
        );
        if radius > 8.0 {
            let tag = plan.at(place) + vec2(0.7, -0.7) * radius;
            painter.circle_filled(tag, 8.0, theme::GOLD);
            painter.text(
                tag,
                Align2::CENTER_CENTER,
                format!("{number}"),
                FontId::proportional(12.0),
                INK,
            );
        }
    }
}

/// A disc, with an arrowhead that points the way.
pub(super) fn start(painter: &Painter, plan: &Plan, pose: Pose, radius: f32) {
    let (centre, ahead) = (
        plan.at([pose.x, pose.y]),
        Vec2::angled(-pose.h.to_radians() as f32) * radius,
    );
    painter.circle(centre, radius, START, Stroke::new(1.0, Color32::WHITE));
    let (tail, across) = (centre - 0.4 * ahead, 0.5 * ahead.rot90());
    let arrow = vec![centre + 0.7 * ahead, tail - across, tail + across];
    painter.add(Shape::convex_polygon(arrow, Color32::WHITE, Stroke::NONE));
}
