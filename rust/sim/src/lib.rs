//! A deterministic 3D platformer character, with no engine attached.
//!
//! Put bodies in a [`World`]'s [`level`], add a [`Character`], set its [`StepInput`], and call [`World::step`].
//! Units are metres and seconds, and up is +Y.

#![forbid(unsafe_code)]

pub use foothold_collision as level;
pub use glam;

pub mod arc;
mod character;
mod crowd;
mod deduplicator;
pub mod envelope;
mod event;
mod input;
pub mod latch;
mod mover;
mod moves;
pub mod path;
mod pose;
pub mod reach;
pub mod replay;
pub mod rigid;
pub mod room;
mod settings;
mod stepper;
mod world;

pub use character::{Character, CharacterState, Surroundings, inspect};
pub use deduplicator::{EventDeduplicator, Subject};
pub use event::Event;
pub use input::StepInput;
pub use level::{Aabb, BoxTree, CharacterId};
pub use mover::{Ground, GroundKind};
pub use moves::Refusal;
pub use pose::Pose;
pub use settings::{
    BadValue, BadVector, CapsuleSettings, DropInput, JumpStyle, Limited, MAX_DISTANCE, MAX_SPEED, Movement, Plane,
    Rules, check_vector, limit,
};
pub use stepper::{Outcome, StepOptions, Stepper};
pub use world::{
    AirTime, MAX_GAME_BYTES, MAX_STATE_BYTES, PlatformId, ScriptedJumpId, ScriptedJumpState, Snapshot, StateError,
    World,
};

/// Times that differ by less than this many seconds are the same: sums of steps are not exact.
const TIME_SLACK: f64 = 1e-9;
