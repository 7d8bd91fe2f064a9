//! Starting the graphics driver.

use std::panic;

use bevy::prelude::*;
use bevy::render::renderer::initialize_renderer;
use bevy::render::settings::{Backends, RenderCreation, WgpuSettings};
use bevy::tasks::block_on;

use crate::host::{self, desktop};
use crate::text::InputError;

#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct Graphics {
    /// The processor draws every pixel, so screens should choose cheap settings.
    pub software: bool,
}

/// Starts the graphics driver, or says what is missing and how to get it.
pub(super) fn start_renderer() -> Result<(RenderCreation, Graphics), InputError> {
    if let Some(page) = host::page() {
        // A page cannot wait for its driver, and has checked that there is one.
        let software = page.draws_in_software();
        return Ok((RenderCreation::default(), Graphics { software }));
    }
    if !desktop::has_display() {
        return Err(InputError::new(
            "there is no display to open a window on; run this on a desktop, or under `xvfb-run`",
        ));
    }
    desktop::check_libraries()?;

    let settings = WgpuSettings::default();
    let backends = settings.backends.unwrap_or(Backends::all());
    // Bevy has no way but a panic to report that there is no driver.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let started = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        block_on(initialize_renderer(backends, None, &settings))
    }));
    panic::set_hook(usual_hook);

    let resources = started.map_err(|_| {
        InputError::new(format!(
            "no graphics driver was found; {}",
            desktop::DRIVER_CURE
        ))
    })?;
    // Bevy does not export the type of this field.
    let software = format!("{:?}", resources.2.device_type) == "Cpu";
    Ok((resources.into(), Graphics { software }))
}
