//! What a program may be sent by a phone or a terminal, and what it then does.

use super::drivetrain::Drivetrain;
use super::lines::{Line, function_begun_by, pattern};
use super::moves::Levels;
use super::probe::Usage;
use super::words::{Meaning, Words};

/// Each is tried in a run of its own.
const MOST_COMMANDS: usize = 12;
/// How far into its branch a command is looked into.
const LINES_OF_A_BRANCH: usize = 4;
/// For each further number that is read with a command, which is most often a speed.
const SOME_ARGUMENT: &str = ",150";

pub(super) struct Command {
    /// With its line's end, if the program waits for one.
    pub text: String,
    pub words: Words,
    /// The settings of the outputs that came only after it.
    replies: Vec<Levels>,
    /// Whether the program then began to read a sensor.
    wakes_sensors: bool,
}

/// What the text compares its input with. Those that are known to steer come first.
pub(super) fn read(lines: &[Line]) -> Vec<Command> {
    let whole_lines = pattern!(
        r"\b(?:read(?:String|Bytes)Until|parseInt)\b|\binput\s*\(|stdin\.readline|\.(?:r?strip|trim)\s*\(|[=!]=\s*b?.\\[nr]"
    );
    let waits_for_an_end = lines.iter().any(|line| whole_lines.is_match(&line.quoted));
    let mut commands: Vec<Command> = Vec::new();
    for (at, word) in compared(lines) {
        let text = format!("{word}{}", if waits_for_an_end { "\n" } else { "" });
        if commands.len() < 8 * MOST_COMMANDS && commands.iter().all(|known| known.text != text) {
            commands.push(Command {
                words: meaning_of(&word, &lines[at..]),
                text,
                replies: Vec::new(),
                wakes_sensors: false,
            });
        }
    }
    // Many take a letter in either case, with one branch after the second.
    commands.dedup_by(|next, one| {
        let is_same = one.text.eq_ignore_ascii_case(&next.text);
        if is_same && !is_telling(&one.words) {
            one.words = next.words.clone();
        }
        is_same
    });
    commands.sort_by_key(|command| !is_telling(&command.words));
    commands.truncate(MOST_COMMANDS);
    commands
}

/// Each text or code, with its line.
fn compared(lines: &[Line]) -> Vec<(usize, String)> {
    let definition = pattern!(r#"(?:#\s*define\s+(\w+)\s|(\w+)\s*=)\s*b?["']([\w ]{1,16})["']"#);
    let constants = Vec::from_iter(lines.iter().filter_map(|line| {
        let found = definition.captures(&line.quoted)?;
        Some((found.get(1).or(found.get(2))?.as_str(), found.get(3)?))
    }));
    let test = pattern!(concat!(
        r#"(?:\bcase|==|\.(?:equals\w*|starts[Ww]ith|indexOf)\s*\()\s*(?:b?["']([^"'\\_][^"'\\]{0,15})(?:\\[rn])*["']|([A-Z]\w+))|"#,
        r#"["'](\w{1,16})["']\s+in\b"#
    ));
    let text_of = |found: regex::Captures| {
        let constant = |name| Some(constants.iter().take(256).find(|known| known.0 == name)?.1);
        let text = (found.get(1).or(found.get(3))).or_else(|| constant(found.get(2)?.as_str()))?;
        Some(text.as_str().to_owned())
    };
    let mut texts = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let found = test.captures_iter(&line.quoted).filter_map(&text_of);
        texts.extend(found.map(|text| (at, text)));
    }
    if texts.is_empty() {
        return codes(lines);
    }
    texts
}

/// As in `c = Serial.read(); if (c == 70)`, or the same with `parseInt`.
fn codes(lines: &[Line]) -> Vec<(usize, String)> {
    let holder = pattern!(r"(\w+)\s*=\s*\w+\.(read|parseInt)\s*\(\s*\)");
    let Some(holder) = lines.iter().find_map(|line| holder.captures(&line.code)) else {
        return Vec::new();
    };
    let parses = |line: &&Line| line.code.contains("parseInt");
    let arguments = lines
        .iter()
        .skip_while(|line| !parses(line))
        .skip(1)
        .take(3)
        .take_while(parses)
        .count();
    let test = pattern!(r"(?:\bcase|(\w+)\s*==)\s*([0-9]{1,3})\b");
    let code = |(at, line): (usize, &Line)| {
        let found = test.captures(&line.code)?;
        let code = found[2].parse().ok().filter(u8::is_ascii)?;
        let text = match &holder[2] {
            "read" => char::from(code).to_string(),
            _ => format!("{code}{}", SOME_ARGUMENT.repeat(arguments)),
        };
        (found.get(1).is_none_or(|name| name.as_str() == &holder[1])).then_some((at, text))
    };
    lines.iter().enumerate().filter_map(code).collect()
}

