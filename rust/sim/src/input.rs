//! What one step reads for one character.

use glam::DVec2;
use serde::{Deserialize, Serialize};

/// One character's controls for one step. Tests, replays and the network all feed it the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StepInput {
    /// World x and z, in parts of [`i16::MAX`], so that every machine reads the same number.
    pub steer: [i16; 2],
    /// A press, which one step takes.
    pub jump: bool,
    pub jump_held: bool,
    pub down: bool,
    /// A press, which one step takes.
    pub dash: bool,
    /// A request to drop through a one-way platform, which one step takes.
    pub drop: bool,
    /// A game's own buttons. The step ignores them.
    pub buttons: u16,
}

impl StepInput {
    /// An input that only steers.
    pub fn toward(steer: DVec2) -> Self {
        let mut input = Self::default();
        input.set_steering(steer);
        input
    }

    /// Stores `steer`, shortened to length 1. What is not a number counts as zero.
    pub fn set_steering(&mut self, steer: DVec2) {
        self.steer = (steer.clamp_length_max(1.0) * f64::from(i16::MAX)).round().as_i16vec2().to_array();
    }

    /// The steering, of length up to 1.
    #[inline]
    pub fn steering(&self) -> DVec2 {
        let steer = DVec2::from_array(self.steer.map(f64::from)) * (1.0 / f64::from(i16::MAX));
        let squared = steer.length_squared();
        // Rounding must not make a full push slower in some directions than in others.
        if squared > 0.9999 { steer * (1.0 / squared.sqrt()) } else { steer }
    }

    /// What stays held for the next step.
    #[inline]
    pub fn without_presses(self) -> Self {
        Self { jump: false, dash: false, drop: false, ..self }
    }
}
