//! What a character overlaps, for pickups and hazards that must rewind with it.

use glam::DAffine3;

use crate::level::Shape;
use crate::{Aabb, Character};

impl Character {
    /// The box round its capsule.
    pub fn bounds(&self) -> Aabb {
        match self.frame().is_identity() {
            true => self.local_bounds(),
            false => Aabb::around(self.capsule_ends()).grown(self.current_radius()),
        }
    }

    /// The same in its frame.
    #[inline]
    pub(crate) fn local_bounds(&self) -> Aabb {
        let feet = self.local().position();
        let around = Aabb::new(feet, feet).grown(self.current_radius());
        Aabb::new(around.min.with_y(feet.y), around.max.with_y(feet.y + self.current_height()))
    }

    /// Whether its capsule reaches into `shape` placed at `pose`. A triangle mesh has no inside.
    pub fn overlaps(&self, shape: &Shape, pose: &DAffine3) -> bool {
        shape.overlaps(&self.frame().pose_to_local(pose), &self.segment(), self.current_radius())
    }
}
