//! The list of serial ports, kept fresh in the background so that the window can sleep between changes.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde::Serialize;

use crate::host::{Step, Task};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct PortInfo {
    /// What to give `twin` as its source.
    pub name: String,
    /// Such as "Arduino Uno".
    pub description: String,
    /// `VENDOR:PRODUCT` in hex, for a USB port.
    pub usb_id: Option<String>,
    pub serial_number: Option<String>,
}

impl fmt::Display for PortInfo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} ({})", self.name, self.description)
    }
}

pub(crate) struct PortWatch(Arc<Mutex<Vec<PortInfo>>>);

impl PortWatch {
    /// Calls `list` now and after each `period`, until dropped, and `on_change` when its answer is new.
    pub fn start(
        mut list: impl FnMut() -> Vec<PortInfo> + Send + 'static,
        period: Duration,
        on_change: impl Fn() + Send + 'static,
    ) -> Self {
        let shared = Arc::new(Mutex::new(list()));
        let watched = Arc::downgrade(&shared);
        Task::in_steps(move || {
            move || {
                let Some(shared) = watched.upgrade() else {
                    return Step::Done(());
                };
                let found = list();
                let mut known = shared.lock().unwrap_or_else(PoisonError::into_inner);
                if *known != found {
                    *known = found;
                    on_change();
                }
                Step::After(period)
            }
        });
        Self(shared)
    }

    pub fn ports(&self) -> Vec<PortInfo> {
        let known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.clone()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn only_a_plug_or_an_unplug_wakes_the_window() {
        let uno = PortInfo {
            name: "/dev/ttyACM0".to_owned(),
            description: "Arduino Uno".to_owned(),
            usb_id: None,
            serial_number: None,
        };
        let plugged_in = vec![uno];
        let mut scans = [0, 0, 1, 1, 1, 0].into_iter();
        let list = {
            let ports = plugged_in.clone();
            move || ports[..scans.next().unwrap_or(1)].to_vec()
        };
        let (wake, wakes) = mpsc::channel();
        let watch = PortWatch::start(list, Duration::ZERO, move || wake.send(()).unwrap());
        assert_eq!(wakes.iter().take(3).count(), 3);
        assert_eq!(watch.ports(), plugged_in);
        drop(watch);
        assert_eq!(wakes.iter().count(), 0);
    }
}
