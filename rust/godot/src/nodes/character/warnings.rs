//! The mistakes that people make with a character.

use godot::classes::{CollisionPolygon3D, CollisionShape3D};
use godot::prelude::*;

use super::PlatformerCharacter;

pub(super) fn of(character: &PlatformerCharacter) -> PackedStringArray {
    let (node, capsule) = (character.base(), character.capsule());
    let is_shape = |child: Gd<Node>| {
        child.clone().try_cast::<CollisionShape3D>().is_ok() || child.try_cast::<CollisionPolygon3D>().is_ok()
    };
    let basis = if node.is_inside_tree() { node.get_global_basis() } else { node.get_basis() };
    let mistakes = [
        (
            node.get_children().iter_shared().any(is_shape),
            "It makes its own capsule from radius and height, and moves by that alone. Remove the collision shape under it.",
        ),
        (
            basis.get_scale().distance_to(Vector3::ONE) > 1e-3,
            "It is scaled, and its capsule is not. Set radius and height, and scale the model under it instead.",
        ),
        (capsule.height < capsule.radius * 2.0, "Its height is less than two radii, so it is a sphere of that radius."),
        (node.get_collision_mask() == 0, "Its collision mask is empty, so it will fall through everything."),
    ];
    let warnings = mistakes.into_iter().filter(|(made, _)| *made).map(|(_, warning)| GString::from(warning));
    warnings.chain(character.lane_warning().as_deref().map(GString::from)).collect()
}
