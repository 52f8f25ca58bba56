//! Jumping off a wall.

use glam::{DVec2, Vec3Swizzles};

use super::{Step, Timer, jump};
use crate::Event;
use crate::mover::at_height;

/// How far, in metres, each step leans on a wall that it has reached, so that it goes on touching it with no stick.
const CLING: f64 = 1e-4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct WallJump {
    /// The wall last touched in the air.
    pub normal: DVec2,
    /// That wall may still be jumped from: players push away before they press.
    pub reach: Timer,
    /// The stick is ignored.
    pub lock: Timer,
}

pub(super) fn attempt(step: &mut Step) -> bool {
    let WallJump { normal, reach, .. } = step.state.wall_jump;
    if !reach.is_open() {
        return false;
    }
    jump::launch_in_air(step);
    let state = &mut *step.state;
    let along = state.velocity.xz().reject_from_normalized(normal);
    state.velocity = at_height(along + normal * step.movement.wall_jump_speed, state.velocity.y);
    state.wall = None;
    state.wall_jump.lock = Timer(step.movement.wall_jump_seconds);
    state.facing.aim(libm::atan2(-normal.x, -normal.y));
    step.events.push(Event::WallJumped { normal: at_height(normal, 0.0) });
    true
}

#[inline]
pub(super) fn cling(step: &Step) -> DVec2 {
    step.state.wall.filter(|_| step.movement.wall_jump_speed > 0.0).map_or(DVec2::ZERO, |normal| normal * -CLING)
}

#[inline]
pub(super) fn pass_time(step: &mut Step) {
    let state = &mut step.state.wall_jump;
    state.lock.pass(step.seconds);
    state.reach.pass(step.seconds);
    if step.pose_inputs.on_floor {
        *state = WallJump::default();
    } else if let Some(normal) = step.state.wall.filter(|_| step.movement.wall_jump_speed > 0.0) {
        (state.normal, state.reach) = (normal, Timer(step.movement.coyote_seconds + step.seconds));
    }
}
