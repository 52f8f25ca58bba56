//! Where a body comes from, and how it is read.

use foothold_mirror::{Origin, PartFlags, PartPlacement, Placement, ShapeId, Status, Transform};
use foothold_sim::glam::DVec3;
use foothold_sim::level::{BodyKind, Material, OneWay};
use godot::classes::physics_server_3d::{BodyMode, BodyParameter};
use godot::classes::{CollisionObject3D, CollisionShape3D, CsgShape3D, GridMap, PhysicsBody3D, Shape3D};
use godot::prelude::*;

use super::physics::Physics;
use crate::bindings::convert::ToSim;
use crate::bindings::physics_calls::Polled;

/// A shape node that characters meet only from above.
pub trait OneWayShape {
    fn one_way(&self) -> OneWay;
}

/// A body is closed when the tree announces that its node has left, or when [`placement`](Self::placement) finds it gone.
pub enum Source {
    Node(BodyNode),
    /// One of the bodies that a GridMap has made.
    Octant(Polled<GridMap>),
    /// A GridMap's cells, until it has made its bodies.
    Cells(Polled<GridMap>, Vec<(Gd<Shape3D>, Transform3D)>),
    Csg(Polled<CsgShape3D>),
    /// Made straight on the server, and perhaps attached to an object.
    Server(Option<InstanceId>),
}

pub struct BodyNode {
    pub node: Polled<PhysicsBody3D>,
    /// It is a StaticBody3D or an AnimatableBody3D.
    pub is_fixed: bool,
    is_character: bool,
    is_prop: bool,
    /// For each part.
    pub owners: Vec<Option<ShapeOwner>>,
}

pub struct ShapeOwner {
    id: u32,
    pub node: Option<InstanceId>,
    one_way: Option<DynGd<CollisionShape3D, dyn OneWayShape>>,
}

#[inline(always)]
fn plain(Transform3D { basis: Basis { rows: [x, y, z] }, origin }: Transform3D) -> Transform {
    Transform([[x.x, x.y, x.z], [y.x, y.y, y.z], [z.x, z.y, z.z], [origin.x, origin.y, origin.z]])
}

impl Source {
    pub fn of_node(node: Gd<PhysicsBody3D>) -> Self {
        let is_fixed = node.is_class("StaticBody3D");
        let is_character = !is_fixed && node.is_class("CharacterBody3D");
        let is_prop = is_fixed && node.is_class("PlatformerProp");
        Self::Node(BodyNode { node: Polled::new(node), is_fixed, is_character, is_prop, owners: Vec::new() })
    }

    /// The source of a body that a query has found, which is attached to `object`.
    pub fn of_found(rid: Rid, object: Option<InstanceId>) -> Self {
        let node = object.and_then(|id| Gd::<Node3D>::try_from_instance_id(id).ok());
        let Some(node) = node.filter(|node| node.is_inside_tree()) else { return Self::Server(object) };
        match_class! { node,
            body @ PhysicsBody3D => if body.get_rid() == rid { Self::of_node(body) } else { Self::Server(object) },
            map @ GridMap => Self::Octant(Polled::new(map)),
            csg @ CsgShape3D => Self::Csg(Polled::new(csg)),
            _ => Self::Server(object),
        }
    }

    pub fn of_cells(map: Gd<GridMap>) -> Self {
        let Some(library) = map.get_mesh_library() else { return Self::Cells(Polled::new(map), Vec::new()) };
        let (items, scale) = (library.get_item_list(), Vector3::splat(map.get_cell_scale()));
        let mut parts = Vec::new();
        for cell in map.get_used_cells().iter_shared() {
            let item = map.get_cell_item(cell);
            if items.as_slice().binary_search(&item).is_ok() {
                let place = Transform3D::new(map.get_cell_item_basis(cell).scaled(scale), map.map_to_local(cell));
                let shapes = library.get_item_shapes(item);
                parts.extend((0..shapes.len() / 2).filter_map(|pair| {
                    let offset: Transform3D = shapes.at(pair * 2 + 1).try_to().ok()?;
                    Some((shapes.at(pair * 2).try_to().ok()?, place * offset))
                }));
            }
        }
        Self::Cells(Polled::new(map), parts)
    }

    pub fn origin(&self) -> Origin {
        match self {
            Self::Node(body) if body.is_prop || body.node.get_class() == "PathPlatform" => Origin::Pinned,
            Self::Node(_) | Self::Cells(..) => Origin::Node,
            Self::Octant(_) | Self::Csg(_) => Origin::Generated,
            Self::Server(_) => Origin::Server,
        }
    }

    /// The node whose transform is the body's.
    pub fn carrier(&self) -> Option<InstanceId> {
        match self {
            Self::Node(body) => Some(body.node.instance_id_unchecked()),
            Self::Octant(node) | Self::Cells(node, _) => Some(node.instance_id_unchecked()),
            Self::Csg(node) => Some(node.instance_id_unchecked()),
            Self::Server(_) => None,
        }
    }

    /// The node that a ray would name.
    pub fn node(&self) -> Option<Gd<Node3D>> {
        let id = if let Self::Server(attached) = self { *attached } else { self.carrier() };
        Gd::try_from_instance_id(id?).ok()
    }

