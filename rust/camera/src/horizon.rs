//! The frame that a camera orbits in: its Y is up, and for a side camera its X runs along the lane.

use glam::{DQuat, DVec3};

use super::damper::spring;
use super::{Kind, Target};

/// The cosine past which a change of up is gravity turning over, and has no axis of its own to go by.
pub(crate) const TURN_OVER: f64 = -0.7;
/// The cosine past which a side camera takes its target to be on the ceiling.
const CEILING: f64 = -0.99;
/// In rad/s. A turn up to this fast is followed exactly. In a faster one, it keeps the rate that it had and eases the rest.
const MAX_TURN_RATE: f64 = 4.0;
/// The time constant of that easing. A half turn takes about five of them.
const EASE_SECONDS: f64 = 0.16;
/// In radians. With more than this still to turn, the other way round is about as short.
const EITHER_WAY: f64 = 2.9;
/// In radians. Easing ends here.
const SETTLED: f64 = 1e-6;

/// `frame` with its Y turned to `up` the short way, so that it never spins about up. Turning over is a roll about its Z.
pub(crate) fn carry(frame: DQuat, up: DVec3) -> DQuat {
    let half_roll = DQuat::from_xyzw(0.0, 0.0, 1.0, 0.0);
    let frame = if (frame * DVec3::Y).dot(up) < TURN_OVER { frame * half_roll } else { frame };
    (DQuat::from_rotation_arc(frame * DVec3::Y, up) * frame).normalize()
}

/// The angle about Y from -Z to `forward`.
pub(crate) fn yaw_of(forward: DVec3) -> f64 {
    libm::atan2(-forward.x, -forward.z)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Horizon {
    /// Where it is going.
    pub goal: DQuat,
    /// The target's up, or its opposite while a side camera's target is on the ceiling.
    up: DVec3,
    /// The rotation vector from the goal to what is shown, in the goal's axes, and its rate.
    lag: (DVec3, DVec3),
    /// That of the last turn that was followed exactly, in rad/s.
    rate: f64,
}

impl Horizon {
    pub fn at(goal: DQuat) -> Self {
        Self { goal, up: goal * DVec3::Y, lag: Default::default(), rate: 0.0 }
    }

    pub fn shown(&self) -> DQuat {
        self.goal * DQuat::from_scaled_axis(self.lag.0)
    }

    pub fn cut_to(&mut self, kind: Kind, follows_up: bool, target: &Target, azimuth: f64) {
        if kind == Kind::Side {
            self.goal = DQuat::IDENTITY;
        }
        self.goal = self.next_goal(kind, follows_up, target, azimuth);
        self.lag = Default::default();
    }

    pub fn follow(&mut self, kind: Kind, follows_up: bool, target: &Target, azimuth: f64) {
        let goal = self.next_goal(kind, follows_up, target, azimuth);
        let back = rotation_vector(goal.inverse() * std::mem::replace(&mut self.goal, goal));
        if target.dt > 0.0 && back.length() <= MAX_TURN_RATE * target.dt {
            self.rate = back.length() / target.dt;
        }
        let excess = back.length() - self.rate * target.dt;
        if excess > SETTLED {
            let unfollowed = DQuat::from_scaled_axis(back.normalize() * excess);
            self.lag.0 = rotation_vector(unfollowed * DQuat::from_scaled_axis(self.lag.0));
        }
        self.roll_with(target);
        self.lag = spring(self.lag, EASE_SECONDS, target.dt);
        if self.lag.0.length() + self.lag.1.length() < SETTLED {
            self.lag = Default::default();
        }
    }

    /// A half turn can go either way round. Against the way that the body swings, that would cartwheel in the picture.
    fn roll_with(&mut self, target: &Target) {
        let body_axis = DVec3::Y.cross(self.goal.inverse() * target.rotation * DVec3::Y);
        let (angle, axis) = (self.lag.0.length(), self.lag.0.normalize_or_zero());
        if angle > EITHER_WAY && axis.dot(body_axis) < -1e-3 {
            self.lag = (axis * (angle - std::f64::consts::TAU), -self.lag.1);
        }
    }

    /// Back at +Y, becomes the world's own frame again. Returns the yaw that the trip had added, for the azimuth.
    pub fn take_yaw(&mut self) -> f64 {
        if self.lag.0 != DVec3::ZERO || (self.goal * DVec3::Y).y < 1.0 - 1e-12 {
            return 0.0;
        }
        yaw_of(std::mem::take(&mut self.goal) * DVec3::NEG_Z)
    }

    fn next_goal(&mut self, kind: Kind, follows_up: bool, target: &Target, azimuth: f64) -> DQuat {
        let on_ceiling = kind == Kind::Side && self.up.dot(target.up) < CEILING;
        self.up = if on_ceiling { -target.up } else { target.up };
        let up = if follows_up { self.up } else { DVec3::Y };
        let along = target.track.forward(self.up).filter(|_| kind == Kind::Side);
        if let Some(right) = along.and_then(|along| up.cross(along.cross(self.up)).try_normalize()) {
            return DQuat::from_rotation_axes(right, up, right.cross(up)).normalize();
        }
        if (self.goal * DVec3::Y).abs_diff_eq(up, 1e-12) {
            return self.goal;
        }
        let yaw = DQuat::from_rotation_y(azimuth);
        carry(self.goal * yaw, up) * yaw.inverse()
    }
}

/// The short way round.
fn rotation_vector(turn: DQuat) -> DVec3 {
    let turn = if turn.w < 0.0 { -turn } else { turn };
    turn.xyz().normalize_or_zero() * 2.0 * libm::atan2(turn.xyz().length(), turn.w)
}
