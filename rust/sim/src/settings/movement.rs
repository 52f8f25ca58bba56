//! How a character runs and jumps.

use std::ops::RangeInclusive;

use super::{MAX_SPEED, SECONDS};

const SPEED: RangeInclusive<f64> = 0.0..=MAX_SPEED;
const ACCELERATION: RangeInclusive<f64> = 0.0..=1e9;
const GRAVITY_SCALE: RangeInclusive<f64> = 0.01..=100.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum JumpStyle {
    /// Thrown, under gravity.
    #[default]
    Ballistic,
    /// Along [`arc`](crate::arc::arc), in a set time.
    Timed,
}

/// What the player does to drop through a one-way platform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DropInput {
    #[default]
    DownJump,
    Down,
    None,
}

/// The table behind [`Movement`], which it appends to a call of another macro.
#[macro_export]
macro_rules! movement_settings {
    ($then:ident! { $($before:tt)* }) => { $then! { $($before)* {
        /// Running speed in m/s, the same on every walkable slope. 0 stands still.
        [#[export_group(name = "Run")] #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]]
        speed: f64 = 5.0, SPEED;
        /// How fast it gains speed, in m/s². Lower feels heavier; 1000 is at once.
        [#[export(range = (0.0, 200.0, 0.5, or_greater, suffix = "m/s²"))]]
        acceleration: f64 = 50.0, ACCELERATION;
        /// How fast it slows or turns back, in m/s². Lower feels like ice; 1000 is at once.
        [#[export(range = (0.0, 200.0, 0.5, or_greater, suffix = "m/s²"))]]
        deceleration: f64 = 60.0, ACCELERATION;
        /// The share of both rates that it has in the air. 1 steers as on the ground; 0 keeps the speed of the take-off.
        [#[export(range = (0.0, 1.0, 0.01, or_greater))]]
        air_control: f64 = 1.0, 0.0..=10.0;
        /// How fast it turns to face where it is steered, in degrees a second. 0 leaves its rotation to the game.
        [#[export(range = (0.0, 2000.0, 10.0, or_greater, suffix = "°/s"))]]
        turn_speed_degrees: f64 = 900.0, 0.0..=1e6;
        /// The most force that it pushes a [RigidBody3D] with, in newtons. 0 pushes nothing.
        [#[export(range = (0.0, 2000.0, 10.0, or_greater, suffix = "N"))]]
        push_force: f64 = 600.0, 0.0..=1e9;

        /// The apex of a held jump in metres, at any tick rate and gravity. 0 turns jumping off.
        [#[export_group(name = "Jump")] #[export(range = (0.0, 10.0, 0.05, or_greater, suffix = "m"))]]
        jump_height: f64 = 1.2, 0.0..=1000.0;
        /// For how many seconds after leaving a floor or a wall a press still jumps from it. 0 turns it off.
        [#[export(range = (0.0, 0.5, 0.01, or_greater, suffix = "s"))]]
        coyote_seconds: f64 = 0.1, SECONDS;
        /// For how many seconds an early press waits for the landing. 0 turns it off.
        [#[export(range = (0.0, 0.5, 0.01, or_greater, suffix = "s"))]]
        buffer_seconds: f64 = 0.1, SECONDS;
        /// How many more jumps it has in the air, each of [member jump_height]. Landing gives them back. 0 is none.
        [#[export(range = (0.0, 5.0, 1.0, or_greater))]]
        air_jumps: i64 as u32 = 0;
        /// Ballistic, the default, is thrown under gravity. Timed follows a set arc for [member jump_duration], still
        /// colliding, and falls under gravity past its end.
        [#[export(enum = (Ballistic, Timed))]]
        jump_style: i64 as JumpStyle = JumpStyle::Ballistic;
        /// How many seconds a timed jump lasts on flat ground. A ballistic jump ignores it.
        [#[export(range = (0.05, 3.0, 0.01, or_greater, suffix = "s"))]]
        jump_duration: f64 = 0.7, $crate::arc::DURATION;
        /// From 0 to 0.9, how much a timed jump's take-off and landing are softened. 0 is a parabola. It does not widen
        /// the top: for that, use a ballistic jump and [member apex_gravity_scale].
        [#[export(range = (0.0, 0.9, 0.01))]]
        jump_hang: f64 = 0.35, $crate::arc::HANG;
        /// What drops it through a [OneWayShape3D]: a jump with down held, down alone, or nothing but
        /// [method PlatformerCharacter.drop_through].
        [#[export(enum = (DownJump, Down, None))]]
        drop_through_input: i64 as DropInput = DropInput::DownJump;

        /// Multiplies the world's gravity for this character. A jump keeps its height, so more makes it quicker. 1 turns it
        /// off; 0 floats.
        [#[export_group(name = "Gravity")] #[export(range = (0.0, 6.0, 0.05, or_greater))]]
        gravity_scale: f64 = 1.0, 0.0..=100.0;
        /// Multiplies gravity on the way up once the jump button is let go, for a short hop. Try 3; 1 turns it off.
        [#[export(range = (1.0, 6.0, 0.05, or_greater, or_less))]]
        release_gravity_scale: f64 = 1.0, GRAVITY_SCALE;
        /// Multiplies gravity on the way down, for a faster fall. Try 1.6; 1 turns it off.
        [#[export(range = (0.1, 4.0, 0.05, or_greater))]]
        fall_gravity_scale: f64 = 1.0, GRAVITY_SCALE;
        /// Multiplies gravity while a jump rises or falls slower than 1.5 m/s, for a float at the top. The jump still
        /// peaks at [member jump_height]. Try 0.5; 1 turns it off.
        [#[export(range = (0.05, 1.0, 0.05, or_greater))]]
        apex_gravity_scale: f64 = 1.0, GRAVITY_SCALE;
        /// The top fall speed in m/s. 1000, the most, is as good as off.
        [#[export(range = (1.0, 100.0, 0.5, or_greater, suffix = "m/s"))]]
        max_fall_speed: f64 = 55.0, 0.01..=MAX_SPEED;

        /// How many metres it is moved aside to clear a ceiling's edge, or lifted onto a ledge that it just misses.
        /// Try 0.3; 0 turns it off.
        [#[export_group(name = "Corners and Walls")] #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]]
        corner_correction: f64 = 0.0, 0.0..=10.0;
        /// The top fall speed in m/s while it is steered against a wall. Try 2; 0 turns wall sliding off.
        [#[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m/s"))]]
        wall_slide_speed: f64 = 0.0, SPEED;
        /// How fast a jump from a wall leaves it, in m/s. It rises by [member jump_height]. 0 turns wall jumps off.
        [#[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]]
        wall_jump_speed: f64 = 0.0, SPEED;
        /// For how many seconds after a wall jump the stick is ignored, so that it gets clear. 0 turns that off.
        [#[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]]
        wall_jump_seconds: f64 = 0.2, SECONDS;

        /// The speed of a dash in m/s. It is horizontal, and there is one for each time in the air. 0 turns dashing off.
        [#[export_group(name = "Dash")] #[export(range = (0.0, 50.0, 0.5, or_greater, suffix = "m/s"))]]
        dash_speed: f64 = 0.0, SPEED;
        /// How many seconds a dash lasts. [member dash_speed] turns it off.
        [#[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]]
        dash_seconds: f64 = 0.15, SECONDS;
        /// The seconds from the end of one dash until the next may start. 0 is no wait.
        [#[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]]
        dash_cooldown_seconds: f64 = 0.3, SECONDS;
    } } };
}

movement_settings!(settings! {
    /// How a character runs and jumps. Units are metres and seconds.
    Movement {}
});
