//! Sliding slowly down a wall that the stick presses against.

use glam::DVec2;

use super::Step;
use crate::Event;
use crate::mover::at_height;

/// How much of the stick must point into the wall.
const MIN_PRESS: f64 = 0.1;

#[inline]
pub(super) fn consider(step: &mut Step, steer: DVec2) {
    let can_slide = step.movement.wall_slide_speed > 0.0 && !step.is_on_floor() && step.state.velocity.y < 0.0;
    let wall = step.state.wall.filter(|normal| can_slide && normal.dot(steer) < -MIN_PRESS);
    match wall {
        Some(normal) if !step.state.wall_sliding => {
            step.state.wall_sliding = true;
            step.state.timed = None;
            step.events.push(Event::WallSlideStarted { normal: at_height(normal, 0.0) });
        }
        Some(_) => {}
        None => end(step),
    }
}

#[inline]
pub(super) fn top_fall_speed(step: &Step) -> f64 {
    let most = step.movement.max_fall_speed;
    let most = step.state.limits.fall_speed.map_or(most, |limit| limit.max(0.0).min(most));
    if step.state.wall_sliding { step.movement.wall_slide_speed.min(most) } else { most }
}

#[inline]
pub(super) fn end_on_floor(step: &mut Step) {
    if step.pose_inputs.on_floor || step.state.dash.left.is_open() {
        end(step);
    }
}

#[inline]
fn end(step: &mut Step) {
    if std::mem::take(&mut step.state.wall_sliding) {
        step.events.push(Event::WallSlideEnded);
    }
}
