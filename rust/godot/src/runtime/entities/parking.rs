//! Keeps a despawned node out of the tree, in case an earlier state is loaded.

use godot::prelude::*;

use super::connections::Connection;
use super::paths::{node_at, subtree};
use crate::bindings::threads::sync_callable;

/// Any signal of the parent would do: the connection only ties the node's life to the parent's.
const TIE: &str = "renamed";

pub struct Parked {
    node: InstanceId,
    pub parent: InstanceId,
    index: i32,
    /// Counts up. Putting nodes back from last to first gives each its old place.
    pub serial: u64,
    /// Godot clears the owner of a node that is taken from under it, and `%Name` then finds nothing.
    owners: Vec<(InstanceId, InstanceId)>,
    /// What it heard from outside. It would go on hearing that, and so go on acting.
    connections: Vec<Connection>,
    tie: Callable,
}

/// Frees a node that has no parent, as it is dropped.
struct Tie(InstanceId);

impl Drop for Tie {
    fn drop(&mut self) {
        if let Some(node) = node_at(self.0).filter(|node| node.get_parent().is_none() && !node.is_queued_for_deletion())
        {
            node.free();
        }
    }
}

/// Makes `node` be freed with `parent`, unless it has been added to one by then. Returns what [`untie`] takes.
pub fn tie(node: &Gd<Node>, parent: &mut Gd<Node>) -> Callable {
    let held = Tie(node.instance_id());
    let held = sync_callable("despawned_node", move || _ = &held);
    // Only the connection holds the bound argument, and Godot finds a connection without it.
    let callable = sync_callable("keep_despawned_node", || {});
    parent.connect(TIE, &callable.bind(vslice![held]));
    callable
}

pub fn untie(parent: &mut Gd<Node>, tie: &Callable) {
    if parent.is_instance_valid() && parent.is_connected(TIE, tie) {
        parent.disconnect(TIE, tie);
    }
}

/// Godot refuses to change the children of a node while it is making them ready.
pub fn is_busy(parent: &Node) -> bool {
    parent.is_inside_tree() && !parent.is_node_ready()
}

impl Parked {
    /// Removes `node` from its parent, which runs scripts. `keeps_order` notes its place among each signal's handlers.
    pub fn take(node: &Gd<Node>, serial: u64, keeps_order: bool) -> Option<Self> {
        let (mut parent, index) = (node.get_parent()?, node.get_index());
        let outer_owner = |it: &Gd<Node>| it.get_owner().filter(|owner| owner.is_ancestor_of(node));
        let owners =
            subtree(node).iter().filter_map(|it| Some((it.instance_id(), outer_owner(it)?.instance_id()))).collect();
        parent.remove_child(node);
        (node.is_instance_valid() && parent.is_instance_valid()).then(|| Self {
            node: node.instance_id(),
            parent: parent.instance_id(),
            index,
            serial,
            owners,
            connections: Connection::cut_all(node, keeps_order),
            tie: tie(node, &mut parent),
        })
    }

    /// The node, unless the game has freed it or found a use for it.
    pub fn node(&self) -> Option<Gd<Node>> {
        node_at(self.node).filter(|node| node.get_parent().is_none() && !node.is_queued_for_deletion())
    }

    /// Adds it again, which runs scripts.
    pub fn put_back(self) -> Option<Gd<Node>> {
        let (node, mut parent) = (self.node()?, node_at(self.parent)?);
        parent.add_child(&node);
        untie(&mut parent, &self.tie);
        if !node.is_instance_valid() || node.get_parent() != Some(parent.clone()) {
            return None;
        }
        let index = self.index.min(parent.get_child_count() - 1);
        parent.move_child(&node, index);
        for (mut owned, owner) in self.owners.iter().filter_map(|&(owned, owner)| node_at(owned).zip(node_at(owner))) {
            if owner.is_ancestor_of(&owned) {
                owned.set_owner(&owner);
            }
        }
        self.connections.iter().rev().for_each(Connection::mend);
        Some(node)
    }

    pub fn discard(self) {
        self.node().iter_mut().for_each(|node| node.queue_free());
        node_at(self.parent).iter_mut().for_each(|parent| untie(parent, &self.tie));
    }
}
