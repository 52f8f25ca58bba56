//! What we last read of one body.

use foothold_sim::Aabb;
use foothold_sim::glam::DAffine3;
use foothold_sim::level::{Body, BodyId, Collider, OneWay, is_usable_pose};
use godot::classes::{CollisionObject3D, GridMap, PhysicsBody3D, Shape3D};
use godot::prelude::*;

use super::geometry::{Geometries, Geometry};
use super::physics::Physics;
use super::scale;
use super::source::{Makeup, Source, Status};
use super::timing::Moves;
use crate::bindings::convert::ToSim;
use crate::nodes::one_way::OneWayShape3D;

/// One shape of a body.
pub struct Part {
    pub shape: Rid,
    pub geometry: usize,
    /// As the server has it.
    pub transform: Transform3D,
    /// As the engine uses it.
    pub offset: DAffine3,
    /// The shape owner that added it to a body node.
    pub owner: Option<u32>,
    pub node: Option<Gd<Node3D>>,
    pub enabled: bool,
    /// Its transform is zero or not finite.
    pub flattened: bool,
    pub one_way_node: Option<Gd<OneWayShape3D>>,
    pub one_way: Option<OneWay>,
    pub leaf: Option<usize>,
    /// The pass of its last check.
    pub checked: u64,
    /// The tick and the pass of its last audit.
    pub audited: (u64, u64),
}

pub struct Solid {
    pub rid: Rid,
    pub source: Source,
    pub status: Status,
    pub makeup: Makeup,
    pub transform: Transform3D,
    pub pose: DAffine3,
    /// Where it was before the move of the tick `moved`.
    pub earlier_pose: DAffine3,
    pub moved: u64,
    pub moves: Moves,
    pub parts: Vec<Part>,
    /// Round all its parts, in its own space.
    pub bounds: Aabb,
    /// Round its last move, while it is awake.
    pub swept: Aabb,
    /// It is in the level.
    pub loaded: bool,
    /// It stays in the level wherever it is, since the simulation moves it.
    pub pinned: bool,
    /// It has moved lately, so the index does not know where it is.
    pub awake: bool,
    /// Searches leave it out, so it is looked at in turn instead.
    pub listed: bool,
    /// The last passes on which its transform was read, its state was, and all its parts were checked.
    pub posed: u64,
    pub followed: u64,
    pub checked: u64,
    /// The last ticks on which its state was read and something was near it.
    pub seen: u64,
    pub wanted: u64,
    /// The next part to be checked in turn.
    pub cursor: usize,
}

/// Equal, or both broken; a NaN would otherwise count as a change on every tick.
pub fn same_transform(first: &Transform3D, second: &Transform3D) -> bool {
    crate::bindings::convert::is_same(first, second) || !(first.is_finite() || second.is_finite())
}

impl Part {
    fn new(shape: Rid, transform: Transform3D) -> Self {
        Self {
            shape,
            geometry: 0,
            transform,
            offset: transform.to_sim(),
            owner: None,
            node: None,
            enabled: true,
            flattened: !is_usable_pose(&transform.to_sim()),
            one_way_node: None,
            one_way: None,
            leaf: None,
            checked: 0,
            audited: (0, 0),
        }
    }

    pub fn blocks(&self) -> bool {
        self.enabled && !self.flattened
    }

    fn collider(&self, geometry: &Geometry) -> Option<Collider> {
        Some(Collider { shape: geometry.shape().ok()?.clone(), offset: self.offset, one_way: self.one_way })
    }
}

impl Solid {
    pub fn new(rid: Rid, source: Source) -> Self {
        Self {
            rid,
            pinned: source.body().is_some_and(|body| body.get_class() == "PathPlatform"),
            source,
            status: Status::default(),
            makeup: Makeup::default(),
            transform: Transform3D::IDENTITY,
            pose: DAffine3::IDENTITY,
            earlier_pose: DAffine3::IDENTITY,
            moved: 0,
            moves: Moves::default(),
            parts: Vec::new(),
            bounds: Aabb::EMPTY,
            swept: Aabb::EMPTY,
            loaded: false,
            awake: false,
            listed: false,
            followed: 0,
            posed: 0,
            checked: 0,
            seen: 0,
            wanted: 0,
            cursor: 0,
        }
    }

    pub fn id(&self) -> BodyId {
        self.rid.to_sim()
    }

    pub fn sweep(&mut self) {
        self.swept = self.bounds.transformed(&self.pose).union(&self.bounds.transformed(&self.earlier_pose));
    }

    /// The pose that the engine gives the body for `transform`.
    pub fn pose_for(&self, transform: Transform3D, physics: &Physics, geometries: &Geometries) -> DAffine3 {
        let pose = transform.to_sim();
        if !physics.is_jolt || !is_usable_pose(&pose) {
            return pose;
        }
        let parts = self.parts.iter().filter(|part| part.blocks());
        scale::body_pose(pose, parts.map(|part| (part.offset.matrix3, geometries[part.geometry].data.symmetry())))
    }

