//! Pushes the rigid bodies that characters run into.

use foothold_sim::glam::DVec2;
use godot::classes::PhysicsServer3D;
use godot::prelude::*;

/// Pushes through the centre of mass, so that a crate slides and does not tip.
pub(super) fn shove(body: Rid, way: DVec2, speed: f64, max_impulse: f64) {
    let Some(mut state) = PhysicsServer3D::singleton().body_get_direct_state(body) else { return };
    let way = Vector3::new(way.x as f32, 0.0, way.y as f32);
    let missing = speed as f32 - state.get_linear_velocity().dot(way);
    let impulse = (missing / state.get_inverse_mass()).min(max_impulse as f32);
    if missing > 0.0 && impulse > 0.0 {
        state.set_sleep_state(false);
        state.apply_central_impulse_ex().impulse(way * impulse).done();
    }
}
