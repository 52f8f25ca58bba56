//! When the automatic step runs: last in each physics tick, after `_physics_process`, deferred calls and tweens.

use std::cell::Cell;
use std::rc::Weak;

use godot::classes::Engine;
use godot::classes::tween::{TweenPauseMode, TweenProcessMode};
use godot::prelude::*;

use super::Simulation;

/// Godot has no hook at that point. But deferred calls run after every `_physics_process`, and tweens run after those
/// in the order that they were made: so a deferred call makes a tween that steps.
pub(super) struct Clock {
    tree: Gd<SceneTree>,
    engine: Gd<Engine>,
    connections: [(&'static str, Callable); 2],
    /// The length of the frames since the last step.
    frame_seconds: Cell<f64>,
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
        let tick = calling("foothold_tick", simulation, Simulation::tick);
        let schedule = calling("foothold_schedule", simulation, move |simulation| {
            // A tween never runs while time stands still.
            if simulation.clock.engine.get_time_scale() > 0.0
                && let Some(mut tween) = simulation.clock.tree.clone().create_tween()
            {
                tween.set_process_mode(TweenProcessMode::PHYSICS);
                tween.set_pause_mode(TweenPauseMode::PROCESS);
                tween.tween_callback(&tick);
            }
        });
        let on_physics_frame = calling("foothold_physics_frame", simulation, move |simulation| {
            simulation.mirror.borrow_mut().start_tick();
            simulation.read_server_bodies();
            schedule.call_deferred(&[]);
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
        Self { tree, engine: Engine::singleton(), connections, frame_seconds: Cell::new(0.0) }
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
        1.0 / f64::from(self.engine.get_physics_ticks_per_second())
    }

    /// The length of an automatic step.
    pub fn scaled_seconds(&self) -> f64 {
        self.tick_seconds() * self.engine.get_time_scale()
    }

    pub fn physics_frame(&self) -> u64 {
        self.engine.get_physics_frames()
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
