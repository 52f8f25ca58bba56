//! Where a body comes from, and how its state is read.

use foothold_sim::glam::DVec3;
use foothold_sim::level::BodyKind;
use godot::classes::physics_server_3d::{BodyMode, BodyParameter};
use godot::classes::{CsgShape3D, GridMap, PhysicsBody3D, PhysicsDirectBodyState3D, StaticBody3D};
use godot::prelude::*;

use super::physics::Physics;
use crate::bindings::convert::ToSim;

/// Nodes here are in the tree: a solid is forgotten before it is read again once its node has left.
pub enum Source {
    /// A body node, and the same node again if it is a StaticBody3D or an AnimatableBody3D.
    Body(Gd<PhysicsBody3D>, Option<Gd<StaticBody3D>>),
    /// One of the bodies that a GridMap has made.
    Octant(Gd<GridMap>),
    /// A GridMap's cells, until it has made its bodies.
    Cells(Gd<GridMap>),
    Csg(Gd<CsgShape3D>),
    /// Made straight on the server, and perhaps attached to an object.
    Server(Option<InstanceId>),
}

/// All of a body but its pose and shapes.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Status {
    /// Zero while the body is out of the space.
    pub layers: u32,
    pub kind: BodyKind,
    pub surface_velocity: DVec3,
    pub surface_spin: DVec3,
}

/// Differs from the last one if shapes were added or removed, or a CSG node was rebuilt.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Makeup {
    pub shape_count: usize,
    pub csg_mesh: u64,
}

pub struct Reading {
    pub transform: Transform3D,
    pub status: Status,
    pub makeup: Makeup,
}

pub fn is_character(object: &Object) -> bool {
    object.get_class() == "PlatformerCharacter"
}

impl Source {
    pub fn of_body(body: Gd<PhysicsBody3D>) -> Self {
        Self::Body(body.clone(), body.try_cast().ok())
    }

    /// The source of a body that a query has found.
    pub fn of_found(rid: Rid, object: Option<Gd<Object>>) -> Self {
        let nodeless = Self::Server(object.as_ref().map(Gd::instance_id));
        let node = object.and_then(|object| object.try_cast::<Node3D>().ok());
        let Some(node) = node.filter(|node| node.is_inside_tree()) else { return nodeless };
        match_class! { node,
            body @ PhysicsBody3D => if body.get_rid() == rid { Self::of_body(body) } else { nodeless },
            map @ GridMap => Self::Octant(map),
            csg @ CsgShape3D => Self::Csg(csg),
            _ => nodeless,
        }
    }

    pub fn body(&self) -> Option<&Gd<PhysicsBody3D>> {
        if let Self::Body(body, _) = self { Some(body) } else { None }
    }

    /// The node whose transform is the body's.
    pub fn carrier(&self) -> Option<InstanceId> {
        match self {
            Self::Body(node, _) => Some(node.instance_id_unchecked()),
            Self::Octant(node) | Self::Cells(node) => Some(node.instance_id_unchecked()),
            Self::Csg(node) => Some(node.instance_id_unchecked()),
            Self::Server(_) => None,
        }
    }

    pub fn node(&self) -> Option<Gd<Node3D>> {
        let id = if let Self::Server(attached) = self { *attached } else { self.carrier() };
        Gd::try_from_instance_id(id?).ok()
    }

    /// Whether the body's RID may be used now. If not, the body is left as it was.
    pub fn is_readable(&self, physics: &Physics) -> bool {
        physics.is_open || matches!(self, Self::Body(..) | Self::Cells(_))
    }

    /// The transform that a body node is drawn with, which the server's may trail by a tick.
    pub fn drawn_transform(&self, physics: &Physics) -> Option<Transform3D> {
        self.body().map(|body| physics.get.global_transform(body))
    }

    /// None once the body is gone.
    pub fn read(&self, physics: &mut Physics, rid: Rid, before: Makeup) -> Option<Reading> {
        let mut status = Status::default();
        let mut makeup = Makeup::default();
        let transform = match self {
            Self::Body(_, Some(fixed)) => {
                let (transform, velocity, spin) = physics.get.transform_and_conveyor(fixed);
                (status.surface_velocity, status.surface_spin) = (velocity.to_sim(), spin.to_sim());
                transform
            }
            Self::Body(body, None) => {
                status.kind = kind_of(physics, rid, physics.server.body_get_mode(rid));
                if status.kind == BodyKind::Kinematic && body.is_class("CharacterBody3D") {
                    status.kind = BodyKind::Character;
                }
                physics.get.global_transform(body)
            }
            Self::Cells(map) => {
                status.layers = map.get_collision_layer();
                return Some(Reading { transform: map.get_global_transform(), status, makeup: before });
            }
            // The direct state is the one thing that may be asked of a freed body.
            Self::Octant(map) => {
                physics.server.body_get_direct_state(rid).map(|_| physics.get.global_transform(map))?
            }
            Self::Csg(csg) => {
                makeup.csg_mesh = csg.get_base().to_u64();
                physics.server.body_get_direct_state(rid).map(|_| physics.get.global_transform(csg))?
            }
            Self::Server(_) => {
                let state = physics.server.body_get_direct_state(rid)?;
                let mode = physics.server.body_get_mode(rid);
                status.kind = kind_of(physics, rid, mode);
                if mode == BodyMode::STATIC {
                    (status.surface_velocity, status.surface_spin) = surface_motion(&state);
                }
                state.get_transform()
            }
        };
        if !(status.surface_velocity + status.surface_spin).is_finite() {
            (status.surface_velocity, status.surface_spin) = (DVec3::ZERO, DVec3::ZERO);
        }
        if physics.get.space(rid) == physics.space {
            status.layers = physics.get.layers(rid);
        }
        makeup.shape_count = physics.get.shape_count(rid);
        Some(Reading { transform, status, makeup })
    }
}

fn kind_of(physics: &Physics, rid: Rid, mode: BodyMode) -> BodyKind {
    match mode {
        BodyMode::RIGID | BodyMode::RIGID_LINEAR => {
            BodyKind::Rigid { mass: physics.server.body_get_param(rid, BodyParameter::MASS).try_to().unwrap_or(1.0) }
        }
        _ => BodyKind::Kinematic,
    }
}

/// Jolt reports a static body's velocity only point by point.
fn surface_motion(state: &Gd<PhysicsDirectBodyState3D>) -> (DVec3, DVec3) {
    let [origin, x, y] =
        [Vector3::ZERO, Vector3::RIGHT, Vector3::UP].map(|point| state.get_velocity_at_local_position(point).to_sim());
    (origin, DVec3::new(y.z - origin.z, origin.z - x.z, x.y - origin.y))
}
