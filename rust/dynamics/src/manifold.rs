//! Where two convex shapes touch, or will within a step.

use arrayvec::ArrayVec;
use glam::{Quat, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::query::details::{
    cast_shapes_support_map_support_map, contact_manifold_cuboid_cuboid, contact_manifold_cuboid_triangle,
    contact_manifold_pfm_pfm,
};
use rapier3d::parry::query::{ContactManifold, ShapeCastOptions};
use rapier3d::parry::shape::{PolygonalFeature, PolygonalFeatureMap};

use crate::convex::Core;
use crate::{Convex, Solid};

/// Surfaces this near, in metres, are in contact however slowly they move.
pub const CONTACT_MARGIN: f32 = 0.02;
/// Normals that agree to this cosine share a manifold.
pub(crate) const SAME_NORMAL: f32 = 0.998;
/// Points whose gaps differ by less than this, in metres, are equally deep.
const SAME_DEPTH: f32 = 2e-3;
/// Points this near, in metres, are one.
const SAME_PLACE: f32 = 2e-3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    /// On the first body's surface, from its centre of mass.
    pub at: Vec3,
    /// In metres; negative for an overlap.
    pub gap: f32,
    /// What it bears in newtons.
    pub(crate) force: f32,
}

/// Points of contact that share a normal.
#[derive(Clone, Debug)]
pub struct Manifold {
    /// Toward the first body.
    pub normal: Vec3,
    pub points: ArrayVec<Point, 4>,
}

/// How a body moves against another in the coming step, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub shift: Vec3,
    /// How much nearer their turns can bring them.
    pub turn: f32,
}

/// Kept for its capacity.
#[derive(Default)]
pub struct Workspace {
    parry: ContactManifold<(), ()>,
    points: Vec<Point>,
    /// Those that are yet to be merged, each with the index of its obstacle.
    pub(crate) found: Vec<(Manifold, usize)>,
}

pub(crate) type Placed<'a> = (&'a Convex, Pose);

impl Manifold {
    pub fn gap(&self) -> f32 {
        self.points.iter().fold(f32::MAX, |least, point| least.min(point.gap))
    }

    /// Keeps the four of `points` that span the most. Equally deep ones are chosen by their place and not by rounding, so
    /// that a body at rest keeps the same points.
    fn new(normal: Vec3, points: &[Point]) -> Option<Self> {
        let best = |score: &dyn Fn(&Point) -> f32| {
            points.iter().map(|it| (*it, score(it))).reduce(|best, it| if it.1 > best.1 { it } else { best })
        };
        let deepest = best(&|it| -it.gap)?.0.gap;
        let rank =
            |it: &Point| if it.gap > deepest + SAME_DEPTH { f32::MIN } else { it.at.dot(Vec3::new(0.8, 0.3, 0.5)) };
        let first = best(&rank)?.0;
        let (second, length) = best(&|it| it.at.distance_squared(first.at))?;
        let mut kept = ArrayVec::from_iter([first]);
        if length > SAME_PLACE * SAME_PLACE {
            kept.push(second);
            let across = (second.at - first.at).cross(normal).normalize_or_zero();
            let sides = [across, -across].map(|side| best(&|it| (it.at - first.at).dot(side)));
            kept.extend(sides.into_iter().flatten().filter(|it| it.1 > SAME_PLACE).map(|it| it.0));
        }
        Some(Self { normal, points: kept })
    }
}

impl Workspace {
    /// Visits the manifolds between `solid`, whose centre of mass is the origin, and `other`.
    pub fn between(
        &mut self,
        (solid, rotation): (&Solid, Quat),
        (other, pose): (&Solid, Pose),
        sweep: Sweep,
        mut visit: impl FnMut(Manifold),
    ) {
        let reach = CONTACT_MARGIN + sweep.turn + sweep.shift.length();
        for part in &solid.parts {
            let own = Pose::from_parts(Vec3::ZERO, rotation) * part.pose;
            for other in &other.parts {
                let pose = pose * other.pose;
                if own.translation.distance(pose.translation) < part.radius + other.radius + reach {
                    let found = self.meet((&part.convex, own), (&other.convex, pose), sweep);
                    self.found.extend(found.map(|manifold| (manifold, 0)));
                }
            }
        }
        self.merge(|_, _| true, |manifold, _| visit(manifold));
    }

    /// Empties `found`, making one manifold of those that share a normal and whose obstacles are `alike`.
    pub(crate) fn merge(&mut self, alike: impl Fn(usize, usize) -> bool, mut visit: impl FnMut(Manifold, usize)) {
        while let Some((mut manifold, obstacle)) = self.found.pop() {
            self.points.clear();
            self.found.retain(|(other, index)| {
                let joins = other.normal.dot(manifold.normal) > SAME_NORMAL && alike(obstacle, *index);
                self.points.extend(other.points.iter().filter(|_| joins));
                !joins
            });
            if !self.points.is_empty() {
                self.points.extend(&manifold.points);
                manifold = Manifold::new(manifold.normal, &self.points).unwrap_or(manifold);
            }
            visit(manifold, obstacle);
        }
    }

