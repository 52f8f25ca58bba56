//! `ReplayRecorder`: records its world's steps.

use std::cell::{Cell, RefCell};
use std::num::NonZeroU32;
use std::rc::Rc;

use foothold_net::replay::Recorder;
use foothold_sim::CharacterId;
use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::NEEDS_TREE;
use super::resource::PlatformerReplay;
use crate::bindings::checked;
use crate::bindings::files::scene_of;
use crate::bindings::node_class::{Weak, node_class};
use crate::bindings::threads::MainThread;
use crate::nodes::character::PlatformerCharacter;
use crate::nodes::players;
use crate::runtime::{Simulation, StepObserver};

node_class! {
    /// Records every character in its world as a [PlatformerReplay].
    ///
    /// It keeps the first state and the inputs. Whatever else changes the run must happen again in playback, so put a
    /// game's rules in [signal PlatformerWorld.step_started] and [signal PlatformerWorld.step_ended].
    ReplayRecorder: Node {
        subject: Weak<PlatformerCharacter>,
        starts_itself: bool,
        #[init(val = 1)]
        interval: i64,
        recording: MainThread<Rc<Recording>>,
    }
    properties {
        /// The character that a [ReplayGhost] shows. Empty is the one that has a [JumpInput].
        #[export]
        character: Option<Gd<PlatformerCharacter>> = subject;
        /// On, it starts recording when it is ready. Off, it waits for [method start].
        #[export]
        autostart: bool = starts_itself;
        /// The ticks between the hashes that playback checks. At 1 playback names the very tick that differs; raise
        /// it where the state is so large that hashing it costs too much.
        #[export_group(name = "Checking")]
        #[export(range = (1.0, 600.0, 1.0, or_greater, suffix = "ticks"))]
        hash_interval: i64 = interval, then limit_interval;
    }
    api {
        /// Starts recording from the next step, and drops any recording under way.
        #[func]
        fn start(&mut self) {
            let node = self.to_gd().upcast::<Node>();
            let Some(simulation) = checked::report::<Self, _>(Simulation::of_any(&node).ok_or(NEEDS_TREE)) else {
                return;
            };
            let interval = NonZeroU32::new(self.interval as u32).unwrap_or(NonZeroU32::MIN);
            let recorder = RefCell::new(Recorder::new(&simulation.world(), None, interval));
            let (subject, scene, is_over) = (self.subject.clone(), scene_of(&node), Cell::new(false));
            let recording = Rc::new(Recording { simulation, recorder, subject, interval, scene, is_over });
            recording.simulation.observe(Rc::<Recording>::downgrade(&recording));
            *self.recording = Some(recording);
        }

        /// Ends the recording and returns it; null if there is none. Called in [signal PlatformerWorld.step_ended],
        /// it includes that step, as the state then is.
        #[func]
        fn stop(&mut self) -> Option<Gd<PlatformerReplay>> {
            let recording = self.recording.take()?;
            recording.after_step(&recording.simulation);
            recording.is_over.set(true);
            let mut replay = recording.recorder.borrow().clone().finish();
            checked::report::<Self, _>(replay.set_scene(&recording.scene));
            Some(PlatformerReplay::of(replay))
        }

        /// Whether it has started and not stopped.
        #[func]
        fn is_recording(&self) -> bool {
            self.recording.as_ref().is_some_and(|recording| !recording.is_over.get())
        }
    }
}

impl ReplayRecorder {
    fn limit_interval(&mut self) {
        let mut interval = 1.0;
        checked::set_number::<Self>("hash_interval", &mut interval, self.interval as f64, 1.0..=1e6);
        self.interval = interval as i64;
    }
}

#[godot_api]
impl INode for ReplayRecorder {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::READY && self.starts_itself && !Engine::singleton().is_editor_hint() {
            self.start();
        }
    }
}

/// One recording.
struct Recording {
    simulation: Rc<Simulation>,
    recorder: RefCell<Recorder>,
    subject: Weak<PlatformerCharacter>,
    interval: NonZeroU32,
    scene: String,
    is_over: Cell<bool>,
}

impl Recording {
    fn subject_id(&self) -> Option<CharacterId> {
        let first = || self.simulation.character_node(self.simulation.world().characters().next()?.0);
        let subject = self.subject.get().or_else(|| players::nearest(&*first()?, None))?;
        subject.bind().simulation().filter(|(simulation, _)| Rc::ptr_eq(simulation, &self.simulation)).map(|(_, id)| id)
    }
}

impl StepObserver for Recording {
    fn read_inputs(&self, simulation: &Simulation, seconds: f64) {
        let recorder = &mut *self.recorder.borrow_mut();
        if self.is_over.get() {
            return;
        }
        // The game may go on setting the scene until the first step.
        if recorder.ticks() == 0 {
            simulation.settle_for_saving();
            *recorder = Recorder::new(&simulation.world(), self.subject_id(), self.interval);
        }
        if let Err(error) = recorder.before_step(&simulation.world(), seconds) {
            godot_warn!("ReplayRecorder: the recording has ended, because {error}. stop() returns what it holds");
            self.is_over.set(true);
        }
    }

    fn after_step(&self, simulation: &Simulation) {
        if !self.is_over.get() {
            simulation.settle_for_saving();
            self.recorder.borrow_mut().after_step(&simulation.world());
        }
    }
}
