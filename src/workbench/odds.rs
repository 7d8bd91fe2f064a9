//! The sums behind the odds' pictures and its form for a sweep.

/// From half of a constant to twice it.
pub(crate) fn range_round(value: f64) -> [f64; 2] {
    let half = match value.fract() == 0.0 && value.abs() > 3.0 {
        true => (value / 2.0).round(),
        false => value / 2.0,
    };
    match value {
        0.0 => [0.0, 10.0],
        _ => [half.min(2.0 * value), half.max(2.0 * value)],
    }
}

/// What teams tune comes first, constants come before variables, and pins come last.
pub(crate) fn likeliest_first(numbers: &mut [(String, f64)]) {
    numbers.sort_by_key(|(name, _)| {
        let has = |word: &str| name.to_lowercase().contains(word);
        let is_tuned = ["speed", "cruise", "gain", "kp", "thresh"]
            .into_iter()
            .any(has);
        (has("pin"), !is_tuned, name.contains(char::is_lowercase))
    });
}

/// How near a path comes to a point.
pub(crate) fn distance(path: &[[i32; 2]], [x, y]: [f64; 2]) -> f64 {
    let from_point = |[px, py]: [i32; 2]| [f64::from(px) - x, f64::from(py) - y];
    let of_stretch = |(from, to): (&[i32; 2], &[i32; 2])| {
        let ([ax, ay], [bx, by]) = (from_point(*from), from_point(*to));
        let [dx, dy] = [bx - ax, by - ay];
        let along = (-(ax * dx + ay * dy) / (dx * dx + dy * dy).max(1e-9)).clamp(0.0, 1.0);
        (ax + along * dx).hypot(ay + along * dy)
    };
    let stretches = path.iter().zip(path.iter().skip(1).chain(path.last()));
    stretches.map(of_stretch).fold(f64::INFINITY, f64::min)
}

/// How many times fall in each of `bins` equal parts, from the best to the worst.
pub(crate) fn histogram(times: &[f64], bins: usize) -> Vec<usize> {
    let best = times.iter().copied().fold(f64::INFINITY, f64::min);
    let spread = times.iter().map(|time| time - best).fold(1e-9, f64::max);
    let mut counts = vec![0; bins];
    for time in times {
        counts[(((time - best) / spread * bins as f64) as usize).min(bins - 1)] += 1;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_rises_and_keeps_a_whole_number_whole() {
        assert_eq!(
            [95.0, -95.0, 0.5, 0.0].map(range_round),
            [[48.0, 190.0], [-190.0, -48.0], [0.25, 1.0], [0.0, 10.0]]
        );
    }

    #[test]
    fn a_speed_is_offered_before_a_variable_and_a_pin() {
        let mut numbers =
            ["SPEED_PIN", "offset", "ENA", "maxSpeed", "KP"].map(|name| (name.into(), 1.0));
        likeliest_first(&mut numbers);
        assert_eq!(
            numbers.map(|n| n.0),
            ["KP", "maxSpeed", "ENA", "offset", "SPEED_PIN"]
        );
    }

    #[test]
    fn a_path_is_as_near_as_its_nearest_stretch() {
        let path = [[0, 0], [100, 0], [100, 100]];
        assert_eq!(distance(&path, [50.0, -7.0]), 7.0);
        assert_eq!(distance(&path, [103.0, 104.0]), 5.0);
        assert_eq!(distance(&path[..1], [3.0, 4.0]), 5.0);
        assert_eq!(distance(&[], [3.0, 4.0]), f64::INFINITY);
    }

    #[test]
    fn every_time_is_in_one_bar() {
        assert_eq!(histogram(&[10.0, 11.0, 12.5, 14.0], 4), [1, 1, 1, 1]);
        assert_eq!(histogram(&[9.0, 9.0], 3), [2, 0, 0]);
        assert_eq!(histogram(&[], 2), [0, 0]);
    }
}
