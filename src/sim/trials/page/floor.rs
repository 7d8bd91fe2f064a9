//! The arena from above, as SVG. One square is 100 units, and north is up.

use crate::arena::{Size, Square};
use crate::robot::Grid;
use crate::sim::trials::Batch;
use crate::sim::trials::tally::{Example, Tally};

const MAX_CROSSES: usize = 400;

/// Many runs, on their different boards, laid over one another.
pub(super) fn overview(batch: &Batch, tally: &Tally) -> String {
    let paths = tally.examples.iter().map(|example| {
        let class = if example.cause.is_some() {
            "path bad"
        } else {
            "path good"
        };
        path(batch.grid, &example.path, class)
    });
    let failures = tally.failures.iter().take(MAX_CROSSES);
    let crosses = failures.map(|failure| cross(batch.grid, failure.end, 2.5));
    floor(
        batch.size,
        "The paths of many runs",
        paths.chain(crosses).collect(),
    )
}

/// One failed run, on its board.
pub(super) fn single(grid: Grid, example: &Example) -> String {
    let end = example.path.last().map(|&end| cross(grid, end, 9.0));
    let content =
        things(example) + &path(grid, &example.path, "path bad alone") + &end.unwrap_or_default();
    floor(example.board.size, "The path of a failed run", content)
}

fn floor(size: Size, label: &str, content: String) -> String {
    let (width, height) = (size.columns * 100, size.rows * 100);
    let top = 50 - height;
    let columns = (0..=size.columns).map(|x| format!("M{} {top}v{height}", x * 100 - 50));
    let rows = (0..=size.rows).map(|y| format!("M-50 {}h{width}", 50 - y * 100));
    let lines: String = columns.chain(rows).collect();
    format!(
        r#"<svg class="floor" role="img" aria-label="{label}" viewBox="-70 {} {} {}"><path class="lines" d="{lines}"/><text class="home" y="38">home</text>{content}</svg>"#,
        top - 20,
        width + 40,
        height + 40
    )
}

fn things(example: &Example) -> String {
    let board = example.board;
    let beast = if example.wumpus_dead {
        "wumpus shot"
    } else {
        "wumpus"
    };
    let pits = board.pits.iter().map(|square| (square, "pit", 36, 'P'));
    let wumpus = board.wumpus.map(|square| (square, beast, 28, 'W'));
    let gold = board.gold.map(|square| (square, "gold", 20, 'G'));
    let disc = |(Square { x, y }, class, radius, letter)| {
        let (x, y) = (x * 100, -y * 100);
        format!(
            r#"<g class="{class}"><circle cx="{x}" cy="{y}" r="{radius}"/><text x="{x}" y="{y}">{letter}</text></g>"#
        )
    };
    pits.chain(wumpus).chain(gold).map(disc).collect()
}

fn path(grid: Grid, points: &[[i32; 2]], class: &str) -> String {
    let points: Vec<String> = points.iter().map(|&point| place(grid, point)).collect();
    format!(
        r#"<polyline class="{class}" points="{}"/>"#,
        points.join(" ")
    )
}

fn cross(grid: Grid, at: [i32; 2], arm: f64) -> String {
    let (at, span) = (place(grid, at), 2.0 * arm);
    let weight = arm / 2.0;
    format!(
        r#"<path class="cross" stroke-width="{weight}" d="M{at}m-{arm} -{arm}l{span} {span}m0 -{span}l-{span} {span}"/>"#
    )
}

fn place(grid: Grid, [x, y]: [i32; 2]) -> String {
    let scale = 100.0 / grid.square_mm;
    format!("{:.1},{:.1}", f64::from(x) * scale, -f64::from(y) * scale)
}
