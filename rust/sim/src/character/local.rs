//! A state as it is in the character's own frame.

use std::ops::Deref;

use glam::DVec3;

use super::{Character, CharacterState};
use crate::mover::{Ground, at_height};

/// A [`CharacterState`] whose vectors are in its [frame](CharacterState::frame), where up is +Y.
#[derive(Clone, Copy, Debug)]
pub struct LocalState<'a>(&'a CharacterState);

impl Deref for LocalState<'_> {
    type Target = CharacterState;

    #[inline]
    fn deref(&self) -> &CharacterState {
        self.0
    }
}

impl LocalState<'_> {
    #[inline]
    pub fn position(&self) -> DVec3 {
        self.0.mover.feet
    }

    #[inline]
    pub fn velocity(&self) -> DVec3 {
        self.0.moves.velocity + at_height(self.0.moves.inherited, 0.0)
    }

    #[inline]
    pub fn own_velocity(&self) -> DVec3 {
        self.0.moves.velocity
    }

    #[inline]
    pub fn floor_velocity(&self) -> DVec3 {
        self.0.moves.floor_velocity
    }

    #[inline]
    pub fn ground(&self) -> Option<Ground> {
        self.0.mover.ground
    }

    pub fn wall_normal(&self) -> Option<DVec3> {
        self.0.moves.wall.map(|normal| at_height(normal, 0.0))
    }

    pub fn respawn_position(&self) -> DVec3 {
        self.0.frame().to_local(self.0.respawn)
    }
}

impl CharacterState {
    #[inline]
    pub fn local(&self) -> LocalState<'_> {
        LocalState(self)
    }
}

impl Character {
    #[inline]
    pub fn local(&self) -> LocalState<'_> {
        self.state.local()
    }

    pub(crate) fn local_steering(&self) -> DVec3 {
        at_height(self.state.moves.steering(&self.local_input(), &self.shape), 0.0)
    }
}
