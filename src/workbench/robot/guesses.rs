//! Keeps a robot file's `guessed` true as its figures and its sensors change.

use crate::robot::owner_and_key;
use crate::text::document::Document;

const LIST: &str = "guessed";

/// The entries that say that the field at `path` is a guess.
pub(super) fn covering(document: &Document, path: &str) -> Vec<String> {
    let mut guesses = document.words(LIST);
    guesses.retain(|guess| covers(document, guess, path));
    guesses
}

/// The field at `path` is no longer a guess. Those of `others` that shared an entry with it still are.
pub(super) fn settle(document: &mut Document, path: &str, others: &[&str]) {
    for guess in covering(document, path) {
        let sharers = others.iter().filter(|other| {
            covers(document, &guess, other) && (document.has(other) || of_sensor(other).is_some())
        });
        let own = name_of(document, path);
        // A sensor with no name can be told of only by its kind.
        let heirs = sharers
            .filter(|&&other| other != path)
            .map(|other| name_of(document, other));
        let Some(heirs) = heirs.collect::<Option<Vec<_>>>() else {
            continue;
        };
        document.strike(LIST, &guess);
        for heir in heirs {
            if Some(&heir) != own.as_ref() && !document.words(LIST).contains(&heir) {
                document.push(LIST, heir);
            }
        }
    }
}

pub(super) fn rename(document: &mut Document, [old, new]: [&str; 2]) {
    for (index, guess) in document.words(LIST).iter().enumerate() {
        let (owner, key) = owner_and_key(guess);
        if owner == old {
            document.set(&format!("{LIST}.{index}"), format!("{new}.{key}"));
        }
    }
}

/// Strikes out what was said of `owners`, where none of the fields at `paths` answers to it any more.
pub(super) fn forget(document: &mut Document, owners: &[String], paths: &[&str]) {
    for guess in document.words(LIST) {
        let is_theirs = owners.iter().any(|owner| owner == owner_and_key(&guess).0);
        if is_theirs && !paths.iter().any(|path| covers(document, &guess, path)) {
            document.strike(LIST, &guess);
        }
    }
}

/// A sensor's `name` or `kind`, as the rest of the file refers to it.
pub(super) fn word_at(document: &Document, path: &str) -> Option<String> {
    Some((document.written(path)?.to_lowercase()).replace([' ', '-'], "_"))
}

fn covers(document: &Document, guess: &str, path: &str) -> bool {
    let Some((table, key)) = of_sensor(path) else {
        return (path.strip_prefix(guess))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    };
    let (owner, guessed_key) = owner_and_key(guess);
    let is_its = |word| word_at(document, &format!("{table}.{word}")).as_deref() == Some(owner);
    key == guessed_key && (is_its("name") || is_its("kind"))
}

/// The entry that would cover this field alone.
fn name_of(document: &Document, path: &str) -> Option<String> {
    let Some((table, key)) = of_sensor(path) else {
        return Some(path.to_owned());
    };
    let name = word_at(document, &format!("{table}.name"))?;
    Some(format!("{name}.{key}"))
}

/// The path of its table, and its key.
fn of_sensor(path: &str) -> Option<(String, &str)> {
    let mut steps = path.strip_prefix("sensor.")?.split('.');
    Some((format!("sensor.{}", steps.next()?), steps.next()?))
}
