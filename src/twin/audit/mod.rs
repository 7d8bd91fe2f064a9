//! The audit: watches the robot's logic, its motion and its link, and says what went wrong.

mod freeze;
mod keys;
mod link;
mod logic;
mod motion;

pub(super) use keys::{Key, Keys};
pub(super) use link::LinkWatch;
pub(super) use logic::{LogicAudit, Trust};
pub(super) use motion::MotionAudit;

use crate::telemetry::{Alert, AlertKind, Event};

fn alert(kind: AlertKind, message: String) -> Event {
    Event::Alert(Alert { kind, message })
}
