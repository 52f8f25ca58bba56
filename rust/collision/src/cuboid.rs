//! A box that is not upright, as the twelve triangles of a placed cube. On a planet every box is one, and is gathered
//! in every step, so its faces are found with no tree.

use std::sync::LazyLock;

use glam::{DAffine3, DVec3, Vec3};

use crate::mesh::{INTERIOR, Mesh};
use crate::{Aabb, Primitive, Triangle};

/// Far more than rounding, as a share of a half side.
const SLACK: f64 = 1e-6;
const BOUNDS: Aabb = Aabb { min: DVec3::NEG_ONE, max: DVec3::ONE };

struct Cube {
    mesh: Mesh,
    /// For each triangle, the bit of its side: those of -X, -Y and -Z, and then of +X, +Y and +Z.
    sides: Vec<u32>,
}

static CUBE: LazyLock<Cube> = LazyLock::new(|| {
    let side = |corner: u8, bit: u8| if corner & bit == 0 { -1.0 } else { 1.0 };
    let corners: Vec<_> = (0..8).map(|i| Vec3::new(side(i, 1), side(i, 2), side(i, 4))).collect();
    let mesh = Mesh::hull(&corners).expect("a cube has a hull");
    let sides = mesh.triangles().iter().map(|&[a, b, c]| ((a + b + c) / 3.0).as_dvec3());
    Cube { sides: sides.map(|middle| sides_reached(&Aabb::new(middle, middle))).collect(), mesh }
});

#[inline]
fn sides_reached(region: &Aabb) -> u32 {
    let near = DVec3::splat(1.0 - SLACK);
    region.min.cmple(-near).bitmask() | region.max.cmpge(near).bitmask() << 3
}

#[inline]
fn cube_pose(half: DVec3, pose: &DAffine3) -> DAffine3 {
    // A sheet needs some thickness for its pose to have an inverse.
    *pose * DAffine3::from_scale(half.max(DVec3::splat(1e-5)))
}

pub(super) fn primitives(half: DVec3, pose: &DAffine3, region: &Aabb, mut emit: impl FnMut(u32, Primitive)) {
    let pose = cube_pose(half, pose);
    let local = region.transformed(&pose.inverse());
    if !local.intersects(&BOUNDS.grown(SLACK)) {
        return;
    }
    let (cube, reached, place) = (&*CUBE, sides_reached(&local), Triangle::placer(&pose, false));
    for ((corners, side), part) in cube.mesh.triangles().iter().zip(&cube.sides).zip(0..) {
        if side & reached != 0
            && let Some(triangle) = place(*corners)
        {
            emit(part, Primitive::Triangle(triangle));
        }
    }
    emit(INTERIOR, Primitive::Interior(BOUNDS.transformed(&pose)));
}

pub(super) fn nearest_exit(half: DVec3, pose: &DAffine3, ends: [DVec3; 2]) -> Option<Primitive> {
    let pose = cube_pose(half, pose);
    let to_local = pose.inverse();
    let is_near = Aabb::around(ends.map(|end| to_local.transform_point3(end))).intersects(&BOUNDS.grown(SLACK));
    is_near.then(|| CUBE.mesh.nearest_exit(&pose, ends))?
}
