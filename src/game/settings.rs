//! The player's settings, and the file that keeps them between games.

use std::env::var_os;
use std::fs;
use std::path::PathBuf;

use bevy::prelude::*;

use crate::cave::{Preferences, Quality};
use crate::input::read_text;
use crate::window::Graphics;

/// What was asked for on the command line wins over what was saved.
pub(super) fn plugin(asked: Preferences) -> impl Plugin {
    move |app: &mut App| {
        let software = app.world().resource::<Graphics>().software;
        let mut settings = Settings {
            field_of_view: 70.0,
            mouse_speed: 1.0,
            reduced_motion: false,
            capture_mouse: true,
            quality: if software {
                Quality::Low
            } else {
                Quality::High
            },
        };
        settings.adopt(saved());
        settings.adopt(asked);
        app.insert_resource(settings);
    }
}

#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub(super) struct Settings {
    pub field_of_view: f64,
    pub mouse_speed: f64,
    pub reduced_motion: bool,
    /// Otherwise the pointer stays free, and dragging looks round.
    pub capture_mouse: bool,
    pub quality: Quality,
}

impl Settings {
    fn adopt(&mut self, chosen: Preferences) {
        let within = |[least, most]: [f64; 2]| move |number: &f64| (least..=most).contains(number);
        *self = Self {
            field_of_view: chosen
                .field_of_view
                .filter(within(Preferences::FIELDS_OF_VIEW))
                .unwrap_or(self.field_of_view),
            mouse_speed: chosen
                .mouse_speed
                .filter(within(Preferences::MOUSE_SPEEDS))
                .unwrap_or(self.mouse_speed),
            reduced_motion: chosen.reduced_motion.unwrap_or(self.reduced_motion),
            capture_mouse: chosen.capture_mouse.unwrap_or(self.capture_mouse),
            quality: chosen.quality.unwrap_or(self.quality),
        };
    }

    /// Saves only what differs from `before`, so that a flag or a default never becomes a choice.
    pub fn save_changes(self, before: Self) -> std::io::Result<()> {
        fn changed<T: PartialEq>(now: T, before: T, saved: Option<T>) -> Option<T> {
            (now != before).then_some(now).or(saved)
        }
        let saved = saved();
        let chosen = Preferences {
            field_of_view: changed(
                self.field_of_view,
                before.field_of_view,
                saved.field_of_view,
            ),
            mouse_speed: changed(self.mouse_speed, before.mouse_speed, saved.mouse_speed),
            reduced_motion: changed(
                self.reduced_motion,
                before.reduced_motion,
                saved.reduced_motion,
            ),
            capture_mouse: changed(
                self.capture_mouse,
                before.capture_mouse,
                saved.capture_mouse,
            ),
            quality: changed(self.quality, before.quality, saved.quality),
        };
        let folder = folder().ok_or_else(|| std::io::Error::other("there is no home folder"))?;
        fs::create_dir_all(&folder)?;
        fs::write(
            folder.join(FILE),
            toml::to_string(&chosen).map_err(std::io::Error::other)?,
        )
    }
}

const FILE: &str = "cave.toml";

fn folder() -> Option<PathBuf> {
    let named = var_os("XDG_CONFIG_HOME")
        .or(var_os("APPDATA"))
        .filter(|name| !name.is_empty());
    let base = named
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".config")));
    Some(base?.join("crabbot"))
}

/// A missing or damaged file means the defaults.
fn saved() -> Preferences {
    let text = folder().and_then(|folder| read_text(&folder.join(FILE)).ok());
    text.and_then(|text| toml::from_str(&text).ok())
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_file_sets_only_what_it_names_within_range() {
        let before = Settings {
            field_of_view: 70.0,
            mouse_speed: 1.0,
            reduced_motion: false,
            capture_mouse: true,
            quality: Quality::Low,
        };
        let mut settings = before;
        let file = "field_of_view = nan\nmouse_speed = 2\nquality = 'high'";
        settings.adopt(toml::from_str(file).unwrap());
        assert_eq!(
            settings,
            Settings {
                mouse_speed: 2.0,
                quality: Quality::High,
                ..before
            }
        );
    }
}
