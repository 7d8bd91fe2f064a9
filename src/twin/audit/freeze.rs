//! When both counts stop dead at speed, the link that brings them may have frozen. This waits to see.

const LONGEST_FREEZE_SECONDS: f64 = 2.0;
/// After a freeze this long, the old counts come in a rush of several lines, which lasts the next.
const LONG_FREEZE_SECONDS: f64 = 0.25;
const THAW_SECONDS: f64 = 0.15;

#[derive(Default)]
pub(super) struct Freeze {
    /// The wheels were keeping up with the ghost when they were last compared.
    pub was_rolling: bool,
    /// The travel that is being held back, in mm.
    held: [f64; 2],
    /// The time of the latest line that was held back.
    last_line: Option<f64>,
    thawed_at: Option<f64>,
    /// These counts have frozen for long before, and caught up.
    has_thawed: bool,
}

impl Freeze {
    /// Gives the travel since `then`, when it last gave any, unless more may be on its way.
    /// `due_mm` is how far the two wheels together should have gone in that time.
    pub fn pass(&mut self, mm: [f64; 2], due_mm: f64, [then, now]: [f64; 2]) -> Option<[f64; 2]> {
        self.held = [0, 1].map(|side| self.held[side] + mm[side]);
        let was_long = (self.last_line).is_some_and(|last| last - then >= LONG_FREEZE_SECONDS);
        let is_held = match self.held == [0.0; 2] {
            true => self.was_rolling && now - then < LONGEST_FREEZE_SECONDS,
            false => was_long && now - *self.thawed_at.get_or_insert(now) < THAW_SECONDS,
        };
        if is_held {
            self.last_line = Some(now);
            return None;
        }
        if self.thawed_at.take().is_some() {
            if self.held[0].abs() + self.held[1].abs() < due_mm / 2.0 {
                // They really stood. What they have done since goes with the next line.
                return Some([0.0; 2]);
            }
            self.has_thawed = true;
        }
        Some(std::mem::take(&mut self.held))
    }

    /// What is held, and as of when. A link that is known to freeze gets the benefit of the doubt.
    pub fn give_up(&mut self) -> Option<([f64; 2], f64)> {
        let now = self
            .last_line
            .filter(|_| !self.has_thawed && self.thawed_at.is_none())?;
        Some((std::mem::take(&mut self.held), now))
    }

    pub fn take_last_line(&mut self) -> Option<f64> {
        self.last_line.take()
    }
}
