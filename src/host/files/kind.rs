//! What a file is, told before anything is done with it.

use std::io::Read;
use std::path::Path;

use super::{MAX_TEXT_KIB, disk, unreadable};
use crate::arena::{Board, Rules};
use crate::cave::Map;
use crate::robot::parts::RobotFile;
use crate::task::MazeFile;
use crate::telemetry::{Decoder, Profile, Reading, starts_a_recording};
use crate::text::{InputError, UNREADABLE, decode_text};

crate::text::vocabulary! {
    pub(crate) enum Kind {
        Recording = "recording" "a recording, for the twin",
        Capture = "capture" "a capture of a robot's prints, for the twin",
        Profile = "profile" "a profile, for the twin",
        Board = "board" "a board, for the simulator or the twin",
        Robot = "robot" "a robot file, for the simulator or the twin",
        Course = "course" "a course or a maze, for `crabbot sim --floor`",
        Cave = "cave" "a cave, for `crabbot cave --map`",
        Program = "program" "a program",
        Picture = "picture" "a picture or a video",
        Archive = "archive" "an archive; unpack it first",
        Document = "document" "a document; save it as plain text or CSV",
        Folder = "folder" "a folder",
        Json = "json" "one JSON object, such as a saved game or a report",
        Empty = "empty" "empty",
        Text = "text" "text that holds no board and no robot's samples",
        Binary = "binary" "not UTF-8 text",
    }
}

/// None is a start that a robot might print, as a bitmap's `BM` is.
const SIGNATURES: [(&[u8], Kind); 11] = [
    (b"\x89PNG", Kind::Picture),
    (b"\xff\xd8\xff", Kind::Picture),
    (b"GIF89a", Kind::Picture),
    (b"<svg", Kind::Picture),
    (b"PK\x03\x04", Kind::Archive),
    (b"\x1f\x8b\x08", Kind::Archive),
    (b"\x7fELF", Kind::Program),
    (b"MZ\x90\0", Kind::Program),
    (b"UF2\n", Kind::Program),
    (b"%PDF-", Kind::Document),
    (b"{\\rtf", Kind::Document),
];
const EXTENSIONS: [(&str, Kind); 4] = [
    (
        "bmp gif heic ico jpeg jpg mov mp4 png svg tif tiff webm webp",
        Kind::Picture,
    ),
    ("7z bz2 gz rar tar tgz xz zip zst", Kind::Archive),
    (
        "bat c cc class cpp elf exe h hex hpp ino jar java js mpy py rs sh uf2 wasm",
        Kind::Program,
    ),
    (
        "doc docx htm html numbers ods odt pages pdf pptx rtf xls xlsx",
        Kind::Document,
    ),
];
const FIRST_WORDS_OF_CODE: [&str; 4] = ["import ", "from machine ", "def ", ":10000000"];

impl Kind {
    /// Under `profile`, more lines may be samples.
    pub fn of_file(path: &Path, profile: &Profile) -> Result<Self, InputError> {
        if disk::exists(path) && !disk::is_file(path) {
            return Ok(Self::Folder);
        }
        let mut start = Vec::new();
        disk::open(path)
            .and_then(|file| file.take(MAX_TEXT_KIB << 10).read_to_end(&mut start))
            .map_err(|error| unreadable(path, &error))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok(Self::of(&name.to_lowercase(), &start, profile))
    }

    /// Whether a robot may have printed it, if only nothing or noise.
    pub fn may_be_printed(self) -> bool {
        use Kind::{Binary, Capture, Empty, Json, Text};
        matches!(self, Capture | Json | Empty | Text | Binary)
    }

    fn of(name: &str, start: &[u8], profile: &Profile) -> Self {
        if starts_a_recording(start) {
            return Self::Recording;
        }
        let extension = name.rsplit_once('.').map_or("", |(_, last)| last);
        let by_name = (EXTENSIONS.into_iter()).find_map(|(list, kind)| {
            (list.split(' ').any(|known| known == extension)).then_some(kind)
        });
        let by_start = (SIGNATURES.into_iter())
            .find_map(|(signature, kind)| start.starts_with(signature).then_some(kind));
        (by_name.filter(|_| !start.is_empty()).or(by_start))
            .unwrap_or_else(|| Self::of_text(name, start, profile))
    }

