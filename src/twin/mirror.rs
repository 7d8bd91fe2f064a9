//! Bytes and notices in, records and a summary out. The same input always gives the same output.

use std::time::Duration;

use super::audit::LinkWatch;
use super::intake::Intake;
use super::robot::Robot;
use super::{KeyPrompt, LinkState, Summary};
use crate::telemetry::{
    Decoder, Event, Input, Naming, Notice, Origin, Preamble, Profile, Reading, Record, UnreadUnit,
};
use crate::text::quoted;

/// A robot that is quiet for this long is taken to have printed its last percept once.
const PAUSE_SECONDS: f64 = 1.2;

/// Which records to make. Leaving out the frequent ones makes a capture quick to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    /// No samples, poses or ghosts.
    Events,
    Poses,
    Everything,
}

pub(crate) struct Mirror {
    preamble: Preamble,
    decoder: Decoder,
    intake: Intake,
    robot: Robot,
    pub link: LinkWatch,
    /// When the pose last changed, by the computer's clock.
    pub posed: Option<f64>,
    /// Lines that were lost while the baud rate was being found, which count for nothing.
    discounted: u64,
}

impl Mirror {
    pub fn new(preamble: &Preamble, detail: Detail) -> Self {
        let mut decoder = Decoder::new(preamble.profile.with_columns(preamble.columns.as_ref()));
        // A pipe may carry a file. A port takes this back as it is joined.
        if matches!(preamble.origin, Origin::Capture | Origin::Stream) {
            decoder.honour_byte_order_mark();
        }
        Self {
            preamble: preamble.clone(),
            intake: Intake::default(),
            decoder,
            robot: Robot::new(preamble, detail),
            link: LinkWatch::new(preamble.origin == Origin::Capture),
            posed: None,
            discounted: 0,
        }
    }

    /// Takes what arrived `at` this long after the start.
    pub fn feed(&mut self, at: Duration, input: &Input) {
        let (now, mut alerts) = (at.as_secs_f64(), Vec::new());
        // A page may sleep through a gap, and the first recordings marked none.
        if matches!(input, Input::Notice(Notice::Reconnected { .. })) && self.is_overdue(now) {
            self.feed(at, &Input::Notice(Notice::Silence));
        }
        let arrival_ms = (self.preamble.origin != Origin::Capture).then_some(now * 1e3);
        let (robot, before) = (&mut self.robot, self.decoder.counts());
        let (poses, alerts_before) = (robot.poses, robot.journal.summary.alerts.len());
        let mut read = |reading: Reading| self.intake.read(reading, arrival_ms, robot);
        match input {
            Input::Bytes(bytes) => {
                self.decoder.push(bytes, &mut read);
                if self.decoder.seen().names_shoot {
                    self.robot.squares.expect_shots(&mut self.robot.journal);
                }
                self.link.hear(now, self.decoder.noise_bytes(), &mut alerts);
                let after = self.decoder.counts();
                if self.link.is_searching() && after.samples == 0 && self.decoder.noise_bytes() > 0
                {
                    self.discounted += after.rejected - before.rejected;
                }
            }
            Input::Notice(notice) => {
                if *notice == Notice::Exhausted {
                    self.decoder.finish(&mut read);
                }
                if ends_the_wait(notice) {
                    self.decoder.flush(&mut read);
                    self.intake.flush(&mut self.robot);
                }
                self.note(notice);
                (self.link).note(now, notice, self.decoder.noise_bytes(), &mut alerts);
            }
        }
        if self.robot.poses != poses {
            self.posed = Some(now);
        }
        for event in alerts {
            self.robot.journal.add(event);
        }
        let (counts, summary) = (self.decoder.counts(), &mut self.robot.journal.summary);
        summary.lines = counts.lines.saturating_sub(self.discounted);
        summary.rejected = counts.rejected - self.discounted + self.robot.rejected;
        summary.samples = counts.samples;
        summary.reconnects = self.link.reconnects;
        self.take_what_was_seen();
        let offset_ms = self.decoder.seen().clock_offset_ms;
        self.robot
            .journal
            .take_off_the_clock(offset_ms, alerts_before);
    }

