//! Telling a key press from its echo.
//!
//! Some robots print `percept` once, when the key comes. Others print the variable on every line,
//! so that for a while on each square it still holds the last square's key, or a zero. A percept is
//! therefore held back until what follows it shows which kind it is.

use crate::arena::Percept;

/// A robot that prints other samples for this long without its percept printed it once.
const SETTLE_SECONDS: f64 = 0.6;

#[derive(Default)]
pub(in crate::twin) struct Keys {
    /// The robot has printed one percept three times on one square.
    repeats: bool,
    /// The robot has printed a percept and gone on without it, so the next need not be held.
    prints_once: bool,
    /// Its percept has changed in the middle of a square, so it shows the old key until then.
    lags: bool,
    last: Option<Percept>,
    /// The latest percept on this square, and the one before it if that was printed more than once.
    held: Option<Held>,
    steady: Option<Held>,
}

#[derive(Clone, Copy)]
struct Held {
    key: Key,
    prints: u32,
    printed_at: f64,
    given: bool,
}

#[derive(Clone, Copy)]
pub(in crate::twin) struct Key {
    pub percept: Percept,
    pub seconds: f64,
    /// It may be left over from another square, or be the variable's resting value.
    pub may_be_echo: bool,
    /// It is the last square's key again, from a robot that shows that until it is given another.
    pub left_over: bool,
    /// It differs from the percept printed before it.
    pub changed: bool,
}

impl Keys {
    /// Takes one sample's percept, or its lack of one, and gives any key that is now certain.
    pub fn hear(&mut self, percept: Option<Percept>, now: f64) -> Option<Key> {
        let Some(percept) = percept else {
            let settled = (self.held).is_some_and(|held| now - held.printed_at > SETTLE_SECONDS);
            self.prints_once |= settled;
            return (settled && !self.repeats).then(|| self.give())?;
        };
        let changed = self.last.replace(percept) != Some(percept);
        if let Some(held) = self.held.as_mut().filter(|_| !changed) {
            (held.prints, held.printed_at) = (held.prints.saturating_add(1), now);
            self.repeats |= held.prints >= 3;
            let pressed = held.prints >= 3 && held.key.changed && percept != Percept(0);
            return pressed.then(|| self.give())?;
        }
        let earlier = (!self.repeats).then(|| self.give()).flatten();
        let key = Key {
            percept,
            seconds: now,
            may_be_echo: false,
            left_over: false,
            changed,
        };
        let fresh = Held {
            key,
            prints: 1,
            printed_at: now,
            given: false,
        };
        self.steady = self.held.replace(fresh).filter(|held| held.prints > 1);
        self.lags |= self.steady.is_some();
        earlier.or_else(|| (self.prints_once && !self.repeats).then(|| self.give())?)
    }

    /// The robot is acting on what it has: it shoots, or leaves the square.
    pub fn settle(&mut self) -> Option<Key> {
        // A change at the very last moment belongs to the next square.
        if self.repeats && self.steady.is_some() && self.held.is_some_and(|held| held.prints == 1) {
            let late = std::mem::replace(&mut self.held, self.steady.take());
            self.last = self.held.or(late).map(|held| held.key.percept);
        }
        let key = self.give();
        (self.held, self.steady) = (None, None);
        key
    }

    /// The robot has stopped printing, perhaps while still waiting for its key.
    pub fn pause(&mut self) -> Option<Key> {
        self.is_waiting().then(|| self.give())?
    }

    /// Whether a pause would give a key.
    pub fn is_waiting(&self) -> bool {
        (self.held).is_some_and(|held| !held.given && (held.key.changed || !self.repeats))
    }

    /// The percept that the robot holds on this square, certain or not.
    pub fn latest(&self) -> Option<Percept> {
        self.held.map(|held| held.key.percept)
    }

    fn give(&mut self) -> Option<Key> {
        let held = self.held.as_mut().filter(|held| !held.given)?;
        held.given = true;
        let key = held.key;
        Some(Key {
            may_be_echo: self.repeats && (!key.changed || key.percept == Percept(0)),
            left_over: self.repeats && self.lags && !key.changed,
            ..key
        })
    }
}
