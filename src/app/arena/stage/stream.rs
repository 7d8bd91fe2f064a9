//! The records received so far, sorted by kind so that any moment can be looked up, in bounded memory.

use std::collections::VecDeque;

use super::{Moment, Track};
use crate::arena::{Percept, Square};
use crate::robot::{Body, Pose, RobotSpec, wrap_degrees};
use crate::telemetry::{Event, Field, Outfit, PoseSource, Record, Sample, Setup};
use crate::text::printable;

const MAX_EVENTS: usize = 8_000;
const MAX_LOG_LINES: usize = 2_000;
const MAX_FIELDS: usize = 64;
/// A robot that reports rarely slides to its new place in this long.
const GLIDE_SECONDS: f64 = 0.5;
/// The trail gains a point each time the robot has moved this share of a square.
const TRAIL_STEP: f64 = 0.04;

pub(in crate::app::arena) struct Stream {
    setup: Setup,
    /// The game before the oldest event that is still held.
    opening: Moment,
    /// Everything but poses, samples and the robot's text.
    events: Vec<Record>,
    truth: Track<Body>,
    estimate: Track<Body>,
    ghost: Track<Body>,
    source: Track<PoseSource>,
    pub trail: Track<Pose>,
    /// Each pin's level, of 255.
    pub pins: Track<Vec<Option<u8>>>,
    pub log: VecDeque<LogLine>,
    pub outfit: Outfit,
    /// Every number that the robot has printed, by name.
    pub fields: Vec<(String, Track<f64>)>,
    /// The time of the newest record.
    pub end: f64,
}

/// A line that the robot printed, so many times in a row.
pub(in crate::app::arena) struct LogLine {
    pub t: f64,
    pub text: String,
    pub times: usize,
}

impl Default for Stream {
    fn default() -> Self {
        Self::new(Setup::default())
    }
}

impl Default for Moment {
    fn default() -> Self {
        Stream::default().opening
    }
}

