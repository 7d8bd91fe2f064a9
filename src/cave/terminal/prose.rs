//! The terminal game's paragraphs.

use super::{drawing, ending};
use crate::cave::expedition::Ware;
use crate::cave::wording::{list, named};
use crate::cave::{
    Ending, GLITTER, Game, Happening, Hazard, Hints, Known, Mark, Notebook, Proofs, Room, Session,
};
use crate::text::{counted, percent};

const RULES: &str = "\
A wumpus sleeps somewhere in this cave. Shoot it before it eats you.
Two rooms have pits, and in two live bats that will carry you anywhere.
You sense each hazard from one tunnel away, but not which tunnel.
";
const CLASSIC_RULES: &str =
    "Your five crooked arrows fly up to five rooms each. A miss wakes the wumpus.\n";
const FAIR_RULES: &str = "\
Your one crooked arrow flies up to five rooms. This hunt never needs a guess.
New here? --expedition teaches. Also: --fair expert, --daily and --classic.
";

const COMMANDS: &str = "
  5           walk to room 5, by rooms that you have visited if it is far
  s 5 4 3     shoot through rooms 5, 4 and 3
  mark 7 pit  pencil room 7: wumpus, pit, bats, safe or none
  map         the cave, your marks, and what you sensed where
  hint        Crabbot's advice and the odds, which leave you one star
  ?  q        this help; quit
";

const BOLD: &str = "1";
const RED: &str = "1;31";
const GREEN: &str = "1;32";
const YELLOW: &str = "33";

pub(super) struct Prose {
    pub colour: bool,
}

impl Prose {
    pub fn welcome(&self, session: &Session) -> String {
        format!(
            "{}\n\n{}",
            self.paint(BOLD, "HUNT THE WUMPUS"),
            self.help(session)
        )
    }

    pub fn help(&self, session: &Session) -> String {
        let is_classic = matches!(session.game(), Game::Classic(_));
        let arrows = if is_classic {
            CLASSIC_RULES
        } else {
            FAIR_RULES
        };
        format!("{RULES}{arrows}{COMMANDS}")
    }

    /// The start of a hunt, or where a saved one was left.
    pub fn opening(&self, session: &Session) -> String {
        let mut text = format!("\n{}\n", self.paint(BOLD, &session.title()));
        text.extend(session.leg().map(|leg| self.crabbot(leg.briefing)));
        if session
            .expedition()
            .is_some_and(|expedition| expedition.gold > 0)
            && session.hunt().turns().is_empty()
        {
            text.extend(self.shop(session));
        }
        text.extend(session.goal().map(|goal| goal + "\n"));
        if !session.marks().is_empty() {
            text += &self.marks(session);
        }
        text + &self.turn(session, session.hunt().journal().len() - 1)
    }

    pub fn shop(&self, session: &Session) -> Option<String> {
        let expedition = session.expedition()?;
        let line = |ware: Ware| {
            let (name, price, owned) = (ware.name(), ware.price(), expedition.owned(ware));
            format!(
                "  buy {name:<7} {price} gold  (you have {owned})  {}\n",
                ware.describe()
            )
        };
        Some(format!(
            "\nYou have {} gold.\n{}",
            expedition.gold,
            Ware::ALL.map(line).concat()
        ))
    }

    pub fn par(&self, session: &Session) -> String {
        if session.review().is_none_or(|review| review.par.is_none()) {
            return self.crabbot("I would have had to guess here, and I never guess.");
        }
        let said = session.commentary();
        said.iter()
            .map(|advice| self.crabbot(&advice.words))
            .collect()
    }

    /// After a mark, a lesson goes on.
    pub fn marked(&self, session: &Session) -> String {
        self.marks(session) + &self.lesson(session).unwrap_or_default()
    }

