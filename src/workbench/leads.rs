//! Where in the user's program a line of a message points.

use std::sync::LazyLock;

use regex::Regex;

use crate::bundle::Bundle;
use crate::chip::Place;

/// As a compiler, a traceback or one of our own messages writes it, with any folders before the name.
pub(crate) fn place_in(message: &str, files: &Bundle) -> Option<Place> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?:"?, line |:)([0-9]{1,7})\b"#).expect("it is valid"));
    let message = message.replace('\\', "/");
    NUMBER.captures_iter(&message).find_map(|found| {
        let before = &message[..found.get(0)?.start()];
        let is_named = |at: &&str| {
            let rest = before.strip_suffix(at);
            rest.is_some_and(|rest| rest.is_empty() || rest.ends_with(['/', ' ', '"', '(']))
        };
        let file = files.places().filter(is_named).max_by_key(|at| at.len())?;
        Some(Place {
            file: file.to_owned(),
            line: found[1].parse().ok().filter(|&line| line > 0)?,
        })
    })
}

/// The line to mend: a compiler's first error, or the innermost line of a traceback.
pub(crate) fn culprit(message: &str, files: &Bundle) -> Option<Place> {
    let place = |line: &str| place_in(line, files);
    let mut errors = message.lines().filter(|line| line.contains("error: "));
    (errors.find_map(place)).or_else(|| message.lines().rev().find_map(place))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::fuzz;

    fn files() -> Bundle {
        let names = ["My Bot.ino", "main.py", "lib/main.py", "src/Wheel.h"];
        Bundle::of(&names.map(|name| (name, "")))
    }

    fn found(place: Option<Place>) -> Option<String> {
        place.map(|place| format!("{} {}", place.file, place.line))
    }

    #[test]
    fn each_way_of_naming_a_line_leads_to_it() {
        for (message, wanted) in [
            (
                "  | /home/a/My Bot.ino:12:5: error: x",
                Some("My Bot.ino 12"),
            ),
            (r"C:\Bot\src\Wheel.h:3:1: note", Some("src/Wheel.h 3")),
            ("File \"main.py\", line 9, in <module>", Some("main.py 9")),
            ("File \"lib/main.py\", line 4", Some("lib/main.py 4")),
            ("At 0:30 it was at main.py, line 7.", Some("main.py 7")),
            ("domain.py, line 7", None),
            ("/cores/arduino/main.cpp:43: undefined", None),
            ("main.py, line 0", None),
        ] {
            assert_eq!(found(place_in(message, &files())).as_deref(), wanted);
        }
    }

    #[test]
    fn the_culprit_is_the_first_error_or_the_innermost_call() {
        let built =
            "My Bot.ino:2:1: warning: a\nMy Bot.ino:8:1: error: b\nMy Bot.ino:9:1: error: c";
        assert_eq!(found(culprit(built, &files())).unwrap(), "My Bot.ino 8");
        let raised =
            "an error:\nFile \"main.py\", line 9\nFile \"lib/main.py\", line 4\nKeyError: 3";
        assert_eq!(found(culprit(raised, &files())).unwrap(), "lib/main.py 4");
    }

    #[test]
    fn fuzz_leads() {
        let files = files();
        fuzz::run(&[b"a/main.py:12: File \"main.py\", line 3"], |bytes| {
            let place = culprit(&String::from_utf8_lossy(bytes), &files);
            assert!(place.is_none_or(|place| files.has(&place.file) && place.line > 0));
        });
    }
}
