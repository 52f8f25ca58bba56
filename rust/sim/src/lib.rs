//! A deterministic 3D platformer character, with no engine attached.
//!
//! Put bodies in a [`World`]'s [`level`], add a [`Character`], set its [`StepInput`], and call [`World::step`].
//! Units are metres and seconds, and up is +Y until a character is given another.

#![forbid(unsafe_code)]

pub use foothold_collision as level;
pub use glam;

mod action;
pub mod arc;
mod character;
mod crowd;
mod deduplicator;
mod event;
pub mod format;
mod id_map;
mod input;
pub mod latch;
mod locomotion;
mod mover;
mod moves;
pub mod path;
mod pose;
pub mod ready;
pub mod rigid;
#[macro_use]
mod settings;
// After the macro that makes settings.
mod props;
mod stepper;
mod world;

pub use action::{Action, ActionSet, MAX_ACTIONS, TooManyActions};
pub use character::{
    BadUp, Character, CharacterState, Controller, Crossing, LocalState, Outline, SavedCharacter, SavedInput,
    Surroundings, inspect,
};
pub use deduplicator::{EventDeduplicator, Subject};
pub use event::Event;
pub use id_map::{Id, IdMap};
pub use input::StepInput;
pub use level::{Aabb, BoxTree, CharacterId, Frame};
pub use locomotion::{Limits, Refusal, Scale, wrap_angle};
pub use mover::{Ground, GroundKind};
pub use moves::{
    Contact, Hook, MAX_MOVES, MAX_POSE_BYTES, Move, MoveContext, MoveError, MoveHost, MoveKey, MoveSet, MoveSlot,
    Verdict, run_moves, start_move, stop_move,
};
pub use pose::Pose;
pub use props::{Prop, PropEvent, PropId, PropSettings, Props, SavedProp};
pub use settings::{
    BadValue, BadVector, CapsuleSettings, DropInput, JumpStyle, Limited, MAX_DISTANCE, MAX_SPEED, Movement, Plane,
    Rules, check_vector, limit,
};
pub use stepper::{Outcome, StepOptions, Stepper};
pub use world::{
    AirTime, Change, EntityId, EntityKind, Gone, MAX_GAME_BYTES, MAX_OBJECTS, MAX_SPAWNED, MAX_STATE_BYTES, PlatformId,
    Prefab, Roster, SavedPlatform, ScriptedJumpId, ScriptedJumpState, Snapshot, Spawn, SpawnError, StateError,
    VariablesId, World,
};

/// Times that differ by less than this many seconds are the same: sums of steps are not exact.
pub const TIME_SLACK: f64 = 1e-9;
