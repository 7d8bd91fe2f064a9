//! A TOML file whose values can be changed, while its comments and its layout stay.

use std::fmt;

use toml_edit::{Array, ArrayOfTables, Decor, DocumentMut, Item, RawString, TableLike, Value};

use super::{InputError, UNREADABLE};

/// A path is keys, in any capitals, and places in lists, as in `sensor.2.pin`.
#[derive(Clone, Default)]
pub(crate) struct Document(DocumentMut);

impl Document {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let document = text.replace(UNREADABLE, " ").parse::<DocumentMut>();
        (document.map(Self)).map_err(|error| InputError::new(error.to_string()))
    }

    pub fn root(&mut self) -> &mut dyn TableLike {
        self.0.as_table_mut()
    }

    pub fn get(&self, path: &str) -> Option<&Item> {
        find(self.0.as_item(), path)
    }

    pub fn has(&self, path: &str) -> bool {
        self.get(path).is_some()
    }

    /// As it was typed, less any quotes.
    pub fn written(&self, path: &str) -> Option<String> {
        self.get(path)?.as_value().map(written)
    }

    pub fn number(&self, path: &str) -> Option<f64> {
        as_number(self.get(path)?.as_value()?)
    }

    pub fn is_true(&self, path: &str) -> bool {
        (self.written(path)).is_some_and(|word| word.eq_ignore_ascii_case("true"))
    }

    /// The length of a list of values, or of tables.
    pub fn count(&self, path: &str) -> usize {
        let is_there = |index: &usize| self.has(&format!("{path}.{index}"));
        (0..).take_while(is_there).count()
    }

    /// Those of a table, in lower case.
    pub fn keys(&self, path: &str) -> Vec<String> {
        let table = self.get(path).and_then(Item::as_table_like);
        let entries = table.into_iter().flat_map(TableLike::iter);
        entries.map(|(key, _)| key.to_lowercase()).collect()
    }

    /// Those of a list, in lower case.
    pub fn words(&self, path: &str) -> Vec<String> {
        let list = self
            .get(path)
            .and_then(Item::as_array)
            .into_iter()
            .flatten();
        list.map(|word| written(word).to_lowercase()).collect()
    }

    /// Makes the tables that it lies in, if need be.
    pub fn set(&mut self, path: &str, value: impl Into<Value>) {
        let mut value = value.into();
        let Some(item) = self.reach(path) else {
            return;
        };
        let old = item.as_value().map(|old| old.decor().clone());
        let is_new = old.is_none();
        *value.decor_mut() = old.unwrap_or_default();
        *item = Item::Value(value);
        if is_new {
            self.space_evenly(split_last(path).0);
        }
    }

    pub fn set_number(&mut self, path: &str, number: f64) {
        self.set(path, plain_number(number));
    }

    /// The comments above a key stay. A table takes with it those that touch it.
    pub fn remove(&mut self, path: &str) {
        let (parent, last) = split_last(path);
        let Some(holder) = self.has(path).then(|| self.reach(parent)).flatten() else {
            return;
        };
        let orphaned = match (holder, last.parse()) {
            (Item::ArrayOfTables(tables), Ok(index)) => remove_table(tables, index),
            (Item::Value(Value::Array(list)), Ok(index)) => {
                remove_member(list, index);
                None
            }
            (holder, _) => (holder.as_table_like_mut()).and_then(|table| remove_key(table, last)),
        };
        if let Some(comments) = orphaned {
            let trailing = self.0.trailing().as_str().unwrap_or_default();
            self.0.set_trailing(comments + trailing);
        }
        self.space_evenly(parent);
    }

    /// Adds to the end of a list that is there.
    pub fn push(&mut self, path: &str, value: impl Into<Value>) {
        if let Some(list) = self.reach(path).and_then(Item::as_array_mut) {
            list.push(value);
        }
    }

    /// Takes a word out of a list, in any capitals.
    pub fn strike(&mut self, path: &str, word: &str) {
        let is_it = |other: &String| other.eq_ignore_ascii_case(word);
        while let Some(index) = self.words(path).iter().position(is_it) {
            self.remove(&format!("{path}.{index}"));
        }
    }

    /// Makes one list of the tables under `heading`, whatever their capitals and brackets.
    pub fn gather(&mut self, heading: &str) {
        let is_tables = |item: &Item| item.is_table() || item.is_array_of_tables();
        let spellings = (self.0.iter())
            .filter(|(key, item)| key.eq_ignore_ascii_case(heading) && is_tables(item));
        let spellings = Vec::from_iter(spellings.map(|(key, _)| key.to_owned()));
        let mut tables = Vec::new();
        for spelled in &spellings {
            match self.0.remove(spelled) {
                Some(Item::Table(table)) => tables.push(table),
                Some(Item::ArrayOfTables(list)) => tables.extend(list),
                _ => {}
            }
        }
        tables.sort_by_key(toml_edit::Table::position);
        if let Some(spelled) = spellings.first() {
            self.0[spelled] = Item::ArrayOfTables(tables.into_iter().collect());
        }
    }

    /// Adds an empty table under `heading`, and returns its path.
    pub fn push_table(&mut self, heading: &str) -> String {
        let path = format!("{heading}.{}", self.count(heading));
        match entry(self.root(), heading).or_insert(toml_edit::array()) {
            Item::ArrayOfTables(tables) => tables.push(toml_edit::Table::new()),
            _ => self.push(heading, toml_edit::InlineTable::new()),
        }
        path
    }

    fn reach(&mut self, path: &str) -> Option<&mut Item> {
        let mut item = self.0.as_item_mut();
        for (depth, step) in steps(path).enumerate() {
            item = match step.parse::<usize>() {
                Ok(index) => item.get_mut(index)?,
                Err(_) => {
                    let empty = match depth {
                        1 => toml_edit::table(),
                        _ => toml_edit::value(toml_edit::InlineTable::new()),
                    };
                    entry(item.or_insert(empty).as_table_like_mut()?, step)
                }
            };
        }
        Some(item)
    }

    /// In a table of one line, the last value holds the space before the brace.
    fn space_evenly(&mut self, path: &str) {
        let is_one_line = |item: &Item| item.is_inline_table() && !item.to_string().contains('\n');
        if self.get(path).is_some_and(is_one_line)
            && let Some(table) = self.reach(path).and_then(Item::as_inline_table_mut)
        {
            table.fmt();
        }
    }
}

