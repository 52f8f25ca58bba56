//! Where a parallax layer stands, and which of its repeats a frame can see.

use glam::{DAffine3, DQuat, DVec2, DVec3, IVec2};

use crate::{Rect, View, snap_to_texels};

/// The most repeats that a layer draws on each side of the original, along one axis and along each of two.
const MAX_REPEATS: [i32; 2] = [256, 24];

/// The copies on each side that a view along the layer gets. Such a view reaches the horizon, so no number is enough.
const OBLIQUE_COPIES: usize = 1024;
/// The cosine of the 30 degrees past which a view is along the layer.
const OBLIQUE: f64 = 0.866;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParallaxSettings {
    /// 0 stays with the camera, 1 with the world.
    pub scroll_factor: DVec2,
    /// Where the frame's centre shows the layer as placed.
    pub origin: DVec2,
    /// The distance between repeats; 0 is none.
    pub repeat_size: DVec2,
}

impl Default for ParallaxSettings {
    fn default() -> Self {
        Self { scroll_factor: DVec2::ONE, origin: DVec2::ZERO, repeat_size: DVec2::ZERO }
    }
}

impl ParallaxSettings {
    /// Where a layer that was `placed`, and has since been moved by `drift`, stands when the frame's centre is at `centre`.
    ///
    /// A repeating layer moves on by whole repeats to stay near the centre, so its copies never have to move.
    pub fn position(&self, placed: DVec2, drift: DVec2, centre: DVec2, texels_per_meter: Option<f64>) -> DVec2 {
        let travel = centre - self.origin;
        let unwrapped = placed + drift + travel * (1.0 - self.scroll_factor);
        let position = unwrapped + self.in_repeats(placed + travel - unwrapped).round() * self.repeat_size;
        texels_per_meter.map_or(position, |texels| snap_to_texels(position, texels))
    }

    /// The first and last repeat in which `content` shows inside `frame`, both measured from the layer.
    /// `back` points out of the camera's back, and one repeat is made of `nodes`.
    pub fn repeats_in(&self, frame: Rect, content: Rect, back: DVec3, nodes: usize) -> (IVec2, IVec2) {
        let both_ways = self.repeat_size.min_element() > 0.0;
        let mut most = f64::from(MAX_REPEATS[usize::from(both_ways)]);
        if back.z.abs() < OBLIQUE {
            let repeats = (OBLIQUE_COPIES / nodes.max(1)) as f64;
            most = most.min(if both_ways { repeats.sqrt().floor() } else { repeats }.max(4.0));
        }
        let most = DVec2::splat(most);
        let first = self.in_repeats(frame.min - content.max).ceil().clamp(-most, most);
        let last = self.in_repeats(frame.max - content.min).floor().clamp(-most, most);
        (first.as_ivec2(), last.as_ivec2())
    }

    /// The nearest repeat that is a whole number of texels, if this one is not.
    pub fn nearest_whole_repeat(&self, texels_per_meter: f64) -> Option<DVec2> {
        let one_texel = DVec2::select(self.repeat_size.cmpgt(DVec2::ZERO), DVec2::ONE, DVec2::ZERO) / texels_per_meter;
        let nearest = snap_to_texels(self.repeat_size, texels_per_meter).max(one_texel);
        // A hundredth of a texel forgives sizes that were typed in or stored as 32-bit floats.
        (!nearest.abs_diff_eq(self.repeat_size, 0.01 / texels_per_meter)).then_some(nearest)
    }

    fn in_repeats(&self, length: DVec2) -> DVec2 {
        DVec2::select(self.repeat_size.cmpgt(DVec2::ZERO), length / self.repeat_size, DVec2::ZERO)
    }
}

/// The flat space that a layer scrolls in. It is the world, until a side camera turns with a lane or with up: then it
/// turns too, about the aim, so the layer stays behind the action and scrolls by the distance that was run.
#[derive(Clone, Copy, Debug)]
pub struct Backdrop {
    pub rotation: DQuat,
    shift: DVec3,
    aim: DVec3,
}

impl Backdrop {
    /// For a layer that was laid out in `axes`.
    pub fn new(axes: DQuat, view: &View) -> Self {
        Self { rotation: axes, shift: DVec3::ZERO, aim: view.aim }
    }

