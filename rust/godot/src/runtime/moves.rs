//! Runs the scripts that take part in one character's step: its `step_started` and its moves.

use foothold_sim::{Character, CharacterId, Hook, MoveHost, MoveKey, run_moves};
use godot::prelude::*;

use super::Simulation;
use crate::bindings::method_bind::call_script;

/// The names that are used on every tick.
pub(super) struct Names {
    pub step_started: StringName,
    pub step_ended: StringName,
    pub state_loaded: StringName,
    pub bumped: StringName,
    /// In the order of [`Hook`].
    hooks: [StringName; 4],
}

impl Names {
    pub fn new() -> Self {
        let hooks = ["_can_start", "_start", "_step", "_stop"].map(StringName::from);
        let [step_started, step_ended, state_loaded, bumped] =
            ["step_started", "step_ended", "state_loaded", "bumped"].map(StringName::from);
        Self { step_started, step_ended, state_loaded, bumped, hooks }
    }
}

/// A move's handle is the instance id of its node.
pub struct ScriptHost<'a> {
    simulation: &'a Simulation,
    id: CharacterId,
    seconds: f64,
}

impl MoveHost for ScriptHost<'_> {
    #[inline]
    fn with_character<Answer>(&mut self, change: impl FnOnce(&mut Character) -> Answer) -> Option<Answer> {
        self.simulation.world_mut().character_mut(self.id).map(change)
    }

    fn call(&mut self, key: MoveKey, hook: Hook) -> Option<bool> {
        let handle = self.simulation.world().character(self.id)?.moves.get(key)?.handle;
        let delta = (hook == Hook::Step).then(|| self.seconds.to_variant());
        let method = &self.simulation.names.hooks[hook as usize];
        call_script(InstanceId::try_from_i64(handle as i64)?, method, delta.as_ref())?.try_to().ok()
    }
}

impl Simulation {
    /// What starts and stops one character's moves.
    pub fn move_host(&self, id: CharacterId) -> ScriptHost<'_> {
        ScriptHost { simulation: self, id, seconds: 0.0 }
    }

    /// `scripted` are the characters that have scripts to run, each with its node if that has `step_started` connected.
    pub(super) fn run_scripts(&self, scripted: &[(CharacterId, Option<InstanceId>)], seconds: f64) {
        let delta = [seconds.to_variant()];
        for node in scripted.iter().filter_map(|(_, node)| *node) {
            if let Ok(mut node) = Gd::<Object>::try_from_instance_id(node) {
                node.emit_signal(&self.names.step_started, &delta);
            }
        }
        for &(id, _) in scripted {
            run_moves(&mut ScriptHost { simulation: self, id, seconds }, seconds);
        }
    }
}
