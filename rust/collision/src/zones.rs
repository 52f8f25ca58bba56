//! A level's zones, found by where they are.

use std::collections::BTreeMap;

use glam::DAffine3;
use serde::{Deserialize, Serialize};

use crate::change_log::ChangeLog;
use crate::{Aabb, BodyId, BoxTree, Zone, is_usable_pose};

/// Chosen by whoever adds the zone. States hold it, so it must be the same in each run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ZoneId(pub u64);

#[derive(Clone, Debug, Default)]
pub struct Zones {
    /// Each with its key in the tree, unless it has no room in it.
    zones: BTreeMap<ZoneId, (Zone, Option<usize>)>,
    tree: BoxTree<ZoneId>,
    /// Where those that have moved in this step were before it.
    before: BTreeMap<ZoneId, DAffine3>,
    pub(crate) log: ChangeLog,
}

impl Zones {
    /// Adds a zone, or replaces the one with this id; a new pose is then a move.
    pub fn insert(&mut self, id: ZoneId, zone: Zone) {
        let before = self.before.get(&id).copied();
        let old = self.remove(id).map(|old| before.unwrap_or(old.pose));
        let mut bounds = zone.bounds();
        if let Some(before) = old.filter(|old| *old != zone.pose && is_usable_pose(old)) {
            bounds = bounds.union(&zone.bounds_at(before));
            self.before.insert(id, before);
        }
        let key = (bounds != Aabb::EMPTY).then(|| self.tree.insert(bounds, id));
        self.log.note(BodyId::NONE, || bounds);
        self.zones.insert(id, (zone, key));
    }

    pub fn remove(&mut self, id: ZoneId) -> Option<Zone> {
        let (zone, key) = self.zones.remove(&id)?;
        key.map(|key| self.tree.remove(key)).inspect(|&bounds| self.log.note(BodyId::NONE, || bounds));
        self.before.remove(&id);
        Some(zone)
    }

    pub fn move_to(&mut self, id: ZoneId, pose: DAffine3) {
        if let Some(zone) = self.get(id).filter(|zone| zone.pose != pose) {
            self.insert(id, Zone { pose, ..zone.clone() });
        }
    }

    pub fn get(&self, id: ZoneId) -> Option<&Zone> {
        self.zones.get(&id).map(|(zone, _)| zone)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.zones.is_empty()
    }

    /// In order of id.
    pub fn iter(&self) -> impl Iterator<Item = (ZoneId, &Zone)> {
        self.zones.iter().map(|(&id, (zone, _))| (id, zone))
    }

    /// Visits at least those that touch `region` at some time in this step, in no set order.
    pub fn near<'a>(&'a self, region: &Aabb, mut visit: impl FnMut(ZoneId, &'a Zone)) {
        self.tree.visit(region, |_, &id| visit(id, &self.zones[&id].0));
    }

    /// The change in a zone's pose in this step, if there has been one.
    pub fn change(&self, id: ZoneId) -> Option<DAffine3> {
        Some(self.get(id)?.pose * self.before.get(&id).map(DAffine3::inverse)?)
    }

    /// Ends a step: the moves so far have met whom they would.
    #[inline]
    pub fn finish_step(&mut self) {
        while let Some((id, _)) = self.before.pop_first() {
            self.remove(id).into_iter().for_each(|zone| self.insert(id, zone));
        }
    }
}
