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
use crate::app::kit::widgets;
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

/// A blank floor, and the tool to begin it with.
const BLANK: [(&str, fn() -> FloorSource, Material); 3] = [
    ("Track", FloorSource::blank_track, Material::Curve),
    ("Room", FloorSource::blank_room, Material::Wall),
    ("Maze", FloorSource::blank_maze, Material::Wall),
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
        match self.decode(&picture) {
            Ok(()) => {
                self.replace(self.source().with_picture(picture));
                self.pen = Pen::new(Tool::Start);
            }
            Err(error) => self.refusal = Some(error.in_file(picture.name)),
        }
    }

    pub fn source(&self) -> &FloorSource {
        self.history.present()
    }

    /// `seed` draws the built-in maze and room.
    pub fn show(&mut self, ui: &mut Ui, site: Site, seed: u64) -> Asked {
        if self.surveyed_for != Some(seed) {
            self.read(site, seed);
            self.check(site, seed);
        }
        let mut picked = None;
        let order = editing::toolbar(ui, &self.history, self.shows_text, |ui| {
            picked = picker(ui, self.history.present())
        });
        let mut answered = None;
        panels::side_panel(ui, |ui| {
            panels::scrolling(ui, |ui| answered = self.panel(ui))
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
        if let Some((source, material)) = picked {
            self.replace(source);
            self.pen = Pen::new(Tool::Lay(material));
            self.read(site, seed);
            self.check(site, seed);
        }
        self.obey(order, editing::is_busy(ui, self.shows_text), site, seed)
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
    fn panel(&mut self, ui: &mut Ui) -> Option<FloorSource> {
        let changed = match &mut self.survey.drawing {
            Drawing::Course(_) => course::panel(ui, &mut self.survey, &mut self.pen),
            Drawing::Maze(maze) => {
                let whole = self.whole_maze.get_or_insert_with(|| maze.clone());
                let has_changed = maze::panel(ui, maze, whole, &mut self.maze_pen);
                has_changed.then(|| self.survey.redrawn()).flatten()
            }
            Drawing::Fixed => None,
        };
        // That it lacks a goal has been said, in the editor's own terms.
        let is_news = |error: &&InputError| !error.message.contains("lacks waypoints");
        let mistake = (self.survey.mistake.as_ref()).filter(|mistake| mistake.path.is_none());
        for error in mistake
            .map(|mistake| &mistake.error)
            .filter(is_news)
            .into_iter()
            .chain(&self.refusal)
        {
            fields::complain_at_large(ui, error);
        }
        ui.add_space(6.0);
        widgets::muted(
            ui,
            match (self.source(), &self.survey.drawing) {
                (FloorSource::Named(_), Drawing::Fixed) => {
                    "A board's lines cannot be changed. Begin a new track, room or maze to draw on."
                }
                (FloorSource::Named(name), _) if name != "oval" => {
                    "Each seed draws another like this. Change or save this one to keep it."
                }
                _ => {
                    "To use a picture of your own floor, drop it here or open it, and give its width."
                }
            },
        );
        changed
    }

    fn draw(&mut self, ui: &mut Ui, site: Site) {
        let bounds = match (&self.survey.drawing, &self.survey.task) {
            (Drawing::Course(layout), _) => [[0.0; 2], layout.size_mm],
            (Drawing::Maze(maze), _) => maze::bounds(maze),
            (Drawing::Fixed, task) => task
                .as_ref()
                .map_or([[0.0; 2]; 2], |task| plan::bounds(task, site)),
        };
        let view = &self.canvas.show(ui, bounds, 30.0);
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
                course::paint(view, &self.survey, layout, &self.pen, picture)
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

/// Returns the floor that was picked, and what to draw on it with.
fn picker(ui: &mut Ui, source: &FloorSource) -> Option<(FloorSource, Material)> {
    let current = match source {
        FloorSource::Named(name) => name,
        FloorSource::File { .. } => "your own",
    };
    let built_in = panels::choice(
        ui,
        ["Floor", current],
        BUILT_IN.map(|(name, about)| (name, name, about)),
    );
    let mut picked = built_in.map(|name| {
        let material = if name == "room" {
            Material::Wall
        } else {
            Material::Curve
        };
        (FloorSource::Named(name.to_owned()), material)
    });
    ui.menu_button("New", |ui| {
        for (name, blank, material) in BLANK {
            if ui.button(name).clicked() {
                picked = Some((blank(), material));
            }
        }
    });
    picked
}
