//! The path that an arrow or the bats take through the tunnels, with its corners rounded.

use bevy::prelude::*;

use crate::app::cave::layout::{Lane, Layout, Node};

/// From the middle of the first room to the middle of the last.
pub(super) struct Rail<'a>(pub &'a Layout, pub &'a [Node]);

impl Rail<'_> {
    fn lanes(&self) -> impl Iterator<Item = Lane<'_>> {
        self.1.windows(2).map(|pair| self.0.lane(pair[0], pair[1]))
    }

    pub fn length(&self) -> f32 {
        self.lanes().map(Lane::length).sum()
    }

    /// How far along each room is, after the first.
    pub fn stops(&self) -> impl Iterator<Item = f32> {
        self.lanes().scan(0.0, |passed, lane| {
            *passed += lane.length();
            Some(*passed)
        })
    }

    /// The way back out of the last room.
    pub fn way_back(&self) -> Lane<'_> {
        self.lanes()
            .last()
            .map_or(self.0.lanes(self.1[0])[0], Lane::reversed)
    }

    /// It goes straight on past either end.
    fn sharp_frame(&self, along: f32) -> Transform {
        match self
            .lanes()
            .zip(self.stops())
            .find(|&(_, stop)| along < stop)
        {
            Some((lane, stop)) => lane.frame(along - stop + lane.length()),
            None => self.way_back().frame(self.length() - along),
        }
    }

    fn point(&self, along: f32, height: f32) -> Vec3 {
        let nearby =
            (-4..=4).map(|step| self.sharp_frame(along + step as f32 * 0.6) * (Vec3::Y * height));
        nearby.sum::<Vec3>() / 9.0
    }

    /// Facing the way of travel, a little into each bend.
    pub fn pose(&self, along: f32, height: f32) -> Transform {
        Transform::from_translation(self.point(along, height)).looking_at(
            self.point(along + 2.5, height),
            self.sharp_frame(along).up(),
        )
    }
}
