//! A bundle from a zip or a tar archive.

use std::fmt::Display;
use std::io::{BufRead, Cursor, Read, Seek};

use flate2::bufread::MultiGzDecoder;

use super::clutter::{is_clutter, is_our_output};
use super::{Bundle, Room, checked_place, place};
use crate::text::InputError;

const GZIP: &[u8] = b"\x1f\x8b";
/// A tar cannot be skipped through, so its clutter and its headers are inflated too.
const MAX_TAR_BYTES: u64 = 2 * Room::WHOLE.bytes;

pub(crate) fn is_archive(name: &str) -> bool {
    place::ends_in(name, &["zip", "tar", "tgz"]) || name.to_lowercase().ends_with(".tar.gz")
}

/// Is given a file's path in an archive, the size that it states, and its content.
type Visitor<'a> = &'a mut dyn FnMut(&str, u64, &mut dyn Read) -> Result<(), InputError>;

impl Bundle {
    pub fn unpack(name: &str, bytes: &[u8]) -> Result<Self, InputError> {
        let mut bundle = Self {
            name: place::stem(name).trim_end_matches(".tar").to_owned(),
            ..Self::default()
        };
        let mut take =
            |path: &str, size: u64, entry: &mut dyn Read| bundle.take_entry(path, size, entry);
        let too_large = Room::WHOLE.exceeded();
        Self::visit_archive(
            name,
            Cursor::new(bytes),
            (MAX_TAR_BYTES, too_large),
            &mut take,
        )?;
        bundle.retain(|at, bytes| !is_our_output(at, bytes));
        Ok(bundle)
    }

    /// Visits each file. Links are left out, since they could lead anywhere. Past `most` bytes, a tar gets the `refusal`.
    pub fn visit_archive(
        name: &str,
        mut archive: impl BufRead + Seek,
        (most, refusal): (u64, InputError),
        visit: Visitor,
    ) -> Result<(), InputError> {
        if place::extension(name) == "zip" {
            return unzip(archive, visit);
        }
        let stream: Box<dyn Read> = if archive.fill_buf().map_err(damaged)?.starts_with(GZIP) {
            Box::new(MultiGzDecoder::new(archive))
        } else {
            Box::new(archive)
        };
        let mut stream = stream.take(most);
        let visited = untar(&mut stream, visit);
        if stream.limit() == 0 {
            Err(refusal)
        } else {
            visited
        }
    }

    /// Makes a folder of the archive at this place.
    pub(super) fn unpack_within(&mut self, at: &str) -> Result<(), InputError> {
        let inner = Self::unpack(at, &self.remove(at).unwrap_or_default())?;
        (inner.files.into_iter())
            .try_for_each(|(path, bytes)| self.add(&place::join(at, &path), bytes))
    }

    /// An entry is held to the size that it states, so one that is too large is refused unread.
    fn take_entry(&mut self, path: &str, size: u64, entry: impl Read) -> Result<(), InputError> {
        let is_inside = place::resolve("", path);
        if is_inside.is_some_and(|at| is_clutter(&at)) {
            return Ok(());
        }
        let (at, mut bytes) = (checked_place(path)?, Vec::new());
        if size > Room::WHOLE.bytes - self.bytes {
            return Err(Room::WHOLE.exceeded());
        }
        if entry
            .take(size + 1)
            .read_to_end(&mut bytes)
            .map_err(damaged)? as u64
            != size
        {
            return Err(damaged(format!("{at} is not of its stated size")));
        }
        self.add(&at, bytes)
    }
}

fn unzip(archive: impl Read + Seek, visit: Visitor) -> Result<(), InputError> {
    let mut archive = zip::ZipArchive::new(archive).map_err(damaged)?;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(damaged)?;
        if entry.is_file() {
            let path = entry.name().map_err(damaged)?.into_owned();
            visit(&path, entry.size(), &mut entry)?;
        }
    }
    Ok(())
}

fn untar(stream: impl Read, visit: Visitor) -> Result<(), InputError> {
    let mut archive = tar::Archive::new(stream);
    for entry in archive.entries().map_err(damaged)? {
        let mut entry = entry.map_err(damaged)?;
        if entry.header().entry_type().is_file() {
            let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            visit(&path, entry.size(), &mut entry)?;
        }
    }
    Ok(())
}

fn damaged(why: impl Display) -> InputError {
    InputError::new(format!(
        "cannot be unpacked ({why}); pack it again, as a plain zip"
    ))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::write::GzEncoder;

    use super::*;
    use crate::text::fuzz;

    const FILES: [(&str, &str); 4] = [
        ("./team/main.py", "import motor"),
        ("team\\lib\\motor.py", "SPEED = 42"),
        ("__MACOSX/team/._main.py", "?"),
        ("team/.git/HEAD", "?"),
    ];

    fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in files {
            let options = zip::write::SimpleFileOptions::default();
            archive.start_file(*name, options).unwrap();
            archive.write_all(text.as_bytes()).unwrap();
        }
        archive.finish().unwrap().into_inner()
    }

    /// The names are written raw, and `extra` is added to each stated size.
    fn tarred(files: &[(&str, &str)], extra: u64) -> Vec<u8> {
        let mut archive = tar::Builder::new(Vec::new());
        for (name, text) in files {
            let mut header = tar::Header::new_gnu();
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.set_size(text.len() as u64 + extra);
            header.set_cksum();
            archive.append(&header, text.as_bytes()).unwrap();
        }
        archive.into_inner().unwrap()
    }

    #[test]
    fn each_kind_of_archive_gives_the_same_files() {
        let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(&tarred(&FILES, 0)).unwrap();
        for (name, bytes) in [
            ("a.ZIP", zipped(&FILES)),
            ("a.tar", tarred(&FILES, 0)),
            ("a.tar.gz", gzip.finish().unwrap()),
        ] {
            let bundle = Bundle::unpack(name, &bytes).unwrap();
            assert!(is_archive(name) && bundle.name == "a");
            assert!(bundle.places().eq(["team/lib/motor.py", "team/main.py"]));
            assert_eq!(bundle.text("team/lib/motor.py"), "SPEED = 42");
        }
    }

    #[test]
    fn what_escapes_or_is_too_large_is_refused() {
        let refusal = |name, bytes: Vec<u8>| Bundle::unpack(name, &bytes).unwrap_err().message;
        for path in ["../a.py", "b/../../a.py", "/a.py", "..\\a.py", "C:\\a.py"] {
            assert!(refusal("a.zip", zipped(&[(path, "")])).contains("outside"));
            assert!(refusal("a.tar", tarred(&[(path, "")], 0)).contains("outside"));
        }
        let deep = "a/".repeat(21) + "b";
        assert!(refusal("a.zip", zipped(&[(&deep, "")])).contains("20 folders deep"));
        assert!(refusal("a.tar", tarred(&FILES, 128 << 20)).contains("128 MiB"));
        assert!(refusal("a.tar", tarred(&FILES[..1], 9999)).contains("stated size"));
    }

    #[test]
    fn fuzz_archives() {
        for (name, sample) in [("a.zip", zipped(&FILES)), ("a.tar", tarred(&FILES, 0))] {
            fuzz::run(&[&sample], |bytes| {
                for at in Bundle::unpack(name, bytes).unwrap_or_default().places() {
                    assert!(at.split('/').all(|part| !["", ".", ".."].contains(&part)));
                }
            });
        }
    }
}
