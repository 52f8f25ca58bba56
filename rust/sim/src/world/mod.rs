//! A level and the characters in it, stepped together.

mod entity;
mod kinds;
mod numbering;
mod overlap;
mod platforms;
mod prefab;
mod props;
mod rim;
mod roster;
mod scripted_jumps;
mod snapshot;
mod step;

use serde::{Deserialize, Serialize};

pub use entity::EntityId;
pub use kinds::EntityKind;
pub(crate) use platforms::Platforms;
pub use platforms::{PlatformId, SavedPlatform};
pub use prefab::Prefab;
pub(crate) use roster::MAX_LEVELS;
pub use roster::{Change, Gone, MAX_SPAWNED, Roster, Spawn, SpawnError};
pub use scripted_jumps::{AirTime, ScriptedJumpId, ScriptedJumpState};
pub use snapshot::MAX_OBJECTS;
pub(crate) use snapshot::STATE;
pub use snapshot::{MAX_GAME_BYTES, MAX_STATE_BYTES, Snapshot, StateError};

use crate::crowd::Crowd;
use crate::level::{BodyId, Level};
use crate::{BadValue, Character, CharacterId, IdMap, Limited, Props, Rules};

/// Names one owner's part of a game's state. Saved states match them by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VariablesId(pub u64);

crate::id_map::impl_id!(VariablesId);

/// One deterministic simulation.
#[derive(Clone, Debug, Default)]
pub struct World {
    pub level: Level,
    pub props: Props,
    /// A game's own state, which is saved, loaded and hashed with the world's. At most [`MAX_GAME_BYTES`].
    pub game_bytes: Vec<u8>,
    /// The same in parts, each with an owner of its own.
    pub variables: IdMap<VariablesId, Vec<u8>>,
    /// What [`spawn`](Self::spawn) can make. A state names each by its index.
    pub prefabs: Vec<Prefab>,
    /// Who exists. A host that makes and removes things itself keeps this current.
    pub roster: Roster,
    /// Characters step in the order of their version 1 numbers, as a replay of that version needs, and not of their ids.
    pub steps_by_number: bool,
    parked: prefab::Parked,
    numbering: numbering::Numbering,
    rules: Rules,
    tick: u64,
    seconds: f64,
    /// The length of the last step.
    step_seconds: f64,
    slots: IdMap<CharacterId, Slot>,
    platforms: Platforms,
    scripted_jumps: IdMap<ScriptedJumpId, ScriptedJumpState>,
    crowd: Crowd,
    /// Characters that stand on others, lowest first.
    riders: Vec<usize>,
    /// Those that hold props.
    holders: Vec<CharacterId>,
}

#[derive(Clone, Debug)]
struct Slot {
    paused: bool,
    character: Character,
}

impl World {
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Takes `rules`, with any bad number clamped or left as it was.
    pub fn set_rules(&mut self, mut rules: Rules) -> Result<(), BadValue> {
        let checked = rules.limit(&self.rules);
        if (rules.map_size, rules.map_pose) != (self.rules.map_size, self.rules.map_pose) {
            rim::build(&mut self.level, &rules);
        }
        if (rules.gravity, rules.kill_below_height) != (self.rules.gravity, self.rules.kill_below_height) {
            self.props.suspect(&crate::Aabb::EVERYWHERE);
        }
        self.rules = rules;
        checked
    }

    /// How many steps have been taken.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The sum of their lengths.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Adds a character under an id that none has had.
    pub fn add(&mut self, character: Character) -> CharacterId {
        let id = self.slots.take_id(None);
        self.insert(id, character);
        id
    }

    /// Adds a character under `id`, and returns the one that had it.
    pub fn insert(&mut self, id: CharacterId, mut character: Character) -> Option<Character> {
        character.enter_level();
        self.crowd.expire();
        self.numbering.characters.add(id);
        self.slots.insert(id, Slot { paused: false, character }).map(|old| old.character)
    }

    pub fn remove(&mut self, id: CharacterId) -> Option<Character> {
        self.crowd.expire();
        let mut character = self.slots.remove(id)?.character;
        self.numbering.characters.remove(id);
        character.set_controller(None);
        character.set_held(&[]);
        Some(character)
    }

    #[inline]
    pub fn character(&self, id: CharacterId) -> Option<&Character> {
        Some(&self.slots.get(id)?.character)
    }

    #[inline]
    pub fn character_mut(&mut self, id: CharacterId) -> Option<&mut Character> {
        let index = self.index_of(id)?;
        self.crowd.expire_member(index);
        Some(&mut self.slots.at_mut(index).1.character)
    }

    pub fn character_count(&self) -> usize {
        self.slots.len()
    }

    /// Every character, in order of id.
    #[inline]
    pub fn characters(&self) -> impl Iterator<Item = (CharacterId, &Character)> {
        self.slots.iter().map(|(id, slot)| (id, &slot.character))
    }

    pub fn characters_mut(&mut self) -> impl Iterator<Item = (CharacterId, &mut Character)> {
        self.crowd.expire();
        self.slots.iter_mut().map(|(id, slot)| (id, &mut slot.character))
    }

    /// A paused character is not stepped, and still blocks others.
    #[inline]
    pub fn set_paused(&mut self, id: CharacterId, paused: bool) {
        if let Some(slot) = self.slots.get_mut(id) {
            slot.paused = paused;
        }
    }

    pub fn is_paused(&self, id: CharacterId) -> bool {
        self.slots.get(id).is_some_and(|slot| slot.paused)
    }

    /// What a character stands on.
    pub fn floor_body(&mut self, id: CharacterId) -> Option<BodyId> {
        if let Some(under) = self.character(id)?.stands_on() {
            return Some(self.character(under)?.body);
        }
        let character = &mut self.slots.get_mut(id)?.character;
        if character.floor_body().is_none() {
            character.find_floor_body(&self.level);
        }
        character.floor_body()
    }

    /// A hint of a character's place in [`characters`](Self::characters), which is exact after a step.
    #[inline]
    pub fn index_of(&self, id: CharacterId) -> Option<usize> {
        self.slots.index_of(id)
    }
}
