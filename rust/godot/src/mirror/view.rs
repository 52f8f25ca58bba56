//! A mirror that scripts can question, for tests and benchmarks.

use foothold_sim::{Aabb, World};
use godot::prelude::*;

use super::Mirror;
use crate::bindings::convert::{ToEngine, ToSim};

/// Internal. The level as Foothold sees it, in the editor's library only.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub struct FootholdLevelView {
    mirror: Mirror,
    world: World,
    regions: Vec<Aabb>,
}

#[godot_api]
impl FootholdLevelView {
    /// A new view of the world that `node` is in, or null if it is in none.
    #[func]
    fn of(node: Gd<Node3D>) -> Option<Gd<Self>> {
        let mirror = Mirror::new(&node.get_world_3d()?, &node.get_tree());
        Some(Gd::from_object(Self { mirror, world: World::default(), regions: Vec::new() }))
    }

    /// Does what a step does first, for characters of about `size` whose middles are at `centers`.
    #[func]
    fn sync(&mut self, centers: PackedVector3Array, size: Vector3) {
        let half = size.to_sim() * 0.5;
        self.regions.clear();
        let centers = centers.as_slice().iter().map(|&center| center.to_sim());
        self.regions.extend(centers.map(|center| Aabb::new(center - half, center + half)));
        self.world.level.finish_step();
        self.mirror.sync(&mut self.world, &self.regions, 0.0);
    }

    /// Does what each physics tick does, whether or not it has a step.
    #[func]
    fn start_tick(&mut self) {
        self.mirror.start_tick(&mut self.world.level, true);
    }

    /// Brings the whole level up to date, as a bake does.
    #[func]
    fn sync_all(&mut self) {
        self.mirror.sync_all(&mut self.world.level);
    }

    /// The `position`, `normal` and `collider` of the first surface between two points; empty if there is none.
    #[func]
    fn ray(&self, from: Vector3, to: Vector3, mask: u32) -> VarDictionary {
        let Some(hit) = self.world.level.ray(from.to_sim(), to.to_sim(), mask) else { return VarDictionary::new() };
        let [position, normal] = [hit.point, hit.normal].map(ToEngine::to_engine);
        let collider = self.mirror.node_of(hit.body).to_variant();
        vdict! { "position" => position, "normal" => normal, "collider" => &collider }
    }

    /// How many `bodies` and distinct `shapes` are known, how many bodies are `loaded`, and other `records`.
    #[func]
    fn counts(&self) -> VarDictionary {
        let (counts, inbox) = (self.mirror.cache.counts(), self.mirror.scene.events.inbox.borrow());
        let records =
            counts.watches + inbox.open.len() + inbox.added.len() + inbox.removed.len() + inbox.reshaped.len();
        vdict! {
            "bodies" => counts.bodies as i64,
            "shapes" => counts.shapes as i64,
            "loaded" => self.world.level.bodies().count() as i64,
            "records" => records as i64,
        }
    }
}
