//! A program's text as lines of code, each with the remarks that go with it.

use regex::Captures;

macro_rules! pattern {
    ($text:expr) => {{
        use {regex::Regex, std::sync::LazyLock};
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new($text).expect("it is valid"));
        &*PATTERN
    }};
}
pub(super) use pattern;

#[derive(Default)]
pub(super) struct Line {
    /// Without its comment or its quoted text.
    pub code: String,
    /// The same, with its quoted text.
    pub quoted: String,
    pub beside: String,
    /// The last comment that stood alone, in the same paragraph.
    pub heading: String,
}

impl Line {
    /// A file's name may be all that tells what it is for.
    pub fn title(file: String) -> Self {
        Self {
            beside: file,
            ..Self::default()
        }
    }
}

/// Such as `5`, `A0` or `GP5`.
pub(super) fn is_a_pins_own_name(word: &str) -> bool {
    pattern!(r"^(A|D|GP|GPIO)?[0-9]{1,2}$").is_match(word)
}

/// The name of the function whose head this is.
pub(super) fn function_begun_by(code: &str) -> Option<&str> {
    let head = pattern!(
        r"^\s*(?:(?:static|inline|async|unsigned)\s+)*(?:def|void|int|bool|float|double|long)\s+(?:\w+::)?(\w+)\s*\("
    );
    Some(head.captures(code)?.get(1)?.as_str())
}

pub(super) fn read(source: &str, is_python: bool) -> Vec<Line> {
    let pieces = match is_python {
        true => pattern!(r#"(?s)#[^\n]*|""".*?"""|'''.*?'''|"[^"\n]*"|'[^'\n]*'"#),
        false => pattern!(r#"(?s)//[^\n]*|/\*.*?\*/|"[^"\n]*"|'[^'\n]*'"#),
    };
    let source = without_aliases(source.replace("\r\n", "\n").replace('\r', "\n"));
    let marked = pieces.replace_all(&source, |piece: &Captures| match &piece[0] {
        remark
            if ["#", "/", "\"\"\"", "'''"]
                .iter()
                .any(|mark| remark.starts_with(mark)) =>
        {
            format!("\0{}\0", remark.replace('\n', " "))
        }
        text if is_a_pins_own_name(text.trim_matches(['"', '\''])) => text.into(),
        text => format!("\x01{text}\x01"),
    });
    let (mut lines, mut heading) = (Vec::new(), String::new());
    for text in marked.lines() {
        let marked = String::from_iter(text.split('\0').step_by(2));
        let code = Vec::from_iter(marked.split('\x01').step_by(2)).join(" ");
        let mut quoted = marked.replace('\x01', "");
        let beside = String::from_iter(text.split('\0').skip(1).step_by(2));
        if code.trim().is_empty() {
            // A long one is about the whole program.
            heading = Some(&beside)
                .filter(|remark| remark.len() < 200)
                .cloned()
                .unwrap_or_default();
        }
        let statements = if is_python {
            plain_assignments(code)
        } else {
            vec![code]
        };
        lines.extend(statements.into_iter().map(|code| Line {
            code,
            quoted: std::mem::take(&mut quoted),
            beside: beside.clone(),
            heading: heading.clone(),
        }));
    }
    lines
}

/// After `from machine import Pin as P`, each `P(` as `Pin(`.
fn without_aliases(source: String) -> String {
    let imports = pattern!(r"\b(Pin|PWM|ADC) +as +(\w+)").captures_iter(&source);
    let aliases = Vec::from_iter(imports.take(8).map(|found| found.extract::<2>().1));
    let renamed = pattern!(r"\b(\w+)\(").replace_all(&source, |call: &Captures| {
        let alias = aliases.iter().find(|[_, alias]| *alias == &call[1]);
        format!("{}(", alias.map_or(&call[1], |[class, _]| *class))
    });
    renamed.into_owned()
}

/// Python's `a, b = 1, 2` as two, and `pins = [Pin(n) for n in (1, 2)]` as `pins = [1, 2]`.
fn plain_assignments(code: String) -> Vec<String> {
    if let Some(found) =
        pattern!(r"([\w.]+)\s*=\s*\[.*\bfor \w+ in [(\[]?([\w., ]+)[)\]]?\]").captures(&code)
    {
        return vec![format!("{} = [{}]", &found[1], &found[2])];
    }
    let Some(found) = pattern!(r"^\s*((?:[\w.]+\s*,\s*){1,15}[\w.]+)\s*=([^=].*)").captures(&code)
    else {
        return vec![code];
    };
    let mut depth = 0_isize;
    let values = found[2].split(|letter| {
        depth += isize::from("([".contains(letter)) - isize::from(")]".contains(letter));
        letter == ',' && depth == 0
    });
    let (names, values) = (Vec::from_iter(found[1].split(',')), Vec::from_iter(values));
    match names.len() == values.len() {
        true => (names.iter().zip(values))
            .map(|(name, value)| format!("{name} ={value}"))
            .collect(),
        false => vec![code.clone()],
    }
}

/// Where the program tests for a line under the middle of `count` sensors, the level that it expects of the outer ones.
pub(super) fn white_is_high(lines: &[Line], count: usize) -> Option<bool> {
    let level = pattern!(r"==\s*(HIGH|LOW|[01])\b|[\[,]\s*([01])\b");
    lines.iter().find_map(|line| {
        let bits = pattern!(r"\b0?[bB]([01]{3,})\b").captures(&line.code);
        let levels: Vec<bool> = match bits {
            Some(bits) => bits[1].chars().map(|bit| bit == '1').collect(),
            None => (level.find_iter(&line.code))
                .map(|test| test.as_str().ends_with(['H', '1']))
                .collect(),
        };
        let is_centred =
            levels.len() == count && count > 2 && levels.iter().eq(levels.iter().rev());
        (is_centred && levels[0] != levels[count / 2]).then(|| levels[0])
    })
}
