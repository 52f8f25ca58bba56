//! A jump that follows the timed arc, and falls under gravity past its end.

use serde::{Deserialize, Serialize};

use super::{Step, gravity};
use crate::arc::JumpArc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TimedJump {
    pub elapsed: f64,
    /// The upward speed of the platform that it left.
    pub lift: f64,
}

fn hop(step: &Step) -> JumpArc {
    JumpArc { height: step.movement.jump_height, duration: step.movement.jump_duration, hang: step.movement.jump_hang }
}

/// Returns how long the arc lasts.
pub(super) fn begin(step: &mut Step, lift: f64) -> f64 {
    step.state.timed = Some(TimedJump { elapsed: 0.0, lift });
    step.state.velocity.y = hop(step).speed_at(0.0) + lift;
    step.movement.jump_duration
}

/// This step's rise, if a timed jump is under way.
#[inline]
pub(super) fn rise(step: &mut Step) -> Option<f64> {
    let TimedJump { elapsed: before, lift } = step.state.timed?;
    let hop = hop(step);
    let on_arc = step.seconds.min(hop.duration - before).max(0.0);
    let elapsed = before + on_arc;
    let rise = hop.height_at(elapsed) - hop.height_at(before) + lift * on_arc;
    gravity::set_speed(step, hop.speed_at(elapsed) + lift);
    step.state.timed = (!hop.is_over(elapsed)).then_some(TimedJump { elapsed, lift });
    Some(if step.state.timed.is_some() { rise } else { rise + gravity::rise(step, step.seconds - on_arc) })
}
