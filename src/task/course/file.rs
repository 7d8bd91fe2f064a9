//! Course files: their keys, read and written.

use image::GrayImage;

use super::curve::smooth;
use crate::robot::{Point, Pose};
use crate::task::origin::Line;
use crate::text::keys::{Read, Value, read_toml};
use crate::text::{InputError, quoted};

const SIDE_MM: std::ops::RangeInclusive<f64> = 100.0..=20_000.0;
const MAX_WAYPOINTS: usize = 1000;
const MAX_TAPE_POINTS: usize = 20_000;
const MAX_TAPE_METRES: f64 = 1000.0;
const MAX_WALL_POINTS: usize = 2000;
pub(super) const USUAL_ROAM_SECONDS: f64 = 30.0;

/// Each field is the key that has its name. Places are in millimetres from the bottom left.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CourseFile {
    pub picture: Option<String>,
    pub width_mm: f64,
    pub height_mm: f64,
    pub lines: Vec<Vec<Point>>,
    pub curves: Vec<Vec<Point>>,
    pub line_mm: f64,
    pub walls: Vec<Vec<Point>>,
    pub wall_mm: f64,
    pub fence: bool,
    pub start: Pose,
    pub waypoints: Vec<Point>,
    pub radius_mm: f64,
    pub stop_at_goal: bool,
    /// With no waypoints, it roams even if this is not given.
    pub roam_seconds: Option<f64>,
    pub start_line: Line,
}

impl Default for CourseFile {
    fn default() -> Self {
        Self {
            picture: None,
            width_mm: 2000.0,
            height_mm: 1500.0,
            lines: Vec::new(),
            curves: Vec::new(),
            line_mm: 19.0,
            walls: Vec::new(),
            wall_mm: 4.0,
            fence: false,
            start: Pose {
                x: 1000.0,
                y: 750.0,
                h: 0.0,
            },
            waypoints: Vec::new(),
            radius_mm: 100.0,
            stop_at_goal: false,
            roam_seconds: None,
            start_line: Line::default(),
        }
    }
}

impl CourseFile {
    /// Reads one that has no picture.
    pub fn parse(text: &str) -> Read<Self> {
        let refuse = |_: &str| Err(InputError::new("this course has a picture"));
        Self::parse_with_picture(text, refuse).map(|(file, _)| file)
    }

    /// `open` gives the picture that it names.
    pub(super) fn parse_with_picture(
        text: &str,
        open: impl FnOnce(&str) -> Read<GrayImage>,
    ) -> Read<(Self, Option<GrayImage>)> {
        let cure = "write `key = 1.5`, with a decimal point and no unit, and text in \"quotes\"";
        read_toml(text, "a course", cure, |file| {
            let mut course = Self::default();
            let picture = course.read_floor(file, open)?;
            course.read_lines_and_walls(file)?;
            course.read_start(file)?;
            course.read_aim(file)?;
            Ok((course, picture))
        })
    }

    fn read_floor(
        &mut self,
        file: Value,
        open: impl FnOnce(&str) -> Read<GrayImage>,
    ) -> Read<Option<GrayImage>> {
        self.width_mm = file.number_or("width_mm", SIDE_MM, self.width_mm)?;
        self.height_mm = file.number_or("height_mm", SIDE_MM, self.height_mm)?;
        let Some(name) = file.get("picture") else {
            return Ok(None);
        };
        let width = file.need("width_mm", "2000")?;
        self.picture = Some(name.text()?.to_owned());
        let picture = open(name.text()?).map_err(|error| name.mistake(error.to_string()))?;
        let height_mm = self.width_mm * f64::from(picture.height()) / f64::from(picture.width());
        if !SIDE_MM.contains(&height_mm) {
            return Err(width.wrong("a width that makes the picture from 100 to 20000 mm high"));
        }
        if let Some(height) = file.get("height_mm")
            && (self.height_mm / height_mm - 1.0).abs() > 0.01
        {
            let wanted = format!("{height_mm:.0}, as the picture's shape has it, or leave it out");
            return Err(height.wrong(&wanted));
        }
        self.height_mm = height_mm;
        Ok(Some(picture))
    }

