//! A saved state as separate things, each of which can be compared, sent and replaced alone.
//!
//! Every kind of entity that a [`Snapshot`] lists is carried, with no word of it here.

use std::collections::{BTreeMap, BTreeSet};

use foothold_sim::format::{decode, encode, hash};
use foothold_sim::level::order::CollectTree;
use foothold_sim::{CharacterId, EntityId, EntityKind, SavedCharacter, Snapshot, Spawn, World};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::controls::Presses;
use super::{Dropped, MAX_ROOM_ACTIONS, require};

/// Names a thing on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Key {
    /// The tick and the time.
    Clock,
    GameBytes,
    /// The roster's word that this was spawned, and that this placed node has gone.
    Spawned(EntityId),
    Gone(EntityId),
    Entity(EntityKind, EntityId),
    /// A character as those who do not step it draw it. No state holds it.
    Puppet(CharacterId),
}

impl Key {
    pub fn character(id: CharacterId) -> Self {
        Self::Entity(EntityKind::CHARACTER, EntityId::of(id))
    }

    /// The character that it names, if that is predicted.
    pub fn as_character(self) -> Option<CharacterId> {
        if let Self::Entity(EntityKind::CHARACTER, id) = self { Some(id.cast()) } else { None }
    }

    pub fn entity(self) -> Option<EntityId> {
        match self {
            Self::Clock | Self::GameBytes => None,
            Self::Spawned(id) | Self::Gone(id) | Self::Entity(_, id) => Some(id),
            Self::Puppet(id) => Some(EntityId::of(id)),
        }
    }

