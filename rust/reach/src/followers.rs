//! Steers the characters that follow routes.

use std::any::Any;
use std::sync::Arc;

use foothold_sim::{Character, CharacterId, Controller, Event, StepInput, Surroundings, World};

use crate::follower::{Follower, Order};
use crate::{Live, Map, Route};

/// How many maps that nobody follows are kept, for a rewind or a loaded state to find.
const SPARE_MAPS: usize = 4;

impl Controller for Follower {
    fn to_bytes(&self) -> Vec<u8> {
        Follower::to_bytes(self)
    }

    fn duplicate(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }
}

/// Takes a character's route out of it. A loaded state leaves one as bytes.
fn take_follower(character: &mut Character) -> Option<Box<Follower>> {
    match (character.take_controller()? as Box<dyn Any>).downcast() {
        Ok(follower) => Some(follower),
        Err(other) => Follower::from_bytes(other.downcast_ref::<Vec<u8>>()?).ok().map(Box::new),
    }
}

/// The maps that one world's routes are on. How far along its route a character is, is its [`Controller`], so that
/// it is saved and rewinds; setting that to none ends the route.
#[derive(Clone, Debug, Default)]
pub struct Followers {
    /// The newest first.
    maps: Vec<Arc<Map>>,
    /// Kept for its capacity.
    due: Vec<CharacterId>,
}

impl Followers {
    /// Has [`steer`](Self::steer) take a character along `route`, from wherever it is.
    pub fn follow_route(&mut self, world: &mut World, id: CharacterId, route: &Route) {
        if let Some(character) = world.character_mut(id) {
            let follower = Follower::new(route, take_follower(character).as_deref());
            character.set_controller(Some(Box::new(follower)));
            self.offer_map(world, route.map());
        }
    }

    /// Makes `map` known, so that the routes in a loaded state can go on.
    pub fn offer_map(&mut self, world: &World, map: &Arc<Map>) {
        if self.maps.first().is_none_or(|newest| newest.id() != map.id()) {
            self.maps.retain(|other| other.id() != map.id());
            self.maps.insert(0, map.clone());
            // A route that is still bytes may be on any of them.
            let uses =
                |it: &dyn Controller, map| (it as &dyn Any).downcast_ref().is_none_or(|it: &Follower| it.map == map);
            let is_used = |map| world.characters().filter_map(|(_, it)| it.controller()).any(|it| uses(it, map));
            let mut ages = 0..;
            self.maps.retain(|map| ages.next() < Some(SPARE_MAPS) || is_used(map.id()));
        }
    }

    /// Whether any character has a route.
    pub fn are_any(world: &World) -> bool {
        world.characters().any(|(_, character)| character.controller().is_some())
    }

    /// Sets the input of each character that follows a route. Call it before each step, which then reports
    /// [`Event::RouteFinished`] and [`Event::RouteFailed`].
    pub fn steer(&mut self, live: &mut Live) {
        let Some(seconds) = Surroundings::usable(live.seconds) else { return };
        live.seconds = seconds;
        let following = live.world.characters().filter(|(_, character)| character.controller().is_some());
        self.due.extend(following.map(|(id, _)| id).filter(|&id| !live.world.is_paused(id)));
        for id in self.due.drain(..) {
            let mut follower = live.world.character_mut(id).and_then(take_follower);
            let order = follower.as_mut().and_then(|follower| {
                let map = self.maps.iter().find(|map| map.id() == follower.map)?;
                Some(follower.order(map, live, id))
            });
            let (input, ending) = match order {
                Some(Order::Steer(input)) => (input, None),
                Some(Order::Finish) => (StepInput::default(), Some(Event::RouteFinished)),
                Some(Order::GiveUp) | None => (StepInput::default(), Some(Event::RouteFailed)),
            };
            let Some(character) = live.world.character_mut(id) else { continue };
            character.input = StepInput { buttons: character.input.buttons, ..input };
            match ending {
                Some(event) => character.report(event),
                None => character.set_controller(follower.map(|follower| follower as Box<dyn Controller>)),
            }
        }
    }
}
