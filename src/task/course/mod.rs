//! A course: pass each waypoint of a floor in turn, or else roam it.

mod built_in;
mod curve;
mod file;
mod judge;
mod laying;
mod roam;
mod stored;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use image::GrayImage;
use serde::{Deserialize, Serialize};

use super::{Drawn, Floor, Judge, Mat, Site, Style, Task};
use crate::arena::Outcome;
use crate::robot::Pose;
use crate::text::{InputError, counted};
pub(crate) use curve::smooth;
pub(crate) use file::CourseFile;
use judge::CourseJudge;
use roam::RoamJudge;

/// A robot can go this far by being set down askew, or by spinning.
const ON_THE_SPOT_MM: f64 = 50.0;
/// Further than a pivot about one wheel reaches.
const LEAST_LAP_MM: f64 = 300.0;
/// A lap gets at least this share of the way to the middling piece of line, which leaves room for a logo or a frame.
const LAP_SHARE: f64 = 0.8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "stored::Stored", try_from = "stored::Stored")]
pub(crate) struct Course {
    file: Arc<CourseFile>,
    /// Its goals are the waypoints.
    mat: Arc<Mat>,
    is_drawn: bool,
    /// How far from its waypoint a lap must get.
    lap_mm: f64,
    /// How near to a waypoint counts.
    radius_mm: f64,
}

impl Course {
    /// Reads a course file. `open` gives the picture that it names.
    pub fn parse(
        text: &str,
        open: impl FnOnce(&str) -> Result<GrayImage, InputError>,
    ) -> Result<Self, InputError> {
        CourseFile::parse_with_picture(text, open).map(|(file, picture)| Self::new(file, picture))
    }

    fn new(mut file: CourseFile, picture: Option<GrayImage>) -> Self {
        // A recording is shared, and the picture's name is no part of the course.
        file.picture.iter_mut().for_each(String::clear);
        let mat = file.lay(picture);
        let line_mm = (mat.goals.last()).and_then(|&goal| mat.median_mm_to_line(goal));
        let mut course = Self {
            lap_mm: (line_mm.unwrap_or(0.0) * LAP_SHARE).max(LEAST_LAP_MM),
            radius_mm: mat.goal_radius_mm,
            mat: mat.into(),
            file: file.into(),
            is_drawn: false,
        };
        if course.is_a_lap(0) {
            // A ring that takes in much of the course could not be left and entered again.
            course.radius_mm = course.radius_mm.min(course.lap_mm / 2.0);
        }
        course
    }

    /// Whether this waypoint and all that follow are where the robot already is, so that a lap must be meant.
    fn is_a_lap(&self, waypoint: usize) -> bool {
        let start = self.file.start;
        let (passed, left) = self.mat.goals.split_at(waypoint);
        let is_here = |goal @ &[x, y]: &[f64; 2]| match passed.last() {
            Some(last) => goal == last,
            None => (x - start.x).hypot(y - start.y) < self.radius_mm + ON_THE_SPOT_MM,
        };
        !left.is_empty() && left.iter().all(is_here)
    }

    /// How long it is to be roamed, if it has no waypoints.
    fn roam_seconds(&self) -> Option<f64> {
        let seconds = self.file.roam_seconds.unwrap_or(file::USUAL_ROAM_SECONDS);
        self.mat.goals.is_empty().then_some(seconds)
    }
}

impl Task for Course {
    fn noun(&self) -> &'static str {
        self.roam_seconds().map_or("a course", |_| "a room")
    }

    fn introduction(&self, _: Site) -> String {
        let ([width, height], count) = (self.mat.size_mm(), self.mat.goals.len());
        if let Some(seconds) = self.roam_seconds() {
            return format!(
                "The room is {width:.0} by {height:.0} mm. The robot must keep driving for {seconds} s, and touch no wall."
            );
        }
        let waypoints = counted(count, "waypoint");
        format!("The course is {width:.0} by {height:.0} mm, with {waypoints}.")
    }

    fn floor(&self) -> Floor<'_> {
        Floor::Mat(&self.mat)
    }

    fn start(&self, _: Site) -> Pose {
        self.file.start
    }

    fn judge(&self, site: Site, start: Pose, _: Style) -> Box<dyn Judge> {
        match self.roam_seconds() {
            Some(seconds) => Box::new(RoamJudge::new(self.clone(), seconds, site.hull, start)),
            None => Box::new(CourseJudge::new(self.clone(), start)),
        }
    }

    fn feat(&self) -> &'static str {
        (self.roam_seconds()).map_or(Outcome::Finished.describe(), |_| "kept clear of the walls")
    }

    fn drawn(&self) -> Option<Drawn> {
        self.is_drawn.then_some(Drawn::Room)
    }

    fn text(&self) -> Option<String> {
        self.file.picture.is_none().then(|| self.file.to_toml())
    }

    fn misfit(&self, problem: &str) -> InputError {
        self.file.start_line.mistake(format!(
            "{problem}; give a `start` that is clear of the walls, or the robot's real length_mm and \
             width_mm under [body]"
        ))
    }
}
