//! A lane's line, in its own space.

use glam::DVec3;

use crate::{Aabb, BoxTree};

/// The most control points in one curve.
pub const MAX_CURVE_POINTS: usize = 10_000;
/// How far a segment may lie from the true curve, in metres, unless that takes more than [`MAX_SEGMENTS`].
const CURVE_ERROR: f64 = 5e-5;
const MAX_SEGMENTS: usize = 200_000;
/// Points nearer together than this, in metres, are one.
const SAME_POINT: f64 = 1e-6;
/// The farthest that a point may be from the curve's origin, in metres along any axis.
const MAX_COORDINATE: f64 = 1e7;

/// Why a curve cannot be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CurveError {
    #[error("its curve needs at least two points that are apart")]
    NoLength,
    #[error("its curve has a point that is not finite, or is over {MAX_COORDINATE} m away")]
    BadPoint,
    #[error("its curve has more than {MAX_CURVE_POINTS} points")]
    TooManyPoints,
}

/// A control point of a cubic Bézier curve. The handles are offsets from it, as in Godot's `Curve3D`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CurvePoint {
    pub at: DVec3,
    pub in_handle: DVec3,
    pub out_handle: DVec3,
}

impl From<DVec3> for CurvePoint {
    fn from(at: DVec3) -> Self {
        Self { at, ..Self::default() }
    }
}

/// A Bézier curve cut into straight segments. A place on it is an offset: the length from its start.
#[derive(Debug)]
pub struct Curve {
    /// A closed curve's last is its first.
    pub(super) vertices: Vec<DVec3>,
    pub(super) offsets: Vec<f64>,
    pub(super) segments: BoxTree<usize>,
    is_closed: bool,
    checksum: u32,
}

/// How many segments keep within [`CURVE_ERROR`] of the span with these four control points.
fn segment_count([a, b, c, d]: [DVec3; 4]) -> f64 {
    let is_on_chord = |point: DVec3| point.distance(a) + point.distance(d) <= a.distance(d) * (1.0 + 1e-14);
    let bend = (a - b * 2.0 + c).length().max((b - c * 2.0 + d).length());
    if is_on_chord(b) && is_on_chord(c) { 1.0 } else { (bend * 0.75 / CURVE_ERROR).sqrt().ceil().max(1.0) }
}

impl Curve {
    /// A curve whose last point is on its first is closed, whatever `is_closed` says.
    pub fn new(points: &[CurvePoint], is_closed: bool) -> Result<Self, CurveError> {
        let vectors = || points.iter().flat_map(|point| [point.at, point.in_handle, point.out_handle]);
        if points.len() > MAX_CURVE_POINTS {
            return Err(CurveError::TooManyPoints);
        } else if !vectors().all(|vector| vector.abs().cmple(DVec3::splat(MAX_COORDINATE)).all()) {
            return Err(CurveError::BadPoint);
        }
        let first = points.first().ok_or(CurveError::NoLength)?;
        let ends = points.iter().skip(1).chain(is_closed.then_some(first));
        let spans: Vec<_> =
            points.iter().zip(ends).map(|(a, b)| [a.at, a.at + a.out_handle, b.at + b.in_handle, b.at]).collect();
        let share = (MAX_SEGMENTS as f64 / spans.iter().copied().map(segment_count).sum::<f64>()).min(1.0);

        let mut vertices = vec![first.at];
        for [a, b, c, d] in spans {
            let count = (segment_count([a, b, c, d]) * share).ceil();
            vertices.extend((1..count as u32).map(|index| {
                let t = f64::from(index) / count;
                let [ab, bc, cd] = [a.lerp(b, t), b.lerp(c, t), c.lerp(d, t)];
                ab.lerp(bc, t).lerp(bc.lerp(cd, t), t)
            }));
            vertices.push(d);
        }
        vertices.dedup_by(|a, b| a.distance(*b) < SAME_POINT);
        let last = Some(vertices.len() - 1).filter(|&last| last > 0).ok_or(CurveError::NoLength)?;
        // A script that goes round by sines and cosines misses its start by a rounding error.
        let is_closed = last > 1 && vertices[last].distance(first.at) < 1e-3;
        if is_closed {
            vertices[last] = first.at;
            vertices.dedup();
        }

        let (mut offsets, mut segments) = (vec![0.0], BoxTree::default());
        for (index, pair) in vertices.windows(2).enumerate() {
            offsets.push(offsets[index] + pair[0].distance(pair[1]));
            segments.insert(Aabb::around([pair[0], pair[1]]), index);
        }
        let mix = |sum: u64, number: f64| (sum.rotate_left(23) ^ number.to_bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let checksum = vectors().flat_map(|vector| vector.to_array()).fold(u64::from(is_closed), mix);
        Ok(Self { vertices, offsets, segments, is_closed, checksum: (checksum >> 32) as u32 })
    }

    pub fn length(&self) -> f64 {
        self.offsets[self.segment_count()]
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Tells it from an edited copy of itself.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    pub fn vertices(&self) -> &[DVec3] {
        &self.vertices
    }

    pub(super) fn segment_count(&self) -> usize {
        self.vertices.len() - 1
    }

    /// The segment that `offset` is on, and the share of it that lies before there.
    pub(super) fn locate(&self, offset: f64) -> (usize, f64) {
        let index = self.offsets.partition_point(|&start| start <= offset).clamp(1, self.segment_count()) - 1;
        (index, ((offset - self.offsets[index]) / (self.offsets[index + 1] - self.offsets[index])).clamp(0.0, 1.0))
    }

    pub(super) fn offset_on(&self, segment: usize, share: f64) -> f64 {
        self.offsets[segment] * (1.0 - share) + self.offsets[segment + 1] * share
    }

    /// The segments from `first` on to an end, or once round and onto `first` again.
    pub(super) fn walk(&self, first: usize, forward: bool) -> impl Iterator<Item = usize> + use<> {
        let count = self.segment_count();
        let to_end = if forward { count - first } else { first + 1 };
        let steps = 0..if self.is_closed { count + 1 } else { to_end };
        steps.map(move |step| if forward { first + step } else { first + count - step } % count)
    }
}
