//! What a character overlaps, for pickups and hazards that must rewind with it.

use glam::DAffine3;

use crate::level::Shape;
use crate::{Aabb, Character};

impl Character {
    /// The box round its capsule.
    pub fn bounds(&self) -> Aabb {
        let (feet, build) = (self.state().position(), self.build());
        let around = Aabb::new(feet, feet).grown(build.radius);
        Aabb::new(around.min.with_y(feet.y), around.max.with_y(feet.y + build.height.max(build.radius * 2.0)))
    }

    /// Whether its capsule reaches into `shape` placed at `pose`. A triangle mesh has no inside.
    pub fn overlaps(&self, shape: &Shape, pose: &DAffine3) -> bool {
        let (bounds, spine) = (self.bounds(), self.spine());
        let mut touches = false;
        if crate::level::is_usable_pose(pose) && shape.bounds_at(pose).intersects(&bounds) {
            shape.forms(pose, &bounds, |_, form| touches |= form.gap(&spine, self.build().radius).is_some());
            touches |= shape.nearest_exit(pose, [spine.bottom, spine.top()]).is_some();
        }
        touches
    }
}
