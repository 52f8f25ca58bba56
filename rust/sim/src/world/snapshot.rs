//! Saving and loading all that a step changes.

use std::borrow::Cow;

use serde_bytes::ByteBuf;

use super::{AirTime, EntityId, Roster, SavedPlatform, ScriptedJumpId, VariablesId, World};
use crate::format::{self, DecodeError, Envelope, v1};
use crate::level::order::sort_by_key;
use crate::{Id, SavedCharacter, SavedProp};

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
    #[error("it is from another level")]
    OtherLevel,
}

/// All that a step changes, and none of the level's geometry. Each list is in order of id.
///
/// The lists need not be whole: loading leaves alone what they do not name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub tick: u64,
    pub seconds: f64,
    pub characters: Vec<SavedCharacter>,
    pub platforms: Vec<SavedPlatform>,
    pub scripted_jumps: Vec<(ScriptedJumpId, Option<AirTime>)>,
    pub game_bytes: ByteBuf,
    pub variables: Vec<(VariablesId, ByteBuf)>,
    pub props: Vec<SavedProp>,
    /// The next id of each of those five lists, so that what is added after a rewind gets the id that it got before.
    pub next_ids: Option<[u64; 5]>,
    pub roster: Roster,
    /// It is from version 1, and has numbers in place of ids.
    pub is_numbered: bool,
}

/// An item of one of a snapshot's lists.
pub(super) trait Saved: Clone {
    fn id(&self) -> EntityId;
}

impl Saved for SavedCharacter {
    fn id(&self) -> EntityId {
        EntityId::of(self.id)
    }
}

impl Saved for SavedPlatform {
    fn id(&self) -> EntityId {
        EntityId::of(self.id)
    }
}

impl Saved for SavedProp {
    fn id(&self) -> EntityId {
        EntityId::of(self.id)
    }
}

impl<Key: Id, Value: Clone> Saved for (Key, Value) {
    fn id(&self) -> EntityId {
        EntityId::of(self.0)
    }
}

/// Calls a macro for each kind of entity, with its list in a [`Snapshot`] and its map in a [`World`].
macro_rules! each_kind {
    ($each:ident) => {
        $each!(characters, slots);
        $each!(platforms, platforms);
        $each!(scripted_jumps, scripted_jumps);
        $each!(variables, variables);
        $each!(props, props);
    };
}
pub(super) use each_kind;

impl Snapshot {
    /// Leaves in its lists only the entities that `keep` accepts.
    pub fn retain(&mut self, mut keep: impl FnMut(EntityId) -> bool) {
        macro_rules! each {
            ($list:ident, $map:ident) => {
                self.$list.retain(|it| keep(it.id()))
            };
        }
        each_kind!(each);
    }

    /// Takes the entities that `other` lists, in place of its own that have their ids.
    pub fn merge(&mut self, other: &Self) {
        macro_rules! each {
            ($list:ident, $map:ident) => {
                self.$list.retain(|it| other.$list.binary_search_by_key(&it.id(), Saved::id).is_err());
                self.$list.extend_from_slice(&other.$list);
            };
        }
        each_kind!(each);
        self.sort();
    }

    pub(super) fn sort(&mut self) {
        macro_rules! each {
            ($list:ident, $map:ident) => {
                sort_by_key(&mut self.$list, Saved::id)
            };
        }
        each_kind!(each);
    }

    /// Also false if it lists an entity twice.
    fn is_in_order(&self) -> bool {
        let mut is_in_order = true;
        macro_rules! each {
            ($list:ident, $map:ident) => {
                is_in_order &= self.$list.is_sorted_by(|a, b| a.id() < b.id())
            };
        }
        each_kind!(each);
        is_in_order
    }

    /// How many entities it lists.
    pub fn entity_count(&self) -> usize {
        let mut count = 0;
        macro_rules! each {
            ($list:ident, $map:ident) => {
                count += self.$list.len()
            };
        }
        each_kind!(each);
        count
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        STATE.seal(self, self.size_hint())
    }

