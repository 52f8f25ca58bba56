//! When the automatic step runs: last in each physics tick, after `_physics_process`, deferred calls and tweens.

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
    on_physics_frame: Callable,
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
        let on_physics_frame = calling("foothold_physics_frame", simulation, move |_| schedule.call_deferred(&[]));
        tree.connect("physics_frame", &on_physics_frame);
        Self { tree, engine: Engine::singleton(), on_physics_frame }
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
        if self.tree.is_instance_valid() && self.tree.is_connected("physics_frame", &self.on_physics_frame) {
            self.tree.disconnect("physics_frame", &self.on_physics_frame);
        }
    }
}
