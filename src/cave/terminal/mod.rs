//! The terminal game, in prose for people or in JSON lines for programs.

mod command;
mod drawing;
mod ending;
mod prose;

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};

use serde::Serialize;

use self::command::Command;
use super::wording::list;
use super::{Game, Notebook, Review, Room, Session, Turn, TurnReport};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Prose { colour: bool },
    Json,
}

/// Plays until the player quits or the input ends. In JSON, the game's end is the last line.
pub(crate) fn play(
    session: &mut Session,
    style: Style,
    mut input: impl BufRead,
    mut out: impl Write,
) -> io::Result<()> {
    let Style::Prose { colour } = style else {
        return play_json(session, input, out);
    };
    let prose = prose::Prose { colour };
    let mut said = prose.welcome(session) + &prose.opening(session);
    // A shot that has been warned against, and is taken if it is typed again.
    let mut warned = None;
    loop {
        let news = session.news.take().map(|news| prose.mistake(&news));
        write!(out, "{said}{}\n> ", news.unwrap_or_default())?;
        out.flush()?;
        let since = session.hunt().journal().len();
        let over = session.hunt().outcome().is_some();
        let last_warned = warned.take();
        let answer = match command::read_line(&mut input)?
            .and_then(|line| command::parse_freely(&line))
        {
            Ok(Command::Quit) => return writeln!(out, "Farewell."),
            Ok(Command::Help) => Ok(prose.help(session)),
            Ok(Command::Map) => Ok(prose.explored(session)),
            Ok(Command::Replay) if over => {
                session.replay();
                Ok(prose.opening(session))
            }
            Ok(Command::New) if over => (session.next())
                .map(|()| prose.opening(session))
                .map_err(|error| error.to_string()),
            Ok(Command::Par) if over => Ok(prose.par(session)),
            _ if over => Err(ending::again(session).to_owned()),
            Ok(Command::Shop) => prose
                .shop(session)
                .ok_or_else(|| "There is a shop only on the expedition.".to_owned()),
            Ok(Command::Buy(ware)) => session
                .buy(ware)
                .map(|()| prose.shop(session).unwrap_or_default()),
            Ok(Command::Mark(rooms, mark)) => (session.mark(&rooms, mark))
                .map(|()| prose.marked(session))
                .map_err(|refusal| refusal.to_string()),
            Ok(Command::Travel(room)) => travel(session, room, &prose),
            Ok(Command::Hint) => {
                session.note_hint();
                Ok(prose.hints(session))
            }
            Ok(Command::Shoot(aim))
                if last_warned.as_ref() != Some(&aim) && session.hunt().may_come_home(&aim) =>
            {
                warned = Some(aim);
                Err("That arrow could fly into your own room, and kill you. Type it again if you mean it.".to_owned())
            }
            other => other
                .and_then(|command| take_turn(session, command))
                .map(|()| prose.turn(session, since)),
        };
        said = answer.unwrap_or_else(|mistake| prose.mistake(&mistake));
        if std::mem::take(&mut session.overtaken) {
            said += &prose.opening(session);
        }
    }
}

/// The 1973 game's lines have none of the later keys.
#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    status: TurnReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    hunt: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    map: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    provable: Option<usize>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    marks: BTreeMap<Room, &'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    review: Option<&'a Review>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<String>,
}

fn play_json(
    session: &mut Session,
    mut input: impl BufRead,
    mut out: impl Write,
) -> io::Result<()> {
    let mut status = session.hunt().status(0);
    let is_later = !matches!(session.game(), Game::Classic(_));
    loop {
        let line = Line {
            status,
            hunt: is_later.then(|| session.title()),
            map: is_later.then(|| session.hunt().map().name().unwrap_or("rings")),
            provable: session.provable(),
            marks: (session
                .marks()
                .iter()
                .map(|(&room, mark)| (room, mark.name())))
            .collect(),
            review: session.review().filter(|_| is_later),
            result: session.result(),
        };
        writeln!(out, "{}", serde_json::to_string(&line)?)?;
        out.flush()?;
        if line.status.outcome.is_some() {
            return Ok(());
        }
        let since = session.hunt().journal().len();
        let result = match command::read_line(&mut input)?.and_then(|line| command::parse(&line)) {
            Ok(Command::Quit) => return Ok(()),
            Ok(Command::Mark(rooms, mark)) => {
                (session.mark(&rooms, mark)).map_err(|refusal| refusal.to_string())
            }
            other => other.and_then(|command| take_turn(session, command)),
        };
        let since = match std::mem::take(&mut session.overtaken) {
            true => session.hunt().journal().len(),
            false => since,
        };
        status = TurnReport {
            error: result.err(),
            ..session.hunt().status(since)
        };
    }
}

/// Only rooms that have been visited since the wumpus last woke are passed through.
fn travel(session: &mut Session, goal: Room, prose: &prose::Prose) -> Result<String, String> {
    let (hunt, map) = (session.hunt(), session.hunt().map());
    let book = Notebook::of(map, hunt.journal());
    let way =
        (map.contains(goal)).then(|| map.route_by(hunt.room(), goal, |room| book.is_settled(room)));
    let between = match way.flatten().as_deref() {
        Some([_, between @ .., _]) => between.to_vec(),
        _ => Vec::new(),
    };
    for &room in &between {
        take_turn(session, Command::Move(room))?;
    }
    let since = session.hunt().journal().len();
    take_turn(session, Command::Move(goal))?;
    let by = (!between.is_empty()).then(|| format!("You go by {}.\n", list(&between)));
    Ok(by.unwrap_or_default() + &prose.turn(session, since))
}

fn take_turn(session: &mut Session, command: Command) -> Result<(), String> {
    let turn = match command {
        Command::Move(room) => Turn::Walk(room),
        Command::Shoot(aim) => Turn::Shoot(aim),
        _ => {
            return Err(
                "Not now. Type m ROOM to move, s ROOM... to shoot, or q to quit.".to_owned(),
            );
        }
    };
    session.take(&turn).map_err(|refusal| refusal.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cave::{Choice, Map, Memory};
    use crate::text::fuzz;

    #[test]
    fn fuzz_typed_commands() {
        let samples: [&[u8]; 2] = [
            b"m 2\nmark 3 8 pit\nunmark 8\nmap\ns 3 4 5\nh\nm 1\n?\n",
            b"s 2,1\npar\nbuy rope\n3\nr\nshoot 20\nq\n",
        ];
        let map = Map::default();
        let choice = Choice {
            game: Game::Classic(None),
            map,
            seed: Some(5),
        };
        let hunt = || Session::new(std::sync::Arc::new(Memory::default()), choice.clone()).unwrap();
        fuzz::run(&samples, |typed| {
            let mut printed = Vec::new();
            play(
                &mut hunt(),
                Style::Prose { colour: false },
                typed,
                &mut printed,
            )
            .unwrap();
            assert!(!printed.contains(&0x1b));
            printed.clear();
            play(&mut hunt(), Style::Json, typed, &mut printed).unwrap();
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
