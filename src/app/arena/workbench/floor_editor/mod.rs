//! The floor's editor: pick a floor, put a picture under it, or draw a course or a maze.

mod course;
mod maze;
mod plan;
#[cfg(test)]
mod tests;

use bevy_egui::egui::Ui;
use image::GrayImage;

use super::editing::{self, Asked, Canvas, Order, fields};
use crate::app::arena::panels;
use crate::app::kit::{theme, widgets};
use crate::task::{MazeFile, Site, decode_picture};
use crate::text::InputError;
use crate::workbench::History;
use crate::workbench::floor::{
    Drawing, FloorSource, Material, MazePen, Pen, Picture, Survey, Tool,
};

pub(super) use plan::paint_floor;

const BUILT_IN: [(&str, &str); 6] = [
    ("oval", "A line to follow"),
    ("room", "A new one for each seed"),
    ("maze", "A new one for each seed"),
    ("grid", "White lines on black"),
    ("grid-black", "Black lines on white"),
    ("paths", "Lines that join the squares"),
];

pub(super) struct FloorEditor {
    history: History<FloorSource>,
    survey: Survey,
    /// The seed with which the survey was made, if it still holds.
    surveyed_for: Option<u64>,
    /// The source's picture, with its height over its width and its pixels for the screen.
    backdrop: Option<(Picture, f64, GrayImage)>,
    /// Why the last picture was not taken.
    refusal: Option<InputError>,
    /// The maze as the last step left it.
    whole_maze: Option<MazeFile>,
    pen: Pen,
    maze_pen: MazePen,
    canvas: Canvas,
    shows_text: bool,
}

impl Default for FloorEditor {
    fn default() -> Self {
        Self::new(FloorSource::default())
    }
}

impl FloorEditor {
    pub fn new(floor: FloorSource) -> Self {
        Self {
            history: History::new(floor),
            survey: Survey::default(),
            surveyed_for: None,
            backdrop: None,
            refusal: None,
            whole_maze: None,
            pen: Pen::new(Tool::Lay(Material::Curve)),
            maze_pen: MazePen::default(),
            canvas: Canvas::default(),
            shows_text: false,
        }
    }

    pub fn open(&mut self, floor: FloorSource) {
        self.replace(floor);
        self.history.end_step();
    }

    /// The step is left for [`Self::show`] to end, which tells the screen once the course is whole.
    pub fn take_picture(&mut self, name: &str, bytes: Vec<u8>) {
        let (name, bytes) = (name.to_owned(), bytes.into());
        let picture = Picture { name, bytes };
        if let Err(error) = self.decode(&picture) {
            self.refusal = Some(error.in_file(picture.name));
            return;
        }
        let before = self.source().clone();
        // A course that was written for a picture has it as it is.
        let is_new = before.course_for(&picture.name).is_none();
        let pixels = self.backdrop.as_ref().filter(|_| is_new);
        let evened = pixels.and_then(|(.., pixels)| picture.evened(pixels));
        self.replace(before.with_picture(picture));
        if let Some(evened) = evened {
            self.history.end_step();
            self.replace(before.with_picture(evened));
        }
    }

    pub fn source(&self) -> &FloorSource {
        self.history.present()
    }

    /// `seed` draws the built-in maze and room.
    pub fn show(&mut self, ui: &mut Ui, site: Site, seed: u64) -> Asked {
        // Or its panel would be scrolled as far as another tab's.
        ui.push_id("floor", |ui| self.fill(ui, site, seed)).inner
    }

    fn fill(&mut self, ui: &mut Ui, site: Site, seed: u64) -> Asked {
        if self.surveyed_for != Some(seed) {
            self.take_up(site, seed);
        }
        let mut picked = None;
        let order = editing::toolbar(ui, &self.history, self.shows_text, |ui| {
            picked = picker(ui, self.history.present())
        });
        let mut answered = None;
        panels::side_panel(ui, |ui| {
            panels::scrolling(ui, |ui| answered = self.panel(ui, site))
        });
        self.take(answered, site, seed);
        let is_unreadable = self.survey.drawing == Drawing::Fixed && self.survey.task.is_none();
        self.shows_text |= is_unreadable;
        match self.survey.text.as_deref().filter(|_| self.shows_text) {
            Some(text) => {
                if let Some(typed) = editing::text_view(ui, text) {
                    let source = self.survey.rewritten(typed);
                    self.take(Some(source), site, seed);
                    self.check(site, seed);
                }
            }
            None => self.draw(ui, site),
        }
        if let Some(source) = picked {
            self.replace(source);
            self.take_up(site, seed);
        }
        self.obey(order, editing::is_busy(ui, self.shows_text), site, seed)
    }

