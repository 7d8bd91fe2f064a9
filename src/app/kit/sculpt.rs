//! Builds one coloured mesh out of balls, rods and blocks, so that a whole model is one draw.

use bevy::mesh::Indices;
use bevy::prelude::*;

use super::mesh::{sized, triangles};

#[derive(Clone, Default)]
pub(crate) struct Sculpt {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    colours: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl Sculpt {
    /// A ball with a radius along each axis.
    pub fn ball(&mut self, centre: Vec3, radii: Vec3, colour: LinearRgba) {
        self.turned_ball(sized(centre, radii), colour);
    }

    /// A ball of radius 1, moved, turned and stretched.
    pub fn turned_ball(&mut self, place: Transform, colour: LinearRgba) {
        let stacks = (6.0 + 30.0 * place.scale.max_element()) as u32;
        self.add(
            &Sphere::new(1.0).mesh().uv(stacks * 3 / 2, stacks),
            place,
            colour,
        );
    }

    /// A round rod that tapers from one radius to the other.
    pub fn rod(&mut self, [from, to]: [Vec3; 2], [start, end]: [f32; 2], colour: LinearRgba) {
        let shape = ConicalFrustum {
            radius_bottom: start,
            radius_top: end,
            height: from.distance(to),
        };
        let sides = (7.0 + 90.0 * start.max(end)).min(28.0) as u32;
        let along = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
        let place = Transform::from_translation(from.midpoint(to)).with_rotation(along);
        self.add(&shape.mesh().resolution(sides).build(), place, colour);
    }

    /// Rods through a row of points, each with its radius, rounded at the joints.
    pub fn limb(&mut self, joints: &[(Vec3, f32)], colour: LinearRgba) {
        for pair in joints.windows(2) {
            let [(from, start), (to, end)] = [pair[0], pair[1]];
            self.ball(from, Vec3::splat(start), colour);
            self.rod([from, to], [start, end], colour);
        }
    }

    /// A cube of side 1, moved, turned and stretched.
    pub fn block(&mut self, place: Transform, colour: LinearRgba) {
        self.add(&Cuboid::from_length(1.0).into(), place, colour);
    }

    /// A flat face, with its corners anticlockwise.
    pub fn face(&mut self, corners: [Vec3; 4], colour: LinearRgba) {
        self.shaded_face(corners.map(|corner| (corner, colour)));
    }

    pub fn shaded_face(&mut self, corners: [(Vec3, LinearRgba); 4]) {
        let [a, b, c, d] = corners.map(|corner| corner.0);
        let normal = (c - a).cross(d - b).normalize_or(Vec3::Y);
        let first = self.positions.len() as u32;
        self.indices
            .extend([0, 1, 2, 0, 2, 3].map(|index| first + index));
        for (position, colour) in corners {
            self.vertex(position, normal, colour);
        }
    }

    /// Adds a whole other model.
    pub fn join(&mut self, other: &Self, place: Transform) {
        let first = self.positions.len() as u32;
        self.indices
            .extend(other.indices.iter().map(|index| first + index));
        for (index, &position) in other.positions.iter().enumerate() {
            self.positions.push(place * position);
            self.normals.push(turn_normal(place, other.normals[index]));
        }
        self.colours.extend(&other.colours);
    }

    pub fn painted(mut self, colour: LinearRgba) -> Self {
        self.colours.fill(colour.to_f32_array());
        self
    }

    pub fn into_mesh(self) -> Mesh {
        triangles(self.positions, self.normals, self.colours)
            .with_inserted_indices(Indices::U32(self.indices))
    }

    fn add(&mut self, shape: &Mesh, place: Transform, colour: LinearRgba) {
        let first = self.positions.len() as u32;
        let indices = shape.indices().into_iter().flat_map(Indices::iter);
        self.indices
            .extend(indices.map(|index| first + index as u32));
        let vectors = |attribute| {
            let values = shape
                .attribute(attribute)
                .and_then(|values| values.as_float3());
            values.unwrap_or_default().iter().copied().map(Vec3::from)
        };
        let normals = vectors(Mesh::ATTRIBUTE_NORMAL);
        for (position, normal) in vectors(Mesh::ATTRIBUTE_POSITION).zip(normals) {
            self.vertex(place * position, turn_normal(place, normal), colour);
        }
    }

    fn vertex(&mut self, position: Vec3, normal: Vec3, colour: LinearRgba) {
        self.positions.push(position);
        self.normals.push(normal);
        self.colours.push(colour.to_f32_array());
    }
}

fn turn_normal(place: Transform, normal: Vec3) -> Vec3 {
    (place.rotation * (normal / place.scale)).normalize_or(Vec3::Y)
}
