//! The upright surface through a lane. "Horizontal" here is square to its up.

use glam::{DAffine3, DVec3};

use super::Curve;
use crate::Aabb;
use crate::order::sort_by_key;

/// A segment that is shorter than this when seen from above, in metres, is vertical.
const VERTICAL: f64 = 1e-6;
/// The shortest chord, in metres, that a direction is taken from.
const MIN_CHORD: f64 = 0.01;

/// What a metre of height counts for in the search for the nearest place.
const HEIGHT_WEIGHT: f64 = 0.25;

/// A lane's curve, placed in the world and drawn out along `up`. Points and distances are global. Offsets are the
/// curve's own, so they keep their meaning when it is scaled.
#[derive(Clone, Copy, Debug)]
pub struct Ribbon<'a> {
    pub curve: &'a Curve,
    pub pose: DAffine3,
    /// Of length 1.
    pub up: DVec3,
}

/// The share of the way from `a` to `b` that is nearest to the origin, and the distance there.
fn nearest_to_origin([a, b]: [DVec3; 2]) -> (f64, f64) {
    let squared = a.distance_squared(b);
    let share = if squared > VERTICAL * VERTICAL { (a.dot(a - b) / squared).clamp(0.0, 1.0) } else { 0.0 };
    (share, a.lerp(b, share).length())
}

