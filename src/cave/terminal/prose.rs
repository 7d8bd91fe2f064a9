//! The terminal game's paragraphs.

use std::collections::BTreeMap;

use crate::cave::wording::list;
use crate::cave::{Ending, Happening, Hazard, Hints, Hunt};
use crate::text::percent;

pub(super) const AGAIN: &str = "Type r for the same set-up again, n for a new one, or q to quit.";

const RULES: &str = "\
A wumpus sleeps somewhere in this cave. Shoot it before it eats you.
Two rooms have pits, and in two live bats that will carry you anywhere.
You sense each hazard from one tunnel away, but not which tunnel.
Your five crooked arrows fly up to five rooms each. A miss wakes the wumpus.
";

const COMMANDS: &str = "
  m 5        move to room 5
  s 5 4 3    shoot through rooms 5, 4 and 3
  map        the rooms you have been in
  hint       the odds in each room next door, and why
  ?  q       this help; quit
";

const BOLD: &str = "1";
const RED: &str = "1;31";
const GREEN: &str = "1;32";
const YELLOW: &str = "33";

pub(super) struct Prose {
    pub colour: bool,
}

impl Prose {
    pub fn welcome(&self) -> String {
        format!("{}\n\n{}", self.paint(BOLD, "HUNT THE WUMPUS"), self.help())
    }

    pub fn help(&self) -> String {
        format!("{RULES}{COMMANDS}")
    }

    pub fn mistake(&self, message: &str) -> String {
        self.paint(YELLOW, message) + "\n"
    }

    /// What happened from the journal's entry `since` on, and where that leaves the player.
    pub fn turn(&self, hunt: &Hunt, since: usize) -> String {
        let mut lines = vec![String::new()];
        for event in &hunt.journal()[since..] {
            match event {
                Happening::Sensed(room, warnings) => {
                    lines.push(format!(
                        "{} Tunnels lead to {}. Arrows: {}.",
                        self.paint(BOLD, &format!("You are in room {room}.")),
                        list(&hunt.map().tunnels(*room)),
                        hunt.arrows()
                    ));
                    let warn = |&hazard: &Hazard| self.hazard(hazard, hazard.describe());
                    lines.extend(warnings.iter().map(|hazard| format!("  {}", warn(hazard))));
                }
                Happening::Ended(outcome) => {
                    let (code, verdict) = match outcome {
                        Ending::Won => (GREEN, "You win."),
                        _ => (RED, "You lose."),
                    };
                    lines.push(self.paint(code, &format!("{} {verdict}", outcome.story())));
                    lines.push(reveal(hunt));
                }
                _ => lines.extend(event.story()),
            }
        }
        lines.join("\n") + "\n"
    }

    /// Each room that the player has been in, with what was last sensed there.
    pub fn explored(&self, hunt: &Hunt) -> String {
        let mut notes = BTreeMap::new();
        for event in hunt.journal() {
            match event {
                Happening::Sensed(room, warnings) if warnings.is_empty() => {
                    notes.insert(*room, "quiet".to_owned());
                }
                Happening::Sensed(room, warnings) => {
                    let names: Vec<_> =
                        warnings.iter().map(|&h| self.hazard(h, h.name())).collect();
                    notes.insert(*room, format!("near: {}", names.join(", ")));
                }
                Happening::Carried { from, .. } => {
                    notes.insert(*from, self.hazard(Hazard::Bats, "bats live here"));
                }
                _ => {}
            }
        }
        let rows = notes.into_iter().map(|(room, note)| {
            let [a, b, c] = hunt.map().tunnels(room);
            let you = if room == hunt.room() { "you" } else { "" };
            format!("{you:>4}{room:>5}  {a:>4}{b:>5}{c:>5}   {note}\n")
        });
        format!("     room    tunnels\n{}", rows.collect::<String>())
    }

    pub fn hints(&self, hunt: &Hunt) -> String {
        let hints = Hints::new(hunt);
        let mut text = String::new();
        for room in hunt.map().tunnels(hunt.room()) {
            text += &format!("Room {room}\n");
            for hazard in Hazard::ALL {
                let odds = format!(
                    "{:<6} {:>4}",
                    hazard.name(),
                    percent(hints.odds(room, hazard))
                );
                text += &format!(
                    "  {}  {}\n",
                    self.hazard(hazard, &odds),
                    hints.reason(room, hazard)
                );
            }
        }
        text
    }

    fn hazard(&self, hazard: Hazard, text: &str) -> String {
        let code = match hazard {
            Hazard::Wumpus => "32",
            Hazard::Pit => "36",
            Hazard::Bats => "35",
        };
        self.paint(code, text)
    }

    fn paint(&self, code: &str, text: &str) -> String {
        if self.colour {
            format!("\x1b[{code}m{text}\x1b[0m")
        } else {
            text.to_owned()
        }
    }
}

fn reveal(hunt: &Hunt) -> String {
    let truth = hunt.truth();
    let stop = |(room, flown)| {
        if flown {
            format!("(bats) {room}")
        } else {
            format!("{room}")
        }
    };
    let route: Vec<String> = hunt.route().into_iter().map(stop).collect();
    format!(
        "\nThe wumpus was in {}, the pits in {}, and the bats in {}.\n\
         Your route: {}\nTo share this hunt: {}\n\n{AGAIN}",
        truth.wumpus,
        list(&truth.pits),
        list(&truth.bats),
        route.join(" > "),
        hunt.command_line()
    )
}
