//! Which file of a submission is the agent, and whose simulator it was written for.

use std::cmp::Reverse;
use std::sync::LazyLock;

use regex::Regex;

use super::place::{self, CPP};
use super::{Bundle, Room, is_archive};
use crate::text::{InputError, listed, printable};

/// The folder in which an assignment keeps a copy of its stub. Students may hand that in too.
pub(crate) const BASELINE: &str = "baseline";
/// Words in the names of folders where people keep what they have since bettered.
const SET_ASIDE: [&str; 8] = [
    "old", "older", "backup", "backups", "bak", "draft", "drafts", "previous",
];
const MAX_RIVALS: usize = 5;
const MAX_INNER_ARCHIVES: usize = 16;

crate::text::vocabulary! {
    pub(crate) enum Kind {
        UciPython = "UC Irvine, Python",
        UciJava = "UC Irvine, Java",
        UciCpp = "UC Irvine, C++",
        HolderPython = "Holder, Python",
        HolderFunctions = "Holder, Python functions",
        HolderCpp = "Holder, C++",
        Python = "Python",
        C = "C",
        Cpp = "C++",
        Executable = "executable",
    }
}

impl Kind {
    /// What its course calls the student's file.
    pub fn file_name(self) -> Option<&'static str> {
        let names = [
            "MyAI.py",
            "MyAI.java",
            "MyAI.cpp",
            "Agent.py",
            "PyAgent.py",
            "Agent.cc",
        ];
        names.get(self as usize).copied()
    }

    fn of_source(at: &str, text: &str) -> Option<Self> {
        static SIGNS: LazyLock<[(&str, Regex, Kind); 6]> = LazyLock::new(|| {
            [
                ("py", r"(?m)^class\s+MyAI\b", Kind::UciPython),
                ("py", r"(?m)^def\s+PyAgent_Process\b", Kind::HolderFunctions),
                (
                    "py",
                    r"(?ms)^class\s+Agent\b.*\bdef\s+Process\b",
                    Kind::HolderPython,
                ),
                ("java", r"\bclass\s+MyAI\b", Kind::UciJava),
                (
                    "cpp",
                    r"\bMyAI\s*::\s*getAction\b|\bclass\s+MyAI\b",
                    Kind::UciCpp,
                ),
                ("cpp", r"\bAgent\s*::\s*Process\b", Kind::HolderCpp),
            ]
            .map(|(language, sign, kind)| (language, Regex::new(sign).expect("it is valid"), kind))
        });
        let end = place::extension(at);
        let language = if CPP.contains(&&*end) { "cpp" } else { &end };
        let signed = (SIGNS.iter()).find(|(of, sign, _)| *of == language && sign.is_match(text));
        let is_named = |kind: &Self| kind.file_name() == Some(place::name(at));
        let named = [Self::UciPython, Self::UciJava, Self::UciCpp]
            .into_iter()
            .find(is_named);
        match (signed.map(|sign| sign.2).or(named), language) {
            // The simulator's own bridge to Python.
            (Some(Self::HolderCpp), _) if text.contains("PyObject") => None,
            (Some(kind), _) => Some(kind),
            (_, "py") => Some(Self::Python),
            (_, "c") => Some(Self::C),
            (_, "cpp") => Some(Self::Cpp),
            _ => None,
        }
    }
}

/// An agent with the files beside it, under the name that its course uses.
pub(crate) struct Agent {
    pub kind: Kind,
    pub files: Bundle,
    pub file: String,
    /// Choices made in reading it, which its author may not expect.
    pub remarks: Vec<String>,
}

impl Agent {
    /// Whether one of the files is an agent beyond doubt, so that no archive beside it need be opened.
    pub fn is_plain_in(files: &Bundle) -> bool {
        Entry::all_in(files).first().is_some_and(Entry::is_plain)
    }

