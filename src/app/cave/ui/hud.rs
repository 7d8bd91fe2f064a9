//! The panels over the cave while the player is on foot.

use bevy_egui::egui::{
    self, Align, Align2, Color32, FontId, Layout, RichText, Sense, Stroke, TextWrapMode, Ui, vec2,
};

use super::{Desk, MARGIN, chart, float, pencils, speech};
use crate::app::cave::Mode;
use crate::app::cave::bindings::Control;
use crate::app::cave::intents::Intent;
use crate::app::cave::layout::ROOM_RADIUS;
use crate::app::kit::icons::{self, Icon};
use crate::app::kit::{theme, widgets};
use crate::cave::sound::Sound;
use crate::cave::{GLITTER, Hazard, Hunt, Known, Mark, Room, Turn};
use crate::text::counted;
use crate::text::percent;

pub(super) fn show(root: &Ui, desk: &mut Desk) {
    let is_watching = *desk.mode == Mode::Watching;
    let on_foot = desk.play.awaits_turn() && !is_watching;
    let width = (root.max_rect().width() - 2.0 * MARGIN).min(600.0);
    let caption = desk.play.caption_now();
    let advice = if is_watching {
        caption.clone()
    } else {
        desk.play
            .advice()
            .filter(|_| on_foot)
            .map(|advice| advice.words.clone())
    };
    float(root, "below", Align2::CENTER_BOTTOM, |ui| {
        ui.set_width(width);
        if desk.play.session.news.is_some() {
            glass().show(ui, |ui| ui.vertical_centered(|ui| desk.news(ui)));
        }
        if let Some(caption) = caption.filter(|_| !is_watching) {
            glass().show(ui, |ui| {
                ui.vertical_centered(|ui| {
                    ui.label(RichText::new(caption).size(17.0).color(theme::GOLD))
                })
            });
        }
        if let Some(words) = advice {
            glass().show(ui, |ui| {
                ui.set_width(ui.available_width());
                speech(ui, &words);
            });
        }
        if let Some(words) = coaching(desk, widgets::has_keys(ui.ctx())).filter(|_| on_foot) {
            glass().show(ui, |ui| {
                ui.vertical_centered(|ui| widgets::muted(ui, words))
            });
        }
        if on_foot {
            ui.horizontal(|ui| {
                for (control, room) in Control::TUNNELS
                    .into_iter()
                    .zip(desk.play.exits(desk.walker.0.facing))
                {
                    tunnel(ui, desk, control, room, (width - 16.0) / 3.0);
                }
            });
        }
    });
    if on_foot || is_watching {
        float(root, "room", Align2::LEFT_TOP, |ui| {
            drop(glass().show(ui, |ui| whereabouts(ui, desk)))
        });
    }
    float(root, "kit", Align2::RIGHT_TOP, |ui| {
        ui.set_width(170.0);
        // A captured pointer is still somewhere, and must press nothing.
        ui.style_mut().visuals.disabled_alpha = 1.0;
        if desk.hands.captured {
            ui.disable();
        }
        ui.with_layout(Layout::top_down(Align::Max), |ui| {
            if on_foot {
                glass()
                    .inner_margin(6)
                    .show(ui, |ui| quiver(ui, desk.play.hunt()));
                glass()
                    .inner_margin(6)
                    .show(ui, |ui| pencils::tally(ui, &desk.play));
                let needs_map = desk.play.advice().is_some_and(|advice| {
                    advice.mark.is_some() || matches!(advice.turn, Some(Turn::Shoot(_)))
                });
                desk.button(
                    ui,
                    Control::Map,
                    "Map and bow",
                    needs_map,
                    Intent::Open(Mode::Chart),
                );
                desk.hints_button(ui);
            } else {
                desk.button(ui, Control::Skip, "Skip", false, Intent::Skip);
            }
            let (text, intent) = if is_watching {
                ("Stop", Intent::Resume)
            } else {
                ("Menu", Intent::Open(Mode::Paused))
            };
            if widgets::key_button(ui, desk.menu_key(), text, false).clicked() {
                desk.intents.write(intent);
            }
            if on_foot && desk.play.retraces(desk.walker.0.errand).is_some() {
                desk.button(ui, Control::Skip, "Skip the walk", false, Intent::Skip);
            }
        });
    });
    if on_foot && (desk.hands.captured || desk.hands.on_pad) {
        let (radius, colour) = match desk.hands.tunnel {
            Some(_) => (7.0, theme::GOLD),
            None => (1.5, Color32::from_white_alpha(150)),
        };
        root.painter()
            .circle_stroke(root.max_rect().center(), radius, Stroke::new(2.0, colour));
    } else if desk.hands.tunnel.is_some() {
        root.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
    }
}

