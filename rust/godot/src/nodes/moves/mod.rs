//! A game's own moves and saved properties.

mod platformer_move;
mod platformer_state;
mod variables;

pub use platformer_move::PlatformerMove;
