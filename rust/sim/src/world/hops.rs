//! Jumps with no physics, kept in the world so that they rewind with it.

use serde::{Deserialize, Serialize};

use super::{World, lowest_free};
use crate::arc::Hop;

/// Names a scripted jump within its world. Saved states match them by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct HopId(pub u64);

/// A hop under way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flight {
    /// The height that it left, and will land at.
    pub ground: f64,
    pub elapsed: f64,
}

/// Lifts one height along the timed arc.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hopper {
    pub hop: Hop,
    pub paused: bool,
    pub flight: Option<Flight>,
    landed: bool,
}

impl Hopper {
    /// Leaves the height `ground`, unless it is in the air. Returns whether it did.
    pub fn start(&mut self, ground: f64) -> bool {
        let starts = self.flight.is_none() && ground.is_finite();
        if starts {
            self.flight = Some(Flight { ground, elapsed: 0.0 });
        }
        starts
    }

    /// Its height, while it is in the air.
    pub fn height(&self) -> Option<f64> {
        self.flight.map(|flight| flight.ground + self.hop.height_at(flight.elapsed))
    }

    /// Whether the last step ended a flight.
    pub fn has_landed(&self) -> bool {
        self.landed
    }

    pub(super) fn advance(&mut self, seconds: f64) {
        let flight = self.flight.as_mut().filter(|_| !self.paused);
        self.landed = flight.is_some_and(|flight| {
            flight.elapsed += seconds;
            self.hop.is_over(flight.elapsed)
        });
        self.flight = self.flight.filter(|_| !self.landed);
    }
}

impl World {
    pub fn add_hopper(&mut self, hopper: Hopper) -> HopId {
        let id = HopId(lowest_free(self.hoppers.len(), |index| self.hoppers[index].0.0));
        self.hoppers.insert(id.0 as usize, (id, hopper));
        id
    }

    pub fn remove_hopper(&mut self, id: HopId) -> Option<Hopper> {
        Some(self.hoppers.remove(self.hopper_index(id)?).1)
    }

    pub fn hopper_mut(&mut self, id: HopId) -> Option<&mut Hopper> {
        self.hopper_index(id).map(|index| &mut self.hoppers[index].1)
    }

    fn hopper_index(&self, id: HopId) -> Option<usize> {
        self.hoppers.binary_search_by_key(&id, |hopper| hopper.0).ok()
    }
}
