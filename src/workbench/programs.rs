//! Telling programs apart: those in one folder, and those of one name.

use std::collections::BTreeSet;

use crate::bundle::includes::starts_a_program;
use crate::bundle::{Bundle, Language, place};

/// The files in `folder` that could each start a program, from there, the nearest first.
pub(crate) fn starts_in<'a>(files: &'a Bundle, folder: &str) -> Vec<&'a str> {
    let scripts = files.under(folder).filter(|at| place::ends_in(at, &["py"]));
    let imported = BTreeSet::from_iter(scripts.flat_map(|at| imports(&files.text(at))));
    let is_a_start = |at: &&str| match Language::of(at) {
        Some(Language::MicroPython) => {
            let stem = place::stem(at);
            !imported.contains(stem) && !["__init__", "boot"].contains(&stem)
        }
        Some(Language::Sketch) => starts_a_program(files.bytes(at)),
        Some(Language::Image) => place::ends_in(at, &["hex", "elf"]),
        None => false,
    };
    let starts = files.under(folder).filter(is_a_start);
    let mut starts = Vec::from_iter(starts.filter_map(|at| place::within(at, folder)));
    starts.sort_by_key(|at| place::depth(at));
    starts
}

/// Every word of its imports, which takes in the modules' names.
fn imports(script: &str) -> Vec<String> {
    let is_import = |line: &&str| line.starts_with("import ") || line.starts_with("from ");
    let lines = script.lines().map(str::trim_start).filter(is_import);
    let words = lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.map(String::from).collect()
}

/// Whether over half of the shorter one's lines are in the other.
pub(crate) fn share_most_lines(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|text| BTreeSet::from_iter(text.lines().map(str::trim)));
    2 * one.intersection(&other).count() > one.len().min(other.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_or_a_tab_starts_no_program() {
        let files = Bundle::of(&[
            ("top/arduino/Car.ino", "void setup() {}"),
            ("top/arduino/motors.ino", "void drive() {}"),
            ("top/avoid.py", "import time, sonar\n"),
            ("top/boot.py", ""),
            ("top/follow.py", "try:\n  from lib.car import Car\n"),
            ("top/lib/car.py", ""),
            ("top/README.md", ""),
            ("top/sonar.py", ""),
            ("other.py", ""),
        ]);
        let starts = starts_in(&files, "top");
        assert_eq!(starts, ["avoid.py", "follow.py", "arduino/Car.ino"]);
    }
}
