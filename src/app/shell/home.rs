//! The home screen: a large card for the workbench, and one each for the simulator, the twin and the cave.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, FontId, Key, Painter, Rect, Sense, Stroke, pos2, vec2};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use super::{Screen, art, screen_camera};
use crate::app::kit::{theme, widgets};
use crate::host::{self, THE_DOWNLOAD};

/// Where everything goes. The sheet is scaled to fit, and x is measured from its middle.
struct Plan {
    sheet: egui::Vec2,
    /// The size of the logo, the name and the motto.
    masthead: f32,
    /// The centre of each card.
    centres: [egui::Vec2; CARDS.len()],
    first: Face,
    others: Face,
    footer: f32,
}

/// Where everything goes on a card, from its corner.
struct Face {
    size: egui::Vec2,
    picture: Rect,
    headline_top: f32,
    /// That of the other words, against the usual.
    type_size: f32,
    name_size: f32,
    about_top: f32,
    about_width: f32,
}

const WIDE: Plan = Plan {
    sheet: vec2(1160.0, 660.0),
    masthead: 0.74,
    centres: [
        vec2(0.0, 279.0),
        vec2(-376.0, 516.0),
        vec2(0.0, 516.0),
        vec2(376.0, 516.0),
    ],
    first: Face {
        size: vec2(1108.0, 254.0),
        picture: Rect::from_min_max(pos2(520.0, 12.0), pos2(1096.0, 242.0)),
        headline_top: 34.0,
        type_size: 1.2,
        name_size: 52.0,
        about_top: 136.0,
        about_width: 460.0,
    },
    others: Face {
        size: vec2(356.0, 180.0),
        picture: Rect::from_min_max(pos2(198.0, 12.0), pos2(344.0, 104.0)),
        headline_top: 26.0,
        type_size: 0.95,
        name_size: 28.0,
        about_top: 114.0,
        about_width: 312.0,
    },
    footer: 634.0,
};

const UPRIGHT: Plan = Plan {
    sheet: vec2(460.0, 880.0),
    masthead: 0.7,
    centres: [
        vec2(0.0, 284.0),
        vec2(0.0, 502.0),
        vec2(0.0, 636.0),
        vec2(0.0, 770.0),
    ],
    first: Face {
        size: vec2(428.0, 288.0),
        picture: Rect::from_min_max(pos2(12.0, 12.0), pos2(416.0, 144.0)),
        headline_top: 154.0,
        type_size: 1.0,
        name_size: 36.0,
        about_top: 222.0,
        about_width: 384.0,
    },
    others: Face {
        size: vec2(428.0, 124.0),
        picture: Rect::from_min_max(pos2(270.0, 12.0), pos2(416.0, 112.0)),
        headline_top: 10.0,
        type_size: 0.88,
        name_size: 26.0,
        about_top: 64.0,
        about_width: 240.0,
    },
    footer: 852.0,
};

struct Card {
    screen: Screen,
    key: Key,
    name: &'static str,
    headline: &'static str,
    about: &'static str,
    picture: fn(&Painter, Rect),
}

const CARDS: [Card; 4] = [
    Card {
        screen: Screen::Workbench,
        key: Key::T,
        name: "Test my robot",
        headline: "Your own Arduino or MicroPython program",
        about: "Drop in your program, unchanged, and watch it drive in real physics. Then run it 100 times, and know your odds before the contest.",
        picture: art::odds,
    },
    Card {
        screen: Screen::Simulator,
        key: Key::Num1,
        name: "Simulator",
        headline: "Watch a robot think",
        about: "Our robot works out where the gold is, shoots the wumpus and drives home.",
        picture: art::arena,
    },
    Card {
        screen: Screen::Twin,
        key: Key::Num2,
        name: "Twin",
        headline: "Debug a real robot",
        about: "Plug it in and keep its prints. See where it is, and where it went wrong.",
        picture: art::twin,
    },
    Card {
        screen: Screen::Cave,
        key: Key::Num3,
        name: "Cave",
        headline: "Hunt the Wumpus",
        about: "Track it on foot through a hollow world, with Crabbot at your heel.",
        picture: art::dodecahedron,
    },
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Home), spawn_camera)
        .add_systems(EguiPrimaryContextPass, show.run_if(in_state(Screen::Home)));
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((screen_camera(Screen::Home), Msaa::Off));
}

