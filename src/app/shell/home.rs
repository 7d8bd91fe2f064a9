//! The home screen: a card for the simulator, the twin and the cave.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, FontId, Key, Painter, Rect, Sense, Stroke, pos2, vec2};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use super::{Screen, art, screen_camera};
use crate::app::kit::{theme, widgets};

/// The page is laid out at this size, and scaled to fit.
const PAGE: egui::Vec2 = vec2(1160.0, 660.0);
const CARD: egui::Vec2 = vec2(350.0, 390.0);

struct Card {
    screen: Screen,
    key: Key,
    headline: &'static str,
    about: &'static str,
    picture: fn(&Painter, Rect),
}

const CARDS: [Card; 3] = [
    Card {
        screen: Screen::Simulator,
        key: Key::Num1,
        headline: "Test a robot before you build it",
        about: "A robot in real physics works out where the gold is, shoots the wumpus and drives home. Draw a board of your own for it.",
        picture: art::arena,
    },
    Card {
        screen: Screen::Twin,
        key: Key::Num2,
        headline: "Debug a real robot",
        about: "Plug in a real robot and keep the prints that it has. See where it is, what it can know, and where it went wrong.",
        picture: art::twin,
    },
    Card {
        screen: Screen::Cave,
        key: Key::Num3,
        headline: "Play Hunt the Wumpus",
        about: "Track it on foot through a hollow world, with Crabbot at your heel: fair hunts, an expedition and a daily hunt.",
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
    let scale = (window.size() / PAGE).min_elem().min(1.1);
    let at = |x: f32, y: f32| window.center() + vec2(x, y - PAGE.y / 2.0) * scale;

    let painter = ui.painter().clone();
    painter.rect_filled(window, 0, theme::BACKDROP);
    art::glow(&painter, at(0.0, 90.0), 620.0 * scale, theme::RAISED);
    art::crab(&painter, at(-175.0, 84.0), 56.0 * scale);
    art::wordmark(&painter, at(-72.0, 96.0), 18.5 * scale);
    let note = |y: f32, text: &str, size: f32| {
        let font = FontId::proportional(size * scale);
        painter.text(at(0.0, y), Align2::CENTER_CENTER, text, font, theme::MUTED);
    };
    note(
        160.0,
        "The Wumpus World: simulated, mirrored, and played",
        22.0,
    );
    note(
        630.0,
        "Click a card, or press its number.   F11 fills the screen.   Ctrl+Q quits.",
        15.0,
    );

    let keys = widgets::pressed_keys(context);
    let pressed = |key, button| keys.contains(&key) || pad.just_pressed(button);
    if pressed(Key::ArrowRight, GamepadButton::DPadRight) {
        *picked = Some(picked.map_or(0, |index| (index + 1) % 3));
    } else if pressed(Key::ArrowLeft, GamepadButton::DPadLeft) {
        *picked = Some(picked.map_or(2, |index| (index + 2) % 3));
    }
    for (index, card) in CARDS.iter().enumerate() {
        let (column, is_picked) = (index as f32 - 1.0, *picked == Some(index));
        let rect = Rect::from_center_size(at(column * (CARD.x + 28.0), 402.0), CARD * scale);
        let response = ui.allocate_rect(rect, Sense::click());
        let lit = response.hovered() || response.has_focus() || is_picked;
        paint_card(&painter, card, rect, lit);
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

fn paint_card(painter: &Painter, card: &Card, rect: Rect, lit: bool) {
    let scale = rect.width() / CARD.x;
    let at = |x: f32, y: f32| rect.min + vec2(x, y) * scale;
    let (fill, edge) = if lit {
        (theme::RAISED, Stroke::new(2.0, theme::ACCENT))
    } else {
        (theme::PANEL, Stroke::new(1.0, theme::OUTLINE))
    };
    painter.rect(rect, 16.0 * scale, fill, edge, egui::StrokeKind::Inside);

    let picture = Rect::from_min_max(at(12.0, 12.0), at(CARD.x - 12.0, 216.0));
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
    line(232.0, card.headline, 15.0, theme::ACCENT);
    line(252.0, card.screen.name(), 30.0, theme::TEXT);
    let font = FontId::proportional(16.0 * scale);
    let about = painter.layout(
        card.about.to_owned(),
        font,
        theme::MUTED,
        (CARD.x - 48.0) * scale,
    );
    painter.galley(at(24.0, 298.0), about, theme::MUTED);

    let badge = pos2(at(CARD.x - 42.0, 0.0).x, at(0.0, 262.0).y);
    painter.circle(badge, 17.0 * scale, theme::BACKDROP, edge);
    let font = FontId::monospace(17.0 * scale);
    painter.text(
        badge,
        Align2::CENTER_CENTER,
        card.key.name(),
        font,
        theme::TEXT,
    );
}
