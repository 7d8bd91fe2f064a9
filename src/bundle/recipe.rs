//! What is compiled to make a sketch, as the Arduino IDE chooses it.

use std::collections::BTreeSet;

use super::includes::{included_by, is_a_sketch_as_cpp, reach, source_for, starts_a_program};
use super::{Bundle, Upload, place, platformio};
use crate::text::InputError;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Recipe {
    pub name: String,
    /// The folder that its tabs lie in.
    pub home: String,
    /// The main one first.
    pub tabs: Vec<String>,
    pub sources: BTreeSet<String>,
    /// Where else its headers are.
    pub folders: Vec<String>,
    pub flags: Vec<String>,
    pub link_flags: Vec<String>,
}

impl Recipe {
    /// A file of one of these names marks a library's folder.
    pub const LIBRARY_MARKS: [&str; 3] = ["library.properties", "library.json", "keywords.txt"];
    pub const PROJECT_MARK: &str = platformio::FILE;

    /// `chip` is `uno`, `nano` or `mega`.
    pub fn of(upload: &Upload, chip: &str) -> Result<Self, InputError> {
        let Upload { files, entry, .. } = upload;
        if let Some(project) = platformio::project_round(files, entry) {
            let is_stray = |home: &str| *entry != project && place::within(entry, home).is_none();
            if !is_stray(&platformio::source_folder(files, &project)?) {
                return platformio::recipe(files, &project, chip);
            }
        }
        let mut recipe = Self::of_sketch(files, entry);
        // A library's example is built with that library, whatever copy is installed.
        let is_library = |folder: &&str| {
            (Self::LIBRARY_MARKS.iter()).any(|mark| files.has(&place::join(folder, mark)))
        };
        let round = place::ancestors(entry).skip(1).find(is_library);
        recipe.use_libraries(files, round.into_iter());
        Ok(recipe)
    }

    fn of_sketch(files: &Bundle, entry: &str) -> Self {
        let home = place::folder(entry);
        let starts = |at: &str| starts_a_program(files.bytes(at));
        let tabs = || {
            files
                .directly_in(home)
                .filter(|at| place::ends_in(at, &place::TABS))
        };
        let proper = tabs().find(|at| place::stem(at).eq_ignore_ascii_case(files.name_of(home)));
        let mains = tabs().filter(|at| starts(at)).count();
        // Of several sketches in one folder, each stands alone but the one that it is named for.
        let main = proper
            .filter(|_| mains <= 1 || !starts(entry))
            .unwrap_or(entry);
        let owns_folder = proper == Some(main);
        let is_only = mains == 1 && place::ends_in(main, &place::TABS);
        let is_its_tab = |at: &&str| *at != main && (is_only || owns_folder && !starts(at));
        let is_misnamed = is_a_sketch_as_cpp(files, main);
        let (tabs, mut sources): (Vec<_>, Vec<_>) =
            ([main].into_iter().chain(tabs().filter(is_its_tab)))
                .map(String::from)
                .partition(|at| is_misnamed || place::ends_in(at, &place::TABS));

        let beside = files
            .directly_in(home)
            .chain(files.under(&place::join(home, "src")));
        let beside = beside.filter(|at| place::is_compiled(at)).map(String::from);
        if owns_folder {
            sources.extend(beside);
        } else {
            // It may be a download that was renamed, or lie among other people's files.
            let roots = [&tabs[..], &sources].concat();
            let reached = reach(files, &roots, &[], |at| {
                Vec::from_iter(source_for(files, at))
            });
            let is_its_header = |name: &String| {
                let is_named =
                    |at: &String| place::name(at).eq_ignore_ascii_case(place::name(name));
                name.eq_ignore_ascii_case("Arduino.h") || reached.included.iter().any(is_named)
            };
            let belongs = |at: &String| {
                is_only
                    && !starts(at)
                    && !reached.included.contains(at)
                    && included_by(files.bytes(at)).iter().any(is_its_header)
            };
            sources.extend(beside.filter(belongs));
            sources.extend(reached.sources);
        }
        Self {
            name: match is_misnamed {
                true => place::name(main).to_owned(),
                false => place::stem(main).to_owned(),
            },
            home: home.to_owned(),
            tabs,
            sources: sources.into_iter().collect(),
            ..Self::default()
        }
    }

    /// Adds those of the libraries in these folders that it includes. The first to have a header gives it.
    pub(super) fn use_libraries<'a>(
        &mut self,
        files: &Bundle,
        roots: impl Iterator<Item = &'a str>,
    ) {
        let mut unused: Vec<Library> = roots.map(|root| Library::at(files, root)).collect();
        let theirs = unused.iter().flat_map(|library| &library.folders);
        let folders: Vec<String> = self.folders.iter().chain(theirs).cloned().collect();
        let roots: Vec<String> = self.tabs.iter().chain(&self.sources).cloned().collect();
        let reached = reach(files, &roots, &folders, |header| {
            let has_it = |library: &Library| {
                library
                    .folders
                    .iter()
                    .any(|at| place::within(header, at).is_some())
            };
            let Some(index) = unused.iter().position(has_it) else {
                return Vec::new();
            };
            let library = unused.remove(index);
            self.folders.extend(library.folders);
            library.sources
        });
        self.sources.extend(reached.sources);
    }
}

struct Library {
    folders: Vec<String>,
    sources: Vec<String>,
}

impl Library {
    fn at(files: &Bundle, root: &str) -> Self {
        let inner =
            |name| Some(place::join(root, name)).filter(|at| files.under(at).next().is_some());
        let home = inner("src").unwrap_or(root.to_owned());
        let is_flat = home == root && files.has(&place::join(root, "library.properties"));
        let is_built =
            |at: &&str| match place::within(at, &home).and_then(|rest| rest.split_once('/')) {
                Some((folder, _)) if is_flat => folder == "utility",
                Some((folder, _)) => {
                    !["example", "examples", "extras", "test", "tests"].contains(&folder)
                }
                None => true,
            };
        let sources = files
            .under(&home)
            .filter(|at| place::is_compiled(at))
            .filter(is_built);
        Self {
            sources: sources.map(String::from).collect(),
            folders: [inner("include"), Some(home), inner("utility")]
                .into_iter()
                .flatten()
                .collect(),
        }
    }
}
