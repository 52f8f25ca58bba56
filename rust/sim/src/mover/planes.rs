//! The nearest point that is outside every contact plane at once.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::contact::{Contact, Probe};
use super::tolerances::{FACING, MAX_COLLISION_ITERATIONS, OVERLAP, PARALLEL, ROUNDING, TOUCHING};
use super::{Mover, Shove, at_height};
use crate::level::Owner;

/// Admits the points with `normal · point >= offset`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bound {
    pub normal: DVec3,
    pub offset: f64,
}

impl Bound {
    #[inline]
    fn shortfall(&self, point: DVec3) -> f64 {
        self.offset - self.normal.dot(point)
    }
}

/// The point nearest to `goal` that every bound admits, if there is one.
///
/// When a bound rules out the best point so far, the new best lies on that bound; and likewise on a line and at a
/// point.
pub(super) fn nearest_admitted(goal: DVec3, bounds: &[Bound]) -> Option<DVec3> {
    let mut best = goal;
    for (i, first) in bounds.iter().enumerate() {
        if first.shortfall(best) <= ROUNDING {
            continue;
        }
        let on_plane = goal + first.normal * first.shortfall(goal);
        best = on_plane;
        for (j, second) in bounds[..i].iter().enumerate() {
            if second.shortfall(best) <= ROUNDING {
                continue;
            }
            let across = second.normal - first.normal * first.normal.dot(second.normal);
            if across.length_squared() < PARALLEL {
                return None;
            }
            best = on_plane + across * (second.shortfall(on_plane) / across.length_squared());
            let crease = first.normal.cross(second.normal);
            for third in &bounds[..j] {
                if third.shortfall(best) > ROUNDING {
                    let rate = third.normal.dot(crease);
                    if rate * rate < PARALLEL * crease.length_squared() {
                        return None;
                    }
                    best += crease * (third.shortfall(best) / rate);
                }
            }
        }
    }
    bounds.iter().all(|bound| bound.shortfall(best) <= OVERLAP * 0.5).then_some(best)
}

/// `velocity` with no more into the walls with these normals than `allowed` has.
#[inline]
pub(crate) fn clip_velocity(velocity: DVec2, walls: &[DVec2], allowed: DVec2) -> DVec2 {
    if walls.is_empty() {
        return velocity;
    }
    // The two sides of a ditch are never quite parallel, and would otherwise close on the way along it.
    if walls.iter().any(|wall| wall.dot(walls[0]) < 0.0)
        && walls.iter().all(|wall| wall.perp_dot(walls[0]).abs() < FACING)
    {
        return velocity.reject_from_normalized(walls[0]);
    }
    let bounds: ArrayVec<_, 4> =
        walls.iter().map(|&wall| Bound { normal: at_height(wall, 0.0), offset: wall.dot(allowed).min(0.0) }).collect();
    nearest_admitted(at_height(velocity, 0.0), &bounds).map_or(DVec2::ZERO, |clipped| clipped.xz())
}

/// The contacts that one stride has met, each as a bound on where the feet may be.
#[derive(Default)]
pub(super) struct Planes {
    bounds: ArrayVec<Bound, MAX_COLLISION_ITERATIONS>,
    pub contacts: ArrayVec<Contact, MAX_COLLISION_ITERATIONS>,
}

impl Planes {
    /// Adds a contact found with the feet at `feet`, and returns the admitted point nearest to `goal`.
    /// Moving by `d` gains `gain · d` of the contact's depth.
    pub fn add(&mut self, contact: Contact, gain: DVec3, feet: DVec3, goal: DVec3) -> Option<DVec3> {
        self.contacts.try_push(contact).ok()?;
        let (normal, rate) = gain.normalize_and_length();
        self.bounds.push(Bound { normal, offset: normal.dot(feet) + contact.depth / rate });
        (rate * rate > PARALLEL).then(|| nearest_admitted(goal, &self.bounds))?
    }
}

impl Mover<'_> {
    /// The free place nearest to `goal`, where `gain` says which way each contact pushes.
    /// It gets there in strides, so that it meets whatever lies on the way.
    #[inline]
    pub(super) fn push_out(
        &mut self,
        goal: DVec3,
        probe: Probe,
        planes: &mut Planes,
        gain: impl Fn(&super::CapsuleShape, DVec3) -> DVec3,
    ) -> Option<DVec3> {
        let way = if matches!(probe, Probe::Surfaces) { (goal - self.state.feet).xz() } else { DVec2::ZERO };
        let (mut feet, mut target) = (goal, goal);
        for _ in 0..MAX_COLLISION_ITERATIONS {
            match self.deepest(feet, probe) {
                Some(contact) => {
                    let gain = self.shape.flatten(gain(self.shape, contact.normal_against(way)));
                    target = planes.add(contact, gain, feet, goal)?;
                }
                None if feet == target => return Some(feet),
                None => {}
            }
            feet = feet.move_towards(target, self.shape.stride());
        }
        None
    }

    /// Records which of the contacts are walls that the feet, now at `feet`, are against.
    #[inline]
    pub(super) fn note_walls(&mut self, planes: &Planes, feet: DVec3) {
        for (bound, contact) in planes.bounds.iter().zip(&planes.contacts) {
            let is_wall = bound.normal.y == 0.0 || !self.shape.is_walkable(bound.normal.with_y(bound.normal.y.abs()));
            if !is_wall || bound.shortfall(feet) < -TOUCHING {
                continue;
            }
            let Some(normal) = bound.normal.xz().try_normalize() else { continue };
            if contact.kind.is_rigid() {
                self.contacts.shove = Some(Shove { body: contact.body, normal });
            } else if self.contacts.add_wall(normal) {
                self.contacts.wall_may_recede |=
                    contact.shift != DVec3::ZERO || matches!(contact.owner, Owner::Character(_));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_admitted_point_is_nearer_than_the_answer() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = || DVec3::from_array([0; 3].map(|_| random.f64() * 2.0 - 1.0));
        for _ in 0..2000 {
            let inside = vector();
            let bounds =
                [0; 5].map(|_| vector().normalize()).map(|normal| Bound { normal, offset: normal.dot(inside) - 0.1 });
            let goal = vector() * 3.0;
            let best = nearest_admitted(goal, &bounds).expect("`inside` is admitted");
            for other in (0..50).map(|_| best + vector() * 0.05) {
                let admitted = bounds.iter().all(|bound| bound.shortfall(other) <= 0.0);
                assert!(!admitted || other.distance(goal) >= best.distance(goal) - 1e-9);
            }
        }
    }

    #[test]
    fn opposed_bounds_admit_nothing() {
        let bounds = [Bound { normal: DVec3::Y, offset: 0.0 }, Bound { normal: DVec3::NEG_Y, offset: 0.1 }];
        assert_eq!(nearest_admitted(DVec3::ZERO, &bounds), None);
    }
}
