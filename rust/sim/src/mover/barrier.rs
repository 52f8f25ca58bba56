//! The rule that every move obeys: only a teleport crosses a fixed solid.
//!
//! The capsule may come to overlap things, when it is squeezed or put inside them. Its centre still never enters a
//! fixed solid, and no move of its own takes it deeper into anything.

use glam::{DVec3, Vec3Swizzles};

use super::contact::{Meets, Probe, is_hard};
use super::tolerances::HEIGHT_SLACK;
use super::{Ground, Mover};
use crate::Aabb;
use crate::level::{BodyId, Owner, Piece, Primitive};

impl Mover<'_> {
    /// Moves the feet, unless that would cross a fixed solid. Returns whether it did.
    #[inline]
    pub(super) fn put(&mut self, feet: DVec3) -> bool {
        if !self.is_short_way(feet)
            && let Some(body) = self.fixed_solid_between(self.state.feet, feet)
        {
            self.stop_at(body, feet - self.state.feet);
            return false;
        }
        self.set_feet(feet);
        true
    }

    /// Meets `body`, which has stopped the centre from going by `way`, as the wall, ceiling or floor that it is.
    #[cold]
    pub(super) fn stop_at(&mut self, body: BodyId, way: DVec3) {
        if let Some(forward) = way.xz().try_normalize() {
            self.contacts.add_wall(-forward);
        }
        match self.state.ground {
            None if way.y > 0.0 => self.contacts.ceiling = Some(body),
            None if way.y < 0.0 => self.state.ground = Some(Ground::wedge(self.state.feet)),
            _ => {}
        }
    }

    /// Moves the feet with no check. On the side plane z keeps every bit, the sign of zero included.
    #[inline]
    pub(super) fn set_feet(&mut self, feet: DVec3) {
        self.state.feet = if self.shape.side_locked { feet.with_z(self.state.feet.z) } else { feet };
    }

    /// Whether the centre stays inside the room that the capsule has now, where there is nothing to cross.
    #[inline]
    pub(super) fn is_short_way(&self, to: DVec3) -> bool {
        let (way, radius) = (to - self.state.feet, self.shape.radius);
        let past_core = (way.y.abs() - (self.shape.height * 0.5 - radius)).max(0.0);
        way.with_y(past_core).length_squared() < radius * radius * 0.99 && !self.nearby.has_overlaps()
    }

    #[cold]
    pub(super) fn fixed_solid_between(&self, from: DVec3, to: DVec3) -> Option<BodyId> {
        self.solid_between(from, to, |piece| is_hard(piece) && piece.shift == DVec3::ZERO)
    }

    /// A solid that `counts` and that the centre enters, as the feet go straight from `from` to `to`.
    pub(super) fn solid_between(&self, from: DVec3, to: DVec3, counts: impl Fn(&Piece) -> bool) -> Option<BodyId> {
        if from == to {
            return None;
        }
        let [from, to] = [from, to].map(|feet| self.shape.center(feet));
        let (region, obstacles) = (Aabb::around([from, to]).grown(HEIGHT_SLACK), &self.obstacles);
        let mut found = None;
        let mut check = |piece: Piece, _| {
            if piece.one_way.is_none() && counts(&piece) && piece.primitive.is_entered(from, to) {
                found = found.max(Some(piece.body));
            }
        };
        obstacles.level.still_pieces(&region, obstacles.filter, &mut check);
        obstacles.level.moving_pieces(&region, obstacles.filter, self.origin, obstacles.seconds, check);
        found
    }

    /// Whether there is no hard solid, fixed or moving, for the centre to enter on that way.
    pub(super) fn is_open_way(&self, from: DVec3, to: DVec3) -> bool {
        self.solid_between(from, to, is_hard).is_none()
    }

    /// Lets everything that it overlaps now stay that deep for the rest of the step, and get no deeper.
    pub(super) fn allow_overlaps(&mut self) {
        let (feet, radius) = (self.state.feet, self.shape.radius);
        self.cover(feet);
        let mut overlaps = std::mem::take(&mut self.nearby.overlaps);
        overlaps.clear();
        for piece in self.nearby.iter() {
            if let Some(gap) = self.overlap(piece, &self.shape.segment(feet), Probe::now(Meets::All)) {
                // Something light that has reached the core has no near side to be kept on.
                let is_passed = gap.distance <= 0.0 && self.shape.outweighs(piece.kind);
                overlaps.push((self.whole(piece.owner), if is_passed { f64::INFINITY } else { radius - gap.distance }));
            }
        }
        self.nearby.overlaps = overlaps;
    }

    /// Whether something hard has come in as far as its core. That holds it, as a lift does that has crushed its rider.
    pub(super) fn is_pinned(&self) -> bool {
        let segment = self.shape.segment(self.state.feet);
        (self.nearby.iter().filter_map(|piece| self.overlap(piece, &segment, Probe::now(Meets::Hard))))
            .any(|gap| gap.distance <= 0.0)
    }

    /// All of the convex mesh that `owner` is a face of, or else `owner` alone.
    pub(super) fn whole(&self, owner: Owner) -> Owner {
        let interiors = self.nearby.iter().filter(|piece| matches!(piece.primitive, Primitive::Interior(_)));
        interiors.map(|piece| piece.owner).find(|whole| whole.includes(owner)).unwrap_or(owner)
    }
}
