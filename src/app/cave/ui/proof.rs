//! Beside the map at the end: Crabbot's proof, a step at a time.

use bevy_egui::egui::{RichText, Ui};

use super::chart::View;
use super::rows::row;
use super::{Desk, speech};
use crate::app::cave::intents::Intent;
use crate::app::cave::menu::Nudge;
use crate::app::kit::{theme, widgets};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk, step: usize) -> View {
    let Some(review) = desk.play.session.review().cloned() else {
        return View::Hunt;
    };
    let steps = review.proof.0.len();
    ui.spacing_mut().item_spacing.y = 4.0;
    widgets::bold(ui, "Crabbot's proof", 26.0, theme::GOLD);
    let place = format!("{} of {steps}", step + 1);
    let title = if step + 1 < steps {
        "Next step"
    } else {
        "Done"
    };
    match desk.row(ui, row(title).dial(&place)) {
        Some(Nudge::Less) => desk.chart.step = Some(step.saturating_sub(1)),
        Some(Nudge::More) => desk.chart.step = Some((step + 1).min(steps - 1)),
        Some(_) => desk.chart.step = (step + 1 < steps).then_some(step + 1),
        None => {}
    }
    theme::card().show(ui, |ui| {
        ui.set_width(ui.available_width());
        speech(ui, &review.proof.0[step].words);
    });
    if let Some(guess) = review.first_guess.filter(|guess| guess.step == step) {
        let words = format!("Your first guess. {}", guess.words);
        ui.label(RichText::new(words).size(15.0).color(theme::DANGER));
    }
    let back = row("Back to the review").note(desk.menu_key());
    desk.offer(ui, back, Intent::Explain(None));
    ui.add_space(4.0);
    for (number, earlier) in (1..).zip(&review.proof.0[..step]) {
        widgets::muted(ui, format!("{number}. {}", earlier.words));
    }
    View::Proof(step)
}
