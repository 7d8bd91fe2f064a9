//! A program's constants, given other values in memory. Every line keeps its number.

mod c;
mod python;
#[cfg(test)]
mod tests;
mod value;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use value::Declared;
pub(crate) use value::Holds;

use super::includes::reach;
use super::{Language, Recipe, Upload, place};
use crate::text::keys::nearest;
use crate::text::{InputError, listed, quoted};

/// Where a name is given its value.
struct Definition {
    name: String,
    /// The text of the value. It is empty, and follows the name, if there is none yet.
    span: Range<usize>,
    declared: Declared,
    /// Why it cannot be set.
    obstacle: Option<&'static str>,
    /// Where the `#if` round it begins, and where its own branch does.
    branch: Option<[usize; 2]>,
}

impl Upload {
    /// `name` may be `FILE:NAME`, and `chip` is as for a [`Recipe`].
    pub fn set(&mut self, name: &str, value: &str, chip: &str) -> Result<Holds, InputError> {
        let mut holds = Holds::Anything;
        // From the end, so that each span is still where it was.
        for (at, definition) in self.definitions(name, chip)?.iter().rev() {
            holds = holds.min(self.rewrite(at, definition, value)?);
        }
        Ok(holds)
    }

    /// The user's own plain numbers that can be set by their names alone, in the order of their source.
    pub fn numbers(&self, chip: &str) -> Vec<(String, f64)> {
        let mut sources = Vec::from_iter(self.sources("", chip).unwrap_or_default());
        sources.retain(|at| !is_in_library(at));
        sources.sort_by_key(|at| *at != self.entry);
        let all = Vec::from_iter(sources.iter().flat_map(|at| self.defined_in(at)));
        let mut counts = BTreeMap::new();
        for (_, definition) in &all {
            *counts.entry(&definition.name).or_insert(0) += 1;
        }
        let number = |(at, definition): &(String, Definition)| {
            let text = str::from_utf8(&self.files.bytes(at)[definition.span.clone()]).ok()?;
            let value = value::number_in(text)?;
            (definition.obstacle.is_none() && counts[&definition.name] == 1)
                .then(|| (definition.name.clone(), value))
        };
        all.iter().filter_map(number).collect()
    }

    fn defined_in(&self, at: &str) -> Vec<(String, Definition)> {
        let read = match self.language {
            Language::MicroPython => python::definitions,
            _ => c::definitions,
        };
        let definitions = read(self.files.bytes(at)).into_iter();
        Vec::from_iter(definitions.map(|definition| (at.to_owned(), definition)))
    }

    fn rewrite(
        &mut self,
        at: &str,
        definition: &Definition,
        value: &str,
    ) -> Result<Holds, InputError> {
        let (source, span) = (self.files.bytes(at), definition.span.clone());
        let old = String::from_utf8_lossy(&source[span.clone()]);
        let new = match definition.obstacle {
            Some(obstacle) => Err(obstacle.to_owned()),
            None => value::rewrite(&old, value, definition.declared, self.language),
        };
        let new = new.map_err(|why| {
            let message = format!("{} cannot be {}: {why}", definition.name, quoted(value, 40));
            InputError::on_line(line_at(source, span.start), message).in_file(at)
        })?;
        // In both languages, a backslash joins a line to the next.
        let breaks = "\\\n".repeat(old.matches('\n').count());
        let sign = if old.is_empty() { " = " } else { "" };
        let written = format!("{sign}{breaks}{}", new.text);
        let edited = [
            &source[..span.start],
            written.as_bytes(),
            &source[span.end..],
        ]
        .concat();
        self.files.put(at, edited);
        Ok(new.holds)
    }

    /// Just one, or one in each of several branches of an `#if`.
    fn definitions(&self, name: &str, chip: &str) -> Result<Vec<(String, Definition)>, InputError> {
        let (file, name) = name.rsplit_once(':').unwrap_or(("", name));
        let mut sources = self.sources(name, chip)?;
        if !file.is_empty() {
            let is_it = |at: &&str| format!("/{at}").ends_with(&format!("/{file}"));
            sources = self
                .files
                .places()
                .filter(is_it)
                .map(String::from)
                .collect();
        }
        let all = sources.iter().flat_map(|at| self.defined_in(at));
        let (mut found, others): (Vec<_>, Vec<_>) = all.partition(|(_, known)| known.name == name);
        if found.iter().any(|(at, _)| !is_in_library(at)) {
            found.retain(|(at, _)| !is_in_library(at));
        }
        let are_alternatives =
            |(ours, one): &(String, Definition), (theirs, next): &(String, Definition)| {
                let branches = one.branch.zip(next.branch);
                ours == theirs
                    && branches.is_some_and(|(one, next)| one[0] == next[0] && one != next)
            };
        if found.chunk_by(are_alternatives).count() > 1 {
            return Err(self.ambiguity(name, &found));
        }
        Some(found)
            .filter(|found| !found.is_empty())
            .ok_or_else(|| {
                let settable = others.iter().filter(|(_, known)| known.obstacle.is_none());
                let names = nearest(name, settable.map(|(_, known)| known.name.as_str()));
                let cure = match names.is_empty() {
                    true => "give the value a name, outside any function".to_owned(),
                    false => format!("the nearest that it has: {}", names.join(", ")),
                };
                let place = if file.is_empty() { "" } else { " in " };
                let name = quoted(name, 60);
                InputError::new(format!("has no constant {name}{place}{file}; {cure}"))
            })
    }

    /// The files that it is made of. A name in any other would be set to no effect.
    pub fn sources(&self, name: &str, chip: &str) -> Result<BTreeSet<String>, InputError> {
        match self.language {
            Language::Image => Err(InputError::new(
                "is compiled already, so its constants cannot be set; give --firmware the sketch",
            )),
            Language::MicroPython => Ok(python::imported(&self.files, &self.entry)),
            Language::Sketch => {
                let recipe = Recipe::of(self, chip)?;
                let defines_it = |flag: &String| {
                    let flag = flag.trim_start_matches("-D").trim_start();
                    flag.split('=').next() == Some(name)
                };
                if recipe.flags.iter().any(defines_it) {
                    return Err(InputError::new(format!(
                        "has {name} among its build_flags; to set it, make it a #define in the source"
                    )));
                }
                let roots = Vec::from_iter(recipe.tabs.into_iter().chain(recipe.sources));
                let headers = reach(&self.files, &roots, &recipe.folders, |_| Vec::new());
                Ok(roots.into_iter().chain(headers.included).collect())
            }
        }
    }

    fn ambiguity(&self, name: &str, found: &[(String, Definition)]) -> InputError {
        let place = |(at, definition): &(String, Definition)| {
            let line = line_at(self.files.bytes(at), definition.span.start);
            format!("line {line} of {at}")
        };
        let places = Vec::from_iter(found.iter().take(5).map(place));
        let is_alone = |at: &&String| found.iter().filter(|other| other.0 == **at).count() == 1;
        let cure = match found.iter().take(5).map(|(at, _)| at).find(is_alone) {
            Some(at) => format!("name its file too, as in {at}:{name}"),
            None => "keep one of them, or rename the others".to_owned(),
        };
        InputError::new(format!(
            "defines {name} more than once, on {}; {cure}",
            listed(&places, "and")
        ))
    }
}

fn is_in_library(at: &str) -> bool {
    (place::folder(at).split('/')).any(|part| ["lib", "libraries", ".pio"].contains(&part))
}

fn line_at(source: &[u8], offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &source[..offset]).count()
}

fn is_name(text: &[u8]) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b'_' || *byte >= 0x80;
    text.first().is_some_and(is_letter)
}
