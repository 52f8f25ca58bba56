//! Contacts with a level's pieces, without those that its seams would make.
//!
//! Each piece is met alone, so a crate that slides toward a seam finds the edge of the next tile or triangle in its way.
//! Such an edge is told by the pieces round it, and so seams between colliders are as smooth as those within a mesh.

use glam::{Quat, Vec3};
use rapier3d::math::Pose;

use crate::convex::Core;
use crate::manifold::{Placed, SAME_NORMAL, nearest};
use crate::{CONTACT_MARGIN, Convex, Manifold, Solid, Sweep, Workspace};

/// Pieces that stand out from each other by less than this, in metres, are flush.
const FLUSH: f32 = 4e-3;
/// A normal that agrees with a face's to this cosine is the face's.
const ON_FACE: f32 = 0.9999;

#[derive(Clone, Debug)]
pub enum Form {
    /// All that is behind `normal · point = offset`.
    Plane {
        normal: Vec3,
        offset: f32,
    },
    Convex(Convex, Pose),
    /// Solid only from the side that it winds counter-clockwise on.
    Triangle([Vec3; 3]),
}

/// A convex piece of the level, from a body's centre of mass.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub form: Form,
    /// How the body moves against it.
    pub sweep: Sweep,
    /// Equal for those that move alike, which may share a manifold.
    pub surface: u32,
}

fn face_of([a, b, c]: &[Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

impl Form {
    /// How far it reaches along the unit vector `way`.
    fn extent(&self, way: Vec3) -> f32 {
        match self {
            Self::Plane { normal, offset } if normal.dot(way) > ON_FACE => *offset,
            Self::Plane { .. } => f32::MAX,
            Self::Convex(convex, pose) => convex.extent(pose, way),
            Self::Triangle(corners) => corners.iter().fold(f32::MIN, |most, corner| most.max(corner.dot(way))),
        }
    }

    fn is_within(&self, reach: f32, point: Vec3) -> bool {
        match self {
            Self::Plane { normal, offset } => normal.dot(point) - offset < reach,
            Self::Convex(convex, pose) => nearest(&convex.core, pose, point).2 - convex.radius < reach,
            Self::Triangle(corners @ [a, b, c]) => {
                point.distance(point.max(a.min(*b).min(*c)).min(a.max(*b).max(*c))) < reach
                    && Convex::triangle(*corners).core.project(point).point.distance(point) < reach
            }
        }
    }

    fn has_edge_along(&self, normal: Vec3) -> bool {
        match self {
            Self::Convex(Convex { core: Core::Cuboid(_), .. }, pose) => {
                (pose.rotation.inverse() * normal).abs().max_element() < ON_FACE
            }
            Self::Triangle(corners) => face_of(corners).dot(normal) < ON_FACE,
            _ => false,
        }
    }
}

impl Workspace {
    /// Visits the manifolds between `solid` and `obstacles`, each with the index of one obstacle that it is on.
    /// `holds` says whether an obstacle is solid to a manifold. The result depends on the obstacles' order.
    pub fn among(
        &mut self,
        (solid, rotation): (&Solid, Quat),
        obstacles: &[Obstacle],
        holds: impl Fn(usize, &Manifold) -> bool,
        visit: impl FnMut(Manifold, usize),
    ) {
        for part in &solid.parts {
            let (own, first) = ((&part.convex, Pose::from_parts(Vec3::ZERO, rotation) * part.pose), self.found.len());
            for index in 0..obstacles.len() {
                let found = self.on_obstacle(own, part.radius, obstacles, index).filter(|it| holds(index, it));
                if let Some(manifold) = found {
                    let place = self.found[first..].partition_point(|it| it.0.gap() <= manifold.gap());
                    self.found.insert(first + place, (manifold, index));
                }
            }
            self.drop_hidden(first, obstacles);
        }
        // The deepest are merged into first, and so give the normals.
        self.found.reverse();
        self.merge(|a, b| obstacles[a].surface == obstacles[b].surface, visit);
    }

    fn on_obstacle(&mut self, own: Placed, radius: f32, obstacles: &[Obstacle], index: usize) -> Option<Manifold> {
        let Obstacle { form, sweep, .. } = &obstacles[index];
        let reach = |normal: Vec3| CONTACT_MARGIN + sweep.turn + (-sweep.shift.dot(normal)).max(0.0);
        let is_seam =
            |manifold: &Manifold| form.has_edge_along(manifold.normal) && is_buried(manifold, obstacles, index);
        match form {
            Form::Plane { normal, offset } => self.touch_plane(own, *normal, *offset, reach(*normal)),
            Form::Convex(convex, pose) => self.meet(own, (convex, *pose), *sweep).filter(|it| !is_seam(it)),
            Form::Triangle(corners) => {
                let (face, center) = (face_of(corners), own.1.translation);
                let offset = face.dot(corners[0]);
                if face.dot(center) < offset || !form.is_within(radius + reach(face) + sweep.shift.length(), center) {
                    return None;
                }
                let mut on_face = self.touch_plane(own, face, offset, reach(face))?;
                let is_over = |at: Vec3, slack| form.is_within(slack, at - face * (at.dot(face) - offset));
                if on_face.points.iter().all(|point| is_over(point.at, FLUSH * 0.1)) && on_face.points.len() > 2 {
                    return Some(on_face);
                }
                let manifold = self.meet(own, (&Convex::triangle(*corners), Pose::IDENTITY), *sweep)?;
                if manifold.normal.dot(face) > -FLUSH && !is_seam(&manifold) {
                    return Some(manifold);
                }
                on_face.points.retain(|point| is_over(point.at, FLUSH + sweep.shift.length()));
                Some(on_face).filter(|it| !it.points.is_empty())
            }
        }
    }

    /// Drops each manifold from `first` on whose obstacle lies wholly behind the plane of a nearer one.
    fn drop_hidden(&mut self, first: usize, obstacles: &[Obstacle]) {
        let mut index = first + 1;
        while let Some((manifold, own)) = self.found.get(index) {
            let hides = |(Manifold { normal, .. }, other): &(Manifold, usize)| {
                normal.dot(manifold.normal) < SAME_NORMAL
                    && obstacles[*own].form.extent(*normal) - FLUSH < obstacles[*other].form.extent(*normal)
            };
            if self.found[first..index].iter().any(hides) {
                self.found.remove(index);
            } else {
                index += 1;
            }
        }
    }
}

/// Whether the edge that a manifold is on is shared with a piece that stands out in front of it.
fn is_buried(manifold: &Manifold, obstacles: &[Obstacle], own: usize) -> bool {
    let (normal, gap) = (manifold.normal, manifold.gap());
    let edge = obstacles[own].form.extent(normal);
    manifold.points.iter().filter(|point| point.gap < gap + FLUSH).all(|point| {
        let on_edge = point.at - normal * point.gap;
        obstacles.iter().any(|other| other.form.extent(normal) > edge + FLUSH && other.form.is_within(FLUSH, on_edge))
    })
}