    /// A floor that is new to it, with the tool that is likeliest to be wanted.
    fn take_up(&mut self, site: Site, seed: u64) {
        self.read(site, seed);
        self.check(site, seed);
        let has = |key| self.survey.course.has(key);
        self.pen = Pen::new(
            match ["picture", "lines", "curves", "walls", "fence"].map(has) {
                [true, ..] => Tool::Waypoint,
                [_, true, false, ..] => Tool::Lay(Material::Straight),
                [_, _, false, walls, fence] if walls || fence => Tool::Lay(Material::Wall),
                _ => Tool::Lay(Material::Curve),
            },
        );
    }

    fn take(&mut self, changed: Option<FloorSource>, site: Site, seed: u64) {
        if let Some(source) = changed {
            self.history.change(source);
            self.read(site, seed);
        }
    }

    fn obey(&mut self, order: Option<Order>, is_busy: bool, site: Site, seed: u64) -> Asked {
        let has_changed = match order {
            Some(Order::Open) => return Asked::Open,
            Some(Order::Save) => {
                // A built-in floor has no file until it is copied.
                if let (FloorSource::Named(_), Some(copy)) =
                    (self.history.present(), self.survey.text.clone())
                {
                    self.history.change(FloorSource::written(copy));
                }
                return Asked::Save;
            }
            Some(Order::ToggleText) => {
                self.shows_text ^= true;
                false
            }
            Some(way @ (Order::Undo | Order::Redo)) => {
                let has_moved = if way == Order::Undo {
                    self.history.undo()
                } else {
                    self.history.redo()
                };
                self.read(site, seed);
                has_moved
            }
            None => !is_busy && self.history.end_step(),
        };
        if has_changed {
            self.check(site, seed);
        }
        match has_changed && self.survey.mistake.is_none() {
            true => Asked::Changed,
            false => Asked::Nothing,
        }
    }

    /// Returns the source, if the panel changed it.
    fn panel(&mut self, ui: &mut Ui, site: Site) -> Option<FloorSource> {
        let mistake = (self.survey.mistake.as_ref()).filter(|mistake| mistake.path.is_none());
        for error in self.refusal.iter().chain(mistake.map(|it| &it.error)) {
            fields::complain_at_large(ui, error);
        }
        let changed = match &mut self.survey.drawing {
            Drawing::Course(_) => course::panel(ui, &mut self.survey, &mut self.pen),
            Drawing::Maze(maze) => {
                let whole = self.whole_maze.get_or_insert_with(|| maze.clone());
                let has_changed = maze::panel(ui, maze, whole, &mut self.maze_pen);
                has_changed.then(|| self.survey.redrawn()).flatten()
            }
            Drawing::Fixed => None,
        };

        // That a maze has no way through has been said, in the editor's own terms.
        let warnings = (self.survey.task.iter()).flat_map(|task| task.warnings(site.hull));
        for warning in warnings.filter(|warning| !warning.message.contains("no way through")) {
            ui.colored_label(theme::GOLD, &warning.message);
        }
        ui.add_space(6.0);
        widgets::muted(ui, self.advice());
        changed
    }

