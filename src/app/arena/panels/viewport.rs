//! The part of the window where the scene shows: dragging, zooming, and pointing at squares.

use bevy::math::{Rect, Vec2};
use bevy_egui::egui::{self, Align2, Area, Pos2, Response, Sense, Ui};

use super::{Desk, lesson};
use crate::app::arena::stage::{Marks, Stage};
use crate::app::kit::widgets::muted;
use crate::app::kit::{theme, widgets};
use crate::arena::Square;
use crate::text::{percent, printable};

const RADIANS_PER_POINT: f32 = 0.006;
const ZOOM_PER_POINT: f32 = 0.003;

/// Takes what the panels have left of `ui`. Returns the square that was clicked, if any.
pub(in crate::app::arena) fn show(ui: &mut Ui, desk: &mut Desk) -> Option<Square> {
    let (window, free) = (ui.ctx().viewport_rect(), ui.available_rect_before_wrap());
    let share = |point: Pos2| Vec2::new(point.x / window.width(), point.y / window.height());
    let response = ui.interact(free, "viewport".into(), Sense::CLICK | Sense::DRAG);

    let rig = &mut desk.rig;
    let roomy = free.width().min(free.height()) > 40.0;
    let area = if roomy { free } else { window };
    rig.free_area = Some(Rect::from_corners(share(area.min), share(area.max)));
    let drag = response.drag_delta() * RADIANS_PER_POINT;
    rig.turn_by(Vec2::new(-drag.x, drag.y));
    if response.hovered() {
        let (wheel, pinch) = ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
        rig.zoom_by(wheel * ZOOM_PER_POINT + pinch.ln());
    }
    notice(ui, &desk.stage);

    let pointer = widgets::pointer_on(&response).filter(|_| !response.dragged());
    let square = pointer
        .and_then(|point| rig.square_at(share(point), window.aspect_ratio()))
        .filter(|&square| desk.stage.setup().size.contains(square) && desk.stage.has_board());
    desk.stage.look.pointed_at = square;
    let clicked = square.filter(|_| response.clicked());
    if desk.stage.look.marks != Marks::Percepts {
        match clicked {
            Some(square) => lesson::click(&mut desk.stage, square),
            None if response.clicked() => desk.stage.look.explained = None,
            None => {}
        }
        let tells_odds = desk.stage.marks() != Marks::Sensed && desk.stage.notice.is_none();
        if let Some(square) = square.filter(|_| tells_odds) {
            describe(response, &desk.stage, square);
        }
    }
    clicked
}

pub(in crate::app::arena) fn notice(ui: &Ui, stage: &Stage) {
    if let Some(notice) = &stage.notice {
        float(ui, Align2::CENTER_BOTTOM, |ui| {
            for line in notice.words.lines().take(8) {
                ui.label(printable(line));
            }
        });
    }
}

fn describe(response: Response, stage: &Stage, square: Square) {
    let moment = &stage.moment;
    let odds = moment.seen.knowledge.odds(square);
    response.on_hover_ui_at_pointer(|ui| {
        ui.set_width(130.0);
        widgets::bold(ui, &square.to_string(), 17.0, theme::TEXT);
        if let Some(signs) = moment.clues.squares.get(&square) {
            ui.label(match moment.seen.percepts.contains_key(&square) {
                _ if !signs.is_known => "It did not ask here".to_owned(),
                true => format!("Sensed {}", signs.percept.describe()),
                false => format!("Foresaw {}", signs.percept.describe()),
            });
        }
        for (name, chance) in [
            ("Pit", odds.pit),
            ("Wumpus", odds.wumpus),
            ("Gold", odds.gold),
        ] {
            muted(ui, format!("{name} {}", percent(chance)));
        }
        if odds.wall > 0.0 {
            muted(ui, format!("Off the board {}", percent(odds.wall)));
        }
    });
}

/// A card that floats at the top of the scene.
pub(in crate::app::arena) fn banner(ui: &Ui, contents: impl FnOnce(&mut Ui)) {
    float(ui, Align2::CENTER_TOP, contents);
}

fn float(ui: &Ui, edge: Align2, contents: impl FnOnce(&mut Ui)) {
    let free = ui.available_rect_before_wrap();
    let area = Area::new(egui::Id::new(("banner", edge))).pivot(edge);
    area.fixed_pos(edge.pos_in_rect(&free.shrink(12.0)))
        .show(ui.ctx(), |ui| {
            theme::overlay().fill(theme::PANEL).show(ui, |ui| {
                ui.set_max_width((free.width() - 60.0).clamp(100.0, 620.0));
                contents(ui);
            });
        });
}
