//! A step, as phases from reading the scene to firing signals.

use foothold_reach::Followers;
use foothold_sim::{CharacterId, Outcome, SavedInput, StepOptions, Surroundings};
use godot::prelude::*;

use super::moves::Turns;
use super::{Activity, Simulation};

#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    /// The length of the step under way.
    stepping: Option<f64>,
    /// That step, or else the last one, repeats a tick.
    is_resimulating: bool,
}

/// Marks a step as over when it is dropped, so that a panic in one does not stop all the rest.
struct Stepping<'a>(&'a Simulation);

impl Drop for Stepping<'_> {
    fn drop(&mut self) {
        self.0.progress.update(|progress| Progress { stepping: None, ..progress });
    }
}

/// Who asks for a step.
#[derive(Clone, Copy)]
pub(super) enum Cause<'a> {
    Clock,
    Game,
    Director(&'a StepOptions<'a>),
}

impl Cause<'_> {
    fn leaves_out(self, activity: Activity, id: Option<CharacterId>) -> bool {
        let is_left_out = matches!((self, id), (Self::Director(options), Some(id)) if (options.sits_out)(id));
        is_left_out || activity.sits_out(matches!(self, Self::Clock))
    }
}

impl Simulation {
    /// One step by hand, unless a replay or a room is taking them.
    pub fn step(&self) {
        if self.director().is_none() {
            self.advance(self.clock.tick_seconds(), Cause::Game);
        }
    }

    /// The length of the step under way, or else of the next.
    pub fn step_seconds(&self) -> f64 {
        self.progress.get().stepping.unwrap_or_else(|| match self.settings().auto_step() {
            true => self.clock.scaled_seconds(),
            false => self.clock.tick_seconds(),
        })
    }

    /// The length of a physics tick, and that times the time scale.
    pub fn tick_seconds(&self) -> (f64, f64) {
        (self.clock.tick_seconds(), self.clock.scaled_seconds())
    }

    pub fn is_stepping(&self) -> bool {
        self.progress.get().stepping.is_some()
    }

    pub fn is_resimulating(&self) -> bool {
        self.progress.get().is_resimulating
    }

    /// Makes the ticks after this one new again, so that their signals fire.
    pub fn forget_future(&self) {
        self.with(|parts, world| parts.notices.announced.forget_after(world.tick()));
    }

    /// The start of a physics tick, before the game's scripts.
    pub(super) fn begin_tick(&self) {
        self.note_physics_frame(self.clock.physics_frame());
        self.with(|parts, world| {
            let is_unused = world.character_count() == 0 && world.props.is_empty();
            self.mirror().start_tick(&mut world.level, is_unused);
            parts.rigid.read(&mut parts.actors, world);
        });
    }

    /// The end of a physics tick.
    pub(super) fn end_tick(&self) {
        let anyone_runs = || {
            let parts = self.parts.borrow();
            let actors = parts.actors.iter().map(|(_, actor)| actor.activity);
            actors
                .chain(parts.platforms.iter().map(|(_, it)| it.activity))
                .any(|activity| activity == Activity::Running)
                || parts.props.any_runs()
        };
        let is_directed = self.director().inspect(|director| director.direct(self)).is_some();
        let is_automatic = !is_directed && self.settings().auto_step();
        let seconds = self.clock.scaled_seconds();
        if is_automatic && Surroundings::usable(seconds).is_some() && (!self.clock.is_paused() || anyone_runs()) {
            self.forget_future();
            self.advance(seconds, Cause::Clock);
        } else {
            if is_automatic {
                // Frames that pass in a pause move nothing.
                self.clock.take_frame_seconds();
            }
            // Bodies that a script has moved still have to reach the physics server.
            self.read_scene();
            self.show();
            self.with(|parts, world| parts.notices.collect_changes(&mut parts.actors, world));
            self.announce();
        }
        self.with(|parts, world| parts.rigid.prepare(&mut parts.actors, world, &self.mirror(), seconds));
    }

    /// Only a director's step has an outcome.
    pub(super) fn advance(&self, seconds: f64, cause: Cause) -> Outcome {
        if self.is_stepping() {
            godot_error!("PlatformerWorld: step() was called from inside a step; it was ignored");
            return Outcome::default();
        }
        self.catch_up();
        self.copy_roster();
        let options = if let Cause::Director(options) = cause { Some(options) } else { None };
        let is_quiet = options.is_some_and(|options| options.quiet);
        let is_resimulating =
            self.with(|parts, world| parts.notices.announced.begin(world.tick().wrapping_add(1), is_quiet));
        self.progress.set(Progress { stepping: Some(seconds), is_resimulating });
        let stepping = Stepping(self);

        self.gather_inputs(seconds, options);
        self.emit_on_hosts(&self.names.step_started, &[seconds.to_variant()]);
        self.finish_changes();
        let mut turns = self.choose_who_steps(cause);
        self.run_minds(&turns.minds, seconds);
        self.read_zones(seconds);
        self.read_lanes();
        self.run_scripted_moves(&mut turns.with_moves, seconds);
        self.read_scene();
        self.read_lanes();
        self.mirror_level(seconds);
        self.read_gravity_areas();
        let mut outcome = self.move_everything(seconds, &turns.with_moves, options.is_some());
        self.show();
        if self.announce_props()
            | self.cross_zones(seconds)
            | self.emit_on_hosts(&self.names.step_ended, &[seconds.to_variant()])
        {
            self.finish_changes();
            self.settle_zones();
        }
        self.end_spawning(is_resimulating);
        self.hooks.observers.each(|observer| observer.after_step(self));
        outcome.hash = options.and_then(|options| options.wants_hash).map(|version| self.state_hash_in(version));

        drop(stepping);
        self.announce();
        self.hooks.observers.each(|observer| observer.announce(self));
        self.finish_changes();
        outcome
    }

