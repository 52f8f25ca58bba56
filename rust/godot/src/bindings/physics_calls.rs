//! The calls that the mirror makes for every nearby body on every tick, straight through their method binds.

use std::cell::Cell;
use std::ops::Deref;

use godot::classes::{
    Engine, PhysicsBody3D, PhysicsDirectSpaceState3D, PhysicsServer3D, PhysicsShapeQueryParameters3D,
};
use godot::prelude::*;
use godot::sys::{self, GodotFfi};

use super::method_bind::{Method, alive, pointer};

macro_rules! calls {
    ($($field:ident: $class:literal $name:literal $hash:literal,)*) => {
        pub struct PhysicsCalls {
            /// Outlives every node.
            server: Gd<PhysicsServer3D>,
            clock: EngineClock,
            /// Counts the calls to [`begin`](Self::begin).
            round: Cell<u64>,
            $($field: Method,)*
        }

        impl PhysicsCalls {
            pub fn new() -> Self {
                let (server, clock) = (PhysicsServer3D::singleton(), EngineClock::new());
                Self { server, clock, round: Cell::new(1), $($field: Method::find($class, $name, $hash),)* }
            }
        }
    };
}

calls! {
    is_active: "PhysicsServer3D" "space_is_active" 4155700596,
    space: "PhysicsServer3D" "body_get_space" 3814569979,
    layers: "PhysicsServer3D" "body_get_collision_layer" 2198884583,
    mode: "PhysicsServer3D" "body_get_mode" 2488819728,
    parameter: "PhysicsServer3D" "body_get_param" 3385027841,
    shape_count: "PhysicsServer3D" "body_get_shape_count" 2198884583,
    shape: "PhysicsServer3D" "body_get_shape" 1066463050,
    shape_transform: "PhysicsServer3D" "body_get_shape_transform" 1050775521,
    shape_data: "PhysicsServer3D" "shape_get_data" 4171304767,
    direct_state: "PhysicsServer3D" "body_get_direct_state" 3029727957,
    state_transform: "PhysicsDirectBodyState3D" "get_transform" 3229777777,
    state_velocity: "PhysicsDirectBodyState3D" "get_velocity_at_local_position" 192990374,
    global_transform: "Node3D" "get_global_transform" 3229777777,
    linear_velocity: "StaticBody3D" "get_constant_linear_velocity" 3360562783,
    angular_velocity: "StaticBody3D" "get_constant_angular_velocity" 3360562783,
    owner_disabled: "CollisionObject3D" "is_shape_owner_disabled" 1116898809,
    owner_transform: "CollisionObject3D" "shape_owner_get_transform" 1965739696,
    exceptions: "PhysicsBody3D" "get_collision_exceptions" 2915620761,
    set_transform: "PhysicsShapeQueryParameters3D" "set_transform" 2952846383,
    intersect_shape: "PhysicsDirectSpaceState3D" "intersect_shape" 3762137681,
}

pub struct EngineClock {
    /// Outlives every node.
    engine: Gd<Engine>,
    physics_frames: Method,
    ticks_per_second: Method,
    time_scale: Method,
}

impl EngineClock {
    pub fn new() -> Self {
        Self {
            engine: Engine::singleton(),
            physics_frames: Method::find("Engine", "get_physics_frames", 3905245786),
            ticks_per_second: Method::find("Engine", "get_physics_ticks_per_second", 3905245786),
            time_scale: Method::find("Engine", "get_time_scale", 191475506),
        }
    }

    pub fn physics_frame(&self) -> u64 {
        // SAFETY: the engine is alive, and the method returns an integer.
        unsafe { self.physics_frames.call(self.engine.obj_sys(), &[]) }
    }

    pub fn ticks_per_second(&self) -> f64 {
        // SAFETY: the engine is alive, and the method returns an integer.
        unsafe { self.ticks_per_second.call::<i64>(self.engine.obj_sys(), &[]) as f64 }
    }

    pub fn time_scale(&self) -> f64 {
        // SAFETY: the engine is alive, and the method returns a float.
        unsafe { self.time_scale.call(self.engine.obj_sys(), &[]) }
    }
}

