//! The expedition's twelve hunts.

use crate::cave::{Grade, Manner};

pub(crate) struct Leg {
    pub title: &'static str,
    /// In Crabbot's words.
    pub briefing: &'static str,
    pub map: &'static str,
    pub(super) hazards: Hazards,
}

#[derive(Clone, Copy)]
pub(super) enum Hazards {
    /// How it is taught, the rooms as `--setup` lists them, and the gold's.
    Lesson(Manner, [u16; 6], Option<u16>),
    Dealt(Grade),
}

impl Leg {
    /// Crabbot talks the player through it, at no cost.
    pub fn is_lesson(&self) -> bool {
        matches!(self.hazards, Hazards::Lesson(..))
    }

    pub fn manner(&self) -> Manner {
        match self.hazards {
            Hazards::Lesson(manner, ..) => manner,
            Hazards::Dealt(_) => Manner::Thorough,
        }
    }
}

const fn leg(
    title: &'static str,
    map: &'static str,
    hazards: Hazards,
    briefing: &'static str,
) -> Leg {
    Leg {
        title,
        briefing,
        map,
        hazards,
    }
}

const SMELL: Hazards = Hazards::Lesson(Manner::Patient, [1, 3, 18, 19, 17, 20], None);
const CURL: Hazards = Hazards::Lesson(Manner::Patient, [1, 15, 8, 19, 4, 11], Some(2));

#[rustfmt::skip]
pub(crate) const LEGS: [Leg; 12] = [
    leg("A bad smell", "rings", SMELL,
        "I'm Crabbot, and I'll hold the lamp. A wumpus sleeps near here. We can smell it one tunnel away, but not which tunnel, so we'll sniff from two sides."),
    leg("Draughts and wings", "rings", Hazards::Lesson(Manner::Patient, [1, 11, 13, 15, 3, 8], Some(4)),
        "A draught means a pit next door, and a rustle means bats. Never guess: come round another way, and mark each hazard that we prove. A glitter means gold next door."),
    leg("The crooked shot", "rings", CURL,
        "Here there's no way round. But tunnels run in pentagons, and one arrow can curl round a pentagon through both the rooms that we suspect."),
    leg("On your own legs", "rings", Hazards::Dealt(Grade::Easy),
        "This time I speak only when asked. For the third star, mark every hazard that can be proved before you shoot. And look up: that's the rest of the cave."),
    leg("Two of each", "rings", Hazards::Lesson(Manner::Thorough, [1, 13, 3, 7, 10, 15], Some(11)),
        "There are just two pits, and two colonies of bats. When no warning shows the way on, we count. I'll talk you through this one, and we'll chart all five."),
    leg("The Möbius strip", "mobius", Hazards::Dealt(Grade::Medium),
        "A ladder with a twist in it. Two rooms can share two neighbours here, and an arrow can turn about a square."),
    leg("The string of beads", "beads", Hazards::Dealt(Grade::Medium),
        "Five beads of four rooms. One hazard can cut the string, but an arrow flies over pits and bats."),
    leg("A knot in the string", "beads", Hazards::Dealt(Grade::Hard),
        "We may never get near enough to smell this one. Where it isn't can tell us where it is."),
    leg("The torus", "torus", Hazards::Dealt(Grade::Hard),
        "Hexagons, wrapped round a ring. On the map, a tunnel that leaves by one edge comes back by the other. A curl takes all five rooms of an arrow's flight."),
    leg("The other side", "mobius", Hazards::Dealt(Grade::Expert),
        "There is no other side, of course. The last three hunts are for experts: all five hazards can be charted, but only by counting."),
    leg("Round and through", "torus", Hazards::Dealt(Grade::Expert),
        "When you're stuck, ask how few pits could make all those draughts, and where they would have to be. Then ask it of the bats."),
    leg("Yob's own cave", "yob", Hazards::Dealt(Grade::Expert),
        "The cave of 1973, by its first numbers, and the oldest wumpus of all. Five hazards, one arrow, and no guess."),
];

const CARRY_ON: &str = "We had begun this one. Let's finish it.";

/// As saves before version 3 have them. A hunt begun in one is finished as it was dealt.
#[rustfmt::skip]
pub(super) const OLD_LEGS: [Leg; 12] = [
    leg("A bad smell", "rings", SMELL, CARRY_ON),
    leg("Draughts and wings", "rings", Hazards::Lesson(Manner::Patient, [1, 17, 3, 12, 14, 19], Some(8)), CARRY_ON),
    leg("The crooked shot", "rings", CURL, CARRY_ON),
    leg("On your own legs", "rings", Hazards::Dealt(Grade::Easy), CARRY_ON),
    leg("Two of each", "rings", Hazards::Dealt(Grade::Medium), CARRY_ON),
    leg("The Möbius strip", "mobius", Hazards::Dealt(Grade::Easy), CARRY_ON),
    leg("The other side", "mobius", Hazards::Dealt(Grade::Medium), CARRY_ON),
    leg("The torus", "torus", Hazards::Dealt(Grade::Easy), CARRY_ON),
    leg("Round and through", "torus", Hazards::Dealt(Grade::Hard), CARRY_ON),
    leg("The string of beads", "beads", Hazards::Dealt(Grade::Easy), CARRY_ON),
    leg("A knot in the string", "beads", Hazards::Dealt(Grade::Hard), CARRY_ON),
    leg("Yob's own cave", "yob", Hazards::Dealt(Grade::Hard), CARRY_ON),
];
