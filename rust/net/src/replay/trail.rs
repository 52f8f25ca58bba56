//! What a ghost shows. It is recorded and not simulated, so a ghost costs nothing and outlives changes to its level.

use glam::{DVec3, Vec3};

use foothold_sim::wrap_angle;
use foothold_sim::{Character, Pose};

/// Velocities are kept in parts of a metre a second.
const VELOCITY_PARTS: f64 = 32.0;

/// A character at one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    pub feet: [f32; 3],
    pub yaw: f32,
    pub(super) velocity: [i16; 3],
    /// The basic pose. [`Replay::pose_name`](super::Replay::pose_name) gives a move's own.
    pub pose: Pose,
    pub(super) named_pose: Option<u16>,
    /// It teleported here.
    pub cut: bool,
}

impl Footprint {
    /// Adds the name of the character's pose to `names` if need be.
    pub(super) fn of(character: &Character, cut: bool, names: &mut Vec<String>) -> Self {
        let (state, name) = (character.state(), character.pose_name());
        let named_pose = (name != state.pose().name()).then(|| {
            let index = names.iter().position(|known| known == name).unwrap_or(names.len());
            if index == names.len() && index < super::MAX_POSE_NAMES {
                names.push(name.to_owned());
            }
            index as u16
        });
        Self {
            feet: state.position().as_vec3().to_array(),
            yaw: state.facing() as f32,
            velocity: (state.velocity() * VELOCITY_PARTS).round().as_i16vec3().to_array(),
            pose: state.pose(),
            named_pose,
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
