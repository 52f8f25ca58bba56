//! What an animator must know of its model to tell that nobody would miss its animation.

use foothold_camera::sight::Sphere;
use godot::classes::{GeometryInstance3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;

use super::model::Model;
use crate::bindings::convert::{ToEngine, ToSim};
use crate::nodes::vrm::body::all_of;

/// How many times its radius at rest a model may reach in any pose.
const POSE_ROOM: f32 = 1.5;

pub struct Outline {
    pub skeleton: Gd<Skeleton3D>,
    pub world: InstanceId,
    /// How many children the skeleton had when it was measured.
    children: i32,
    /// In the skeleton's space.
    centre: Vector3,
    radius: f32,
    /// Whether it has a rag doll, a spring or another modifier, or a second skeleton.
    is_complex: bool,
    updated_signal: StringName,
}

impl Outline {
    pub fn of(model: &Model) -> Option<Self> {
        let (skeleton, _) = model.skeleton.as_ref().filter(|(it, _)| it.is_instance_valid() && it.is_inside_tree())?;
        let to_skeleton = skeleton.get_global_transform().to_sim().inverse();
        let meshes = all_of::<GeometryInstance3D>(&model.root).into_iter().flat_map(|mesh| {
            let bounds = mesh.get_global_transform() * mesh.get_aabb();
            (0..8).map(move |corner| to_skeleton.transform_point3(bounds.get_corner(corner).to_sim()))
        });
        let bones = (0..skeleton.get_bone_count()).map(|bone| skeleton.get_bone_global_rest(bone).origin.to_sim());
        let bounds = foothold_sim::Aabb::around(meshes.chain(bones));
        let takes_part = |it: Gd<Node>| it.is_class("SkeletonModifier3D") || it.is_class("PhysicalBone3D");
        Some(Self {
            skeleton: skeleton.clone(),
            world: skeleton.get_world_3d()?.instance_id(),
            children: skeleton.get_child_count(),
            centre: bounds.center().to_engine(),
            radius: bounds.size().length() as f32 / 2.0 * POSE_ROOM,
            is_complex: skeleton.get_children().iter_shared().any(takes_part)
                || all_of::<Skeleton3D>(&model.root).len() > 1,
            updated_signal: "skeleton_updated".into(),
        })
        .filter(|outline| outline.centre.is_finite() && outline.radius.is_finite())
    }

    pub fn is_in_place(&self) -> bool {
        self.skeleton.is_instance_valid() && self.skeleton.is_inside_tree()
    }

    pub fn is_current(&self) -> bool {
        self.is_in_place() && self.skeleton.get_child_count() == self.children
    }

    /// Whether something follows the bones. A `BoneAttachment3D` listens for this signal, wherever it is in the tree.
    pub fn is_relied_on(&self) -> bool {
        self.is_complex || self.skeleton.has_connections(&self.updated_signal)
    }

    /// Whether anything hears of each pose, but for the idle rag doll that Godot gives every skeleton.
    pub fn has_listeners(&self) -> bool {
        self.skeleton.get_signal_connection_list("pose_updated").iter_shared().any(|connection| {
            let listener = connection.get("callable").and_then(|it| it.try_to::<Callable>().ok()?.object());
            listener.is_none_or(|it| it.try_cast::<SkeletonModifier3D>().is_err())
        })
    }

    /// Where it is in any pose, when it is drawn up to `lag` metres from its node.
    pub fn bounds(&self, lag: f64) -> Sphere {
        let pose = self.skeleton.get_global_transform();
        let scale = pose.basis.to_cols().into_iter().map(Vector3::length).fold(0.0, f32::max);
        Sphere { centre: (pose * self.centre).to_sim(), radius: f64::from(self.radius * scale) + lag }
    }
}
