//! The odds in pictures: a dot for each day, every path on the floor, the times, and a sweep.

use bevy_egui::egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Pos2, Rect, Response, Sense, Stroke, Ui, pos2,
    vec2,
};

use super::counting::{Counting, colour_of};
use super::floor_editor::paint_floor;
use super::parts;
use crate::app::arena::panels::headline;
use crate::app::kit::{theme, widgets};
use crate::sim::Mission;
use crate::text::{percent_to, printable};
use crate::trials::Lap;
use crate::workbench::odds::{distance, histogram};

/// Dark enough for a white floor, and bright enough for a black one.
const SUCCESS_INK: Color32 = Color32::from_rgb(0, 200, 130);
const FAILURE_INK: Color32 = Color32::from_rgb(255, 50, 74);
/// More would cost frames, and show nothing new. Failures come first.
const MOST_PATHS: usize = 300;
/// How near to a path the pointer must be, in points.
const REACH: f32 = 9.0;
const BARS: usize = 28;
const SMALL: FontId = FontId::proportional(13.0);

/// Gives the day that was clicked. A ring goes round the one that is `watched`.
pub(super) fn dots(
    ui: &mut Ui,
    counting: &mut Counting,
    across: u64,
    watched: Option<u64>,
) -> Option<u64> {
    let across = across * (counting.runs as f64 / 100.0).sqrt().ceil() as u64;
    let pitch = ui.available_width() / across as f32;
    let size = vec2(
        ui.available_width(),
        pitch * counting.runs.div_ceil(across) as f32,
    );
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let centre = |seed: u64| {
        let [column, row] = [seed % across, seed / across].map(|index| index as f32 + 0.5);
        rect.min + vec2(column, row) * pitch
    };
    let (laps, painter) = (counting.laps(), ui.painter());
    for seed in 0..counting.runs {
        painter.circle_filled(centre(seed), 0.16 * pitch, theme::OUTLINE);
    }
    for lap in &laps {
        let colour = match lap.cause {
            Some(_) => theme::DANGER,
            None if lap.path.is_empty() => theme::OUTLINE,
            None => theme::GOOD,
        };
        painter.circle_filled(centre(lap.seed), 0.38 * pitch, colour);
    }
    let pointer = widgets::pointer_on(&response);
    let is_under = |lap: &&&Lap| {
        pointer.is_some_and(|at| (at - centre(lap.seed)).abs().max_elem() <= pitch / 2.0)
    };
    let pointed = laps.iter().find(is_under).copied();
    for seed in
        (pointed.map(|lap| lap.seed).into_iter()).chain(watched.filter(|&it| it < counting.runs))
    {
        painter.circle_stroke(centre(seed), 0.48 * pitch, (1.5, theme::TEXT));
    }
    let (seed, clicked) = (pointed.map(|lap| lap.seed), offer(response, pointed));
    counting.pointed_at = seed.or(counting.pointed_at.filter(|_| counting.floors_differ));
    clicked
}

/// Tells of the run under the pointer, and gives its day if it is clicked.
fn offer(response: Response, pointed: Option<&Lap>) -> Option<u64> {
    let Lap {
        seed,
        outcome,
        cause,
        seconds,
        ..
    } = pointed?;
    let response = response.on_hover_ui_at_pointer(|ui| {
        ui.set_width(240.0);
        ui.label(format!(
            "Day {seed}: {}",
            headline(*outcome, *cause).0.to_lowercase()
        ));
        let why = cause.map_or(String::new(), |cause| format!(": {}", cause.describe()));
        widgets::muted(ui, format!("After {seconds:.1} s{why}. Click to watch it."));
    });
    (response.on_hover_cursor(CursorIcon::PointingHand).clicked()).then_some(*seed)
}

pub(super) fn bare_floor(ui: &mut Ui, mission: &Mission) {
    paint_floor(
        ui.painter(),
        ui.available_rect_before_wrap(),
        &mission.task,
        mission.site(),
    );
}

