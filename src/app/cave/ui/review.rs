//! Beside the map at the end: the verdict, what the marks lacked, and each gamble.

use bevy_egui::egui::{RichText, Ui};

use super::chart::View;
use super::rows::row;
use super::{Desk, daily, speech};
use crate::app::cave::Mode;
use crate::app::cave::intents::Intent;
use crate::app::kit::{theme, widgets};
use crate::cave::{Ending, Flaw, Game, Turn, stars};
use crate::text::percent;

/// Gives what the map should show: the gamble that is under the cursor, if one is.
pub(super) fn show(ui: &mut Ui, desk: &mut Desk, outcome: Ending) -> View {
    let session = &desk.play.session;
    let Some(review) = session.review().cloned() else {
        return View::Hunt;
    };
    let (game, earned) = (session.game(), review.stars);
    let (result, farewell) = (session.result(), session.farewell());
    ui.spacing_mut().item_spacing.y = 4.0;
    desk.news(ui);
    widgets::muted(ui, session.title());
    ui.horizontal(|ui| {
        widgets::bold(
            ui,
            outcome.headline(),
            36.0,
            if outcome == Ending::Won {
                theme::GOLD
            } else {
                theme::DANGER
            },
        );
        ui.label(RichText::new(stars(earned)).size(26.0).color(theme::GOLD));
    });
    ui.label(outcome.story());
    if let Some(wanderings) = session.hunt().wanderings() {
        ui.colored_label(theme::STENCH, wanderings);
    }
    ui.label(review.score());
    // The map shows which hazards had no mark.
    let faults = review.chart.iter().flat_map(|chart| &chart.faults);
    for fault in faults.filter(|fault| fault.flaw != Flaw::Missing) {
        ui.label(RichText::new(fault.story()).size(14.0).color(theme::DANGER));
    }
    let verdict = match earned {
        0 if review.par.is_none() => "Don't feel bad. This one needed a guess.",
        0 => "There was a safe way. Shall I show you?",
        1 => "A win's a win! The second star is for no gamble and no hint.",
        2 if review.chart.is_some() => {
            "Not one gamble! The third star is for marking every hazard that can be proved, with no wrong mark."
        }
        2 if session.hunt().outfit().gold.is_some() => {
            "Not one gamble! The third star is for my par, or for the gold."
        }
        2 => "Not one gamble! The third star is for matching my par.",
        _ => "Flawless. I couldn't have scuttled it better.",
    };
    theme::card().show(ui, |ui| speech(ui, farewell.as_deref().unwrap_or(verdict)));
    if result.is_some() {
        daily::statistics(ui, session);
    }

    let has_keys = widgets::has_keys(ui.ctx()) && !desk.hands.on_pad;
    let key = |key| if has_keys { key } else { "" };
    let [next, explain, replay, watch] = ["N", "E", "R", "P"].map(key);
    let onward = match game {
        Game::Expedition if farewell.is_some() => "Go home",
        Game::Expedition => "Back to camp",
        Game::Daily(_) => "A fair hunt like it",
        _ => "New hunt",
    };
    if let Some(result) = &result {
        daily::offer_result(ui, desk, result);
    }
    desk.offer(ui, row(onward).note(next), Intent::Next);
    let guess = review.first_guess.as_ref();
    let guess = guess.map(|guess| format!("Your first guess is at step {}.", guess.step + 1));
    desk.offer(
        ui,
        row("Walk through the proof")
            .about(&guess.unwrap_or_default())
            .note(explain),
        Intent::Explain(Some(0)),
    );
    if review.par.is_some() {
        desk.offer(
            ui,
            row("Watch Crabbot's hunt").note(watch),
            Intent::Open(Mode::Watching),
        );
    }
    desk.offer(ui, row("Same set-up again").note(replay), Intent::Replay);
    let mut picked = None;
    for gamble in review.gambles {
        let title = if matches!(gamble.took, Turn::Walk(_)) {
            "A gamble"
        } else {
            "A wild shot"
        };
        desk.row(
            ui,
            row(title)
                .about(&gamble.story())
                .note(&percent(gamble.risk)),
        );
        picked = picked.or(desk.is_on_last_row().then_some(gamble));
    }
    if result.is_none() {
        desk.offer_to_share(ui);
    }
    desk.offer(
        ui,
        row("All the games").note(desk.menu_key()),
        Intent::Open(Mode::Title),
    );
    picked.map_or(View::Hunt, View::Gamble)
}
