//! `PlatformerMove`: a move that a game writes as a script, and the parent of the ready ones.

use std::rc::Rc;

use foothold_sim::{Character, MoveKey, MoveSlot, start_move, stop_move};
use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::ready::Ready;
use super::script::ScriptVariables;
use super::warnings::{self, NEEDS_CHARACTER};
use crate::bindings::checked;
use crate::bindings::node_class::node_class;
use crate::bindings::threads::MainThread;
use crate::nodes::character::PlatformerCharacter;
use crate::runtime::Simulation;
use crate::runtime::stable_name;

node_class! {
    /// A move of the game's own, such as a glide or a wall run. Extend it with a script, under a [PlatformerCharacter].
    ///
    /// At most one move is active. In each step, before the built-in run and jump, the moves above the active one in
    /// the tree are asked `_can_start()` in order, and the first yes replaces it. Then the active one's `_step()` runs.
    ///
    /// The script's variables are part of the state if they are not exported and hold a bool, number, vector, colour,
    /// transform, String or StringName, or an array of those. So it rewinds, replays and is predicted in a room.
    ///
    /// A script may extend a ready move, such as [PlatformerGlide]. Its methods are then called after the move's own
    /// rules, and its `_can_start()`, if it has one, must say yes too.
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
        pub(super) ready: Option<Ready>,
        place: Option<(Gd<PlatformerCharacter>, MoveKey)>,
        /// Its pose and whether it is enabled, while no character has them.
        outside: MoveSlot,
        saver: MainThread<Rc<ScriptVariables>>,
    }
    properties {
        /// The input action that it uses, which a [JumpInput] then passes on to the character. Empty for none.
        #[export]
        action: StringName = action_name, then change_action;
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
        pub(super) fn get_pose(&self) -> StringName {
            self.read_slot(|slot| slot.pose().into())
        }

        #[func]
        pub(super) fn set_pose(&mut self, pose: StringName) {
            checked::report::<Self, _>(self.write_slot(|slot| slot.set_pose(&pose.to_string())));
        }

        #[func]
        pub fn get_enabled(&self) -> bool {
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

        #[func(rename = _get_setting)]
        fn get_setting(&self, index: i64) -> f64 {
            self.ready.as_ref().and_then(|ready| ready.get(index)).unwrap_or_default()
        }

        #[func(rename = _set_setting)]
        fn set_setting(&mut self, index: i64, value: f64) {
            self.ready.iter_mut().for_each(|ready| ready.set(index, value));
            self.install_rules();
        }

        #[func(rename = _follow_script)]
        fn follow_script(&mut self) {
            *self.saver = None;
            self.write_slot(|slot| slot.variables.clear());
            *self.saver = ScriptVariables::join(self.to_gd(), self.handle());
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
            NodeNotification::ENTER_TREE => *self.saver = ScriptVariables::join(self.to_gd(), self.handle()),
            NodeNotification::EXIT_TREE => *self.saver = None,
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of(self)
    }
}

impl PlatformerMove {
    fn read<Answer>(&self, read: impl FnOnce(&Character, MoveKey) -> Answer) -> Option<Answer> {
        self.place.as_ref().map(|(character, key)| character.bind().read(|character| read(character, *key)))
    }

    pub(super) fn read_slot<Answer>(&self, read: impl Fn(&MoveSlot) -> Answer) -> Answer {
        self.read(|character, key| character.moves.get(key).map(&read)).flatten().unwrap_or_else(|| read(&self.outside))
    }

    pub(super) fn write_slot<Answer>(&mut self, write: impl FnOnce(&mut MoveSlot) -> Answer) -> Answer {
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

    fn handle(&self) -> u64 {
        self.base().instance_id().to_i64() as u64
    }

    fn install_rules(&self) {
        if let Some((ready, (character, key))) = self.ready.as_ref().zip(self.place.as_ref()) {
            character.bind().write(|it| it.moves.get_mut(*key).map(|slot| ready.install(slot, &self.action_name)));
        }
    }

    fn change_action(&mut self) {
        self.install_rules();
        if let Some((character, _)) = &mut self.place {
            character.bind_mut().children_revision += 1;
        }
    }

    fn attach(&mut self) {
        let Some(Ok(character)) = self.base().get_parent().map(Gd::try_cast::<PlatformerCharacter>) else { return };
        let (name, handle) = (stable_name(&self.base()), self.handle());
        let key = character.bind().write(|character| {
            let slot = character.moves.add_hosted(&name)?;
            (slot.handle, slot.disabled) = (handle, self.outside.disabled);
            slot.set_pose(self.outside.pose()).map(|()| slot.key())
        });
        self.place = checked::report::<Self, _>(key).map(|key| (character, key));
        self.install_rules();
        let follow = self.base().callable("_follow_script");
        if !self.base().is_connected("script_changed", &follow) {
            self.base_mut().connect("script_changed", &follow);
        }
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
