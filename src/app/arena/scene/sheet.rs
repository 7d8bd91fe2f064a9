//! Builds a see-through, unlit mesh out of ribbons, sprites, letters and flat shapes.

use bevy::mesh::Indices;
use bevy::prelude::*;
use bevy_egui::egui::epaint::{self, TessellationOptions, Tessellator};
use bevy_egui::egui::{Color32, Shape};

use super::atlas::{Atlas, Sprite};
use crate::app::kit::mesh::triangles;
use crate::app::kit::theme;

/// A theme colour at some opacity, premultiplied.
pub(super) fn tint(colour: Color32, opacity: f32) -> LinearRgba {
    let colour = theme::in_scene(colour).to_linear();
    colour.with_alpha(1.0) * (colour.alpha * opacity)
}

#[derive(Default)]
pub(super) struct Sheet {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colours: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl Sheet {
    /// A sprite that reaches `right` and `up` from its centre.
    pub fn sprite(
        &mut self,
        sprite: Sprite,
        centre: Vec3,
        [right, up]: [Vec3; 2],
        colour: LinearRgba,
    ) {
        let bounds = Rect::new(-1.0, -1.0, 1.0, 1.0);
        self.quad(
            bounds,
            sprite.uv(),
            |at| centre + right * at.x - up * at.y,
            colour,
        );
    }

    /// A soft-edged band through points, each with its half-width and colour, flat to `facing`.
    pub fn ribbon(&mut self, points: &[(Vec3, f32, LinearRgba)], facing: Vec3) {
        const ACROSS: [(f32, f32); 4] = [(-1.0, 0.0), (-0.55, 1.0), (0.55, 1.0), (1.0, 0.0)];
        for (index, &(position, half_width, colour)) in points.iter().enumerate() {
            let along =
                points[(index + 1).min(points.len() - 1)].0 - points[index.saturating_sub(1)].0;
            let across = along.cross(facing).normalize_or_zero() * half_width;
            let row = self.positions.len() as u32;
            for (offset, opacity) in ACROSS {
                self.vertex(
                    position + across * offset,
                    Sprite::Solid.uv().center(),
                    colour * opacity,
                );
            }
            for strip in (row..row + 3).filter(|_| index > 0) {
                self.indices
                    .extend([strip - 4, strip - 3, strip, strip, strip - 3, strip + 1]);
            }
        }
    }

    /// Triangles from one point to each two neighbours of a rim, each point with its colour.
    pub fn fan(&mut self, apex: (Vec3, LinearRgba), rim: impl Iterator<Item = (Vec3, LinearRgba)>) {
        let first = self.positions.len() as u32;
        for (position, colour) in [apex].into_iter().chain(rim) {
            self.vertex(position, Sprite::Solid.uv().center(), colour);
        }
        let lasts = first + 2..self.positions.len() as u32;
        (self.indices).extend(lasts.flat_map(|last| [first, last - 1, last]));
    }

    /// Flat shapes, the same ones that panels draw. `place` puts each point into the scene.
    pub fn shapes(
        &mut self,
        shapes: impl IntoIterator<Item = Shape>,
        place: impl Fn(Vec2) -> Vec3,
    ) {
        let options = TessellationOptions {
            coarse_tessellation_culling: false,
            prerasterized_discs: false,
            round_line_segments_to_pixels: false,
            round_rects_to_pixels: false,
            ..default()
        };
        let mut tessellator = Tessellator::new(1.2, options, [1, 1], Vec::new());
        let mut mesh = epaint::Mesh::default();
        for shape in shapes {
            tessellator.tessellate_shape(shape, &mut mesh);
        }
        let first = self.positions.len() as u32;
        self.indices
            .extend(mesh.indices.iter().map(|index| first + index));
        for vertex in mesh.vertices {
            let position = place(Vec2::new(vertex.pos.x, vertex.pos.y));
            self.vertex(
                position,
                Sprite::Solid.uv().center(),
                tint(vertex.color, 1.0),
            );
        }
    }

    /// Text centred on the origin, in a font of size 1.
    pub fn text(
        &mut self,
        atlas: &Atlas,
        text: &str,
        colour: Color32,
        place: impl Fn(Vec2) -> Vec3,
    ) {
        let start = Vec2::X * atlas.width(text) / 2.0;
        for letter in atlas.letters(text) {
            self.quad(
                letter.bounds,
                letter.uv,
                |at| place(at - start),
                tint(colour, 1.0),
            );
        }
    }

    /// Puts this sheet in the place of another.
    pub fn replace(self, old: &Mesh3d, meshes: &mut Assets<Mesh>) {
        if let Some(mut mesh) = meshes.get_mut(old) {
            *mesh = self.into_mesh();
        }
    }

    pub fn into_mesh(mut self) -> Mesh {
        // The renderer has no room for a mesh with nothing in it.
        self.sprite(Sprite::Solid, Vec3::ZERO, [Vec3::ZERO; 2], LinearRgba::NONE);
        let normals = vec![Vec3::Y; self.positions.len()];
        triangles(self.positions, normals, self.colours)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.uvs)
            .with_inserted_indices(Indices::U32(self.indices))
    }

    /// A rectangle of the texture, which `place` puts into the scene.
    pub fn quad(
        &mut self,
        bounds: Rect,
        uv: Rect,
        place: impl Fn(Vec2) -> Vec3,
        colour: LinearRgba,
    ) {
        let first = self.positions.len() as u32;
        self.indices
            .extend([0, 1, 2, 2, 1, 3].map(|index| first + index));
        for corner in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
            self.vertex(
                place(bounds.min + bounds.size() * corner),
                uv.min + uv.size() * corner,
                colour,
            );
        }
    }

    fn vertex(&mut self, position: Vec3, uv: Vec2, colour: LinearRgba) {
        self.positions.push(position);
        self.uvs.push(uv);
        self.colours.push(colour.to_f32_array());
    }
}
