//! Small pieces that the panels of every screen are built from.

use std::sync::Arc;

use bevy_egui::egui::{
    Align2, Color32, Context, CursorIcon, Event, FontId, Galley, Key, LayerId, Painter, Pos2, Rect,
    Response, RichText, Sense, Stroke, StrokeKind, Ui, UiBuilder, vec2,
};

use super::theme;

/// The whole window, to which panels are added.
pub(crate) fn root_ui(context: &Context) -> Ui {
    let builder = UiBuilder::new()
        .layer_id(LayerId::background())
        .max_rect(context.viewport_rect());
    Ui::new(context.clone(), "root".into(), builder)
}

/// Higher than it is wide, as a phone is held. Panels are then stacked.
pub(crate) fn is_upright(context: &Context) -> bool {
    context.viewport_rect().aspect_ratio() < 1.0
}

/// For a device with no keyboard: buttons then name no key.
pub(crate) fn hide_keys(context: &Context) {
    context.data_mut(|data| data.insert_temp("no keys".into(), ()));
}

pub(crate) fn has_keys(context: &Context) -> bool {
    context.data(|data| data.get_temp::<()>("no keys".into()).is_none())
}

/// The plain keys pressed since the last frame, in order; none while the user is typing text.
pub(crate) fn pressed_keys(context: &Context) -> Vec<Key> {
    if context.text_edit_focused() {
        return Vec::new();
    }
    let pressed = |event: &Event| match event {
        Event::Key {
            key,
            pressed: true,
            modifiers,
            ..
        } if !modifiers.command && !modifiers.alt => Some(*key),
        _ => None,
    };
    context.input(|input| input.events.iter().filter_map(pressed).collect())
}

/// A finger that has just tapped is gone, and hovers nowhere.
pub(crate) fn pointer_on(response: &Response) -> Option<Pos2> {
    response.interact_pointer_pos().or(response.hover_pos())
}

/// A label in bold.
pub(crate) fn bold(ui: &mut Ui, text: &str, size: f32, colour: Color32) -> Response {
    let font = FontId::proportional(size);
    let width = ui.available_width();
    let galley = ui.painter().layout(text.to_owned(), font, colour, width);
    let (rect, response) = ui.allocate_exact_size(galley.size(), Sense::hover());
    overprint(ui.painter(), rect.min, &galley, size);
    response
}

/// Bold text at a chosen place.
pub(crate) fn paint_bold(
    painter: &Painter,
    (position, anchor): (Pos2, Align2),
    text: &str,
    size: f32,
    colour: Color32,
) {
    let galley = painter.layout_no_wrap(text.to_owned(), FontId::proportional(size), colour);
    let corner = anchor.anchor_size(position, galley.size()).min;
    overprint(painter, corner, &galley, size);
}

/// egui has no bold font, so the light one is printed several times over, a pixel apart.
fn overprint(painter: &Painter, corner: Pos2, galley: &Arc<Galley>, size: f32) {
    let pixel = painter.pixels_per_point().recip();
    let weight = (size / 22.0 / pixel).round().min(2.0) as u32;
    for across in 0..=weight {
        for down in 0..=weight * 2 / 3 {
            let offset = vec2(across as f32, down as f32) * pixel;
            painter.galley(corner + offset, galley.clone(), theme::TEXT);
        }
    }
}

/// One of a row of tabs; the chosen one is underlined.
pub(crate) fn tab(ui: &mut Ui, chosen: bool, text: &str) -> Response {
    let font = FontId::proportional(16.0);
    let galley = (ui.painter()).layout_no_wrap(text.to_owned(), font, Color32::PLACEHOLDER);
    let (rect, response) =
        ui.allocate_exact_size(vec2(galley.size().x + 20.0, 30.0), Sense::click());
    let corner = rect.center() - galley.size() / 2.0;
    let painter = ui.painter();
    if response.hovered() || response.has_focus() {
        painter.rect_filled(rect, 6, theme::RAISED);
    }
    if chosen {
        overprint(painter, corner, &galley, 16.0);
        let underline = Rect::from_min_max(
            rect.left_bottom() + vec2(8.0, -3.0),
            rect.max - vec2(8.0, 0.0),
        );
        painter.rect_filled(underline, 2, theme::ACCENT);
    } else {
        painter.galley(corner, galley, theme::MUTED);
    }
    response.on_hover_cursor(CursorIcon::PointingHand)
}

/// The name of a key, drawn as its cap.
pub(crate) fn key_cap(ui: &mut Ui, key: &str) {
    let (rect, _) = ui.allocate_exact_size(key_cap_size(key), Sense::hover());
    paint_key_cap(ui.painter(), rect, key);
}

/// A button that shows the key that does the same.
pub(crate) fn key_button(ui: &mut Ui, key: &str, text: &str, lit: bool) -> Response {
    let font = FontId::proportional(15.0);
    let galley = (ui.painter()).layout_no_wrap(text.to_owned(), font, theme::TEXT);
    let has_cap = has_keys(ui.ctx());
    // A finger needs a larger mark.
    let (cap, height) = match has_cap {
        true => (key_cap_size(key), 28.0),
        false => (vec2(0.0, 0.0), 38.0),
    };
    let size = vec2(cap.x + galley.size().x + 22.0, height);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let fill = if lit {
        ui.visuals().selection.bg_fill
    } else {
        ui.style().interact(&response).weak_bg_fill
    };
    let painter = ui.painter();
    painter.rect_filled(rect, 6, fill);
    let cap = Align2::LEFT_CENTER.anchor_size(rect.left_center() + vec2(5.0, 0.0), cap);
    if has_cap {
        paint_key_cap(painter, cap, key);
    }
    let corner = cap.right_center() + vec2(7.0, -galley.size().y / 2.0);
    painter.galley(corner, galley, theme::TEXT);
    response.on_hover_cursor(CursorIcon::PointingHand)
}

fn key_cap_size(key: &str) -> bevy_egui::egui::Vec2 {
    vec2(11.0 + 7.2 * key.chars().count() as f32, 19.0)
}

fn paint_key_cap(painter: &Painter, rect: Rect, key: &str) {
    let edge = Stroke::new(1.0, theme::OUTLINE);
    painter.rect(rect, 4, theme::BACKDROP, edge, StrokeKind::Inside);
    let font = FontId::monospace(12.0);
    painter.text(rect.center(), Align2::CENTER_CENTER, key, font, theme::TEXT);
}

pub(crate) fn muted(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).size(14.0).color(theme::MUTED))
}
