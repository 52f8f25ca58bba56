//! A triangle against an upright capsule, in closed form.

use glam::{DAffine3, DVec2, DVec3, Vec3, Vec3Swizzles};

use super::MIN_UPWARD;
use super::primitive::{Distance, Rest, Segment, rest_on_plane, rest_on_segment};

/// Twice the area, in square metres, below which a triangle has no reliable normal.
const MIN_AREA: f64 = 1e-12;

/// A triangle that winds counter-clockwise about its normal. A two-sided one never faces down.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub corners: [DVec3; 3],
    pub normal: DVec3,
    pub two_sided: bool,
}

impl Triangle {
    #[inline]
    pub(super) fn new([a, b, c]: [DVec3; 3], two_sided: bool) -> Option<Self> {
        let cross = (b - a).cross(c - a);
        let area = cross.length();
        (area > MIN_AREA && area.is_finite()).then(|| match two_sided && cross.y < 0.0 {
            true => Self { corners: [a, c, b], normal: cross * (-1.0 / area), two_sided },
            false => Self { corners: [a, b, c], normal: cross * (1.0 / area), two_sided },
        })
    }

    /// Places triangles by `pose`. They keep facing outward when it mirrors them.
    #[inline]
    pub(super) fn placer(pose: &DAffine3, two_sided: bool) -> impl Fn([Vec3; 3]) -> Option<Self> {
        let mirrored = pose.matrix3.determinant() < 0.0;
        move |[a, b, c]| {
            let place = |corner: Vec3| pose.transform_point3(corner.as_dvec3());
            let (b, c) = if mirrored { (c, b) } else { (b, c) };
            Self::new([place(a), place(b), place(c)], two_sided)
        }
    }

    /// Whether `point` is behind a face that is only solid from the front.
    pub fn is_ahead_of(&self, point: DVec3) -> bool {
        !self.two_sided && self.normal.dot(point - self.corners[0]) < 0.0
    }

    #[inline]
    fn edges(&self) -> [(DVec3, DVec3); 3] {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)]
    }

    /// The squared horizontal distance from `axis` to the box round the corners, and that box's lowest and highest y.
    #[inline]
    fn bounds_from(&self, axis: DVec2) -> (f64, (f64, f64)) {
        let [a, b, c] = self.corners;
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        ((min.xz() - axis).max(axis - max.xz()).max(DVec2::ZERO).length_squared(), (min.y, max.y))
    }

    /// Whether `point` lies over or under the triangle, along its normal.
    #[inline]
    fn covers(&self, point: DVec3) -> bool {
        self.edges().iter().all(|(a, b)| (b - a).cross(point - a).dot(self.normal) >= 0.0)
    }

    /// Whether `segment`, swept by `way`, stays more than `margin` outside one of the edges, as seen along `way`.
    /// It is a quick test that most misses pass.
    #[inline]
    pub(super) fn is_passed_by(&self, segment: &Segment, way: DVec3, margin: f64) -> bool {
        let way = way * way.dot(self.normal).signum();
        let [a, b, c] = self.corners;
        [(a, b, c), (b, c, a), (c, a, b)].into_iter().any(|(from, to, opposite)| {
            let outward = (to - from).cross(way);
            let gap = outward.dot(segment.bottom - from) + (outward.y * segment.length).min(0.0)
                - outward.dot(opposite - from).max(0.0);
            gap > 0.0 && gap * gap > margin * margin * outward.length_squared() && outward.length_squared() > MIN_AREA
        })
    }

    pub(super) fn distance_to(&self, segment: &Segment, within: f64) -> Option<Distance> {
        let bottom = self.normal.dot(segment.bottom - self.corners[0]);
        let top = bottom + self.normal.y * segment.length;
        let in_front = bottom + top >= 0.0;
        let behind_limit = if self.two_sided { -within } else { 0.0 };
        if bottom.min(top) >= within || bottom.max(top) < behind_limit {
            return None;
        }
        let (aside, heights) = self.bounds_from(segment.bottom.xz());
        let apart = (segment.bottom.y - heights.1).max(heights.0 - segment.bottom.y - segment.length).max(0.0);
        if aside + apart * apart >= within * within {
            return None;
        }
        // Seen from the side that the segment's middle is on, one end is nearest to the plane or deepest through it.
        let side = if in_front { 1.0 } else { -1.0 };
        let (end, distance) = if bottom * side <= top * side { (segment.bottom, bottom) } else { (segment.top(), top) };
        let crosses = distance * side < 0.0;
        let point = match crosses {
            true => segment.bottom.with_y(segment.bottom.y + segment.length * bottom / (bottom - top)),
            false => end - self.normal * distance,
        };
        let solid_here = in_front || self.two_sided;
        if self.covers(point) {
            return solid_here.then(|| Distance { distance: distance * side, normal: self.normal * side, point });
        }
        let mut nearest = (within * within, None);
        let mut consider = |point: DVec3| {
            let offset = segment.nearest_to(point) - point;
            if offset.length_squared() < nearest.0 {
                nearest = (offset.length_squared(), Some((point, offset)));
            }
        };
        for (a, b) in self.edges() {
            // Under the segment only its bottom can be nearest, and only to an edge that it lies beyond.
            if heights.1 <= segment.bottom.y {
                let beyond = (segment.bottom - a).cross(b - a).dot(self.normal);
                if beyond <= 0.0 && !crosses && end == segment.bottom {
                    continue;
                }
                if beyond > 0.0 && beyond * beyond >= (within * within - bottom * bottom) * a.distance_squared(b) {
                    return None;
                }
            }
            consider(segment.nearest_on_segment(a, b));
        }
        if crosses {
            for (end, distance) in [(segment.bottom, bottom), (segment.top(), top)] {
                if distance.abs() < within && self.covers(end) {
                    consider(end - self.normal * distance);
                }
            }
        }
        let (point, offset) = nearest.1?;
        (solid_here || offset.dot(self.normal) > 0.0).then(|| Distance {
            distance: nearest.0.sqrt(),
            normal: offset.normalize_or(self.normal * side),
            point,
        })
    }

    pub(super) fn rest(&self, axis: DVec2, radius: f64, reach: f64, above: f64) -> Option<Rest> {
        if self.normal.y <= MIN_UPWARD {
            return None;
        }
        let (aside, (_, top)) = self.bounds_from(axis);
        let short = (above - top).max(0.0);
        if aside + short * short > radius * radius * (1.0 + 1e-6) {
            return None;
        }
        let on_plane = rest_on_plane(self.corners[0], self.normal, axis, radius);
        if on_plane.center < above {
            return None;
        }
        // The sphere can only rest on an edge that its place on the plane lies beyond.
        let mut inside = true;
        let mut best: Option<(f64, DVec3)> = None;
        for (a, b) in self.edges() {
            if (b - a).xz().perp_dot((on_plane.point - a).xz()) > 0.0 {
                inside = false;
                let rest = rest_on_segment(a, b, axis, radius, reach);
                if rest.is_some_and(|rest| best.is_none_or(|best| rest.0 > best.0)) {
                    best = rest;
                }
            }
        }
        if inside {
            return Some(on_plane);
        }
        best.map(|(center, point)| Rest { center, point, face: self.normal, on_edge: true })
    }
}
