//! The pieces round one character. The still ones are kept from step to step.

use glam::DVec3;

use super::Mover;
use super::tolerances::{KEPT_AHEAD, KEPT_MARGIN, LOOK_ASIDE, SIDE_DEPTH_RADII, STRAY};
use crate::Aabb;
use crate::level::{Hit, Owner, Piece, Shortlist, cast_among};

/// Nothing here is state: it only saves work, and a fresh one gives the same results.
#[derive(Clone, Debug)]
pub(crate) struct Nearby {
    /// The kept still pieces, then this step's moving ones.
    pieces: Vec<Piece>,
    /// The bounds of the kept pieces.
    bounds: Vec<Aabb>,
    kept: Aabb,
    revision: u64,
    /// The pieces that the capsule can reach with its feet in `covered`.
    picked: Vec<u32>,
    covered: Aabb,
    /// What it overlaps and cannot leave in this step, each with the depth that is allowed.
    pub(super) overlaps: Vec<(Owner, f64)>,
    /// The capsule is not known to be clear of the still pieces.
    pub(super) unchecked: bool,
    /// Standing still changed nothing, and nothing has happened since, so it would change nothing again.
    pub(super) at_rest: bool,
    /// The frame has just turned, and may well turn again before the kept pieces could serve another step.
    is_turning: bool,
    shortlist: Shortlist,
}

impl Default for Nearby {
    fn default() -> Self {
        Self {
            // Enough for most ground, so that a step rarely has to grow them.
            pieces: Vec::with_capacity(32),
            bounds: Vec::with_capacity(32),
            kept: Aabb::EMPTY,
            revision: 0,
            picked: Vec::with_capacity(32),
            covered: Aabb::EMPTY,
            overlaps: Vec::with_capacity(8),
            unchecked: true,
            at_rest: false,
            is_turning: false,
            shortlist: Shortlist::default(),
        }
    }
}

impl Nearby {
    /// Call when the capsule has been put somewhere without moving there.
    pub fn recheck(&mut self) {
        self.unchecked = true;
    }

    /// Call when the character would pick other pieces: its size or its filter has changed.
    pub fn forget(&mut self) {
        (self.kept, self.unchecked) = (Aabb::EMPTY, true);
        self.shortlist.forget();
    }

    /// Call when the frame that the pieces are in has changed.
    pub fn leave_frame(&mut self) {
        (self.kept, self.unchecked, self.is_turning) = (Aabb::EMPTY, true, true);
    }

    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = &Piece> {
        self.picked.iter().map(|&index| &self.pieces[index as usize])
    }

    /// The pieces of moving bodies and other characters.
    #[inline]
    pub(super) fn movers(&self) -> &[Piece] {
        &self.pieces[self.bounds.len()..]
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.picked.is_empty()
    }

    #[inline]
    pub(super) fn needs_room(&self) -> bool {
        self.unchecked || !self.movers().is_empty()
    }

    /// The most that a body round it moved in the last step, in metres.
    #[inline]
    pub fn farthest_shift(&self) -> f64 {
        self.movers().iter().fold(0.0, |most, piece| piece.shift.abs().max_element().max(most))
    }

    /// Whether it has never been stepped with.
    pub fn is_unused(&self) -> bool {
        self.covered == Aabb::EMPTY
    }

    #[inline]
    pub(super) fn has_overlaps(&self) -> bool {
        !self.overlaps.is_empty()
    }

    /// How far `owner` may reach into the capsule.
    #[inline]
    pub(super) fn allowed_depth(&self, owner: Owner) -> f64 {
        self.overlaps.iter().filter(|(whole, _)| whole.includes(owner)).fold(0.0, |most, (_, depth)| depth.max(most))
    }

    /// Whether `piece` is a hard one that has been let into the capsule.
    #[inline]
    pub(super) fn is_stuck_in(&self, piece: &Piece) -> bool {
        self.allowed_depth(piece.owner) > 0.0 && super::contact::is_hard(piece)
    }
}

impl<'a> Mover<'a> {
    /// Goes on with a shape of the same size and another plane, which meets other pieces.
    pub fn switch_shape(&mut self, shape: &'a super::CapsuleShape) {
        self.shape = shape;
        self.pick(self.state.feet, DVec3::ZERO);
    }

