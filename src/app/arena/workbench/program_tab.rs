//! The first step: the welcome, the examples, and the open program.

use bevy_egui::egui::{
    Align, Align2, CursorIcon, FontId, Key, Layout, Rect, RichText, ScrollArea, Sense, Shape,
    Stroke, StrokeKind, Ui, UiBuilder, vec2,
};

use super::project::Project;
use super::{Tab, Workbench, parts};
use crate::app::arena::panels::{self, viewport};
use crate::app::arena::stage::Stage;
use crate::app::kit::{theme, widgets};
use crate::app::shell::crab;
use crate::host;
use crate::text::printable;
use crate::workbench::examples::{EXAMPLES, Example};

const WIDEST: f32 = 1040.0;
const CARD_HEIGHT: f32 = 112.0;
const KINDS: &str =
    "A folder, a zip, an Arduino sketch, a main.py, a .hex or an .elf. It runs unchanged.";
const EXPORT: &str = "For an Arduino, choose Sketch > Export Compiled Binary in the IDE, and bring the sketch's folder. \
    Nothing leaves your computer.";

impl Workbench {
    pub(super) fn welcome(&mut self, ui: &mut Ui, keys: &mut Vec<Key>) {
        parts::centre(ui, 16, |ui| {
            let free = ui.max_rect();
            let spare = ((free.size() - vec2(WIDEST, 470.0)) / 2.0).max(vec2(0.0, 0.0));
            let sheet = free.shrink2(vec2(spare.x, 0.0));
            let sheet = UiBuilder::new().max_rect(sheet.with_min_y(free.top() + 0.7 * spare.y));
            ui.scope_builder(sheet, |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    self.drop_zone(ui, keys);
                    ui.add_space(10.0);
                    self.list_other_work(ui);
                    parts::heading(ui, "Or start from an example");
                    self.example_cards(ui);
                });
            });
        });
    }

    fn drop_zone(&mut self, ui: &mut Ui, keys: &mut Vec<Key>) {
        let frame = theme::card().fill(theme::PANEL).inner_margin(18);
        let zone = frame.show(ui, |ui| {
            ui.with_layout(Layout::top_down(Align::Center), |ui| {
                let (logo, _) = ui.allocate_exact_size(vec2(100.0, 74.0), Sense::hover());
                crab(ui.painter(), logo.center(), 42.0);
                let size = (ui.available_width() / 16.0).min(28.0);
                widgets::bold(ui, "Drop your robot's program here", size, theme::TEXT);
                ui.label(RichText::new(KINDS).color(theme::MUTED));
                if host::page().is_some() {
                    widgets::muted(ui, EXPORT);
                }
                ui.add_space(8.0);
                ui.allocate_ui(vec2(260.0, 0.0), |ui| open_buttons(ui, keys));
            });
        });
        let edge = zone.response.rect.shrink(1.0);
        let corners = [
            edge.left_top(),
            edge.right_top(),
            edge.right_bottom(),
            edge.left_bottom(),
            edge.left_top(),
        ];
        let dashes = Stroke::new(1.5, theme::OUTLINE);
        (ui.painter()).extend(Shape::dashed_line(&corners, dashes, 9.0, 7.0));
    }

    fn example_cards(&mut self, ui: &mut Ui) {
        let across = ((ui.available_width() / 185.0) as usize).clamp(1, EXAMPLES.len());
        for row in EXAMPLES.chunks(across) {
            let size = vec2(ui.available_width(), CARD_HEIGHT + 4.0);
            let (place, _) = ui.allocate_exact_size(size, Sense::hover());
            let pitch = (place.width() + 10.0) / across as f32;
            for (example, column) in row.iter().zip(0_u8..) {
                let corner = place.min + vec2(pitch * f32::from(column), 0.0);
                let rect = Rect::from_min_size(corner, vec2(pitch - 10.0, CARD_HEIGHT));
                if example_card(ui, rect, example) {
                    self.offer(Project::of_example(example));
                }
            }
        }
    }

    pub(super) fn program_tab(&mut self, ui: &mut Ui, keys: &mut Vec<Key>, stage: &mut Stage) {
        panels::side_panel(ui, |ui| {
            // Over the source, a page's editor would hide it.
            let panel = UiBuilder::new().max_rect(ui.clip_rect());
            viewport::notice(&ui.new_child(panel), stage);
            panels::scrolling(ui, |ui| {
                self.verdict_card(ui, stage);
                if !self.has_no_run() && parts::call_to_action(ui, "Watch it").clicked() {
                    self.tab = Tab::Watch;
                }
                self.tell_of_files(ui);
                self.list_other_work(ui);
                parts::heading(ui, "Another program");
                open_buttons(ui, keys);
                parts::heading(ui, "Examples");
                for example in EXAMPLES {
                    let language = RichText::new(example.language()).size(13.0);
                    let button = bevy_egui::egui::Button::new(example.title)
                        .right_text(language.color(theme::MUTED))
                        .min_size(vec2(ui.available_width(), 30.0));
                    if ui.add(button).on_hover_text(example.about).clicked() {
                        self.offer(Project::of_example(example));
                    }
                }
            });
        });
        parts::centre(ui, 6, |ui| self.show_code(ui));
    }

    fn tell_of_files(&mut self, ui: &mut Ui) {
        if let Some(path) = self.project.program().filter(|_| self.project.is_on_disk()) {
            let path = printable(&path.to_string_lossy()).into_owned();
            widgets::muted(
                ui,
                format!("It runs again whenever you save {path}, here or in your own editor."),
            );
        }
        if self.project.edits.all().next().is_some() && ui.button("Undo all my changes…").clicked()
        {
            let project = Project {
                edits: Default::default(),
                ..self.project.clone()
            };
            self.offer(project);
        }
        let settings = self.project.options.settings.clone();
        for (index, (name, value)) in settings.iter().enumerate() {
            let words = printable(&format!("Stop setting {name} to {value}")).into_owned();
            if ui.button(words).clicked() {
                self.project.options.settings.remove(index);
                return self.refresh();
            }
        }
    }
}

