//! A shape as the physics server describes it.

use std::rc::Rc;

use foothold_mirror::{ShapeData, Symmetry};
use foothold_sim::Aabb;
use foothold_sim::glam::{DVec3, Vec3};
use foothold_sim::level::{Shape, ShapeError};
use godot::classes::physics_server_3d::ShapeType;
use godot::prelude::*;

use super::physics::{Backend, Physics};
use super::shape_edits::ShapeEdits;
use crate::bindings::convert::ToSim;

/// Steps between two reads of a shape that touches nobody, and whose resource announces its edits.
const ANNOUNCED_INTERVAL: u64 = 8;
/// Godot Physics copies a mesh to describe it, so it is asked for about this many triangles a step, on average.
const COPIED_TRIANGLES_PER_STEP: u64 = 256;
/// A mesh that takes more steps than this is copied only when its resource announces an edit.
const MAX_ANNOUNCED_COPY_STEPS: u64 = 16;

pub struct ServerShape {
    physics: Rc<Physics>,
    rid: Rid,
    kind: ShapeType,
    /// Whether a resource or a CSG node tells of its edits, or could.
    is_announced: bool,
    /// The resource of a shape that is quick to read, until it is followed.
    unfollowed: Option<(InstanceId, Rc<ShapeEdits>)>,
    /// What the server last said of a box or a sphere.
    bytes: Option<[u64; 3]>,
    geometry: Geometry,
}

/// Whether the server describes such a shape in a dictionary.
pub fn is_slow_to_read(kind: ShapeType) -> bool {
    matches!(kind, ShapeType::CAPSULE | ShapeType::CYLINDER | ShapeType::CONCAVE_POLYGON | ShapeType::HEIGHTMAP)
}

/// The arrays are Godot's own, shared and not copied.
enum Geometry {
    Cuboid(Vector3),
    Round {
        radius: real,
        height: real,
    },
    Cylinder {
        radius: real,
        height: real,
    },
    HalfSpace(Plane),
    Hull(PackedVector3Array),
    Mesh {
        faces: PackedVector3Array,
        two_sided: bool,
    },
    HeightMap {
        width: usize,
        depth: usize,
        heights: PackedFloat32Array,
    },
    /// Never given any data.
    Blank,
    /// A separation ray, which blocks nothing.
    Passable,
}

fn corner(point: Vector3) -> Vec3 {
    Vec3::new(point.x, point.y, point.z)
}

/// Jolt takes the largest float for a hole too.
fn height_or_hole(height: f32) -> f32 {
    if height.abs() < f32::MAX { height } else { f32::NAN }
}

fn same_numbers(first: &[f32], second: &[f32]) -> bool {
    std::ptr::eq(first, second) || first.iter().map(|x| x.to_bits()).eq(second.iter().map(|x| x.to_bits()))
}

fn same_points(first: &[Vector3], second: &[Vector3]) -> bool {
    let bits = |point: &Vector3| point.to_array().map(f32::to_bits);
    std::ptr::eq(first, second) || first.iter().map(bits).eq(second.iter().map(bits))
}

impl Geometry {
    fn parse(kind: ShapeType, data: &Variant) -> Option<Self> {
        fn field<T: FromGodot>(data: &Variant, name: &str) -> Option<T> {
            data.try_to::<VarDictionary>().ok()?.get(name)?.try_to_relaxed().ok()
        }
        Some(match kind {
            ShapeType::BOX => Self::Cuboid(data.try_to().ok()?),
            ShapeType::SPHERE => data.try_to().ok().map(|radius| Self::Round { radius, height: radius * 2.0 })?,
            ShapeType::CAPSULE => Self::Round { radius: field(data, "radius")?, height: field(data, "height")? },
            ShapeType::CYLINDER => Self::Cylinder { radius: field(data, "radius")?, height: field(data, "height")? },
            ShapeType::WORLD_BOUNDARY => Self::HalfSpace(data.try_to().ok()?),
            ShapeType::CONVEX_POLYGON => Self::Hull(data.try_to().ok()?),
            ShapeType::CONCAVE_POLYGON => {
                Self::Mesh { faces: field(data, "faces")?, two_sided: field(data, "backface_collision")? }
            }
            ShapeType::HEIGHTMAP => Self::HeightMap {
                width: field::<u32>(data, "width")? as usize,
                depth: field::<u32>(data, "depth")? as usize,
                heights: field(data, "heights")?,
            },
            _ => Self::Passable,
        })
    }

    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Cuboid(half), Self::Cuboid(other)) => same_points(&[*half], &[*other]),
            (Self::Round { radius, height }, Self::Round { radius: other_radius, height: other_height })
            | (Self::Cylinder { radius, height }, Self::Cylinder { radius: other_radius, height: other_height }) => {
                same_numbers(&[*radius, *height], &[*other_radius, *other_height])
            }
            (Self::HalfSpace(plane), Self::HalfSpace(other)) => {
                same_points(&[plane.normal], &[other.normal]) && same_numbers(&[plane.d], &[other.d])
            }
            (Self::Hull(points), Self::Hull(other)) => same_points(points.as_slice(), other.as_slice()),
            (Self::Mesh { faces, two_sided }, Self::Mesh { faces: other, two_sided: other_sides }) => {
                two_sided == other_sides && same_points(faces.as_slice(), other.as_slice())
            }
            (Self::HeightMap { width, heights, .. }, Self::HeightMap { width: other_width, heights: other, .. }) => {
                width == other_width && same_numbers(heights.as_slice(), other.as_slice())
            }
            (Self::Blank, Self::Blank) | (Self::Passable, Self::Passable) => true,
            _ => false,
        }
    }
}

