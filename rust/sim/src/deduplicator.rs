//! Remembers which events have been announced, so that a re-simulated tick announces none twice.

use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant};

use crate::{CharacterId, Event, ScriptedJumpId};

/// How many events are remembered. A tick older than all of them announces nothing again.
const MAX_ENTRIES: usize = 1 << 14;

/// What an event happened to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Character(CharacterId),
    ScriptedJump(ScriptedJumpId),
}

#[derive(Clone, Debug, Default)]
pub struct EventDeduplicator {
    /// In order of tick and subject.
    entries: VecDeque<((u64, Subject), Discriminant<Event>)>,
    /// Ticks up to this one have been forgotten.
    forgotten: u64,
    latest: u64,
    /// Nothing in the step under way is told.
    quiet: bool,
}

impl EventDeduplicator {
    /// Notes that `tick` is being simulated, and returns whether it has been before. A `quiet` one counts as if it had.
    pub fn begin(&mut self, tick: u64, quiet: bool) -> bool {
        let repeated = quiet || tick <= self.latest;
        (self.latest, self.quiet) = (self.latest.max(tick), quiet);
        repeated
    }

    /// Whether an event of this kind is new for this subject and tick. From now on it is not.
    pub fn insert(&mut self, tick: u64, subject: Subject, event: &Event) -> bool {
        let entry = ((tick, subject), discriminant(event));
        let is_last = self.entries.back().is_none_or(|last| last.0 < entry.0);
        let start = if is_last { self.entries.len() } else { self.entries.partition_point(|other| other.0 < entry.0) };
        let mut same_step = self.entries.range(start..).take_while(|other| other.0 == entry.0);
        if self.quiet || tick <= self.forgotten || same_step.any(|other| *other == entry) {
            return false;
        }
        self.entries.insert(start, entry);
        if self.entries.len() >= MAX_ENTRIES
            && let Some(((oldest, _), _)) = self.entries.pop_front()
        {
            // The tick under way may have more to announce.
            self.forgotten = oldest.min(tick - 1);
        }
        true
    }

    /// Makes every tick after `tick` new again.
    pub fn forget_after(&mut self, tick: u64) {
        if self.latest > tick {
            self.entries.truncate(self.entries.partition_point(|((at, _), _)| *at <= tick));
            (self.latest, self.forgotten) = (tick, self.forgotten.min(tick));
        }
    }
}
