//! Who exists: what has been spawned, and what has gone from the level as it was built.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, DMat3, DVec3};
use serde::{Deserialize, Serialize};

use super::EntityId;
use crate::level::order::CollectTree;
use crate::{CharacterId, MAX_DISTANCE};

/// The most spawned things that exist at once, and so the most that a state or a message can spawn.
pub const MAX_SPAWNED: usize = 10_000;
/// The most scenes that a state says its level is made of.
pub(crate) const MAX_LEVELS: usize = 1 << 14;

/// One instance of a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spawn {
    pub id: EntityId,
    /// An index into the game's own list.
    pub scene: u32,
    /// Where it was spawned.
    pub position: DVec3,
    /// None if it was neither turned nor scaled.
    pub basis: Option<DMat3>,
}

impl Spawn {
    pub fn pose(&self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.basis.unwrap_or(DMat3::IDENTITY), self.position)
    }

    fn is_plausible(&self) -> bool {
        let is_usable = |basis: DMat3| {
            basis.to_cols_array().iter().all(|it| it.abs() <= MAX_DISTANCE) && basis.determinant().abs() > 1e-18
        };
        self.id.is_hashed()
            && self.position.abs().cmple(DVec3::splat(MAX_DISTANCE)).all()
            && self.basis.is_none_or(is_usable)
    }
}

/// Something of the level, or a part of a spawned scene, that has been taken out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gone {
    pub id: EntityId,
    /// The level or the spawn that it was part of.
    pub within: EntityId,
    /// The game destroyed it by its own means, outside the rules that rewind. So it is not hashed.
    pub was_freed: bool,
}

/// One difference between two rosters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Despawn(EntityId),
    /// One that exists already keeps its place in the list, and takes this pose.
    Spawn(Spawn),
    PutBack(EntityId),
    TakeOut(Gone),
}

/// Why nothing was spawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SpawnError {
    #[error("the scene is not among those that may be spawned")]
    UnknownScene,
    #[error("{MAX_SPAWNED} spawned things exist already")]
    TooMany,
    #[error("its transform is not finite, has a scale of zero, or is too far away")]
    BadPose,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roster {
    /// A hash for each scene that the level is made of, in order. It is not hashed with the state.
    pub levels: Vec<u64>,
    /// In the order of spawning.
    pub spawned: Vec<Spawn>,
    /// In order of id.
    pub gone: Vec<Gone>,
}

impl Roster {
    /// What to add for a new spawn. `cause` is the character whose rules are running.
    pub fn plan_spawn(
        &self,
        scene: u32,
        pose: DAffine3,
        tick: u64,
        cause: Option<CharacterId>,
    ) -> Result<Spawn, SpawnError> {
        if self.spawned.len() >= MAX_SPAWNED {
            return Err(SpawnError::TooMany);
        }
        let nth = |count| EntityId::of_spawn(tick, scene, cause, count);
        let is_taken = |count| {
            let id = nth(count);
            self.spawned.iter().rev().any(|it| it.id == id)
        };
        let id = nth(first_free(is_taken));
        let basis = (pose.matrix3 != DMat3::IDENTITY).then_some(pose.matrix3);
        Some(Spawn { id, scene, position: pose.translation, basis })
            .filter(Spawn::is_plausible)
            .ok_or(SpawnError::BadPose)
    }

    pub fn spawn(&self, id: EntityId) -> Option<&Spawn> {
        self.spawned.iter().find(|spawn| spawn.id == id)
    }

    pub fn gone(&self, id: EntityId) -> Option<&Gone> {
        Some(&self.gone[self.gone.binary_search_by_key(&id, |gone| gone.id).ok()?])
    }