    /// `named` is the agent's file, or else "".
    pub fn find(mut files: Bundle, named: &str) -> Result<Self, InputError> {
        let entries = if named.is_empty() {
            open_archives(&mut files)?;
            Entry::all_in(&files)
        } else {
            Vec::from_iter(Entry::read(&files, named))
        };
        let Some((best, others)) = entries.split_first() else {
            return Err(no_agent_in(&files));
        };
        if !best.is_plain() && best.text.contains("WumpusEnvironment") {
            let problem = "is written for aima-python's WumpusEnvironment, an interface that is not supported";
            return Err(InputError::new(problem).in_file(&best.at));
        }
        if best.kind != Kind::Executable && best.text.trim().is_empty() {
            return Err(InputError::new("is empty").in_file(&best.at));
        }
        let rivals = others
            .iter()
            .filter(|entry| entry.standing() == best.standing());
        let rivals: Vec<&str> = rivals.take(MAX_RIVALS).map(|entry| &*entry.at).collect();
        let choice = format!("{} was run, and not {}.", best.at, listed(&rivals, "or"));
        let choice = (!rivals.is_empty()).then(|| printable(&choice).into_owned());

        files = files.narrowed(place::folder(&best.at), Room::WHOLE);
        let (kind, given) = (best.kind, place::name(&best.at));
        let file = kind.file_name().unwrap_or(given).to_owned();
        if file != given {
            // A course's site renames what is handed in, and the header with it.
            let headers =
                ["hpp", "h"].map(|end| [given, &file].map(|at| place::with_extension(at, end)));
            for [from, to] in headers
                .iter()
                .filter(|[from, _]| files.has(from))
                .collect::<Vec<_>>()
            {
                files.put(to, files.bytes(from).to_vec());
            }
            let source = files.remove(given).unwrap_or_default();
            files.put(&file, source);
            // This one would be another student's, and run in its place.
            if !named.is_empty() && kind == Kind::HolderPython {
                files.remove("PyAgent.py");
            }
        }
        let remarks = choice.into_iter().chain(files.shortfall()).collect();
        Ok(Self {
            kind,
            files,
            file,
            remarks,
        })
    }
}

/// Opens the archives among the files, and those in them, until an agent is plain.
fn open_archives(files: &mut Bundle) -> Result<(), InputError> {
    let mut count = 0;
    loop {
        let archives = files.places().filter(|at| is_archive(at));
        let archives = Vec::from_iter(archives.map(String::from));
        if archives.is_empty() || Agent::is_plain_in(files) {
            return Ok(());
        }
        count += archives.len();
        if count > MAX_INNER_ARCHIVES {
            return Err(InputError::new(format!(
                "is past the limit of {MAX_INNER_ARCHIVES} archives within it; pack the program's own folder"
            )));
        }
        for at in archives {
            (files.unpack_within(&at)).map_err(|error| error.in_file(at))?;
        }
    }
}

fn no_agent_in(files: &Bundle) -> InputError {
    match (files.places()).find(|at| place::ends_in(at, &["rar", "7z", "xz", "bz2"])) {
        Some(at) => {
            InputError::new("cannot be unpacked; pack it again, as a plain zip").in_file(at)
        }
        None => InputError::new(
            "holds no agent that can be run. Looked for: the class MyAI in Python, Java or C++; Holder's \
             Agent.py, PyAgent.py or Agent.cc; a .py, .c or .cpp that speaks the brain protocol; an executable",
        ),
    }
}

/// A file that could be the agent.
struct Entry {
    at: String,
    kind: Kind,
    text: String,
}

