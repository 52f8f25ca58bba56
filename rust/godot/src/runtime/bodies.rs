//! Reads and writes the body nodes that the simulation moves.

use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{CollisionObject3D, PhysicsServer3D};
use godot::prelude::*;
use godot::sys;

use super::rigid::Mode;
use crate::bindings::method_bind::{Connections, Method, alive, pointer};

/// A new transform for a body. It is worked out while the simulation is borrowed and applied once it is not,
/// because a script can hear of a node's move at once.
pub(super) struct Placement {
    pub node: Handle,
    pub drawn: Transform3D,
    pub solid: Transform3D,
    /// It did not travel there.
    pub cut: bool,
    /// The mode of a character's body on the server, once it is known.
    pub mode: Option<Mode>,
    /// Its parent is not moved, so its global transform will be exactly `drawn`.
    pub exact: bool,
}

/// A body node, which costs nothing to copy.
#[derive(Clone, Copy)]
pub(super) struct Handle {
    pub id: InstanceId,
    object: sys::GDExtensionObjectPtr,
    pub rid: Rid,
    /// The body's direct state, through which it moves for less than through the server.
    state: Option<(InstanceId, sys::GDExtensionObjectPtr)>,
}

impl Handle {
    pub fn of(node: &Gd<impl Inherits<CollisionObject3D>>) -> Self {
        let rid = node.upcast_ref::<CollisionObject3D>().get_rid();
        Self { id: node.instance_id_unchecked(), object: alive(node), rid, state: None }
    }

    /// Call only if physics has no thread of its own, since a direct state goes round the server's queue.
    pub fn take_direct_state(&mut self) {
        let state = PhysicsServer3D::singleton().body_get_direct_state(self.rid);
        self.state = state.map(|state| (state.instance_id_unchecked(), state.obj_sys()));
    }

    #[inline(always)]
    fn object(&self) -> Option<sys::GDExtensionObjectPtr> {
        self.id.lookup_validity().then_some(self.object)
    }
}

pub(super) struct Bodies {
    /// Outlives every node.
    server: Gd<PhysicsServer3D>,
    get_transform: Method,
    set_transform: Method,
    get_layers: Method,
    get_mask: Method,
    set_state: Method,
    set_state_transform: Method,
    connections: Connections,
}

// SAFETY, for each call below: a handle gives its object only while that is alive, it is a `CollisionObject3D`, and the
// hash pins the other types.
impl Bodies {
    pub fn new() -> Self {
        Self {
            server: PhysicsServer3D::singleton(),
            get_transform: Method::find("Node3D", "get_global_transform", 3229777777),
            set_transform: Method::find("Node3D", "set_global_transform", 2952846383),
            get_layers: Method::find("CollisionObject3D", "get_collision_layer", 3905245786),
            get_mask: Method::find("CollisionObject3D", "get_collision_mask", 3905245786),
            set_state: Method::find("PhysicsServer3D", "body_set_state", 599977762),
            set_state_transform: Method::find("PhysicsDirectBodyState3D", "set_transform", 2952846383),
            connections: Connections::new(),
        }
    }

    #[inline(always)]
    pub fn transform(&self, node: &Handle) -> Option<Transform3D> {
        node.object().map(|object| unsafe { self.get_transform.call(object, &[]) })
    }

    /// The global transform of any node in the tree.
    #[inline(always)]
    pub fn transform_of(&self, node: &Gd<impl Inherits<Node3D>>) -> Transform3D {
        // SAFETY: `alive` checks the object, and the method is one of `Node3D`.
        unsafe { self.get_transform.call(alive(node), &[]) }
    }

    #[inline(always)]
    pub fn are_connected(&self, node: &Handle, [first, second]: [&StringName; 2]) -> [bool; 2] {
        let Some(object) = node.object() else { return [false; 2] };
        unsafe { [self.connections.exist(object, first), self.connections.exist(object, second)] }
    }

    /// The global transform, the layers and the mask.
    #[inline(always)]
    pub fn read(&self, node: &Handle) -> Option<(Transform3D, u32, u32)> {
        let object = node.object()?;
        let (layers, mask) =
            unsafe { (self.get_layers.call::<i64>(object, &[]), self.get_mask.call::<i64>(object, &[])) };
        Some((unsafe { self.get_transform.call(object, &[]) }, layers as u32, mask as u32))
    }

    /// The global transform and the mask.
    #[inline(always)]
    pub fn read_prop(&self, node: &Handle) -> Option<(Transform3D, u32)> {
        let object = node.object()?;
        Some(unsafe { (self.get_transform.call(object, &[]), self.get_mask.call::<i64>(object, &[]) as u32) })
    }

    /// Returns the node's global transform, which rounding under a parent makes a little different.
    #[inline(always)]
    pub fn place(&self, placement: &Placement) -> Option<Transform3D> {
        let Placement { node, drawn, solid, cut, mode, exact } = placement;
        let object = node.object()?;
        if *cut && *mode == Some(Mode::Kinematic) {
            // A kinematic body would sweep there, and throw what it touches. A static one would leave some areas.
            self.set_mode(node, BodyMode::RIGID_LINEAR);
            self.tell_server(node, solid);
            self.set_mode(node, BodyMode::KINEMATIC);
        }
        // A dynamic body is put in its place as the tick ends, and could never sleep if it were moved here too.
        if *cut || *mode != Some(Mode::Dynamic) {
            self.tell_server(node, solid);
        }
        unsafe { self.set_transform.call_with::<()>(object, &[pointer(drawn)]) };
        if *cut && let Ok(mut node) = Gd::<Node>::try_from_instance_id(node.id) {
            node.reset_physics_interpolation();
        }
        if *exact { Some(*drawn) } else { self.transform(node) }
    }

    fn set_mode(&self, node: &Handle, mode: BodyMode) {
        self.server.clone().body_set_mode(node.rid, mode);
    }

    #[inline(always)]
    fn tell_server(&self, node: &Handle, transform: &Transform3D) {
        if let Some((_, state)) = node.state.filter(|(id, _)| id.lookup_validity()) {
            // SAFETY: it is a live direct state, and the method takes a transform.
            return unsafe { self.set_state_transform.call_with(state, &[pointer(transform)]) };
        }
        let (rid, state, value) = (node.rid.to_u64(), i64::from(BodyState::TRANSFORM.ord()), transform.to_variant());
        let arguments = [pointer(&rid), pointer(&state), value.var_sys().cast()];
        unsafe { self.set_state.call_with::<()>(self.server.obj_sys(), &arguments) };
    }
}
