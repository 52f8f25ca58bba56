//! What a camera follows.

use glam::{DQuat, DVec3};

use super::horizon::{carry, yaw_of};

/// The cosine of the turn in one tick past which a direction has jumped, and is not interpolated.
const JUMP: f64 = 0.85;

/// What a character's movement is locked to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Track {
    #[default]
    Free,
    /// A plane, with this normal.
    Plane(DVec3),
    /// A lane, which runs forward in this direction.
    Lane(DVec3),
}

impl Track {
    /// The direction along it, for a character with this `up`.
    pub fn forward(self, up: DVec3) -> Option<DVec3> {
        match self {
            Self::Free => None,
            Self::Plane(normal) => Some(up.cross(normal).normalize_or(DVec3::X)),
            Self::Lane(forward) => Some(forward),
        }
    }

    /// The track `share` of the way from one tick's to the next one's.
    pub fn between(self, next: Self, share: f64) -> Self {
        match (self, next) {
            (Self::Lane(from), Self::Lane(to)) => Self::Lane(direction_between(from, to, share)),
            _ => next,
        }
    }
}

/// A direction `share` of the way from one tick's to the next one's.
pub fn direction_between(from: DVec3, to: DVec3, share: f64) -> DVec3 {
    if from == to || from.dot(to) < JUMP { to } else { from.lerp(to, share).normalize() }
}

/// One target, as it is drawn on this frame.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub feet: DVec3,
    /// Its body, which faces -Z.
    pub rotation: DQuat,
    /// Away from its floors. After a sudden change, the body takes a moment to turn to this.
    pub up: DVec3,
    pub track: Track,
    pub on_floor: bool,
    /// The running sum of the heights of the steps that it has taken.
    pub stair_height: f64,
    /// The height of the highest point that the body keeps clear of walls, and the radius kept clear.
    pub head: (f64, f64),
    /// The time that has passed for it: see [`TargetClock`](crate::TargetClock).
    pub dt: f64,
}

impl Default for Target {
    /// A point with no body.
    fn default() -> Self {
        Self {
            feet: DVec3::ZERO,
            rotation: DQuat::IDENTITY,
            up: DVec3::Y,
            track: Track::Free,
            on_floor: true,
            stair_height: 0.0,
            head: (f64::INFINITY, f64::INFINITY),
            dt: 0.0,
        }
    }
}

impl Target {
    /// Stands its body along `up`, facing as nearly `forward` as that allows.
    pub fn stand(&mut self, up: DVec3, forward: DVec3) {
        let upright = carry(DQuat::IDENTITY, up);
        self.rotation = upright * DQuat::from_rotation_y(yaw_of(upright.inverse() * forward));
    }

    /// The point on the body's axis that is `height` above its feet.
    pub fn above(&self, height: f64) -> DVec3 {
        self.feet + self.rotation * DVec3::Y * height
    }

    pub fn forward(&self) -> DVec3 {
        self.rotation * DVec3::NEG_Z
    }

    /// Its feet and the top of its head.
    pub(crate) fn ends(&self) -> [DVec3; 2] {
        let height = self.head.0 + self.head.1;
        [self.feet, self.above(if height.is_finite() { height } else { 0.0 })]
    }
}

/// Everything that a camera follows on one frame.
#[derive(Clone, Copy, Debug)]
pub struct Subjects<'a> {
    /// The one whose up, facing and lane the camera takes.
    pub leader: &'a Target,
    /// The rest of the group.
    pub others: &'a [Target],
    /// Whether one has joined or left the group since the last frame.
    pub regrouped: bool,
    /// What the camera is locked on to.
    pub look_at: Option<DVec3>,
}

impl<'a> From<&'a Target> for Subjects<'a> {
    fn from(leader: &'a Target) -> Self {
        Self { leader, others: &[], regrouped: false, look_at: None }
    }
}

impl Subjects<'_> {
    pub(crate) fn members(&self) -> impl Iterator<Item = &Target> {
        std::iter::once(self.leader).chain(self.others)
    }

    /// One target that stands for the group, in the middle of its bounds along `axes`.
    pub(crate) fn centre(&self, axes: DQuat) -> Target {
        if self.others.is_empty() {
            return *self.leader;
        }
        let places = self.members().map(|member| axes.inverse() * member.feet);
        let (min, max) =
            places.fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(min, max), at| (min.min(at), max.max(at)));
        let stairs: f64 = self.members().map(|member| member.stair_height).sum();
        Target {
            feet: axes * min.midpoint(max),
            on_floor: self.members().all(|member| member.on_floor),
            stair_height: stairs / (self.others.len() + 1) as f64,
            ..*self.leader
        }
    }
}
