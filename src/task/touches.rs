//! The robot's touches of walls: how many, whether it is stuck, and what led up to the last.

use std::collections::VecDeque;

use super::Tick;
use crate::robot::parts::MAX_SENSORS;
use crate::robot::{Contact, Hull, Point, Pose, TICK_SECONDS};

/// Contacts with less than this between them are one touch, which rattles.
const RATTLE_MS: u64 = 200;
/// A robot that has come this far from where it touched has got free.
const FREE_MM: f64 = 50.0;
/// One that has not, after this long under power, is stuck. That leaves time to notice, and to back away.
const STUCK_SECONDS: f64 = 10.0;
/// If its run ends sooner, the wall is blamed after this long.
const HELD_UP_SECONDS: f64 = 1.0;
/// How lately it must have touched, for either.
const LATELY_MS: u64 = 2000;
/// A second wall that it meets more slowly than this is only part of being stuck on the first.
const CREEP_MM_PER_SECOND: f64 = 30.0;
const MEMORY_TICKS: usize = 50;

type Readings = [f64; MAX_SENSORS];

#[derive(Debug, Default)]
pub(crate) struct Touches {
    pub count: usize,
    /// The last wall that it drove into. Struggling against that one does not replace it.
    pub crash: Option<Crash>,
    /// The part of the hull at which one began in this tick.
    pub fresh_side: Option<&'static str>,
    /// Where it has been held since, and for how many seconds under power.
    pinned: Option<(Pose, f64)>,
    touched_at_ms: Option<u64>,
    is_recent: bool,
    /// In the last tick.
    contacts: Vec<Contact>,
    /// Oldest first.
    memory: VecDeque<(Pose, Readings)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Crash {
    pub ms: u64,
    /// On the wall.
    pub at: Point,
    pub pose: Pose,
    pub side: &'static str,
    pub mm_per_second: f64,
    /// At each of [`Self::SECONDS_BEFORE`].
    pub readings: [Readings; 3],
    wall: usize,
}

impl Crash {
    pub const SECONDS_BEFORE: [f64; 3] = [0.5, 0.2, 0.0];
}

/// The part of a hull that is nearest to a place.
fn side(hull: Hull, pose: Pose, at: Point) -> &'static str {
    #[rustfmt::skip]
    const SIDES: [&str; 8] = [
        "front", "front left", "left side", "back left", "back", "back right", "right side", "front right",
    ];
    let (x, y) = pose.offset(hull.ahead_mm, 0.0);
    let (sin, cos) = pose.h.to_radians().sin_cos();
    let (east, north) = (at[0] - x, at[1] - y);
    let ahead = (east * cos + north * sin) / hull.length_mm;
    let left = (north * cos - east * sin) / hull.width_mm;
    SIDES[(left.atan2(ahead).to_degrees() / 45.0)
        .round()
        .rem_euclid(8.0) as usize]
}

impl Touches {
    pub fn watch(&mut self, tick: &Tick, hull: Hull, contacts: Vec<Contact>) {
        let (pose, now_ms) = (tick.pose, tick.sensors.t_ms);
        let is_first_tick = self.memory.is_empty();
        if self.memory.len() > MEMORY_TICKS {
            self.memory.pop_front();
        }
        self.memory.push_back((pose, tick.sensors.readings));
        self.pinned
            .take_if(|(at, _)| at.distance_to(pose) > FREE_MM);
        let is_within = |ms| self.touched_at_ms.is_some_and(|then| now_ms - then <= ms);
        let is_touching = !contacts.is_empty();
        // To be set down against a wall is not to touch it.
        let is_fresh = is_touching && !is_within(RATTLE_MS) && !is_first_tick;
        self.is_recent = is_touching || is_within(LATELY_MS);
        self.count += usize::from(is_fresh);
        self.fresh_side = None;
        let is_new = |contact: &&Contact| self.contacts.iter().all(|old| old.wall != contact.wall);
        if let Some(&contact) = contacts.iter().find(is_new) {
            let crash = self.crash_at(contact, hull, now_ms);
            self.fresh_side = is_fresh.then_some(crash.side);
            let is_the_same_trouble = |last: &Crash| {
                last.pose.distance_to(pose) <= FREE_MM
                    && self.pinned.is_some()
                    && (last.wall == crash.wall || crash.mm_per_second < CREEP_MM_PER_SECOND)
            };
            if !self.crash.as_ref().is_some_and(is_the_same_trouble) {
                self.crash = Some(crash);
            }
        }
        if is_touching {
            self.touched_at_ms = Some(now_ms);
            self.pinned.get_or_insert((pose, 0.0));
        }
        self.contacts = contacts;
        if let Some((_, seconds)) = &mut self.pinned
            && tick.commands.motors != [0; 2]
        {
            *seconds += TICK_SECONDS;
        }
    }

    fn crash_at(&self, Contact { at, wall, .. }: Contact, hull: Hull, ms: u64) -> Crash {
        let ago = |ticks: usize| &self.memory[(self.memory.len() - 1).saturating_sub(ticks)];
        Crash {
            ms,
            at,
            pose: ago(0).0,
            side: side(hull, ago(0).0, at),
            wall,
            // The wall has slowed the last tick.
            mm_per_second: ago(1).0.distance_to(ago(2).0) / TICK_SECONDS,
            readings: Crash::SECONDS_BEFORE
                .map(|seconds| ago((seconds / TICK_SECONDS).round() as usize).1),
        }
    }

    fn has_been_pinned_for(&self, least: f64) -> bool {
        self.is_recent && self.pinned.is_some_and(|(_, seconds)| seconds >= least)
    }

    pub fn is_stuck(&self) -> bool {
        self.has_been_pinned_for(STUCK_SECONDS)
    }

    /// Whether a wall has held it up, if its run ends now.
    pub(super) fn is_to_blame(&self) -> bool {
        self.has_been_pinned_for(HELD_UP_SECONDS)
    }
}
