//! States that are only drawn: a ghost's, and those of characters that another machine steps.

use glam::DVec3;

use super::{Character, CharacterState};
use crate::locomotion::{Facing, wrap_angle, yaw_of};
use crate::{Frame, Pose};

impl CharacterState {
    /// This state with its feet at `feet`, and turned a `share` of the way to how `next` is.
    pub fn between(mut self, next: &Self, share: f64, feet: DVec3) -> Self {
        let (from, mut yaw) = (self.up.frame, self.facing() + wrap_angle(next.facing() - self.facing()) * share);
        let mut feet = feet;
        if !(self.is_upright() && next.is_upright()) {
            // A sudden turn moves the feet at once and the drawn body by degrees, so it is that which is blended.
            let [(first, before), (second, after)] = [&self, next].map(Self::drawn);
            feet += (first - self.position()).lerp(second - next.position(), share);
            let rotation = before.slerp(after, share);
            let frame = from.turned_to(rotation * DVec3::Y, DVec3::X);
            (self.up.frame, self.up.swing, yaw) = (frame, None, yaw_of(frame.to_local(rotation * DVec3::NEG_Z)));
        }
        let feet = self.up.frame.to_local(feet);
        if let Some(ground) = &mut self.mover.ground {
            ground.point += feet - self.mover.feet;
        }
        (self.mover.feet, self.moves.facing) = (feet, Facing::at(wrap_angle(yaw)));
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
    pub fn show_pose(&mut self, basic: Pose, name: &str, frame: Frame, velocity: DVec3) {
        self.state = CharacterState::at(DVec3::ZERO);
        self.state.up.frame = frame;
        self.nearby.leave_frame();
        (self.state.pose.pose, self.state.moves.velocity) = (basic, frame.to_local(velocity));
        name.clone_into(&mut self.shown_pose);
    }

    /// Tells cameras and interpolation that it did not travel to where it is.
    pub fn cut(&mut self) {
        self.teleports = self.teleports.wrapping_add(1);
    }
}
