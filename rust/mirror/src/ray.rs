//! Making the level current along a ray, whose box could hold far too much.

use foothold_collision::{Aabb, BodyId};
use glam::DVec3;

use crate::registry::{BodyRegistry, Context};

/// The index is visited in legs of about this many metres.
const LEG_LENGTH: f64 = 16.0;
const MAX_LEGS: f64 = 256.0;

/// Whether the segment between two points touches a box.
pub fn crosses(bounds: &Aabb, from: DVec3, to: DVec3) -> bool {
    let (half, way) = (bounds.size() * 0.5, (to - from) * 0.5);
    let (offset, reach) = (from + way - bounds.center(), way.abs());
    // Separating axes: the box's own, and each of them crossed with the segment.
    let across = DVec3::new(
        half.y * reach.z + half.z * reach.y,
        half.z * reach.x + half.x * reach.z,
        half.x * reach.y + half.y * reach.x,
    );
    offset.abs().cmple(half + reach).all() && offset.cross(way).abs().cmple(across).all()
}

impl BodyRegistry {
    /// Inspects what the index has along a ray, and adds those bodies to `seen`.
    pub fn inspect_along(&mut self, cx: &mut Context, [from, to]: [DVec3; 2], seen: &mut Vec<BodyId>) {
        let (legs, mut leaves) = ((from.distance(to) / LEG_LENGTH).ceil().clamp(1.0, MAX_LEGS), Vec::new());
        for leg in 1..=legs as u32 {
            let region = Aabb::around([leg - 1, leg].map(|end| from.lerp(to, f64::from(end) / legs)));
            self.index
                .visit(&region, |bounds, leaf| leaves.extend(crosses(&bounds.grown(1e-6), from, to).then_some(*leaf)));
        }
        for leaf in leaves {
            self.poll(cx, leaf.body);
            self.inspect(cx, leaf);
            seen.extend(self.bodies.get(leaf.body).map(|body| body.handle.id));
        }
    }
}
