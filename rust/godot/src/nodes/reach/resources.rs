//! A bake and a route, as scripts hold them.

use std::sync::Arc;

use foothold_reach::{Map, Route};
use godot::prelude::*;

use crate::bindings::checked;
use crate::bindings::convert::ToEngine;
use crate::nodes::character::PlatformerCharacter;

/// What a [PlatformerReach] has baked.
///
/// It is saved with the scene, or as a file of its own. It has a format version and a checksum; one that is damaged
/// or from a later release is refused with a message, and has to be baked again.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct PlatformerReachData {
    /// The bake in its saved form. Empty means that there is none.
    #[var(get, set, usage_flags = [STORAGE])]
    bytes: PhantomVar<PackedByteArray>,
    map: Option<Arc<Map>>,
    /// Kept, so that saving a scene loses nothing that another release could read.
    refused: PackedByteArray,
    base: Base<Resource>,
}

#[godot_api]
impl PlatformerReachData {
    #[func]
    fn get_bytes(&self) -> PackedByteArray {
        self.map.as_ref().map_or_else(|| self.refused.clone(), |map| map.to_bytes().into())
    }

    #[func]
    fn set_bytes(&mut self, bytes: PackedByteArray) {
        let map = (!bytes.is_empty()).then(|| Map::from_bytes(bytes.as_slice()));
        let map = map.transpose().map_err(|error| format!("the bake was not loaded: {error}. Bake it again"));
        self.map = checked::report::<Self, _>(map).flatten().map(Arc::new);
        self.refused = if self.map.is_none() { bytes } else { PackedByteArray::new() };
    }

    /// How many places to stand it holds.
    #[func]
    fn get_spot_count(&self) -> i64 {
        self.map.as_ref().map_or(0, |map| map.spots().len() as i64)
    }

    /// How many jumps, falls, drops, ladders, springs, links and ways on or off a platform it holds.
    #[func]
    fn get_leap_count(&self) -> i64 {
        self.map.as_ref().map_or(0, |map| map.leaps().len() as i64)
    }
}

impl PlatformerReachData {
    pub(super) fn map(&self) -> Option<Arc<Map>> {
        self.map.clone()
    }

    pub(super) fn set_map(&mut self, map: Map) {
        (self.map, self.refused) = (Some(Arc::new(map)), PackedByteArray::new());
    }
}

/// A way from one point to another, from [method PlatformerReach.get_route].
///
/// Give it to [method PlatformerCharacter.follow_route]. Any number of characters may follow the same one.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct PlatformerRoute {
    pub(super) route: Route,
}

#[godot_api]
impl PlatformerRoute {
    /// The global positions that the feet go through, arcs included. A character that follows it cuts its corners.
    #[func]
    fn get_points(&self) -> PackedVector3Array {
        self.route.points().into_iter().map(ToEngine::to_engine).collect()
    }

    /// The length of [method get_points] in metres.
    #[func]
    fn get_length(&self) -> f64 {
        self.route.points().windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }

    /// How many jumps, falls, drops, ladders, springs, links and ways on or off a platform it takes.
    #[func]
    fn get_leap_count(&self) -> i64 {
        self.route.leaps().count() as i64
    }

    /// How many seconds its hardest jump leaves to press the button in. 0.25 means that or more.
    #[func]
    fn get_room_seconds(&self) -> f64 {
        self.route.room()
    }
}

#[godot_api(secondary)]
impl PlatformerCharacter {
    /// Runs, jumps and uses its ready moves to get to the end of `route` from wherever it is, then fires [signal route_finished]. It plans
    /// again when it is knocked off or blocked, and fires [signal route_failed] if no way is left. Until then the route
    /// works its controls. A new route replaces the old one, and neither signal fires for that.
    #[func]
    fn follow_route(&self, route: Option<Gd<PlatformerRoute>>) {
        let place = self.simulation().ok_or("follow_route() needs the character to be in a running game's tree");
        let route = route.ok_or("follow_route() was given null, which is what get_route() returns if there is no way");
        if let Some(((simulation, id), route)) = checked::report::<Self, _>(place.and_then(|it| Ok((it, route?)))) {
            let route = route.bind();
            simulation.with(|parts, world| parts.followers.follow_route(world, id, &route.route));
        }
    }

    /// Ends its route, if it has one, and lets go of its controls. No signal fires.
    #[func]
    fn stop_route(&self) {
        self.write(|character| character.set_controller(None));
    }

    /// Whether a route is working its controls.
    #[func]
    fn is_following_route(&self) -> bool {
        self.read(|character| character.controller().is_some())
    }
}
