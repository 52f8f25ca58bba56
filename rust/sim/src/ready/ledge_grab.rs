use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::ledge::Ledge;
use super::mantle::Mantle;
use super::{PUSH, drive, face, is_thrown};
use crate::{Character, Move, MoveContext};

/// How fast it draws itself to where it hangs, in m/s.
const SETTLE_SPEED: f64 = 5.0;
/// The stick counts as let go under this.
const SLACK_STICK: f64 = 0.3;
/// How far ahead of its axis, in radii, the edge must go on for it to move along.
const LEADING_HAND: f64 = 0.5;

ready_move! {
    /// Hangs from an edge that it falls past while pushing toward it. The stick moves it along the edge; a jump, or a
    /// fresh push toward the wall, climbs on; and a push away lets go.
    LedgeGrab("") {
        /// How far over its head it catches an edge, in metres. 0 catches only one that its head falls past.
        reach = 0.25, 0.0..=10.0;
        /// How fast it moves along the edge, in m/s. 0 holds it in place.
        speed = 1.5, 0.0..=100.0;
        /// How long it takes to climb on, in seconds. It cannot be off.
        mantle_seconds = 0.4, 0.05..=60.0;
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Hanging {
    inward: DVec3,
    /// The stick has stayed toward the wall.
    is_pushing: bool,
    /// The upward speed that it gave itself in the last step.
    rise: f64,
    mantle: Option<Mantle>,
}

impl LedgeGrab {
    fn find(&self, character: &MoveContext, offset: DVec3, direction: DVec3) -> Option<Ledge> {
        let margin = self.reach.max(character.current_radius());
        let fallen = -character.state().velocity().y.min(0.0) * character.seconds();
        Ledge::find(character, character.state().position() + offset, direction, -margin..margin + fallen)
    }

    /// Returns whether it hangs on.
    fn hang(&self, state: &mut Hanging, character: &mut MoveContext) -> bool {
        let Some(ledge) = self.find(character, DVec3::ZERO, state.inward) else { return false };
        let (steer, seconds, feet) = (character.steering(), character.seconds(), character.state().position());
        let push = steer.dot(ledge.inward);
        if push < -PUSH || character.input.down && push <= PUSH {
            return false;
        }
        state.inward = ledge.inward;
        character.ride(Some(&ledge.wall));
        face(character, ledge.inward);
        let is_fresh = push > PUSH && !state.is_pushing;
        state.is_pushing = push > if state.is_pushing { SLACK_STICK } else { PUSH };
        if character.take_jump_press() || is_fresh {
            state.mantle = Mantle::onto(character, ledge.edge, ledge.inward, |length| length / self.mantle_seconds);
        }
        if let Some(mantle) = &mut state.mantle {
            return mantle.advance(character);
        }
        let mut way = (ledge.feet - feet).clamp_length_max(SETTLE_SPEED * seconds);
        let along = steer.reject_from_normalized(ledge.inward);
        if along.length() > SLACK_STICK {
            let stride = along * self.speed * seconds;
            let ahead = stride + along.normalize() * character.current_radius() * LEADING_HAND;
            if [stride, ahead].into_iter().all(|offset| self.find(character, offset, ledge.inward).is_some()) {
                way += stride;
            }
        }
        drive(character, way / seconds, false);
        !character.state().is_on_floor()
    }
}

impl Move for LedgeGrab {
    type State = Hanging;

    const POSE: &'static str = "hang";

    fn can_start(&self, state: &mut Hanging, character: &mut MoveContext) -> bool {
        let (now, steer) = (character.state(), character.steering());
        if now.is_on_floor() || now.velocity().y > 0.0 || steer.length() < SLACK_STICK {
            return false;
        }
        // An edge that its head has passed since the last step still counts.
        let fallen = -now.velocity().y * character.seconds();
        let ledge = Ledge::find(character, now.position(), steer.normalize(), -fallen..self.reach.max(fallen));
        let ledge = ledge.filter(|ledge| !character.input.down || steer.dot(ledge.inward) > PUSH);
        ledge.map(|it| *state = Hanging { inward: it.inward, is_pushing: true, ..Hanging::default() }).is_some()
    }

    fn start(&self, _: &mut Hanging, character: &mut MoveContext) {
        // A press that was meant for the air does not climb.
        character.take_jump_press();
        character.refill();
    }

    fn step(&self, state: &mut Hanging, character: &mut MoveContext) {
        let goes_on = !is_thrown(character, state.rise)
            && match &mut state.mantle {
                Some(mantle) => mantle.advance(character),
                None => self.hang(state, character),
            };
        state.rise = character.state().velocity().y.max(0.0);
        if !goes_on {
            character.stop();
        }
    }

    fn stop(&self, state: &mut Hanging, _: &mut MoveContext) {
        *state = Hanging::default();
    }

    fn pose(&self, state: &Hanging) -> Option<&'static str> {
        state.mantle.map(|_| "mantle")
    }

    fn reach(&self, character: &Character, _: f64) -> f64 {
        let around = character.current_radius() * 3.0 + self.reach;
        match (character.state().is_on_floor(), character.state().is_riding()) {
            (true, _) => 0.0,
            (false, false) => around,
            (false, true) => around + character.current_height(),
        }
    }
}
