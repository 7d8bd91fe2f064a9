//! Holds back a line whose `t` is in doubt, and all that follows it, until the next `t` tells.

use super::clock::Timing;
use super::robot::Robot;
use crate::telemetry::{Field, Reading, Sample};

const MAX_WAITING: usize = 256;

#[derive(Default)]
pub(super) struct Intake {
    /// The sample in doubt, with its `t` and its time of arrival.
    doubtful: Option<(Sample, f64, Option<f64>)>,
    behind: Vec<Waiting>,
}

enum Waiting {
    Sample(Box<Sample>, Option<f64>),
    Text(String),
    Loss,
}

impl Intake {
    pub fn read(&mut self, reading: Reading, arrival_ms: Option<f64>, robot: &mut Robot) {
        if let Some((_, t, _)) = self.doubtful {
            let timing = match reading {
                _ if self.behind.len() == MAX_WAITING => Some(Timing::Sound),
                Reading::Sample { sample, .. } => (sample.get(Field::T))
                    .and_then(|next| robot.journal.clock.judge_by_next(t, next)),
                _ => None,
            };
            return match timing {
                Some(timing) => {
                    self.release(timing, robot);
                    self.read(reading, arrival_ms, robot);
                }
                None => self.behind.push(match reading {
                    Reading::Sample { sample, stamp_ms } => {
                        Waiting::Sample(Box::new(sample.clone()), stamp_ms.or(arrival_ms))
                    }
                    Reading::Text(text) => Waiting::Text(text.to_owned()),
                    Reading::Loss => Waiting::Loss,
                }),
            };
        }
        match reading {
            Reading::Sample { sample, stamp_ms } => {
                let (t, arrival_ms) = (sample.get(Field::T), stamp_ms.or(arrival_ms));
                match t.map(|t| (t, robot.journal.clock.judge(t, arrival_ms))) {
                    None => robot.follow(sample, arrival_ms, Timing::Sound),
                    Some((_, Some(timing))) => robot.follow(sample, arrival_ms, timing),
                    Some((t, None)) => self.doubtful = Some((sample.clone(), t, arrival_ms)),
                }
            }
            Reading::Text(text) => robot.log(text),
            Reading::Loss => robot.squares.note_loss(),
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.doubtful.is_some()
    }

    /// No more is coming for now, so each `t` is believed.
    pub fn flush(&mut self, robot: &mut Robot) {
        while self.is_waiting() {
            self.release(Timing::Sound, robot);
        }
    }

    fn release(&mut self, timing: Timing, robot: &mut Robot) {
        if let Some((sample, _, arrival_ms)) = self.doubtful.take() {
            robot.follow(&sample, arrival_ms, timing);
        }
        for waiting in std::mem::take(&mut self.behind) {
            let reading = match &waiting {
                &Waiting::Sample(ref sample, stamp_ms) => Reading::Sample { sample, stamp_ms },
                Waiting::Text(text) => Reading::Text(text),
                Waiting::Loss => Reading::Loss,
            };
            self.read(reading, None, robot);
        }
    }
}
