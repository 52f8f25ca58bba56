//! When ids count from 0 again. Within a level none is given out twice, so an old state never loads into a newcomer.
//! But a level that is loaded anew must get the ids that its saved states know.

use foothold_sim::World;
use godot::prelude::*;

/// The outermost scenes that characters and platforms have left since the last arrival.
#[derive(Default)]
pub(super) struct Departures(Vec<InstanceId>);

impl Departures {
    pub fn note(&mut self, node: &Node) {
        let scene = std::iter::successors(node.get_owner(), |owner| owner.get_owner()).last();
        self.0.extend(scene.map(|scene| scene.instance_id()).filter(|id| self.0.last() != Some(id)));
    }

    /// Call before anything takes an id.
    pub fn restart_ids(&mut self, world: &mut World) {
        let has_left = |id| Gd::<Node>::try_from_instance_id(id).map_or(true, |scene| !scene.is_inside_tree());
        world.restart_ids(self.0.drain(..).any(has_left));
    }
}
