//! One or more regions that share a search. Every body that is near them is polled on every step.

use foothold_collision::order::sort_by_key;
use foothold_collision::{Aabb, BodyId};

use crate::cover::volume;
use crate::registry::{BodyRegistry, Context, Leaf};
use crate::search::{CORNERS, Search};

/// How far a watch reaches past its regions, in metres. The engine's space trails a node by a tick, so this is the
/// longest move in a tick that is sure to be seen coming.
pub const MARGIN: f64 = 1.0;
/// Steps between two searches from a corner, which find one-sided triangles that face away from the center.
const CORNER_INTERVAL: u64 = 16;
/// Steps between two inspections of a body that touches no region, which a push might still bring a character to.
const INSPECT_INTERVAL: u64 = 32;
/// Steps between two clear-outs of the bodies that have left.
const PRUNE_INTERVAL: u64 = 64;

pub struct Watch {
    /// Where its regions may be.
    pub core: Aabb,
    pub bounds: Aabb,
    /// With their keys, in order of id. Since `search` leaves them out, each must be polled wherever it goes.
    bodies: Vec<(BodyId, usize)>,
    /// The parts of large bodies that are within it. None if they must be gathered again.
    near_parts: Option<Vec<Leaf>>,
    search: Search,
    corner_search: Search,
    /// Round the regions that have used it since the last step began, and the height of the highest one's center.
    pub regions: Option<(Aabb, f64)>,
    /// Counts its polls.
    age: u64,
    /// The volume of the regions that have used it since the last step began, each with room to move.
    pub demand: f64,
    pub polled_frame: Option<u64>,
    /// The last slow pass on which it was searched for a move between steps.
    pub searched_pass: u64,
    /// Kept for its capacity.
    found: Vec<usize>,
}

impl Watch {
    /// `key` is one that no other watch has.
    pub fn new(registry: &mut BodyRegistry, cx: &mut Context, key: usize, core: Aabb) -> Self {
        // Room for `search_bounds` to raise its center.
        let mut bounds = core.grown(MARGIN);
        bounds.max.y += core.size().y;
        let mut watch = Self {
            core,
            bounds,
            bodies: Vec::new(),
            near_parts: None,
            search: Search::new(key * 2),
            corner_search: Search::new(key * 2 + 1),
            regions: None,
            age: 0,
            demand: volume(&core),
            polled_frame: None,
            searched_pass: 0,
            found: Vec::new(),
        };
        watch.search_corners(registry, cx);
        watch
    }

    pub fn search_corners(&mut self, registry: &mut BodyRegistry, cx: &mut Context) {
        (0..CORNERS).for_each(|corner| self.corner_search.run_from_corner(registry, cx, &self.core, corner));
    }

    /// Lists the bodies that the index has where it searches, and no others. Searches add to them as its regions move.
    fn gather(&mut self, registry: &BodyRegistry) {
        self.bodies.clear();
        if let Some(bounds) = self.search_bounds() {
            registry
                .index
                .visit(&bounds, |_, leaf| self.bodies.push((registry.bodies[leaf.body].handle.id, leaf.body)));
        }
        self.bodies.sort_unstable();
        self.bodies.dedup();
        self.search.exclude_only(self.bodies.iter().map(|&(id, _)| id));
    }

    /// Takes in a body that has come near, or has new entries in the index.
    pub fn insert(&mut self, registry: &mut BodyRegistry, cx: &mut Context, key: usize) {
        registry.poll(cx, key);
        registry.load(cx, key);
        let Some(body) = registry.bodies.get(key) else { return };
        let entry = (body.handle.id, key);
        if let Err(place) = self.bodies.binary_search(&entry) {
            self.bodies.insert(place, entry);
            self.search.exclude(entry.0);
        }
        self.near_parts.take_if(|_| body.is_large());
    }

    /// Polls its bodies, and finds those that have come in.
    pub fn poll(&mut self, registry: &mut BodyRegistry, cx: &mut Context) {
        self.age += 1;
        self.polled_frame = Some(cx.scene.frame());
        if self.age % PRUNE_INTERVAL == 1 {
            self.gather(registry);
        }
        let count = self.bodies.len();
        self.bodies.retain(|&(id, key)| {
            if registry.bodies.get(key).is_none_or(|it| it.handle.id != id) {
                return false;
            }
            registry.poll(cx, key);
            let is_due = (registry.step + key as u64).is_multiple_of(INSPECT_INTERVAL);
            if registry.bodies.get(key).is_some_and(|body| !body.loaded || is_due && !body.is_large()) {
                registry.inspect(cx, Leaf { body: key, part: None });
                registry.load(cx, key);
            }
            registry.bodies.contains(key)
        });
        if self.bodies.len() < count {
            self.search.exclude_only(self.bodies.iter().map(|&(id, _)| id));
        }
        self.poll_near_parts(registry, cx);
        self.search_regions(registry, cx);
        if self.age.is_multiple_of(CORNER_INTERVAL) {
            // The first corner makes a new filter, which a new watch has no need of.
            let corner = (self.age / CORNER_INTERVAL + 1) as usize % CORNERS;
            self.corner_search.run_from_corner(registry, cx, &self.core, corner);
        }
    }

    fn poll_near_parts(&mut self, registry: &mut BodyRegistry, cx: &mut Context) {
        let parts = self.near_parts.get_or_insert_with(|| {
            let mut parts = Vec::new();
            registry.index.visit(&self.bounds, |_, leaf| {
                parts.extend(Some(*leaf).filter(|leaf| registry.bodies[leaf.body].is_large()));
            });
            sort_by_key(&mut parts, |leaf| (leaf.body, leaf.part));
            parts
        });
        for leaf in parts.iter() {
            if let Some(part) = leaf.part.filter(|_| registry.locate(cx, leaf.body)) {
                registry.poll_part(cx, leaf.body, part, false);
            }
        }
    }

    #[inline(always)]
    pub fn add_region(&mut self, region: &Aabb) {
        let (all, top) = self.regions.unwrap_or((*region, f64::MIN));
        self.regions = Some((all.union(region), top.max(region.center().y)));
    }

    /// Its center is no lower than any region's, so a one-sided floor is seen as soon as it is made.
    fn search_bounds(&self) -> Option<Aabb> {
        let (regions, top) = self.regions?;
        let mut bounds = regions.grown(MARGIN);
        bounds.max.y += 2.0 * (top - regions.center().y);
        Some(bounds)
    }

    pub fn search_regions(&mut self, registry: &mut BodyRegistry, cx: &mut Context) {
        if let Some(bounds) = self.search_bounds() {
            self.search(registry, cx, &bounds);
        }
    }

    /// Takes in what has come into `region`, which is within its bounds.
    pub fn search(&mut self, registry: &mut BodyRegistry, cx: &mut Context, region: &Aabb) {
        let mut found = std::mem::take(&mut self.found);
        self.search.run(registry, cx, region, &mut found);
        found.drain(..).for_each(|key| self.insert(registry, cx, key));
        self.found = found;
    }
}
