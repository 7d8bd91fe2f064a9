//! Options that several commands share.

use std::path::PathBuf;

use crate::arena::{Rules, Size, Square};
use crate::robot::Grid;
use crate::task::tell_pits;
use crate::text::InputError;

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Window")]
pub(super) struct WindowOptions {
    /// Save one frame of the window as a PNG file, and exit
    #[arg(long, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
    /// When to take the screenshot
    #[arg(long, value_name = "SECONDS", requires = "screenshot", value_parser = number_in(0.0, 86_400.0))]
    pub at: Option<f64>,
    /// The window's size in pixels [default: 1280x720]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    pub window_size: Option<[u32; 2]>,
}

#[derive(clap::Args, Clone, Debug)]
pub(super) struct GridOptions {
    /// The distance from one floor line, or wall of a maze, to the next [default: 300, or 180 in a maze]
    #[arg(long, value_name = "MM", value_parser = parse_square)]
    pub square_mm: Option<f64>,
    /// The width of the floor lines
    #[arg(long, value_name = "MM", default_value_t = Grid::default().line_mm, value_parser = number_in(0.0, 200.0))]
    line_mm: f64,
}

impl GridOptions {
    pub fn grid(&self) -> Result<Grid, InputError> {
        let square_mm = self.square_mm.unwrap_or(Grid::default().square_mm);
        if self.line_mm > square_mm / 3.0 {
            return Err(InputError::new(
                "--line-mm must be at most a third of --square-mm",
            ));
        }
        Ok(Grid {
            square_mm,
            line_mm: self.line_mm,
        })
    }
}

#[derive(clap::Args, Clone, Debug, Default)]
pub(super) struct PitCount {
    /// Every board has just this many pits, and the agent is told so
    #[arg(long, value_name = "N")]
    pub pits: Option<u8>,
}

impl PitCount {
    pub fn told_under(&self, rules: Rules, size: Option<Size>) -> Result<Rules, InputError> {
        tell_pits(rules, self.pits, size)
    }
}

#[derive(clap::Args, Clone, Debug, Default)]
pub(super) struct Numbering {
    /// Call home (1,1), as the textbook does. Files and JSON still count from 0
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(i32).range(0..=1))]
    pub count_from: Option<i32>,
}

impl Numbering {
    pub fn apply(&self) {
        Square::count_from(self.count_from.unwrap_or(0));
    }
}

/// A parser for a number within a range, which also keeps out `nan` and `inf`.
pub(super) fn number_in(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text
            .parse()
            .ok()
            .filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("give a number from {least} to {most}"))
    }
}

fn parse_square(text: &str) -> Result<f64, String> {
    let cure = |_| "give a number from 100 to 2000, or 90 for a half-size maze".to_owned();
    number_in(90.0, 2000.0)(text).map_err(cure)
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |pixels: &str| {
        pixels
            .parse()
            .ok()
            .filter(|pixels| (200..=8192).contains(pixels))
    };
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or_else(|| "give a size such as 1280x720, from 200 to 8192 a side".to_owned())
}
