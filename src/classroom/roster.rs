//! Whose each entry of a class's download is, by the names that a course's site gives them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use crate::bundle::{is_archive, place};

/// Gradescope's list of who handed in each folder.
pub(crate) const METADATA: &str = "submission_metadata.yml";

/// The first that fits an entry's name is taken.
#[rustfmt::skip]
const PATTERNS: [(Site, &str); 4] = [
    // A folder, or the start of a file's name.
    (Site::Moodle, r"^(?<name>.+?)(?:_(?<id>[0-9]+))?_assignsubmission_[a-z]+(?:_(?<file>.*))?$"),
    // Blackboard's. Nothing parts the assignment's title from the user's name.
    (Site::Unknown, r"^(?<name>.+?)_attempt_[0-9]{4}(?:-[0-9]{2}){5}(?:_(?<file>.+)|\.txt)$"),
    // The answer to a quiz's question.
    (Site::Canvas, r"^(?<name>[\w-]*?)_?(?<id>[0-9]+)_question_[0-9]+_(?<order>[0-9]{1,19})_(?<file>.+)$"),
    // A student who is marked anonymously has no name, and a typed answer no file.
    (Site::Canvas, r"(?x)^
        (?:(?<name>\w*?|[\p{L}_-]+?)_)?? (?:(?<late>LATE|late)_)? (?<id>[0-9]+|anon_[[:alnum:]]{5}) _
        (?:(?<order>[0-9]{1,19})_(?<file>.+) | (?:text|link)\.html)$"),
];

/// Where a class was downloaded from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Site {
    Canvas,
    Moodle,
    Gradescope,
    /// None whose gradebook we write.
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Student {
    pub name: String,
    /// As the site knows them.
    pub id: Option<String>,
    pub email: Option<String>,
    pub late: bool,
}

#[derive(Debug)]
pub(crate) struct Work {
    pub student: Student,
    /// The latest comes last.
    pub parts: Vec<Part>,
    /// Whether the site named its parts. If not, it has one.
    pub is_labelled: bool,
}

/// An entry of the download.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub entry: String,
    /// Its name without the site's label.
    pub given: String,
    /// The same, without what is added to a name that was handed in before.
    pub meant: String,
}

/// What an entry's name says.
struct Label {
    site: Site,
    student: Student,
    /// Canvas numbers files as they come.
    order: Option<u64>,
    part: Part,
}

impl Student {
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }
}

impl Part {
    fn new(entry: &str, given: &str) -> Self {
        static AGAIN: LazyLock<Regex> = LazyLock::new(|| {
            let added =
                r"-[0-9]+| ?\([0-9]+\)|-[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}";
            Regex::new(&format!(r"^(.+?)(\.tar)?(?:{added})+(\.\w+|\.tar\.gz)$"))
                .expect("it is valid")
        });
        Self {
            entry: entry.to_owned(),
            given: given.to_owned(),
            meant: AGAIN.replace(given, "$1$2$3").into_owned(),
        }
    }

    /// Whether two versions of it would both be built or run.
    pub fn is_code(&self) -> bool {
        let name = &self.meant;
        is_archive(name) || place::is_source(name) && !place::ends_in(name, &place::HEADERS)
    }
}

impl Label {
    fn of(entry: &str) -> Option<Self> {
        static SITES: LazyLock<[(Site, Regex); 4]> = LazyLock::new(|| {
            PATTERNS.map(|(site, pattern)| (site, Regex::new(pattern).expect("it is valid")))
        });
        let (site, found) =
            (SITES.iter()).find_map(|(site, pattern)| Some((*site, pattern.captures(entry)?)))?;
        let text = |group| found.name(group).map(|text| text.as_str());
        let name = text("name").filter(|name| !name.is_empty());
        // A date at the start of a file's name is no student.
        let name =
            name.or(text("id").filter(|id| id.starts_with("anon_") || entry.starts_with('_')))?;
        Some(Self {
            site,
            student: Student {
                id: text("id").map(String::from),
                late: text("late").is_some(),
                ..Student::named(name)
            },
            order: text("order").and_then(|order| order.parse().ok()),
            part: Part::new(entry, text("file").unwrap_or(entry)),
        })
    }
}

pub(crate) fn is_labelled(entry: &str) -> bool {
    Label::of(entry).is_some()
}

