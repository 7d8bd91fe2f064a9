//! The program's source: to read, to change, and to see where it is.

use bevy_egui::egui::style::ScrollAnimation;
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{
    Align, Align2, Color32, FontId, Frame, Id, Margin, Rect, ScrollArea, Shape, TextBuffer,
    TextEdit, TextFormat, Ui, UiBuilder, pos2,
};

use super::Workbench;
use crate::app::arena::panels;
use crate::app::kit::{theme, widgets};
use crate::bundle::{Language, place};
use crate::chip::Place;
use crate::host::{self, Sheet, Stopwatch};
use crate::text::printable;
use crate::workbench::edits::Edits;
use crate::workbench::syntax::{Piece, pieces};

const FONT: FontId = FontId::monospace(12.5);
const GUTTER: i8 = 44;
const MOST_TABS: usize = 40;
/// Of a file that cannot be changed here.
const MOST_LETTERS_SHOWN: usize = 100_000;

#[derive(Default)]
pub(super) struct Code {
    file: String,
    /// Where the program failed, or where a message pointed.
    fault: Option<Place>,
    /// Where it is, while it is stopped.
    stop: Option<Place>,
    followed_at: Option<f64>,
    /// The line to bring into view.
    sought: Option<u32>,
    /// While it is, a new fault does not pull the view away.
    pub is_being_typed: bool,
    /// By a dialog or a list, which a page's editor would hide.
    pub is_covered: bool,
    coloured: LayoutJob,
}

impl Code {
    /// With whether it is a fault.
    pub fn mark(&self) -> Option<(&Place, bool)> {
        let stop = self
            .stop
            .as_ref()
            .map(|stop| (stop, self.stop == self.fault));
        stop.or(self.fault.as_ref().map(|fault| (fault, true)))
    }

    pub fn unmark(&mut self) {
        (self.fault, self.stop) = (None, None);
    }

    pub fn go_to(&mut self, place: Place) {
        self.bring_into_view(&place);
        (self.fault, self.stop) = (Some(place), None);
    }

    pub fn mark_fault(&mut self, place: Option<Place>) {
        match place {
            Some(place) if !self.is_being_typed => self.go_to(place),
            place => self.fault = place,
        }
    }

    /// The view follows it only where the user has `paused_at` a new time.
    pub fn mark_stop(&mut self, place: Option<Place>, paused_at: Option<f64>) {
        if let Some(place) = &place
            && paused_at.is_some()
            && std::mem::replace(&mut self.followed_at, paused_at) != paused_at
        {
            self.bring_into_view(place);
        }
        self.stop = place;
    }

    fn bring_into_view(&mut self, place: &Place) {
        (self.file, self.sought) = (place.file.clone(), Some(place.line));
    }

    /// Returns whether the text was changed. Its `id` keeps the view and what can be undone.
    fn edit(&mut self, ui: &mut Ui, id: Id, text: &mut String, may_change: bool) -> bool {
        let mark = self.mark().filter(|(place, _)| place.file == self.file);
        let mark = mark.map(|(place, is_fault)| (place.line, is_fault));
        let (area, page) = (ui.available_rect_before_wrap(), host::page());
        let (mut is_changed, is_sought) = (false, self.sought.is_some());
        ui.scope_builder(UiBuilder::new().id(id), |ui| {
            let scroll = ScrollArea::both().auto_shrink(false).animated(false);
            scroll.show(ui, |ui| {
                is_changed = self.sheet(ui, text, may_change && page.is_none(), mark);
            });
        });
        if let Some(page) = page.filter(|_| may_change && !self.is_covered) {
            let window = ui.ctx().viewport_rect().size();
            let (corner, size) = (area.min.to_vec2() / window, area.size() / window);
            let typed = page.edit(Sheet {
                file: &self.file,
                text,
                line: mark.map(|(line, _)| line),
                is_fault: mark.is_some_and(|(_, is_fault)| is_fault),
                is_sought,
                rect: [corner.x, corner.y, size.x, size.y],
            });
            is_changed = typed.map(|typed| *text = typed).is_some();
        }
        is_changed
    }

