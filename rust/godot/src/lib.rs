//! Foothold's nodes: they read the scene, call `foothold_sim`, write the scene and emit signals.

mod actions;
mod animator;
mod camera;
mod character;
mod checked;
mod convert;
#[cfg(feature = "editor")]
mod editor;
mod jump_input;
mod mirror;
mod movement;
mod node_class;
mod one_way;
mod overlay;
mod parallax;
mod path_platform;
mod relay;
mod simulation;
mod sketch;
mod touch;
mod vrm;
mod world;

use godot::prelude::*;

struct Foothold;

// SAFETY: gdext asks for this marker on the one entry point of a library.
#[gdextension]
unsafe impl ExtensionLibrary for Foothold {}
