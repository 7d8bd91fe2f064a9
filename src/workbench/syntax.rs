//! Which pieces of a source are comments, text, numbers and keywords, for colouring it.

use std::sync::LazyLock;

use regex::Regex;

const PYTHON: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";
const C: &str = "auto bool boolean break byte case char class const constexpr continue default do double else enum \
    extern false float for if inline int long namespace private protected public return short signed static \
    struct switch template true typedef unsigned using void volatile while";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Piece {
    Plain,
    Comment,
    Text,
    Number,
    Keyword,
}

/// The whole source, in order.
pub(crate) fn pieces(source: &str, is_python: bool) -> Vec<(Piece, &str)> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let short = r#""(?:\\.|[^\\"\n])*"?|'(?:\\.|[^\\'\n])*'?"#;
        let long = r#"""".*?(?:"""|\z)|'''.*?(?:'''|\z)|"#;
        [(r"//[^\n]*|/\*.*?(?:\*/|\z)", ""), (r"#[^\n]*", long)].map(|(comment, long)| {
            let pattern = format!(r"(?s)({comment})|({long}{short})|([0-9][\w.]*)|#?\w+");
            Regex::new(&pattern).expect("it is valid")
        })
    });
    let keywords = Vec::from_iter(if is_python { PYTHON } else { C }.split_whitespace());
    let (mut all, mut done) = (Vec::new(), 0);
    for found in PATTERNS[usize::from(is_python)].captures_iter(source) {
        let whole = found.get_match();
        let is_keyword = |word: &str| word.starts_with('#') || keywords.contains(&word);
        let piece = match (1..=3).find(|&group| found.get(group).is_some()) {
            Some(group) => [Piece::Comment, Piece::Text, Piece::Number][group - 1],
            None if is_keyword(whole.as_str()) => Piece::Keyword,
            None => continue,
        };
        all.extend([
            (Piece::Plain, &source[done..whole.start()]),
            (piece, whole.as_str()),
        ]);
        done = whole.end();
    }
    all.push((Piece::Plain, &source[done..]));
    all
}

#[cfg(test)]
mod tests {
    use super::Piece::*;
    use super::*;
    use crate::text::fuzz;

    const SKETCH: &str = "#define A1 0x1F // \"no\nint print = '\"'; /* é\n */ \"a\\\"//\"";
    const SCRIPT: &str = "if x // 2.5: '''a\n#''' # 'b";

    fn coloured(source: &str, is_python: bool) -> Vec<(Piece, &str)> {
        let all = pieces(source, is_python).into_iter();
        all.filter(|(piece, _)| *piece != Plain).collect()
    }

    #[test]
    fn what_is_in_a_comment_or_in_quotes_is_nothing_else() {
        assert_eq!(
            coloured(SKETCH, false),
            [
                (Keyword, "#define"),
                (Number, "0x1F"),
                (Comment, "// \"no"),
                (Keyword, "int"),
                (Text, "'\"'"),
                (Comment, "/* é\n */"),
                (Text, "\"a\\\"//\""),
            ]
        );
        assert_eq!(
            coloured(SCRIPT, true),
            [
                (Keyword, "if"),
                (Number, "2.5"),
                (Text, "'''a\n#'''"),
                (Comment, "# 'b"),
            ]
        );
    }

    #[test]
    fn fuzz_colouring() {
        fuzz::run(&[SKETCH.as_bytes(), SCRIPT.as_bytes()], |bytes| {
            let source = String::from_utf8_lossy(bytes);
            for is_python in [false, true] {
                let all = pieces(&source, is_python).into_iter();
                assert_eq!(String::from_iter(all.map(|(_, text)| text)), source);
            }
        });
    }
}
