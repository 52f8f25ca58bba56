//! Moves, ready or a game's own, and saved properties.

mod platformer_move;
mod platformer_state;
mod ready;
mod script;
mod variables;
mod warnings;

pub use platformer_move::PlatformerMove;
pub use ready::{moves_of, ready_moves};
