//! The mistakes that people make with a parallax layer.

use foothold_camera::parallax::ParallaxSettings;
use godot::builtin::math::ApproxEq;
use godot::classes::{CollisionObject3D, CsgShape3D};
use godot::prelude::*;

use crate::nodes::camera::SideCamera;

/// Every node under `node`, but for hidden internal ones.
pub fn descendants(node: &Node) -> Vec<Gd<Node>> {
    let mut found: Vec<_> = node.get_children().iter_shared().collect();
    let mut next = 0;
    while let Some(children) = found.get(next).map(|node| node.get_children()) {
        found.extend(children.iter_shared());
        next += 1;
    }
    found
}

fn is_collider(node: &Gd<Node>) -> bool {
    match_class! { node.clone(),
        _ @ CollisionObject3D => true,
        shape @ CsgShape3D => shape.is_using_collision(),
        _ => false,
    }
}

/// The grid of the first pixel-perfect camera in the scene that is being edited.
pub fn edited_texel_grid(layer: &Node3D) -> Option<f64> {
    let scene = layer.is_inside_tree().then(|| layer.get_tree().get_edited_scene_root())??;
    descendants(&scene).into_iter().find_map(|node| node.try_cast::<SideCamera>().ok()?.bind().texel_grid())
}

/// A layer that `is_turned` with its camera goes by its parent's axes.
pub fn warnings(
    layer: &Node3D,
    settings: &ParallaxSettings,
    texels_per_meter: Option<f64>,
    is_turned: bool,
) -> Vec<String> {
    let collider = descendants(layer).into_iter().find(is_collider).map(|collider| {
        format!(
            "{} is a collider, and would move with the camera. Put it outside the parallax layer.",
            collider.get_name()
        )
    });
    let parent = (layer.is_inside_tree() && !is_turned).then(|| layer.get_parent_node_3d()).flatten();
    let parent = parent.filter(|parent| !parent.get_global_transform().approx_eq(&Transform3D::IDENTITY)).map(|parent| {
        format!(
            "The parent, {}, is moved, turned or scaled, but origin and repeat_size are in world space. Reset its transform.",
            parent.get_name()
        )
    });
    let repeat = texels_per_meter.and_then(|texels| settings.nearest_whole_repeat(texels)).map(|nearest| {
        format!(
            "repeat_size is not a whole number of texels, so the repeats would shimmer. The nearest that is: ({}, {}).",
            nearest.x as f32, nearest.y as f32
        )
    });
    [collider, parent, repeat].into_iter().flatten().collect()
}
