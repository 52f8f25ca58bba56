//! Recording a run, storing it, playing it back and showing it as a ghost; and states as files.

mod ghost;
mod loader;
mod player;
mod recorder;
mod resource;
mod state_files;

pub use ghost::ReplayGhost;
pub use loader::set_loader;

const NEEDS_TREE: &str = "it needs to be in a running game's tree";
