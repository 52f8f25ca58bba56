//! Shares a fixed number of checks a step among any number of things that seldom change.

use std::collections::BTreeMap;
use std::ops::Bound;

use godot::prelude::InstanceId;

/// For how many rounds one that has changed is checked in every round.
const WATCHED_ROUNDS: u64 = 1200;

#[derive(Default)]
pub(super) struct Rota {
    round: u64,
    /// The last one that had its turn.
    cursor: Option<InstanceId>,
    /// Those that are checked in every round, each with the last such round.
    watched: BTreeMap<InstanceId, u64>,
}

impl Rota {
    /// Has it checked in every round for a while.
    pub fn watch(&mut self, id: InstanceId) {
        let until = self.watched.entry(id).or_default();
        *until = (*until).max(self.round + WATCHED_ROUNDS);
    }

    pub fn watch_always(&mut self, id: InstanceId) {
        self.watched.insert(id, u64::MAX);
    }

    pub fn forget(&mut self, id: InstanceId) {
        self.watched.remove(&id);
    }

    /// Adds to `due` those that are watched, and the next `turns` of `all`.
    pub fn next_round<T>(&mut self, all: &BTreeMap<InstanceId, T>, turns: usize, due: &mut Vec<InstanceId>) {
        self.round += 1;
        self.watched.retain(|_, until| *until >= self.round);
        due.extend(self.watched.keys());
        let after = all.range((self.cursor.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded));
        for (&id, _) in after.chain(all).take(turns.min(all.len())) {
            self.cursor = Some(id);
            due.push(id);
        }
    }
}
