//! A small game on a course with every kind of shape, played by a script that uses every move.

pub mod course;
pub mod fixtures;
pub mod fuzzing;
mod game;

pub use game::{Game, STEP, VISIT_TICKS};

/// How long the pinned run is.
pub const PINNED_TICKS: u64 = 10_000;

/// A hash of every state of the pinned run.
// SAFETY: nothing else that this is linked with has the name.
#[unsafe(no_mangle)]
pub extern "C" fn foothold_pinned_run() -> u64 {
    let (mut game, mut hash) = (Game::new(0), xxhash_rust::xxh3::Xxh3::new());
    for _ in 0..PINNED_TICKS {
        game.play();
        hash.update(&game.world.state_hash().to_le_bytes());
    }
    hash.digest()
}