impl fmt::Display for Document {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// The line of `text` on which each path's value, or table, begins.
pub(crate) fn lines_of(text: &str) -> impl Fn(&str) -> Option<usize> {
    let parsed = toml_edit::Document::parse(text).ok();
    move |path| {
        let start = find(parsed.as_ref()?.as_item(), path)?.span()?.start;
        InputError::at_offset(text, start, "").line
    }
}

/// With no point if it is whole, and none of arithmetic's dust.
pub(crate) fn plain_number(number: f64) -> Value {
    let number = (number * 1e6).round() / 1e6;
    if number.fract() == 0.0 && number.abs() < 1e15 {
        Value::from(number as i64)
    } else {
        Value::from(number)
    }
}

pub(crate) fn as_number(value: &Value) -> Option<f64> {
    let number = match value {
        Value::String(text) => text.value().trim().parse().ok(),
        value => (value.as_float()).or(value.as_integer().map(|whole| whole as f64)),
    };
    number.filter(|number| number.is_finite())
}

/// The path of what holds it, and its own key.
pub(crate) fn split_last(path: &str) -> (&str, &str) {
    path.rsplit_once('.').unwrap_or(("", path))
}

pub(crate) fn entry<'a>(table: &'a mut dyn TableLike, key: &str) -> &'a mut Item {
    table.entry(&as_spelled(table, key)).or_insert(Item::None)
}

/// Files may use capitals.
pub(crate) fn as_spelled(table: &dyn TableLike, name: &str) -> String {
    let mut keys = table.iter().map(|(key, _)| key);
    let found = keys.find(|key| key.eq_ignore_ascii_case(name));
    found.unwrap_or(name).to_owned()
}

fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split('.').filter(|step| !step.is_empty())
}

fn find<'a>(root: &'a Item, path: &str) -> Option<&'a Item> {
    steps(path).try_fold(root, |item, step| match step.parse::<usize>() {
        Ok(index) => item.get(index),
        Err(_) => item.get(as_spelled(item.as_table_like()?, step)),
    })
}

