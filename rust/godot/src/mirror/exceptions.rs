//! Collision exceptions. Godot tells nobody when they change, so each step reads those of every character and of every
//! body that one may touch.
//!
//! Godot logs an error for each entry of a list that is no longer a body, so those are taken out before it is read.

use std::collections::BTreeMap;

use foothold_mirror::Handle;
use foothold_sim::World;
use foothold_sim::level::BodyId;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{Area3D, PhysicsBody3D};
use godot::prelude::*;

use super::events::Inbox;
use super::physics::{Backend, Physics};
use super::scene::GodotScene;
use super::source::Source;
use crate::bindings::convert::ToSim;
use crate::bindings::physics_calls::Polled;

/// Frames between two reads of a list with an entry that has no node, which may be an error each time.
const DOUBTFUL_INTERVAL: u64 = 60;

struct List {
    owner: InstanceId,
    bodies: Vec<(InstanceId, Rid)>,
    due_frame: u64,
}

pub struct Exceptions {
    /// The lists that are not empty.
    lists: BTreeMap<BodyId, List>,
    /// The bodies that each body passes through. As in Godot, an exception holds whichever of the two has it.
    /// None if a list has changed since.
    pairs: Option<BTreeMap<BodyId, Vec<BodyId>>>,
    /// Counts steps.
    step: u64,
    /// What Godot last returned.
    answer: AnyArray,
}

impl Exceptions {
    pub fn new() -> Self {
        Self { lists: BTreeMap::new(), pairs: None, step: 0, answer: VarArray::new().upcast_any_array() }
    }

    /// Call straight after a sync, with the bodies that touch its regions.
    pub fn update(&mut self, world: &mut World, scene: &mut GodotScene, touched: impl Iterator<Item = Handle>) {
        let (physics, inbox) = (&*scene.physics, &mut *scene.events.inbox.borrow_mut());
        self.step += 1;
        if !inbox.characters.values().all(|node| physics.calls.is_alive(node)) {
            inbox.characters.retain(|_, node| node.is_instance_valid());
        }
        for (&body, node) in &inbox.characters {
            self.read(physics, inbox, body, node);
        }
        // Most exceptions are made along with their bodies, so each list is read then too.
        for slot in std::iter::from_fn(|| scene.unread.pop_first()).chain(touched.map(|handle| handle.slot)) {
            let body = &mut scene.bodies[slot];
            let Source::Node(source) = &body.source else { continue };
            if !physics.calls.is_alive(&source.node) {
                continue;
            }
            // While it was far away, a body that acts may have been given exceptions with others that are gone now.
            let (step, departures) = std::mem::replace(&mut body.exceptions_read, (self.step, inbox.departures));
            if step + 1 < self.step && !source.is_fixed {
                remove_freed(physics, body.rid, inbox.departed.iter().take(inbox.departures - departures));
            }
            self.read(physics, inbox, body.rid.to_sim(), &source.node);
        }

        let has_changed = self.pairs.is_none();
        let pairs = self.pairs.get_or_insert_with(|| {
            self.lists.retain(|_, list| list.owner.lookup_validity());
            let mut pairs = BTreeMap::<BodyId, Vec<BodyId>>::new();
            for (&body, list) in &self.lists {
                for other in list.bodies.iter().map(|(_, rid)| rid.to_sim()) {
                    pairs.entry(body).or_default().push(other);
                    pairs.entry(other).or_default().push(body);
                }
            }
            pairs
        });
        if has_changed || world.props.exceptions().len() != pairs.len() {
            world.props.set_exceptions(pairs.clone());
        }
        for (_, character) in world.characters_mut().take_while(|_| has_changed || !pairs.is_empty()) {
            character.set_exceptions(pairs.get(&character.body).map_or(&[], Vec::as_slice));
        }
    }

    #[inline(always)]
    fn read(&mut self, physics: &Physics, inbox: &Inbox, body: BodyId, node: &Polled<PhysicsBody3D>) {
        let known = if self.lists.is_empty() { None } else { self.lists.get(&body) };
        match known {
            Some(list) if list.due_frame > physics.frame.get() => return,
            Some(list) => remove_freed(physics, node.get_rid(), list.bodies.iter()),
            None => {}
        }
        physics.calls.exceptions(node, &mut self.answer);
        if known.is_some() || !self.answer.is_empty() {
            self.store(physics, inbox, body, node);
        }
    }

    fn store(&mut self, physics: &Physics, inbox: &Inbox, body: BodyId, node: &Polled<PhysicsBody3D>) {
        let others = (0..self.answer.len()).filter_map(|it| self.answer.at(it).try_to::<Gd<PhysicsBody3D>>().ok());
        let bodies: Vec<_> = others.map(|other| (other.instance_id(), other.get_rid())).collect();
        if self.lists.get(&body).map_or(&[][..], |list| &list.bodies) != bodies {
            self.pairs = None;
        }
        let mut list = List { owner: node.instance_id(), bodies, due_frame: 0 };
        if list.bodies.len() < self.answer.len() {
            remove_freed(physics, node.get_rid(), inbox.departed.iter());
            // Godot takes an exception with an area, but does nothing with it and cannot list it.
            let areas =
                node.get_tree().get_root().map(|it| it.find_children_ex("*").type_("Area3D").owned(false).done());
            let areas = areas.iter().flat_map(Array::iter_shared).map(|area| area.cast::<Area3D>().get_rid());
            remove(physics, node.get_rid(), areas);
            let is_second_time = self.lists.get(&body).is_some_and(|list| list.due_frame > 0);
            list.due_frame = physics.frame.get() + if is_second_time { DOUBTFUL_INTERVAL } else { 1 };
        }
        match self.answer.is_empty() {
            true => self.lists.remove(&body),
            false => self.lists.insert(body, list),
        };
    }
}

fn remove_freed<'a>(physics: &Physics, body: Rid, suspects: impl Iterator<Item = &'a (InstanceId, Rid)>) {
    remove(physics, body, suspects.filter(|(node, _)| !node.lookup_validity()).map(|&(_, rid)| rid));
}

fn remove(physics: &Physics, body: Rid, others: impl Iterator<Item = Rid>) {
    let mut others = others.peekable();
    if others.peek().is_some() {
        let mut server = physics.server.clone();
        // Godot Physics wakes a body whose list is touched.
        let asleep = (physics.backend != Backend::Jolt).then(|| server.body_get_state(body, BodyState::SLEEPING));
        others.for_each(|other| server.body_remove_collision_exception(body, other));
        asleep.filter(Variant::booleanize).inspect(|asleep| server.body_set_state(body, BodyState::SLEEPING, asleep));
    }
}
