//! Where a follower is, next to the game's own links on its route.

use glam::DVec3;

use super::{Context, Follower, rehearsal};
use crate::Map;
use crate::link_driver::{LinkDriver, Phase};

/// How near to a link's entrance, in metres, the game may take hold of a character.
const LINK_RADIUS: f64 = 3.0;

impl Follower {
    /// Whether it was walking, with its feet `at` the entrance of a link on its route.
    pub(super) fn is_at_link(&self, context: &Context, at: DVec3) -> bool {
        let exists = |pair: &&[u32]| pair.iter().all(|&spot| (spot as usize) < context.map.spots().len());
        let pairs = self.spots.windows(2).skip(self.stop.saturating_sub(1)).take(rehearsal::MAX_STOPS).filter(exists);
        self.driver.is_some_and(|driver| driver.phase == Phase::Walk)
            && (pairs.filter_map(|pair| context.map.leap(pair[0], pair[1])?.link))
                .any(|entrance| context.position(entrance).distance(at) <= LINK_RADIUS)
    }

    /// The two spots of the link whose entrance `driver` is making for, if it is.
    pub(super) fn link_ahead(&self, map: &Map, driver: &LinkDriver) -> Option<[u32; 2]> {
        let [from, to] = [*self.spots.get(self.stop.checked_sub(1)?)?, *self.spots.get(self.stop)?];
        let exists = (from as usize) < map.spots().len();
        (exists && map.leap(from, to)?.link == Some(driver.target)).then_some([from, to])
    }
}
