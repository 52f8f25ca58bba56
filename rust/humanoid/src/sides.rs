//! Catches a rig whose left and right were named as its maker saw them, from in front.
//!
//! A rig's forward follows from its left, so such a body would run backward. Its feet and knees tell the truth.

use glam::DVec3;

use super::Bone::{self, *};
use super::rig::Posture;
use super::{BoneMap, Clip, Rig};

/// In leg lengths. Toes that are nearer than this to the ankle point nowhere.
const MIN_FOOT: f64 = 0.03;
/// In leg lengths. A knee that is nearer than this to the line of its leg is straight.
const MIN_BEND: f64 = 0.01;

/// Whether `rig` has its sides swapped. `walk` gives a clip of it that bends the knees, and is asked for only when the
/// rest pose cannot tell.
pub fn is_mirrored(rig: &Rig, walk: impl FnOnce() -> Option<Clip>) -> bool {
    let toes = (toes_ahead(rig, LeftFoot) + toes_ahead(rig, RightFoot)) / 2.0;
    if toes.abs() > MIN_FOOT {
        return toes < 0.0;
    }
    // A bird's knees bend backward, so they do not overrule names that face the usual way: +Z, or -Y where Z is up.
    if rig.forward().dot(DVec3::Z - DVec3::Y) > 0.5 {
        return false;
    }
    let at_rest = knees_ahead(&rig.rest_posture());
    if at_rest.abs() > MIN_BEND {
        return at_rest < 0.0;
    }
    walk().is_some_and(|clip| {
        let bend = |frame| knees_ahead(&rig.posture(&rig.skeleton().at_frame(&clip, frame)));
        (0..clip.frames).map(bend).sum::<f64>() < -MIN_BEND * clip.frames as f64
    })
}

/// `map` with its left and right exchanged.
pub fn swapped(map: &BoneMap) -> BoneMap {
    BoneMap::from_fn(|bone| {
        let (from, to) = if bone.name().starts_with("Left") { ("Left", "Right") } else { ("Right", "Left") };
        map[Bone::from_name(&bone.name().replace(from, to)).unwrap_or(bone)]
    })
}

/// How far the toes are ahead of the ankle. A foot with one child, of any name, ends there.
fn toes_ahead(rig: &Rig, foot: Bone) -> f64 {
    let Some(ankle) = rig.map()[foot] else { return 0.0 };
    let joints = rig.skeleton().joints();
    let children: Vec<_> = (0..joints.len()).filter(|&joint| joints[joint].parent == Some(ankle)).collect();
    let is_heel = |joint: usize| joints[joint].name.to_lowercase().contains("heel");
    let only_child = children.first().copied().filter(|&child| children.len() == 1 && !is_heel(child));
    let toes = rig.map()[if foot == LeftFoot { LeftToes } else { RightToes }].or(only_child);
    toes.map_or(0.0, |toes| rig.joint_at_rest(toes).z - rig.joint_at_rest(ankle).z)
}

/// How far the knees are ahead of the lines from hip to ankle, on average.
fn knees_ahead(posture: &Posture) -> f64 {
    let ahead = |leg: [Bone; 3]| {
        let [hip, knee, ankle] = leg.map(|bone| posture.positions[bone]);
        (knee - hip).reject_from(ankle - hip).dot(posture.turns[Hips] * DVec3::Z)
    };
    (ahead([LeftUpperLeg, LeftLowerLeg, LeftFoot]) + ahead([RightUpperLeg, RightLowerLeg, RightFoot])) / 2.0
}
