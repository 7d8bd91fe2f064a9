//! What a fit found: its errors, the measured and the fitted curves together, and each figure.

use bevy_egui::egui::{CentralPanel, Color32, FontId, Grid, Label, RichText, ScrollArea, Ui};
use egui_plot::{AxisHints, GridMark, Line, LineStyle, Plot, Points};

use crate::app::arena::panels;
use crate::app::arena::twin::on_screen;
use crate::app::kit::{theme, widgets};
use crate::text::printable;
use crate::twin::calibrate::{Calibration, Chart, Ink, Quality, Report, marks};

const LEAST_CHART_WIDTH: f32 = 280.0;
const CHART_HEIGHT: f32 = 220.0;

pub(super) fn show(ui: &mut Ui, report: &Report) {
    let frame = theme::panel().fill(theme::BACKDROP);
    CentralPanel::default().frame(frame).show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (title, part) in report.parts() {
                ui.push_id(title, |ui| section(ui, title, part));
                ui.add_space(14.0);
            }
        });
    });
}

fn section(ui: &mut Ui, title: &str, part: &Calibration) {
    let colour = match part.fit {
        Quality::Good => theme::GOOD,
        Quality::Rough => theme::GOLD,
        Quality::None => theme::DANGER,
    };
    widgets::bold(ui, &format!("{title}: {}", part.verdict()), 20.0, colour);
    if part.errors().next().is_some() {
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new("Error:").size(17.0));
            for (index, (error, when)) in part.errors().rev().enumerate() {
                let ink = if index == 0 {
                    theme::TEXT
                } else {
                    theme::MUTED
                };
                ui.label(
                    RichText::new(format!("{error:.1} {when}"))
                        .size(17.0)
                        .color(ink),
                );
                ui.add_space(6.0);
            }
            widgets::muted(ui, format!("({})", part.error_unit));
        });
    }
    if !part.cannot_tell.is_empty() {
        let edge = if part.fit == Quality::Good {
            theme::RAISED
        } else {
            colour
        };
        panels::card(ui, edge, |ui| {
            for sentence in &part.cannot_tell {
                ui.label(RichText::new(on_screen(sentence)).size(14.5));
            }
        });
    }
    let across =
        ((ui.available_width() / LEAST_CHART_WIDTH) as usize).clamp(1, part.charts.len().max(1));
    for (row, charts) in part.charts.chunks(across).enumerate() {
        ui.columns(across, |columns| {
            for (column, (ui, chart)) in columns.iter_mut().zip(charts).enumerate() {
                plot(ui, chart, (title, row, column));
            }
        });
    }
    if let Some(chart) = part.charts.first() {
        legend(ui, chart);
    }
    figures(ui, part);
    for sentence in &part.notes {
        widgets::muted(ui, on_screen(sentence));
    }
}

fn colour_of(ink: Ink) -> Color32 {
    match ink {
        Ink::Before => theme::MUTED.gamma_multiply(0.6),
        Ink::Left => theme::BREEZE,
        Ink::Right => theme::GOLD,
    }
}

fn plot(ui: &mut Ui, chart: &Chart, id: (&str, usize, usize)) {
    let [across, up] = chart.units;
    let title = match chart.is_map() {
        true => format!("{} ({up})", printable(&chart.title)),
        false => format!("{} ({up}, by {across})", printable(&chart.title)),
    };
    ui.add(Label::new(RichText::new(title).size(14.0)).truncate());
    let [[left, right], [bottom, top]] = chart.ranges();
    let mut plot = Plot::new(id)
        .height(CHART_HEIGHT)
        .auto_bounds(false)
        .default_x_bounds(left, right)
        .default_y_bounds(bottom, top)
        .grid_color(theme::OUTLINE)
        .x_grid_spacer(|shown| round_marks(shown.bounds))
        .y_grid_spacer(|shown| round_marks(shown.bounds))
        .custom_x_axes(vec![labelled(AxisHints::new_x())])
        .custom_y_axes(vec![labelled(AxisHints::new_y()).min_thickness(34.0)])
        // The wheel and a finger scroll the page.
        .allow_scroll(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_boxed_zoom(false)
        .reset();
    if chart.is_map() {
        plot = plot.data_aspect(1.0);
    }
    plot.show(ui, |plot| {
        for line in &chart.lines {
            let (points, colour) = (line.points.clone(), colour_of(line.ink));
            match line.ink {
                _ if line.is_dotted => {
                    plot.points(
                        Points::new("measured", points)
                            .radius(2.0)
                            .color(colour.gamma_multiply(0.5)),
                    );
                }
                Ink::Before => plot.line(
                    Line::new("before", points)
                        .color(colour)
                        .style(LineStyle::dashed_dense()),
                ),
                _ => plot.line(Line::new("fitted", points).color(colour).width(1.5)),
            }
        }
    });
}

fn round_marks((least, most): (f64, f64)) -> Vec<GridMark> {
    let values = Vec::from_iter(marks([least, most]));
    let step_size = values.get(1).map_or(1.0, |second| second - values[0]);
    (values
        .into_iter()
        .map(|value| GridMark { value, step_size }))
    .collect()
}

fn labelled(axis: AxisHints<'_>) -> AxisHints<'_> {
    (axis.label_spacing(1.0..=2.0))
        .formatter(|mark, _| mark.value.to_string())
        .tick_label_font(FontId::proportional(12.0))
        .tick_label_color(theme::MUTED)
}

fn legend(ui: &mut Ui, chart: &Chart) {
    let (inks, rest) = match chart.is_by_wheel() {
        true => (
            [(Ink::Left, "Left"), (Ink::Right, "Right")],
            "Dots: measured. Lines: fitted. Dashes: before.",
        ),
        false => (
            [(Ink::Right, "Measured"), (Ink::Left, "Fitted")],
            "Dashes: before.",
        ),
    };
    ui.horizontal_wrapped(|ui| {
        for (ink, name) in inks {
            ui.label(RichText::new(name).size(14.0).color(colour_of(ink)));
        }
        widgets::muted(ui, rest);
    });
}

fn figures(ui: &mut Ui, part: &Calibration) {
    if part.figures.is_empty() {
        return;
    }
    let grid = Grid::new("figures")
        .min_row_height(16.0)
        .spacing([12.0, 3.0]);
    ScrollArea::horizontal().show(ui, |ui| {
        grid.show(ui, |ui| {
            for title in ["key", "before", "fitted", "95% interval"] {
                widgets::muted(ui, title);
            }
            ui.end_row();
            for figure in &part.figures {
                let [before, value, _, interval] = figure.numbers();
                let name = printable(&figure.name).into_owned();
                for (text, ink) in [
                    (name, theme::TEXT),
                    (before, theme::MUTED),
                    (value, theme::TEXT),
                    (interval, theme::MUTED),
                ] {
                    ui.label(RichText::new(text).monospace().color(ink));
                }
                ui.end_row();
            }
        });
    });
}
