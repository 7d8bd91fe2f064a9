//! The colours and type of every panel.

use bevy::color::Color;
use bevy_egui::egui::{
    self, Color32, CornerRadius, FontDefinitions, FontFamily, FontId, Frame, Margin, Shadow,
    Stroke, TextStyle, vec2,
};

pub(crate) const BACKDROP: Color32 = Color32::from_rgb(13, 17, 27);
pub(crate) const PANEL: Color32 = Color32::from_rgb(20, 26, 39);
/// Cards and buttons, which lie on a panel.
pub(crate) const RAISED: Color32 = Color32::from_rgb(33, 42, 61);
pub(crate) const OUTLINE: Color32 = Color32::from_rgb(56, 68, 94);
pub(crate) const TEXT: Color32 = Color32::from_rgb(240, 243, 249);
pub(crate) const MUTED: Color32 = Color32::from_rgb(164, 176, 199);
/// The crab's shell.
pub(crate) const ACCENT: Color32 = Color32::from_rgb(255, 112, 67);
pub(crate) const GOLD: Color32 = Color32::from_rgb(255, 208, 74);
pub(crate) const GOOD: Color32 = Color32::from_rgb(96, 220, 160);
pub(crate) const DANGER: Color32 = Color32::from_rgb(255, 107, 117);
pub(crate) const BREEZE: Color32 = Color32::from_rgb(128, 208, 255);
pub(crate) const STENCH: Color32 = Color32::from_rgb(176, 226, 74);
pub(crate) const WUMPUS: Color32 = Color32::from_rgb(200, 150, 255);

/// The same colour, for the 3D scene.
pub(crate) fn in_scene(colour: Color32) -> Color {
    let [red, green, blue, alpha] = colour.to_srgba_unmultiplied();
    Color::srgba_u8(red, green, blue, alpha)
}

/// The frame of a bar or panel at the window's edge.
pub(crate) fn panel() -> Frame {
    Frame::new()
        .fill(PANEL)
        .inner_margin(Margin::symmetric(14, 8))
}

/// The frame of a card that lies on a panel.
pub(crate) fn card() -> Frame {
    Frame::new().fill(RAISED).corner_radius(8).inner_margin(10)
}

/// The frame of a card that floats over the scene.
pub(crate) fn overlay() -> Frame {
    Frame::new()
        .fill(PANEL.gamma_multiply(0.94))
        .stroke(Stroke::new(1.0, OUTLINE))
        .corner_radius(10)
        .inner_margin(Margin::symmetric(16, 12))
}

pub(crate) fn apply(context: &egui::Context) {
    // The monospaced font has the arrows and signs that the other lacks.
    let mut fonts = FontDefinitions::default();
    let proportional = fonts.families.entry(FontFamily::Proportional).or_default();
    proportional.push("Hack".to_owned());
    context.set_fonts(fonts);

    // The clock catches up on a sleep one frame late, which would make a click look like a long press.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(13.0)),
            (TextStyle::Body, FontId::proportional(16.0)),
            (TextStyle::Button, FontId::proportional(15.0)),
            (TextStyle::Heading, FontId::proportional(24.0)),
            (TextStyle::Monospace, FontId::monospace(13.0)),
        ]
        .into();
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(10.0, 5.0);
        style.spacing.interact_size.y = 28.0;
        style.spacing.window_margin = Margin::same(16);
        style.spacing.combo_height = 400.0;
        style.interaction.selectable_labels = false;
        // A sleeping window has no timer to end a delay with.
        style.interaction.tooltip_delay = 0.0;
        style.interaction.show_tooltips_only_when_still = false;
        style.animation_time = 0.0;
        colour(&mut style.visuals);
    });
}

fn colour(visuals: &mut egui::Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.window_stroke = Stroke::new(1.0, OUTLINE);
    visuals.window_corner_radius = CornerRadius::same(12);
    visuals.menu_corner_radius = CornerRadius::same(8);
    visuals.window_shadow = Shadow::NONE;
    visuals.popup_shadow = Shadow::NONE;
    visuals.extreme_bg_color = BACKDROP;
    visuals.faint_bg_color = RAISED;
    visuals.weak_text_color = Some(MUTED);
    visuals.hyperlink_color = BREEZE;
    visuals.warn_fg_color = GOLD;
    visuals.error_fg_color = DANGER;
    visuals.selection.bg_fill = Color32::from_rgb(176, 68, 36);
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.slider_trailing_fill = true;
    visuals.text_cursor.blink = false;
    visuals.interact_cursor = Some(egui::CursorIcon::PointingHand);

    let widgets = &mut visuals.widgets;
    let pressed = Color32::from_rgb(74, 89, 121);
    for (widget, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, Color32::from_rgb(42, 53, 76)),
        (&mut widgets.hovered, OUTLINE),
        (&mut widgets.active, pressed),
        (&mut widgets.open, OUTLINE),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::NONE;
        widget.fg_stroke = Stroke::new(1.5, TEXT);
        widget.corner_radius = CornerRadius::same(6);
        widget.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, RAISED);
}
