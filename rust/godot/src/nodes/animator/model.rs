//! Finds the model that an animator drives, and which way it faces.

use godot::classes::{AnimationPlayer, BoneMap, Skeleton3D};
use godot::prelude::*;

use super::Facing;
use crate::bindings::convert::ToEngine;
use crate::nodes::character::PlatformerCharacter;
use crate::nodes::vrm::body::{Body, all_of};

/// Formats whose models face +Z.
const IMPORTED: [&str; 6] = ["glb", "gltf", "fbx", "blend", "dae", "vrm"];

pub struct Model {
    /// What the clips' track paths start from.
    pub root: Gd<Node>,
    pub player: Option<Gd<AnimationPlayer>>,
    pub skeleton: Option<(Gd<Skeleton3D>, Body)>,
}

impl Model {
    /// The model is `chosen`, or else the best of those under `scope`: one with a skeleton, then one with the most
    /// clips, so that neither a prop nor a player of squash effects is taken for it.
    pub fn find(
        scope: &Gd<Node>,
        chosen: Option<Gd<AnimationPlayer>>,
        fallback_root: Option<Gd<Node>>,
        bone_map: Option<&Gd<BoneMap>>,
    ) -> Option<Self> {
        let root_of = |player: &Gd<AnimationPlayer>| player.get_node_or_null(&player.get_root_node());
        let largest = |scope: &Gd<Node>| {
            let skeletons = own::<Skeleton3D>(scope).into_iter().rev();
            skeletons.max_by_key(|skeleton| (skeleton.is_visible_in_tree(), skeleton.get_bone_count()))
        };
        let skeleton = largest(&chosen.as_ref().and_then(root_of).unwrap_or_else(|| scope.clone()));
        let reaches_skeleton = |player: &Gd<AnimationPlayer>| {
            let holds = |root: &Gd<Node>, it: &Gd<Skeleton3D>| root.is_ancestor_of(it) || *root == it.clone().upcast();
            root_of(player).is_some_and(|root| skeleton.as_ref().is_none_or(|it| holds(&root, it)))
        };
        let players = own::<AnimationPlayer>(scope).into_iter().filter(reaches_skeleton);
        let player = chosen.or_else(|| players.rev().max_by_key(super::sources::poses_in));
        let holder = |skeleton: &Gd<Skeleton3D>| {
            let mut line = std::iter::successors(Some(skeleton.clone().upcast::<Node>()), |node| node.get_parent());
            let is_holder =
                |node: &Gd<Node>| !node.get_scene_file_path().is_empty() || node.get_parent().as_ref() == Some(scope);
            line.find(|node| node == scope || is_holder(node))
        };
        let root = player.as_ref().and_then(root_of).or(fallback_root).or_else(|| holder(skeleton.as_ref()?))?;
        let skeleton = skeleton.map(|node| (node.clone(), Body::read(&node, root.get_path_to(&node), bone_map)));
        Some(Self { root, player, skeleton })
    }

    pub fn body(&self) -> Option<&Body> {
        self.skeleton.as_ref().map(|(_, body)| body)
    }

    /// Turns the model round if it faces backward on `character`.
    pub fn face_forward(&self, character: &Gd<Node3D>, facing: Facing) {
        let skeleton = self.skeleton.as_ref().map(|(node, _)| node.clone().upcast());
        let on_character = |node: &Gd<Node>| character.is_ancestor_of(node);
        let pivot = Some(self.root.clone()).filter(on_character).or_else(|| {
            std::iter::successors(skeleton, |node: &Gd<Node>| node.get_parent()).take_while(on_character).last()
        });
        let Some(mut pivot) = pivot.and_then(|node| node.try_cast::<Node3D>().ok()) else { return };
        let extension = pivot.get_scene_file_path().get_extension().to_lower().to_string();
        let measured = self
            .skeleton
            .as_ref()
            .and_then(|(node, body)| Some(node.get_global_basis() * body.rig().ok()?.forward().to_engine()));
        let plus_z = pivot.get_global_basis().col_c();
        let forward = match facing {
            Facing::Auto => measured.or(IMPORTED.contains(&extension.as_str()).then_some(plus_z)),
            Facing::PlusZ => Some(plus_z),
            Facing::AsPlaced => None,
        };
        let back = character.get_global_basis().col_c().normalized_or_zero();
        if forward.is_some_and(|forward| forward.normalized_or_zero().dot(back) > 0.5) {
            pivot.rotate_y(std::f32::consts::PI);
        }
    }
}

/// The `T`s under `scope`, without those of another character or on their way out.
fn own<T: Inherits<Node>>(scope: &Gd<Node>) -> Vec<Gd<T>> {
    let foreign = |node: &Gd<T>| {
        let line = std::iter::successors(Some(node.clone().upcast::<Node>()), |node| node.get_parent());
        let mut line = line.take_while(|node| node != scope);
        line.any(|node| node.is_queued_for_deletion() || node.try_cast::<PlatformerCharacter>().is_ok())
    };
    all_of::<T>(scope).into_iter().filter(|node| !foreign(node)).collect()
}
