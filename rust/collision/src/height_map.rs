//! Grids of heights, which need no tree.

use glam::{DAffine3, DVec2, DVec3, Vec3, Vec3Swizzles};

use super::ShapeError;
use super::primitive::Primitive;
use super::triangle::Triangle;
use crate::Aabb;

#[derive(Debug)]
pub(super) struct HeightMap {
    width: usize,
    heights: Vec<f32>,
    pub bounds: Aabb,
}

impl HeightMap {
    pub fn new(width: usize, depth: usize, heights: Vec<f32>) -> Result<Self, ShapeError> {
        if width < 2 || depth < 2 || width.checked_mul(depth) != Some(heights.len()) {
            return Err(ShapeError::BadGrid);
        }
        let (low, high) = (heights.iter().filter(|height| height.is_finite()))
            .fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), &height| (low.min(height), high.max(height)));
        if low > high {
            return Err(ShapeError::Empty);
        }
        let half = DVec2::new((width - 1) as f64, (depth - 1) as f64) * 0.5;
        let bounds = Aabb::new((-half).extend(low.into()).xzy(), half.extend(high.into()).xzy());
        Ok(Self { width, heights, bounds })
    }

    pub fn primitives(&self, pose: &DAffine3, region: &Aabb, mut emit: impl FnMut(u32, Primitive)) {
        let local = region.transformed(&pose.inverse());
        let (origin, cells) = (self.bounds.min.xz(), self.bounds.size().xz());
        let first = (local.min.xz() - origin).floor().max(DVec2::ZERO);
        let past = ((local.max.xz() - origin).floor() + 1.0).min(cells);
        let point = |x: usize, z: usize| {
            Vec3::new(x as f32 + origin.x as f32, self.heights[z * self.width + x], z as f32 + origin.y as f32)
        };
        let place = Triangle::placer(pose, true);
        for z in first.y as usize..past.y as usize {
            for x in first.x as usize..past.x as usize {
                let (near, far) = (point(x + 1, z), point(x, z + 1));
                for (half, corners) in [[point(x, z), far, near], [near, far, point(x + 1, z + 1)]].iter().enumerate() {
                    let heights = DVec3::from(corners.map(|corner| f64::from(corner.y)));
                    let is_clear =
                        heights.max_element() < local.min.y - 1e-3 || heights.min_element() > local.max.y + 1e-3;
                    if !is_clear && let Some(triangle) = place(*corners) {
                        emit(((z * self.width + x) * 2 + half) as u32, Primitive::Triangle(triangle));
                    }
                }
            }
        }
    }
}
