//! Which of the audit's checks a stream allows, so that "nothing went wrong" is said only of those.

use serde::Serialize;

use crate::telemetry::{Field, Sample};

crate::text::vocabulary! {
    pub(crate) enum Check {
        Edge = "edge" "staying on the board",
        Moves = "moves" "safe moves",
        Loops = "loops" "loops",
        Percepts = "percepts" "percepts that agree",
        Keys = "keys" "the right keys",
        Motion = "motion" "stalls and drift",
        Reboots = "reboots" "reboots",
        Link = "link" "silences",
    }
}

/// What the audit has had to go on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Evidence {
    printed: [bool; Field::ALL.len()],
    pub(super) has_board: bool,
    pub(super) has_size: bool,
    /// It is a simulated course, room or maze.
    pub(super) has_other_task: bool,
    pub(super) is_live: bool,
    /// The robot's square has been known, not guessed.
    pub(super) has_square: bool,
    /// Its first square was off the board, and whether any has been on it.
    pub(super) began_off_board: bool,
    pub(super) was_on_board: bool,
    /// Its wheels have been compared with the ghost's.
    pub(super) has_motion: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Coverage {
    pub check: Check,
    pub ran: bool,
    /// What it lacked.
    pub needs: Option<&'static str>,
}

impl Evidence {
    pub(super) fn note(&mut self, sample: &Sample) {
        for field in Field::ALL {
            self.printed[field as usize] |= sample.get(field).is_some();
        }
    }

    pub fn printed(&self) -> Vec<Field> {
        Field::ALL
            .into_iter()
            .filter(|&field| self.has(field))
            .collect()
    }

    /// A capture has no silences, so that check is left out for one.
    pub fn coverage(&self) -> Vec<Coverage> {
        let checks = Check::ALL
            .into_iter()
            .filter(|&check| check != Check::Link || self.is_live);
        let cover = |check| {
            let needs = self.lack(check);
            Coverage {
                check,
                ran: needs.is_none(),
                needs,
            }
        };
        checks.map(cover).collect()
    }

    /// Otherwise the robot may be on an open floor, where there is no edge to fall off.
    pub(super) fn shows_a_board(&self) -> bool {
        self.has_board || self.has_size || self.has(Field::Percept) || self.has(Field::Cx)
    }

    fn has(&self, field: Field) -> bool {
        self.printed[field as usize]
    }

    fn lack(&self, check: Check) -> Option<&'static str> {
        let has = |field| self.has(field);
        let square = match self.has_other_task {
            true => (false, "a task on a board"),
            false => (self.has_square, "a pose: x and y, l and r, or cx and cy"),
        };
        let on_board = (self.was_on_board, "a start on the board");
        let percept = (has(Field::Percept), "percept");
        let is_measured = has(Field::X) && has(Field::Y)
            || has(Field::L) && has(Field::R)
            || has(Field::Lrpm) && has(Field::Rrpm);
        let needs: &[(bool, &str)] = match check {
            // With no board to go by, the arena may be larger than we take it to be.
            Check::Edge => &[
                square,
                (
                    self.shows_a_board(),
                    "a sign of a board: --board, --size, percept, or cx and cy",
                ),
                (self.has_board || !self.began_off_board, on_board.1),
            ],
            Check::Moves | Check::Percepts => &[square, on_board, percept],
            Check::Loops => &[
                square,
                on_board,
                (percept.0 || self.has_board || has(Field::Cx), percept.1),
            ],
            Check::Keys => &[square, on_board, percept, (self.has_board, "--board")],
            Check::Motion => &[
                (has(Field::Ml) || has(Field::Mr), "ml and mr"),
                (self.has_motion || is_measured, "l and r, or x and y"),
                (self.has_motion, "t, and a sample every second"),
            ],
            Check::Reboots => &[(has(Field::T), "t")],
            Check::Link => &[],
        };
        needs.iter().find(|(met, _)| !met).map(|&(_, need)| need)
    }
}
