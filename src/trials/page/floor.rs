//! The arena from above, as SVG. One square is 100 units, and north is up.

use maud::{Markup, html};

use crate::arena::{Board, Size, Square};
use crate::robot::{Grid, Wall};
use crate::trials::tally::{Example, Impact, Tally};
use crate::trials::{Batch, Results, Track};

const MAX_CROSSES: usize = 400;
const FLOORS_SHOWN: usize = 4;

/// Whether each seed has its own walls, so that runs cannot be laid over one another.
pub(super) fn varies(batch: &Batch) -> bool {
    (batch.track.as_ref()).is_some_and(|track| track.drawn.is_some())
}

/// Many runs, on their different boards, laid over one another; or the first few, side by side.
pub(super) fn overview(batch: &Batch, tally: &Tally) -> Markup {
    if varies(batch) {
        let mut first = Vec::from_iter(&tally.examples);
        first.sort_by_key(|example| example.task);
        first.truncate(FLOORS_SHOWN);
        return html! {
            div.floors { @for example in first { div { (single(batch, example)) p { (batch.title(example.task)) } } } }
        };
    }
    let content = html! {
        @for example in &tally.examples {
            (path(batch.grid, &example.path, if example.cause.is_some() { "path bad" } else { "path good" }))
        }
        @for failure in tally.failures.iter().take(MAX_CROSSES) { (cross(batch.grid, failure.end, 2.5 * zoom(batch))) }
    };
    floor(batch, 0, batch.size, "The paths of many runs", &content)
}

/// The first failures at one level of a sweep, and where the rest ended.
pub(super) fn failures_at(results: &Results, level: usize) -> Markup {
    let Results {
        batch,
        tally,
        findings,
        ..
    } = results;
    let failures = (tally.failures.iter()).filter(|failure| batch.level(failure.task) == level);
    let first = failures.clone().next().map_or(0, |failure| failure.task);
    let is_shown = |task: u64| task == first || !varies(batch);
    let failures = failures.filter(|failure| is_shown(failure.task));
    let paths = (findings.levels.get(&level).into_iter())
        .flat_map(|level| &level.failed_paths)
        .filter_map(|(&task, points)| is_shown(task).then_some(points));
    let content = html! {
        @for points in paths { (path(batch.grid, points, "path bad few")) }
        @for failure in failures.take(MAX_CROSSES) { (cross(batch.grid, failure.end, 6.0 * zoom(batch))) }
    };
    floor(
        batch,
        first,
        batch.size,
        "The paths of failed runs",
        &content,
    )
}

/// One run, on its board.
pub(super) fn single(batch: &Batch, example: &Example) -> Markup {
    let (grid, mut board) = (batch.grid, example.board);
    if batch.track.is_some() {
        board = Board::empty(board.size);
    }
    let disc = |Square { x, y }: Square, class: &str, radius: u32, letter: char| {
        html! { g.(class) { circle cx=(x * 100) cy=(-y * 100) r=(radius) {} text x=(x * 100) y=(-y * 100) { (letter) } } }
    };
    let content = html! {
        @for pit in board.pits.iter() { (disc(pit, "pit", 36, 'P')) }
        @if let Some(lair) = board.wumpus { (disc(lair, if example.wumpus_dead { "wumpus shot" } else { "wumpus" }, 28, 'W')) }
        @if let Some(gold) = board.gold { (disc(gold, "gold", 20, 'G')) }
        (path(grid, &example.path, if example.cause.is_some() { "path bad alone" } else { "path alone" }))
        @if let Some(Impact { at, hull }) = &example.impact {
            polygon.hull points={ @for &corner in hull { (place(grid, corner)) " " } } {}
            (cross(grid, *at, 6.0 * zoom(batch)))
        } @else if let (Some(&end), Some(_)) = (example.path.last(), example.cause) {
            (cross(grid, end, 9.0 * zoom(batch)))
        }
    };
    floor(
        batch,
        example.task,
        board.size,
        "The path of one run",
        &content,
    )
}

/// How much wider a floor with walls is than a standard board, so that its marks can be too.
fn zoom(batch: &Batch) -> f64 {
    let walled = (batch.track.as_ref()).filter(|track| !track.walls.is_empty());
    walled.map_or(1.0, |track| {
        (track.size[0] / batch.grid.square_mm / 4.0)
            .round()
            .max(1.0)
    })
}

fn wall(wall: &Wall, scale: f64) -> String {
    let corners = wall
        .corners()
        .map(|[x, y]| format!("{:.1},{:.1}", x * scale, -y * scale));
    format!("M{}z", corners.join(" "))
}

fn mat(track: &Track, grid: Grid, label: &str, content: &Markup) -> Markup {
    let scale = 100.0 / grid.square_mm;
    let ([width, height], cell) = (track.size.map(|mm| mm * scale), track.cell * scale);
    let cells = format!("translate(0 {:.2})scale({cell:.4})", cell / 2.0 - height);
    html! {
        svg.floor.walled[!track.walls.is_empty()] role="img" aria-label=(label) viewBox=(format!("-20 {:.0} {:.0} {:.0}", -height - 20.0, width + 40.0, height + 40.0)) {
            path.track transform=(cells) d={ @for [row, column, length] in &track.stretches { "M" (column) " " (row) "h" (length) } } {}
            @if !track.walls.is_empty() { path.walls d={ @for piece in &track.walls { (wall(piece, scale)) } } {} }
            @for [x, y] in &track.waypoints {
                circle.waypoint cx=(format!("{:.1}", x * scale)) cy=(format!("{:.1}", -y * scale)) r=(format!("{:.1}", track.radius * scale)) {}
            }
            (content)
        }
    }
}

/// That of one task, where they differ.
fn floor(batch: &Batch, task: u64, size: Size, label: &str, content: &Markup) -> Markup {
    if let Some(track) = &batch.track {
        return mat(&track.of_seed(batch.seed(task)), batch.grid, label, content);
    }
    let (width, height) = (size.columns * 100, size.rows * 100);
    let columns = (0..=size.columns).map(|x| format!("M{} 50v-{height}", x * 100 - 50));
    let rows = (0..=size.rows).map(|y| format!("M-50 {}h{width}", 50 - y * 100));
    html! {
        svg.floor role="img" aria-label=(label) viewBox={ "-70 " (30 - height) " " (width + 40) " " (height + 40) } {
            path.lines d=(columns.chain(rows).collect::<String>()) {}
            text.home y="38" { "home" }
            (content)
        }
    }
}

fn path(grid: Grid, points: &[[i32; 2]], class: &str) -> Markup {
    html! { polyline class=(class) points={ @for &point in points { (place(grid, point)) " " } } {} }
}

fn cross(grid: Grid, at: [i32; 2], arm: f64) -> Markup {
    let (at, span) = (place(grid, at), 2.0 * arm);
    let strokes = format!("M{at}m-{arm} -{arm}l{span} {span}m0 -{span}l-{span} {span}");
    html! { path.cross stroke-width=(arm / 2.0) d=(strokes) {} }
}

fn place(grid: Grid, [x, y]: [i32; 2]) -> String {
    let scale = 100.0 / grid.square_mm;
    format!("{:.1},{:.1}", f64::from(x) * scale, -f64::from(y) * scale)
}
