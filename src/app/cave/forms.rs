//! The shapes that chambers take, each laid out about the middle of its floor with z pointing down its first tunnel.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use crate::app::kit::mesh::{bearing, ramp};

/// Half the width of the way through a tunnel.
pub(super) const HALF_WAY: f32 = 1.9;
/// How far from the middle one can walk: to a wall, to a showpiece, and out on a ledge.
const REACHES: [f32; 3] = [6.1, 3.5, 10.6];

/// How the roof opens on the core.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Opening {
    /// A round hole of this radius.
    Skylight(f32),
    /// Nothing stands above this height but the arches over the tunnels.
    Rim(f32),
    /// A slit of this half width runs up each bay, and leaves three ribs.
    Slits(f32),
    /// The side with the ledge has fallen away.
    Cleft,
}

#[derive(Clone, Copy)]
pub(super) struct Form {
    /// From the waist to the top of the roof.
    pub roof: f32,
    /// 2 for an oval; less for a point, and more for a box.
    pub squareness: f32,
    pub opening: Opening,
    /// Which of the bays between the tunnels open on a ledge. The others hold showpieces.
    pub ledges: [bool; 3],
}

const fn form(roof: f32, squareness: f32, opening: Opening, ledges: [bool; 3]) -> Form {
    Form {
        roof,
        squareness,
        opening,
        ledges,
    }
}

impl Form {
    pub const DOME: Self = form(6.0, 2.0, Opening::Skylight(3.4), [true, false, false]);
    pub const CRATER: Self = form(7.0, 2.6, Opening::Rim(2.6), [false; 3]);
    pub const TERRACE: Self = form(7.0, 2.6, Opening::Rim(1.2), [true, false, false]);
    pub const SPIRE: Self = form(12.0, 1.5, Opening::Slits(1.2), [false, true, false]);
    pub const GROTTO: Self = form(3.7, 3.2, Opening::Skylight(1.6), [true, true, false]);
    pub const CAGE: Self = form(8.5, 2.0, Opening::Slits(3.6), [false; 3]);
    pub const SHELL: Self = form(7.5, 2.2, Opening::Cleft, [true, false, false]);

    /// The angle of each bay's middle, and whether it has a ledge. The first faces the first tunnel.
    pub fn bays(&self) -> [(f32, bool); 3] {
        [0, 1, 2].map(|bay| (PI + bay as f32 * TAU / 3.0, self.ledges[bay]))
    }

    /// How far from the middle one can walk at this angle, short of entering a tunnel.
    pub fn reach(&self, angle: f32) -> f32 {
        let [wall, showpiece, ledge] = REACHES;
        let change = |(middle, has_ledge): (f32, bool)| {
            let off = bearing(middle).angle_between(bearing(angle));
            (if has_ledge { ledge } else { showpiece } - wall) * (1.0 - ramp(0.15, 0.62, off))
        };
        wall + self.bays().map(change).iter().sum::<f32>()
    }

    /// The edge of where one can walk in a bay, from one tunnel's mouth to the next.
    pub fn outline(&self, middle: f32) -> [Vec3; 15] {
        let spread = PI / 3.0 - (HALF_WAY / REACHES[0]).asin();
        std::array::from_fn(|step| middle + spread * (step as f32 / 7.0 - 1.0))
            .map(|angle| bearing(angle) * self.reach(angle))
    }
}
