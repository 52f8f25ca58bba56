//! The solid world that characters move through.
//!
//! Colliders sit in three trees. Characters keep what they found in the still one until it changes near them, and ask
//! the others at every step. Rigid bodies that move have their own, so that a prop finds its floor without going
//! through its heap. Which tree a collider is in, and a tree's shape, never affect a result.

mod excerpt;
mod free_bodies;
mod piece;
mod props;
mod shortlist;
mod surface;

use std::collections::{BTreeMap, VecDeque};

use glam::{DAffine3, DVec3};
use rapier3d::parry::partitioning::Bvh;
use slab::Slab;

pub use free_bodies::Bulk;
pub use piece::{Filter, LevelView, Motion, Owner, Piece, is_travel};
pub use props::MovingCollider;
pub use shortlist::Shortlist;

use crate::box_tree::visit_leaves;
use crate::change_log::ChangeLog;
use crate::{Aabb, Body, BodyId, BodyKind, Collider, GravityField, Zones, is_usable_pose};

/// Steps without moving after which a body goes back to the still tree.
const STEPS_TO_REST: u32 = 120;
/// Room round a moving collider, in metres, so that the tree is rarely touched.
const MOVING_MARGIN: f32 = 0.5;
/// How many changes to the still tree are remembered. A character that has missed more looks again.
const REMEMBERED_CHANGES: usize = 32;

#[derive(Clone, Copy)]
enum Tree {
    Still,
    Moving,
    /// The rigid bodies and props that move.
    Rigid,
}

const ALL_TREES: [Tree; 3] = [Tree::Still, Tree::Moving, Tree::Rigid];

#[derive(Clone, Debug)]
struct Entry {
    id: BodyId,
    body: Body,
    /// The pose at the end of the last step.
    previous: DAffine3,
    leaves: Vec<u32>,
    /// Steps since it moved, unless it is in the still tree.
    rested: Option<u32>,
    driven: bool,
    /// Where it was before the last step, if that moved it.
    last_move: Option<DAffine3>,
    /// Its last change of pose and the seconds that took, unless it moves step by step.
    timed_move: Option<(DAffine3, f64)>,
    bulk: Option<Bulk>,
    /// How far a rigid body may go in the next step, in metres.
    travel: f64,
}

#[derive(Clone, Copy, Debug)]
struct Leaf {
    entry: usize,
    collider: usize,
    bounds: Aabb,
}

/// Bodies, and the trees that find them.
#[derive(Clone, Debug, Default)]
pub struct Level {
    pub zones: Zones,
    pub lanes: BTreeMap<crate::LaneId, crate::Lane>,
    pub gravity: GravityField,
    entries: Slab<Entry>,
    by_id: BTreeMap<BodyId, usize>,
    leaves: Slab<Leaf>,
    trees: [Bvh; 3],
    /// The entries that are not in the still tree.
    awake: Vec<usize>,
    /// How many the engine moves by physics, and how many have a mass.
    free_bodies: usize,
    rigid_bodies: usize,
    longest_travel: f64,
    revision: u64,
    changes: VecDeque<Aabb>,
    log: ChangeLog,
}

impl Level {
    /// Adds a body, or replaces the one with this id; a new pose is then a move.
    /// Colliders whose pose is not finite, or flattens them, are left out.
    pub fn insert(&mut self, id: BodyId, mut body: Body) {
        let old = self.take(id);
        let driven = old.as_ref().is_some_and(|old| old.driven);
        if let Some(old) = old.as_ref().filter(|old| old.driven) {
            body.pose = old.body.pose;
        }
        let previous = old.map(|old| old.previous).filter(is_usable_pose).unwrap_or(body.pose);
        let awake = previous != body.pose || body.conveys();
        self.free_bodies += usize::from(body.kind.is_free());
        self.rigid_bodies += usize::from(body.kind.is_rigid());
        let key = self.entries.insert(Entry {
            id,
            bulk: Bulk::of(&body),
            body,
            previous,
            leaves: Vec::new(),
            rested: None,
            driven,
            last_move: None,
            timed_move: None,
            travel: 0.0,
        });
        self.by_id.insert(id, key);
        self.plant(key, awake);
        self.log_change(key);
    }