    fn gather_inputs(&self, seconds: f64, options: Option<&StepOptions>) {
        if Followers::are_any(&self.world()) {
            self.with_live(seconds, |live| self.parts.borrow_mut().followers.steer(live));
        }
        self.hooks.observers.each(|observer| observer.before_step(self));
        options.inspect(|options| options.hand_out_inputs(&mut self.world_mut()));
        self.hooks.observers.each(|observer| observer.read_inputs(self, seconds));
    }

    fn choose_who_steps(&self, cause: Cause) -> Turns {
        let mut turns = Turns::default();
        self.with(|parts, world| {
            for (id, platform) in parts.platforms.iter() {
                world.set_platform_paused(id, cause.leaves_out(platform.activity, None));
            }
            parts.props.pause(world, |activity| cause.leaves_out(activity, None));
            for (id, actor) in parts.actors.iter() {
                let is_left_out = cause.leaves_out(actor.activity, Some(id));
                world.set_paused(id, is_left_out);
                let Some(character) = world.character_mut(id).filter(|_| !is_left_out) else { continue };
                actor.read_connections(character, &self.bodies, &self.names);
                if character.saved_input == SavedInput::All {
                    turns.minds.push((id, actor.belongings.voice.node));
                }
                if character.has_moves() {
                    turns.with_moves.push(id);
                }
            }
        });
        turns
    }

    /// Takes what the game has changed on the simulation's own nodes.
    pub fn read_scene(&self) {
        self.with(|parts, world| {
            parts.hosts.read_rules(world);
            for (id, actor) in parts.actors.iter_mut() {
                world.character_mut(id).into_iter().for_each(|character| actor.read(character, &self.bodies));
            }
            parts.platforms.iter_mut().for_each(|(id, platform)| platform.read(id, world, &self.bodies));
            parts.props.read(world, &self.bodies);
        });
    }

    /// Makes the level current round each character and camera.
    pub(super) fn mirror_level(&self, seconds: f64) {
        self.with(|parts, world| parts.regions.mirror(world, &mut self.mirror(), seconds, self.clock.physics_frame()));
    }

    fn move_everything(&self, seconds: f64, with_moves: &[CharacterId], has_outcome: bool) -> Outcome {
        let is_new = !self.is_resimulating();
        self.with(|parts, world| {
            self.mirror().time_moves(&mut world.level, seconds, self.clock.take_frame_seconds());
            with_moves.iter().for_each(|&id| world.run_moves(id, seconds));
            if is_new {
                parts.rigid.knock(&mut parts.actors, world);
            }
            world.advance(seconds);
            if is_new {
                parts.rigid.note_efforts(&mut parts.actors, world);
            }
            let outcome = Outcome { events: if has_outcome { world.events() } else { Vec::new() }, hash: None };
            parts.notices.collect_events(&mut parts.actors, world, seconds, is_new);
            if is_new {
                parts.notices.collect_changes(&mut parts.actors, world);
            }
            outcome
        })
    }

    /// Makes every node show the world's state.
    pub fn show(&self) {
        // Platforms go first, since a character may be the child of one.
        let moved = |parts: &mut super::Parts, world: &mut foothold_sim::World| {
            let platforms = parts.platforms.iter_mut();
            platforms.filter_map(|(id, it)| Some((id, it.placement(&world.platform_pose(id)?)?))).collect::<Vec<_>>()
        };
        for (id, placement) in self.with(moved) {
            let seen = self.bodies.place(&placement);
            if let Some((platform, seen)) = self.parts.borrow_mut().platforms.get_mut(id).zip(seen) {
                platform.seen = seen;
            }
        }
        let mut placements = self.with(|parts, world| {
            let mut placements = std::mem::take(&mut parts.placements);
            let actors = parts.actors.iter_mut();
            placements.extend(actors.filter_map(|(id, actor)| Some((id, actor.placement(world.character(id)?)?))));
            placements
        });
        placements.drain(..).for_each(|(id, placement)| self.place_actor(id, &placement));
        self.parts.borrow_mut().placements = placements;
        self.show_props();
        self.hooks.observers.each(|observer| observer.show(self));
    }

    fn announce(&self) {
        let mut waiting = std::mem::take(&mut self.parts.borrow_mut().notices.waiting);
        waiting.drain(..).for_each(|(voice, notice)| (voice.announce)(self, voice.node, notice));
        let parts = &mut *self.parts.borrow_mut();
        waiting.append(&mut parts.notices.waiting);
        parts.notices.waiting = waiting;
    }
}
