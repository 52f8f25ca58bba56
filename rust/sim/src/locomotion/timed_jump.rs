//! A jump that follows the timed arc, and falls under gravity past its end.

use super::{Step, gravity};
use crate::arc::JumpArc;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TimedJump {
    pub elapsed: f64,
    /// The upward speed of the platform that it left.
    pub lift: f64,
}

pub(super) fn arc(step: &Step) -> JumpArc {
    JumpArc { height: step.movement.jump_height, duration: step.movement.jump_duration, hang: step.movement.jump_hang }
}

/// Returns how long the arc lasts.
pub(super) fn begin(step: &mut Step, lift: f64) -> f64 {
    step.state.timed = Some(TimedJump { elapsed: 0.0, lift });
    step.state.velocity.y = arc(step).speed_at(0.0) + lift;
    step.movement.jump_duration
}

/// This step's rise, if a timed jump is under way.
#[inline]
pub(super) fn rise(step: &mut Step) -> Option<f64> {
    let TimedJump { elapsed: before, lift } = step.state.timed?;
    let arc = arc(step);
    let on_arc = step.seconds.min(arc.duration - before).max(0.0);
    let elapsed = before + on_arc;
    let rise = arc.height_at(elapsed) - arc.height_at(before) + lift * on_arc;
    gravity::set_speed(step, arc.speed_at(elapsed) + lift);
    step.state.timed = (!arc.is_over(elapsed)).then_some(TimedJump { elapsed, lift });
    Some(if step.state.timed.is_some() { rise } else { rise + gravity::rise(step, step.seconds - on_arc) })
}