impl Ribbon<'_> {
    #[inline]
    pub fn horizontal(&self, vector: DVec3) -> DVec3 {
        vector.reject_from_normalized(self.up)
    }

    fn ends(&self, segment: usize) -> [DVec3; 2] {
        [segment, segment + 1].map(|index| self.pose.transform_point3(self.curve.vertices[index]))
    }

    /// A segment's ends as seen from above, measured from `origin`.
    fn flat_ends(&self, segment: usize, origin: DVec3) -> [DVec3; 2] {
        self.ends(segment).map(|end| self.horizontal(end - origin))
    }

    pub fn point(&self, offset: f64) -> DVec3 {
        let (segment, share) = self.curve.locate(offset);
        let [a, b] = self.ends(segment);
        a.lerp(b, share)
    }

    /// The horizontal way from `point` to the curve at `offset`.
    pub fn gap(&self, offset: f64, point: DVec3) -> DVec3 {
        self.horizontal(self.point(offset) - point)
    }

    /// The first place after `offset` that is `distance` from it in a horizontal line; before it, for a negative
    /// distance. With no such place, the error is where the curve ends.
    pub fn ahead(&self, offset: f64, distance: f64) -> Result<f64, f64> {
        let (origin, forward, squared) = (self.point(offset), distance > 0.0, distance * distance);
        if squared == 0.0 {
            return Ok(offset);
        }
        for segment in self.curve.walk(self.curve.locate(offset).0, forward) {
            let [a, b] = self.flat_ends(segment, origin);
            if (if forward { b } else { a }).length_squared() >= squared && a != b {
                // Where the segment leaves the circle of that radius.
                let middle = a.dot(a - b) / a.distance_squared(b);
                let half = ((squared - a.lerp(b, middle).length_squared()).max(0.0) / a.distance_squared(b)).sqrt();
                return Ok(self.curve.offset_on(segment, (middle + half.copysign(distance)).clamp(0.0, 1.0)));
            }
        }
        Err(match (self.curve.is_closed(), forward) {
            (true, _) => offset,
            (false, true) => self.curve.length(),
            (false, false) => 0.0,
        })
    }

    /// The forward direction of the line that a move by `distance` from `offset` must take to end on the ribbon.
    /// None if the whole curve is vertical.
    pub fn direction(&self, offset: f64, distance: f64) -> Option<DVec3> {
        let chord = |distance: f64| {
            let (Ok(end) | Err(end)) = self.ahead(offset, distance);
            let way = self.gap(end, self.point(offset)) * distance.signum();
            (way.length() > MIN_CHORD * 0.1).then(|| way.normalize())
        };
        let distance = distance.abs().max(MIN_CHORD).copysign(distance);
        chord(distance).or_else(|| chord(-MIN_CHORD.copysign(distance)))
    }

    /// The forward direction from `reach` before `offset` to `reach` after it, which turns smoothly where the curve has
    /// a corner. Where it doubles back within that, this is its direction at `offset`.
    pub fn heading(&self, offset: f64, reach: f64) -> Option<DVec3> {
        let [from, to] = [-reach, reach].map(|distance| self.ahead(offset, distance).unwrap_or_else(|end| end));
        let (chord, here) = (self.gap(to, self.point(from)), self.direction(offset, 0.0)?);
        Some(if chord.dot(here) > reach * 0.25 { chord.normalize() } else { here })
    }

    /// The place that `point` is beside, found by going along from `offset` for as long as that gets nearer. So it
    /// keeps to its own stretch where the curve crosses itself.
    pub fn follow(&self, offset: f64, point: DVec3) -> f64 {
        let mut best = (offset, self.gap(offset, point).length());
        for forward in [true, false] {
            for segment in self.curve.walk(self.curve.locate(offset).0, forward) {
                let [a, b] = self.flat_ends(segment, point);
                let (share, distance) = nearest_to_origin([a, b]);
                if distance < best.1 - 1e-9 {
                    best = (self.curve.offset_on(segment, share), distance);
                }
                if share != f64::from(forward) && a.distance(b) > VERTICAL {
                    break;
                }
            }
        }
        best.0
    }

    /// The place on the whole curve that `point` is beside. Height counts a little, so on a spiral it is the nearest turn.
    pub fn nearest(&self, point: DVec3) -> f64 {
        let squashed = |end: DVec3| self.horizontal(end - point).lerp(end - point, HEIGHT_WEIGHT);
        let places = (0..self.curve.segment_count())
            .map(|segment| (segment, nearest_to_origin(self.ends(segment).map(squashed))));
        let (segment, (share, _)) = places.min_by(|a, b| a.1.1.total_cmp(&b.1.1)).unwrap_or_default();
        self.follow(self.curve.offset_on(segment, share), point)
    }

    /// Each place, in order, where the ribbon passes within `within` of `point`, no more than `height` above or below.
    pub fn passes(&self, point: DVec3, within: f64, height: f64) -> Vec<f64> {
        let column = Aabb::around([point - self.up * height, point + self.up * height]).grown(within);
        let mut near = Vec::new();
        self.curve.segments.visit(&column.transformed(&self.pose.inverse()), |_, &segment| {
            let (share, distance) = nearest_to_origin(self.flat_ends(segment, point));
            near.extend((distance <= within).then_some((segment, share, distance)));
        });
        sort_by_key(&mut near, |it| it.0);
        let nearest = |run: &[(usize, f64, f64)]| run.iter().copied().min_by(|a, b| a.2.total_cmp(&b.2));
        let runs = near.chunk_by(|a, b| a.0 + 1 == b.0).filter_map(nearest);
        runs.map(|(segment, share, _)| self.curve.offset_on(segment, share)).collect()
    }

    /// The length in metres from the curve's start to `offset`, climbs included.
    pub fn metres(&self, offset: f64) -> f64 {
        let stretch = self.pose.matrix3.transpose() * self.pose.matrix3;
        let squared = stretch.x_axis.x;
        if stretch.abs_diff_eq(glam::DMat3::IDENTITY * squared, squared * 1e-5) {
            return offset * squared.sqrt();
        }
        let (last, share) = self.curve.locate(offset);
        let length = |segment: usize| self.ends(segment)[0].distance(self.ends(segment)[1]);
        (0..last).map(length).sum::<f64>() + length(last) * share
    }

    /// The horizontal length from `from` to `to`, the shorter way round. It is negative if that is backward.
    pub fn between(&self, from: f64, to: f64) -> f64 {
        let wraps = self.curve.is_closed() && (to - from).abs() > self.curve.length() * 0.5;
        let (forward, last) = ((to > from) != wraps, self.curve.locate(to).0);
        let (mut point, mut length) = (self.point(from), 0.0);
        for segment in self.curve.walk(self.curve.locate(from).0, forward).take_while(|&it| it != last) {
            let next = self.ends(segment)[usize::from(forward)];
            length += self.horizontal(next - std::mem::replace(&mut point, next)).length();
        }
        (length + self.gap(to, point).length()) * if forward { 1.0 } else { -1.0 }
    }

    /// The places where it turns more tightly than a circle of `radius`, in order and at least that far apart.
    pub fn tight_turns(&self, radius: f64) -> Vec<f64> {
        let is_tight = |&offset: &f64| match [-radius, radius].map(|distance| self.ahead(offset, distance)) {
            // On that circle, two chords of one radius each turn by 60 degrees.
            [Ok(before), Ok(after)] => {
                let [back, on] = [before, after].map(|end| self.gap(end, self.point(offset)));
                -back.dot(on) < radius * radius * 0.49
            }
            _ => self.curve.is_closed(),
        };
        let mut turns: Vec<_> =
            self.curve.offsets[..self.curve.segment_count()].iter().copied().filter(is_tight).collect();
        turns.dedup_by(|a, b| self.point(*a).distance(self.point(*b)) < radius);
        turns
    }
}
