use glam::DVec3;

use super::scale_speed;
use crate::{Move, MoveContext};

ready_move! {
    /// Ducks and crawls while its action is held, and for as long as there is no room to stand.
    Crouch("crouch") {
        /// The capsule's height, in metres. The character's own height, or more, leaves it as it is.
        height = 0.9, 0.0..=1000.0;
        /// Multiplies the character's speed. 0 holds it still, and 1 changes nothing.
        speed_scale = 0.5, 0.0..=10.0;
    }
}

fn is_under_ceiling(character: &MoveContext) -> bool {
    let missing = character.capsule().height - character.current_height();
    missing > 0.0 && character.cast_motion(DVec3::Y * missing).is_some_and(|it| it.distance < missing - 1e-3)
}

impl Move for Crouch {
    /// Whether it is crawling.
    type State = bool;

    const POSE: &'static str = "crouch";

    fn can_start(&self, _: &mut bool, character: &mut MoveContext) -> bool {
        character.state().is_on_floor() && character.input.is_held(self.action) || is_under_ceiling(character)
    }

    fn start(&self, _: &mut bool, character: &mut MoveContext) {
        scale_speed(character, self.speed_scale);
    }

    fn step(&self, crawls: &mut bool, character: &mut MoveContext) {
        character.limits_mut().height = Some(self.height);
        *crawls = character.steering() != DVec3::ZERO && self.speed_scale > 0.0;
        if !character.input.is_held(self.action) && !is_under_ceiling(character) {
            character.stop();
        }
    }

    fn pose(&self, crawls: &bool) -> Option<&'static str> {
        crawls.then_some("crawl")
    }
}