fn written(value: &Value) -> String {
    let bare = || value.clone().decorated("", "").to_string();
    (value.as_str()).map_or_else(bare, |text| text.trim().to_owned())
}

fn lead(decor: &Decor) -> &str {
    (decor.prefix().and_then(RawString::as_str)).unwrap_or_default()
}

fn remove_member(list: &mut Array, index: usize) {
    let struck = list.remove(index);
    // It may have begun a line.
    if let Some(next) = list.get_mut(index).filter(|_| lead(struck.decor()) != " ") {
        next.decor_mut().set_prefix(lead(struck.decor()));
    }
}

/// Returns the comments that nothing after it could take.
fn remove_key(table: &mut dyn TableLike, name: &str) -> Option<String> {
    let spelled = as_spelled(table, name);
    let comments = lead(table.key(&spelled)?.leaf_decor()).to_owned();
    let later = table.iter().skip_while(|(key, _)| *key != spelled).skip(1);
    let next = { later }.find_map(|(key, item)| item.is_value().then(|| key.to_owned()));
    table.remove(&spelled);
    let comments = comments.contains('#').then_some(comments)?;
    let Some(mut next) = next.and_then(|next| table.key_mut(&next)) else {
        return Some(comments);
    };
    let both = comments + lead(next.leaf_decor());
    next.leaf_decor_mut().set_prefix(both);
    None
}

/// Likewise.
fn remove_table(tables: &mut ArrayOfTables, index: usize) -> Option<String> {
    let gone = tables.remove(index);
    let (apart, _) = lead(gone.decor()).rsplit_once("\n\n")?;
    let comments = apart.contains('#').then(|| format!("{apart}\n"))?;
    let Some(next) = tables.get_mut(index) else {
        return Some(comments);
    };
    let both = comments + lead(next.decor());
    next.decor_mut().set_prefix(both);
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, edit: impl FnOnce(&mut Document)) -> String {
        let mut document = Document::parse(text).unwrap();
        document.gather("sensor");
        edit(&mut document);
        document.to_string()
    }

    #[test]
    fn a_value_is_set_where_it_is_written_and_its_remark_stays() {
        let text =
            "# Ours.\n[Body]\nTrack_mm   = 120   # measured\npins = { a = 2, b = 3 } # left\n";
        let after = edited(text, |document| {
            document.set_number("body.track_mm", 0.1 + 0.2);
            document.set("body.pins.c", "A0");
            document.remove("body.pins.a");
            document.set_number("motors.left.pwm", 5.0);
        });
        assert_eq!(
            after,
            "# Ours.\n[Body]\nTrack_mm   = 0.3   # measured\npins = { b = 3, c = \"A0\" } # left\n\n\
             [motors]\nleft = { pwm = 5 }\n"
        );
    }

    #[test]
    fn what_is_removed_leaves_the_comments_that_are_not_its_own() {
        let text = "# Ours.\n\n# The nose.\n[[sensor]]\npin = 1\n\n[[sensor]]\n# Wired by Jo.\npin = 2\nleft = 3\n";
        let after = edited(text, |document| {
            document.remove("sensor.0");
            document.remove("sensor.0.pin");
            document.remove("sensor.7.pin");
        });
        assert_eq!(after, "# Ours.\n\n[[sensor]]\n# Wired by Jo.\nleft = 3\n");
    }

    #[test]
    fn tables_are_counted_in_the_files_order_however_they_are_written() {
        for text in [
            "[[Sensor]]\npin = 1\n[[sensor]]\npin = 2\n[[Sensor]]\npin = 3\n",
            "[SENSOR]\npin = 1\n[[sensor]]\npin = 2\n[[sensor]]\npin = 3\n",
            "sensor = [{ pin = 1 }, { pin = 2 }, { pin = 3 }]\n",
        ] {
            let after = edited(text, |document| {
                let path = document.push_table("sensor");
                document.set(&format!("{path}.pin"), 4);
            });
            let document = Document::parse(&after).unwrap();
            let pins = [0, 1, 2, 3].map(|index| document.number(&format!("sensor.{index}.pin")));
            assert_eq!(pins, [1.0, 2.0, 3.0, 4.0].map(Some), "{after}");
        }
    }
}
