//! Scripted jumps that have been started and not yet stepped. To a replay they are inputs.

use super::{ScriptedJumpId, World};

impl World {
    /// Each, with the height that it is leaving.
    pub(crate) fn take_offs(&self) -> impl Iterator<Item = (ScriptedJumpId, f64)> {
        let flights = self.scripted_jumps.iter().filter_map(|(id, jump)| Some((*id, jump.flight?)));
        flights.filter(|(_, flight)| flight.elapsed == 0.0).map(|(id, flight)| (id, flight.ground))
    }

    /// Starts these, and calls off any other.
    pub(crate) fn set_take_offs(&mut self, take_offs: &[(ScriptedJumpId, f64)]) {
        for (_, jump) in &mut self.scripted_jumps {
            jump.flight.take_if(|flight| flight.elapsed == 0.0);
        }
        for &(id, ground) in take_offs {
            self.scripted_jump_mut(id).map(|jump| jump.start(ground));
        }
    }
}