    /// None once the body is gone. A node's transform is the one that it is drawn with, which the server's may trail.
    #[inline(always)]
    pub fn placement(&self, Physics { calls, .. }: &Physics, rid: Rid) -> Option<Placement> {
        let (transform, revision) = match self {
            Self::Node(body) => calls.is_alive(&body.node).then(|| (calls.global_transform(&body.node), 0))?,
            Self::Cells(map, parts) => {
                let transform = calls.is_alive(map).then(|| plain(calls.global_transform(map)))?;
                return Some(Placement { transform, part_count: parts.len(), revision: 0 });
            }
            Self::Octant(map) => calls.server_transform(rid).map(|_| (calls.global_transform(map), 0))?,
            Self::Csg(csg) => {
                calls.server_transform(rid).map(|_| (calls.global_transform(csg), csg.get_base().to_u64()))?
            }
            Self::Server(_) => (calls.server_transform(rid)?, 0),
        };
        Some(Placement { transform: plain(transform), part_count: calls.shape_count(rid), revision })
    }

    pub fn status(&self, physics: &Physics, rid: Rid) -> Status {
        let (calls, mut status) = (&physics.calls, Status::default());
        let number = |parameter: BodyParameter| calls.parameter(rid, parameter.ord()).try_to().unwrap_or(1.0_f64);
        match self {
            Self::Cells(map, _) => return Status { layers: map.get_collision_layer(), ..status },
            Self::Node(BodyNode { is_prop: true, .. }) => {
                physics.reads_materials.set(true);
                status.kind = BodyKind::Prop { mass: number(BodyParameter::MASS) };
            }
            Self::Node(BodyNode { node, is_fixed: true, .. }) => {
                // SAFETY: `is_fixed` says that it is a StaticBody3D.
                let [velocity, spin] = unsafe { calls.conveyor(node) };
                (status.surface_velocity, status.surface_spin) = (velocity.to_sim(), spin.to_sim());
            }
            Self::Node(BodyNode { is_character: true, .. }) => status.kind = BodyKind::Character,
            Self::Node(_) | Self::Server(_) => match BodyMode::try_from_ord(calls.mode(rid)) {
                Some(BodyMode::RIGID | BodyMode::RIGID_LINEAR) => {
                    status.kind = BodyKind::Rigid { mass: number(BodyParameter::MASS) };
                }
                // Jolt reports a static body's velocity only point by point.
                Some(BodyMode::STATIC) if matches!(self, Self::Server(_)) => {
                    let points = [Vector3::ZERO, Vector3::RIGHT, Vector3::UP];
                    let [origin, x, y] = points.map(|point| calls.velocity_at(rid, point).to_sim());
                    status.surface_velocity = origin;
                    status.surface_spin = DVec3::new(y.z - origin.z, origin.z - x.z, x.y - origin.y);
                }
                _ => {}
            },
            Self::Octant(_) | Self::Csg(_) => {}
        }
        if !(status.surface_velocity + status.surface_spin).is_finite() {
            (status.surface_velocity, status.surface_spin) = (DVec3::ZERO, DVec3::ZERO);
        }
        if physics.reads_materials.get() && !matches!(status.kind, BodyKind::Rigid { .. }) {
            let [friction, bounce] = [BodyParameter::FRICTION, BodyParameter::BOUNCE].map(|it| number(it) as f32);
            status.material =
                if (friction + bounce).is_finite() { Material { friction, bounce } } else { status.material };
        }
        Status { layers: calls.layers_in(rid, physics.space), ..status }
    }

    #[inline(always)]
    pub fn part_placement(&self, physics: &Physics, rid: Rid, index: usize) -> PartPlacement {
        let (shape, transform) = match self {
            Self::Cells(_, parts) => (parts[index].0.get_rid().to_u64(), parts[index].1),
            _ => physics.calls.shape(rid, index),
        };
        PartPlacement { shape: ShapeId(shape), transform: plain(transform) }
    }
}

impl BodyNode {
    /// Finds each part's owner, and hands `take` each shape resource.
    pub fn reload_owners(&mut self, count: usize, mut take: impl FnMut(Gd<Shape3D>)) {
        let body: &CollisionObject3D = &self.node;
        self.owners.clear();
        self.owners.resize_with(count, || None);
        for id in body.get_shape_owners().as_slice().iter().map(|&id| id as u32) {
            let object = body.shape_owner_get_owner(id);
            let node = object.as_ref().map(Gd::instance_id);
            let one_way = object.filter(|it| it.get_class() == "OneWayShape3D");
            let one_way = one_way.and_then(|it| it.cast::<CollisionShape3D>().try_dynify().ok());
            for shape in 0..body.shape_owner_get_shape_count(id) {
                if let Some(owner) = self.owners.get_mut(body.shape_owner_get_shape_index(id, shape) as usize) {
                    *owner = Some(ShapeOwner { id, node, one_way: one_way.clone() });
                    body.shape_owner_get_shape(id, shape).into_iter().for_each(&mut take);
                }
            }
        }
    }

    pub fn part_flags(&self, physics: &Physics, index: usize) -> PartFlags {
        let Some(Some(owner)) = self.owners.get(index) else { return PartFlags::default() };
        // Jolt replaces a flat transform by the identity, so the owner's is looked at.
        let (disabled, Transform3D { basis: Basis { rows: [x, y, z] }, origin }) =
            physics.calls.owner(&self.node, owner.id);
        let volume = x.to_sim().cross(y.to_sim()).dot(z.to_sim());
        let flattened = !(volume.is_normal() && origin.to_sim().is_finite());
        let one_way = owner.one_way.as_ref().filter(|node| node.is_instance_valid());
        PartFlags { disabled, flattened, one_way: one_way.map(|node| node.dyn_bind().one_way()) }
    }
}
