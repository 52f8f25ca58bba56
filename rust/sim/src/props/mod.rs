//! Props: rigid bodies that Rapier's solver moves inside the step, so that they rewind.
//!
//! A prop drives a body of the level, and takes its shapes, layers and material from that.

mod contacts;
mod forces;
mod hold;
mod islands;
mod obstacles;
mod prop;
mod proxies;
mod settings;
mod shape;
mod sleep;
mod step;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use hold::Hold;
use prop::Form;
pub(crate) use prop::MAX_WARM_STARTS;
pub use prop::{Prop, SavedProp};
pub(crate) use proxies::SavedProxy;
pub use settings::PropSettings;

use crate::level::{BodyId, Filter, Level};
use crate::{Aabb, BoxTree, CharacterId, IdMap};

/// Room round a moving prop in the tree, in metres, so that the tree is seldom touched.
const TREE_MARGIN: f64 = 0.15;

/// Names a prop within its world. Saved states match props by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PropId(pub u64);

crate::id_map::impl_id!(PropId);

/// What happened to a prop in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PropEvent {
    /// It and `body` came together at `speed` m/s.
    Struck { body: BodyId, speed: f64 },
    /// It went under the world's kill height, where it stops.
    FellOut,
}

/// A world's props. All but their settings and states only saves work.
#[derive(Clone, Debug, Default)]
pub struct Props {
    pub(crate) all: IdMap<PropId, Prop>,
    by_body: BTreeMap<BodyId, PropId>,
    /// The bodies that each body passes through.
    exceptions: BTreeMap<BodyId, Vec<BodyId>>,
    tree: BoxTree<PropId>,
    awake: BTreeSet<PropId>,
    /// Those that the game has changed and the level has yet to hear of, and the bodies of those that it has removed.
    edited: BTreeSet<PropId>,
    removed: Vec<BodyId>,
    held: BTreeSet<PropId>,
    /// The sleepers that the next step looks at, and those of them that the host has not been given.
    suspects: BTreeSet<PropId>,
    unasked: Vec<PropId>,
    /// Those that had a character near in the last step.
    visited: Vec<PropId>,
    /// The bodies round the sleepers, unless those have changed.
    supports: Option<Vec<BodyId>>,
    moved: BTreeSet<PropId>,
    events: Vec<(PropId, PropEvent)>,
    /// Counts searches for islands.
    pass: u64,
}

impl Props {
    /// Has `prop` move the level's body `body`, which may join the level later.
    pub fn add(&mut self, body: BodyId, prop: Prop) -> PropId {
        self.add_as(None, body, prop)
    }

    /// The same, under the id that is `wanted` if that is free.
    pub fn add_as(&mut self, wanted: Option<PropId>, body: BodyId, mut prop: Prop) -> PropId {
        self.id_of(body).map(|old| self.remove(old));
        let id = self.all.take_id(wanted);
        (prop.state.id, prop.body, prop.form, prop.leaf, prop.pass) = (id, body, None, None, 0);
        self.all.insert(id, prop);
        self.by_body.insert(body, id);
        self.edited.insert(id);
        id
    }

    /// Leaves the body where it is.
    pub fn remove(&mut self, id: PropId) -> Option<Prop> {
        let prop = self.all.remove(id)?;
        self.by_body.remove(&prop.body);
        self.removed.push(prop.body);
        prop.leaf.map(|(key, _)| self.tree.remove(key));
        for set in [&mut self.awake, &mut self.edited, &mut self.held, &mut self.suspects, &mut self.moved] {
            set.remove(&id);
        }
        self.supports = None;
        self.suspect(&prop.region);
        Some(prop)
    }

    #[inline]
    pub fn get(&self, id: PropId) -> Option<&Prop> {
        self.all.get(id)
    }

    pub fn get_mut(&mut self, id: PropId) -> Option<&mut Prop> {
        self.all.get_mut(id).inspect(|_| _ = self.edited.insert(id))
    }

    /// The prop that moves `body`.
    pub fn id_of(&self, body: BodyId) -> Option<PropId> {
        self.by_body.get(&body).copied()
    }

    pub fn of_body(&self, body: BodyId) -> Option<&Prop> {
        self.get(self.id_of(body)?)
    }

