//! Convex pieces of the world, and the two closed-form questions that the mover asks of each.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::triangle::Triangle;
use crate::Aabb;

/// An upright segment: the core of a character's capsule, or a point.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub bottom: DVec3,
    pub length: f64,
}

/// How a primitive lies from a [`Segment`].
#[derive(Clone, Copy, Debug)]
pub struct Distance {
    /// Negative when the segment is inside.
    pub distance: f64,
    /// Points from the primitive to the segment.
    pub normal: DVec3,
    pub point: DVec3,
}

/// Where a sphere comes to rest when it is lowered onto a primitive.
#[derive(Clone, Copy, Debug)]
pub struct Rest {
    /// The height of the sphere's centre.
    pub center: f64,
    pub point: DVec3,
    /// The normal of the surface at `point`. On an edge it is not the way to the sphere's centre.
    pub face: DVec3,
    pub on_edge: bool,
}

/// An upright box.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub center: DVec3,
    pub half: DVec3,
    /// The world x and z of its own X axis.
    pub axis: DVec2,
}

/// A capsule, or a sphere when its ends meet.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub ends: [DVec3; 2],
    pub radius: f64,
}

/// A convex piece of a collider, in world space.
#[derive(Clone, Copy, Debug)]
pub enum Primitive {
    Block(Block),
    Round(Round),
    Triangle(Triangle),
    /// Everything behind `normal · point = offset`.
    Plane {
        normal: DVec3,
        offset: f64,
    },
    /// The inside of a convex mesh, whose faces come as triangles.
    Interior(Aabb),
}

impl Segment {
    pub fn point(at: DVec3) -> Self {
        Self { bottom: at, length: 0.0 }
    }

    #[inline]
    pub fn top(&self) -> DVec3 {
        self.bottom.with_y(self.bottom.y + self.length)
    }

    #[inline]
    pub fn nearest_to(&self, point: DVec3) -> DVec3 {
        self.bottom.with_y(point.y.max(self.bottom.y).min(self.bottom.y + self.length))
    }

    /// The point between `a` and `b` that is nearest to this segment.
    #[inline]
    pub fn nearest_on_segment(&self, a: DVec3, b: DVec3) -> DVec3 {
        let along = b - a;
        let run = along.xz().length_squared();
        let share = if run > 1e-18 { ((self.bottom - a).xz().dot(along.xz()) / run).clamp(0.0, 1.0) } else { 0.0 };
        let beside = a + along * share;
        let on_self = self.nearest_to(beside);
        if on_self.y == beside.y || along == DVec3::ZERO {
            return beside;
        }
        a + along * ((on_self - a).dot(along) / along.length_squared()).clamp(0.0, 1.0)
    }
}

/// The centre height and the contact of a sphere lowered along `axis` onto a segment, if it passes within `reach`.
#[inline]
pub(super) fn rest_on_segment(a: DVec3, b: DVec3, axis: DVec2, radius: f64, reach: f64) -> Option<(f64, DVec3)> {
    let along = b - a;
    let run = along.xz().length_squared();
    let point = if run < 1e-18 {
        if a.y > b.y { a } else { b }
    } else {
        let offset = axis - a.xz();
        let aside = along.xz().perp_dot(offset);
        let room = radius * radius * run - aside * aside;
        if room <= 0.0 {
            return None;
        }
        // The sphere touches a sloping segment uphill of its centre.
        let uphill = along.y * (room / along.length_squared()).sqrt();
        a + along * ((offset.dot(along.xz()) + uphill) / run).clamp(0.0, 1.0)
    };
    let aside = point.xz().distance_squared(axis);
    (aside < reach * reach).then(|| (point.y + (radius * radius - aside).sqrt(), point))
}

/// Where a sphere lowered along `axis` rests on the plane through `anchor`, which must face up.
#[inline]
pub(super) fn rest_on_plane(anchor: DVec3, face: DVec3, axis: DVec2, radius: f64) -> Rest {
    let under = axis - face.xz() * radius;
    let height = anchor.y - face.xz().dot(under - anchor.xz()) / face.y;
    Rest { center: height + face.y * radius, point: DVec3::new(under.x, height, under.y), face, on_edge: false }
}

impl Block {
    #[inline]
    fn local(&self, at: DVec2) -> DVec2 {
        let offset = at - self.center.xz();
        DVec2::new(self.axis.dot(offset), self.axis.perp_dot(offset))
    }

    /// From the nearest point of the box's outline to `at`; zero over the box.
    #[inline]
    fn overhang(&self, at: DVec2) -> DVec2 {
        let local = self.local(at);
        self.axis.rotate(local - local.max(-self.half.xz()).min(self.half.xz()))
    }