/// One work for each student, in order of name. `metadata` is the text of [`METADATA`], if that is among the entries.
pub(crate) fn sort_out(entries: &[String], metadata: Option<&str>) -> (Site, Vec<Work>) {
    let whole = |entry: &String, student| Work {
        student,
        parts: vec![Part::new(entry, entry)],
        is_labelled: false,
    };
    let (mut site, mut works) = (Site::Unknown, Vec::new());
    let (mut labels, mut submitters) = (Vec::new(), BTreeMap::new());
    match metadata {
        Some(text) => (site, submitters) = (Site::Gradescope, submitters_in(text)),
        None => labels = labels_among(entries),
    }
    let taken = BTreeSet::from_iter(labels.iter().map(|label| label.part.entry.clone()));
    for entry in entries.iter().filter(|entry| !taken.contains(*entry)) {
        let students = submitters.remove(entry.as_str());
        let students = students.unwrap_or_else(|| vec![Student::named(entry)]);
        works.extend(students.into_iter().map(|student| whole(entry, student)));
    }
    let is_one_student = |one: &Label, next: &Label| {
        (&one.student.name, &one.student.id) == (&next.student.name, &next.student.id)
    };
    for theirs in labels.chunk_by(is_one_student) {
        let latest = &theirs[theirs.len() - 1];
        site = latest.site;
        works.push(Work {
            student: latest.student.clone(),
            parts: theirs.iter().map(|label| label.part.clone()).collect(),
            is_labelled: true,
        });
    }
    works.sort_by(|one, other| one.student.name.cmp(&other.student.name));
    (site, works)
}

/// Each student's are together, the latest last.
fn labels_among(entries: &[String]) -> Vec<Label> {
    let mut labels = Vec::from_iter(entries.iter().filter_map(|entry| Label::of(entry)));
    // Canvas gives no two files one number, but a class may well call its files `hw_1_2_NAME`.
    let mut stems: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    let key = |label: &Label| {
        (
            label.student.name.clone(),
            label.student.id.clone(),
            label.order,
        )
    };
    for label in labels.iter().filter(|label| label.order.is_some()) {
        // It may have been unpacked where it lay.
        let stem = label.part.given.split('.').next().unwrap_or_default();
        stems.entry(key(label)).or_default().insert(stem.to_owned());
    }
    labels.retain(|label| stems.get(&key(label)).is_none_or(|stems| stems.len() == 1));
    labels.sort_by_cached_key(key);
    labels
}

/// Ruby writes the file, always in one layout. What is indented further is results, and earlier submissions.
fn submitters_in(metadata: &str) -> BTreeMap<&str, Vec<Student>> {
    let mut all: BTreeMap<_, Vec<Student>> = BTreeMap::new();
    let (mut folder, mut is_listing) = ("", false);
    for line in metadata.lines() {
        let rest = line.trim_start_matches(' ');
        match (line.len() - rest.len(), rest.strip_prefix("- ")) {
            _ if rest.is_empty() => {}
            (0, _) => (folder, is_listing) = (rest.trim_end().trim_end_matches(':'), false),
            (2, None) => is_listing = rest.trim_end() == ":submitters:",
            (2, Some(first)) if is_listing => {
                let mut student = Student::named(folder);
                read_field(first, &mut student);
                all.entry(folder).or_default().push(student);
            }
            (4, None) if is_listing => {
                if let Some(student) = all.get_mut(folder).and_then(|group| group.last_mut()) {
                    read_field(rest, student);
                }
            }
            _ => {}
        }
    }
    all
}

