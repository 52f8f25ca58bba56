//! Plays one humanoid's clip on another.
//!
//! Bones copy their turn in body space, so local axes, extra joints and missing bones make no difference. Limbs are
//! first swung to point as the source's do at rest, so neither does an A-pose. The hips then go wherever leaves the
//! feet as far from the floor as the source's are, in leg lengths.

use glam::{DQuat, DVec3};

use super::bone::PerBone;
use super::rig::Posture;
use super::{Bone, Clip, Rig};

/// Turns a clip of `source` into one of `target`.
pub fn retarget(source: &Rig, clip: &Clip, target: &Rig) -> Clip {
    let skeleton = target.skeleton();
    let swings = swings(source, target);
    let (source_rest, target_rest) = (source.rest_posture(), target.rest_posture());
    let mut roles = vec![None; skeleton.joints().len()];
    for (bone, joint) in target.map().pairs() {
        // Rigify's limbs and an IK rig's feet do not hang from the bone above them, so they must be carried too.
        let above = target.parent_of(bone).and_then(|parent| target.map()[parent]);
        let carried = above.is_none_or(|above| !skeleton.is_under(joint, above));
        if carried || !bone.is_detail() || source.map()[bone].is_some() {
            roles[joint] = Some((bone, carried));
        }
    }
    let parents = PerBone::from_fn(|bone| target.parent_of(bone));

    let mut result = Clip::new(skeleton, clip.seconds, clip.frames);
    for frame in 0..clip.frames {
        let from = source.posture(&source.skeleton().at_frame(clip, frame));
        let turns = PerBone::from_fn(|bone| from.turns[bone] * swings[bone]);
        let mut to = Posture { turns, positions: PerBone::default() };
        for &bone in Bone::ALL {
            if let Some(parent) = parents[bone] {
                let offset = target_rest.positions[bone] - target_rest.positions[parent];
                to.positions[bone] = to.positions[parent] + turns[parent] * offset;
            }
        }
        let mut hips = target_rest.seat() + from.seat() - source_rest.seat() - to.seat();
        hips.y = source.clearance(&from) - target.clearance(&to);

        skeleton.place(|joint, parent| {
            let mut local = skeleton.joints()[joint].rest;
            if let Some((bone, carried)) = roles[joint] {
                let track = &mut result.tracks[joint];
                let rotation = target.turn_to_skeleton(turns[bone]) * target.rest_rotation(joint);
                local.rotation = (parent.rotation.inverse() * rotation).normalize();
                track.rotations.push(local.rotation);
                if carried {
                    let position = target.to_skeleton(hips + to.positions[bone]);
                    local.translation = parent.transform.inverse().transform_point3(position);
                    track.translations.push(local.translation);
                }
            }
            local
        });
    }
    result
}

/// The turns that bring `target` from its rest pose into `source`'s.
fn swings(source: &Rig, target: &Rig) -> PerBone<DQuat> {
    let mut swings = PerBone::<DQuat>::default();
    for &bone in Bone::ALL {
        // Both bodies' soles are flat at rest, however their legs are spread.
        let Some(parent) = bone.parent().filter(|_| !matches!(bone, Bone::LeftFoot | Bone::RightFoot)) else {
            continue;
        };
        swings[bone] = match (direction(target, bone), direction(source, bone)) {
            (Some(from), Some(to)) => DQuat::from_rotation_arc(swings[parent] * from, to) * swings[parent],
            _ => swings[parent],
        };
    }
    swings
}

fn direction(rig: &Rig, bone: Bone) -> Option<DVec3> {
    (rig.rest_position(bone.aim()?)? - rig.rest_position(bone)?).try_normalize()
}
