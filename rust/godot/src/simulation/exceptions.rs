//! Collision exceptions. Godot tells nobody when they change and reading them is slow, so characters take turns.

use foothold_sim::level::BodyId;
use godot::classes::{PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;

use super::{Actor, Simulation};
use crate::convert::ToSim;
use crate::mirror::quietly;

/// How many characters have their exceptions read in each step, besides new ones.
const TURNS: usize = 8;

#[derive(Default)]
pub(super) struct Exceptions {
    next: usize,
    near: Vec<BodyId>,
    found: Vec<BodyId>,
    /// Pairs of a character and a body that it excepts.
    declared: Vec<(BodyId, BodyId)>,
}

impl Simulation {
    /// As in Godot, an exception holds whichever of the two bodies has it.
    pub(super) fn read_exceptions(&self, seconds: f64) {
        let (state, actors) = (&mut *self.exceptions.borrow_mut(), &mut *self.actors.borrow_mut());
        let (first, count) = (state.next, actors.len());
        state.next = (first + TURNS) % count.max(1);
        let is_due =
            |index: usize, actor: &Actor| (index + count - first % count) % count < TURNS || actor.exceptions.is_none();

        // Godot logs an error for each freed body that is still in a list.
        quietly(|| {
            for (_, actor) in actors.iter_mut().enumerate().filter(|(index, actor)| is_due(*index, actor)) {
                state.read_own(actor);
                self.apply_exceptions(state, actor, seconds);
            }
        });
    }

    fn apply_exceptions(&self, state: &mut Exceptions, actor: &Actor, seconds: f64) {
        let (mut world, mirror, own) = (self.world_mut(), self.mirror.borrow(), actor.handle.rid.to_sim());
        let Some(reach) = world.character(actor.id).map(|character| character.reach(seconds)) else { return };
        state.near.clear();
        world.level.bodies_in(reach, |body| state.near.push(body));
        state.near.sort_unstable();
        state.near.dedup();
        let excepts_it = |&body: &BodyId| {
            let node = mirror.body_node_of(body);
            node.is_some_and(|node| listed(&mut node.clone()).any(|other| other.get_rid() == actor.handle.rid))
        };
        let other_of = |&(a, b): &(BodyId, BodyId)| (a == own).then_some(b).or((b == own).then_some(a));
        state.found.clear();
        state.found.extend(state.near.iter().copied().filter(excepts_it));
        state.found.extend(state.declared.iter().filter_map(other_of));
        if let Some(character) = world.character_mut(actor.id) {
            character.set_exceptions(&state.found);
        }
    }
}

impl Exceptions {
    pub fn forget(&mut self, character: BodyId) {
        self.declared.retain(|pair| pair.0 != character);
    }

    fn read_own(&mut self, actor: &mut Actor) {
        let known = actor.exceptions.get_or_insert_default();
        if !known.is_empty() {
            self.forget(actor.handle.rid.to_sim());
        }
        for (_, rid) in known.drain(..).filter(|(node, _)| !node.lookup_validity()) {
            PhysicsServer3D::singleton().body_remove_collision_exception(actor.handle.rid, rid);
        }
        known.extend(listed(actor.node.upcast_mut()).map(|body| (body.instance_id(), body.get_rid())));
        self.declared.extend(known.iter().map(|(_, rid)| (actor.handle.rid.to_sim(), rid.to_sim())));
    }
}

fn listed(body: &mut PhysicsBody3D) -> impl Iterator<Item = Gd<PhysicsBody3D>> + use<> {
    // The typed array holds a null for each freed body.
    let bodies = body.get_collision_exceptions().upcast_any_array();
    (0..bodies.len()).filter_map(move |index| bodies.at(index).try_to().ok())
}
