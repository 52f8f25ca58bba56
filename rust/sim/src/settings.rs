//! What a game sets: a character's build, its movement, and the world's rules. Each default and each limit stands here.

use std::fmt;
use std::ops::RangeInclusive;

use glam::{DAffine3, DVec3};

/// The fastest that anything may be set to move, in m/s.
pub const MAX_SPEED: f64 = 1000.0;
/// The farthest from the origin that a character may be put, in metres along any axis.
pub const MAX_DISTANCE: f64 = 1e7;

const SPEED: RangeInclusive<f64> = 0.0..=MAX_SPEED;
const ACCELERATION: RangeInclusive<f64> = 0.0..=1e9;
const SECONDS: RangeInclusive<f64> = 0.0..=3600.0;
const GRAVITY_SCALE: RangeInclusive<f64> = 0.01..=100.0;

/// A value that was refused or clamped.
#[derive(Clone, Debug, PartialEq)]
pub struct BadValue {
    pub name: &'static str,
    pub given: f64,
    pub kept: f64,
    pub limits: RangeInclusive<f64>,
}

impl fmt::Display for BadValue {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, given, kept, limits } = self;
        write!(out, "{name} must be from {} to {}, not {given}; it is now {kept}", limits.start(), limits.end())
    }
}

impl std::error::Error for BadValue {}

/// Clamps `value` into `limits`, or puts back `old` if it is not finite, and says so.
pub fn limit(name: &'static str, value: &mut f64, old: f64, limits: RangeInclusive<f64>) -> Result<(), BadValue> {
    let given = *value;
    if limits.contains(&given) {
        return Ok(());
    }
    *value = if given.is_finite() { given.clamp(*limits.start(), *limits.end()) } else { old };
    Err(BadValue { name, given, kept: *value, limits })
}

/// Settings whose numbers have limits.
pub trait Limited: Sized {
    /// Brings each number within its limits, falling back on `old`. Returns the first fault.
    fn limit(&mut self, old: &Self) -> Result<(), BadValue>;
}

/// Implements [`Limited`] from each field's range.
#[macro_export]
macro_rules! limits {
    ($type:ty { $($field:ident: $limits:expr),* $(,)? }) => {
        impl $crate::Limited for $type {
            fn limit(&mut self, old: &Self) -> Result<(), $crate::BadValue> {
                Ok(())$(.and($crate::limit(stringify!($field), &mut self.$field, old.$field, $limits)))*
            }
        }
    };
}

/// Where a character may move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Plane {
    #[default]
    Free,
    /// Along x and y only.
    Side,
}

/// A character's body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CapsuleSettings {
    pub radius: f64,
    /// From tip to tip. Less than two radii makes a sphere.
    pub height: f64,
    /// In kg. Only rigid bodies feel it.
    pub mass: f64,
    pub step_height: f64,
    pub max_slope_degrees: f64,
    pub plane: Plane,
    /// The layers that other characters find it on.
    pub layers: u32,
    /// The layers that it collides with.
    pub mask: u32,
    /// How long the land pose lasts.
    pub land_seconds: f64,
}

impl Default for CapsuleSettings {
    fn default() -> Self {
        Self {
            radius: 0.35,
            height: 1.8,
            mass: 70.0,
            step_height: 0.6,
            max_slope_degrees: 45.0,
            plane: Plane::Free,
            layers: 1,
            mask: 1,
            land_seconds: 1.04,
        }
    }
}

limits!(CapsuleSettings {
    radius: 0.01..=100.0,
    height: 0.02..=1000.0,
    mass: 0.001..=1e6,
    step_height: 0.0..=100.0,
    max_slope_degrees: 0.0..=89.0,
    land_seconds: SECONDS,
});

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

