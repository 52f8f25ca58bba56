//! Getting up onto an edge: straight up, then over.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{drive, face, floor_between};
use crate::MoveContext;

/// How far over the floor it passes, in metres.
const CLEARANCE: f64 = 4e-3;
/// How far past the edge it ends, in radii.
const INSET: f64 = 0.5;

/// What is left of the way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Mantle {
    rise: f64,
    over: f64,
    inward: DVec3,
    /// In m/s.
    pub speed: f64,
}

impl Mantle {
    /// The way onto the floor behind `edge`, if there is room all along it. `speed` is given its length.
    pub fn onto(character: &MoveContext, edge: DVec3, inward: DVec3, speed: impl Fn(f64) -> f64) -> Option<Self> {
        let (feet, radius) = (character.state().position(), character.current_radius());
        let over = (edge - feet).dot(inward) + radius * INSET;
        let floor = floor_between(character, feet + inward * over, edge.y + radius, edge.y - radius);
        // On a slope the capsule rests above the point under it.
        let top = floor.map_or(edge.y, |it| it.point.y + radius * (1.0 / it.normal.y - 1.0)).max(edge.y);
        let rise = (top + CLEARANCE - feet.y).max(0.0);
        let fits =
            |share: f64| character.fits(feet + DVec3::Y * rise + inward * over * share, character.current_height());
        let is_clear = [0.0, 0.5, 1.0].into_iter().all(fits) && character.cast_motion(DVec3::Y * rise).is_none();
        is_clear.then(|| Self { rise, over, inward, speed: speed(rise + over) })
    }

    /// Takes one step, and returns whether there is more to come. Whatever blocks it ends it.
    pub fn advance(&mut self, character: &mut MoveContext) -> bool {
        let seconds = character.seconds();
        let rise = self.rise.min(self.speed * seconds);
        let over = self.over.min(self.speed * seconds - rise);
        (self.rise, self.over) = (self.rise - rise, self.over - over);
        face(character, self.inward);
        // Together they would cut the corner.
        let risen = if rise > 0.0 { drive(character, DVec3::Y * rise / seconds, false).y } else { 0.0 };
        let crossed = if over > 0.0 { drive(character, self.inward * over / seconds, false).length() } else { 0.0 };
        let goes_on = self.over > 0.0 && risen + crossed > (rise + over) * 0.5;
        if !goes_on {
            drive(character, DVec3::NEG_Y * CLEARANCE * 2.0 / seconds, false);
        }
        goes_on
    }
}
