//! What cameras, pickups and tools ask of the level.

use foothold_sim::glam::DVec3;
use foothold_sim::{Aabb, CharacterId};
use godot::classes::{CollisionObject3D, CollisionShape3D, Shape3D};
use godot::prelude::*;

use super::Simulation;
use crate::bindings::convert::ToSim;

/// Room round a camera's sweep, in metres, so that the next frames' sweeps are already mirrored.
const VIEW_MARGIN: f64 = 1.0;
/// For how many physics frames a view stays mirrored after its last use.
const VIEW_FRAMES: u64 = 4;

impl Simulation {
    /// The free share of a sphere's way through the level, which passes characters and one-way shapes.
    pub fn sweep_view(&self, from: DVec3, to: DVec3, radius: f64, mask: u32) -> f64 {
        let (region, frame) = (Aabb::around([from, to]).grown(radius), self.clock.physics_frame());
        let mut views = self.views.borrow_mut();
        views.retain(|(_, used)| frame - used <= VIEW_FRAMES);
        match views.iter_mut().find(|(view, _)| view.contains(&region)) {
            Some((_, used)) => *used = frame,
            None => {
                let view = region.grown(VIEW_MARGIN);
                views.push((view, frame));
                self.mirror.borrow_mut().sync_region(&mut self.world_mut().level, &view);
            }
        }
        self.world().level.sweep_sphere(from, to, radius, mask).map_or(1.0, |hit| hit.fraction)
    }

    pub(super) fn add_views(&self, regions: &mut Vec<Aabb>) {
        let (mut views, frame) = (self.views.borrow_mut(), self.clock.physics_frame());
        views.retain(|(_, used)| frame - used <= VIEW_FRAMES);
        regions.extend(views.iter().map(|(view, _)| *view));
    }

    /// Makes the whole level current, not only what is near a character.
    pub fn mirror_everything(&self) {
        self.read_scene();
        self.mirror.borrow_mut().sync_all(&mut self.world_mut().level);
    }

    /// Whether a character reaches into an enabled shape of `zone`.
    pub fn actor_overlaps(&self, id: CharacterId, zone: &Gd<Node3D>) -> bool {
        if !zone.is_inside_tree() {
            return false;
        }
        self.read_actor(id);

        let touches = |shape: Option<Gd<Shape3D>>, pose: Transform3D| {
            let shape = shape.and_then(|shape| self.mirror.borrow().shape_of(&shape));
            shape.zip(self.world().character(id)).is_some_and(|(shape, it)| it.overlaps(&shape, &pose.to_sim()))
        };
        let pose = zone.get_global_transform();
        match_class! { zone.clone(),
            holder @ CollisionShape3D => !holder.is_disabled() && touches(holder.get_shape(), pose),
            mut body @ CollisionObject3D => body.get_shape_owners().as_slice().iter().any(|&owner| {
                let (owner, count) = (owner as u32, body.shape_owner_get_shape_count(owner as u32));
                let pose = pose * body.shape_owner_get_transform(owner);
                !body.is_shape_owner_disabled(owner)
                    && (0..count).any(|index| touches(body.shape_owner_get_shape(owner, index), pose))
            }),
            _ => {
                godot_error!("PlatformerCharacter: overlaps() needs an area, a body or a CollisionShape3D, not {zone}");
                false
            }
        }
    }
}
