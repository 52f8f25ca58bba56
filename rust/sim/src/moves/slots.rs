//! One character's moves, in order of priority.

use std::any::Any;
use std::fmt::Debug;

use serde_bytes::ByteBuf;

use super::{Hook, Move, MoveContext, MoveKey};
use crate::Character;
use crate::format::{decode, encode};

/// The most moves, and the most sets of variables, that one character may have.
pub const MAX_MOVES: usize = 256;
/// The longest name of a pose.
pub const MAX_POSE_BYTES: usize = 256;
/// The farthest that a move is taken to look, in metres.
const MAX_REACH: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    #[error("a character may have at most {MAX_MOVES} moves, and as many sets of variables; this one is left out")]
    TooMany,
    #[error("a pose's name may be at most {MAX_POSE_BYTES} bytes long; it was ignored")]
    LongPose,
}

/// What became of a move in the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    /// It has not been in a step yet.
    #[default]
    Unasked,
    Active,
    Disabled,
    /// It said that it could not start.
    Declined,
    /// It gave no answer.
    Failed,
    /// An earlier move was active.
    Outranked,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ActiveMove {
    pub key: MoveKey,
    pub seconds: f64,
    /// It is to be stopped at the next chance.
    pub must_stop: bool,
    /// What each scale that it has set goes back to.
    pub scales_before: [Option<f64>; 3],
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SavedMove {
    pub key: MoveKey,
    pub disabled: bool,
    pub pose: String,
    pub state: ByteBuf,
    pub variables: ByteBuf,
}

impl SavedMove {
    pub fn is_plausible(&self) -> bool {
        self.pose.len() <= MAX_POSE_BYTES
    }
}

/// A [`Move`] and its state, whatever their types.
pub(super) trait Rules: Any + Debug + Send + Sync {
    fn call(&mut self, hook: Hook, character: &mut MoveContext) -> bool;
    fn pose(&self) -> Option<&'static str>;
    fn reach(&self, character: &Character, seconds: f64) -> f64;
    fn save(&self) -> Vec<u8>;
    /// Bytes that are not its own leave it in its first state.
    fn load(&mut self, bytes: &[u8]);
    fn duplicate(&self) -> Box<dyn Rules>;
}

impl<M: Move> Rules for (M, M::State) {
    fn call(&mut self, hook: Hook, character: &mut MoveContext) -> bool {
        let (rules, state) = self;
        match hook {
            Hook::CanStart => return rules.can_start(state, character),
            Hook::Start => rules.start(state, character),
            Hook::Step => rules.step(state, character),
            Hook::Stop => rules.stop(state, character),
        }
        true
    }

    fn pose(&self) -> Option<&'static str> {
        self.0.pose(&self.1)
    }

    fn reach(&self, character: &Character, seconds: f64) -> f64 {
        self.0.reach(character, seconds)
    }

    fn save(&self) -> Vec<u8> {
        encode(&self.1)
    }

    fn load(&mut self, bytes: &[u8]) {
        self.1 = decode(bytes).unwrap_or_default();
    }

    fn duplicate(&self) -> Box<dyn Rules> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Rules> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

#[derive(Clone, Debug, Default)]
pub struct MoveSlot {
    /// A disabled move never starts, and stops if it is active.
    pub disabled: bool,
    /// What its host keeps for it, such as a script's variables.
    pub variables: Vec<u8>,
    /// Any number by which a host knows it.
    pub handle: u64,
    pub(super) key: MoveKey,
    pose: String,
    pub(super) verdict: Verdict,
    /// None for a host's move, and while they are running.
    pub(super) rules: Option<Box<dyn Rules>>,
}

impl MoveSlot {
    pub fn key(&self) -> MoveKey {
        self.key
    }

    /// The character's pose while this move is active, unless it is empty.
    pub fn pose(&self) -> &str {
        &self.pose
    }

    pub(crate) fn shown_pose(&self) -> &str {
        self.rules.as_ref().and_then(|rules| rules.pose()).unwrap_or(&self.pose)
    }

    pub fn set_pose(&mut self, pose: &str) -> Result<(), MoveError> {
        (pose.len() <= MAX_POSE_BYTES).then(|| pose.clone_into(&mut self.pose)).ok_or(MoveError::LongPose)
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Gives it these rules, or new settings for the ones that it has.
    pub fn set_rules<M: Move>(&mut self, rules: M) {
        match self.rules.as_deref_mut().and_then(|old| (old as &mut dyn Any).downcast_mut::<(M, M::State)>()) {
            Some(old) => old.0 = rules,
            None => self.rules = Some(Box::new((rules, M::State::default()))),
        }
    }

    /// Whether it has no rules but its host's.
    pub fn is_hosted(&self) -> bool {
        self.rules.is_none()
    }

    /// Its rules, if they are an `M`.
    pub fn rules<M: Move>(&self) -> Option<&M> {
        self.parts().map(|(rules, _)| rules)
    }

    /// What it remembers, if its rules are an `M`.
    pub fn state<M: Move>(&self) -> Option<&M::State> {
        self.parts::<M>().map(|(_, state)| state)
    }

    fn parts<M: Move>(&self) -> Option<&(M, M::State)> {
        (self.rules.as_deref()? as &dyn Any).downcast_ref()
    }
}

#[derive(Clone, Debug, Default)]
pub struct MoveSet {
    pub(super) slots: Vec<MoveSlot>,
    /// What is done to the character now is done by its active move.
    pub(crate) is_running: bool,
}

impl MoveSet {
    /// Adds a move after the others. States know it by `name`.
    pub fn add<M: Move>(&mut self, name: &str, rules: M) -> Result<&mut MoveSlot, MoveError> {
        let slot = self.add_hosted(name)?;
        slot.set_rules(rules);
        slot.set_pose(M::POSE).map(|()| slot)
    }

    /// The same for a move whose rules a [`MoveHost`](super::MoveHost) runs.
    pub fn add_hosted(&mut self, name: &str) -> Result<&mut MoveSlot, MoveError> {
        let (key, index) = (MoveKey::named(name, |key| self.get(key).is_some()), self.slots.len());
        if index >= MAX_MOVES {
            return Err(MoveError::TooMany);
        }
        self.slots.push(MoveSlot { key, ..MoveSlot::default() });
        Ok(&mut self.slots[index])
    }

    pub fn remove(&mut self, key: MoveKey) -> Option<MoveSlot> {
        Some(self.slots.remove(self.index_of(key)?))
    }

    /// Orders the moves, first by the lowest `rank`.
    pub fn sort_by(&mut self, rank: impl Fn(&MoveSlot) -> f64) {
        crate::level::order::sort_by_number(&mut self.slots, rank);
    }

    #[inline]
    pub fn get(&self, key: MoveKey) -> Option<&MoveSlot> {
        self.slots.iter().find(|slot| slot.key == key)
    }

    #[inline]
    pub fn get_mut(&mut self, key: MoveKey) -> Option<&mut MoveSlot> {
        self.slots.iter_mut().find(|slot| slot.key == key)
    }

    /// In order of priority.
    #[inline]
    pub fn slots(&self) -> &[MoveSlot] {
        &self.slots
    }

    pub(super) fn index_of(&self, key: MoveKey) -> Option<usize> {
        self.slots.iter().position(|slot| slot.key == key)
    }

    pub(crate) fn reach(&self, character: &Character, seconds: f64) -> f64 {
        let rules = self.slots.iter().filter(|slot| !slot.disabled).filter_map(|slot| slot.rules.as_ref());
        rules.fold(0.0_f64, |most, rules| most.max(rules.reach(character, seconds))).min(MAX_REACH)
    }

    pub(crate) fn save(&self) -> Vec<SavedMove> {
        let save = |slot: &MoveSlot| {
            let state = slot.rules.as_ref().map(|rules| rules.save()).unwrap_or_default().into();
            let (pose, variables) = (slot.pose.clone(), slot.variables.clone().into());
            SavedMove { key: slot.key, disabled: slot.disabled, pose, state, variables }
        };
        self.slots.iter().map(save).collect()
    }

    pub(crate) fn load(&mut self, saved: &[SavedMove]) {
        for saved in saved {
            let Some(slot) = self.get_mut(saved.key) else { continue };
            slot.disabled = saved.disabled;
            slot.pose.clone_from(&saved.pose);
            slot.variables.clone_from(&saved.variables);
            slot.rules.iter_mut().for_each(|rules| rules.load(&saved.state));
        }
    }
}
