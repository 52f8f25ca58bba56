//! Corner correction: a head that clips a ceiling's edge slides round it, and feet that just miss a ledge get onto it.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Step;
use crate::Event;
use crate::mover::at_height;

/// How many distances are tried in each direction.
const TRIES: u32 = 8;
/// The first two lie in the side plane.
const WAYS: [DVec2; 8] = [
    DVec2::X,
    DVec2::NEG_X,
    DVec2::Y,
    DVec2::NEG_Y,
    DVec2::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    DVec2::new(FRAC_1_SQRT_2, -FRAC_1_SQRT_2),
    DVec2::new(-FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    DVec2::new(-FRAC_1_SQRT_2, -FRAC_1_SQRT_2),
];

/// Follows a move through the air from `from` that was meant to go by `way`.
#[inline]
pub(super) fn correct(step: &mut Step, from: DVec3, way: DVec3) {
    let reach = step.movement.corner_correction;
    if reach == 0.0 || step.is_on_floor() {
        return;
    }
    let before = step.mover.state.feet;
    let corrected = if step.mover.contacts.ceiling.is_some() {
        round_ceiling(step, reach, from.y + way.y - before.y)
    } else {
        // While it rises it may get there by itself.
        way.y <= 0.0 && !step.mover.contacts.walls.is_empty() && step.mover.vault(way.xz(), reach)
    };
    if corrected {
        step.events.push(Event::CornerCorrected { offset: step.mover.state.feet - before });
    }
}

fn round_ceiling(step: &mut Step, reach: f64, rise_left: f64) -> bool {
    let ways = &WAYS[..if step.mover.shape.side_locked { 2 } else { WAYS.len() }];
    // A radius up is where the widest part of the head passes the edge.
    let headroom = step.mover.shape.radius;
    let mut offsets =
        (1..=TRIES).flat_map(|n| ways.iter().map(move |way| way * (reach * f64::from(n) / f64::from(TRIES))));
    let mover = &mut step.mover;
    let Some(offset) = offsets.find(|&offset| [0.0, headroom].iter().all(|&up| mover.has_room(at_height(offset, up))))
    else {
        return false;
    };
    let from = mover.state.feet;
    mover.contacts.ceiling = None;
    mover.fly(at_height(offset, 0.0));
    mover.fly(DVec3::Y * rise_left);
    if mover.contacts.ceiling.is_some() && mover.state.ground.is_none() {
        // The way round did not work after all, so it is not shifted.
        mover.state.feet = from;
    }
    mover.contacts.ceiling.is_none()
}
