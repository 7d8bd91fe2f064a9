//! Imports point one way, as docs/architecture.md draws them.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::project_file;

/// Each module may import those before it. Bevy is allowed from `sim` on.
const LAYERS: [&str; 13] = [
    "input",
    "arena",
    "cave",
    "mind",
    "robot",
    "telemetry",
    "link",
    "twin",
    "sim",
    "window",
    "view",
    "game",
    "cli",
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                sources(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

#[test]
fn imports_point_one_way_and_the_core_knows_no_engine() {
    for (rank, layer) in LAYERS.iter().enumerate() {
        for path in sources(Path::new(&project_file(&format!("src/{layer}")))) {
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
            for later in &LAYERS[rank + 1..] {
                assert!(
                    !text.contains(&format!("crate::{later}")),
                    "{} imports {later}",
                    path.display()
                );
            }
            let is_core = LAYERS[rank + 1..].contains(&"sim");
            assert!(
                !(is_core && text.contains("use bevy")),
                "{} imports Bevy",
                path.display()
            );
        }
    }
}
