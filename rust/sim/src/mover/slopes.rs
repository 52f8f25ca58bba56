//! What slopes do to a velocity: the climb up a walkable one, and the slide down a steeper one.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::contact::Probe;
use super::planes::{Bound, Planes, nearest_admitted};
use super::tolerances::{SLIDE_REACH, SLOPE_PROBE};
use super::{Mover, at_height, gradient};
use crate::level::MIN_UPWARD;

/// The surfaces that a fall is sliding down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slide {
    /// The horizontal direction of the steepest way down.
    pub downhill: DVec2,
    /// Those of the last two that it met. A third would be a pit, where the slide ends.
    normals: [DVec3; 2],
}

impl Slide {
    /// `velocity` without what goes into the surfaces.
    pub fn along(&self, velocity: DVec3) -> DVec3 {
        along(velocity, self.normals)
    }
}

fn along(way: DVec3, normals: [DVec3; 2]) -> DVec3 {
    nearest_admitted(way, &normals.map(|normal| Bound { normal, offset: 0.0 })).unwrap_or(DVec3::ZERO)
}

impl Mover<'_> {
    /// The slide that a fall which met `planes` is on. Glancing off an edge, or off something that moves, is none.
    pub(super) fn slide_on(&self, planes: &Planes) -> Option<Slide> {
        planes.contacts.iter().find(|contact| contact.is_fixed_face && contact.normal.y > MIN_UPWARD)?;
        let mut met = planes.contacts.iter().rev().filter_map(|it| self.shape.flatten(it.normal).try_normalize());
        let last = met.next()?;
        let normals = [last, met.next().unwrap_or(last)];
        let down = along(DVec3::NEG_Y, normals);
        let is_steep = -down.y > down.xz().length() * self.shape.slope_tangent;
        Some(Slide { downhill: down.xz().try_normalize().filter(|_| is_steep)?, normals })
    }

    /// How fast walking at `velocity` gains height, on a slope that goes on ahead. A pebble or a bevel gives none.
    pub fn climb_rate(&self, velocity: DVec2) -> f64 {
        let Some(ground) = self.state.ground.filter(|ground| ground.gradient().dot(velocity) > 0.0) else { return 0.0 };
        let ahead = ground.point.xz() + velocity.normalize() * self.shape.radius.min(SLOPE_PROBE);
        let (expected, slack) =
            (at_height(ahead, ground.height_at(ahead)), DVec3::Y * ahead.distance(ground.point.xz()) * 0.5);
        let hit = self.obstacles.level.cast(expected + slack, expected - slack, 0.0, self.obstacles.filter, |_| true);
        let next =
            hit.filter(|hit| self.shape.is_walkable(hit.normal)).map_or(0.0, |hit| gradient(hit.normal).dot(velocity));
        next.min(ground.gradient().dot(velocity))
    }

    /// Whether a fixed face that is too steep to stand on is just under the capsule.
    pub fn is_on_steep_face(&mut self) -> bool {
        let from = self.state.feet;
        let contact = self.deepest(from - DVec3::Y * self.shape.scaled(SLIDE_REACH), Probe::Sinking { from });
        contact.is_some_and(|it| it.is_fixed_face && it.normal.y > MIN_UPWARD && !self.shape.is_walkable(it.normal))
    }
}