/// How a character runs and jumps. Units are metres and seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Movement {
    pub speed: f64,
    pub acceleration: f64,
    pub deceleration: f64,
    pub air_control: f64,
    pub turn_speed_degrees: f64,
    /// The most force, in newtons, that it pushes a rigid body with.
    pub push_force: f64,
    pub jump_height: f64,
    pub coyote_seconds: f64,
    pub buffer_seconds: f64,
    pub air_jumps: u32,
    /// Multiplies the world's gravity. The three below multiply this in turn.
    pub gravity_scale: f64,
    pub release_gravity_scale: f64,
    pub fall_gravity_scale: f64,
    pub apex_gravity_scale: f64,
    pub max_fall_speed: f64,
    pub jump_style: JumpStyle,
    pub jump_duration: f64,
    pub jump_hang: f64,
    pub drop_through_input: DropInput,
    /// How far it is helped round a ceiling's edge or onto a ledge. Zero is off.
    pub corner_correction: f64,
    /// The top fall speed while it presses against a wall. Zero is off.
    pub wall_slide_speed: f64,
    /// How fast a wall jump leaves the wall. Zero is off.
    pub wall_jump_speed: f64,
    /// How long the stick is ignored after a wall jump.
    pub wall_jump_seconds: f64,
    /// Zero is off.
    pub dash_speed: f64,
    pub dash_seconds: f64,
    pub dash_cooldown_seconds: f64,
}

impl Default for Movement {
    fn default() -> Self {
        Self {
            speed: 5.0,
            acceleration: 50.0,
            deceleration: 60.0,
            air_control: 1.0,
            turn_speed_degrees: 900.0,
            push_force: 600.0,
            jump_height: 1.2,
            coyote_seconds: 0.1,
            buffer_seconds: 0.1,
            air_jumps: 0,
            gravity_scale: 1.0,
            release_gravity_scale: 1.0,
            fall_gravity_scale: 1.0,
            apex_gravity_scale: 1.0,
            max_fall_speed: 55.0,
            jump_style: JumpStyle::Ballistic,
            jump_duration: 0.7,
            jump_hang: 0.35,
            drop_through_input: DropInput::DownJump,
            corner_correction: 0.0,
            wall_slide_speed: 0.0,
            wall_jump_speed: 0.0,
            wall_jump_seconds: 0.2,
            dash_speed: 0.0,
            dash_seconds: 0.15,
            dash_cooldown_seconds: 0.3,
        }
    }
}

limits!(Movement {
    speed: SPEED,
    acceleration: ACCELERATION,
    deceleration: ACCELERATION,
    air_control: 0.0..=10.0,
    turn_speed_degrees: 0.0..=1e6,
    push_force: 0.0..=1e9,
    jump_height: 0.0..=1000.0,
    coyote_seconds: SECONDS,
    buffer_seconds: SECONDS,
    gravity_scale: 0.0..=100.0,
    release_gravity_scale: GRAVITY_SCALE,
    fall_gravity_scale: GRAVITY_SCALE,
    apex_gravity_scale: GRAVITY_SCALE,
    max_fall_speed: 0.01..=MAX_SPEED,
    jump_duration: crate::arc::DURATION,
    jump_hang: crate::arc::HANG,
    corner_correction: 0.0..=10.0,
    wall_slide_speed: SPEED,
    wall_jump_speed: SPEED,
    wall_jump_seconds: SECONDS,
    dash_speed: SPEED,
    dash_seconds: SECONDS,
    dash_cooldown_seconds: SECONDS,
});

/// What holds for every character of a world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// Downward, in m/s².
    pub gravity: f64,
    /// The side of a square of invisible walls. Zero is off.
    pub map_size: f64,
    /// Where the middle of that square is, and how it is turned.
    pub map_pose: DAffine3,
    /// Characters below this height go back to their respawn position.
    pub kill_below_height: Option<f64>,
}

impl Default for Rules {
    fn default() -> Self {
        Self { gravity: 9.8, map_size: 0.0, map_pose: DAffine3::IDENTITY, kill_below_height: None }
    }
}

limits!(Rules { gravity: 0.0..=1e4, map_size: 0.0..=MAX_DISTANCE });

/// Refuses a vector that is not finite or has a part beyond `most`.
pub fn check_vector(name: &'static str, vector: DVec3, most: f64) -> Result<DVec3, BadVector> {
    vector.abs().cmple(DVec3::splat(most)).all().then_some(vector).ok_or(BadVector { name, given: vector, most })
}

/// A position or velocity that was refused.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{name} must be finite and within {most} on each axis, not {given}; it was ignored")]
pub struct BadVector {
    pub name: &'static str,
    pub given: DVec3,
    pub most: f64,
}
