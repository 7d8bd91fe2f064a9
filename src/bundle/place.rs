//! Places in a bundle, which are spelled alike on every system. The bundle's own folder is "".

pub(crate) const TABS: [&str; 2] = ["ino", "pde"];
pub(crate) const CPP: [&str; 3] = ["cpp", "cc", "cxx"];
pub(crate) const HEADERS: [&str; 6] = ["h", "hpp", "hh", "hxx", "tpp", "inc"];

pub(crate) fn name(place: &str) -> &str {
    place.rsplit_once('/').map_or(place, |(_, name)| name)
}

pub(crate) fn folder(place: &str) -> &str {
    place.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(crate) fn stem(place: &str) -> &str {
    (name(place).rsplit_once('.')).map_or(name(place), |(stem, _)| stem)
}

/// In lower case, and empty if there is none.
pub(crate) fn extension(place: &str) -> String {
    (name(place).rsplit_once('.')).map_or(String::new(), |(_, end)| end.to_ascii_lowercase())
}

pub(crate) fn with_extension(place: &str, end: &str) -> String {
    join(folder(place), &format!("{}.{end}", stem(place)))
}

pub(crate) fn ends_in(place: &str, extensions: &[&str]) -> bool {
    extensions.contains(&&*extension(place))
}

/// A sketch that was saved as `Car.cpp` is built as `Car.cpp.ino`. This gives its own name back, wherever a text has it.
pub(crate) fn as_saved(text: &str) -> String {
    text.replace(".cpp.ino", ".cpp")
}

pub(crate) fn depth(place: &str) -> usize {
    place.matches('/').count()
}

pub(crate) fn join(folder: &str, inner: &str) -> String {
    match folder {
        "" => inner.to_owned(),
        _ => format!("{folder}/{inner}"),
    }
}

/// The rest of a place that lies in `folder`.
pub(crate) fn within<'a>(place: &'a str, folder: &str) -> Option<&'a str> {
    match folder {
        "" => Some(place),
        _ => place.strip_prefix(folder)?.strip_prefix('/'),
    }
}

/// The folders that hold it, the nearest first.
pub(crate) fn ancestors(place: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(place)), |at| {
        (!at.is_empty()).then(|| folder(at))
    })
}

/// Where a path leads from `folder`, as anyone would write it, unless that is outside the bundle.
pub(crate) fn resolve(folder: &str, path: &str) -> Option<String> {
    let mut parts: Vec<&str> = folder.split('/').filter(|part| !part.is_empty()).collect();
    for part in path.split(['/', '\\']) {
        match part.as_bytes() {
            b"" | b"." => {}
            b".." => drop(parts.pop()?),
            [b'a'..=b'z' | b'A'..=b'Z', b':', ..] => return None,
            _ => parts.push(part),
        }
    }
    (!path.starts_with(['/', '\\'])).then(|| parts.join("/"))
}

/// Whether a C compiler makes an object of it.
pub(crate) fn is_compiled(place: &str) -> bool {
    ends_in(place, &CPP) || ends_in(place, &["c", "s"])
}

pub(crate) fn is_source(place: &str) -> bool {
    is_compiled(place)
        || [&TABS[..], &HEADERS, &["py", "java"]]
            .iter()
            .any(|ends| ends_in(place, ends))
}