impl Stream {
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            opening: Moment::new(setup),
            events: Vec::new(),
            truth: Track::default(),
            estimate: Track::default(),
            ghost: Track::default(),
            source: Track::default(),
            trail: Track::default(),
            pins: Track::default(),
            log: VecDeque::new(),
            outfit: Outfit::default(),
            fields: Vec::new(),
            end: 0.0,
        }
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub(super) fn opening(&self) -> &Moment {
        &self.opening
    }

    pub(super) fn push(&mut self, Record { t, event }: Record) {
        self.end = self.end.max(t);
        let t = self.end;
        match event {
            Event::Setup(setup) => {
                self.setup = *setup;
                self.opening = Moment::new(*setup);
            }
            Event::Sample(sample) => self.push_sample(t, &sample),
            Event::Outfit(outfit) => self.outfit = *outfit,
            Event::Pins(levels) => self.pins.push(t, levels),
            Event::Log(text) | Event::Printed(text) => self.push_log(t, &printable(&text)),
            Event::Truth(body) => {
                self.truth.push(t, body);
                self.extend_trail(t, body.pose);
            }
            Event::Pose { pose, source } => {
                roll_to(&mut self.estimate, t, pose, &self.setup.robot);
                if self.source.last() != Some(&source) {
                    self.source.push(t, source);
                }
                if self.truth.last().is_none() {
                    self.extend_trail(t, pose);
                }
            }
            Event::Ghost(pose) => roll_to(&mut self.ghost, t, pose, &self.setup.robot),
            event => {
                if matches!(event, Event::Sensed { percept, .. } if percept.has(Percept::BUMP)) {
                    // A bump tells of a wall only with the heading.
                    let is_measured = self.source.last() >= Some(&PoseSource::Encoders);
                    let body = (self.truth.last()).or(self.estimate.last().filter(|_| is_measured));
                    (self.events).extend(body.map(|&body| Record {
                        t,
                        event: Event::Truth(body),
                    }));
                }
                if self.events.len() >= MAX_EVENTS {
                    self.opening.fold(&self.events[..MAX_EVENTS / 4]);
                    self.events.drain(..MAX_EVENTS / 4);
                }
                self.events.push(Record { t, event });
            }
        }
    }

    fn push_log(&mut self, t: f64, text: &str) {
        match self.log.back_mut() {
            Some(last) if last.text == text => last.times += 1,
            _ => {
                if self.log.len() == MAX_LOG_LINES {
                    self.log.pop_front();
                }
                self.log.push_back(LogLine {
                    t,
                    text: text.to_owned(),
                    times: 1,
                });
            }
        }
    }

    fn push_sample(&mut self, t: f64, sample: &Sample) {
        for (name, value) in sample
            .numbers()
            .filter(|(name, _)| *name != Field::T.name())
        {
            if let Some((_, track)) = self.fields.iter_mut().find(|field| field.0 == name) {
                track.push(t, value);
            } else if self.fields.len() < MAX_FIELDS {
                let mut track = Track::default();
                track.push(t, value);
                self.fields.push((name.to_owned(), track));
            }
        }
    }

    fn extend_trail(&mut self, t: f64, pose: Pose) {
        let step_mm = TRAIL_STEP * self.setup.grid.square_mm;
        if (self.trail.last()).is_none_or(|last| last.distance_to(pose) >= step_mm) {
            self.trail.push(t, pose);
        }
    }

    /// Brings `moment` to time `t`, forwards or backwards.
    pub(super) fn fold(&self, moment: &mut Moment, t: f64) {
        let due = self.events_until(t);
        let first = self.opening.folded;
        if !(first..=first + due.len()).contains(&moment.folded) || !moment.is_for(&self.setup) {
            *moment = self.opening.clone();
        }
        moment.fold(&due[moment.folded - first..]);
    }

    pub fn events(&self) -> &[Record] {
        &self.events
    }

    pub fn events_until(&self, t: f64) -> &[Record] {
        &self.events[..self.events.partition_point(|record| record.t <= t)]
    }

    /// The true body where it is known, else the robot's best estimate, else home.
    pub fn robot_at(&self, t: f64) -> Body {
        let home = || Body {
            pose: (self.setup.grid).centre(Square::HOME, self.setup.rules.start_facing),
            ..Body::default()
        };
        (body_at(&self.truth, t).or_else(|| body_at(&self.estimate, t))).unwrap_or_else(home)
    }

    pub fn ghost_at(&self, t: f64) -> Option<Body> {
        body_at(&self.ghost, t)
    }

    /// The robot's latest estimate by `t`: when it came, what it was, and what it was worked out from.
    pub fn estimate_at(&self, t: f64) -> Option<(f64, Pose, PoseSource)> {
        let &(arrived, body) = self.estimate.until(t).last()?;
        Some((arrived, body.pose, self.source.until(t).last()?.1))
    }
}

/// Adds a pose, with the turning of the wheels that would have led to it.
fn roll_to(track: &mut Track<Body>, t: f64, pose: Pose, robot: &RobotSpec) {
    let wheel_radians = track.last().map_or([0.0; 2], |last| {
        let (sin, cos) = pose.h.to_radians().sin_cos();
        let ahead_mm = (pose.x - last.pose.x) * cos + (pose.y - last.pose.y) * sin;
        let turn_mm = wrap_degrees(pose.h - last.pose.h).to_radians() * robot.track_mm / 2.0;
        let [left, right] = last.wheel_radians;
        let radians = |mm: f64| mm * 2.0 / robot.wheel_diameter_mm;
        [
            left + radians(ahead_mm - turn_mm),
            right + radians(ahead_mm + turn_mm),
        ]
    });
    let body = Body {
        pose,
        wheel_radians,
    };
    track.push(t, body);
}

