//! Values found by where they are.

use glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb as TreeAabb;
use rapier3d::parry::partitioning::{Bvh, TraversalAction};
use slab::Slab;

use crate::Aabb;

/// Visits the keys of the leaves that touch `region`. Parry's own query makes a call for each node.
pub fn visit_leaves(tree: &Bvh, region: TreeAabb, visit: &mut dyn FnMut(u32)) {
    let is_below = |low: Vec3, high: Vec3| (low.x <= high.x) & (low.y <= high.y) & (low.z <= high.z);
    tree.traverse(|node| {
        if !(is_below(node.mins(), region.maxs) & is_below(region.mins, node.maxs())) {
            return TraversalAction::Prune;
        }
        node.leaf_data().into_iter().for_each(&mut *visit);
        TraversalAction::Continue
    });
}

/// A changing set of values, each in a box.
#[derive(Clone, Debug)]
pub struct BoxTree<T> {
    leaves: Slab<(Aabb, T)>,
    tree: Bvh,
}

impl<T> Default for BoxTree<T> {
    fn default() -> Self {
        Self { leaves: Slab::new(), tree: Bvh::new() }
    }
}

impl<T> BoxTree<T> {
    /// Returns the key that removes the value again.
    pub fn insert(&mut self, bounds: Aabb, value: T) -> usize {
        let key = self.leaves.insert((bounds, value));
        self.tree.insert(bounds.for_tree(), key as u32);
        key
    }

    /// Returns the box that the value was in.
    pub fn remove(&mut self, key: usize) -> Aabb {
        self.tree.remove(key as u32);
        self.leaves.remove(key).0
    }

    /// Visits each value whose box touches `region`, in no set order.
    pub fn visit(&self, region: &Aabb, mut visit: impl FnMut(&Aabb, &T)) {
        if self.leaves.is_empty() {
            return;
        }
        visit_leaves(&self.tree, region.for_tree(), &mut |key| {
            let (bounds, value) = &self.leaves[key as usize];
            if bounds.intersects(region) {
                visit(bounds, value);
            }
        });
    }
}