    fn advice(&self) -> &'static str {
        match (self.source(), &self.survey.drawing) {
            (FloorSource::Named(_), Drawing::Fixed) => {
                "A board's lines cannot be changed. Begin a new track, room or maze to draw on."
            }
            (FloorSource::Named(name), _) if name != "oval" => {
                "Each seed draws another like this. Change or save this one to keep it."
            }
            _ if self.backdrop.as_ref().is_some_and(|it| it.0.is_evened()) => {
                "Give the photo's real width, drag the robot to its start, and click the waypoints.\n\n\
                 Its shadows were taken out, since a robot lights the floor itself. Undo puts them back."
            }
            _ if self.backdrop.is_some() => {
                "Give the picture's real width, drag the robot to its start, and click the waypoints."
            }
            (_, Drawing::Maze(_)) => "It is saved as the text that micromouse contests use.",
            _ => "To use a picture of your own floor, drop it here or open it, and give its width.",
        }
    }

    fn draw(&mut self, ui: &mut Ui, site: Site) {
        let bounds = match (&self.survey.drawing, &self.survey.task) {
            (Drawing::Course(layout), _) => [[0.0; 2], layout.size_mm],
            (Drawing::Maze(maze), _) => maze::bounds(maze),
            (Drawing::Fixed, task) => task
                .as_ref()
                .map_or([[0.0; 2]; 2], |task| plan::bounds(task, site)),
        };
        let view = &self.canvas.show(ui, bounds, [16.0, 16.0, 32.0]);
        let has_changed = match &mut self.survey.drawing {
            Drawing::Course(layout) => course::work(view, layout, &mut self.pen),
            Drawing::Maze(maze) => maze::work(view, maze, &mut self.maze_pen),
            Drawing::Fixed => false,
        };
        if has_changed {
            // The first point of a stroke is not yet in the file, and must not turn a built-in floor into a copy.
            let before = self.survey.text.clone();
            if let Some(source) = self.survey.redrawn().filter(|_| self.survey.text != before) {
                self.history.change(source);
            }
        }
        let picture = self.backdrop.as_ref().map(|(.., pixels)| pixels);
        match (&self.survey.drawing, &self.survey.task) {
            (Drawing::Course(layout), _) => {
                course::paint(view, &self.survey, layout, &self.pen, picture, site.hull)
            }
            (Drawing::Maze(maze), _) => maze::paint(view, maze, &self.maze_pen),
            (Drawing::Fixed, Some(task)) => plan::paint_task(&view.painter, &view.plan, task, site),
            (Drawing::Fixed, None) => {}
        }
    }

    /// With another floor altogether.
    fn replace(&mut self, floor: FloorSource) {
        (self.survey, self.surveyed_for, self.canvas, self.refusal) = Default::default();
        self.shows_text = false;
        self.history.change(floor);
    }

    fn decode(&mut self, picture: &Picture) -> Result<(), InputError> {
        if self
            .backdrop
            .as_ref()
            .is_none_or(|(old, ..)| old != picture)
        {
            let pixels = decode_picture(&picture.bytes)?;
            let aspect = f64::from(pixels.height()) / f64::from(pixels.width());
            self.backdrop = Some((picture.clone(), aspect, plan::shrunk(&pixels)));
        }
        Ok(())
    }

    /// Reads the drawing afresh, so the pen lets go of what it held.
    fn read(&mut self, site: Site, seed: u64) {
        let picture = match self.source() {
            FloorSource::File { picture, .. } => picture.clone(),
            FloorSource::Named(_) => None,
        };
        if picture.is_none_or(|picture| self.decode(&picture).is_err()) {
            self.backdrop = None;
        }
        let aspect = self.backdrop.as_ref().map(|&(_, aspect, _)| aspect);
        self.survey
            .read(self.history.present(), aspect, site.grid, seed);
        (self.pen, self.surveyed_for) = (Pen::new(self.pen.tool()), Some(seed));
    }

    fn check(&mut self, site: Site, seed: u64) {
        self.survey.check(self.history.present(), site.grid, seed);
        (self.whole_maze, self.refusal) = (None, None);
    }
}

/// Returns the floor that was picked.
fn picker(ui: &mut Ui, source: &FloorSource) -> Option<FloorSource> {
    let current = match source {
        FloorSource::Named(name) => name,
        FloorSource::File { .. } => "your own",
    };
    let options = BUILT_IN.map(|(name, about)| (name, name, about));
    let built_in = panels::choice(ui, ["Floor", current], options);
    let mut picked = built_in.map(|name| FloorSource::Named(name.to_owned()));
    ui.menu_button("New", |ui| {
        for (name, blank) in [
            ("Track", FloorSource::blank_track()),
            ("Room", FloorSource::blank_room()),
            ("Maze", FloorSource::blank_maze()),
        ] {
            if ui.button(name).clicked() {
                picked = Some(blank);
            }
        }
    });
    picked
}
