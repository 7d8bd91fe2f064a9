//! Which of a bundle's files a program in C or C++ is made of, by its `#include` lines.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{Bundle, place};

/// Its strings are matched only so that nothing in them is taken for a comment.
static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)("(?:\\.|[^"\\\r\n])*"|'\\?.')|//[^\r\n]*|(?s:/\*.*?\*/)"#)
        .expect("it is valid")
});

pub(crate) fn without_comments(source: &[u8]) -> Cow<'_, [u8]> {
    COMMENT.replace_all(source, b"$1 ")
}

/// Whether it has a `setup` or a `main` of its own.
pub(crate) fn starts_a_program(source: &[u8]) -> bool {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?mR-u)^\s*(void\s+setup|int\s+main)\s*\([^)]*\)\s*\{").expect("it is valid")
    });
    START.is_match(&without_comments(source))
}

/// Whether it is a sketch that was saved as C++, as on Tinkercad: it has a `setup`, and leaves Arduino.h to the IDE.
pub(super) fn is_a_sketch_as_cpp(files: &Bundle, at: &str) -> bool {
    static SETUP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\bvoid\s+setup\b").expect("it is valid"));
    let source = files.bytes(at);
    let is_the_core = |name: &String| name.eq_ignore_ascii_case("Arduino.h");
    place::ends_in(at, &["cpp"])
        && SETUP.is_match(&without_comments(source))
        && !included_by(source).iter().any(is_the_core)
}

pub(super) fn included_by(source: &[u8]) -> Vec<String> {
    static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?mR-u)^\s*#\s*include\s*["<]([^">\r\n]+)"#).expect("it is valid")
    });
    (INCLUDE.captures_iter(&without_comments(source)))
        .map(|found| String::from_utf8_lossy(&found[1]).into_owned())
        .collect()
}

/// The source that is named as a header is.
pub(crate) fn source_for(files: &Bundle, header: &str) -> Option<String> {
    let ends = place::CPP.into_iter().chain(["c"]);
    (ends.map(|end| place::with_extension(header, end))).find(|source| files.has(source))
}

#[derive(Default)]
pub(crate) struct Reach {
    pub included: BTreeSet<String>,
    /// What the included files brought, which is compiled apart.
    pub sources: BTreeSet<String>,
}

/// Follows `roots`, looking beside each file and then in `folders`, in any case, as Windows does.
/// `brings` gives the sources that come with an included file.
pub(crate) fn reach(
    files: &Bundle,
    roots: &[String],
    folders: &[String],
    mut brings: impl FnMut(&str) -> Vec<String>,
) -> Reach {
    let by_lower_case: BTreeMap<_, _> = files.places().map(|at| (at.to_lowercase(), at)).collect();
    let (mut reach, mut unread) = (Reach::default(), roots.to_vec());
    while let Some(file) = unread.pop() {
        for name in included_by(files.bytes(&file)) {
            let find = |folder| match place::resolve(folder, &name)? {
                exact if files.has(&exact) => Some(exact),
                other => by_lower_case
                    .get(&other.to_lowercase())
                    .map(ToString::to_string),
            };
            let header =
                find(place::folder(&file)).or_else(|| folders.iter().find_map(|at| find(at)));
            if let Some(header) = header.filter(|header| reach.included.insert(header.clone())) {
                let brought = brings(&header).into_iter();
                unread.extend(brought.filter(|source| reach.sources.insert(source.clone())));
                unread.push(header);
            }
        }
    }
    (reach.sources).retain(|source| !reach.included.contains(source) && !roots.contains(source));
    reach
}
