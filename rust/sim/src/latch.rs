//! Between the player's hands, which move at any time, and the step, which reads once.

use glam::DVec2;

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
    fn down_is_from_the_diagonal_on() {
        for side in [-1.0, 1.0] {
            let low = |degrees: f64| is_down(stick(side * (90.0 + degrees)));
            assert_eq!([0.0, 38.0, 43.0, 45.0, 60.0, 90.0].map(low), [false, false, false, true, true, true]);
        }
        assert!(!is_down(DVec2::Y * 0.4));
    }
}
