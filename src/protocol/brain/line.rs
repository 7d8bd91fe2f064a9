//! The lines that a brain prints.

use std::fmt;

use crate::arena::{Action, Direction};

pub(super) const ASK: &str = "input:";

pub(super) const REMINDER: &str = "The commands are input:, n, e, s, w, kill n (e, s, w), forward, left, right, \
     shoot, grab, climb and again; start a note with #, or print it on standard error";

const ACTIONS: [(&str, Action); 6] = [
    ("forward", Action::Forward),
    ("left", Action::Left),
    ("right", Action::Right),
    ("shoot", Action::Shoot),
    ("grab", Action::Grab),
    ("climb", Action::Climb),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Line<'a> {
    Ask,
    Act(Action),
    /// Turn that way, then go forward or shoot.
    Toward(Direction, Action),
    /// A blank line is an empty note.
    Note(&'a str),
    Again,
}

impl<'a> Line<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.is_empty() || text.starts_with('#') {
            return Some(Self::Note(text.trim_start_matches(['#', ' '])));
        }
        let compass = |word: &str| {
            let mut directions = Direction::ALL.into_iter();
            directions.find(|direction| word.chars().eq([direction.letter()]))
        };
        match text.split_once(char::is_whitespace) {
            Some(("kill", way)) => Some(Self::Toward(compass(way.trim())?, Action::Shoot)),
            Some(_) => None,
            None if text == ASK => Some(Self::Ask),
            None if text == "again" => Some(Self::Again),
            None => match ACTIONS.iter().find(|(word, _)| *word == text) {
                Some(&(_, action)) => Some(Self::Act(action)),
                None => Some(Self::Toward(compass(text)?, Action::Forward)),
            },
        }
    }
}

impl fmt::Display for Line<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Ask => out.write_str(ASK),
            Self::Act(action) => {
                let word = ACTIONS.iter().find(|(_, other)| *other == action);
                out.write_str(word.map_or("", |(word, _)| word))
            }
            Self::Toward(direction, Action::Shoot) => write!(out, "kill {}", direction.letter()),
            Self::Toward(direction, _) => write!(out, "{}", direction.letter()),
            Self::Note(note) => write!(out, "# {note}"),
            Self::Again => out.write_str("again"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::fuzz;

    #[test]
    fn commands_are_read_and_near_misses_are_not() {
        let shot = Line::Toward(Direction::West, Action::Shoot);
        assert_eq!(Line::parse("  kill \t w \r"), Some(shot));
        assert_eq!(Line::parse("#  at (1,1)"), Some(Line::Note("at (1,1)")));
        assert_eq!(Line::parse("grab"), Some(Line::Act(Action::Grab)));
        for text in [
            "north", "kill", "kill x", "n e", "input", "input: 3", "Forward", "é",
        ] {
            assert_eq!(Line::parse(text), None, "{text}");
        }
    }

    #[test]
    fn fuzz_brain_lines() {
        let samples = [
            "input:", "n", "kill e", "forward", "climb", "# a note", "again",
        ];
        fuzz::run(&samples.map(str::as_bytes), |bytes| {
            let text = String::from_utf8_lossy(bytes);
            if let Some(line) = Line::parse(&text) {
                assert_eq!(Line::parse(&line.to_string()), Some(line));
            }
        });
    }
}
