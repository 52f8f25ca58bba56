//! Gathers the pieces of the level that lie in a region.

use glam::{DAffine3, DQuat, DVec3, Vec3Swizzles};

use super::{Bulk, Entry, Leaf, Level};
use crate::{Aabb, BodyId, BodyKind, CharacterId, Distance, OneWay, Primitive, Segment};

/// A body that moves faster than this, in m/s, has teleported: it carries and pushes nothing.
const TELEPORT_SPEED: f64 = 100.0;

/// What a piece is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Collider { leaf: u32, part: u32 },
    Character(CharacterId),
}

/// A convex piece of something solid.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub primitive: Primitive,
    pub owner: Owner,
    pub body: BodyId,
    pub one_way: Option<OneWay>,
    pub kind: BodyKind,
    /// How far it has come in this step, measured at the character.
    pub shift: DVec3,
}

/// Which bodies a query meets.
#[derive(Clone, Copy, Debug)]
pub struct Filter<'a> {
    pub mask: u32,
    pub exceptions: &'a [BodyId],
}

impl Filter<'_> {
    #[inline]
    pub fn admits(&self, body: BodyId, layers: u32) -> bool {
        self.mask & layers != 0 && !self.exceptions.contains(&body)
    }
}

/// What a body does in one step to a point that rides on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    /// By its change of pose.
    pub shift: DVec3,
    /// By its surface velocity.
    pub conveyed: DVec3,
    /// About +Y, in radians.
    pub turn: f64,
    /// What `shift` would be were its moves spread evenly over the steps.
    pub even_shift: DVec3,
    /// The body, if it is rigid.
    pub rigid: Option<Bulk>,
}

/// Whether a move by `shift` is too slow to be a teleport.
pub fn is_travel(shift: DVec3, seconds: f64) -> bool {
    shift.length() <= TELEPORT_SPEED * seconds * (1.0 + 1e-4)
}

impl Entry {
    /// The change of pose in this step, unless there was none or it took `at` too far.
    fn change(&self, at: DVec3, seconds: f64) -> Option<DAffine3> {
        let seconds = self.timed_move.map_or(seconds, |(_, own)| own.max(seconds));
        (self.previous != self.body.pose)
            .then(|| self.body.pose * self.previous.inverse())
            .filter(|change| is_travel(change.transform_point3(at) - at, seconds))
    }
}

impl Level {
    pub(super) fn emit(
        &self,
        key: u32,
        pose: &DAffine3,
        region: &Aabb,
        shift: DVec3,
        emit: &mut impl FnMut(Piece, Aabb),
    ) {
        let Leaf { entry, collider, .. } = self.leaves[key as usize];
        let entry = &self.entries[entry];
        let collider = &entry.body.colliders[collider];
        collider.shape.primitives(&(*pose * collider.offset), region, |part, primitive| {
            let bounds = primitive.bounds();
            if bounds.intersects(region) {
                let owner = Owner::Collider { leaf: key, part };
                let (one_way, kind) = (collider.one_way, entry.body.kind);
                emit(Piece { primitive, owner, body: entry.id, one_way, kind, shift }, bounds.swept(-shift));
            }
        });
    }

    /// The pieces of still bodies that touch `region`, with their bounds.
    pub fn still_pieces(&self, region: &Aabb, filter: Filter, mut emit: impl FnMut(Piece, Aabb)) {
        self.leaves_in(&self.still, region, |key, leaf| {
            let entry = &self.entries[leaf.entry];
            if filter.admits(entry.id, entry.body.layers) {
                self.emit(key, &entry.body.pose, region, DVec3::ZERO, &mut emit);
            }
        });
    }

    /// The pieces of moving bodies that touch `region` at some time in a step of `seconds`, with their shift at `at`.
    /// With no step under way, bodies stand where the last one left them.
    #[inline]
    pub fn moving_pieces(
        &self,
        region: &Aabb,
        filter: Filter,
        at: DVec3,
        seconds: Option<f64>,
        mut emit: impl FnMut(Piece, Aabb),
    ) {
        self.leaves_in(&self.moving, region, |key, leaf| {
            let entry = &self.entries[leaf.entry];
            if filter.admits(entry.id, entry.body.layers) {
                let change = seconds.and_then(|seconds| entry.change(at, seconds));
                let shift = change.map_or(DVec3::ZERO, |change| change.transform_point3(at) - at);
                let pose = if seconds.is_some() { &entry.body.pose } else { &entry.previous };
                self.emit(key, pose, &region.swept(shift), shift, &mut emit);
            }
        });
    }

    /// Every piece that touches `region`, where its body is now.
    pub fn pieces(&self, region: &Aabb, filter: Filter, emit: &mut dyn FnMut(Piece, Aabb)) {
        self.still_pieces(region, filter, &mut *emit);
        self.moving_pieces(region, filter, DVec3::ZERO, Some(0.0), emit);
    }

    /// Visits the convex pieces on the layers of `mask` that touch `region`, in no particular order.
    pub fn primitives_in(&self, region: &Aabb, mask: u32, mut visit: impl FnMut(BodyId, Option<OneWay>, &Primitive)) {
        self.pieces(region, Filter { mask, exceptions: &[] }, &mut |piece, _| {
            visit(piece.body, piece.one_way, &piece.primitive)
        });
    }

    /// What the collider `leaf` does to `feet` in this step, and where it has taken the point `contact`.
    pub fn motion(&self, leaf: u32, feet: DVec3, contact: DVec3, seconds: f64) -> Option<(Motion, DVec3)> {
        let entry = &self.entries[self.leaves[leaf as usize].entry];
        let body = &entry.body;
        let mut motion = Motion { rigid: entry.bulk, ..Motion::default() };
        let mut carried = contact;
        if entry.previous != body.pose {
            let change = entry.change(feet, seconds)?;
            carried = change.transform_point3(contact);
            motion.shift = change.transform_point3(feet) - feet;
            let (x, z) = (change.matrix3.x_axis.xz(), change.matrix3.z_axis.xz());
            motion.turn = if z.x == x.y { 0.0 } else { libm::atan2(z.x - x.y, x.x + z.y) };
        } else if !body.conveys() && entry.timed_move.is_none() {
            return None;
        }
        let timed = entry.timed_move.map(|(change, own)| (change.transform_point3(feet) - feet) * (seconds / own));
        motion.even_shift = timed.filter(|&shift| is_travel(shift, seconds)).unwrap_or(motion.shift);
        motion.conveyed = body.surface_velocity * seconds;
        if body.surface_spin != DVec3::ZERO {
            let arm = feet - body.pose.translation;
            motion.conveyed += DQuat::from_scaled_axis(body.surface_spin * seconds) * arm - arm;
            motion.turn += body.surface_spin.y * seconds;
        }
        Some((motion, carried))
    }

    /// The short way out for a segment that is inside the convex mesh `leaf`.
    pub fn buried(&self, leaf: u32, segment: &Segment, radius: f64) -> Option<Distance> {
        let Leaf { entry, collider, .. } = self.leaves[leaf as usize];
        let body = &self.entries[entry].body;
        let collider = &body.colliders[collider];
        collider
            .shape
            .nearest_exit(&(body.pose * collider.offset), [segment.bottom, segment.top()])?
            .distance_to(segment, radius)
    }
}
