//! A way onto a spring, a ladder or an updraft, and the ways on from it.

use glam::DVec3;

use crate::link_driver::{Gait, Lift, Maneuver, Walls, Waypoint};
use crate::search::{Effort, styles};
use foothold_sim::Character;
use foothold_sim::level::order::sort_by_key;

/// How far over its target, in metres, a character leaves a ladder for it.
const LADDER_EXIT: f64 = 0.3;

/// A maneuver from a spot that gets a character as far as its last waypoint. It has no target yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Approach {
    pub spot: u32,
    pub maneuver: Maneuver,
    /// How many seconds the press that starts it may fall in.
    pub room: f64,
}

impl Approach {
    /// The maneuvers worth trying from its last waypoint on to `target`, the plainest first.
    pub fn ways_to(&self, character: &Character, target: DVec3) -> Vec<Maneuver> {
        let (own, Some(last)) = (self.maneuver, self.maneuver.last_waypoint()) else { return Vec::new() };
        let leaving_at = |height: f64| {
            let mut changed = own;
            changed.waypoints.iter_mut().flatten().last().into_iter().for_each(|last| last.height = height);
            changed
        };
        let is_lower = target.y + LADDER_EXIT < last.height;
        let exits = match last.lift {
            // Rising first gets round the underside of what it lands on.
            Lift::Spring => {
                let rise = Waypoint { lift: Lift::Rise, height: target.y - character.capsule().height * 0.5, ..last };
                [Some(own), own.then(rise).filter(|_| (last.at.y..last.height).contains(&rise.height))]
            }
            Lift::Rise => [Some(own), None],
            Lift::Ladder { from_top: true, .. } => {
                [-LADDER_EXIT, LADDER_EXIT].map(|it| Some(leaving_at(target.y + it)))
            }
            Lift::Ladder { .. } => [is_lower.then(|| leaving_at(target.y + LADDER_EXIT)), Some(own)],
        };
        let mut air: Vec<_> = styles(character, Effort::Thorough);
        air.retain(|style| style.walls == Walls::None && style.speed_share == 1.0 && style.gait == Gait::Run);
        sort_by_key(&mut air, |style| (style.boosts, style.glides) != (own.boosts, own.glides));
        let with_exits = |style: Maneuver| {
            exits.into_iter().flatten().map(move |exit| Maneuver { boosts: style.boosts, glides: style.glides, ..exit })
        };
        air.into_iter().flat_map(with_exits).collect()
    }
}
