//! The characters that follow routes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::World;
use crate::level::Level;
use crate::reach::{Follower, Live, Map, Order, Route};
use crate::{Aabb, CharacterId, Event, StepInput, Surroundings};

/// How many maps that nobody follows are kept, for a rewind or a loaded state to find.
const SPARE_MAPS: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Followers {
    pub by_id: BTreeMap<CharacterId, Follower>,
    /// The newest first.
    maps: Vec<Arc<Map>>,
    /// What the next step is to report.
    endings: Vec<(CharacterId, Event)>,
}

impl World {
    /// Has [`steer_followers`](Self::steer_followers) take a character along `route`, from wherever it is.
    pub fn follow_route(&mut self, id: CharacterId, route: &Route) {
        if self.character(id).is_some() {
            let follower = Follower::new(route, self.followers.by_id.get(&id));
            self.followers.by_id.insert(id, follower);
            self.offer_map(route.map());
        }
    }

    /// Ends a character's route, if it has one, and lets go of its controls.
    pub fn stop_route(&mut self, id: CharacterId) {
        if self.followers.by_id.remove(&id).is_some() {
            self.take_controls(id, StepInput::default());
        }
    }

    pub fn is_following_route(&self, id: CharacterId) -> bool {
        self.followers.by_id.contains_key(&id)
    }

    /// Makes `map` known, so that the routes in a loaded state can go on.
    pub fn offer_map(&mut self, map: &Arc<Map>) {
        let Followers { by_id, maps, .. } = &mut self.followers;
        if maps.first().is_none_or(|newest| newest.id() != map.id()) {
            maps.retain(|other| other.id() != map.id());
            maps.insert(0, map.clone());
            let mut ages = 0..;
            maps.retain(|map| {
                ages.next() < Some(SPARE_MAPS) || by_id.values().any(|follower| follower.map == map.id())
            });
        }
    }

    /// Sets the input of each character that follows a route. Call it before each [`step`](Self::step), which then
    /// reports [`Event::RouteFinished`] and [`Event::RouteFailed`]. See [`Live`] for `refresh`.
    pub fn steer_followers(&mut self, seconds: f64, refresh: &mut dyn FnMut(&mut Level, &Aabb)) {
        let Some(seconds) = Surroundings::usable(seconds).filter(|_| self.has_followers()) else { return };
        let Followers { mut by_id, maps, mut endings } = std::mem::take(&mut self.followers);
        by_id.retain(|&id, follower| {
            if self.index_of(id).is_some_and(|index| self.slots[index].paused) {
                return true;
            }
            let map = maps.iter().find(|map| map.id() == follower.map);
            let order = map.map(|map| follower.order(map, &mut Live { world: self, seconds, refresh }, id));
            let (input, ending) = match order {
                Some(Order::Steer(input)) => (input, None),
                Some(Order::Finish) => (StepInput::default(), Some(Event::RouteFinished)),
                Some(Order::GiveUp) | None => (StepInput::default(), Some(Event::RouteFailed)),
            };
            self.take_controls(id, input);
            endings.extend(ending.map(|event| (id, event)));
            ending.is_none()
        });
        self.followers = Followers { by_id, maps, endings };
    }

    pub fn has_followers(&self) -> bool {
        !self.followers.by_id.is_empty()
    }

    fn take_controls(&mut self, id: CharacterId, input: StepInput) {
        if let Some(character) = self.character_mut(id) {
            character.input = StepInput { buttons: character.input.buttons, ..input };
        }
    }

    /// Replaces every route with those of a state.
    pub(super) fn resume_routes(&mut self, saved: &[(CharacterId, Follower)]) {
        while let Some((&id, _)) = self.followers.by_id.first_key_value() {
            self.stop_route(id);
        }
        self.followers.by_id.extend(saved.iter().cloned());
        self.followers.endings.clear();
    }

    pub(super) fn report_routes(&mut self) {
        while let Some((id, event)) = self.followers.endings.pop() {
            if let Some(character) = self.character_mut(id) {
                character.report(event);
            }
        }
    }
}
