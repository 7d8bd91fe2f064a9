//! The arena on screen, for the simulator and the twin alike.
//!
//! Each screen feeds records to its [`stage`], which folds them up to a cursor. The [`scene`] and
//! the [`panels`] draw that, and never read physics, so a live robot, a replay and a simulation look the same.

mod icons;
mod panels;
mod scene;
mod simulator;
mod stage;
mod twin;

use bevy::prelude::*;

use crate::window::Screen;
use stage::{CERTAIN, Shown, Stages};

pub(crate) use simulator::Simulator;
pub(crate) use twin::Twin;

/// The steps of a frame, in order. The panels come after them all.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Step {
    /// Records arrive, and the cursor moves.
    Feed,
    Fold,
    Draw,
}

/// The simulator and twin screens. Insert a [`Simulator`] or a [`Twin`] to start one with something to show.
pub(crate) fn plugin(app: &mut App) {
    let shows_arena =
        |screen: Res<State<Screen>>| matches!(**screen, Screen::Simulator | Screen::Twin);
    app.init_resource::<Stages>()
        .configure_sets(
            Update,
            (Step::Feed, Step::Fold, Step::Draw)
                .chain()
                .run_if(shows_arena),
        )
        .add_systems(Update, fold.in_set(Step::Fold))
        .add_plugins((scene::plugin, simulator::plugin, twin::plugin));
}

fn fold(mut stage: Shown) {
    stage.fold();
}

/// A chance as a whole percentage. Only the impossible reads 0%, and only the certain 100%.
fn percent(chance: f64) -> String {
    match (chance * 100.0).round() {
        0.0 if chance > 0.0 => "<1%".to_owned(),
        100.0 if chance < CERTAIN => ">99%".to_owned(),
        whole => format!("{whole}%"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_risk_never_reads_as_none() {
        let shown = [0.0, 0.004, 9.0 / 29.0, 0.996, 1.0].map(percent);
        assert_eq!(shown, ["0%", "<1%", "31%", ">99%", "100%"]);
    }
}
