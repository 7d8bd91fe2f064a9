//! A simulated robot's sensors and floor, as a recording keeps them.

use std::io::Cursor;

use image::ImageFormat;
use image::imageops::thumbnail;
use serde::{Deserialize, Serialize};

use crate::robot::parts::{MAX_SENSORS, Sensor};
use crate::robot::{Course, Floor, Pose, decode_picture};
use crate::telemetry::{Field, Outfit};

/// Even a photograph of this size fits in one message.
const MAX_PICTURE_SIDE: u32 = 1000;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredOutfit {
    floor: StoredFloor,
    sensors: Vec<Sensor>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredFloor {
    Grid,
    GridBlack,
    Paths,
    /// A course file, and its picture as PNG.
    Course(String, Vec<u8>),
}

impl StoredOutfit {
    /// `None` for the usual one, which a replay assumes.
    pub fn of(outfit: &Outfit) -> Option<Self> {
        let floor = match &outfit.floor {
            Floor::Grid
                if outfit
                    .sensors
                    .iter()
                    .all(|sensor| Field::named(&sensor.name).is_some()) =>
            {
                return None;
            }
            Floor::Grid => StoredFloor::Grid,
            Floor::GridBlack => StoredFloor::GridBlack,
            Floor::Paths => StoredFloor::Paths,
            Floor::Course(course) => {
                let Course {
                    picture,
                    width_mm,
                    waypoints,
                    radius_mm,
                    start: Pose { x, y, h },
                    ..
                } = &**course;
                let shrink = picture
                    .width()
                    .max(picture.height())
                    .div_ceil(MAX_PICTURE_SIDE);
                let mut png = Cursor::new(Vec::new());
                // Rounding the height up keeps every waypoint on the picture.
                let small = thumbnail(
                    picture,
                    (picture.width() / shrink).max(1),
                    picture.height().div_ceil(shrink),
                );
                small.write_to(&mut png, ImageFormat::Png).ok()?;
                let text = format!(
                    "picture = ''\nwidth_mm = {width_mm}\nstart = {{ x = {x}, y = {y}, h = {h} }}\nwaypoints = {waypoints:?}\nradius_mm = {radius_mm}"
                );
                StoredFloor::Course(text, png.into_inner())
            }
        };
        Some(Self {
            floor,
            sensors: outfit.sensors.clone(),
        })
    }

    /// A course that is damaged is left out.
    pub fn restore(mut self) -> Outfit {
        self.sensors.truncate(MAX_SENSORS);
        let floor = match self.floor {
            StoredFloor::Grid => Floor::Grid,
            StoredFloor::GridBlack => Floor::GridBlack,
            StoredFloor::Paths => Floor::Paths,
            StoredFloor::Course(text, png) => {
                let course = Course::parse(&text, |_| decode_picture(&png));
                course.map_or(Floor::Grid, |course| Floor::Course(course.into()))
            }
        };
        Outfit {
            floor,
            sensors: self.sensors,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::robot::{Grid, RobotSpec};

    #[test]
    fn the_oval_comes_back_whole() {
        let outfit = Outfit {
            floor: Floor::named("oval", Grid::default()).unwrap(),
            sensors: Sensor::light_pair(&RobotSpec::default()).into(),
        };
        let json = serde_json::to_string(&StoredOutfit::of(&outfit)).unwrap();
        assert!(
            serde_json::from_str::<StoredOutfit>(&json)
                .unwrap()
                .restore()
                == outfit
        );
    }
}
