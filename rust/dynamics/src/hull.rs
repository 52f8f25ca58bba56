//! Convex polyhedra. Parry's own gives the first four corners of a face, on which a barrel does not stand.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::shape::PolygonalFeature;

use crate::mass::Moments;

/// Corners this near to a face's plane, as a share of the hull's size, are on the face.
const FLATNESS: f32 = 1e-3;
/// Triangles whose normals agree to this cosine are one face.
const SAME_FACE: f32 = 0.99995;

#[derive(Debug)]
pub(crate) struct Hull {
    /// From its centre of mass.
    corners: Vec<Vec3>,
    /// Each with its normal, and its corners counter-clockwise.
    faces: Vec<(Vec3, Vec<Vec3>)>,
    pub moments: Moments,
    pub radii: [f32; 2],
}

fn farthest<T>(items: &[T], along: impl Fn(&T) -> f32) -> usize {
    let best = |best: (usize, f32), (index, item)| if along(item) > best.1 { (index, along(item)) } else { best };
    items.iter().enumerate().fold((0, f32::MIN), best).0
}

impl Hull {
    /// Also returns its centre of mass. None if it is flat.
    pub fn new(triangles: &[[Vec3; 3]]) -> Option<(Self, Vec3)> {
        let moments =
            triangles.iter().copied().map(Moments::under).reduce(Moments::plus).filter(|it| it.volume > 0.0)?;
        let (mut corners, center) = (triangles.as_flattened().to_vec(), moments.center());
        let moments = moments.placed(&Pose::from_translation(-center));
        corners.iter_mut().for_each(|corner| *corner -= center);
        corners.sort_unstable_by_key(|corner| corner.to_array().map(f32::to_bits));
        corners.dedup();

        let outer = corners.iter().fold(0.0, |most, corner| corner.length().max(most));
        let (mut faces, mut inner) = (Vec::<(Vec3, Vec<Vec3>)>::new(), outer);
        for normal in triangles.iter().filter_map(|&[a, b, c]| (b - a).cross(c - a).try_normalize()) {
            if faces.iter().all(|face| face.0.dot(normal) < SAME_FACE) {
                let offset = corners[farthest(&corners, |it| it.dot(normal))].dot(normal);
                let on_face = corners.iter().copied().filter(|it| it.dot(normal) > offset - outer * FLATNESS);
                faces.push((normal, wound(on_face.collect(), normal)));
                inner = inner.min(offset);
            }
        }
        faces.retain(|face| face.1.len() >= 3);
        (inner > outer * FLATNESS && !faces.is_empty())
            .then_some((Self { corners, faces, moments, radii: [inner, outer] }, center))
    }

    pub fn farthest(&self, way: Vec3) -> Vec3 {
        self.corners[farthest(&self.corners, |corner| corner.dot(way))]
    }

    /// Up to four corners of the face that looks most along `way`: the foremost, and others evenly round it.
    pub fn face_toward(&self, way: Vec3, feature: &mut PolygonalFeature) {
        let corners = &self.faces[farthest(&self.faces, |face| face.0.dot(way))].1;
        let first = farthest(corners, |corner| corner.dot(way));
        feature.num_vertices = corners.len().min(4);
        for index in 0..feature.num_vertices {
            feature.vertices[index] = corners[(first + index * corners.len() / feature.num_vertices) % corners.len()];
        }
    }
}

fn wound(mut corners: Vec<Vec3>, normal: Vec3) -> Vec<Vec3> {
    let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
    let across = normal.any_orthonormal_vector();
    let angle =
        |corner: &Vec3| libm::atan2f((corner - middle).dot(normal.cross(across)), (corner - middle).dot(across));
    corners.sort_unstable_by(|a, b| angle(a).total_cmp(&angle(b)));
    corners
}
