//! All that can be made of a floor's source, even while it is at fault, and the source after each change.

use super::layout::Layout;
use super::{FloorSource, Picture};
use crate::robot::Grid;
use crate::task::{AnyTask, CourseFile, MazeFile};
use crate::text::document::Document;
use crate::workbench::form::{Answer, Field, Input, Mistake};

const ROAM_SECONDS: f64 = 20.0;
const ON_A_PICTURE: &str = "picture = ''\nwidth_mm = 2000\nstart = { x = 100, y = 100, h = 0 }\n";
/// The built-in oval is a picture. This is its line as tape, for whoever would change it.
const OVAL: &str = "width_mm = 2000
height_mm = 1400
start = { x = 1000, y = 200, h = 0 }
waypoints = [[1800, 700], [1000, 1200], [200, 700], [1000, 200]]
curves = [
    [[1170, 200], [1429, 217], [1654, 346], [1783, 571], [1783, 829], [1654, 1054], [1429, 1183], [1170, 1200],
     [830, 1200], [571, 1183], [346, 1054], [217, 829], [217, 571], [346, 346], [571, 217], [830, 200], [1170, 200]],
]
";

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Drawing {
    /// A board's lines, or text that cannot be read.
    #[default]
    Fixed,
    Course(Layout),
    Maze(MazeFile),
}

#[derive(Default)]
pub(crate) struct Survey {
    /// That of a built-in floor is of the copy that a change would make.
    pub text: Option<String>,
    pub course: Document,
    pub drawing: Drawing,
    pub task: Option<AnyTask>,
    pub mistake: Option<Mistake>,
    picture: Option<Picture>,
    /// The course as it last read well.
    sound: Option<Document>,
}

impl FloorSource {
    pub fn written(text: String) -> Self {
        let picture = None;
        Self::File { text, picture }
    }

    pub fn blank_track() -> Self {
        Self::written(
            "width_mm = 2000\nheight_mm = 1500\nstart = { x = 300, y = 300, h = 0 }\n".to_owned(),
        )
    }

    pub fn blank_room() -> Self {
        let size = "width_mm = 2000\nheight_mm = 1500\nfence = true";
        Self::written(format!(
            "{size}\nstart = {{ x = 400, y = 400, h = 0 }}\nroam_seconds = {ROAM_SECONDS}\n"
        ))
    }

    pub fn blank_maze() -> Self {
        Self::written(MazeFile::blank(8, 8).to_text())
    }

    /// It completes a course that lacks it or has one of its name. Otherwise a new course is begun on it.
    pub fn with_picture(&self, picture: Picture) -> Self {
        let mut course = (self.course_for(&picture.name))
            .or_else(|| Document::parse(ON_A_PICTURE).ok())
            .unwrap_or_default();
        course.set("picture", &picture.name);
        let (text, picture) = (course.to_string(), Some(picture));
        Self::File { text, picture }
    }

    /// Its course, if that lacks a picture or has one of this name.
    pub fn course_for(&self, name: &str) -> Option<Document> {
        match self {
            Self::File { text, picture } if picture.as_ref().is_none_or(|old| old.name == name) => {
                Document::parse(text).ok().filter(|it| it.has("picture"))
            }
            _ => None,
        }
    }
}

impl Survey {
    /// Quick enough for each frame of a drag. `aspect` is the height of its picture over the width.
    pub fn read(&mut self, source: &FloorSource, aspect: Option<f64>, grid: Grid, seed: u64) {
        (self.text, self.picture) = match source {
            FloorSource::File { text, picture } => (Some(text.clone()), picture.clone()),
            FloorSource::Named(name) if name == "oval" => (Some(OVAL.to_owned()), None),
            FloorSource::Named(_) => (
                source
                    .task(grid)
                    .ok()
                    .and_then(|task| task.of_seed(seed).text()),
                None,
            ),
        };
        let text = self.text.as_deref();
        let maze = text
            .filter(|text| MazeFile::recognises(text))
            .map(MazeFile::parse);
        let course = text.and_then(|text| Document::parse(text).ok());
        self.drawing = match (maze, &course) {
            (Some(Ok(maze)), _) => Drawing::Maze(maze),
            (None, Some(course)) => {
                let mut layout = Layout::read(course, size_mm(course, aspect));
                let unstarted = text.filter(|_| !course.has("start")).map(CourseFile::parse);
                layout.start = unstarted
                    .and_then(Result::ok)
                    .map_or(layout.start, |file| file.start);
                Drawing::Course(layout)
            }
            _ => Drawing::Fixed,
        };
        self.course = course.unwrap_or_default();
    }

