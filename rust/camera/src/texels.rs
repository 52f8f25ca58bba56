//! Keeping an orthographic view on the grid of its art.

use glam::{DVec2, Vec3Swizzles};

use super::{View, snap_to_texels};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TexelGrid {
    pub texels_per_meter: f64,
    /// The size of the picture.
    pub pixels: DVec2,
}

impl TexelGrid {
    /// The length nearest to `meters` that `pixels` can show with a whole number of them to each texel.
    pub fn fit(&self, meters: f64, pixels: f64) -> f64 {
        let one_to_one = pixels / self.texels_per_meter;
        one_to_one / (one_to_one / meters).round().max(1.0)
    }

    /// The shortest such length that is at least `meters`. Past one pixel to a texel there is none, and it is `meters`.
    pub fn fit_at_least(&self, meters: f64, pixels: f64) -> f64 {
        let one_to_one = pixels / self.texels_per_meter;
        (one_to_one / (one_to_one / meters + 1e-6).floor().max(1.0)).max(meters)
    }

    /// Slides the view across its line of sight, onto the grid.
    pub fn snap(&self, view: View) -> View {
        let rotation = view.rotation();
        let across = (rotation.inverse() * view.aim).xy();
        View { aim: view.aim + rotation * (snap_to_texels(across, self.texels_per_meter) - across).extend(0.0), ..view }
    }

    /// The centre of an odd number of pixels is half a pixel from their edges: the shift that makes up for it.
    pub fn centring(&self, frame_size: DVec2) -> DVec2 {
        (self.pixels % 2.0) * 0.5 * frame_size / self.pixels
    }
}