    pub fn to_world(&self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation, self.shift)
    }

    /// Returns whether it has turned.
    pub fn follow(&mut self, view: &View) -> bool {
        let last_aim = std::mem::replace(&mut self.aim, view.aim);
        if self.rotation == view.horizon {
            return false;
        }
        let moved = self.rotation.slerp(view.horizon, 0.5).inverse() * (view.aim - last_aim);
        let flat_aim = self.rotation.inverse() * (last_aim - self.shift) + moved.with_z(0.0);
        (self.rotation, self.shift) = (view.horizon, view.aim - view.horizon * flat_aim);
        true
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    #[test]
    fn a_layer_moves_by_its_share_from_the_origin() {
        let layer = ParallaxSettings { scroll_factor: dvec2(0.25, 2.0), origin: dvec2(4.0, 1.0), ..Default::default() };
        assert_eq!(layer.position(DVec2::ONE, DVec2::ZERO, layer.origin, None), DVec2::ONE);
        assert_eq!(layer.position(DVec2::ONE, DVec2::ZERO, dvec2(12.0, 4.0), None), dvec2(7.0, -2.0));
        assert_eq!(layer.position(DVec2::ZERO, DVec2::ZERO, dvec2(4.1, 1.0), Some(16.0)), dvec2(0.0625, 0.0));
    }

    #[test]
    fn repeats_cover_any_frame_and_keep_their_phase() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (size, scroll) = (1.0 + rng.f64() * 40.0, rng.f64() * 2.0);
            let layer = ParallaxSettings {
                scroll_factor: DVec2::splat(scroll),
                repeat_size: DVec2::X * size,
                ..Default::default()
            };
            let centre = DVec2::X * (rng.f64() - 0.5) * 2e5;
            let at = layer.position(DVec2::ZERO, DVec2::ZERO, centre, None);
            let phase = (at.x - centre.x * (1.0 - scroll)) / size;
            assert!((phase - phase.round()).abs() < 1e-6);

            let frame = Rect::around(centre - at, DVec2::splat(size + rng.f64() * 100.0));
            let content = Rect::around(DVec2::X * rng.f64() * 50.0, DVec2::splat(size));
            let (first, last) = layer.repeats_in(frame, content, DVec3::Z, 1000);
            assert!(content.min.x + f64::from(first.x) * size <= frame.min.x);
            assert!(content.max.x + f64::from(last.x) * size >= frame.max.x);
            assert!(f64::from(last.x - first.x) <= frame.size().x / size + 1.0, "more repeats than the frame needs");
            assert_eq!((first.y, last.y), (0, 0));
        }
    }

    #[test]
    fn a_backdrop_unrolls_a_ring() {
        let view_at = |angle: f64| {
            let horizon = DQuat::from_rotation_y(angle);
            View { aim: horizon * DVec3::new(0.0, angle, 8.0), horizon, ..View::default() }
        };
        let mut backdrop = Backdrop::new(DQuat::IDENTITY, &view_at(0.0));
        for angle in (0..1000).map(|frame| f64::from(frame) * 0.01) {
            assert_eq!(backdrop.follow(&view_at(angle)), angle > 0.0);
            let flat = backdrop.to_world().inverse().transform_point3(view_at(angle).aim);
            assert!(flat.abs_diff_eq(DVec3::new(8.0 * angle, angle, 8.0), 1e-3), "{flat} at {angle}");
        }
    }

    #[test]
    fn a_view_to_the_horizon_gets_a_bounded_number_of_copies() {
        let layer = ParallaxSettings { repeat_size: DVec2::X, ..Default::default() };
        let horizon = Rect { min: DVec2::ZERO, max: DVec2::splat(4000.0) };
        assert_eq!([1, 100].map(|nodes| layer.repeats_in(horizon, Rect::default(), DVec3::X, nodes).1.x), [256, 10]);
    }

    #[test]
    fn a_layer_that_drifts_for_ever_stays_near_the_frame() {
        let layer = ParallaxSettings { repeat_size: DVec2::X * 10.0, ..Default::default() };
        assert_eq!(layer.position(DVec2::ONE, DVec2::X * 90_002.0, DVec2::ZERO, None), dvec2(3.0, 1.0));
    }

    #[test]
    fn a_repeat_off_the_grid_names_the_nearest_on_it() {
        let nearest =
            |x| ParallaxSettings { repeat_size: DVec2::X * x, ..Default::default() }.nearest_whole_repeat(16.0);
        assert_eq!(nearest(10.05), Some(dvec2(10.0625, 0.0)));
        assert_eq!(nearest(0.01), Some(dvec2(0.0625, 0.0)));
        assert_eq!(nearest(10.0625), None);
    }
}
