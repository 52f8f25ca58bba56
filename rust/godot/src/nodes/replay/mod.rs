//! Recording a run, storing it, playing it back and showing it as a ghost.

mod ghost;
mod loader;
mod player;
mod recorder;
mod resource;

pub use loader::set_loader;

const NEEDS_TREE: &str = "it needs to be in a running game's tree";
