//! Covering regions with few watches. A search has a fixed price, and so has each body in a watch.

use foothold_collision::Aabb;
use foothold_collision::order::sort_by_number;
use slab::Slab;

use crate::registry::{BodyRegistry, Context, Leaf};
use crate::watch::Watch;

/// Boxes are merged while the result is at most this many times as large as they are together.
const MAX_WASTE: f64 = 4.0;
/// How far a region can move, in metres, before it needs a new watch.
pub const SLACK: f64 = 2.0;
/// A watch's room on each side, as a share of its size. Without it, each who strays from a crowd needs a watch.
const ROOM: f64 = 0.05;
/// A watch is replaced once it is this many times as large as its regions.
const MAX_KEPT_WASTE: f64 = MAX_WASTE * 1.6;
/// Steps between two looks at whether the regions have come together, so that fewer watches would do.
const MERGE_INTERVAL: u64 = 64;

/// One region's watch, and the index's entries round it.
#[derive(Default)]
pub struct Neighborhood {
    pub watch: usize,
    bounds: Option<Aabb>,
    pub leaves: Vec<(Aabb, Leaf)>,
}

impl Neighborhood {
    #[inline(always)]
    pub fn holds(&self, region: &Aabb, changed: &Aabb) -> bool {
        self.bounds.is_some_and(|bounds| bounds.contains(region) && !bounds.intersects(changed))
    }

    pub fn gather(&mut self, registry: &BodyRegistry, bounds: Aabb) {
        self.leaves.clear();
        registry.index.visit(self.bounds.insert(bounds), |bounds, leaf| self.leaves.push((*bounds, *leaf)));
    }
}

#[derive(Default)]
pub struct Cover {
    pub watches: Slab<Watch>,
    /// One for each region of the last step, in their order.
    pub neighborhoods: Vec<Neighborhood>,
    /// Covers the changes to the index, within any watch, since the neighborhoods were last gathered.
    pub changed: Option<Aabb>,
}

impl Cover {
    /// Hands each body that has new entries in the index to the watches that it is in.
    pub fn tell_watches(&mut self, registry: &mut BodyRegistry, cx: &mut Context) {
        while let Some((bounds, key)) = registry.reindexed.pop() {
            if key.and_then(|key| registry.bodies.get(key)).is_some_and(|it| !it.loaded && !it.status.kind.is_rigid()) {
                cx.level.note_disturbance(&bounds);
            }
            for (_, watch) in self.watches.iter_mut().filter(|(_, watch)| watch.bounds.intersects(&bounds)) {
                self.changed = Some(bounds.union(&self.changed.unwrap_or(bounds)));
                key.into_iter().for_each(|key| watch.insert(registry, cx, key));
            }
        }
    }

    #[inline]
    pub fn watch_of(&self, region: &Aabb, hint: usize) -> Option<usize> {
        let hinted = self.watches.get(hint).map(|watch| (hint, watch));
        hinted.into_iter().chain(&self.watches).find(|(_, watch)| watch.core.contains(region)).map(|(key, _)| key)
    }

    pub fn add_watch(&mut self, registry: &mut BodyRegistry, cx: &mut Context, core: Aabb) -> usize {
        // Changes in a place that had no watch were not noted.
        self.changed = Some(core.union(&self.changed.unwrap_or(core)));
        let watch = Watch::new(registry, cx, self.watches.vacant_key(), core);
        self.watches.insert(watch)
    }

    /// Gives every region a watch, and drops the watches that have no use.
    pub fn update(&mut self, registry: &mut BodyRegistry, cx: &mut Context, regions: &[Aabb], beyond: f64) {
        let padded = |region: &Aabb| region.grown(beyond + SLACK);
        if registry.step.is_multiple_of(MERGE_INTERVAL) && self.watches.len() > 1 {
            let fewest = merge(&mut regions.iter().map(padded).collect::<Vec<_>>(), MAX_WASTE).len();
            if fewest + regions.len() / 16 < self.watches.len() {
                self.watches.clear();
            }
        }
        self.watches.retain(|_, watch| volume(&watch.core) <= MAX_KEPT_WASTE * std::mem::take(&mut watch.demand));
        self.watches.iter_mut().for_each(|(_, watch)| watch.regions = None);
        self.neighborhoods.resize_with(regions.len(), Neighborhood::default);
        let mut uncovered = Vec::new();
        for (index, region) in regions.iter().enumerate() {
            match self.watch_of(&region.grown(beyond), self.neighborhoods[index].watch) {
                Some(key) => {
                    self.neighborhoods[index].watch = key;
                    self.watches[key].add_region(&region.grown(beyond));
                    self.watches[key].demand += volume(&padded(region));
                }
                None => uncovered.push(padded(region)),
            }
        }
        for core in merge(&mut uncovered, MAX_WASTE) {
            let room = core.size() * ROOM;
            let key = self.add_watch(registry, cx, Aabb::new(core.min - room, core.max + room));
            self.watches[key].add_region(&core.grown(-SLACK));
        }
    }
}

pub fn volume(bounds: &Aabb) -> f64 {
    bounds.size().element_product()
}

/// Boxes that between them contain each of `boxes`. None is over `max_waste` times as large as those in it together.
pub fn merge(boxes: &mut [Aabb], max_waste: f64) -> Vec<Aabb> {
    let union = boxes.iter().fold(Aabb::EMPTY, |union, one| union.union(one));
    if boxes.len() > 1 && volume(&union) > max_waste * boxes.iter().map(volume).sum::<f64>() {
        // Cutting space in half, and not the list, keeps a crowd whole when one of it is far away.
        let centers = Aabb::around(boxes.iter().map(Aabb::center));
        let axis = centers.size().max_position();
        sort_by_number(boxes, |one| one.center()[axis]);
        let middle = boxes.partition_point(|one| one.center()[axis] <= centers.center()[axis]);
        let (low, high) = boxes.split_at_mut(middle.clamp(1, boxes.len() - 1));
        [merge(low, max_waste), merge(high, max_waste)].concat()
    } else {
        Vec::from_iter(boxes.first().map(|_| union))
    }
}
