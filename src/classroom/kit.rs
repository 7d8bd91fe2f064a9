//! An assignment, ready to set: a stub, a rubric, a page for the students, and a bundle for Gradescope.

use std::io::{self, Cursor, Write};

use maud::{PreEscaped, html};
use zip::write::SimpleFileOptions;

use super::Rubric;
use super::gradescope::BUDGET_SECONDS;
use super::rubric::USUAL;
use crate::arena::Rules;
use crate::bundle::agent::BASELINE;
use crate::bundle::{Bundle, embed};
use crate::text::InputError;
use crate::text::page::{command, page};

type File = (&'static str, &'static str);

pub(crate) const STARTER: File = embed!("examples/brains": "starter.py")[0];

/// The folder that students work in.
pub(crate) const STUB: &str = "stub";
pub(crate) const RUBRIC: &str = "rubric.toml";

crate::text::vocabulary! {
    #[derive(clap::ValueEnum)]
    pub(crate) enum Language {
        Python = "python",
        Java = "java",
        Cpp = "cpp",
        C = "c",
    }
}

pub(crate) struct Kit {
    rules: Rules,
    pub stub: &'static [File],
    /// What every marking of it is given, after the rubric.
    options: String,
}

impl Kit {
    pub fn new(
        rules: Rules,
        language: Language,
        sample: Option<u32>,
        tries: Option<u32>,
    ) -> Result<Self, InputError> {
        let stub: &[File] = match (rules, language) {
            (Rules::CRABBOT, Language::Python) => &[STARTER],
            (Rules::CRABBOT, Language::C) => &embed!("examples/brains": "starter.c"),
            (Rules::UCI | Rules::AIMA, Language::Python) => &embed!("assets/kit/uci": "MyAI.py"),
            (Rules::UCI | Rules::AIMA, Language::Java) => &embed!("assets/kit/uci": "MyAI.java"),
            (Rules::UCI | Rules::AIMA, Language::Cpp) => &embed!("assets/kit/uci": "MyAI.cpp"),
            (Rules::HOLDER, Language::Python) => &embed!("assets/kit/holder": "Agent.py"),
            (Rules::HOLDER, Language::Cpp) => &embed!("assets/kit/holder": "Agent.cc", "Agent.h"),
            _ => {
                return Err(InputError::new(
                    "there is no such stub; choose python or c under crabbot, python or cpp under holder, \
                     or python, java or cpp under uci and aima",
                ));
            }
        };
        let given = [("--sample", sample), ("--tries", tries)].into_iter();
        let given = given.filter_map(|(flag, value)| Some(format!(" {flag} {}", value?)));
        Ok(Self {
            rules,
            stub,
            options: format!(
                "--rules {}{} --budget {BUDGET_SECONDS}",
                rules.name,
                String::from_iter(given)
            ),
        })
    }

    pub fn usual_rubric() -> String {
        let about = "# The submission that earns nothing for its score.";
        format!("{USUAL}\n{about}\nbaseline = \"{BASELINE}\"\n")
    }

    /// How to mark with the rubric at this path.
    pub fn options(&self, rubric: &str) -> String {
        format!("--rubric {rubric} {}", self.options)
    }

    pub fn page(&self, rubric: &Rubric) -> String {
        let (rules, points) = (self.rules, self.rules.points);
        let body = html! {
            style { (PreEscaped(include_str!("pages/pages.css"))) }
            p.lead { "Write an agent that finds the gold in a dark cave, and brings it home alive." }
            .pair {
                section.prose {
                    h2 { "The world" }
                    ul {
                        li {
                            @if rules.size_is_told { "The cave has 4×4 squares. " }
                            @else { "The cave has from 4×4 to 7×7 squares, and you are not told how many. " }
                            "You start at home in the south-west corner, facing "
                            (format!("{:?}", rules.start_facing).to_lowercase()) "."
                        }
                        li { "One square holds the wumpus, one the gold, and about one in five a pit. A pit or a live wumpus kills you." }
                        li {
                            "Beside a pit you feel a " b { "breeze" } ", and beside the wumpus you smell a " b { "stench" } ". "
                            @if rules.glitters { "Beside the gold you see a " b { "glitter" } ", and you are told when you stand on it." }
                            @else { "On the gold you see a " b { "glitter" } "." }
                        }
                        li {
                            @if rules.has_walls { "Walking into a wall gives a " b { "bump" } ". " } @else { "There are no walls, so stay on the board. " }
                            "You have one arrow, which "
                            @if rules.arrow_range == 1 { "flies one square. " } @else { "flies straight on to the wall. " }
                            @if rules.screams { "If it kills, you hear a " b { "scream" } "." } @else { "If it kills, the stench lifts." }
                        }
                        li {
                            @if rules.must_grab { "Grab the gold, go home, and climb out. " } @else { "Step on the gold, and go home. " }
                            "You may also give up at home."
                        }
                        li { "The gold scores " (points.gold) ", and dying " (points.death) ". Each action costs 1, and the arrow " (-points.arrow) " more." }
                    }
                }
                section.prose {
                    h2 { "Your mark" }
                    table {
                        @for (criterion, points) in &rubric.points {
                            tr {
                                td.words.name { (criterion.title()) }
                                td { (rubric.for_gradebook(*points)) }
                                td.words.note { (criterion.describe()) }
                            }
                        }
                    }
                    @if rubric.baseline.is_some() { p { "The baseline is the agent that you were given. Leave its copy as it is." } }
                }
            }
            section.prose {
                h2 { "What to do" }
                ol {
                    li { "Improve " b { (STUB) "/" (self.stub[0].0) } ". You may add files beside it. What it prints is kept as notes." }
                    li {
                        "Check it, from this page's folder. You get your mark, and the simplest board for each way that it fails."
                        (command(&format!("crabbot prove --submission {STUB} {}", self.options(RUBRIC))))
                        p { "On Windows and macOS, add --unconfined to these commands." }
                    }
                    li {
                        "Watch it fail with the Replay line that you are given, or watch any game:"
                        (command(&format!("crabbot sim --submission {STUB} --rules {} --seed 7", rules.name)))
                    }
                    li { "Hand in the files in " b { (STUB) } ". They are run with no network, and can read no other files." }
                }
            }
        };
        page(
            "Wumpus World",
            &body,
            "The same work always gets the same mark.",
        )
    }

    /// The zip that Gradescope takes. `files` are the rubric and its baseline, and `binary` is Crabbot for Linux.
    pub fn autograder(&self, files: &Bundle, binary: &[u8]) -> io::Result<Vec<u8>> {
        let scripts = embed!("assets/kit": "setup.sh", "run_autograder");
        let options = self.options(&format!("source/{RUBRIC}"));
        let scripts = scripts.map(|(name, text)| (name, text.replace("@OPTIONS@", &options)));
        let programs = scripts.iter().map(|(name, text)| (*name, text.as_bytes()));
        let programs = programs
            .chain([("crabbot", binary)])
            .map(|file| (file, 0o755));
        let others = files.places().map(|at| ((at, files.bytes(at)), 0o644));
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for ((name, bytes), mode) in programs.chain(others) {
            archive.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
            archive.write_all(bytes)?;
        }
        Ok(archive.finish()?.into_inner())
    }
}
