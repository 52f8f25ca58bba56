//! The next stretch of a route, copied so that a follower can rehearse it.

use glam::{DVec3, Vec3Swizzles};

use super::others::{Other, add_others};
use super::{Context, Follower};
use crate::abilities::crouch_height;
use crate::layout::Place;
use crate::link_driver::{LinkDriver, Maneuver};
use crate::map::Leap;
use crate::sandbox::{Sandbox, leap_region};
use crate::search::{Effort, Trial, styles};
use foothold_sim::{Aabb, Plane};

/// How far ahead it looks, in metres and in stops.
const STRETCH: f64 = 8.0;
pub(super) const MAX_STOPS: usize = 24;
/// A leap is tried from as far as this many metres from where it was baked to start.
const EARLY: f64 = 2.5;
/// How many stops past a leap it may land on instead, or past a blockage it may jump to.
const SPARE_STOPS: usize = 4;
/// How many stops one crawl goes.
const CRAWL_STOPS: usize = 2;
/// Extra room, in metres, for a leap whose ends move.
const RIDE_ROOM: f64 = 4.0;

/// The stop that a driver ends at, and the driver.
type Way = (usize, LinkDriver);

pub(super) struct Rehearsal {
    sandbox: Sandbox,
    pub others: Vec<Other>,
    /// How long the platforms that it may be waiting for take to come round.
    pub period: f64,
    /// The stop that the follower is at or making for, and those after it.
    first: usize,
    stops: Vec<Place>,
    /// The first leap among them: which stop it ends at, how it goes, and whether it is worth trying from here.
    leap: Option<(usize, Maneuver, bool)>,
}

fn sandbox(context: &mut Context, ends: Aabb, rides: bool) -> (Sandbox, Vec<Other>) {
    let character = context.character().clone();
    let region = leap_region(&character, if rides { ends.grown(RIDE_ROOM) } else { ends });
    let mut sandbox = context.live.sandbox(&context.map.data.layout, character, region);
    let others = add_others(context, &region, &mut sandbox.level);
    (sandbox, others)
}

impl Rehearsal {
    pub fn new(context: &mut Context, follower: &Follower) -> Self {
        let (feet, first, spots) = (context.state.position(), follower.stop, &follower.spots);
        let (mut stops, mut ends) = (Vec::new(), Aabb::around([feet]));
        let mut leap: Option<(usize, Maneuver, bool)> = None;
        for stop in (first..=spots.len()).take(MAX_STOPS) {
            let place = spots.get(stop).map_or(follower.goal, |&spot| context.map.place(spot));
            let (at, link) = (context.position(place), spots.get(stop).filter(|_| stop > first));
            match (link.and_then(|&to| context.map.leap(spots[stop - 1], to)), leap) {
                (Some(_), Some(_)) => break,
                (None, Some((end, ..))) if stops.len() > end + SPARE_STOPS || at.distance(feet) > STRETCH * 2.0 => {
                    break;
                }
                (None, None) if stops.len() > 1 && at.distance(feet) > STRETCH => break,
                (Some(&Leap { link: Some(entrance), .. }), None) => {
                    let is_near = context.position(stops[stops.len() - 1]).distance(feet) <= EARLY;
                    leap = Some((stops.len(), Maneuver::WALK, is_near));
                    ends = ends.union(&Aabb::around([context.position(entrance)]));
                    stops.push(entrance);
                    break;
                }
                (Some(next), None) => {
                    let trail = Aabb::around(next.trail.iter().map(|point| point.as_dvec3()));
                    let start = context.position(stops[stops.len() - 1]);
                    let lined_up = start.distance(at) <= trail.size().length() + RIDE_ROOM;
                    leap = Some((stops.len(), next.maneuver, lined_up && start.distance(feet) <= EARLY));
                    if !lined_up {
                        break;
                    }
                    ends = ends.union(&trail);
                }
                (None, _) => {}
            }
            ends = ends.union(&Aabb::around([at]));
            stops.push(place);
        }
        let (sandbox, mut others) = sandbox(context, ends, stops.iter().any(|stop| stop.platform.is_some()));
        others
            .retain(|other| ends.grown(other.clearance).intersects(&Aabb::around([other.feet]).grown(other.clearance)));
        // Someone is standing on the goal, so next to them will do.
        if first + stops.len() > spots.len()
            && let Some(goal) = stops.last_mut()
            && let Some(other) = others.iter().find(|other| other.crowds(context.position(*goal)))
        {
            let away = (feet - other.feet).with_y(0.0).normalize_or(DVec3::X);
            let beside = (other.feet + away * other.clearance).with_y(context.position(*goal).y);
            let beside = feet + context.character().flatten(beside - feet);
            *goal = context.map.data.layout.place(context.live.world, goal.platform, beside);
        }
        let platforms = spots.iter().skip(first).take(2).filter_map(|&spot| context.map.place(spot).platform);
        let period = platforms
            .map(|platform| context.map.data.layout.platforms[platform as usize].period)
            .fold(sandbox.period(), f64::max);
        Self { sandbox, others, period, first, stops, leap }
    }