    /// In order of id.
    pub fn iter(&self) -> impl Iterator<Item = (PropId, &Prop)> {
        self.all.iter()
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The first prop that a character holds.
    pub fn held_by(&self, character: CharacterId) -> Option<PropId> {
        self.held.union(&self.edited).copied().find(|&id| self.get(id).and_then(Prop::holder) == Some(character))
    }

    /// What happened in the last step.
    pub fn events(&self) -> &[(PropId, PropEvent)] {
        &self.events
    }

    /// Those that may have moved since the last call.
    pub fn take_moved(&mut self) -> BTreeSet<PropId> {
        self.moved.extend(&self.edited);
        std::mem::take(&mut self.moved)
    }

    pub fn exceptions(&self) -> &BTreeMap<BodyId, Vec<BodyId>> {
        &self.exceptions
    }

    /// Says which bodies each body passes through.
    pub fn set_exceptions(&mut self, exceptions: BTreeMap<BodyId, Vec<BodyId>>) {
        let old = std::mem::replace(&mut self.exceptions, exceptions);
        let differs = |body: &&BodyId| old.get(body) != self.exceptions.get(body);
        self.edited
            .extend(old.keys().chain(self.exceptions.keys()).filter(differs).filter_map(|it| self.by_body.get(it)));
    }

    /// For a host that fills the level in as it is needed: where the props that are awake may go in `seconds`.
    pub fn regions(&self, seconds: f64) -> impl Iterator<Item = Aabb> {
        self.awake.iter().filter_map(|&id| self.get(id)).map(move |prop| prop.reach(seconds))
    }

    /// The same for the sleeping props that the next step will look round. Each is given once.
    pub fn take_suspect_regions(&mut self) -> Vec<Aabb> {
        self.unasked.drain(..).filter_map(|id| Some(self.all.get(id)?.region)).collect()
    }

    /// The bodies that sleeping props lie against, which such a host must keep current.
    pub fn supports(&mut self) -> &[BodyId] {
        self.supports.get_or_insert_with(|| {
            let sleepers = self.all.iter().filter(|(_, prop)| prop.is_asleep());
            let mut bodies: Vec<_> = sleepers.flat_map(|(_, prop)| &prop.supports).copied().collect();
            bodies.sort_unstable();
            bodies.dedup();
            bodies
        })
    }

    /// Whether there is anything for [`settle`](Self::settle) to do.
    #[inline]
    pub(crate) fn is_in_use(&self) -> bool {
        !(self.all.is_empty() && self.removed.is_empty())
    }

    /// Each held prop's holder and body.
    pub(crate) fn holds(&self) -> impl Iterator<Item = (CharacterId, BodyId)> {
        self.held.iter().filter_map(|&id| self.get(id).and_then(|prop| Some((prop.holder()?, prop.body))))
    }

    pub(crate) fn load(&mut self, saved: &SavedProp) {
        if self.get(saved.id).is_some_and(|prop| prop.state != *saved) {
            self.get_mut(saved.id).into_iter().for_each(|prop| prop.state.clone_from(saved));
        }
    }

    /// Tells the level of the game's changes to props, and the props of changes to the level.
    pub(crate) fn settle(&mut self, level: &mut Level) {
        self.removed.drain(..).for_each(|body| level.release(body));
        if self.is_empty() {
            self.events.clear();
            return level.forget_changes();
        }
        match level.take_changes() {
            Some(changes) => changes.into_iter().for_each(|(body, bounds)| match self.id_of(body) {
                Some(id) => _ = self.edited.insert(id),
                None => self.suspect(&bounds),
            }),
            None => self.edited.extend(self.all.iter().map(|(id, _)| id)),
        }
        while let Some(id) = self.edited.pop_first() {
            self.refresh(id, level);
        }
    }

    fn refresh(&mut self, id: PropId, level: &mut Level) {
        let Some(prop) = self.all.get_mut(id) else { return };
        level.place_prop(prop.body, prop.settings.mass, prop.pose());
        prop.form = level.body(prop.body).map(|body| {
            let (layers, material, scale) = (body.layers, body.material, prop.scale());
            match prop.form.take().filter(|form| (&form.source.0, form.source.1) == (&body.colliders, scale)) {
                Some(form) => Form { layers, material, ..form },
                None => {
                    let solid = Arc::new(shape::solid(&body.colliders, scale));
                    Form { solid, source: (body.colliders.clone(), scale), layers, material }
                }
            }
        });
        for (set, is_in) in [(&mut self.awake, !prop.is_asleep()), (&mut self.held, prop.holder().is_some())] {
            _ = if is_in { set.insert(id) } else { set.remove(&id) };
        }
        self.moved.insert(id);
        self.supports = None;
        let before = prop.region;
        let after = self.set_region(id, 0.0);
        if self.awake.len() < self.len() {
            [before, after].iter().for_each(|region| self.suspect(region));
        }
    }

    /// Has the next step look round the sleepers in `region`.
    pub(crate) fn suspect(&mut self, region: &Aabb) {
        if *region == Aabb::EMPTY {
            return;
        }
        self.tree.visit(region, |_, &id| {
            let is_there = self.all.get(id).is_some_and(|prop| prop.is_asleep() && prop.region.intersects(region));
            if is_there && self.suspects.insert(id) {
                self.unasked.push(id);
            }
        });
    }

    /// Makes a prop's region what it may touch in `seconds`, and returns that. One with no body is in nobody's way.
    fn set_region(&mut self, id: PropId, seconds: f64) -> Aabb {
        let Some(prop) = self.all.get_mut(id) else { return Aabb::EMPTY };
        prop.region = prop.reach(if prop.is_paused { 0.0 } else { seconds });
        let fits = |(_, room): (usize, Aabb)| room.contains(&prop.region) && prop.region.grown(1.0).contains(&room);
        if prop.form.is_none() || !prop.leaf.is_some_and(fits) {
            prop.leaf.map(|(key, _)| self.tree.remove(key));
            let room = prop.region.grown(TREE_MARGIN);
            prop.leaf = prop.form.as_ref().map(|_| (self.tree.insert(room, id), room));
        }
        prop.region
    }

    /// Visits the props whose regions touch `region`, in no set order.
    fn near(&self, region: &Aabb, mut visit: impl FnMut(PropId, &Prop)) {
        self.tree.visit(region, |_, &id| {
            self.get(id).filter(|prop| prop.region.intersects(region)).inspect(|prop| visit(id, prop));
        });
    }

    fn filter(&self, prop: &Prop) -> Filter<'_> {
        Filter { mask: prop.settings.mask, exceptions: self.exceptions.get(&prop.body).map_or(&[], Vec::as_slice) }
    }

    fn meet(&self, prop: &Prop, other: &Prop) -> bool {
        self.feels(prop, other) || self.feels(other, prop)
    }

    /// Whether `prop` is stopped by `other`.
    fn feels(&self, prop: &Prop, other: &Prop) -> bool {
        other.form.as_ref().is_some_and(|form| self.filter(prop).admits(other.body, form.layers))
    }
}
