//! What a run came to, led by the first thing that went wrong.

use std::fmt;

use serde::Serialize;

use crate::arena::Square;
use crate::robot::Pose;
use crate::telemetry::{AlertKind, PoseSource};

// The lists stop growing here, so that a run of any length fits in memory.
const MAX_SQUARES: usize = 100_000;
const MAX_ALERTS: usize = 1000;

/// `Display` gives it for a person, and `Serialize` for `--json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Summary {
    /// The first alert about the robot, or failing that about the link.
    pub first_fault: Option<Finding>,
    pub lines: u64,
    pub samples: u64,
    pub rejected: u64,
    pub reboots: u64,
    pub reconnects: u64,
    pub robot_seconds: f64,
    pub squares: Vec<Square>,
    pub pose: Option<Estimate>,
    pub alerts: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Estimate {
    #[serde(flatten)]
    pub pose: Pose,
    pub source: PoseSource,
}

/// An alert, with its time and what is to blame.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Finding {
    pub kind: AlertKind,
    /// The robot's clock in ms, carried on through wraps and reboots.
    pub t: f64,
    /// Since the stream began, as in a record.
    pub seconds: f64,
    pub cause: Blame,
    pub message: String,
}

crate::text::vocabulary! {
    pub(crate) enum Blame {
        Logic = "logic" "logic",
        Motion = "motion" "motion",
        WrongKey = "wrong_key" "a wrong key",
        Link = "link" "the link",
    }
}

impl Blame {
    pub fn of(kind: AlertKind) -> Self {
        match kind {
            AlertKind::UnsafeMove | AlertKind::Loop => Self::Logic,
            AlertKind::Drift | AlertKind::Stall => Self::Motion,
            AlertKind::Contradiction | AlertKind::WrongPercept => Self::WrongKey,
            AlertKind::Stale | AlertKind::Baud => Self::Link,
        }
    }
}

impl Summary {
    /// One sentence: the first thing that went wrong, and what kind of fault it was.
    pub fn headline(&self) -> String {
        match &self.first_fault {
            Some(fault) => format!(
                "The first thing to go wrong was {}, at {:.1} s. {}",
                fault.cause.describe(),
                fault.seconds,
                fault.message
            ),
            None if self.samples == 0 => {
                "No samples were read. Print lines such as `t:1200 x:10 y:25 h:90`, or describe \
                 the robot's own prints with --profile."
                    .to_owned()
            }
            None => "Nothing went wrong.".to_owned(),
        }
    }

    pub(super) fn add_square(&mut self, square: Square) {
        if self.squares.last() != Some(&square) && self.squares.len() < MAX_SQUARES {
            self.squares.push(square);
        }
    }

    pub(super) fn add_alert(&mut self, finding: Finding) {
        let outranks = |first: &Finding| first.cause == Blame::Link && finding.cause != Blame::Link;
        if self.first_fault.as_ref().is_none_or(outranks) {
            self.first_fault = Some(finding.clone());
        }
        if self.alerts.len() < MAX_ALERTS {
            self.alerts.push(finding);
        }
    }

    /// Becomes equal to a later summary of the same run, without copying every alert again.
    pub fn catch_up_with(&mut self, later: &Self) {
        let mut alerts = std::mem::take(&mut self.alerts);
        alerts.extend_from_slice(&later.alerts[alerts.len()..]);
        *self = Self {
            alerts,
            first_fault: later.first_fault.clone(),
            squares: later.squares.clone(),
            ..*later
        };
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SQUARES_SHOWN: usize = 60;
        const ALERTS_SHOWN: usize = 20;
        writeln!(out, "{}\n", self.headline())?;
        write!(
            out,
            "  read     {} samples in {} lines, over {:.1} s of robot time\n  \
             link     {} rejected, {} reboots, {} reconnects",
            self.samples,
            self.lines,
            self.robot_seconds,
            self.rejected,
            self.reboots,
            self.reconnects
        )?;
        if let Some(Estimate { pose, source }) = self.pose {
            // Adding zero turns -0 into 0.
            let [x, y, h] = [pose.x, pose.y, pose.h].map(|value| value.round() + 0.0);
            let source = source.name();
            write!(out, "\n  pose     x {x} mm, y {y} mm, h {h}° ({source})")?;
        }
        if !self.squares.is_empty() {
            write!(out, "\n  squares ")?;
            for square in self.squares.iter().take(SQUARES_SHOWN) {
                write!(out, " {square}")?;
            }
            if self.squares.len() > SQUARES_SHOWN {
                write!(out, " and {} more", self.squares.len() - SQUARES_SHOWN)?;
            }
        }
        for alert in self.alerts.iter().take(ALERTS_SHOWN) {
            let (seconds, kind) = (alert.seconds, alert.kind.name());
            write!(
                out,
                "\n  alert    {seconds:.1} s, {kind}: {}",
                alert.message
            )?;
        }
        if self.alerts.len() > ALERTS_SHOWN {
            let more = self.alerts.len() - ALERTS_SHOWN;
            write!(out, "\n  and {more} more alerts, which --json lists")?;
        }
        Ok(())
    }
}
