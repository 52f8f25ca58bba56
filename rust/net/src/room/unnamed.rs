//! Entities that have no name, and are told apart only by the order in which they came.

use std::collections::BTreeSet;

use foothold_sim::level::order::CollectTree;
use foothold_sim::{EntityId, World};

use super::state::Key;

/// Those that a level had when the room began in it. Every machine builds a level alike, but what is added later may
/// come in another order on each, so it is never matched.
#[derive(Clone, Debug, Default)]
pub(super) struct Unnamed(BTreeSet<EntityId>);

impl Unnamed {
    pub fn of(world: &World) -> Self {
        let gone = world.roster.gone.iter().map(|gone| gone.id);
        Self(world.entity_ids().into_iter().chain(gone).filter(|id| id.goes_by_order()).collect_tree())
    }

    /// Whether `key` may mean another entity on another machine.
    pub fn doubts(&self, key: Key) -> bool {
        key.entity().is_some_and(|id| id.goes_by_order() && !self.0.contains(&id))
    }
}
