//! Values kept in order of an id that is never given out twice.

/// A number that names something within its world.
pub trait Id: Copy + Ord {
    fn new(number: u64) -> Self;
    fn number(self) -> u64;
}

macro_rules! impl_id {
    ($type:ty) => {
        impl $crate::Id for $type {
            fn new(number: u64) -> Self {
                Self(number)
            }

            #[inline]
            fn number(self) -> u64 {
                self.0
            }
        }
    };
}
pub(crate) use impl_id;

impl_id!(crate::CharacterId);

/// A map that is as quick to walk as a vector. Removing leaves a gap, so that removing many takes linear time.
#[derive(Clone, Debug)]
pub struct IdMap<Key, Value> {
    ids: Vec<Key>,
    values: Vec<Option<Value>>,
    gaps: usize,
    /// The ids below this have been given out.
    pub(crate) next: u64,
}

impl<Key, Value> Default for IdMap<Key, Value> {
    fn default() -> Self {
        Self { ids: Vec::new(), values: Vec::new(), gaps: 0, next: 0 }
    }
}

impl<Key: Id, Value> IdMap<Key, Value> {
    pub fn len(&self) -> usize {
        self.ids.len() - self.gaps
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Gives out an id: `earlier` if that is free, or else a new one.
    pub fn take_id(&mut self, earlier: Option<Key>) -> Key {
        if let Some(id) = earlier.filter(|&id| self.get(id).is_none()) {
            return id;
        }
        loop {
            let id = Key::new(self.next);
            self.next = self.next.wrapping_add(1);
            if self.get(id).is_none() {
                return id;
            }
        }
    }

    pub(crate) fn restart(&mut self, even_in_use: bool) {
        if even_in_use || self.is_empty() {
            self.next = 0;
        }
    }

    /// Returns the value that had the id.
    pub fn insert(&mut self, id: Key, value: Value) -> Option<Value> {
        let index = self.ids.binary_search(&id).unwrap_or_else(|index| {
            self.ids.insert(index, id);
            self.values.insert(index, None);
            self.gaps += 1;
            index
        });
        let old = self.values[index].replace(value);
        self.gaps -= usize::from(old.is_none());
        old
    }

    pub fn remove(&mut self, id: Key) -> Option<Value> {
        let index = self.index_of(id)?;
        let value = self.values[index].take();
        self.gaps += 1;
        if self.gaps > self.len() {
            self.close_gaps();
        }
        value
    }

    #[inline]
    pub fn get(&self, id: Key) -> Option<&Value> {
        self.values[self.index_of(id)?].as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, id: Key) -> Option<&mut Value> {
        let index = self.index_of(id)?;
        self.values[index].as_mut()
    }

    /// In order of id.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Key, &Value)> {
        self.ids.iter().zip(&self.values).filter_map(|(&id, value)| Some((id, value.as_ref()?)))
    }

    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Key, &mut Value)> {
        self.ids.iter().zip(&mut self.values).filter_map(|(&id, value)| Some((id, value.as_mut()?)))
    }

    /// After this, and until a removal, the indices are those below [`len`](Self::len).
    #[inline]
    pub(crate) fn close_gaps(&mut self) {
        if std::mem::take(&mut self.gaps) > 0 {
            let mut values = self.values.iter();
            self.ids.retain(|_| values.next().is_some_and(Option::is_some));
            self.values.retain(Option::is_some);
        }
    }

    #[inline]
    pub(crate) fn index_of(&self, id: Key) -> Option<usize> {
        // Ids are usually consecutive.
        let guess = id.number().wrapping_sub(self.ids.first()?.number()) as usize;
        let index = if self.ids.get(guess) == Some(&id) { guess } else { self.ids.binary_search(&id).ok()? };
        self.values[index].is_some().then_some(index)
    }

    #[inline]
    pub(crate) fn at(&self, index: usize) -> (Key, &Value) {
        (self.ids[index], self.values[index].as_ref().expect("the index is not a gap's"))
    }

    #[inline]
    pub(crate) fn at_mut(&mut self, index: usize) -> (Key, &mut Value) {
        (self.ids[index], self.values[index].as_mut().expect("the index is not a gap's"))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;
    use crate::CharacterId;

    #[test]
    fn it_agrees_with_a_sorted_map_and_gives_no_id_twice() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut map, mut model, mut given) = (IdMap::default(), BTreeMap::new(), BTreeSet::new());
        for turn in 0..3000 {
            let any = CharacterId(random.u64(..=map.next + 3));
            match random.u8(..8) {
                0 => assert_eq!(map.insert(any, turn), model.insert(any, turn)),
                1 => {
                    let id = map.take_id(None);
                    assert!(given.insert(id));
                    assert_eq!((map.insert(id, turn), model.insert(id, turn)), (None, None));
                }
                _ => assert_eq!(map.remove(any), model.remove(&any)),
            }
            assert!(map.iter().eq(model.iter().map(|(&id, value)| (id, value))) && map.len() == model.len());
            assert_eq!(map.get(any), model.get(&any));
        }
    }
}
