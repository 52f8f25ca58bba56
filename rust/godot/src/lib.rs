//! Foothold's nodes: they read the scene, call `foothold_sim`, write the scene and emit signals.

mod animator;
mod character;
mod checked;
mod convert;
mod mirror;
mod movement;
mod one_way;
mod path_platform;
mod simulation;
mod vrm;
mod world;

use godot::prelude::*;

struct Foothold;

// SAFETY: gdext asks for this marker on the one entry point of a library.
#[gdextension]
unsafe impl ExtensionLibrary for Foothold {}
