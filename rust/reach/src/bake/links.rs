//! Joins the game's own links to the spots at their ends.

use crate::layout::Link;
use crate::link_driver::Maneuver;
use crate::search::AMPLE_ROOM;
use crate::{Leap, Live, Map, Survey};

/// What a link costs a route besides the distance that it covers, in metres of walking.
const LINK_COST: f64 = 1.0;

/// A leap for each link that has a floor at both ends. `map` holds everything else.
pub(super) fn find(survey: &Survey, map: &Map) -> Vec<Leap> {
    if survey.links.is_empty() {
        return Vec::new();
    }
    let (mut world, character) = (survey.world.clone(), &survey.character);
    let live = &mut Live { world: &mut world, seconds: survey.seconds, refresh: &mut |_, _| {} };
    let leap = |&Link { start, end }: &Link| {
        let (_, entrance) = map.floor_at(live, character, start, character.capsule().height)?;
        let from = *map.exits(live, character, entrance).first()?;
        let to = *map.start_at(live, character, end)?.1.first()?;
        // The search's estimate is a straight line, and misses a link that costs less than that.
        let (cost, trail) = (LINK_COST + start.distance(end), vec![start.as_vec3(), end.as_vec3()]);
        Some(Leap { from, to, maneuver: Maneuver::WALK, room: AMPLE_ROOM, cost, trail, link: Some(entrance) })
    };
    survey.links.iter().filter_map(leap).collect()
}