    fn marks(&self, session: &Session) -> String {
        let of_kind = |hazard: Hazard| {
            let rooms: Vec<_> = session
                .charted(hazard)
                .iter()
                .map(Room::to_string)
                .collect();
            let gaps = vec!["?".to_owned(); hazard.count().saturating_sub(rooms.len())];
            let rooms = [rooms, gaps].concat().join(" ");
            self.hazard(hazard, &format!("{} {rooms}", hazard.name()))
        };
        let mut kinds = Hazard::ALL.map(of_kind).to_vec();
        let safe = session
            .marks()
            .iter()
            .filter(|marked| *marked.1 == Mark::Safe);
        let safe: Vec<_> = safe.map(|(room, _)| room.to_string()).collect();
        kinds.extend((!safe.is_empty()).then(|| format!("safe {}", safe.join(" "))));
        format!("Your chart: {}.\n", kinds.join(", "))
    }

    fn lesson(&self, session: &Session) -> Option<String> {
        let advice = (session.is_lesson()).then(|| session.advice(&Hints::new(session.hunt())))?;
        let how =
            (advice.mark).map(|(hazard, room)| format!(" Type: mark {room} {}", hazard.name()));
        Some(self.crabbot(&(advice.words + &how.unwrap_or_default())))
    }

    fn crabbot(&self, words: &str) -> String {
        format!("{} {words}\n", self.paint(YELLOW, "Crabbot:"))
    }

    pub fn mistake(&self, message: &str) -> String {
        self.paint(YELLOW, message) + "\n"
    }

    /// What happened from the journal's entry `since` on, and where that leaves the player.
    pub fn turn(&self, session: &Session, since: usize) -> String {
        let hunt = session.hunt();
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
                    lines.extend(
                        hunt.glitters()
                            .then(|| format!("  {}", self.paint(YELLOW, GLITTER))),
                    );
                    if let Some(lesson) = self.lesson(session) {
                        lines.push(lesson.trim_end().to_owned());
                    } else if session.has_chalk() {
                        let proofs = Proofs::exact(&Hints::new(hunt));
                        let mut safe = hunt.map().tunnels(*room).to_vec();
                        safe.retain(|&exit| proofs.is_safe(exit));
                        lines.push(format!("  Chalked safe: {}.", named(&safe)));
                    }
                }
                Happening::Ended(outcome) => {
                    let (code, verdict) = match outcome {
                        Ending::Won => (GREEN, "You win."),
                        _ => (RED, "You lose."),
                    };
                    lines.push(self.paint(code, &format!("{} {verdict}", outcome.story())));
                    lines.push(ending::reveal(session));
                }
                _ => lines.extend(event.story()),
            }
        }
        lines.join("\n") + "\n"
    }

    /// The map, then each room that the player has been in, with what was last sensed there.
    pub fn explored(&self, session: &Session) -> String {
        let hunt = session.hunt();
        let book = Notebook::of(hunt.map(), hunt.journal());
        let mut text = drawing::draw(hunt, &book, session.marks()) + "\n     room    tunnels\n";
        for (&room, known) in &book.rooms {
            let note = match known {
                Known::Number => continue,
                Known::Holds(Hazard::Pit) => self.hazard(Hazard::Pit, "a pit is here"),
                Known::Holds(hazard) => self.hazard(*hazard, "bats live here"),
                Known::Visited {
                    warnings,
                    glitter,
                    stale,
                } => {
                    let mut names: Vec<_> =
                        warnings.iter().map(|&h| self.hazard(h, h.name())).collect();
                    names.extend(glitter.then(|| "gold".to_owned()));
                    let sensed = if names.is_empty() {
                        "quiet".to_owned()
                    } else {
                        format!("near: {}", names.join(", "))
                    };
                    sensed
                        + if *stale {
                            " (before the wumpus last woke)"
                        } else {
                            ""
                        }
                }
            };
            let [a, b, c] = hunt.map().tunnels(room);
            let you = if room == hunt.room() { "you" } else { "" };
            text += &format!("{you:>4}{room:>5}  {a:>4}{b:>5}{c:>5}   {note}\n");
        }
        for flight in &book.misses {
            text += &format!(
                "An arrow from room {} missed in {}.\n",
                flight[0],
                list(&flight[1..])
            );
        }
        text + &self.marks(session)
    }

    pub fn hints(&self, session: &Session) -> String {
        let hunt = session.hunt();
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
        text += &self.crabbot(&session.advice(&hints).words);
        if session.biscuits() > 0 {
            text += &format!(
                "You have {} left.\n",
                counted(session.biscuits(), "biscuit")
            );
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
