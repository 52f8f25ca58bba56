//! A step, from reading the scene to firing signals.

use std::rc::Weak;

use foothold_sim::glam::DVec3;
use foothold_sim::{BadVector, CharacterId, Event, Outcome, StepOptions, Subject};
use godot::prelude::*;

use super::{Activity, Simulation};
use crate::nodes::character::announce;
use crate::nodes::world::PlatformerWorld;

/// Rust code that takes part in each step, re-simulated ones too. Nothing is borrowed while it runs.
pub trait StepObserver {
    /// Before the game's `step_started`: the place to set inputs.
    fn before_step(&self, _simulation: &Simulation) {}
    /// Once the inputs are set for a step of `seconds`, and before the game's `step_started`.
    fn read_inputs(&self, _simulation: &Simulation, _seconds: f64) {}
    /// Whenever nodes are made to show the world's state: in a step, and after a state is loaded.
    fn show(&self, _simulation: &Simulation) {}
    /// After the game's `step_ended`, and before the characters' signals.
    fn after_step(&self, _simulation: &Simulation) {}
    /// After the step, with the characters' signals.
    fn announce(&self, _simulation: &Simulation) {}
}

impl Simulation {
    /// Calls `observer` in each step, for as long as it lives.
    pub fn observe(&self, observer: Weak<dyn StepObserver>) {
        self.observers.borrow_mut().push(observer);
    }

    /// One step by hand, unless a replay or a room is taking them.
    pub fn step(&self) {
        if self.director().is_none() {
            self.advance(self.clock.tick_seconds(), false, None);
        }
    }

    /// The length of the next step.
    pub fn step_seconds(&self) -> f64 {
        if self.hosts.borrow().settings().auto_step.get() {
            self.clock.scaled_seconds()
        } else {
            self.clock.tick_seconds()
        }
    }

    pub fn is_resimulating(&self) -> bool {
        self.resimulating.get()
    }

    /// Makes the ticks after this one new again, so that their signals fire.
    pub fn forget_future(&self) {
        self.announced_events.borrow_mut().forget_after(self.world().tick());
    }

    /// Whether `event` has yet to be announced for `tick`. From now on it has been.
    pub fn is_news(&self, tick: u64, subject: Subject, event: &Event) -> bool {
        self.announced_events.borrow_mut().insert(tick, subject, event)
    }

    /// The end of a physics tick.
    pub(super) fn tick(&self) {
        let frame = Some(self.clock.physics_frame());
        if self.frame.replace(frame) == frame {
            return;
        }
        let anyone_runs = || {
            let (actors, decks) = (self.actors.borrow(), self.decks.borrow());
            let mut all = actors.iter().map(|actor| actor.activity).chain(decks.iter().map(|deck| deck.activity));
            all.any(|activity| activity == Activity::Running)
        };
        let is_directed = self.director().inspect(|director| director.direct(self)).is_some();
        let is_automatic = !is_directed && self.hosts.borrow().settings().auto_step.get();
        if is_automatic && (!self.clock.is_paused() || anyone_runs()) {
            self.forget_future();
            self.advance(self.clock.scaled_seconds(), true, None);
        } else {
            if is_automatic {
                // Frames that pass in a pause move nothing.
                self.clock.take_frame_seconds();
            }
            // Bodies that a script has moved still have to reach the physics server.
            self.read_scene();
            self.show();
            self.collect_poses();
            self.announce();
        }
        self.prepare_server_bodies();
    }

    /// Only a directed step has an outcome.
    pub(super) fn advance(&self, seconds: f64, automatic: bool, options: Option<&StepOptions>) -> Outcome {
        let mut outcome = Outcome::default();
        if self.stepping.replace(true) {
            godot_error!("PlatformerWorld: step() was called from inside a step; it was ignored");
            return outcome;
        }
        let tick = self.world().tick().wrapping_add(1);
        self.resimulating.set(self.announced_events.borrow_mut().begin(tick, options.is_some_and(|it| it.quiet)));
        self.steer_followers(seconds);
        self.each_observer(|observer| observer.before_step(self));
        options.inspect(|options| options.hand_out_inputs(&mut self.world_mut()));
        self.each_observer(|observer| observer.read_inputs(self, seconds));
        self.each_host(|host| host.signals().step_started().emit(seconds));

        self.read_scene();
        self.prepare(seconds, automatic, options);
        self.mirror.borrow_mut().time_moves(&mut self.world_mut().level, seconds, self.clock.take_frame_seconds());
        self.read_exceptions(seconds);
        self.meet_rigid_bodies();
        self.world_mut().step(seconds);
        self.note_efforts();
        if options.is_some() {
            outcome.events = self.world().events();
        }
        self.collect_events(tick);
        self.show();

        self.each_host(|host| host.signals().step_ended().emit(seconds));
        self.each_observer(|observer| observer.after_step(self));
        outcome.hash = options.and_then(|options| options.wants_hash).map(|version| self.state_hash_in(version));
        self.stepping.set(false);
        self.announce();
        self.each_observer(|observer| observer.announce(self));
        outcome
    }

