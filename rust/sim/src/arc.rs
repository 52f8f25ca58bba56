//! The timed jump's curve.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use crate::limits;

pub(crate) const DURATION: RangeInclusive<f64> = 0.01..=3600.0;
pub(crate) const HANG: RangeInclusive<f64> = 0.0..=0.9;

/// The share of the height reached at progress `p`: 0 at both ends and 1 in the middle.
///
/// `hang` blends the parabola toward a sine, which lies under it: take-off and landing soften, and the top is no wider.
pub fn arc(p: f64, hang: f64) -> f64 {
    // Folding about the middle makes it symmetric to the bit, and exactly zero at the end.
    let p = p.min(1.0 - p).max(0.0);
    (1.0 - hang) * 4.0 * p * (1.0 - p) + hang * libm::sin(PI * p)
}

/// The rate of change of [`arc`] with `p`.
pub fn arc_slope(p: f64, hang: f64) -> f64 {
    (1.0 - hang) * (4.0 - 8.0 * p) + hang * PI * libm::cos(PI * p)
}

/// The shape of a jump with no physics.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JumpArc {
    pub height: f64,
    pub duration: f64,
    pub hang: f64,
}

impl Default for JumpArc {
    fn default() -> Self {
        let movement = crate::Movement::default();
        Self { height: 1.6, duration: movement.jump_duration, hang: movement.jump_hang }
    }
}

limits!(JumpArc { height: 0.0..=1e6, duration: DURATION, hang: HANG });

impl JumpArc {
    /// The height above the start after `elapsed` seconds.
    pub fn height_at(&self, elapsed: f64) -> f64 {
        self.height * arc(elapsed / self.duration, self.hang)
    }

    /// The upward speed after `elapsed` seconds, which stops changing at the end.
    pub fn speed_at(&self, elapsed: f64) -> f64 {
        self.height / self.duration * arc_slope((elapsed / self.duration).min(1.0), self.hang)
    }

    pub fn is_over(&self, elapsed: f64) -> bool {
        elapsed >= self.duration - crate::TIME_SLACK
    }
}
