//! Finds what the capsule overlaps most.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Mover;
use super::tolerances::{HEAD_ON, MIN_IN_PLANE, ON_FACE, OVERLAP};
use crate::level::order::rank_vectors;
use crate::level::{BodyId, BodyKind, Distance, MIN_UPWARD, Owner, Piece, Primitive, Segment};

/// In radians. Its multiples spread evenly round a circle.
const GOLDEN_ANGLE: f64 = 2.399_963;

/// An overlap of the capsule and a piece.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub normal: DVec3,
    pub depth: f64,
    pub point: DVec3,
    pub owner: Owner,
    pub body: BodyId,
    pub kind: BodyKind,
    /// How far the piece has come in this step.
    pub shift: DVec3,
    pub is_hard: bool,
    /// It is with the face, and not an edge, of something hard and still.
    pub is_fixed_face: bool,
    /// A one-sided face, of no solid, that the feet came at from behind. It is deep from the first, and pushes them on through.
    pub from_behind: bool,
}

impl Contact {
    /// Turns a contact with another character to face `way` squarely, if it nearly does.
    #[inline]
    pub fn squared_to(self, way: DVec2) -> Self {
        let across = self.normal.xz();
        if self.kind != BodyKind::Character || across.perp_dot(way).abs() >= -across.dot(way) * HEAD_ON {
            return self;
        }
        let facing = way * (across.dot(way) / way.length_squared());
        Self { normal: super::at_height(facing, self.normal.y), ..self }
    }
}

/// Whether it can crush. Rigid bodies and the crowd are soft: they give way.
#[inline]
pub(super) fn is_hard(piece: &Piece) -> bool {
    !piece.kind.is_rigid() && matches!(piece.owner, Owner::Collider { .. })
}

/// Which solids a probe meets.
#[derive(Clone, Copy, Debug)]
pub(super) enum Meets {
    Hard,
    /// All but light rigid bodies.
    Pushers,
    All,
}

/// Which pieces count, and when.
#[derive(Clone, Copy, Debug)]
pub(super) enum Probe {
    /// Solid surfaces, where they end this step.
    Surfaces,
    /// The insides of solids too, with `lag`, a share of this step's movement, still to come.
    Solids { lag: f64, meets: Meets },
    /// Steep one-way faces too, if a capsule with its feet at `from` was above them.
    Sinking { from: DVec3 },
    /// The hard surfaces that a capsule with its feet at `from` is clear of.
    Ahead { from: DVec3 },
}

impl Probe {
    /// Solids, where they end this step.
    pub fn now(meets: Meets) -> Self {
        Self::Solids { lag: 0.0, meets }
    }
}