    fn of_text(name: &str, start: &[u8], profile: &Profile) -> Self {
        let text = decode_text(start);
        let is_remark = |line: &&str| line.is_empty() || line.starts_with('#');
        let lines = Vec::from_iter(text.lines().map(str::trim).filter(|line| !is_remark(line)));
        if lines.is_empty() {
            return Self::Empty;
        }
        if let Some(kind) = Self::of_settings(name, &text, &lines) {
            return kind;
        }
        if serde_json::from_str::<serde_json::Map<String, serde_json::Value>>(&text).is_ok() {
            return Self::Json;
        }
        let samples = Samples::count(start, profile);
        if is_code(&text, &lines) {
            Self::Program
        } else if Board::parse(&text, Rules::AIMA).is_ok() {
            Self::Board
        } else if samples.meaningful > 1 {
            Self::Capture
        } else if is_meant_for_a_maze(&text, &lines) {
            Self::Course
        } else if is_meant_for_a_board(&lines) {
            Self::Board
        } else if Map::parse(&text).is_ok() {
            Self::Cave
        } else if samples.all >= 20 || samples.all * 3 >= lines.len() {
            Self::Capture
        } else if text.matches(UNREADABLE).count() * 20 > start.len() {
            Self::Binary
        } else {
            Self::Text
        }
    }

    /// One with a mistake in it is told by its keys, so that the right reader names the line.
    fn of_settings(name: &str, text: &str, lines: &[&str]) -> Option<Self> {
        let has = |keys: &[&str]| {
            let mut firsts = lines.iter().flat_map(|line| line.split([' ', '=']).next());
            firsts.any(|first| keys.iter().any(|key| first.eq_ignore_ascii_case(key)))
        };
        let is_profile = has(&["[fields]", "[[match]]", "frame", "columns"]);
        let is_course = has(&["picture", "waypoints", "walls", "fence", "roam_seconds"]);
        let is_toml = name.contains(".toml")
            || (is_profile || is_course) && text.parse::<toml::Table>().is_ok()
            || text.contains('=') && RobotFile::parse(text).is_ok();
        is_toml.then_some(match (is_profile, is_course) {
            (true, _) => Self::Profile,
            (_, true) => Self::Course,
            _ => Self::Robot,
        })
    }
}

#[derive(Default)]
struct Samples {
    all: usize,
    /// Those with a field of ours.
    meaningful: usize,
}

impl Samples {
    fn count(bytes: &[u8], profile: &Profile) -> Self {
        let (mut samples, mut decoder) = (Self::default(), Decoder::new(profile.clone()));
        let mut count = |reading: Reading| {
            if let Reading::Sample { sample, .. } = reading {
                samples.all += 1;
                samples.meaningful += usize::from(sample.has_any_field());
            }
        };
        decoder.honour_byte_order_mark();
        decoder.push(bytes, &mut count);
        decoder.finish(&mut count);
        samples
    }
}

fn is_code(text: &str, lines: &[&str]) -> bool {
    let opens_so = |words: &&str| lines[0].starts_with(words);
    FIRST_WORDS_OF_CODE.iter().any(opens_so)
        || text.starts_with("#!")
        || lines.iter().any(|line| line.starts_with("void setup("))
}

/// A board may be framed much like one, but has pits or a wumpus.
fn is_meant_for_a_maze(text: &str, lines: &[&str]) -> bool {
    let is_a_boards = |line: &&str| line.contains('|') && line.contains(['P', 'W', 'p', 'w']);
    MazeFile::recognises(text)
        && lines.iter().any(|line| line.contains('|'))
        && !lines.iter().any(is_a_boards)
}

