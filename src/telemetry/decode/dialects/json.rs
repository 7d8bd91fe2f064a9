//! One JSON object a line. Sketches print bare `nan` and `ovf`, which a strict parser would refuse.

use super::Verdict;
use crate::telemetry::decode::fields::Fields;
use crate::telemetry::decode::number;

const MAX_DEPTH: usize = 8;

pub(super) fn read(line: &str, fields: &mut Fields) -> Option<Verdict> {
    line.trim_start().strip_prefix('{')?;
    let mut reader = Reader {
        rest: line,
        has_text: false,
    };
    let whole = reader.value("", 0, fields).is_some() && ["", ","].contains(&reader.rest.trim());
    if !whole {
        fields.discard();
        fields.dropped = 1;
    }
    let is_message = whole && (reader.has_text || fields.is_empty() && fields.dropped == 0);
    Some(if is_message {
        Verdict::FieldsAndText
    } else {
        Verdict::Fields
    })
}

struct Reader<'a> {
    rest: &'a str,
    has_text: bool,
}

impl<'a> Reader<'a> {
    /// What is nested gets a dotted name, such as `pose.x` or `wheels.0`.
    fn value(&mut self, name: &str, depth: usize, fields: &mut Fields) -> Option<()> {
        self.rest = self.rest.trim_ascii_start();
        if let Some((number, length)) = number::leading(self.rest, false)
            && let [b',' | b'}', ..] = self.rest.as_bytes()[length..]
        {
            fields.add_number(name, number, "");
            self.rest = &self.rest[length..];
            return Some(());
        }
        if self.eat(b'{') {
            return self.members(name, depth, b'}', fields);
        }
        if self.eat(b'[') {
            return self.members(name, depth, b']', fields);
        }
        if let Some(text) = self.string() {
            let is_message = ["log", "msg", "message", "text"].contains(&name);
            self.has_text |= !fields.add(name, text) && is_message;
            return Some(());
        }
        let ends_value = |byte| matches!(byte, b',' | b'}' | b']' | b'{' | b'"');
        let (word, rest) = self.rest.split_at(self.rest.bytes().position(ends_value)?);
        self.rest = rest;
        match word.trim_ascii() {
            "true" | "True" => fields.add(name, "1"),
            "false" | "False" => fields.add(name, "0"),
            word => fields.add(name, word),
        };
        Some(())
    }

    fn members(
        &mut self,
        parent: &str,
        depth: usize,
        close: u8,
        fields: &mut Fields,
    ) -> Option<()> {
        if depth == MAX_DEPTH {
            return None;
        }
        for index in 0.. {
            if self.eat(close) {
                break;
            }
            if close == b']' {
                self.value(&format!("{parent}.{index}"), depth + 1, fields)?;
            } else {
                let key = self.key()?;
                match depth {
                    0 => self.value(key, 1, fields)?,
                    _ => self.value(&format!("{parent}.{key}"), depth + 1, fields)?,
                }
            }
            if !self.eat(b',') {
                return self.eat(close).then_some(());
            }
        }
        Some(())
    }

    fn key(&mut self) -> Option<&'a str> {
        let key = self.string().or_else(|| {
            let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_')?;
            let (key, rest) = self.rest.split_at(end);
            self.rest = rest;
            Some(key)
        })?;
        (!key.is_empty() && self.eat(b':')).then_some(key)
    }

    /// Python prints a dict with single quotes, so those are read too.
    #[inline]
    fn string(&mut self) -> Option<&'a str> {
        self.rest = self.rest.trim_ascii_start();
        let (&quote @ (b'"' | b'\''), inside) = self.rest.as_bytes().split_first()? else {
            return None;
        };
        let mut escaped = false;
        let length = inside.iter().position(|&byte| {
            let closes = byte == quote && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        })?;
        let text = &self.rest[1..=length];
        self.rest = &self.rest[length + 2..];
        Some(text)
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        self.rest = self.rest.trim_ascii_start();
        let found = self.rest.as_bytes().first() == Some(&byte);
        self.rest = &self.rest[usize::from(found)..];
        found
    }
}
