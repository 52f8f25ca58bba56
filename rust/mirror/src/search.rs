//! Searches: asking the engine's space for the bodies in a box that are not known to be there.

use foothold_collision::{Aabb, BodyId};
use glam::{BVec3, DVec3};

use crate::registry::{BodyRegistry, Context};

/// Sending the engine this many exclusions takes about as long as one hit.
const EXCLUSIONS_PER_HIT: usize = 64;
/// Half the size of the smallest box that is halved for holding too much, in metres.
const MIN_HALF_SIZE: f64 = 0.25;
pub const CORNERS: usize = 8;

/// A search, and the bodies that it leaves out.
pub struct Search {
    /// The scene's copy of `excluded`, which is allowed to lack the newest.
    filter: usize,
    excluded: Vec<BodyId>,
    /// Hits since that copy was made. None if it has bodies that it must not have.
    hits: Option<usize>,
    /// Kept for its capacity.
    found: Vec<BodyId>,
}

impl Search {
    pub fn new(filter: usize) -> Self {
        Self { filter, excluded: Vec::new(), hits: None, found: Vec::new() }
    }

    /// Returns whether it is new.
    pub fn exclude(&mut self, id: BodyId) -> bool {
        self.excluded.binary_search(&id).map_err(|place| self.excluded.insert(place, id)).is_err()
    }

    pub fn exclude_only(&mut self, ids: impl IntoIterator<Item = BodyId>) {
        self.excluded.clear();
        self.excluded.extend(ids);
        self.excluded.sort_unstable();
        self.excluded.dedup();
        self.hits = None;
    }

    /// Adds or polls each body in `region` that is not left out, hands on its key, and leaves it out from then on.
    pub fn run(&mut self, registry: &mut BodyRegistry, cx: &mut Context, region: &Aabb, take: &mut Vec<usize>) {
        let mut is_full = !registry.is_locked;
        while is_full {
            let worth_sending = self.excluded.len() / EXCLUSIONS_PER_HIT + 1;
            if self.hits.is_none_or(|hits| hits >= worth_sending) {
                cx.scene.set_filter(self.filter, &self.excluded);
                self.hits = Some(0);
            }
            // One mesh can give any number of hits, so no more are asked for than would lead to a new filter.
            let mut found = std::mem::take(&mut self.found);
            cx.scene.search(self.filter, region, worth_sending + 1, &mut found);
            is_full = found.len() > worth_sending;
            self.hits = self.hits.map(|hits| hits + found.len());
            take.extend(found.drain(..).filter(|&id| self.exclude(id)).filter_map(|id| registry.discover(cx, id)));
            self.found = found;
        }
        if let Some(capacity) = cx.scene.search_capacity().filter(|_| !registry.is_locked) {
            halves_if_crowded(registry, region, capacity).iter().flatten().for_each(|half| {
                self.run(registry, cx, half, take);
            });
        }
    }

    /// Searches `region` from one of its corners. Every triangle in it faces at least one of the eight.
    /// Those with consecutive numbers are opposite.
    pub fn run_from_corner(&mut self, registry: &mut BodyRegistry, cx: &mut Context, region: &Aabb, corner: usize) {
        if corner == 0 {
            let mut known = Vec::new();
            let reach = Aabb::new(region.min - region.size(), region.max + region.size());
            registry.index.visit(&reach, |_, leaf| known.push(leaf.body));
            // One that has moved nearer unseen must not be left out where it was.
            known.retain(|&key| registry.locate(cx, key));
            self.exclude_only(known.into_iter().map(|key| registry.bodies[key].handle.id));
        }
        let [flip, x, z] = [1, 2, 4].map(|bit| corner & bit != 0);
        let center = DVec3::select(BVec3::new(x != flip, flip, z != flip), region.min, region.max);
        self.run(registry, cx, &Aabb::new(center - region.size(), center + region.size()), &mut Vec::new());
    }
}

fn halves_if_crowded(registry: &BodyRegistry, region: &Aabb, capacity: usize) -> Option<[Aabb; 2]> {
    let (mut parts, half) = (0, region.size() * 0.5);
    registry.index.visit(region, |bounds, leaf| {
        let body = &registry.bodies[leaf.body];
        parts += match leaf.part {
            _ if bounds.contains(region) => 0,
            Some(_) => 1,
            // Its parts are taken to be spread evenly.
            None => {
                let shared = (bounds.max.min(region.max) - bounds.min.max(region.min)) / bounds.size();
                (body.parts.len() as f64 * shared.min(DVec3::ONE).element_product()).ceil() as usize
            }
        };
    });
    let step = DVec3::AXES[half.max_position()] * half;
    (parts > capacity && half.max_element() > MIN_HALF_SIZE)
        .then(|| [Aabb::new(region.min, region.max - step), Aabb::new(region.min + step, region.max)])
}

impl BodyRegistry {
    /// Adds or polls a body that a query has found. Returns its key, unless it is not one to mirror.
    pub fn discover(&mut self, cx: &mut Context, id: BodyId) -> Option<usize> {
        let Some(key) = self.key_of(id) else { return cx.scene.open(id).and_then(|handle| self.add(cx, handle)) };
        self.poll(cx, key);
        self.key_of(id)
    }
}
