//! Turning toward the stick.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Step;
use crate::Movement;

/// Yaws in radians about +Y; zero faces -Z.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Facing {
    pub yaw: f64,
    pub goal: f64,
    /// The stick that `goal` was last worked out from, while nothing else has changed it.
    pub steer: [i16; 2],
}

/// The same angle, from -π to π.
#[inline]
pub fn wrap_angle(angle: f64) -> f64 {
    if angle.abs() <= PI { angle } else { libm::remainder(angle, TAU) }
}

/// The yaw that faces the horizontal part of `forward`.
pub(crate) fn yaw_of(forward: DVec3) -> f64 {
    libm::atan2(-forward.x, -forward.z)
}

/// The direction that `yaw` faces.
pub(crate) fn heading_of(yaw: f64) -> DVec3 {
    let (sine, cosine) = libm::sincos(yaw);
    DVec3::new(-sine, 0.0, -cosine)
}

impl Facing {
    pub fn at(yaw: f64) -> Self {
        Self { yaw, goal: yaw, steer: [0; 2] }
    }

    pub fn aim(&mut self, goal: f64) {
        (self.goal, self.steer) = (goal, [0; 2]);
    }

    /// Left or right, whichever `yaw` is nearer to; right on a tie.
    pub fn sideways(yaw: f64) -> f64 {
        if yaw > 0.0 && yaw < PI { FRAC_PI_2 } else { -FRAC_PI_2 }
    }

    /// Faces left or right at once. One that never turns keeps its yaw, which is the game's to set.
    pub fn lock_to_side(&mut self, movement: &Movement) {
        self.aim(Self::sideways(self.yaw));
        if movement.turn_speed_degrees > 0.0 {
            self.yaw = self.goal;
        }
    }

    pub(super) fn forward(&self) -> DVec2 {
        heading_of(self.goal).xz()
    }
}

#[inline]
pub(super) fn turn_with_floor(step: &mut Step) {
    let facing = &mut step.state.facing;
    if step.carry.turn != 0.0 && !step.mover.shape.side_locked {
        facing.yaw = wrap_angle(facing.yaw + step.carry.turn);
        facing.aim(wrap_angle(facing.goal + step.carry.turn));
    }
}

/// Returns the angle turned, to the left.
#[inline]
pub(super) fn turn(step: &mut Step, steer: DVec2) -> f64 {
    let facing = &mut step.state.facing;
    if steer != DVec2::ZERO && facing.steer != step.input.steer && !step.state.wall_jump.lock.is_open() {
        (facing.goal, facing.steer) = (libm::atan2(-steer.x, -steer.y), step.input.steer);
    }
    if facing.yaw == facing.goal {
        return 0.0;
    }
    let mut left = wrap_angle(facing.goal - facing.yaw);
    if step.mover.shape.side_locked && left.abs() == PI {
        // About-turns pass through +Z, so that a side camera sees the face and not the back.
        left = PI.copysign(facing.yaw);
    }
    let most = step.movement.turn_speed_degrees.to_radians() * step.seconds;
    facing.yaw = if left.abs() <= most { facing.goal } else { wrap_angle(facing.yaw + most.copysign(left)) };
    left.clamp(-most, most)
}
