//! Lets a replay or a room take over the stepping.

use std::rc::{Rc, Weak};

use foothold_sim::{Outcome, Snapshot, StateError, StepOptions, Stepper, World};

use super::Simulation;

/// Steps a simulation in place of its clock and of the game.
pub trait Director {
    /// Called at the end of each physics tick, paused or not, with nothing borrowed.
    fn direct(&self, simulation: &Simulation);
}

impl Simulation {
    /// Puts `director` in charge until it is dropped or dismissed, unless another is.
    pub fn appoint(&self, director: Weak<dyn Director>) -> Result<(), &'static str> {
        if self.director().is_some() {
            return Err("another replay or room is stepping this world");
        }
        self.director.replace(Some(director));
        Ok(())
    }

    pub fn dismiss_director(&self) {
        self.director.take();
    }

    pub(super) fn director(&self) -> Option<Rc<dyn Director>> {
        self.director.borrow().as_ref()?.upgrade()
    }

    pub fn is_stepping(&self) -> bool {
        self.stepping.get()
    }

    /// The length of a physics tick, and that times the time scale.
    pub fn tick_seconds(&self) -> (f64, f64) {
        (self.clock.tick_seconds(), self.clock.scaled_seconds())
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
        self.advance(options.seconds, false, Some(options))
    }
}
