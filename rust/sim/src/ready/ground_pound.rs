use glam::DVec3;

use super::{drive, is_thrown, swim};
use crate::{Character, Event, Move, MoveContext, TIME_SLACK};

/// A drop that makes less than this share of its way has met something that is no floor, and is given up.
const STALLED: f64 = 0.1;

ready_move! {
    /// From a press in the air, hangs for a moment and then drops straight down.
    GroundPound("crouch") {
        /// How long it hangs, in seconds. 0 drops at once.
        hang_seconds = 0.2, 0.0..=60.0;
        /// How fast it drops, in m/s. It cannot be off.
        speed = 20.0, 0.1..=500.0;
    }
}

impl Move for GroundPound {
    type State = ();

    const POSE: &'static str = "pound";

    fn can_start(&self, (): &mut (), character: &mut MoveContext) -> bool {
        character.input.is_pressed(self.action) && !character.state().is_on_floor() && !swim::is_deep(character)
    }

    fn step(&self, (): &mut (), character: &mut MoveContext) {
        if is_thrown(character, 0.0) || swim::is_deep(character) {
            return character.stop();
        }
        let hangs = character.active_move_seconds() < self.hang_seconds - TIME_SLACK;
        let speed = if hangs { 0.0 } else { self.speed };
        let fallen = -drive(character, DVec3::NEG_Y * speed, false).y;
        if let Some(key) = character.active_move().filter(|_| character.state().is_on_floor()) {
            character.report(Event::Struck(key));
            character.stop();
        } else if !hangs && fallen < speed * character.seconds() * STALLED {
            character.stop();
        }
    }

    fn reach(&self, character: &Character, seconds: f64) -> f64 {
        if character.state().is_on_floor() { 0.0 } else { self.speed * seconds }
    }
}