fn read_field(line: &str, student: &mut Student) {
    let Some((key, written)) = line.trim_end().split_once(": ") else {
        return;
    };
    let value = match written.strip_prefix('\'') {
        Some(rest) => rest.strip_suffix('\'').unwrap_or(rest).replace("''", "'"),
        None => serde_json::from_str(written).unwrap_or(written.trim_matches('"').to_owned()),
    };
    match key {
        _ if value.is_empty() => {}
        ":name" => student.name = value,
        ":sid" => student.id = Some(value),
        ":email" => student.email = Some(value),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::fuzz;

    const EXPORT: &str = r#"---
submission_11:
  :submitters:
  - :name: Ana Pérez
    :sid: '0101'
    :email: ana@example.edu
  - :name: 'Bo O''Li: Jr'
    :sid:
  :results:
    output: |-
      :name: Nobody
  :history:
  - :submitters:
    - :name: An Earlier Partner
    :sid: 9
submission_12:
  :submitters:
  - :name: "Cy \"C\" Ng"
    :sid: 103
submission_13:
  :submitters: []
"#;

    /// A line for each student: the name, the ID, a star if late, and the files.
    fn sorted(entries: &[&str], metadata: Option<&str>) -> (Site, Vec<String>) {
        let entries = Vec::from_iter(entries.iter().map(ToString::to_string));
        let line = |Work { student, parts, .. }| {
            let files = Vec::from_iter(parts.into_iter().map(|part| part.meant)).join(" + ");
            let (id, late) = (
                student.id.unwrap_or_default(),
                ["", "*"][usize::from(student.late)],
            );
            format!("{}|{id}{late}|{files}", student.name)
        };
        let (site, works) = sort_out(&entries, metadata);
        (site, works.into_iter().map(line).collect())
    }

    #[test]
    fn canvas_names_give_each_student_their_files_in_the_order_of_handing_in() {
        let (site, rows) = sorted(
            &[
                "ngcy_103_10005_MyAI-2.py",
                "ngcy_103_9004_MyAI.py",
                "ngcy_103_9005_plan_2_1 (1).py",
                "ngcy_7_9001_project.tar-1.gz",
                "de_la_cruzé_LATE_104_9006_MyAI-0b5c9d1e-1111-4a4a-9c9c-0123456789ab.java",
                "LATE_anon_x8Kq2_9007_Agent-1-1.cc",
                "team4_105_link.html",
                "2027_01_02_notes.py",
            ],
            None,
        );
        let expected = [
            "2027_01_02_notes.py||2027_01_02_notes.py",
            "anon_x8Kq2|anon_x8Kq2*|Agent.cc",
            "de_la_cruzé|104*|MyAI.java",
            "ngcy|103|MyAI.py + plan_2_1.py + MyAI.py",
            "ngcy|7|project.tar.gz",
            "team4|105|team4_105_link.html",
        ];
        assert_eq!(
            (site, rows),
            (Site::Canvas, expected.map(String::from).into())
        );
    }

    #[test]
    fn a_hyphen_is_part_of_a_name_and_a_questions_number_is_no_id() {
        let entries = [
            "lee-smithjo_201_1_MyAI.py",
            "lee-smithjo_201_7_MyAI-1.py",
            "ng_cy103_question_55_9004_MyAI.py",
            "ng_cy103_question_56_9005_kb.py",
        ];
        let expected = [
            "lee-smithjo|201|MyAI.py + MyAI.py",
            "ng_cy|103|MyAI.py + kb.py",
        ];
        assert_eq!(sorted(&entries, None).1, expected);
    }

    #[test]
    fn blackboards_files_come_together_by_their_whole_user_name() {
        let entries = [
            "HW 3_jo_ng_attempt_2026-10-01-09-05-00_MyAI.py",
            "HW 3_jo_ng_attempt_2026-10-01-09-05-00_kb.py",
            "HW 3_li_ng_attempt_2026-10-02-23-59-10_a_1_2_b.zip",
        ];
        let expected = ["HW 3_jo_ng||MyAI.py + kb.py", "HW 3_li_ng||a_1_2_b.zip"];
        assert_eq!(sorted(&entries, None).1, expected);
    }

    #[test]
    fn names_that_only_look_like_canvas_are_not_merged() {
        let dated = ["2026-10-01_12_30_ana.py", "2026-10-01_12_45_bo.py"];
        for entries in [["hw_1_2_ana.py", "hw_1_2_bo.py"], dated] {
            let (site, rows) = sorted(&entries, None);
            assert_eq!((site, rows.len()), (Site::Unknown, 2));
        }
    }

    #[test]
    fn moodle_is_read_with_folders_or_without() {
        let (site, rows) = sorted(
            &[
                "Ana Pérez_101_assignsubmission_file",
                "Ana Pérez_101_assignsubmission_onlinetext_",
                "Bo Li_102_assignsubmission_file_MyAI.cpp",
                "Bo Li_102_assignsubmission_file_MyAI.hpp",
                "Bo Li_7_assignsubmission_file_a_1_2_b.zip",
            ],
            None,
        );
        assert!(site == Site::Moodle && rows[0].starts_with("Ana Pérez|101|"));
        assert_eq!(
            rows[1..],
            ["Bo Li|102|MyAI.cpp + MyAI.hpp", "Bo Li|7|a_1_2_b.zip"]
        );
    }

    #[test]
    fn each_of_gradescopes_submitters_has_a_row() {
        let folders = ["submission_11", "submission_12", "submission_13"];
        let expected = [
            "Ana Pérez|0101|submission_11",
            "Bo O'Li: Jr||submission_11",
            "Cy \"C\" Ng|103|submission_12",
            "submission_13||submission_13",
        ];
        assert_eq!(sorted(&folders, Some(EXPORT)).1, expected);
    }

    #[test]
    fn fuzz_no_entry_is_dropped() {
        let names = "a_LATE_1_2_b-1.py\nA B_3_assignsubmission_file_c.zip\nsubmission_11";
        fuzz::run(&[names.as_bytes(), EXPORT.as_bytes()], |bytes| {
            let text = String::from_utf8_lossy(bytes);
            let entries = Vec::from_iter(text.lines().map(String::from));
            for metadata in [None, Some(&*text)] {
                let works = sort_out(&entries, metadata).1;
                let kept = works.iter().flat_map(|work| &work.parts);
                let kept = BTreeSet::from_iter(kept.map(|part| &part.entry));
                assert_eq!(kept, BTreeSet::from_iter(&entries));
            }
        });
    }
}
