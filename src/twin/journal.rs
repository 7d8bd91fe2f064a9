//! Where events go: into the stream of records, with their time, and into the summary.

use super::clock::RobotClock;
use super::summary::{Blame, Finding, Summary};
use crate::telemetry::{Event, Record};

pub(super) struct Journal {
    pub clock: RobotClock,
    pub records: Vec<Record>,
    pub summary: Summary,
    pub is_simulated: bool,
}

impl Journal {
    pub fn add(&mut self, event: Event) {
        self.add_about(self.clock.seconds(), event);
    }

    /// The decoder adds `offset_ms` to the robot's clock, and did so for all alerts but the earlier.
    pub fn take_off_the_clock(&mut self, offset_ms: f64, earlier_alerts: usize) {
        if std::mem::replace(&mut self.clock.offset_ms, offset_ms) == offset_ms {
            return;
        }
        let summary = &mut self.summary;
        for alert in summary.alerts.iter_mut().skip(earlier_alerts) {
            let is_first = summary.first_fault.as_ref() == Some(alert);
            alert.t = self.clock.robot_ms_at(alert.seconds);
            if is_first {
                summary.first_fault = Some(alert.clone());
            }
        }
    }

    /// Adds an event that only now turns out to have happened at `seconds`.
    pub fn add_about(&mut self, seconds: f64, event: Event) {
        match &event {
            Event::Entered(square) => self.summary.add_square(*square),
            Event::Alert(alert) => self.summary.add_alert(Finding {
                kind: alert.kind,
                t: self.clock.robot_ms_at(seconds),
                seconds,
                cause: Blame::of(alert.kind, self.is_simulated),
                message: alert.message.clone(),
            }),
            Event::Ended { outcome, .. } => self.summary.outcome = Some(*outcome),
            _ => {}
        }
        let t = self.clock.seconds();
        self.records.push(Record { t, event });
    }
}
