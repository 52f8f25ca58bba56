use super::scale_speed;
use crate::{Move, MoveContext};

ready_move! {
    /// Runs faster while its action is held, and keeps that speed through a jump.
    Sprint("sprint") {
        /// Multiplies the character's speed. 1 changes nothing.
        speed_scale = 1.6, 0.0..=10.0;
    }
}

impl Move for Sprint {
    type State = ();

    fn can_start(&self, (): &mut (), character: &mut MoveContext) -> bool {
        character.state().is_on_floor() && character.input.is_held(self.action)
    }

    fn start(&self, (): &mut (), character: &mut MoveContext) {
        scale_speed(character, self.speed_scale);
    }

    fn step(&self, (): &mut (), character: &mut MoveContext) {
        if character.state().is_on_floor() && !character.input.is_held(self.action) {
            character.stop();
        }
    }
}
