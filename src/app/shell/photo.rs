//! `--screenshot`: wait for the moment, let the picture settle, save it, and exit.

use std::io::Cursor;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use bevy_egui::{EguiInput, EguiPreUpdateSet};

use super::Pace;
use crate::host::files;
use crate::text::InputError;

/// Panels take a few frames to find their sizes, and new meshes to reach the screen.
const SETTLING_FRAMES: u32 = 5;

pub(super) fn plugin(app: &mut App) {
    let wanted = resource_exists::<Photo>;
    app.add_systems(
        PreUpdate,
        ignore_the_pointer
            .after(EguiPreUpdateSet::ProcessInput)
            .run_if(wanted),
    )
    .add_systems(PostUpdate, take_when_due.run_if(wanted));
}

/// The screenshot that was asked for. Without one, this resource does not exist.
#[derive(Resource)]
pub(crate) struct Photo {
    path: PathBuf,
    /// The moment asked for. It is on Bevy's virtual clock, unless the screen calls [`Self::set_due`].
    pub at: Option<f64>,
    due_on_own_clock: Option<bool>,
    frames_since_due: u32,
    requested: bool,
    saved: Option<Result<(), String>>,
}

impl Photo {
    pub(super) fn new(path: PathBuf, at: Option<f64>) -> Result<Self, InputError> {
        let is_png = path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
        let folder = path.parent().filter(|folder| *folder != "");
        if !is_png {
            Err(InputError::new("a screenshot's name must end in .png").in_file(path))
        } else if folder.is_some_and(|folder| !files::exists(folder)) {
            Err(InputError::new("its folder does not exist; create it first").in_file(path))
        } else {
            Ok(Self {
                path,
                at,
                due_on_own_clock: None,
                frames_since_due: 0,
                requested: false,
                saved: None,
            })
        }
    }

    /// For a screen with a clock of its own: call it on every frame, saying whether the moment is on show.
    pub fn set_due(&mut self, due: bool) {
        self.due_on_own_clock = Some(due);
    }

    pub(super) fn problem(self) -> Option<InputError> {
        let message = match self.saved {
            Some(Ok(())) => return None,
            Some(Err(error)) => format!("cannot save the screenshot: {error}"),
            None => "the window was closed before the screenshot was due".to_owned(),
        };
        Some(InputError::new(message).in_file(self.path))
    }
}

/// Wherever it happens to rest, it would light up a button or open a tooltip.
fn ignore_the_pointer(mut input: Single<&mut EguiInput>) {
    input.events.clear();
}

fn take_when_due(
    mut commands: Commands,
    mut photo: ResMut<Photo>,
    mut pace: ResMut<Pace>,
    mut time: ResMut<Time<Virtual>>,
) {
    pace.animate();
    let due = photo
        .due_on_own_clock
        .unwrap_or(time.elapsed_secs_f64() >= photo.at.unwrap_or(0.0));
    if due || !pace.has_appeared() {
        time.pause();
    } else {
        time.unpause();
    }

    photo.frames_since_due = if due { photo.frames_since_due + 1 } else { 0 };
    if !photo.requested && photo.frames_since_due.min(pace.complete_frames()) >= SETTLING_FRAMES {
        photo.requested = true;
        commands.spawn(Screenshot::primary_window()).observe(save);
    }
}

fn save(
    captured: On<ScreenshotCaptured>,
    mut photo: ResMut<Photo>,
    mut exit: MessageWriter<AppExit>,
) {
    let save = || -> Result<(), Box<dyn std::error::Error>> {
        let (picture, mut png) = (
            captured.image.clone().try_into_dynamic()?,
            Cursor::new(Vec::new()),
        );
        picture
            .to_rgb8()
            .write_to(&mut png, image::ImageFormat::Png)?;
        Ok(files::write(&photo.path, png.get_ref()).map(drop)?)
    };
    photo.saved = Some(save().map_err(|error| error.to_string()));
    exit.write(AppExit::Success);
}
