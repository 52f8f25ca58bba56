//! `PlatformerState`: makes properties of any node part of the state.

use std::rc::Rc;

use foothold_sim::{MAX_MOVES, MoveError, MoveKey, VariablesId};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::variables::Variables;
use crate::bindings::checked;
use crate::bindings::node_class::node_class;
use crate::bindings::threads::MainThread;
use crate::nodes::character::PlatformerCharacter;
use crate::runtime::{Saver, Simulation, stable_name};

node_class! {
    /// Makes some properties of its parent part of the state: an enemy's health, a coin's `visible`.
    ///
    /// They are then saved, loaded and hashed with the world, and sent in a room. Change them inside a step, as in a
    /// character's [signal PlatformerCharacter.step_started] or a world's [signal PlatformerWorld.step_ended].
    PlatformerState: Node {
        names: PackedStringArray,
        saver: MainThread<Rc<SavedProperties>>,
    }
    properties {
        /// The names of the parent's properties, such as `health` or `position:y`. Each must hold a bool, number,
        /// vector, colour, transform, String or StringName, or an array of those. Empty saves nothing.
        #[export]
        properties: PackedStringArray = names, then list;
    }
    api {}
}

#[godot_api]
impl INode for PlatformerState {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                *self.saver = self.join();
                self.list();
            }
            NodeNotification::EXIT_TREE => self.leave(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let Some(parent) = self.base().get_parent() else { return PackedStringArray::new() };
        let missing = self.names.as_slice().iter().filter(|name| !has_property(&parent, name));
        missing.map(|name| format!("Its parent has no property `{name}`.").as_str().into()).collect()
    }
}

fn has_property(node: &Gd<Node>, name: &GString) -> bool {
    let name = name.get_slice(":", 0).unwrap_or_default();
    let is_it = |property: VarDictionary| property.get_or_nil("name").stringify() == name;
    // In the editor a script's variables that are not exported are known only to the script.
    !node.get(&StringName::from(&name)).is_nil()
        || node.get_property_list().iter_shared().any(is_it)
        || node.get_script().is_some_and(|script| script.get_script_property_list().iter_shared().any(is_it))
}

impl PlatformerState {
    fn list(&mut self) {
        if let Some(saver) = self.saver.as_ref() {
            saver.unchecked.replace(Some(self.names.clone()));
        }
        self.base_mut().update_configuration_warnings();
    }

    fn leave(&mut self) {
        self.saver.take().inspect(|saver| saver.leave());
    }

    fn join(&mut self) -> Option<Rc<SavedProperties>> {
        let this = self.to_gd().upcast::<Node>();
        let (simulation, parent) = (Simulation::of_any(&this)?, this.get_parent()?);
        let line: Vec<_> = std::iter::successors(Some(this), |node| node.get_parent()).collect();
        let holder = line.iter().enumerate().find_map(|(depth, node)| Some((depth, node.clone().try_cast().ok()?)));
        let store = match holder {
            Some((depth, character)) => {
                let path: Vec<_> = line[..depth].iter().map(|node| stable_name(node)).collect();
                let key = Gd::<PlatformerCharacter>::bind(&character).write(|character| {
                    let key = MoveKey::named(&path.join("/"), |key| character.variables.contains_key(&key));
                    let has_room = character.variables.len() < MAX_MOVES;
                    has_room.then(|| character.variables.insert(key, Vec::new())).map(|_| key).ok_or(MoveError::TooMany)
                });
                Store::Character(character, checked::report::<Self, _>(key)?)
            }
            None => {
                let id = simulation.claim(&line[0], None, |node| node.cast::<Self>().bind_mut().leave()).cast();
                simulation.world_mut().variables.insert(id, Vec::new());
                Store::World(id)
            }
        };
        let (variables, unchecked) = Default::default();
        let saver = Rc::new(SavedProperties { simulation, parent, store, variables, unchecked });
        saver.simulation.add_saver(Rc::<SavedProperties>::downgrade(&saver));
        Some(saver)
    }
}

enum Store {
    /// The nearest one above it. In a room they then come and go with it, and correct nobody else.
    Character(Gd<PlatformerCharacter>, MoveKey),
    World(VariablesId),
}

struct SavedProperties {
    simulation: Rc<Simulation>,
    parent: Gd<Node>,
    store: Store,
    variables: Variables,
    /// Names that have yet to be looked for on the parent, whose script may come after this node.
    unchecked: std::cell::Cell<Option<PackedStringArray>>,
}

impl SavedProperties {
    fn with_bytes<Answer>(&self, change: impl FnOnce(&mut Vec<u8>) -> Answer) -> Option<Answer> {
        match &self.store {
            Store::Character(character, _) if !character.is_instance_valid() => None,
            Store::Character(character, key) => character.bind().write(|it| it.variables.get_mut(key).map(change)),
            Store::World(id) => self.simulation.world_mut().variables.get_mut(*id).map(change),
        }
    }

    fn leave(&self) {
        match &self.store {
            Store::Character(character, key) => character.bind().write(|character| character.variables.remove(key)),
            Store::World(id) => self.simulation.world_mut().variables.remove(*id),
        };
    }
}

impl Saver for SavedProperties {
    fn save(&self, _: &Simulation) {
        if let Some(names) = self.unchecked.take() {
            let (found, missing): (Vec<_>, Vec<_>) =
                names.as_slice().iter().partition(|name| has_property(&self.parent, name));
            missing
                .into_iter()
                .for_each(|name| self.variables.warn(&self.parent, &name.into(), "there is no such property"));
            self.variables.set_names(found.into_iter().map(NodePath::from).collect());
        }
        let bytes = self.variables.read(&self.parent);
        self.with_bytes(|stored| *stored = bytes);
    }

    fn load(&self, _: &Simulation) -> bool {
        let bytes = self.with_bytes(|stored| self.variables.differ(stored).then(|| stored.clone())).flatten();
        bytes.map(|bytes| self.variables.write(&self.parent, bytes)).is_some()
    }
}
