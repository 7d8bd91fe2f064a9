//! What the tests of `grade` share: agents, archives and rows.

use std::fs;
use std::io::{Cursor, Write};

use serde_json::Value;

use crate::support::{Scratch, json, project_file};

pub fn fixture(name: &str) -> String {
    fs::read_to_string(project_file(&format!("tests/fixtures/submissions/{name}"))).unwrap()
}

/// An agent for UC Irvine's simulator that visits every square which it can prove safe.
pub fn sound() -> String {
    fixture("sound/MyAI.py")
}

/// The same, with `line` run before each action.
pub fn sound_but(line: &str) -> String {
    let start = "        if self.plan:\n";
    assert!(sound().contains(start));
    "import os, random, time\n".to_owned()
        + &sound().replace(start, &format!("        {line}\n{start}"))
}

pub fn folder_of<Content: AsRef<[u8]>>(files: &[(&str, Content)]) -> Scratch {
    let folder = Scratch::new();
    for (name, content) in files {
        fs::create_dir_all(folder.folder().join(name).parent().unwrap()).unwrap();
        folder.write(name, content);
    }
    folder
}

pub fn zipped<Content: AsRef<[u8]>>(files: &[(&str, Content)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The rows of a class, on 30 boards.
pub fn graded(class: &str, more: &[&str]) -> Vec<Value> {
    let options = ["grade", class, "--sample", "30", "--timeout", "60"];
    serde_json::from_value(json(&[&options, more].concat())["submissions"].take()).unwrap()
}

pub fn column(rows: &[Value], key: &str) -> Value {
    rows.iter().map(|row| row[key].clone()).collect()
}

#[track_caller]
pub fn assert_unmarked(row: &Value, reason: &str) {
    let message = row["message"].as_str().unwrap();
    assert!(row["mark"].is_null() && message.contains(reason), "{row}");
}
