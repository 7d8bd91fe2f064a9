//! Reading one typed command.

use std::io::{self, BufRead, Read};

use crate::cave::expedition::Ware;
use crate::cave::file::{parse_room, words};
use crate::cave::wording::quoted;
use crate::cave::{Mark, Room};

const LONGEST_LINE_BYTES: usize = 1024;
const USAGE: &str = "Type m ROOM to move, s ROOM... to shoot, ? for help or q to quit.";

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Command {
    Move(Room),
    /// By visited rooms, if it is not next door.
    Travel(Room),
    Shoot(Vec<Room>),
    /// With no mark, they are rubbed out.
    Mark(Vec<Room>, Option<Mark>),
    Hint,
    Par,
    Shop,
    Buy(Ware),
    Map,
    Help,
    Replay,
    New,
    Quit,
}

/// The next line, or what is wrong with it. The end of the input reads as `q`.
pub(super) fn read_line(input: &mut impl BufRead) -> io::Result<Result<String, String>> {
    let mut line = Vec::new();
    let limit = LONGEST_LINE_BYTES as u64 + 1;
    if input.by_ref().take(limit).read_until(b'\n', &mut line)? == 0 {
        return Ok(Ok("q".to_owned()));
    }
    if line.len() > LONGEST_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Err(format!("That line is too long. {USAGE}")));
    }
    Ok(Ok(String::from_utf8_lossy(&line).into_owned()))
}

/// What a person may type: a program's commands, a bare room to move to, and a few words more.
pub(super) fn parse_freely(line: &str) -> Result<Command, String> {
    let lowered = line.to_lowercase();
    match words(&lowered).collect::<Vec<_>>()[..] {
        ["par"] => Ok(Command::Par),
        ["shop" | "buy"] => Ok(Command::Shop),
        ["buy", .., name] => {
            let ware = Ware::ALL.into_iter().find(|ware| ware.name() == name);
            ware.map(Command::Buy)
                .ok_or_else(|| format!("{} is not for sale. Type shop.", quoted(name)))
        }
        [word] if parse_room(word).is_ok() => parse_room(word).map(Command::Travel),
        _ => parse(line),
    }
}

pub(super) fn parse(line: &str) -> Result<Command, String> {
    let line = line.trim_start_matches('\u{feff}').trim();
    let verb_end = line.find(|c: char| c.is_ascii_digit() || c.is_whitespace());
    let (verb, rest) = line.split_at(verb_end.unwrap_or(line.len()));
    let rooms = || -> Result<Vec<Room>, String> {
        let rooms = words(rest).map(parse_room).collect::<Result<_, _>>();
        rooms.map_err(|problem| format!("{problem}."))
    };
    let command = match verb.to_lowercase().as_str() {
        "m" | "move" | "go" => {
            return match rooms()?[..] {
                [room] => Ok(Command::Move(room)),
                _ => Err("Name one room to move to, as in: m 5".to_owned()),
            };
        }
        "s" | "shoot" => return rooms().map(Command::Shoot),
        "mark" => return parse_mark(rest),
        "unmark" => return parse_mark(&format!("{rest} none")),
        "h" | "hint" | "hints" => Command::Hint,
        "map" => Command::Map,
        "?" | "help" => Command::Help,
        "r" | "replay" => Command::Replay,
        "n" | "new" => Command::New,
        "q" | "quit" | "exit" => Command::Quit,
        "" => return Err(USAGE.to_owned()),
        _ => return Err(format!("{} is not a command. {USAGE}", quoted(verb))),
    };
    if rest.is_empty() {
        Ok(command)
    } else {
        Err(format!("{} takes no room. {USAGE}", quoted(verb)))
    }
}

/// Rooms and one mark, in any order. A mark's first letter will do.
fn parse_mark(text: &str) -> Result<Command, String> {
    let usage = "Name rooms, and wumpus, pit, bats, safe or none, as in: mark 7 pit";
    let text = text.to_lowercase();
    let is_room = |word: &&str| word.starts_with(|sign: char| sign.is_ascii_digit());
    let (rooms, names): (Vec<_>, Vec<_>) = words(&text).partition(is_room);
    let rooms = rooms
        .into_iter()
        .map(parse_room)
        .collect::<Result<Vec<_>, _>>();
    let rooms = rooms.map_err(|problem| format!("{problem}."))?;
    match names[..] {
        _ if rooms.is_empty() => Err(usage.to_owned()),
        ["none" | "n" | "clear"] => Ok(Command::Mark(rooms, None)),
        [name] => {
            let stem = name.strip_suffix('s').filter(|stem| !stem.is_empty());
            let is_meant = |mark: &Mark| mark.name().starts_with(stem.unwrap_or(name));
            let mark = Mark::ALL.into_iter().find(is_meant);
            mark.map(|mark| Command::Mark(rooms, Some(mark)))
                .ok_or_else(|| format!("{} is not a mark. {usage}", quoted(name)))
        }
        _ => Err(usage.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_read_alike_however_they_are_typed() {
        for line in ["m 5", "M5", "  Move   5 \r\n", "\u{feff}go room 5"] {
            assert_eq!(parse(line), Ok(Command::Move(Room(5))), "{line}");
        }
        for line in ["s 2 3", "S 2,3", "shoot 2 -> 3"] {
            assert_eq!(
                parse(line),
                Ok(Command::Shoot(vec![Room(2), Room(3)])),
                "{line}"
            );
        }
    }

    #[test]
    fn marks_read_alike_however_they_are_typed() {
        let pit = || Ok(Command::Mark(vec![Room(7)], Some(Mark::ALL[1])));
        for line in [
            "mark 7 pit",
            "MARK7 P",
            "mark pits 7",
            "mark room 7: pit\r\n",
        ] {
            assert_eq!(parse(line), pit(), "{line}");
        }
        for line in ["unmark 7 8", "mark 7,8 none"] {
            assert_eq!(parse(line), Ok(Command::Mark(vec![Room(7), Room(8)], None)));
        }
        for line in [
            "mark",
            "mark 7",
            "mark pit",
            "mark 7 gold",
            "mark 7 pit bats",
        ] {
            assert!(parse(line).unwrap_err().ends_with("mark 7 pit"), "{line}");
        }
    }

    #[test]
    fn an_endless_line_is_one_mistake() {
        let typed = format!("m {}\nm 2\n", "7".repeat(100_000));
        let mut input = typed.as_bytes();
        let mut read = || read_line(&mut input).unwrap().and_then(|line| parse(&line));
        assert!(read().unwrap_err().contains("too long"));
        assert_eq!(read(), Ok(Command::Move(Room(2))));
        assert_eq!(read(), Ok(Command::Quit));
    }
}
