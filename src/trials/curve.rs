//! What a sweep found: success and time at each value, and the values to choose from.

use super::tally::Rate;
use super::times::Seconds;
use super::{Results, Sweep};
use crate::text::{percent, percent_to, printable};

/// A robot stands a value at which this share of its runs succeed.
pub(super) const STANDS_AT: f64 = 0.95;

pub(crate) struct Curve<'a> {
    pub sweep: &'a Sweep,
    pub points: Vec<Point>,
}

pub(crate) struct Point {
    pub value: f64,
    pub success: Rate,
    pub seconds: Option<Seconds>,
}

impl Point {
    pub fn stands(&self) -> bool {
        self.success.share().is_some_and(|share| share >= STANDS_AT)
    }
}

impl Results {
    pub fn curve(&self) -> Option<Curve<'_>> {
        let sweep = self.batch.sweep.as_ref()?;
        let point = |(level, &value)| Point {
            value,
            success: self.tally.levels.get(&level).copied().unwrap_or_default(),
            seconds: self.seconds(Some(level)),
        };
        let points = sweep.values.iter().enumerate().map(point).collect();
        Some(Curve { sweep, points })
    }
}

impl Curve<'_> {
    /// The level with the least median time, of those that it stands. Nobody chooses a fault.
    pub fn fastest(&self) -> Option<usize> {
        let standing = self
            .points
            .iter()
            .enumerate()
            .filter(|(_, point)| point.stands());
        let timed = standing.filter_map(|(level, point)| Some((level, point.seconds?.median)));
        let fastest = timed.min_by(|one, other| one.1.total_cmp(&other.1));
        fastest.unzip().0.filter(|_| self.sweep.fault.is_none())
    }

    /// The level nearest to no fault, or else the fastest.
    pub fn centre(&self) -> Option<usize> {
        let Some(fault) = self.sweep.fault else {
            return self.fastest();
        };
        let values = &self.sweep.values;
        let clean = fault.facts().clean.clamp(values[0], *values.last()?);
        let distance = |level: usize| (values[level] - clean).abs();
        (0..values.len()).min_by(|&one, &other| distance(one).total_cmp(&distance(other)))
    }

    /// The unbroken stretch of values that it stands, outward from the centre.
    pub fn stands(&self) -> Option<[f64; 2]> {
        let (centre, stands) = (self.centre()?, |point: &&Point| point.stands());
        let least = self.points[..=centre]
            .iter()
            .rev()
            .take_while(stands)
            .last()?;
        let most = self.points[centre..].iter().take_while(stands).last()?;
        Some([least.value, most.value])
    }

    /// A sentence, and perhaps some more to qualify it.
    pub fn conclusion(&self) -> Vec<String> {
        let (name, bar) = (printable(&self.sweep.name), percent(STANDS_AT));
        let is_flat = |point: &Point| {
            (point.success, point.seconds) == (self.points[0].success, self.points[0].seconds)
        };
        match (self.sweep.fault, self.stands(), self.fastest()) {
            (Some(_), Some([least, most]), _) => vec![format!(
                "It stands {name} from {least} to {most}, succeeding in at least {bar} of runs."
            )],
            (Some(_), None, _) => vec![format!(
                "It does not reach {bar} success even at the mildest {name} tried."
            )],
            _ if self.points[0].seconds.is_some() && self.points.iter().all(is_flat) => {
                vec![format!("{name} made no difference, to success or to time.")]
            }
            (None, Some(stands), Some(fastest)) => self.recommend(fastest, stands),
            _ => {
                let share = |point: &&Point| point.success.share().unwrap_or(0.0);
                let surest = self
                    .points
                    .iter()
                    .max_by(|one, other| share(one).total_cmp(&share(other)));
                let surest = (surest.filter(|point| point.success.passed > 0))
                    .map(|point| format!("The surest is {}, with {}.", point.value, point.success));
                Vec::from_iter(
                    [format!("No {name} tried succeeds in {bar} of runs.")]
                        .into_iter()
                        .chain(surest),
                )
            }
        }
    }

    fn recommend(&self, fastest: usize, [least, most]: [f64; 2]) -> Vec<String> {
        let (name, bar) = (printable(&self.sweep.name), percent(STANDS_AT));
        let Point {
            value,
            success,
            seconds,
        } = self.points[fastest];
        let (Rate { passed, of }, median) =
            (success, seconds.map_or(0.0, |seconds| seconds.median));
        let mut sentences = vec![format!(
            "The fastest {name} that still succeeds in {bar} of runs is {value}: {passed} of {of}, in a median of {median:.2} s."
        )];
        sentences.extend(
            (least < most)
                .then(|| format!("Every value tried from {least} to {most} reaches {bar}.")),
        );
        if let Some([low, _]) = success.interval().filter(|[low, _]| *low < STANDS_AT) {
            sentences.push(format!(
                "Its true rate may be as low as {}; more --runs would tell.",
                percent_to(low, 1)
            ));
        }
        if fastest == 0 || fastest == self.points.len() - 1 {
            sentences
                .push("It is at an end of the range, so a better value may lie beyond.".to_owned());
        }
        sentences
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each level is its successes of 100, and its median.
    fn conclusion(levels: [(u64, f64); 5]) -> String {
        let sweep: Sweep = "K=1:5:5".parse().unwrap();
        let point = |(&value, (passed, median)): (&f64, (u64, f64))| Point {
            value,
            success: Rate { passed, of: 100 },
            seconds: (passed > 0).then_some(Seconds {
                median,
                best: median,
                worst: median,
            }),
        };
        let points = sweep.values.iter().zip(levels).map(point).collect();
        Curve {
            sweep: &sweep,
            points,
        }
        .conclusion()
        .join(" ")
    }

    #[test]
    fn the_fastest_value_is_chosen_by_its_time_among_those_that_stand() {
        let told = conclusion([(0, 0.0), (100, 9.0), (95, 7.0), (100, 8.0), (94, 5.0)]);
        assert!(
            told.contains("is 3: 95 of 100")
                && told.contains("from 2 to 4")
                && told.contains("as low as 88.8%"),
            "{told}"
        );
        assert!(
            conclusion([5.0, 4.0, 3.0, 2.0, 1.0].map(|time| (100, time)))
                .ends_with("may lie beyond.")
        );
        assert!(conclusion([(100, 1.0); 5]).contains("no difference"));
        assert!(
            conclusion([10, 80, 30, 0, 0].map(|passed| (passed, 1.0))).contains("The surest is 2")
        );
        assert_eq!(
            conclusion([(0, 0.0); 5]),
            "No K tried succeeds in 95% of runs."
        );
    }
}
