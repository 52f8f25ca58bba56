//! Where a world's props and its characters meet.

use glam::DVec3;

use super::World;
use crate::level::order::sort_by_key;
use crate::{BadVector, CharacterId, Event, PropId};

impl World {
    /// Makes the level and the characters agree with the game's changes to props. A step and a move's query do this first.
    #[inline]
    pub fn settle_props(&mut self) {
        if self.props.is_in_use() {
            self.props.settle(&mut self.level);
            self.link_holders();
        }
    }

    /// [`Prop::hold`](crate::Prop::hold), if the world has both.
    pub fn hold_prop(&mut self, prop: PropId, holder: CharacterId, offset: DVec3) -> Result<(), BadVector> {
        let both = self.props.get_mut(prop).zip(self.slots.get(holder));
        both.map_or(Ok(()), |(prop, slot)| prop.hold((holder, &slot.character), offset))
    }

    /// Has each character pass through what it holds.
    fn link_holders(&mut self) {
        let mut holds: Vec<_> = self.props.holds().collect();
        sort_by_key(&mut holds, |hold| hold.0);
        for id in std::mem::take(&mut self.holders) {
            let has_let_go = holds.binary_search_by_key(&id, |hold| hold.0).is_err();
            self.slots.get_mut(id).filter(|_| has_let_go).into_iter().for_each(|slot| slot.character.set_held(&[]));
        }
        for group in holds.chunk_by(|a, b| a.0 == b.0) {
            let bodies: Vec<_> = group.iter().map(|hold| hold.1).collect();
            self.slots.get_mut(group[0].0).into_iter().for_each(|slot| slot.character.set_held(&bodies));
            self.holders.push(group[0].0);
        }
    }

    pub(super) fn advance_props(&mut self, seconds: f64) {
        self.settle_props();
        let characters = self.slots.iter().map(|(id, slot)| (id, &slot.character, slot.paused));
        let holder = |id| Some(&self.slots.get(id)?.character);
        let blows = self.props.advance(&mut self.level, &self.rules, seconds, characters, holder);
        self.link_holders();
        self.slots.iter_mut().filter(|(_, slot)| !slot.paused).for_each(|(_, slot)| slot.character.proxy = None);
        for (id, knock, proxy) in blows {
            let Some(slot) = self.slots.get_mut(id) else { continue };
            slot.character.proxy = Some(proxy.into());
            if knock != DVec3::ZERO {
                slot.character.take_knock(knock);
            }
        }
    }

    /// A landing on a prop, or on one who stands on it, is a blow to it in the next step.
    pub(super) fn note_landings(&mut self) {
        for character in self.slots.iter_mut().map(|(_, slot)| &mut slot.character) {
            let speed =
                |event: &Event| if let Event::Landed { impact_speed } = event { Some(*impact_speed) } else { None };
            if let Some(speed) = character.events().iter().find_map(speed)
                && (character.stands_on().is_some()
                    || character.floor_body().is_some_and(|it| self.props.id_of(it).is_some()))
            {
                character.proxy.get_or_insert_default().impact_speed = Some(speed);
            }
        }
    }
}
