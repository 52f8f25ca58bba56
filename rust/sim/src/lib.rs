//! A deterministic 3D platformer character, with no engine attached.

#![forbid(unsafe_code)]

pub use glam;
