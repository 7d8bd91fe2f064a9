//! Named values to a sample, through the profile. Every dialect ends here.

use rustc_hash::FxHashMap;

use super::number;
use super::seconds::BareClock;
use crate::arena::Direction;
use crate::telemetry::{Field, Profile, Sample, unit};
use crate::text::UNREADABLE;

/// Further names are ignored, so that plots and tables stay bounded.
const MAX_EXTRA_NAMES: usize = 256;
pub(super) const MAX_NAME_BYTES: usize = 64;
const MAX_UNREAD_UNITS: usize = 8;
const MAX_UNITS: usize = 32;

/// What the robot has shown of its way of printing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Seen {
    /// The names that have no meaning, as the robot spells them.
    pub names: Vec<String>,
    /// The names under which the profile has given what was printed as something else.
    pub given: Vec<String>,
    /// Names, each with the unit that first stood beside it.
    pub units: Vec<(String, String)>,
    pub unread_units: Vec<UnreadUnit>,
    /// It has named `shoot`, if only to say "not now".
    pub names_shoot: bool,
    /// A value, a name or a unit had bytes that are not UTF-8.
    pub lost_to_encoding: bool,
    /// `t` has no unit, and is taken to be in seconds.
    pub counts_seconds: bool,
    /// What has been added to every `t`, to run on from those that were read before that was known.
    pub clock_offset_ms: f64,
}

/// A field's values were dropped, because their unit is unknown or is not one for that field.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct UnreadUnit {
    pub field: String,
    pub unit: String,
}

/// What this robot's names mean.
#[derive(Default)]
pub(super) struct Vocabulary {
    profile: Profile,
    /// For each of the profile's rules, whether its source has been printed yet.
    in_use: Vec<bool>,
    /// For each rule that is `per_sample`, the sum so far.
    sums: Vec<f64>,
    /// Each in lower case, with its spelling until a sample that is believed has had it.
    extra_names: FxHashMap<String, Option<String>>,
    /// The `xy` series that gives the pose.
    position: Option<String>,
    has_had_known: bool,
    /// Until something states the unit of `t`.
    bare_clock: Option<BareClock>,
    pub seen: Seen,
}

impl Vocabulary {
    pub fn new(profile: Profile) -> Self {
        let is_stated = (profile.rules.iter()).any(|rule| rule.name == "t" && rule.states_unit());
        Self {
            bare_clock: (!is_stated).then(BareClock::default),
            in_use: vec![false; profile.rules.len()],
            sums: vec![0.0; profile.rules.len()],
            profile,
            ..Self::default()
        }
    }

    /// Takes note of a sample that is believed, and turns its changes into running totals.
    pub fn accept(&mut self, sample: &mut Sample) {
        self.has_had_known = self.has_had_known || sample.has_any_field();
        for (name, _) in &sample.extra {
            if let Some(spelling) = self.extra_names.get_mut(name).and_then(Option::take) {
                self.seen.lost_to_encoding |= spelling.contains(UNREADABLE);
                self.seen.names.push(spelling);
            }
        }
        let rules = self.profile.rules.iter().zip(&mut self.sums);
        for (rule, sum) in rules.filter(|(rule, _)| rule.adjustment.per_sample == Some(true)) {
            if let Some(value) = sample.named_mut(&rule.name) {
                *sum = (*sum + *value).clamp(-1e15, 1e15);
                *value = *sum;
            }
        }
        if let Some((clock, t)) = self.bare_clock.as_mut().zip(sample.get(Field::T)) {
            sample.set(Field::T, clock.ms_of(t));
            self.seen.counts_seconds = clock.is_in_seconds();
            self.seen.clock_offset_ms = clock.offset_ms;
        }
    }
}

/// The points of a line that holds a series.
#[derive(Default)]
pub(super) struct Points {
    pub series: String,
    pub samples: Vec<Sample>,
}

/// Gathers the values of one line.
pub(super) struct Fields<'a> {
    vocabulary: &'a mut Vocabulary,
    sample: &'a mut Sample,
    points: &'a mut Points,
    /// One bit for each field that has been named, and for each that a pattern gave.
    named: u32,
    matched: u32,
    matching: bool,
    /// Whether there is anything for `discard` to undo.
    is_touched: bool,
    pub dropped: u64,
}

