//! Finding the edges of floor lines in one light sensor's readings.

const MIDWAY: f64 = 512.0;
/// A reading must pass the middle by this much to count, so that noise makes no edges.
const HYSTERESIS: f64 = 170.0;
/// Any longer, and the robot has been resting on the edge rather than crossing it.
const MAX_TICKS_AGO: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Edge {
    /// Onto the line, rather than off it.
    pub rising: bool,
    /// How long ago the sensor was right over the edge.
    pub ticks_ago: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct EdgeFinder {
    on_line: bool,
    /// The last reading, less the middle.
    last: Option<f64>,
    ticks_since_midway: f64,
}

impl EdgeFinder {
    pub fn read(&mut self, light: u16) -> Option<Edge> {
        let now = f64::from(light) - MIDWAY;
        let Some(before) = self.last.replace(now) else {
            self.on_line = now > 0.0;
            return None;
        };
        self.ticks_since_midway = if (now > 0.0) == (before > 0.0) {
            self.ticks_since_midway + 1.0
        } else {
            now / (now - before)
        };
        let beyond = if self.on_line { -now } else { now };
        (beyond > HYSTERESIS).then(|| {
            self.on_line = !self.on_line;
            Edge {
                rising: self.on_line,
                ticks_ago: self.ticks_since_midway.min(MAX_TICKS_AGO),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edges(readings: &[u16]) -> Vec<Edge> {
        let mut finder = EdgeFinder::default();
        readings
            .iter()
            .filter_map(|&light| finder.read(light))
            .collect()
    }

    #[test]
    fn edges_fall_between_readings() {
        assert_eq!(
            edges(&[60, 312, 712, 960, 812, 12]),
            [
                Edge {
                    rising: true,
                    ticks_ago: 0.5
                },
                Edge {
                    rising: false,
                    ticks_ago: 0.625
                }
            ]
        );
    }

    #[test]
    fn neither_noise_nor_starting_on_a_line_is_an_edge() {
        assert_eq!(edges(&[60, 600, 420, 640, 400]), []);
        assert_eq!(edges(&[960, 900, 400, 960]), []);
    }
}
