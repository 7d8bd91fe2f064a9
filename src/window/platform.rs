//! What the machine offers: a display, the libraries that a window loads, and a graphics driver.

use std::panic;

use bevy::prelude::*;
use bevy::render::renderer::initialize_renderer;
use bevy::render::settings::{Backends, RenderCreation, WgpuSettings};
use bevy::tasks::block_on;

use crate::input::InputError;

#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct Graphics {
    /// The processor draws every pixel, so screens should choose cheap settings.
    pub software: bool,
}

/// Whether there is a display that answers.
pub(crate) fn has_display() -> bool {
    desktop::has_display()
}

/// Starts the graphics driver, or says what is missing and how to get it.
pub(super) fn start_renderer() -> Result<(RenderCreation, Graphics), InputError> {
    if !has_display() {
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

#[cfg(target_os = "linux")]
mod desktop {
    use std::ffi::{CStr, c_char, c_int, c_void};
    use std::sync::OnceLock;
    use std::{env, mem, ptr};

    use crate::input::InputError;

    pub const DRIVER_CURE: &str = "the window needs Vulkan. On Debian or Ubuntu, \
        `sudo apt install mesa-vulkan-drivers libvulkan1` provides it, even without a graphics card";

    /// Loaded as the window opens, each with the Debian package that holds it.
    const LIBRARIES: [(&CStr, &str); 6] = [
        (c"libX11.so.6", "libx11-6"),
        (c"libX11-xcb.so.1", "libx11-xcb1"),
        (c"libXcursor.so.1", "libxcursor1"),
        (c"libXi.so.6", "libxi6"),
        (c"libxkbcommon.so.0", "libxkbcommon0"),
        (c"libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
    ];

    pub fn has_display() -> bool {
        static ANSWER: OnceLock<bool> = OnceLock::new();
        *ANSWER.get_or_init(|| {
            env::var_os("DISPLAY").is_some_and(|name| !name.is_empty()) && server_answers()
        })
    }

    pub fn check_libraries() -> Result<(), InputError> {
        let missing: Vec<&str> = LIBRARIES
            .into_iter()
            .filter(|(file, _)| load(file).is_none())
            .map(|(_, package)| package)
            .collect();
        if missing.is_empty() {
            return Ok(());
        }
        Err(InputError::new(format!(
            "the window needs libraries that are not installed; on Debian or Ubuntu, run `sudo apt install {}`",
            missing.join(" ")
        )))
    }

    fn load(library: &CStr) -> Option<*mut c_void> {
        // SAFETY: the name is a C string, and these are the system's own X libraries.
        let handle = unsafe { libc::dlopen(library.as_ptr(), libc::RTLD_LAZY) };
        (!handle.is_null()).then_some(handle)
    }

    /// The connection is left open: an X server may reset when its last client leaves, and then
    /// turn the window away.
    fn server_answers() -> bool {
        type Connect = unsafe extern "C" fn(*const c_char, *mut c_int) -> *mut c_void;
        type HasError = unsafe extern "C" fn(*mut c_void) -> c_int;

        let Some(xcb) = load(c"libxcb.so.1") else {
            return false;
        };
        // SAFETY: both signatures are those of xcb.h. A missing symbol is null, and so `None`.
        // `xcb_connect` takes null for both arguments, and never returns null.
        unsafe {
            let symbol = |name: &CStr| libc::dlsym(xcb, name.as_ptr());
            let connect: Option<Connect> = mem::transmute(symbol(c"xcb_connect"));
            let has_error: Option<HasError> = mem::transmute(symbol(c"xcb_connection_has_error"));
            connect.zip(has_error).is_some_and(|(connect, has_error)| {
                has_error(connect(ptr::null(), ptr::null_mut())) == 0
            })
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod desktop {
    use crate::input::InputError;

    pub const DRIVER_CURE: &str = "the window needs Vulkan, Metal or DirectX 12";

    pub fn has_display() -> bool {
        true
    }

    pub fn check_libraries() -> Result<(), InputError> {
        Ok(())
    }
}
