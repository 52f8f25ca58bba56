//! States that are only drawn: a ghost's, and those of characters that another machine steps.

use glam::DVec3;

use super::{Character, CharacterState};
use crate::Pose;
use crate::moves::Facing;

impl CharacterState {
    /// A state with no more in it than an animator reads.
    pub fn posed(pose: Pose, velocity: DVec3) -> Self {
        let mut state = Self::at(DVec3::ZERO);
        (state.pose.pose, state.moves.velocity) = (pose, velocity);
        state
    }

    /// This state, somewhere else and facing another way.
    pub(crate) fn placed(mut self, feet: DVec3, yaw: f64) -> Self {
        if let Some(ground) = &mut self.mover.ground {
            ground.point += feet - self.mover.feet;
        }
        (self.mover.feet, self.moves.facing) = (feet, Facing::at(yaw));
        self
    }
}

impl Character {
    /// The name of the pose that it shows, which may be a move's own. [`CharacterState::pose`] is the nearest basic one.
    pub fn pose_name(&self) -> &str {
        self.state.pose().name()
    }

    /// Tells cameras and interpolation that it did not travel to where it is.
    pub(crate) fn cut(&mut self) {
        self.teleports = self.teleports.wrapping_add(1);
    }
}