/// How to do what a lesson asks for next.
fn coaching(desk: &Desk, has_keys: bool) -> Option<String> {
    let play = &desk.play;
    let [map, shoot] = [Control::Map, Control::Shoot].map(|control| desk.name_of(control));
    let walk = [
        Control::Forward,
        Control::Left,
        Control::Back,
        Control::Right,
    ]
    .map(|control| desk.name_of(control));
    let walk = if desk.hands.on_pad {
        "the sticks".to_owned()
    } else {
        walk.join(" ") + " and the mouse"
    };
    if let Some((hazard, room)) = play.lore.advice.mark.filter(|_| play.session.is_lesson()) {
        let (name, key) = (hazard.name(), desk.name_of(Control::Mark));
        return Some(match (has_keys, desk.hands.on_pad) {
            (_, true) => format!("Open the map with {map}, pick room {room}, and press {key}."),
            (true, _) => {
                format!("Open the map with {map}, and right-click room {room} to mark \"{name}\".")
            }
            _ => format!("Open the map, tap the \"{name}\" pencil, and then room {room}."),
        });
    }
    match play
        .lore
        .advice
        .turn
        .as_ref()
        .filter(|_| play.session.is_lesson())?
    {
        Turn::Shoot(_) if !has_keys => {
            Some("Open the map, tap those rooms in order, and shoot.".to_owned())
        }
        Turn::Walk(_) if !has_keys && play.hunt().turns().is_empty() => {
            Some("Swipe to look round, and tap a tunnel. Look up, too.".to_owned())
        }
        Turn::Shoot(_) => Some(format!(
            "Open the map with {map}, pick those rooms in order, and shoot with {shoot}."
        )),
        Turn::Walk(_) if play.hunt().turns().is_empty() => Some(format!(
            "Walk with {walk}, or pick a tunnel below. Look up, too."
        )),
        Turn::Walk(_) => None,
    }
}

fn glass() -> egui::Frame {
    theme::overlay()
        .fill(theme::BACKDROP.gamma_multiply(0.94))
        .stroke(Stroke::NONE)
        .inner_margin(egui::Margin::symmetric(14, 9))
}

/// The room, and its warnings, each with the caption of its sound.
pub(super) fn whereabouts(ui: &mut Ui, desk: &Desk) {
    let play = &desk.play;
    ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
    ui.set_min_width(150.0);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 22.0;
    widgets::bold(ui, &format!("Room {}", play.room), 26.0, theme::TEXT);
    widgets::muted(ui, play.layout.theme(play.node()).name);
    ui.add_space(4.0);
    let warning = |alike: &[Hazard]| {
        (
            Icon::from(alike[0]),
            alike[0].describe(),
            alike.len(),
            Sound::from(alike[0]),
        )
    };
    let glitter = play
        .glitters
        .then_some((Icon::Glitter, GLITTER, 1, Sound::Glitter));
    for (icon, words, count, sound) in play
        .warnings
        .chunk_by(|a, b| a == b)
        .map(warning)
        .chain(glitter)
    {
        ui.horizontal(|ui| {
            icon.show(ui, 22.0);
            let words = format!("{words}{}", if count > 1 { " ×2" } else { "" });
            let is_narrow = widgets::is_upright(ui.ctx());
            let size = if is_narrow { 14.0 } else { 16.0 };
            ui.label(RichText::new(words).size(size).color(icon.colour()));
            if !is_narrow {
                widgets::muted(ui, format!("[{}]", sound.describe()));
            }
        });
    }
    if play.warnings.is_empty() {
        ui.colored_label(theme::GOOD, "All is quiet.");
    }
}

/// The arrows, and whatever else is carried.
pub(super) fn quiver(ui: &mut Ui, hunt: &Hunt) {
    let (slots, gold) = (hunt.outfit().arrows, u8::from(hunt.has_gold()));
    let (rect, _) = ui.allocate_exact_size(
        vec2(19.0 * f32::from(slots) + 30.0 * f32::from(gold) + 4.0, 36.0),
        Sense::hover(),
    );
    for slot in 0..slots {
        let centre = rect.left_center() + vec2(2.0 + 19.0 * (f32::from(slot) + 0.5), 0.0);
        ui.painter().extend(Icon::CrookedArrow.shapes(
            centre,
            17.0,
            if slot < hunt.arrows() {
                theme::GOLD
            } else {
                theme::OUTLINE
            },
        ));
    }
    if hunt.has_gold() {
        Icon::Gold.paint(ui.painter(), rect.right_center() - vec2(16.0, 0.0), 12.0);
    }
    if hunt.ropes() > 0 {
        widgets::muted(ui, counted(hunt.ropes().into(), "rope"));
    }
}