impl Mover<'_> {
    #[inline]
    pub(super) fn deepest(&mut self, feet: DVec3, probe: Probe) -> Option<Contact> {
        self.cover(feet);
        let segment = self.shape.segment(feet);
        let mut deepest: Option<(Distance, &Piece)> = None;
        for piece in self.nearby.iter() {
            if let Some(gap) = self.overlap(piece, &segment, probe)
                && let Some(gap) = self.past_allowed_depth(piece, gap)
                && deepest.is_none_or(|(best, holder)| {
                    (gap.distance.total_cmp(&best.distance))
                        .then_with(|| rank_vectors(best.normal, gap.normal))
                        .then_with(|| rank_vectors(best.point, gap.point))
                        .then_with(|| rank_vectors(holder.shift, piece.shift))
                        .then_with(|| piece.kind.is_rigid().cmp(&holder.kind.is_rigid()))
                        .is_lt()
                })
            {
                deepest = Some((gap, piece));
            }
        }
        deepest.map(|(gap, piece)| Contact {
            normal: gap.normal,
            depth: self.shape.radius - gap.distance,
            point: gap.point,
            owner: piece.owner,
            body: piece.body,
            kind: piece.kind,
            shift: piece.shift,
            is_hard: is_hard(piece),
            is_fixed_face: is_hard(piece) && piece.shift == DVec3::ZERO && match piece.primitive {
                Primitive::Triangle(face) => face.normal.dot(gap.normal).abs() > ON_FACE,
                Primitive::Round(_) | Primitive::Plane { .. } => piece.kind != BodyKind::Character,
                Primitive::Block(_) | Primitive::Interior(_) => false,
            },
            from_behind: matches!(piece.primitive, Primitive::Triangle(face) if face.is_ahead_of(self.shape.center(self.origin)))
 && self.whole(piece.owner) == piece.owner,
        })
    }

    #[inline]
    pub(super) fn is_free(&mut self, feet: DVec3) -> bool {
        self.deepest(feet, Probe::Surfaces).is_none()
    }

    /// How deep the piece `owner` is in a capsule at `feet`, with `lag` of this step's movement to come.
    pub(super) fn depth_in(&self, owner: Owner, feet: DVec3, lag: f64) -> Option<f64> {
        let (segment, whole) = (self.shape.segment(feet), self.whole(owner));
        (self.nearby.iter().filter(|piece| whole.includes(piece.owner)))
            .filter_map(|piece| self.overlap(piece, &segment, Probe::Solids { lag, meets: Meets::All }))
            .map(|gap| self.shape.radius - gap.distance)
            .reduce(f64::max)
    }

    /// What is left of an overlap once the depth that `piece` is allowed is taken off.
    #[inline]
    fn past_allowed_depth(&self, piece: &Piece, gap: Distance) -> Option<Distance> {
        if !self.nearby.has_overlaps() {
            return Some(gap);
        }
        let distance = gap.distance + self.nearby.allowed_depth(piece.owner);
        (distance < self.shape.radius - OVERLAP).then_some(Distance { distance, ..gap })
    }

    #[inline]
    pub(super) fn overlap(&self, piece: &Piece, segment: &Segment, probe: Probe) -> Option<Distance> {
        let gap = self.overlap_in_space(piece, segment, probe)?;
        if !self.shape.side_locked || gap.normal.x.abs() + gap.normal.y.abs() > MIN_IN_PLANE {
            return Some(gap);
        }
        // The side plane has no way out along z. What only grazes it is not there, and what holds its core is left upward.
        (gap.distance < 0.0).then_some(Distance { normal: DVec3::Y, ..gap })
    }

    #[inline]
    fn overlap_in_space(&self, piece: &Piece, segment: &Segment, probe: Probe) -> Option<Distance> {
        let within = self.shape.radius - OVERLAP;
        match (piece.one_way, probe) {
            (None, Probe::Solids { meets: Meets::Hard, .. } | Probe::Ahead { .. }) if !is_hard(piece) => None,
            (None, Probe::Solids { meets: Meets::Pushers, .. }) if self.shape.outweighs(piece.kind) => None,
            (None, Probe::Ahead { from }) => (piece.primitive.distance_to(segment, within))
                .filter(|_| self.depth_in(piece.owner, from, 0.0).is_none()),
            (None, Probe::Solids { lag, .. }) => {
                let segment = Segment { bottom: segment.bottom + piece.shift * lag, ..*segment };
                match (&piece.primitive, piece.owner) {
                    (Primitive::Interior(_), Owner::Collider { leaf, .. }) => {
                        self.obstacles.level.buried(leaf, &segment, within)
                    }
                    // Other characters are only known where they end the step.
                    (_, Owner::Character(_)) if lag > 0.0 && piece.shift == DVec3::ZERO => None,
                    (Primitive::Round(other), Owner::Character(_)) => {
                        piece.primitive.distance_to(&segment, within).map(|gap| {
                            if gap.distance == -other.radius {
                                Distance { normal: self.way_apart(), ..gap }
                            } else {
                                gap
                            }
                        })
                    }
                    (primitive, _) => primitive.distance_to(&segment, within),
                }
            }
            (None, _) if self.nearby.has_overlaps() && matches!(piece.primitive, Primitive::Interior(_)) => {
                let Owner::Collider { leaf, .. } = piece.owner else { return None };
                self.obstacles.level.buried(leaf, segment, within)
            }
            (None, _) => piece.primitive.distance_to(segment, within),
            (Some(rule), Probe::Sinking { from }) => piece.primitive.distance_to(segment, within).filter(|gap| {
                let face = match piece.primitive {
                    Primitive::Triangle(triangle) => triangle.normal,
                    Primitive::Round(_) => gap.normal,
                    _ => DVec3::Y,
                };
                rule.faces_up(face)
                    && !self.shape.is_walkable(face)
                    && gap.normal.y > MIN_UPWARD
                    && !self.is_passing(gap.point.y)
                    && piece
                        .primitive
                        .distance_to(&self.shape.segment(from), (within - rule.margin).max(OVERLAP))
                        .is_none()
            }),
            (Some(_), _) => None,
        }
    }

    /// Characters in the very same place each leave it by a way of their own.
    fn way_apart(&self) -> DVec3 {
        let own = self.obstacles.crowd.map_or(0, |(_, own)| own);
        let (sine, cosine) = libm::sincos(own as f64 * GOLDEN_ANGLE);
        self.shape.flatten(DVec3::new(cosine, 0.0, sine)).normalize_or(DVec3::X)
    }

    /// Whether a drop is going through one-way surfaces at this height.
    pub(super) fn is_passing(&self, height: f64) -> bool {
        self.state.passing_above.is_some_and(|above| height >= above)
    }
}
