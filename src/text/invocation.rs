//! What is on show, as something to pass on: a command to type, or the same words as the end of a link.

use std::fmt;

#[cfg(any(test, target_family = "wasm"))]
use super::{InputError, listed, quoted};
use super::{printable, shell_word};

#[cfg(any(test, target_family = "wasm"))]
const MAX_LINK_BYTES: usize = 2000;

/// Each command that a link may hold, with its options. None of them writes a file.
#[cfg(any(test, target_family = "wasm"))]
const IN_LINKS: [(&str, &str); 4] = [
    (
        "workbench",
        "firmware robot floor board conditions set time-limit seed example tab runs sweep",
    ),
    (
        "sim",
        "board rules pits seed agent quiz robot floor conditions fault square-mm line-mm count-from time-limit \
         physics-steps set need-gold moves edit brain driver firmware submission",
    ),
    (
        "twin",
        "board rules pits size robot baud columns frame square-mm line-mm count-from",
    ),
    ("cave", "fair daily expedition classic map seed setup"),
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Invocation {
    command: &'static str,
    /// A flag has an empty value.
    options: Vec<(&'static str, String)>,
}

impl Invocation {
    pub fn of(command: &'static str) -> Self {
        let options = Vec::new();
        Self { command, options }
    }

    /// Adds the option, if it has a value.
    pub fn with(mut self, name: &'static str, value: Option<impl ToString>) -> Self {
        (self.options).extend(value.map(|value| (name, value.to_string())));
        self
    }

    /// What follows a link's `#`, such as `sim?board=textbook&rules=aima`.
    pub fn to_fragment(&self) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        for (name, value) in &self.options {
            match value.is_empty() {
                true => query.append_key_only(name),
                false => query.append_pair(name, value),
            };
        }
        // Both may stand in a value, and are kinder to read.
        let query = query.finish().replace("%2F", "/").replace("%3D", "=");
        let mark = if query.is_empty() { "" } else { "?" };
        format!("{}{mark}{query}", self.command)
    }

    /// A link without the files that it carries, which have a limit of their own, and those.
    #[cfg(any(test, target_family = "wasm"))]
    pub fn split_files(fragment: &str) -> (String, Option<&str>) {
        let Some((before, onwards)) = fragment.split_once("&files=") else {
            return (fragment.to_owned(), None);
        };
        let (files, after) = onwards.split_at(onwards.find('&').unwrap_or(onwards.len()));
        (format!("{before}{after}"), Some(files))
    }

    /// The arguments that a link stands for. An empty one has none.
    #[cfg(any(test, target_family = "wasm"))]
    pub fn words_in(fragment: &str) -> Result<Vec<String>, InputError> {
        if fragment.len() > MAX_LINK_BYTES {
            let problem = format!("it is longer than {MAX_LINK_BYTES} characters; copy it again");
            return Err(InputError::new(problem));
        }
        if fragment.is_empty() {
            return Ok(Vec::new());
        }
        let (command, query) = fragment.split_once('?').unwrap_or((fragment, ""));
        let (_, known) = IN_LINKS
            .iter()
            .find(|row| row.0 == command)
            .ok_or_else(|| {
                let command = quoted(command, 30);
                InputError::new(format!(
                    "{command} is no screen; use workbench, sim, twin or cave"
                ))
            })?;
        let known: Vec<&str> = known.split(' ').collect();
        let mut words = vec![command.to_owned()];
        for (name, value) in form_urlencoded::parse(query.as_bytes()) {
            if !known.contains(&&*name) {
                let (name, known) = (quoted(&name, 30), listed(&known, "or"));
                return Err(InputError::new(format!(
                    "it cannot carry {name}; use {known}"
                )));
            }
            let sign = if value.is_empty() { "" } else { "=" };
            words.push(format!("--{name}{sign}{value}"));
        }
        Ok(words)
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "crabbot {}", self.command)?;
        for (name, value) in &self.options {
            write!(out, " --{name}")?;
            let is_numbers = value.chars().all(|c| c.is_ascii_digit() || c == ',');
            match &**value {
                "" => {}
                _ if is_numbers => write!(out, " {value}")?,
                _ => write!(out, " {}", shell_word(&printable(value)))?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::fuzz;

    #[test]
    fn a_link_is_the_command_in_other_punctuation() {
        let shown = Invocation::of("sim")
            .with("board", Some(". WG/. P"))
            .with("seed", None::<u64>)
            .with("fault", Some("battery=0.5"))
            .with("quiz", Some(""));
        let fragment = "sim?board=.+WG/.+P&fault=battery=0.5&quiz";
        assert_eq!(shown.to_fragment(), fragment);
        let words = ["sim", "--board=. WG/. P", "--fault=battery=0.5", "--quiz"];
        assert_eq!(Invocation::words_in(fragment).unwrap(), words);
        assert!(shown.to_string().ends_with(" --fault battery=0.5 --quiz"));
    }

    #[test]
    fn a_links_files_are_none_of_its_words() {
        let split = Invocation::split_files("workbench?robot=a&files=UEs-_&seed=2");
        assert_eq!(split, ("workbench?robot=a&seed=2".into(), Some("UEs-_")));
    }

    #[test]
    fn a_link_cannot_ask_for_a_file_to_be_written() {
        for (fragment, cure) in [
            ("sim?record=x", "use board, rules"),
            ("cave?save-sounds=x", "cannot carry"),
            ("export", "use workbench, sim, twin or cave"),
            (&"x".repeat(2001), "longer than 2000"),
        ] {
            let problem = Invocation::words_in(fragment).unwrap_err().message;
            assert!(problem.contains(cure), "{problem}");
        }
    }

    #[test]
    fn fuzz_links() {
        fuzz::run(&[b"sim?board=.G/..&seed=4&quiz", b"cave?daily"], |bytes| {
            let text = String::from_utf8_lossy(bytes);
            let words = Invocation::words_in(&text).unwrap_or_default();
            assert!(words.iter().skip(1).all(|word| word.starts_with("--")));
            let link = Invocation::of("cave").with("map", Some(format!("x{text}")));
            if let Ok(words) = Invocation::words_in(&link.to_fragment()) {
                assert_eq!(words, ["cave".to_owned(), format!("--map=x{text}")]);
            }
        });
    }
}
