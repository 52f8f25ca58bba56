//! What a ghost shows. It is recorded and not simulated, so a ghost costs nothing and outlives changes to its level.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::moves::wrap_angle;
use crate::{CharacterState, Pose};

/// Velocities are kept in parts of a metre a second.
const VELOCITY_PARTS: f64 = 32.0;

/// A character at one tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Footprint {
    pub feet: [f32; 3],
    pub yaw: f32,
    velocity: [i16; 3],
    pub pose: Pose,
    /// It teleported here.
    pub cut: bool,
}

impl Footprint {
    pub(super) fn of(state: &CharacterState, cut: bool) -> Self {
        Self {
            feet: state.position().as_vec3().to_array(),
            yaw: state.facing() as f32,
            velocity: (state.velocity() * VELOCITY_PARTS).round().as_i16vec3().to_array(),
            pose: state.pose(),
            cut,
        }
    }

    /// A `share` of the way to the next tick's, unless that is a teleport away.
    pub(super) fn toward(&self, next: &Self, share: f32) -> Self {
        let share = if next.cut || share < 1e-4 { 0.0 } else { share };
        let turn = wrap_angle((next.yaw - self.yaw).into()) as f32;
        Self { feet: Vec3::from(self.feet).lerp(next.feet.into(), share).into(), yaw: self.yaw + turn * share, ..*self }
    }

    pub fn velocity(&self) -> DVec3 {
        DVec3::from_array(self.velocity.map(f64::from)) / VELOCITY_PARTS
    }

    pub(super) fn is_plausible(&self) -> bool {
        self.feet.iter().chain([&self.yaw]).all(|number| number.abs() <= 1e12)
    }
}
