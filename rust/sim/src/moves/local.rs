//! A [`Character`]'s own methods, with their vectors in its frame. Each hides the global one of its name from a move.

use glam::{DVec2, DVec3};

use super::{Contact, MoveContext};
use crate::locomotion::yaw_of;
use crate::{Aabb, BadValue, BadVector, Character, LocalState};

impl MoveContext<'_> {
    #[inline]
    pub fn state(&self) -> LocalState<'_> {
        self.local()
    }

    pub fn bounds(&self) -> Aabb {
        self.local_bounds()
    }

    pub fn flow(&self) -> DVec3 {
        self.state.moves.zone.flow
    }

    /// The stick as the built-in run reads it: horizontal, on its plane, and zero while a launch locks it.
    pub fn steering(&self) -> DVec3 {
        self.local_steering()
    }

    /// The stick as it is, along x and z. On the side plane its y is the push toward the bottom of the screen.
    pub fn stick(&self) -> DVec2 {
        self.local_input().steering()
    }

    pub fn is_walkable(&self, normal: DVec3) -> bool {
        self.shape().is_walkable(normal)
    }

    pub fn flatten(&self, vector: DVec3) -> DVec3 {
        self.shape().flatten(vector)
    }

    pub fn set_position(&mut self, feet: DVec3) -> Result<(), BadVector> {
        let feet = self.frame().to_world(feet);
        Character::set_position(self, feet)
    }

    pub fn teleport(&mut self, feet: DVec3) -> Result<(), BadVector> {
        let feet = self.frame().to_world(feet);
        Character::teleport(self, feet)
    }

    pub fn set_respawn_position(&mut self, feet: DVec3) -> Result<(), BadVector> {
        let feet = self.frame().to_world(feet);
        Character::set_respawn_position(self, feet)
    }

    pub fn set_velocity(&mut self, velocity: DVec3) -> Result<(), BadVector> {
        self.set_local_velocity(velocity)
    }

    pub fn apply_impulse(&mut self, velocity_change: DVec3) -> Result<(), BadVector> {
        self.apply_local_impulse(velocity_change)
    }

    pub fn launch(&mut self, velocity: DVec3, lock_seconds: f64) -> Result<(), BadVector> {
        self.launch_local(velocity, lock_seconds)
    }

    pub fn face(&mut self, yaw: f64) -> Result<(), BadValue> {
        self.face_local(yaw)
    }

    pub fn face_toward(&mut self, direction: DVec3) -> Result<(), BadValue> {
        self.face_local(yaw_of(direction))
    }

    pub fn set_facing(&mut self, yaw: f64) -> Result<(), BadValue> {
        self.set_local_facing(yaw)
    }

    pub fn face_along(&mut self, forward: DVec3) -> Result<(), BadValue> {
        self.set_local_facing(yaw_of(forward))
    }

    pub fn ride(&mut self, contact: Option<&Contact>) {
        self.ride_local(contact);
    }
}
