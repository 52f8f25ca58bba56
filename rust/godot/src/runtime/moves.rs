//! Runs characters' moves, and the scripts that take part in their steps.
//!
//! Moves with no script among them run inside the world, once the level is mirrored. Others run through a [`ScriptHost`].

use foothold_sim::{Character, CharacterId, Hook, MoveHost, MoveKey, run_moves};
use godot::prelude::*;

use super::{Extent, Simulation};
use crate::bindings::method_bind::call_script;

/// The names that are used on every tick.
pub(super) struct Names {
    pub step_started: StringName,
    pub step_ended: StringName,
    pub state_loaded: StringName,
    pub bumped: StringName,
    pub struck: StringName,
    pub fell_out: StringName,
    /// In the order of [`Hook`].
    hooks: [StringName; 4],
}

impl Names {
    pub fn new() -> Self {
        let hooks = ["_can_start", "_start", "_step", "_stop"].map(StringName::from);
        let [step_started, step_ended, state_loaded, bumped, struck, fell_out] =
            ["step_started", "step_ended", "state_loaded", "bumped", "struck", "fell_out"].map(StringName::from);
        Self { step_started, step_ended, state_loaded, bumped, struck, fell_out, hooks }
    }
}

/// A move's handle is the instance id of its node.
pub struct ScriptHost<'a> {
    simulation: &'a Simulation,
    id: CharacterId,
    seconds: f64,
    /// The level is current round the character, and no script has run since.
    is_mirrored: bool,
}

/// The characters that have more to do in a step than the built-in run and jump.
#[derive(Default)]
pub(super) struct Turns {
    /// Those that have `step_started` connected, and their nodes.
    pub minds: Vec<(CharacterId, InstanceId)>,
    pub with_moves: Vec<CharacterId>,
}

impl MoveHost for ScriptHost<'_> {
    #[inline]
    fn with_character<Answer>(&mut self, change: impl FnOnce(&mut Character) -> Answer) -> Option<Answer> {
        self.simulation.world_mut().character_mut(self.id).map(change)
    }

    fn call(&mut self, key: MoveKey, hook: Hook) -> Option<bool> {
        let (handle, is_hosted) = {
            let world = self.simulation.world();
            world.character(self.id)?.moves.get(key).map(|slot| (slot.handle, slot.is_hosted()))?
        };
        if is_hosted {
            return self.call_script(handle, hook)?.try_to().ok();
        }
        let answer = self.call_rules(key, hook);
        if answer != Some(true) || !self.simulation.parts.borrow().scripted_moves.contains(&handle) {
            return answer;
        }
        self.simulation.show_actor(self.id);
        self.call_script(handle, hook).map_or(answer, |answer| answer.try_to().ok())
    }
}

impl ScriptHost<'_> {
    fn call_script(&mut self, handle: u64, hook: Hook) -> Option<Variant> {
        self.is_mirrored = false;
        let delta = (hook == Hook::Step).then(|| self.seconds.to_variant());
        let method = &self.simulation.names.hooks[hook as usize];
        call_script(InstanceId::try_from_i64(handle as i64)?, method, delta.as_ref())
    }

    fn call_rules(&mut self, key: MoveKey, hook: Hook) -> Option<bool> {
        let (id, seconds) = (self.id, self.seconds);
        if std::mem::replace(&mut self.is_mirrored, true) && seconds > 0.0 {
            return self.simulation.world_mut().with_context(id, seconds, |context| context.call(key, hook))?;
        }
        let region = |it: &Character| Extent::Box(it.sweep(seconds).grown(it.look_beyond()));
        self.simulation.ask(id, region, |context| context.call(key, hook))?
    }
}

impl Simulation {
    /// What starts and stops one character's moves.
    pub fn move_host(&self, id: CharacterId) -> ScriptHost<'_> {
        ScriptHost { simulation: self, id, seconds: self.step_seconds(), is_mirrored: false }
    }

    /// Says whether the move with this handle has a script.
    pub fn set_move_scripted(&self, handle: u64, is_scripted: bool) {
        let handles = &mut self.parts.borrow_mut().scripted_moves;
        match is_scripted {
            true => handles.insert(handle),
            false => handles.remove(&handle),
        };
    }

    pub(super) fn run_minds(&self, minds: &[(CharacterId, InstanceId)], seconds: f64) {
        // An earlier mind may have despawned a later one.
        for &(id, node) in minds.iter().filter(|(id, _)| self.parts.borrow().actors.get(*id).is_some()) {
            if let Ok(mut node) = Gd::<Object>::try_from_instance_id(node) {
                self.acting_for(id, || _ = node.emit_signal(&self.names.step_started, &[seconds.to_variant()]));
            }
        }
    }

    /// Runs the moves of those of `characters` that need a script for it, and leaves the others in the list.
    pub(super) fn run_scripted_moves(&self, characters: &mut Vec<CharacterId>, seconds: f64) {
        characters.retain(|&id| {
            let is_scripted = self.world().character(id).is_some_and(|character| {
                let handles = &self.parts.borrow().scripted_moves;
                character.moves.slots().iter().any(|slot| slot.is_hosted() || handles.contains(&slot.handle))
            });
            if is_scripted {
                let mut host = ScriptHost { simulation: self, id, seconds, is_mirrored: false };
                self.acting_for(id, || run_moves(&mut host, seconds));
            }
            !is_scripted
        });
    }
}
