//! What a step reports.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::level::BodyId;
use crate::{Frame, MoveKey, Pose};

/// Something that happened to a character in a step. Sent to another machine, it names no body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// Any jump. `duration` is the air time expected on flat ground.
    Jumped {
        height: f64,
        duration: f64,
    },
    /// Follows `Jumped`. `left` counts the air jumps that remain.
    AirJumped {
        left: u32,
    },
    /// Follows `Jumped`.
    WallJumped {
        normal: DVec3,
    },
    /// Letting go of the button has begun to shorten a jump.
    JumpCut,
    /// A jump has turned from rising to falling.
    ReachedApex,
    ReachedMaxFallSpeed,
    WallSlideStarted {
        normal: DVec3,
    },
    WallSlideEnded,
    Dashed {
        direction: DVec3,
    },
    CornerCorrected {
        offset: DVec3,
    },
    DroppedThrough,
    Landed {
        impact_speed: f64,
    },
    HitCeiling {
        #[serde(skip)]
        body: BodyId,
    },
    Crushed,
    FellOut,
    /// It has come to rest at the end of its route.
    RouteFinished,
    /// It has found no way to the end of its route, and has stopped.
    RouteFailed,
    /// Its basic pose has changed.
    PoseChanged(Pose),
    MoveStarted(MoveKey),
    MoveStopped(MoveKey),
    /// It has a new side contact, the one with this index in its [`bumps`](crate::Character::bumps).
    Bumped(u8),
    /// It ran into a rigid body, and wants it to move along `way` (the x and z of its frame) at `speed`.
    /// `max_impulse` is what it can give in this step, in N·s.
    Shoved {
        #[serde(skip)]
        body: BodyId,
        way: DVec2,
        speed: f64,
        max_impulse: f64,
    },
    /// This move has struck the floor that the character is now on.
    Struck(MoveKey),
}

impl Event {
    /// Brings the vector that it carries out of `frame`.
    pub(crate) fn make_global(&mut self, frame: &Frame) {
        if let Self::WallJumped { normal: vector }
        | Self::WallSlideStarted { normal: vector }
        | Self::Dashed { direction: vector }
        | Self::CornerCorrected { offset: vector } = self
        {
            *vector = frame.to_world(*vector);
        }
    }
}
