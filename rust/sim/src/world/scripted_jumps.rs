//! Jumps with no physics, kept in the world so that they rewind with it.

use serde::{Deserialize, Serialize};

use super::World;
use crate::arc::JumpArc;

/// Names a scripted jump within its world. Saved states match them by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ScriptedJumpId(pub u64);

crate::id_map::impl_id!(ScriptedJumpId);

/// A scripted jump under way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AirTime {
    /// The height that it left, and will land at.
    pub ground: f64,
    pub elapsed: f64,
}

/// Lifts one height along the timed arc.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScriptedJumpState {
    pub arc: JumpArc,
    pub paused: bool,
    pub air_time: Option<AirTime>,
    landed: bool,
}

impl ScriptedJumpState {
    /// Leaves the height `ground`, unless it is in the air. Returns whether it did.
    pub fn start(&mut self, ground: f64) -> bool {
        let starts = self.air_time.is_none() && ground.is_finite();
        if starts {
            self.air_time = Some(AirTime { ground, elapsed: 0.0 });
        }
        starts
    }

    /// Its height, while it is in the air.
    pub fn height(&self) -> Option<f64> {
        self.air_time.map(|air_time| air_time.ground + self.arc.height_at(air_time.elapsed))
    }

    /// Whether the last step ended a flight.
    pub fn has_landed(&self) -> bool {
        self.landed
    }

    pub(super) fn advance(&mut self, seconds: f64) {
        let air_time = self.air_time.as_mut().filter(|_| !self.paused);
        self.landed = air_time.is_some_and(|air_time| {
            air_time.elapsed += seconds;
            self.arc.is_over(air_time.elapsed)
        });
        self.air_time = self.air_time.filter(|_| !self.landed);
    }
}

impl World {
    /// Adds it under the id that is `wanted` if that is free, and else under a new one.
    pub fn add_scripted_jump(&mut self, wanted: Option<ScriptedJumpId>, jump: ScriptedJumpState) -> ScriptedJumpId {
        let id = self.scripted_jumps.take_id(wanted);
        self.numbering.scripted_jumps.add(id);
        self.scripted_jumps.insert(id, jump);
        id
    }

    pub fn remove_scripted_jump(&mut self, id: ScriptedJumpId) -> Option<ScriptedJumpState> {
        self.numbering.scripted_jumps.remove(id);
        self.scripted_jumps.remove(id)
    }

    pub fn scripted_jump_mut(&mut self, id: ScriptedJumpId) -> Option<&mut ScriptedJumpState> {
        self.scripted_jumps.get_mut(id)
    }

    /// Those that have been started and not yet stepped, each with the height that it is leaving. To a replay they are
    /// inputs.
    pub fn take_offs(&self) -> impl Iterator<Item = (ScriptedJumpId, f64)> {
        let airborne = self.scripted_jumps.iter().filter_map(|(id, jump)| Some((id, jump.air_time?)));
        airborne.filter(|(_, air_time)| air_time.elapsed == 0.0).map(|(id, air_time)| (id, air_time.ground))
    }

    /// Starts these, and calls off any other.
    pub(crate) fn set_take_offs(&mut self, take_offs: &[(ScriptedJumpId, f64)]) {
        for (_, jump) in self.scripted_jumps.iter_mut() {
            jump.air_time.take_if(|air_time| air_time.elapsed == 0.0);
        }
        for &(id, ground) in take_offs {
            self.scripted_jump_mut(id).map(|jump| jump.start(ground));
        }
    }
}
