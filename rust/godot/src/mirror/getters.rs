//! The getters that are called for every nearby body on every tick, straight through their method binds.

use godot::classes::{CollisionObject3D, PhysicsServer3D, StaticBody3D};
use godot::prelude::*;

use crate::bindings::method_bind::{Method, alive};

pub struct Getters {
    /// Outlives every node.
    server: Gd<PhysicsServer3D>,
    space: Method,
    layers: Method,
    shape_count: Method,
    shape: Method,
    shape_transform: Method,
    global_transform: Method,
    linear_velocity: Method,
    angular_velocity: Method,
    owner_disabled: Method,
    owner_transform: Method,
}

// SAFETY, for each call below: the object's type is that of the method's class, and the hash pins the other types.
impl Getters {
    pub fn new() -> Self {
        Self {
            server: PhysicsServer3D::singleton(),
            space: Method::find("PhysicsServer3D", "body_get_space", 3814569979),
            layers: Method::find("PhysicsServer3D", "body_get_collision_layer", 2198884583),
            shape_count: Method::find("PhysicsServer3D", "body_get_shape_count", 2198884583),
            shape: Method::find("PhysicsServer3D", "body_get_shape", 1066463050),
            shape_transform: Method::find("PhysicsServer3D", "body_get_shape_transform", 1050775521),
            global_transform: Method::find("Node3D", "get_global_transform", 3229777777),
            linear_velocity: Method::find("StaticBody3D", "get_constant_linear_velocity", 3360562783),
            angular_velocity: Method::find("StaticBody3D", "get_constant_angular_velocity", 3360562783),
            owner_disabled: Method::find("CollisionObject3D", "is_shape_owner_disabled", 1116898809),
            owner_transform: Method::find("CollisionObject3D", "shape_owner_get_transform", 1965739696),
        }
    }

    pub fn space(&self, body: Rid) -> Rid {
        Rid::new(unsafe { self.space.call(self.server.obj_sys(), &[body.to_u64() as i64]) })
    }

    pub fn layers(&self, body: Rid) -> u32 {
        unsafe { self.layers.call::<i64>(self.server.obj_sys(), &[body.to_u64() as i64]) as u32 }
    }

    pub fn shape_count(&self, body: Rid) -> usize {
        unsafe { self.shape_count.call::<i64>(self.server.obj_sys(), &[body.to_u64() as i64]).max(0) as usize }
    }

    pub fn shape(&self, body: Rid, index: usize) -> Rid {
        Rid::new(unsafe { self.shape.call(self.server.obj_sys(), &[body.to_u64() as i64, index as i64]) })
    }

    pub fn shape_transform(&self, body: Rid, index: usize) -> Transform3D {
        unsafe { self.shape_transform.call(self.server.obj_sys(), &[body.to_u64() as i64, index as i64]) }
    }

    pub fn global_transform(&self, node: &Gd<impl Inherits<Node3D>>) -> Transform3D {
        unsafe { self.global_transform.call(alive(node), &[]) }
    }

    /// The global transform, and the constant linear and angular velocities.
    pub fn transform_and_conveyor(&self, body: &Gd<StaticBody3D>) -> (Transform3D, Vector3, Vector3) {
        let body = alive(body);
        unsafe {
            let transform = self.global_transform.call(body, &[]);
            (transform, self.linear_velocity.call(body, &[]), self.angular_velocity.call(body, &[]))
        }
    }

    pub fn owner_transform(&self, body: &Gd<impl Inherits<CollisionObject3D>>, owner: u32) -> Transform3D {
        unsafe { self.owner_transform.call(alive(body), &[owner.into()]) }
    }

    pub fn is_owner_disabled(&self, body: &Gd<impl Inherits<CollisionObject3D>>, owner: u32) -> bool {
        unsafe { self.owner_disabled.call::<u8>(alive(body), &[owner.into()]) != 0 }
    }
}
