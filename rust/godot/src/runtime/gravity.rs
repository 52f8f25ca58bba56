//! Keeps the level's gravity areas the same as Godot's `Area3D` nodes, while anything goes by them.
//!
//! Godot announces no change to an area. So every area is asked in every step whether it overrides gravity, and those
//! that do are read whole: what a step meets then depends on nothing but the scene as it is.

use std::collections::BTreeMap;

use foothold_sim::World;
use foothold_sim::level::{Collider, GravityArea, GravityField, GravityMode, GravitySource, Shape};
use godot::classes::area_3d::SpaceOverride;
use godot::classes::{Area3D, PhysicsServer3D, Shape3D};
use godot::prelude::*;

use super::Simulation;
use crate::bindings::convert::ToSim;
use crate::bindings::method_bind::Method;
use crate::mirror::Mirror;

pub(super) struct GravityAreas {
    get_mode: Method,
    /// Those that are in the level, by their nodes.
    known: BTreeMap<InstanceId, GravityArea>,
}

impl GravityAreas {
    fn new(field: &mut GravityField) -> Self {
        // The level may have had another simulation's.
        *field = GravityField::default();
        Self { get_mode: Method::find("Area3D", "get_gravity_space_override_mode", 958191869), known: BTreeMap::new() }
    }

    fn read(&mut self, field: &mut GravityField, mirror: &Mirror) {
        let mut before = std::mem::take(&mut self.known);
        for (&id, node) in mirror.areas().iter().filter(|(_, node)| node.is_instance_valid()) {
            // SAFETY: the object is a live `Area3D`, and the hash pins the result to an enum.
            let mode = unsafe { self.get_mode.call::<i64>(node.obj_sys(), &[]) };
            if let Some(area) =
                mode_of(mode).and_then(|mode| read_area(node, mode, mirror.space(), |shape| mirror.shape_of(shape)))
            {
                if before.remove(&id).as_ref() != Some(&area) {
                    field.insert(id.to_i64() as u64, area.clone());
                }
                self.known.insert(id, area);
            }
        }
        before.keys().for_each(|id| field.remove(id.to_i64() as u64));
    }
}

fn mode_of(ordinal: i64) -> Option<GravityMode> {
    match SpaceOverride::try_from_ord(ordinal as i32)? {
        SpaceOverride::COMBINE => Some(GravityMode::Combine),
        SpaceOverride::COMBINE_REPLACE => Some(GravityMode::CombineReplace),
        SpaceOverride::REPLACE => Some(GravityMode::Replace),
        SpaceOverride::REPLACE_COMBINE => Some(GravityMode::ReplaceCombine),
        _ => None,
    }
}

/// None for one that is in another world, or that its process mode has taken out of this one.
fn read_area(
    node: &Gd<Area3D>,
    mode: GravityMode,
    space: Rid,
    shape_of: impl Fn(&Gd<Shape3D>) -> Option<Shape>,
) -> Option<GravityArea> {
    if PhysicsServer3D::singleton().area_get_space(node.get_rid()) != space {
        return None;
    }
    let mut colliders = Vec::new();
    let owners = node.get_shape_owners();
    for owner in owners.as_slice().iter().map(|&owner| owner as u32).filter(|&it| !node.is_shape_owner_disabled(it)) {
        let offset = node.shape_owner_get_transform(owner).to_sim();
        let shapes =
            (0..node.shape_owner_get_shape_count(owner)).filter_map(|it| node.shape_owner_get_shape(owner, it));
        colliders.extend(shapes.filter_map(|shape| Some(Collider { offset, ..shape_of(&shape)?.into() })));
    }
    let source = match node.is_gravity_a_point() {
        true => GravitySource::Point {
            center: node.get_gravity_point_center().to_sim(),
            unit_distance: node.get_gravity_point_unit_distance().into(),
        },
        false => GravitySource::Direction(node.get_gravity_direction().to_sim()),
    };
    Some(GravityArea {
        colliders,
        pose: node.get_global_transform().to_sim(),
        mask: node.get_collision_mask(),
        priority: node.get_priority(),
        mode,
        source,
        strength: node.get_gravity().into(),
    })
}

/// The area that `node` makes, if it overrides gravity.
pub fn read_gravity_area(node: &Gd<Area3D>, mirror: &Mirror) -> Option<GravityArea> {
    read_area(node, mode_of(node.get_gravity_space_override_mode().ord().into())?, mirror.space(), |it| {
        mirror.shape_of(it)
    })
}

/// The same where there is no mirror.
#[cfg(feature = "editor")]
pub fn preview_gravity_area(node: &Gd<Area3D>, world: &Gd<godot::classes::World3D>) -> Option<GravityArea> {
    let mode = mode_of(node.get_gravity_space_override_mode().ord().into())?;
    read_area(node, mode, world.get_space(), |shape| crate::mirror::read_shape(shape, world))
}

fn wants_gravity_areas(world: &World) -> bool {
    world.characters().any(|(_, character)| character.uses_gravity_areas())
        || world.props.iter().any(|(_, prop)| prop.settings().use_gravity_areas)
}

impl Simulation {
    /// Makes the gravity areas current for a step.
    pub(super) fn read_gravity_areas(&self) {
        let mirror = self.mirror();
        self.with(|parts, world| {
            if (parts.gravity.is_some() || !world.level.gravity.is_empty() || !mirror.areas().is_empty())
                && wants_gravity_areas(world)
            {
                let field = &mut world.level.gravity;
                parts.gravity.get_or_insert_with(|| GravityAreas::new(field)).read(field, &mirror);
            }
        });
    }
}