impl ServerShape {
    pub fn new(physics: Rc<Physics>, rid: Rid, is_announced: bool) -> Self {
        let kind = physics.server.shape_get_type(rid);
        let geometry = Geometry::Blank;
        let mut shape = Self { physics, rid, kind, is_announced, unfollowed: None, bytes: None, geometry };
        shape.read();
        shape
    }

    /// The shape of a resource. One that is slow to read has been followed already.
    pub fn of_resource(physics: Rc<Physics>, rid: Rid, resource: InstanceId, edits: &Rc<ShapeEdits>) -> Self {
        let shape = Self::new(physics, rid, true);
        Self { unfollowed: (!is_slow_to_read(shape.kind)).then(|| (resource, edits.clone())), ..shape }
    }

    /// Returns whether it has changed.
    #[inline(never)]
    fn read(&mut self) -> bool {
        // Of resources, only those that list their points start with no data.
        let is_set = self.is_announced && !matches!(self.kind, ShapeType::CONVEX_POLYGON | ShapeType::CONCAVE_POLYGON);
        if matches!(self.geometry, Geometry::Blank) && !is_set && !self.physics.has_data(self.rid, self.kind) {
            return false;
        }
        let is_plain =
            matches!(self.kind, ShapeType::BOX | ShapeType::SPHERE) && self.physics.backend != Backend::Unknown;
        self.bytes = is_plain.then(|| self.physics.calls.shape_bytes(self.rid));
        let read = Geometry::parse(self.kind, &self.physics.calls.shape_data(self.rid)).unwrap_or(Geometry::Blank);
        // The same numbers in a new array are kept too, so that the next comparison is one of pointers.
        !std::mem::replace(&mut self.geometry, read).is_same(&self.geometry)
    }
}

impl ShapeData for ServerShape {
    fn refresh(&mut self) -> bool {
        self.bytes.is_none_or(|bytes| bytes != self.physics.calls.shape_bytes(self.rid)) && self.read()
    }

    fn refresh_intervals(&self) -> [u64; 2] {
        let copying = match &self.geometry {
            Geometry::Mesh { faces, .. } if self.physics.backend != Backend::Jolt => {
                faces.len() as u64 / 3 / COPIED_TRIANGLES_PER_STEP
            }
            _ => 0,
        };
        match self.is_announced && self.unfollowed.is_none() {
            true if copying > MAX_ANNOUNCED_COPY_STEPS => [u64::MAX; 2],
            true => [copying + ANNOUNCED_INTERVAL, copying],
            false => [copying; 2],
        }
    }

    fn follow(&mut self) {
        // A body still has the shape, so its resource is not being freed.
        if let Some((resource, edits)) = self.unfollowed.take() {
            match Gd::try_from_instance_id(resource) {
                Ok(mut resource) => edits.follow(&mut resource, self.rid),
                Err(_) => self.is_announced = false,
            }
        }
    }

