//! The scale that Jolt really gives a shape, which is not always the one it was asked for.

use glam::{DAffine3, DMat3, DVec3};

/// Jolt's own tolerances: for calling two scales equal, and for calling a shear none.
const SAME_SCALE: f64 = 1e-4;
const NO_SHEAR: f64 = 1e-6;

/// The axes along which a shape must be scaled alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symmetry {
    None,
    AboutY,
    Full,
}

impl Symmetry {
    fn nearest_scale(self, scale: DVec3) -> DVec3 {
        let across = (scale.x + scale.z) * 0.5;
        match self {
            Self::None => scale,
            Self::AboutY => DVec3::new(across, scale.y, across),
            Self::Full => DVec3::splat(scale.element_sum() / 3.0),
        }
    }
}

/// Drops the shear, keeping the direction of X and the plane of X and Y. A mirroring stays in the rotation.
fn rotation_and_scale(basis: &DMat3) -> (DMat3, DVec3) {
    let x = basis.x_axis;
    let y = basis.y_axis.reject_from(x);
    let z = basis.z_axis.reject_from(x).reject_from(y);
    let scale = DVec3::new(x.length(), y.length(), z.length());
    (DMat3::from_cols(x / scale.x, y / scale.y, z / scale.z), scale)
}

fn diagonal(matrix: &DMat3) -> DVec3 {
    DVec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z)
}

/// `scale` along the axes of a shape that `turn` has turned, unless it would shear the shape.
fn turned_scale(scale: DVec3, turn: &DMat3) -> Option<DVec3> {
    let turned = turn.transpose() * DMat3::from_diagonal(scale) * *turn;
    let along = diagonal(&turned);
    turned.abs_diff_eq(DMat3::from_diagonal(along), NO_SHEAR).then_some(along)
}

/// Whether `basis` only turns, mirrors and scales evenly, as nearly all do.
fn is_even(basis: &DMat3) -> bool {
    let square = basis.transpose() * *basis;
    square.abs_diff_eq(DMat3::from_diagonal(DVec3::splat(square.x_axis.x)), square.x_axis.x * 1e-5)
}

/// Where Jolt puts a shape within its body.
pub fn shape_offset(offset: DAffine3, symmetry: Symmetry) -> DAffine3 {
    if is_even(&offset.matrix3) {
        return offset;
    }
    let (rotation, scale) = rotation_and_scale(&offset.matrix3);
    DAffine3 { matrix3: rotation * DMat3::from_diagonal(symmetry.nearest_scale(scale)), ..offset }
}

/// Where Jolt puts a body that has these shapes: a scale that one of them cannot take is evened out for all.
pub fn body_pose(pose: DAffine3, shapes: impl Iterator<Item = (DMat3, Symmetry)> + Clone) -> DAffine3 {
    if is_even(&pose.matrix3) {
        return pose;
    }
    let (rotation, asked) = rotation_and_scale(&pose.matrix3);
    let alone = shapes.clone().nth(1).is_none();
    let allowed = shapes.into_iter().try_fold(asked, |_, (basis, symmetry)| {
        let turn = rotation_and_scale(&basis).0;
        let along = turned_scale(asked, &turn)?;
        let nearest = symmetry.nearest_scale(along);
        match nearest.abs_diff_eq(along, SAME_SCALE) {
            true => Some(asked),
            false => alone.then(|| diagonal(&(turn * DMat3::from_diagonal(nearest) * turn.transpose()))),
        }
    });
    let scale = allowed.unwrap_or(Symmetry::Full.nearest_scale(asked));
    DAffine3 { matrix3: rotation * DMat3::from_diagonal(scale), ..pose }
}
