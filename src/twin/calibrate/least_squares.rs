//! Levenberg–Marquardt least squares for a few parameters of about unit size, with their errors.

use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Owned};

pub(super) struct Fit<const N: usize> {
    pub values: [f64; N],
    /// Huge for a parameter that the data does not pin down.
    pub standard_errors: [f64; N],
}

struct Problem<const N: usize, Residuals>([f64; N], Residuals);

impl<const N: usize, Residuals: Fn([f64; N]) -> Vec<f64>> LeastSquaresProblem<f64, Dyn, Dyn>
    for Problem<N, Residuals>
{
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, values: &DVector<f64>) {
        self.0.copy_from_slice(values.as_slice());
    }

    fn params(&self) -> DVector<f64> {
        DVector::from_row_slice(&self.0)
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        Some(self.1(self.0).into())
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        const NUDGE: f64 = 1e-6;
        let before = self.residuals()?;
        let columns: [DVector<f64>; N] = std::array::from_fn(|index| {
            let mut nudged = self.0;
            nudged[index] += NUDGE;
            (DVector::from(self.1(nudged)) - &before) / NUDGE
        });
        Some(DMatrix::from_columns(&columns))
    }
}

/// `least_noise` is how well one residual can be measured at best, however well the model fits.
pub(super) fn fit<const N: usize>(
    start: [f64; N],
    least_noise: f64,
    residuals: impl Fn([f64; N]) -> Vec<f64>,
) -> Fit<N> {
    let solver = LevenbergMarquardt::new()
        .with_stepbound(0.5)
        .with_tol(1e-10);
    let (problem, report) = solver.minimize(Problem(start, residuals));
    let slopes = problem.jacobian().unwrap_or_default();
    let freedom = slopes.nrows().saturating_sub(N).max(1) as f64;
    let noise = (2.0 * report.objective_function / freedom)
        .sqrt()
        .max(least_noise);
    let covariance = (slopes.tr_mul(&slopes) + DMatrix::identity(N, N) * 1e-12).try_inverse();
    let variance = |index| {
        covariance
            .as_ref()
            .map_or(f64::MAX, |inverse| inverse[(index, index)].abs())
    };
    Fit {
        values: problem.0,
        standard_errors: std::array::from_fn(|index| noise * variance(index).sqrt()),
    }
}

pub(super) fn root_mean_square(values: &[f64]) -> f64 {
    (values.iter().map(|value| value * value).sum::<f64>() / values.len().max(1) as f64).sqrt()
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
