//! The player's settings, and the file that keeps them between games.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use toml::Table;

use super::Play;
use super::bindings::Bindings;
use crate::app::shell::{Graphics, is_handheld};
use crate::cave::{Preferences, Quality};
use crate::host::{self, files, saves};
use crate::text::InputError;

const FILE: &str = "cave.toml";

/// What was asked for on the command line wins over what was saved.
pub(super) fn plugin(asked: Preferences) -> impl Plugin {
    move |app: &mut App| {
        let mut settings = Settings::default();
        if !app.world().resource::<Graphics>().software && !is_handheld() {
            settings.quality = Quality::High;
        }
        let (chosen, damage) = saved();
        settings.adopt(chosen);
        settings.adopt(Table::try_from(asked).unwrap_or_default());
        let tell = move |mut play: ResMut<Play>| {
            let news = damage
                .as_ref()
                .map(|damage| format!("{damage}. The defaults stand in."));
            play.session.news = play.session.news.take().or(news);
        };
        app.insert_resource(settings)
            .add_systems(Startup, tell)
            .add_systems(
                PostUpdate,
                save_changes.run_if(resource_changed::<Settings>),
            );
    }
}

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Settings {
    pub field_of_view: f64,
    pub mouse_speed: f64,
    pub invert_y: bool,
    pub reduced_motion: bool,
    /// Otherwise the pointer stays free, and dragging looks round.
    pub capture_mouse: bool,
    pub quality: Quality,
    pub flat_map: bool,
    /// Each from 0 to 1. The first scales the others.
    pub volume: f64,
    pub ambience_volume: f64,
    pub tune_volume: f64,
    pub keys: Bindings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            field_of_view: 70.0,
            mouse_speed: 1.0,
            invert_y: false,
            reduced_motion: false,
            capture_mouse: host::page().is_none(),
            quality: Quality::Low,
            flat_map: true,
            volume: 0.8,
            ambience_volume: 1.0,
            tune_volume: 1.0,
            keys: default(),
        }
    }
}

impl Settings {
    fn table(&self) -> Table {
        Table::try_from(self).unwrap_or_default()
    }

    /// Takes each choice that makes sense, and passes over the others.
    fn adopt(&mut self, chosen: Table) {
        for (name, value) in chosen {
            let mut table = self.table();
            table.insert(name, value);
            if let Some(settings) = table.try_into().ok().filter(Self::is_within_range) {
                *self = settings;
            }
        }
    }

    /// Adds to what is saved only what has changed, so that a flag or a default never becomes a
    /// choice, and another game's choices stand.
    fn add_changes(&self, before: &Self, chosen: &mut Table) {
        let mut merged = Self::default();
        merged.adopt(chosen.clone());
        merged.keys.follow(&before.keys, &self.keys);
        let keys = merged.keys;
        let (old, now) = (before.table(), self.table());
        let merged = Self {
            keys,
            ..self.clone()
        }
        .table();
        chosen.extend((merged.into_iter()).filter(|(name, _)| old.get(name) != now.get(name)));
    }

    fn is_within_range(&self) -> bool {
        let volumes = [self.volume, self.ambience_volume, self.tune_volume]
            .map(|volume| (volume, [0.0, 1.0]));
        let others = [
            (self.field_of_view, Preferences::FIELDS_OF_VIEW),
            (self.mouse_speed, Preferences::MOUSE_SPEEDS),
        ];
        volumes
            .into_iter()
            .chain(others)
            .all(|(value, [least, most])| (least..=most).contains(&value))
    }
}

/// The choices that can be read, and what is wrong if writing them back would lose others.
fn saved() -> (Table, Option<InputError>) {
    let (chosen, damage) = match saves::read(FILE) {
        Ok(text) => parse(&text.unwrap_or_default()),
        Err(error) => (Table::new(), Some(error)),
    };
    (chosen, damage.map(|damage| damage.in_file(FILE)))
}

fn parse(text: &str) -> (Table, Option<InputError>) {
    #[derive(Deserialize)]
    struct Keys {
        #[serde(rename = "keys")]
        _all_or_none: Option<Bindings>,
    }
    let damage = toml::from_str::<Keys>(text).err().map(|error| {
        let start = error.span().map_or(0, |span| span.start);
        InputError::at_offset(text, start, "is damaged")
    });
    (text.parse().unwrap_or_default(), damage)
}

fn save_changes(
    settings: Res<Settings>,
    mut play: ResMut<Play>,
    mut last: Local<Option<Settings>>,
) {
    let last = last.get_or_insert_with(|| settings.clone());
    if *last == *settings {
        return;
    }
    let _lock = saves::lock();
    let (mut chosen, damage) = saved();
    let kept = damage.map(|_| saves::keep_aside(FILE)).transpose();
    chosen.retain(|name, keys| name != "keys" || keys.clone().try_into::<Bindings>().is_ok());
    settings.add_changes(last, &mut chosen);
    match kept.and_then(|kept| files::write_setting(FILE, &chosen.to_string()).map(|()| kept)) {
        Ok(kept) => {
            *last = settings.clone();
            if let Some(path) = kept {
                play.session.news = Some(format!("Your damaged settings are kept as {path}."));
            }
        }
        Err(error) => {
            play.session.news = Some(format!(
                "The settings cannot be saved for next time: {error}"
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::cave::bindings::Control;

    #[test]
    fn a_saved_file_sets_only_what_it_names_within_range() {
        let mut settings = Settings::default();
        let file = "field_of_view = nan\nmouse_speed = 2\nquality = 'high'\nvolume = 11\ninvert_y = 'yes'\npets = 1\n[keys]\nforward = 'KeyI'";
        settings.adopt(file.parse().unwrap());
        let mut expected = Settings {
            mouse_speed: 2.0,
            quality: Quality::High,
            ..default()
        };
        expected.keys.bind(Control::Forward, KeyCode::KeyI);
        assert_eq!(settings, expected);
    }

    #[test]
    fn a_slip_in_the_file_or_among_its_keys_is_damage_on_its_line() {
        let line = |text| parse(text).1.map(|damage| damage.line.unwrap());
        assert_eq!(line("volume = 0.5\npets = 1"), None);
        assert_eq!(line("volume = 0.5\ninvert_y = "), Some(2));
        assert_eq!(line("volume = 0.5\n[keys]\nfroward = 'KeyI'"), Some(3));
    }

    #[test]
    fn two_games_keep_each_others_keys_and_no_key_does_two_things() {
        use {Control::*, KeyCode::*};
        let mut file = Table::new();
        for (control, key, volume) in [(Forward, KeyI, 0.3), (Map, KeyO, 0.8), (Hints, KeyO, 0.8)] {
            let mut game = Settings {
                volume,
                ..default()
            };
            game.keys.bind(control, key);
            game.add_changes(&default(), &mut file);
        }
        assert_eq!(file.len(), 2, "a default is no choice");
        let mut next = Settings::default();
        next.adopt(file);
        let keys = [Forward, Hints, Map].map(|control| next.keys.key_name(control));
        assert_eq!(
            (keys, next.volume),
            (["I", "O", "H"].map(String::from), 0.3)
        );
    }
}
