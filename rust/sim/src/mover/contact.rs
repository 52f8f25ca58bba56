//! Finds what the capsule overlaps most.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Mover;
use super::tolerances::{HEAD_ON, MIN_IN_PLANE, ON_FACE, OVERLAP, ROUNDING};
use crate::Aabb;
use crate::level::order::rank_vectors;
use crate::level::{BodyId, BodyKind, Distance, MIN_UPWARD, OneWay, Owner, Piece, Primitive, Segment};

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
    /// A one-sided face, of no solid, that the feet came at from behind. It is deep from the first, and pushes them on
    /// through.
    pub from_behind: bool,
}

impl Contact {
    /// Its normal, turned to face `way` squarely if it is with another character and nearly does.
    #[inline]
    pub fn normal_against(&self, way: DVec2) -> DVec3 {
        let across = self.normal.xz();
        if self.kind != BodyKind::Character || across.perp_dot(way).abs() >= -across.dot(way) * HEAD_ON {
            return self.normal;
        }
        super::at_height(way * (across.dot(way) / way.length_squared()), self.normal.y)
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
        let (gap, piece) = deepest?;
        Some(self.contact(piece, gap))
    }

    #[inline]
    fn contact(&self, piece: &Piece, gap: Distance) -> Contact {
        let (is_face, is_behind) = match &piece.primitive {
            Primitive::Triangle(face) => {
                (face.normal.dot(gap.normal).abs() > ON_FACE, face.is_ahead_of(self.shape.center(self.origin)))
            }
            Primitive::Round(_) | Primitive::Plane { .. } => (true, false),
            Primitive::Block(_) | Primitive::Interior(_) => (false, false),
        };
        Contact {
            normal: gap.normal,
            depth: self.shape.radius - gap.distance,
            point: gap.point,
            owner: piece.owner,
            body: piece.body,
            kind: piece.kind,
            shift: piece.shift,
            is_hard: is_hard(piece),
            is_fixed_face: is_face && piece.kind == BodyKind::Kinematic && piece.shift == DVec3::ZERO,
            from_behind: is_behind && self.whole(piece.owner) == piece.owner,
        }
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

    /// How `piece` lies in a capsule round `segment`, if it does and `probe` meets it.
    // Most pieces are not touched, so the distance comes first and the rules are out of line.
    #[inline(always)]
    pub(super) fn overlap(&self, piece: &Piece, segment: &Segment, probe: Probe) -> Option<Distance> {
        let within = self.shape.radius - OVERLAP;
        let segment = match probe {
            Probe::Solids { lag, .. } => &Segment { bottom: segment.bottom + piece.shift * lag, ..*segment },
            _ => segment,
        };
        let gap = match (&piece.primitive, piece.owner) {
            _ if piece.one_way.is_some() && !matches!(probe, Probe::Sinking { .. }) => None,
            // Only a capsule that overlaps something can be inside a solid.
            (Primitive::Interior(bounds), Owner::Collider { leaf, .. }) => {
                let looks_inside = matches!(probe, Probe::Solids { .. }) || self.nearby.has_overlaps();
                let may_be_inside = looks_inside && bounds.intersects(&Aabb::new(segment.bottom, segment.top()));
                may_be_inside.then(|| self.obstacles.level.buried(leaf, segment, within))?
            }
            (primitive, _) => primitive.distance_to(segment, within),
        };
        self.judge(piece, gap?, probe)
    }

    /// `gap` with the normal to leave it by, unless `probe` passes it.
    fn judge(&self, piece: &Piece, mut gap: Distance, probe: Probe) -> Option<Distance> {
        let is_met = match (piece.one_way, probe) {
            (Some(rule), Probe::Sinking { from }) => self.slides_on_one_way(piece, rule, &gap, from),
            (Some(_), _) => false,
            (None, Probe::Surfaces | Probe::Sinking { .. }) => true,
            (None, Probe::Ahead { from }) => is_hard(piece) && self.depth_in(piece.owner, from, 0.0).is_none(),
            (None, Probe::Solids { lag, meets }) => {
                if let (Primitive::Round(other), Owner::Character(_)) = (&piece.primitive, piece.owner) {
                    // Other characters are only known where they end the step.
                    if lag > 0.0 && piece.shift == DVec3::ZERO {
                        return None;
                    }
                    if gap.distance <= ROUNDING - other.radius {
                        gap.normal = self.way_apart();
                    }
                }
                match meets {
                    Meets::Hard => is_hard(piece),
                    Meets::Pushers => !self.shape.outweighs(piece.kind),
                    Meets::All => true,
                }
            }
        };
        if self.shape.side_locked && gap.normal.x.abs() + gap.normal.y.abs() <= MIN_IN_PLANE {
            // There is no way out along z. What only grazes it is not there, and what holds its core is left upward.
            return (is_met && gap.distance < 0.0).then_some(Distance { normal: DVec3::Y, ..gap });
        }
        is_met.then_some(gap)
    }

    /// Whether this one-way face is a steep one that a capsule with its feet at `from` was above.
    fn slides_on_one_way(&self, piece: &Piece, rule: OneWay, gap: &Distance, from: DVec3) -> bool {
        let face = match piece.primitive {
            Primitive::Triangle(triangle) => triangle.normal,
            Primitive::Round(_) => gap.normal,
            Primitive::Interior(_) => return false,
            _ => DVec3::Y,
        };
        let within = (self.shape.radius - OVERLAP - rule.margin).max(OVERLAP);
        rule.faces_up(face)
            && !self.shape.is_walkable(face)
            && gap.normal.y > MIN_UPWARD
            && !self.is_passing(gap.point.y)
            && piece.primitive.distance_to(&self.shape.segment(from), within).is_none()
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
