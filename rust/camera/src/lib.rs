//! One camera rig. Side, chase, orbit and fly cameras differ only in their settings and in what drives them.

#![forbid(unsafe_code)]

mod blend;
mod boom;
mod clock;
mod damper;
mod framing;
mod gestures;
mod group;
mod horizon;
mod orbit;
pub mod parallax;
mod rig;
mod shake;
pub mod sight;
pub mod stick;
mod target;
#[cfg(test)]
mod tests;
mod texels;
mod view;

pub use self::blend::Blend;
pub use self::clock::TargetClock;
pub use self::framing::FramingSettings;
pub use self::gestures::Gestures;
pub use self::orbit::{Look, LookSettings, Orbit};
pub use self::rig::{Kind, Rig, RigSettings};
pub use self::shake::{Shake, shaken};
pub use self::target::{Subjects, Target, Track, direction_between};
pub use self::texels::TexelGrid;
pub use self::view::{Lens, Rect, View, snap_to_texels, wrap_angle};
