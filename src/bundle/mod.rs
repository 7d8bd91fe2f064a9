//! A program's files, in memory: what is uploaded, handed in, digested and edited.

pub(crate) mod agent;
mod archive;
pub(crate) mod clutter;
pub(crate) mod constants;
pub(crate) mod includes;
mod ini;
mod packing;
pub(crate) mod place;
mod platformio;
mod python;
mod recipe;
mod running_time;
mod upload;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

pub(crate) use archive::is_archive;
use encoding_rs::Encoding;
pub(crate) use recipe::Recipe;
pub(crate) use running_time::charge_for_time;
pub(crate) use upload::{Language, Upload};

use crate::text::{InputError, quoted};

/// Files of a folder of the project, each with its name.
macro_rules! embed {
    ($folder:literal: $($name:literal),+) => {
        [$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $folder, "/", $name)))),+]
    };
}
pub(crate) use embed;

const LEAVINGS: [&str; 6] = ["log", "out", "err", "hex", "elf", "o"];
/// How many folders deep a file may lie.
pub(crate) const MAX_DEPTH: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Room {
    pub files: usize,
    pub bytes: u64,
}

impl Room {
    /// For any bundle.
    pub const WHOLE: Self = Self {
        files: 20_000,
        bytes: 128 << 20,
    };
    /// For a board's flash, and for what lies round a lone file, whose folder may be Downloads.
    pub const NEAR: Self = Self {
        files: 2000,
        bytes: 16 << 20,
    };

    /// Keeps as many as fit, the likeliest to be needed first, and gives the rest.
    pub fn fit<File>(self, files: &mut Vec<(String, u64, File)>) -> Vec<(String, u64, File)> {
        files.sort_by_cached_key(|(at, size, _)| {
            let distance = place::depth(at.strip_prefix("lib/").unwrap_or(at));
            let ring = if self == Self::NEAR { distance } else { 0 };
            (ring, !place::is_source(at), distance, *size)
        });
        let (mut count, mut bytes) = (0, 0_u64);
        let is_over = |(_, size, _): &mut (String, u64, File)| {
            let fits = count < self.files && bytes.saturating_add(*size) <= self.bytes;
            if fits {
                (count, bytes) = (count + 1, bytes + *size);
            }
            !fits
        };
        files.extract_if(.., is_over).collect()
    }

    pub fn exceeded(self) -> InputError {
        InputError::new(format!(
            "is past the limit of {} files and {} MiB; put the program in a folder of its own",
            self.files,
            self.bytes >> 20
        ))
    }
}

/// Files by their places: paths with `/` between their parts, none of which leads outside.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bundle {
    /// That of the folder which the files lie in.
    pub name: String,
    /// How many more files there were, which were unreadable or found no room.
    pub left_out: usize,
    files: BTreeMap<String, Vec<u8>>,
    bytes: u64,
}

impl Bundle {
    /// Files of our own.
    pub fn of(files: &[(&str, &str)]) -> Self {
        let mut bundle = Self::default();
        for (at, text) in files {
            bundle.put(at, *text);
        }
        bundle
    }

    /// Adds a user's file, within the limits. A source keeps its bytes, unless a byte-order mark says what they are.
    pub fn add(&mut self, path: &str, bytes: Vec<u8>) -> Result<(), InputError> {
        let at = checked_place(path)?;
        let marked = Encoding::for_bom(&bytes).filter(|_| place::is_source(&at));
        let plain = marked.map(|(encoding, _)| encoding.decode(&bytes).0.into_owned().into_bytes());
        self.put(&at, plain.unwrap_or(bytes));
        if self.files.len() > Room::WHOLE.files || self.bytes > Room::WHOLE.bytes {
            self.remove(&at);
            return Err(Room::WHOLE.exceeded());
        }
        Ok(())
    }

    /// Sets what is at a place that we chose, or found here.
    pub fn put(&mut self, at: &str, bytes: impl Into<Vec<u8>>) {
        let bytes = bytes.into();
        self.remove(at);
        self.bytes += bytes.len() as u64;
        self.files.insert(at.to_owned(), bytes);
    }

