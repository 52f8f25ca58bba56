//! Reads a zone from its node.

use foothold_sim::level::{Collider, Shape, Zone};
use godot::classes::{Area3D, Shape3D};
use godot::prelude::*;

use crate::bindings::convert::ToSim;

/// What Godot does not announce changes to.
#[derive(Default, PartialEq)]
pub(super) struct Layout {
    /// Empty while it is off.
    mask: u32,
    /// Each with its place in the zone, and whether it is enabled.
    pub shapes: Vec<(Gd<Shape3D>, Transform3D, bool)>,
}

impl Layout {
    pub fn of(node: &Gd<Area3D>) -> Self {
        let mut shapes = Vec::new();
        for owner in node.get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
            let (offset, is_enabled) = (node.shape_owner_get_transform(owner), !node.is_shape_owner_disabled(owner));
            let own =
                (0..node.shape_owner_get_shape_count(owner)).filter_map(|it| node.shape_owner_get_shape(owner, it));
            shapes.extend(own.map(|shape| (shape, offset, is_enabled)));
        }
        Self { mask: if node.is_monitoring() { node.get_collision_mask() } else { 0 }, shapes }
    }

    /// Whether the zone that it builds leaves out a shape that may come with no notice: a disabled one, or its first.
    pub fn is_incomplete(&self) -> bool {
        self.shapes.is_empty() || self.shapes.iter().any(|it| it.2) && self.shapes.iter().any(|it| !it.2)
    }

    /// A zone that is off keeps its shapes and acts on no layer, so that it is still found when someone comes near.
    pub fn build(
        &self,
        settings: &Zone,
        pose: Transform3D,
        mut shape_of: impl FnMut(&Gd<Shape3D>) -> Option<Shape>,
    ) -> Zone {
        let is_on = self.shapes.iter().any(|it| it.2);
        let colliders = self
            .shapes
            .iter()
            .filter(|it| it.2 || !is_on)
            .filter_map(|(shape, offset, _)| Some(Collider { offset: offset.to_sim(), ..shape_of(shape)?.into() }));
        let mask = if is_on { self.mask & settings.mask } else { 0 };
        Zone { colliders: colliders.collect(), pose: pose.to_sim(), mask, ..settings.clone() }
    }
}

/// The zone that an area in the tree makes with these settings, where there is no simulation.
pub fn read_zone(node: &Gd<Area3D>, settings: &Zone, shape_of: impl FnMut(&Gd<Shape3D>) -> Option<Shape>) -> Zone {
    Layout::of(node).build(settings, node.get_global_transform(), shape_of)
}
