//! A prop in a character's hands.

use glam::{DVec3, Quat, Vec3};

use super::Prop;
use super::prop::MAX_SPIN;
use crate::{BadVector, Character, CharacterId, MAX_SPEED, check_vector};

/// How much faster than its holder, in m/s, it goes to its place.
const CATCH_UP_SPEED: f64 = 8.0;
/// The same for its turn, in rad/s.
const CATCH_UP_SPIN: f32 = MAX_SPIN * 0.1;
/// It is dropped once something has kept it this many metres farther from its place than it has been.
const MAX_LAG: f32 = 1.5;
const MAX_OFFSET: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hold {
    pub character: CharacterId,
    /// Where it belongs, and how it is turned, in the character's space.
    pub offset: Vec3,
    pub turn: Quat,
    /// The nearest that it has been to that place, in metres.
    pub nearest: Option<f32>,
}

impl Hold {
    pub fn is_plausible(&self) -> bool {
        check_vector("", self.offset.as_dvec3(), MAX_OFFSET).is_ok()
            && self.turn.is_normalized()
            && self.nearest.is_none_or(f32::is_finite)
    }
}

impl Prop {
    /// Has a character carry it, at `offset` from its feet in its own axes. The two then pass through each other, and
    /// all else still stops the prop. One that is caught on something is dropped.
    pub fn hold(&mut self, (id, character): (CharacterId, &Character), offset: DVec3) -> Result<(), BadVector> {
        let offset = check_vector("offset", offset, MAX_OFFSET)?.as_vec3();
        let turn = (character.state().rotation().as_quat().inverse() * self.state.rotation).normalize();
        let kept = self.state.hold.filter(|hold| hold.character == id);
        let nearest = kept.filter(|hold| hold.offset == offset).and_then(|hold| hold.nearest);
        self.state.hold = Some(Hold { character: id, offset, turn: kept.map_or(turn, |hold| hold.turn), nearest });
        self.wake();
        Ok(())
    }

    /// Ends a [`hold`](Self::hold). It keeps its velocity.
    pub fn release(&mut self) {
        self.state.hold = None;
    }

    pub fn holder(&self) -> Option<CharacterId> {
        Some(self.state.hold?.character)
    }

    /// Gives it the velocity that takes it to where its `holder` will want it in `seconds`.
    pub(super) fn follow(&mut self, holder: Option<&Character>, seconds: f64) {
        let Some((hold, state)) = self.state.hold.zip(holder.map(Character::state)) else { return self.release() };
        let place = state.position() + state.rotation() * hold.offset.as_dvec3();
        let distance = place.distance(self.state.position) as f32;
        if hold.nearest.is_some_and(|nearest| distance > nearest + MAX_LAG)
            && !(state.is_just_placed() && self.set_position(place).is_ok())
        {
            return self.release();
        }
        self.state.hold = Some(Hold { nearest: Some(hold.nearest.map_or(distance, |it| it.min(distance))), ..hold });
        let carried = state.velocity() + if state.is_on_floor() { state.floor_velocity() } else { DVec3::ZERO };
        let velocity = carried + ((place - self.state.position) / seconds).clamp_length_max(CATCH_UP_SPEED);
        let turn = state.rotation().as_quat() * hold.turn * self.state.rotation.inverse();
        self.state.velocity = self.allowed(velocity).clamp_length_max(MAX_SPEED).as_vec3();
        self.state.spin = (turn.xyz() * (2.0_f32.copysign(turn.w) / seconds as f32)).clamp_length_max(CATCH_UP_SPIN);
        self.wake();
    }
}
