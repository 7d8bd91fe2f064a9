//! A plot of each number that the robot prints, over the seconds before the cursor.

use bevy_egui::egui::{Align2, Color32, FontId, Label, Panel, RichText, ScrollArea, Ui};
use egui_plot::{Line, Plot};

use crate::app::arena::stage::{Stage, Track};
use crate::app::kit::theme;
use crate::app::kit::widgets::muted;
use crate::robot::parts::Sensor;
use crate::text::printable;

const SECONDS_SHOWN: f64 = 15.0;
const STRETCH_SECONDS: f64 = 1.0 / 16.0;
const LEAST_WIDTH: f32 = 150.0;
const COLOURS: [Color32; 2] = [theme::BREEZE, theme::GOLD];
/// Fields that share a plot, in the order shown. Any other has one to itself, after these.
const GROUPS: [&[&str]; 6] = [
    &["ml", "mr"],
    &["l", "r"],
    &["ll", "lr"],
    &["x", "y"],
    &["h"],
    &["cx", "cy"],
];

type Series = (String, Track<f64>);

pub(in crate::app::arena) fn show(ui: &mut Ui, stage: &Stage) {
    if !stage.look.plots {
        return;
    }
    let panel = Panel::bottom("plots")
        .default_size(132.0)
        .size_range(100.0..=500.0)
        .resizable(true);
    panel.frame(theme::panel()).show(ui, |ui| {
        let mut groups = grouped(&stage.stream.fields);
        if stage.stream.pins.last().is_some() {
            put_prints_first(&mut groups, &stage.stream.outfit.sensors);
        }
        if groups.is_empty() {
            muted(
                ui,
                "Every number that the robot prints, such as speed:1.5, is plotted here.",
            );
        }
        // A part of one more plot shows that the row scrolls.
        let fitting = (ui.available_width() / LEAST_WIDTH).floor().max(1.0);
        let across = if groups.len() as f32 > fitting {
            fitting - 0.5
        } else {
            groups.len() as f32
        };
        let width = (ui.available_width() + 8.0) / across - 8.0;
        ui.style_mut().always_scroll_the_only_direction = true;
        ui.spacing_mut().scroll.dormant_handle_opacity = 0.6;
        ui.spacing_mut().scroll.floating_allocated_width = 6.0;
        let area = ScrollArea::horizontal().auto_shrink(false);
        area.show(ui, |ui| {
            ui.horizontal_top(|ui| {
                for group in groups {
                    ui.vertical(|ui| plot(ui, &group, stage.now().min(stage.stream.end), width));
                }
            });
        });
    });
}

fn grouped(fields: &[Series]) -> Vec<Vec<&Series>> {
    let find = |name: &&str| fields.iter().find(|field| field.0 == *name);
    let known = GROUPS
        .iter()
        .map(|names| names.iter().filter_map(find).collect::<Vec<_>>());
    let others = fields
        .iter()
        .filter(|field| !GROUPS.concat().contains(&field.0.as_str()));
    known
        .filter(|group| !group.is_empty())
        .chain(others.map(|field| vec![field]))
        .collect()
}

/// An emulated chip knows only its own sensors, and what it prints matters most.
fn put_prints_first(groups: &mut Vec<Vec<&Series>>, sensors: &[Sensor]) {
    let is_sensor = |name: &str| sensors.iter().any(|sensor| sensor.name == name);
    groups.retain(|group| group[0].0 != "ll" || is_sensor("ll"));
    groups.sort_by_key(|group| (is_sensor(&group[0].0), group.len()));
}

