//! Finds the simplest motors that explain the data: a term is added only while it earns its place.

use super::bearings::strays;
use super::data::Data;
use super::terms::{Term, with_values};
use crate::robot::{Decay, RobotSpec};
use crate::twin::calibrate::least_squares::{Doubt, minimise, root_mean_square, slopes};

// Misses, and so these three, are shares of the wheels' pace.
/// A larger miss counts in proportion, not as its square, so that a glitch cannot bend the fit.
const ORDINARY_MISS: f64 = 0.05;
const LEAST_NOISE: f64 = 0.004;
/// What explains less than this is not worth a key in the file.
const LEAST_EFFECT: f64 = 0.002;
/// A new term must remove this share of the cost, and more than chance would.
const LEAST_SAVING: f64 = 0.05;
pub(super) const CHANCE: f64 = 12.0;
/// However long the log, the model's own error averages out only as this many readings would.
const INDEPENDENT_ERRORS: f64 = 4.0;
/// Terms that tell the sides apart must remove this share of the drift's square, if not of the cost.
const LEAST_STRAIGHTENING: f64 = 0.35;
/// Fitting the heading may raise the cost of the speeds by this factor.
const MOST_COST_OF_AIM: f64 = 1.25;
/// With less, a coasting motor would be at full speed on any command. That explains a log at one
/// speed well, and is no real motor.
const LEAST_COASTING_BAND: f64 = 0.03;
const STICTION_STEP: f64 = 0.005;
const MOST_STICTION_STEPS: usize = 50;

#[derive(Clone)]
pub(super) struct Model {
    pub robot: RobotSpec,
    /// Those that were fitted. The rest are as they were.
    pub terms: Vec<Term>,
    pub fits_stiction: bool,
    /// The terms that tell the sides apart are fitted to the heading, and not to the speeds.
    is_aimed: bool,
    /// The mean square of the softened misses.
    cost: f64,
}

impl Model {
    pub fn fits(&self, term: Term) -> bool {
        self.terms.contains(&term)
    }

    /// Whether the data leaves no doubt that this one is right and `other` is not.
    pub fn is_clearly_better_than(&self, other: &Self) -> bool {
        self.cost < 0.7 * other.cost - LEAST_EFFECT.powi(2)
    }
}

/// What may be added to a model in one go.
#[derive(Clone, Copy)]
enum Addition {
    Terms(&'static [Term]),
    Stiction,
}

pub(super) struct Search<'a> {
    pub data: &'a Data,
    /// For each window, whether the fit may see it.
    pub visible: Vec<bool>,
}

impl<'a> Search<'a> {
    pub fn new(data: &'a Data) -> Self {
        let visible = data.measured().map(|_| true).collect();
        Self { data, visible }
    }

    /// The speed, the imbalance and, where the data tells them, the dead band and the lag.
    /// There is one model for each driver that is worth pursuing, the best first.
    pub fn outlines(&self, before: &RobotSpec) -> Vec<Model> {
        let mut models = Decay::ALL.map(|driver| self.outline(before, driver));
        models.sort_by_key(|model| model.robot.drivetrain.driver != before.drivetrain.driver);
        let [same, other] = models;
        let leaps_to_full = other.robot.drivetrain.driver == Decay::Coast
            && other.robot.dead_band < LEAST_COASTING_BAND;
        if leaps_to_full || !other.fits(Term::DeadBand) || other.cost > 3.0 * same.cost {
            vec![same]
        } else if same.cost > 3.0 * other.cost {
            vec![other]
        } else if same.cost > other.cost {
            vec![other, same]
        } else {
            vec![same, other]
        }
    }

    /// The best that any of the outlines grows into. The driver changes only for good reason.
    pub fn best(&self, before: &RobotSpec, outlines: Vec<Model>) -> Model {
        let grown = outlines.into_iter().map(|model| self.grown(model));
        let cost = |model: &Model| match model.robot.drivetrain.driver == before.drivetrain.driver {
            true => model.cost,
            false => 1.2 * model.cost + LEAST_EFFECT.powi(2),
        };
        (grown.min_by(|a, b| cost(a).total_cmp(&cost(b)))).expect("there is always an outline")
    }