impl Entry {
    /// The likeliest first.
    fn all_in(files: &Bundle) -> Vec<Self> {
        let mut entries: Vec<Self> = files
            .places()
            .filter_map(|at| Self::read(files, at))
            .collect();
        entries.sort_by_key(|entry| place::depth(&entry.at));
        if entries.iter().any(|entry| entry.kind != Kind::Executable) {
            entries.retain(|entry| entry.kind != Kind::Executable);
        } else {
            entries.truncate(1);
        }
        // Holder's PyAgent.py only passes calls on to a class in Agent.py, where there is one.
        if entries.iter().any(|entry| entry.kind == Kind::HolderPython) {
            entries.retain(|entry| !entry.is_wrapper());
        }
        // Of equals, the longest is the one that was worked on.
        let merit = |entry: &Self| (entry.standing(), !entry.is_set_aside(), entry.text.len());
        entries.sort_by_cached_key(|entry| Reverse(merit(entry)));
        entries
    }

    fn read(files: &Bundle, at: &str) -> Option<Self> {
        let (kind, text) = if place::is_source(at) {
            let text = files.text(at).replace("\r\n", "\n").replace('\r', "\n");
            (Kind::of_source(at, &text)?, text)
        } else {
            let magics: [&[u8]; 4] = [b"#!", b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe"];
            let runs = magics
                .iter()
                .any(|magic| files.bytes(at).starts_with(magic));
            (runs.then_some(Kind::Executable)?, String::new())
        };
        let at = at.to_owned();
        Some(Self { at, kind, text })
    }

    fn is_plain(&self) -> bool {
        self.kind.file_name().is_some() || self.text.contains("input:")
    }

    fn is_wrapper(&self) -> bool {
        let imports = ["from Agent import", "import Agent"];
        self.kind == Kind::HolderFunctions && imports.iter().any(|line| self.text.contains(line))
    }

    fn is_set_aside(&self) -> bool {
        let folder = place::folder(&self.at).to_lowercase();
        (folder.split(|letter: char| !letter.is_alphabetic())).any(|word| SET_ASIDE.contains(&word))
    }

    fn standing(&self) -> [bool; 4] {
        let has_its_name = match self.kind.file_name() {
            Some(name) => place::name(&self.at) == name,
            None => place::stem(&self.at) == "main",
        };
        let is_for_a_course = self.kind.file_name().is_some();
        // Holder's agents start out asking at the keyboard, and the one not chosen stays so.
        let plays_by_itself = if is_for_a_course {
            !self.text.contains("\"Action? \"")
        } else {
            self.text.contains("input:")
        };
        let is_a_test = !is_for_a_course && place::stem(&self.at).to_lowercase().contains("test");
        let is_aside = is_a_test || place::name(place::folder(&self.at)) == BASELINE;
        [is_for_a_course, !is_aside, has_its_name, plays_by_itself]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_version_that_was_set_aside_is_named_but_not_run() {
        let (latest, earlier) = ("class MyAI: pass", "class MyAI: 'a longer try'");
        let files = [("gold/MyAI.py", latest), ("gold/Old 2/MyAI.py", earlier)];
        let agent = Agent::find(Bundle::of(&files), "").unwrap();
        assert_eq!(agent.files.text("MyAI.py"), latest);
        assert!(agent.remarks[0].contains("and not gold/Old 2/MyAI.py"));
    }

    #[test]
    fn a_file_is_known_by_its_content_whatever_it_is_called() {
        for (name, text, kind) in [
            (
                "doe_17_MyAI-2.py",
                "class MyAI ( Agent ):",
                Some(Kind::UciPython),
            ),
            (
                "x.CPP",
                "Agent::Action MyAI::getAction\n(",
                Some(Kind::UciCpp),
            ),
            (
                "hw3.py",
                "class Agent:\n\tdef Process(self, p):",
                Some(Kind::HolderPython),
            ),
            (
                "Agent.py",
                "class Agent:\n\tdef step(self):",
                Some(Kind::Python),
            ),
            (
                "Agent.cpp",
                "Action Agent::Process (Percept& p)",
                Some(Kind::HolderCpp),
            ),
            (
                "PyAgent.cc",
                "Action Agent::Process () { PyObject *p; }",
                None,
            ),
            ("Main.java", "class Main { MyAI agent; }", None),
        ] {
            assert_eq!(Kind::of_source(name, text), kind, "{name}");
        }
    }
}
