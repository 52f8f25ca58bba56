//! Questions to Godot's physics space, for what nothing announces.

use std::collections::BTreeMap;

use foothold_sim::Aabb;
use foothold_sim::glam::DVec3;
use godot::classes::{BoxShape3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;

use super::physics::Physics;
use crate::bindings::convert::ToEngine;

/// A mesh can fill a query's results by itself, and each costs microseconds, so few are asked for.
const MAX_HITS: usize = 8;
/// Results among which a shape is looked for.
const MAX_WITNESSES: usize = 64;
/// Half the size of the box that looks for a shape, in metres, and how far off a triangle its middle is.
const WITNESS_HALF: f64 = 0.125;
const WITNESS_OFFSET: f64 = 0.05;
/// Handing Godot this many exclusions takes about as long as one needless hit.
const EXCLUSIONS_PER_HIT: usize = 64;

pub struct Found {
    pub rid: Rid,
    pub object: Option<Gd<Object>>,
}

pub struct Probe {
    search: Gd<PhysicsShapeQueryParameters3D>,
    witness: Gd<PhysicsShapeQueryParameters3D>,
    /// Boxes by their half size in eighths of a metre, rounded up so that there are few.
    boxes: BTreeMap<[u32; 3], (Rid, Gd<BoxShape3D>)>,
    excluded: Array<Rid>,
    /// Hits since Godot was last given `excluded`.
    needless_hits: usize,
    keys: [Variant; 3],
}

impl Probe {
    pub fn new() -> Self {
        Self {
            search: PhysicsShapeQueryParameters3D::new_gd(),
            witness: PhysicsShapeQueryParameters3D::new_gd(),
            boxes: BTreeMap::new(),
            excluded: Array::new(),
            needless_hits: 0,
            keys: ["rid", "collider", "shape"].map(|key| key.to_variant()),
        }
    }

    /// Leaves a body out of searches, once that is worth the cost of telling Godot.
    pub fn exclude(&mut self, rid: Rid) {
        self.excluded.push(rid);
    }

    pub fn exclude_only(&mut self, rids: impl Iterator<Item = Rid>) {
        self.excluded.clear();
        rids.for_each(|rid| self.excluded.push(rid));
        self.send_exclusions();
    }

    fn send_exclusions(&mut self) {
        self.search.set_exclude(&self.excluded);
        self.needless_hits = 0;
    }

    /// Adds bodies that touch `region` to `found`. One-sided triangles count only if they face its middle.
    /// Returns whether there may be more: exclude these and search again.
    pub fn search(&mut self, physics: &mut Physics, region: &Aabb, found: &mut Vec<Found>) -> bool {
        if self.needless_hits > self.excluded.len() / EXCLUSIONS_PER_HIT {
            self.send_exclusions();
        }
        let shape = self.box_of(physics, region.size() * 0.5);
        let hits = intersect(physics, &mut self.search, shape, region.center(), MAX_HITS);
        let Some(hits) = hits.filter(|hits| !hits.is_empty()) else { return false };
        for hit in hits.iter_shared() {
            let rid = hit.get_or_nil(&self.keys[0]).try_to().unwrap_or(Rid::Invalid);
            if found.iter().all(|other| other.rid != rid) {
                found.push(Found { rid, object: hit.get_or_nil(&self.keys[1]).try_to().ok() });
            }
        }
        let full = hits.len() >= MAX_HITS;
        self.needless_hits = if full { usize::MAX } else { self.needless_hits + hits.len() };
        full
    }

    /// Whether a body's shape is switched on, which the server tells only by hitting it. `sample` is part of it.
    pub fn is_enabled(&mut self, physics: &mut Physics, body: Rid, index: usize, sample: [DVec3; 3]) -> bool {
        let [a, b, c] = sample;
        let (middle, aside) = ((a + b + c) / 3.0, (b - a).cross(c - a).normalize_or_zero() * WITNESS_OFFSET);
        let shape = self.box_of(physics, DVec3::splat(WITNESS_HALF));
        let is_it = |hit: VarDictionary| {
            hit.get_or_nil(&self.keys[0]) == body.to_variant()
                && hit.get_or_nil(&self.keys[2]) == (index as i64).to_variant()
        };
        // In any doubt it is solid.
        [middle - aside, middle + aside].into_iter().any(|point| {
            intersect(physics, &mut self.witness, shape, point, MAX_WITNESSES)
                .is_none_or(|hits| hits.len() >= MAX_WITNESSES || hits.iter_shared().any(is_it))
        })
    }

    fn box_of(&mut self, physics: &Physics, half: DVec3) -> Rid {
        let size = half.to_array().map(|half| {
            let eighths = ((half * 8.0).ceil() as u32).clamp(1, 1 << 24);
            eighths.next_multiple_of((eighths.next_power_of_two() / 8).max(1))
        });
        let entry = self.boxes.entry(size).or_insert_with(|| {
            let mut shape = BoxShape3D::new_gd();
            shape.set_size(Vector3::from_array(size.map(|eighths| eighths as real / 4.0)));
            // Reading waits for a server on another thread to catch up.
            physics.server.shape_get_data(shape.get_rid());
            (shape.get_rid(), shape)
        });
        entry.0
    }
}

fn intersect(
    physics: &mut Physics,
    query: &mut Gd<PhysicsShapeQueryParameters3D>,
    shape: Rid,
    center: DVec3,
    most: usize,
) -> Option<Array<VarDictionary>> {
    let origin = center.to_engine();
    let state = physics.state().filter(|_| origin.is_finite())?;
    query.set_shape_rid(shape);
    query.set_transform(Transform3D::new(Basis::IDENTITY, origin));
    Some(state.intersect_shape_ex(&*query).max_results(most as i32).done())
}