    fn build(&self) -> Option<Result<Shape, ShapeError>> {
        Some(match &self.geometry {
            Geometry::Cuboid(half) => Shape::cuboid(half.to_sim()),
            Geometry::Round { radius, height } => Shape::capsule((*radius).into(), (*height).into()),
            Geometry::Cylinder { radius, height } => Shape::cylinder((*radius).into(), (*height).into()),
            Geometry::HalfSpace(plane) => Shape::half_space(plane.normal.to_sim(), plane.d.into()),
            Geometry::Hull(points) => Shape::hull(&points.as_slice().iter().copied().map(corner).collect::<Vec<_>>()),
            Geometry::Mesh { faces, two_sided } => {
                // Godot winds its front faces clockwise.
                let triangles = faces.as_slice().as_chunks().0.iter().map(|&[a, b, c]| [a, c, b].map(corner));
                Shape::mesh(triangles.collect(), *two_sided)
            }
            Geometry::HeightMap { width, depth, heights } => {
                Shape::height_map(*width, *depth, heights.as_slice().iter().copied().map(height_or_hole).collect())
            }
            Geometry::Blank => Err(ShapeError::Empty),
            Geometry::Passable => return None,
        })
    }

    fn quick_bounds(&self) -> Option<Aabb> {
        let (min, max) = match &self.geometry {
            Geometry::Mesh { faces, .. } | Geometry::Hull(faces) => {
                let mut range = ([f32::INFINITY; 12], [f32::NEG_INFINITY; 12]);
                let (fours, rest) = faces.as_slice().as_chunks::<4>();
                // Four points at a time fill the processor's lanes.
                for four in fours.iter().copied().chain(rest.iter().map(|&point| [point; 4])) {
                    for (lane, &value) in four.map(|point| point.to_array()).as_flattened().iter().enumerate() {
                        range.0[lane] = if value < range.0[lane] { value } else { range.0[lane] };
                        range.1[lane] = if value > range.1[lane] { value } else { range.1[lane] };
                    }
                }
                let points = |lanes: [f32; 12]| [0, 3, 6, 9].map(|lane| Vec3::from_slice(&lanes[lane..])).into_iter();
                (points(range.0).reduce(Vec3::min)?, points(range.1).reduce(Vec3::max)?)
            }
            Geometry::HeightMap { width, depth, heights } => {
                let heights = heights.as_slice().iter().copied().map(height_or_hole);
                let (low, high) = heights.fold((f32::NAN, f32::NAN), |(low, high), y| (low.min(y), high.max(y)));
                let (x, z) = (*width as f32 * 0.5, *depth as f32 * 0.5);
                (Vec3::new(-x, low, -z), Vec3::new(x, high, z))
            }
            _ => return None,
        };
        (min.is_finite() && max.is_finite()).then(|| Aabb::new(min.as_dvec3(), max.as_dvec3()))
    }

    fn is_convex(&self) -> bool {
        !matches!(self.kind, ShapeType::CONCAVE_POLYGON | ShapeType::HEIGHTMAP | ShapeType::WORLD_BOUNDARY)
    }

    fn is_finite(&self) -> bool {
        !matches!(&self.geometry, Geometry::Mesh { faces, .. } if !faces.as_slice().iter().all(|point| point.is_finite()))
    }

    fn symmetry(&self) -> Symmetry {
        match &self.geometry {
            Geometry::Round { .. } => Symmetry::Full,
            Geometry::Cylinder { .. } => Symmetry::AboutY,
            _ => Symmetry::None,
        }
    }

    fn sample(&self) -> Option<[DVec3; 3]> {
        let has_area = |[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).length().is_normal();
        match &self.geometry {
            Geometry::Cuboid(_) | Geometry::Round { .. } | Geometry::Cylinder { .. } => Some([DVec3::ZERO; 3]),
            Geometry::HalfSpace(plane) => Some([(plane.normal * plane.d).to_sim(); 3]),
            Geometry::Hull(points) => {
                Some([points.as_slice().iter().copied().map(ToSim::to_sim).sum::<DVec3>() / points.len() as f64; 3])
            }
            Geometry::Mesh { faces, .. } => {
                faces.as_slice().as_chunks().0.iter().map(|face: &[Vector3; 3]| face.map(ToSim::to_sim)).find(has_area)
            }
            Geometry::HeightMap { width, depth, heights } => {
                let point = |x: usize, z: usize| {
                    let height = heights.get(z * width + x).map_or(f32::NAN, height_or_hole);
                    let from_middle = |index: usize, count: usize| index as f64 - (count - 1) as f64 * 0.5;
                    DVec3::new(from_middle(x, *width), height.into(), from_middle(z, *depth))
                };
                let cells = (1..*depth).flat_map(|z| (1..*width).map(move |x| (x, z)));
                cells.map(|(x, z)| [point(x - 1, z - 1), point(x, z - 1), point(x - 1, z)]).find(has_area)
            }
            Geometry::Blank | Geometry::Passable => None,
        }
    }
}