/// Fills `ui`, and gives the day that was clicked.
pub(super) fn paths(ui: &mut Ui, counting: &mut Counting) -> Option<u64> {
    let first_failure = || {
        counting
            .laps()
            .iter()
            .find(|lap| lap.cause.is_some())
            .map(|lap| lap.seed)
    };
    let lone_day =
        (counting.floors_differ).then(|| counting.pointed_at.or_else(first_failure).unwrap_or(0));
    if let Some(day) = lone_day {
        widgets::muted(
            ui,
            format!(
                "Each day has a floor of its own. This is day {day}: point at a dot for another."
            ),
        );
    }
    let mission = counting.mission(lone_day.unwrap_or(0))?;
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click());
    let painter = ui.painter_at(rect);
    let plan = paint_floor(&painter, rect.shrink(5.0), &mission.task, mission.site());

    let mut laps = counting.laps();
    laps.retain(|lap| lone_day.is_none_or(|day| lap.seed == day) && !lap.path.is_empty());
    laps.sort_by_key(|lap| lap.cause.is_none());
    laps.truncate(MOST_PATHS);
    let points =
        |lap: &Lap| Vec::from_iter(lap.path.iter().map(|point| plan.at(point.map(f64::from))));
    let successes = laps.iter().filter(|lap| lap.cause.is_none()).count();
    let faint = |count: usize| (3.5 / (count as f32).sqrt()).clamp(0.5, 1.0);
    for lap in laps.iter().rev() {
        let stroke = match lap.cause {
            None => Stroke::new(1.5, SUCCESS_INK.gamma_multiply(faint(successes))),
            Some(_) => Stroke::new(
                1.8,
                FAILURE_INK.gamma_multiply(faint(laps.len() - successes)),
            ),
        };
        painter.line(points(lap), stroke);
    }
    for end in (laps.iter().filter(|lap| lap.cause.is_some())).filter_map(|lap| points(lap).pop()) {
        cross(&painter, end);
    }

    let under = widgets::pointer_on(&response).and_then(|pointer| {
        let away = |lap: &Lap| plan.length(distance(&lap.path, plan.place(pointer)));
        let near = laps
            .iter()
            .map(|&lap| (lap, away(lap)))
            .filter(|(_, away)| *away < REACH);
        // A failure is what the user is after, even among a hundred successes.
        let rank = |(lap, away): &(&Lap, f32)| away + lap.cause.map_or(REACH, |_| 0.0);
        Some(
            near.min_by(|one, other| rank(one).total_cmp(&rank(other)))?
                .0,
        )
    });
    let dotted = laps
        .iter()
        .copied()
        .find(|lap| Some(lap.seed) == counting.pointed_at);
    if let Some(lap) = under.or(dotted) {
        let ink = lap.cause.map_or(SUCCESS_INK, |_| FAILURE_INK);
        painter.line(points(lap), Stroke::new(6.0, Color32::WHITE));
        painter.line(points(lap), Stroke::new(3.0, ink));
    }
    offer(response, under)
}

/// Where a run failed.
fn cross(painter: &Painter, at: Pos2) {
    painter.circle(at, 6.5, FAILURE_INK, (1.0, Color32::WHITE));
    for arm in [vec2(2.8, 2.8), vec2(2.8, -2.8)] {
        painter.line_segment([at - arm, at + arm], (1.5, Color32::WHITE));
    }
}

