//! A horizontal burst of speed, once for each time in the air.

use glam::{DVec2, Vec3Swizzles};

use super::{Step, Timer};
use crate::Event;
use crate::mover::at_height;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Dash {
    pub way: DVec2,
    pub left: Timer,
    pub cooldown: Timer,
    /// It has dashed since it left the floor.
    pub spent: bool,
}

#[inline]
pub(super) fn consider(step: &mut Step, steer: DVec2) {
    let (dash, movement) = (step.state.dash, step.movement);
    if !step.input.dash || movement.dash_speed == 0.0 || dash.spent || dash.cooldown.is_open() {
        return;
    }
    let forward = || step.mover.shape.flatten(at_height(step.state.facing.forward(), 0.0)).xz();
    let way = steer.try_normalize().unwrap_or_else(forward);
    step.state.interrupt();
    step.state.end_launch();
    step.state.jump.jumping = false;
    step.state.dash = Dash {
        way,
        left: Timer(movement.dash_seconds),
        cooldown: Timer(movement.dash_seconds + movement.dash_cooldown_seconds),
        spent: !step.is_on_floor(),
    };
    step.events.push(Event::Dashed { direction: at_height(way, 0.0) });
}

/// Sets the velocity, if a dash is under way.
#[inline]
pub(super) fn hold(step: &mut Step) -> bool {
    let dash = step.state.dash;
    if dash.left.is_open() {
        // The last step may be a part of one, so that the distance is the same at any tick rate.
        let share = (dash.left.seconds_left() / step.seconds).min(1.0);
        let after = step.speed().min(step.movement.dash_speed);
        step.state.velocity = at_height(dash.way * (after + (step.movement.dash_speed - after) * share), 0.0);
    }
    dash.left.is_open()
}

#[inline]
pub(super) fn pass_time(step: &mut Step) {
    let (speed, state) = (step.speed(), &mut *step.state);
    state.dash.cooldown.pass(step.seconds);
    if state.dash.left.is_open() {
        state.dash.left.pass(step.seconds);
        if !state.dash.left.is_open() {
            state.velocity = at_height(state.velocity.xz().clamp_length_max(speed), state.velocity.y);
        }
    }
}
