//! Standing on a rigid body that is much lighter than the character.

use glam::DVec3;

use crate::level::{Bulk, Motion};
use crate::mover::CapsuleShape;

/// A solver lets a much heavier body press a light one into the ground and spit it out, the more so the smaller that
/// is. So a proxy has at most this many times the mass of a floor 1 m across, growing with the square of its size.
const MASS_RATIO_AT_1_M: f64 = 10.0;
/// The longest step, in seconds, for which that holds. What is pressed in grows with the square of a step.
const SHORT_STEP: f64 = 1.0 / 60.0;
/// The ratio that is safe at any size, and in a landing.
const SAFE_MASS_RATIO: f64 = 2.0;
/// A body that is lighter than the character and under this many of its radii across is litter.
const LITTER_RADII: f64 = 4.0;
/// How fast litter as wide as the character can change the velocity that it carries it at, in m/s². Less is under the
/// foot of narrower litter, which grips by its area.
const LITTER_GRIP: f64 = 10.0;

/// The most mass, in kg, that may stand on `floor`.
pub(super) fn max_load(floor: Bulk, is_landing: bool, seconds: f64) -> f64 {
    let scale = floor.size * (SHORT_STEP / seconds).min(1.0);
    let ratio = if is_landing { 0.0 } else { MASS_RATIO_AT_1_M * scale * scale };
    floor.mass * ratio.max(SAFE_MASS_RATIO)
}

pub(super) fn is_litter(floor: Bulk, mass: f64, radius: f64) -> bool {
    floor.mass < mass && floor.size < radius * LITTER_RADII
}

/// Litter rolls and tumbles far faster than it could take a character along, so the feet slip on it.
/// `floor_velocity` is what the last step carried them at.
#[inline]
pub(crate) fn slip(carry: &mut Motion, floor_velocity: DVec3, shape: &CapsuleShape, seconds: f64) {
    if let Some(floor) = carry.rigid.filter(|&floor| is_litter(floor, shape.mass, shape.radius)) {
        let width = (floor.size / (shape.radius * 2.0)).min(1.0);
        let gripped =
            (floor_velocity * seconds).move_towards(carry.shift, LITTER_GRIP * width * width * seconds * seconds);
        (carry.shift, carry.even_shift) = (gripped.with_y(carry.shift.y), gripped);
        carry.turn = 0.0;
    }
}
