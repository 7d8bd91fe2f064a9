//! Small pieces that several of the workbench's tabs use.

use bevy_egui::egui::{
    Align2, Button, CentralPanel, Color32, CursorIcon, FontId, Frame, Painter, Pos2, Response,
    RichText, Sense, Ui, text, vec2,
};

use crate::app::kit::{theme, widgets};

/// The usual choice stands out.
pub(super) fn button(ui: &mut Ui, text: &str, is_usual: bool) -> Response {
    let button = Button::new(text).min_size(vec2(84.0, 34.0));
    let fill = ui.visuals().selection.bg_fill;
    ui.add(if is_usual { button.fill(fill) } else { button })
}

/// The thing to do next, as wide as its panel.
pub(super) fn call_to_action(ui: &mut Ui, text: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 42.0), Sense::click());
    let is_lit = response.hovered() || response.has_focus();
    let fill = theme::ACCENT.lerp_to_gamma(Color32::WHITE, if is_lit { 0.18 } else { 0.0 });
    ui.painter().rect_filled(rect, 8, fill);
    let middle = (rect.center(), Align2::CENTER_CENTER);
    widgets::paint_bold(ui.painter(), middle, text, 19.0, theme::BACKDROP);
    response.on_hover_cursor(CursorIcon::PointingHand)
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    let text = RichText::new(text.to_uppercase()).size(12.0);
    ui.label(text.extra_letter_spacing(1.0).color(theme::MUTED));
}

/// What the panels have left, with no scene behind it.
pub(super) fn centre(ui: &mut Ui, margin: i8, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(theme::BACKDROP).inner_margin(margin);
    CentralPanel::default().frame(frame).show(ui, contents);
}

/// From its top left, and cut short at `width`.
pub(super) fn paint_line(painter: &Painter, at: Pos2, width: f32, line: (&str, f32, Color32)) {
    let (words, size, colour) = line;
    let font = FontId::proportional(size);
    let mut job = text::LayoutJob::simple_singleline(words.to_owned(), font, colour);
    job.wrap = text::TextWrapping::truncate_at_width(width);
    painter.galley(at, painter.layout_job(job), colour);
}
