//! A character's capsule, and changes to its size.

use super::Character;
use crate::mover::CapsuleShape;
use crate::{BadValue, CapsuleSettings, Limited, Plane};

impl Character {
    #[inline]
    pub fn capsule(&self) -> &CapsuleSettings {
        &self.capsule
    }

    /// Takes `capsule`, with any bad number clamped or left as it was.
    pub fn set_capsule(&mut self, mut capsule: CapsuleSettings) -> Result<(), BadValue> {
        let checked = capsule.limit(&self.capsule);
        if capsule != self.capsule {
            let locks = capsule.plane == Plane::Side && self.capsule.plane != Plane::Side;
            (self.capsule, self.shape) = (capsule, CapsuleShape::new(&capsule));
            self.nearby.forget();
            if locks {
                self.state.moves.lock_to_side();
            }
        }
        checked
    }

    /// The radius that it has now, in metres.
    #[inline]
    pub fn current_radius(&self) -> f64 {
        self.shape.radius
    }

    /// The height that it has now, in metres.
    #[inline]
    pub fn current_height(&self) -> f64 {
        self.shape.height
    }

    /// Makes the mover's shape agree with a restored state.
    pub(super) fn fit_shape(&mut self) {}

    /// Grows as far as there is room. It is called before each move.
    #[inline]
    pub(super) fn grow(
        &mut self,
        _level: &crate::level::Level,
        _crowd: Option<(&crate::crowd::Crowd, usize)>,
        _step_seconds: Option<f64>,
    ) {
    }
}
