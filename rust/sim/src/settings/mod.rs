//! What a game sets: a character's capsule, its movement, and the world's rules.

use std::fmt;
use std::ops::RangeInclusive;

use glam::{DAffine3, DVec3};

/// The fastest that anything may be set to move, in m/s.
pub const MAX_SPEED: f64 = 1000.0;
/// The farthest from the origin that a character may be put, in metres along any axis.
pub const MAX_DISTANCE: f64 = 1e7;

const SECONDS: RangeInclusive<f64> = 0.0..=3600.0;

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

/// Makes a struct, its defaults and its limits from a table of settings. The same table makes the properties of a
/// Godot class and their help, so each row is: its doc, `[its inspector hints]`, and
/// `name: TypeInScripts as TypeHere = default, limits;`.
macro_rules! settings {
    (
        $(#[$doc:meta])* $name:ident { $($(#[$other_doc:meta])* $other:ident: $other_type:ty = $other_default:expr;)* }
        { $($(#[doc = $help:tt])* [$($hint:tt)*] $field:ident: $script:ident $(as $own:ty)? = $default:expr $(, $limits:expr)?;)* }
    ) => {
        $(#[$doc])*
        #[allow(rustdoc::broken_intra_doc_links)]
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name {
            $($(#[doc = $help])* pub $field: settings!(@type $script $($own)?),)*
            $($(#[$other_doc])* pub $other: $other_type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* $($other: $other_default,)* }
            }
        }

        $crate::limits!($name { $($($field: $limits,)?)* });
    };
    (@type $script:ident) => { $script };
    (@type $script:ident $own:ty) => { $own };
}

// After the macro, which they use.
mod capsule;
mod movement;

pub use capsule::{CapsuleSettings, Plane};
pub use movement::{DropInput, JumpStyle, Movement};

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
