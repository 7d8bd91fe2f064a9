//! The logs that go in, and the table that comes out.

use std::fs;
use std::path::Path;
use std::process::ExitCode;

#[derive(Default)]
pub struct Table {
    /// Whose rows these are.
    pub robot: String,
    has_a_miss: bool,
}

impl Table {
    pub fn begin(&self) {
        println!("| robot | what | figure | target |\n| --- | --- | --- | --- |");
    }

    pub fn show(&self, what: &str, figure: String) {
        println!("| {} | {what} | {figure} | |", self.robot);
    }

    pub fn check(&mut self, what: &str, figure: f64, unit: &str, [least, most]: [f64; 2]) {
        let target = match (least, most) {
            (0.0, _) => format!("at most {most}"),
            (_, f64::INFINITY) => format!("at least {least}"),
            _ => format!("{least} to {most}"),
        };
        let is_met = (least..=most).contains(&figure);
        self.judge(what, &format!("{figure:.1}{unit}"), &target, is_met);
    }

    pub fn judge(&mut self, what: &str, figure: &str, target: &str, is_met: bool) {
        self.has_a_miss |= !is_met;
        let verdict = if is_met { "" } else { ": **missed**" };
        println!("| {} | {what} | {figure} | {target}{verdict} |", self.robot);
    }

    pub fn status(&self) -> ExitCode {
        ExitCode::from(u8::from(self.has_a_miss))
    }
}

pub fn logs_in(folder: &Path) -> Vec<String> {
    let paths = fs::read_dir(folder).unwrap().flatten();
    let paths = paths.map(|entry| entry.path().display().to_string());
    let is_log = |path: &String| path.ends_with(".csv") || path.ends_with(".mcap");
    let mut logs: Vec<String> = paths.filter(is_log).collect();
    logs.sort();
    logs
}

pub fn name_of(log: &str) -> &str {
    Path::new(log).file_stem().unwrap().to_str().unwrap()
}

/// A CSV file's rows of numbers.
pub fn rows_of(log: &str) -> Vec<Vec<f64>> {
    let numbers = |line: &str| line.split(',').map(|n| n.trim().parse().ok()).collect();
    let text = fs::read_to_string(log).unwrap();
    text.lines().filter_map(numbers).collect()
}

pub fn root_mean_square(values: &[f64]) -> f64 {
    (values.iter().map(|value| value * value).sum::<f64>() / values.len() as f64).sqrt()
}
