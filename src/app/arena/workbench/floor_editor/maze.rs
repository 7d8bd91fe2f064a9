//! A maze under the pen: its tools, its size and its drawing.

use bevy_egui::egui::{DragValue, Rect, Shape, Ui, Vec2};

use super::plan::{self, MAZE_FLOOR, MAZE_WALL};
use crate::app::arena::workbench::editing::{Gesture, View, fields};
use crate::app::kit::theme;
use crate::arena::Direction;
use crate::robot::{Point, Pose, Wall};
use crate::task::{Cell, MazeFile};
use crate::text::counted;
use crate::workbench::floor::{MazePen, MazeTool, resized};

#[rustfmt::skip]
const TOOLS: [(MazeTool, &str, &str); 3] = [
    (MazeTool::Walls, "Walls", "Click an edge to put up a wall or take it down, or drag along several."),
    (MazeTool::Start, "Start", "Click the cell that it starts in."),
    (MazeTool::Goal, "Goal", "Click a cell to make it a goal, or to make it plain again."),
];
/// As a share of a cell. Here a cell is one unit of the plan.
const WALL: f64 = 12.0 / 180.0;

/// Whether it changed the maze. `whole` is the maze as it was before this drag, which may have shrunk it on the way.
pub(super) fn panel(ui: &mut Ui, maze: &mut MazeFile, whole: &MazeFile, pen: &mut MazePen) -> bool {
    pen.tool = fields::tool_row(ui, pen.tool, TOOLS.map(|(tool, name, _)| (tool, name)))
        .unwrap_or(pen.tool);
    ui.separator();
    match maze.route() {
        Some(route) => ui.label(format!(
            "The shortest way is {}.",
            counted(route.len() - 1, "move")
        )),
        None => ui.label("There is no way from the start to a goal."),
    };
    ui.separator();
    let mut size = maze.size();
    for (cells, name) in size.iter_mut().zip(["Columns", "Rows"]) {
        let drag = DragValue::new(cells).speed(0.1).update_while_editing(false);
        let drag = drag
            .range(2..=MazeFile::MAX_SIDE)
            .clamp_existing_to_range(false);
        fields::row(ui, [name, ""], |ui| ui.add(drag));
    }
    let has_changed = size != maze.size();
    if has_changed {
        *maze = resized(whole, size);
    }
    has_changed
}

pub(super) fn bounds(maze: &MazeFile) -> [Point; 2] {
    [[0.0; 2], maze.size().map(|cells| cells as f64)]
}

/// Whether it changed the maze.
pub(super) fn work(view: &View, maze: &mut MazeFile, pen: &mut MazePen) -> bool {
    let before = maze.clone();
    for &gesture in &view.gestures {
        match gesture {
            Gesture::Tap(at) => pen.tap(maze, at),
            Gesture::Drag(ends) => pen.drag(maze, ends),
            Gesture::Grab(_) | Gesture::Release => pen.release(),
        }
    }
    *maze != before
}

pub(super) fn paint(view: &View, maze: &MazeFile, pen: &MazePen) {
    let (painter, plan, [columns, rows]) = (&view.painter, &view.plan, maze.size());
    let centre = |cell: Cell| cell.map(|cells| cells as f64 + 0.5);
    painter.rect_filled(plan.rect(bounds(maze)), 0, MAZE_FLOOR);
    for &goal in &maze.goals {
        plan::goal_cell(painter, plan, centre(goal), 1.0);
    }
    let route = Vec::from_iter(
        maze.route()
            .into_iter()
            .flatten()
            .map(|cell| plan.at(centre(cell))),
    );
    painter.extend(Shape::dotted_line(
        &route,
        theme::GOOD.gamma_multiply(0.7),
        plan.length(0.25),
        plan.length(0.04).max(1.0),
    ));

    let cells = (0..columns).flat_map(|column| (0..rows).map(move |row| [column, row]));
    let sides = cells.flat_map(|cell| Direction::ALL.map(|side| (cell, side)));
    let is_its_own = |&([column, row], side): &(Cell, Direction)| match side {
        Direction::West => column == 0,
        Direction::South => row == 0,
        Direction::East | Direction::North => true,
    };
    let built = sides
        .filter(is_its_own)
        .filter(|&(cell, side)| maze.has_wall(cell, side));
    plan::walls(painter, plan, built.map(wall), MAZE_WALL);
    let post = Vec2::splat(plan.length(1.3 * WALL).max(2.0));
    for corner in
        (0..=columns).flat_map(|column| (0..=rows).map(move |row| [column as f64, row as f64]))
    {
        painter.rect_filled(
            Rect::from_center_size(plan.at(corner), post),
            0,
            theme::TEXT,
        );
    }
    let [x, y] = centre(maze.start);
    plan::start(painter, plan, Pose { x, y, h: 90.0 }, plan.length(0.3));

    let pointed = theme::TEXT.gamma_multiply(0.6);
    match (pen.tool, view.pointer()) {
        (MazeTool::Walls, Some(at)) => plan::walls(
            painter,
            plan,
            MazePen::edge_at(maze, at).map(wall).into_iter(),
            pointed,
        ),
        (_, Some(at)) => {
            let cell = MazePen::cell_at(maze, at).map(|cell| {
                Rect::from_center_size(plan.at(centre(cell)), Vec2::splat(plan.length(0.9)))
            });
            painter
                .extend(cell.map(|cell| Shape::rect_filled(cell, 2, pointed.gamma_multiply(0.25))));
        }
        _ => {}
    }
    view.caption(
        TOOLS
            .iter()
            .find(|(tool, ..)| *tool == pen.tool)
            .map_or("", |tool| tool.2),
    );
}

fn wall((cell, side): (Cell, Direction)) -> Wall {
    let corners = match side {
        Direction::East => [[1, 0], [1, 1]],
        Direction::North => [[0, 1], [1, 1]],
        Direction::West => [[0, 0], [0, 1]],
        Direction::South => [[0, 0], [1, 0]],
    };
    let [from, to] = corners.map(|corner| [0, 1].map(|axis| (cell[axis] + corner[axis]) as f64));
    Wall {
        from,
        to,
        thickness_mm: WALL,
    }
}
