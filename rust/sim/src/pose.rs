//! Which clip a character should be playing.

use serde::{Deserialize, Serialize};

use crate::TIME_SLACK;

/// A fall that ends slower than this, in m/s, is a kerb or a spawn: there is no landing to show.
const SOFT_LANDING: f64 = 1.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pose {
    #[default]
    Idle,
    Run,
    TurnLeft,
    TurnRight,
    Jump,
    RunJump,
    Fall,
    Land,
}

impl Pose {
    pub const ALL: [Self; 8] =
        [Self::Idle, Self::Run, Self::TurnLeft, Self::TurnRight, Self::Jump, Self::RunJump, Self::Fall, Self::Land];

    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Run => "run",
            Self::TurnLeft => "turn_left",
            Self::TurnRight => "turn_right",
            Self::Jump => "jump",
            Self::RunJump => "run_jump",
            Self::Fall => "fall",
            Self::Land => "land",
        }
    }

    fn is_jump(self) -> bool {
        matches!(self, Self::Jump | Self::RunJump)
    }
}

/// What a step did, as far as poses care.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PoseInputs {
    pub on_floor: bool,
    pub steered: bool,
    /// It was running when the step began.
    pub running: bool,
    /// In radians, to the left.
    pub turned: f64,
    pub jumped: bool,
    /// It jumped from a floor, so the jump is a new one.
    pub took_off: bool,
    pub impact_speed: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PoseState {
    pub pose: Pose,
    /// How long the land pose has lasted.
    pub landed_for: f64,
}

impl PoseState {
    #[inline]
    pub fn advance(&mut self, pose_inputs: &PoseInputs, land_seconds: f64, seconds: f64) {
        let lands = pose_inputs.impact_speed.is_some_and(|speed| speed >= SOFT_LANDING || self.pose.is_jump());
        let landed_for = if lands { 0.0 } else { self.landed_for + seconds };
        let landing = (lands || self.pose == Pose::Land) && landed_for < land_seconds - TIME_SLACK;
        self.pose = match pose_inputs {
            PoseInputs { on_floor: false, took_off: false, .. } if self.pose.is_jump() => self.pose,
            PoseInputs { on_floor: false, jumped: true, running: true, .. } => Pose::RunJump,
            PoseInputs { on_floor: false, jumped: true, .. } => Pose::Jump,
            PoseInputs { on_floor: false, .. } => Pose::Fall,
            PoseInputs { steered: true, .. } => Pose::Run,
            _ if landing => Pose::Land,
            PoseInputs { running: true, .. } => Pose::Run,
            PoseInputs { turned, .. } if *turned > 0.0 => Pose::TurnLeft,
            PoseInputs { turned, .. } if *turned < 0.0 => Pose::TurnRight,
            _ => Pose::Idle,
        };
        self.landed_for = if self.pose == Pose::Land { landed_for } else { 0.0 };
    }
}
