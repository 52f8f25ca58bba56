//! Gives nodes their ids, and keeps the roster current as they enter the tree.
//!
//! A *member* is a node that the simulation saves, and that says when it enters. A *scope* is a level or a spawn.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use foothold_sim::{Change, EntityId, Gone, Roster, Spawn};
use godot::prelude::*;

use super::departures::Departures;
use super::parking::Parked;
use super::paths::{self, Contents, Label, node_at};

/// Makes a member leave its simulation while it is still in the tree.
pub type Leave = fn(Gd<Node>);

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Part,
    /// With the hash that tells it from other levels.
    Level {
        hash: u64,
        has_ground: bool,
    },
    /// With how many states had been saved before it.
    Spawn(Spawn, u64),
}

/// What a node hands down to its children.
#[derive(Clone, Copy, PartialEq)]
pub struct Context {
    /// What their paths go on from, and the node that it is of.
    pub prefix: EntityId,
    anchor: Option<InstanceId>,
    /// The prefix of their scope, and its node.
    pub within: EntityId,
    scope: Option<InstanceId>,
    /// A script added it or something above it, so a fresh copy of the level may not have it.
    pub is_added: bool,
}

impl Context {
    pub fn outside() -> Self {
        Self { prefix: paths::outside(), anchor: None, within: paths::outside(), scope: None, is_added: true }
    }

    /// That of a child, which has this id.
    pub fn under(self, node: InstanceId, id: EntityId) -> Self {
        Self { prefix: id, anchor: Some(node), ..self }
    }

    pub fn of_scope(node: InstanceId, id: EntityId) -> Self {
        // The usual level's is blank, so that states need not spell it out.
        let prefix = if id == paths::main_level() { EntityId::ROOT } else { id };
        Self { prefix, anchor: Some(node), within: prefix, scope: Some(node), is_added: false }
    }
}

pub struct Entry {
    pub id: EntityId,
    pub role: Role,
    pub context: Context,
    pub is_present: bool,
    /// While it is a member.
    pub leave: Option<Leave>,
    /// While a scope is out of the tree: what had gone from it, and the nodes that were that.
    pub gone: Vec<(Gone, Option<InstanceId>)>,
}

#[derive(Default)]
pub struct Directory {
    pub roster: Roster,
    /// Counts changes to the roster.
    pub revision: u64,
    pub entries: HashMap<InstanceId, Entry>,
    /// The node that last had each id.
    pub holders: HashMap<EntityId, InstanceId>,
    /// The levels in the tree, by their hashes: whether each has ground, and its node.
    pub levels: BTreeMap<u64, (bool, InstanceId)>,
    /// The nodes that are gone and can be put back.
    pub parked: HashMap<InstanceId, Parked>,
    pub members: usize,
    pub departures: Departures,
    /// The viewports that it has seen nodes in.
    pub viewports: BTreeSet<InstanceId>,
    /// How many nodes have had each key under each anchor. A newcomer counts on, and so never takes a dead one's state.
    counts: HashMap<(Option<InstanceId>, EntityId), u64>,
    /// It forgets freed nodes when it knows this many.
    sweep_at: usize,
}

impl Directory {
    pub fn apply(&mut self, change: Change) {
        self.roster.apply(&[change]);
        self.revision += 1;
    }

    /// The id of a member that has entered the tree. It is `wanted`, if that is given and free.
    pub fn claim(&mut self, node: &Gd<Node>, wanted: Option<EntityId>, leave: Leave) -> EntityId {
        if self.members == 0 {
            // A script may be building its level again.
            self.counts.clear();
            self.forget_freed_additions();
        }
        let key = node.instance_id();
        let had_chosen = self.entries.get(&key).is_some_and(|it| it.role == Role::Part && !it.id.is_hashed());
        if had_chosen {
            self.depart(key);
            self.entries.remove(&key);
        }
        let wanted = wanted.filter(|&id| self.make_room(id, node));
        match (wanted, self.entries.get(&key).map(|entry| entry.role)) {
            (None, _) => _ = self.identify(node, true),
            (Some(_), Some(Role::Spawn(..))) => _ = self.identify(node, true),
            (Some(id), _) => {
                self.depart(key);
                let (above, prefix) = (self.context_above(node, true), paths::outside().child(id.0.to_le_bytes()));
                let is_added = above.is_added || node.get_owner().is_none();
                self.add(node, id, Role::Part, Context { prefix, anchor: Some(key), is_added, ..above });
            }
        }
        let entry = self.entries.get_mut(&key).expect("it has been identified");
        self.members += usize::from(entry.leave.replace(leave).is_none());
        // A spawn keeps its own id, whatever its character's is.
        let id = wanted.unwrap_or(entry.id);
        self.holders.insert(id, key);
        id
    }

