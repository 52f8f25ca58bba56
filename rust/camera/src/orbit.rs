//! The camera's place round its aim, and how the player changes it.

use glam::DVec2;

use super::wrap_angle;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    pub azimuth_degrees: f64,
    pub polar_degrees: f64,
    pub distance: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LookSettings {
    /// Degrees for each pixel of a drag.
    pub drag_sensitivity: f64,
    /// Degrees a second at a full push of the stick.
    pub stick_sensitivity: f64,
    /// Scales wheel and pinch.
    pub zoom_sensitivity: f64,
    pub invert_x: bool,
    pub invert_y: bool,
    pub min_polar_degrees: f64,
    pub max_polar_degrees: f64,
    pub min_distance: f64,
    pub max_distance: f64,
}

impl Default for LookSettings {
    fn default() -> Self {
        Self {
            drag_sensitivity: 0.25,
            stick_sensitivity: 150.0,
            zoom_sensitivity: 1.0,
            invert_x: false,
            invert_y: false,
            min_polar_degrees: 15.0,
            max_polar_degrees: 100.0,
            min_distance: 2.0,
            max_distance: 16.0,
        }
    }
}

/// What the player did to the camera in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    /// Pixels, x right and y down.
    pub drag: DVec2,
    pub stick: DVec2,
    /// The logarithm of the factor on the distance, so that zooms add up.
    pub zoom: f64,
    /// A finger or button is down, even if it is still.
    pub gripped: bool,
}

impl Look {
    pub fn is_turning(&self) -> bool {
        self.gripped || self.drag != DVec2::ZERO || self.stick != DVec2::ZERO
    }
}

impl Orbit {
    /// Turns the view the way of the drag or stick.
    pub fn turn(&mut self, settings: &LookSettings, look: &Look, dt: f64) {
        let turn = look.drag * settings.drag_sensitivity + look.stick * settings.stick_sensitivity * dt;
        if turn.x != 0.0 {
            let azimuth = self.azimuth_degrees - if settings.invert_x { -turn.x } else { turn.x };
            self.azimuth_degrees = wrap_angle(azimuth.to_radians()).to_degrees();
        }
        let polar = self.polar_degrees - if settings.invert_y { -turn.y } else { turn.y };
        self.polar_degrees = bounded(self.polar_degrees, polar, settings.min_polar_degrees, settings.max_polar_degrees);
    }

    pub fn zoom(&mut self, settings: &LookSettings, look: &Look) {
        let distance = self.distance * libm::exp(look.zoom * settings.zoom_sensitivity);
        self.distance = bounded(self.distance, distance, settings.min_distance, settings.max_distance);
    }
}

/// A script may put a value out of bounds; the player can then only bring it back, and without a jump.
fn bounded(old: f64, new: f64, low: f64, high: f64) -> f64 {
    new.clamp(low.min(old), high.max(old))
}