/// How long the runs that succeeded took.
pub(super) fn times(ui: &mut Ui, counting: &Counting) {
    let results = counting.odds.results.as_ref();
    let Some(seconds) = results.and_then(|results| results.seconds(None)) else {
        return parts::heading(ui, "The times of the runs that succeed will be here");
    };
    let (rect, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    let painter = ui.painter();
    let median = format!("{:.1} s", seconds.median);
    let corner = rect.left_center() - vec2(0.0, 32.0);
    widgets::paint_bold(
        painter,
        (corner, Align2::LEFT_TOP),
        &median,
        34.0,
        theme::TEXT,
    );
    let place = corner + vec2(0.0, 42.0);
    painter.text(
        place,
        Align2::LEFT_TOP,
        "is its median time",
        SMALL,
        theme::MUTED,
    );

    let plot = Rect::from_min_max(rect.min + vec2(160.0, 4.0), rect.max - vec2(0.0, 18.0));
    let succeeded = |lap: &&Lap| lap.cause.is_none() && !lap.path.is_empty();
    let times = Vec::from_iter(
        counting
            .odds
            .runs
            .iter()
            .filter(succeeded)
            .map(|lap| lap.seconds),
    );
    let counts = histogram(&times, BARS);
    let (tallest, pitch) = (
        counts.iter().max().map_or(1, |&most| most.max(1)),
        plot.width() / BARS as f32,
    );
    for (&count, index) in counts.iter().zip(0_u8..) {
        let (left, height) = (
            plot.left() + pitch * f32::from(index),
            count as f32 / tallest as f32,
        );
        let top = plot.bottom() - (plot.height() * height).max(1.0);
        let bar = Rect::from_min_max(pos2(left, top), pos2(left + pitch - 2.0, plot.bottom()));
        painter.rect_filled(
            bar,
            2,
            if count > 0 {
                theme::GOOD
            } else {
                theme::OUTLINE
            },
        );
    }
    for (corner, anchor, words) in [
        (
            plot.left_bottom(),
            Align2::LEFT_TOP,
            format!("best {:.1} s", seconds.best),
        ),
        (
            plot.right_bottom(),
            Align2::RIGHT_TOP,
            format!("worst {:.1} s", seconds.worst),
        ),
    ] {
        painter.text(corner + vec2(0.0, 3.0), anchor, words, SMALL, theme::MUTED);
    }
}

/// A column for each value: its odds, and its median time. A click shows that value's runs.
pub(super) fn sweep(ui: &mut Ui, counting: &mut Counting) {
    let results = counting.odds.results.as_ref();
    let Some(curve) = results.and_then(|results| results.curve()) else {
        return parts::heading(ui, "Each value's odds will be here");
    };
    let (rect, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    let legend = if widgets::is_upright(ui.ctx()) {
        0.0
    } else {
        104.0
    };
    let (painter, name) = (ui.painter(), printable(&curve.sweep.name));
    for (up, words) in [(84.0, "Success"), (38.0, &*name), (17.0, "Median time")] {
        let line = (words, 14.0, theme::MUTED);
        if legend > 0.0 {
            parts::paint_line(
                painter,
                rect.left_bottom() - vec2(0.0, up),
                legend - 6.0,
                line,
            );
        }
    }
    let (pitch, shown) = (
        (rect.width() - legend) / curve.points.len() as f32,
        counting.level(),
    );
    let mut clicked = None;
    for (level, point) in curve.points.iter().enumerate() {
        let corner = rect.min + vec2(legend + pitch * level as f32, 0.0);
        let column = Rect::from_min_size(corner, vec2(pitch, rect.height()));
        let response = ui.interact(column, ui.id().with(level), Sense::click());
        if level == shown || response.hovered() {
            painter.rect_filled(column, 8, theme::RAISED);
        }
        let write = |up: f32, words: String, ink| {
            let place = column.center_bottom() - vec2(0.0, up);
            (painter.with_clip_rect(column)).text(place, Align2::CENTER_BOTTOM, words, SMALL, ink);
        };
        write(22.0, point.value.to_string(), theme::TEXT);
        let median = point
            .seconds
            .map(|seconds| format!("{:.1} s", seconds.median));
        write(2.0, median.unwrap_or_default(), theme::MUTED);
        if let Some(share) = point.success.share() {
            let height = ((rect.height() - 64.0) * share as f32).max(2.0);
            let foot = column.center_bottom() - vec2(0.0, 42.0);
            let bar =
                Align2::CENTER_BOTTOM.anchor_size(foot, vec2((0.6 * pitch).min(56.0), height));
            painter.rect_filled(bar, 3, colour_of(share));
            write(44.0 + height, percent_to(share, 0), colour_of(share));
        }
        if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
            clicked = Some(level);
        }
    }
    counting.chosen_level = clicked.or(counting.chosen_level);
}
