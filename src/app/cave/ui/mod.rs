//! Everything flat: the menus, the panels over the cave, the map in hand and the review.

mod camp;
mod chart;
mod daily;
mod hud;
mod map_panel;
mod pencils;
mod proof;
mod review;
mod rows;
mod settings;
mod title;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, RichText, Ui};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use super::bindings::Control;
use super::chart::Chart;
use super::controls::Hands;
use super::intents::Intent;
use super::menu::{Menu, Nudge};
use super::scenes::Cue;
use super::walker::Walker;
use super::{Mode, Play, Settings};
use crate::app::kit::{theme, widgets};
use crate::app::shell::{Screen, ToCopy, crab, is_handheld, nav_buttons};

const MARGIN: f32 = 14.0;
/// The least room, in points, that the panels need. Text shrinks before they would overlap.
const LEAST_ROOM: egui::Vec2 = egui::vec2(560.0, 470.0);
const LEAST_UPRIGHT_ROOM: egui::Vec2 = egui::vec2(430.0, 600.0);

pub(super) fn plugin(app: &mut App) {
    let show = |mut contexts: EguiContexts, mut desk: Desk| -> Result {
        show(contexts.ctx_mut()?, &mut desk);
        Ok(())
    };
    app.add_systems(EguiPrimaryContextPass, show.run_if(in_state(Screen::Cave)));
}

/// What the panels show, and what they may change.
#[derive(SystemParam)]
pub(super) struct Desk<'w, 's> {
    play: ResMut<'w, Play>,
    chart: ResMut<'w, Chart>,
    settings: ResMut<'w, Settings>,
    menu: ResMut<'w, Menu>,
    mode: Res<'w, Mode>,
    cue: Res<'w, Cue>,
    hands: Res<'w, Hands>,
    walker: Single<'w, 's, (&'static Walker, &'static Transform)>,
    intents: MessageWriter<'w, Intent>,
    copies: MessageWriter<'w, ToCopy>,
    next_screen: ResMut<'w, NextState<Screen>>,
    /// How many rows of a menu have been drawn in this frame.
    rows: Local<'s, usize>,
    /// The cursor has been moved by a key, and must be scrolled to.
    cursor_moved: Local<'s, bool>,
    /// The size of text that was asked for, and the size that there was room for.
    zooms: Local<'s, [f32; 2]>,
}

impl Desk<'_, '_> {
    /// Of its key, or of its button on the gamepad if that is in use.
    fn name_of(&self, control: Control) -> String {
        let button = control.button_name().filter(|_| self.hands.on_pad);
        button.map_or_else(|| self.settings.keys.key_name(control), str::to_owned)
    }

    fn menu_key(&self) -> &'static str {
        match (self.hands.on_pad, is_handheld()) {
            (true, _) => "Start",
            (_, true) => "",
            _ => "Esc",
        }
    }

    /// A button that gives the same intent as its key.
    fn button(&mut self, ui: &mut Ui, control: Control, text: &str, lit: bool, intent: Intent) {
        let response = widgets::key_button(ui, &self.name_of(control), text, lit);
        let takes_a_turn = matches!(intent, Intent::Shoot | Intent::Travel(_));
        if response.clicked() && !(takes_a_turn && is_echo(&response)) {
            self.intents.write(intent);
        }
    }

    fn hints_button(&mut self, ui: &mut Ui) {
        let (control, asks) = (Control::Hints, self.play.asks);
        let session = &self.play.session;
        let is_fed = session.biscuits() > 0 && !session.is_hint_paid_for();
        let text = if is_fed {
            "Ask, for a biscuit"
        } else {
            "Ask Crabbot"
        };
        self.button(ui, control, text, asks, Intent::ToggleHints);
    }

    /// A menu's card, which scrolls if the window is too low for it.
    fn page(&mut self, root: &Ui, place: Align2, contents: impl FnOnce(&mut Ui, &mut Self)) {
        const PADDING: i8 = 18;
        let room = root.max_rect().size() - egui::Vec2::splat(2.0 * (MARGIN + f32::from(PADDING)));
        let place = if widgets::is_upright(root.ctx()) {
            Align2::CENTER_BOTTOM
        } else {
            place
        };
        float(root, &format!("{:?}", *self.mode), place, |ui| {
            theme::overlay()
                .fill(theme::PANEL)
                .inner_margin(PADDING)
                .show(ui, |ui| {
                    ui.set_width(room.x.min(440.0));
                    scroll_area(ui)
                        .max_height(room.y)
                        .min_scrolled_height(room.y)
                        .show(ui, |ui| {
                            ui.spacing_mut().item_spacing.y = 4.0;
                            nav_buttons(ui, Screen::Cave, &mut self.next_screen);
                            self.news(ui);
                            contents(ui, self);
                        });
                });
        });
    }

    fn news(&self, ui: &mut Ui) {
        let session = &self.play.session;
        if let Some(news) = session.news.as_deref().or(session.trouble()) {
            ui.label(RichText::new(news).size(14.0).color(theme::DANGER));
        }
    }
}