    pub(super) fn each_host(&self, emit: impl Fn(&Gd<PlatformerWorld>)) {
        let speakers = self.hosts.borrow().speakers();
        speakers.iter().flatten().filter(|host| host.is_instance_valid()).for_each(emit);
    }

    pub(super) fn each_observer(&self, call: impl Fn(&dyn StepObserver)) {
        self.observers.borrow_mut().retain(|observer| observer.strong_count() > 0);
        for index in 0.. {
            let Some(observer) = self.observers.borrow().get(index).map(Weak::upgrade) else { break };
            observer.inspect(|observer| call(observer.as_ref()));
        }
    }

    /// Takes what the game has changed on the simulation's own nodes.
    pub fn read_scene(&self) {
        self.read_rules();
        let world = &mut *self.world_mut();
        for (actor, (_, character)) in self.actors.borrow_mut().iter_mut().zip(world.characters_mut()) {
            actor.read(character, &self.bodies);
        }
        for deck in self.decks.borrow_mut().iter_mut() {
            deck.read(world, &self.bodies);
        }
    }

    /// Says who takes part, and mirrors the level round them.
    pub(super) fn prepare(&self, seconds: f64, automatic: bool, options: Option<&StepOptions>) {
        let (world, regions) = (&mut *self.world_mut(), &mut *self.regions.borrow_mut());
        regions.clear();
        let mut beyond = 0.0_f64;
        for actor in self.actors.borrow_mut().iter_mut() {
            world.set_paused(
                actor.id,
                actor.activity.sits_out(automatic) || options.is_some_and(|it| (it.sits_out)(actor.id)),
            );
            if let Some(character) = world.character_mut(actor.id) {
                actor.start(character);
                regions.push(character.sweep(seconds));
                beyond = beyond.max(character.look_beyond());
            }
        }
        for deck in self.decks.borrow().iter() {
            world.set_platform_paused(deck.id, deck.activity.sits_out(automatic));
        }
        self.add_views(regions);
        self.mirror.borrow_mut().sync(&mut world.level, regions, beyond);
    }

    fn collect_events(&self, tick: u64) {
        let (mut news, announced_events) = (self.news.take(), &mut *self.announced_events.borrow_mut());
        for (actor, (id, character)) in self.actors.borrow_mut().iter_mut().zip(self.world_mut().characters_mut()) {
            for event in character.take_events() {
                match event {
                    Event::PoseChanged(_) | Event::Shoved { .. } => {}
                    _ if announced_events.insert(tick, Subject::Character(id), &event) => {
                        news.push((actor.node.clone(), event))
                    }
                    _ => {}
                }
            }
        }
        self.news.set(news);
        if !self.resimulating.get() {
            self.collect_poses();
        }
    }

    /// A rewind changes poses outside any step, so they are compared and not taken from events.
    fn collect_poses(&self) {
        let mut news = self.news.take();
        for (actor, (_, character)) in self.actors.borrow_mut().iter_mut().zip(self.world().characters()) {
            let pose = character.state().pose();
            if std::mem::replace(&mut actor.announced, pose) != pose {
                news.push((actor.node.clone(), Event::PoseChanged(pose)));
            }
        }
        self.news.set(news);
    }

    fn announce(&self) {
        let mut news = self.news.take();
        for (node, event) in news.drain(..) {
            if node.is_instance_valid() {
                announce(self, &node, event);
            }
        }
        self.news.set(news);
    }

    /// Moves one character now, by a game's own velocity.
    pub fn move_actor(&self, id: CharacterId, velocity: DVec3, drop_through: bool) -> Result<(), BadVector> {
        let seconds = self.step_seconds();
        let velocity = foothold_sim::check_vector("velocity", velocity, foothold_sim::MAX_SPEED)?;
        let (sweep, beyond) = self.with_actor(id, |actor, character| {
            actor.read(character, &self.bodies);
            actor.start(character);
            (character.sweep_at(velocity + character.state().floor_velocity(), seconds), character.look_beyond())
        });
        let index = self.actor_index(id).expect("it joined");
        self.mirror.borrow_mut().sync_one(&mut self.world_mut().level, index, &sweep, beyond);
        self.world_mut().move_character(id, velocity, drop_through, seconds)?;
        self.show_actor(id);
        Ok(())
    }
}
