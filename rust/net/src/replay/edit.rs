//! What a game spawns and despawns between steps. To a replay that is an input, since no step does it again.

use foothold_sim::format::{Capped, decode, encode};
use foothold_sim::{Change, EntityId, MAX_SPAWNED, Roster, Snapshot, Stepper, World};

/// The most changes between two steps: enough to replace every spawn, and as much again of the level.
const MAX_CHANGES: usize = 4 * MAX_SPAWNED;

/// Follows who exists through a recording.
#[derive(Clone, Debug)]
pub(super) struct EditLog {
    /// As the last step left them. The ids are unknown after a rewind.
    roster: Roster,
    ids: Option<Vec<EntityId>>,
    /// What undoes each tick that changed the roster.
    undo: Vec<(u32, Vec<Change>)>,
}

/// There were more changes than a replay can hold.
pub(super) struct TooMany;

impl EditLog {
    pub fn new(world: &World) -> Self {
        Self { roster: world.roster.clone(), ids: Some(world.entity_ids()), undo: Vec::new() }
    }

    /// The changes since the last step and the state of what they added, in bytes, if there have been any.
    pub fn before_step(&self, world: &World) -> Result<Option<Vec<u8>>, TooMany> {
        let changes = if self.roster == world.roster { Vec::new() } else { self.roster.changes_to(&world.roster) };
        if changes.is_empty() || changes.len() > MAX_CHANGES {
            return changes.is_empty().then_some(None).ok_or(TooMany);
        }
        let (mut state, mut added) = (world.snapshot(), Snapshot::default());
        state.retain(|id| self.ids.as_ref().is_none_or(|ids| ids.binary_search(&id).is_err()));
        added.merge(&state);
        Ok(Some(encode(&(changes, added))))
    }

    pub fn after_step(&mut self, world: &World, tick: u32) {
        if self.roster != world.roster {
            self.undo.push((tick, world.roster.changes_to(&self.roster)));
            self.roster.clone_from(&world.roster);
        }
        self.ids = Some(world.entity_ids());
    }

    pub fn cut_to(&mut self, ticks: u32) {
        while let Some((_, undo)) = self.undo.pop_if(|undo| undo.0 > ticks) {
            self.roster.apply(&undo);
        }
        self.ids = None;
    }
}

/// Makes those exist that did in `roster`, as changed by `edit`. So whatever the game has spawned or despawned since the
/// last step counts only if it did the same as it was recorded. Returns none if the edit is unusable.
pub(super) fn apply(stepper: &mut impl Stepper, roster: &Roster, edit: Option<&[u8]>) -> Option<()> {
    if edit.is_none() && stepper.with_world(|world| world.roster == *roster) {
        return Some(());
    }
    let mut state = Snapshot { roster: Roster { levels: Vec::new(), ..roster.clone() }, ..stepper.snapshot() };
    if let Some(edit) = edit {
        let (Capped(changes), added) = decode::<(Capped<Change, MAX_CHANGES>, Snapshot)>(edit).ok()?;
        (changes.iter().filter(|change| matches!(change, Change::Spawn(_))).count() <= MAX_SPAWNED).then_some(())?;
        state.roster.apply(&changes);
        state.merge(&added);
    }
    stepper.restore(&state).ok()
}
