//! `PlatformerMove`: a move that a game writes as a script.

use std::cell::Cell;
use std::rc::Rc;

use foothold_sim::{Character, MoveKey, MoveSlot, start_move, stop_move};
use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::variables::{Variables, stable_name};
use crate::bindings::checked;
use crate::bindings::node_class::node_class;
use crate::bindings::threads::MainThread;
use crate::nodes::character::PlatformerCharacter;
use crate::runtime::{Saver, Simulation};

const NEEDS_CHARACTER: &str = "A PlatformerMove acts on its parent, which must be a PlatformerCharacter.";

node_class! {
    /// A move of the game's own, such as a glide or a wall run. Extend it with a script, under a [PlatformerCharacter].
    ///
    /// At most one move is active. In each step, before the built-in run and jump, the moves above the active one in
    /// the tree are asked `_can_start()` in order, and the first yes replaces it. Then the active one's `_step()` runs.
    ///
    /// The script's variables are part of the state if they are not exported and hold a bool, number, vector, colour,
    /// transform, String or StringName, or an array of those. So it rewinds, replays and is predicted in a room.
    PlatformerMove: Node {
        /// The character's pose while it is active, which picks the animator's clip. Empty leaves the usual pose.
        #[export]
        #[var(get, set)]
        pose: PhantomVar<StringName>,
        /// Off, it never starts, and stops if it is active. It is saved with the state, as [member pose] is.
        #[export]
        #[var(get, set)]
        enabled: PhantomVar<bool>,
        /// Its parent. Null if that is not a character.
        #[var(get, no_set)]
        character: PhantomVar<Option<Gd<PlatformerCharacter>>>,
        /// For how many seconds it had been active before this step. 0 while it is not.
        #[var(get, no_set)]
        active_seconds: PhantomVar<f64>,

        action_name: StringName,
        place: Option<(Gd<PlatformerCharacter>, MoveKey)>,
        /// Its pose and whether it is enabled, while no character has them.
        outside: MoveSlot,
        saver: MainThread<Rc<ScriptVariables>>,
    }
    properties {
        /// The input action that it uses, which a [JumpInput] then passes on to the character. Empty for none.
        #[export]
        action: StringName = action_name, then tell_character;
    }
    api {
        /// It has become active. Like a character's signals, it fires after the step, and not for a repeated tick.
        #[signal]
        fn started();
        /// It is no longer active. Each [signal started] is followed by one, whatever is rewound.
        #[signal]
        fn stopped();

        /// Makes it the active move now, unless it is disabled.
        #[func(gd_self)]
        fn start(this: Gd<Self>) {
            let place = Self::running(&this).ok_or("start() needs the move to be under a character in a running game's tree");
            if let Some((simulation, id, key)) = checked::report::<Self, _>(place) {
                start_move(&mut simulation.move_host(id), key);
            }
        }

        /// Stops it now, if it is active.
        #[func(gd_self)]
        fn stop(this: Gd<Self>) {
            let is_active = this.bind().is_active();
            if let Some((simulation, id, _)) = is_active.then(|| Self::running(&this)).flatten() {
                stop_move(&mut simulation.move_host(id));
            }
        }

        /// Whether it is the character's active move.
        #[func]
        fn is_active(&self) -> bool {
            self.read(|character, key| character.active_move() == Some(key)).unwrap_or(false)
        }

        #[func]
        fn get_character(&self) -> Option<Gd<PlatformerCharacter>> {
            self.place.as_ref().map(|(character, _)| character.clone())
        }

        #[func]
        fn get_active_seconds(&self) -> f64 {
            self.read(|it, key| if it.active_move() == Some(key) { it.active_move_seconds() } else { 0.0 }).unwrap_or(0.0)
        }

        #[func]
        fn get_pose(&self) -> StringName {
            self.read_slot(|slot| slot.pose().into())
        }

        #[func]
        fn set_pose(&mut self, pose: StringName) {
            checked::report::<Self, _>(self.write_slot(|slot| slot.set_pose(&pose.to_string())));
        }

        #[func]
        fn get_enabled(&self) -> bool {
            self.read_slot(|slot| !slot.disabled)
        }

        #[func]
        fn set_enabled(&mut self, enabled: bool) {
            self.write_slot(|slot| slot.disabled = !enabled);
            if !enabled && self.is_active() {
                let (this, _reentrant) = (self.to_gd(), self.base_mut());
                Self::stop(this);
            }
        }
    }
}

// These are declared for the editor and its help. The step calls the script itself.
#[allow(dead_code)]
#[godot_api(secondary)]
impl PlatformerMove {
    /// Whether it should start now. It is asked in each step in which no move above it is active.
    #[func(virtual)]
    fn can_start(&self) -> bool {
        false
    }

    /// Called as it starts, inside the step.
    #[func(virtual, rename = _start)]
    fn on_start(&self) {}

    /// Called in each step while it is active, the first too. If it calls
    /// [method PlatformerCharacter.move_character], that is the step's movement. Otherwise the built-in run and
    /// jump go on from the velocity and scales that it has set.
    #[func(virtual)]
    fn step(&self, delta: f64) {
        let _ = delta;
    }

    /// Called as it stops, once the scales that it set have gone back.
    #[func(virtual, rename = _stop)]
    fn on_stop(&self) {}
}