impl<'a> Fields<'a> {
    #[inline]
    pub fn new(
        vocabulary: &'a mut Vocabulary,
        sample: &'a mut Sample,
        points: &'a mut Points,
    ) -> Self {
        *sample = Sample::default();
        points.samples.clear();
        Self {
            vocabulary,
            sample,
            points,
            named: 0,
            matched: 0,
            matching: false,
            is_touched: false,
            dropped: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sample.is_empty() && self.points.samples.is_empty()
    }

    /// Ends one point of a series, so that the next may give the same names again.
    pub fn end_point(&mut self, series: &str, time: Option<f64>) {
        if let Some(time) = time.filter(|_| self.sample.get(Field::T).is_none()) {
            self.vocabulary.bare_clock = None;
            self.add_number("t", time, "");
        }
        series.clone_into(&mut self.points.series);
        let sample = std::mem::take(self.sample);
        (self.points.samples).extend((!sample.is_empty()).then_some(sample));
        self.named = 0;
    }

    /// Whether this series gives the pose, as only the first to ask may.
    pub fn claim_position(&mut self, series: &str) -> bool {
        let vocabulary = &mut *self.vocabulary;
        let is_given = (vocabulary.profile.rules.iter()).any(|r| r.name == "x" && r.from != "x");
        !is_given && vocabulary.position.get_or_insert_with(|| series.to_owned()) == series
    }

    /// Whether any earlier line gave a field that has a meaning.
    pub fn has_had_known(&self) -> bool {
        self.vocabulary.has_had_known
    }

    /// Whether the line has named a field that has a meaning.
    pub fn any_known(&self) -> bool {
        self.named != 0 || self.sample.shoot.is_some()
    }

    /// Whether `name` is one of our fields, or one that the profile reads.
    pub fn knows(&self, name: &str) -> bool {
        let mut rules = self.vocabulary.profile.rules.iter();
        Field::named(name).is_some()
            || name.eq_ignore_ascii_case("shoot")
            || rules.any(|rule| rule.from.eq_ignore_ascii_case(name))
    }

    /// The line was in another dialect after all.
    #[inline]
    pub fn discard(&mut self) {
        if std::mem::take(&mut self.is_touched) {
            (*self.sample, self.named) = (Sample::default(), 0);
            self.points.samples.clear();
        }
        self.dropped = 0;
    }

    pub fn has_match(&self, line: &str) -> bool {
        (self.vocabulary.profile.patterns.iter()).any(|pattern| pattern.is_match(line))
    }

    /// Takes the groups of every pattern that matches, and returns the rest of the line.
    pub fn take_matches(&mut self, line: &str) -> Option<String> {
        if self.vocabulary.profile.patterns.is_empty() {
            return None;
        }
        let patterns = std::mem::take(&mut self.vocabulary.profile.patterns);
        let mut rest: Option<String> = None;
        self.matching = true;
        for pattern in &patterns {
            let Some(captures) = pattern.captures(line) else {
                continue;
            };
            for name in pattern.capture_names().flatten() {
                if let Some(group) = captures.name(name) {
                    self.add(name, group.as_str().trim());
                }
            }
            let span = captures.get_match().range();
            let blanks = " ".repeat(span.len());
            (rest.get_or_insert_with(|| line.to_owned())).replace_range(span, &blanks);
        }
        self.matching = false;
        self.matched = self.named;
        self.vocabulary.profile.patterns = patterns;
        rest
    }

    /// Takes a value as written. Returns whether it was a number or a direction.
    pub fn add(&mut self, name: &str, text: &str) -> bool {
        self.add_in(name, text, "")
    }

    /// The same, where a column's heading gives a unit.
    pub fn add_in(&mut self, name: &str, text: &str, unit: &str) -> bool {
        let in_any_unit = || number::with_unit(text).filter(|_| !self.knows(name));
        if let Some((value, suffix)) = number::parse(text).or_else(in_any_unit) {
            self.add_number(name, value, if suffix.is_empty() { unit } else { suffix });
            return true;
        }
        self.is_touched = true;
        let mut rules = self.vocabulary.profile.rules.iter();
        let target = rules.find(|rule| rule.from.eq_ignore_ascii_case(name));
        let target = target.map_or(name, |rule| &rule.name);
        if target.eq_ignore_ascii_case("shoot") {
            // Robots that print it on every line have their own word for "not now".
            self.vocabulary.seen.names_shoot = true;
            self.sample.shoot = Direction::parse(text);
            return self.sample.shoot.is_some();
        }
        let field = Field::named(target);
        self.named |= field.map_or(0, |field| 1 << field as u32);
        let none_yet =
            field == Some(Field::Percept) && ["", "-", "null", "none", "None"].contains(&text);
        let is_marred = text.contains(UNREADABLE) && number::leading(text, true).is_some();
        if !none_yet && (field.is_some() || is_marred || number::is_broken(text)) {
            self.dropped += 1;
        }
        false
    }

    #[inline]
    pub fn add_number(&mut self, name: &str, value: f64, unit: &str) {
        self.is_touched = true;
        if !unit.is_empty() {
            self.note_unit(name, unit);
        }
        if !self.vocabulary.in_use.is_empty() && self.apply_rules(name, value, unit) {
            return;
        }
        if unit.is_empty() {
            self.store(name, value);
        } else if let Some(value) = self.converted(name, value, unit) {
            self.store(name, value);
        }
    }

    #[inline(never)]
    fn note_unit(&mut self, name: &str, unit: &str) {
        let units = &mut self.vocabulary.seen.units;
        if units.len() < MAX_UNITS && units.iter().all(|(known, _)| known != name) {
            units.push((name.to_owned(), unit.to_owned()));
        }
    }

    /// The value in our unit for `name`. One in a unit that we do not know is dropped, never guessed at.
    fn converted(&mut self, name: &str, value: f64, unit: &str) -> Option<f64> {
        if let Some(factor) = unit::factor(name, unit) {
            self.vocabulary
                .bare_clock
                .take_if(|_| Field::named(name) == Some(Field::T));
            return Some(value * factor);
        }
        if Field::named(name).is_none() || !unit::needs_converting(name, unit) {
            return Some(value);
        }
        let unread = UnreadUnit {
            field: name.to_lowercase(),
            unit: unit.chars().take(MAX_NAME_BYTES).collect(),
        };
        let listed = &mut self.vocabulary.seen.unread_units;
        if unit.contains(UNREADABLE) {
            self.vocabulary.seen.lost_to_encoding = true;
        } else if listed.len() < MAX_UNREAD_UNITS && !listed.contains(&unread) {
            listed.push(unread);
        }
        self.dropped += 1;
        None
    }

    /// Returns whether the profile had a say about `name`.
    #[inline(never)]
    fn apply_rules(&mut self, name: &str, value: f64, unit: &str) -> bool {
        let rules = std::mem::take(&mut self.vocabulary.profile.rules);
        let (mut used, mut shadowed) = (false, false);
        for (index, rule) in rules.iter().enumerate() {
            if rule.from.eq_ignore_ascii_case(name) {
                if !std::mem::replace(&mut self.vocabulary.in_use[index], true) {
                    self.forget(&rule.name);
                    if !rule.name.eq_ignore_ascii_case(name) {
                        self.vocabulary.seen.given.push(rule.name.clone());
                    }
                }
                let unit = if rule.states_unit() { "" } else { unit };
                if let Some(value) = self.converted(&rule.name, value, unit) {
                    self.store(&rule.name, value * rule.factor + rule.adjustment.offset);
                }
                used = true;
            } else if rule.name.eq_ignore_ascii_case(name) {
                // The robot's own `t` is something else, if the clock comes from `us`.
                shadowed = self.vocabulary.in_use[index] && !self.matching;
            }
        }
        self.vocabulary.profile.rules = rules;
        used || shadowed
    }

    fn forget(&mut self, name: &str) {
        if let Some(field) = Field::named(name) {
            self.named &= !(1 << field as u32);
            self.sample.clear(field);
        }
    }

    #[inline(always)]
    fn store(&mut self, name: &str, value: f64) {
        let Some(field) = Field::named(name) else {
            return self.store_extra(name, value);
        };
        let bit = 1 << field as u32;
        if self.named & bit != 0 {
            // Two lines ran together, or debug text names a field. Neither value can be trusted.
            if self.matched & bit == 0 && self.sample.get(field) != Some(value) {
                self.sample.clear(field);
                self.dropped += 1;
            }
            return;
        }
        self.named |= bit;
        let whole = || value == f64::from(value as i32);
        let fits = match field {
            // -1 is the usual way to say that no key has come yet.
            Field::Percept if value == -1.0 => return,
            Field::Percept => whole() && (0.0..=255.0).contains(&value),
            Field::Cx | Field::Cy => whole() && value.abs() <= 1000.0,
            Field::T | Field::L | Field::R => value.abs() < 1e15,
            _ => value.abs() < 1e9,
        };
        if fits {
            self.sample.set(field, value);
        } else {
            self.dropped += 1;
        }
    }

    #[inline(never)]
    fn store_extra(&mut self, name: &str, value: f64) {
        if name.eq_ignore_ascii_case("shoot") {
            self.vocabulary.seen.names_shoot = true;
            return;
        }
        let (spelling, name) = (name, name.to_lowercase());
        let names = &mut self.vocabulary.extra_names;
        let has_room = names.len() < MAX_EXTRA_NAMES && name.len() <= MAX_NAME_BYTES;
        let admitted = names.contains_key(&name)
            || has_room
                && names
                    .insert(name.clone(), Some(spelling.to_owned()))
                    .is_none();
        if !admitted || !value.is_finite() {
            self.dropped += 1;
        } else if self.sample.extra.iter().all(|(other, _)| *other != name) {
            self.sample.extra.push((name, value));
        }
    }
}
