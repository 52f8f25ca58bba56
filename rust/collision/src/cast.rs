//! Rays and swept spheres.

use glam::DVec3;

use super::{BodyId, Filter, Frame, Level, LevelView, Piece, Primitive, Segment};
use crate::Aabb;
use crate::order::rank_vectors;

/// How near, in metres, counts as a hit.
const HIT_GAP: f64 = 1e-7;
/// A long cast is gathered in legs of about this many metres, since a box round all of it would hold too much.
const LEG_LENGTH: f64 = 2.0;
const MAX_LEGS: f64 = 512.0;
const MAX_ADVANCES: usize = 48;

/// Where a cast stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The share of the way that was free, from 0 to 1.
    pub fraction: f64,
    pub point: DVec3,
    pub normal: DVec3,
    pub body: BodyId,
    pub one_way: bool,
}

/// Advances to the primitive's tangent plane again and again, which never oversteps something convex.
/// Returns the share of `way` that was free, and the point and normal of the touch.
pub fn first_touch(primitive: &Primitive, from: Segment, way: DVec3, radius: f64) -> Option<(f64, DVec3, DVec3)> {
    if matches!(primitive, Primitive::Triangle(face) if face.is_passed_by(&from, way, radius + HIT_GAP * 100.0)) {
        return None;
    }
    let mut fraction = 0.0;
    let mut approach = None;
    for _ in 0..MAX_ADVANCES {
        let gap = primitive.distance_to(&Segment { bottom: from.bottom + way * fraction, ..from }, f64::INFINITY)?;
        let room = gap.distance - radius;
        if room <= HIT_GAP {
            // At no distance a gap has no direction, so a ray keeps the one that it came in by.
            let normal = approach.filter(|_| radius == 0.0).unwrap_or(gap.normal);
            return (normal.dot(way) < 0.0).then_some((fraction, gap.point, normal));
        }
        let closing = -gap.normal.dot(way);
        fraction += (room - HIT_GAP * 0.5) / closing;
        if closing <= 0.0 || fraction > 1.0 {
            return None;
        }
        approach = Some(gap.normal);
    }
    None
}

impl Level {
    /// The first surface on the layers of `mask` between two points. One-way colliders count from every side.
    pub fn ray(&self, from: DVec3, to: DVec3, mask: u32) -> Option<Hit> {
        self.cast(from, to, 0.0, Filter { mask, exceptions: &[] }, |_| true)
    }

    /// The first surface that a moving sphere runs into, passing through one-way colliders.
    pub fn sweep_sphere(&self, from: DVec3, to: DVec3, radius: f64, mask: u32) -> Option<Hit> {
        self.cast(from, to, radius, Filter { mask, exceptions: &[] }, |piece| piece.one_way.is_none())
    }

    pub fn cast(
        &self,
        from: DVec3,
        to: DVec3,
        radius: f64,
        filter: Filter,
        meets: impl Fn(&Piece) -> bool,
    ) -> Option<Hit> {
        self.view(&Frame::IDENTITY).cast(from, to, radius, filter, meets)
    }
}

impl LevelView<'_> {
    pub fn cast(
        &self,
        from: DVec3,
        to: DVec3,
        radius: f64,
        filter: Filter,
        meets: impl Fn(&Piece) -> bool,
    ) -> Option<Hit> {
        cast_among(from, to, radius, meets, |region, visit| self.pieces(region, filter, &mut |piece, _| visit(&piece)))
    }
}

/// The first surface that a moving sphere runs into, of the pieces that `gather` visits as touching a region.
#[inline]
pub fn cast_among(
    from: DVec3,
    to: DVec3,
    radius: f64,
    meets: impl Fn(&Piece) -> bool,
    gather: impl Fn(&Aabb, &mut dyn FnMut(&Piece)),
) -> Option<Hit> {
    let way = to - from;
    let legs = (way.length() / LEG_LENGTH).ceil().clamp(1.0, MAX_LEGS);
    let mut first: Option<Hit> = None;
    for leg in 1..=legs as u32 {
        let shares = [f64::from(leg - 1) / legs, f64::from(leg) / legs];
        let region = Aabb::around(shares.map(|share| from + way * share)).grown(radius + HIT_GAP);
        gather(&region, &mut |piece| {
            if piece.body != BodyId::RIM
                && meets(piece)
                && let Some((fraction, point, normal)) =
                    first_touch(&piece.primitive, Segment::point(from), way, radius)
                && first.is_none_or(|first| {
                    fraction.total_cmp(&first.fraction).then(rank_vectors(first.normal, normal)).is_lt()
                })
            {
                first = Some(Hit { fraction, point, normal, body: piece.body, one_way: piece.one_way.is_some() });
            }
        });
        if first.is_some_and(|first| first.fraction <= shares[1]) {
            break;
        }
    }
    first
}
