//! Spawning and despawning in a world that has no engine round it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use glam::DAffine3;

use super::{Change, EntityId, Gone, Roster, Spawn, SpawnError, World};
use crate::{Character, CharacterId};

/// Something that a world can spawn, as a scene is to Godot.
#[derive(Clone)]
pub struct Prefab {
    parts: u8,
    build: Arc<Build>,
}

type Build = dyn Fn(&mut World, &Spawn) + Send + Sync;

impl Prefab {
    /// `build` adds characters, platforms, props, bodies, zones and variables, each under an id that is a
    /// [`part`](EntityId::part) of the spawn's, below `parts`. Despawning removes all that have those ids.
    pub fn new(parts: u8, build: impl Fn(&mut World, &Spawn) + Send + Sync + 'static) -> Self {
        Self { parts, build: Arc::new(build) }
    }
}

impl fmt::Debug for Prefab {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Prefab of {} parts", self.parts)
    }
}

/// The characters that have been despawned, and that no prefab can make again.
pub(super) type Parked = BTreeMap<EntityId, Character>;

impl World {
    /// Adds an instance of one of its [`prefabs`](Self::prefabs). `cause` is the character that does it, if one does.
    pub fn spawn(&mut self, prefab: u32, pose: DAffine3, cause: Option<CharacterId>) -> Result<EntityId, SpawnError> {
        self.prefabs.get(prefab as usize).ok_or(SpawnError::UnknownScene)?;
        let spawn = self.roster.plan_spawn(prefab, pose, self.tick, cause)?;
        self.carry_out(Change::Spawn(spawn));
        Ok(spawn.id)
    }

    /// Takes out a spawn with all its parts, or a character that was not spawned, until an earlier state is loaded.
    /// Returns whether there was one.
    pub fn despawn(&mut self, id: EntityId) -> bool {
        let owns = |spawn: &&Spawn| id.0.wrapping_sub(spawn.id.0) < self.parts_of(spawn).max(1).into();
        let change = match self.roster.spawned.iter().find(owns) {
            Some(spawn) => Change::Despawn(spawn.id),
            None if self.character(id.cast()).is_none() => return false,
            None => Change::TakeOut(Gone { id, within: EntityId::ROOT, was_freed: false }),
        };
        self.carry_out(change);
        true
    }

    /// Makes those exist that do in `wanted`, as far as it has their prefabs.
    pub(super) fn reconcile(&mut self, wanted: &Roster) {
        if (&self.roster.spawned, &self.roster.gone) != (&wanted.spawned, &wanted.gone) {
            self.roster.changes_to(wanted).into_iter().for_each(|change| self.carry_out(change));
            let is_known = |spawn: &&Spawn| (spawn.scene as usize) < self.prefabs.len();
            self.roster.spawned = wanted.spawned.iter().filter(is_known).copied().collect();
        }
    }

    fn parts_of(&self, spawn: &Spawn) -> u8 {
        self.prefabs.get(spawn.scene as usize).map_or(0, |prefab| prefab.parts)
    }

    fn carry_out(&mut self, change: Change) {
        match change {
            Change::Despawn(id) => self.remove_parts(id),
            Change::Spawn(spawn) => {
                let Some(prefab) = self.prefabs.get(spawn.scene as usize).cloned() else { return };
                self.remove_parts(spawn.id);
                // It is listed first, since it may spawn more as it is built.
                self.roster.apply(&[change]);
                return (prefab.build)(self, &spawn);
            }
            Change::PutBack(id) => _ = self.parked.remove(&id).map(|character| self.insert(id.cast(), character)),
            Change::TakeOut(Gone { id, .. }) => _ = self.remove(id.cast()).map(|it| self.parked.insert(id, it)),
        }
        self.roster.apply(&[change]);
    }

    fn remove_parts(&mut self, id: EntityId) {
        for index in 0..self.roster.spawn(id).map_or(0, |spawn| self.parts_of(spawn)) {
            self.remove(id.part(index));
            self.remove_platform(id.part(index));
            self.remove_scripted_jump(id.part(index));
            self.props.remove(id.part(index));
            self.variables.remove(id.part(index));
            self.level.remove(id.part(index));
            self.level.zones.remove(id.part(index));
        }
    }
}