/// A node that is checked to be alive once in each round of calls, and not at each call.
pub struct Polled<T: GodotClass> {
    node: Gd<T>,
    checked_round: Cell<u64>,
}

impl<T: GodotClass> Polled<T> {
    pub fn new(node: Gd<T>) -> Self {
        Self { node, checked_round: Cell::new(0) }
    }
}

impl<T: GodotClass> Deref for Polled<T> {
    type Target = Gd<T>;

    fn deref(&self) -> &Gd<T> {
        &self.node
    }
}

impl PhysicsCalls {
    /// A node that is freed while the tree's signals are blocked goes unannounced, so ask this before anything else.
    #[inline(always)]
    pub fn is_alive<T: GodotClass>(&self, node: &Polled<T>) -> bool {
        if node.checked_round.get() != self.round.get() {
            if !node.is_instance_valid() {
                return false;
            }
            node.checked_round.set(self.round.get());
        }
        true
    }

    #[inline(always)]
    fn object<T: GodotClass>(&self, node: &Polled<T>) -> sys::GDExtensionObjectPtr {
        assert!(self.is_alive(node), "a freed node was polled");
        node.obj_sys()
    }

    /// # Safety
    /// `method` is the server's, takes a RID and at most one integer, and returns an `R`.
    #[inline(always)]
    unsafe fn ask<R: Copy>(&self, method: Method, rid: Rid, number: usize) -> R {
        // SAFETY: the server is alive, and the caller vouches for the types.
        unsafe { method.call(self.server.obj_sys(), &[rid.to_u64() as i64, number as i64]) }
    }

    /// # Safety
    /// As for [`ask`](Self::ask), of a method that returns a `Variant`.
    #[inline(always)]
    unsafe fn ask_variant(&self, method: Method, rid: Rid, number: i64) -> Variant {
        let (mut answer, rid) = (Variant::nil(), rid.to_u64());
        // SAFETY: as above, and `answer` is a live variant for Godot to assign to.
        unsafe { method.call_into(self.server.obj_sys(), &[pointer(&rid), pointer(&number)], answer.sys_mut()) };
        answer
    }

    /// Begins a round of calls, during which no script may run. Returns the number of the physics frame.
    pub fn begin(&self) -> u64 {
        self.round.update(|round| round + 1);
        self.clock.physics_frame()
    }

    pub fn is_active(&self, space: Rid) -> bool {
        // SAFETY: it takes a space, and returns a bool.
        unsafe { self.ask::<u8>(self.is_active, space, 0) != 0 }
    }

    /// A body's layers, or none if it is not in `space`.
    pub fn layers_in(&self, body: Rid, space: Rid) -> u32 {
        // SAFETY: both take a body, and return a RID and an integer.
        unsafe {
            let is_in = self.ask::<u64>(self.space, body, 0) == space.to_u64();
            if is_in { self.ask::<i64>(self.layers, body, 0) as u32 } else { 0 }
        }
    }

    /// The number of a body's `BodyMode`.
    pub fn mode(&self, body: Rid) -> i32 {
        // SAFETY: it takes a body, and returns an enum.
        unsafe { self.ask::<i64>(self.mode, body, 0) as i32 }
    }

    pub fn parameter(&self, body: Rid, parameter: i32) -> Variant {
        // SAFETY: it takes a body and an enum, and returns a variant.
        unsafe { self.ask_variant(self.parameter, body, parameter.into()) }
    }

    #[inline(always)]
    pub fn shape_count(&self, body: Rid) -> usize {
        // SAFETY: it takes a body, and returns an integer.
        unsafe { self.ask::<i64>(self.shape_count, body, 0).max(0) as usize }
    }

    #[inline(always)]
    pub fn shape(&self, body: Rid, index: usize) -> (u64, Transform3D) {
        // SAFETY: both take a body and an index, and return a RID and a transform.
        unsafe { (self.ask(self.shape, body, index), self.ask(self.shape_transform, body, index)) }
    }

    #[inline(always)]
    pub fn shape_data(&self, shape: Rid) -> Variant {
        // SAFETY: it takes a shape, and returns a variant.
        unsafe { self.ask_variant(self.shape_data, shape, 0) }
    }

