//! Plots of what was measured against what the model gives, and their SVG.

use maud::{Markup, html};

/// A page shows this many runs of each kind, and a line this many points.
pub(super) const MAX_RUN_CHARTS: usize = 12;
const MAX_POINTS: usize = 1200;

const SIZE: [f64; 2] = [520.0, 320.0];
/// The plot within the picture: from left to right, and from bottom to top.
const FRAME: [[f64; 2]; 2] = [[52.0, 510.0], [282.0, 22.0]];

#[derive(Clone, Debug)]
pub(crate) struct Chart {
    pub title: String,
    /// Across and up. Where they are the same, so is their scale.
    pub units: [&'static str; 2],
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub ink: Ink,
    pub is_dotted: bool,
    pub points: Vec<[f64; 2]>,
}

crate::text::vocabulary! {
    pub(crate) enum Ink {
        Before = "before",
        Left = "left",
        Right = "right",
    }
}

impl Line {
    /// What the model gives.
    pub fn through(ink: Ink, points: impl Iterator<Item = [f64; 2]>) -> Self {
        let points: Vec<[f64; 2]> = points.collect();
        let stride = points.len().div_ceil(MAX_POINTS).max(1);
        Self {
            ink,
            is_dotted: false,
            points: points.into_iter().step_by(stride).collect(),
        }
    }

    /// What was measured.
    pub fn dots(ink: Ink, points: impl Iterator<Item = [f64; 2]>) -> Self {
        Self {
            is_dotted: true,
            ..Self::through(ink, points)
        }
    }
}

impl Chart {
    pub fn new(title: &str, units: [&'static str; 2], mut lines: Vec<Line>) -> Self {
        lines.sort_by_key(|line| (line.ink != Ink::Before, !line.is_dotted));
        Self {
            title: title.to_owned(),
            units,
            lines,
        }
    }

    /// Whether it has a pair of lines for each wheel, and not one pair in two colours.
    pub fn is_by_wheel(&self) -> bool {
        (self.lines.iter()).any(|line| line.is_dotted && line.ink == Ink::Left)
    }

    pub fn is_map(&self) -> bool {
        self.units[0] == self.units[1]
    }

    pub fn svg(&self) -> Markup {
        let ranges = self.ranges();
        let place = |axis: usize, value: f64| {
            let ([least, most], [start, end]) = (ranges[axis], FRAME[axis]);
            (10.0 * (start + (end - start) * (value - least) / (most - least))).round() / 10.0
        };
        let path = |line: &Line| -> String {
            let point = |(index, &[x, y]): (usize, &[f64; 2])| {
                let (x, y) = (place(0, x), place(1, y));
                match (line.is_dotted, index) {
                    (true, _) | (_, 0) => format!("M{x} {y}h0"),
                    _ => format!("L{x} {y}"),
                }
            };
            line.points.iter().enumerate().map(point).collect()
        };
        let [[left, right], [bottom, top]] = FRAME;
        let (width, height) = (right - left, bottom - top);
        html! {
            svg.chart.wide role="img" aria-label=(self.title) viewBox={ "0 0 " (SIZE[0]) " " (SIZE[1]) } {
                @for x in marks(ranges[0]) {
                    path.rule d={ "M" (place(0, x)) " " (top) "V" (bottom) } {}
                    text.middle x=(place(0, x)) y=(bottom + 16.0) { (x) }
                }
                @for y in marks(ranges[1]) {
                    path.rule d={ "M" (left) " " (place(1, y)) "H" (right) } {}
                    text.end x=(left - 6.0) y=(place(1, y) + 4.0) { (y) }
                }
                text.end x=(right) y=(SIZE[1] - 4.0) { (self.units[0]) }
                text.end x=(left - 6.0) y="12" { (self.units[1]) }
                // An inner picture cuts off what lies outside it.
                svg x=(left) y=(top) width=(width) height=(height) viewBox={ (left) " " (top) " " (width) " " (height) } {
                    @for line in &self.lines {
                        path.plot.dots[line.is_dotted].(line.ink.name()) d=(path(line)) {}
                    }
                }
            }
        }
    }

    /// Room for a speed of 0, and for all but the old model, which may be far off.
    pub fn ranges(&self) -> [[f64; 2]; 2] {
        let shown = self.lines.iter().filter(|line| line.ink != Ink::Before);
        let points = shown.flat_map(|line| &line.points);
        let is_map = self.is_map();
        let extents = [0, 1].map(|axis| {
            let rest = (axis == 1 && !is_map).then_some(0.0);
            let values = points.clone().map(|point| point[axis]).chain(rest);
            [
                values.clone().reduce(f64::min).unwrap_or_default(),
                values.reduce(f64::max).unwrap_or_default(),
            ]
        });
        let pixels = FRAME.map(|[start, end]| (end - start).abs());
        let scales = [0, 1].map(|axis| (extents[axis][1] - extents[axis][0]) / pixels[axis]);
        [0, 1].map(|axis| {
            let scale = match is_map {
                true => scales[0].max(scales[1]),
                false => scales[axis],
            };
            let middle = extents[axis][0].midpoint(extents[axis][1]);
            let half = (0.53 * scale * pixels[axis]).max(1e-2);
            [middle - half, middle + half]
        })
    }
}

/// A few round numbers within a range.
pub(crate) fn marks([least, most]: [f64; 2]) -> impl Iterator<Item = f64> {
    let rough = (most - least) / 8.0;
    let power = 10_f64.powf(rough.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
    let step = steps.find(|step| *step >= rough).unwrap_or(10.0 * power);
    let first = (least / step).ceil();
    let marks = (0..10).map(move |index| (first + f64::from(index)) * step);
    (marks.take_while(move |mark| *mark <= most)).map(|mark| (mark * 1e6).round() / 1e6 + 0.0)
}