    /// Gives it to the real reader, which inks the floor and so takes longer.
    pub fn check(&mut self, source: &FloorSource, grid: Grid, seed: u64) {
        (self.task, self.mistake) = match source.task(grid) {
            Ok(task) => {
                self.sound = Some(self.course.clone());
                (Some(task.of_seed(seed)), None)
            }
            // These are drawn, and have no field.
            Err(error) if error.message.contains("lacks waypoints") => {
                let path = Some("waypoints".to_owned());
                (None, Some(Mistake { error, path }))
            }
            Err(error) => {
                let (text, fields) = (self.text.as_deref().unwrap_or_default(), self.fields());
                (
                    None,
                    Some(Mistake::trace(
                        error,
                        text,
                        self.sound.as_ref(),
                        &Vec::from_iter(&fields),
                    )),
                )
            }
        };
    }

    /// The source with the drawing as it now is.
    pub fn redrawn(&mut self) -> Option<FloorSource> {
        let text = match &self.drawing {
            Drawing::Fixed => return None,
            Drawing::Maze(maze) => maze.drawn_in(self.text.as_deref().unwrap_or_default()),
            Drawing::Course(layout) => {
                layout.write(&mut self.course);
                self.course.to_string()
            }
        };
        Some(self.rewritten(text))
    }

    pub fn rewritten(&mut self, text: String) -> FloorSource {
        self.text = Some(text.clone());
        let picture = self.picture.clone();
        FloorSource::File { text, picture }
    }

    /// The source with a field of a course filled in.
    pub fn answered(&mut self, path: &str, answer: &Answer) -> FloorSource {
        if let (Drawing::Course(layout), "width_mm", &Answer::Number(width)) =
            (&mut self.drawing, path, answer)
            && self.course.has("picture")
        {
            let width = within_reason(width);
            layout.scale(width / layout.size_mm[0]);
            layout.write(&mut self.course);
            self.course.remove("height_mm");
        }
        answer.put(&mut self.course, path);
        self.rewritten(self.course.to_string())
    }

    /// The source of a course that asks only that the robot keep driving.
    pub fn roaming(&mut self) -> FloorSource {
        self.course.remove("waypoints");
        self.course.remove("stop_at_goal");
        self.answered("roam_seconds", &Answer::Number(ROAM_SECONDS))
    }

    pub fn fields(&self) -> Vec<Field> {
        let Drawing::Course(layout) = &self.drawing else {
            return Vec::new();
        };
        let number = |key: &str, usual, about| Field::new(key, Input::Number(Some(usual)), about);
        let usual = CourseFile::default();
        let mut fields = vec![number("width_mm", usual.width_mm, "From west to east")];
        if !self.course.has("picture") || self.course.has("height_mm") {
            fields.push(number("height_mm", usual.height_mm, "From south to north"));
        }
        fields.extend([
            number("line_mm", usual.line_mm, "How wide the tape is").called("Tape"),
            Field::new("fence", Input::Flag, "A wall all round"),
        ]);
        if layout.is_a_roam {
            let about = "How long it must keep driving, and touch nothing";
            fields.push(number("roam_seconds", ROAM_SECONDS, about).called("Roam for"));
        } else {
            fields.extend([
                number(
                    "radius_mm",
                    usual.radius_mm,
                    "How near to a waypoint counts",
                ),
                Field::new(
                    "stop_at_goal",
                    Input::Flag,
                    "It must come to rest at the last waypoint",
                ),
            ]);
        }
        fields
    }

    /// What the course says, or else what the reader assumes.
    pub fn figure(&self, key: &str, usual: impl FnOnce(CourseFile) -> f64) -> f64 {
        (self.course.number(key)).unwrap_or_else(|| usual(CourseFile::default()))
    }
}

fn size_mm(course: &Document, aspect: Option<f64>) -> [f64; 2] {
    let usual = CourseFile::default();
    let width = within_reason(course.number("width_mm").unwrap_or(usual.width_mm));
    let of_picture = aspect
        .filter(|_| course.has("picture"))
        .map(|aspect| aspect * width);
    let height = of_picture.or(course.number("height_mm"));
    [width, within_reason(height.unwrap_or(usual.height_mm))]
}

/// A size that the reader refuses must still be drawn.
fn within_reason(mm: f64) -> f64 {
    mm.clamp(100.0, 20_000.0)
}
