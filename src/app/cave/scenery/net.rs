//! The surface of a distance field, by the method of surface nets: one point in each cell that it passes through,
//! and one quad across each cell edge that it cuts.

use bevy::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Cells under the floor are this many times as tall, since little is seen of them.
const STRETCH_BELOW: f32 = 2.4;

/// The piece that passes through the origin, as triangles that face where `depth` is negative.
pub(super) fn surface(depth: impl Fn(Vec3) -> f32, cell_size: f32) -> Vec<[Vec3; 3]> {
    let mut net = Net {
        field: &depth,
        cell_size,
        depths: default(),
        points: default(),
    };
    // Spreading from one cell visits only those on the surface.
    let mut waiting = vec![IVec3::ZERO];
    let mut visited = FxHashSet::default();
    let mut triangles = Vec::new();
    while let Some(cell) = waiting.pop() {
        if !visited.insert(cell) || net.point(cell).is_none() {
            continue;
        }
        for axis in 0..3 {
            let [along, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
            waiting.extend([cell + along, cell - along]);
            let in_rock = net.depth(cell) > 0.0;
            if in_rock != (net.depth(cell + along) > 0.0) {
                let mut quad = [cell - u - v, cell - v, cell, cell - u].map(|around| {
                    net.point(around)
                        .expect("the cut edge is in all four cells")
                });
                if !in_rock {
                    quad.reverse();
                }
                if quad[0].distance(quad[2]) > quad[1].distance(quad[3]) {
                    quad.rotate_left(1);
                }
                triangles.extend([[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]);
            }
        }
    }
    triangles
}

/// The field sampled on a grid, as far as it has been asked for.
struct Net<'a> {
    field: &'a dyn Fn(Vec3) -> f32,
    cell_size: f32,
    depths: FxHashMap<IVec3, f32>,
    points: FxHashMap<IVec3, Option<Vec3>>,
}

impl Net<'_> {
    fn place(&self, corner: IVec3) -> Vec3 {
        let stretch = if corner.y < 0 { STRETCH_BELOW } else { 1.0 };
        corner.as_vec3() * vec3(1.0, stretch, 1.0) * self.cell_size - Vec3::Y * 0.4
    }

    fn depth(&mut self, corner: IVec3) -> f32 {
        let place = self.place(corner);
        *self
            .depths
            .entry(corner)
            .or_insert_with(|| (self.field)(place))
    }

    /// The mean of the places where the surface cuts the cell's edges.
    fn point(&mut self, cell: IVec3) -> Option<Vec3> {
        if let Some(&point) = self.points.get(&cell) {
            return point;
        }
        let corners: [_; 8] = std::array::from_fn(|bits| {
            let corner = cell + ivec3(bits as i32 & 1, bits as i32 >> 1 & 1, bits as i32 >> 2);
            (self.place(corner), self.depth(corner))
        });
        let mut sum = Vec4::ZERO;
        for (index, (from, near)) in corners.into_iter().enumerate() {
            for bit in [1, 2, 4] {
                let (to, far) = corners[index | bit];
                if (near > 0.0) != (far > 0.0) {
                    sum += from.lerp(to, near / (near - far)).extend(1.0);
                }
            }
        }
        let point = (sum.w > 0.0).then(|| sum.xyz() / sum.w);
        self.points.insert(cell, point);
        point
    }
}

#[cfg(test)]
mod tests {
    use super::super::rock::Rock;
    use super::*;
    use crate::app::cave::forms::Form;

    #[test]
    fn the_surface_is_watertight_and_encloses_just_the_rock() {
        for form in [Form::GROTTO, Form::SPIRE, Form::TERRACE] {
            let rock = Rock::new(form, 3, 1.5);
            let triangles = surface(|point| rock.depth(point), 0.9);
            let bits = |point: Vec3| point.to_array().map(f32::to_bits);
            let mut crossings: FxHashMap<_, i32> = default();
            for corners in &triangles {
                for side in 0..3 {
                    let (a, b) = (bits(corners[side]), bits(corners[(side + 1) % 3]));
                    *crossings.entry((a.min(b), a.max(b))).or_default() +=
                        if a < b { 1 } else { -1 };
                }
            }
            assert!(
                crossings.values().all(|&balance| balance == 0),
                "an edge is open"
            );

            // By the divergence theorem.
            let enclosed: f32 = triangles
                .iter()
                .map(|&[a, b, c]| a.dot(b.cross(c)) / 6.0)
                .sum();
            let metres = || (-17..17).map(|metre| metre as f32 + 0.5);
            let grid = metres()
                .flat_map(|x| metres().flat_map(move |y| metres().map(move |z| vec3(x, y, z))));
            let counted = grid.filter(|&point| rock.depth(point) > 0.0).count() as f32;
            assert!(
                (enclosed / counted - 1.0).abs() < 0.08,
                "{enclosed} against {counted}"
            );
        }
    }
}