fn show(
    mut contexts: EguiContexts,
    mut next: ResMut<NextState<Screen>>,
    pad: Single<&Gamepad>,
    mut picked: Local<Option<usize>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let mut ui = widgets::root_ui(context);
    let window = ui.max_rect();
    let plan = if widgets::is_upright(context) {
        &UPRIGHT
    } else {
        &WIDE
    };
    let scale = (window.size() / plan.sheet).min_elem().min(1.1);
    let top = window.center() - vec2(0.0, plan.sheet.y / 2.0) * scale;

    let painter = ui.painter().clone();
    painter.rect_filled(window, 0, theme::BACKDROP);
    paint_masthead(&painter, top, scale * plan.masthead);
    let footer = match (host::page(), widgets::is_upright(context)) {
        (None, true) => "Click a card, or press its key.".to_owned(),
        (None, false) => {
            "Click a card, or press its key.   F11 fills the screen.   Ctrl+Q quits.".to_owned()
        }
        (_, true) => format!("To grade a class, use\n{THE_DOWNLOAD}."),
        (_, false) => format!("To compile sketches and grade a class, use {THE_DOWNLOAD}."),
    };
    for (line, words) in footer.lines().enumerate() {
        let place = top + vec2(0.0, plan.footer + 19.0 * line as f32) * scale;
        let font = FontId::proportional(15.0 * scale);
        painter.text(place, Align2::CENTER_CENTER, words, font, theme::MUTED);
    }

    let keys = widgets::pressed_keys(context);
    let pressed = |key, button| keys.contains(&key) || pad.just_pressed(button);
    if pressed(Key::ArrowRight, GamepadButton::DPadRight) {
        *picked = Some(picked.map_or(0, |index| (index + 1) % CARDS.len()));
    } else if pressed(Key::ArrowLeft, GamepadButton::DPadLeft) {
        *picked = Some((picked.unwrap_or(0) + CARDS.len() - 1) % CARDS.len());
    }
    for (index, card) in CARDS.iter().enumerate() {
        let face = if index == 0 {
            &plan.first
        } else {
            &plan.others
        };
        let is_picked = *picked == Some(index);
        let rect = Rect::from_center_size(top + plan.centres[index] * scale, face.size * scale);
        let response = ui.allocate_rect(rect, Sense::click());
        let lit = response.hovered() || response.has_focus() || is_picked;
        paint_card(&painter, face, card, rect, lit);
        let response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
        if response.clicked()
            || keys.contains(&card.key)
            || is_picked && pressed(Key::Enter, GamepadButton::South)
        {
            next.set(card.screen);
        }
    }
    Ok(())
}

fn paint_masthead(painter: &Painter, top: egui::Pos2, scale: f32) {
    let at = |x: f32, y: f32| top + vec2(x, y) * scale;
    art::glow(painter, at(0.0, 90.0), 620.0 * scale, theme::RAISED);
    art::crab(painter, at(-175.0, 84.0), 56.0 * scale);
    art::wordmark(painter, at(-72.0, 96.0), 18.5 * scale);
    let motto = "Test a robot, debug it, and hunt the Wumpus";
    let font = FontId::proportional(22.0 * scale);
    painter.text(
        at(0.0, 160.0),
        Align2::CENTER_CENTER,
        motto,
        font,
        theme::MUTED,
    );
}

fn paint_card(painter: &Painter, face: &Face, card: &Card, rect: Rect, lit: bool) {
    let scale = rect.width() / face.size.x;
    let at = |x: f32, y: f32| rect.min + vec2(x, y) * scale;
    let (fill, edge) = if lit {
        (theme::RAISED, Stroke::new(2.0, theme::ACCENT))
    } else {
        (theme::PANEL, Stroke::new(1.0, theme::OUTLINE))
    };
    painter.rect(rect, 16.0 * scale, fill, edge, egui::StrokeKind::Inside);

    let picture = (face.picture * scale).translate(rect.min.to_vec2());
    painter.rect_filled(picture, 10.0 * scale, theme::BACKDROP);
    (card.picture)(&painter.with_clip_rect(picture), picture);

    let line = |y: f32, text: &str, size: f32, colour| {
        widgets::paint_bold(
            painter,
            (at(24.0, y), Align2::LEFT_TOP),
            text,
            size * scale,
            colour,
        );
    };
    let name_top = face.headline_top + 20.0 * face.type_size;
    line(
        face.headline_top,
        card.headline,
        15.0 * face.type_size,
        theme::ACCENT,
    );
    line(name_top, card.name, face.name_size, theme::TEXT);
    let font = FontId::proportional(16.0 * face.type_size * scale);
    let about = painter.layout(
        card.about.to_owned(),
        font,
        theme::MUTED,
        face.about_width * scale,
    );
    painter.galley(at(24.0, face.about_top), about, theme::MUTED);

    if widgets::is_upright(painter.ctx()) || !widgets::has_keys(painter.ctx()) {
        return;
    }
    let badge = at(face.picture.left() - 24.0, name_top + 0.6 * face.name_size);
    painter.circle(badge, 13.0 * scale, theme::BACKDROP, edge);
    let font = FontId::monospace(14.0 * scale);
    painter.text(
        badge,
        Align2::CENTER_CENTER,
        card.key.name(),
        font,
        theme::TEXT,
    );
}
