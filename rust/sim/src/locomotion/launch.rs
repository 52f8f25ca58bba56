//! Knockback and bounces: velocity that a game gives, which the stick does not brake.

use glam::DVec2;

use super::gravity::Pull;
use super::{Locomotion, Step, Timer, jump};
use crate::mover::at_height;
use crate::{JumpStyle, Movement};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Launch {
    /// The inherited velocity is a launch's, and not only a moving platform's.
    pub is_kept: bool,
    /// The stick reads as zero.
    pub lock: Timer,
    /// The height of a bounce that the next step starts, once the gravity that it will rise against is known.
    pub bounce: Option<f64>,
    /// Letting go does not cut that bounce.
    pub is_full: bool,
}

impl Locomotion {
    /// Makes a launch's horizontal velocity the character's own, which the stick brakes.
    #[inline]
    pub fn end_launch(&mut self) {
        if std::mem::take(&mut self.launch.is_kept) {
            self.velocity += at_height(std::mem::take(&mut self.inherited), 0.0);
        }
    }

    /// Adds horizontal velocity that is kept until it lands or meets a wall.
    pub fn keep(&mut self, velocity: DVec2) {
        self.launch.is_kept = true;
        self.inherited =
            (self.inherited + velocity).clamp(DVec2::splat(-crate::MAX_SPEED), DVec2::splat(crate::MAX_SPEED));
    }

    /// The upward speed of a bounce that peaks at `height`.
    pub fn bounce_speed(height: f64, gravity: f64, movement: &Movement) -> f64 {
        Pull::on_held_jump(gravity, movement).launch_speed(height).min(crate::MAX_SPEED)
    }
}

#[inline]
pub(super) fn consider(step: &mut Step) {
    if let Some(height) = step.state.launch.bounce.take() {
        // On the floor it has just been given the floor's lift.
        let lift = if step.state.air_time == 0.0 { step.state.floor_velocity.y.max(0.0) } else { 0.0 };
        (step.state.velocity.y, step.pose_inputs.took_off) = (0.0, true);
        jump::begin(step, JumpStyle::Ballistic, height, lift);
        step.state.jump.is_full = std::mem::take(&mut step.state.launch.is_full);
    }
    if step.is_on_floor() {
        step.state.end_launch();
    }
}

/// A game's own velocity takes the place of a bounce's, which is still a jump.
pub(super) fn give_way(step: &mut Step) {
    if step.state.launch.bounce.is_some() {
        let velocity = step.state.velocity;
        consider(step);
        step.state.velocity = velocity;
    }
}

#[inline]
pub(super) fn pass_time(step: &mut Step) {
    step.state.launch.lock.pass(step.seconds);
}
