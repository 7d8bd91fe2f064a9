//! The twin's advice names the command's options, and on screen each has a control instead.

const CONTROLS: [(&str, &str); 12] = [
    ("--baud", "the Baud setting"),
    ("--board", "a board"),
    ("add --frame start", "choose Frame = start"),
    (
        ", with --report or `crabbot twin` on the same run",
        ", in the plots or in the twin",
    ),
    (" with `crabbot twin`", " in the twin"),
    ("--report shows", "the plots show"),
    ("--measured-pose", "its x, y and h"),
    ("--columns", "its columns"),
    ("--profile", "a profile"),
    ("--robot", "the robot file"),
    ("--rules aima", "the aima rules"),
    ("--size", "its board"),
];

pub(super) fn on_screen(advice: &str) -> String {
    let reword = |text: String, (option, control)| text.replace::<&str>(option, control);
    CONTROLS.into_iter().fold(advice.to_owned(), reword)
}
