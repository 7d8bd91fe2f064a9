//! Imports point one way, as docs/architecture.md draws them. Clippy keeps the system inside `host` and `cli`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::project_file;

const CORE: &str = "text arena mind chip robot task telemetry";

/// Each folder, and all that it may import besides itself.
const ALLOWED: &[(&str, &[&str])] = &[
    ("text", &[]),
    ("arena", &["text"]),
    ("bundle", &["text"]),
    ("cave", &["text"]),
    ("chip", &["text bundle"]),
    ("mind", &["text arena"]),
    ("robot", &["text arena mind chip"]),
    ("task", &["text arena mind chip robot"]),
    ("telemetry", &[CORE]),
    ("protocol", &[CORE]),
    ("circuit", &[CORE, "protocol"]),
    ("twin", &[CORE]),
    ("draft", &["text bundle chip robot"]),
    ("workbench", &[CORE, "bundle"]),
    ("sim", &[CORE, "bevy"]),
    ("trials", &[CORE, "bundle sim"]),
    ("classroom", &[CORE, "bundle protocol"]),
    (
        "host",
        &[
            CORE,
            "bundle cave circuit draft protocol twin sim trials classroom workbench",
        ],
    ),
    ("app/kit", &["text arena cave robot bevy"]),
    ("app/shell", &["text cave host bevy app/kit"]),
    (
        "app/arena",
        &[
            CORE,
            "bundle draft twin sim trials workbench host bevy app/kit app/shell",
        ],
    ),
    ("app/cave", &["text cave host bevy app/kit app/shell"]),
    (
        "cli",
        &[
            CORE,
            "bundle protocol twin sim trials classroom workbench host cave bevy app",
        ],
    ),
];

/// A module's path from the crate's root, or an item's.
type Route = Vec<String>;

struct Source {
    module: Route,
    /// Without comments or tests.
    code: String,
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let within = |path: PathBuf| {
        if path.is_dir() {
            files(&path)
        } else {
            vec![path]
        }
    };
    paths.flat_map(within).collect()
}

fn sources() -> Vec<Source> {
    let root = PathBuf::from(project_file("src"));
    let left_out = Regex::new(r"//.*|(?s)\n#\[cfg\(test\)\]\nmod \w+ \{.*").unwrap();
    let read = |path: PathBuf| {
        let name = path
            .strip_prefix(&root)
            .unwrap()
            .to_str()?
            .strip_suffix(".rs")?;
        let module: Route = name
            .split(['/', '\\'])
            .filter(|&part| part != "mod")
            .map(String::from)
            .collect();
        let code = left_out
            .replace_all(&fs::read_to_string(&path).unwrap(), "")
            .into_owned();
        (!module.contains(&"tests".to_owned())).then_some(Source { module, code })
    };
    files(&root).into_iter().filter_map(read).collect()
}

/// Every path in the tree at the start of `text`, such as `a::{b, c::{self, d}}`, and what follows it.
fn expand<'a>(text: &'a str, mut stem: Route, found: &mut Vec<Route>) -> &'a str {
    if let Some(mut rest) = text.trim_start().strip_prefix('{') {
        while !rest.trim_start().starts_with('}') {
            rest = expand(rest, stem.clone(), found);
            rest = rest[rest.find([',', '}']).unwrap()..].trim_start_matches(',');
        }
        return &rest.trim_start()[1..];
    }
    let text = text.trim_start();
    let (word, rest) = text.split_at(
        text.find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap(),
    );
    match word {
        "crate" => stem.clear(),
        "super" => drop(stem.pop()),
        "self" => {}
        _ => stem.push(word.to_owned()),
    }
    match rest.strip_prefix("::") {
        Some(rest) => expand(rest, stem, found),
        None => {
            found.push(stem);
            rest
        }
    }
}

impl Source {
    fn routes(&self, starts: &str) -> Vec<Route> {
        let mut found = Vec::new();
        for start in Regex::new(starts).unwrap().captures_iter(&self.code) {
            let at = start.get(1).unwrap().start();
            expand(&self.code[at..], self.module.clone(), &mut found);
        }
        found
    }

    fn imports(&self) -> Vec<Route> {
        self.routes(r"[^:\w]((?:crate|super)::)")
    }
}

#[test]
fn grouped_and_relative_imports_are_seen() {
    let source = Source {
        module: ["app", "cave", "ui"].map(String::from).into(),
        code: " use crate::{sim, app::{arena::Twin as Other}}; super::super::kit::hex(1);"
            .to_owned(),
    };
    let imports: Vec<String> = source
        .imports()
        .iter()
        .map(|route| route.join("/"))
        .collect();
    assert_eq!(imports, ["sim", "app/arena/Twin", "app/kit/hex"]);
}

#[test]
fn each_folder_imports_only_what_it_may() {
    let is_in = |route: &Route, folder: &str| {
        format!("{}/", route.join("/")).starts_with(&format!("{folder}/"))
    };
    let engine = Regex::new(r"\b(bevy|egui)\w*::").unwrap();
    for source in sources()
        .iter()
        .filter(|source| !["lib", "main", "app"].contains(&&*source.module.join("/")))
    {
        let name = source.module.join("/");
        let (own, allowed) = ALLOWED
            .iter()
            .find(|(folder, _)| is_in(&source.module, folder))
            .expect(&name);
        let mut imports = source.imports();
        imports.extend(
            engine
                .is_match(&source.code)
                .then(|| vec!["bevy".to_owned()]),
        );
        for import in imports {
            let mut folders = allowed
                .iter()
                .flat_map(|list| list.split(' '))
                .chain([*own]);
            assert!(
                folders.any(|folder| is_in(&import, folder)),
                "{name} imports {import:?}"
            );
        }
    }
}

#[test]
fn no_files_import_one_another_in_a_circle() {
    let sources = sources();
    for folder in [&["sim"][..], &["app", "cave"], &["app", "cave", "scenery"]] {
        let inside = |route: &Route| {
            (route.len() > folder.len() && route[..folder.len()] == *folder)
                .then(|| route[folder.len()].clone())
        };
        let root = sources
            .iter()
            .find(|source| source.module == folder)
            .unwrap();
        // What the folder's own file imports from its parts, the other parts reach by that name.
        let passed_on = root.routes(r"use ([a-z_]+::)");
        let part_of = |route: &Route| {
            let name = inside(route)?;
            let origin = passed_on.iter().find(|route| route.last() == Some(&name));
            Some(origin.and_then(inside).unwrap_or(name))
        };
        let mut needs: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (part, source) in sources
            .iter()
            .filter_map(|source| Some((inside(&source.module)?, source)))
        {
            let others: Vec<String> = source
                .imports()
                .iter()
                .filter_map(part_of)
                .filter(|other| *other != part)
                .collect();
            needs.entry(part).or_default().extend(others);
        }
        // A name that is no part's is defined in the folder's own file, which needs every part.
        while let Some(free) = needs
            .iter()
            .find(|(_, others)| others.is_empty())
            .map(|(part, _)| part.clone())
        {
            needs.remove(&free);
            needs
                .values_mut()
                .for_each(|others| others.retain(|other| *other != free));
        }
        assert!(needs.is_empty(), "a circle in {folder:?}, among {needs:?}");
    }
}
