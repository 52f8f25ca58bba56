//! Gathers the pieces of the level that lie in a region.

use glam::{DAffine3, DQuat, DVec3, Vec3Swizzles};

use super::{Bulk, Entry, Leaf, Level, Tree};
use crate::{Aabb, BodyId, BodyKind, CharacterId, Distance, Frame, OneWay, Primitive, Segment};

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
    pub(super) fn change(&self, at: DVec3, seconds: f64) -> Option<DAffine3> {
        let seconds = self.timed_move.map_or(seconds, |(_, own)| own.max(seconds));
        (self.previous != self.body.pose)
            .then(|| self.body.pose * self.previous.inverse())
            .filter(|change| is_travel(change.transform_point3(at) - at, seconds))
    }
}

/// A level as it lies in a frame. All that these queries take and give is in that frame.
#[derive(Clone, Copy)]
pub struct LevelView<'a> {
    pub level: &'a Level,
    pub frame: &'a Frame,
}

impl Level {
    #[inline(always)]
    pub fn view<'a>(&'a self, frame: &'a Frame) -> LevelView<'a> {
        LevelView { level: self, frame }
    }

    /// Every piece that touches `region`, where its body is now.
    pub fn pieces(&self, region: &Aabb, filter: Filter, emit: &mut dyn FnMut(Piece, Aabb)) {
        self.view(&Frame::IDENTITY).pieces(region, filter, emit);
    }

    /// Visits the convex pieces on the layers of `mask` that touch `region`, in no particular order.
    pub fn primitives_in(&self, region: &Aabb, mask: u32, mut visit: impl FnMut(BodyId, Option<OneWay>, &Primitive)) {
        self.pieces(region, Filter { mask, exceptions: &[] }, &mut |piece, _| {
            visit(piece.body, piece.one_way, &piece.primitive)
        });
    }
}

impl LevelView<'_> {
    pub(super) fn emit(
        &self,
        key: u32,
        pose: &DAffine3,
        region: &Aabb,
        shift: DVec3,
        emit: &mut dyn FnMut(Piece, Aabb),
    ) {
        self.emit_among(key, None, pose, region, shift, emit);
    }

    /// It holds the code of every kind of shape, so all callers share one copy.
    pub(super) fn emit_among(
        &self,
        key: u32,
        parts: Option<&[u32]>,
        pose: &DAffine3,
        region: &Aabb,
        shift: DVec3,
        emit: &mut dyn FnMut(Piece, Aabb),
    ) {
        let Leaf { entry, collider, .. } = self.level.leaves[key as usize];
        let entry = &self.level.entries[entry];
        let collider = &entry.body.colliders[collider];
        let pose = self.frame.pose_to_local(&(*pose * collider.offset));
        collider.shape.primitives_among(parts, &pose, region, |part, primitive| {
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
        self.level.leaves_in(Tree::Still, &self.frame.bounds_to_world(region), |key, leaf| {
            let entry = &self.level.entries[leaf.entry];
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
        if !self.level.has_movers() {
            return;
        }
        let (at, in_world) = (self.frame.to_world(at), self.frame.bounds_to_world(region));
        for tree in [Tree::Moving, Tree::Rigid] {
            self.level.leaves_in(tree, &in_world, |key, leaf| {
                let entry = &self.level.entries[leaf.entry];
                if filter.admits(entry.id, entry.body.layers) {
                    let change = seconds.and_then(|seconds| entry.change(at, seconds));
                    let shift =
                        change.map_or(DVec3::ZERO, |change| self.frame.to_local(change.transform_point3(at) - at));
                    let pose = if seconds.is_some() { &entry.body.pose } else { &entry.previous };
                    self.emit(key, pose, &region.swept(shift), shift, &mut emit);
                }
            });
        }
    }

    /// Every piece that touches `region`, where its body is now.
    pub fn pieces(&self, region: &Aabb, filter: Filter, emit: &mut dyn FnMut(Piece, Aabb)) {
        self.still_pieces(region, filter, &mut *emit);
        self.moving_pieces(region, filter, DVec3::ZERO, Some(0.0), emit);
    }

    /// What the collider `leaf` does to `feet` in this step, and where it has taken the point `contact`.
    pub fn motion(&self, leaf: u32, feet: DVec3, contact: DVec3, seconds: f64) -> Option<(Motion, DVec3)> {
        let entry = &self.level.entries[self.level.leaves[leaf as usize].entry];
        let (body, frame) = (&entry.body, self.frame);
        let feet = frame.to_world(feet);
        let mut motion = Motion { rigid: entry.bulk, ..Motion::default() };
        let mut carried = contact;
        if entry.previous != body.pose {
            let change = entry.change(feet, seconds)?;
            carried = frame.to_local(change.transform_point3(frame.to_world(contact)));
            motion.shift = change.transform_point3(feet) - feet;
            let [x, z] = [DVec3::X, DVec3::Z].map(|axis| frame.to_local(change.matrix3 * frame.to_world(axis)).xz());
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
            motion.turn += frame.to_local(body.surface_spin).y * seconds;
        }
        for way in [&mut motion.shift, &mut motion.even_shift, &mut motion.conveyed] {
            *way = frame.to_local(*way);
        }
        Some((motion, carried))
    }

    /// Whether the still tree may have changed within `region` since `revision`.
    pub fn changed_since(&self, revision: u64, region: &Aabb) -> bool {
        self.level.changed_since(revision, &self.frame.bounds_to_world(region))
    }

    /// The short way out for a segment that is inside the convex mesh `leaf`.
    pub fn buried(&self, leaf: u32, segment: &Segment, radius: f64) -> Option<Distance> {
        let Leaf { entry, collider, .. } = self.level.leaves[leaf as usize];
        let body = &self.level.entries[entry].body;
        let collider = &body.colliders[collider];
        collider
            .shape
            .nearest_exit(&self.frame.pose_to_local(&(body.pose * collider.offset)), [segment.bottom, segment.top()])?
            .distance_to(segment, radius)
    }
}
