//! What a mark is given for, and the file that says so.

use serde::Serialize;

use crate::text::InputError;
use crate::text::keys::read_toml;

/// The rubric that holds unless another is given, but for its baseline.
pub(crate) const USUAL: &str = include_str!("../../assets/kit/rubric.toml");

crate::text::vocabulary! {
    pub(crate) enum Criterion {
        NeverDies = "never_dies" "The share of its games with no death and no fault.",
        GetsHome = "gets_home" "The share of its games that end at home, with the gold or without.",
        FetchesWinnableGold = "fetches_winnable_gold" "The share that it fetches of the gold that can be had with no risk.",
        UsesTheArrow = "uses_the_arrow" "Of the boards that our safe agent wins with a shot, the share that it too wins with a shot.",
        MeanScore = "mean_score" "How far its mean score gets from the baseline's to our best agent's, on the same boards.",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rubric {
    /// What each criterion that counts is worth. They add up to 100.
    pub points: Vec<(Criterion, f64)>,
    /// The submission that earns nothing for its score, as a path from the rubric's folder.
    pub baseline: Option<String>,
    /// What a gradebook is given for a mark of 100.
    pub out_of: f64,
}

/// One criterion's part of a mark.
#[derive(Serialize)]
pub(super) struct Earned {
    pub criterion: Criterion,
    pub points: f64,
    pub out_of: f64,
    /// For the mean score, those that earn nothing and everything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<[f64; 2]>,
}

impl Criterion {
    /// Such as "Never dies".
    pub fn title(self) -> String {
        let (first, rest) = self.name().split_at(1);
        first.to_uppercase() + &rest.replace('_', " ")
    }
}

impl Rubric {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let cure = "write each weight on a line of its own, such as `mean_score = 80`";
        let rubric = read_toml(text, "a rubric", cure, |file| {
            let mut weights = Vec::new();
            for criterion in Criterion::ALL {
                weights.push((criterion, file.number_or(criterion.name(), 0.0..=1e6, 0.0)?));
            }
            let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
            let counted = weights.into_iter().filter(|(_, weight)| *weight > 0.0);
            let baseline = file.read("baseline", |path| path.text().map(String::from))?;
            Ok(Self {
                points: (counted.map(|(name, weight)| (name, 100.0 * weight / total))).collect(),
                baseline,
                out_of: file.number_or("out_of", 0.01..=1e6, 100.0)?,
            })
        })?;
        if rubric.points.is_empty() {
            return Err(InputError::new(format!(
                "gives no marks for anything; {cure}"
            )));
        }
        Ok(rubric)
    }

    /// A mark, or a part of one, as a gradebook is given it.
    pub fn for_gradebook(&self, mark: f64) -> f64 {
        (mark * self.out_of).round() / 100.0
    }
}

impl Default for Rubric {
    fn default() -> Self {
        Self::parse(USUAL).expect("it is valid")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::fuzz;

    #[test]
    fn weights_are_shares_of_a_hundred() {
        let rubric = Rubric::parse("Mean_Score = 3\nnever_dies = '1'\nout_of = 20").unwrap();
        let expected = [(Criterion::NeverDies, 25.0), (Criterion::MeanScore, 75.0)];
        assert_eq!(rubric.points, expected);
        assert_eq!(rubric.for_gradebook(67.89), 13.58);
    }

    #[test]
    fn a_mistake_names_its_line_and_the_cure() {
        for (text, line, cure) in [
            ("gets_home = 1\nnever_die = 5", Some(2), "never_dies"),
            ("mean_score = -1", Some(1), "a number from 0"),
            ("baseline = 'stub'", None, "mean_score = 80"),
        ] {
            let error = Rubric::parse(text).unwrap_err();
            assert!(
                error.line == line && error.message.contains(cure),
                "{error}"
            );
        }
    }

    #[test]
    fn fuzz_rubrics() {
        fuzz::run(
            &[USUAL.as_bytes(), b"baseline = 'a'\ngets_home = 1"],
            |bytes| {
                if let Ok(rubric) = Rubric::parse(&String::from_utf8_lossy(bytes)) {
                    let total: f64 = rubric.points.iter().map(|(_, points)| points).sum();
                    assert!((total - 100.0).abs() < 1e-6);
                }
            },
        );
    }
}
