//! Jumps in mid-air. Landing gives them back.

use super::{Step, jump};
use crate::Event;

pub(super) fn attempt(step: &mut Step) -> bool {
    let Some(left) = step.movement.air_jumps.saturating_sub(step.state.jump.air_jumps_used).checked_sub(1) else {
        return false;
    };
    step.state.jump.air_jumps_used += 1;
    jump::launch_in_air(step);
    step.state.jump.from_air = true;
    step.events.push(Event::AirJumped { left });
    true
}
