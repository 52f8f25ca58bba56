//! A shake that is a function of time alone.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3};

use super::{Lens, View};

/// Hertz across and up. They share no small multiple, so the path does not visibly repeat, and 30 frames a second show them.
const FREQUENCIES: DVec2 = DVec2::new(9.1, 12.7);

#[derive(Clone, Copy, Debug, Default)]
pub struct Shake {
    strength: f64,
    seconds: f64,
    left: f64,
    time: f64,
}

impl Shake {
    /// Starts at `strength` metres and dies away over `seconds`. A weaker shake does not cut a stronger one short.
    pub fn start(&mut self, strength: f64, seconds: f64) {
        if strength >= self.amplitude() && seconds > 0.0 {
            *self = Self { strength, seconds, left: seconds, time: self.time };
        }
    }

    /// The picture's offset after `dt` more, in metres at the aim.
    pub fn advance(&mut self, dt: f64) -> DVec2 {
        self.left -= dt;
        if self.left <= 0.0 {
            *self = Self::default();
            return DVec2::ZERO;
        }
        self.time += dt;
        (FREQUENCIES * TAU * self.time).map(libm::sin) * self.amplitude()
    }

    fn amplitude(&self) -> f64 {
        if self.left > 0.0 { self.strength * (self.left / self.seconds).powi(2) } else { 0.0 }
    }
}

/// The eye and rotation of `view` with its picture moved by `offset` metres at the aim.
///
/// A perspective view turns instead of moving, so near and far things shake alike and the eye stays clear of walls.
pub fn shaken(view: &View, lens: &Lens, offset: DVec2) -> (DVec3, DQuat) {
    let (eye, rotation) = (view.eye(), view.rotation());
    if lens.orthographic || offset == DVec2::ZERO {
        return (eye + rotation * offset.extend(0.0), rotation);
    }
    let toward = offset.extend(-view.distance.max(1.0)).normalize();
    (eye, rotation * DQuat::from_rotation_arc(DVec3::NEG_Z, toward))
}
