//! Dropping through one-way platforms.

use glam::Vec3Swizzles;

use super::{Refusal, Step, Timer};
use crate::mover::GroundKind;
use crate::{DropInput, Event};

/// One-way surfaces down to this many metres under the one that it stood on count as being at the same height.
const SAME_HEIGHT: f64 = 0.1;

#[inline]
pub(super) fn consider(step: &mut Step) {
    let wants_jump = step.input.jump || step.state.jump.buffer.is_open();
    let by_jump = step.movement.drop_through_input == DropInput::DownJump && step.input.down && wants_jump;
    let by_down = step.movement.drop_through_input == DropInput::Down && step.input.down && !wants_jump;
    if (by_jump || by_down || step.input.drop) && begin(step) {
        if wants_jump {
            *step.refusal = Some(Refusal::DroppedThrough);
        }
        step.input.jump = false;
        step.state.jump.buffer = Timer::CLOSED;
    }
}

/// Leaves the floor, if one-way surfaces are all that hold it.
pub(super) fn begin(step: &mut Step) -> bool {
    let Some(ground) = step.mover.state.ground.filter(|ground| ground.kind == GroundKind::OneWay) else {
        return false;
    };
    if step.mover.has_solid_floor() {
        return false;
    }
    step.leave_floor();
    // Keeping up with a sinking platform is what stops it from catching the feet again.
    step.state.floor_velocity.y = step.state.floor_velocity.y.min(0.0);
    // Nor may a run downhill sail out over the slope.
    let downhill = ground.gradient().dot(step.state.velocity.xz()).min(0.0);
    step.state.velocity.y = step.state.floor_velocity.y + downhill;
    step.state.jump.coyote = Timer::CLOSED;
    step.mover.state.passing_above = Some(ground.point.y - SAME_HEIGHT);
    follow_slope(step);
    step.events.push(Event::DroppedThrough);
    true
}

/// The height being passed follows a sinking platform down.
#[inline]
pub(super) fn pass_time(step: &mut Step) {
    if let Some(height) = &mut step.mover.state.passing_above {
        *height += step.state.floor_velocity.y * step.seconds;
        follow_slope(step);
    }
}

/// It also follows a slope that is being run down, which would otherwise catch the feet lower down.
fn follow_slope(step: &mut Step) {
    let ahead = step.mover.passed_slopes_ahead(step.state.velocity.xz() * step.seconds);
    if let (Some(height), Some(ahead)) = (&mut step.mover.state.passing_above, ahead) {
        *height = height.min(ahead - SAME_HEIGHT);
    }
}
