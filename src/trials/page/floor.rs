//! The arena from above, as SVG. One square is 100 units, and north is up.

use maud::{Markup, html};

use crate::arena::{Size, Square};
use crate::robot::Grid;
use crate::trials::Batch;
use crate::trials::tally::{Example, Tally};

const MAX_CROSSES: usize = 400;

/// Many runs, on their different boards, laid over one another.
pub(super) fn overview(batch: &Batch, tally: &Tally) -> Markup {
    let content = html! {
        @for example in &tally.examples {
            (path(batch.grid, &example.path, if example.cause.is_some() { "path bad" } else { "path good" }))
        }
        @for failure in tally.failures.iter().take(MAX_CROSSES) { (cross(batch.grid, failure.end, 2.5)) }
    };
    floor(batch.size, "The paths of many runs", &content)
}

/// One failed run, on its board.
pub(super) fn single(grid: Grid, example: &Example) -> Markup {
    let board = example.board;
    let disc = |Square { x, y }: Square, class: &str, radius: u32, letter: char| {
        html! { g.(class) { circle cx=(x * 100) cy=(-y * 100) r=(radius) {} text x=(x * 100) y=(-y * 100) { (letter) } } }
    };
    let content = html! {
        @for pit in board.pits.iter() { (disc(pit, "pit", 36, 'P')) }
        @if let Some(lair) = board.wumpus { (disc(lair, if example.wumpus_dead { "wumpus shot" } else { "wumpus" }, 28, 'W')) }
        @if let Some(gold) = board.gold { (disc(gold, "gold", 20, 'G')) }
        (path(grid, &example.path, "path bad alone"))
        @if let Some(&end) = example.path.last() { (cross(grid, end, 9.0)) }
    };
    floor(board.size, "The path of a failed run", &content)
}

fn floor(size: Size, label: &str, content: &Markup) -> Markup {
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
