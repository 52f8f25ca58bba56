//! Values kept in order of id.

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
impl_id!(crate::level::BodyId);
impl_id!(crate::level::ZoneId);

/// A map that is as quick to walk as a vector. Values may be large, so adding and removing move none: they are put in
/// order, and the gaps closed, once before the next step.
#[derive(Clone, Debug)]
pub struct IdMap<Key, Value> {
    ids: Vec<Key>,
    values: Vec<Option<Value>>,
    gaps: usize,
    /// The indices in order of id, or none if they are in that order already.
    order: Vec<u32>,
    /// A hash table of indices, with linear probing. Its length is a power of two, and at most half of it is used.
    table: Vec<u32>,
    /// The ids below this have been given out.
    pub(crate) next: u64,
}

const VACANT: u32 = u32::MAX;

impl<Key, Value> Default for IdMap<Key, Value> {
    fn default() -> Self {
        Self { ids: Vec::new(), values: Vec::new(), gaps: 0, order: Vec::new(), table: Vec::new(), next: 0 }
    }
}

impl<Key: Id, Value> IdMap<Key, Value> {
    pub fn len(&self) -> usize {
        self.ids.len() - self.gaps
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Gives out an id: `wanted` if that is free, or else a new one.
    pub fn take_id(&mut self, wanted: Option<Key>) -> Key {
        if let Some(id) = wanted.filter(|&id| self.get(id).is_none()) {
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

    /// Returns the value that had the id.
    pub fn insert(&mut self, id: Key, value: Value) -> Option<Value> {
        let index = self.find(id).unwrap_or_else(|| self.push_gap(id));
        let old = self.values[index].replace(value);
        self.gaps -= usize::from(old.is_none());
        old
    }

    fn push_gap(&mut self, id: Key) -> usize {
        let index = self.ids.len();
        if self.order.is_empty() && self.ids.last() > Some(&id) {
            self.order.extend(0..index as u32);
        }
        if !self.order.is_empty() {
            let place = self.order.partition_point(|&other| self.ids[other as usize] < id);
            self.order.insert(place, index as u32);
        }
        self.ids.push(id);
        self.values.push(None);
        self.gaps += 1;
        if self.ids.len() * 2 > self.table.len() {
            self.fill_table()
        } else {
            self.add_to_table(index)
        }
        index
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
        self.values[self.find(id)?].as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, id: Key) -> Option<&mut Value> {
        let index = self.find(id)?;
        self.values[index].as_mut()
    }

    /// In order of id.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Key, &Value)> {
        let indices = (0..self.ids.len()).map(|place| self.order.get(place).map_or(place, |&index| index as usize));
        indices.filter_map(|index| Some((self.ids[index], self.values[index].as_ref()?)))
    }

    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Key, &mut Value)> {
        if !self.order.is_empty() {
            self.tidy();
        }
        self.ids.iter().zip(&mut self.values).filter_map(|(&id, value)| Some((id, value.as_mut()?)))
    }

    /// After this, and until something is added or removed, the indices are those below [`len`](Self::len), in order of id.
    #[inline]
    pub(crate) fn close_gaps(&mut self) {
        if self.gaps > 0 || !self.order.is_empty() {
            self.tidy();
        }
    }

    #[cold]
    fn tidy(&mut self) {
        // Follows each cycle of the permutation, and marks the places that it has filled.
        for start in 0..self.order.len() {
            let mut place = start;
            loop {
                let from = std::mem::replace(&mut self.order[place], place as u32) as usize;
                if from == start || from == place {
                    break;
                }
                self.ids.swap(place, from);
                self.values.swap(place, from);
                place = from;
            }
        }
        self.order.clear();
        if std::mem::take(&mut self.gaps) > 0 {
            let mut values = self.values.iter();
            self.ids.retain(|_| values.next().is_some_and(Option::is_some));
            self.values.retain(Option::is_some);
        }
        self.fill_table();
    }

    fn fill_table(&mut self) {
        self.table.clear();
        self.table.resize((self.ids.len() * 3).next_power_of_two(), VACANT);
        (0..self.ids.len()).for_each(|index| self.add_to_table(index));
    }

    fn add_to_table(&mut self, index: usize) {
        let (mut bucket, mask) = (first_bucket(self.ids[index]), self.table.len() - 1);
        while self.table[bucket & mask] != VACANT {
            bucket = bucket.wrapping_add(1);
        }
        self.table[bucket & mask] = index as u32;
    }

    /// The index of a value, or of the gap that it left.
    #[inline]
    fn find(&self, id: Key) -> Option<usize> {
        let (mut bucket, mask) = (first_bucket(id), self.table.len().wrapping_sub(1));
        loop {
            let index = *self.table.get(bucket & mask)? as usize;
            if *self.ids.get(index)? == id {
                return Some(index);
            }
            bucket = bucket.wrapping_add(1);
        }
    }

    #[inline]
    pub(crate) fn index_of(&self, id: Key) -> Option<usize> {
        self.find(id).filter(|&index| self.values[index].is_some())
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

/// Fibonacci hashing, which spreads consecutive ids too.
#[inline]
fn first_bucket(id: impl Id) -> usize {
    (id.number().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize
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
                1 => {
                    let id = map.take_id(None);
                    assert!(given.insert(id));
                    assert_eq!((map.insert(id, turn), model.insert(id, turn)), (None, None));
                }
                2 => assert!(map.iter_mut().map(|(id, value)| (id, &*value)).eq(model.iter().map(|it| (*it.0, it.1)))),
                0 | 3 | 4 => assert_eq!(map.insert(any, turn), model.insert(any, turn)),
                _ => assert_eq!(map.remove(any), model.remove(&any)),
            }
            assert!(map.iter().eq(model.iter().map(|(&id, value)| (id, value))) && map.len() == model.len());
            assert_eq!(map.get(any), model.get(&any));
        }
    }
}
