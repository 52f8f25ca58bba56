//! The capsule's size and what it can walk on.

use glam::DVec3;

use super::tolerances::{
    Detail, HEIGHT_SLACK, LEDGE_HOLD, LIGHT_SHARE, MAX_STRIDES, MIN_STEP, SLOPE_SLACK_DEGREES, STRIDE_RADII,
};
use crate::level::{BodyKind, MIN_UPWARD, Segment};
use crate::{CapsuleSettings, Plane};

/// A [`CapsuleSettings`], in the terms that the mover works in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CapsuleShape {
    pub radius: f64,
    pub height: f64,
    /// In kg.
    pub mass: f64,
    pub step: f64,
    pub side_locked: bool,
    pub(super) slope_cosine: f64,
    pub(super) slope_tangent: f64,
}

impl CapsuleShape {
    pub fn new(capsule: &CapsuleSettings) -> Self {
        let (sine, cosine) = libm::sincos((capsule.max_slope_degrees + SLOPE_SLACK_DEGREES).to_radians());
        Self {
            radius: capsule.radius,
            height: capsule.height.max(capsule.radius * 2.0),
            step: capsule.step_height.max(MIN_STEP.at(capsule.radius)) + HEIGHT_SLACK,
            side_locked: capsule.plane == Plane::Side,
            mass: capsule.mass,
            slope_cosine: cosine,
            slope_tangent: sine / cosine,
        }
    }

    /// The same at another size.
    pub fn resized(&self, radius: f64, height: f64) -> Self {
        Self { radius, height: height.max(radius * 2.0), ..*self }
    }

    /// The same with no plane.
    pub fn unlocked(&self) -> Self {
        Self { side_locked: false, ..*self }
    }

    /// Whether this is a rigid body too light to push it.
    #[inline]
    pub(super) fn outweighs(&self, kind: BodyKind) -> bool {
        kind.mass().is_some_and(|mass| mass < self.mass * LIGHT_SHARE)
    }

    #[inline]
    pub(super) fn center(&self, feet: DVec3) -> DVec3 {
        feet.with_y(feet.y + self.height * 0.5)
    }

    /// The most that a ledge holds the feet above where the round foot would rest on its edge.
    #[inline]
    pub(super) fn ledge_hold(&self) -> f64 {
        self.step.max(LEDGE_HOLD)
    }

    /// `length` for a capsule of this size, in metres.
    #[inline]
    pub(super) fn scaled(&self, length: Detail) -> f64 {
        length.at(self.radius)
    }

    /// `vector` without the part that the side plane forbids.
    #[inline]
    pub fn flatten(&self, vector: DVec3) -> DVec3 {
        if self.side_locked { vector.with_z(0.0) } else { vector }
    }

    #[inline]
    pub fn is_walkable(&self, normal: DVec3) -> bool {
        normal.y >= self.slope_cosine
            || self.side_locked && normal.y > MIN_UPWARD && normal.x.abs() <= normal.y * self.slope_tangent
    }

    #[inline]
    pub fn segment(&self, feet: DVec3) -> Segment {
        Segment { bottom: feet.with_y(feet.y + self.radius), length: self.height - self.radius * 2.0 }
    }

    #[inline]
    pub(super) fn stride(&self) -> f64 {
        self.radius * STRIDE_RADII
    }

    /// How many strides `distance` takes, and the share of it in each.
    #[inline]
    pub(super) fn strides(&self, distance: f64) -> (u32, f64) {
        if distance <= self.stride() {
            return (1, 1.0);
        }
        let count = (distance / self.stride()).ceil();
        (count.min(MAX_STRIDES) as u32, 1.0 / count)
    }
}
