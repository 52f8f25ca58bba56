//! What a character overlaps, for pickups and hazards that must rewind with it.

use glam::DAffine3;

use crate::level::Shape;
use crate::{Aabb, Character};

impl Character {
    /// The box round its capsule.
    pub fn bounds(&self) -> Aabb {
        let (feet, capsule) = (self.state().position(), self.capsule());
        let around = Aabb::new(feet, feet).grown(capsule.radius);
        Aabb::new(around.min.with_y(feet.y), around.max.with_y(feet.y + capsule.height.max(capsule.radius * 2.0)))
    }

    /// Whether its capsule reaches into `shape` placed at `pose`. A triangle mesh has no inside.
    pub fn overlaps(&self, shape: &Shape, pose: &DAffine3) -> bool {
        let (bounds, segment) = (self.bounds(), self.segment());
        let mut touches = false;
        if crate::level::is_usable_pose(pose) && shape.bounds_at(pose).intersects(&bounds) {
            shape.primitives(pose, &bounds, |_, primitive| {
                touches |= primitive.distance_to(&segment, self.capsule().radius).is_some()
            });
            touches |= shape.nearest_exit(pose, [segment.bottom, segment.top()]).is_some();
        }
        touches
    }
}