    /// Whether it says who exists. A client has such a thing only if the server does.
    pub fn is_roster(self) -> bool {
        matches!(self, Self::Spawned(_) | Self::Gone(_))
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct State {
    /// Its roster's spawns are in `spawns`.
    snapshot: Snapshot,
    /// Each with its place in the order of spawning.
    spawns: BTreeMap<EntityId, (u64, Spawn)>,
    /// The presses that each player's character has taken, which go with it.
    pub taken: BTreeMap<CharacterId, Presses>,
}

impl State {
    pub fn new(mut snapshot: Snapshot) -> Self {
        // A scripted jump only moves what is drawn, so each machine has its own.
        snapshot.scripted_jumps.clear();
        let spawns = std::mem::take(&mut snapshot.roster.spawned).into_iter().zip(0..);
        let spawns = spawns.map(|(spawn, order)| (spawn.id, (order, spawn))).collect();
        Self { snapshot, spawns, taken: BTreeMap::new() }
    }

    /// A snapshot of all but the characters that it `leaves_out`. The spawns that have a `rank` come first, by that.
    pub fn to_snapshot(&self, leaves_out: impl Fn(CharacterId) -> bool, rank: impl Fn(Key) -> Option<u64>) -> Snapshot {
        let mut snapshot = self.snapshot.clone();
        snapshot.characters.retain(|saved| !leaves_out(saved.id));
        let spawns = self.spawns.iter();
        let ranked: BTreeMap<_, _> = spawns
            .map(|(&id, (order, it))| ((rank(Key::Spawned(id)).unwrap_or(u64::MAX), *order, id), it))
            .collect_tree();
        snapshot.roster.spawned = ranked.into_values().copied().collect();
        snapshot
    }

    /// With the spawns in their order.
    pub fn keys(&self) -> Vec<Key> {
        let spawns: BTreeMap<_, _> = self.spawns.iter().map(|(&id, (order, _))| (*order, Key::Spawned(id))).collect();
        let gone = self.snapshot.roster.gone.iter().map(|gone| Key::Gone(gone.id));
        let entities = self.snapshot.entities().into_iter().map(|(kind, id)| Key::Entity(kind, id));
        [Key::Clock, Key::GameBytes].into_iter().chain(spawns.into_values()).chain(gone).chain(entities).collect()
    }

    pub fn characters(&self) -> &[SavedCharacter] {
        &self.snapshot.characters
    }

    pub fn character(&self, id: CharacterId) -> Option<&SavedCharacter> {
        Some(&self.characters()[self.characters().binary_search_by_key(&id, |saved| saved.id).ok()?])
    }

    fn gone_at(&self, id: EntityId) -> Result<usize, usize> {
        self.snapshot.roster.gone.binary_search_by_key(&id, |gone| gone.id)
    }

    /// Whether it says that the game has freed a node, which nothing can bring back.
    pub fn is_for_good(&self, key: Key) -> bool {
        matches!(key, Key::Gone(id) if self.snapshot.roster.gone(id).is_some_and(|gone| gone.was_freed))
    }

    /// Equal for things that will behave alike. None if it has no such thing.
    pub fn digest(&self, key: Key) -> Option<u64> {
        if let Some(id) = key.as_character() {
            let digest = self.character(id)?.digest();
            return Some(self.taken.get(&id).map_or(digest, |taken| hash(&(digest, taken))));
        }
        match key {
            Key::Clock => Some(hash(&(self.snapshot.tick, self.snapshot.seconds))),
            Key::GameBytes => Some(hash(&self.snapshot.game_bytes)),
            Key::Spawned(id) => Some(hash(&self.spawns.get(&id)?.1)),
            Key::Gone(id) => Some(hash(&self.snapshot.roster.gone[self.gone_at(id).ok()?])),
            Key::Entity(kind, id) => self.snapshot.entity_hash(kind, id),
            Key::Puppet(_) => None,
        }
    }

    /// Where a thing is, if it is anywhere. `world` is in this state.
    pub fn place(&self, key: Key, world: &World) -> Option<DVec3> {
        match key {
            Key::Spawned(id) => Some(self.spawns.get(&id)?.1.position),
            Key::Entity(kind, id) => Some(world.entity_pose(kind, id)?.translation),
            _ => None,
        }
    }

    /// Makes one thing what it is in `other`, which may be nothing.
    pub fn copy(&mut self, other: &Self, key: Key) {
        if let Some(id) = key.as_character() {
            self.taken.remove(&id);
            self.taken.extend(other.taken.get(&id).map(|taken| (id, taken.clone())));
        }
        match key {
            Key::Clock => (self.snapshot.tick, self.snapshot.seconds) = (other.snapshot.tick, other.snapshot.seconds),
            Key::GameBytes => self.snapshot.game_bytes.clone_from(&other.snapshot.game_bytes),
            Key::Spawned(id) => {
                self.spawns.remove(&id);
                self.spawns.extend(other.spawns.get(&id).map(|spawn| (id, *spawn)));
            }
            Key::Gone(id) => {
                let here = self.gone_at(id).map_or_else(|at| at..at, |at| at..at + 1);
                let there = other.gone_at(id).ok().map(|at| other.snapshot.roster.gone[at]);
                self.snapshot.roster.gone.splice(here, there);
            }
            Key::Entity(kind, id) => self.snapshot.copy_entity(&other.snapshot, kind, id),
            Key::Puppet(_) => {}
        }
    }

    /// One thing, as a state that holds nothing else.
    pub fn encode(&self, key: Key) -> Vec<u8> {
        let mut alone = Self::default();
        alone.copy(self, key);
        encode(&(alone.to_snapshot(|_| false, |_| None), alone.taken.into_values().next()))
    }

    pub fn decode(key: Key, bytes: &[u8]) -> Result<Self, Dropped> {
        let (snapshot, taken): (Snapshot, Option<Presses>) = decode(bytes)?;
        require(snapshot.is_plausible() && taken.as_ref().is_none_or(|it| it.0.len() <= MAX_ROOM_ACTIONS))?;
        let mut state = Self::new(snapshot);
        state.taken.extend(key.as_character().zip(taken));
        require(state.digest(key).is_some()).map(|()| state)
    }
}

/// Things as the server has them at one frame.
#[derive(Clone, Debug, Default)]
pub(super) struct Fixes {
    state: State,
    keys: BTreeSet<Key>,
}

impl Fixes {
    /// `truth` lacks the thing if the server does.
    pub fn add(&mut self, key: Key, truth: &State) {
        self.state.copy(truth, key);
        self.keys.insert(key);
    }

    pub fn absorb(&mut self, later: &Self) {
        later.keys.iter().for_each(|&key| self.add(key, &later.state));
    }

    /// Those that `guess` has wrong.
    pub fn against(&self, guess: &State) -> Vec<Key> {
        self.keys.iter().copied().filter(|&key| self.state.digest(key) != guess.digest(key)).collect()
    }

    /// Returns whether it changed anything.
    pub fn apply(&self, guess: &mut State) -> bool {
        let wrong = self.against(guess);
        wrong.iter().for_each(|&key| guess.copy(&self.state, key));
        !wrong.is_empty()
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.keys.iter().copied()
    }
}