    pub fn apply(&mut self, changes: &[Change]) {
        for &change in changes {
            let find = |id| self.gone.binary_search_by_key(&id, |gone| gone.id);
            match change {
                Change::Despawn(id) => {
                    self.spawned.retain(|spawn| spawn.id != id);
                    self.gone.retain(|gone| gone.within != id);
                }
                Change::Spawn(new) => match self.spawned.iter_mut().find(|spawn| spawn.id == new.id) {
                    Some(spawn) => *spawn = new,
                    None => self.spawned.push(new),
                },
                Change::PutBack(id) => _ = find(id).map(|index| self.gone.remove(index)),
                Change::TakeOut(gone) => match find(gone.id) {
                    Ok(index) => self.gone[index] = gone,
                    Err(index) => self.gone.insert(index, gone),
                },
            }
        }
    }

    /// What makes this the same as `wanted`, but for its levels and the order of its spawns.
    pub fn changes_to(&self, wanted: &Self) -> Vec<Change> {
        let (mut changes, mut after) = (self.spawn_changes(wanted), self.clone());
        after.apply(&changes);
        changes.extend(after.gone_changes(wanted));
        changes
    }

    /// The first part of [`changes_to`](Self::changes_to): what to despawn, and then what to spawn.
    pub fn spawn_changes(&self, wanted: &Self) -> Vec<Change> {
        let shared = self.spawned.iter().zip(&wanted.spawned).take_while(|(ours, theirs)| ours == theirs).count();
        let (ours, theirs) = (&self.spawned[shared..], &wanted.spawned[shared..]);
        let by_id = |list: &[Spawn]| list.iter().map(|spawn| (spawn.id, *spawn)).collect_tree::<BTreeMap<_, _>>();
        let (present, kept) = (by_id(ours), by_id(theirs));
        let dropped = ours.iter().filter(|it| kept.get(&it.id).is_none_or(|kept| kept.scene != it.scene));
        let added = theirs.iter().filter(|&it| present.get(&it.id) != Some(it));
        dropped.map(|it| Change::Despawn(it.id)).chain(added.map(|&it| Change::Spawn(it))).collect()
    }

    /// The second part, once the spawns are the same: what to put back, and then what to take out.
    pub fn gone_changes(&self, wanted: &Self) -> Vec<Change> {
        if self.gone == wanted.gone {
            return Vec::new();
        }
        let back = self.gone.iter().rev().filter(|it| wanted.gone(it.id).is_none());
        let out = wanted.gone.iter().filter(|&it| self.gone(it.id) != Some(it));
        back.map(|it| Change::PutBack(it.id)).chain(out.map(|&it| Change::TakeOut(it))).collect()
    }

    /// Whether `saved` is from another level. A level may have gained scenes or lost some, but not both, and must have
    /// a scene or an entity in common with the state.
    pub(super) fn is_foreign(&self, saved: &Self, shares_an_entity: impl FnOnce() -> bool) -> bool {
        if self.levels == saved.levels || saved.levels.is_empty() {
            return false;
        }
        match saved.levels.iter().filter(|level| self.levels.binary_search(level).is_ok()).count() {
            0 if self.levels.is_empty() => !shares_an_entity(),
            shared => shared < saved.levels.len() && shared < self.levels.len(),
        }
    }

    pub(super) fn is_plausible(&self) -> bool {
        let mut ids = BTreeSet::new();
        self.spawned.len() <= MAX_SPAWNED
            && self.spawned.iter().all(|spawn| spawn.is_plausible() && ids.insert(spawn.id))
            && self.gone.is_sorted_by(|a, b| a.id < b.id)
            && self.gone.iter().all(|gone| !ids.contains(&gone.id))
    }

    pub(super) fn hashed_part(&self) -> Self {
        let gone = self.gone.iter().filter(|gone| !gone.was_freed).copied().collect();
        Self { levels: Vec::new(), spawned: self.spawned.clone(), gone }
    }
}

/// A count that is not taken, found in few tries: the first such, unless an earlier one has been given up.
fn first_free(is_taken: impl Fn(u64) -> bool) -> u64 {
    let (mut taken_below, mut free) = (0, 0);
    while is_taken(free) {
        (taken_below, free) = (free + 1, free * 2 + 1);
    }
    while taken_below < free {
        let middle = taken_below.midpoint(free);
        if is_taken(middle) { taken_below = middle + 1 } else { free = middle }
    }
    free
}
