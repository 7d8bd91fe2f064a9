//! The twenty chambers. A theme belongs to a place in the cave, so it says nothing of the hazards.

use bevy::prelude::*;

use super::forms::Form;
use crate::app::kit::mesh::rgb;
use crate::cave::Map;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Feature {
    Crystals,
    Mushrooms,
    Pools,
    Dripstone,
    Basalt,
    Ruins,
    Vines,
}

pub(super) struct Theme {
    pub name: &'static str,
    pub feature: Feature,
    pub form: Form,
    rock: u32,
    /// As `0xRRGGBB`.
    pub glow: u32,
}

const fn theme(name: &'static str, feature: Feature, form: Form, rock: u32, glow: u32) -> Theme {
    Theme {
        name,
        feature,
        form,
        rock,
        glow,
    }
}

/// None glows green, which is the wumpus's warning.
#[rustfmt::skip]
const THEMES: [Theme; 20] = [
    theme("Amethyst Gallery",  Feature::Crystals,  Form::SHELL,   0x77709c, 0xb873ff),
    theme("Blue Lagoon",       Feature::Pools,     Form::TERRACE, 0x6c8498, 0x35c8ff),
    theme("Ember Stair",       Feature::Basalt,    Form::CAGE,    0x7d6663, 0xff6a26),
    theme("Moonlit Thicket",   Feature::Mushrooms, Form::DOME,    0x646f9c, 0x5f9dff),
    theme("Honey Organ",       Feature::Dripstone, Form::SPIRE,   0xa88d6c, 0xffb84a),
    theme("Rose Arbour",       Feature::Vines,     Form::CRATER,  0x8a7484, 0xff77ad),
    theme("Sunken Temple",     Feature::Ruins,     Form::TERRACE, 0x7b8794, 0x4fe0ee),
    theme("Lantern Grove",     Feature::Mushrooms, Form::GROTTO,  0x86706c, 0xff9040),
    theme("Frozen Teeth",      Feature::Dripstone, Form::SHELL,   0x87a3c4, 0x8fd8ff),
    theme("Ruby Vault",        Feature::Crystals,  Form::SPIRE,   0x7c6774, 0xff4262),
    theme("Glow-worm Loft",    Feature::Vines,     Form::GROTTO,  0x5d6f90, 0x5cd0ff),
    theme("Hall of Old Kings", Feature::Ruins,     Form::CAGE,    0x998870, 0xffc857),
    theme("Orchid Spring",     Feature::Pools,     Form::DOME,    0x7a729a, 0xdc72ff),
    theme("Sapphire Geode",    Feature::Crystals,  Form::DOME,    0x66759a, 0x4a8cff),
    theme("Giant's Causeway",  Feature::Basalt,    Form::CRATER,  0x687a8c, 0x46d6f0),
    theme("Coral Chapel",      Feature::Dripstone, Form::GROTTO,  0xa87f80, 0xff8a7a),
    theme("Molten Well",       Feature::Pools,     Form::CRATER,  0x715d5e, 0xff5c1c),
    theme("Violet Fairy Ring", Feature::Mushrooms, Form::TERRACE, 0x736a94, 0xc56bff),
    theme("Topaz Treasury",    Feature::Crystals,  Form::CAGE,    0x86786e, 0xffb530),
    theme("Twilight Shrine",   Feature::Ruins,     Form::SHELL,   0x6f6c98, 0x9a86ff),
];

impl Theme {
    /// By index. Rooms next door differ in kind, and no theme comes twice while another will do.
    pub fn for_rooms(map: &Map) -> Vec<&'static Self> {
        let mut chosen: Vec<usize> = Vec::new();
        for room in 0..map.size() {
            let clashes = |theme: usize| {
                let next_door = map
                    .exits(room)
                    .into_iter()
                    .filter_map(|exit| chosen.get(exit));
                next_door
                    .filter(|&&other| THEMES[other].feature == THEMES[theme].feature)
                    .count()
            };
            let uses = |theme| chosen.iter().filter(|&&other| other == theme).count();
            let best = (0..THEMES.len()).min_by_key(|&theme| (clashes(theme), uses(theme)));
            chosen.push(
                map.vertex(map.room(room))
                    .map(|vertex| vertex - 1)
                    .or(best)
                    .unwrap_or_default(),
            );
        }
        chosen.into_iter().map(|theme| &THEMES[theme]).collect()
    }

    /// The same theme in the opposite light: cool for a warm room, and warm for a cool one.
    pub(super) fn contrast(&self) -> Self {
        let is_warm = self.glow().x > self.glow().z;
        Self {
            glow: if is_warm { 0x48b8ff } else { 0xff9a58 },
            ..*self
        }
    }

    pub fn rock(&self) -> Vec3 {
        rgb(self.rock)
    }

    pub fn glow(&self) -> Vec3 {
        rgb(self.glow)
    }
}
