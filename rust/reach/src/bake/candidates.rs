//! Picks the few pairs of spots, and the moments, that a leap between two patches is most likely to work for.

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::leaps::LeapFinder;
use crate::graph::{Graph, Patch};
use crate::range::HIGHEST;
use crate::sandbox::Sandbox;
use crate::search::{Effort, varied};
use foothold_sim::Aabb;
use foothold_sim::level::order::sort_by_number;

/// How far aside, in metres, a climb by wall jumps may end, and a shaft's far wall may be.
pub(super) const CLIMB_SPAN: f64 = 4.0;
/// What a platform's own motion may add to a leap from or to it: metres along, and metres up.
pub(super) const RIDE_HELP: (f64, f64) = (2.0, 1.0);
/// A fall is easiest to a spot about this many metres out from the ledge.
const EASY_FALL: f64 = 1.5;
/// What a ceiling in the way adds to a pair's score, in metres.
const ROOFED: f64 = 3.0;
/// A leap starts about this many seconds before the moment that its ends are nearest.
const LEAD_SECONDS: f64 = 0.6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub from: u32,
    pub to: u32,
    pub delay: f64,
    pub ends: [DVec3; 2],
    /// Lower is likelier.
    pub score: f64,
}

/// The horizontal distance between two boxes.
pub(super) fn gap(a: &Aabb, b: &Aabb) -> f64 {
    (a.min - b.max).max(b.min - a.max).xz().max(DVec2::ZERO).length()
}

impl LeapFinder<'_> {
    /// The farthest that a leap with this rise could go; negative if it cannot rise so high.
    pub fn farthest(&self, rise: f64, rides: bool, effort: Effort) -> f64 {
        let range = if effort == Effort::Thorough { &self.ranges.full } else { &self.ranges.quick };
        let airborne = if rides { range.at(rise - RIDE_HELP.1) + RIDE_HELP.0 } else { range.at(rise) };
        let climbs = effort == Effort::Thorough && self.survey.character.movement().wall_jump_speed > 0.0;
        if climbs && rise <= HIGHEST { airborne.max(CLIMB_SPAN) } else { airborne }
    }

    fn score(&self, distance: f64, rise: f64) -> f64 {
        distance - self.ranges.quick.at(rise.max(-1.0)).max(0.0) + rise.abs() * 0.1
    }

    /// The best pairs, best first, at each of the best moments.
    pub fn candidates(&self, a: &Patch, b: &Patch, effort: Effort) -> Vec<Vec<Candidate>> {
        let (layout, world) = (&self.survey.layout, &self.survey.world);
        let (platforms, rides) = ([a.platform, b.platform], a.platform != b.platform);
        let ends = platforms.map(|platform| layout.ride(world, platform));
        let displacements = |delay: f64| {
            ends.map(|ride| {
                ride.map_or(DAffine3::IDENTITY, |(path, seconds)| {
                    crate::layout::displacement(&layout.frame, path, seconds + delay)
                })
            })
        };
        let mut moments = Vec::new();
        for delay in layout.moments(platforms) {
            let [first, second] = displacements(delay);
            let (from, to) = (a.bounds.transformed(&first), b.bounds.transformed(&second));
            let (distance, rise) = (gap(&from, &to), to.min.y - from.max.y);
            if distance <= self.farthest(rise, rides, effort) {
                moments.push((self.score(distance.max(1.0), rise) + from.center().distance(to.center()) * 0.01, delay));
            }
        }
        sort_by_number(&mut moments, |moment| moment.0);
        let count = if effort == Effort::Quick { 2 } else { 6 };
        let moments = varied(&moments, count, LEAD_SECONDS, |moment| [DVec3::X * moment.1; 2]);
        moments.iter().map(|&(_, delay)| self.pairs(a, b, displacements(delay), delay, effort)).collect()
    }

    fn pairs(&self, a: &Patch, b: &Patch, displacements: [DAffine3; 2], delay: f64, effort: Effort) -> Vec<Candidate> {
        let (capsule, rides) = (self.survey.character.capsule(), a.platform != b.platform);
        let [sources, targets] = [(a, displacements[0]), (b, displacements[1])].map(|(patch, displacement)| {
            let at = |spot: u32| displacement.transform_point3(self.spots[spot as usize].place.at);
            patch
                .spots
                .iter()
                .map(|&spot| (spot, at(spot), &self.notes[spot as usize]))
                .filter(|it| !it.2.is_submerged)
                .collect::<Vec<_>>()
        });
        let delay = if rides { delay - LEAD_SECONDS } else { delay };
        let mut pairs = Vec::new();
        for &(from, start, here) in &sources {
            for &(to, end, there) in &targets {
                // The higher end of a leap is at an edge or one-way, and both ends of a flat one are.
                let rise = end.y - start.y;
                let (leaves, enters) =
                    (here.outward.is_some() || here.one_way, there.outward.is_some() || there.one_way);
                if !(leaves || rise > capsule.step_height) || !(enters || rise < -capsule.step_height) {
                    continue;
                }
                let distance = start.xz().distance(end.xz());
                if distance > self.farthest(rise, rides, effort) {
                    continue;
                }
                let falls = rise < -capsule.step_height && !here.one_way;
                let roofed = here.headroom < rise || there.headroom + capsule.height < -rise;
                let awkward = if falls { (distance - EASY_FALL).abs() } else { distance };
                let score = self.score(awkward, rise) + if roofed { ROOFED } else { 0.0 };
                pairs.push(Candidate { from, to, delay, ends: [start, end], score });
            }
        }
        sort_by_number(&mut pairs, |pair| pair.score);
        pairs
    }

    /// Those of `pairs` that start against a wall with another facing it.
    pub fn in_shafts(&self, sandbox: &Sandbox, pairs: &[Candidate]) -> Vec<Candidate> {
        let capsule = sandbox.character.capsule();
        let is_between_walls = |pair: &Candidate| {
            let chest = pair.ends[0] + DVec3::Y * (capsule.height + sandbox.character.movement().jump_height * 0.5);
            let way = (pair.ends[1] - pair.ends[0]).with_y(0.0).normalize_or_zero() * CLIMB_SPAN;
            [way, -way].iter().all(|way| sandbox.level.ray(chest, chest + way, capsule.mask).is_some())
        };
        let spread = varied(pairs, 24, self.survey.options.cell_size, |pair| [pair.ends[0]; 2]);
        spread.into_iter().filter(is_between_walls).take(2).collect()
    }

    /// The spot about `distance` behind `pair.from`, seen from its target, or as far back as the floor goes.
    pub fn run_up(&self, graph: &Graph, sandbox: &Sandbox, pair: &Candidate, distance: f64) -> u32 {
        let at = |spot: u32| sandbox.position(self.spots[spot as usize].place, pair.delay).xz();
        let (start, mut spot) = (at(pair.from), pair.from);
        let back = (pair.ends[0] - pair.ends[1]).xz().normalize_or_zero();
        // Keeping to the line matters more than the length of the run.
        let miss =
            |spot: u32| (back.dot(at(spot) - start) - distance).abs() + back.perp_dot(at(spot) - start).abs() * 1.5;
        while let Some(next) = graph.neighbours(spot).min_by(|&a, &b| miss(a).total_cmp(&miss(b)).then(a.cmp(&b)))
            && miss(next) < miss(spot)
        {
            spot = next;
        }
        spot
    }
}
