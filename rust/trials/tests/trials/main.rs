//! States, replays and rooms, on the course.

mod decoders;
mod formats;
mod own_move;
mod pinned;
mod replays;
mod room_levels;
mod room_props;
mod rooms;
mod spawns;
mod states;

use foothold_sim::glam::DVec3;
use foothold_sim::{CharacterId, Outcome, StepOptions, Stepper, World};
use foothold_trials::Game;

/// A game that is wrong on purpose: its spring fires by a count that it keeps outside the state.
struct Forgetful {
    game: Game,
    steps: u32,
}

impl Forgetful {
    const SPRING_STEP: u32 = 50;

    fn new(seed: u64) -> Self {
        Self { game: Game::new(seed), steps: 0 }
    }
}

impl Stepper for Forgetful {
    fn with_world<Answer>(&mut self, change: impl FnOnce(&mut World) -> Answer) -> Answer {
        self.game.with_world(change)
    }

    fn step_as(&mut self, options: &StepOptions) -> Outcome {
        self.steps += 1;
        if self.steps == Self::SPRING_STEP {
            self.game.world.character_mut(CharacterId(0)).unwrap().apply_impulse(DVec3::Y * 3.0).unwrap();
        }
        self.game.step_as(options)
    }
}
