//! A skeleton known to be a humanoid: which way it stands and faces, and how large it is.

use glam::{DMat3, DQuat, DVec3};

use super::bone::PerBone;
use super::skeleton::Placed;
use super::{Bone, BoneMap, Skeleton};

const REQUIRED: [Bone; 11] = {
    use Bone::*;
    [
        Hips,
        LeftUpperLeg,
        LeftLowerLeg,
        LeftFoot,
        RightUpperLeg,
        RightLowerLeg,
        RightFoot,
        LeftUpperArm,
        LeftLowerArm,
        RightUpperArm,
        RightLowerArm,
    ]
};
/// Each leg's thigh, shin, foot and toes.
const LEGS: [[Bone; 4]; 2] = {
    use Bone::*;
    [[LeftUpperLeg, LeftLowerLeg, LeftFoot, LeftToes], [RightUpperLeg, RightLowerLeg, RightFoot, RightToes]]
};
/// The cosine of 20 degrees. A body this near to an axis stands or faces along it, and the rest is its posture.
const ON_AXIS: f64 = 0.94;
/// From the ankle to the ball of a foot that has no toes, in leg lengths.
const USUAL_TOES: DVec3 = DVec3::new(0.0, -0.06, 0.14);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RigError {
    #[error("it is not a humanoid: it has no {} bone", .0.join(", "))]
    Missing(Vec<&'static str>),
    #[error("one bone is both its {0} and its {1}")]
    Shared(&'static str, &'static str),
    #[error("its rest pose has no size: a bone has a zero or non-finite transform, or its legs are in one place")]
    Collapsed,
}

/// A humanoid. Its body space has +Y up, +Z forward and +X to its left, and a leg is 1 long.
#[derive(Clone, Debug)]
pub struct Rig {
    skeleton: Skeleton,
    map: BoneMap,
    rest: Vec<Placed>,
    /// From body space to the skeleton's.
    axes: DQuat,
    leg_length: f64,
    /// The heel and ball of each foot at rest, in body space.
    soles: [(Bone, DVec3); 4],
}

/// A humanoid's pose in body space.
pub(super) struct Posture {
    /// Each bone's turn away from its rest. A missing bone turns with its parent.
    pub turns: PerBone<DQuat>,
    pub positions: PerBone<DVec3>,
}

impl Posture {
    /// Midway between the hip joints. Unlike the hips bone, this is the same place on every body.
    pub fn seat(&self) -> DVec3 {
        self.positions[Bone::LeftUpperLeg].midpoint(self.positions[Bone::RightUpperLeg])
    }
}

impl Rig {
    pub fn new(skeleton: Skeleton, map: BoneMap) -> Result<Self, RigError> {
        let map = BoneMap::from_fn(|bone| map[bone].filter(|&joint| joint < skeleton.joints().len()));
        let missing: Vec<_> = REQUIRED.iter().filter(|&&bone| map[bone].is_none()).map(|bone| bone.name()).collect();
        if !missing.is_empty() {
            return Err(RigError::Missing(missing));
        }
        for (bone, joint) in map.pairs() {
            if let Some((other, _)) = map.pairs().find(|&(other, same)| same == joint && other != bone) {
                return Err(RigError::Shared(bone.name(), other.name()));
            }
        }
        let rest = skeleton.at_rest();
        let at = |bone: Bone| map[bone].map_or(DVec3::ZERO, |joint| rest[joint].position());
        let leg = |[thigh, shin, foot, _]: [Bone; 4]| at(thigh).distance(at(shin)) + at(shin).distance(at(foot));
        let leg_length = LEGS.map(leg).iter().sum::<f64>() / 2.0;
        let up =
            nearest_axis(at(Bone::LeftUpperArm) + at(Bone::RightUpperArm) - at(Bone::LeftFoot) - at(Bone::RightFoot));
        let left = nearest_axis((at(Bone::LeftUpperLeg) - at(Bone::RightUpperLeg)).reject_from(up));
        let left = left.reject_from(up).normalize();
        let sound = |(_, joint): (Bone, usize)| rest[joint].transform.inverse().is_finite();
        if !(left.is_finite() && leg_length.is_normal() && map.pairs().all(sound)) {
            return Err(RigError::Collapsed);
        }
        let axes = DQuat::from_mat3(&DMat3::from_cols(left, up, left.cross(up)));
        let in_body = |bone| axes.inverse() * at(bone) / leg_length;
        let [[a, b], [c, d]] = LEGS.map(|[_, _, foot, toes]| {
            let ball = if map[toes].is_some() { in_body(toes) } else { in_body(foot) + USUAL_TOES };
            [(foot, in_body(foot)), (foot, ball)]
        });
        Ok(Self { skeleton, map, rest, axes, leg_length, soles: [a, b, c, d] })
    }

    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    pub fn map(&self) -> &BoneMap {
        &self.map
    }

    /// The way it faces, in the skeleton's space.
    pub fn forward(&self) -> DVec3 {
        self.axes * DVec3::Z
    }

    /// From a vector in body space to the skeleton's space.
    pub(super) fn to_skeleton(&self, vector: DVec3) -> DVec3 {
        self.axes * vector * self.leg_length
    }

    pub(super) fn to_body(&self, vector: DVec3) -> DVec3 {
        self.axes.inverse() * vector / self.leg_length
    }

    pub(super) fn turn_to_skeleton(&self, turn: DQuat) -> DQuat {
        self.axes * turn * self.axes.inverse()
    }

    pub(super) fn rest_rotation(&self, joint: usize) -> DQuat {
        self.rest[joint].rotation
    }

    /// Where a bone that it has is at rest, in body space.
    pub(super) fn rest_position(&self, bone: Bone) -> Option<DVec3> {
        self.map[bone].map(|joint| self.joint_at_rest(joint))
    }

    pub(super) fn joint_at_rest(&self, joint: usize) -> DVec3 {
        self.to_body(self.rest[joint].position())
    }

    /// The nearest bone above this one that it has.
    pub(super) fn parent_of(&self, bone: Bone) -> Option<Bone> {
        bone.ancestors().find(|&parent| self.map[parent].is_some())
    }

    pub(super) fn rest_posture(&self) -> Posture {
        self.posture(&self.rest)
    }

    pub(super) fn posture(&self, placed: &[Placed]) -> Posture {
        let to_body = self.axes.inverse();
        let mut posture = Posture { turns: PerBone::default(), positions: PerBone::default() };
        for &bone in Bone::ALL {
            let parent = bone.parent().unwrap_or(bone);
            (posture.turns[bone], posture.positions[bone]) = match self.map[bone] {
                Some(joint) => (
                    to_body * placed[joint].rotation * self.rest[joint].rotation.inverse() * self.axes,
                    to_body * placed[joint].position() / self.leg_length,
                ),
                None => (posture.turns[parent], posture.positions[parent]),
            };
        }
        posture
    }

    /// The heel and ball of each foot, with y measured from the floor that they rest on.
    pub(super) fn soles(&self, posture: &Posture) -> [DVec3; 4] {
        std::array::from_fn(|index| {
            let ((foot, rest), (_, ankle)) = (self.soles[index], self.soles[index & !1]);
            posture.positions[foot] + posture.turns[foot] * (rest - ankle) - DVec3::Y * rest.y
        })
    }

    /// How far the lower foot is above the floor.
    pub(super) fn clearance(&self, posture: &Posture) -> f64 {
        self.soles(posture).iter().map(|sole| sole.y).fold(f64::INFINITY, f64::min)
    }
}

fn nearest_axis(vector: DVec3) -> DVec3 {
    let direction = vector.normalize();
    let axis = DVec3::AXES[direction.abs().max_position()] * direction.signum();
    if axis.dot(direction) > ON_AXIS { axis } else { direction }
}
