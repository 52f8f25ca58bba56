//! The jump, with coyote time and the buffer.

use super::gravity::Pull;
use super::{Step, Timer, air_jump, timed_jump, wall_jump};
use crate::{Event, JumpStyle};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct JumpState {
    /// It may still jump from the floor that it has left.
    pub coyote: Timer,
    /// An early press is still waiting for a floor.
    pub buffer: Timer,
    /// It is in the air because it jumped.
    pub jumping: bool,
    /// The button was let go on the way up.
    pub released: bool,
    pub air_jumps_used: u32,
    /// The jump is an air jump.
    pub from_air: bool,
    /// Letting go does not cut it, since that would leave it lower than the rise that it took over.
    pub is_full: bool,
}

impl JumpState {
    pub fn reset_on_floor(&mut self) {
        *self = Self { buffer: self.buffer, ..Self::default() };
    }
}

/// Why a press has not jumped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    /// It came `air_time` seconds after the floor was left, past the coyote window and with no air jump left.
    InTheAir { air_time: f64 },
    /// It came against a wall or a slope too steep to stand on, with the wall jump off.
    OnAWall,
    /// Down was held, so it dropped through a one-way platform.
    DroppedThrough,
    /// The jump has no height, or the world no gravity.
    NoHeight,
}

#[inline]
pub(super) fn consider(step: &mut Step) {
    let pressed = step.input.jump;
    if !pressed && !step.state.jump.buffer.is_open() {
        return;
    }
    let from_floor = step.is_on_floor() || step.state.jump.coyote.is_open();
    if step.movement.jump_height == 0.0 || step.gravity == 0.0 && step.movement.jump_style == JumpStyle::Ballistic {
        *step.refusal = Some(Refusal::NoHeight);
    } else if from_floor {
        let uphill = step.uphill_lift();
        if step.is_on_floor() {
            step.leave_floor();
        }
        step.pose_inputs.took_off = true;
        launch(step, step.state.floor_velocity.y.max(0.0) + uphill);
    } else if !wall_jump::attempt(step) && pressed && !air_jump::attempt(step) {
        buffer(step);
        let in_the_air = Refusal::InTheAir { air_time: step.state.air_time };
        *step.refusal = Some(if step.state.wall.is_some() { Refusal::OnAWall } else { in_the_air });
    }
}

/// Keeps a press for later. The window starts with the next step.
pub(super) fn buffer(step: &mut Step) {
    step.state.jump.buffer = Timer(step.movement.buffer_seconds + step.seconds);
}

/// Starts the character's own jump, on top of the upward speed `lift`.
fn launch(step: &mut Step, lift: f64) {
    begin(step, step.movement.jump_style, step.movement.jump_height, lift);
}

/// Starts the character's own jump in mid-air, where it never slows a rise.
pub(super) fn launch_in_air(step: &mut Step) {
    let (rise, thrown) = (step.state.velocity.y.max(0.0), speed(step, JumpStyle::Ballistic));
    // A timed arc would end a spring's rise early.
    let is_sprung = rise > thrown && step.state.timed.is_none();
    let style = if is_sprung { JumpStyle::Ballistic } else { step.movement.jump_style };
    let is_full = !step.state.jump.released && rise * rise * step.movement.release_gravity_scale > thrown * thrown;
    begin(step, style, step.movement.jump_height, (rise - speed(step, style)).max(0.0));
    step.state.jump.is_full = is_full;
}

/// The upward speed that the character's own jump starts with.
pub(super) fn speed(step: &Step, style: JumpStyle) -> f64 {
    match style {
        JumpStyle::Timed => timed_jump::arc(step).speed_at(0.0),
        JumpStyle::Ballistic => Pull::on_held_jump(step.gravity, step.movement).launch_speed(step.movement.jump_height),
    }
}

/// Starts a jump of any kind. Only a ballistic one can have a height of its own.
pub(super) fn begin(step: &mut Step, style: JumpStyle, height: f64, lift: f64) {
    step.state.interrupt();
    step.state.jump = JumpState { jumping: true, air_jumps_used: step.state.jump.air_jumps_used, ..Default::default() };
    step.state.wall_jump.reach = Timer::CLOSED;
    step.mover.state.passing_above = None;
    let duration = match style {
        JumpStyle::Timed => timed_jump::begin(step, lift),
        JumpStyle::Ballistic => {
            let pull = Pull::on_held_jump(step.gravity, step.movement);
            let speed = pull.launch_speed(height);
            step.state.velocity.y = speed + lift;
            pull.air_time(speed)
        }
    };
    step.pose_inputs.jumped = true;
    *step.refusal = None;
    step.events.push(Event::Jumped { height, duration });
}

#[inline]
pub(super) fn pass_time(step: &mut Step) {
    let jump = &mut step.state.jump;
    jump.buffer.pass(step.seconds);
    if step.pose_inputs.on_floor {
        // The step that walks off the edge is not part of the window.
        jump.coyote = Timer(step.movement.coyote_seconds + step.seconds);
    } else {
        jump.coyote.pass(step.seconds);
    }
}
