//! What a game sets on a prop.

use glam::DVec3;

use crate::Plane;

/// The table behind [`PropSettings`], which it appends to a call of another macro.
#[macro_export]
macro_rules! prop_settings {
    ($then:ident! { $($before:tt)* }) => { $then! { $($before)* {
        /// Its mass in kg. A default character slides up to 61 kg. Nothing turns it off.
        [#[export(range = (0.1, 1000.0, 0.1, or_greater, or_less, suffix = "kg"))]]
        mass: f64 = 10.0, 0.001..=1e6;
        /// Multiplies the gravity on it. 0 turns gravity off.
        [#[export(range = (-4.0, 4.0, 0.05, or_greater, or_less))]]
        gravity_scale: f64 = 1.0, -100.0..=100.0;
        /// On, it falls as the gravity overrides of [Area3D]s say. Off, it falls along -Y.
        [#[export]]
        use_gravity_areas: bool = false;
        /// The share of its velocity that it loses in a second. 0 turns that off.
        [#[export(range = (0.0, 10.0, 0.05, or_greater, suffix = "/s"))]]
        linear_damp: f64 = 0.1, 0.0..=1000.0;
        /// The same for its spin: raise it to stop a ball sooner. 0 turns that off.
        [#[export(range = (0.0, 10.0, 0.05, or_greater, suffix = "/s"))]]
        angular_damp: f64 = 0.1, 0.0..=1000.0;
        /// On, it slides and never turns, as a puzzle's block does. Off, it tumbles.
        [#[export]]
        lock_rotation: bool = false;
        /// Side keeps its z, and lets it turn only about Z. Free, the default, turns that off.
        [#[export(enum = (Free, Side))]]
        plane: i64 as Plane = Plane::Free;
    } } };
}

prop_settings!(settings! {
    /// How a prop moves. Its shapes, layers and material are those of its body in the level.
    PropSettings {
        /// It only turns, about this axis of its own through its origin. Zero is no hinge.
        hinge_axis: DVec3 = DVec3::ZERO;
        /// The layers that it collides with.
        mask: u32 = 1;
    }
});
