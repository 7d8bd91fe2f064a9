//! Commands as the user's shell reads them. On Windows a backslash is part of a path, not an escape.

use std::borrow::Cow;

/// `None` if a quote is never closed.
pub(crate) fn split_command(command: &str) -> Option<Vec<String>> {
    if cfg!(windows) {
        split_for_windows(command)
    } else {
        shlex::split(command)
    }
}

/// One word of a command that the user can paste.
pub(crate) fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_alphanumeric() || "=._-/".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if cfg!(windows) {
        quote_for_windows(word).into()
    } else {
        shlex::try_quote(word).unwrap_or_default()
    }
}

/// Double quotes group, as in cmd, and so do single ones at the start of a word, as in PowerShell.
fn split_for_windows(command: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = command.chars().peekable();
    while let Some(c) = characters.next() {
        match quote {
            Some(open) if c == open && characters.next_if_eq(&open).is_none() => quote = None,
            None if c.is_whitespace() => words.extend(word.take()),
            None if c == '"' || c == '\'' && word.is_none() => {
                quote = Some(c);
                word.get_or_insert_default();
            }
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

/// Both cmd and PowerShell take a doubled quote inside quotes.
fn quote_for_windows(word: &str) -> String {
    format!("\"{}\"", word.replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::fuzz;

    #[test]
    fn windows_paths_keep_their_backslashes() {
        for (command, words) in [
            (r"python .\brain.py", &["python", r".\brain.py"][..]),
            (
                r#""C:\Program Files\py.exe"  \\pc\a\ """#,
                &[r"C:\Program Files\py.exe", r"\\pc\a\", ""],
            ),
            (
                r"py 'my brain.py' C:\O'Neil\b.txt",
                &["py", "my brain.py", r"C:\O'Neil\b.txt"],
            ),
        ] {
            assert_eq!(split_for_windows(command).unwrap(), words);
        }
        assert_eq!(split_for_windows("py \"brain"), None);
    }

    #[test]
    fn fuzz_commands() {
        fuzz::run(&[br#"py "a b\" 'c'"#], |bytes| {
            let word = String::from_utf8_lossy(bytes);
            split_for_windows(&word);
            assert_eq!(
                split_for_windows(&quote_for_windows(&word)).unwrap(),
                [word]
            );
        });
    }
}
