//! Records the script.

use std::num::NonZeroU32;

use foothold_net::replay::{Recorder, Replay};
use foothold_sim::{CharacterId, StepOptions, Stepper};

use crate::{Game, STEP};

/// Records `ticks` of the script from where `game` is, with a ghost of its second character.
pub fn record(game: &mut Game, ticks: u32, hash_interval: u32) -> Replay {
    let interval = NonZeroU32::new(hash_interval).expect("an interval");
    let mut recorder = Recorder::new(&game.world, Some(CharacterId(1)), interval);
    for _ in 0..ticks {
        record_step(game, &mut recorder, STEP);
    }
    recorder.finish()
}

/// Takes one step of the script, and records it.
pub fn record_step(game: &mut Game, recorder: &mut Recorder, seconds: f64) {
    game.hop();
    StepOptions::new(seconds, &game.inputs()).hand_out_inputs(&mut game.world);
    recorder.before_step(&game.world, seconds).expect("room to record");
    game.step_as(&StepOptions::new(seconds, &[]));
    recorder.after_step(&game.world);
}
