//! Modelling in flat-shaded triangles, with their light baked in.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use super::mesh::triangles;
use super::noise;

#[derive(Clone, Copy, Default)]
pub(crate) struct Paint {
    pub colour: Vec3,
    /// The light that it gives off, as a multiple of its colour.
    pub glow: f32,
    pub gloss: f32,
    /// How strongly it ripples like a liquid.
    pub ripple: f32,
}

impl Paint {
    pub fn matt(colour: Vec3) -> Self {
        Self {
            colour,
            ..default()
        }
    }

    pub fn glossy(colour: Vec3) -> Self {
        Self {
            colour,
            gloss: 0.5,
            ..default()
        }
    }

    pub fn glowing(colour: Vec3, glow: f32) -> Self {
        Self {
            glow,
            ..Self::glossy(colour)
        }
    }

    fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            colour: self.colour.lerp(other.colour, share),
            glow: self.glow.lerp(other.glow, share),
            gloss: self.gloss.lerp(other.gloss, share),
            ripple: self.ripple.lerp(other.ripple, share),
        }
    }
}

/// Paint that fades from a shape's foot to its tip.
#[derive(Clone, Copy)]
pub(crate) struct Coat(pub Paint, pub Paint);

impl From<Paint> for Coat {
    fn from(paint: Paint) -> Self {
        Self(paint, paint)
    }
}

/// Triangles, three corners at a time.
#[derive(Default)]
pub(crate) struct Facets(Vec<(Vec3, Paint)>);

impl Facets {
    /// Counter-clockwise from the front. Each facet gets a shade of its own.
    pub fn triangle(&mut self, corners: [(Vec3, Paint); 3]) {
        let [a, b, c] = corners.map(|(point, _)| point);
        if (b - a).cross(c - a).length_squared() > 1e-14 {
            let shade = 0.86 + 0.28 * noise::hash(((a + b + c) * 97.0).as_ivec3());
            let shaded = |(point, mut paint): (Vec3, Paint)| {
                paint.colour *= shade;
                (point, paint)
            };
            self.0.extend(corners.map(shaded));
        }
    }

    /// A triangle that is seen from both sides.
    pub fn leaf(&mut self, [a, b, c]: [Vec3; 3], paint: Paint) {
        self.triangle([a, b, c].map(|point| (point, paint)));
        self.triangle([c, b, a].map(|point| (point, paint)));
    }

    /// Turns a profile of `(radius, height)` about y. It faces outwards where the profile rises.
    pub fn lathe(
        &mut self,
        at: Transform,
        sides: usize,
        profile: &[(f32, f32)],
        coat: impl Into<Coat>,
    ) {
        let ring = |&(radius, height): &(f32, f32)| {
            at * Transform::from_xyz(0.0, height, 0.0).with_scale(Vec3::splat(radius))
        };
        self.skin(
            &profile.iter().map(ring).collect::<Vec<_>>(),
            sides,
            coat.into(),
        );
    }

    /// A tube through joints of `(place, radius)`.
    pub fn limb(&mut self, sides: usize, joints: &[(Vec3, f32)], coat: impl Into<Coat>) {
        let mut rotation = Quat::IDENTITY;
        let ring = |(index, &(translation, radius)): (usize, &(Vec3, f32))| {
            let before = joints[index.saturating_sub(1)].0;
            let after = joints[(index + 1).min(joints.len() - 1)].0;
            // Turning each ring as little as possible from the last keeps the tube from twisting.
            rotation = Quat::from_rotation_arc(rotation * Vec3::Y, (after - before).normalize())
                * rotation;
            Transform {
                translation,
                rotation,
                scale: Vec3::splat(radius),
            }
        };
        self.skin(
            &joints.iter().enumerate().map(ring).collect::<Vec<_>>(),
            sides,
            coat.into(),
        );
    }

    /// A sphere of radius 1, before `at` scales it.
    pub fn ball(&mut self, at: Transform, sides: usize, coat: impl Into<Coat>) {
        let bands = sides.div_ceil(2);
        let latitude = |band| (PI * band as f32 / bands as f32).sin_cos();
        let profile: Vec<_> = (0..=bands)
            .map(latitude)
            .map(|(sin, cos)| (sin, -cos))
            .collect();
        self.lathe(at, sides, &profile, coat);
    }

    /// A box of this size about the origin of `at`.
    pub fn block(&mut self, at: Transform, size: Vec3, paint: Paint) {
        for (out, across) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
            for out in [out, -out] {
                let up = out.cross(across);
                let [a, b, c, d] = [-across - up, across - up, across + up, up - across]
                    .map(|corner| (at.transform_point((out + corner) * size / 2.0), paint));
                self.triangle([a, b, c]);
                self.triangle([a, c, d]);
            }
        }
    }

    fn skin(&mut self, rings: &[Transform], sides: usize, Coat(foot, tip): Coat) {
        let corner = |ring: usize, side: usize| {
            let (sin, cos) = (TAU * side as f32 / sides as f32).sin_cos();
            let paint = foot.lerp(tip, ring as f32 / (rings.len() - 1) as f32);
            (rings[ring].transform_point(vec3(sin, 0.0, cos)), paint)
        };
        for ring in 1..rings.len() {
            for side in 0..sides {
                let (low, high) = (corner(ring - 1, side), corner(ring, side + 1));
                self.triangle([low, corner(ring - 1, side + 1), high]);
                self.triangle([low, high, corner(ring, side)]);
            }
        }
    }

    /// Adds another model, moving each of its points.
    pub fn append(&mut self, other: Self, place: impl Fn(Vec3) -> Vec3) {
        let moved = |(point, paint)| (place(point), paint);
        self.0.extend(other.0.into_iter().map(moved));
    }

    /// `light` gives what falls on a point with a normal, besides the torch.
    pub fn into_mesh(self, light: impl Fn(Vec3, Vec3) -> Vec3) -> Mesh {
        let (mut normals, mut colours) = (Vec::new(), Vec::new());
        let (mut red_green, mut blue_ripple) = (Vec::new(), Vec::new());
        for &corners in self.0.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|(point, _)| point);
            let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
            // What glows would look flat if all its facets shone alike.
            let sparkle = 0.7 + 0.55 * normal.dot(vec3(0.6, 0.5, 0.62));
            for (point, paint) in corners {
                let shine = paint.colour * (light(point, normal) + paint.glow * sparkle);
                normals.push(normal);
                colours.push(paint.colour.extend(paint.gloss));
                red_green.push(shine.xy());
                blue_ripple.push(vec2(shine.z, paint.ripple));
            }
        }
        let points = self.0.into_iter().map(|(point, _)| point).collect();
        mesh(points, normals, colours, [red_green, blue_ripple])
    }

    /// For something that moves: lit evenly, and more from above.
    pub fn into_figure(self) -> Mesh {
        self.into_mesh(|_, normal| vec3(0.3, 0.3, 0.42) * (0.9 + 0.7 * normal.y - 0.3 * normal.x))
    }
}

/// Loose triangles, with the attributes that both our shaders read.
pub(crate) fn mesh(
    points: Vec<Vec3>,
    normals: Vec<Vec3>,
    colours: Vec<Vec4>,
    [first, second]: [Vec<Vec2>; 2],
) -> Mesh {
    triangles(points, normals, colours)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, first)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, second)
}
