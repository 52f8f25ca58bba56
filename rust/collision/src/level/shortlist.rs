//! Finds still pieces for a frame that turns in every step, as on a planet or a curved lane.
//!
//! Pieces do not outlast the frame that they were placed in. Which parts are near does, so only the placing is repeated.

use glam::DVec3;

use super::{Filter, LevelView, Owner, Piece};
use crate::{Aabb, Frame};

/// The parts of still colliders round one place, in one level. It only saves work.
#[derive(Clone, Debug, Default)]
pub struct Shortlist {
    /// Where it is complete, in `frame` and for the layers of `mask`.
    bounds: Option<Aabb>,
    frame: Frame,
    mask: u32,
    revision: u64,
    /// The leaf, the number and the bounds of each part. Those of a leaf are together.
    parts: Vec<(u32, u32, Aabb)>,
    /// Kept for its capacity.
    near: Vec<u32>,
}

impl Shortlist {
    /// Call before using it with another level.
    pub fn forget(&mut self) {
        self.bounds = None;
    }
}

impl LevelView<'_> {
    /// As [`still_pieces`](Self::still_pieces). If `list` does not reach that far, it is made again for `wider`.
    pub fn listed_pieces(
        &self,
        list: &mut Shortlist,
        [region, wider]: [&Aabb; 2],
        filter: Filter,
        emit: &mut dyn FnMut(Piece, Aabb),
    ) {
        let mut wanted = Frame::new(list.frame.rotation().conjugate() * self.frame.rotation()).bounds_to_world(region);
        let holds = |bounds: Aabb| {
            bounds.contains(&wanted)
                && (list.revision == self.level.revision()
                    || !self.level.view(&list.frame).changed_since(list.revision, &bounds))
        };
        if list.mask != filter.mask || !list.bounds.is_some_and(holds) {
            (list.bounds, list.frame, list.mask, wanted) = (Some(*wider), *self.frame, filter.mask, *region);
            list.parts.clear();
            self.still_pieces(wider, Filter { exceptions: &[], ..filter }, |piece, bounds| {
                if let Owner::Collider { leaf, part } = piece.owner {
                    list.parts.push((leaf, part, bounds));
                }
            });
        }
        list.revision = self.level.revision();
        for parts in list.parts.chunk_by(|a, b| a.0 == b.0) {
            list.near.clear();
            list.near.extend(parts.iter().filter(|part| part.2.intersects(&wanted)).map(|part| part.1));
            let entry = &self.level.entries[self.level.leaves[parts[0].0 as usize].entry];
            if !list.near.is_empty() && filter.admits(entry.id, entry.body.layers) {
                self.emit_among(parts[0].0, Some(&list.near), &entry.body.pose, region, DVec3::ZERO, emit);
            }
        }
    }
}
