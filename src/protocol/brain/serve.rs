//! An agent speaking the brain protocol on any reader and writer.

use std::io::{self, BufRead, BufWriter, ErrorKind, Read, Write};

use super::line::Line;
use crate::arena::{Action, Direction, Percept};
use crate::mind::{Agent, Order};
use crate::protocol::quoted_line;

/// How an agent speaks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Manner {
    /// Say `n` and `kill n` instead of turns, having started off facing this way.
    pub compass_from: Option<Direction>,
    /// The answer to its first question, which is then not asked. It plays only one game.
    pub start_percept: Option<Percept>,
    pub explains: bool,
}

pub(crate) fn serve_on(
    mut input: impl BufRead,
    output: impl Write,
    manner: Manner,
    mut new_agent: impl FnMut() -> Box<dyn Agent>,
) -> io::Result<()> {
    // Flushed only before waiting, so that a run of moves is one write.
    let mut output = BufWriter::new(output);
    while play_one(new_agent().as_mut(), &mut input, &mut output, manner)?
        && manner.start_percept.is_none()
    {
        writeln!(output, "{}", Line::Again)?;
    }
    output.flush()
}

/// Returns false if the input ended first.
fn play_one(
    agent: &mut dyn Agent,
    input: &mut impl BufRead,
    output: &mut impl Write,
    mut manner: Manner,
) -> io::Result<bool> {
    loop {
        let decision = agent.decide();
        for reason in decision.reasons.iter().filter(|_| manner.explains) {
            for line in reason.lines() {
                writeln!(output, "{}", Line::Note(line))?;
            }
        }
        match (decision.order, &mut manner.compass_from) {
            (Order::Sense, _) => match manner.start_percept.take() {
                Some(percept) => agent.perceive(percept),
                None => {
                    writeln!(output, "{}", Line::Ask)?;
                    output.flush()?;
                    let Some(percept) = read_percept(input)? else {
                        return Ok(false);
                    };
                    agent.perceive(percept);
                }
            },
            (Order::Act(turn @ (Action::Left | Action::Right)), Some(facing)) => {
                *facing = facing.after(turn);
            }
            (Order::Act(action @ (Action::Forward | Action::Shoot)), Some(facing)) => {
                writeln!(output, "{}", Line::Toward(*facing, action))?;
            }
            (Order::Act(action), _) => writeln!(output, "{}", Line::Act(action))?,
            (Order::Stop, _) => return Ok(true),
            (Order::Fault(message), _) => return Err(io::Error::other(message)),
        }
    }
}

fn read_percept(input: &mut impl BufRead) -> io::Result<Option<Percept>> {
    const LONGEST_ANSWER: u64 = 256;
    loop {
        let mut bytes = Vec::new();
        if input.take(LONGEST_ANSWER).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}').trim();
        match text.parse() {
            Ok(number @ 0..64) => return Ok(Some(Percept(number))),
            _ if text.is_empty() => {}
            _ => {
                let message = format!(
                    "{} is not a percept; answer `input:` with one whole number from 0 to 63",
                    quoted_line(text)
                );
                return Err(io::Error::new(ErrorKind::InvalidData, message));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::{Rules, Size};
    use crate::mind::AgentKind;
    use crate::text::fuzz;

    /// Whatever it is told, true or not, an agent keeps to the protocol and comes to an end.
    #[test]
    fn fuzz_answers_to_agents() {
        let samples = [
            "0\n2\n1\n4\n8\n",
            "2\n0\n0\n4\n5\n1\n3\n",
            "0\n0\n2\n34\n16\n1\n1\n9\n",
        ];
        let size = Size {
            columns: 3,
            rows: 3,
        };
        fuzz::run(&samples.map(str::as_bytes), |bytes| {
            for rules in [Rules::CRABBOT, Rules::AIMA] {
                let kind = AgentKind::ALL[bytes.len() % 3];
                let manner = Manner {
                    compass_from: Some(rules.start_facing),
                    start_percept: None,
                    explains: true,
                };
                let mut output = Vec::new();
                let ending = serve_on(bytes, &mut output, manner, || kind.create(rules, size));
                assert!(
                    ending.is_ok()
                        || ending.is_err_and(|error| error.kind() == ErrorKind::InvalidData)
                );
                assert!(
                    String::from_utf8(output)
                        .unwrap()
                        .lines()
                        .all(|line| Line::parse(line).is_some())
                );
            }
        });
    }
}
