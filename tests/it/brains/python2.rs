//! Python 2, which is decided once for a whole submission.

use super::classes::*;

#[test]
fn every_file_of_a_python_2_agent_means_what_it_did_there() {
    let files = ["MyAI.py", "habits.py", "halves.py"];
    let files = files.map(|name| (name, fixture(&format!("python2/{name}"))));
    let rows = graded(&folder_of(&[("ana.zip", zipped(&files))]).path(""), &[]);
    // As Python 2.7.18 prints it.
    assert_unmarked(
        &rows[0],
        "4 -4 3.5 'old' True [8, 2, 1, 0] (1, 2) False ['a'] [2] 6 3 3.0 3 True 6 True 1.0 3 3",
    );
}

#[test]
fn only_what_the_agent_imports_has_a_say_and_tabs_have_none() {
    let class = folder_of(&[
        ("a/MyAI.py", sound_but("assert 7 / 2 == 3.5")),
        ("a/old_notes.py", "print 'unused'".to_owned()),
        (
            "b/MyAI.py",
            sound_but("assert list(xrange(7 / 2)) == range(3)"),
        ),
        ("c/MyAI.py", sound_but("assert 7 / 2 == 3.5 or f'{xrange}'")),
        (
            "d/MyAI.py",
            sound().replace("        if bump:", "\tif bump:"),
        ),
    ]);
    let rows = graded(&class.path(""), &[]);
    assert!(
        rows[0]["mark"].is_number() && rows[0]["message"] == "",
        "{}",
        rows[0]
    );
    assert_eq!([&rows[1]["mark"], &rows[2]["mark"]], [&rows[0]["mark"]; 2]);
    assert_unmarked(&rows[3], "TabError");
}
