//! All that can be bumped into: the floor, and an unseen wall along every edge of it.

use bevy::prelude::*;
use bevy_rapier3d::prelude::{Collider, TriMeshFlags};

use crate::app::cave::forms::HALF_WAY;
use crate::app::cave::layout::Layout;

const HEIGHT: f32 = 3.0;
/// Where a tunnel's walls meet its room's.
const MOUTH: f32 = 5.8;

/// It is one piece, since seams snag.
pub(super) fn fence(layout: &Layout) -> Collider {
    let mut points = Vec::new();
    let mut quad = |[a, b, c, d]: [Vec3; 4]| points.extend([a, b, c, a, c, d]);
    for room in 0..layout.map.size() {
        let (floor, form) = (layout.floor(room), layout.theme(room).form);
        for (bay, _) in form.bays() {
            let outline = form.outline(bay);
            for pair in outline.windows(2) {
                let rise = Vec3::Y * HEIGHT;
                quad(
                    [pair[0], pair[1], pair[1] + rise, pair[0] + rise].map(|corner| floor * corner),
                );
            }
            for fan in outline.windows(3).step_by(2) {
                quad([Vec3::ZERO, fan[0], fan[1], fan[2]].map(|corner| floor * corner));
            }
        }
    }
    for lane in layout.tunnels() {
        let steps = lane.length().ceil();
        let frame = |step: f32| lane.frame(MOUTH + (lane.length() - 2.0 * MOUTH) * step / steps);
        let section = [
            (-HALF_WAY, HEIGHT),
            (-HALF_WAY, 0.0),
            (0.0, 0.0),
            (HALF_WAY, 0.0),
            (HALF_WAY, HEIGHT),
        ]
        .map(|(x, y)| vec3(x, y, 0.0));
        for (near, far) in
            (0..steps as usize).map(|step| (frame(step as f32), frame(step as f32 + 1.0)))
        {
            for pair in section.windows(2) {
                quad([near * pair[0], near * pair[1], far * pair[1], far * pair[0]]);
            }
        }
        for end in [lane, lane.reversed()] {
            quad(
                [
                    (0.0, 0.0),
                    (-HALF_WAY, MOUTH),
                    (0.0, MOUTH),
                    (HALF_WAY, MOUTH),
                ]
                .map(|(x, z)| end.frame(z) * (Vec3::X * x)),
            );
        }
    }
    let indices = (0..points.len() as u32)
        .step_by(3)
        .map(|first| [first, first + 1, first + 2])
        .collect();
    Collider::trimesh_with_flags(points, indices, TriMeshFlags::MERGE_DUPLICATE_VERTICES)
        .expect("the fence has triangles")
}
