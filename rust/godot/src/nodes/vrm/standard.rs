//! The skeleton of Godot's humanoid profile. A `.vrma` is kept as a clip of it, as Godot keeps a retargeted import.

use foothold_humanoid::{Bone, BoneMap, Joint, Skeleton};
use godot::classes::{Animation, SkeletonProfileHumanoid};
use godot::prelude::*;

use super::body::{Body, local};

const PATH: &str = "%GeneralSkeleton";
/// The metadata that marks a clip read from a `.vrma`.
pub const VRMA_META: &str = "vrma";

/// The standard body with every bone.
pub fn body() -> Body {
    thread_local! {
        static SKELETON: Skeleton = read_profile();
    }
    with_bones(SKELETON.with(Skeleton::clone), |_| true)
}

/// The standard body without the fingers and face that `clip` leaves alone, if `clip` is a clip of it.
pub fn body_of(clip: &Gd<Animation>) -> Option<Body> {
    let body = body();
    let tracks = body.tracks(clip);
    clip.track_get_path(tracks.first()?.0).to_string().starts_with(PATH).then(|| {
        let moves = |bone: Bone| tracks.iter().any(|&(.., joint)| Some(joint) == body.map[bone]);
        with_bones(body.skeleton.clone(), |bone| !bone.is_detail() || moves(bone))
    })
}

fn with_bones(skeleton: Skeleton, wanted: impl Fn(Bone) -> bool) -> Body {
    let find = |bone: Bone| skeleton.joints().iter().position(|joint| joint.name == bone.name());
    let map = BoneMap::from_fn(|bone| find(bone).filter(|_| wanted(bone)));
    // Godot keeps positions as multiples of the height of the hips.
    let motion_scale = map[Bone::Hips].map_or(1.0, |hips| skeleton.joints()[hips].rest.translation.y);
    Body::new(skeleton, map, PATH.into(), motion_scale)
}

fn read_profile() -> Skeleton {
    let profile = SkeletonProfileHumanoid::new_gd();
    let joint = |index| Joint {
        name: profile.get_bone_name(index).to_string(),
        parent: usize::try_from(profile.find_bone(&profile.get_bone_parent(index))).ok(),
        rest: local(profile.get_reference_pose(index)),
    };
    Skeleton::new((0..profile.get_bone_size()).map(joint).collect())
}
