//! Finding the edges of floor lines in one light sensor's readings.

const MIDWAY: f64 = 512.0;
/// A reading must pass the middle by this much to count, so that noise makes no edges.
const HYSTERESIS: f64 = 170.0;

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
    last: Option<f64>,
}

impl EdgeFinder {
    pub fn read(&mut self, light: u16) -> Option<Edge> {
        let now = f64::from(light);
        let Some(before) = self.last.replace(now) else {
            self.on_line = now > MIDWAY;
            return None;
        };
        let beyond = if self.on_line {
            MIDWAY - now
        } else {
            now - MIDWAY
        };
        (beyond > HYSTERESIS).then(|| {
            self.on_line = !self.on_line;
            let ticks_ago = ((now - MIDWAY) / (now - before)).clamp(0.0, 2.0);
            Edge {
                rising: self.on_line,
                ticks_ago,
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
