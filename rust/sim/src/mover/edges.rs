//! Tells apart the edges and steep faces that a foot meets: crests, trim, seams and risers.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::support::Candidate;
use super::tolerances::{
    BEHIND_TREAD, CREST_SLACK, HEIGHT_SLACK, OVERLAP, PLUMB_RADIUS, RISER_SAMPLES, TREAD_PROBE_OUT, TREAD_PROBE_REACH,
    TREAD_PROBE_UP,
};
use super::{Mover, gradient};
use crate::level::{Owner, Segment};

impl Mover<'_> {
    /// Whether a walkable floor straight under the feet leads up to this edge.
    pub(super) fn is_crest(&self, candidate: &Candidate, axis: DVec2) -> bool {
        let (edge, slack) = (candidate.rest.point, self.shape.scaled(CREST_SLACK));
        let lowest = edge.y - edge.xz().distance(axis) * self.shape.slope_tangent - slack;
        self.nearby.iter().filter_map(|piece| piece.primitive.rest(axis, PLUMB_RADIUS, PLUMB_RADIUS, lowest)).any(
            |floor| {
                self.shape.is_walkable(floor.face)
                    && floor.point.y <= candidate.touching + HEIGHT_SLACK
                    && floor.point.y + gradient(floor.face).dot(edge.xz() - axis) >= edge.y - slack
            },
        )
    }

    /// Whether a wall rises so close behind this edge that there is no tread to stand on.
    pub(super) fn is_trim(&self, candidate: &Candidate) -> bool {
        let out = candidate.lean.with_y(0.0).normalize_or_zero();
        let [aside, up, reach] = [TREAD_PROBE_OUT, TREAD_PROBE_UP, TREAD_PROBE_REACH].map(|it| self.shape.scaled(it));
        let probe = Segment::point(candidate.rest.point + out * aside + DVec3::Y * up);
        (self.nearby.iter().filter(|piece| piece.one_way.is_none()))
            .filter_map(|piece| piece.primitive.distance_to(&probe, reach))
            .any(|gap| gap.normal.dot(out) > BEHIND_TREAD)
    }

    /// Whether the foot would rest higher on another face of the same collider.
    pub(super) fn is_inner_edge(&self, candidate: &Candidate, axis: DVec2) -> bool {
        let Owner::Collider { leaf: own, .. } = candidate.piece.owner else { return false };
        let (radius, above) = (self.shape.radius, candidate.rest.center + OVERLAP);
        (self.nearby.iter().filter(|piece| matches!(piece.owner, Owner::Collider { leaf, .. } if leaf == own)))
            .filter_map(|piece| piece.primitive.rest(axis, radius, radius, above))
            .any(|rest| rest.center > above)
    }

    /// Whether this steep face is the side of something no higher than a step: a sloped riser, a bevel or a pebble.
    pub(super) fn is_riser(&self, candidate: &Candidate) -> bool {
        let (contact, step) = (candidate.rest.point, self.shape.step);
        let out = self.shape.flatten(candidate.lean.with_y(0.0)).normalize_or_zero();
        // The lowest and highest ground from the contact to the first walkable floor that way.
        let span_to_floor = |way: DVec3, mut span: (f64, f64)| {
            for sample in 1..=RISER_SAMPLES {
                let over = contact + way * (step * f64::from(sample) / f64::from(RISER_SAMPLES));
                let (from, to) = (over.with_y(contact.y + step * 2.0), over.with_y(span.1 - step));
                let hit = self.ray(from, to)?;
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

    /// Whether the steep surface goes on for a step's height above the contact, where the samples would start inside
    /// it.
    fn rises_past(&self, candidate: &Candidate, out: DVec3) -> bool {
        let (contact, step) = (candidate.rest.point, self.shape.step);
        let over = contact + DVec3::Y * step * 2.0;
        let near = step / f64::from(RISER_SAMPLES);
        self.ray(over + out * near, over - out * near).is_some()
    }
}
