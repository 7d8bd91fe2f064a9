//! Opening the window, on whichever of its screens the command asks for.

use std::path::PathBuf;

use bevy::app::App;

use super::Failure;
use super::options::WindowOptions;
use crate::app::arena::{self, Launch, Simulator, Twin, Workbench};
use crate::app::shell::{self, Screen, WindowSetup};
use crate::host::twin::Config;
use crate::host::{Activity, Controls, files, saves};
use crate::mind::Hand;
use crate::{app, cave, sim, twin};

pub(super) use crate::host::desktop::has_display;

/// The last run to have ended, and the game that was being played by hand.
type Played = (Option<sim::Verdict>, Option<Hand>);

pub(super) fn open_simulator(
    controls: Controls,
    activity: Activity,
    record: Option<PathBuf>,
    options: &WindowOptions,
) -> Result<Played, Failure> {
    let mut app = create(Screen::Simulator, cave::Launch::default(), options)?;
    app.insert_resource(Simulator::start(controls, activity, record.as_deref())?);
    Ok(run(app)?.0)
}

/// Gives the summary of the last source that was open. Without a source, it opens on the port picker.
pub(super) fn open_twin(
    config: Config,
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

pub(super) fn open_workbench(launch: Launch, options: &WindowOptions) -> Result<(), Failure> {
    let workbench = Workbench::start(launch)?;
    files::outputs([options.screenshot.as_deref()])?;
    let mut app = create(Screen::Workbench, cave::Launch::default(), options)?;
    app.insert_resource(workbench);
    run(app).map(drop)
}

pub(super) fn open_home(options: &WindowOptions) -> Result<(), Failure> {
    files::outputs([options.screenshot.as_deref()])?;
    run(create(Screen::Home, cave::Launch::default(), options)?).map(drop)
}

pub(super) fn open_cave(launch: cave::Launch, options: &WindowOptions) -> Result<(), Failure> {
    run(create(Screen::Cave, launch, options)?).map(drop)
}

fn create(first: Screen, launch: cave::Launch, options: &WindowOptions) -> Result<App, Failure> {
    let settings = WindowSetup {
        size: options.window_size,
        screenshot: options.screenshot.clone(),
        screenshot_at: options.at,
    };
    let session = cave::Session::new(saves::shelf(), launch.first_choice())?;
    let mut app = shell::create(first, settings)?;
    app.add_plugins(arena::plugin);
    app::cave::add_to(&mut app, launch, session);
    Ok(app)
}

/// Any screen may have been visited, so both of those that hold ports, programs and files are wound up.
fn run(app: App) -> Result<(Played, Option<twin::Summary>), Failure> {
    let (simulator, twin) = shell::run(app, |world| {
        (world.remove_resource(), world.remove_resource())
    })?;
    let followed = twin.and_then(Twin::finish);
    let simulated = simulator.map(Simulator::finish).transpose()?;
    Ok((simulated.unwrap_or_default(), followed))
}
