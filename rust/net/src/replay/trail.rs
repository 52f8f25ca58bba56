//! What a ghost shows. It is recorded and not simulated, so a ghost costs nothing and outlives changes to its level.

use glam::{DQuat, DVec3, Vec3};

use foothold_sim::wrap_angle;
use foothold_sim::{Character, Frame, Pose};

/// Velocities are kept in parts of a metre a second.
const VELOCITY_PARTS: f64 = 32.0;

/// A character at one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    pub feet: [f32; 3],
    /// About its up, in [`frame`](Self::frame).
    pub yaw: f32,
    /// In parts of [`i16::MAX`]. Zero stands for +Y.
    pub(super) up: [i16; 3],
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
        let (feet, rotation) = state.drawn();
        let print = Self {
            feet: feet.as_vec3().to_array(),
            yaw: state.facing() as f32,
            up: [0; 3],
            velocity: (state.velocity() * VELOCITY_PARTS).round().as_i16vec3().to_array(),
            pose: state.pose(),
            named_pose,
            cut,
        };
        if state.is_upright() { print } else { print.turned_to(rotation) }
    }

    fn turned_to(mut self, rotation: DQuat) -> Self {
        self.up = (rotation * DVec3::Y * f64::from(i16::MAX)).round().as_i16vec3().to_array();
        let forward = self.frame().to_local(rotation * DVec3::NEG_Z);
        Self { yaw: libm::atan2(-forward.x, -forward.z) as f32, ..self }
    }

    /// One whose up is the character's.
    pub fn frame(&self) -> Frame {
        DVec3::from_array(self.up.map(f64::from)).try_normalize().map_or(Frame::IDENTITY, Frame::with_up)
    }

    /// How the character is turned in the world.
    pub fn rotation(&self) -> DQuat {
        self.frame().rotation() * DQuat::from_rotation_y(self.yaw.into())
    }

    /// A `share` of the way to the next tick's, unless that is a teleport away.
    pub(super) fn toward(&self, next: &Self, share: f32) -> Self {
        let share = if next.cut || share < 1e-4 { 0.0 } else { share };
        let turn = wrap_angle((next.yaw - self.yaw).into()) as f32;
        let feet = Vec3::from(self.feet).lerp(next.feet.into(), share).into();
        let print = Self { feet, yaw: self.yaw + turn * share, ..*self };
        if self.up == next.up { print } else { print.turned_to(self.rotation().slerp(next.rotation(), share.into())) }
    }

    pub fn velocity(&self) -> DVec3 {
        DVec3::from_array(self.velocity.map(f64::from)) / VELOCITY_PARTS
    }

    pub(super) fn is_plausible(&self) -> bool {
        self.feet.iter().chain([&self.yaw]).all(|number| number.abs() <= 1e12)
    }
}
