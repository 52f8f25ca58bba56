//! Saving and loading states.

use std::rc::Rc;

use foothold_sim::{Outcome, Snapshot, StateError, StepOptions, Stepper, World};
use godot::prelude::*;

use super::Simulation;
use super::actors::fix_respawn;
use super::entities::Reconciled;
use super::step::Cause;

impl Simulation {
    /// The hash as a replay of format `version` holds it.
    pub fn state_hash_in(&self, version: u16) -> u64 {
        self.settle_for_saving();
        self.world().state_hash_in(version)
    }

    pub fn snapshot(&self) -> Snapshot {
        self.settle_for_saving();
        self.world().snapshot()
    }

    /// Loads a state for the game, and warns of what had to be skipped.
    pub fn load_state(self: &Rc<Self>, snapshot: Snapshot) -> Result<(), StateError> {
        if self.load_or_postpone(snapshot)? {
            self.finish_changes_soon();
        }
        Ok(())
    }

    /// Returns whether it will have to be loaded again, once the level is ready to be changed.
    fn load_or_postpone(&self, snapshot: Snapshot) -> Result<bool, StateError> {
        let reconciled = self.restore_and_tell(&snapshot)?;
        let missing = if snapshot.is_numbered { 0 } else { self.world().count_missing(&snapshot) };
        if !reconciled.is_unfinished && missing + reconciled.unknown > 0 {
            godot_warn!(
                "PlatformerWorld: the state holds {} that this level does not have, and that was skipped. A load brings \
                 back only what despawn() took out, and makes only what spawn() made from spawnable_scenes.",
                match missing.max(reconciled.unknown) {
                    1 => "1 thing".into(),
                    count => format!("{count} things"),
                }
            );
        }
        self.spawning.unfinished.replace(reconciled.is_unfinished.then_some(snapshot));
        Ok(reconciled.is_unfinished)
    }

    /// Does all that had to wait until the tree could be changed.
    pub(super) fn catch_up(&self) {
        self.finish_changes();
        let unfinished = self.spawning.unfinished.take();
        let _accepted_before = unfinished.map(|snapshot| self.load_or_postpone(snapshot));
    }

    /// Nodes show the state at once. What the level does not have is skipped without a word.
    pub fn restore(&self, snapshot: &Snapshot) -> Result<(), StateError> {
        self.restore_and_tell(snapshot).map(drop)
    }

    fn restore_and_tell(&self, snapshot: &Snapshot) -> Result<Reconciled, StateError> {
        self.finish_changes();
        self.copy_roster();
        let snapshot = self.world().accept(snapshot)?;
        self.spawning.unfinished.take();
        let reconciled = self.reconcile(&snapshot.roster);
        self.settle_for_saving();
        self.world_mut().load(&snapshot);
        if reconciled.has_changed | self.show_loaded() | self.emit_on_hosts(&self.names.state_loaded, &[]) {
            // The bodies that the game has just put back did not travel there, so they carry and push nothing.
            self.read_scene();
            self.mirror_level(self.step_seconds());
            self.world_mut().level.finish_step();
            self.settle_zones();
        }
        Ok(reconciled)
    }

    /// Makes nodes and scripts' variables show a state that has been loaded. Returns whether any variable changed.
    pub fn show_loaded(&self) -> bool {
        self.find_lanes();
        self.show();
        let mut has_changed = false;
        self.hooks.savers.each(|saver| has_changed |= saver.load(self));
        self.settle_zones();
        has_changed
    }

    /// Takes all that the game has changed into the world, so that it can be saved.
    pub fn settle_for_saving(&self) {
        self.finish_changes();
        self.copy_roster();
        self.spawning.saves.update(|saves| saves + 1);
        self.hooks.savers.each(|saver| saver.save(self));
        self.read_lanes();
        self.read_scene();
        self.with(|parts, world| {
            for (id, character) in world.characters_mut() {
                fix_respawn(character);
                parts.actors.get(id).inspect(|actor| actor.read_connections(character, &self.bodies, &self.names));
            }
        });
    }
}

impl Stepper for &Simulation {
    fn with_world<Answer>(&mut self, change: impl FnOnce(&mut World) -> Answer) -> Answer {
        self.copy_roster();
        change(&mut self.world_mut())
    }

    fn snapshot(&mut self) -> Snapshot {
        Simulation::snapshot(self)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StateError> {
        Simulation::restore(self, snapshot)
    }

    fn step_as(&mut self, options: &StepOptions) -> Outcome {
        self.forget_future();
        self.advance(options.seconds, Cause::Director(options))
    }
}