    /// Reads the parts, each with its shape's resource if that is known. Their geometry is left for the caller to set.
    pub fn read_parts(&self, physics: &Physics) -> Vec<(Part, Option<Gd<Shape3D>>)> {
        if let Source::Cells(map) = &self.source {
            return cell_parts(map);
        }
        let read = |index| {
            let shape = physics.get.shape(self.rid, index);
            (Part::new(shape, physics.get.shape_transform(self.rid, index)), None)
        };
        let mut parts: Vec<_> = (0..physics.get.shape_count(self.rid)).map(read).collect();
        let Some(body) = self.source.body() else {
            for ((part, _), old) in parts.iter_mut().zip(&self.parts) {
                if old.shape == part.shape && same_transform(&old.transform, &part.transform) {
                    part.enabled = old.enabled;
                }
            }
            return parts;
        };
        let owners: &CollisionObject3D = body;
        for owner in owners.get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
            let node = owners.shape_owner_get_owner(owner).and_then(|node| node.try_cast::<Node3D>().ok());
            for shape in 0..owners.shape_owner_get_shape_count(owner) {
                let index = owners.shape_owner_get_shape_index(owner, shape) as usize;
                let Some((part, resource)) = parts.get_mut(index) else { continue };
                *resource = owners.shape_owner_get_shape(owner, shape).filter(|shape| shape.get_rid() == part.shape);
                part.owner = Some(owner);
                part.enabled = !physics.get.is_owner_disabled(body, owner);
                part.flattened = self.is_flattened(part, physics);
                part.one_way_node =
                    node.as_ref().filter(|it| it.get_class() == "OneWayShape3D").map(|it| it.clone().cast());
                part.one_way = part.one_way_node.as_ref().and_then(|node| node.bind().rule());
                part.node = node.clone();
            }
        }
        parts
    }

    /// Jolt replaces a flat transform by the identity, so the owner's is looked at too.
    pub fn is_flattened(&self, part: &Part, physics: &Physics) -> bool {
        let asked = self.source.body().zip(part.owner).map(|(body, owner)| physics.get.owner_transform(body, owner));
        asked.into_iter().chain([part.transform]).any(|transform| !is_usable_pose(&transform.to_sim()))
    }

    /// Whether a part is no longer as it was read. The body still has as many.
    pub fn part_differs(&self, index: usize, physics: &Physics) -> bool {
        if matches!(self.source, Source::Cells(_)) {
            return false;
        }
        let part = &self.parts[index];
        let switched =
            |(body, owner): (&Gd<PhysicsBody3D>, u32)| physics.get.is_owner_disabled(body, owner) == part.enabled;
        let rule_differs = |node: &Gd<OneWayShape3D>| !node.is_instance_valid() || node.bind().rule() != part.one_way;
        physics.get.shape(self.rid, index) != part.shape
            || !same_transform(&physics.get.shape_transform(self.rid, index), &part.transform)
            || self.source.body().zip(part.owner).is_some_and(switched)
            || part.one_way_node.as_ref().is_some_and(rule_differs)
    }

    /// A quick test, which can clear only a body node with one shape, as most have.
    pub fn may_have_new_shapes(&self, physics: &Physics) -> bool {
        let (Source::Body(..), [part]) = (&self.source, self.parts.as_slice()) else { return true };
        physics.get.shape_count(self.rid) != 1 || physics.get.shape(self.rid, 0) != part.shape
    }

    pub fn to_body(&self, pose: DAffine3, geometries: &Geometries) -> Body {
        let parts = self.parts.iter().filter(|part| part.blocks());
        let Status { layers, kind, surface_velocity, surface_spin } = self.status;
        let colliders = parts.filter_map(|part| part.collider(&geometries[part.geometry])).collect();
        Body { pose, colliders, layers, surface_velocity, surface_spin, kind }
    }
}

fn cell_parts(map: &Gd<GridMap>) -> Vec<(Part, Option<Gd<Shape3D>>)> {
    let Some(library) = map.get_mesh_library() else { return Vec::new() };
    let (items, scale) = (library.get_item_list(), Vector3::splat(map.get_cell_scale()));
    let mut parts = Vec::new();
    for cell in map.get_used_cells().iter_shared() {
        let item = map.get_cell_item(cell);
        if items.as_slice().binary_search(&item).is_err() {
            continue;
        }
        let place = Transform3D::new(map.get_cell_item_basis(cell).scaled(scale), map.map_to_local(cell));
        let shapes = library.get_item_shapes(item);
        for pair in 0..shapes.len() / 2 {
            let shape = shapes.at(pair * 2).try_to::<Gd<Shape3D>>();
            if let (Ok(shape), Ok(offset)) = (shape, shapes.at(pair * 2 + 1).try_to::<Transform3D>()) {
                parts.push((Part::new(shape.get_rid(), place * offset), Some(shape)));
            }
        }
    }
    parts
}
