//! Keeps the roster current as nodes leave the tree, so that a state knows what the game has freed.

use std::collections::{BTreeSet, HashSet};

use foothold_net::room::PeerId;
use foothold_sim::{Change, EntityId, Gone, MAX_OBJECTS};
use godot::prelude::*;

use super::directory::{Context, Directory, Leave, Role};
use super::paths::{self, node_at};

/// The most nodes from `add_child()` that are remembered to have gone, so that bullets do not fill every state.
const MAX_GONE_ADDITIONS: usize = 1024;

#[derive(Default)]
pub struct Departures {
    /// The colliders that levels came with. Decorations are not followed: a server may free its own.
    pub watched: HashSet<InstanceId>,
    /// The members that must leave because another has taken their place.
    pub evicted: Vec<(InstanceId, Leave)>,
    /// The node that is being taken out on purpose.
    pub parking: Option<InstanceId>,
    /// Each node that has left, with its parent and its name. Godot tells of children first, so which of them was
    /// removed itself is known only later.
    left: Vec<(InstanceId, InstanceId, StringName)>,
    parents: HashSet<InstanceId>,
    replaced: HashSet<InstanceId>,
    gone_additions: BTreeSet<EntityId>,
}

impl Directory {
    /// Godot calls this for every node that leaves its tree.
    pub fn note_removal(&mut self, node: &Gd<Node>) {
        let key = node.instance_id();
        let matters = self.depart(key) | self.departures.parents.remove(&key) | self.departures.watched.contains(&key);
        let is_expected = self.departures.replaced.remove(&key) || self.departures.parking == Some(key);
        if let Some(parent) = (matters && !is_expected).then(|| node.get_parent()).flatten() {
            self.departures.parents.insert(parent.instance_id());
            self.departures.left.push((key, parent.instance_id(), node.get_name()));
        }
    }

    /// Returns whether it was present.
    pub fn depart(&mut self, key: InstanceId) -> bool {
        let Some(entry) = self.entries.get_mut(&key).filter(|entry| entry.is_present) else { return false };
        entry.is_present = false;
        self.members -= usize::from(entry.leave.take().is_some());
        if entry.role != Role::Part {
            let gone = self.roster.gone.extract_if(.., |gone| gone.within == entry.context.within);
            entry.gone = gone.map(|gone| (gone, self.holders.get(&gone.id).copied())).collect();
            self.revision += 1;
        }
        match entry.role {
            Role::Part => {}
            Role::Level { hash, .. } => _ = self.levels.remove(&hash),
            Role::Spawn(spawn, _) => self.apply(Change::Despawn(spawn.id)),
        }
        true
    }

    /// Treats a node that is queued for deletion as if it had left already.
    pub fn evict(&mut self, root: &Gd<Node>) {
        for key in paths::subtree(root).iter().map(Gd::instance_id) {
            self.departures.evicted.extend(self.entries.get(&key).and_then(|entry| Some((key, entry.leave?))));
            self.depart(key);
        }
        self.departures.replaced.insert(root.instance_id());
    }

    /// Works out which of the nodes that have left are gone, and which have only been moved.
    #[inline]
    pub fn settle_departures(&mut self) {
        if !self.departures.left.is_empty() {
            self.departures.parents.clear();
            for (key, parent, name) in std::mem::take(&mut self.departures.left) {
                node_at(parent).filter(|it| it.is_inside_tree()).inspect(|parent| self.settle(key, parent, &name));
            }
        }
    }

    fn settle(&mut self, key: InstanceId, parent: &Gd<Node>, name: &StringName) {
        let node = node_at(key);
        let new_parent = node.as_ref().and_then(|node| node.get_parent());
        let known = self.entries.get(&key).map(|entry| (entry.id, entry.role, entry.context));
        let node = node.filter(|node| node.is_inside_tree());
        if new_parent.as_ref() == Some(parent) && (known.is_none() || node.is_none()) {
            return;
        }
        let (id, role, context) = known.unwrap_or_else(|| {
            let above = self.identify(parent, false).context;
            let id = above.prefix.child(name.to_string());
            (id, Role::Part, above.under(key, id))
        });
        match node {
            Some(node) if known.is_none() => self.add(&node, id, role, context),
            // A member, or one above a member, has told of its return itself.
            Some(node) if role != Role::Part || self.present(id).is_none() => _ = self.identify(&node, false),
            None if role == Role::Part && self.present(id).is_none() => _ = self.take_out(id, context, true),
            _ => {}
        }
    }

    /// Lists a node as gone, and returns whether there was room to.
    pub fn take_out(&mut self, id: EntityId, context: Context, was_freed: bool) -> bool {
        // A room says who its players are.
        let has_room = self.roster.gone.len() < MAX_OBJECTS
            && PeerId::of(id.cast()).is_none()
            && (!context.is_added || self.departures.gone_additions.len() < MAX_GONE_ADDITIONS);
        if has_room {
            self.departures.gone_additions.extend(context.is_added.then_some(id));
            self.apply(Change::TakeOut(Gone { id, within: context.within, was_freed }));
        }
        has_room
    }

    pub fn put_back(&mut self, id: EntityId) {
        self.departures.gone_additions.remove(&id);
        self.apply(Change::PutBack(id));
    }

    pub fn forget_freed_additions(&mut self) {
        let parked = |id| self.parked_node(id).is_some_and(|key| key.lookup_validity());
        let freed: Vec<_> = self.departures.gone_additions.iter().copied().filter(|&id| !parked(id)).collect();
        freed.into_iter().for_each(|id| self.put_back(id));
    }
}