    /// Whether `driver` still gets there.
    pub fn confirms(context: &mut Context, driver: LinkDriver) -> bool {
        let ends = driver.maneuver.bounds([context.state.position(), context.position(driver.target)]);
        let rides = driver.target.platform.is_some() || context.state.floor_velocity() != DVec3::ZERO;
        ends.size().xz().length() < STRETCH * 20.0
            && sandbox(context, ends.grown(1.0), rides).0.arrives(&context.state, driver, 0.0)
    }

    fn try_way(&mut self, context: &Context, index: usize, maneuver: Maneuver) -> Option<Way> {
        let driver = LinkDriver::new(self.stops[index], maneuver);
        self.sandbox.arrives(&context.state, driver, 0.0).then_some((self.first + index, driver))
    }

    fn crawl_to(&mut self, context: &Context, index: usize) -> Option<Way> {
        crouch_height(&self.sandbox.character).and_then(|_| self.try_way(context, index, Maneuver::CRAWL))
    }

    /// The longest step along the route that works from here.
    pub fn way_on(&mut self, context: &Context) -> Option<Way> {
        if let Some((end, maneuver, true)) = self.leap
            && let Some(way) = self.try_way(context, end, maneuver)
        {
            return Some(way);
        }
        let walkable = self.leap.map_or(self.stops.len(), |leap| leap.0) - 1;
        let halves = std::iter::successors(Some(walkable), |index| Some(index / 2));
        let walk = halves.take_while(|&index| index > 0).find_map(|index| self.try_way(context, index, Maneuver::WALK));
        // A short crawl at a time, so that it stands up as soon as it can.
        walk.or_else(|| (1..=walkable.min(CRAWL_STOPS)).rev().find_map(|index| self.crawl_to(context, index)))
    }

    /// A way to the stop that it should be at.
    pub fn way_in(&mut self, context: &Context) -> Option<LinkDriver> {
        let walk = self
            .try_way(context, 0, Maneuver::WALK)
            .or_else(|| self.crawl_to(context, 0))
            .or_else(|| self.leap_to(context, 0, Effort::Quick));
        // With someone on that stop, it waits where it is.
        let here = context.state.position().into();
        walk.map(|way| way.1).or((!self.others.is_empty()).then(|| LinkDriver::walk(here)))
    }

    fn leap_to(&mut self, context: &Context, index: usize, effort: Effort) -> Option<Way> {
        let trial = Trial::new(context.state, self.stops[index], 0.0);
        let mut styles = styles(&self.sandbox.character, effort).into_iter();
        let found = styles.find_map(|style| trial.search(&mut self.sandbox, style, Effort::Quick))?;
        Some((self.first + index, LinkDriver::new(self.stops[index], found.maneuver)))
    }

    /// A leap of its own to one of the next stops.
    pub fn improvised(&mut self, context: &Context) -> Option<Way> {
        // Among platforms the baked leap will work if it waits, and is the safer one.
        let is_waiting = self.period > 0.0 && self.others.is_empty();
        let stops = (1..self.stops.len()).take(if is_waiting { 1 } else { SPARE_STOPS + 1 });
        let effort = if is_waiting { Effort::Quick } else { Effort::Thorough };
        stops.into_iter().find_map(|index| self.leap_to(context, index, effort))
    }

    /// A walk to one side of the nearest character that is in the way.
    pub fn sidestep(&mut self, context: &Context, others: &[Other]) -> Option<LinkDriver> {
        let (feet, next) = (context.state.position(), *self.stops.get(1)?);
        let ahead = (context.position(next) - feet).with_y(0.0).try_normalize()?;
        let other = others.iter().find(|other| (other.feet - feet).dot(ahead) > other.clearance * 0.3)?;
        // The side that it is already on comes first.
        let side = ahead.cross(DVec3::Y) * other.clearance;
        let side = if side.dot(feet - other.feet) < 0.0 { -side } else { side };
        let is_free = self.sandbox.character.capsule().plane == Plane::Free;
        [side, -side].into_iter().filter(|_| is_free).find_map(|side| {
            let driver = LinkDriver::walk(context.map.data.layout.place(
                context.live.world,
                self.stops[0].platform,
                other.feet + side,
            ));
            self.sandbox.arrives(&context.state, driver, 0.0).then_some(driver)
        })
    }
}
