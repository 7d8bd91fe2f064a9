//! What lies beside programs, and is no part of them.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::place;

/// Left by archivers, desktops, interpreters and package managers.
const NAMES: [&str; 7] = [
    "__MACOSX",
    "__pycache__",
    "Thumbs.db",
    "desktop.ini",
    "node_modules",
    "venv",
    "site-packages",
];
/// Recordings, papers, films, drawings and installers.
const KINDS: [&str; 21] = [
    "mcap", "pdf", "doc", "docx", "ppt", "pptx", "odt", "mp4", "mov", "mkv", "avi", "webm", "stl",
    "step", "f3d", "uf2", "iso", "dmg", "msi", "deb", "appimage",
];

pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || NAMES.contains(&name)
}

/// Of a file or a folder. PlatformIO keeps a project's libraries in a hidden folder, beside its builds.
pub(crate) fn is_clutter(at: &str) -> bool {
    let mut parts = at.split('/');
    while let Some(part) = parts.next() {
        if is_hidden(part) && (part != ".pio" || parts.next().is_some_and(|next| next != "libdeps"))
        {
            return true;
        }
    }
    place::ends_in(at, &KINDS)
}

pub(crate) fn is_picture(at: &str) -> bool {
    place::ends_in(at, &["jpg", "jpeg", "png", "heic", "gif"])
}

/// Whether it is a result or a report of ours. Users name those as they please, so the content tells.
pub(crate) fn is_our_output(at: &str, bytes: &[u8]) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        let json = r#"\{.*"(on_plan_left_home|trace_hash|missed_gold|output_format|submissions)":"#;
        let page = "<!DOCTYPE html>.*<footer>Crabbot ";
        let tables = "name,status,mean_score,|Student,ID,[^\n]*,Crabbot mark\n|Identifier,Full name,Grade,Last|Name,SID,Email,Mark\n";
        Regex::new(&format!(
            r"(?s-u)\A({json}|{page}|{tables}|<\?xml.*<testsuite)"
        ))
        .expect("it is valid")
    });
    !place::is_source(at) && SIGNS.is_match(bytes)
}
