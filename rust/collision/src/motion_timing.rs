//! Tells which clock a body moves by.
//!
//! One that moves once a frame, as a tween or an animation does by default, comes an uneven way in each step: twice as
//! far and then not at all, at half the step rate. Its velocity is that way over the frames' time, not the step's.

use glam::DAffine3;

/// The share of a clock's error that is remembered from one step to the next.
const MEMORY: f64 = 0.9;
/// Frames must explain a body's moves this many times better than steps do.
const MARGIN: f64 = 2.0;

/// How well one clock foretells a body's moves.
#[derive(Clone, Copy, Debug, Default)]
struct Fit {
    rate: f64,
    error: f64,
}

impl Fit {
    fn take(&mut self, way: f64, seconds: f64) -> f64 {
        self.error = self.error * MEMORY + (way - self.rate * seconds).abs();
        if seconds > 0.0 {
            self.rate = way / seconds;
        }
        self.error
    }
}

/// Follows one body, step after step.
#[derive(Clone, Copy, Debug, Default)]
pub struct MotionTiming {
    steps: Fit,
    frames: Fit,
    /// For a body that shows each frame's move one step late.
    late_frames: Fit,
    last_frame_seconds: f64,
}

impl MotionTiming {
    /// How long this step's move took if the body moves by frames, for [`set_move_seconds`](crate::Level::set_move_seconds).
    /// `frame_seconds` is the length of the frames since the last step.
    pub fn seconds_of(&mut self, from: &DAffine3, to: &DAffine3, step_seconds: f64, frame_seconds: f64) -> Option<f64> {
        let squares = from.to_cols_array().into_iter().zip(to.to_cols_array()).map(|(a, b)| (b - a) * (b - a));
        let way = Some(squares.sum::<f64>().sqrt()).filter(|way| way.is_finite())?;
        let late_seconds = std::mem::replace(&mut self.last_frame_seconds, frame_seconds);
        let (now, late) = (self.frames.take(way, frame_seconds), self.late_frames.take(way, late_seconds));
        let by_frames = now.min(late) * MARGIN < self.steps.take(way, step_seconds);
        let seconds = if now <= late { frame_seconds } else { late_seconds };
        (by_frames && (seconds > 0.0 || way == 0.0)).then_some(seconds)
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;

    const STEP: f64 = 1.0 / 60.0;

    /// The worst share by which a swinging body's velocity is misjudged. It moves by `clock`, which is given the
    /// step's length and those of the frames before this step and the one before.
    fn worst_error(seed: u64, clock: impl Fn([f64; 3]) -> f64) -> f64 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (frame, jitter) = (1.0 / (20.0 + random.f64() * 150.0), random.f64() * 0.3);
        let pose = |time: f64| DAffine3::from_translation(DVec3::X * (time * 2.0 + time.sin()));
        let (mut tempo, mut behind, mut before, mut time, mut worst) =
            (MotionTiming::default(), 0.0, 0.0, 0.0, 0.0_f64);
        let mut speed = 3.0;
        for step in 0..600 {
            let mut frames = 0.0;
            behind += STEP;
            while behind > 0.0 {
                let hitch = if random.u32(..100) == 0 { 0.1 } else { 0.0 };
                let length = frame * (1.0 + jitter * (random.f64() - 0.5)) + hitch;
                (behind, frames) = (behind - length, frames + length);
            }
            let from = pose(time);
            time += clock([STEP, frames, std::mem::replace(&mut before, frames)]);
            let seconds = tempo.seconds_of(&from, &pose(time), STEP, frames).unwrap_or(STEP);
            if seconds > 0.0 {
                speed = (pose(time).translation.x - from.translation.x) / seconds;
            }
            if step > 30 {
                worst = worst.max((speed / (2.0 + time.cos()) - 1.0).abs());
            }
        }
        worst
    }

    #[test]
    fn it_finds_the_true_velocity_by_each_clock_at_any_frame_rate() {
        for (seed, clock) in (0..200).flat_map(|seed| [(seed, 0), (seed, 1), (seed, 2)]) {
            let error = worst_error(seed, |seconds| seconds[clock]);
            assert!(error < 0.06, "seed {seed}, clock {clock}: {error}");
        }
    }
}
