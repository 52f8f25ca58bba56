//! A deterministic 3D platformer character, with no engine attached.
//!
//! Put bodies in a [`World`]'s [`level`], add a [`Character`], set its [`StepInput`], and call [`World::step`].
//! Units are metres and seconds, and up is +Y.

#![forbid(unsafe_code)]

pub use glam;

mod aabb;
pub mod arc;
mod box_tree;
pub mod camera;
mod character;
mod crowd;
pub mod envelope;
mod event;
pub mod humanoid;
mod input;
pub mod latch;
mod ledger;
pub mod level;
mod mover;
mod moves;
mod order;
pub mod parallax;
pub mod path;
mod pose;
pub mod reach;
pub mod replay;
pub mod room;
mod settings;
mod stage;
mod world;

pub use aabb::Aabb;
pub use box_tree::BoxTree;
pub use character::{Character, CharacterId, CharacterState, Surroundings, inspect};
pub use event::Event;
pub use input::StepInput;
pub use ledger::{Ledger, Subject};
pub use mover::{Ground, GroundKind};
pub use moves::Refusal;
pub use pose::Pose;
pub use settings::{
    BadValue, BadVector, Build, DropInput, JumpStyle, Limited, MOST_DISTANCE, MOST_SPEED, Movement, Plane, Rules,
    check_vector, limit,
};
pub use stage::{Direction, Outcome, Stage};
pub use world::{Flight, HopId, Hopper, MOST_GAME_BYTES, MOST_STATE_BYTES, PlatformId, Snapshot, StateError, World};

/// Times that differ by less than this many seconds are the same: sums of steps are not exact.
const TIME_SLACK: f64 = 1e-9;