    /// About how many bytes it takes.
    pub fn size_hint(&self) -> usize {
        let variables: usize = self.variables.iter().map(|(_, bytes)| bytes.len() + 12).sum();
        let roster = self.roster.spawned.len() * 40 + self.roster.gone.len() * 14;
        let entities = self.characters.len() * CHARACTER_BYTES + self.platforms.len() * 22 + variables;
        let props: usize = self.props.iter().map(|prop| 90 + prop.warm_starts.len() * 50).sum();
        64 + entities + props + roster + self.game_bytes.len()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, StateError> {
        Ok(STATE.open(bytes)?.decode_or_upgrade::<v1::Snapshot, _>()?)
    }

    /// Whether steps could have made it.
    pub fn is_plausible(&self) -> bool {
        let mut air_times = self.scripted_jumps.iter().flat_map(|jump| jump.1);
        self.seconds.is_finite()
            && self.is_in_order()
            && self.platforms.iter().all(SavedPlatform::is_plausible)
            && air_times.all(|jump| (jump.ground + jump.elapsed).is_finite())
            && self.game_bytes.len() <= MAX_GAME_BYTES
            && self.characters.iter().all(SavedCharacter::is_plausible)
            && self.props.iter().all(SavedProp::is_plausible)
            && self.roster.is_plausible()
    }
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
            props: self.props.iter().map(|(_, prop)| prop.state().clone()).collect(),
            next_ids: whole.then_some([
                self.slots.next,
                self.platforms.next,
                self.scripted_jumps.next,
                self.variables.next,
                self.props.all.next,
            ]),
            roster: if whole { self.roster.clone() } else { self.roster.hashed_part() },
            is_numbered: false,
        }
    }

    /// Goes back, or forward, to a snapshot of the same level. It spawns and despawns to match, leaves as it is what
    /// the level has gained, and skips what the level has lost: see [`count_missing`](Self::count_missing).
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StateError> {
        let snapshot = self.accept(snapshot)?;
        self.reconcile(&snapshot.roster);
        self.load(&snapshot);
        Ok(())
    }

    /// The first part of [`restore`](Self::restore), for a host that makes and removes things itself: refuses a
    /// snapshot, or returns it with this world's ids.
    pub fn accept<'a>(&self, snapshot: &'a Snapshot) -> Result<Cow<'a, Snapshot>, StateError> {
        if !snapshot.is_plausible() {
            Err(StateError::Implausible)
        } else if snapshot.is_numbered {
            self.with_ids(snapshot).map(Cow::Owned)
        } else if self.roster.is_foreign(&snapshot.roster, || self.count_missing(snapshot) < snapshot.entity_count()) {
            Err(StateError::OtherLevel)
        } else {
            Ok(Cow::Borrowed(snapshot))
        }
    }

    /// The last part, for a snapshot that has been accepted: all but who exists.
    pub fn load(&mut self, snapshot: &Snapshot) {
        (self.tick, self.seconds) = (snapshot.tick, snapshot.seconds);
        self.game_bytes.clone_from(&snapshot.game_bytes);
        self.load_entities(snapshot);
        if let Some(next) = snapshot.next_ids {
            [
                self.slots.next,
                self.platforms.next,
                self.scripted_jumps.next,
                self.variables.next,
                self.props.all.next,
            ] = next;
        }
    }

    /// Loads each entity that a plausible snapshot lists and this world has.
    pub fn load_entities(&mut self, snapshot: &Snapshot) {
        self.crowd.expire();
        for saved in &snapshot.characters {
            self.slots.get_mut(saved.id).into_iter().for_each(|slot| slot.character.load(saved));
        }
        for &(id, air_time) in &snapshot.scripted_jumps {
            self.scripted_jump_mut(id).into_iter().for_each(|jump| jump.air_time = air_time);
        }
        for (id, bytes) in &snapshot.variables {
            self.variables.get_mut(*id).into_iter().for_each(|own| own.clone_from(bytes));
        }
        snapshot.platforms.iter().for_each(|saved| self.load_platform(saved));
        snapshot.props.iter().for_each(|saved| self.props.load(saved));
        self.settle_props();
    }

    /// How many of the entities that a snapshot lists this world does not have.
    pub fn count_missing(&self, snapshot: &Snapshot) -> usize {
        let mut count = 0;
        macro_rules! each {
            ($list:ident, $map:ident) => {
                count += snapshot.$list.iter().filter(|it| self.$map.get(it.id().cast()).is_none()).count()
            };
        }
        each_kind!(each);
        count
    }

    /// The ids of its entities of every kind, in order.
    pub fn entity_ids(&self) -> Vec<EntityId> {
        let mut ids = Vec::new();
        macro_rules! each {
            ($list:ident, $map:ident) => {
                ids.extend(self.$map.iter().map(|(id, _)| EntityId::of(id)))
            };
        }
        each_kind!(each);
        sort_by_key(&mut ids, |id| *id);
        ids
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
        if version == 1 { v1::state_hash(&self.with_numbers(self.save(false))) } else { self.state_hash() }
    }
}
