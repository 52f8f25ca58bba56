//! Gravity, and the knobs that shape it: the short hop, the faster fall, the float at the apex and the top fall speed.
//!
//! Each knob changes the pull over one range of vertical speeds. Every range is integrated exactly, so a jump has the
//! same shape at any tick rate.

use super::Step;
use crate::{Event, Movement};

/// A jump is at its apex while it rises or falls slower than this, in m/s.
const APEX_SPEED: f64 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Pull<'a> {
    gravity: f64,
    movement: &'a Movement,
    jumping: bool,
    released: bool,
    top_fall_speed: f64,
}

impl<'a> Pull<'a> {
    /// The pull on a jump whose button stays held.
    pub fn on_held_jump(gravity: f64, movement: &'a Movement) -> Self {
        Self { gravity, movement, jumping: true, released: false, top_fall_speed: movement.max_fall_speed }
    }

    #[inline]
    fn of(step: &Step<'a>) -> Self {
        let (movement, jump) = (step.movement, &step.state.jump);
        let top_fall_speed = super::wall_slide::top_fall_speed(step);
        Self { gravity: step.gravity, movement, jumping: jump.jumping, released: jump.released, top_fall_speed }
    }

    /// The pull at the upward speed `speed`, and the speed down to which it stays the same.
    #[inline]
    fn range_at(&self, speed: f64) -> (f64, f64) {
        let apex = if self.jumping { APEX_SPEED } else { 0.0 };
        let rising = if self.released { self.movement.release_gravity_scale } else { 1.0 };
        let (falling, floating) = (self.movement.fall_gravity_scale, self.movement.apex_gravity_scale);
        let (scale, until) = match speed {
            _ if speed > apex => (rising, apex),
            _ if speed > 0.0 => (rising * floating, 0.0),
            _ if speed > -apex => (falling * floating, -apex),
            _ => (falling, f64::NEG_INFINITY),
        };
        (self.gravity * scale, until.max(-self.top_fall_speed))
    }

    /// The rise over `seconds`, and the speed after it.
    #[inline]
    fn advance(&self, speed: f64, mut seconds: f64) -> (f64, f64) {
        let (mut rise, mut speed) = (0.0, speed.max(-self.top_fall_speed));
        while speed > -self.top_fall_speed {
            let (pull, until) = self.range_at(speed);
            let after = speed - pull * seconds;
            if after >= until {
                return (rise + (speed + after) * 0.5 * seconds, after);
            }
            let spent = (speed - until) / pull;
            (rise, speed, seconds) = (rise + (speed + until) * 0.5 * spent, until, seconds - spent);
        }
        (rise + speed * seconds, speed)
    }

    /// The upward speed that peaks at `height`.
    pub fn launch_speed(&self, height: f64) -> f64 {
        let floating = self.movement.apex_gravity_scale;
        let all_in_apex = 2.0 * self.gravity * floating * height;
        let apex = APEX_SPEED * APEX_SPEED;
        (if all_in_apex <= apex { all_in_apex } else { apex + (all_in_apex - apex) / floating }).sqrt()
    }

    /// How long it takes to come back down to the height that it left at `speed`.
    pub fn air_time(&self, mut speed: f64) -> f64 {
        let (mut height, mut seconds) = (0.0, 0.0);
        if speed <= 0.0 {
            return 0.0;
        }
        while speed > -self.top_fall_speed {
            let (pull, until) = self.range_at(speed);
            let landing = -(speed * speed + 2.0 * pull * height).sqrt();
            if landing >= until {
                return seconds + (speed - landing) / pull;
            }
            height += (speed * speed - until * until) / (2.0 * pull);
            (speed, seconds) = (until, seconds + (speed - until) / pull);
        }
        seconds + height / self.top_fall_speed
    }
}

/// Lets gravity act for `seconds`, and returns the rise.
#[inline]
pub(super) fn rise(step: &mut Step, seconds: f64) -> f64 {
    let before = step.state.velocity.y;
    let jump = &mut step.state.jump;
    if jump.jumping && !jump.released && !jump.is_full && !step.input.jump_held && before > 0.0 {
        jump.released = true;
        if step.movement.release_gravity_scale != 1.0 {
            step.events.push(Event::JumpCut);
        }
    }
    let (rise, after) = Pull::of(step).advance(before, seconds);
    set_speed(step, after);
    rise
}

/// Sets the vertical speed, and reports the turning points that it passes.
#[inline]
pub(super) fn set_speed(step: &mut Step, speed: f64) {
    let before = std::mem::replace(&mut step.state.velocity.y, speed);
    if before > 0.0 && speed <= 0.0 && step.state.jump.jumping {
        step.events.push(Event::ReachedApex);
    }
    if before > -step.movement.max_fall_speed && speed <= -step.movement.max_fall_speed {
        step.events.push(Event::ReachedMaxFallSpeed);
    }
}

/// The speed that it had `unfallen` metres before the end of this step's fall.
pub(super) fn impact_speed(step: &Step, unfallen: f64) -> f64 {
    let (pull, speed) = (Pull::of(step), step.state.velocity.y.min(0.0));
    let gained = if speed > -pull.top_fall_speed { 2.0 * pull.range_at(speed).0 * unfallen.max(0.0) } else { 0.0 };
    (speed * speed - gained).max(0.0).sqrt()
}

/// On a steep face it gains speed only from the height that it really loses.
#[inline]
pub(super) fn hold_back(step: &mut Step) {
    let unfallen = step.mover.contacts.held_back;
    if unfallen > crate::TIME_SLACK && step.state.velocity.y < 0.0 {
        step.state.velocity.y = -impact_speed(step, unfallen);
    }
}
