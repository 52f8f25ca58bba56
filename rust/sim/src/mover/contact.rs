//! Finds what the capsule overlaps most.

use glam::DVec3;

use super::Mover;
use super::tolerances::{MIN_IN_PLANE, OVERLAP};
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
    pub moving: bool,
    /// A one-sided face that the feet came at from behind. It is deep from the first, and pushes them on through.
    pub from_behind: bool,
}

/// Which pieces count, and when.
#[derive(Clone, Copy, Debug)]
pub(super) enum Probe {
    /// Solid surfaces, where they end this step.
    Surfaces,
    /// The insides of solids too, with `lag`, a share of this step's movement, still to come.
    Solids { lag: f64 },
    /// Steep one-way faces too, if a capsule with its feet at `from` was above them.
    Sinking { from: DVec3 },
}

impl Mover<'_> {
    #[inline]
    pub(super) fn deepest(&mut self, feet: DVec3, probe: Probe) -> Option<Contact> {
        self.cover(feet);
        let segment = self.shape.segment(feet);
        let mut deepest: Option<(Distance, &Piece)> = None;
        for piece in self.nearby.iter() {
            if let Some(gap) = self.overlap(piece, &segment, probe)
                && (!self.shape.side_locked || gap.normal.x.abs() + gap.normal.y.abs() > MIN_IN_PLANE)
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
            moving: piece.shift != DVec3::ZERO,
            from_behind: matches!(piece.primitive, Primitive::Triangle(face) if face.is_ahead_of(self.origin + DVec3::Y * self.shape.height * 0.5)),
        })
    }

    #[inline]
    pub(super) fn is_free(&mut self, feet: DVec3) -> bool {
        self.deepest(feet, Probe::Surfaces).is_none()
    }

    #[inline]
    fn overlap(&self, piece: &Piece, segment: &Segment, probe: Probe) -> Option<Distance> {
        let within = self.shape.radius - OVERLAP;
        match (piece.one_way, probe) {
            (None, Probe::Solids { lag }) => {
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
