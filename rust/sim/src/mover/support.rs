//! Decides what the feet can stand on, and at what height.
//!
//! The capsule's foot is lowered onto each surface, and the highest that can bear it wins. An edge is judged by the face
//! behind it, and holds the feet level with that face, so a character neither rolls off a ledge nor sinks at it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::nearby::LOOK_ASIDE;
use super::{Ground, GroundKind, HEIGHT_SLACK, Mover, OVERLAP, at_height, gradient};
use crate::level::order::rank_vectors;
use crate::level::{BodyId, MIN_UPWARD, Owner, Piece, Rest, Segment};

/// Of two surfaces at one height, this many metres favour the flatter one, and a tenth of it the solid one.
const FLATNESS_BIAS: f64 = 1e-6;
/// An edge is a crest, not a ledge, if the floor under the feet leads to within this many metres of it.
const CREST_SLACK: f64 = 0.02;
/// The radius, in metres, of the sphere that finds the floor straight under the feet.
const PLUMB_RADIUS: f64 = 1e-4;
/// Where a tread's depth is felt for, in metres: this far out from its edge and this far above it.
/// With [`LOOK_ASIDE`], a tread under 8 cm deep is trim on a wall.
const TREAD_PROBE: (f64, f64) = (0.02, 0.12);
/// The cosine within which a wall behind a tread counts as parallel to its edge.
const BEHIND_TREAD: f64 = 0.9;
/// How many heights are sampled to each side of a steep face to see whether it is a low one.
const RISER_SAMPLES: u32 = 5;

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
    /// The feet's height when they are held level with its face. Never lower than `touching`.
    pub level: f64,
    /// From the contact to the centre of the foot.
    lean: DVec3,
    /// The foot bears on it no more steeply than on a walkable slope.
    pub rolls: bool,
}

