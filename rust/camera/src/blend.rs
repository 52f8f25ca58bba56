//! A timed move from one view to another, while both keep moving.

use glam::{DVec3, FloatExt};

use super::horizon::{carry, yaw_of};
use super::{View, wrap_angle};

#[derive(Clone, Copy, Debug)]
pub struct Blend {
    seconds: f64,
    elapsed: f64,
    /// The turn between the views. It is kept continuous, or views that drift past opposite would flip the way round.
    turn: f64,
}

impl Blend {
    pub fn new(seconds: f64) -> Self {
        Self { seconds, elapsed: 0.0, turn: 0.0 }
    }

    pub fn advance(&mut self, dt: f64) {
        self.elapsed += dt;
    }

    pub fn is_finished(&self) -> bool {
        self.elapsed >= self.seconds
    }

    /// From 0 to 1, easing in and out.
    pub fn share(&self) -> f64 {
        let time = if self.is_finished() { 1.0 } else { self.elapsed / self.seconds };
        time * time * (3.0 - 2.0 * time)
    }

    /// Goes round the aim and not straight across, so the target stays in the frame between opposite views.
    pub fn between(&mut self, from: &View, to: &View) -> View {
        // Measured from the nearest horizon to the other's, so that the whole turn about up is in the azimuth.
        let horizon = carry(to.horizon, from.up());
        let azimuth = from.azimuth + yaw_of(horizon.inverse() * from.horizon * DVec3::NEG_Z);
        let from = View { horizon, azimuth, ..*from };
        self.turn += wrap_angle(to.azimuth - from.azimuth - self.turn);
        let share = self.share();
        View {
            aim: from.aim.lerp(to.aim, share),
            horizon: from.horizon.slerp(to.horizon, share),
            azimuth: from.azimuth + self.turn * share,
            polar: FloatExt::lerp(from.polar, to.polar, share),
            roll: FloatExt::lerp(from.roll, to.roll, share),
            distance: FloatExt::lerp(from.distance, to.distance, share),
        }
    }
}
