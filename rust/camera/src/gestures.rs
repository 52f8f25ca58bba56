//! Fingers on the screen, as drags and pinches.

use glam::DVec2;

use super::Look;

/// The zoom of one notch of a wheel: about 10%.
const WHEEL_NOTCH: f64 = 0.1;
/// Fingers closer than this many pixels give no usable ratio.
const MIN_PINCH: f64 = 8.0;

/// Collects pointer events between frames. It knows only the fingers that it was told went down.
#[derive(Clone, Debug, Default)]
pub struct Gestures {
    fingers: Vec<(i32, DVec2)>,
    look: Look,
}

impl Gestures {
    pub fn touch(&mut self, finger: i32, position: DVec2) {
        self.lift(finger);
        self.fingers.push((finger, position));
    }

    pub fn lift(&mut self, finger: i32) {
        self.fingers.retain(|&(other, _)| other != finger);
    }

    pub fn position(&self, finger: i32) -> Option<DVec2> {
        self.fingers.iter().find(|&&(other, _)| other == finger).map(|&(_, position)| position)
    }

    /// One finger turns the view; the first two of several pinch.
    ///
    /// `to` is in the viewport, whose scale changes with the window. `on_screen` is the same move on the screen.
    pub fn slide(&mut self, finger: i32, to: DVec2, on_screen: DVec2) {
        let Some(index) = self.fingers.iter().position(|&(other, _)| other == finger) else { return };
        let from = std::mem::replace(&mut self.fingers[index].1, to);
        if self.fingers.len() == 1 {
            self.drag(on_screen);
        } else if index < 2 {
            let other = self.fingers[1 - index].1;
            self.magnify(to.distance(other).max(MIN_PINCH) / from.distance(other).max(MIN_PINCH));
        }
    }

    pub fn drag(&mut self, pixels: DVec2) {
        if pixels.is_finite() {
            self.look.drag += pixels;
        }
    }

    /// Positive notches move away.
    pub fn scroll(&mut self, notches: f64) {
        if notches.is_finite() {
            self.look.zoom += notches * WHEEL_NOTCH;
        }
    }

    pub fn magnify(&mut self, factor: f64) {
        self.scroll(-libm::log(factor) / WHEEL_NOTCH);
    }

    /// All that happened since the last call.
    pub fn take(&mut self) -> Look {
        Look { gripped: !self.fingers.is_empty(), ..std::mem::take(&mut self.look) }
    }
}
