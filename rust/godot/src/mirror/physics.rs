//! The physics server and one of its spaces.

use std::cell::Cell;

use godot::classes::{
    Engine, PhysicsDirectSpaceState3D, PhysicsServer3D, PhysicsTestMotionParameters3D, ProjectSettings, World3D,
};
use godot::prelude::*;

use super::getters::Getters;

pub struct Physics {
    pub get: Getters,
    pub server: Gd<PhysicsServer3D>,
    pub space: Rid,
    engine: Gd<Engine>,
    /// Keeps the space alive.
    world: Gd<World3D>,
    threaded: bool,
    pub is_jolt: bool,
    /// Whether the space and its bodies' direct states may be used now.
    pub is_open: bool,
    state: Option<Gd<PhysicsDirectSpaceState3D>>,
    /// A body with no shape and a motion for it; see [`Self::flush_shapes`].
    idle_motion: Option<(Rid, Gd<PhysicsTestMotionParameters3D>)>,
    frame: Option<u64>,
}

impl Physics {
    pub fn new(world: &Gd<World3D>) -> Self {
        let settings = ProjectSettings::singleton();
        let engine = Engine::singleton();
        Self {
            get: Getters::new(),
            server: PhysicsServer3D::singleton(),
            space: world.get_space(),
            world: world.clone(),
            threaded: settings.get_setting_with_override("physics/3d/run_on_separate_thread").booleanize(),
            is_jolt: settings.get_setting_with_override("physics/3d/physics_engine").to_string() == "Jolt Physics",
            is_open: false,
            state: None,
            idle_motion: None,
            frame: None,
            engine,
        }
    }

    /// Starts a sync.
    pub fn begin(&mut self) {
        self.is_open = !self.threaded || self.engine.is_in_physics_frame();
        if self.is_open && self.state.is_none() {
            self.state = self.world.get_direct_space_state();
        }
        if self.is_open && !self.is_jolt {
            self.flush_shapes();
        }
    }

    /// Whether this step is the first of a physics tick, before which Godot has sent out the moves so far.
    pub fn starts_tick(&mut self) -> bool {
        let frame = self.engine.is_in_physics_frame().then(|| self.engine.get_physics_frames());
        std::mem::replace(&mut self.frame, frame) != frame && frame.is_some()
    }

    pub fn state(&mut self) -> Option<&mut Gd<PhysicsDirectSpaceState3D>> {
        self.state.as_mut().filter(|_| self.is_open)
    }

    pub fn holds(&self, node: &Node3D) -> bool {
        node.is_inside_tree() && node.get_world_3d().as_ref() == Some(&self.world)
    }

    /// Godot Physics hides new and edited shapes from queries until it steps or tests a motion.
    fn flush_shapes(&mut self) {
        let (body, motion) = self.idle_motion.get_or_insert_with(|| {
            let body = self.server.body_create();
            self.server.body_set_mode(body, godot::classes::physics_server_3d::BodyMode::STATIC);
            self.server.body_set_space(body, self.space);
            // Reading waits for a server on another thread to catch up.
            self.server.body_get_space(body);
            (body, PhysicsTestMotionParameters3D::new_gd())
        });
        self.server.body_test_motion(*body, &*motion);
    }
}

impl Drop for Physics {
    fn drop(&mut self) {
        if let Some((body, _)) = self.idle_motion.take() {
            self.server.free_rid(body);
        }
    }
}

/// Runs a Godot getter that has no way to say "nothing" but by printing an error.
pub fn quietly<T>(read: impl FnOnce() -> T) -> T {
    let mut engine = Engine::singleton();
    let printing = engine.is_printing_error_messages();
    engine.set_print_error_messages(false);
    let value = read();
    engine.set_print_error_messages(printing);
    value
}

/// A number that changes whenever any server has made anything since the last call: a body, a shape, a GridMap's
/// octant or a CSG mesh. All RIDs take their ids from one counter, so a gap in ours gives it away.
pub fn creation_count() -> u64 {
    thread_local! {
        static LAST_ID_AND_COUNT: Cell<(i64, u64)> = const { Cell::new((0, 0)) };
    }
    let (last, count) = LAST_ID_AND_COUNT.get();
    let id = godot::global::rid_allocate_id();
    let count = count + u64::from(id != last + 1);
    LAST_ID_AND_COUNT.set((id, count));
    count
}
