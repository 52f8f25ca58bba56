//! One entity of any kind, for what compares and sends a snapshot piece by piece.

use std::collections::BTreeMap;

use glam::DAffine3;
use serde::{Deserialize, Serialize};

use super::snapshot::{Saved, each_kind};
use super::{EntityId, Snapshot, World};
use crate::format::hash;
use crate::level::BodyId;
use crate::level::order::CollectTree;

/// Which of a snapshot's lists an entity is in, by its place in `each_kind!`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntityKind(u8);

impl EntityKind {
    pub const CHARACTER: Self = Self(0);
    const PLATFORM: Self = Self(1);
    pub const PROP: Self = Self(4);
}

fn find(list: &[impl Saved], id: EntityId) -> Result<usize, usize> {
    list.binary_search_by_key(&id, Saved::id)
}

impl Snapshot {
    /// All that it lists.
    pub fn entities(&self) -> Vec<(EntityKind, EntityId)> {
        let (mut all, mut kinds) = (Vec::new(), (0..).map(EntityKind));
        macro_rules! each {
            ($list:ident, $map:ident) => {
                kinds.next().inspect(|&kind| all.extend(self.$list.iter().map(|it| (kind, it.id()))))
            };
        }
        each_kind!(each);
        all
    }

    /// Equal for entities that are saved alike. None if it is not listed.
    pub fn entity_hash(&self, kind: EntityKind, id: EntityId) -> Option<u64> {
        let mut kinds = (0..).map(EntityKind);
        macro_rules! each {
            ($list:ident, $map:ident) => {
                if kinds.next() == Some(kind) {
                    return Some(hash(&self.$list[find(&self.$list, id).ok()?]));
                }
            };
        }
        each_kind!(each);
        None
    }

    /// Lists one entity as `other` does, which may be not at all.
    pub fn copy_entity(&mut self, other: &Self, kind: EntityKind, id: EntityId) {
        let mut kinds = (0..).map(EntityKind);
        macro_rules! each {
            ($list:ident, $map:ident) => {
                if kinds.next() == Some(kind) {
                    let here = find(&self.$list, id).map_or_else(|at| at..at, |at| at..at + 1);
                    self.$list.splice(here, find(&other.$list, id).ok().map(|at| other.$list[at].clone()));
                }
            };
        }
        each_kind!(each);
    }
}

impl World {
    /// Where an entity is, if its kind has a place. A character's is not turned.
    pub fn entity_pose(&self, kind: EntityKind, id: EntityId) -> Option<DAffine3> {
        match kind {
            EntityKind::CHARACTER => Some(DAffine3::from_translation(self.character(id.cast())?.state().position())),
            EntityKind::PLATFORM => self.platform_pose(id.cast()),
            EntityKind::PROP => Some(self.props.get(id.cast())?.pose()),
            _ => None,
        }
    }

    /// The entities that a character may ride, by their bodies.
    pub fn carriers(&self) -> BTreeMap<BodyId, (EntityKind, EntityId)> {
        let platforms = self.platforms().map(|(id, body, ..)| (body, (EntityKind::PLATFORM, EntityId::of(id))));
        platforms
            .chain(self.props.iter().map(|(id, prop)| (prop.body(), (EntityKind::PROP, EntityId::of(id)))))
            .collect_tree()
    }
}
