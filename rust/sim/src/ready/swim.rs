use glam::DVec3;

use super::drive;
use crate::{Character, Move, MoveContext, Plane, Scale};

/// How deep its feet are, as shares of its height: when it floats, starts to swim, wades again and leaves in any case.
const FLOATING: f64 = 0.695;
const STARTS: f64 = 0.66;
const WADES: f64 = 0.62;
const LEAVES: f64 = 0.45;
/// Up to this deep, a press of jump leaps out.
const AT_SURFACE: f64 = 0.85;
/// How quickly, per second, its velocity follows the stick, and it closes on the surface. So it settles with one bob.
const DRAG: f64 = 8.0;
const BUOYANCY: f64 = 4.0;
/// With no button held it rises at this share of its speed.
const DRIFTS_UP: f64 = 0.5;

ready_move! {
    /// Swims in water that is over its chest. Its action dives, a held jump rises, and a press of jump at the surface
    /// leaps out.
    Swim("crouch") {
        /// How fast it swims, in m/s. 0 holds it where the water stops it.
        speed = 3.0, 0.0..=500.0;
    }
}

fn standing_height(character: &MoveContext) -> f64 {
    character.capsule().height.max(character.current_height())
}

/// Whether it is in water that is deep enough to swim in.
pub(super) fn is_deep(character: &MoveContext) -> bool {
    character.water_depth() > standing_height(character) * STARTS
}

impl Move for Swim {
    /// Whether it is treading water.
    type State = bool;

    const POSE: &'static str = "swim";

    fn can_start(&self, _: &mut bool, character: &mut MoveContext) -> bool {
        let (state, height) = (character.state(), standing_height(character));
        let depth = character.water_depth();
        let leaps_out = state.is_jumping() && state.velocity().y > 0.0 && depth < height * AT_SURFACE;
        depth > height * STARTS && !leaps_out
    }

    fn step(&self, treads: &mut bool, character: &mut MoveContext) {
        let (depth, height, input) = (character.water_depth(), standing_height(character), character.input);
        if depth < height * if character.state().is_on_floor() { WADES } else { LEAVES } {
            return character.stop();
        }
        character.refill();
        if depth < height * AT_SURFACE && character.take_jump_press() {
            let leap = depth + character.movement().jump_height * 0.5;
            let _clamped = character.bounce_fully(leap);
            return character.stop();
        }
        let speed = self.speed * character.total_scale(Scale::Speed);
        let dives = input.is_held(self.action) || input.down && character.capsule().plane == Plane::Side;
        let up = ((depth - height * FLOATING) * BUOYANCY).min(speed * if input.jump_held { 1.0 } else { DRIFTS_UP });
        let wanted = (character.steering() * speed).with_y(if dives { -speed } else { up });
        *treads = character.steering() == DVec3::ZERO && !dives;
        let velocity = character.state().velocity().lerp(wanted, 1.0 - libm::exp(-DRAG * character.seconds()));
        drive(character, velocity, false);
    }

    fn pose(&self, treads: &bool) -> Option<&'static str> {
        treads.then_some("tread")
    }

    fn reach(&self, _: &Character, seconds: f64) -> f64 {
        self.speed * seconds
    }
}