    fn take_what_was_seen(&mut self) {
        let (seen, summary) = (self.decoder.seen(), &mut self.robot.journal.summary);
        if summary.namings.len() != seen.names.len() {
            summary.namings = Naming::guess(&seen.names, &summary.evidence.printed());
        }
        for name in &seen.given {
            if !summary.given.contains(name) {
                summary.given.push(name.clone());
            }
        }
        if summary.units != seen.units {
            summary.units.clone_from(&seen.units);
        }
        if seen.lost_to_encoding || self.link.is_in_a_files_noise() {
            // On a live link, one such byte is more likely a glitch.
            let is_file = self.preamble.origin == Origin::Capture;
            summary.add_note("encoding", is_file, || {
                "Some of it is not UTF-8 text, and could not be read. Save or print it as UTF-8.".into()
            });
        }
        match seen.counts_seconds {
            true => summary.add_note("seconds", false, || {
                "`t` rises by fractions, so it was read as seconds.".into()
            }),
            false => summary.drop_note("seconds"),
        }
        for UnreadUnit { field, unit } in &seen.unread_units {
            summary.add_note(field, true, || {
                format!(
                    "`{field}` was left out, since {} is no unit that is known for it. Give its worth in a \
                     profile, as in `{field} = {{ scale = 2.5 }}`.",
                    quoted(unit, 30)
                )
            });
        }
    }

    /// Passes on what a simulator recorded beside the robot's lines.
    pub fn feed_simulated(&mut self, event: Event) {
        self.robot.witness(event);
    }

    /// The notice that the silence up to `at` calls for, if any.
    pub fn due(&self, at: Duration) -> Option<Notice> {
        let now = at.as_secs_f64();
        let paused = (self.link.heard).is_some_and(|heard| now - heard > PAUSE_SECONDS);
        let is_waiting = self.decoder.is_waiting() || self.intake.is_waiting();
        if paused && (is_waiting || self.robot.squares.holds_a_percept()) {
            return Some(Notice::Pause);
        }
        self.is_overdue(now).then_some(Notice::Silence)
    }

    fn is_overdue(&self, now: f64) -> bool {
        !self.robot.is_done && self.link.is_overdue(now, self.robot.prints_only_squares())
    }

    pub fn profile(&self) -> &Profile {
        &self.preamble.profile
    }

    pub fn records(&mut self) -> &mut Vec<Record> {
        &mut self.robot.journal.records
    }

    pub fn summary(&self) -> &Summary {
        &self.robot.journal.summary
    }

    pub fn seconds(&self) -> f64 {
        self.robot.journal.clock.seconds()
    }

    pub fn robot_ms_at(&self, seconds: f64) -> f64 {
        self.robot.journal.clock.robot_ms_at(seconds)
    }

    pub fn key(&self) -> Option<KeyPrompt> {
        self.robot.squares.key()
    }

    pub fn frame_start(&self) -> bool {
        self.robot.frame_start()
    }

    pub fn has_ended(&self) -> bool {
        self.link.state == LinkState::Ended
    }

    fn note(&mut self, notice: &Notice) {
        match *notice {
            Notice::Joined => self.decoder.cut(),
            Notice::Lost => {
                self.decoder.cut();
                self.robot.lose_touch();
            }
            Notice::Released => {
                self.decoder.cut();
                self.decoder.forget_checksums();
                self.robot.lose_touch();
            }
            Notice::Pause => self.robot.squares.pause(&mut self.robot.journal),
            Notice::Silence => self.robot.fall_silent(),
            Notice::Home => self.robot.put_at_home(),
            Notice::Frame { start } => self.robot.set_frame_start(start),
            Notice::Profile { ref text } => {
                if let Ok(profile) = Profile::parse(text) {
                    self.decoder.set_profile(profile.clone());
                    self.preamble.profile = profile;
                    self.robot.change_profile(&self.preamble);
                    self.robot.journal.summary.namings.clear();
                }
            }
            Notice::KeySent { key } => {
                (self.robot.journal).add(Event::Log(format!("[sent ir:{key}]")));
            }
            Notice::Stopped | Notice::Cut => {
                self.robot.journal.summary.was_cut = *notice == Notice::Cut;
                self.decoder.cut();
                self.robot.finish();
            }
            _ => {}
        }
    }
}

/// Whether the lines that would settle a doubt are not going to come.
fn ends_the_wait(notice: &Notice) -> bool {
    use Notice::{Cut, Frame, Home, Lost, Pause, Profile, Released, Silence, Stopped};
    matches!(
        notice,
        Pause | Silence | Lost | Released | Cut | Stopped | Home | Frame { .. } | Profile { .. }
    )
}
