//! Collision exceptions. Godot tells nobody when they change and reading them is slow. So a body's are read when a
//! character first comes near it, and after that characters take turns to read their own and those of what they touch.

use std::collections::BTreeMap;

use foothold_sim::level::BodyId;
use foothold_sim::{CharacterId, IdMap, World};
use godot::classes::{PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;

use super::Actor;
use crate::bindings::convert::ToSim;
use crate::mirror::{Mirror, quietly};

/// How many characters have their turn in each step, besides new ones.
const TURNS: usize = 8;

/// The bodies that one body's node has exceptions with.
type List = Vec<(InstanceId, Rid)>;

#[derive(Default)]
pub(super) struct Exceptions {
    next: usize,
    /// The lists that are not empty: the characters', and those of the level's bodies.
    of_characters: BTreeMap<BodyId, List>,
    of_level: BTreeMap<BodyId, List>,
    /// The characters have yet to hear of a change.
    changed: bool,
    /// Kept for its capacity.
    unread: Vec<BodyId>,
}

impl Exceptions {
    pub fn read(
        &mut self,
        actors: &mut IdMap<CharacterId, Actor>,
        world: &mut World,
        mirror: &mut Mirror,
        seconds: f64,
    ) {
        let state = self;
        let (first, count) = (state.next.min(actors.len()), actors.len());
        state.next = (first + TURNS) % count.max(1);
        let is_due = |index: usize| (if index < first { index + count } else { index }) < first + TURNS;
        state.unread.extend(mirror.take_newly_near());

        // Godot logs an error for each freed body that is still in a list.
        quietly(|| {
            for (index, ((_, actor), (_, character))) in actors.iter_mut().zip(world.characters()).enumerate() {
                let is_new = !std::mem::replace(&mut actor.exceptions_read, true);
                if is_new || is_due(index) {
                    state.changed |= is_new;
                    state.read_character(actor);
                    world.level.bodies_in(character.sweep(seconds), |body| state.unread.push(body));
                }
            }
            state.read_level(mirror);
        });
        if std::mem::take(&mut state.changed) {
            state.hand_out(world, mirror);
        }
    }

    pub fn forget(&mut self, character: BodyId) {
        self.changed |= self.of_characters.remove(&character).is_some();
    }

    fn read_character(&mut self, actor: &mut Actor) {
        let own = actor.handle.rid;
        let known = self.of_characters.get(&own.to_sim()).into_iter().flatten();
        for &(_, freed) in known.filter(|(node, _)| !node.lookup_validity()) {
            PhysicsServer3D::singleton().body_remove_collision_exception(own, freed);
        }
        self.changed |= read(&mut self.of_characters, own.to_sim(), actor.node.upcast_mut());
    }

    fn read_level(&mut self, mirror: &Mirror) {
        self.unread.sort_unstable();
        self.unread.dedup();
        for body in self.unread.drain(..) {
            if let Some(node) = mirror.body_node_of(body) {
                self.changed |= read(&mut self.of_level, body, &mut node.clone());
            }
        }
    }

    /// As in Godot, an exception holds whichever of the two bodies has it.
    fn hand_out(&mut self, world: &mut World, mirror: &Mirror) {
        self.of_level.retain(|&body, _| mirror.body_node_of(body).is_some());
        let mut others = BTreeMap::<BodyId, Vec<BodyId>>::new();
        for (&body, list) in self.of_characters.iter().chain(&self.of_level) {
            for other in list.iter().map(|(_, rid)| rid.to_sim()) {
                others.entry(body).or_default().push(other);
                others.entry(other).or_default().push(body);
            }
        }
        for (_, character) in world.characters_mut() {
            character.set_exceptions(others.get(&character.body).map_or(&[], Vec::as_slice));
        }
    }
}

/// Returns whether the body's list has changed.
fn read(lists: &mut BTreeMap<BodyId, List>, body: BodyId, node: &mut PhysicsBody3D) -> bool {
    // The typed array holds a null for each freed body.
    let others = node.get_collision_exceptions().upcast_any_array();
    let others = (0..others.len()).filter_map(|index| others.at(index).try_to::<Gd<PhysicsBody3D>>().ok());
    let list = others.map(|other| (other.instance_id(), other.get_rid()));
    let changed = !list.clone().eq(lists.get(&body).into_iter().flatten().copied());
    if changed {
        match list.collect::<List>() {
            list if list.is_empty() => lists.remove(&body),
            list => lists.insert(body, list),
        };
    }
    changed
}