    fn read_lines_and_walls(&mut self, file: Value) -> Read<()> {
        self.lines = self.read_paths(file, "lines", MAX_TAPE_POINTS)?;
        self.curves = self.read_paths(file, "curves", MAX_TAPE_POINTS)?;
        let paths = self.lines.iter().chain(&self.curves);
        let lengths =
            (paths.flat_map(|path| pieces(path))).map(|[a, b]| (a[0] - b[0]).hypot(a[1] - b[1]));
        let metres = lengths.sum::<f64>() / 1000.0;
        if metres > MAX_TAPE_METRES {
            let tape = file.get("lines").or(file.get("curves")).unwrap_or(file);
            return Err(tape.mistake(format!(
                "this is {metres:.0} m of tape; the limit is {MAX_TAPE_METRES}"
            )));
        }
        self.line_mm = file.number_or("line_mm", 2.0..=100.0, self.line_mm)?;
        self.walls = self.read_paths(file, "walls", MAX_WALL_POINTS)?;
        self.wall_mm = file.number_or("wall_mm", 1.0..=500.0, self.wall_mm)?;
        self.fence = file.flag("fence")?;
        Ok(())
    }

    fn read_start(&mut self, file: Value) -> Read<()> {
        const START: &str = "{ x = 1000, y = 200, h = 0 }";
        if self.picture.is_none() && file.get("start").is_none() {
            self.start = self.usual_start();
            self.start_line = Line(file.get("walls").unwrap_or(file).mistake("").line);
            return Ok(());
        }
        let start = file.need("start", START)?.table(START)?;
        self.start = Pose {
            x: start.need("x", "1000")?.number(0.0..=self.width_mm)?,
            y: start.need("y", "200")?.number(0.0..=self.height_mm)?,
            h: start.number_or("h", -360.0..=360.0, 0.0)?,
        };
        self.start_line = Line(start.mistake("").line);
        Ok(())
    }

    /// Along the first tape, or else in the middle.
    fn usual_start(&self) -> Pose {
        let first = self.tape().first().and_then(|path| pieces(path).next());
        let [[x, y], to] = first.unwrap_or([[self.width_mm / 2.0, self.height_mm / 2.0]; 2]);
        let h = (to[1] - y).atan2(to[0] - x).to_degrees();
        Pose { x, y, h }
    }

    fn read_aim(&mut self, file: Value) -> Read<()> {
        self.roam_seconds = file.read("roam_seconds", |value| value.number(1.0..=3600.0))?;
        self.radius_mm = file.number_or("radius_mm", 1.0..=5000.0, self.radius_mm)?;
        self.stop_at_goal = file.flag("stop_at_goal")?;
        let is_a_room = (self.fence || !self.walls.is_empty()) && !self.stop_at_goal;
        match (file.get("waypoints"), file.get("roam_seconds")) {
            (Some(_), Some(roam)) => {
                Err(roam.mistake("a course has waypoints or roam_seconds; remove one of them"))
            }
            (None, Some(roam)) if self.stop_at_goal => {
                Err(roam.mistake("a roam has no goal to stop at; remove stop_at_goal"))
            }
            (Some(list), None) => {
                let places = self.places(list);
                let wanted = format!("1 to {MAX_WAYPOINTS} places as [[x, y], [x, y]], {}", self.bounds());
                self.waypoints = (places.filter(|places| places.len() <= MAX_WAYPOINTS))
                    .ok_or_else(|| list.wrong(&wanted))?;
                Ok(())
            }
            (None, None) if !is_a_room => Err(file.mistake(
                "a course lacks waypoints; add `waypoints = [[1800, 700], [200, 700]]`, or `roam_seconds = 20`",
            )),
            (None, _) => Ok(()),
        }
    }

    fn bounds(&self) -> String {
        format!("within {:.0} by {:.0} mm", self.width_mm, self.height_mm)
    }