    /// The entry of a node in the tree. `for_member` says that a member is entering at it or under it.
    pub fn identify(&mut self, node: &Gd<Node>, for_member: bool) -> &Entry {
        let key = node.instance_id();
        match self.entries.get(&key).map(|entry| (entry.is_present, entry.role, entry.context.scope, entry.id)) {
            Some((true, ..)) => {}
            Some((_, Role::Spawn(..), ..)) => self.arrive(key),
            // It keeps its id when it is moved within its scope, unless another has taken that.
            Some((_, role, scope, id))
                if (role != Role::Part || self.context_above(node, for_member).scope == scope)
                    && self.make_room(id, node) =>
            {
                self.arrive(key)
            }
            _ => self.name(node, for_member),
        }
        &self.entries[&key]
    }

    fn context_above(&mut self, node: &Gd<Node>, for_member: bool) -> Context {
        let Some(parent) = paths::parent_in_viewport(node) else {
            self.viewports.extend(node.get_parent().map(|viewport| viewport.instance_id()));
            return Context::outside();
        };
        // Only the member itself, and the roots of scenes, are counted.
        let is_counted = for_member && self.entries.get(&parent.instance_id()).is_none_or(|it| !it.is_present);
        match is_counted && Label::of(&parent).file.is_empty() {
            true => {
                self.context_above(&parent, true);
                self.identify(&parent, false).context
            }
            false => self.identify(&parent, for_member).context,
        }
    }

    fn name(&mut self, node: &Gd<Node>, is_counted: bool) {
        let (key, mut label) = (node.instance_id(), Label::of(node));
        if let Some(contents) = self.as_level(node, &label) {
            label.inherit_name(node);
            let id = self.first_free(label.level_id(&contents), true, node);
            let role = Role::Level { hash: id.child(&label.file).0, has_ground: contents.has_ground };
            self.departures.watched.extend(contents.colliders);
            self.viewports.extend(node.get_viewport().map(|viewport| viewport.instance_id()));
            return self.add(node, id, role, Context::of_scope(key, id));
        }
        let above = self.context_above(node, is_counted);
        let id = if !is_counted || label.is_placed && !label.name.is_empty() {
            self.first_free(label.plain_id(node, above.prefix), true, node)
        } else if !label.is_placed && paths::is_player(node) {
            label.inherit_name(node);
            let key =
                if label.name.is_empty() { label.key(node, above.prefix) } else { above.prefix.child(&label.name) };
            self.first_free(key, !label.name.is_empty(), node)
        } else if !label.name.is_empty() && paths::is_networked(node) {
            self.first_free(label.key(node, above.prefix), true, node)
        } else {
            self.count(label.key(node, above.prefix), !label.name.is_empty(), above.anchor)
        };
        let (prefix, anchor) =
            if !is_counted && label.is_skipped(node) { (above.prefix, above.anchor) } else { (id, Some(key)) };
        self.add(
            node,
            id,
            Role::Part,
            Context { prefix, anchor, is_added: above.is_added || !label.is_placed, ..above },
        );
    }

