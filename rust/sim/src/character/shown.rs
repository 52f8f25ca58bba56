//! States that are only drawn: a ghost's, and those of characters that another machine steps.

use glam::DVec3;

use super::{Character, CharacterState};
use crate::Pose;
use crate::locomotion::Facing;

impl CharacterState {
    /// This state, somewhere else and facing another way.
    pub fn placed(mut self, feet: DVec3, yaw: f64) -> Self {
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
        let (moves, active) = (&self.state.moves, self.active_move().and_then(|key| self.moves.get(key)));
        match active.map_or(self.shown_pose.as_str(), |slot| slot.shown_pose()) {
            "" if self.state.is_dashing() => "dash",
            "" if moves.wall_sliding => "wall_slide",
            "" if moves.jump.from_air && moves.jump.jumping => "air_jump",
            "" => self.state.pose().name(),
            pose => pose,
        }
    }

    /// Gives it no more of a state than an animator reads.
    pub fn show_pose(&mut self, basic: Pose, name: &str, velocity: DVec3) {
        self.state = CharacterState::at(DVec3::ZERO);
        (self.state.pose.pose, self.state.moves.velocity) = (basic, velocity);
        name.clone_into(&mut self.shown_pose);
    }

    /// Tells cameras and interpolation that it did not travel to where it is.
    pub fn cut(&mut self) {
        self.teleports = self.teleports.wrapping_add(1);
    }
}