    /// The bytes of the variant that describes a box or a sphere: cheaper to compare than to convert. Equal bytes mean
    /// an equal shape. For another kind of shape, this would leak the variant.
    #[inline(always)]
    pub fn shape_bytes(&self, shape: Rid) -> [u64; 3] {
        const { assert!(size_of::<Variant>() == size_of::<[u64; 3]>()) };
        // SAFETY: it takes a shape and assigns to a variant, and zeroed bytes of that size are a nil one.
        unsafe { self.ask(self.shape_data, shape, 0) }
    }

    /// Null once a body is freed or out of its space. It is the one thing that may be asked of a freed body.
    /// The next call to the server may free it, since that first runs what other threads have queued.
    fn direct_state(&self, body: Rid) -> Option<sys::GDExtensionObjectPtr> {
        // SAFETY: it takes a body, and returns an object that is not reference-counted.
        Some(unsafe { self.ask::<sys::GDExtensionObjectPtr>(self.direct_state, body, 0) }).filter(|it| !it.is_null())
    }

    /// None unless the body is in a space.
    pub fn server_transform(&self, body: Rid) -> Option<Transform3D> {
        // SAFETY: the state has only just been given, and the method returns a transform.
        self.direct_state(body).map(|state| unsafe { self.state_transform.call(state, &[]) })
    }

    /// The velocity of a point that is given from the body's origin.
    pub fn velocity_at(&self, body: Rid, point: Vector3) -> Vector3 {
        // SAFETY: the state has only just been given, and the method takes and returns a vector.
        let read = |state| unsafe { self.state_velocity.call_with(state, &[pointer(&point)]) };
        self.direct_state(body).map_or(Vector3::ZERO, read)
    }

    #[inline(always)]
    pub fn global_transform(&self, node: &Polled<impl Inherits<Node3D>>) -> Transform3D {
        // SAFETY: the node is a live Node3D, and the method returns a transform.
        unsafe { self.global_transform.call(self.object(node), &[]) }
    }

    /// The constant linear and angular velocities.
    ///
    /// # Safety
    /// `body` is a `StaticBody3D`.
    #[inline(always)]
    pub unsafe fn conveyor(&self, body: &Polled<PhysicsBody3D>) -> [Vector3; 2] {
        let body = self.object(body);
        // SAFETY: the body is alive and of their class, and both return vectors.
        unsafe { [self.linear_velocity.call(body, &[]), self.angular_velocity.call(body, &[])] }
    }

    /// Whether a shape owner is disabled, and its transform.
    #[inline(always)]
    pub fn owner(&self, body: &Polled<PhysicsBody3D>, owner: u32) -> (bool, Transform3D) {
        let (body, owner) = (self.object(body), &[owner.into()]);
        // SAFETY: the body is a live CollisionObject3D; both take an owner, and return a bool and a transform.
        unsafe { (self.owner_disabled.call::<u8>(body, owner) != 0, self.owner_transform.call(body, owner)) }
    }

    /// Replaces `list` by the body's collision exceptions.
    #[inline(always)]
    pub fn exceptions(&self, body: &Polled<PhysicsBody3D>, list: &mut AnyArray) {
        // SAFETY: the body is a live PhysicsBody3D, and `list` is a live array for Godot to assign to.
        unsafe { self.exceptions.call_into(self.object(body), &[], list.sys_mut()) }
    }

    /// Replaces `hits` by those of `query` at `transform`.
    pub fn intersect_shape(
        &self,
        space: &Gd<PhysicsDirectSpaceState3D>,
        query: &Gd<PhysicsShapeQueryParameters3D>,
        transform: Transform3D,
        max_hits: usize,
        hits: &mut AnyArray,
    ) {
        let (query, max_hits) = (query.obj_sys(), max_hits as i64);
        // SAFETY: `query` is held and `space` is alive. An object is passed as a pointer to its pointer, and `hits` is a
        // live array for Godot to assign to.
        unsafe {
            self.set_transform.call_with::<()>(query, &[pointer(&transform)]);
            self.intersect_shape.call_into(alive(space), &[pointer(&query), pointer(&max_hits)], hits.sys_mut());
        }
    }
}
