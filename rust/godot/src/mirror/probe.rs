//! Queries of Godot's physics space, for what nothing announces.

use foothold_sim::Aabb;
use foothold_sim::glam::DVec3;
use foothold_sim::level::BodyId;
use godot::classes::{BoxShape3D, PhysicsRayQueryParameters3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;

use super::physics::Physics;
use crate::bindings::convert::{ToEngine, ToSim};

/// Hits among which a shape is looked for.
const MAX_WITNESSES: usize = 64;
/// Half the size of the box that looks for a shape, in metres, and how far off a triangle its center is.
const WITNESS_HALF: f64 = 0.125;
const WITNESS_OFFSET: f64 = 0.05;

pub struct Probe {
    /// Each query scales it to its region.
    unit_box: Gd<BoxShape3D>,
    /// One that leaves nothing out, then one for each filter.
    queries: Vec<Gd<PhysicsShapeQueryParameters3D>>,
    ray: Gd<PhysicsRayQueryParameters3D>,
    hits: AnyArray,
    rid_key: Variant,
    shape_key: Variant,
}

fn rids(bodies: impl Iterator<Item = BodyId>) -> Array<Rid> {
    Array::from(bodies.map(ToEngine::to_engine).collect::<Vec<_>>().as_slice())
}

impl Probe {
    pub fn new() -> Self {
        let mut probe = Self {
            unit_box: BoxShape3D::new_gd(),
            queries: Vec::new(),
            ray: PhysicsRayQueryParameters3D::new_gd(),
            hits: VarArray::new().upcast_any_array(),
            rid_key: "rid".to_variant(),
            shape_key: "shape".to_variant(),
        };
        probe.set_filter(0, std::iter::empty());
        probe
    }

    pub fn set_filter(&mut self, filter: usize, excluded: impl Iterator<Item = BodyId>) {
        while self.queries.len() <= filter + 1 {
            let mut query = PhysicsShapeQueryParameters3D::new_gd();
            query.set_shape_rid(self.unit_box.get_rid());
            self.queries.push(query);
        }
        self.queries[filter + 1].set_exclude(&rids(excluded));
    }

    pub fn ray(&mut self, physics: &Physics, [from, to]: [DVec3; 2], mask: u32, excluded: &[BodyId]) -> Option<BodyId> {
        let mut state = physics.state().filter(|_| from.to_engine() != to.to_engine())?.clone();
        self.ray.set_from(from.to_engine());
        self.ray.set_to(to.to_engine());
        self.ray.set_collision_mask(mask);
        self.ray.set_exclude(&rids(excluded.iter().copied()));
        Some(state.intersect_ray(&self.ray).get(&self.rid_key)?.try_to::<Rid>().ok()?.to_sim())
    }

    pub fn search(
        &mut self,
        physics: &Physics,
        filter: usize,
        region: &Aabb,
        max_hits: usize,
        found: &mut Vec<BodyId>,
    ) {
        let count = self.intersect(physics, filter + 1, region, max_hits).unwrap_or(0);
        found.extend((0..count).filter_map(|hit| self.field::<Rid>(hit, &self.rid_key)).map(ToSim::to_sim));
    }

    /// Whether a body's shape is enabled, which the server tells only by hitting it. `sample` is part of it.
    pub fn hits_shape(&mut self, physics: &Physics, body: Rid, index: usize, [a, b, c]: [DVec3; 3]) -> bool {
        let (center, aside) = ((a + b + c) / 3.0, (b - a).cross(c - a).normalize_or_zero() * WITNESS_OFFSET);
        [center - aside, center + aside].into_iter().any(|point| {
            let count = self.intersect(physics, 0, &Aabb::new(point, point).grown(WITNESS_HALF), MAX_WITNESSES);
            let is_it = |hit| {
                self.field(hit, &self.rid_key) == Some(body) && self.field(hit, &self.shape_key) == Some(index as i64)
            };
            // In any doubt it is solid.
            count.is_none_or(|count| count >= MAX_WITNESSES || (0..count).any(is_it))
        })
    }

    /// Returns how many hits there are, or none if the query cannot be made.
    fn intersect(&mut self, physics: &Physics, query: usize, region: &Aabb, max_hits: usize) -> Option<usize> {
        let size = region.size().max(DVec3::splat(WITNESS_HALF));
        let transform = Transform3D::new(Basis::from_scale(size.to_engine()), region.center().to_engine());
        let state = physics.state().filter(|_| (size + region.center()).as_vec3().is_finite())?;
        physics.calls.intersect_shape(state, &self.queries[query], transform, max_hits, &mut self.hits);
        Some(self.hits.len())
    }

    fn field<T: FromGodot>(&self, hit: usize, key: &Variant) -> Option<T> {
        self.hits.at(hit).try_to::<VarDictionary>().ok()?.get(key)?.try_to().ok()
    }
}
