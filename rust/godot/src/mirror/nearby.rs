//! Keeping what is near each region current.

use foothold_sim::Aabb;
use foothold_sim::level::Level;

use super::census::PartKey;
use super::{LONGEST_WAIT, Mirror};

/// Room round what must be in the level, in metres: enough for a run between two searches.
const MARGIN: f64 = 1.0;
/// Up to this many regions are each searched on every tick; more take turns.
pub const FEW_REGIONS: usize = 8;

/// A box round a region, and the parts that the index has in it.
pub struct Neighbourhood {
    bounds: Aabb,
    /// What it was made for.
    region: Aabb,
    parts: Vec<(Aabb, PartKey)>,
}

impl Mirror {
    pub(super) fn is_crowded(&self) -> bool {
        self.neighbourhoods.len() > FEW_REGIONS
    }

    /// Moves each neighbourhood along with its region, and searches those whose turn it is.
    pub(super) fn search_regions(&mut self, regions: &[Aabb], beyond: f64, stirred: bool, level: &mut Level) {
        self.neighbourhoods.resize_with(regions.len(), || Neighbourhood {
            bounds: Aabb::EMPTY,
            region: Aabb::EMPTY,
            parts: Vec::new(),
        });
        let period = regions.len().div_ceil(FEW_REGIONS).clamp(1, LONGEST_WAIT as usize);
        let mut due = self.census.tick as usize % period;
        for (index, region) in regions.iter().enumerate() {
            let bounds = self.neighbourhoods[index].bounds;
            if index == due || !bounds.contains(&region.grown(beyond)) {
                let is_still = std::mem::replace(&mut self.neighbourhoods[index].region, *region) == *region;
                self.move_neighbourhood(index, region.grown(beyond + if is_still { 0.0 } else { MARGIN }), level);
            } else if stirred {
                self.search(&bounds, level);
            }
            if index == due {
                due += period;
            }
        }
    }

    fn move_neighbourhood(&mut self, index: usize, bounds: Aabb, level: &mut Level) {
        let before = std::mem::replace(&mut self.neighbourhoods[index].bounds, bounds);
        if before != bounds || bounds.intersects(&self.census.reindexed) {
            self.gather(index);
        }
        self.keep(index, level);
        self.search(&bounds, level);
    }

    fn gather(&mut self, index: usize) {
        let Neighbourhood { bounds, parts, .. } = &mut self.neighbourhoods[index];
        parts.clear();
        self.census.index.visit(bounds, |bounds, key| parts.push((*bounds, *key)));
    }

    /// Lists what a neighbourhood holds, and puts it in the level.
    fn keep(&mut self, index: usize, level: &mut Level) {
        for part in 0..self.neighbourhoods[index].parts.len() {
            let key = self.neighbourhoods[index].parts[part].1;
            let Some(is_loaded) = self.census.solids.get(key.solid).map(|solid| solid.loaded) else { continue };
            self.list(key.solid);
            if !is_loaded {
                self.census.touch(key, level);
            }
        }
    }

    /// Checks and loads every part that touches a region, over again while that moves any in the index.
    pub(super) fn check_regions(&mut self, regions: &[Aabb], beyond: f64, level: &mut Level) {
        let reach = regions.iter().fold(Aabb::EMPTY, |reach, region| reach.union(region)).grown(beyond);
        loop {
            let reindexed = std::mem::replace(&mut self.census.reindexed, Aabb::EMPTY);
            for (index, region) in regions.iter().enumerate() {
                if self.neighbourhoods[index].bounds.intersects(&reindexed) {
                    self.gather(index);
                    self.keep(index, level);
                }
                for (_, key) in self.neighbourhoods[index].parts.iter().filter(|(bounds, _)| bounds.intersects(region))
                {
                    self.census.touch(*key, level);
                }
            }
            self.census.follow_awake(&reach, level);
            if self.census.reindexed == Aabb::EMPTY {
                return;
            }
        }
    }

    /// The same between steps, for a region that may be within the neighbourhood `own`, or else any.
    pub(super) fn check_region(&mut self, region: &Aabb, beyond: f64, own: Option<usize>, level: &mut Level) {
        let wider = region.grown(beyond);
        let candidates = own.map_or(Some(&self.neighbourhoods[..]), |own| self.neighbourhoods.get(own..=own));
        if self.stirred || !candidates.unwrap_or_default().iter().any(|it| it.bounds.contains(&wider)) {
            self.search(&wider, level);
        }
        let mut reindexed = self.census.reindexed;
        loop {
            self.census.reindexed = Aabb::EMPTY;
            self.census.index.visit(&wider, |bounds, key| {
                if bounds.intersects(region) || !self.census.solids[key.solid].loaded {
                    self.parts.push(*key);
                }
            });
            self.parts.drain(..).for_each(|key| self.census.touch(key, level));
            self.census.touch_awake(&wider, level);
            if self.census.reindexed == Aabb::EMPTY {
                break self.census.reindexed = reindexed;
            }
            reindexed = reindexed.union(&self.census.reindexed);
        }
    }
}
