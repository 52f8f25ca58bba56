//! Characters, platforms and the rest as they join and leave a simulation.

use std::rc::Rc;

use foothold_sim::glam::DVec3;
use foothold_sim::level::BodyId;
use foothold_sim::path::Travel;
use foothold_sim::{Character, CharacterId, EntityId, PlatformId};
use godot::classes::AnimatableBody3D;
use godot::prelude::*;

use super::bodies::Placement;
use super::platforms::Platform;
use super::{Activity, Actor, Belongings, Leave, Progress, Simulation};
use crate::bindings::convert::ToSim;

impl Simulation {
    /// `wanted` is the id that the game has asked for.
    pub fn add_actor(
        &self,
        node: Gd<AnimatableBody3D>,
        mut character: Character,
        belongings: Belongings,
        wanted: Option<EntityId>,
        leave: Leave,
    ) -> CharacterId {
        let id = self.claim(&node.clone().upcast(), wanted, leave).cast();
        if let Some(EntityId(taken)) = wanted.filter(|wanted| wanted.cast::<CharacterId>() != id) {
            godot_error!(
                "PlatformerCharacter: state_id {taken} of {} is taken; it is known by its path",
                node.get_path()
            );
        }
        let mut actor = Actor::new(node, &mut character, belongings, &self.bodies);
        self.parts.borrow_mut().notices.recall(id, &mut actor.told, &character);
        if self.mirror().is_jolt() {
            actor.server_body.start_static(actor.handle.rid);
            if !self.mirror().is_threaded() {
                actor.handle.take_direct_state();
            }
        }
        self.with(|parts, world| (parts.actors.insert(id, actor), world.insert(id, character)));
        id
    }

    pub fn remove_actor(self: &Rc<Self>, id: CharacterId) -> Option<(Belongings, Character)> {
        self.hold(self.character_node(id)?.get_parent()?);
        self.with(|parts, world| {
            let (mut actor, character) = (parts.actors.remove(id)?, world.remove(id)?);
            if self.spawning.is_reconciling.get() {
                parts.notices.remember(id, actor.told);
            }
            actor.server_body.release(actor.handle.rid, &character);
            Some((actor.belongings, character))
        })
    }

    /// `change` must not write to a node or fire a signal.
    pub fn with_actor<Answer>(
        &self,
        id: CharacterId,
        change: impl FnOnce(&mut Actor, &mut Character) -> Answer,
    ) -> Option<Answer> {
        self.with(|parts, world| Some(change(parts.actors.get_mut(id)?, world.character_mut(id)?)))
    }

    /// Takes what the game has changed on one character's node.
    pub fn read_actor(&self, id: CharacterId) {
        self.with_actor(id, |actor, character| actor.read(character, &self.bodies));
    }

    /// Makes one character's node show its state.
    pub fn show_actor(&self, id: CharacterId) {
        if let Some(placement) = self.with_actor(id, |actor, character| actor.placement(character)).flatten() {
            self.place_actor(id, &placement);
        }
    }

    #[inline]
    pub(super) fn place_actor(&self, id: CharacterId, placement: &Placement) {
        if placement.cut {
            self.parts.borrow_mut().zones.note_teleport(placement.node.id);
        }
        let seen = self.bodies.place(placement);
        if let Some((actor, seen)) = self.parts.borrow_mut().actors.get_mut(id).zip(seen) {
            actor.seen = seen;
        }
    }

    pub fn character_node(&self, id: CharacterId) -> Option<Gd<AnimatableBody3D>> {
        Some(self.parts.borrow().actors.get(id)?.node.clone())
    }

    /// The node of a body or a character.
    pub fn node_of(&self, body: BodyId) -> Option<Gd<Node3D>> {
        let character = || {
            let parts = self.parts.borrow();
            parts
                .actors
                .iter()
                .find(|(_, actor)| actor.handle.rid.to_sim() == body)
                .map(|(_, it)| it.node.clone().upcast())
        };
        self.mirror().node_of(body).or_else(character)
    }

    pub fn add_platform(
        &self,
        node: Gd<AnimatableBody3D>,
        waypoints: Vec<DVec3>,
        travel: Travel,
        progress: Option<Progress>,
        leave: Leave,
    ) -> PlatformId {
        let id = self.claim(&node.clone().upcast(), None, leave).cast();
        let platform = Platform::new(node, waypoints, travel, progress);
        let id = platform.join(id, &mut self.world_mut(), progress);
        self.parts.borrow_mut().platforms.insert(id, platform);
        id
    }

    pub fn remove_platform(&self, id: PlatformId) -> Option<Progress> {
        self.with(|parts, world| parts.platforms.remove(id)?.leave(id, world))
    }

    pub fn set_platform_activity(&self, id: PlatformId, activity: Activity) {
        self.parts.borrow_mut().platforms.get_mut(id).into_iter().for_each(|platform| platform.activity = activity);
    }

    pub fn reroute_platform(&self, id: PlatformId, waypoints: Vec<DVec3>, travel: Travel) {
        self.with(|parts, world| parts.platforms.get_mut(id).map(|it| it.reroute(id, world, waypoints, travel)));
    }
}
