//! Telling the level how long the moves took of bodies that move by frames, not by ticks.

use foothold_collision::Level;

use crate::registry::{BodyRegistry, Context};
use crate::{Origin, Transform};

/// When a body's moves are made. It is found out again each time that the body starts to move.
#[derive(Default)]
pub enum MoveTimer {
    #[default]
    Unknown,
    /// Not known yet, and this is where it was as the tick began.
    Sampled(Transform),
    /// As a script's `_physics_process` makes them. Their length is never guessed at, so they replay exactly.
    InTicks,
    BetweenTicks,
}

impl BodyRegistry {
    /// Notes where moving bodies are before the game's scripts have had their tick.
    pub fn sample_moves(&mut self, cx: &mut Context) {
        for &key in &self.moving {
            let body = &mut self.bodies[key];
            if let Some(timer @ (MoveTimer::Unknown | MoveTimer::Sampled(_))) = &mut body.timer
                && body.loaded
                && matches!(body.handle.origin, Origin::Node | Origin::Generated)
                && !body.status.kind.is_rigid()
                && let Some(placement) = cx.scene.placement(body.handle.slot)
            {
                *timer = MoveTimer::Sampled(placement.transform);
            }
        }
    }

    /// Call after the sync for a step of `seconds`, which comes `frame_seconds` of frames after the last.
    pub fn time_moves(&mut self, level: &mut Level, seconds: f64, frame_seconds: f64) {
        let step = self.step - 1;
        for &key in &self.moving {
            let body = &mut self.bodies[key];
            if let Some(MoveTimer::Sampled(early)) = body.timer.as_ref().filter(|_| body.moved_step == step) {
                let is_early = *early == body.placement.transform;
                body.timer = Some(if is_early { MoveTimer::BetweenTicks } else { MoveTimer::InTicks });
            }
            if matches!(body.timer, Some(MoveTimer::BetweenTicks)) {
                let from = body.start_pose(step);
                let timing = body.timing.get_or_insert_default();
                level.set_move_seconds(body.handle.id, timing.seconds_of(&from, &body.pose, seconds, frame_seconds));
            }
        }
    }
}
