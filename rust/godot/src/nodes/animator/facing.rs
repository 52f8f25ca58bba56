//! Which way a model faces, and turning it to the character's forward, -Z.

use godot::classes::ResourceLoader;
use godot::prelude::*;

use super::PlatformerAnimator;
use super::model::Model;
use crate::bindings::checked;
use crate::bindings::convert::ToEngine;
use crate::bindings::node_class::Property;
use crate::nodes::vrm::body::all_of;

/// Formats whose models face +Z.
const IMPORTED: [&str; 6] = ["glb", "gltf", "fbx", "blend", "dae", "vrm"];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Facing {
    #[default]
    Auto,
    PlusZ,
    AsPlaced,
}

impl Property<i64> for Facing {
    fn read(&self) -> i64 {
        *self as i64
    }

    fn write(&mut self, index: i64) {
        let choices = [Self::Auto, Self::PlusZ, Self::AsPlaced];
        *self = checked::choice::<PlatformerAnimator, _>("model_facing", &choices, index).unwrap_or(*self);
    }
}

/// Turns the model round if it faces backward on `character`.
pub fn face_forward(model: &Model, character: &Gd<Node3D>, facing: Facing) {
    let on_character = |from: Gd<Node>| {
        std::iter::successors(Some(from), |node| node.get_parent()).take_while(|node| character.is_ancestor_of(node))
    };
    let skeleton = model.skeleton.as_ref().map(|(node, _)| node.clone().upcast::<Node>());
    let imported = || {
        let start = skeleton.clone().unwrap_or_else(|| model.root.clone());
        let found = on_character(start).find(is_imported).and_then(|node| node.try_cast::<Node3D>().ok());
        // A scene of the game's own may hold the imported one, and a player that animates it.
        found.or_else(|| all_of::<Node3D>(&on_character(model.root.clone()).next()?).into_iter().find(is_imported))
    };
    let pivot = on_character(model.root.clone()).next().or_else(|| on_character(skeleton.clone()?).last());
    let Some(mut pivot) = pivot.and_then(|node| node.try_cast::<Node3D>().ok()) else { return };
    let measured = (model.skeleton.as_ref())
        .and_then(|(node, body)| Some(node.get_global_basis() * body.rig().ok()?.forward().to_engine()));
    let forward = match facing {
        Facing::Auto => measured.or_else(|| {
            let imported = imported()?;
            if imported.is_ancestor_of(&pivot) {
                pivot = imported.clone();
            }
            Some(imported.get_global_basis().col_c())
        }),
        Facing::PlusZ => Some(pivot.get_global_basis().col_c()),
        Facing::AsPlaced => None,
    };
    let back = character.get_global_basis().col_c().normalized_or_zero();
    if forward.is_some_and(|forward| forward.normalized_or_zero().dot(back) > 0.5) {
        pivot.rotate_y(std::f32::consts::PI);
    }
}

/// Whether a node is the root of an imported model, or of a scene that inherits one.
fn is_imported<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    let is_model = |path: &GString| IMPORTED.contains(&path.get_extension().to_lower().to_string().as_str());
    let path = node.upcast_ref().get_scene_file_path();
    let inherits_model = || {
        let scene = ResourceLoader::singleton().exists(&path).then(|| try_load::<PackedScene>(&path).ok()).flatten();
        std::iter::successors(scene, |scene| scene.get_state()?.get_node_instance(0)).any(|it| is_model(&it.get_path()))
    };
    !path.is_empty() && (is_model(&path) || inherits_model())
}
