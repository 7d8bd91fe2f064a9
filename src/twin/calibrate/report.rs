//! All that `calibrate` found: as data, as text and as a page.

use std::fmt;

use maud::{Markup, html};
use serde::Serialize;

use super::drives::Drive;
use super::{Calibration, Figure, Quality};
use crate::robot::RobotSpec;
use crate::text::page::page;

#[derive(Serialize)]
pub(crate) struct Report {
    pub motors: Option<Calibration>,
    pub line: Option<Calibration>,
    pub path: Option<Calibration>,
    pub square: Option<Calibration>,
    /// The drives that would tell more.
    pub needed: Vec<Drive>,
    pub robot: RobotSpec,
    /// The text of the new robot file.
    #[serde(skip)]
    pub file: String,
}

impl Report {
    pub fn fitted_anything(&self) -> bool {
        self.parts().any(|(_, part)| !part.figures.is_empty())
    }

    pub fn page(&self) -> String {
        let body = html! {
            @for (title, part) in self.parts() { (section(title, part)) }
            @if !self.needed.is_empty() {
                section { h2 { "Still needed" } @for drive in &self.needed { p { (drive.describe()) } } }
            }
            @if self.fitted_anything() {
                .pair {
                    section { h2 { "The robot file" } pre { (self.file) } }
                    section { h2 { "For a sketch" } pre { (constants(&self.robot)) } }
                }
            }
        };
        let small_print = "An interval allows for what the model leaves unexplained, and for how far the figure moves as data is left out.";
        page("Calibration", &body, small_print)
    }

    pub fn parts(&self) -> impl Iterator<Item = (&'static str, &Calibration)> {
        let parts = [
            ("Motors", &self.motors),
            ("Line", &self.line),
            ("Path", &self.path),
            ("Square", &self.square),
        ];
        (parts.into_iter()).filter_map(|(title, part)| Some((title, part.as_ref()?)))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (title, part) in self.parts() {
            writeln!(out, "{title}")?;
            let names = part.figures.iter().map(|figure| figure.name.len());
            let width = names.fold(18, usize::max);
            for figure in &part.figures {
                let ([before, value, error, interval], name) = (figure.numbers(), &figure.name);
                let change = format!("{before:>8} -> {value:>8} ± {error:<6}");
                writeln!(out, "  {name:<width$} {change}  95%: {interval}")?;
            }
            let errors = part
                .errors()
                .map(|(error, when)| format!("{error:.1} {when}"));
            let errors = errors.collect::<Vec<_>>().join(", ");
            if !errors.is_empty() {
                writeln!(out, "  Error: {errors} ({})", part.error_unit)?;
            }
            for sentence in part.notes.iter().chain(&part.cannot_tell) {
                writeln!(out, "  {sentence}")?;
            }
            writeln!(out)?;
        }
        if !self.needed.is_empty() {
            writeln!(out, "Still needed, as `--program` makes them:")?;
            (self.needed.iter()).try_for_each(|drive| writeln!(out, "  {}", drive.describe()))?;
            writeln!(out)?;
        }
        if !self.fitted_anything() {
            let nothing = "Nothing could be fitted, so there is no new robot file.";
            return writeln!(out, "{nothing}");
        }
        writeln!(out, "The robot file:\n\n{}", self.file)?;
        write!(out, "For a sketch:\n\n{}", constants(&self.robot))
    }
}

fn section(title: &str, part: &Calibration) -> Markup {
    let verdict = part.verdict();
    let fits = part.fit == Quality::Good;
    html! {
        h2 { (title) ": " span.good[fits].bad[!fits] { (verdict) } }
        @for sentence in &part.cannot_tell { p.notice { (sentence) } }
        .tiles {
            @for (error, when) in part.errors().rev() {
                section { b { (format!("{error:.1}")) } " " (when) p { (part.error_unit) } }
            }
        }
        @if !part.figures.is_empty() || !part.notes.is_empty() {
            section.pair {
                table.figures {
                    tr { th { "key" } th { "before" } th { "fitted" } th { "±" } th { "95% interval" } }
                    @for figure in &part.figures {
                        tr { td { (figure.name) } @for number in figure.numbers() { td { (number) } } }
                    }
                }
                div { @for sentence in &part.notes { p { (sentence) } } }
            }
        }
        .pair {
            @for chart in &part.charts {
                section {
                    h2 { (chart.title) }
                    (chart.svg())
                    @if chart.is_by_wheel() {
                        p { b.good { "Left" } " and " b.bad { "right" } ". Dots: measured. Lines: fitted. Dashes: before." }
                    } @else {
                        p { b.bad { "Measured" } " and " b.good { "fitted" } ". Dashes: before." }
                    }
                }
            }
        }
    }
}

impl Figure {
    /// Before, after, the standard error, which is rounded up so that it never reads as none, and the interval.
    pub fn numbers(&self) -> [String; 4] {
        let decimals = match self.value {
            _ if self.name.ends_with("_level") => 0,
            _ if self.value < 10.0 && !self.name.ends_with("_mm") => 4,
            _ => 2,
        };
        let step = 0.1_f64.powi(decimals as i32);
        let error = (self.standard_error / step).ceil() * step;
        let [least, most] = self.interval;
        let [before, value, error, least, most] = [self.before, self.value, error, least, most]
            .map(|number| format!("{number:.decimals$}"));
        [before, value, error, format!("{least} to {most}")]
    }
}

impl Calibration {
    pub fn verdict(&self) -> &'static str {
        match self.fit {
            Quality::Good => "the model fits",
            Quality::Rough => "the model fits only roughly",
            Quality::None => "nothing could be fitted",
        }
    }

    pub fn errors(&self) -> impl DoubleEndedIterator<Item = (f64, &'static str)> {
        let errors = [
            (self.error_before, "before"),
            (self.error_after, "after"),
            (self.error_held_out, "on data left out"),
        ];
        (errors.into_iter()).filter_map(|(error, when)| Some((error?, when)))
    }
}

/// The fitted robot as constants for a sketch.
fn constants(robot: &RobotSpec) -> String {
    let [left_gain, right_gain] = robot.motor_gains();
    let weaker = left_gain.min(right_gain);
    let mut constants = vec![
        ("WHEEL_DIAMETER_MM", robot.wheel_diameter_mm),
        ("WHEEL_RATIO", robot.wheel_ratio),
        ("TRACK_MM", robot.track_mm),
    ];
    if robot.has_encoders() {
        let [left, right] = robot.mm_per_tick();
        constants.extend([("LEFT_MM_PER_TICK", left), ("RIGHT_MM_PER_TICK", right)]);
    }
    constants.extend([
        ("TOP_SPEED_MM_PER_S", robot.top_speed_mm_per_second()),
        ("DEAD_BAND_PWM", robot.dead_band * 255.0),
        ("LEFT_TRIM", weaker / left_gain),
        ("RIGHT_TRIM", weaker / right_gain),
    ]);
    if robot.drivetrain.stiction > 0.0 {
        let start = robot.dead_band + robot.drivetrain.stictions().into_iter().fold(0.0, f64::max);
        constants.push(("START_PWM", start * 255.0));
    }
    let lines = constants.into_iter().map(|(name, value)| {
        let decimals = if value < 10.0 { 5 } else { 2 };
        format!("const float {name} = {value:.decimals$};\n")
    });
    lines.collect()
}
