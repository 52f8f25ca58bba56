//! `PlatformerCharacter`, and its life in the tree.

mod announce;
mod class;
mod contact;
mod lane;
mod methods;
mod queries;
mod up;
mod warnings;

use std::rc::Rc;

use foothold_sim::{CapsuleSettings, Character, CharacterId, CharacterState, MoveSlot};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, IAnimatableBody3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

pub use announce::announce;
pub use class::{PlatformerCharacter, record_defaults};
pub use contact::PlatformerContact;

use crate::bindings::checked;
use crate::bindings::threads::{is_main_thread, lock};
use crate::runtime::{
    Activity, Belongings, Simulation, Voice, current_size, fit_capsule, hide_unused, prepare_driven_body,
};

#[godot_api]
impl IAnimatableBody3D for PlatformerCharacter {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => {
                self.base_mut().set_sync_to_physics(false);
                self.fit_capsule();
                self.join();
            }
            Node3DNotification::EXIT_WORLD => self.leave(),
            _ if Activity::changes_on(what) => {
                if let Some((simulation, id)) = self.simulation() {
                    simulation.with_actor(id, |actor, _| actor.set_activity(Activity::of(&self.base())));
                }
            }
            Node3DNotification::CHILD_ORDER_CHANGED => {
                self.children_revision = self.children_revision.wrapping_add(1);
                let index = |slot: &MoveSlot| move_node(slot.handle).map_or(0.0, |node| node.get_index().into());
                self.write(|character| character.moves.sort_by(index));
                if Engine::singleton().is_editor_hint() {
                    self.base_mut().update_configuration_warnings();
                }
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        hide_unused(property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of(self)
    }
}

/// The node of the move with this handle.
pub fn move_node(handle: u64) -> Option<Gd<Node>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(handle as i64)?).ok()
}

impl PlatformerCharacter {
    /// The simulation that steps it, and its id there. There is none in the editor, outside the tree, or for
    /// another thread.
    pub fn simulation(&self) -> Option<(&Rc<Simulation>, CharacterId)> {
        self.place.as_ref().map(|(simulation, id)| (simulation, *id))
    }

    /// Reads the simulated character, on any thread. `read` must run no script.
    #[inline]
    pub fn read<Answer>(&self, read: impl FnOnce(&Character) -> Answer) -> Answer {
        match self.place.on_any_thread() {
            Some((simulation, id)) => read(simulation.world().character(*id).expect("it joined")),
            None => read(lock(&self.outside).get_or_insert_default()),
        }
    }

    /// Changes the simulated character, on any thread. `write` must run no script.
    #[inline]
    pub fn write<Answer>(&self, write: impl FnOnce(&mut Character) -> Answer) -> Answer {
        match self.place.on_any_thread() {
            Some((simulation, id)) => write(simulation.world_mut().character_mut(*id).expect("it joined")),
            None => write(lock(&self.outside).get_or_insert_default()),
        }
    }

    #[inline]
    pub fn state<Answer>(&self, read: impl FnOnce(&CharacterState) -> Answer) -> Answer {
        self.read(|character| read(character.state()))
    }

    pub fn capsule(&self) -> CapsuleSettings {
        self.read(|character| *character.capsule())
    }

    /// Takes what the game has changed on the node and its movement.
    fn read_node(&self) {
        if let Some((simulation, id)) = self.simulation() {
            simulation.read_actor(id);
        }
    }

    fn edit_capsule(&mut self, change: impl FnOnce(&mut CapsuleSettings)) {
        let (old, mut capsule) = (self.read(current_size), self.capsule());
        change(&mut capsule);
        checked::report::<Self, _>(self.write(|character| character.set_capsule(capsule)));
        // From another thread, the body follows at the end of the tick.
        if is_main_thread() && self.base().is_inside_tree() {
            if self.read(current_size) != old {
                self.fit_capsule();
            }
            self.base_mut().update_gizmos();
        }
    }

    /// Gives the body the capsule that areas, rays and rigid bodies meet.
    fn fit_capsule(&mut self) {
        let size = self.read(current_size);
        fit_capsule(&mut self.base_mut().clone().upcast(), size);
    }

    fn join(&mut self) {
        // A ghost's character is only shown.
        if self.place.is_some() || self.base().get_parent().is_some_and(|parent| parent.is_class("ReplayGhost")) {
            return;
        }
        let Some(simulation) = Simulation::of(&self.to_gd().upcast()) else { return };
        let character = lock(&self.outside).take().unwrap_or_default();
        let movement = self.get_movement().expect("a game always has one").bind().shared();
        let root = self.belongings.take().and_then(|old| old.root);
        let belongings = Belongings { voice: Voice { node: self.base().instance_id(), announce }, movement, root };
        let wanted = u64::try_from(self.wanted_id).ok().map(foothold_sim::EntityId);
        prepare_driven_body(&mut self.base_mut());
        let leave = |node: Gd<Node>| node.cast::<Self>().bind_mut().leave();
        let id = simulation.add_actor(self.to_gd().upcast(), *character, belongings, wanted, leave);
        simulation.set_lane(id, self.given_lane.get());
        *self.place = Some((simulation, id));
    }

    fn leave(&mut self) {
        self.given_lane = crate::bindings::node_class::Weak::to(self.lane_node());
        if let Some((belongings, character)) =
            self.place.take().and_then(|(simulation, id)| simulation.remove_actor(id))
        {
            (self.belongings, *lock(&self.outside)) = (Some(belongings), Some(character.into()));
        }
    }

    /// Takes the id that it now wants.
    fn rejoin(&mut self) {
        self.wanted_id = self.wanted_id.max(-1);
        if self.place.is_some() {
            self.leave();
            self.join();
        }
    }
}