    /// With a gain and a dead band for each wheel and way, if the robot then bears as it really did.
    /// A late link hides those from the speeds, since it spoils both wheels' alike.
    pub fn straightened(&self, model: Model) -> Model {
        use Term::*;
        if !(model.fits(DeadBand) && self.data.goes_both_ways()) || self.data.is_a_run_each_way() {
            return model;
        }
        let mut larger = model.clone();
        let by_side = [BackwardGain, BackwardRatio].iter().chain(self.bands());
        (larger.terms).extend(by_side.filter(|term| !model.fits(**term)));
        larger.terms.sort();
        let larger = self.refit(&larger);
        let [old, new] = [&model, &larger].map(|model| self.data.drifts(&model.robot));
        let saving = LEAST_STRAIGHTENING.max(CHANCE / old.len() as f64);
        let [old, new] =
            [old, new].map(|drifts| (root_mean_square(&drifts) / self.data.pace).powi(2));
        let is_straighter = new < old * (1.0 - saving) - LEAST_NOISE.powi(2);
        let model = if is_straighter { larger } else { model };
        // A bump turns the robot too, but then the speeds belie the heading.
        let aimed = self.aim(model.clone());
        match aimed.cost < MOST_COST_OF_AIM * model.cost {
            true => aimed,
            false => model,
        }
    }

    /// A difference between the wheels that their speeds hardly show adds up in the heading.
    fn aim(&self, model: Model) -> Model {
        use Term::*;
        let by_side = [Ratio, BackwardRatio, BandBySide, BandCrossed].into_iter();
        let terms = Vec::from_iter(by_side.filter(|term| model.fits(*term)));
        let residuals = |robot: &RobotSpec| strays(self.data, &self.visible, robot);
        let robot = least(&model.robot, &terms, residuals);
        Model {
            robot,
            is_aimed: true,
            cost: self.cost(&robot),
            ..model
        }
    }

    /// The same terms, at their best values.
    pub fn refit(&self, model: &Model) -> Model {
        let mut model = self.descend(model.clone());
        if model.fits_stiction {
            let middles = self
                .stictions(&model.robot)
                .map(|[least, most]| least.midpoint(most));
            let train = &mut model.robot.drivetrain;
            train.stiction = middles[0].midpoint(middles[1]);
            train.extra_stiction = middles.map(|middle| middle - train.stiction);
            model = self.descend(model);
        }
        if model.is_aimed {
            self.aim(model)
        } else {
            model
        }
    }

    /// The terms that matter to a robot, and the doubt in them. Terms that were not fitted may be
    /// off by as much as robots differ, and the model's own error does not average out.
    pub fn doubt(&self, model: &Model) -> (Vec<Term>, Doubt) {
        let lasting = self.data.lasting_miss(&model.robot) / self.data.pace;
        let count = self.visible.len() as f64;
        let prior = |term: Term| match model.fits(term) {
            true => 10.0 * term.range_and_spread().1,
            false => term.range_and_spread().1,
        };
        self.doubt_with(model, lasting * (count / INDEPENDENT_ERRORS).sqrt(), prior)
    }

    /// For each wheel, the range of stictions that explain the data about equally well. Stiction's
    /// effect comes in steps, so there is no slope to follow.
    pub fn stictions(&self, robot: &RobotSpec) -> [[f64; 2]; 2] {
        let stiction = |step: usize| step as f64 * STICTION_STEP;
        let costs_at = |step| {
            let (mut robot, mut costs) = (*robot, [0.0; 2]);
            robot.drivetrain.stiction = stiction(step);
            robot.drivetrain.extra_stiction = [0.0; 2];
            let sides = self.data.sides().zip(&self.visible).filter(|each| *each.1);
            for ((side, _), residual) in sides.zip(self.residuals(&robot)) {
                costs[side] += residual * residual;
            }
            costs
        };
        let costs: Vec<[f64; 2]> = (0..=MOST_STICTION_STEPS).map(costs_at).collect();
        [0, 1].map(|side| {
            let best = costs.iter().map(|both| both[side]).fold(f64::MAX, f64::min);
            let is_good =
                |both: &[f64; 2]| both[side] <= best * (1.0 + 4.0 / self.visible.len() as f64);
            let first = costs.iter().position(is_good).unwrap_or_default();
            let more = costs[first + 1..].iter().take_while(|both| is_good(both));
            [first, first + more.count()].map(stiction)
        })
    }

