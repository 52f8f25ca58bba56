//! A small game on a course with every kind of shape, played by a script that uses every move.

pub mod course;
pub mod fuzzing;
mod game;
mod heap;
pub mod network;
pub mod recording;
pub mod town;
pub mod wall_grab;
pub mod yard;

pub use game::{Game, STEP, VISIT_TICKS};

/// What every machine on the course tells a room.
pub fn setup() -> foothold_net::room::Setup {
    foothold_net::room::Setup::new("course", STEP)
}

/// How long the pinned run is.
pub const PINNED_TICKS: u64 = 10_000;

/// A hash of where each character and prop is, how it moves and how it is turned, after every step of the pinned run.
// SAFETY: nothing else that this is linked with has the name.
#[unsafe(no_mangle)]
pub extern "C" fn foothold_pinned_run() -> u64 {
    let (mut game, mut hash) = (Game::new(0), xxhash_rust::xxh3::Xxh3::new());
    for _ in 0..PINNED_TICKS {
        game.play();
        for (_, character) in game.world.characters() {
            let state = character.state();
            let numbers = [state.position(), state.velocity()].into_iter().flat_map(|vector| vector.to_array());
            numbers.chain([state.facing()]).for_each(|number| hash.update(&number.to_le_bytes()));
        }
        for state in game.world.props.iter().map(|(_, prop)| prop.state()) {
            let numbers = state.rotation.to_array().into_iter().chain(state.velocity.to_array()).map(f64::from);
            numbers.chain(state.position.to_array()).for_each(|number| hash.update(&number.to_le_bytes()));
        }
    }
    hash.digest()
}
