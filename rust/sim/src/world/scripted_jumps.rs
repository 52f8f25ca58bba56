//! Jumps with no physics, kept in the world so that they rewind with it.

use serde::{Deserialize, Serialize};

use super::{World, lowest_free};
use crate::arc::JumpArc;

/// Names a scripted jump within its world. Saved states match them by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ScriptedJumpId(pub u64);

/// A hop under way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AirTime {
    /// The height that it left, and will land at.
    pub ground: f64,
    pub elapsed: f64,
}

/// Lifts one height along the timed arc.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScriptedJumpState {
    pub hop: JumpArc,
    pub paused: bool,
    pub flight: Option<AirTime>,
    landed: bool,
}

impl ScriptedJumpState {
    /// Leaves the height `ground`, unless it is in the air. Returns whether it did.
    pub fn start(&mut self, ground: f64) -> bool {
        let starts = self.flight.is_none() && ground.is_finite();
        if starts {
            self.flight = Some(AirTime { ground, elapsed: 0.0 });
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
    pub fn add_scripted_jump(&mut self, jump: ScriptedJumpState) -> ScriptedJumpId {
        let id = ScriptedJumpId(lowest_free(self.scripted_jumps.len(), |index| self.scripted_jumps[index].0.0));
        self.scripted_jumps.insert(id.0 as usize, (id, jump));
        id
    }

    pub fn remove_scripted_jump(&mut self, id: ScriptedJumpId) -> Option<ScriptedJumpState> {
        Some(self.scripted_jumps.remove(self.scripted_jump_index(id)?).1)
    }

    pub fn scripted_jump_mut(&mut self, id: ScriptedJumpId) -> Option<&mut ScriptedJumpState> {
        self.scripted_jump_index(id).map(|index| &mut self.scripted_jumps[index].1)
    }

    fn scripted_jump_index(&self, id: ScriptedJumpId) -> Option<usize> {
        self.scripted_jumps.binary_search_by_key(&id, |jump| jump.0).ok()
    }
}
