//! Values found by where they are.

use rapier3d::parry::partitioning::Bvh;
use slab::Slab;

use crate::Aabb;

/// A changing set of values, each in a box.
#[derive(Debug)]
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
        for key in self.tree.intersect_aabb(&region.for_tree()) {
            let (bounds, value) = &self.leaves[key as usize];
            if bounds.intersects(region) {
                visit(bounds, value);
            }
        }
    }
}
