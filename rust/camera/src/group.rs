//! Pulling back to keep several targets in the frame.

use glam::{DVec3, Vec3Swizzles};

use super::damper::remainder;
use super::{Lens, View};

/// Seconds in which the view closes in again, or takes up a change of group.
const SETTLE_SECONDS: f64 = 0.35;

/// The least distance at which `view` shows each of `points` with `margin` metres round it.
///
/// An orthographic frame is taken to grow with the distance, as a perspective one does.
pub(crate) fn distance_to_show(view: &View, lens: &Lens, margin: f64, points: impl Iterator<Item = DVec3>) -> f64 {
    let (to_camera, half) = (view.rotation().inverse(), lens.window.max.min(-lens.window.min));
    let needs = points.map(|point| {
        let point = to_camera * (point - view.aim);
        let across = ((point.xy().abs() + margin) / half).max_element();
        if lens.orthographic { (across * view.distance).max(point.z + margin) } else { point.z + across }
    });
    needs.fold(view.distance, f64::max)
}

/// Eases the aim and the distance when the group changes, and the distance when the group draws together.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GroupEasing {
    aim: DVec3,
    aim_gap: DVec3,
    /// Metres of pull-back that were needed, and those shown beyond that.
    extra: f64,
    extra_gap: f64,
}

impl GroupEasing {
    pub fn aim(&mut self, goal: DVec3, regrouped: bool, dt: f64) -> DVec3 {
        self.aim_gap = if regrouped { self.aim - goal } else { self.aim_gap } * remainder(SETTLE_SECONDS, dt);
        self.aim = goal + self.aim_gap;
        self.aim
    }

    /// Pulls back at once, so that nobody leaves the frame, unless it `eases`, as for a newcomer.
    pub fn extra_distance(&mut self, needed: f64, eases: bool, dt: f64) -> f64 {
        let gap = self.extra_gap + std::mem::replace(&mut self.extra, needed) - needed;
        let gap = if eases { gap } else { gap.max(self.extra_gap.min(0.0)) };
        self.extra_gap = gap * remainder(SETTLE_SECONDS, dt);
        needed + self.extra_gap
    }
}
