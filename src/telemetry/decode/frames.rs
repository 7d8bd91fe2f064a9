//! Frames that need no line ending: Serial Studio's `/*1,2*/`, and the `$1 2;` of Serial Port Plotter.

use std::borrow::Cow;

#[derive(Default)]
pub(super) struct Frames {
    last: Option<char>,
    is_in_dollars: bool,
}

impl Frames {
    /// Puts each frame on a line of its own, as soon as it is whole.
    pub fn end_lines<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        if !self.is_in_dollars && memchr::memchr2(b'$', b'/', text.as_bytes()).is_none() {
            self.last = text.chars().next_back().or(self.last);
            return Cow::Borrowed(text);
        }
        let mut lines = String::with_capacity(text.len());
        for letter in text.chars() {
            let last = self.last.replace(letter);
            let opens = letter == '$' && matches!(last, None | Some('\n' | '\r' | ';'));
            let closes =
                matches!((last, letter), (Some('*'), '/')) || letter == ';' && self.is_in_dollars;
            self.is_in_dollars =
                opens || self.is_in_dollars && !matches!(letter, ';' | '\n' | '\r');
            lines.extend(opens.then_some('\n').filter(|_| last == Some(';')));
            lines.push(letter);
            lines.extend(closes.then_some('\n'));
        }
        Cow::Owned(lines)
    }
}

/// What is inside a frame, or else the whole line.
pub(super) fn contents(line: &str) -> &str {
    match line.as_bytes() {
        [b'/', b'*', .., b'*', b'/'] => line[2..line.len() - 2].trim_ascii(),
        [b'$', .., b';'] => line[1..line.len() - 1].trim_ascii(),
        _ => line,
    }
}
