//! The panels over the cave while the player is on foot.

use bevy_egui::egui::{
    self, Align2, Color32, FontId, RichText, Sense, Stroke, TextWrapMode, Ui, vec2,
};

use super::{Desk, float};
use crate::app::cave::controls::Intent;
use crate::app::cave::layout::ROOM_RADIUS;
use crate::app::cave::themes::Theme;
use crate::app::kit::icons::{self, Icon};
use crate::app::kit::{theme, widgets};
use crate::cave::{Hazard, Hunt, Room};
use crate::text::percent;

pub(super) fn show(root: &Ui, desk: &mut Desk) {
    let on_foot = desk.play.awaits_turn();
    if let Some(caption) = desk.play.caption_now() {
        let place = if on_foot {
            Align2::CENTER_TOP
        } else {
            Align2::CENTER_BOTTOM
        };
        float(
            root,
            if on_foot { "news" } else { "subtitle" },
            place,
            |ui| {
                ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
                glass().show(ui, |ui| {
                    ui.label(RichText::new(caption).size(18.0).color(theme::GOLD))
                });
            },
        );
    }
    if !on_foot {
        return;
    }
    float(root, "room", Align2::LEFT_TOP, |ui| {
        glass().show(ui, |ui| whereabouts(ui, desk));
    });
    float(root, "quiver", Align2::RIGHT_TOP, |ui| {
        glass().show(ui, |ui| quiver(ui, desk.play.hunt()));
    });
    float(root, "tunnels", Align2::CENTER_BOTTOM, |ui| {
        ui.horizontal(|ui| {
            for (key, room) in (1..).zip(desk.play.exits()) {
                tunnel(ui, desk, key, room);
            }
        });
    });
    float(root, "keys", Align2::LEFT_BOTTOM, |ui| {
        // A captured pointer is still somewhere, and must press nothing.
        ui.style_mut().visuals.disabled_alpha = 1.0;
        if desk.pointer.captured {
            ui.disable();
        }
        desk.button(ui, "Tab", "Map and arrows", false, Intent::OpenChart);
        ui.horizontal(|ui| {
            desk.button(ui, "H", "Hints", desk.chart.hints, Intent::ToggleHints);
            desk.button(ui, "Esc", "Menu", false, Intent::Pause);
        });
    });
    if desk.pointer.captured {
        let (radius, colour) = match desk.pointer.tunnel {
            Some(_) => (7.0, theme::GOLD),
            None => (1.5, Color32::from_white_alpha(150)),
        };
        root.painter()
            .circle_stroke(root.max_rect().center(), radius, Stroke::new(2.0, colour));
    } else if desk.pointer.tunnel.is_some() {
        root.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
    }
}

fn glass() -> egui::Frame {
    theme::overlay()
        .fill(theme::BACKDROP.gamma_multiply(0.94))
        .stroke(Stroke::NONE)
}

/// The room, and its warnings.
pub(super) fn whereabouts(ui: &mut Ui, desk: &Desk) {
    ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
    ui.set_min_width(150.0);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 22.0;
    widgets::bold(ui, &format!("Room {}", desk.play.room), 26.0, theme::TEXT);
    widgets::muted(ui, Theme::of(desk.play.vertex()).name);
    ui.add_space(4.0);
    for alike in desk.play.warnings.chunk_by(|a, b| a == b) {
        let hazard = alike[0];
        let twice = if alike.len() > 1 { "  ×2" } else { "" };
        ui.horizontal(|ui| {
            Icon::from(hazard).show(ui, 22.0);
            ui.colored_label(
                Icon::from(hazard).colour(),
                format!("{}{twice}", hazard.describe()),
            );
        });
    }
    if desk.play.warnings.is_empty() {
        ui.colored_label(theme::GOOD, "All is quiet.");
    }
}

pub(super) fn quiver(ui: &mut Ui, hunt: &Hunt) {
    let (arrows, slots) = (hunt.arrows(), hunt.outfit().arrows);
    let (rect, _) = ui.allocate_exact_size(vec2(19.0 * f32::from(slots), 36.0), Sense::hover());
    for slot in 0..slots {
        let centre = rect.left_center() + vec2(19.0 * (f32::from(slot) + 0.5), 0.0);
        let ink = if slot < arrows {
            theme::GOLD
        } else {
            theme::OUTLINE
        };
        ui.painter()
            .extend(Icon::CrookedArrow.shapes(centre, 17.0, ink));
    }
}

/// A button that walks there, with a needle that points at the tunnel.
fn tunnel(ui: &mut Ui, desk: &mut Desk, key: u8, room: Room) {
    let height = if desk.chart.hints { 68.0 } else { 42.0 };
    let (rect, response) = ui.allocate_exact_size(vec2(180.0, height), Sense::click());
    let lit = desk.pointer.tunnel == Some(room) || (response.hovered() && !desk.pointer.captured);
    let edge = if lit {
        Stroke::new(2.0, theme::GOLD)
    } else {
        Stroke::NONE
    };
    let painter = ui.painter();
    painter.rect(rect, 10, glass().fill, edge, egui::StrokeKind::Inside);
    let at = |x: f32, y: f32| rect.min + vec2(x, y);
    super::chart::key_badge(painter, at(22.0, 21.0), key);
    widgets::paint_bold(
        painter,
        (at(42.0, 21.0), Align2::LEFT_CENTER),
        &format!("Room {room}"),
        18.0,
        theme::TEXT,
    );

    let lane = desk.play.lane_to(room);
    let along = (lane.place_of(desk.eye.translation).0 + 3.0).max(ROOM_RADIUS);
    let (way, up) = (
        lane.point(along, 1.5) - desk.eye.translation,
        desk.eye.translation.normalize(),
    );
    let needle = vec2(
        way.dot(*desk.eye.right()),
        way.dot(desk.eye.right().cross(up)),
    )
    .normalized();
    painter.line_segment(
        [at(158.0, 21.0) - needle * 10.0, at(158.0, 21.0)],
        Stroke::new(2.5, theme::GOLD),
    );
    icons::pointer(
        painter,
        at(158.0, 21.0) + needle * 4.0,
        needle * 7.0,
        theme::GOLD,
    );

    for hazard in Hazard::ALL.into_iter().filter(|_| desk.chart.hints) {
        let (odds, x) = (
            desk.play.hints.odds(room, hazard),
            18.0 + 56.0 * f32::from(hazard as u8),
        );
        let ink = if odds > 0.0 {
            Icon::from(hazard).colour()
        } else {
            theme::MUTED
        };
        Icon::from(hazard).paint(painter, at(x, 51.0), 8.0);
        painter.text(
            at(x + 11.0, 51.0),
            Align2::LEFT_CENTER,
            percent(odds),
            FontId::proportional(13.0),
            ink,
        );
    }
    if response.clicked() && !desk.pointer.captured {
        desk.intents.write(Intent::Walk(room));
    }
}
