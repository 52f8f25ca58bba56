//! What every node needs of Godot: properties, conversions, callbacks, files and direct calls.

pub mod actions;
pub mod checked;
pub mod convert;
pub mod devices;
pub mod files;
pub mod focus;
pub mod lazy_methods;
pub mod method_bind;
pub mod node_class;
pub mod physics_calls;
pub mod relay;
pub mod sketch;
pub mod subclass;
pub mod threads;