/// By the first thing that its branch calls or says, or else by itself.
fn meaning_of(word: &str, from: &[Line]) -> Words {
    let is_another = |line: &Line| {
        pattern!(r"\b(?:else|elif|case|default|if)\b").is_match(&line.code)
            || function_begun_by(&line.code).is_some()
    };
    let rest = from[1..].iter().take_while(|line| !is_another(line));
    let branch = Vec::from_iter(from[..1].iter().chain(rest).take(LINES_OF_A_BRANCH));
    // A method is of one motor, as often as of the robot.
    let calls = (branch.iter())
        .flat_map(|line| pattern!(r"([\w.]+)\s*\(").captures_iter(&line.code))
        .filter(|call| !pattern!(r"(?i)motor.*\.").is_match(&call[1]))
        .map(|call| Words::of_name(&call[1]));
    let remarks = (branch.iter().take(2)).map(|line| Words::of_remark(&line.beside));
    let own = Words::of_name(match word {
        "B" | "b" => "backward",
        "S" | "s" => "stop",
        word => word,
    });
    let is_spelled_out = |_: &Words| word.len() > 2;
    // A change of mode often begins by stopping.
    let mode = pattern!(r"(?i)=\s*\w*auto\w*\s*(?:;|$)|auto\w*\s*=\s*(?:true|1)\b");
    let is_freed = branch.iter().any(|line| mode.is_match(&line.code));
    (Some(own.clone()).filter(is_spelled_out).into_iter())
        .chain(is_freed.then(|| Words::of_name("auto")))
        .chain(calls)
        .chain(remarks.filter(|remark| !remark.has(Meaning::Motor)))
        .find(is_telling)
        .unwrap_or(own)
}

fn is_telling(words: &Words) -> bool {
    words.steers() || words.has(Meaning::Stop) || sets_it_free(words)
}

fn sets_it_free(words: &Words) -> bool {
    words.has_any(&[Meaning::Auto, Meaning::Near, Meaning::Line]) && !words.has(Meaning::Stop)
}

impl Command {
    /// `run` had this command, and `unprompted` none.
    pub fn note_effects(&mut self, run: &Usage, unprompted: &Usage) {
        self.replies = Vec::from_iter(run.states_unlike(unprompted).map(|state| state.shares()));
        self.wakes_sensors = run.sensed().0 & !unprompted.sensed().0 != 0;
    }

    pub fn has_an_effect(&self) -> bool {
        !self.replies.is_empty()
    }

    fn turns(&self, drivetrain: Drivetrain) -> bool {
        self.replies.iter().any(|levels| drivetrain.turns(levels))
    }
}

/// The digit that sets its speed, if it stands still until it has been given one.
pub(super) fn throttle(commands: &[Command], drivetrain: Drivetrain) -> Option<&Command> {
    let is_a_digit = |command: &&Command| {
        !is_telling(&command.words) && matches!(command.text.trim().as_bytes(), [b'1'..=b'9'])
    };
    let fastest = commands
        .iter()
        .filter(is_a_digit)
        .max_by_key(|command| &command.text);
    fastest.filter(|_| commands.iter().all(|command| !command.turns(drivetrain)))
}

/// The one after which it drives by itself. Of a robot with several such modes, that for a line or that for walls.
pub(super) fn release(
    commands: &[Command],
    drivetrain: Drivetrain,
    is_for_a_line: bool,
) -> Option<&Command> {
    let has_no_steering = commands.iter().all(|command| !command.words.steers());
    let releases = commands.iter().filter(|command| {
        let words = &command.words;
        command
            .replies
            .iter()
            .any(|levels| drivetrain.goes_ahead(levels))
            && !words.steers()
            && !words.has(Meaning::Stop)
            && (sets_it_free(words) || command.wakes_sensors || has_no_steering)
    });
    releases.min_by_key(|command| {
        let words = &command.words;
        (
            words.has(Meaning::Line) != is_for_a_line,
            !command.wakes_sensors,
            !sets_it_free(words),
        )
    })
}

/// Forward, left, right, backward and stop, as far as it has them.
pub(super) fn tour(commands: &[Command]) -> Vec<(&'static str, &Command)> {
    let steps = [
        ("forward", (1, 0)),
        ("left", (0, 1)),
        ("right", (0, -1)),
        ("backward", (-1, 0)),
        ("stop", (0, 0)),
    ];
    let step = |(name, heading)| {
        let does_it = |Command { words, .. }: &&Command| {
            (words.way(), words.side()) == heading && (words.steers() || words.has(Meaning::Stop))
        };
        Some((name, commands.iter().find(does_it)?))
    };
    steps.into_iter().filter_map(step).collect()
}
