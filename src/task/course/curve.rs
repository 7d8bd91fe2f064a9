//! Tape that bends smoothly through a few points.

use crate::robot::Point;

/// The pieces are this long, or a little shorter.
const PIECE_MM: f64 = 15.0;
const MOST_PIECES_A_SPAN: f64 = 32.0;

/// A centripetal Catmull-Rom spline, which never loops within a span. One that ends where it began has no corner there.
pub(crate) fn smooth(points: &[Point]) -> Vec<Point> {
    let mut points = points.to_vec();
    points.dedup_by(|a, b| apart(*a, *b) < 0.01);
    let count = points.len();
    if count < 3 {
        return points;
    }
    let beyond = |end: Point, next: Point| between(next, end, 2.0);
    let (before, after) = if points[0] == points[count - 1] {
        (points[count - 2], points[1])
    } else {
        let last = beyond(points[count - 1], points[count - 2]);
        (beyond(points[0], points[1]), last)
    };
    let padded = [&[before], &points[..], &[after]].concat();
    let mut curve = Vec::new();
    for &span in padded.array_windows::<4>() {
        let pieces = (apart(span[1], span[2]) / PIECE_MM).ceil();
        let pieces = pieces.min(MOST_PIECES_A_SPAN);
        curve.push(span[1]);
        curve.extend((1..pieces as u32).map(|piece| along(span, f64::from(piece) / pieces)));
    }
    curve.push(points[count - 1]);
    curve
}

/// The place this share of the way from the second point to the third, by Barry and Goldman's pyramid.
fn along(mut points: [Point; 4], share: f64) -> Point {
    let mut knots = [0.0; 4];
    for index in 1..4 {
        knots[index] = knots[index - 1] + apart(points[index - 1], points[index]).sqrt();
    }
    let t = knots[1] + share * (knots[2] - knots[1]);
    for (first, stride, count) in [(0, 1, 3), (0, 2, 2), (1, 1, 1)] {
        for index in 0..count {
            let (from, to) = (knots[first + index], knots[first + index + stride]);
            points[index] = between(points[index], points[index + 1], (t - from) / (to - from));
        }
    }
    points[0]
}

fn apart(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn between(a: Point, b: Point, share: f64) -> Point {
    [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_round_a_circle_give_that_circle() {
        let on_circle = |eighth: u8| {
            let (sin, cos) = (45.0 * f64::from(eighth % 8)).to_radians().sin_cos();
            [500.0 * cos, 500.0 * sin]
        };
        let points = Vec::from_iter((0..=8).map(on_circle));
        let curve = smooth(&points);
        assert!(curve.len() > 200 && points.iter().all(|point| curve.contains(point)));
        assert!(curve.iter().all(|&[x, y]| (x.hypot(y) - 500.0).abs() < 5.0));
    }

    #[test]
    fn points_in_a_row_stay_in_a_row_even_if_one_is_repeated() {
        let curve = smooth(&[[0.0, 7.0], [50.0, 7.0], [50.0, 7.0], [900.0, 7.0]]);
        assert!(curve.iter().all(|place| (place[1] - 7.0).abs() < 1e-9));
        assert!(curve.is_sorted_by(|a, b| a[0] < b[0]));
    }
}
