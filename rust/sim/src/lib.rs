//! A deterministic 3D platformer character, with no engine attached.

#![forbid(unsafe_code)]

pub use glam;

mod aabb;
pub mod level;
mod order;

pub use aabb::Aabb;

/// Names a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CharacterId(pub u64);
