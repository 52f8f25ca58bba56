//! Buttons, known by name.

use serde::{Deserialize, Serialize};

/// How many actions one character may hold or press at once, besides jump, down, dash and drop.
pub const MAX_ACTIONS: usize = 12;

const EMPTY_HASH: u32 = 0x811c_9dc5;

/// Goes on with a 32-bit FNV-1a hash, which is how actions and moves are known in states and on the network.
const fn extend_hash(mut hash: u32, text: &str) -> u32 {
    let mut index = 0;
    while index < text.len() {
        hash = (hash ^ text.as_bytes()[index] as u32).wrapping_mul(0x0100_0193);
        index += 1;
    }
    hash
}

pub(crate) const fn hash_name(name: &str) -> u32 {
    extend_hash(EMPTY_HASH, name)
}

/// A button. The same name is the same action on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Action(#[serde(with = "postcard::fixint::le")] u32);

impl Action {
    pub const JUMP: Self = Self::named("jump");
    pub const DASH: Self = Self::named("dash");
    /// A request to drop through a one-way platform.
    pub const DROP: Self = Self::named("drop_through");

    pub const fn named(name: &str) -> Self {
        Self(hash_name(name))
    }

    /// The same, for a name that is not kept as UTF-8.
    pub fn of_chars(name: &[char]) -> Self {
        Self(name.iter().fold(EMPTY_HASH, |hash, letter| extend_hash(hash, letter.encode_utf8(&mut [0; 4]))))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at most {MAX_ACTIONS} actions may be held or pressed at once; it was ignored")]
pub struct TooManyActions;

/// The actions that are held, or have been pressed since the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ActionSet {
    /// Sorted, and default past the last, so that equal sets are equal values.
    actions: [Action; MAX_ACTIONS],
    /// A bit for each of `actions`. Each has one or both.
    held: u16,
    pressed: u16,
}

impl ActionSet {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.held | self.pressed == 0
    }

    /// Each action, whether it is held, and whether it was pressed.
    pub fn iter(&self) -> impl Iterator<Item = (Action, bool, bool)> + use<> {
        let Self { actions, held, pressed } = *self;
        let count = (held | pressed).count_ones() as usize;
        (0..count).map(move |index| (actions[index], held >> index & 1 == 1, pressed >> index & 1 == 1))
    }

    /// Whether `action` is held, and whether it was pressed.
    pub fn get(&self, action: Action) -> (bool, bool) {
        self.iter().find(|entry| entry.0 == action).map_or((false, false), |entry| (entry.1, entry.2))
    }

    pub fn set(&mut self, action: Action, held: bool, pressed: bool) -> Result<(), TooManyActions> {
        let (before, after) = (self.iter().filter(|it| it.0 < action), self.iter().filter(|it| it.0 > action));
        Self::of(before.chain([(action, held, pressed)]).chain(after)).map(|set| *self = set)
    }

    #[inline]
    pub(crate) fn without_presses(self) -> Self {
        match self.pressed {
            0 => self,
            _ => Self::of(self.iter().map(|(action, held, _)| (action, held, false))).unwrap_or_default(),
        }
    }

    fn of(sorted: impl Iterator<Item = (Action, bool, bool)>) -> Result<Self, TooManyActions> {
        let mut set = Self::default();
        for (index, (action, held, pressed)) in sorted.filter(|entry| entry.1 || entry.2).enumerate() {
            *set.actions.get_mut(index).ok_or(TooManyActions)? = action;
            set.held |= u16::from(held) << index;
            set.pressed |= u16::from(pressed) << index;
        }
        Ok(set)
    }
}
