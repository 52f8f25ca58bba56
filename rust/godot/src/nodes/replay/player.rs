//! `ReplayPlayer`: steps its world through a replay.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use foothold_net::replay::Playback;
use foothold_sim::StateError;
use godot::classes::notify::NodeNotification;
use godot::global::Error;
use godot::prelude::*;

use super::NEEDS_TREE;
use super::resource::PlatformerReplay;
use crate::bindings::checked;
use crate::bindings::node_class::node_class;
use crate::bindings::threads::MainThread;
use crate::runtime::{Director, Simulation};

/// The most steps that one physics tick plays, however short they are.
const MAX_STEPS: usize = 1000;

node_class! {
    /// Plays a [PlatformerReplay] in its world, and says if the run turns out differently.
    ///
    /// While it plays it gives every character its input and takes every step: [member PlatformerWorld.auto_step] and
    /// [method PlatformerWorld.step] do nothing.
    ReplayPlayer: Node {
        chosen: Option<Gd<PlatformerReplay>>,
        #[init(val = 1.0)]
        rate: f64,
        holds: bool,
        rewinds: bool,
        active: MainThread<Rc<ActivePlayback>>,
        /// The tick that it has reached, from 0 to [member PlatformerReplay.tick_count].
        #[var(get, no_set)]
        tick: PhantomVar<i64>,
        /// The first tick whose state was not the recorded one; -1 if there has been none.
        #[var(get, no_set)]
        first_difference: PhantomVar<i64>,
    }
    properties {
        /// What [method play] plays. Changing it stops playback.
        #[export]
        replay: Option<Gd<PlatformerReplay>> = chosen, then forget;
        /// How many seconds of the replay pass in a second. 1 is as recorded. It never changes the result.
        #[export_group(name = "Playback")]
        #[export(range = (0.0, 8.0, 0.05, or_greater, suffix = "×"))]
        speed: f64 = rate, 0.0, 1000.0;
        /// On, the world stands still at the tick that it has reached, and [method seek] still works.
        #[export]
        paused: bool = holds;
        /// On, each tick is played, rewound and played again, so that anything a game keeps outside the saved state
        /// shows as a difference. Off plays each tick once.
        #[export_group(name = "Checking")]
        #[export]
        check_rollback: bool = rewinds;
    }
    api {
        /// The state at `tick` is not the recorded one. It fires once, and playback goes on.
        #[signal]
        fn diverged(tick: i64);
        /// The last tick has been played, and the world steps as usual again.
        #[signal]
        fn finished();

        /// Loads the replay's first state and plays from there. It fails, with a message, unless the world has the
        /// same characters and path platforms as the recorded one had.
        #[func(gd_self)]
        fn play(mut this: Gd<Self>) -> Error {
            this.bind_mut().forget();
            Self::resume(this).err().unwrap_or(Error::OK)
        }

        /// Gives the world back to the game where it is, with no button held.
        #[func]
        fn stop(&mut self) {
            self.active.iter().for_each(|active| active.end());
        }

        /// Goes to `tick` at once, with no character signals on the way, and plays on from there unless it is
        /// [member paused]. Not for use inside a step or a character's signal.
        #[func(gd_self)]
        fn seek(this: Gd<Self>, tick: i64) -> Error {
            let active = match Self::resume(this) {
                Ok(active) => active,
                Err(error) => return error,
            };
            if active.simulation.is_stepping() || active.playback.try_borrow_mut().is_err() {
                return Self::refuse(Error::ERR_BUSY, "seek() was called from inside a step; defer it");
            }
            active.run(|playback, mut stepper| playback.seek(&mut stepper, tick.clamp(0, u32::MAX.into()) as u32))
        }

        /// Whether it is in charge of the world, paused or not.
        #[func]
        fn is_playing(&self) -> bool {
            self.active.as_ref().is_some_and(|active| active.is_on.get())
        }

        #[func]
        fn get_tick(&self) -> i64 {
            self.active.as_ref().map_or(0, |active| active.tick.get().into())
        }

        #[func]
        fn get_first_difference(&self) -> i64 {
            self.active.as_ref().and_then(|active| active.difference.get()).map_or(-1, i64::from)
        }
    }
}

#[godot_api]
impl INode for ReplayPlayer {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::EXIT_TREE {
            self.forget();
        }
    }
}

impl ReplayPlayer {
    fn forget(&mut self) {
        self.stop();
        *self.active = None;
    }

