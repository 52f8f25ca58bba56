//! Saving and loading states.

use foothold_sim::{Snapshot, StateError};

use super::Simulation;

impl Simulation {
    pub fn save_state(&self) -> Vec<u8> {
        self.snapshot().to_bytes()
    }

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
        self.show();
        let is_heard = std::cell::Cell::new(false);
        self.each_host(|host| {
            if host.has_connections("state_loaded") {
                is_heard.set(true);
                host.signals().state_loaded().emit();
            }
        });
        if is_heard.get() {
            // The bodies that the game has just put back did not travel there, so they carry and push nothing.
            self.read_scene();
            self.prepare(self.step_seconds(), false, None);
            self.world_mut().level.finish_step();
        }
        Ok(())
    }

    /// Takes all that the game has changed into the world, so that it can be saved.
    pub fn settle_for_saving(&self) {
        self.read_scene();
        for (actor, (_, character)) in self.actors.borrow_mut().iter_mut().zip(self.world_mut().characters_mut()) {
            actor.start(character);
        }
    }
}