fn plot(ui: &mut Ui, group: &[&Series], now: f64, width: f32) {
    ui.set_width(width);
    ui.spacing_mut().interact_size.y = 14.0;
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.horizontal(|ui| {
        for ((name, track), colour) in group.iter().zip(COLOURS) {
            let value = track
                .until(now)
                .last()
                .map_or_else(String::new, |point| brief(point.1));
            let text = RichText::new(format!("{} {value}", printable(name)))
                .monospace()
                .color(colour);
            ui.add(Label::new(text).truncate());
        }
    });
    if !ui.is_rect_visible(ui.available_rect_before_wrap()) {
        return;
    }
    let start = (now - SECONDS_SHOWN).max(0.0);
    let plot = Plot::new(&group[0].0)
        .width(width)
        .height(ui.available_height())
        .min_size([20.0, 20.0].into())
        .show_axes(false)
        .show_grid(false)
        .set_margin_fraction([0.0, 0.24].into())
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false);
    let curves: Vec<_> = group
        .iter()
        .map(|field| outline(field.1.between(start, now)))
        .collect();
    let values = || curves.iter().flatten().map(|point| point[1]);
    let extremes = [
        (values().reduce(f64::max), Align2::LEFT_TOP),
        (values().reduce(f64::min), Align2::LEFT_BOTTOM),
    ];
    let shown = plot.show(ui, |plot| {
        plot.set_plot_bounds_x(start..=now.max(1.0));
        plot.set_auto_bounds([false, true]);
        for ((field, points), colour) in group.iter().zip(curves).zip(COLOURS) {
            plot.line(
                Line::new(printable(&field.0), points)
                    .color(colour)
                    .width(1.5),
            );
        }
    });
    for (value, corner) in extremes {
        let place = corner.pos_in_rect(&shown.response.rect.shrink2([4.0, 1.0].into()));
        let text = value.map(brief).unwrap_or_default();
        ui.painter()
            .text(place, corner, text, FontId::monospace(10.5), theme::MUTED);
    }
}

/// About three figures, or all of a whole number.
fn brief(value: f64) -> String {
    match value.abs() {
        1e9.. => format!("{value:.2e}"),
        size if size >= 100.0 || value.fract() == 0.0 => format!("{:.0}", value + 0.0),
        10.0.. => format!("{value:.1}"),
        0.1.. => format!("{value:.2}"),
        _ => format!("{value:.2e}"),
    }
}

/// Few enough points to draw, with the lowest and the highest of each stretch, so that no spike is lost.
fn outline(points: &[(f64, f64)]) -> Vec<[f64; 2]> {
    // The plot works in `f32`, and a range that overflows it cannot be drawn.
    let drawable = |&(t, value): &(f64, f64)| [t, value.clamp(-1e30, 1e30)];

    // Stretches are fixed in time, so that a curve does not shimmer as it scrolls.
    let stretch = |t: f64| (t / STRETCH_SECONDS).floor();
    let stretches = points.chunk_by(|earlier, later| stretch(earlier.0) == stretch(later.0));
    let extremes = stretches.flat_map(|stretch| {
        let by_value = |a: &usize, b: &usize| stretch[*a].1.total_cmp(&stretch[*b].1);
        let low = (0..stretch.len()).min_by(by_value).unwrap_or(0);
        let high = (0..stretch.len()).max_by(by_value).unwrap_or(0);
        [&stretch[low.min(high)], &stretch[low.max(high)]]
    });
    let mut drawn: Vec<_> = extremes.map(drawable).collect();
    drawn.dedup();
    drawn
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dense_curve_is_drawn_with_few_points_and_keeps_its_spikes() {
        let mut points: Vec<_> = (0..15_000)
            .map(|index| (f64::from(index) / 1000.0, 5.0))
            .collect();
        (points[777].1, points[778].1) = (9.0, -3.0);
        let drawn = outline(&points);
        assert!(drawn.len() <= 500);
        assert!(
            drawn
                .windows(2)
                .any(|pair| pair == [[0.777, 9.0], [0.778, -3.0]])
        );
    }

    #[test]
    fn every_field_is_in_exactly_one_plot() {
        let fields =
            ["batt", "r", "y", "sonar", "l"].map(|name| (name.to_owned(), Track::default()));
        let names = |group: &Vec<&Series>| {
            group
                .iter()
                .map(|field| field.0.clone())
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(
            grouped(&fields).iter().map(names).collect::<Vec<_>>(),
            ["l r", "y", "batt", "sonar"]
        );
    }
}
