use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::face;
use crate::{MAX_SPEED, Move, MoveContext, Scale};

/// It stops under this share of the speed that starts it.
const STOP_SHARE: f64 = 1.0 / 3.0;
/// A floor that climbs this much less than in the last step, in m/s, has ended in a lip.
const LIP: f64 = 0.75;

ready_move! {
    /// Slides low from a run while its action is held. It gains speed downhill, leaves a ramp's lip along the ramp,
    /// and keeps its speed through a jump.
    Slide("crouch") {
        /// The least speed that starts it, in m/s. It ends at a third of this. 0 slides from a stand.
        min_speed = 3.0, 0.0..=1000.0;
        /// The capsule's height, in metres. The character's own height, or more, leaves it as it is.
        height = 0.9, 0.0..=1000.0;
        /// The speed that it loses on a floor, in m/s², times the traction there. 0 loses none.
        friction = 4.0, 0.0..=1000.0;
        /// How fast the stick bends its path, in degrees a second. 0 goes straight on.
        turn_speed_degrees = 90.0, 0.0..=3600.0;
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sliding {
    /// The action has been held since it was too slow, so it does not start again as soon as it is fast enough.
    is_spent: bool,
    is_airborne: bool,
    /// How fast the floor took it upward in the last step, in m/s.
    climb: f64,
}

impl Slide {
    fn bend(&self, velocity: DVec2, character: &MoveContext) -> DVec2 {
        let steer = character.steering().xz();
        let aside = velocity.normalize_or_zero().perp_dot(steer);
        let (sine, cosine) = libm::sincos(aside * self.turn_speed_degrees.to_radians() * character.seconds());
        DVec2::new(cosine, sine).rotate(velocity)
    }
}

impl Move for Slide {
    type State = Sliding;

    const POSE: &'static str = "slide";

    fn can_start(&self, state: &mut Sliding, character: &mut MoveContext) -> bool {
        let is_asked = character.state().is_on_floor() && character.input.is_held(self.action);
        state.is_spent = is_asked && (state.is_spent || character.state().velocity().xz().length() < self.min_speed);
        is_asked && !state.is_spent
    }

    fn start(&self, state: &mut Sliding, character: &mut MoveContext) {
        *state = Sliding { is_spent: true, ..Sliding::default() };
        character.limits_mut().coasts = true;
    }

    fn step(&self, state: &mut Sliding, character: &mut MoveContext) {
        let (now, seconds, is_held) = (character.state(), character.seconds(), character.input.is_held(self.action));
        if now.is_launched() {
            return character.stop();
        }
        let (mut velocity, climbed) = (now.velocity(), std::mem::take(&mut state.climb));
        let run = self.bend(velocity.xz(), character);
        (velocity.x, velocity.z) = (run.x, run.y);
        let was_airborne = std::mem::replace(&mut state.is_airborne, !now.is_on_floor());
        match now.ground().map(|ground| ground.normal) {
            // A jump has a rise of its own, and a drop has none yet.
            None if !was_airborne && climbed > 0.0 && !now.is_jumping() => velocity.y = velocity.y.max(0.0) + climbed,
            None => {}
            Some(normal) => {
                let along = velocity.with_y(-normal.xz().dot(run) / normal.y);
                if climbed > LIP && along.y < climbed - LIP {
                    (velocity.y, state.is_airborne) = (climbed, true);
                } else {
                    let pull = DVec3::NEG_Y.reject_from_normalized(normal) * character.gravity();
                    let lost = self.friction * character.total_scale(Scale::Traction) * seconds;
                    let along = character.flatten(along + pull * seconds).move_towards(DVec3::ZERO, lost);
                    if !is_held || along.length() < self.min_speed * STOP_SHARE {
                        return character.stop();
                    }
                    (velocity, state.climb) = (along.with_y(velocity.y), along.y);
                }
            }
        }
        character.limits_mut().height = Some(self.height).filter(|_| is_held);
        let _within_limits = character.set_velocity(velocity.clamp_length_max(MAX_SPEED * 0.5));
        if run != DVec2::ZERO {
            face(character, velocity);
        }
    }

    fn pose(&self, state: &Sliding) -> Option<&'static str> {
        state.is_airborne.then_some("")
    }
}
