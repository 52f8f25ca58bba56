//! Fades from a pose that was on screen.
//!
//! Godot's state machine blends two states at most, so a change in mid-fade would either wait or jump. Instead the
//! machine cuts to the new state, and this fades into it from whatever blend was showing.

use godot::classes::Skeleton3D;
use godot::prelude::*;

pub struct Snapshot {
    skeleton: Option<Gd<Skeleton3D>>,
    bones: Vec<(Vector3, Quaternion)>,
    nodes: Vec<(Gd<Node3D>, Transform3D)>,
}

impl Snapshot {
    pub fn take(skeleton: Option<&Gd<Skeleton3D>>, nodes: &[Gd<Node3D>]) -> Self {
        let skeleton = skeleton.filter(|it| it.is_instance_valid()).cloned();
        let bones = skeleton.iter().flat_map(|it| {
            (0..it.get_bone_count()).map(|bone| (it.get_bone_pose_position(bone), it.get_bone_pose_rotation(bone)))
        });
        let nodes =
            nodes.iter().filter(|node| node.is_instance_valid()).map(|node| (node.clone(), node.get_transform()));
        Self { bones: bones.collect(), nodes: nodes.collect(), skeleton }
    }

    /// Shows the pose `progress` of the way from this one to what the tree has just written.
    pub fn blend(&mut self, progress: f32) {
        if let Some(skeleton) = self.skeleton.as_mut().filter(|it| it.is_instance_valid()) {
            for (bone, &(position, rotation)) in (0..skeleton.get_bone_count()).zip(&self.bones) {
                let (to_position, to_rotation) =
                    (skeleton.get_bone_pose_position(bone), skeleton.get_bone_pose_rotation(bone));
                if to_position != position {
                    skeleton.set_bone_pose_position(bone, position.lerp(to_position, progress));
                }
                if to_rotation != rotation {
                    skeleton
                        .set_bone_pose_rotation(bone, rotation.normalized().slerp(to_rotation.normalized(), progress));
                }
            }
        }
        for (node, from) in self.nodes.iter_mut().filter(|(node, _)| node.is_instance_valid()) {
            let blended = from.interpolate_with(&node.get_transform(), progress);
            // A part that is hidden by a zero scale has no rotation to blend.
            if blended.is_finite() {
                node.set_transform(blended);
            }
        }
    }
}