    /// At least one, and all on the floor.
    fn places(&self, list: Value) -> Option<Vec<Point>> {
        let places = list.as_list(|pair| {
            let [x, y] = pair.as_list(Value::as_number)?.try_into().ok()?;
            ((0.0..=self.width_mm).contains(&x) && (0.0..=self.height_mm).contains(&y))
                .then_some([x, y])
        });
        places.filter(|places| !places.is_empty())
    }

    fn read_paths(&self, file: Value, key: &str, most_points: usize) -> Read<Vec<Vec<Point>>> {
        let Some(all) = file.get(key) else {
            return Ok(Vec::new());
        };
        let wanted = format!(
            "each as its own list of places, as in [[[100, 0], [100, 80]], [[0, 50], [40, 50]]], {}",
            self.bounds()
        );
        let paths = all.as_list(Some).ok_or_else(|| all.wrong(&wanted))?;
        let read = |path| {
            let stray = || path_mistake(path, &wanted);
            self.places(path).ok_or_else(stray)
        };
        let paths: Vec<_> = paths.into_iter().map(read).collect::<Read<_>>()?;
        match paths.iter().map(Vec::len).sum::<usize>() {
            count if count > most_points => Err(all.mistake(format!(
                "{key} has {count} points; the limit is {most_points}"
            ))),
            _ => Ok(paths),
        }
    }

    /// The lines, and the curves in short pieces.
    pub fn tape(&self) -> Vec<Vec<Point>> {
        let curves = self.curves.iter().map(|curve| smooth(curve));
        self.lines.iter().cloned().chain(curves).collect()
    }

    /// With no key that is at its default, but for the size.
    pub fn to_toml(&self) -> String {
        let (usual, Pose { x, y, h }) = (Self::default(), self.start);
        let mut lines = Vec::new();
        let mut add = |key, value: Option<String>| {
            lines.extend(value.map(|value| format!("{key} = {value}\n")))
        };
        let unless = |usual: f64, mm: f64| (mm != usual).then(|| mm.to_string());
        let flag = |is_set: bool| is_set.then(|| "true".to_owned());
        let is_drawn = self.picture.is_none();
        let picture = self.picture.as_deref().map(toml::Value::from);
        add("picture", picture.map(|name| name.to_string()));
        add("width_mm", Some(self.width_mm.to_string()));
        add("height_mm", is_drawn.then(|| self.height_mm.to_string()));
        add("start", Some(format!("{{ x = {x}, y = {y}, h = {h} }}")));
        let has_waypoints = !self.waypoints.is_empty();
        add("waypoints", has_waypoints.then(|| written(&self.waypoints)));
        add("radius_mm", unless(usual.radius_mm, self.radius_mm));
        add("stop_at_goal", flag(self.stop_at_goal && has_waypoints));
        let roam_seconds = self.roam_seconds.unwrap_or(USUAL_ROAM_SECONDS);
        add(
            "roam_seconds",
            (!has_waypoints).then(|| roam_seconds.to_string()),
        );
        add("lines", written_paths(&self.lines));
        add("curves", written_paths(&self.curves));
        add("line_mm", unless(usual.line_mm, self.line_mm));
        add("walls", written_paths(&self.walls));
        add("wall_mm", unless(usual.wall_mm, self.wall_mm));
        add("fence", flag(self.fence));
        lines.concat()
    }
}

/// The ends of each straight piece. A lone point is a piece of no length.
pub(super) fn pieces(path: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    let lone = (path.len() == 1).then(|| [path[0]; 2]);
    path.array_windows::<2>().copied().chain(lone)
}

fn path_mistake(path: Value, wanted: &str) -> InputError {
    let written = quoted(path.written(), 60);
    path.mistake(format!("{} has {written}; give {wanted}", path.key))
}

fn written(places: &[Point]) -> String {
    let places = places.iter().map(|[x, y]| format!("[{x}, {y}]"));
    format!("[{}]", Vec::from_iter(places).join(", "))
}

fn written_paths(paths: &[Vec<Point>]) -> Option<String> {
    let rows = paths.iter().map(|path| format!("    {},\n", written(path)));
    (!paths.is_empty()).then(|| format!("[\n{}]", String::from_iter(rows)))
}
