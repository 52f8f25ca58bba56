//! The mistakes that people make with a zone. Godot itself warns of one with no shape.

use foothold_sim::level::ZoneKind;
use godot::classes::CollisionShape3D;
use godot::prelude::*;

use super::PlatformerZone;
use crate::bindings::convert::ToEngine;
use crate::nodes::players;

/// A ladder whose +Y is less upright than this cosine has been laid down.
const UPRIGHT: f32 = 0.5;

pub(super) fn of(zone: &PlatformerZone) -> PackedStringArray {
    let node = zone.base();
    let is_hollow = |child: Gd<Node>| {
        let shape = child.try_cast::<CollisionShape3D>().ok().and_then(|holder| holder.get_shape());
        shape.is_some_and(|shape| shape.is_class("ConcavePolygonShape3D"))
    };
    let basis = if node.is_inside_tree() { node.get_global_basis() } else { node.get_basis() };
    // Among gravity areas, any way may be up.
    let player = node.is_inside_tree().then(|| players::nearest(&node, None)).flatten();
    let up = player.map_or(Some(Vector3::UP), |player| {
        player.bind().read(|it| (!it.uses_gravity_areas()).then(|| it.own_up().to_engine()))
    });
    let mistakes = [
        (
            node.get_children().iter_shared().any(is_hollow),
            "A ConcavePolygonShape3D has no inside, so it acts only on those who touch its faces. Use convex shapes.",
        ),
        (node.get_collision_mask() == 0, "Its collision mask is empty, so it acts on no character."),
        (
            zone.settings.kind == ZoneKind::Ladder
                && up.is_some_and(|up| basis.col_b().normalized_or_zero().dot(up) < UPRIGHT),
            "A ladder is climbed along its +Y, which must point up. Turn the shape under it instead.",
        ),
    ];
    mistakes.into_iter().filter(|(made, _)| *made).map(|(_, warning)| warning.into()).collect()
}
