//! What can be drawn on a course, read from its file and written back into it.

use toml_edit::{Array, InlineTable, Item, Value};

use crate::robot::{Point, Pose};
use crate::task::smooth;
use crate::text::document::{Document, as_number, plain_number};

/// Waypoints that are laid along a track are about this far apart.
const WAYPOINTS_APART_MM: f64 = 800.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Material {
    Curve,
    Straight,
    Wall,
}

impl Material {
    const KEYS: [(Self, &str); 3] = [
        (Self::Curve, "curves"),
        (Self::Straight, "lines"),
        (Self::Wall, "walls"),
    ];
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stroke {
    pub material: Material,
    pub points: Vec<Point>,
}

impl Stroke {
    pub fn is_closed(&self) -> bool {
        self.points.len() > 2 && self.points.first() == self.points.last()
    }

    /// As it lies on the floor.
    pub fn path(&self) -> Vec<Point> {
        match self.material {
            Material::Curve => smooth(&self.points),
            Material::Straight | Material::Wall => self.points.clone(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Layout {
    pub size_mm: [f64; 2],
    pub strokes: Vec<Stroke>,
    pub waypoints: Vec<Point>,
    pub start: Pose,
    /// It has only to keep driving, and needs no waypoints.
    pub is_a_roam: bool,
}

impl Layout {
    /// What is amiss is left out, and the course's reader tells of it.
    pub(super) fn read(course: &Document, size_mm: [f64; 2]) -> Self {
        let members = |key| {
            course
                .get(key)
                .and_then(Item::as_array)
                .into_iter()
                .flatten()
        };
        let strokes = Material::KEYS.into_iter().flat_map(|(material, key)| {
            members(key).filter_map(move |stroke| {
                let points = stroke.as_array()?.iter().filter_map(read_point).collect();
                Some(Stroke { material, points })
            })
        });
        let start = |key: &str, usual| course.number(&format!("start.{key}")).unwrap_or(usual);
        Self {
            size_mm,
            strokes: strokes.collect(),
            waypoints: members("waypoints").filter_map(read_point).collect(),
            start: Pose {
                x: start("x", size_mm[0] / 2.0),
                y: start("y", size_mm[1] / 2.0),
                h: start("h", 0.0),
            },
            is_a_roam: course.has("roam_seconds"),
        }
    }

    /// Only the keys that have changed are written anew.
    pub(super) fn write(&self, course: &mut Document) {
        let old = Self::read(course, self.size_mm);
        for (material, key) in Material::KEYS {
            if self.made_of(material).ne(old.made_of(material)) {
                let strokes = self.made_of(material).map(|points| write_points(points));
                let mut list: Array = strokes.collect();
                (list.iter_mut()).for_each(|stroke| stroke.decor_mut().set_prefix("\n    "));
                list.set_trailing_comma(true);
                list.set_trailing("\n");
                set_list(course, key, list);
            }
        }
        if self.waypoints != old.waypoints {
            set_list(course, "waypoints", write_points(&self.waypoints));
        }
        if old.is_a_roam && !self.is_a_roam {
            course.remove("roam_seconds");
        }
        let lacks_a_start = !course.has("start");
        if lacks_a_start {
            course.set("start", InlineTable::new());
        }
        if lacks_a_start || self.start != old.start {
            let Pose { x, y, h } = self.start;
            for (path, figure) in [("start.x", x), ("start.y", y), ("start.h", h)] {
                course.set_number(path, figure);
            }
        }
    }

    /// A stroke of one point has only been begun.
    fn made_of(&self, material: Material) -> impl Iterator<Item = &Vec<Point>> {
        let is_one = move |stroke: &&Stroke| stroke.material == material && stroke.points.len() > 1;
        self.strokes
            .iter()
            .filter(is_one)
            .map(|stroke| &stroke.points)
    }

    /// Keeps everything where it is on a picture whose width has changed.
    pub(super) fn scale(&mut self, factor: f64) {
        let points = self
            .strokes
            .iter_mut()
            .flat_map(|stroke| &mut stroke.points);
        let figures = points.chain(&mut self.waypoints).flatten();
        for mm in figures.chain([&mut self.start.x, &mut self.start.y]) {
            *mm = (*mm * factor * 10.0).round() / 10.0;
        }
    }

    pub fn has_tape(&self) -> bool {
        self.tapes().next().is_some()
    }

    fn tapes(&self) -> impl Iterator<Item = &Stroke> {
        (self.strokes.iter())
            .filter(|stroke| stroke.material != Material::Wall && stroke.points.len() > 1)
    }

    /// Sets the start on the longest tape, and waypoints from there to its end, or round to the start.
    pub fn follow_the_tape(&mut self) {
        let longest = (self.tapes().map(|tape| (tape.path(), tape.is_closed())))
            .max_by(|a, b| length(&a.0).total_cmp(&length(&b.0)));
        let Some((path, is_a_lap)) = longest else {
            return;
        };
        let whole = length(&path);
        // A lap of straight tape begins at a corner, where no line follower should be set down.
        let first = if is_a_lap {
            apart(path[0], path[1]) / 2.0
        } else {
            0.0
        };
        let at = |mm: f64| along(&path, if is_a_lap { (first + mm) % whole } else { mm });
        let ([x, y], [ahead_x, ahead_y]) = (at(0.0), at(40.0));
        let h = (ahead_y - y).atan2(ahead_x - x).to_degrees().round();
        let count = (whole / WAYPOINTS_APART_MM).round().clamp(3.0, 20.0);
        let places = (1..=count as u32).map(|step| at(whole * f64::from(step) / count));
        self.waypoints = places.map(|place| place.map(f64::round)).collect();
        (self.start, self.is_a_roam) = (
            Pose {
                x: x.round(),
                y: y.round(),
                h,
            },
            false,
        );
    }
}

pub(super) fn apart(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// How far `place` is from the nearest point between two others.
pub(super) fn off_line(place: Point, [from, to]: [Point; 2]) -> f64 {
    let dot: f64 = [0, 1]
        .map(|axis| (place[axis] - from[axis]) * (to[axis] - from[axis]))
        .iter()
        .sum();
    let share = (dot / apart(from, to).powi(2).max(1e-9)).clamp(0.0, 1.0);
    apart(place, between(from, to, share))
}

fn between(a: Point, b: Point, share: f64) -> Point {
    [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share)
}

fn length(path: &[Point]) -> f64 {
    path.array_windows().map(|&[a, b]| apart(a, b)).sum()
}

fn along(path: &[Point], mut mm: f64) -> Point {
    for &[from, to] in path.array_windows() {
        if mm < apart(from, to) {
            return between(from, to, mm / apart(from, to));
        }
        mm -= apart(from, to);
    }
    path[path.len() - 1]
}

fn read_point(pair: &Value) -> Option<Point> {
    let pair = pair.as_array()?;
    Some([as_number(pair.get(0)?)?, as_number(pair.get(1)?)?])
}

fn write_points(points: &[Point]) -> Array {
    let pair = |point: &Point| Array::from_iter(point.map(plain_number));
    points.iter().map(pair).collect()
}

fn set_list(course: &mut Document, key: &str, list: Array) {
    if list.is_empty() {
        course.remove(key);
    } else {
        course.set(key, list);
    }
}
