//! Telling the level how long the moves of bodies that move by frames took.

use foothold_sim::level::{Level, MotionTiming};
use godot::prelude::*;

use super::Mirror;
use super::solid::same_transform;

/// When a solid's moves are made. It is found out again each time that it starts to move.
#[derive(Default)]
pub enum Timing {
    #[default]
    Unknown,
    /// Not known yet, and this is where it was as the tick began.
    Sampled(Transform3D),
    /// As a script's `_physics_process` makes them. Their length is never guessed at, so they replay exactly.
    InTicks,
    BetweenTicks,
}

/// What is known of one solid's moves.
#[derive(Default)]
pub struct Moves {
    pub timing: Timing,
    /// Made when it is first needed, and kept through the solid's rests.
    tempo: Option<Box<MotionTiming>>,
}

impl Mirror {
    /// Call as each physics tick begins, before the game's scripts.
    pub fn start_tick(&mut self) {
        for &key in &self.census.awake {
            let solid = &mut self.census.solids[key];
            // The news has not been taken, so the node may have left.
            if matches!(solid.moves.timing, Timing::Unknown | Timing::Sampled(_))
                && solid.loaded
                && !(solid.pinned || solid.status.kind.is_rigid())
                && let Some(node) = solid.source.carrier().and_then(|_| solid.source.node())
                && node.is_inside_tree()
            {
                solid.moves.timing = Timing::Sampled(node.get_global_transform());
            }
        }
    }

    /// Call after a sync for a step of `seconds`, which comes `frame_seconds` of frames after the last.
    pub fn time_moves(&mut self, level: &mut Level, seconds: f64, frame_seconds: f64) {
        for &key in &self.census.awake {
            let solid = &mut self.census.solids[key];
            let has_moved = solid.moved == self.census.tick - 1;
            if let (Timing::Sampled(early), true) = (&solid.moves.timing, has_moved) {
                let is_early = same_transform(early, &solid.transform);
                solid.moves.timing = if is_early { Timing::BetweenTicks } else { Timing::InTicks };
            }
            if matches!(solid.moves.timing, Timing::BetweenTicks) {
                let from = if has_moved { solid.earlier_pose } else { solid.pose };
                let tempo = solid.moves.tempo.get_or_insert_default();
                let took = tempo.seconds_of(&from, &solid.pose, seconds, frame_seconds);
                level.set_move_seconds(solid.id(), took);
            }
        }
    }
}