    #[inline]
    fn distance_to(&self, segment: &Segment, within: f64) -> Option<Distance> {
        let above = segment.bottom.y - (self.center.y + self.half.y);
        let below = self.center.y - self.half.y - (segment.bottom.y + segment.length);
        let aside = self.overhang(segment.bottom.xz());
        let offset = DVec3::new(aside.x, above.max(0.0) - below.max(0.0), aside.y);
        let squared = offset.length_squared();
        if squared >= within * within {
            return None;
        }
        let nearest = segment.nearest_to(self.center);
        if squared > 0.0 {
            let distance = squared.sqrt();
            return Some(Distance { distance, normal: offset / distance, point: nearest - offset });
        }
        let local = self.local(segment.bottom.xz());
        let side = |way: DVec2, at: f64, half: f64| (at.abs() - half, (way * at.signum()).extend(0.0).xzy());
        let exits = [
            (below, DVec3::NEG_Y),
            side(self.axis, local.x, self.half.x),
            side(self.axis.perp(), local.y, self.half.z),
        ];
        let (distance, normal) = exits.into_iter().fold((above, DVec3::Y), |a, b| if b.0 > a.0 { b } else { a });
        Some(Distance { distance, normal, point: nearest })
    }

    #[inline]
    fn rest(&self, axis: DVec2, radius: f64, reach: f64) -> Option<Rest> {
        let aside = self.overhang(axis);
        let squared = aside.length_squared();
        let top = self.center.y + self.half.y;
        (squared < reach * reach).then(|| Rest {
            center: top + if squared > 0.0 { (radius * radius - squared).sqrt() } else { radius },
            point: (axis - aside).extend(top).xzy(),
            face: DVec3::Y,
            on_edge: squared > 0.0,
        })
    }
}

impl Round {
    /// Whether it is upright, as a character is, and clearly farther than `reach` from the vertical line `axis`.
    #[inline]
    fn stands_clear_of(&self, axis: DVec2, reach: f64) -> bool {
        let (own, both) = (self.ends[0].xz(), reach + self.radius);
        own == self.ends[1].xz() && own.distance_squared(axis) > both * both * (1.0 + 1e-9)
    }

    fn distance_to(&self, segment: &Segment, within: f64) -> Option<Distance> {
        let core = segment.nearest_on_segment(self.ends[0], self.ends[1]);
        let offset = segment.nearest_to(core) - core;
        let distance = offset.length() - self.radius;
        (distance < within).then(|| {
            let normal = offset.normalize_or(DVec3::X);
            Distance { distance, normal, point: core + normal * self.radius }
        })
    }

    fn rest(&self, axis: DVec2, radius: f64, reach: f64) -> Option<Rest> {
        let both = radius + self.radius;
        let (center, core) = rest_on_segment(self.ends[0], self.ends[1], axis, both, reach + self.radius)?;
        let face = (axis.extend(center).xzy() - core) / both;
        Some(Rest { center, point: core + face * self.radius, face, on_edge: false })
    }
}

impl Primitive {
    #[inline]
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Block(Block { center, half, axis }) => {
                let reach = (axis.abs() * half.x + axis.perp().abs() * half.z).extend(half.y).xzy();
                Aabb::new(center - reach, center + reach)
            }
            Self::Round(round) => Aabb::around(round.ends).grown(round.radius),
            Self::Triangle(triangle) => Aabb::around(triangle.corners),
            Self::Plane { .. } => Aabb::EVERYWHERE,
            Self::Interior(bounds) => *bounds,
        }
    }

    /// The distance to `segment`, if it is less than `within`, which must be positive.
    #[inline(always)]
    pub fn distance_to(&self, segment: &Segment, within: f64) -> Option<Distance> {
        match self {
            Self::Block(block) => block.distance_to(segment, within),
            Self::Round(round) if round.stands_clear_of(segment.bottom.xz(), within) => None,
            Self::Round(round) => round.distance_to(segment, within),
            Self::Triangle(triangle) => triangle.distance_to(segment, within),
            Self::Plane { normal, offset } => {
                let end = if normal.y < 0.0 { segment.top() } else { segment.bottom };
                let distance = normal.dot(end) - offset;
                (distance < within).then(|| Distance { distance, normal: *normal, point: end - normal * distance })
            }
            Self::Interior(_) => None,
        }
    }

    /// Whether a point that starts outside it meets its surface on the way from `from` to `to`.
    pub fn is_entered(&self, from: DVec3, to: DVec3) -> bool {
        self.distance_to(&Segment::point(from), f64::INFINITY).is_some_and(|gap| gap.distance > 0.0)
            && super::cast::first_touch(self, Segment::point(from), to - from, 0.0).is_some()
    }

    /// Lowers a sphere along the vertical line `axis` onto an upward surface. Edges count within `reach` of the line,
    /// which is a little under `radius`. The answer may be left out if the centre would be below `above`.
    #[inline(always)]
    pub fn rest(&self, axis: DVec2, radius: f64, reach: f64, above: f64) -> Option<Rest> {
        match self {
            Self::Block(block) => block.rest(axis, radius, reach),
            Self::Round(round) if round.stands_clear_of(axis, reach) => None,
            Self::Round(round) => round.rest(axis, radius, reach),
            Self::Triangle(triangle) => triangle.rest(axis, radius, reach, above),
            Self::Plane { normal, offset } => {
                (normal.y > super::MIN_UPWARD).then(|| rest_on_plane(normal * offset, *normal, axis, radius))
            }
            Self::Interior(_) => None,
        }
    }
}
