//! The axes that a character moves in: its up is +Y there, whichever way that points in the world.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::Aabb;

/// Past this cosine two ups are so nearly opposite that the shortest arc between them could go any way round.
const FLIP_COSINE: f64 = -0.9;
/// The share of a vector's length that single precision may get wrong in any one of its parts.
const SINGLE_NOISE: f64 = 1e-6;

/// A rotation about the world's origin, so points and directions convert alike. The identity does no arithmetic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame(Option<DQuat>);

impl Frame {
    pub const IDENTITY: Self = Self(None);

    /// `rotation` takes the frame's axes to the world's.
    pub fn new(rotation: DQuat) -> Self {
        Self((rotation.xyz() != DVec3::ZERO).then(|| rotation.normalize()))
    }

    /// The world's axes, turned the shortest way to the unit vector `up`. Upside down, they are turned about Z.
    pub fn with_up(up: DVec3) -> Self {
        Self::IDENTITY.turned_to(up, DVec3::Z)
    }

    /// From two unit vectors that are square to each other.
    pub fn from_axes(up: DVec3, z: DVec3) -> Self {
        Self::new(DQuat::from_mat3(&DMat3::from_cols(up.cross(z), up, z)))
    }

    /// Turned the shortest way until its up is the unit vector `up`. A flip goes about its own horizontal `axis`.
    pub fn turned_to(&self, up: DVec3, axis: DVec3) -> Self {
        let (mut rotation, mut from) = (self.rotation(), self.up());
        if from.dot(up) < FLIP_COSINE {
            (rotation, from) = (rotation * DQuat::from_vec4(axis.extend(0.0)), -from);
        }
        Self::new(DQuat::from_vec4(from.cross(up).extend(1.0 + from.dot(up))) * rotation)
    }

    #[inline(always)]
    pub fn is_identity(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub fn rotation(&self) -> DQuat {
        self.0.unwrap_or(DQuat::IDENTITY)
    }

    #[inline]
    pub fn up(&self) -> DVec3 {
        self.to_world(DVec3::Y)
    }

    #[inline(always)]
    pub fn to_world(&self, local: DVec3) -> DVec3 {
        self.0.as_ref().map_or(local, |rotation| rotate(rotation, local))
    }

    #[inline(always)]
    pub fn to_local(&self, global: DVec3) -> DVec3 {
        self.0.as_ref().map_or(global, |rotation| rotate(&rotation.conjugate(), global))
    }

    /// [`to_local`](Self::to_local) for a vector that a game worked out in single precision. Each part that is within
    /// rounding of zero, or of that part of `usual`, becomes exactly that: a run along the floor must not lift off it.
    pub fn to_local_rounded(&self, global: DVec3, usual: DVec3) -> DVec3 {
        if self.is_identity() {
            return global;
        }
        let (local, noise) = (self.to_local(global), DVec3::splat(global.length().max(usual.length()) * SINGLE_NOISE));
        DVec3::select(
            (local - usual).abs().cmple(noise),
            usual,
            DVec3::select(local.abs().cmple(noise), DVec3::ZERO, local),
        )
    }

    /// The smallest box in the world round a box in this frame.
    #[inline(always)]
    pub fn bounds_to_world(&self, local: &Aabb) -> Aabb {
        self.0.as_ref().map_or(*local, |rotation| rotate_bounds(rotation, local))
    }

    #[inline(always)]
    pub fn pose_to_local(&self, global: &DAffine3) -> DAffine3 {
        self.0.as_ref().map_or(*global, |rotation| rotate_pose(&rotation.conjugate(), global))
    }

    /// Whether it is a rotation. Check one that came from outside.
    pub fn is_plausible(&self) -> bool {
        (self.rotation().length_squared() - 1.0).abs() < 1e-12
    }
}

// Out of line, so that code which runs in the identity frame stays as small as it would be with no frames.

#[inline(never)]
fn rotate(rotation: &DQuat, vector: DVec3) -> DVec3 {
    // This form leaves a vector along the axis exactly as it is.
    let across = rotation.xyz().cross(vector) * 2.0;
    vector + across * rotation.w + rotation.xyz().cross(across)
}

#[inline(never)]
fn rotate_bounds(rotation: &DQuat, bounds: &Aabb) -> Aabb {
    bounds.transformed(&DAffine3::from_quat(*rotation))
}

#[inline(never)]
fn rotate_pose(rotation: &DQuat, pose: &DAffine3) -> DAffine3 {
    let turn = DMat3::from_quat(*rotation);
    DAffine3::from_mat3_translation(turn * pose.matrix3, turn * pose.translation)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_turns_to_any_up_and_a_flip_keeps_its_axis() {
        let ups =
            [DVec3::X, DVec3::NEG_Y, DVec3::new(1e-9, -1.0, 0.0), DVec3::new(0.3, -0.95, 0.1), DVec3::ONE, DVec3::Y];
        for (from, to) in ups.into_iter().flat_map(|from| ups.map(|to| (from.normalize(), to.normalize()))) {
            let frame = Frame::with_up(from).turned_to(to, DVec3::X);
            assert!(frame.is_plausible() && frame.up().distance(to) < 1e-14, "{from} to {to}");
            assert!(frame.to_local(frame.to_world(DVec3::ONE)).distance(DVec3::ONE) < 1e-14);
        }
        assert!(Frame::with_up(DVec3::Y).is_identity());
        assert_eq!(Frame::IDENTITY.turned_to(DVec3::NEG_Y, DVec3::X).to_world(DVec3::X), DVec3::X);
    }

    #[test]
    fn single_precision_noise_is_taken_out() {
        let (frame, usual) = (Frame::with_up(DVec3::ONE.normalize()), DVec3::new(1.0, 2.0, 3.0));
        let given = |local: DVec3| frame.to_local_rounded(frame.to_world(local).as_vec3().as_dvec3(), usual);
        assert_eq!(given(usual), usual);
        assert_eq!(given(DVec3::new(5.0, 0.0, 3.0)).with_x(0.0), DVec3::Z * 3.0);
    }
}
