//! The buttons of a leap: wall jumps, air jumps, the dash and the glide.

use glam::Vec3Swizzles;

use super::{Boosts, Lift, LinkDriver, Walls};
use crate::abilities::{self, grab_height};
use crate::layout::PlaceMotion;
use foothold_sim::ready::Glide;
use foothold_sim::{Character, StepInput};

/// Falling this many metres under the target, with nothing left to climb by, is a miss.
const MISSED_BY: f64 = 1.0;
/// It kicks off a wall once it rises slower than this, in m/s.
const KICK_SPEED: f64 = 0.5;

impl LinkDriver {
    /// Presses what a leap needs, and returns whether it can still end well.
    pub(super) fn steer_in_air(
        &mut self,
        character: &Character,
        target: &PlaceMotion,
        seconds: f64,
        input: &mut StepInput,
    ) -> bool {
        let (state, movement, maneuver) = (character.state(), character.movement(), self.maneuver);
        let (height, rising) = (state.position().y, state.velocity().y);
        input.jump_held = true;
        if input.jump || input.down {
            return true;
        }
        self.peak = self.peak.max(height);
        let radius = character.capsule().radius;
        let is_past =
            if target.at.y > self.base { height > target.at.y - radius } else { height < self.base - radius * 1.5 };
        if is_past || maneuver.via.is_some() && rising <= 0.0 && target.at.y > self.base && grab_height(character) > 0.0
        {
            self.maneuver.via = None;
        }
        let is_under = height < target.at.y;
        if let Some(normal) = state.wall_normal().filter(|_| maneuver.walls != Walls::None && is_under)
            && rising <= KICK_SPEED
        {
            let gains = self.kicked.is_none() || height > self.base + 0.01;
            (input.jump, self.kicked, self.base, self.peak) = (true, Some(normal.xz()), height, height);
            return gains;
        }
        let (jumps, dashes) = match maneuver.boosts {
            Boosts::None => (0, false),
            _ => (
                movement.air_jumps.saturating_sub(state.air_jumps_used()),
                movement.dash_speed > 0.0 && state.has_dash(),
            ),
        };
        let (is_rising_to_it, missed_by) = (self.next_lift() == Some(Lift::Rise), MISSED_BY + grab_height(character));
        let is_over_it = !is_under && !is_rising_to_it && self.offset(state, target).length() < radius;
        if jumps == 0 && !dashes {
            if maneuver.glides {
                Self::glide(character, !is_over_it, input);
            }
            let floor = if maneuver.walls == Walls::None { target.at.y } else { self.base.min(target.at.y) };
            return rising > 0.0 || is_rising_to_it || height > floor - missed_by;
        }
        // The longest leap ends each of its arcs the same way down from its top.
        let next = height + rising * seconds;
        let fallen = self.peak - next;
        let ends_at = next + f64::from(jumps) * (movement.jump_height - fallen) - if dashes { fallen } else { 0.0 };
        if rising <= 0.0 && !is_over_it && (maneuver.boosts == Boosts::High || ends_at <= target.at.y) {
            (input.jump, input.dash, self.peak) = (jumps > 0, jumps == 0, height);
            return jumps > 0 || height > target.at.y - missed_by;
        }
        true
    }

    /// Holds the glide's action while `wanted`, with a press if the glide has yet to start.
    fn glide(character: &Character, wanted: bool, input: &mut StepInput) {
        let Some(&Glide { action, .. }) = abilities::find(character) else { return };
        let is_gliding = abilities::active::<Glide>(character).is_some();
        let starts = wanted && !is_gliding && character.state().velocity().y <= 0.0 && !character.can_jump();
        if starts || is_gliding {
            let _only_action = input.set_held(action, wanted);
        }
        if starts {
            let _only_action = input.press(action);
        }
    }
}
