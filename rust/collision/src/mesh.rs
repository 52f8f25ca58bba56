//! Triangle meshes and convex hulls.

use glam::{DAffine3, DVec3, Vec3};

use super::primitive::Primitive;
use super::triangle::Triangle;
use super::triangle_tree::TriangleTree;
use super::{ShapeError, hull};
use crate::{Aabb, Owner};

/// The number of the part that is a convex mesh's inside.
pub(super) const INTERIOR: u32 = u32::MAX;

impl Owner {
    /// Whether `other` is the same piece, or a face of the convex mesh whose inside this is.
    #[inline]
    pub fn includes(self, other: Self) -> bool {
        match (self, other) {
            (Self::Collider { leaf, part: INTERIOR }, Self::Collider { leaf: other, .. }) => leaf == other,
            _ => self == other,
        }
    }
}

#[derive(Debug)]
pub(super) struct Mesh {
    triangles: Vec<[Vec3; 3]>,
    two_sided: bool,
    /// Convex and closed, so it has an inside.
    pub solid: bool,
    /// The radius and height of the cylinder that it stands for.
    pub cylinder: Option<[f64; 2]>,
    pub bounds: Aabb,
    pub skipped: usize,
    tree: TriangleTree,
}

impl Mesh {
    pub fn new(mut triangles: Vec<[Vec3; 3]>, two_sided: bool) -> Result<Self, ShapeError> {
        let given = triangles.len();
        let mut bounds = Aabb::EMPTY;
        triangles.retain(|corners| {
            let corners = corners.map(|corner| corner.as_dvec3());
            Triangle::new(corners, false).inspect(|_| bounds = bounds.union(&Aabb::around(corners))).is_some()
        });
        if triangles.is_empty() {
            return Err(ShapeError::Empty);
        }
        let tree = TriangleTree::new(triangles.len());
        Ok(Self { skipped: given - triangles.len(), triangles, two_sided, solid: false, cylinder: None, bounds, tree })
    }

    pub fn hull(points: &[Vec3]) -> Result<Self, ShapeError> {
        if !points.iter().all(|point| point.is_finite()) {
            return Err(ShapeError::BadSize);
        }
        Self::convex(hull::triangles(points))
    }

    /// An upright prism with `facets` sides.
    pub fn prism(radius: f64, height: f64, facets: usize) -> Result<Self, ShapeError> {
        let rim = |index: usize, side: f64| {
            let (sin, cos) = libm::sincos(std::f64::consts::TAU * (index % facets) as f64 / facets as f64);
            DVec3::new(sin * radius, side * height * 0.5, cos * radius).as_vec3()
        };
        let mut triangles = Vec::with_capacity(facets * 4);
        for i in 0..facets {
            triangles.push([rim(i, -1.0), rim(i + 1, -1.0), rim(i + 1, 1.0)]);
            triangles.push([rim(i, -1.0), rim(i + 1, 1.0), rim(i, 1.0)]);
        }
        // Halving the arc, where a fan would not, leaves only a few triangles near any point of a cap.
        let mut arcs = vec![(0, facets / 2), (facets / 2, facets)];
        while let Some((from, to)) = arcs.pop() {
            let middle = (from + to) / 2;
            if middle > from {
                triangles.push([rim(from, 1.0), rim(middle, 1.0), rim(to, 1.0)]);
                triangles.push([rim(to, -1.0), rim(middle, -1.0), rim(from, -1.0)]);
                arcs.extend([(from, middle), (middle, to)]);
            }
        }
        Ok(Self { cylinder: Some([radius, height]), ..Self::convex(triangles)? })
    }

    fn convex(triangles: Vec<[Vec3; 3]>) -> Result<Self, ShapeError> {
        let mesh = Self::new(triangles, false)?;
        let center = mesh.bounds.center();
        let volume: f64 = (mesh.triangles.iter())
            .map(|corners| corners.map(|corner| corner.as_dvec3() - center))
            .map(|[a, b, c]| a.dot(b.cross(c)) / 6.0)
            .sum();
        let solid = volume > 1e-6 * mesh.bounds.size().length_squared();
        Ok(Self { solid, two_sided: !solid, skipped: 0, ..mesh })
    }

    #[inline]
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles
    }

    pub fn primitives(
        &self,
        parts: Option<&[u32]>,
        pose: &DAffine3,
        region: &Aabb,
        mut emit: impl FnMut(u32, Primitive),
    ) {
        let place = Triangle::placer(pose, self.two_sided);
        let mut visit = |index: u32| {
            if let Some(triangle) = place(self.triangles[index as usize]) {
                emit(index, Primitive::Triangle(triangle));
            }
        };
        match parts {
            Some(parts) => parts.iter().filter(|&&part| part != INTERIOR).for_each(|&part| visit(part)),
            None => self.tree.visit(&self.triangles, &region.transformed(&pose.inverse()).for_tree(), &mut visit),
        }
        if self.solid {
            emit(INTERIOR, Primitive::Interior(self.bounds.transformed(pose)));
        }
    }

    /// Whether a face plainly has both `ends` outside it. Most segments are told so, with no face placed in the world.
    fn is_clear_of(&self, pose: &DAffine3, ends: [DVec3; 2]) -> bool {
        // Neighbouring faces give much the same answer, so a few from all round go first.
        let samples = self.triangles.iter().step_by(self.triangles.len() / 16 + 1);
        let to_local = pose.inverse();
        let ends = ends.map(|end| to_local.transform_point3(end));
        samples.chain(&self.triangles).any(|corners| {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3());
            let normal = (b - a).cross(c - a);
            let height = normal.dot(ends[0] - a).min(normal.dot(ends[1] - a));
            height > 0.0 && height * height > normal.length_squared() * 1e-8
        })
    }

    pub fn nearest_exit(&self, pose: &DAffine3, ends: [DVec3; 2]) -> Option<Primitive> {
        if self.is_clear_of(pose, ends) {
            return None;
        }
        let (mut enters, mut leaves) = (0.0f64, 1.0f64);
        let mut nearest = (f64::NEG_INFINITY, None);
        for face in self.triangles.iter().copied().filter_map(Triangle::placer(pose, false)) {
            let offset = face.normal.dot(face.corners[0]);
            let [first, second] = ends.map(|end| face.normal.dot(end) - offset);
            match (first > 0.0, second > 0.0) {
                (true, true) => return None,
                (true, false) => enters = enters.max(first / (first - second)),
                (false, true) => leaves = leaves.min(first / (first - second)),
                (false, false) => {}
            }
            if first.min(second) > nearest.0 {
                nearest = (first.min(second), Some(Primitive::Plane { normal: face.normal, offset }));
            }
        }
        nearest.1.filter(|_| enters <= leaves)
    }
}
