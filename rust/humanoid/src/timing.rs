//! How fast to play a clip so that it keeps up with the character.

use foothold_sim::{JumpStyle, Movement};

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
