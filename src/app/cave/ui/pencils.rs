//! The bow and the pencils under the map, and the tally of hazards marked.

use bevy_egui::egui::{Align2, CursorIcon, FontId, Sense, Stroke, StrokeKind, Ui, vec2};

use super::{Desk, chart};
use crate::app::cave::Play;
use crate::app::cave::bindings::Control;
use crate::app::cave::intents::Intent;
use crate::app::kit::icons::Icon;
use crate::app::kit::{theme, widgets};
use crate::cave::{Hazard, Mark, Placement};

const TOOLS: f32 = 1.0 + Mark::ALL.len() as f32;

pub(super) fn icon(mark: Mark) -> Icon {
    match mark {
        Mark::Safe => Icon::Tick,
        Mark::Suspect(hazard) => hazard.into(),
    }
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let width = ((ui.available_width() + 4.0) / TOOLS - 4.0).min(124.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        tool(ui, desk, None, width);
        for pencil in Mark::ALL.into_iter().zip(Control::MARKS) {
            tool(ui, desk, Some(pencil), width);
        }
    });
}

/// A pencil, or with none the bow.
fn tool(ui: &mut Ui, desk: &mut Desk, pencil: Option<(Mark, Control)>, width: f32) {
    let mark = pencil.map(|pencil| pencil.0);
    let (rect, response) = ui.allocate_exact_size(vec2(width, 46.0), Sense::CLICK);
    let (painter, sign) = (ui.painter(), mark.map_or(Icon::CrookedArrow, icon));
    let rim = match desk.chart.pencil == mark {
        true => Stroke::new(2.0, sign.colour()),
        false => Stroke::NONE,
    };
    let fill = if response.hovered() {
        theme::OUTLINE
    } else {
        theme::RAISED
    };
    painter.rect(rect, 7, fill, rim, StrokeKind::Inside);
    let at = |x: f32, y: f32| rect.min + vec2(x, y);
    sign.paint(painter, at(18.0, 16.0), 10.0);
    let name = mark.map_or("bow", Mark::name);
    let font = FontId::proportional(14.0);
    painter.text(at(8.0, 35.0), Align2::LEFT_CENTER, name, font, theme::TEXT);
    if let Some(Mark::Suspect(hazard)) = mark {
        let marked = desk.play.session.charted(hazard).len();
        let ink = if marked > hazard.count() {
            theme::DANGER
        } else {
            sign.colour()
        };
        let (place, count) = (at(34.0, 16.0), format!("{marked}/{}", hazard.count()));
        widgets::paint_bold(painter, (place, Align2::LEFT_CENTER), &count, 15.0, ink);
    }
    let has_keys = widgets::has_keys(ui.ctx()) && !desk.hands.on_pad;
    if let Some((_, control)) = pencil.filter(|_| has_keys) {
        let place = (at(width - 5.0, 14.0), Align2::RIGHT_CENTER);
        chart::key_badge(painter, place, &desk.name_of(control));
    }
    if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
        desk.intents
            .write(Intent::Hold(mark.filter(|_| desk.chart.pencil != mark)));
    }
}

/// A sign for each hazard, which is lit once it is on the map.
pub(super) fn tally(ui: &mut Ui, play: &Play) {
    let size = vec2(24.0 * Placement::HAZARDS as f32, 20.0);
    let mut centre = ui.allocate_exact_size(size, Sense::hover()).0.left_center() + vec2(12.0, 0.0);
    for hazard in Hazard::ALL {
        let (sign, marked) = (Icon::from(hazard), play.session.charted(hazard).len());
        for slot in 0..hazard.count() {
            let ink = if slot < marked {
                sign.colour()
            } else {
                theme::OUTLINE
            };
            ui.painter().extend(sign.shapes(centre, 9.0, ink));
            centre.x += 24.0;
        }
    }
}
