//! What props ask of the level.

use glam::{DAffine3, DVec3};

use super::{Filter, Level, LevelView, Piece, Tree};
use crate::{Aabb, Body, BodyId, BodyKind, Collider};

/// A collider as a step begins, and how it moves in that step.
pub struct MovingCollider<'a> {
    pub id: BodyId,
    pub body: &'a Body,
    pub collider: &'a Collider,
    pub pose: DAffine3,
    /// How far it goes, in metres, at the point that was asked about.
    pub shift: DVec3,
    /// Of its surface at that point, which a conveyor adds to.
    pub velocity: DVec3,
    pub spin: DVec3,
}

impl Level {
    /// Visits at least the colliders that touch `region` in a step of `seconds`, but for those of rigid bodies and props.
    pub fn colliders_near(
        &self,
        region: &Aabb,
        filter: Filter,
        at: DVec3,
        seconds: f64,
        mut visit: impl FnMut(MovingCollider),
    ) {
        for tree in [Tree::Still, Tree::Moving] {
            self.leaves_in(tree, region, |_, leaf| {
                let entry = &self.entries[leaf.entry];
                let (id, body, collider) = (entry.id, &entry.body, &entry.body.colliders[leaf.collider]);
                if body.kind.is_rigid() || !filter.admits(id, body.layers) {
                    return;
                }
                let (mut start, mut shift, mut spin) = (&body.pose, DVec3::ZERO, body.surface_spin);
                if let Some(change) = entry.change(at, seconds) {
                    let turn = change.matrix3 - change.matrix3.transpose();
                    spin += DVec3::new(turn.y_axis.z, turn.z_axis.x, turn.x_axis.y) * (0.5 / seconds);
                    (start, shift) = (&entry.previous, change.transform_point3(at) - at);
                }
                let conveyed = body.surface_velocity + body.surface_spin.cross(at - start.translation);
                let (pose, velocity) = (*start * collider.offset, shift / seconds + conveyed);
                visit(MovingCollider { id, body, collider, pose, shift, velocity, spin });
            });
        }
    }

    /// Puts a prop's body at `pose`, carrying and pushing nothing on the way.
    pub fn place_prop(&mut self, id: BodyId, mass: f64, pose: DAffine3) {
        let kind = BodyKind::Prop { mass };
        if let Some(body) = self.body(id).filter(|body| body.kind != kind) {
            self.insert(id, Body { kind, ..body.clone() });
        }
        self.drive(id, pose, pose);
    }

    /// Says that something which is not in the level yet may have come into `bounds`.
    #[inline]
    pub fn note_disturbance(&mut self, bounds: &Aabb) {
        self.log.note(BodyId::NONE, || *bounds);
    }

    /// Where bodies, zones and gravity areas have changed since the last call, each with its body if it is one.
    /// The moves of rigid bodies and props are left out. None if anything may have changed.
    pub fn take_changes(&mut self) -> Option<Vec<(BodyId, Aabb)>> {
        let mut all = Vec::new();
        (self.log.take(&mut all) & self.zones.log.take(&mut all) & self.gravity.log.take(&mut all)).then_some(all)
    }

    /// Keeps no changes until they are next asked for.
    pub fn forget_changes(&mut self) {
        (self.log, self.zones.log, self.gravity.log) = Default::default();
    }

    #[inline]
    pub(super) fn log_change(&mut self, key: usize) {
        let entry = &self.entries[key];
        let bounds = entry.leaves.iter().map(|&leaf| self.leaves[leaf as usize].bounds);
        self.log.note(entry.id, || bounds.fold(Aabb::EMPTY, |all, one| all.union(&one)));
    }
}

impl LevelView<'_> {
    /// The pieces of one body that touch `region`.
    pub fn pieces_of(&self, id: BodyId, region: &Aabb, mut visit: impl FnMut(Piece)) {
        let Some(entry) = self.level.by_id.get(&id).map(|&key| &self.level.entries[key]) else { return };
        for &leaf in &entry.leaves {
            self.emit(leaf, &entry.body.pose, region, DVec3::ZERO, &mut |piece, _| visit(piece));
        }
    }
}
