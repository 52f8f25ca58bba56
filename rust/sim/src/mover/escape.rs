//! Gets the capsule out of a solid that it was put in, or that has appeared round it.

use std::f64::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;
use glam::DVec3;

use super::Mover;
use super::contact::{Meets, Probe, is_hard};
use super::planes::Planes;
use super::ride::pushed_gain;
use super::tolerances::{HEIGHT_SLACK, MAX_STRIDES, MIN_ESCAPE_HEADWAY, OVERLAP, WAY_OUT};
use crate::level::Segment;

/// Never down: under a floor is free, and is out of the world. The first three lie in the side plane.
const WAYS: [DVec3; 9] = [
    DVec3::Y,
    DVec3::X,
    DVec3::NEG_X,
    DVec3::Z,
    DVec3::NEG_Z,
    DVec3::new(FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2),
    DVec3::new(FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2),
    DVec3::new(-FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2),
    DVec3::new(-FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2),
];

/// One direction of the search.
#[derive(Clone, Copy)]
struct Trail {
    way: DVec3,
    feet: DVec3,
    /// Its last place within [`WAY_OUT`] of the start.
    in_reach: DVec3,
}

impl Mover<'_> {
    /// Whether something is in the capsule that no push put there, with `lag` of this step's movement to come.
    pub(super) fn is_engulfed(&mut self, lag: f64) -> bool {
        let contact = self.deepest(self.state.feet, Probe::Solids { lag, meets: Meets::Hard });
        contact.is_some_and(|contact| contact.shift == DVec3::ZERO || contact.depth > self.shape.radius)
    }

    /// A character that was `placed` escapes at once. Any other waits a step, in which its sweep takes in the way out.
    pub(super) fn leave_solid(&mut self, placed: bool) {
        if placed {
            self.escape(true);
        } else {
            self.state.bury();
        }
    }

    /// Takes the shortest way out that passes nothing else, and returns whether there is one.
    pub(super) fn escape(&mut self, placed: bool) -> bool {
        let is_inside = self.is_center_inside(self.state.feet);
        // Put deep in ground that is made of many blocks, it comes up through those that the teleport crossed.
        let may_cross = placed && is_inside;
        let farthest = if is_inside && !placed { f64::INFINITY } else { WAY_OUT.max(self.shape.height) };
        let found = self.search(farthest, false).or_else(|| may_cross.then(|| self.search(f64::INFINITY, true))?);
        let Some(Trail { feet, in_reach, .. }) = found else { return false };
        if placed || feet == in_reach {
            self.set_feet(feet);
        } else {
            self.set_feet(in_reach);
            self.state.bury();
        }
        true
    }

    fn is_center_inside(&mut self, feet: DVec3) -> bool {
        self.cover(feet);
        let center = Segment::point(self.shape.center(feet));
        (self.nearby.iter().filter(|piece| is_hard(piece)))
            .filter_map(|piece| self.overlap(piece, &center, Probe::now(Meets::Hard)))
            .any(|gap| gap.distance <= 0.0)
    }

    /// Follows every way a stride at a time, sliding along what it meets, until one comes out.
    /// With `through_ground` it goes straight up, through solids that lie on each other.
    fn search(&mut self, farthest: f64, through_ground: bool) -> Option<Trail> {
        let (from, stride) = (self.state.feet, self.shape.stride());
        let Some(contact) = self.deepest(from, Probe::now(Meets::Hard)) else {
            return Some(Trail { way: DVec3::ZERO, feet: from, in_reach: from });
        };
        let hint = self.shape.flatten(contact.normal).try_normalize().filter(|hint| hint.y >= 0.0);
        let ways = WAYS.into_iter().take(if self.shape.side_locked { 3 } else { WAYS.len() }).chain(hint);
        let mut trails: ArrayVec<_, 10> = ways.map(|way| Trail { way, feet: from, in_reach: from }).collect();
        if through_ground {
            trails.truncate(1);
        }
        for _ in 0..(farthest / stride).ceil().min(MAX_STRIDES) as u32 {
            let mut nearest: Option<Trail> = None;
            trails.retain(|trail| {
                let (before, goal) = (trail.feet, trail.feet + trail.way * stride);
                let next = match through_ground {
                    true => (self.is_center_inside(before) || self.is_open_way(before, goal)).then_some(goal),
                    false => self.follow(from, before, trail.way),
                };
                let Some(next) = next else { return false };
                let exit = self.exit_between(before, next);
                trail.feet = exit.unwrap_or(next);
                if trail.in_reach == before && trail.feet.distance(from) <= WAY_OUT.max(stride * 2.0) {
                    trail.in_reach = trail.feet;
                }
                if exit.is_some_and(|exit| nearest.is_none_or(|it| exit.distance(from) < it.feet.distance(from))) {
                    nearest = Some(*trail);
                }
                true
            });
            if nearest.is_some() || trails.is_empty() {
                return nearest;
            }
        }
        None
    }

    /// One stride along `way` from `feet`, among the pieces that the capsule was clear of at `from`.
    fn follow(&mut self, from: DVec3, feet: DVec3, way: DVec3) -> Option<DVec3> {
        let stride = self.shape.stride();
        let goal = feet + way * stride;
        self.push_out(goal, Probe::Ahead { from }, &mut Planes::default(), pushed_gain).filter(|&next| {
            (next - feet).dot(way) >= stride * MIN_ESCAPE_HEADWAY
                && next.distance(goal) <= stride + OVERLAP
                && self.is_open_way(feet, next)
        })
    }

    /// The first free place between `blocked` and `free`, if `free` is one.
    fn exit_between(&mut self, mut blocked: DVec3, mut free: DVec3) -> Option<DVec3> {
        let probe = Probe::now(Meets::Hard);
        if self.deepest(free, probe).is_some() {
            return None;
        }
        while free.distance(blocked) > HEIGHT_SLACK {
            let middle = blocked.midpoint(free);
            *(if self.deepest(middle, probe).is_some() { &mut blocked } else { &mut free }) = middle;
        }
        Some(free)
    }
}