    fn sheet(
        &mut self,
        ui: &mut Ui,
        text: &mut String,
        is_live: bool,
        mark: Option<(u32, bool)>,
    ) -> bool {
        let is_python = place::extension(&self.file) == "py";
        let mut lay_out = |ui: &Ui, text: &dyn TextBuffer, _: f32| {
            if self.coloured.text != text.as_str() || self.coloured.sections.is_empty() {
                self.coloured = coloured(text.as_str(), is_python);
            }
            ui.painter().layout_job(self.coloured.clone())
        };
        let band = ui.painter().add(Shape::Noop);
        let margin = Margin {
            left: GUTTER,
            ..Margin::same(6)
        };
        let editor = (TextEdit::multiline(text).code_editor().font(FONT))
            .id_salt("source")
            .frame(Frame::new().inner_margin(margin))
            .desired_width(f32::INFINITY)
            .min_size(ui.available_size())
            .interactive(is_live)
            .layouter(&mut lay_out);
        let shown = editor.show(ui);

        let (view, sought) = (ui.clip_rect(), self.sought.take());
        for (row, number) in shown.galley.rows.iter().zip(1..) {
            let rows = row.rect().translate(shown.galley_pos.to_vec2()).y_range();
            let line = Rect::from_x_y_ranges(view.x_range(), rows);
            if sought == Some(number) && !view.y_range().shrink(30.0).contains(rows.center()) {
                let start = line.with_min_x(ui.min_rect().left());
                ui.scroll_to_rect(start.with_max_x(start.left()), Some(Align::Center));
            }
            let tint = match mark {
                Some((marked, true)) if marked == number => Some(theme::DANGER),
                Some((marked, false)) if marked == number => Some(theme::GOLD),
                _ => None,
            };
            if let Some(tint) = tint {
                (ui.painter()).set(band, Shape::rect_filled(line, 0, tint.gamma_multiply(0.22)));
            }
            if view.intersects(line) {
                let place = pos2(shown.galley_pos.x - 12.0, rows.min);
                let ink = tint.unwrap_or(theme::MUTED.gamma_multiply(0.5));
                (ui.painter()).text(place, Align2::RIGHT_TOP, number, FONT, ink);
            }
        }
        shown.response.changed()
    }
}

fn coloured(source: &str, is_python: bool) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (piece, text) in pieces(source, is_python) {
        let ink: Color32 = match piece {
            Piece::Plain => theme::TEXT,
            Piece::Comment => theme::MUTED,
            Piece::Text => theme::GOOD,
            Piece::Number => theme::GOLD,
            Piece::Keyword => theme::BREEZE,
        };
        let format = TextFormat {
            line_height: Some(17.0),
            ..TextFormat::simple(FONT, ink)
        };
        job.append(text, 0.0, format);
    }
    job
}

impl Workbench {
    /// Fills `ui`.
    pub(super) fn show_code(&mut self, ui: &mut Ui) {
        let (Some(source), code) = (&self.source, &mut self.code) else {
            return;
        };
        let (texts, edits) = (source.texts(), &mut self.project.edits);
        let Some(first) = texts.first() else {
            ui.add_space(0.3 * ui.available_height());
            ui.vertical_centered(|ui| {
                ui.set_max_width(ui.available_width().min(440.0));
                widgets::bold(ui, &printable(&source.upload.entry), 22.0, theme::TEXT);
                widgets::muted(ui, COMPILED);
            });
            return;
        };
        if !texts.contains(&&*code.file) {
            code.file = first.to_string();
        }
        let shown = texts.iter().take(MOST_TABS).map(|at| at.to_string());
        let mut shown = Vec::from_iter(shown);
        if !shown.contains(&code.file) {
            shown.insert(0, code.file.clone());
        }
        panels::sliding_row(ui, |ui| {
            for at in shown {
                let name = format!(
                    "{}{}",
                    printable(&at),
                    if edits.has(&at) { " •" } else { "" }
                );
                let tab = widgets::tab(ui, at == code.file, &name);
                if at == code.file && code.sought.is_some() {
                    tab.scroll_to_me_animation(None, ScrollAnimation::none());
                }
                if tab.clicked() {
                    code.file = at;
                }
            }
        });

        let (file, files) = (code.file.clone(), source.files());
        let is_compiled = source.upload.language == Language::Image;
        let obstacle = Edits::obstacle(files.bytes(&file)).or(is_compiled.then_some(EXPORTED));
        let mut text = edits.text(&file, files);
        if let Some(obstacle) = obstacle {
            widgets::muted(ui, obstacle);
            text.truncate(text.floor_char_boundary(MOST_LETTERS_SHOWN));
        } else if edits.clash(files) == Some(&*file) {
            let words = "This has changed on the disk too. Save will ask which you want.";
            ui.colored_label(theme::GOLD, words);
        }
        if code.edit(
            ui,
            Id::new((&source.root, &file)),
            &mut text,
            obstacle.is_none(),
        ) {
            edits.change(&file, &text, files);
            (self.typed, code.is_being_typed) = (Some(Stopwatch::start()), true);
        }
    }
}

const COMPILED: &str = "This is compiled already, so there is no source to show. An .elf tells its line and its variables, \
    and a .hex does not. Export it again after a change, and open it as before.";
const EXPORTED: &str =
    "The exported binary is what runs. Change this in your IDE, and export it again.";
