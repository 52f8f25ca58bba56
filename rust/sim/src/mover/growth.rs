//! Grows the capsule as far as there is room.

use glam::DVec3;

use super::contact::{Meets, Probe};
use super::fly::sideways_gain;
use super::planes::Planes;
use super::tolerances::{HEIGHT_SLACK, MAX_GROWTH, MAX_GROWTH_PUSH, RECOVERY_SPEED};
use super::{CapsuleShape, Mover, MoverState, Nearby, Obstacles};

/// One step's try at growing.
pub(crate) struct Growth<'a> {
    pub obstacles: Obstacles<'a>,
    pub shape: &'a mut CapsuleShape,
    pub nearby: &'a mut Nearby,
    pub state: &'a mut MoverState,
}

impl Growth<'_> {
    /// Grows toward `radius` and `height`. Growing taller never moves the feet; growing wider eases them off walls.
    pub fn toward(mut self, [radius, height]: [f64; 2], seconds: f64) {
        let (from, before) = (self.state.feet, *self.shape);
        self.extend(before.height, height, |height| (before.resized(before.radius, height), from, 0.0));
        let height = self.shape.height;
        self.extend(before.radius, radius, |radius| {
            let push = ((radius - before.radius) * MAX_GROWTH_PUSH).min(RECOVERY_SPEED * seconds);
            (before.resized(radius, height), from, push)
        });
        self.nearby.recheck();
    }

    /// Takes one measure from `size` toward `wanted`. `trial` gives the shape for a measure, and from where and how far
    /// the feet may be pushed to fit it.
    fn extend(&mut self, mut size: f64, wanted: f64, trial: impl Fn(f64) -> (CapsuleShape, DVec3, f64)) {
        // Stopping short of what it touches leaves it free to walk on under a ceiling that is not quite even.
        let try_size = |growth: &mut Self, size: f64| {
            let (shape, from, push) = trial(if size < wanted { size + HEIGHT_SLACK } else { size });
            growth.fit(&shape, from, push).inspect(|_| *growth.shape = trial(size).0).is_some()
        };
        let mut next = size + HEIGHT_SLACK * 2.0;
        while size < wanted && try_size(self, next.min(wanted)) {
            (size, next) = (next, next * MAX_GROWTH);
        }
        next = next.min(wanted);
        while next - size > HEIGHT_SLACK * 2.5 {
            let middle = size.midpoint(next);
            *(if try_size(self, middle) { &mut size } else { &mut next }) = middle;
        }
    }

    /// Moves the feet to where `shape` fits, within `push` of `from`.
    fn fit(&mut self, shape: &CapsuleShape, from: DVec3, push: f64) -> Option<()> {
        let mut mover = Mover::new(self.obstacles, shape, self.nearby, self.state, DVec3::ZERO);
        let (feet, probe) = (mover.state.feet, Probe::now(Meets::Pushers));
        if push == 0.0 {
            return mover.deepest(feet, probe).is_none().then_some(());
        }
        let fitted = mover.push_out(feet, probe, &mut Planes::default(), sideways_gain)?;
        (fitted.distance(from) <= push && mover.is_open_way(feet, fitted)).then(|| mover.set_feet(fitted))
    }
}
