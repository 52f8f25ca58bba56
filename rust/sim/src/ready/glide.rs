use crate::{Action, Move, MoveContext};

ready_move! {
    /// Falls slowly from a press in the air, for as long as that is held. On `jump` it waits until no jump is left.
    Glide("jump") {
        /// The fastest that it falls, in m/s. 0 hovers.
        fall_speed = 2.0, 0.0..=1000.0;
    }
}

impl Move for Glide {
    type State = ();

    const POSE: &'static str = "glide";

    fn can_start(&self, (): &mut (), character: &mut MoveContext) -> bool {
        character.input.is_pressed(self.action)
            && character.input.is_held(self.action)
            && !character.state().is_on_floor()
            && !(self.action == Action::JUMP && character.can_jump())
    }

    fn step(&self, (): &mut (), character: &mut MoveContext) {
        character.limits_mut().fall_speed = Some(self.fall_speed);
        if character.state().is_on_floor() || !character.input.is_held(self.action) {
            character.stop();
        }
    }
}
