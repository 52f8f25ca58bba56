//! The physics server and one of its spaces.

use std::cell::{Cell, OnceCell};
use std::sync::Once;

use godot::classes::physics_server_3d::{BodyMode, ShapeType};
use godot::classes::{
    BoxShape3D, Engine, PhysicsDirectSpaceState3D, PhysicsServer3D, PhysicsShapeQueryParameters3D,
    PhysicsTestMotionParameters3D, ProjectSettings, World3D,
};
use godot::prelude::*;

use crate::bindings::physics_calls::PhysicsCalls;

const ENGINE_SETTING: &str = "physics/3d/physics_engine";

#[derive(Clone, Copy, PartialEq)]
pub enum Backend {
    Jolt,
    GodotPhysics,
    Unknown,
}

pub struct Physics {
    pub calls: PhysicsCalls,
    pub server: Gd<PhysicsServer3D>,
    pub backend: Backend,
    pub space: Rid,
    /// Not held, so that a mirror does not keep its world alive.
    world: InstanceId,
    pub is_threaded: bool,
    /// Whether the space, and the bodies' direct states, may not be used now.
    pub is_locked: Cell<bool>,
    pub frame: Cell<u64>,
    /// Whether the world has had a prop. Nothing else has a use for materials.
    pub reads_materials: Cell<bool>,
    state: OnceCell<Option<Gd<PhysicsDirectSpaceState3D>>>,
    workbench: OnceCell<Workbench>,
}

impl Physics {
    pub fn new(world: &Gd<World3D>) -> Self {
        let (settings, server) = (ProjectSettings::singleton(), PhysicsServer3D::singleton());
        let name = settings.get_setting_with_override(ENGINE_SETTING).to_string();
        let backend = match name.as_str() {
            "Jolt Physics" => Backend::Jolt,
            // Godot falls back on its own physics for a name that it does not have.
            _ if matches!(name.as_str(), "DEFAULT" | "GodotPhysics3D") || !is_installed(&name) => Backend::GodotPhysics,
            _ => Backend::Unknown,
        };
        if backend == Backend::Unknown {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| {
                godot_warn!(
                    "Foothold does not know the physics engine \"{name}\", so some colliders may not be solid to its \
                     characters. Set {ENGINE_SETTING} to Jolt Physics or GodotPhysics3D."
                );
            });
        }
        let physics = Self {
            calls: PhysicsCalls::new(),
            server,
            backend,
            space: world.get_space(),
            world: world.instance_id(),
            is_threaded: settings.get_setting_with_override("physics/3d/run_on_separate_thread").booleanize(),
            is_locked: Cell::new(true),
            frame: Cell::new(0),
            reads_materials: Cell::new(false),
            state: OnceCell::new(),
            workbench: OnceCell::new(),
        };
        physics.read_clock();
        physics
    }

    /// Call before any read, if a script may have run since the last.
    pub fn read_clock(&self) {
        self.frame.set(self.calls.begin());
        let is_stepping = self.is_threaded && !Engine::singleton().is_in_physics_frame();
        self.is_locked.set(is_stepping || !self.world.lookup_validity());
    }

    /// Has the server run what other threads have queued, as a getter does first and a query or a direct state does not.
    pub fn catch_up(&self) {
        if !self.is_locked.get() {
            self.calls.is_active(self.space);
        }
    }

    /// Makes the space show all that the server has been told.
    pub fn flush(&self) {
        self.catch_up();
        if self.backend == Backend::GodotPhysics && !self.is_locked.get() {
            // It hides new and edited shapes from queries until it steps, or tests a motion in any space.
            let workbench = self.workbench.get_or_init(Workbench::new);
            self.server.clone().body_test_motion(workbench.idle_body, &workbench.motion);
        }
    }

    pub fn state(&self) -> Option<&Gd<PhysicsDirectSpaceState3D>> {
        let read = || self.server.clone().space_get_direct_state(self.space);
        if self.is_locked.get() { None } else { self.state.get_or_init(read).as_ref() }
    }

    pub fn holds(&self, node: &Node3D) -> bool {
        node.is_inside_tree() && node.get_world_3d().is_some_and(|world| world.instance_id() == self.world)
    }

    /// Whether a shape has been given data. Godot Physics logs an error if it is asked for the data of one that has not.
    pub fn has_data(&self, shape: Rid, kind: ShapeType) -> bool {
        self.backend != Backend::GodotPhysics
            || self.is_locked.get()
            || self.workbench.get_or_init(Workbench::new).has_data(shape, kind)
    }
}

/// Whether the project setting offers this engine.
fn is_installed(engine: &str) -> bool {
    let settings = ProjectSettings::singleton().get_property_list();
    let setting = settings.iter_shared().find(|setting| setting.get("name") == Some(ENGINE_SETTING.to_variant()));
    setting.and_then(|it| it.get("hint_string")).is_none_or(|names| names.to_string().split(',').any(|it| it == engine))
}

/// A space of our own under Godot Physics, with two boxes to try shapes against.
struct Workbench {
    space: Rid,
    idle_body: Rid,
    boxes_body: Rid,
    _boxes: [Gd<BoxShape3D>; 2],
    motion: Gd<PhysicsTestMotionParameters3D>,
}

/// Half the size of the large box, in metres. Its center is twice as far along Y, clear of the origin.
const LARGE_HALF: f32 = 65536.0;

impl Workbench {
    fn new() -> Self {
        let mut server = PhysicsServer3D::singleton();
        let space = server.space_create();
        let [idle_body, boxes_body] = [(); 2].map(|()| {
            let body = server.body_create();
            server.body_set_mode(body, BodyMode::STATIC);
            server.body_set_space(body, space);
            body
        });
        let boxes = [(LARGE_HALF, LARGE_HALF * 2.0), (1.0, -1.0)].map(|(half, height)| {
            let mut shape = BoxShape3D::new_gd();
            shape.set_size(Vector3::splat(half * 2.0));
            let place = Transform3D::IDENTITY.translated(Vector3::UP * height);
            server.body_add_shape_ex(boxes_body, shape.get_rid()).transform(place).done();
            shape
        });
        let motion = PhysicsTestMotionParameters3D::new_gd();
        server.body_get_space(idle_body);
        server.body_test_motion(idle_body, &motion);
        Self { space, idle_body, boxes_body, _boxes: boxes, motion }
    }

    /// With no data, a hull or mesh hits nothing, and a box or round shape is a point.
    fn has_data(&self, shape: Rid, kind: ShapeType) -> bool {
        let heights: &[f32] = match kind {
            // Inside the large box, near each end in turn, since a triangle has a front.
            ShapeType::CONVEX_POLYGON | ShapeType::CONCAVE_POLYGON | ShapeType::HEIGHTMAP => {
                &[LARGE_HALF * 1.5, LARGE_HALF * 2.5]
            }
            // Just over the small box.
            ShapeType::BOX | ShapeType::SPHERE | ShapeType::CAPSULE | ShapeType::CYLINDER => &[1e-4],
            _ => return true,
        };
        let Some(mut state) = PhysicsServer3D::singleton().space_get_direct_state(self.space) else { return true };
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape_rid(shape);
        heights.iter().any(|&height| {
            query.set_transform(Transform3D::IDENTITY.translated(Vector3::UP * height));
            !state.intersect_shape_ex(&query).max_results(1).done().is_empty()
        })
    }
}

impl Drop for Workbench {
    fn drop(&mut self) {
        for rid in [self.idle_body, self.boxes_body, self.space] {
            PhysicsServer3D::singleton().free_rid(rid);
        }
    }
}
