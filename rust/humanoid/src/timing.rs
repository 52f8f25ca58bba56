//! How fast to play a clip so that it keeps up with the character.

use foothold_sim::{JumpStyle, Movement};
use glam::DVec3;

/// The share of the running speed that a crawl is taken to be made for, where its feet do not tell.
pub const CRAWL_SHARE: f64 = 0.5;

/// The rate for a run clip made for `clip_speed`. Beyond these bounds it would read as slow motion or a blur, which is
/// worse than sliding feet.
pub fn run_rate(speed: f64, clip_speed: f64) -> f64 {
    (speed / clip_speed.max(f64::EPSILON)).clamp(0.25, 3.0)
}

/// The rate that brings a jump clip to its middle at the apex of a jump that lasts `duration`.
pub fn jump_rate(clip_seconds: f64, duration: f64, movement: &Movement) -> f64 {
    // Gravity that is k times as strong on the way down makes the fall the square root of k times shorter.
    let fall_per_rise = match movement.jump_style {
        JumpStyle::Ballistic => movement.fall_gravity_scale.sqrt().recip(),
        JumpStyle::Timed => 1.0,
    };
    clip_seconds / 2.0 / (duration / (1.0 + fall_per_rise))
}

/// The rate for a climbing clip, which is taken to be made for the usual speed on a ladder. It stops when the
/// character does, and runs backward on the way down.
pub fn climb_rate(velocity: DVec3) -> f64 {
    const USUAL_SPEED: f64 = 2.5;
    (velocity.length() / USUAL_SPEED).min(3.0) * if velocity.y < 0.0 { -1.0 } else { 1.0 }
}

/// How far an action has played, and when it blends out.
#[derive(Clone, Copy, Debug)]
pub struct ActionClock {
    pub seconds: f64,
    length: f64,
}

impl ActionClock {
    /// A clip that loops has no `length`.
    pub fn new(length: Option<f64>) -> Self {
        Self { seconds: 0.0, length: length.unwrap_or(f64::INFINITY) }
    }

    /// Returns whether it should be blending out. That ends with the clip, unless it must first finish blending in.
    pub fn advance(&mut self, delta: f64, fade_seconds: f64) -> bool {
        let is_in = self.seconds > 0.0 && self.seconds >= fade_seconds;
        self.seconds += delta;
        is_in && self.seconds > self.length - fade_seconds
    }

    pub fn is_over(&self, fade_seconds: f64) -> bool {
        self.seconds >= self.length.max(fade_seconds) - 1e-6
    }
}
