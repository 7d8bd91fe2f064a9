//! The home screen: a card for the simulator, the twin and the cave.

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
    card: egui::Vec2,
    /// The centre of the middle card, and the step to the next.
    middle: f32,
    step: egui::Vec2,
    /// These are measured from a card's corner.
    picture: Rect,
    headline_top: f32,
    about_top: f32,
    footer: f32,
}

const WIDE: Plan = Plan {
    sheet: vec2(1160.0, 660.0),
    masthead: 1.0,
    card: vec2(350.0, 390.0),
    middle: 402.0,
    step: vec2(378.0, 0.0),
    picture: Rect::from_min_max(pos2(12.0, 12.0), pos2(338.0, 216.0)),
    headline_top: 232.0,
    about_top: 298.0,
    footer: 630.0,
};

const UPRIGHT: Plan = Plan {
    sheet: vec2(460.0, 810.0),
    masthead: 0.76,
    card: vec2(428.0, 186.0),
    middle: 448.0,
    step: vec2(0.0, 198.0),
    picture: Rect::from_min_max(pos2(256.0, 12.0), pos2(416.0, 112.0)),
    headline_top: 32.0,
    about_top: 120.0,
    footer: 774.0,
};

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
        (None, true) => "Click a card, or press its number.".to_owned(),
        (None, false) => {
            "Click a card, or press its number.   F11 fills the screen.   Ctrl+Q quits.".to_owned()
        }
        (_, true) => format!("To run your own programs, use\n{THE_DOWNLOAD}."),
        (_, false) => format!("To run your own programs, trials and grading, use {THE_DOWNLOAD}."),
    };
    for (line, words) in footer.lines().enumerate() {
        let place = top + vec2(0.0, plan.footer + 19.0 * line as f32) * scale;
        let font = FontId::proportional(15.0 * scale);
        painter.text(place, Align2::CENTER_CENTER, words, font, theme::MUTED);
    }

    let keys = widgets::pressed_keys(context);
    let pressed = |key, button| keys.contains(&key) || pad.just_pressed(button);
    if pressed(Key::ArrowRight, GamepadButton::DPadRight) {
        *picked = Some(picked.map_or(0, |index| (index + 1) % 3));
    } else if pressed(Key::ArrowLeft, GamepadButton::DPadLeft) {
        *picked = Some(picked.map_or(2, |index| (index + 2) % 3));
    }
    for (index, card) in CARDS.iter().enumerate() {
        let (column, is_picked) = (index as f32 - 1.0, *picked == Some(index));
        let centre = top + (vec2(0.0, plan.middle) + plan.step * column) * scale;
        let rect = Rect::from_center_size(centre, plan.card * scale);
        let response = ui.allocate_rect(rect, Sense::click());
        let lit = response.hovered() || response.has_focus() || is_picked;
        paint_card(&painter, plan, card, rect, lit);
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
    let motto = "The Wumpus World: simulated, mirrored, and played";
    let font = FontId::proportional(22.0 * scale);
    painter.text(
        at(0.0, 160.0),
        Align2::CENTER_CENTER,
        motto,
        font,
        theme::MUTED,
    );
}

fn paint_card(painter: &Painter, plan: &Plan, card: &Card, rect: Rect, lit: bool) {
    let scale = rect.width() / plan.card.x;
    let at = |x: f32, y: f32| rect.min + vec2(x, y) * scale;
    let (fill, edge) = if lit {
        (theme::RAISED, Stroke::new(2.0, theme::ACCENT))
    } else {
        (theme::PANEL, Stroke::new(1.0, theme::OUTLINE))
    };
    painter.rect(rect, 16.0 * scale, fill, edge, egui::StrokeKind::Inside);

    let picture = (plan.picture * scale).translate(rect.min.to_vec2());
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
    line(plan.headline_top, card.headline, 15.0, theme::ACCENT);
    line(
        plan.headline_top + 20.0,
        card.screen.name(),
        30.0,
        theme::TEXT,
    );
    let font = FontId::proportional(16.0 * scale);
    let about = painter.layout(
        card.about.to_owned(),
        font,
        theme::MUTED,
        (plan.card.x - 48.0) * scale,
    );
    painter.galley(at(24.0, plan.about_top), about, theme::MUTED);

    if widgets::is_upright(painter.ctx()) || !widgets::has_keys(painter.ctx()) {
        return;
    }
    let badge = at(plan.card.x - 42.0, plan.headline_top + 30.0);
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
