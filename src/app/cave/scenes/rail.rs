//! The path that an arrow or the bats take through the tunnels, with its corners rounded.

use bevy::prelude::*;

use crate::app::cave::layout::{self, Lane, TUNNEL_LENGTH};
use crate::cave::solid::Vertex;

/// From the middle of the first room to the middle of the last.
pub(super) struct Rail<'a>(pub &'a [Vertex]);

impl Rail<'_> {
    pub fn length(&self) -> f32 {
        (self.0.len() - 1) as f32 * TUNNEL_LENGTH
    }

    /// The way back out of the last room.
    pub fn way_back(&self) -> Lane {
        match *self.0 {
            [.., before, last] => Lane::new(last, before),
            _ => Lane::all_from(self.0[0])[0],
        }
    }

    /// It goes straight on past either end.
    fn sharp_point(&self, along: f32) -> Vec3 {
        if self.0.len() == 1 {
            return self.way_back().point(-along, 0.0);
        }
        let leg = ((along / TUNNEL_LENGTH) as usize).min(self.0.len() - 2);
        Lane::new(self.0[leg], self.0[leg + 1]).point(along - leg as f32 * TUNNEL_LENGTH, 0.0)
    }

    pub fn point(&self, along: f32, height: f32) -> Vec3 {
        let nearby = (-4..=4).map(|step| self.sharp_point(along + step as f32 * 0.8));
        layout::raised(nearby.sum(), height)
    }

    /// Facing the way of travel, a little into each bend.
    pub fn pose(&self, along: f32, height: f32) -> Transform {
        layout::looking(self.point(along, height), self.point(along + 2.5, height))
    }
}