    fn refuse(error: Error, why: impl std::fmt::Display) -> Error {
        checked::report::<Self, ()>(Err(format!("cannot play: {why}")));
        error
    }

    /// The playback under way, or else a new one.
    fn resume(mut this: Gd<Self>) -> Result<Rc<ActivePlayback>, Error> {
        if let Some(active) = this.bind().active.clone().filter(|active| active.is_on.get()) {
            return Ok(active);
        }
        let unset = |why| Self::refuse(Error::ERR_UNCONFIGURED, why);
        let replay = this.bind().chosen.as_ref().ok_or("replay is not set").and_then(|it| it.bind().recorded());
        let replay = replay.map_err(unset)?;
        let simulation = Simulation::of_any(&this.clone().upcast()).ok_or(NEEDS_TREE).map_err(unset)?;
        let active = Rc::new(ActivePlayback {
            node: this.clone(),
            simulation,
            playback: RefCell::default(),
            is_on: Cell::new(true),
            tick: Cell::new(0),
            difference: Cell::new(None),
            owed: Cell::new(0.0),
        });
        active
            .simulation
            .appoint(Rc::<ActivePlayback>::downgrade(&active))
            .map_err(|why| Self::refuse(Error::ERR_BUSY, why))?;
        *this.bind_mut().active = Some(active.clone());
        let started = Playback::start(replay, &mut &*active.simulation).inspect_err(|_| active.end());
        active.playback.replace(Some(started.map_err(|error| Self::refuse(Error::ERR_INVALID_DATA, error))?));
        Ok(active)
    }
}

/// One playback. The game's handlers run in the middle of it, so what they may ask is kept apart from it.
struct ActivePlayback {
    node: Gd<ReplayPlayer>,
    simulation: Rc<Simulation>,
    playback: RefCell<Option<Playback>>,
    is_on: Cell<bool>,
    tick: Cell<u32>,
    difference: Cell<Option<u32>>,
    /// The seconds that have passed and not been played.
    owed: Cell<f64>,
}

impl ActivePlayback {
    fn end(&self) {
        if self.is_on.replace(false) {
            self.simulation.dismiss_director();
            // Unless it is in mid-step, when `run` does this.
            if let Ok(Some(playback)) = self.playback.try_borrow().as_deref() {
                playback.let_go(&mut &*self.simulation);
            }
        }
    }

    fn run(&self, play: impl FnOnce(&mut Playback, &Simulation) -> Result<(), StateError>) -> Error {
        let mut borrowed = self.playback.borrow_mut();
        let Some(playback) = borrowed.as_mut() else { return Error::ERR_BUSY };
        let result = play(playback, &self.simulation);
        self.tick.set(playback.tick());
        let known = self.difference.replace(playback.first_difference());
        if !self.is_on.get() {
            playback.let_go(&mut &*self.simulation);
        }
        drop(borrowed);
        if let (None, Some(tick), true) = (known, self.difference.get(), self.node.is_instance_valid()) {
            self.node.signals().diverged().emit(i64::from(tick));
        }
        result.map_or_else(|error| ReplayPlayer::refuse(Error::ERR_INVALID_DATA, error), |()| Error::OK)
    }

    /// The length of the next step, unless playback is over.
    fn next_seconds(&self) -> Option<f64> {
        let playback = self.playback.borrow();
        playback.as_ref().filter(|it| self.is_on.get() && !it.is_finished()).map(Playback::next_seconds)
    }
}

impl Director for ActivePlayback {
    fn direct(&self, simulation: &Simulation) {
        let (speed, rewinds) = match self.node.bind() {
            player if player.holds || !self.node.can_process() => return,
            player => (player.rate, player.rewinds),
        };
        self.owed.set(self.owed.get() + speed * simulation.tick_seconds().1);
        for _ in 0..MAX_STEPS {
            let Some(seconds) = self.next_seconds().filter(|seconds| *seconds <= self.owed.get() + 1e-9) else { break };
            self.owed.set(self.owed.get() - seconds);
            self.tick.set(self.tick.get() + 1);
            self.run(|playback, mut stepper| match rewinds {
                true => playback.step_twice(&mut stepper),
                false => {
                    playback.step(&mut stepper);
                    Ok(())
                }
            });
        }
        if self.is_on.get() && self.next_seconds().is_none() {
            self.end();
            self.node.signals().finished().emit();
        }
    }
}
