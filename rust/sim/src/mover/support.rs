//! Decides what the feet can stand on, and at what height.
//!
//! The capsule's foot is lowered onto each surface, and the highest that can bear it wins. An edge is judged by the
//! face behind it, and holds the feet flush with that face, so a character neither rolls off a ledge nor sinks at it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::tolerances::{FLATNESS_BIAS, OVERLAP};
use super::{Ground, GroundKind, Mover, at_height, gradient};
use crate::level::order::rank_vectors;
use crate::level::{BodyId, BodyKind, Owner, Piece, Rest};

/// A place to stand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Support {
    pub height: f64,
    /// A lower height that would do, with the foot rolled over a ledge's edge.
    pub stooped: Option<f64>,
    pub ground: Ground,
    pub body: BodyId,
}

/// A surface that the foot could rest on.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub piece: &'a Piece,
    pub rest: Rest,
    /// The feet's height when the round foot touches it.
    pub touching: f64,
    /// The feet's height when they are held flush with its face. Never lower than `touching`.
    pub flush: f64,
    /// From the contact to the centre of the foot.
    pub lean: DVec3,
    /// The foot bears on it no more steeply than on a walkable slope.
    pub rolls: bool,
}

impl Candidate<'_> {
    /// Whether feet that were at `from` came from above this one-way surface, which has since risen by `risen`.
    pub fn was_under(&self, from: DVec3, axis: DVec2, risen: f64) -> bool {
        let margin = self.piece.one_way.map_or(0.0, |rule| rule.margin);
        let back = gradient(self.rest.face).dot(from.xz() - axis);
        self.flush + back.min(0.0) - risen <= from.y + margin + OVERLAP
    }
}

impl Mover<'_> {
    /// The highest surface under `axis` that `allows` accepts, of those that the foot touches above `lowest`.
    #[inline]
    pub(super) fn support(&self, axis: DVec2, lowest: f64, allows: impl Fn(&Candidate) -> bool) -> Option<Support> {
        let radius = self.shape.radius;
        let mut best: Option<Candidate> = None;
        let mut best_rank = lowest + radius;
        for piece in self.nearby.iter() {
            // The reach is a little less than touching, so that a wall's own edges never hold.
            let Some(rest) = piece.primitive.rest(axis, radius, radius - OVERLAP * 2.0, best_rank - FLATNESS_BIAS)
            else {
                continue;
            };
            let rank = rest.center + FLATNESS_BIAS * (rest.face.y - if piece.one_way.is_some() { 0.1 } else { 0.0 });
            let loses_tie = |best: &Candidate| {
                (rank_vectors(rest.face, best.rest.face))
                    .then_with(|| rank_vectors(rest.point, best.rest.point))
                    .then_with(|| best.rest.on_edge.cmp(&rest.on_edge))
                    .is_le()
            };
            if rank < best_rank || rank == best_rank && best.as_ref().is_some_and(loses_tie) {
                continue;
            }
            let candidate = self.candidate(piece, rest, axis);
            if allows(&candidate) && !self.nearby.is_stuck_in(piece) && self.bears(&candidate, axis) {
                (best, best_rank) = (Some(candidate), rank);
            }
        }
        best.map(|best| self.stand_on(&best, axis))
    }

    #[inline]
    fn candidate<'p>(&self, piece: &'p Piece, rest: Rest, axis: DVec2) -> Candidate<'p> {
        let radius = self.shape.radius;
        if !rest.on_edge {
            let height = rest.point.y - radius * (1.0 - rest.face.y);
            let rolls = self.shape.is_walkable(rest.face);
            return Candidate { piece, rest, touching: height, flush: height, lean: rest.face, rolls };
        }
        let touching = rest.center - radius;
        let lean = (at_height(axis, rest.center) - rest.point) / radius;
        let flush = match self.shape.is_walkable(rest.face) {
            true => touching.max(rest.point.y - radius * (1.0 - rest.face.y)).min(touching + self.shape.ledge_hold()),
            false => touching,
        };
        Candidate { piece, rest, touching, flush, lean, rolls: self.shape.is_walkable(lean) }
    }

    #[inline]
    fn bears(&self, candidate: &Candidate, axis: DVec2) -> bool {
        let Candidate { piece, rest, rolls, .. } = *candidate;
        let walkable = self.shape.is_walkable(rest.face);
        match piece.one_way {
            None if rolls => walkable || !self.is_inner_edge(candidate, axis),
            None if walkable => !self.is_trim(candidate),
            None => piece.kind == BodyKind::Kinematic && self.is_riser(candidate),
            Some(rule) => {
                (walkable || rolls)
                    && rule.faces_up(rest.face)
                    && !self.is_passing(rest.point.y)
                    && !(rest.on_edge && self.is_inner_edge(candidate, axis))
            }
        }
    }

    #[inline]
    fn stand_on(&self, candidate: &Candidate, axis: DVec2) -> Support {
        let Candidate { piece, rest, .. } = *candidate;
        let is_ledge = candidate.flush > candidate.touching + FLATNESS_BIAS && !self.is_crest(candidate, axis);
        let (height, normal) = match (is_ledge, candidate.rolls) {
            (true, _) => (candidate.flush, rest.face),
            (false, true) => (candidate.touching, candidate.lean),
            (false, false) => (candidate.touching, DVec3::Y),
        };
        let kind = match piece.owner {
            Owner::Character(id) => GroundKind::Character(id),
            _ if piece.one_way.is_some() => GroundKind::OneWay,
            _ => GroundKind::Solid,
        };
        let stooped = is_ledge.then_some(candidate.touching);
        Support { height, stooped, ground: Ground { point: rest.point, normal, kind }, body: piece.body }
    }

    /// The lowest that the one-way slopes which a drop is passing will be under the feet, after a move by `way`.
    pub fn passed_slopes_ahead(&mut self, way: DVec2) -> Option<f64> {
        let (feet, radius) = (self.state.feet, self.shape.radius);
        self.cover(feet);
        (self.nearby.iter().filter(|piece| piece.one_way.is_some()))
            .filter_map(|piece| piece.primitive.rest(feet.xz(), radius, radius, feet.y + radius - self.shape.step))
            .filter(|rest| rest.point.y <= feet.y + radius && self.is_passing(rest.point.y))
            .filter(|rest| self.shape.is_walkable(rest.face))
            .map(|rest| (rest.point.y, gradient(rest.face).dot(way)))
            .filter(|&(_, rise)| rise < -OVERLAP)
            .map(|(height, rise)| height + rise)
            .reduce(f64::min)
    }
}