impl Candidate<'_> {
    /// Whether feet that were at `from` came from above this one-way surface, which has since risen by `risen`.
    pub fn was_under(&self, from: DVec3, axis: DVec2, risen: f64) -> bool {
        let margin = self.piece.one_way.map_or(0.0, |rule| rule.margin);
        let back = gradient(self.rest.face).dot(from.xz() - axis);
        self.level + back.min(0.0) - risen <= from.y + margin + OVERLAP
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
            if allows(&candidate) && self.bears(&candidate, axis) {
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
            return Candidate { piece, rest, touching: height, level: height, lean: rest.face, rolls };
        }
        let touching = rest.center - radius;
        let lean = (at_height(axis, rest.center) - rest.point) / radius;
        let level = match self.shape.is_walkable(rest.face) {
            true => touching.max(rest.point.y - radius * (1.0 - rest.face.y)),
            false => touching,
        };
        Candidate { piece, rest, touching, level, lean, rolls: self.shape.is_walkable(lean) }
    }

    #[inline]
    fn bears(&self, candidate: &Candidate, axis: DVec2) -> bool {
        let Candidate { piece, rest, rolls, .. } = *candidate;
        let walkable = self.shape.is_walkable(rest.face);
        match piece.one_way {
            None if rolls => walkable || !self.is_inner_edge(candidate, axis),
            None if walkable => !self.is_trim(candidate),
            None => !piece.kind.is_rigid() && matches!(piece.owner, Owner::Collider { .. }) && self.is_riser(candidate),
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
        let is_ledge = candidate.level > candidate.touching + FLATNESS_BIAS && !self.is_crest(candidate, axis);
        let (height, normal) = match (is_ledge, candidate.rolls) {
            (true, _) => (candidate.level, rest.face),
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

    /// `support`, stooped if that is the only way to fit on it at `axis`.
    pub(super) fn stooped_to_fit(&mut self, support: Option<Support>, axis: DVec2) -> Option<Support> {
        let (support, height) = support.and_then(|support| Some((support, support.stooped?)))?;
        let edge = support.ground.point;
        let lean = (at_height(axis, height + self.shape.radius) - edge) / self.shape.radius;
        let fits = self.is_free(at_height(axis, height))
            && (self.shape.is_walkable(lean) || self.can_duck_onto(edge.with_y(support.height)));
        fits.then_some(Support { height, ..support })
    }

    /// Whether the foot may climb round a tread's edge to `feet`, as it must under a stairwell's sloping ceiling.
    /// A one-way floor would not stop it from stooping too low.
    fn can_duck_onto(&mut self, feet: DVec3) -> bool {
        self.cover(feet);
        let (segment, within) = (self.shape.segment(feet), self.shape.radius - OVERLAP);
        let is_underfoot =
            |piece: &Piece| piece.primitive.distance_to(&segment, within).is_none_or(|gap| gap.normal.y > MIN_UPWARD);
        self.nearby.iter().all(|piece| piece.one_way.is_none() && is_underfoot(piece))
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

    /// Whether a walkable floor straight under the feet leads up to this edge.
    pub(super) fn is_crest(&self, candidate: &Candidate, axis: DVec2) -> bool {
        let edge = candidate.rest.point;
        let lowest = edge.y - edge.xz().distance(axis) * self.shape.slope_tangent - CREST_SLACK;
        self.nearby.iter().filter_map(|piece| piece.primitive.rest(axis, PLUMB_RADIUS, PLUMB_RADIUS, lowest)).any(
            |floor| {
                self.shape.is_walkable(floor.face)
                    && floor.point.y <= candidate.touching + HEIGHT_SLACK
                    && floor.point.y + gradient(floor.face).dot(edge.xz() - axis) >= edge.y - CREST_SLACK
            },
        )
    }

    /// Whether a wall rises so close behind this edge that there is no tread to stand on.
    fn is_trim(&self, candidate: &Candidate) -> bool {
        let out = candidate.lean.with_y(0.0).normalize_or_zero();
        let probe = Segment::point(candidate.rest.point + out * TREAD_PROBE.0 + DVec3::Y * TREAD_PROBE.1);
        (self.nearby.iter().filter(|piece| piece.one_way.is_none()))
            .filter_map(|piece| piece.primitive.distance_to(&probe, LOOK_ASIDE))
            .any(|gap| gap.normal.dot(out) > BEHIND_TREAD)
    }

    /// Whether the foot would rest higher on another face of the same collider.
    fn is_inner_edge(&self, candidate: &Candidate, axis: DVec2) -> bool {
        let Owner::Collider { leaf: own, .. } = candidate.piece.owner else { return false };
        let (radius, above) = (self.shape.radius, candidate.rest.center + OVERLAP);
        (self.nearby.iter().filter(|piece| matches!(piece.owner, Owner::Collider { leaf, .. } if leaf == own)))
            .filter_map(|piece| piece.primitive.rest(axis, radius, radius, above))
            .any(|rest| rest.center > above)
    }

    /// Whether this steep face is the side of something no higher than a step: a sloped riser, a bevel or a pebble.
    fn is_riser(&self, candidate: &Candidate) -> bool {
        let (contact, step) = (candidate.rest.point, self.shape.step);
        let out = self.shape.flatten(candidate.lean.with_y(0.0)).normalize_or_zero();
        // The lowest and highest ground from the contact to the first walkable floor that way.
        let span_to_floor = |way: DVec3, mut span: (f64, f64)| {
            for sample in 1..=RISER_SAMPLES {
                let over = contact + way * (step * f64::from(sample) / f64::from(RISER_SAMPLES));
                let (from, to) = (over.with_y(contact.y + step * 2.0), over.with_y(span.1 - step));
                let hit = self.obstacles.level.cast(from, to, 0.0, self.obstacles.filter, |it| it.one_way.is_none())?;
                span = (span.0.min(hit.point.y), span.1.max(hit.point.y));
                if span.1 - span.0 > step {
                    return None;
                }
                if self.shape.is_walkable(hit.normal) {
                    return Some(span);
                }
            }
            None
        };
        !self.rises_past(candidate, out)
            && span_to_floor(out, (contact.y, contact.y)).and_then(|span| span_to_floor(-out, span)).is_some()
    }

    /// Whether the steep surface goes on for a step's height above the contact, where the samples would start inside it.
    fn rises_past(&self, candidate: &Candidate, out: DVec3) -> bool {
        let (contact, step) = (candidate.rest.point, self.shape.step);
        let over = contact + DVec3::Y * step * 2.0;
        let solid = |piece: &Piece| piece.one_way.is_none();
        let near = step / f64::from(RISER_SAMPLES);
        self.obstacles.level.cast(over + out * near, over - out * near, 0.0, self.obstacles.filter, solid).is_some()
    }
}
