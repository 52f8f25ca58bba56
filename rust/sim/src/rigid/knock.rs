//! What rigid bodies do to a character's velocity.

use glam::DVec3;

use super::{CLIP_SLACK, Proxy, RigidBodies, with_rise};
use crate::{Character, MAX_SPEED};

/// A change of velocity under this, in m/s, is absorbed: it would end a dash and move nobody.
const MIN_KNOCK: f64 = 0.2;
/// For how many steps a character keeps ahead of a driven body before it tries again to stop.
const DRIVEN_STEPS: u8 = 4;
/// The share of its overlap with a driven body that it makes up in a step.
const CATCH_UP: f64 = 0.25;

impl Proxy {
    /// The change in the character's velocity, given the `velocity` that the solver left the proxy with.
    /// `fallen` is what gravity has added to that.
    pub fn knock(
        &mut self,
        character: &Character,
        engine: &impl RigidBodies,
        velocity: DVec3,
        fallen: DVec3,
        seconds: f64,
    ) -> DVec3 {
        let (mass, is_on_floor) = (character.capsule().mass, character.state().is_on_floor());
        let after = if is_on_floor { velocity } else { velocity - fallen };
        let mut knock = DVec3::ZERO;
        self.memory.fallen = fallen;
        self.memory.driver = self.memory.driver.and_then(|(body, steps)| Some((body, steps.checked_sub(1)?)));
        for touch in self.touches.iter().rev() {
            let own = (self.own_velocity + knock).dot(touch.normal);
            let gained = after.dot(touch.normal) - own;
            // The proxy meets walls and floors too, so a body is credited with no more than it could have done.
            let shared = (touch.speed() - own) * touch.mass / (touch.mass + mass);
            let most = if touch.feels { shared * 2.0 } else { shared }.max(0.0);
            let mut change = gained.clamp(0.0, most);

            let kept = || engine.velocity_at(touch.body, touch.point).dot(touch.normal);
            let presses = touch.feels && touch.is_close();
            if presses && gained > most + CLIP_SLACK && kept() - own.max(0.0) > most.max(MIN_KNOCK) {
                self.memory.driver = Some((touch.body, DRIVEN_STEPS));
            }
            if presses && self.memory.driver.is_some_and(|(body, _)| body == touch.body) && kept() > MIN_KNOCK {
                // A light body does not push by overlap, so the character must keep ahead in spite of its braking.
                let catch_up = (-touch.gap / seconds * CATCH_UP).clamp(0.0, kept());
                change = change.max(kept() + catch_up + character.movement().deceleration * seconds - own);
            }
            knock += touch.normal * change;
        }
        (self.memory.solved, self.memory.is_pressed) = (Some(after), knock != DVec3::ZERO);
        if is_on_floor {
            knock = with_rise(character, knock, 0.0);
        }
        if knock.length() < MIN_KNOCK { DVec3::ZERO } else { knock }
    }

    /// A character brakes far harder than its feet could grip. So while a body presses on it, the proxy keeps the
    /// velocity that it was given, and the body meets only friction.
    pub(super) fn keep_yielding(&mut self) {
        let Some(yielding) = self.memory.solved.filter(|_| self.memory.is_pressed) else { return };
        for touch in self.touches.iter().filter(|touch| touch.feels && touch.is_close()) {
            if let Some((way, speed)) = touch.approach().filter(|&(_, speed)| speed > 0.0) {
                self.velocity += way * (yielding.dot(way).min(speed) - self.velocity.dot(way)).max(0.0);
            }
        }
    }
}

impl Character {
    /// Adds a blow to its own velocity, which it then brakes or steers out of. The sum of many, kept as impulses are,
    /// would throw a character that steers into a body in mid-air.
    pub fn take_knock(&mut self, knock: DVec3) {
        let _refused_if_not_finite = self.set_velocity((self.state().velocity() + knock).clamp_length_max(MAX_SPEED));
    }
}
