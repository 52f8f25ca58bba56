//! Axis-aligned boxes, in the simulation's precision.

use glam::{DAffine3, DVec3};
use rapier3d::parry::bounding_volume::Aabb as TreeAabb;
use serde::{Deserialize, Serialize};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

#[inline(always)]
fn is_below(low: DVec3, high: DVec3) -> bool {
    (low.x <= high.x) & (low.y <= high.y) & (low.z <= high.z)
}

impl Aabb {
    /// Holds nothing, and leaves any box as it is in a union.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
    /// Far larger than any level, yet finite in single precision.
    pub const EVERYWHERE: Self = Self { min: DVec3::splat(-1e9), max: DVec3::splat(1e9) };

    #[inline]
    pub fn new(min: DVec3, max: DVec3) -> Self {
        Self { min, max }
    }

    /// The smallest box round `points`.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(&Self::new(point, point)))
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    /// All that the box covers while it moves by `motion`.
    #[inline]
    pub fn swept(&self, motion: DVec3) -> Self {
        self.union(&Self::new(self.min + motion, self.max + motion))
    }

    #[inline(always)]
    pub fn intersects(&self, other: &Self) -> bool {
        is_below(self.min, other.max) & is_below(other.min, self.max)
    }

    #[inline(always)]
    pub fn contains(&self, other: &Self) -> bool {
        is_below(self.min, other.min) & is_below(other.max, self.max)
    }

    #[inline]
    pub fn contains_point(&self, point: DVec3) -> bool {
        self.contains(&Self::new(point, point))
    }

    #[inline]
    pub fn center(&self) -> DVec3 {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// The smallest box round this one once `pose` has placed it.
    #[inline]
    pub fn transformed(&self, pose: &DAffine3) -> Self {
        let center = pose.transform_point3(self.center());
        let half = pose.matrix3.abs() * (self.size() * 0.5);
        Self::new(center - half, center + half)
    }

    /// Rounded outward, so that a tree never misses what the exact box touches.
    #[inline]
    pub fn for_tree(&self) -> TreeAabb {
        let [min, max] = [self.min, self.max].map(|corner| corner.max(Self::EVERYWHERE.min).min(Self::EVERYWHERE.max));
        let rounding = |corner: DVec3| (corner.abs() + 1e-9) * f64::from(f32::EPSILON);
        TreeAabb::new((min - rounding(min)).as_vec3(), (max + rounding(max)).as_vec3())
    }
}
