//! The terminal game, in prose for people or in JSON lines for programs.

mod command;
mod prose;

use std::io::{self, BufRead, Write};

use self::command::Command;
use super::{Hunt, TurnReport};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Prose { colour: bool },
    Json,
}

/// Plays until the player quits or the input ends. In JSON, the game's end is the last line.
pub(crate) fn play(
    mut hunt: Hunt,
    style: Style,
    mut input: impl BufRead,
    mut out: impl Write,
) -> io::Result<()> {
    let Style::Prose { colour } = style else {
        return play_json(hunt, input, out);
    };
    let prose = prose::Prose { colour };
    let mut said = prose.welcome() + &prose.turn(&hunt, 0);
    loop {
        write!(out, "{said}\n> ")?;
        out.flush()?;
        let since = hunt.journal().len();
        let over = hunt.outcome().is_some();
        let answer = match command::read(&mut input)? {
            Ok(Command::Quit) => return writeln!(out, "Farewell."),
            Ok(Command::Help) => Ok(prose.help()),
            Ok(Command::Map) => Ok(prose.explored(&hunt)),
            Ok(Command::Replay) if over => {
                hunt.replay();
                Ok(prose.turn(&hunt, 0))
            }
            Ok(Command::New) if over => {
                hunt.reshuffle();
                Ok(prose.turn(&hunt, 0))
            }
            _ if over => Err(prose::AGAIN.to_owned()),
            Ok(Command::Hint) => Ok(prose.hints(&hunt)),
            other => other
                .and_then(|command| take_turn(&mut hunt, command))
                .map(|()| prose.turn(&hunt, since)),
        };
        said = answer.unwrap_or_else(|mistake| prose.mistake(&mistake));
    }
}

fn play_json(mut hunt: Hunt, mut input: impl BufRead, mut out: impl Write) -> io::Result<()> {
    let mut status = hunt.status(0);
    loop {
        writeln!(out, "{}", serde_json::to_string(&status)?)?;
        out.flush()?;
        if status.outcome.is_some() {
            return Ok(());
        }
        let since = hunt.journal().len();
        let result = match command::read(&mut input)? {
            Ok(Command::Quit) => return Ok(()),
            other => other.and_then(|command| take_turn(&mut hunt, command)),
        };
        status = TurnReport {
            error: result.err(),
            ..hunt.status(since)
        };
    }
}

fn take_turn(hunt: &mut Hunt, command: Command) -> Result<(), String> {
    let result = match command {
        Command::Move(room) => hunt.walk(room),
        Command::Shoot(aim) => hunt.shoot(&aim),
        _ => {
            return Err(
                "Not now. Type m ROOM to move, s ROOM... to shoot, or q to quit.".to_owned(),
            );
        }
    };
    result.map_err(|refusal| refusal.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cave::Map;
    use crate::text::fuzz;

    #[test]
    fn fuzz_typed_commands() {
        let samples: [&[u8]; 2] = [
            b"m 2\nmap\ns 3 4 5\nh\nm 1\n?\n",
            b"s 2,1\nr\nshoot 20\nq\n",
        ];
        let map = Map::default();
        let hunt = || Hunt::new(map.clone(), 5, None);
        fuzz::run(&samples, |typed| {
            let mut printed = Vec::new();
            play(hunt(), Style::Prose { colour: false }, typed, &mut printed).unwrap();
            assert!(!printed.contains(&0x1b));
            printed.clear();
            play(hunt(), Style::Json, typed, &mut printed).unwrap();
            let lines = serde_json::Deserializer::from_slice(&printed).into_iter();
            let states: Vec<serde_json::Value> = lines.map(Result::unwrap).collect();
            for pair in states
                .windows(2)
                .filter(|pair| pair[1]["error"].is_string())
            {
                for key in ["room", "arrows", "warnings", "outcome"] {
                    assert_eq!(pair[0][key], pair[1][key]);
                }
            }
        });
    }
}