    pub fn outline(&self, before: &RobotSpec, driver: Decay) -> Model {
        let mut start = *before;
        start.drivetrain.driver = driver;
        let bands = [0.02, 0.06, 0.12, 0.2, 0.3, 0.45, 0.6].into_iter();
        let starts = bands.map(|dead_band| self.rescaled(RobotSpec { dead_band, ..start }));
        let start = starts.min_by(|a, b| a.1.total_cmp(&b.1));
        let mut terms = vec![Term::Speed, Term::Ratio, Term::DeadBand];
        if !self.data.traces.iter().all(|trace| trace.is_settled) {
            terms.push(Term::Lag);
        }
        let mut model = self.descend(Model {
            robot: start.map_or(*before, |(robot, _)| robot),
            terms,
            fits_stiction: false,
            is_aimed: false,
            cost: 0.0,
        });

        let (terms, doubt) = self.doubt_with(&model, 0.0, |term| term.range_and_spread().1);
        let error = |term| doubt.of_value(terms.iter().position(|t| *t == term).unwrap_or(0));
        if error(Term::DeadBand) > 0.09 {
            model.terms.retain(|term| *term != Term::DeadBand);
            model.robot.dead_band = before.dead_band;
        }
        if error(Term::Lag) > (0.25 * model.robot.motor_lag_seconds()).clamp(0.012, 0.06) {
            model.terms.retain(|term| *term != Term::Lag);
            model.robot.drivetrain.lag_seconds = before.drivetrain.lag_seconds;
        }
        self.descend(model)
    }

    pub fn grown(&self, mut model: Model) -> Model {
        let mut additions = self.additions(&model);
        loop {
            let tried = additions
                .iter()
                .map(|addition| self.with(&model, *addition));
            let best = (tried.enumerate()).min_by(|a, b| a.1.cost.total_cmp(&b.1.cost));
            let Some((index, larger)) = best else {
                return model;
            };
            if !self.prefers(&larger, &model) {
                return model;
            }
            additions.remove(index);
            model = larger;
        }
    }

    /// Whether `new` explains enough more than `old` to be worth the change.
    pub fn prefers(&self, new: &Model, old: &Model) -> bool {
        let saving = LEAST_SAVING.max(CHANCE / self.visible.len() as f64);
        new.cost <= old.cost * (1.0 - saving) - LEAST_EFFECT.powi(2)
    }

    /// Whether a term can change anything about this robot.
    fn matters(&self, term: Term, robot: &RobotSpec) -> bool {
        let coasts = robot.drivetrain.driver == Decay::Coast || self.data.assumed.idles_freely;
        term != Term::CoastDrag || coasts
    }

