//! The twenty chambers. A theme belongs to a vertex of the solid, so it says nothing of the hazards.

use bevy::prelude::*;

use crate::app::kit::mesh::rgb;
use crate::cave::solid::Vertex;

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
    rock: u32,
    /// As `0xRRGGBB`.
    pub glow: u32,
}

const fn theme(name: &'static str, feature: Feature, rock: u32, glow: u32) -> Theme {
    Theme {
        name,
        feature,
        rock,
        glow,
    }
}

/// None glows green, which is the wumpus's warning.
#[rustfmt::skip]
const THEMES: [Theme; 20] = [
    theme("Amethyst Gallery",  Feature::Crystals,  0x77709c, 0xb873ff),
    theme("Blue Lagoon",       Feature::Pools,     0x6c8498, 0x35c8ff),
    theme("Ember Stair",       Feature::Basalt,    0x7d6663, 0xff6a26),
    theme("Moonlit Thicket",   Feature::Mushrooms, 0x646f9c, 0x5f9dff),
    theme("Honey Organ",       Feature::Dripstone, 0xa88d6c, 0xffb84a),
    theme("Rose Arbour",       Feature::Vines,     0x8a7484, 0xff77ad),
    theme("Sunken Temple",     Feature::Ruins,     0x7b8794, 0x4fe0ee),
    theme("Lantern Grove",     Feature::Mushrooms, 0x86706c, 0xff9040),
    theme("Frozen Teeth",      Feature::Dripstone, 0x87a3c4, 0x8fd8ff),
    theme("Ruby Vault",        Feature::Crystals,  0x7c6774, 0xff4262),
    theme("Glow-worm Loft",    Feature::Vines,     0x5d6f90, 0x5cd0ff),
    theme("Hall of Old Kings", Feature::Ruins,     0x998870, 0xffc857),
    theme("Orchid Spring",     Feature::Pools,     0x7a729a, 0xdc72ff),
    theme("Sapphire Geode",    Feature::Crystals,  0x66759a, 0x4a8cff),
    theme("Giant's Causeway",  Feature::Basalt,    0x687a8c, 0x46d6f0),
    theme("Coral Chapel",      Feature::Dripstone, 0xa87f80, 0xff8a7a),
    theme("Molten Well",       Feature::Pools,     0x715d5e, 0xff5c1c),
    theme("Violet Fairy Ring", Feature::Mushrooms, 0x736a94, 0xc56bff),
    theme("Topaz Treasury",    Feature::Crystals,  0x86786e, 0xffb530),
    theme("Twilight Shrine",   Feature::Ruins,     0x6f6c98, 0x9a86ff),
];

impl Theme {
    pub fn of(vertex: Vertex) -> &'static Self {
        &THEMES[vertex - 1]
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cave::solid;

    #[test]
    fn rooms_next_door_differ_in_kind() {
        for [a, b] in solid::edges() {
            assert_ne!(Theme::of(a).feature, Theme::of(b).feature, "{a} and {b}");
        }
    }
}
