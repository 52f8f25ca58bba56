//! One simulation for each `World3D`, alive while any node uses it.
//!
//! Data goes one way in a step: scene changes and inputs, the world's step, nodes, signals. Scripts can run whenever a
//! node is written or a signal fires, so nothing here is borrowed then.

mod actor;
mod bodies;
mod clock;
mod direct;
mod driven;
mod exceptions;
mod hosts;
mod platform;
mod queries;
mod rewind;
mod rigid;
mod routes;
mod show;
mod step;

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::{Rc, Weak};

use foothold_sim::level::BodyId;
use foothold_sim::{Aabb, Character, CharacterId, Event, EventDeduplicator, World};
use godot::classes::{Engine, World3D};
use godot::prelude::*;

pub use actor::Actor;
pub use direct::Director;
pub use driven::{Activity, prepare_driven_body};
pub use hosts::Settings;
pub use platform::Progress;
pub use rigid::{current_size, fit_capsule};
pub use step::StepObserver;

use crate::bindings::convert::ToSim;
use crate::mirror::Mirror;
use crate::nodes::character::PlatformerCharacter;
use crate::nodes::movement::SharedMovement;

thread_local! {
    static SIMULATIONS: RefCell<Vec<(InstanceId, Weak<Simulation>)>> = const { RefCell::new(Vec::new()) };
}

pub struct Simulation {
    world: RefCell<World>,
    mirror: RefCell<Mirror>,
    /// One for each of the world's characters, in the same order.
    actors: RefCell<Vec<Actor>>,
    /// One for each of the world's platforms, in the same order.
    decks: RefCell<Vec<platform::Deck>>,
    pub followers: RefCell<foothold_reach::Followers>,
    hosts: RefCell<hosts::Hosts>,
    observers: RefCell<Vec<Weak<dyn StepObserver>>>,
    director: RefCell<Option<Weak<dyn Director>>>,
    clock: clock::Clock,
    bodies: bodies::Bodies,
    exceptions: RefCell<exceptions::Exceptions>,
    witnesses: RefCell<rigid::Witnesses>,
    announced_events: RefCell<EventDeduplicator>,
    /// What cameras look through, each with the tick count at which it was last used.
    views: RefCell<Vec<(Aabb, u64)>>,
    /// Kept for their capacity.
    regions: RefCell<Vec<Aabb>>,
    news: Cell<Vec<(Gd<PlatformerCharacter>, Event)>>,
    stepping: Cell<bool>,
    resimulating: Cell<bool>,
    /// The physics frame of the last automatic step.
    frame: Cell<Option<u64>>,
}

impl Simulation {
    /// The simulation of the world that `node` is in. There is none in the editor or outside the tree.
    pub fn of(node: &Gd<Node3D>) -> Option<Rc<Self>> {
        node.is_inside_tree().then(|| Self::of_world(&node.get_world_3d()?, &node.get_tree()))?
    }

    /// As [`of`](Self::of), for a node of any kind.
    pub fn of_any(node: &Gd<Node>) -> Option<Rc<Self>> {
        node.is_inside_tree().then(|| Self::of_world(&node.get_viewport()?.find_world_3d()?, &node.get_tree()))?
    }

    fn of_world(world: &Gd<World3D>, tree: &Gd<SceneTree>) -> Option<Rc<Self>> {
        if Engine::singleton().is_editor_hint() {
            return None;
        }
        let known = SIMULATIONS.with_borrow_mut(|all| {
            all.retain(|(_, simulation)| simulation.strong_count() > 0);
            all.iter().find(|(id, _)| *id == world.instance_id())?.1.upgrade()
        });
        known.or_else(|| {
            let simulation = Rc::new_cyclic(|this| Self::new(world, tree, this));
            SIMULATIONS.with_borrow_mut(|all| all.push((world.instance_id(), Rc::downgrade(&simulation))));
            Some(simulation)
        })
    }

    fn new(world: &Gd<World3D>, tree: &Gd<SceneTree>, this: &Weak<Self>) -> Self {
        Self {
            world: RefCell::default(),
            mirror: RefCell::new(Mirror::new(world, tree)),
            actors: RefCell::default(),
            decks: RefCell::default(),
            followers: RefCell::default(),
            hosts: RefCell::new(hosts::Hosts::new()),
            observers: RefCell::default(),
            director: RefCell::default(),
            bodies: bodies::Bodies::new(),
            clock: clock::Clock::start(tree.clone(), this),
            exceptions: RefCell::default(),
            witnesses: RefCell::default(),
            announced_events: RefCell::default(),
            views: RefCell::default(),
            regions: RefCell::default(),
            news: Cell::default(),
            stepping: Cell::new(false),
            resimulating: Cell::new(false),
            frame: Cell::new(None),
        }
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.world.borrow()
    }

    /// Characters and platforms are added and removed through their nodes, never through this.
    pub fn world_mut(&self) -> RefMut<'_, World> {
        self.world.borrow_mut()
    }

    /// Every character's node, in order of id.
    pub fn actors(&self) -> Ref<'_, [Actor]> {
        Ref::map(self.actors.borrow(), Vec::as_slice)
    }

    pub fn add_actor(
        &self,
        node: Gd<PlatformerCharacter>,
        mut character: Character,
        movement: Rc<SharedMovement>,
        wanted: Option<CharacterId>,
    ) -> CharacterId {
        let taken = wanted.filter(|&id| self.world().character(id).is_some());
        if let Some(CharacterId(id)) = taken {
            godot_error!(
                "PlatformerCharacter: state_id {id} of {} is taken; it has the lowest free one",
                node.get_path()
            );
        }
        let id = wanted.filter(|_| taken.is_none()).unwrap_or_else(|| self.world_mut().take_character_id(None));
        let actor = Actor::new(node, id, &mut character, movement, &self.bodies);
        self.world_mut().insert(id, character);
        let mut actors = self.actors.borrow_mut();
        let index = actors.partition_point(|other| other.id < id);
        actors.insert(index, actor);
        id
    }

    pub fn remove_actor(&self, id: CharacterId) -> (Actor, Character) {
        let index = self.actor_index(id).expect("it joined");
        let mut actor = self.actors.borrow_mut().remove(index);
        actor.server_body.release(actor.handle.rid, self.world().character(id).expect("it joined"));
        self.exceptions.borrow_mut().forget(actor.handle.rid.to_sim());
        (actor, self.world_mut().remove(id).expect("it joined"))
    }

    /// `change` must not write to a node or fire a signal.
    pub fn with_actor<Answer>(
        &self,
        id: CharacterId,
        change: impl FnOnce(&mut Actor, &mut Character) -> Answer,
    ) -> Answer {
        let index = self.actor_index(id).expect("it joined");
        change(&mut self.actors.borrow_mut()[index], self.world_mut().character_mut(id).expect("it joined"))
    }

    /// Takes what the game has changed on one character's node.
    pub fn read_actor(&self, id: CharacterId) {
        self.with_actor(id, |actor, character| actor.read(character, &self.bodies));
    }

    /// The node of a body or a character.
    pub fn node_of(&self, body: BodyId) -> Option<Gd<Node3D>> {
        let character =
            || Some(self.actors().iter().find(|actor| actor.handle.rid.to_sim() == body)?.node.clone().upcast());
        self.mirror.borrow().node_of(body).or_else(character)
    }

    fn actor_index(&self, id: CharacterId) -> Option<usize> {
        self.actors().binary_search_by_key(&id, |actor| actor.id).ok()
    }
}
