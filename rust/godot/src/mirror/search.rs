//! Finding the bodies that nothing announces, and keeping an eye on those that searches then leave out.

use foothold_sim::Aabb;
use foothold_sim::glam::DVec3;
use foothold_sim::level::Level;
use godot::prelude::*;

use super::probe::Found;
use super::source::{Source, is_character};
use super::{LONGEST_WAIT, Mirror};
use crate::bindings::convert::ToSim;

/// Godot Physics cuts a query off at 2,048 shapes, left-out ones too, so a box with more than this is halved.
const MAX_PARTS_PER_SEARCH: usize = 1024;
/// Half the size of the smallest box that is halved, in metres.
const SMALLEST_SEARCH: f64 = 0.25;
/// How far from all that we know, in metres, a search of everything goes.
const FARTHEST_SEARCH: f64 = 4096.0;
/// Ticks after which a solid that nothing has been near is searched for again. A crowd tends to come back.
const TICKS_LISTED: u64 = 15;
const TICKS_LISTED_IN_A_CROWD: u64 = 120;

impl Mirror {
    /// Takes in whatever Godot has in `region` that we do not know to be there.
    pub(super) fn search(&mut self, region: &Aabb, level: &mut Level) {
        let mut more = true;
        while more {
            if self.census.lost_listed {
                self.relist();
            }
            let mut found = std::mem::take(&mut self.found);
            more = self.census.probe.search(&mut self.census.physics, region, &mut found);
            found.drain(..).for_each(|found| self.take_found(found, level));
            self.found = found;
        }
        if !self.census.physics.is_jolt {
            self.search_halves_if_crowded(region, level);
        }
    }

    fn search_halves_if_crowded(&mut self, region: &Aabb, level: &mut Level) {
        let (mut parts, half) = (0, region.size() * 0.5);
        self.census.index.visit(region, |bounds, _| parts += usize::from(!bounds.contains(region)));
        if parts > MAX_PARTS_PER_SEARCH && half.max_element() > SMALLEST_SEARCH {
            let axis = half.max_position();
            let step = DVec3::AXES[axis] * half[axis];
            self.search(&Aabb::new(region.min, region.max - step), level);
            self.search(&Aabb::new(region.min + step, region.max), level);
        }
    }

    /// Searches the whole world from each side in turn, so that every triangle faces one search.
    pub(super) fn search_everywhere(&mut self, level: &mut Level) {
        let keys: Vec<_> = self.census.solids.iter().map(|(key, _)| key).collect();
        keys.into_iter().for_each(|key| self.list(key));
        self.relist();
        let carriers = self.census.carriers.keys().filter_map(|&id| Gd::<Node3D>::try_from_instance_id(id).ok());
        let places = carriers.map(|node| node.get_global_position().to_sim()).filter(|place| place.is_finite());
        let world = Aabb::around(places.chain([DVec3::ZERO])).grown(FARTHEST_SEARCH);
        for way in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            self.search(&world.swept(way * world.size()), level);
        }
    }

    fn take_found(&mut self, Found { rid, object }: Found, level: &mut Level) {
        let key = match self.census.key_of(rid) {
            Some(key) if self.census.solids[key].listed => return,
            Some(key) => {
                self.census.check_whole(key, level);
                self.census.key_of(rid)
            }
            None if self.strangers.contains_key(&rid) => return,
            None if object.as_ref().is_some_and(|object| is_character(object)) => None,
            None => self.census.adopt(rid, Source::of_found(rid, object.clone()), level),
        };
        match key {
            Some(key) => self.list(key),
            None => self.leave_out(rid, object.map(|object| object.instance_id())),
        }
    }

    /// Leaves what is not ours to mirror out of searches.
    pub(super) fn leave_out(&mut self, rid: Rid, object: Option<InstanceId>) {
        if self.strangers.insert(rid, object).is_none() {
            self.census.probe.exclude(rid);
        }
    }

    /// Notes that something is near a solid, and leaves it out of searches.
    pub(super) fn list(&mut self, key: usize) {
        let solid = &mut self.census.solids[key];
        solid.wanted = self.census.tick;
        if !std::mem::replace(&mut solid.listed, true) {
            self.listed.push((key, solid.rid));
            self.census.newly_near.insert(solid.id());
            self.census.probe.exclude(solid.rid);
        }
    }

    /// Drops from the lists what is gone or has long been far away.
    fn relist(&mut self) {
        let (ticks_listed, census) = (self.ticks_listed(), &mut self.census);
        let before = self.listed.len() + self.strangers.len();
        // A body that was forgotten and taken in again may be here twice.
        self.listed.sort_unstable();
        self.listed.dedup();
        self.listed.retain(|&(key, rid)| {
            census.solids.get_mut(key).filter(|solid| solid.rid == rid && solid.listed).is_some_and(|solid| {
                solid.listed = solid.wanted + ticks_listed > census.tick;
                solid.listed
            })
        });
        self.strangers.retain(|_, object| object.is_some_and(InstanceId::lookup_validity));
        if std::mem::take(&mut census.lost_listed) || self.listed.len() + self.strangers.len() < before {
            census.probe.exclude_only(self.listed.iter().map(|&(_, rid)| rid).chain(self.strangers.keys().copied()));
        }
    }

    fn ticks_listed(&self) -> u64 {
        if self.is_crowded() { TICKS_LISTED_IN_A_CROWD } else { TICKS_LISTED }
    }

    /// Checks the listed solids: in a crowd only a share of them, and any that the servers may just have remade.
    pub(super) fn check_listed(&mut self, stirred: bool, level: &mut Level) {
        let count = self.listed.len();
        let turns = if self.is_crowded() { count.div_ceil(LONGEST_WAIT as usize) } else { count };
        for turn in 0..if stirred { count } else { turns } {
            let (census, key) = (&mut self.census, self.listed[(self.next_listed + turn) % count].0);
            let Some(solid) = census.solids.get(key) else { continue };
            // Moving a cell can leave an octant with as many shapes as before.
            if stirred && matches!(solid.source, Source::Octant(_)) && solid.wanted + LONGEST_WAIT >= census.tick {
                census.check_whole(key, level);
            } else if turn < turns || solid.may_have_new_shapes(&census.physics) {
                census.check_in_turn(key, level);
            }
        }
        self.next_listed = (self.next_listed + turns) % count.max(1);
        if self.census.tick.is_multiple_of(self.ticks_listed()) {
            self.relist();
        }
    }
}