    #[inline]
    pub(super) fn begin(&mut self, expected: DVec3) {
        let (nearby, view) = (&mut *self.nearby, self.obstacles.level);
        nearby.overlaps.clear();
        // What was moving may be gone now, or have come to rest.
        nearby.unchecked |= !nearby.movers().is_empty();
        if nearby.revision != view.level.revision() {
            if view.changed_since(nearby.revision, &nearby.kept) {
                nearby.forget();
            }
            nearby.revision = view.level.revision();
        }
        let limit = DVec3::splat(self.shape.radius);
        self.pick(self.origin, expected.max(-limit).min(limit));
    }

    /// Makes sure that the picked pieces are those round `feet`.
    #[inline]
    pub(super) fn cover(&mut self, feet: DVec3) {
        if !self.nearby.covered.contains_point(feet) {
            self.pick(feet, DVec3::ZERO);
        }
    }

    /// The first solid surface between two points. The kept pieces answer where they can.
    pub(super) fn ray(&self, from: DVec3, to: DVec3) -> Option<Hit> {
        let (nearby, level, filter) = (&*self.nearby, self.obstacles.level, self.obstacles.filter);
        let gather = |region: &Aabb, visit: &mut dyn FnMut(&Piece)| {
            if nearby.kept.contains(region) {
                let near = nearby.pieces.iter().zip(&nearby.bounds).filter(|(_, bounds)| bounds.intersects(region));
                near.for_each(|(piece, _)| visit(piece));
            } else {
                level.still_pieces(region, filter, |piece, _| visit(&piece));
            }
            level.moving_pieces(region, filter, DVec3::ZERO, Some(0.0), |piece, _| visit(&piece));
        };
        cast_among(from, to, 0.0, |piece| piece.one_way.is_none(), gather)
    }

    fn pick(&mut self, feet: DVec3, ahead: DVec3) {
        let (nearby, obstacles, shape) = (&mut *self.nearby, &self.obstacles, self.shape);
        let stray = DVec3::new(STRAY, shape.radius, STRAY);
        nearby.covered = Aabb::new(feet - stray, feet + stray).swept(ahead);
        // A wall that only grazes the side plane cannot be left or slid along, so it is not there.
        let aside = shape.radius + LOOK_ASIDE;
        let deep = if shape.side_locked { shape.radius * SIDE_DEPTH_RADII - STRAY } else { aside };
        let region = Aabb::new(
            nearby.covered.min - DVec3::new(aside, shape.step, deep),
            nearby.covered.max + DVec3::new(aside, shape.height.max(shape.step), deep),
        );

        if !nearby.kept.contains(&region) {
            let wider = region.grown(KEPT_MARGIN).swept((ahead * KEPT_AHEAD.0).clamp_length_max(KEPT_AHEAD.1));
            nearby.pieces.clear();
            nearby.bounds.clear();
            let mut keep = |piece, bounds| {
                nearby.pieces.push(piece);
                nearby.bounds.push(bounds);
            };
            if std::mem::take(&mut nearby.is_turning) {
                nearby.kept = region.grown(aside - deep + STRAY);
                let wider = wider.union(&nearby.kept.grown(KEPT_MARGIN));
                obstacles.level.listed_pieces(
                    &mut nearby.shortlist,
                    [&nearby.kept, &wider],
                    obstacles.filter,
                    &mut keep,
                );
            } else {
                nearby.kept = wider;
                obstacles.level.still_pieces(&wider, obstacles.filter, keep);
            }
        }
        nearby.pieces.truncate(nearby.bounds.len());
        nearby.picked.clear();
        for (index, bounds) in nearby.bounds.iter().enumerate() {
            if bounds.intersects(&region) {
                nearby.picked.push(index as u32);
            }
        }

        let mut add = |piece: Piece| {
            nearby.picked.push(nearby.pieces.len() as u32);
            nearby.pieces.push(piece);
        };
        obstacles.level.moving_pieces(&region, obstacles.filter, self.origin, obstacles.seconds, |piece, _| add(piece));
        if let Some((crowd, own)) = obstacles.crowd {
            crowd.pieces(own, obstacles.level.frame, &region, obstacles.filter, add);
        }
    }
}
