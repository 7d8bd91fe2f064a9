//! Changes to a program's files that are not yet saved.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::bundle::Bundle;

/// A longer file is shown, but typing in it would be slow.
const MOST_BYTES: usize = 256 << 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edits(BTreeMap<String, Edit>);

/// Both have the file's own line endings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Edit {
    before: String,
    after: String,
}

impl Edits {
    /// Why typing in this file would not do.
    pub fn obstacle(bytes: &[u8]) -> Option<&'static str> {
        match str::from_utf8(bytes) {
            Err(_) => Some("It is not UTF-8, so change it in your own editor."),
            Ok(_) if bytes.len() > MOST_BYTES => {
                Some("It is longer than 256 KiB, so change it in your own editor.")
            }
            Ok(_) => None,
        }
    }

    /// As an editor has it, with lines that end in `\n`.
    pub fn text(&self, at: &str, saved: &Bundle) -> String {
        let edited = self.0.get(at).map(|edit| edit.after.as_str().into());
        edited
            .unwrap_or_else(|| saved.text(at))
            .replace("\r\n", "\n")
    }

    pub fn change(&mut self, at: &str, text: &str, saved: &Bundle) {
        let earlier = self.0.remove(at);
        let before = earlier.map_or_else(|| saved.text(at).into_owned(), |edit| edit.before);
        let after = match before.contains("\r\n") {
            true => text.replace('\n', "\r\n"),
            false => text.to_owned(),
        };
        self.0.insert(at.to_owned(), Edit { before, after });
        self.settle(saved);
    }

    /// Forgets those that change nothing.
    pub fn settle(&mut self, saved: &Bundle) {
        let plain = |text: &str| text.replace("\r\n", "\n");
        (self.0).retain(|at, edit| !saved.has(at) || plain(&edit.after) != plain(&saved.text(at)));
    }

    pub fn discard(&mut self, at: &str) {
        self.0.remove(at);
    }

    pub fn has(&self, at: &str) -> bool {
        self.0.contains_key(at)
    }

    /// Each place, with its text.
    pub fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(at, edit)| (&**at, &*edit.after))
    }

    /// A file that something else has changed since its edit began.
    pub fn clash(&self, saved: &Bundle) -> Option<&str> {
        let mut all = self.0.iter();
        let found = all.find(|(at, edit)| saved.has(at) && edit.before != saved.text(at));
        found.map(|(at, _)| at.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_keeps_the_files_line_endings_and_goes_when_it_is_undone() {
        let (saved, mut edits) = (Bundle::of(&[("a.py", "x = 1\r\n")]), Edits::default());
        assert_eq!(edits.text("a.py", &saved), "x = 1\n");
        edits.change("a.py", "x = 2\ny\n", &saved);
        assert_eq!(Vec::from_iter(edits.all()), [("a.py", "x = 2\r\ny\r\n")]);
        assert_eq!(edits.text("a.py", &saved), "x = 2\ny\n");
        edits.change("a.py", "x = 1\n", &saved);
        assert!(!edits.has("a.py"));
    }

    #[test]
    fn a_change_from_elsewhere_clashes_until_the_two_agree() {
        let (mut saved, mut edits) = (Bundle::of(&[("a.py", "1")]), Edits::default());
        edits.change("a.py", "2", &saved);
        assert_eq!(edits.clash(&saved), None);
        saved.put("a.py", "3");
        edits.change("a.py", "22", &saved);
        assert_eq!(edits.clash(&saved), Some("a.py"));
        saved.remove("a.py");
        edits.settle(&saved);
        assert!(edits.has("a.py"), "it outlives its file");
        saved.put("a.py", "22");
        edits.settle(&saved);
        assert_eq!(edits, Edits::default());
    }
}
