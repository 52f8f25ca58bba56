//! When the automatic step runs: last in each physics tick, after `_physics_process`, deferred calls and tweens.

use std::cell::Cell;
use std::rc::Weak;

use godot::classes::tween::{TweenPauseMode, TweenProcessMode};
use godot::prelude::*;

use super::Simulation;
use crate::bindings::physics_calls::EngineClock;

/// Godot has no hook at that point. But physics timers run after `_physics_process` and deferred calls, and tweens run
/// next, in the order that they were made: so a timer makes a tween that steps. A tween does not run if the game kills
/// it or time stands still, so the timer defers a call too. That comes only after Godot has sent the tick's moves to
/// the physics server, so areas under a character would trail it by a tick if every step were made there.
pub(super) struct Clock {
    tree: Gd<SceneTree>,
    engine: EngineClock,
    connections: [(&'static str, Callable); 2],
    /// The length of the frames since the last step.
    frame_seconds: Cell<f64>,
    /// The tick under way has yet to end.
    is_due: Cell<bool>,
}

fn calling(name: &'static str, simulation: &Weak<Simulation>, mut call: impl FnMut(&Simulation) + 'static) -> Callable {
    let simulation = simulation.clone();
    Callable::from_fn(name, move |_| {
        if let Some(simulation) = Weak::upgrade(&simulation) {
            call(&simulation);
        }
    })
}

impl Clock {
    pub fn start(mut tree: Gd<SceneTree>, simulation: &Weak<Simulation>) -> Self {
        let end_tick = calling("foothold_tick", simulation, |simulation| {
            if simulation.clock.is_due.replace(false) {
                simulation.end_tick();
            }
        });
        let on_timer = calling("foothold_timer", simulation, move |simulation| {
            end_tick.call_deferred(&[]);
            if simulation.clock.engine.time_scale() > 0.0
                && let Some(mut tween) = simulation.clock.tree.clone().create_tween()
            {
                tween.set_process_mode(TweenProcessMode::PHYSICS);
                tween.set_pause_mode(TweenPauseMode::PROCESS);
                tween.tween_callback(&end_tick);
            }
        });
        let timeout = StringName::from("timeout");
        let on_physics_frame = calling("foothold_physics_frame", simulation, move |simulation| {
            simulation.clock.is_due.set(true);
            simulation.begin_tick();
            if let Some(mut timer) = simulation.clock.tree.clone().create_timer_ex(0.0).process_in_physics(true).done()
            {
                timer.connect(&timeout, &on_timer);
            }
        });
        let root = tree.get_root();
        let on_frame = calling("foothold_frame", simulation, move |simulation| {
            let delta = root.as_ref().map_or(0.0, |root| root.get_process_delta_time());
            simulation.clock.frame_seconds.update(|seconds| seconds + delta);
        });
        let connections = [("physics_frame", on_physics_frame), ("process_frame", on_frame)];
        for (signal, handler) in &connections {
            tree.connect(*signal, handler);
        }
        Self { tree, engine: EngineClock::new(), connections, frame_seconds: Cell::new(0.0), is_due: Cell::new(false) }
    }

    /// The length of the frames since the last call.
    pub fn take_frame_seconds(&self) -> f64 {
        self.frame_seconds.take()
    }

    pub fn is_paused(&self) -> bool {
        self.tree.is_paused()
    }

    /// The length of a step by hand.
    pub fn tick_seconds(&self) -> f64 {
        1.0 / self.engine.ticks_per_second()
    }

    /// The length of an automatic step.
    pub fn scaled_seconds(&self) -> f64 {
        self.tick_seconds() * self.engine.time_scale()
    }

    pub fn physics_frame(&self) -> u64 {
        self.engine.physics_frame()
    }
}

impl Drop for Clock {
    fn drop(&mut self) {
        for (signal, handler) in &self.connections {
            if self.tree.is_instance_valid() && self.tree.is_connected(*signal, handler) {
                self.tree.disconnect(*signal, handler);
            }
        }
    }
}
