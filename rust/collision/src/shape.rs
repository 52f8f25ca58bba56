//! Collision shapes in their own space, and how each turns into pieces of the world.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3, Vec3, Vec3Swizzles};

use super::height_map::HeightMap;
use super::mesh::Mesh;
use super::primitive::{Block, Primitive, Round};
use crate::{Aabb, cuboid};

/// How far a cylinder's facets may lie inside its true side, in metres.
const CYLINDER_ERROR: f64 = 0.001;
/// Bounds on a cylinder's facets; the error above holds up to a radius of 50 m.
const CYLINDER_FACETS: (f64, f64) = (16.0, 512.0);
/// The sine of the tilt or shear below which a box counts as upright: the noise of a single-precision rotation.
const UPRIGHT_SINE: f64 = 1e-6;

/// Why a shape cannot be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    #[error("its size is zero, negative or not finite")]
    BadSize,
    #[error("it has no triangle with an area")]
    Empty,
    #[error("its heights do not fill a grid of at least 2 by 2")]
    BadGrid,
}

/// A collision shape. Clones share their geometry.
#[derive(Clone, Debug)]
pub struct Shape(Geometry);

#[derive(Clone, Debug)]
enum Geometry {
    Cuboid { half: DVec3 },
    Round { radius: f64, half_axis: f64 },
    HalfSpace { normal: DVec3, offset: f64 },
    Mesh(Arc<Mesh>),
    HeightMap(Arc<HeightMap>),
}

