//! The level's shapes, as the solver's.

use foothold_dynamics::{Convex, Pose, Solid};
use glam::{DAffine3, DMat3, DQuat, DVec3, Quat};

use crate::level::order::sort_by_key;
use crate::level::{Collider, Primitive, Round, Shape, is_usable_pose};

/// Axes within this cosine of square are not sheared, and scales within this share are equal.
const TOLERANCE: f64 = 1e-4;

/// The rotation of axes that have this `scale`.
pub(super) fn rotation_of(axes: &DMat3, scale: DVec3) -> Quat {
    let x = axes.x_axis / scale.x;
    let y = axes.y_axis.reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).normalize().as_quat()
}

/// The scale and rotation of a pose that is not sheared. A mirror is dropped, so the shape must be symmetric.
pub(super) fn square(pose: &DAffine3) -> Option<(DVec3, Quat)> {
    let [(x, width), (y, height), (z, depth)] = [0, 1, 2].map(|axis| pose.matrix3.col(axis).normalize_and_length());
    let scale = DVec3::new(width, height, depth);
    (DVec3::new(x.dot(y), y.dot(z), z.dot(x)).abs().max_element() < TOLERANCE)
        .then(|| (scale, rotation_of(&pose.matrix3, scale)))
}

/// `round`, measured from `origin`.
pub(super) fn round(round: &Round, origin: DVec3) -> (Convex, Pose) {
    let ([from, to], radius) = (round.ends, round.radius as f32);
    (
        Convex::round(((to - from) * 0.5).as_vec3(), radius),
        Pose::from_translation((from.midpoint(to) - origin).as_vec3()),
    )
}

fn convex(shape: &Shape, pose: &DAffine3) -> Option<(Convex, Pose)> {
    let placed = |convex, rotation| Some((convex, Pose::from_parts(pose.translation.as_vec3(), rotation)));
    match (square(pose), shape.as_cuboid(), shape.as_cylinder()) {
        (Some((scale, rotation)), Some(half), _) => return placed(Convex::cuboid((half * scale).as_vec3()), rotation),
        (Some((scale, rotation)), _, Some([radius, height])) if (scale.x / scale.z - 1.0).abs() < TOLERANCE => {
            return placed(Convex::cylinder((radius * scale.x) as f32, (height * scale.y * 0.5) as f32), rotation);
        }
        _ => {}
    }
    let (mut triangles, mut ball) = (Vec::new(), None);
    shape.primitives(pose, &shape.bounds_at(pose).grown(1.0), |part, primitive| match primitive {
        Primitive::Triangle(triangle) => triangles.push((part, triangle.corners.map(|corner| corner.as_vec3()))),
        Primitive::Round(it) => ball = Some(round(&it, DVec3::ZERO)),
        _ => {}
    });
    sort_by_key(&mut triangles, |triangle| triangle.0);
    let triangles: Vec<_> = triangles.into_iter().map(|triangle| triangle.1).collect();
    ball.or_else(|| Convex::hull(&triangles).map(|(hull, center)| (hull, Pose::from_translation(center))))
}

/// Those of `colliders` that are [solid](Shape::is_solid), at this scale.
pub(super) fn solid(colliders: &[Collider], scale: DVec3) -> Solid {
    let placed = colliders.iter().map(|it| (&it.shape, DAffine3::from_scale(scale) * it.offset));
    let usable = placed.filter(|(shape, pose)| shape.is_solid() && is_usable_pose(pose));
    let solid = Solid::new(usable.filter_map(|(shape, pose)| convex(shape, &pose)).collect());
    if solid.is_sound() { solid } else { Solid::new(Vec::new()) }
}
