//! Easing that takes the same path at any frame rate.

use std::ops::{Add, Mul, Sub};

use glam::DVec3;

/// The share of a gap that is left after `dt`, when it shrinks to 37% in `seconds`.
pub fn remainder(seconds: f64, dt: f64) -> f64 {
    if seconds > 0.0 { libm::exp(-dt / seconds) } else { 0.0 }
}

/// How far a follower is from its goal after `dt`, in which the goal `moved` at a steady speed.
///
/// This is the exact solution. The usual lerp toward the goal's new place trails by more at low frame rates,
/// and judders when frames are uneven.
pub fn trail<T>(gap: T, moved: T, seconds: f64, dt: f64) -> T
where
    T: Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
{
    let left = remainder(seconds, dt);
    gap * left - moved * if dt > 0.0 { (1.0 - left) * seconds / dt } else { left }
}

/// A gap and its rate after `dt` on a critically damped spring, which starts gently as well as ending so.
pub fn spring((gap, rate): (DVec3, DVec3), seconds: f64, dt: f64) -> (DVec3, DVec3) {
    let (left, drift) = (remainder(seconds, dt), (rate + gap / seconds) * dt);
    ((gap + drift) * left, (rate - drift / seconds) * left)
}

/// A value that trails a moving goal.
#[derive(Clone, Copy, Debug, Default)]
pub struct Damper<T> {
    goal: T,
    gap: T,
}

impl<T> Damper<T>
where
    T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
{
    pub fn at(goal: T) -> Self {
        Self { goal, gap: T::default() }
    }

    pub fn follow(&mut self, goal: T, seconds: f64, dt: f64) -> T {
        *self = Self { goal, gap: trail(self.gap, goal - self.goal, seconds, dt) };
        goal + self.gap
    }
}
