//! How to take what a program prints, which depends on whom it was written for.
//!
//! A student's code is run by a runner of ours, from `assets/frameworks`. The runner's own lines
//! begin with [`MARK`]. It answers `over SCORE`, sent in place of a percept, with `ready`.
//! After `over SCORE retry` the same board comes again, and one of Holder's agents is kept for it.

use std::sync::LazyLock;

use regex::Regex;

use super::line::Line;
use crate::chip::Place;
use crate::text::printable;

pub(crate) const MARK: &str = "@crabbot ";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dialect {
    /// The brain protocol, and nothing else.
    Strict,
    /// The same, but other lines are notes.
    Chatty,
    /// Chatty, under a runner.
    Script,
    /// Only the runner gives commands, and all else is a note.
    Framework,
}

#[derive(Debug, PartialEq)]
pub(super) enum Heard<'a> {
    /// Any line but a note.
    Command(Line<'static>),
    Note(&'a str),
    /// Neither a command nor a note.
    Stray(&'a str),
    /// The student's code came to its end.
    Done,
    Fault(String),
    /// The student's code is taking long, at this place.
    Busy(&'a str),
    Ready,
}

impl Dialect {
    pub(super) fn has_runner(self) -> bool {
        matches!(self, Self::Script | Self::Framework)
    }

    pub(super) fn hear(self, text: &str) -> Heard<'_> {
        let marked = text.strip_prefix(MARK).filter(|_| self.has_runner());
        match marked.map(|line| line.split_once(' ').unwrap_or((line, ""))) {
            Some(("done", _)) => Heard::Done,
            Some(("ready", _)) => Heard::Ready,
            Some(("busy", place)) => Heard::Busy(place),
            Some(("fault", lines)) => {
                let lines: Vec<_> = lines.split('\t').map(printable).collect();
                Heard::Fault(lines.join("\n"))
            }
            None if self == Self::Framework => Heard::Note(text),
            _ => match Line::parse(marked.unwrap_or(text)) {
                None => Heard::Stray(text),
                Some(Line::Note(note)) => Heard::Note(note),
                Some(Line::Ask) => Heard::Command(Line::Ask),
                Some(Line::Again) => Heard::Command(Line::Again),
                Some(Line::Act(action)) => Heard::Command(Line::Act(action)),
                Some(Line::Toward(way, action)) => Heard::Command(Line::Toward(way, action)),
            },
        }
    }
}

/// The student's line that a fault begins by naming, as each of our runners words it.
pub(crate) fn place_of_fault(fault: &str) -> Option<Place> {
    static NAMED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^the program \w+(?: [\w$]+)? in (.+?), line ([0-9]+)").expect("it is valid")
    });
    let (_, [file, line]) = NAMED.captures(fault)?.extract();
    Some(Place {
        file: file.to_owned(),
        line: line.parse().ok()?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::fuzz;

    #[test]
    fn fuzz_a_students_prints_are_never_commands() {
        let samples = ["@crabbot fault a\tb", "@crabbot left", "forward", "input:"];
        fuzz::run(&samples.map(str::as_bytes), |bytes| {
            let text = String::from_utf8_lossy(bytes);
            match Dialect::Framework.hear(&text) {
                Heard::Note(_) => {}
                Heard::Fault(message) => assert!(!message.contains('\x1b')),
                _ => assert!(text.starts_with(MARK)),
            }
        });
    }
}
