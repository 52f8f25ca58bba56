//! Running, and steering in the air.

use std::f64::consts::SQRT_2;

use glam::{DVec2, Vec3Swizzles};

use super::{Locomotion, Scale, Step};
use crate::StepInput;
use crate::mover::{CapsuleShape, at_height};

impl Locomotion {
    /// The stick as this character reads it. On the side plane a diagonal runs as fast as a push straight along x.
    #[inline]
    pub fn steering(&self, input: &StepInput, shape: &CapsuleShape) -> DVec2 {
        let steer = if self.launch.lock.is_open() { DVec2::ZERO } else { input.steering() };
        match shape.side_locked {
            true => DVec2::X * steer.length().min(steer.x.abs() * SQRT_2).copysign(steer.x),
            false => steer,
        }
    }
}

#[inline]
pub(super) fn accelerate(step: &mut Step, steer: DVec2) {
    let (velocity, wanted) = (step.state.velocity.xz(), steer * step.speed());
    if velocity == wanted || step.state.wall_jump.lock.is_open() || step.state.limits.coasts {
        return;
    }
    let slows = (wanted - velocity).dot(velocity) < 0.0;
    let rate = if slows { step.movement.deceleration } else { step.movement.acceleration };
    let control = if step.is_on_floor() { step.state.total_scale(Scale::Traction) } else { step.movement.air_control };
    let velocity = velocity.move_towards(wanted, rate * control * step.seconds);
    step.state.velocity = at_height(step.keep_slide(velocity), step.state.velocity.y);
}
