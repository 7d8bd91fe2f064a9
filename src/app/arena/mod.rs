//! The arena on screen, for the workbench, the simulator and the twin alike.
//!
//! Each screen feeds records to its [`stage`], which folds them up to a cursor. The [`scene`] and
//! the [`panels`] draw that, and never read physics, so a live robot, a replay and a simulation look the same.

mod offers;
mod panels;
mod scene;
mod simulator;
mod stage;
mod twin;
mod workbench;

use bevy::prelude::*;

use crate::app::shell::{Pace, Screen};
use stage::{Shown, Stages};

pub(crate) use simulator::Simulator;
pub(crate) use twin::Twin;
pub(crate) use workbench::{Launch, Tab, Workbench};

/// The screens that have a stage.
const STAGED: [Screen; 3] = [Screen::Workbench, Screen::Simulator, Screen::Twin];

/// The steps of a frame, in order. The panels come after them all.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Step {
    /// Records arrive, and the cursor moves.
    Feed,
    Fold,
    Draw,
}

/// Those three screens. Insert a [`Workbench`], a [`Simulator`] or a [`Twin`] to start one with something to show.
pub(crate) fn plugin(app: &mut App) {
    let shows_arena = |screen: Res<State<Screen>>| STAGED.contains(&screen);
    app.init_resource::<Stages>()
        .configure_sets(
            Update,
            (Step::Feed, Step::Fold, Step::Draw)
                .chain()
                .run_if(shows_arena),
        )
        .add_systems(Update, (fold.in_set(Step::Fold), take_down_notice))
        .add_plugins((
            scene::plugin,
            workbench::plugin,
            simulator::plugin,
            twin::plugin,
            offers::plugin,
        ));
}

fn fold(mut stage: Shown) {
    stage.fold();
}

/// Once it has been read, or its screen has been left for one that has no stage of its own.
fn take_down_notice(mut stage: Shown, screen: Res<State<Screen>>, mut pace: ResMut<Pace>) {
    let has_left = screen.is_changed() && !STAGED.contains(&screen);
    if (stage
        .notice
        .take_if(|notice| has_left || notice.has_been_read()))
    .is_some()
    {
        pace.animate();
    } else if stage.notice.is_some() {
        pace.check_back();
    }
}