/// Slides from the last point but one to the last. Looking only back, it is as smooth live as in replay.
fn body_at(track: &Track<Body>, t: f64) -> Option<Body> {
    let &[.., (earlier, from), (arrived, to)] = track.until(t) else {
        return track.until(t).last().map(|point| point.1);
    };
    let glide = (arrived - earlier).clamp(1e-9, GLIDE_SECONDS);
    let behind = 1.0 - ((t - arrived) / glide).min(1.0);
    let between = |from: f64, to: f64| to - (to - from) * behind;
    Some(Body {
        pose: Pose {
            x: between(from.pose.x, to.pose.x),
            y: between(from.pose.y, to.pose.y),
            h: to.pose.h - wrap_degrees(to.pose.h - from.pose.h) * behind,
        },
        wheel_radians: [0, 1].map(|side| between(from.wheel_radians[side], to.wheel_radians[side])),
    })
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::arena::Direction;

    fn stream_of(events: impl IntoIterator<Item = Event>) -> Stream {
        let mut stream = Stream::default();
        for (second, event) in events.into_iter().enumerate() {
            let t = second as f64;
            stream.push(Record { t, event });
        }
        stream
    }

    fn visit(x: i32, y: i32, percept: Percept) -> [Event; 2] {
        let square = Square::new(x, y);
        [Event::Entered(square), Event::Sensed { square, percept }]
    }

    fn reported(x: f64, y: f64, h: f64) -> Event {
        Event::Pose {
            pose: Pose { x, y, h },
            source: PoseSource::Reported,
        }
    }

    /// Stench at (0,1) but not at (1,0) puts the wumpus at (0,2).
    fn hunt() -> Vec<Event> {
        let nothing = Percept::default();
        let mut events = [
            visit(0, 0, nothing),
            visit(1, 0, nothing),
            visit(0, 0, nothing),
            visit(0, 1, Percept::STENCH),
        ]
        .concat();
        events.push(Event::Shot {
            from: Square::new(0, 1),
            direction: Direction::North,
            killed: None,
        });
        events
    }

    #[test]
    fn without_a_board_the_wumpus_appears_once_it_is_proved() {
        let stream = stream_of(hunt());
        let mut moment = Moment::default();
        stream.fold(&mut moment, 6.0);
        assert_eq!(moment.proved.wumpus, None);
        stream.fold(&mut moment, 8.0);
        assert_eq!(moment.proved.wumpus, Some(Square::new(0, 2)));
        assert!(moment.shot.unwrap().killed);
    }

    #[test]
    fn scrubbing_to_a_moment_equals_playing_up_to_it() {
        let stream = stream_of([hunt(), vec![Event::Reboot], hunt()].concat());
        let facts = |moment: &Moment| {
            let known = (
                moment.seen.knowledge.visited(),
                moment.seen.percepts.clone(),
            );
            (known, moment.proved, moment.square(), moment.shot)
        };
        let mut played = Moment::default();
        let mut play = |second: i32| {
            stream.fold(&mut played, f64::from(second));
            facts(&played)
        };
        let expected: Vec<_> = (0..20).map(&mut play).collect();
        assert_eq!(expected[9], facts(&Moment::default()), "a reboot forgets");

        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..100 {
            let second = rng.random_range(0..20);
            assert_eq!(play(second), expected[second as usize]);
        }
    }

    #[test]
    fn a_flood_is_bounded_and_early_knowledge_survives_it() {
        let flood = (0..3 * MAX_EVENTS).flat_map(|index| {
            let mut sample = Sample::default();
            sample.set_named(&format!("field{index}"), 1.0);
            [
                Event::Reason("why".into()),
                Event::Log(format!("line {index}")),
                Event::Sample(Box::new(sample)),
            ]
        });
        let stream = stream_of(hunt().into_iter().chain(flood));
        assert!(stream.events.len() <= MAX_EVENTS);
        assert_eq!(
            (stream.log.len(), stream.fields.len()),
            (MAX_LOG_LINES, MAX_FIELDS)
        );
        let mut moment = Moment::default();
        stream.fold(&mut moment, stream.end);
        assert_eq!(moment.proved.wumpus, Some(Square::new(0, 2)));
    }

    #[test]
    fn wheels_turn_once_for_each_circumference_driven() {
        let circumference = RobotSpec::default().wheel_diameter_mm * TAU / 2.0;
        let stream = stream_of([reported(0.0, 0.0, 90.0), reported(0.0, circumference, 90.0)]);
        for radians in stream.robot_at(9.0).wheel_radians {
            assert!((radians - TAU).abs() < 1e-9);
        }
    }

    #[test]
    fn a_turn_through_west_goes_the_short_way() {
        let stream = stream_of([reported(0.0, 0.0, 170.0), reported(0.0, 0.0, -170.0)]);
        let midway = stream.robot_at(1.0 + GLIDE_SECONDS / 2.0).pose.h;
        assert_eq!(wrap_degrees(midway), 180.0);
    }
}