#[godot_api]
impl INode for PlatformerMove {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            _ if Engine::singleton().is_editor_hint() => {}
            NodeNotification::PARENTED => self.attach(),
            NodeNotification::UNPARENTED => self.detach(),
            NodeNotification::ENTER_TREE if self.place.is_none() => {
                godot_warn!("{}: {NEEDS_CHARACTER}", self.base().get_path());
            }
            NodeNotification::ENTER_TREE => {
                let saver = Rc::new(ScriptVariables {
                    node: self.to_gd(),
                    script: Cell::new(None),
                    variables: Variables::default(),
                });
                saver.list();
                Simulation::of_any(&self.to_gd().upcast())
                    .inspect(|it| it.add_saver(Rc::<ScriptVariables>::downgrade(&saver)));
                *self.saver = Some(saver);
            }
            NodeNotification::EXIT_TREE => *self.saver = None,
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let has_character = self.base().get_parent().is_some_and(|parent| parent.is_class("PlatformerCharacter"));
        // A move that is the root of a scene of its own gets its parent later.
        let is_wrong = !has_character && self.base().get_owner().is_some();
        is_wrong.then(|| NEEDS_CHARACTER.into()).into_iter().collect()
    }
}

impl PlatformerMove {
    fn read<Answer>(&self, read: impl FnOnce(&Character, MoveKey) -> Answer) -> Option<Answer> {
        self.place.as_ref().map(|(character, key)| character.bind().read(|character| read(character, *key)))
    }

    fn read_slot<Answer>(&self, read: impl Fn(&MoveSlot) -> Answer) -> Answer {
        self.read(|character, key| character.moves.get(key).map(&read)).flatten().unwrap_or_else(|| read(&self.outside))
    }

    fn write_slot<Answer>(&mut self, write: impl FnOnce(&mut MoveSlot) -> Answer) -> Answer {
        match &self.place {
            Some((character, key)) => {
                character.bind().write(|it| write(it.moves.get_mut(*key).unwrap_or(&mut self.outside)))
            }
            None => write(&mut self.outside),
        }
    }

    fn running(this: &Gd<Self>) -> Option<(Rc<Simulation>, foothold_sim::CharacterId, MoveKey)> {
        let (character, key) = this.bind().place.clone()?;
        character.bind().simulation().map(|(simulation, id)| (simulation.clone(), id, key))
    }

    fn tell_character(&mut self) {
        if let Some((character, _)) = &mut self.place {
            character.bind_mut().children_revision += 1;
        }
    }

    fn attach(&mut self) {
        let Some(Ok(character)) = self.base().get_parent().map(Gd::try_cast::<PlatformerCharacter>) else { return };
        let (name, handle) = (stable_name(&self.base()), self.base().instance_id().to_i64() as u64);
        let key = character.bind().write(|character| {
            let slot = character.moves.add_hosted(&name)?;
            (slot.handle, slot.disabled) = (handle, self.outside.disabled);
            slot.set_pose(self.outside.pose()).map(|()| slot.key())
        });
        self.place = checked::report::<Self, _>(key).map(|key| (character, key));
    }

    fn detach(&mut self) {
        let Some((character, key)) = self.place.take().filter(|(character, _)| character.is_instance_valid()) else {
            return;
        };
        character.bind().write(|character| {
            if character.active_move() == Some(key) {
                character.end_move();
            }
            self.outside = character.moves.remove(key).unwrap_or_default();
        });
    }
}

/// The variables of one move's script.
struct ScriptVariables {
    node: Gd<PlatformerMove>,
    /// The one that they were listed for.
    script: Cell<Option<InstanceId>>,
    variables: Variables,
}

impl ScriptVariables {
    /// Finds the names again if the script has changed.
    fn list(&self) {
        let node = self.node.clone().upcast::<Node>();
        let script = node.get_script();
        if self.script.replace(script.as_ref().map(Gd::instance_id)) == script.as_ref().map(Gd::instance_id) {
            return;
        }
        let mut names = Vec::new();
        for property in
            script.iter().flat_map(|script| script.clone().get_script_property_list().iter_shared().collect::<Vec<_>>())
        {
            let name = NodePath::from(&property.get_or_nil("name").to_string());
            let usage = property.get_or_nil("usage").try_to().unwrap_or(PropertyUsageFlags::NONE);
            if !usage.is_set(PropertyUsageFlags::SCRIPT_VARIABLE) || usage.is_set(PropertyUsageFlags::STORAGE) {
                continue;
            }
            match property.get_or_nil("type").try_to().unwrap_or(VariantType::NIL) {
                VariantType::OBJECT
                | VariantType::DICTIONARY
                | VariantType::CALLABLE
                | VariantType::SIGNAL
                | VariantType::RID => {
                    self.variables.warn_of_kind(&node, &name);
                }
                _ => names.push(name),
            }
        }
        self.variables.set_names(names);
    }
}

impl Saver for ScriptVariables {
    fn save(&self, _: &Simulation) {
        self.list();
        let bytes = self.variables.read(&self.node.clone().upcast());
        if self.node.is_instance_valid() {
            self.node.clone().bind_mut().write_slot(|slot| slot.variables = bytes);
        }
    }

    fn load(&self, _: &Simulation) -> bool {
        let bytes =
            self.node.bind().read_slot(|slot| self.variables.differ(&slot.variables).then(|| slot.variables.clone()));
        bytes.map(|bytes| self.variables.write(&self.node.clone().upcast(), bytes)).is_some()
    }
}
