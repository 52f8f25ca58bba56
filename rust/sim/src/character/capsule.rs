//! A character's capsule, and changes to its size.

use super::Character;
use crate::crowd::Crowd;
use crate::level::{Filter, Level};
use crate::mover::{CapsuleShape, Growth, Obstacles};
use crate::{BadValue, CapsuleSettings, Limited};

/// The least radius that [`CapsuleSettings`] allows, in metres. A stored size is held to it too.
const MIN_RADIUS: f64 = 0.01;

impl Character {
    #[inline]
    pub fn capsule(&self) -> &CapsuleSettings {
        &self.capsule
    }

    /// Takes `capsule`, with any bad number clamped or left as it was. It shrinks at once. It grows in the steps that
    /// follow, as far as there is room, unless it has never been stepped.
    pub fn set_capsule(&mut self, mut capsule: CapsuleSettings) -> Result<(), BadValue> {
        let checked = capsule.limit(&self.capsule);
        if capsule != self.capsule {
            let changes_plane = capsule.plane != self.capsule.plane;
            let is_new = self.state.mover.is_just_placed() && self.nearby.is_unused();
            let held = if is_new { self.state.mover.cramped } else { Some([self.shape.radius, self.shape.height]) };
            (self.capsule, self.shape) = (capsule, CapsuleShape::new(&capsule));
            self.hold_to(held);
            self.nearby.forget();
            if changes_plane {
                self.change_plane();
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
    #[inline]
    pub(super) fn fit_shape(&mut self) {
        if self.state.mover.cramped.is_some() || [self.shape.radius, self.shape.height] != self.full_size() {
            self.hold_to(self.state.mover.cramped);
        }
    }

    /// The radius and height that it grows to.
    #[inline]
    pub(super) fn full_size(&self) -> [f64; 2] {
        [self.capsule.radius, self.capsule.height.max(self.capsule.radius * 2.0)]
    }

    /// Takes its full size, or `size` where that is less.
    fn hold_to(&mut self, size: Option<[f64; 2]>) {
        let [radius, height] = self.full_size();
        let [held_radius, held_height] = size.unwrap_or([radius, height]);
        let radius = radius.min(held_radius.min(held_height * 0.5).max(MIN_RADIUS));
        self.shape = self.shape.resized(radius, height.min(held_height));
        self.note_size();
    }

    fn note_size(&mut self) {
        self.state.mover.cramped = Some([self.shape.radius, self.shape.height]).filter(|&it| it != self.full_size());
    }

    /// Grows as far as there is room, before each move. `seconds` is the length of the step under way.
    #[inline]
    pub(super) fn grow(&mut self, level: &Level, crowd: Option<(&Crowd, usize)>, seconds: Option<f64>) {
        let mut size = self.full_size();
        if let Some(limit) = self.state.moves.limits.height {
            size[1] = size[1].min(limit.max(size[0] * 2.0));
            if size[1] < self.shape.height {
                self.hold_to(Some([self.shape.radius, size[1]]));
                self.nearby.recheck();
            }
        }
        if self.state.mover.cramped.is_some_and(|held| held != size) {
            // The feet have not been carried yet, so bodies count where the last step left them.
            let filter = Filter { mask: self.capsule.mask, exceptions: &self.exceptions };
            let obstacles = Obstacles { level: level.view(&self.state.up.frame), filter, crowd, seconds: None };
            let growth =
                Growth { obstacles, shape: &mut self.shape, nearby: &mut self.nearby, state: &mut self.state.mover };
            growth.toward(size, seconds.unwrap_or(0.0));
            self.note_size();
        }
    }
}
