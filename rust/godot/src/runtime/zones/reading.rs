//! Reads a zone from its node.

use std::collections::BTreeMap;

use foothold_sim::CharacterId;
use foothold_sim::level::{Collider, Shape, Zone, ZoneId};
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

/// An id that is the same in every run and on every machine: from the node's path within its outermost scene, and the
/// character that it is under. Zones that are alike in both, as a script's are, go by the order in which they were made.
pub(super) fn free_id(node: &Gd<Area3D>, carrier: Option<CharacterId>, taken: &BTreeMap<ZoneId, InstanceId>) -> ZoneId {
    let scene = std::iter::successors(node.get_owner(), |owner| owner.get_owner()).last();
    let path = scene.map(|scene| scene.get_path_to(node).to_string());
    let name = format!("{}:{}", path.unwrap_or_default(), carrier.map_or(0, |id| id.0.wrapping_add(1)));
    let first = u64::from(GString::from(&name).hash_u32()) << 32;
    let last = taken.range(ZoneId(first)..=ZoneId(first | u64::from(u32::MAX))).next_back();
    ZoneId(last.map_or(first, |(last, _)| last.0.wrapping_add(1)))
}
