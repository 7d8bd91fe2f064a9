//! Opening the window, on whichever of its screens the command asks for.

use std::path::PathBuf;

use bevy::app::App;

use super::Failure;
use super::options::WindowOptions;
use crate::view::{self, Simulator, Twin};
use crate::window::{self, Screen, Settings};
use crate::{cave, game, sim, twin};

pub(super) use crate::window::has_display;

/// Gives the last run to have ended, if any did.
pub(super) fn open_simulator(
    mission: sim::Mission,
    record: Option<PathBuf>,
    options: &WindowOptions,
) -> Result<Option<sim::Summary>, Failure> {
    let mut app = create(Screen::Simulator, cave::Launch::default(), options)?;
    app.insert_resource(Simulator::start(mission, record.as_deref())?);
    Ok(run(app)?.0)
}

/// Gives the summary of the last source that was open. Without a source, it opens on the port picker.
pub(super) fn open_twin(
    config: twin::Config,
    has_source: bool,
    options: &WindowOptions,
) -> Result<Option<twin::Summary>, Failure> {
    let mut app = create(Screen::Twin, cave::Launch::default(), options)?;
    app.insert_resource(if has_source {
        Twin::start(config)?
    } else {
        Twin::unconnected(config)
    });
    Ok(run(app)?.1)
}

pub(super) fn open_cave(launch: cave::Launch, options: &WindowOptions) -> Result<(), Failure> {
    run(create(Screen::Cave, launch, options)?).map(drop)
}

fn create(first: Screen, launch: cave::Launch, options: &WindowOptions) -> Result<App, Failure> {
    let settings = Settings {
        size: options.window_size,
        screenshot: options.screenshot.clone(),
        screenshot_at: options.at,
    };
    let mut app = window::create(first, settings)?;
    app.add_plugins((view::plugin, game::plugin(launch)));
    Ok(app)
}

/// Any screen may have been visited, so both of those that hold ports, programs and files are wound up.
fn run(app: App) -> Result<(Option<sim::Summary>, Option<twin::Summary>), Failure> {
    let (simulator, twin) = window::run(app, |world| {
        (world.remove_resource(), world.remove_resource())
    })?;
    let followed = twin.and_then(Twin::finish);
    let simulated = simulator.map(Simulator::finish).transpose()?;
    Ok((simulated.flatten(), followed))
}