    /// A fast body gets the contact that it will have on arrival, so it neither tunnels nor trips on what it passes.
    pub(crate) fn meet(&mut self, own: Placed, other: Placed, sweep: Sweep) -> Option<Manifold> {
        let (near, travel) = (CONTACT_MARGIN + sweep.turn, sweep.shift.length());
        let now = self.touch(own, other, near + travel.min(CONTACT_MARGIN * 2.0), near + travel);
        if now.is_some() || travel <= CONTACT_MARGIN * 2.0 {
            return now;
        }
        let options = ShapeCastOptions {
            max_time_of_impact: 1.0,
            target_distance: own.0.radius + other.0.radius + CONTACT_MARGIN * 0.25,
            stop_at_penetration: true,
            compute_impact_geometry_on_penetration: false,
        };
        let (relative, way) = (own.1.inv_mul(&other.1), own.1.rotation.inverse() * -sweep.shift);
        let hit = cast_shapes_support_map_support_map(&relative, way, &own.0.core, &other.0.core, options)?;
        let shift = sweep.shift * hit.time_of_impact;
        let arrived = Pose::from_parts(own.1.translation + shift, own.1.rotation);
        let mut manifold = self.touch((own.0, arrived), other, near + CONTACT_MARGIN, near + travel)?;
        for point in &mut manifold.points {
            (point.at, point.gap) = (point.at - shift, point.gap - shift.dot(manifold.normal));
        }
        Some(manifold)
    }

    /// The points within `reach`, if any is within `margin`.
    fn touch(&mut self, (own, pose): Placed, (other, other_pose): Placed, margin: f32, reach: f32) -> Option<Manifold> {
        let (relative, radii) = (pose.inv_mul(&other_pose), own.radius + other.radius);
        self.points.clear();
        self.parry.clear();
        self.parry.local_n1 = Vec3::ZERO;
        match (&own.core, &other.core) {
            (Core::Point, core) => {
                let (nearest, normal, distance) = nearest(core, &other_pose, pose.translation);
                let at = nearest + normal * (distance - own.radius);
                self.points.push(Point { at, gap: distance - radii, force: 0.0 });
                return self.finish(normal, margin);
            }
            (core, Core::Point) => {
                let (nearest, normal, distance) = nearest(core, &pose, other_pose.translation);
                self.points.push(Point { at: nearest + normal * own.radius, gap: distance - radii, force: 0.0 });
                return self.finish(-normal, margin);
            }
            (Core::Cuboid(a), Core::Cuboid(b)) => {
                contact_manifold_cuboid_cuboid(&relative, a, b, margin, &mut self.parry)
            }
            (Core::Cuboid(a), Core::Triangle(b)) => {
                let back = relative.inverse();
                contact_manifold_cuboid_triangle(&relative, &back, a, b, None, None, margin, &mut self.parry, false);
            }
            (a, b) => {
                contact_manifold_pfm_pfm(&relative, a, own.radius, None, b, other.radius, None, margin, &mut self.parry)
            }
        }
        let points = self.parry.points.iter().map(|it| Point { at: pose * it.local_p1, gap: it.dist, force: 0.0 });
        self.points.extend(points);
        self.finish(pose.rotation * -self.parry.local_n1, reach)
    }

    /// The points within `reach` of all that is behind the plane `normal · point = offset`.
    pub(crate) fn touch_plane(
        &mut self,
        (own, pose): Placed,
        normal: Vec3,
        offset: f32,
        reach: f32,
    ) -> Option<Manifold> {
        let mut feature = PolygonalFeature::default();
        own.core.local_support_feature(pose.rotation.inverse() * -normal, &mut feature);
        self.points.clear();
        self.points.extend(feature.vertices[..feature.num_vertices].iter().map(|&corner| {
            let at = pose * corner - normal * own.radius;
            Point { at, gap: at.dot(normal) - offset, force: 0.0 }
        }));
        self.finish(normal, reach)
    }

    fn finish(&mut self, normal: Vec3, reach: f32) -> Option<Manifold> {
        self.points.retain(|point| point.gap < reach && point.gap.is_finite() && point.at.is_finite());
        Manifold::new(normal.try_normalize()?, &self.points)
    }
}

/// The point of a core's surface that is nearest to `point`, the outward normal there, and the signed distance.
pub(crate) fn nearest(core: &Core, pose: &Pose, point: Vec3) -> (Vec3, Vec3, f32) {
    let projection = core.project(pose.inverse_transform_point(point));
    let (nearest, sign) = (*pose * projection.point, if projection.is_inside { -1.0 } else { 1.0 });
    (nearest, ((point - nearest) * sign).normalize_or(Vec3::Y), point.distance(nearest) * sign)
}
