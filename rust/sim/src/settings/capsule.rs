//! A character's body.

use super::SECONDS;

/// Where a character may move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Plane {
    #[default]
    Free,
    /// Along x and y only, or along its [lane](crate::Character::set_lane).
    Side,
}

/// The table behind [`CapsuleSettings`], which it appends to a call of another macro.
#[macro_export]
macro_rules! capsule_settings {
    ($then:ident! { $($before:tt)* }) => { $then! { $($before)* {
        /// Side locks it to x and y for a side-scroller, or to its [member lane]. Free, the default, turns that off.
        /// It is saved with its state.
        [#[export(enum = (Free, Side))]]
        plane: i64 as Plane = Plane::Free;

        /// The capsule's radius in metres. It grows only as far as there is room, and the rest when there is.
        [#[export_group(name = "Capsule")] #[export(range = (0.05, 2.0, 0.01, or_greater, or_less, suffix = "m"))]]
        radius: f64 = 0.35, 0.01..=100.0;
        /// The capsule's height in metres, from the feet to the top of the head. Under two radii it is a sphere.
        /// It grows only as far as there is room, and the rest when there is: see [method get_current_height].
        [#[export(range = (0.1, 4.0, 0.01, or_greater, or_less, suffix = "m"))]]
        height: f64 = 1.8, 0.02..=1000.0;
        /// Its mass in kg, which is what rigid bodies meet and what it weighs on them. It does not change a run or a jump.
        /// Nothing turns it off; a rigid body whose mask leaves out the character's layer never feels it.
        [#[export(range = (1.0, 500.0, 0.5, or_greater, or_less, suffix = "kg"))]]
        mass: f64 = 70.0, 0.001..=1e6;

        /// The highest tread that it walks onto or keeps to the ground down, in metres. 0 turns stepping off.
        [#[export_group(name = "Ground")] #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]]
        step_height: f64 = 0.6, 0.0..=100.0;
        /// The steepest floor, in degrees, inclusive. Steeper faces are walls. 89 makes almost every slope a floor.
        [#[export(range = (0.0, 89.0, 0.5, suffix = "°"))]]
        max_slope_degrees: f64 = 45.0, 0.0..=89.0;
        /// How many seconds the `land` pose lasts. A [PlatformerAnimator] sets it from its clip. 0 turns the pose off.
        [#[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]]
        land_seconds: f64 = 1.04, SECONDS;
    } } };
}

capsule_settings!(settings! {
    /// A character's body.
    CapsuleSettings {
        /// The layers that other characters find it on.
        layers: u32 = 1;
        /// The layers that it collides with.
        mask: u32 = 1;
    }
});
