//! The props that take part in a step, in groups that move and sleep together.

use std::collections::BTreeMap;

use super::proxies::Visitor;
use super::{PropId, Props};

#[derive(Default)]
pub(super) struct Islands {
    /// In order of id, each with the first prop of its island. A paused one is there only to be run into.
    pub members: Vec<(PropId, PropId)>,
    /// The members that are near each other, in order.
    pub pairs: Vec<[PropId; 2]>,
}

impl Islands {
    pub fn index_of(&self, id: PropId) -> Option<usize> {
        self.members.binary_search_by_key(&id, |member| member.0).ok()
    }
}

impl Props {
    /// Finds the props that are awake, and rouses all that those are near, directly or through a character.
    pub(super) fn islands(&mut self, visitors: &[Visitor]) -> Islands {
        let mut guests = BTreeMap::<_, Vec<_>>::new();
        for (index, visitor) in visitors.iter().enumerate() {
            visitor.props.iter().for_each(|&id| guests.entry(id).or_default().push(index));
        }
        let (mut islands, mut queue, mut is_met) = (Islands::default(), Vec::new(), vec![false; visitors.len()]);
        self.pass += 1;
        for first in self.awake.iter().copied().collect::<Vec<_>>() {
            queue.extend(self.get(first).filter(|prop| prop.form.is_some() && !prop.is_paused).map(|_| first));
            while let Some(id) = queue.pop() {
                let pass = self.pass;
                let Some(prop) = self.all.get_mut(id).filter(|prop| prop.pass != pass) else { continue };
                prop.pass = pass;
                islands.members.push((id, first));
                if prop.is_paused {
                    continue;
                }
                self.rouse(id);
                let Some(prop) = self.get(id) else { continue };
                self.near(&prop.region, |other_id, other| {
                    let is_new = other.pass != pass;
                    if (is_new || other.is_paused) && self.meet(prop, other) {
                        islands.pairs.push([id.min(other_id), id.max(other_id)]);
                        queue.push(other_id);
                    }
                });
                for &index in guests.get(&id).into_iter().flatten() {
                    if !std::mem::replace(&mut is_met[index], true) {
                        queue.extend(&visitors[index].props);
                    }
                }
            }
        }
        islands.members.sort_unstable();
        islands.pairs.sort_unstable();
        islands
    }
}