/// Meshes are equal only if they share their geometry.
impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        use Geometry::{Cuboid, HalfSpace, HeightMap, Mesh, Round};
        match (&self.0, &other.0) {
            (Cuboid { half: a }, Cuboid { half: b }) => a == b,
            (Round { radius: a, half_axis: c }, Round { radius: b, half_axis: d }) => (a, c) == (b, d),
            (HalfSpace { normal: a, offset: c }, HalfSpace { normal: b, offset: d }) => (a, c) == (b, d),
            (Mesh(a), Mesh(b)) => Arc::ptr_eq(a, b),
            (HeightMap(a), HeightMap(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

fn positive(sizes: &[f64]) -> Result<(), ShapeError> {
    sizes.iter().all(|size| size.is_finite() && *size > 0.0).then_some(()).ok_or(ShapeError::BadSize)
}

impl Shape {
    /// A box centred on the origin. One side may be zero, which makes a sheet.
    pub fn cuboid(half: DVec3) -> Result<Self, ShapeError> {
        positive(&[half.x * half.y + half.y * half.z + half.z * half.x])?;
        (half.min_element() >= 0.0).then_some(Self(Geometry::Cuboid { half })).ok_or(ShapeError::BadSize)
    }

    pub fn sphere(radius: f64) -> Result<Self, ShapeError> {
        Self::capsule(radius, radius * 2.0)
    }

    /// A capsule along Y; `height` runs from tip to tip.
    pub fn capsule(radius: f64, height: f64) -> Result<Self, ShapeError> {
        positive(&[radius, height])?;
        Ok(Self(Geometry::Round { radius, half_axis: (height * 0.5 - radius).max(0.0) }))
    }

    /// A cylinder along Y, as a prism within a millimetre of it.
    pub fn cylinder(radius: f64, height: f64) -> Result<Self, ShapeError> {
        positive(&[radius, height])?;
        let half_angle = (2.0 * CYLINDER_ERROR / radius).sqrt();
        let facets = (std::f64::consts::PI / half_angle).ceil().clamp(CYLINDER_FACETS.0, CYLINDER_FACETS.1);
        Ok(Self(Geometry::Mesh(Arc::new(Mesh::prism(radius, height, facets as usize)?))))
    }

    /// Everything behind the plane `normal · point = offset`.
    pub fn half_space(normal: DVec3, offset: f64) -> Result<Self, ShapeError> {
        let length = normal.length();
        positive(&[length, offset.abs() + 1.0])?;
        Ok(Self(Geometry::HalfSpace { normal: normal / length, offset: offset / length }))
    }

    /// The convex hull of `points`.
    pub fn hull(points: &[Vec3]) -> Result<Self, ShapeError> {
        Ok(Self(Geometry::Mesh(Arc::new(Mesh::hull(points)?))))
    }

    /// Triangles that wind counter-clockwise seen from their front. Those with no area are skipped.
    pub fn mesh(triangles: Vec<[Vec3; 3]>, two_sided: bool) -> Result<Self, ShapeError> {
        Ok(Self(Geometry::Mesh(Arc::new(Mesh::new(triangles, two_sided)?))))
    }

    /// A grid of heights one unit apart, centred on the origin, in rows along X. A height that is not finite is a hole.
    pub fn height_map(width: usize, depth: usize, heights: Vec<f32>) -> Result<Self, ShapeError> {
        Ok(Self(Geometry::HeightMap(Arc::new(HeightMap::new(width, depth, heights)?))))
    }

    /// How many triangles of a mesh were left out for having no area or a corner that is not finite.
    pub fn skipped_triangles(&self) -> usize {
        match &self.0 {
            Geometry::Mesh(mesh) => mesh.skipped,
            _ => 0,
        }
    }

    /// Half its size, if it is a box.
    pub fn as_cuboid(&self) -> Option<DVec3> {
        if let Geometry::Cuboid { half } = self.0 { Some(half) } else { None }
    }

    /// Its radius and height, if it is a cylinder.
    pub fn as_cylinder(&self) -> Option<[f64; 2]> {
        if let Geometry::Mesh(mesh) = &self.0 { mesh.cylinder } else { None }
    }

    /// Whether it is convex and has a volume that ends.
    pub fn is_solid(&self) -> bool {
        match &self.0 {
            Geometry::Cuboid { .. } | Geometry::Round { .. } => true,
            Geometry::Mesh(mesh) => mesh.solid,
            Geometry::HalfSpace { .. } | Geometry::HeightMap(_) => false,
        }
    }

    /// The shape's bounds in its own space.
    pub fn bounds(&self) -> Aabb {
        self.bounds_at(&DAffine3::IDENTITY)
    }

    /// The shape's bounds once `pose` has placed it.
    pub fn bounds_at(&self, pose: &DAffine3) -> Aabb {
        match &self.0 {
            Geometry::Cuboid { half } => Aabb::new(-*half, *half).transformed(pose),
            Geometry::Round { radius, half_axis } => Primitive::Round(placed_round(*radius, *half_axis, pose)).bounds(),
            Geometry::HalfSpace { .. } => Aabb::EVERYWHERE,
            Geometry::Mesh(mesh) => mesh.bounds.transformed(pose),
            Geometry::HeightMap(map) => map.bounds.transformed(pose),
        }
    }

    /// Gives `emit` at least each part that touches `region`, with a number that tells it from the others.
    pub fn primitives(&self, pose: &DAffine3, region: &Aabb, emit: impl FnMut(u32, Primitive)) {
        self.primitives_among(None, pose, region, emit);
    }

    /// The same, where `parts` may say that no others of a mesh touch it.
    pub(crate) fn primitives_among(
        &self,
        parts: Option<&[u32]>,
        pose: &DAffine3,
        region: &Aabb,
        mut emit: impl FnMut(u32, Primitive),
    ) {
        match &self.0 {
            Geometry::Cuboid { half } => match upright_block(*half, pose) {
                Some(block) => emit(0, Primitive::Block(block)),
                None => cuboid::primitives(*half, pose, region, emit),
            },
            Geometry::Round { radius, half_axis } => emit(0, Primitive::Round(placed_round(*radius, *half_axis, pose))),
            Geometry::HalfSpace { normal, offset } => {
                let point = pose.transform_point3(*normal * *offset);
                let normal = (pose.matrix3.inverse().transpose() * *normal).normalize();
                emit(0, Primitive::Plane { normal, offset: normal.dot(point) });
            }
            Geometry::Mesh(mesh) => mesh.primitives(parts, pose, region, emit),
            Geometry::HeightMap(map) => map.primitives(pose, region, emit),
        }
    }

    /// A quick test that is true only if `point` is inside it, and is so for most points inside a box or a ball.
    pub(crate) fn plainly_holds(&self, pose: &DAffine3, point: DVec3) -> bool {
        match &self.0 {
            Geometry::Cuboid { half } => pose.inverse().transform_point3(point).abs().cmplt(*half).all(),
            Geometry::Round { radius, .. } => {
                let DMat3 { x_axis, y_axis, z_axis } = pose.matrix3;
                let least = x_axis.length_squared().min(y_axis.length_squared()).min(z_axis.length_squared());
                point.distance_squared(pose.translation) < radius * radius * least
            }
            _ => false,
        }
    }

    /// The face of a convex mesh that the segment `ends` would leave it by soonest, if the segment is in it.
    pub fn nearest_exit(&self, pose: &DAffine3, ends: [DVec3; 2]) -> Option<Primitive> {
        match &self.0 {
            Geometry::Cuboid { half } => cuboid::nearest_exit(*half, pose, ends),
            Geometry::Mesh(mesh) => mesh.nearest_exit(pose, ends),
            _ => None,
        }
    }
}

fn placed_round(radius: f64, half_axis: f64, pose: &DAffine3) -> Round {
    let DMat3 { x_axis, y_axis, z_axis } = pose.matrix3;
    let scale = (x_axis.length() + y_axis.length() + z_axis.length()) / 3.0;
    let reach = y_axis.normalize() * half_axis * scale;
    Round { ends: [pose.translation - reach, pose.translation + reach], radius: radius * scale }
}

/// The box as a [`Block`], if one of its axes is vertical and the others are square to it and to each other.
fn upright_block(half: DVec3, pose: &DAffine3) -> Option<Block> {
    let axes = [pose.matrix3.x_axis, pose.matrix3.y_axis, pose.matrix3.z_axis];
    let lengths = axes.map(DVec3::length);
    let up = (0..3).find(|&i| axes[i].xz().abs().max_element() <= UPRIGHT_SINE * lengths[i])?;
    let (first, second) = ((up + 2) % 3, (up + 1) % 3);
    let (along, across) = (axes[first] / lengths[first], axes[second] / lengths[second]);
    (along.y.abs().max(across.y.abs()).max(along.dot(across).abs()) <= UPRIGHT_SINE).then(|| Block {
        center: pose.translation,
        half: DVec3::new(half[first] * lengths[first], half[up] * lengths[up], half[second] * lengths[second]),
        axis: along.xz(),
    })
}