    /// A level is the current scene, one that holds a `PlatformerWorld`, or the outermost one that has ground.
    pub fn as_level(&self, node: &Gd<Node>, label: &Label) -> Option<Contents> {
        let contents = label.is_scene_instance().then(|| Contents::of(node))??;
        let is_ground = |above: Gd<Node>| match self.entries.get(&above.instance_id()).map(|entry| entry.role) {
            Some(Role::Level { has_ground, .. }) => has_ground,
            Some(role) => role != Role::Part,
            None => Label::of(&above).is_scene_instance() && Contents::of(&above).is_some_and(|it| it.has_ground),
        };
        let is_level = contents.has_world
            || paths::is_current_scene(node)
            || contents.has_ground && !paths::ancestors(node).any(is_ground);
        is_level.then_some(contents)
    }

    fn count(&mut self, key: EntityId, is_named: bool, anchor: Option<InstanceId>) -> EntityId {
        loop {
            let count = self.counts.entry((anchor, key)).or_default();
            let id = if *count == 0 && is_named { key } else { key.nth(*count) };
            *count += 1;
            if self.present(id).is_none() && self.parked_node(id).is_none() {
                return id;
            }
        }
    }

    fn first_free(&mut self, key: EntityId, is_named: bool, node: &Gd<Node>) -> EntityId {
        let mut ids = (0..).map(|count| if count == 0 && is_named { key } else { key.nth(count) });
        ids.find(|&id| self.make_room(id, node)).expect("the ids never end")
    }

    /// Whether `node` may have `id`. A node that is about to be freed gives it up, so that a level or a player can be
    /// replaced within a frame.
    fn make_room(&mut self, id: EntityId, node: &Gd<Node>) -> bool {
        let Some(holder) = self.present(id).filter(|holder| holder != node) else { return true };
        let mut line = std::iter::once(holder.clone()).chain(paths::ancestors(&holder));
        let doomed = line.find(|it| it.is_queued_for_deletion()).filter(|it| !it.is_ancestor_of(node));
        doomed.inspect(|doomed| self.evict(doomed)).is_some()
    }

    /// The node in the tree that has this id.
    pub fn present(&self, id: EntityId) -> Option<Gd<Node>> {
        node_at(*self.holders.get(&id).filter(|key| self.entries.get(key).is_some_and(|it| it.is_present))?)
    }

    pub fn parked_node(&self, id: EntityId) -> Option<InstanceId> {
        self.holders.get(&id).copied().filter(|key| self.parked.contains_key(key) && self.roster.gone(id).is_some())
    }

    pub fn add(&mut self, node: &Gd<Node>, id: EntityId, role: Role, context: Context) {
        self.sweep();
        let entry = Entry { id, role, context, is_present: false, leave: None, gone: Vec::new() };
        self.entries.insert(node.instance_id(), entry);
        self.arrive(node.instance_id());
    }

    pub fn arrive(&mut self, key: InstanceId) {
        let Some(entry) = self.entries.get_mut(&key) else { return };
        let (id, role, gone) = (entry.id, entry.role, std::mem::take(&mut entry.gone));
        entry.is_present = true;
        self.holders.insert(id, key);
        match role {
            Role::Part if self.roster.gone(id).is_some() => self.put_back(id),
            Role::Part => {}
            Role::Level { hash, has_ground } => {
                self.levels.insert(hash, (has_ground, key));
                self.revision += 1;
            }
            Role::Spawn(spawn, _) => self.apply(Change::Spawn(spawn)),
        }
        for (gone, holder) in gone {
            self.holders.extend(holder.map(|holder| (gone.id, holder)));
            self.apply(Change::TakeOut(gone));
        }
    }

    /// Forgets freed nodes, often enough to bound its memory and seldom enough to cost a constant for each.
    fn sweep(&mut self) {
        if self.entries.len() + self.departures.watched.len() >= self.sweep_at {
            self.entries.retain(|key, entry| entry.is_present || key.lookup_validity());
            self.holders.retain(|_, key| key.lookup_validity());
            self.parked.retain(|key, _| key.lookup_validity());
            self.counts.retain(|(anchor, _), _| anchor.is_none_or(|anchor| anchor.lookup_validity()));
            self.departures.watched.retain(|key| key.lookup_validity());
            self.sweep_at = 2 * (self.entries.len() + self.departures.watched.len()) + 64;
        }
    }
}