/// Whether it is in one of the three forms, whatever its mistake.
fn is_meant_for_a_board(lines: &[&str]) -> bool {
    let marks = lines.concat().replace([' ', '\t', ',', ';', '"'], "");
    let marks = marks.to_ascii_uppercase();
    let of_squares = marks.matches(|c| ".-_|+PWG".contains(c)).count();
    let is_drawn = marks.contains(['P', 'W', 'G']) && of_squares * 4 >= marks.len() * 3;
    let is_holders = marks.contains("WUMPUS") && marks.starts_with("SIZE");
    let numbers = |line: &&str| line.split_whitespace().flat_map(str::parse::<i8>).count();
    let is_irvines = lines.iter().take(4).map(numbers).eq([2, 2, 2, 1]);
    lines.len() < 70 && (is_drawn || is_holders || is_irvines)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::fuzz;

    const RECORDING: &[u8] = include_bytes!("../../../tests/fixtures/recordings/format-2.mcap");
    const ROBOT: &[u8] = include_bytes!("../../../assets/robots/romi.toml");
    const FILES: &[(&str, &[u8], Kind)] = &[
        ("run.txt", RECORDING, Kind::Recording),
        ("cut.mcap", b"\x89MC", Kind::Recording),
        ("run", b"t:0 x:0 y:0\n", Kind::Capture),
        ("run.log", b"BMP280 ok\nP1=5\nP1=6\n", Kind::Capture),
        ("run.csv", b"0,0,0\n20,6,6\n40,12,12\n", Kind::Capture),
        ("studio.txt", b"/*0,0*/\nx:0\nx:6\n", Kind::Capture),
        ("run.json", b"{\"t\":0}\n{\"t\":20}\n", Kind::Capture),
        ("run.txt", b"\xe0\x80\0\nx = 1\ny = 2\n", Kind::Capture),
        ("run.txt", b"\xff\xfex\0:\x001\0\n\0", Kind::Capture),
        ("maxwell.txt", b"[fields]\nx = 'a'\n", Kind::Profile),
        ("broken.toml", b"[Fields]\nx = {", Kind::Profile),
        ("romi.txt", ROBOT, Kind::Robot),
        ("broken.toml", b"[body]\ntrack_mm = 1,5", Kind::Robot),
        ("lap.toml", b"picture = 'lap.png'\n", Kind::Course),
        ("room.txt", b"fence = true\n", Kind::Course),
        (
            "maze.txt",
            b"o---o---o\n| S   G |\no---o---o\n",
            Kind::Course,
        ),
        (
            "ragged.txt",
            b"o---o---o\n| S  G |\no---o---o\n",
            Kind::Course,
        ),
        ("a.txt", b"...P\nWGP.\n....\n..P.\n", Kind::Board),
        ("short-row.txt", b"...P\nWGP\n....\n..P.\n", Kind::Board),
        ("typo.csv", b".,.,X\nW,G,P\n.,.,.\n", Kind::Board),
        ("uci.txt", b"4 4\n1 2\n3 3\n1\n2 0\n", Kind::Board),
        ("uci.txt", b"4 4\n1 2\n3 3\n5\n2 0\n", Kind::Board),
        ("holder.txt", b"size 4\nwumpus 9 9\n", Kind::Board),
        (
            "yob.txt",
            include_bytes!("../../../assets/caves/yob.txt"),
            Kind::Cave,
        ),
        (
            "save.json",
            include_bytes!("../../../tests/fixtures/cave-save-1.json"),
            Kind::Json,
        ),
        ("main.py", b"x = 0\ny = 0\n", Kind::Program),
        ("main.txt", b"import time\nx = 0\ny = 0\n", Kind::Program),
        ("sketch.txt", b"/* Ours */\nvoid setup() {}", Kind::Program),
        ("a.out", b"\x7fELF\x01", Kind::Program),
        ("photo.txt", b"\x89PNG\r\n\x1a\n", Kind::Picture),
        ("photo.bmp", b"BM6\0", Kind::Picture),
        ("homework", b"PK\x03\x04", Kind::Archive),
        ("run.xlsx", b"PK\x03\x04", Kind::Document),
        ("empty.mcap", b"", Kind::Empty),
        ("empty.toml", b"\xef\xbb\xbf# To do\r\n\r\n", Kind::Empty),
        ("notes.txt", b"Charge it.\nBring tape.\n", Kind::Text),
        ("noise.txt", &[0xE0; 99], Kind::Binary),
    ];

    #[test]
    fn each_file_is_told_by_what_it_holds() {
        for &(name, bytes, kind) in FILES {
            assert_eq!(Kind::of(name, bytes, &Profile::default()), kind, "{name}");
        }
    }

    #[test]
    fn a_profile_makes_a_capture_of_prose() {
        let profile = Profile::parse("[[match]]\npattern = 'on (?<cx>.)/(?<cy>.)'").unwrap();
        let kind = |profile| Kind::of("run.txt", b"I am on 0/0\nI am on 0/1\n", profile);
        assert_eq!(kind(&profile), Kind::Capture);
        assert_eq!(kind(&Default::default()), Kind::Text);
    }

    #[test]
    fn fuzz_kinds() {
        let samples = Vec::from_iter(FILES[2..].iter().map(|file| file.1));
        fuzz::run(&samples, |bytes| {
            if Kind::of("file", bytes, &Profile::default()) == Kind::Empty {
                assert!(Board::parse(&decode_text(bytes), Rules::AIMA).is_err());
            }
        });
    }
}