/// What is known of a room, or else what the player guesses, which ends in a question mark.
fn standing(desk: &Desk, room: Room) -> (String, Color32) {
    let play = &desk.play;
    match (
        play.lore.book.rooms.get(&room),
        play.session.marks().get(&room),
    ) {
        (Some(&Known::Holds(hazard)), _) => (
            format!("{} there!", hazard.name()),
            Icon::from(hazard).colour(),
        ),
        (Some(Known::Visited { stale: true, .. }), _) if !play.is_ticked(room) => {
            ("visited before it woke".to_owned(), theme::MUTED)
        }
        (Some(Known::Visited { .. }), _) => ("visited".to_owned(), theme::TEXT),
        _ if play.is_ticked(room) => ("proved safe".to_owned(), theme::GOOD),
        (_, Some(Mark::Safe)) => ("your mark: safe?".to_owned(), theme::MUTED),
        (_, Some(&Mark::Suspect(hazard))) => (
            format!("your mark: {}?", hazard.name()),
            Icon::from(hazard).colour(),
        ),
        _ => ("unexplored".to_owned(), theme::MUTED),
    }
}

/// A button that walks there, with a needle that points at the tunnel.
fn tunnel(ui: &mut Ui, desk: &mut Desk, control: Control, room: Room, width: f32) {
    let play = &desk.play;
    let is_narrow = width < 170.0;
    let height = match (play.asks, is_narrow) {
        (false, _) => 54.0,
        (true, false) => 76.0,
        (true, true) => 90.0,
    };
    let (rect, response) = ui.allocate_exact_size(vec2(width, height), Sense::CLICK);
    let edge = if desk.hands.tunnel == Some(room) || (response.hovered() && !desk.hands.captured) {
        Stroke::new(2.0, theme::GOLD)
    } else if play
        .advice()
        .is_some_and(|advice| advice.mark.is_none() && advice.turn == Some(Turn::Walk(room)))
    {
        Stroke::new(2.0, theme::ACCENT)
    } else {
        Stroke::NONE
    };
    let painter = ui.painter();
    painter.rect(rect, 10, glass().fill, edge, egui::StrokeKind::Inside);
    let at = |x: f32, y: f32| rect.min + vec2(x, y);
    let mut start = at(12.0, 19.0);
    if widgets::has_keys(ui.ctx()) {
        let place = (at(11.0, 19.0), Align2::LEFT_CENTER);
        start.x = chart::key_badge(painter, place, &desk.name_of(control)).right() + 9.0;
    }
    widgets::paint_bold(
        painter,
        (start, Align2::LEFT_CENTER),
        &format!("Room {room}"),
        if is_narrow { 16.0 } else { 18.0 },
        theme::TEXT,
    );
    let (words, ink) = standing(desk, room);
    painter.text(
        at(12.0, 41.0),
        Align2::LEFT_CENTER,
        words,
        FontId::proportional(if is_narrow { 12.0 } else { 13.5 }),
        ink,
    );

    let (walker, place, lane) = (desk.walker.0, desk.walker.1.translation, play.lane_to(room));
    let way = lane.point((lane.spot(place).along + 3.0).max(ROOM_RADIUS), 1.0) - place;
    let right = walker.facing.cross(play.layout.locate(place).up());
    let (needle, pin) = (
        vec2(way.dot(right), -way.dot(walker.facing)).normalized(),
        at(width - 18.0, 21.0),
    );
    painter.line_segment([pin - needle * 10.0, pin], Stroke::new(2.5, theme::GOLD));
    icons::pointer(painter, pin + needle * 4.0, needle * 7.0, theme::GOLD);

    for hazard in Hazard::ALL.into_iter().filter(|_| play.asks) {
        let odds = play.lore.hints.odds(room, hazard);
        let left = 6.0 + (width - 12.0) / 3.0 * f32::from(hazard as u8);
        let middle = left + (width - 12.0) / 6.0;
        let (icon, figure, anchor) = match is_narrow {
            true => (at(middle, 61.0), at(middle, 78.0), Align2::CENTER_CENTER),
            false => (
                at(left + 12.0, 62.0),
                at(left + 22.0, 62.0),
                Align2::LEFT_CENTER,
            ),
        };
        let ink = if odds > 0.0 {
            Icon::from(hazard).colour()
        } else {
            theme::MUTED
        };
        Icon::from(hazard).paint(painter, icon, 7.0);
        painter.text(
            figure,
            anchor,
            percent(odds),
            FontId::proportional(13.0),
            ink,
        );
    }
    if response.clicked() && !desk.hands.captured && desk.hands.may_click_tunnels() {
        desk.intents.write(Intent::Walk(room));
    }
}
