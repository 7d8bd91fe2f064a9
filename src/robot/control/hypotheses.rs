//! Rival accounts of where the robot is, for motors whose travel cannot be reckoned well.
//!
//! With no encoders and much friction, a low battery costs a slow turn far more than a fast straight,
//! and the robot may meet a line too far askew to tell which edge it has seen. So several accounts are
//! kept, each with its own battery and its own reading of the edges, and the likeliest is followed.

use super::lines::Edge;
use super::localiser::Localiser;
use super::wheel::{Roll, WheelTracker};
use crate::arena::Direction;
use crate::robot::{Grid, Motor, RobotSpec, load, wrap_degrees};

const BATTERIES: [f64; 5] = [0.87, 0.82, 0.92, 0.77, 0.98];
const MOST_HYPOTHESES: usize = 8;
/// An account that is this much less likely than the best, as a logarithm, is dropped.
const HOPELESS: f64 = 12.0;

#[derive(Clone, Debug)]
pub(super) struct Hypothesis {
    pub localiser: Localiser,
    pub wheels: [WheelTracker; 2],
    /// The negative logarithm of its likelihood.
    misfit: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Hypotheses {
    /// The likeliest first.
    pub all: Vec<Hypothesis>,
    most: usize,
}

impl Hypotheses {
    pub fn new(spec: RobotSpec, grid: Grid, facing: Direction) -> Self {
        let localiser = Localiser::new(spec, grid, facing);
        let hypothesis = |localiser| Hypothesis {
            localiser,
            wheels: [0, 1].map(|side| WheelTracker::new(&spec, side)),
            misfit: 0.0,
        };
        if spec.has_encoders() || Motor::new(&spec, 0).is_linear() {
            let all = vec![hypothesis(localiser)];
            return Self { all, most: 1 };
        }
        let all = BATTERIES.map(|battery| hypothesis(localiser.clone().on_battery(battery)));
        Self {
            all: all.into(),
            most: MOST_HYPOTHESES,
        }
    }

    pub fn best(&self) -> &Hypothesis {
        &self.all[0]
    }

    /// One tick under these commands.
    pub fn roll(&mut self, commands: [f64; 2], counts: Option<[i64; 2]>) {
        for hypothesis in &mut self.all {
            hypothesis.roll(commands, counts);
        }
    }

    pub fn see(&mut self, side: usize, edge: Edge) {
        let mut heirs = Vec::new();
        for parent in &self.all {
            let explanations = parent.localiser.explain(side, edge);
            for explanation in explanations.iter().take(self.most.min(2)) {
                let mut heir = parent.clone();
                heir.localiser.accept(explanation);
                heir.misfit += explanation.misfit;
                heirs.push(heir);
            }
        }
        heirs.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
        self.all.clear();
        for heir in heirs {
            let has_hope =
                (self.all.first()).is_none_or(|best| heir.misfit < best.misfit + HOPELESS);
            let is_new = !self.all.iter().any(|kept| kept.is_like(&heir));
            if has_hope && is_new && self.all.len() < self.most {
                self.all.push(heir);
            }
        }
    }
}

impl Hypothesis {
    fn roll(&mut self, commands: [f64; 2], counts: Option<[i64; 2]>) {
        let rolled = [0, 1].map(|side| {
            let wheel = &mut self.wheels[side];
            let nominal = wheel.roll_nominally(commands[side], load(commands));
            if let Some(counts) = counts {
                return Roll::counted(wheel.measure(counts[side]));
            }
            let localiser = &self.localiser;
            wheel.gain = localiser.wheel_scale(side);
            wheel.allow_for(localiser.battery(), || {
                localiser.creep_ahead() * nominal.give
            });
            nominal
        });
        self.localiser.roll(rolled);
    }

    fn is_like(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|each| each.localiser.pose());
        ours.distance_to(theirs) < 8.0
            && wrap_degrees(ours.h - theirs.h).abs() < 3.0
            && (self.localiser.battery() - other.localiser.battery()).abs() < 0.025
    }
}