    /// Removes a body; returns whether it was there.
    pub fn remove(&mut self, id: BodyId) -> bool {
        self.take(id).is_some()
    }

    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.by_id.get(&id).map(|&key| &self.entries[key].body)
    }

    /// Every body, in order of id.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        self.by_id.iter().map(|(&id, &key)| (id, &self.entries[key].body))
    }

    /// Moves a body. The next step carries and pushes characters by the change. A body on a path ignores this.
    pub fn move_to(&mut self, id: BodyId, pose: DAffine3) {
        if let Some(&key) = self.by_id.get(&id).filter(|&&key| !self.entries[key].driven) {
            self.set_pose(key, pose);
        }
    }

    /// Puts a body somewhere, carrying and pushing nothing on the way.
    pub fn place(&mut self, id: BodyId, pose: DAffine3) {
        if let Some(&key) = self.by_id.get(&id) {
            self.set_pose(key, pose);
            self.entries[key].previous = pose;
        }
    }

    /// Says that a body's move for the next step took `seconds`, which decides the velocity that riders leave it with.
    /// With zero it keeps the velocity that it had. With none, as at first, a move takes as long as its step.
    pub fn set_move_seconds(&mut self, id: BodyId, seconds: Option<f64>) {
        if let Some(&key) = self.by_id.get(&id).filter(|_| seconds != Some(0.0)) {
            let entry = &mut self.entries[key];
            entry.timed_move = seconds.map(|seconds| (entry.body.pose * entry.previous.inverse(), seconds));
        }
    }

    pub fn set_layers(&mut self, id: BodyId, layers: u32) {
        if let Some(&key) = self.by_id.get(&id).filter(|&&key| self.entries[key].body.layers != layers) {
            self.entries[key].body.layers = layers;
            self.log_change(key);
            self.note_change(key);
        }
    }

    /// Sets [`Body::surface_velocity`] and [`Body::surface_spin`].
    pub fn set_surface_motion(&mut self, id: BodyId, velocity: DVec3, spin: DVec3) {
        let Some(&key) = self.by_id.get(&id) else { return };
        let entry = &mut self.entries[key];
        (entry.body.surface_velocity, entry.body.surface_spin) = (velocity, spin);
        if entry.body.conveys() && entry.rested.is_none() {
            self.replant(key, true);
        }
        self.log_change(key);
    }

    /// Visits each body with a collider near `region`, once for each such collider.
    pub fn bodies_in(&self, region: Aabb, mut visit: impl FnMut(BodyId)) {
        for tree in ALL_TREES {
            self.leaves_in(tree, &region, |_, leaf| visit(self.entries[leaf.entry].id));
        }
    }

    /// Moves a body that the simulation owns; [`move_to`](Self::move_to) ignores it from now on.
    pub fn drive(&mut self, id: BodyId, from: DAffine3, to: DAffine3) {
        if let Some(&key) = self.by_id.get(&id) {
            (self.entries[key].driven, self.entries[key].previous) = (true, from);
            self.set_pose(key, to);
        }
    }

    /// Hands a body back after [`drive`](Self::drive).
    pub fn release(&mut self, id: BodyId) {
        if let Some(&key) = self.by_id.get(&id) {
            self.entries[key].driven = false;
        }
    }

    /// Ends a step: the moves so far have carried and pushed whom they would.
    pub fn finish_step(&mut self) {
        self.longest_travel = 0.0;
        for index in (0..self.awake.len()).rev() {
            let key = self.awake[index];
            let entry = &mut self.entries[key];
            let is_on_path = entry.driven && !entry.body.kind.is_rigid();
            let busy = entry.previous != entry.body.pose || entry.body.conveys() || is_on_path;
            if matches!(entry.body.kind, BodyKind::Rigid { .. }) {
                let travels =
                    entry.leaves.iter().map(|&leaf| entry.expected_travel(&self.leaves[leaf as usize].bounds));
                entry.travel = if busy { travels.fold(0.0, f64::max) } else { 0.0 };
                self.longest_travel = self.longest_travel.max(entry.travel);
            }
            let has_moved = entry.previous != entry.body.pose && !entry.driven;
            entry.last_move = has_moved.then_some(entry.previous);
            entry.previous = entry.body.pose;
            entry.rested = entry.rested.map(|steps| if busy { 0 } else { steps + 1 });
            if entry.rested >= Some(STEPS_TO_REST) {
                self.replant(key, false);
            }
        }
    }

    /// Whether any body has moved lately, or conveys.
    pub fn has_movers(&self) -> bool {
        !self.awake.is_empty()
    }

    /// Counts changes to the still tree.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether the still tree may have changed within `region` since `revision`.
    pub fn changed_since(&self, revision: u64, region: &Aabb) -> bool {
        let missed = self.revision.wrapping_sub(revision);
        missed > self.changes.len() as u64
            || self.changes.iter().take(missed as usize).any(|change| change.intersects(region))
    }

    fn leaves_in(&self, tree: Tree, region: &Aabb, mut visit: impl FnMut(u32, &Leaf)) {
        let tree = &self.trees[tree as usize];
        if tree.is_empty() {
            return;
        }
        visit_leaves(tree, region.for_tree(), &mut |key| {
            let leaf = &self.leaves[key as usize];
            if leaf.bounds.intersects(region) {
                visit(key, leaf);
            }
        });
    }

    fn take(&mut self, id: BodyId) -> Option<Entry> {
        let key = self.by_id.remove(&id)?;
        self.log_change(key);
        self.uproot(key);
        self.free_bodies -= usize::from(self.entries[key].body.kind.is_free());
        self.rigid_bodies -= usize::from(self.entries[key].body.kind.is_rigid());
        Some(self.entries.remove(key))
    }

    fn set_pose(&mut self, key: usize, pose: DAffine3) {
        let body = &self.entries[key].body;
        match (body.pose == pose, body.kind.is_rigid()) {
            (true, _) => {}
            (false, true) => self.move_leaves(key, pose),
            (false, false) => {
                self.log_change(key);
                self.move_leaves(key, pose);
                self.log_change(key);
            }
        }
    }

    fn move_leaves(&mut self, key: usize, pose: DAffine3) {
        let entry = &mut self.entries[key];
        let whole = is_usable_pose(&entry.body.pose) && is_usable_pose(&pose);
        entry.body.pose = pose;
        if !whole {
            entry.previous = pose;
        }
        if !whole || entry.rested.is_none() {
            return self.replant(key, true);
        }
        let tree = &mut self.trees[entry.tree() as usize];
        for &leaf_key in &entry.leaves {
            let leaf = &mut self.leaves[leaf_key as usize];
            leaf.bounds = entry.bounds_of(leaf.collider);
            tree.reinsert_or_update_with_change_detection(leaf.bounds.for_tree(), leaf_key, MOVING_MARGIN);
        }
    }

    fn replant(&mut self, key: usize, awake: bool) {
        self.uproot(key);
        self.plant(key, awake);
    }

    fn plant(&mut self, key: usize, awake: bool) {
        let entry = &mut self.entries[key];
        entry.rested = awake.then_some(0);
        let tree = &mut self.trees[entry.tree() as usize];
        for collider in 0..entry.body.colliders.len() {
            if is_usable_pose(&(entry.body.pose * entry.body.colliders[collider].offset)) {
                let bounds = entry.bounds_of(collider);
                let leaf = self.leaves.insert(Leaf { entry: key, collider, bounds }) as u32;
                tree.insert(bounds.for_tree(), leaf);
                entry.leaves.push(leaf);
            }
        }
        if awake {
            self.awake.push(key);
        }
        self.note_change(key);
    }

    fn uproot(&mut self, key: usize) {
        self.note_change(key);
        let entry = &mut self.entries[key];
        let tree = &mut self.trees[entry.tree() as usize];
        for leaf in entry.leaves.drain(..) {
            tree.remove(leaf);
            self.leaves.remove(leaf as usize);
        }
        if entry.rested.take().is_some()
            && let Some(index) = self.awake.iter().rposition(|&other| other == key)
        {
            self.awake.swap_remove(index);
        }
    }

    fn note_change(&mut self, key: usize) {
        let entry = &self.entries[key];
        if entry.rested.is_none() {
            let bounds = entry.leaves.iter().map(|&leaf| self.leaves[leaf as usize].bounds);
            self.changes.truncate(REMEMBERED_CHANGES - 1);
            self.changes.push_front(bounds.fold(Aabb::EMPTY, |all, one| all.union(&one)));
            self.revision += 1;
        }
    }
}

impl Entry {
    fn tree(&self) -> Tree {
        match self.rested {
            None => Tree::Still,
            Some(_) if self.body.kind.is_rigid() => Tree::Rigid,
            Some(_) => Tree::Moving,
        }
    }

    /// Covers the collider where it was and where it is.
    fn bounds_of(&self, collider: usize) -> Aabb {
        let Collider { shape, offset, .. } = &self.body.colliders[collider];
        let now = shape.bounds_at(&(self.body.pose * *offset));
        if self.previous == self.body.pose { now } else { now.union(&shape.bounds_at(&(self.previous * *offset))) }
    }
}
