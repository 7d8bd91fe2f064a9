//! Levenberg–Marquardt least squares for a few parameters of about unit size, with their errors.

pub(super) struct Fit<const N: usize> {
    pub values: [f64; N],
    /// Huge for a parameter that the data does not pin down.
    pub standard_errors: [f64; N],
}

type Matrix<const N: usize> = [[f64; N]; N];

/// `least_noise` is how well one residual can be measured at best, however well the model fits.
pub(super) fn fit<const N: usize>(
    start: [f64; N],
    least_noise: f64,
    residuals: impl Fn([f64; N]) -> Vec<f64>,
) -> Fit<N> {
    let (mut values, mut misses, mut damping) = (start, residuals(start), 1e-3);
    let (mut normal, mut gradient) = linearise(values, &misses, &residuals);
    for _ in 0..60 {
        let step = solve(normal, damping, gradient);
        let tried = std::array::from_fn(|index| values[index] - step[index]);
        let tried_misses = residuals(tried);
        if dot(&tried_misses, &tried_misses) < dot(&misses, &misses) {
            (values, misses, damping) = (tried, tried_misses, damping / 5.0);
            (normal, gradient) = linearise(values, &misses, &residuals);
        } else {
            damping *= 10.0;
        }
        if dot(&step, &step) < 1e-14 {
            break;
        }
    }
    let freedom = misses.len().saturating_sub(N).max(1) as f64;
    let noise = (dot(&misses, &misses) / freedom).sqrt().max(least_noise);
    let standard_errors = std::array::from_fn(|index| {
        let unit = std::array::from_fn(|other| f64::from(other == index));
        noise * solve(normal, 1e-13, unit)[index].abs().sqrt()
    });
    Fit {
        values,
        standard_errors,
    }
}

pub(super) fn root_mean_square(values: &[f64]) -> f64 {
    (dot(values, values) / values.len().max(1) as f64).sqrt()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// JᵀJ and Jᵀr, with the Jacobian J by finite differences.
fn linearise<const N: usize>(
    values: [f64; N],
    misses: &[f64],
    residuals: impl Fn([f64; N]) -> Vec<f64>,
) -> (Matrix<N>, [f64; N]) {
    const NUDGE: f64 = 1e-6;
    let columns: [Vec<f64>; N] = std::array::from_fn(|index| {
        let mut nudged = values;
        nudged[index] += NUDGE;
        let changes = residuals(nudged).into_iter().zip(misses);
        changes
            .map(|(after, before)| (after - before) / NUDGE)
            .collect()
    });
    let normal = (columns.each_ref()).map(|row| columns.each_ref().map(|column| dot(row, column)));
    (normal, columns.each_ref().map(|column| dot(column, misses)))
}

/// Gauss–Jordan. The damped matrix is positive definite, so it needs no pivoting.
fn solve<const N: usize>(mut matrix: Matrix<N>, damping: f64, mut side: [f64; N]) -> [f64; N] {
    for (index, row) in matrix.iter_mut().enumerate() {
        row[index] += row[index] * damping + 1e-12;
    }
    for pivot in 0..N {
        for row in (0..N).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / matrix[pivot][pivot];
            matrix[row] = std::array::from_fn(|at| matrix[row][at] - factor * matrix[pivot][at]);
            side[row] -= factor * side[pivot];
        }
    }
    std::array::from_fn(|index| side[index] / matrix[index][index])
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