fn open_buttons(ui: &mut Ui, keys: &mut Vec<Key>) {
    let size = vec2(ui.available_width(), 34.0);
    let button = |ui: &mut Ui, words| {
        let button = bevy_egui::egui::Button::new(words).selected(true);
        ui.add_sized(size, button).clicked()
    };
    if let Some(page) = host::page()
        && button(ui, "Choose a folder…")
    {
        page.choose_folder();
    }
    if button(ui, host::page().map_or("Browse…", |_| "Choose files…")) {
        keys.push(Key::O);
    }
}

/// Returns whether it was clicked.
fn example_card(ui: &Ui, rect: Rect, example: &Example) -> bool {
    let response = ui.interact(rect, ui.id().with(example.name), Sense::click());
    let (fill, edge) = match response.hovered() || response.has_focus() {
        true => (theme::RAISED, theme::ACCENT),
        false => (theme::PANEL, theme::OUTLINE),
    };
    let (painter, corner) = (ui.painter_at(rect), rect.min + vec2(14.0, 11.0));
    painter.rect(rect, 10, fill, (1.0, edge), StrokeKind::Inside);
    let line = |down: f32, text, size, ink| {
        let place = (corner + vec2(0.0, down), Align2::LEFT_TOP);
        widgets::paint_bold(&painter, place, text, size, ink);
    };
    line(0.0, example.language(), 13.0, theme::ACCENT);
    line(17.0, example.title, 19.0, theme::TEXT);
    let font = FontId::proportional(14.0);
    let about = painter.layout(
        example.about.into(),
        font,
        theme::MUTED,
        rect.width() - 28.0,
    );
    painter.galley(corner + vec2(0.0, 44.0), about, theme::MUTED);
    response.on_hover_cursor(CursorIcon::PointingHand).clicked()
}
