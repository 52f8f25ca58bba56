//! Version 1 states and replays know things by number: the lowest that was free as each was added.

use std::collections::{BTreeMap, BTreeSet};

use super::{EntityId, Snapshot, StateError, World};
use crate::{CharacterId, Id, ScriptedJumpId};

/// The numbers of one kind of thing.
#[derive(Clone, Debug, Default)]
pub(super) struct Numbers {
    of_id: BTreeMap<EntityId, u64>,
    ids: BTreeMap<u64, EntityId>,
    /// The free numbers below `next`.
    free: BTreeSet<u64>,
    next: u64,
}

impl Numbers {
    /// An id that the game has chosen is its own number.
    pub fn add(&mut self, id: impl Id) {
        let id = EntityId::of(id);
        if self.of_id.contains_key(&id) {
            return;
        }
        let mut number = Some(id.0).filter(|number| !id.is_hashed() && !self.ids.contains_key(number));
        number = number.or(self.free.first().copied());
        let number = number.unwrap_or_else(|| {
            self.next = (self.next..).find(|number| !self.ids.contains_key(number)).unwrap_or(0) + 1;
            self.next - 1
        });
        self.free.remove(&number);
        self.of_id.insert(id, number);
        self.ids.insert(number, id);
    }

    pub fn remove(&mut self, id: impl Id) {
        if let Some(number) = self.of_id.remove(&EntityId::of(id)) {
            self.ids.remove(&number);
            self.free.extend(Some(number).filter(|&number| number < self.next));
        }
    }

    fn id<Kind: Id>(&self, number: Kind) -> Option<Kind> {
        self.ids.get(&number.number()).map(|id| id.cast())
    }

    fn number<Kind: Id>(&self, id: Kind) -> Kind {
        self.of_id.get(&EntityId::of(id)).map_or(id, |&number| Kind::new(number))
    }

    /// A number says nothing of who had it, so the world must have just these.
    fn to_ids<'a, Kind: Id + 'a>(
        &self,
        what: &'static str,
        numbers: impl ExactSizeIterator<Item = &'a mut Kind>,
    ) -> Result<(), StateError> {
        let foreign = StateError::Foreign { what, saved: numbers.len(), present: self.ids.len() };
        let mut own = self.ids.iter();
        for number in numbers {
            *number = own.next().filter(|own| *own.0 == number.number()).ok_or(foreign)?.1.cast();
        }
        own.next().map_or(Ok(()), |_| Err(foreign))
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Numbering {
    pub characters: Numbers,
    pub platforms: Numbers,
    pub scripted_jumps: Numbers,
}

impl World {
    /// The character that version 1 knows by this number.
    pub fn numbered_character(&self, number: CharacterId) -> Option<CharacterId> {
        self.numbering.characters.id(number)
    }

    pub fn numbered_scripted_jump(&self, number: ScriptedJumpId) -> Option<ScriptedJumpId> {
        self.numbering.scripted_jumps.id(number)
    }

    /// A version 1 state with this world's ids, and who exists left as it is.
    pub(super) fn with_ids(&self, numbered: &Snapshot) -> Result<Snapshot, StateError> {
        let mut state = Snapshot { is_numbered: false, roster: self.roster.clone(), ..numbered.clone() };
        let Numbering { characters, platforms, scripted_jumps } = &self.numbering;
        characters.to_ids("characters", state.characters.iter_mut().map(|it| &mut it.id))?;
        platforms.to_ids("path platforms", state.platforms.iter_mut().map(|it| &mut it.id))?;
        scripted_jumps.to_ids("scripted jumps", state.scripted_jumps.iter_mut().map(|it| &mut it.0))?;
        state.sort();
        Ok(state)
    }

    /// The way back, for version 1's hash.
    pub(super) fn with_numbers(&self, mut state: Snapshot) -> Snapshot {
        state.characters.iter_mut().for_each(|it| it.id = self.numbering.characters.number(it.id));
        state.platforms.iter_mut().for_each(|it| it.id = self.numbering.platforms.number(it.id));
        state.scripted_jumps.iter_mut().for_each(|it| it.0 = self.numbering.scripted_jumps.number(it.0));
        state.sort();
        state
    }

    /// The characters' indices in the order in which version 1 stepped them.
    pub(super) fn numbered_order(&self) -> Vec<usize> {
        self.numbering.characters.ids.values().filter_map(|id| self.index_of(id.cast())).collect()
    }
}
