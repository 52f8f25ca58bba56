use foothold_humanoid::fade::{Fade, Value};
use foothold_sim::glam::{DQuat, DVec3};

use crate::bodies::random_turn;

/// The share of a blend that one frame takes.
const SHARE: f64 = 0.125;

/// A rotation that goes on turning by a fixed step on each frame.
struct Spinner(DQuat, DQuat);

impl Spinner {
    fn new(rng: &mut fastrand::Rng) -> Self {
        Self(random_turn(rng, 3.0), random_turn(rng, 0.05))
    }

    fn advance(&mut self) -> Value {
        self.0 = (self.0 * self.1).normalize();
        Value::Rotation(self.0)
    }

    fn speed(&self) -> f64 {
        self.1.angle_between(DQuat::IDENTITY)
    }
}

#[test]
fn no_change_turns_faster_than_the_clips_and_the_blends_own_share() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let (mut pose, mut clip, mut fade) = (Spinner::new(&mut rng), Spinner::new(&mut rng), Fade::default());
        let (mut shown, mut gap, mut playing) = (pose.0, 0.0, false);
        for _ in 0..100 {
            match rng.u8(..16) {
                0 => {
                    clip = Spinner::new(&mut rng);
                    (gap, playing) = (shown.angle_between(clip.0), true);
                    fade.enter();
                }
                1 if playing => {
                    (gap, playing) = (shown.angle_between(pose.0), false);
                    fade.leave();
                }
                _ => {}
            }
            let Value::Rotation(next) = fade.advance(SHARE, pose.advance(), clip.advance()) else { unreachable!() };
            // The two go on drifting apart during the blend, by at most their speeds.
            let speeds = pose.speed() + clip.speed();
            assert!(next.angle_between(shown) <= gap * SHARE + 2.0 * speeds + 1e-6);
            shown = next;
        }
    }
}

#[test]
fn it_reaches_the_clip_and_comes_back() {
    let [pose, clip, half] = [0.0, 1.0, 0.5].map(|x| Value::Vector(DVec3::X * x));
    let mut fade = Fade::default();
    fade.enter();
    assert_eq!([(); 3].map(|_| fade.advance(0.5, pose, clip)), [half, clip, clip]);
    fade.leave();
    assert_eq!([(); 2].map(|_| fade.advance(0.5, pose, clip)), [half, pose]);
    assert!(fade.is_over());
}
