//! A character's body on the physics server.

use godot::classes::physics_server_3d::BodyMode;

use crate::runtime::bodies::{Bodies, Handle};

/// How many steps a body stays kinematic after the last rigid body has gone from beside it.
const KINEMATIC_STEPS: u8 = 60;

#[derive(Default)]
pub(in crate::runtime) struct ServerBody {
    /// For how many more steps it stays kinematic. None until its mode is first set.
    kinematic_for: Option<u8>,
}

impl ServerBody {
    /// Call when Godot may have set the body's mode.
    pub fn forget_mode(&mut self) {
        self.kinematic_for = None;
    }

    /// Call when the character leaves the simulation.
    pub fn release(&self, handle: &Handle, bodies: &Bodies) {
        bodies.set_mode(handle, BodyMode::KINEMATIC);
    }

    /// Whether the server would sweep it to a new place.
    pub fn sweeps(&self) -> bool {
        self.kinematic_for > Some(0)
    }

    /// Moving a kinematic body costs Jolt more than all the rest of a character's tick, and only rigid bodies can tell
    /// it from a static one. So it is kinematic only near them. Godot Physics hides static bodies from some areas.
    #[inline(always)]
    pub(super) fn choose_mode(&mut self, handle: &Handle, near_rigid_body: bool, is_jolt: bool, bodies: &Bodies) {
        let steps = if near_rigid_body { KINEMATIC_STEPS } else { self.kinematic_for.unwrap_or(0).saturating_sub(1) };
        if self.kinematic_for.replace(steps).map(|before| before > 0) != Some(steps > 0) && is_jolt {
            bodies.set_mode(handle, if steps > 0 { BodyMode::KINEMATIC } else { BodyMode::STATIC });
        }
    }
}