pub(super) fn show(context: &egui::Context, desk: &mut Desk) {
    // The menus have a cursor of their own, so Tab and the arrows must not also pick a widget.
    context.memory_mut(egui::Memory::stop_text_input);
    fit_text(context, &mut desk.zooms);
    let mode = *desk.mode;
    if desk.menu.page.replace(mode) != Some(mode) {
        let row = if mode == Mode::Title {
            title::first_row(&desk.play)
        } else {
            0
        };
        (desk.menu.row, *desk.cursor_moved) = (row, false);
    }
    *desk.rows = 0;
    // No warning goes unread.
    desk.menu
        .bare_in
        .take_if(|room| *room != desk.play.room || mode != Mode::Exploring);

    let mut ui = widgets::root_ui(context);
    let veil = |colour: Color32, share: f32| {
        if share > 0.0 {
            ui.painter()
                .rect_filled(ui.max_rect(), 0, colour.gamma_multiply(share));
        }
    };
    veil(Color32::from_rgb(150, 10, 20), desk.cue.blood);
    veil(Color32::BLACK, desk.cue.darkness);
    veil(
        theme::BACKDROP,
        if mode == Mode::Paused {
            0.55
        } else {
            f32::from(mode.shows_map())
        },
    );
    match mode {
        Mode::Title => desk.page(&ui, Align2::LEFT_CENTER, title::title),
        Mode::Camp => desk.page(&ui, Align2::LEFT_CENTER, camp::show),
        Mode::Daily => desk.page(&ui, Align2::LEFT_CENTER, daily::show),
        Mode::Paused => desk.page(&ui, Align2::CENTER_CENTER, title::pause),
        Mode::Settings => desk.page(&ui, Align2::CENTER_CENTER, settings::settings),
        Mode::Keys => desk.page(&ui, Align2::CENTER_CENTER, settings::keys),
        Mode::Exploring if desk.menu.bare_in.is_some() => {}
        Mode::Exploring | Mode::Watching => hud::show(&ui, desk),
        Mode::Chart | Mode::Ended => map_panel::show(&mut ui, desk),
    }

    let rows = (*desk.rows).max(1);
    let step = match desk.menu.nudge.take() {
        Some(Nudge::Up) => rows - 1,
        Some(Nudge::Down) => 1,
        _ => 0,
    };
    (desk.menu.row, *desk.cursor_moved) = ((desk.menu.row + step) % rows, step > 0);
}

/// Shrinks the text while the panels would overlap, and no longer.
fn fit_text(context: &egui::Context, [asked, fitted]: &mut [f32; 2]) {
    let least = if widgets::is_upright(context) {
        LEAST_UPRIGHT_ROOM
    } else {
        LEAST_ROOM
    };
    let zoom = context.zoom_factor();
    if zoom != *fitted {
        *asked = zoom;
    }
    let most = asked.min(zoom * (context.viewport_rect().size() / least).min_elem());
    *fitted = if (most - zoom).abs() > 0.002 {
        most
    } else {
        zoom
    };
    if *fitted != zoom {
        context.set_zoom_factor(*fitted);
    }
}

/// Its bar is always there while there is more to see.
fn scroll_area(ui: &mut Ui) -> egui::ScrollArea {
    ui.spacing_mut().scroll = egui::style::ScrollStyle {
        bar_width: 5.0,
        foreground_color: true,
        ..egui::style::ScrollStyle::solid()
    };
    egui::ScrollArea::vertical().animated(false)
}

/// A later click of a double one, which lands on whatever the first put under the pointer.
fn is_echo(response: &egui::Response) -> bool {
    response.double_clicked() || response.triple_clicked()
}

/// Floats its contents at an edge, a corner or the middle of the window.
fn float(root: &Ui, name: &str, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let area = egui::Area::new(egui::Id::new(name)).fade_in(false);
    area.anchor(corner, corner.to_sign() * -MARGIN)
        .show(root.ctx(), contents);
}

/// Crabbot's words, beside its face.
fn speech(ui: &mut Ui, words: &str) {
    ui.horizontal_top(|ui| {
        let (face, _) = ui.allocate_exact_size(egui::vec2(44.0, 38.0), egui::Sense::hover());
        crab(ui.painter(), face.center(), 21.0);
        ui.vertical(|ui| {
            ui.add(egui::Label::new(RichText::new(words).size(15.0).color(theme::TEXT)).wrap())
        });
    });
}
