//! `ReplayGhost`: shows a recorded character beside the live game.

use std::rc::Rc;

use foothold_net::replay::Footprint;
use foothold_sim::{Character, Pose};
use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::NEEDS_TREE;
use super::resource::PlatformerReplay;
use crate::bindings::checked;
use crate::bindings::convert::ToEngine;
use crate::bindings::node_class::node_class;
use crate::bindings::threads::MainThread;
use crate::nodes::character::PlatformerCharacter;
use crate::nodes::stand_in;
use crate::runtime::{Simulation, StepObserver};

node_class! {
    /// Follows the trail of a replay's character while the game goes on, and touches nothing.
    ///
    /// Put a model under it, or a whole player scene: a [PlatformerCharacter] that is its child is not simulated, and
    /// takes the recorded poses, so its [PlatformerAnimator] plays. It keeps the world's time, so it pauses and rewinds
    /// with the world. It hides itself while it has no replay.
    ReplayGhost: Node3D {
        chosen: Option<Gd<PlatformerReplay>>,
        #[init(val = true)]
        starts_itself: bool,
        playback: MainThread<Rc<GhostPlayback>>,
        /// The world's time at the replay's start, while it plays.
        began: Option<f64>,
        shown: Option<(u32, Footprint)>,
        #[init(val = Pose::Idle.name().into())]
        pose_name: String,
        /// The recorded character's velocity, in m/s.
        #[var(get, no_set)]
        velocity: PhantomVar<Vector3>,
        /// The tick of the replay that it shows.
        #[var(get, no_set)]
        tick: PhantomVar<i64>,
    }
    properties {
        /// The run to show. Empty hides the ghost.
        #[export]
        replay: Option<Gd<PlatformerReplay>> = chosen, then reset;
        /// On, it plays once it is ready and whenever it is given a replay. Off, it waits for [method play].
        #[export]
        autoplay: bool = starts_itself;
    }
    api {
        /// [method get_pose] has changed.
        #[signal]
        fn pose_changed(pose: StringName);
        /// It has reached the end of the trail, where it stays.
        #[signal]
        fn finished();

        /// Plays from the start.
        #[func]
        fn play(&mut self) {
            if checked::report::<Self, _>(self.playback.as_ref().ok_or(NEEDS_TREE)).is_some() {
                self.began = Some(0.0);
                self.seek(0);
            }
        }

        /// Stays where it is.
        #[func]
        fn stop(&mut self) {
            self.began = None;
        }

        /// Goes to `tick` of the replay at once. If it is playing it plays on from there.
        #[func]
        fn seek(&mut self, tick: i64) {
            let Some((now, replay)) = self.now().zip(self.recorded()) else { return self.stop() };
            let seconds = replay.seconds_at(tick.clamp(0, replay.ticks().into()) as u32);
            self.began = self.began.map(|_| now - seconds);
            self.show(seconds, true);
        }

        /// Whether it is following the trail.
        #[func]
        fn is_playing(&self) -> bool {
            self.began.is_some()
        }

        /// The recorded character's pose, as [method PlatformerCharacter.get_pose] names it.
        #[func]
        fn get_pose(&self) -> StringName {
            self.pose_name.as_str().into()
        }

        #[func]
        fn get_velocity(&self) -> Vector3 {
            self.shown.map_or(Vector3::ZERO, |(_, print)| print.velocity().to_engine())
        }

        #[func]
        fn get_tick(&self) -> i64 {
            self.shown.map_or(0, |(tick, _)| tick.into())
        }
    }
}

struct GhostPlayback {
    ghost: Gd<ReplayGhost>,
    simulation: Rc<Simulation>,
}

impl StepObserver for GhostPlayback {
    fn after_step(&self, simulation: &Simulation) {
        let Some(began) = self.ghost.bind().began else { return };
        let (mut ghost, seconds) = (self.ghost.clone(), simulation.world().seconds() - began);
        if ghost.bind_mut().show(seconds, false) {
            ghost.bind_mut().stop();
            ghost.signals().finished().emit();
        }
    }
}

#[godot_api]
impl INode3D for ReplayGhost {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            _ if Engine::singleton().is_editor_hint() => {}
            Node3DNotification::ENTER_WORLD => {
                let ghost = self.to_gd();
                *self.playback = Simulation::of(&ghost.clone().upcast())
                    .map(|simulation| Rc::new(GhostPlayback { ghost, simulation }));
                self.playback
                    .iter()
                    .for_each(|playback| playback.simulation.observe(Rc::<GhostPlayback>::downgrade(playback)));
            }
            Node3DNotification::EXIT_WORLD => *self.playback = None,
            Node3DNotification::READY => {
                self.disarm();
                self.reset();
            }
            Node3DNotification::CHILD_ORDER_CHANGED => self.disarm(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let warning = "It draws nothing itself. Put a model or a player scene under it.";
        (self.base().get_child_count() == 0).then(|| warning.into()).into_iter().collect()
    }
}

impl ReplayGhost {
    fn now(&self) -> Option<f64> {
        Some(self.playback.as_ref()?.simulation.world().seconds())
    }

    fn recorded(&self) -> Option<std::sync::Arc<foothold_net::replay::Replay>> {
        self.chosen.as_ref()?.bind().recorded().ok().filter(|replay| !replay.trail().is_empty())
    }

    fn bodies(&self) -> Vec<Gd<PlatformerCharacter>> {
        self.base().get_children().iter_shared().filter_map(|child| child.try_cast().ok()).collect()
    }

    fn disarm(&mut self) {
        for mut body in self.bodies() {
            body.set_collision_layer(0);
            stand_in::mute(&body.upcast());
        }
    }

    fn reset(&mut self) {
        if self.playback.is_none() {
            return;
        }
        let has_trail = self.recorded().is_some();
        if self.chosen.is_some() && !has_trail {
            godot_warn!(
                "ReplayGhost: the replay has no trail. Set the ReplayRecorder's character, and record it again"
            );
        }
        self.base_mut().set_visible(has_trail);
        self.began = self.starts_itself.then_some(0.0);
        self.seek(0);
    }

    /// Shows the replay as it was `seconds` in, and returns whether that is its end.
    fn show(&mut self, seconds: f64, cut: bool) -> bool {
        let Some(replay) = self.recorded() else { return true };
        let Some((tick, print)) = replay.footprint_at(seconds) else { return true };
        let (name, last) = (replay.pose_name(&print), self.shown.replace((tick, print)).map_or(0, |(tick, _)| tick));
        let has_new_pose = self.pose_name != name;
        name.clone_into(&mut self.pose_name);
        let cut = cut || tick < last || replay.trail()[last as usize..=tick as usize].iter().skip(1).any(|it| it.cut);
        let (this, bodies) = (self.to_gd(), self.bodies());
        let mut node = self.base_mut();
        let basis = print.rotation().to_engine() * Basis::from_scale(node.get_global_basis().get_scale());
        node.set_global_transform(Transform3D::new(basis, Vector3::from_array(print.feet)));
        if cut {
            node.reset_physics_interpolation();
        }
        let show = |character: &mut Character| character.show_pose(print.pose, name, print.frame(), print.velocity());
        bodies.iter().for_each(|body| body.bind().write(show));
        if has_new_pose {
            let name = StringName::from(name);
            for body in bodies.iter().filter(|body| body.is_instance_valid()) {
                body.signals().pose_changed().emit(&name);
            }
            this.signals().pose_changed().emit(&name);
        }
        tick == replay.ticks()
    }
}
