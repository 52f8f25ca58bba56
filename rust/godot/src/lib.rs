//! Foothold's nodes: they read the scene, call `foothold_sim`, write the scene and emit signals.

use godot::prelude::*;

struct Foothold;

// SAFETY: gdext asks for this marker on the one entry point of a library.
#[gdextension]
unsafe impl ExtensionLibrary for Foothold {}
