//! Levenberg–Marquardt least squares for a few parameters of about unit size, with their errors.

use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Owned};

pub(super) type Residuals<'a> = &'a dyn Fn(&[f64]) -> Vec<f64>;

const NUDGE: f64 = 1e-6;

struct Problem<'a> {
    values: Vec<f64>,
    residuals: Residuals<'a>,
}

impl LeastSquaresProblem<f64, Dyn, Dyn> for Problem<'_> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, values: &DVector<f64>) {
        self.values.copy_from_slice(values.as_slice());
    }

    fn params(&self) -> DVector<f64> {
        DVector::from_row_slice(&self.values)
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        Some((self.residuals)(&self.values).into())
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        Some(slopes(&self.values, self.residuals))
    }
}

/// The values with the least sum of squares. It stops once a step gains less than `tolerance` of that.
pub(super) fn minimise(start: &[f64], tolerance: f64, residuals: Residuals) -> Vec<f64> {
    let solver = LevenbergMarquardt::new()
        .with_stepbound(0.5)
        .with_scale_diag(false)
        .with_tol(1e-10)
        .with_ftol(tolerance)
        .with_patience(12);
    let values = start.to_vec();
    solver.minimize(Problem { values, residuals }).0.values
}

/// How each result changes with each value: a row for each result.
pub(super) fn slopes(values: &[f64], results: Residuals) -> DMatrix<f64> {
    let before = results(values);
    let column = |index: usize| {
        let mut nudged = values.to_vec();
        nudged[index] += NUDGE;
        let changes = results(&nudged).into_iter().zip(&before);
        changes.map(|(after, before)| (after - before) / NUDGE)
    };
    let entries = (0..values.len()).flat_map(column);
    DMatrix::from_iterator(before.len(), values.len(), entries)
}

/// How well values are known, from residuals with these slopes.
pub(super) struct Doubt(Option<DMatrix<f64>>);

impl Doubt {
    /// `noise` is each residual's standard error, and `priors` each value's without the data.
    pub fn new(slopes: &DMatrix<f64>, noise: f64, priors: &[f64]) -> Self {
        let known = DVector::from_row_slice(priors).map(|prior| prior.powi(-2));
        let information = slopes.tr_mul(slopes) / (noise * noise) + DMatrix::from_diagonal(&known);
        Self(information.try_inverse())
    }

    pub fn of_value(&self, index: usize) -> f64 {
        (self.0.as_ref()).map_or(f64::MAX, |spread| spread[(index, index)].abs().sqrt())
    }

    /// The standard error of each of some results that follow from the values.
    pub fn of_results(&self, slopes: &DMatrix<f64>) -> Vec<f64> {
        let Some(spread) = &self.0 else {
            return vec![f64::MAX; slopes.nrows()];
        };
        let variances = (slopes * spread * slopes.transpose()).diagonal();
        variances.iter().map(|each| each.abs().sqrt()).collect()
    }
}

pub(super) struct Fit<const N: usize> {
    pub values: [f64; N],
    /// Huge for a parameter that the data does not pin down.
    pub standard_errors: [f64; N],
}

/// For residuals whose errors are independent. `least_noise` is how well one can be measured at best.
pub(super) fn fit<const N: usize>(
    start: [f64; N],
    least_noise: f64,
    residuals: impl Fn([f64; N]) -> Vec<f64>,
) -> Fit<N> {
    let array = |values: &[f64]| std::array::from_fn(|index| values[index]);
    let residuals = |values: &[f64]| residuals(array(values));
    let values = minimise(&start, 1e-10, &residuals);
    let left = residuals(&values);
    let freedom = left.len().saturating_sub(N).max(1) as f64;
    let noise = root_mean_square(&left) * (left.len() as f64 / freedom).sqrt();
    let slopes = slopes(&values, &residuals);
    let doubt = Doubt::new(&slopes, noise.max(least_noise), &[1e6; N]);
    Fit {
        values: array(&values),
        standard_errors: std::array::from_fn(|index| doubt.of_value(index)),
    }
}

pub(super) fn root_mean_square(values: &[f64]) -> f64 {
    (values.iter().map(|value| value * value).sum::<f64>() / values.len().max(1) as f64).sqrt()
}

/// The value that this share of them lie below, or 0 if there are none.
pub(super) fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    let index = (values.len() as f64 * share) as usize;
    values.get(index).copied().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first of Anscombe's quartet: y = 3.000 + 0.500 x, with errors 1.125 and 0.118.
    #[test]
    fn a_line_gets_its_published_coefficients_and_errors() {
        let xs = [10.0, 8.0, 13.0, 9.0, 11.0, 14.0, 6.0, 4.0, 12.0, 7.0, 5.0];
        let ys = [
            8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68,
        ];
        let line = fit([0.0; 2], 0.0, |[a, b]| {
            xs.iter().zip(ys).map(|(x, y)| a + b * x - y).collect()
        });
        let found = [line.values, line.standard_errors].concat();
        for (found, published) in found.into_iter().zip([3.0, 0.5, 1.125, 0.118]) {
            assert!((found - published).abs() < 1e-3, "{found}");
        }
    }
}