    pub fn remove(&mut self, at: &str) -> Option<Vec<u8>> {
        (self.files.remove(at)).inspect(|bytes| self.bytes -= bytes.len() as u64)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str, &[u8]) -> bool) {
        self.files.retain(|at, bytes| keep(at, bytes));
        self.bytes = self.files.values().map(|bytes| bytes.len() as u64).sum();
    }

    pub fn has(&self, at: &str) -> bool {
        self.files.contains_key(at)
    }

    /// Empty, where there is no such file.
    pub fn bytes(&self, at: &str) -> &[u8] {
        self.files.get(at).map_or(&[], Vec::as_slice)
    }

    /// For looking through. A compiler is given the bytes.
    pub fn text(&self, at: &str) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(at))
    }

    /// In order of name.
    pub fn places(&self) -> impl Iterator<Item = &str> + Clone {
        self.files.keys().map(String::as_str)
    }

    /// The places in a folder, at any depth.
    pub fn under<'a>(&'a self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let prefix = place::join(folder, "");
        let onwards = self.files.range(prefix.clone()..);
        (onwards.map(|(at, _)| at.as_str())).take_while(move |at| at.starts_with(&prefix))
    }

    /// The places in a folder itself.
    pub fn directly_in<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        (self.under(folder)).filter(move |at| place::folder(at) == folder)
    }

    /// One of its folders, with as much as there is room for.
    pub fn narrowed(self, folder: &str, room: Room) -> Self {
        let mut inner = Self {
            name: self.name_of(folder).to_owned(),
            ..Self::default()
        };
        let inside = |(at, bytes): (String, Vec<u8>)| {
            Some((
                place::within(&at, folder)?.to_owned(),
                bytes.len() as u64,
                bytes,
            ))
        };
        let mut files = self.files.into_iter().filter_map(inside).collect();
        inner.left_out = self.left_out + room.fit(&mut files).len();
        for (at, _, bytes) in files {
            inner.put(&at, bytes);
        }
        inner
    }

    /// What to tell its author, if it is not whole.
    pub fn shortfall(&self) -> Option<String> {
        (self.left_out > 0).then(|| {
            format!(
                "{} of the files beside it were left out, as unreadable or past the limit. If it needs them, put it in a folder of its own.",
                self.left_out
            )
        })
    }

    /// The same for the same program, whatever `named` is called, and whatever a shell, a build or Git's line endings have left.
    /// One that runs where it lies may write files of its own there, so for it `only_sources` count.
    pub fn fingerprint(&self, named: &str, only_sources: bool) -> u64 {
        let mut hasher = DefaultHasher::new();
        let content =
            |at| Vec::from_iter(self.bytes(at).iter().copied().filter(|&byte| byte != b'\r'));
        let counts = |at: &&str| {
            let is_data =
                !only_sources && !place::ends_in(at, &LEAVINGS) && !clutter::is_picture(at);
            (place::is_source(at) || is_data) && ![&[], self.bytes(named)].contains(&self.bytes(at))
        };
        content(named).hash(&mut hasher);
        for at in self.places().filter(counts) {
            (at, content(at)).hash(&mut hasher);
        }
        hasher.finish()
    }

    fn name_of<'a>(&'a self, folder: &'a str) -> &'a str {
        match folder {
            "" => &self.name,
            _ => place::name(folder),
        }
    }
}

fn checked_place(path: &str) -> Result<String, InputError> {
    let problem = match place::resolve("", path).filter(|at| !at.is_empty()) {
        Some(at) if place::depth(&at) <= MAX_DEPTH => return Ok(at),
        Some(_) => format!("is past the limit of {MAX_DEPTH} folders deep"),
        None => "leads outside its folder".to_owned(),
    };
    Err(InputError::new(format!(
        "holds {}, which {problem}; pack the program's own folder",
        quoted(path, 80)
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_keeps_its_bytes_unless_it_is_marked() {
        let mut bundle = Bundle::default();
        let wide: Vec<u8> = "\u{feff}é\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for (name, saved, kept) in [
            ("latin.py", &b"\xe9\r\n"[..], &b"\xe9\r\n"[..]),
            ("notepad.ino", "\u{feff}é".as_bytes(), "é".as_bytes()),
            ("wide.java", &wide, "é\r\n".as_bytes()),
            ("table.bin", &wide, &wide),
        ] {
            bundle.add(name, saved.to_vec()).unwrap();
            assert_eq!(bundle.bytes(name), kept, "{name}");
        }
    }

    #[test]
    fn in_a_crowded_folder_the_nearest_files_find_room() {
        let mut bundle = Bundle::of(&[("top/cal.json", "{}"), ("top/lib/motor.py", "x = 1")]);
        bundle.put("top/film.bin", vec![0; 17 << 20]);
        bundle.put("topmost.py", "");
        for number in 0..Room::NEAR.files {
            bundle.put(&format!("top/another/{number}.py"), "");
        }
        let near = bundle.narrowed("top", Room::NEAR);
        assert!(near.has("cal.json") && near.has("lib/motor.py") && !near.has("film.bin"));
        assert_eq!(
            (near.places().count(), near.left_out),
            (Room::NEAR.files, 3)
        );
    }
}
