//! Between the player's hands, which move at any time, and the step, which reads once.

use glam::DVec2;

/// The cosine of the 30 degrees that a stick may turn before its heading is read again.
const SAME_PUSH: f64 = 0.866_025_403_784_438;
/// How far down a stick is pushed to count as "down".
const DOWN_PUSH: f64 = 0.5;
/// It must also be about as far down as sideways. A key diagonal counts; a thumb that runs a little low does not.
const DOWN_SLOPE: f64 = 0.97;

/// Turns a button's ups and downs into one request for each press.
#[derive(Clone, Copy, Debug, Default)]
pub struct JumpLatch {
    held: bool,
    requested: bool,
}

impl JumpLatch {
    /// Reports the button. Only going down makes a request, so key repeat and a trigger's travel count once.
    pub fn set_held(&mut self, held: bool) {
        self.requested |= held && !self.held;
        self.held = held;
    }

    /// Makes a request without a button.
    pub fn press(&mut self) {
        self.requested = true;
    }

    pub fn is_held(&self) -> bool {
        self.held
    }

    /// Hands the request to one step.
    pub fn take(&mut self) -> bool {
        std::mem::take(&mut self.requested)
    }
}

#[derive(Clone, Copy, Debug)]
struct Push {
    direction: DVec2,
    azimuth: f64,
    latched: bool,
}

/// Remembers the camera's azimuth from when a push of the stick began.
#[derive(Clone, Copy, Debug, Default)]
pub struct HeadingLatch {
    push: Option<Push>,
}

impl HeadingLatch {
    /// The azimuth in which to read `stick`. Without `latch` it is the camera's own, unless the push is being held.
    pub fn read(&mut self, stick: DVec2, azimuth: f64, latch: bool) -> f64 {
        self.push = stick.try_normalize().map(|direction| match self.push {
            Some(push) if push.latched && push.direction.dot(direction) >= SAME_PUSH => push,
            _ => Push { direction, azimuth, latched: latch },
        });
        self.push.map_or(azimuth, |push| push.azimuth)
    }

    /// Keeps the present push's heading, whatever the camera does next.
    pub fn hold(&mut self) {
        if let Some(push) = &mut self.push {
            push.latched = true;
        }
    }
}

/// World x and z for a stick (x right, y down) under a camera at `azimuth`.
pub fn free_steer(stick: DVec2, azimuth: f64) -> DVec2 {
    DVec2::from_angle(-azimuth).rotate(stick.clamp_length_max(1.0))
}

/// The same for the side plane, which runs along x whatever the camera's angle, unless it is seen from behind.
pub fn side_steer(stick: DVec2, azimuth: f64) -> DVec2 {
    stick.clamp_length_max(1.0) * if libm::cos(azimuth) < -0.5 { -1.0 } else { 1.0 }
}

pub fn is_down(stick: DVec2) -> bool {
    stick.y > DOWN_PUSH && stick.y > stick.x.abs() * DOWN_SLOPE
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stick(degrees: f64) -> DVec2 {
        DVec2::from_angle(degrees.to_radians()).rotate(DVec2::NEG_Y)
    }

    /// Plays frames of (button reports, steps); returns the steps that took a request.
    fn jumps(frames: &[(&[bool], usize)]) -> Vec<usize> {
        let mut latch = JumpLatch::default();
        let mut taken = Vec::new();
        for (reports, steps) in frames {
            reports.iter().for_each(|&held| latch.set_held(held));
            taken.extend((0..*steps).map(|_| latch.take()));
        }
        (0..taken.len()).filter(|&step| taken[step]).collect()
    }

    #[test]
    fn one_press_goes_to_the_first_step_under_frames_of_0_1_and_3_steps() {
        for steps in [0, 1, 3] {
            assert_eq!(jumps(&[(&[], 3), (&[true], steps), (&[], 0), (&[], 3)]), [3], "held, {steps} steps");
            assert_eq!(jumps(&[(&[], 1), (&[true, false], steps), (&[], 1)]), [1], "tapped, {steps} steps");
            assert_eq!(jumps(&[(&[true], steps), (&[true, true], 3), (&[true], 1)]), [0], "repeated, {steps} steps");
        }
        assert_eq!(jumps(&[(&[true], 3), (&[false, true], 3)]), [0, 3]);
    }

    #[test]
    fn a_heading_is_the_same_for_every_step_of_a_push() {
        let mut latch = HeadingLatch::default();
        assert_eq!(latch.read(stick(0.0), 0.5, true), 0.5);
        for (frame, steps) in [0, 1, 3, 0, 3].into_iter().enumerate() {
            for _ in 0..steps {
                assert_eq!(latch.read(stick(0.0), frame as f64, true), 0.5);
            }
        }
    }

    #[test]
    fn a_heading_is_read_again_past_30_degrees_from_the_start_or_after_a_release() {
        let mut latch = HeadingLatch::default();
        latch.read(stick(170.0), 1.0, true);
        assert_eq!(latch.read(stick(185.0), 2.0, true), 1.0);
        assert_eq!(latch.read(stick(199.9) * 0.3, 2.0, true), 1.0);
        assert_eq!(latch.read(stick(200.1), 2.0, true), 2.0);
        latch.read(DVec2::ZERO, 2.5, true);
        assert_eq!(latch.read(stick(200.1), 3.0, true), 3.0);
    }

    #[test]
    fn a_live_heading_is_held_over_a_cut_until_the_stick_turns() {
        let mut latch = HeadingLatch::default();
        latch.read(stick(0.0), 1.0, false);
        assert_eq!(latch.read(stick(0.0), 1.5, false), 1.5);
        latch.hold();
        assert_eq!(latch.read(stick(0.0), 3.0, false), 1.5);
        assert_eq!(latch.read(stick(45.0), 3.0, false), 3.0);
        assert_eq!(latch.read(stick(45.0), 3.1, false), 3.1);
    }

    #[test]
    fn down_is_from_the_diagonal_on() {
        for side in [-1.0, 1.0] {
            let low = |degrees: f64| is_down(stick(side * (90.0 + degrees)));
            assert_eq!([0.0, 38.0, 43.0, 45.0, 60.0, 90.0].map(low), [false, false, false, true, true, true]);
        }
        assert!(!is_down(DVec2::Y * 0.4));
    }

    #[test]
    fn the_stick_steers_in_the_view() {
        assert!(free_steer(DVec2::NEG_Y * 2.0, 90f64.to_radians()).abs_diff_eq(DVec2::NEG_X, 1e-12));
        assert_eq!(side_steer(DVec2::X, 1.0), DVec2::X);
        assert_eq!(side_steer(DVec2::X * 0.5, 3.0), DVec2::NEG_X * 0.5);
    }
}
