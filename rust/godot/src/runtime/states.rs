//! Saving and loading states.

use foothold_sim::{Outcome, Snapshot, StateError, StepOptions, Stepper, World};

use super::Simulation;
use super::actors::fix_respawn;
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

    /// Nodes show the state at once.
    pub fn restore(&self, snapshot: &Snapshot) -> Result<(), StateError> {
        self.settle_for_saving();
        self.world_mut().restore(snapshot)?;
        if self.show_loaded() | self.emit_on_hosts(&self.names.state_loaded, &[]) {
            // The bodies that the game has just put back did not travel there, so they carry and push nothing.
            self.read_scene();
            self.mirror_level(self.step_seconds());
            self.world_mut().level.finish_step();
            self.settle_zones();
        }
        Ok(())
    }

    /// Makes nodes and scripts' variables show a state that has been loaded. Returns whether any variable changed.
    pub fn show_loaded(&self) -> bool {
        self.show();
        let mut has_changed = false;
        self.hooks.savers.each(|saver| has_changed |= saver.load(self));
        self.settle_zones();
        has_changed
    }

    /// Takes all that the game has changed into the world, so that it can be saved.
    pub fn settle_for_saving(&self) {
        self.hooks.savers.each(|saver| saver.save(self));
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
