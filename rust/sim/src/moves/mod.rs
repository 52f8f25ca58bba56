//! Moves: what a character does in place of, or on top of, the built-in run and jump. At most one is active.

mod context;
mod local;
mod queries;
mod run;
mod slots;

use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Character;

pub use context::MoveContext;
pub use queries::Contact;
pub use run::{Hook, MoveHost, run_moves, start_move, stop_move};
pub(crate) use slots::{ActiveMove, SavedMove};
pub use slots::{MAX_MOVES, MAX_POSE_BYTES, MoveError, MoveSet, MoveSlot, Verdict};

/// Names a move, or a set of variables, within its character. Saved states match them by it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MoveKey(#[serde(with = "postcard::fixint::le")] u32);

impl MoveKey {
    /// The key of `name`, or of its first namesake that is not taken.
    pub fn named(name: &str, is_taken: impl Fn(Self) -> bool) -> Self {
        let mut key = Self(crate::action::hash_name(name));
        while is_taken(key) {
            key.0 = key.0.wrapping_add(1);
        }
        key
    }
}

/// A move's rules. The value holds its settings, which no step changes.
///
/// In each step, before the built-in run and jump, the moves ahead of the active one are asked
/// [`can_start`](Self::can_start) in order, and the first yes replaces it. Then the active one's [`step`](Self::step) runs.
pub trait Move: Clone + Debug + Send + Sync + 'static {
    /// What it remembers. It is saved, hashed and sent with its character, as postcard.
    type State: Clone + Debug + Default + Send + Sync + Serialize + DeserializeOwned;

    /// The pose that its slot starts with. Empty leaves the built-in ones.
    const POSE: &'static str = "";

    fn can_start(&self, state: &mut Self::State, character: &mut MoveContext) -> bool;

    fn start(&self, _state: &mut Self::State, _character: &mut MoveContext) {}

    /// If it calls [`MoveContext::move_character`], that is the step's movement. Otherwise the built-in run and jump
    /// go on from the velocity and scales that it has set.
    fn step(&self, state: &mut Self::State, character: &mut MoveContext);

    fn stop(&self, _state: &mut Self::State, _character: &mut MoveContext) {}

    /// A pose to show now in place of its slot's.
    fn pose(&self, _state: &Self::State) -> Option<&'static str> {
        None
    }

    /// How many metres past the character's own [`sweep`](Character::sweep) it may look or go in a step of `seconds`.
    /// Only a host that loads the level round characters needs this.
    fn reach(&self, _character: &Character, _seconds: f64) -> f64 {
        0.0
    }
}