    /// The differences between dead bands that the data could tell.
    fn bands(&self) -> &'static [Term] {
        match self.data.goes_both_ways() && self.data.varies_both_ways() {
            true => &[Term::BandBySide, Term::BandByWay, Term::BandCrossed],
            false => &[Term::BandBySide],
        }
    }

    fn additions(&self, model: &Model) -> Vec<Addition> {
        use Addition::{Stiction, Terms};
        use Term::*;
        let (band, lag) = (model.fits(DeadBand), model.fits(Lag));
        let both_ways = self.data.goes_both_ways();
        let offers = [
            (both_ways, Terms(&[BackwardGain, BackwardRatio])),
            (band, Terms(self.bands())),
            (band, Stiction),
            (band, Terms(&[BatterySag])),
            (band && lag, Terms(&[GearFriction])),
            (
                lag && self.matters(CoastDrag, &model.robot),
                Terms(&[CoastDrag]),
            ),
        ];
        let possible = offers.into_iter().filter(|offer| offer.0);
        let is_new = |addition: &Addition| match addition {
            Terms(terms) => !model.fits(terms[0]),
            Stiction => !model.fits_stiction,
        };
        possible.map(|offer| offer.1).filter(is_new).collect()
    }

    fn with(&self, model: &Model, addition: Addition) -> Model {
        let mut larger = model.clone();
        match addition {
            Addition::Terms(terms) => larger.terms.extend(terms),
            Addition::Stiction => larger.fits_stiction = true,
        }
        larger.terms.sort();
        self.refit(&larger)
    }

    /// The robot with the free speed that suits the data best, and its cost.
    fn rescaled(&self, mut robot: RobotSpec) -> (RobotSpec, f64) {
        robot.free_rpm = robot.free_rpm.max(1.0);
        let pairs = self
            .data
            .misses(&robot)
            .into_iter()
            .zip(self.data.measured());
        let modelled: Vec<f64> = pairs.map(|(miss, measured)| miss + measured).collect();
        robot.free_rpm *= (self.data.pace / root_mean_square(&modelled)).clamp(1e-3, 1e3);
        (robot, self.cost(&robot))
    }

    fn descend(&self, model: Model) -> Model {
        let robot = least(&model.robot, &model.terms, |robot| self.residuals(robot));
        Model {
            robot,
            cost: self.cost(&robot),
            ..model
        }
    }

    fn doubt_with(
        &self,
        model: &Model,
        lasting: f64,
        prior: impl Fn(Term) -> f64,
    ) -> (Vec<Term>, Doubt) {
        let robot = &model.robot;
        let terms = Term::ALL
            .into_iter()
            .filter(|term| self.matters(*term, robot));
        let terms: Vec<Term> = terms.collect();
        let values: Vec<f64> = terms.iter().map(|term| term.get(robot)).collect();
        let slopes = slopes(&values, &|values| {
            self.residuals(&with_values(*robot, &terms, values))
        });
        let noise = model.cost.sqrt().max(LEAST_NOISE).hypot(lasting);
        let priors: Vec<f64> = terms.iter().map(|term| prior(*term)).collect();
        (terms, Doubt::new(&slopes, noise, &priors))
    }

    fn residuals(&self, robot: &RobotSpec) -> Vec<f64> {
        let misses = self.data.misses(robot).into_iter().zip(&self.visible);
        let softened = |(miss, _): (f64, &bool)| {
            let share = miss / self.data.pace;
            let size = share / ORDINARY_MISS;
            share * (2.0 / (1.0 + (1.0 + size * size).sqrt())).sqrt()
        };
        misses.filter(|each| *each.1).map(softened).collect()
    }

    fn cost(&self, robot: &RobotSpec) -> f64 {
        root_mean_square(&self.residuals(robot)).powi(2)
    }
}

/// `robot`, with these terms at the values whose misses have the least sum of squares.
fn least(robot: &RobotSpec, terms: &[Term], misses: impl Fn(&RobotSpec) -> Vec<f64>) -> RobotSpec {
    let start: Vec<f64> = terms.iter().map(|term| term.get(robot)).collect();
    // The solver moves angles, whose sines keep each term within its range.
    let angle = |(term, value): (&Term, &f64)| {
        let [least, most] = term.range_and_spread().0;
        let share = (value - least) / (most - least);
        (2.0 * share.clamp(0.002, 0.998) - 1.0).asin()
    };
    let values = |angles: &[f64]| -> Vec<f64> {
        let value = |(term, angle): (&Term, &f64)| {
            let [least, most] = term.range_and_spread().0;
            least + (most - least) * (1.0 + angle.sin()) / 2.0
        };
        terms.iter().zip(angles).map(value).collect()
    };
    let residuals = |angles: &[f64]| {
        let values = values(angles);
        let mut residuals = misses(&with_values(*robot, terms, &values));
        // A slight pull keeps a term where it was, if the data has no say.
        let moves = terms.iter().zip(values).zip(&start);
        residuals.extend(moves.map(|((term, value), start)| {
            LEAST_NOISE * (value - start) / term.range_and_spread().1
        }));
        residuals
    };
    let angles: Vec<f64> = terms.iter().zip(&start).map(angle).collect();
    with_values(*robot, terms, &values(&minimise(&angles, 1e-3, &residuals)))
}
