//! Convex shapes. One type stands for all of Parry's, so that its algorithms are compiled once.

use std::sync::Arc;

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::mass_properties::MassProperties;
use rapier3d::parry::query::details::local_point_projection_on_support_map;
use rapier3d::parry::query::gjk::VoronoiSimplex;
use rapier3d::parry::query::{PointProjection, PointQuery};
use rapier3d::parry::shape::{Cuboid, Cylinder, PolygonalFeature, PolygonalFeatureMap, Segment, SupportMap, Triangle};

use crate::hull::Hull;
use crate::mass::Moments;

/// Half the thickness that a sheet is given, in metres, so that it has a mass and an inside.
const MIN_HALF: f32 = 0.005;

/// A core, and all within `radius` of it.
#[derive(Clone, Debug)]
pub struct Convex {
    pub(crate) core: Core,
    pub(crate) radius: f32,
}

#[derive(Clone, Debug)]
pub(crate) enum Core {
    Point,
    Segment(Segment),
    Triangle(Triangle),
    Cuboid(Cuboid),
    Cylinder(Cylinder),
    Hull(Arc<Hull>),
}

impl Convex {
    pub fn cuboid(half: Vec3) -> Self {
        Self { core: Core::Cuboid(Cuboid::new(half.max(Vec3::splat(MIN_HALF)))), radius: 0.0 }
    }

    /// A capsule whose core runs from `-half_axis` to `half_axis`, or a sphere if that is zero.
    pub fn round(half_axis: Vec3, radius: f32) -> Self {
        let is_long = half_axis.length() > MIN_HALF * 0.1;
        let core = if is_long { Core::Segment(Segment::new(-half_axis, half_axis)) } else { Core::Point };
        Self { core, radius: radius.max(MIN_HALF) }
    }

    /// Along Y.
    pub fn cylinder(radius: f32, half_height: f32) -> Self {
        Self { core: Core::Cylinder(Cylinder::new(half_height.max(MIN_HALF), radius.max(MIN_HALF))), radius: 0.0 }
    }

    /// The solid within a hull's counter-clockwise `triangles`, and where its origin is among them. None if it is flat.
    pub fn hull(triangles: &[[Vec3; 3]]) -> Option<(Self, Vec3)> {
        let (hull, center) = Hull::new(triangles)?;
        Some((Self { core: Core::Hull(Arc::new(hull)), radius: 0.0 }, center))
    }

    pub(crate) fn triangle([a, b, c]: [Vec3; 3]) -> Self {
        Self { core: Core::Triangle(Triangle::new(a, b, c)), radius: 0.0 }
    }

    pub(crate) fn moments(&self) -> Moments {
        Moments::of(match &self.core {
            Core::Point | Core::Triangle(_) => MassProperties::from_ball(1.0, self.radius),
            Core::Segment(segment) => MassProperties::from_capsule(1.0, segment.a, segment.b, self.radius),
            Core::Cuboid(cuboid) => MassProperties::from_cuboid(1.0, cuboid.half_extents),
            Core::Cylinder(cylinder) => MassProperties::from_cylinder(1.0, cylinder.half_height, cylinder.radius),
            Core::Hull(hull) => return hull.moments,
        })
    }

    /// The radii of the largest sphere in it and the smallest round it, both about its origin.
    pub(crate) fn radii(&self) -> [f32; 2] {
        let core = match &self.core {
            Core::Point => [0.0; 2],
            Core::Segment(segment) => [0.0, segment.b.length()],
            Core::Triangle(it) => [0.0, it.a.length().max(it.b.length()).max(it.c.length())],
            Core::Cuboid(cuboid) => [cuboid.half_extents.min_element(), cuboid.half_extents.length()],
            Core::Cylinder(it) => [it.radius.min(it.half_height), Vec3::new(it.radius, it.half_height, 0.0).length()],
            Core::Hull(hull) => hull.radii,
        };
        core.map(|radius| radius + self.radius)
    }

    /// How far it reaches along the unit vector `way`, once `pose` has placed it.
    pub(crate) fn extent(&self, pose: &Pose, way: Vec3) -> f32 {
        self.core.support_point(pose, way).dot(way) + self.radius
    }
}

impl Core {
    /// The nearest point of its surface.
    pub fn project(&self, point: Vec3) -> PointProjection {
        match self {
            Self::Point => PointProjection::new(false, Vec3::ZERO),
            Self::Segment(segment) => PointProjection::new(false, segment.project_local_point(point, false).point),
            Self::Triangle(triangle) => PointProjection::new(false, triangle.project_local_point(point, false).point),
            Self::Cuboid(cuboid) => cuboid.project_local_point(point, false),
            Self::Cylinder(cylinder) => cylinder.project_local_point(point, false),
            Self::Hull(_) => local_point_projection_on_support_map(self, &mut VoronoiSimplex::new(), point, false),
        }
    }
}

impl SupportMap for Core {
    #[inline]
    fn local_support_point(&self, way: Vec3) -> Vec3 {
        match self {
            Self::Point => Vec3::ZERO,
            Self::Segment(segment) => segment.local_support_point(way),
            Self::Triangle(triangle) => triangle.local_support_point(way),
            Self::Cuboid(cuboid) => cuboid.local_support_point(way),
            Self::Cylinder(cylinder) => cylinder.local_support_point(way),
            Self::Hull(hull) => hull.farthest(way),
        }
    }
}

impl PolygonalFeatureMap for Core {
    fn local_support_feature(&self, way: Vec3, feature: &mut PolygonalFeature) {
        self.local_support_feature_toward(way, way, feature);
    }

    fn local_support_feature_toward(&self, way: Vec3, hint: Vec3, feature: &mut PolygonalFeature) {
        match self {
            Self::Point => (feature.vertices[0], feature.num_vertices) = (Vec3::ZERO, 1),
            Self::Segment(segment) => segment.local_support_feature(way, feature),
            Self::Triangle(triangle) => triangle.local_support_feature(way, feature),
            Self::Cuboid(cuboid) => cuboid.local_support_feature(way, feature),
            Self::Cylinder(cylinder) => cylinder.local_support_feature_toward(way, hint, feature),
            Self::Hull(hull) => hull.face_toward(way, feature),
        }
    }
}
