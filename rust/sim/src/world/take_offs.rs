//! Scripted jumps that have been started and not yet stepped. To a replay they are inputs.

use super::{HopId, World};

impl World {
    /// Each, with the height that it is leaving.
    pub(crate) fn take_offs(&self) -> impl Iterator<Item = (HopId, f64)> {
        let flights = self.hoppers.iter().filter_map(|(id, hopper)| Some((*id, hopper.flight?)));
        flights.filter(|(_, flight)| flight.elapsed == 0.0).map(|(id, flight)| (id, flight.ground))
    }

    /// Starts these, and calls off any other.
    pub(crate) fn set_take_offs(&mut self, take_offs: &[(HopId, f64)]) {
        for (_, hopper) in &mut self.hoppers {
            hopper.flight.take_if(|flight| flight.elapsed == 0.0);
        }
        for &(id, ground) in take_offs {
            self.hopper_mut(id).map(|hopper| hopper.start(ground));
        }
    }
}
