//! The hollow in the rock as a distance field, and the one watertight surface that bounds it.

use bevy::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::app::cave::layout::{self, Lane, RADIUS, ROOM_RADIUS};
use crate::app::kit::noise;
use crate::cave::solid::VERTICES;

/// The size of a facet.
const CELL: f32 = 0.8;
/// Rooms and tunnels are widest at this height.
const WAIST: f32 = 1.3;
const DOME: f32 = 5.2;
const TUNNEL_HALF_SIZE: Vec2 = vec2(2.2, 2.4);

pub(super) struct Rock {
    /// Each room's upward direction, and the level directions of its tunnels.
    rooms: Vec<(Vec3, [Vec3; 3])>,
}

impl Rock {
    pub fn new() -> Self {
        let axes = |vertex| {
            let exits = Lane::all_from(vertex).map(|lane| *lane.frame(0.0).back());
            (layout::centre(vertex).normalize(), exits)
        };
        Self {
            rooms: VERTICES.map(axes).collect(),
        }
    }

    /// Roughly how deep in the rock the point is; negative in the air.
    pub fn depth(&self, point: Vec3) -> f32 {
        let height = point.length() - RADIUS;
        let ground = layout::raised(point, 0.0);
        let nearest = self
            .rooms
            .iter()
            .max_by(|a, b| a.0.dot(ground).total_cmp(&b.0.dot(ground)));
        let (up, exits) = nearest.expect("the cave has rooms");
        let level = ground.reject_from_normalized(*up);
        let aside = |exit: &Vec3| (level - *exit * level.dot(*exit).max(0.0)).length();
        let aside = exits.iter().map(aside).fold(f32::MAX, f32::min);

        let (swell, crag) = (noise::smooth(point * 0.33), noise::smooth(point * 0.9));
        let oval = |across: f32, half: Vec2| {
            ((vec2(across, height - WAIST) / half).length() - 1.0) * half.min_element()
        };
        let room = oval(level.length(), vec2(ROOM_RADIUS + 0.3, DOME)) + 0.6 * swell + 0.55 * crag;
        let tunnel = oval(aside, TUNNEL_HALF_SIZE) + 0.22 * swell + 0.36 * crag;
        -soft_min(-soft_min(room, tunnel, 0.8), height + 0.05 * crag, 0.7)
    }

    /// The surface as triangles that face the air, by the method of surface nets: one point in each
    /// cell that it passes through, and one quad across each cell edge that it cuts.
    pub fn surface(&self) -> Vec<[Vec3; 3]> {
        let mut net = Net {
            rock: self,
            depths: default(),
            points: default(),
        };
        let start = (layout::centre(1) / CELL).floor().as_ivec3();
        // Spreading from a patch of floor visits only the cells on the surface.
        let mut waiting: Vec<IVec3> = (-2..=2).map(|step| start + IVec3::Y * step).collect();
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
}

/// The lesser of two, rounded off where they are within `reach` of each other.
fn soft_min(a: f32, b: f32, reach: f32) -> f32 {
    let overlap = (reach - (a - b).abs()).max(0.0);
    a.min(b) - overlap * overlap / (4.0 * reach)
}

/// The field sampled on a grid, as far as it has been asked for.
struct Net<'a> {
    rock: &'a Rock,
    depths: FxHashMap<IVec3, f32>,
    points: FxHashMap<IVec3, Option<Vec3>>,
}

impl Net<'_> {
    fn depth(&mut self, corner: IVec3) -> f32 {
        *self
            .depths
            .entry(corner)
            .or_insert_with(|| self.rock.depth(corner.as_vec3() * CELL))
    }

    /// The mean of the places where the surface cuts the cell's edges.
    fn point(&mut self, cell: IVec3) -> Option<Vec3> {
        if let Some(&point) = self.points.get(&cell) {
            return point;
        }
        let corners: [_; 8] = std::array::from_fn(|bits| {
            let corner = cell + ivec3(bits as i32 & 1, bits as i32 >> 1 & 1, bits as i32 >> 2);
            (corner.as_vec3() * CELL, self.depth(corner))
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
    use super::*;

    #[test]
    fn the_surface_is_watertight() {
        let bits = |point: Vec3| point.to_array().map(f32::to_bits);
        let triangles = Rock::new().surface();
        let mut crossings: FxHashMap<_, i32> = default();
        for corners in &triangles {
            for side in 0..3 {
                let (a, b) = (bits(corners[side]), bits(corners[(side + 1) % 3]));
                *crossings.entry((a.min(b), a.max(b))).or_default() += if a < b { 1 } else { -1 };
            }
        }
        assert!(
            crossings.values().all(|&balance| balance == 0),
            "an edge is open"
        );
    }

    #[test]
    fn the_surface_encloses_just_the_air() {
        let rock = Rock::new();
        // By the divergence theorem; the triangles face inwards.
        let cone = |&[a, b, c]: &[Vec3; 3]| f64::from(a.dot(c.cross(b))) / 6.0;
        let enclosed: f64 = rock.surface().iter().map(cone).sum();
        let metres = || (-45..45).map(|metre| metre as f32 + 0.5);
        let grid =
            metres().flat_map(|x| metres().flat_map(move |y| metres().map(move |z| vec3(x, y, z))));
        let air = grid
            .filter(|point| point.length() > RADIUS - 1.0 && rock.depth(*point) < 0.0)
            .count() as f64;
        assert!(
            (enclosed / air - 1.0).abs() < 0.03,
            "{enclosed} against {air}"
        );
    }
}
