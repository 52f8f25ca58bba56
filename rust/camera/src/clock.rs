//! The time that has passed for a target as it is drawn.

use glam::DVec3;

/// Without physics interpolation a body is drawn moving in ticks. A camera that eased between them would slide
/// against it, so following keeps the body's time, unless the body turns out to be moved on every frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct TargetClock {
    position: DVec3,
    moves_between_ticks: u8,
}

impl TargetClock {
    /// The target's share of a frame of `frame_dt`, in which ticks worth `ticked` seconds ran.
    pub fn advance(&mut self, position: DVec3, frame_dt: f64, ticked: f64) -> f64 {
        if ticked == 0.0 {
            let moved = position != self.position;
            self.moves_between_ticks = if moved { self.moves_between_ticks.saturating_add(1) } else { 0 };
        }
        self.position = position;
        // One such move is a script placing it.
        if self.moves_between_ticks > 1 { frame_dt } else { ticked }
    }
}
