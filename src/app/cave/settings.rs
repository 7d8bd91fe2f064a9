//! The player's settings, and the file that keeps them between games.

use bevy::prelude::*;

use crate::app::shell::Graphics;
use crate::cave::{Preferences, Quality};
use crate::host::files;
use crate::text::InputError;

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

#[derive(Resource, Clone, Copy, Debug, PartialEq, serde::Serialize)]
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
    pub fn save_changes(self, before: Self) -> Result<(), InputError> {
        let [now, before] =
            [self, before].map(|settings| toml::Table::try_from(settings).unwrap_or_default());
        let mut chosen = toml::Table::try_from(saved()).unwrap_or_default();
        chosen.extend(
            now.into_iter()
                .filter(|(key, value)| before.get(key) != Some(value)),
        );
        files::write_setting(FILE, &chosen.to_string())
    }
}

const FILE: &str = "cave.toml";

/// A missing or damaged file means the defaults.
fn saved() -> Preferences {
    let text = files::read_setting(FILE).ok();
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
