//! Finds what the capsule overlaps most.

use glam::DVec3;

use super::{Mover, OVERLAP};
use crate::level::{BodyId, Form, Gap, LEAST_UPWARD, Owner, Piece, Spine};
use crate::order::rank_vectors;

/// The least part of a normal that must lie in the side plane for the contact to be resolved there.
const LEAST_IN_PLANE: f64 = 1e-3;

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
    pub loose: bool,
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
        let spine = self.stance.spine(feet);
        let mut deepest: Option<(Gap, &Piece)> = None;
        for piece in self.nearby.iter() {
            if let Some(gap) = self.overlap(piece, &spine, probe)
                && (!self.stance.side_locked || gap.normal.x.abs() + gap.normal.y.abs() > LEAST_IN_PLANE)
                && deepest.is_none_or(|(best, holder)| {
                    (gap.distance.total_cmp(&best.distance))
                        .then_with(|| rank_vectors(best.normal, gap.normal))
                        .then_with(|| rank_vectors(best.point, gap.point))
                        .then_with(|| rank_vectors(holder.shift, piece.shift))
                        .then_with(|| piece.loose.cmp(&holder.loose))
                        .is_lt()
                })
            {
                deepest = Some((gap, piece));
            }
        }
        deepest.map(|(gap, piece)| Contact {
            normal: gap.normal,
            depth: self.stance.radius - gap.distance,
            point: gap.point,
            owner: piece.owner,
            body: piece.body,
            loose: piece.loose,
            moving: piece.shift != DVec3::ZERO,
            from_behind: matches!(piece.form, Form::Triangle(face) if face.is_ahead_of(self.origin + DVec3::Y * self.stance.height * 0.5)),
        })
    }

    #[inline]
    pub(super) fn is_free(&mut self, feet: DVec3) -> bool {
        self.deepest(feet, Probe::Surfaces).is_none()
    }

    #[inline]
    fn overlap(&self, piece: &Piece, spine: &Spine, probe: Probe) -> Option<Gap> {
        let within = self.stance.radius - OVERLAP;
        match (piece.one_way, probe) {
            (None, Probe::Solids { lag }) => {
                let spine = Spine { bottom: spine.bottom + piece.shift * lag, ..*spine };
                match (&piece.form, piece.owner) {
                    (Form::Interior(_), Owner::Collider { leaf, .. }) => {
                        self.obstacles.level.buried(leaf, &spine, within)
                    }
                    // Other characters are only known where they end the step.
                    (_, Owner::Character(_)) if lag > 0.0 && piece.shift == DVec3::ZERO => None,
                    (Form::Round(other), Owner::Character(_)) => piece.form.gap(&spine, within).map(|gap| {
                        if gap.distance == -other.radius { Gap { normal: self.way_apart(), ..gap } } else { gap }
                    }),
                    (form, _) => form.gap(&spine, within),
                }
            }
            (None, _) => piece.form.gap(spine, within),
            (Some(rule), Probe::Sinking { from }) => piece.form.gap(spine, within).filter(|gap| {
                let face = match piece.form {
                    Form::Triangle(triangle) => triangle.normal,
                    Form::Round(_) => gap.normal,
                    _ => DVec3::Y,
                };
                rule.faces_up(face)
                    && !self.stance.is_walkable(face)
                    && gap.normal.y > LEAST_UPWARD
                    && !self.is_passing(gap.point.y)
                    && piece.form.gap(&self.stance.spine(from), (within - rule.margin).max(OVERLAP)).is_none()
            }),
            (Some(_), _) => None,
        }
    }

    /// Characters in the very same place each leave it by a way of their own.
    fn way_apart(&self) -> DVec3 {
        let own = self.obstacles.crowd.map_or(0, |(_, own)| own);
        let (sine, cosine) = libm::sincos(own as f64 * GOLDEN_ANGLE);
        self.stance.flatten(DVec3::new(cosine, 0.0, sine)).normalize_or(DVec3::X)
    }

    /// Whether a drop is going through one-way surfaces at this height.
    pub(super) fn is_passing(&self, height: f64) -> bool {
        self.footing.passing_above.is_some_and(|above| height >= above)
    }
}
