//! Tells a stale bake from a fresh one.

use std::cell::Cell;

use arrayvec::ArrayVec;
use glam::{DAffine3, DVec3};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::format::v1;
use crate::{Survey, abilities, zones};
use foothold_sim::Aabb;
use foothold_sim::level::{Body, BodyId, Level, Primitive};

/// The vectors and the number that say where a piece is. None for one that its neighbours say that of.
pub(super) fn dimensions(primitive: &Primitive) -> Option<(ArrayVec<DVec3, 3>, f64)> {
    Some(match *primitive {
        Primitive::Block(block) => ([block.center, block.half, block.axis.extend(0.0)].into(), 0.0),
        Primitive::Round(round) => (round.ends.into_iter().collect(), round.radius),
        Primitive::Triangle(triangle) => (triangle.corners.into(), f64::from(triangle.two_sided)),
        Primitive::Plane { normal, offset } => ([normal].into_iter().collect(), offset),
        Primitive::Interior(_) => return None,
    })
}

impl Survey {
    /// Changes when anything that a bake reads does, and so tells a stale bake from a fresh one.
    pub fn fingerprint(&self) -> u64 {
        let total = Cell::new(0u64);
        // A sum, since the order of bodies is an accident; and to the millimetre, since their last bits are.
        let add = |vectors: &[DVec3], extra: DVec3| {
            let rounded =
                vectors.iter().chain([&extra]).flat_map(|vector| (vector * 1e3).round().as_i64vec3().to_array());
            let hash = rounded.fold(0u64, |hash, number| xxh3_64(&(hash.rotate_left(1) ^ number as u64).to_le_bytes()));
            total.set(total.get().wrapping_add(hash));
        };
        let add_primitive = |primitive: &Primitive, rule: DVec3| {
            dimensions(primitive).into_iter().for_each(|(vectors, number)| add(&vectors, rule + number));
        };
        let corners = |pose: &DAffine3, half| [DVec3::X, DVec3::Y, DVec3::Z].map(|it| pose.transform_point3(it * half));
        for platform in [None].into_iter().chain((0..self.layout.platforms.len() as u32).map(Some)) {
            let level = self.part(platform).level;
            level.primitives_in(&Aabb::EVERYWHERE, u32::MAX, |_, one_way, primitive| {
                add_primitive(primitive, one_way.map_or(DVec3::ZERO, |it| DVec3::new(1.0, it.margin, it.arc_degrees)));
            });
            for (_, zone) in level.zones.iter() {
                add(&zones::describe(zone), DVec3::ZERO);
                let mut shapes = Level::default();
                let colliders = zone.colliders.clone();
                colliders
                    .into_iter()
                    .enumerate()
                    .for_each(|(id, it)| shapes.insert(BodyId(id as u64), Body::new(it, zone.pose)));
                shapes.primitives_in(&Aabb::EVERYWHERE, u32::MAX, |_, _, primitive| {
                    add_primitive(primitive, DVec3::NEG_ONE)
                });
            }
            for (_, body) in level.bodies().filter(|(_, body)| body.conveys()) {
                add(&[body.pose.translation, body.surface_velocity], body.surface_spin);
            }
        }
        for ((_, _, path, _), platform) in self.world.platforms().zip(&self.layout.platforms) {
            for index in 0..32 {
                add(
                    &corners(&path.pose_at(platform.period * f64::from(index) / 32.0), DVec3::ONE),
                    DVec3::X * platform.period,
                );
            }
        }
        for hazard in &self.layout.hazards {
            add(&corners(&hazard.pose, hazard.half), hazard.pose.translation);
        }
        for link in &self.links {
            add(&[link.start], link.end);
        }
        add(&[], DVec3::Z * self.plane().unwrap_or(0.0));
        for lane in self.world.level.lanes.values() {
            for pair in lane.curve.vertices().windows(2) {
                add(&[lane.pose.transform_point3(pair[0])], lane.pose.transform_point3(pair[1]));
            }
        }
        if !self.layout.frame.is_identity() || self.has_gravity_areas {
            add(&[self.layout.frame.up()], DVec3::splat(self.has_gravity_areas.into()));
        }

        let mut hash = Xxh3::with_seed(total.get());
        hash.update(v1::settings_text(&self.character, self.world.rules(), self.seconds, &self.options).as_bytes());
        hash.update(&abilities::describe(&self.character));
        hash.digest()
    }
}
