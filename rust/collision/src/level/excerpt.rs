//! Small copies of a level, to try things out in.

use super::{ALL_TREES, Level};
use crate::order::sort_by;
use crate::{Aabb, Body, BodyId};

impl Level {
    /// The lanes; and the zones, gravity areas and colliders that touch `region`, at rest where they are now, of the
    /// bodies that `keeps` accepts.
    pub fn excerpt(&self, region: &Aabb, keeps: impl Fn(BodyId, &Body) -> bool) -> Self {
        let mut found = Vec::new();
        for tree in ALL_TREES {
            self.leaves_in(tree, region, |_, leaf| found.push((leaf.entry, leaf.collider)));
        }
        sort_by(&mut found, Ord::cmp);
        let mut excerpt = Self { gravity: self.gravity.excerpt(region), lanes: self.lanes.clone(), ..Self::default() };
        self.zones.near(region, |id, zone| excerpt.zones.insert(id, zone.clone()));
        for group in found.chunk_by(|a, b| a.0 == b.0) {
            let entry = &self.entries[group[0].0];
            if keeps(entry.id, &entry.body) {
                let colliders = group.iter().map(|&(_, index)| entry.body.colliders[index].clone()).collect();
                excerpt.insert(entry.id, Body { colliders, ..entry.body });
            }
        }
        excerpt
    }
}
