//! A shape as the physics server describes it.

use foothold_sim::Aabb;
use foothold_sim::glam::{DVec3, Vec3};
use foothold_sim::level::{Shape, ShapeError};
use godot::classes::physics_server_3d::ShapeType;
use godot::prelude::*;

use super::physics::{Physics, quietly};
use super::scale::Symmetry;
use crate::bindings::convert::ToSim;

/// The arrays are Godot's own, shared and not copied.
pub enum ShapeData {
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

impl ShapeData {
    pub fn read(physics: &Physics, shape: Rid) -> Self {
        let read = || physics.server.shape_get_data(shape);
        let data = if physics.is_jolt { read() } else { quietly(read) };
        Self::parse(physics.server.shape_get_type(shape), &data).unwrap_or(Self::Blank)
    }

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

    pub fn is_same(&self, other: &Self) -> bool {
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

    pub fn build(&self) -> Result<Shape, ShapeError> {
        match self {
            Self::Cuboid(half) => Shape::cuboid(half.to_sim()),
            Self::Round { radius, height } => Shape::capsule((*radius).into(), (*height).into()),
            Self::Cylinder { radius, height } => Shape::cylinder((*radius).into(), (*height).into()),
            Self::HalfSpace(plane) => Shape::half_space(plane.normal.to_sim(), plane.d.into()),
            Self::Hull(points) => Shape::hull(&points.as_slice().iter().copied().map(corner).collect::<Vec<_>>()),
            Self::Mesh { faces, two_sided } => {
                // Godot winds its front faces clockwise.
                let triangles = faces.as_slice().as_chunks().0.iter().map(|&[a, b, c]| [a, c, b].map(corner));
                Shape::mesh(triangles.collect(), *two_sided)
            }
            Self::HeightMap { width, depth, heights } => {
                Shape::height_map(*width, *depth, heights.as_slice().iter().copied().map(height_or_hole).collect())
            }
            Self::Blank | Self::Passable => Err(ShapeError::Empty),
        }
    }

    /// The bounds of a mesh or height map, found much faster than by building it. None unless they are finite.
    pub fn quick_bounds(&self) -> Option<Aabb> {
        let (min, max) = match self {
            Self::Mesh { faces, .. } => {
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
            Self::HeightMap { width, depth, heights } => {
                let heights = heights.as_slice().iter().copied().map(height_or_hole);
                let (low, high) = heights.fold((f32::NAN, f32::NAN), |(low, high), y| (low.min(y), high.max(y)));
                let (x, z) = (*width as f32 * 0.5, *depth as f32 * 0.5);
                (Vec3::new(-x, low, -z), Vec3::new(x, high, z))
            }
            _ => return None,
        };
        (min.is_finite() && max.is_finite()).then(|| Aabb::new(min.as_dvec3(), max.as_dvec3()))
    }

    /// How many triangles a mesh or height map has.
    pub fn triangle_count(&self) -> usize {
        match self {
            Self::Mesh { faces, .. } => faces.len() / 3,
            Self::HeightMap { heights, .. } => heights.len() * 2,
            _ => 0,
        }
    }

    pub fn symmetry(&self) -> Symmetry {
        match self {
            Self::Round { .. } => Symmetry::Full,
            Self::Cylinder { .. } => Symmetry::AboutY,
            _ => Symmetry::None,
        }
    }

    /// A triangle of the shape, or three times a point inside it.
    pub fn sample(&self) -> Option<[DVec3; 3]> {
        let has_area = |[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).length().is_normal();
        match self {
            Self::Cuboid(_) | Self::Round { .. } | Self::Cylinder { .. } => Some([DVec3::ZERO; 3]),
            Self::HalfSpace(plane) => Some([(plane.normal * plane.d).to_sim(); 3]),
            Self::Hull(points) => {
                Some([points.as_slice().iter().copied().map(ToSim::to_sim).sum::<DVec3>() / points.len() as f64; 3])
            }
            Self::Mesh { faces, .. } => {
                faces.as_slice().as_chunks().0.iter().map(|face: &[Vector3; 3]| face.map(ToSim::to_sim)).find(has_area)
            }
            Self::HeightMap { width, depth, heights } => {
                let point = |x: usize, z: usize| {
                    let height = heights.get(z * width + x).map_or(f32::NAN, height_or_hole);
                    let from_middle = |index: usize, count: usize| index as f64 - (count - 1) as f64 * 0.5;
                    DVec3::new(from_middle(x, *width), height.into(), from_middle(z, *depth))
                };
                let cells = (1..*depth).flat_map(|z| (1..*width).map(move |x| (x, z)));
                cells.map(|(x, z)| [point(x - 1, z - 1), point(x, z - 1), point(x - 1, z)]).find(has_area)
            }
            Self::Blank | Self::Passable => None,
        }
    }
}
