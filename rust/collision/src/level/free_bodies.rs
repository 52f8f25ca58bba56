//! Finds the bodies that the engine moves by its own physics: rigid bodies and characters.

use super::{Entry, Level, LevelView, Piece, Tree};
use crate::{Aabb, Body, BodyId, BodyKind};

/// A rigid body is expected to go at most this many times as far in the next step as it did in the last.
const SPEED_UP: f64 = 1.5;
/// No further than this, in metres, so that one teleported body is not near everybody.
const MAX_TRAVEL: f64 = 5.0;

/// How much there is of a rigid body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bulk {
    /// In kg.
    pub mass: f64,
    /// Along its own longest axis, in metres.
    pub size: f64,
}

impl Bulk {
    pub(super) fn of(body: &Body) -> Option<Self> {
        let mass = body.kind.mass()?;
        let bounds = body.colliders.iter().map(|collider| collider.shape.bounds_at(&collider.offset));
        Some(Self { mass, size: bounds.fold(Aabb::EMPTY, |all, one| all.union(&one)).size().max_element() })
    }
}

impl Entry {
    /// How far, in metres, a point within `bounds` may go in the next step.
    pub(super) fn expected_travel(&self, bounds: &Aabb) -> f64 {
        let (now, before) = (&self.body.pose, &self.previous);
        let turn = (now.matrix3 - before.matrix3).to_cols_array().into_iter().fold(0.0, |most, it| it.abs().max(most));
        ((now.translation.distance(before.translation) + turn * bounds.size().length()) * SPEED_UP).min(MAX_TRAVEL)
    }
}

impl Level {
    /// None unless the body is rigid or a prop.
    #[inline]
    pub fn bulk(&self, id: BodyId) -> Option<Bulk> {
        (self.rigid_bodies > 0).then(|| self.entries[*self.by_id.get(&id)?].bulk)?
    }

    /// Whether any body is rigid or a character.
    #[inline]
    pub fn has_free_bodies(&self) -> bool {
        self.free_bodies > 0
    }

    /// Visits each rigid body and character, on any layer, that is near `region` or may reach it in the next step.
    /// A body is visited once for each such collider.
    #[inline]
    pub fn free_bodies_near(&self, region: &Aabb, mut visit: impl FnMut(BodyId, BodyKind)) {
        self.free_leaves_near(region, |_, entry| visit(entry.id, entry.body.kind));
    }

    /// Whether a rigid body that moved in the last step is near `region`.
    pub fn has_moving_rigid_body_in(&self, region: &Aabb) -> bool {
        let mut found = false;
        if self.longest_travel > 0.0 {
            self.leaves_in(Tree::Rigid, region, |_, leaf| found |= self.entries[leaf.entry].travel > 0.0);
        }
        found
    }

    #[inline]
    fn free_leaves_near(&self, region: &Aabb, mut visit: impl FnMut(u32, &Entry)) {
        if !self.has_free_bodies() {
            return;
        }
        for (tree, travel) in [(Tree::Still, 0.0), (Tree::Moving, 0.0), (Tree::Rigid, self.longest_travel)] {
            self.leaves_in(tree, &region.grown(travel), |key, leaf| {
                let entry = &self.entries[leaf.entry];
                if entry.body.kind.is_free() && leaf.bounds.grown(entry.travel).intersects(region) {
                    visit(key, entry);
                }
            });
        }
    }
}

impl LevelView<'_> {
    /// The pieces of the rigid bodies that are near `region` or may reach it, each with its body's layers and how far it may go, in metres.
    pub fn rigid_pieces_near(&self, region: &Aabb, mut visit: impl FnMut(Piece, u32, f64)) {
        self.level.free_leaves_near(&self.frame.bounds_to_world(region), |leaf, entry| {
            if entry.body.kind.is_rigid() {
                let mut visit = |piece, _| visit(piece, entry.body.layers, entry.travel);
                self.emit(leaf, &entry.body.pose, &region.grown(entry.travel), glam::DVec3::ZERO, &mut visit);
            }
        });
    }
}
