//! Saving and loading all that a step changes.

use serde_bytes::ByteBuf;

use super::{AirTime, SavedPlatform, ScriptedJumpId, VariablesId, World};
use crate::format::{self, DecodeError, Envelope, v1};
use crate::{Id, IdMap, SavedCharacter};

/// The most bytes of its own that a game may keep in a state.
pub const MAX_GAME_BYTES: usize = 16 << 20;
/// The most characters in a state, and the most of each other kind of thing.
pub const MAX_OBJECTS: usize = 100_000;
/// The largest state: room for the game's bytes and all those characters.
pub const MAX_STATE_BYTES: usize = 64 << 20;
pub(crate) const STATE: Envelope = Envelope { name: "state", tag: *b"FHST", max_bytes: MAX_STATE_BYTES };
/// About how many bytes one character takes.
const CHARACTER_BYTES: usize = 260;

/// Why a state was refused. The world is then as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StateError {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("it holds numbers that no step could have made")]
    Implausible,
    #[error("it is from another world: it has {saved} {what} and this one has {present}, or their ids differ")]
    Foreign { what: &'static str, saved: usize, present: usize },
}

/// All that a step changes, and none of the level's geometry. Each list is in order of id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub tick: u64,
    pub seconds: f64,
    pub characters: Vec<SavedCharacter>,
    pub platforms: Vec<SavedPlatform>,
    pub scripted_jumps: Vec<(ScriptedJumpId, Option<AirTime>)>,
    pub game_bytes: ByteBuf,
    /// A state with none leaves a world's as they are.
    pub variables: Vec<(VariablesId, ByteBuf)>,
    /// The next id of each of those four lists, so that what is added after a rewind gets the id that it got before.
    pub next_ids: Option<[u64; 4]>,
}

impl Snapshot {
    pub fn to_bytes(&self) -> Vec<u8> {
        STATE.seal(self, self.size_hint())
    }

    /// About how many bytes it takes.
    pub fn size_hint(&self) -> usize {
        let variables: usize = self.variables.iter().map(|(_, bytes)| bytes.len() + 4).sum();
        32 + self.characters.len() * CHARACTER_BYTES + self.platforms.len() * 14 + self.game_bytes.len() + variables
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, StateError> {
        Ok(STATE.open(bytes)?.decode_or_upgrade::<v1::Snapshot, _>()?)
    }

    /// Whether steps could have made it.
    pub fn is_plausible(&self) -> bool {
        let mut air_times = self.scripted_jumps.iter().flat_map(|jump| jump.1);
        self.seconds.is_finite()
            && self.platforms.iter().all(SavedPlatform::is_plausible)
            && air_times.all(|jump| (jump.ground + jump.elapsed).is_finite())
            && self.game_bytes.len() <= MAX_GAME_BYTES
            && self.characters.iter().all(SavedCharacter::is_plausible)
    }
}

fn same_ids<Key: Id, Value>(
    what: &'static str,
    saved: impl ExactSizeIterator<Item = Key>,
    present: &IdMap<Key, Value>,
) -> Result<(), StateError> {
    let foreign = StateError::Foreign { what, saved: saved.len(), present: present.len() };
    saved.eq(present.iter().map(|(id, _)| id)).then_some(()).ok_or(foreign)
}

impl World {
    pub fn snapshot(&self) -> Snapshot {
        self.save(true)
    }

    /// `whole` includes what is not hashed.
    fn save(&self, whole: bool) -> Snapshot {
        let mut characters = Vec::with_capacity(self.slots.len());
        characters.extend(self.characters().map(|(id, character)| character.save(id, whole)));
        Snapshot {
            tick: self.tick,
            seconds: self.seconds,
            characters,
            platforms: self.platforms.iter().map(|(id, platform)| platform.save(id)).collect(),
            scripted_jumps: self.scripted_jumps.iter().map(|(id, jump)| (id, jump.air_time)).collect(),
            game_bytes: self.game_bytes.clone().into(),
            variables: self.variables.iter().map(|(id, bytes)| (id, bytes.clone().into())).collect(),
            next_ids: whole.then_some([
                self.slots.next,
                self.platforms.next,
                self.scripted_jumps.next,
                self.variables.next,
            ]),
        }
    }

    /// Goes back, or forward, to a snapshot of a world with the same characters and platforms.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StateError> {
        same_ids("characters", snapshot.characters.iter().map(|saved| saved.id), &self.slots)?;
        same_ids("path platforms", snapshot.platforms.iter().map(|saved| saved.id), &self.platforms)?;
        same_ids("scripted jumps", snapshot.scripted_jumps.iter().map(|saved| saved.0), &self.scripted_jumps)?;
        if !snapshot.variables.is_empty() {
            same_ids("sets of saved properties", snapshot.variables.iter().map(|saved| saved.0), &self.variables)?;
        }
        if !snapshot.is_plausible() {
            return Err(StateError::Implausible);
        }
        (self.tick, self.seconds) = (snapshot.tick, snapshot.seconds);
        self.game_bytes.clone_from(&snapshot.game_bytes);
        for saved in &snapshot.characters {
            self.character_mut(saved.id).into_iter().for_each(|character| character.load(saved));
        }
        for &(id, air_time) in &snapshot.scripted_jumps {
            self.scripted_jump_mut(id).into_iter().for_each(|jump| jump.air_time = air_time);
        }
        for (id, bytes) in &snapshot.variables {
            self.variables.get_mut(*id).into_iter().for_each(|own| own.clone_from(bytes));
        }
        snapshot.platforms.iter().for_each(|saved| self.load_platform(saved));
        if let Some(next) = snapshot.next_ids {
            [self.slots.next, self.platforms.next, self.scripted_jumps.next, self.variables.next] = next;
        }
        Ok(())
    }

    pub fn save_state(&self) -> Vec<u8> {
        self.snapshot().to_bytes()
    }

    pub fn load_state(&mut self, bytes: &[u8]) -> Result<(), StateError> {
        self.restore(&Snapshot::from_bytes(bytes)?)
    }

    /// Equal for equal states, on every platform and in every release. What only gives inputs or signals is left out.
    pub fn state_hash(&self) -> u64 {
        format::hash(&self.save(false))
    }

    /// The hash as a replay of format `version` holds it.
    pub fn state_hash_in(&self, version: u16) -> u64 {
        if version == 1 { v1::state_hash(&self.save(false)) } else { self.state_hash() }
    }
}
