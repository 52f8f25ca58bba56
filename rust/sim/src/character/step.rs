//! Steps one character.

use glam::DVec3;

use super::Character;
use crate::crowd::{Crowd, Member};
use crate::level::{Filter, Level, Motion, Spine};
use crate::mover::{GroundKind, LOOK_ASIDE, Mover, Obstacles};
use crate::moves::Step;
use crate::pose::Cues;
use crate::{Aabb, BadVector, CharacterId, Event, MOST_SPEED, StepInput, check_vector};

/// The longest step, in seconds. A longer one is cut to this.
const LONGEST_STEP: f64 = 10.0;

/// How far round a character that may be inside something its reach goes, in metres.
const WAY_OUT: f64 = 4.0;

/// How far round a character that stands still its reach goes, in metres.
const IDLE_REACH: f64 = 0.2;

/// What a step happens in.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub level: &'a Level,
    /// Downward, in m/s².
    pub gravity: f64,
    /// The length of the step. One that is not positive does nothing.
    pub seconds: f64,
}

impl Surroundings<'_> {
    #[inline]
    pub(crate) fn usable(seconds: f64) -> Option<f64> {
        (seconds > crate::TIME_SLACK).then(|| seconds.min(LONGEST_STEP))
    }
}

impl Character {
    /// Steps it alone, with no other character about. A [`World`](crate::World) steps many.
    /// Call [`enter_level`](Self::enter_level) first if the last step was in another level.
    pub fn step(&mut self, surroundings: Surroundings) {
        self.step_among(surroundings, None);
    }

    /// All that the next step of `seconds` may look at, barring a push or a long way out of an overlap.
    #[inline]
    pub fn reach(&self, seconds: f64) -> Aabb {
        self.sweep(seconds).grown(self.look_beyond())
    }

    /// How far past its [`sweep`](Self::sweep) it may look, in metres, to tell a step's riser from a steep slope.
    #[inline]
    pub fn look_beyond(&self) -> f64 {
        self.stance.step
    }

    /// The part of its [`reach`](Self::reach) that it may touch.
    #[inline]
    pub fn sweep(&self, seconds: f64) -> Aabb {
        let state = &self.state;
        let is_idle = self.input == StepInput { buttons: self.input.buttons, ..StepInput::default() }
            && state.buffer_left() == 0.0;
        let travel = state.velocity() + state.floor_velocity();
        if is_idle && travel == DVec3::ZERO && state.is_on_floor() && !state.footing.stuck {
            return self.bounds().grown(IDLE_REACH);
        }
        self.sweep_at(travel, seconds)
    }

    /// The same for a move at `travel`, in m/s.
    #[inline]
    pub fn sweep_at(&self, travel: DVec3, seconds: f64) -> Aabb {
        let (stance, state) = (&self.stance, &self.state);
        let burst = self.movement.dash_speed.max(self.movement.wall_jump_speed).max(self.movement.speed);
        let way_out = if state.footing.placed || state.footing.stuck { WAY_OUT } else { 0.0 };
        let around = stance.radius + burst * seconds + self.movement.corner_correction + way_out;
        // A steep face turns a fall aside.
        let aside = around + LOOK_ASIDE + travel.y.abs() * seconds;
        let (feet, slack) = (state.position(), DVec3::new(aside, around + stance.step, aside));
        Aabb::new(feet - slack, feet + slack + DVec3::Y * stance.height).swept(travel * seconds)
    }

    /// Returns how far it has come since the last step.
    #[inline]
    pub(crate) fn step_among(&mut self, surroundings: Surroundings, crowd: Option<(&Crowd, usize)>) -> DVec3 {
        let Some(seconds) = Surroundings::usable(surroundings.seconds) else { return DVec3::ZERO };
        let (from, moved, input) = (self.state.position(), self.moved_by_game.take(), self.input);
        if moved.is_none() {
            self.events.clear();
        }
        self.input = input.without_presses();
        let mut cues = self.act(surroundings, crowd, Some(seconds), input, |step| match moved {
            Some(_) => step.follow_floor(),
            None => step.run(),
        });
        if moved.is_some() {
            cues.impact_speed = self.landed_in_game.take();
        }
        let before = self.state.pose.pose;
        self.state.pose.advance(&cues, self.build.land_seconds, seconds);
        if self.state.pose.pose != before {
            self.events.push(Event::PoseChanged(self.state.pose.pose));
        }
        self.state.position() - from + moved.unwrap_or_default()
    }

    /// Moves it now, in place of the next step's walk and gravity. That step still carries and pushes it.
    pub(crate) fn move_among(
        &mut self,
        surroundings: Surroundings,
        crowd: Option<(&Crowd, usize)>,
        velocity: DVec3,
        drop_through: bool,
    ) -> Result<(), BadVector> {
        let velocity = check_vector("velocity", velocity, MOST_SPEED)?;
        if Surroundings::usable(surroundings.seconds).is_some() {
            let from = self.state.position();
            let input = StepInput { drop: drop_through || self.input.drop, ..StepInput::default() };
            if self.moved_by_game.is_none() {
                self.events.clear();
            }
            let cues = self.act(surroundings, crowd, None, input, |step| step.run_with(velocity));
            self.landed_in_game = cues.impact_speed.or(self.landed_in_game);
            *self.moved_by_game.get_or_insert_default() += self.state.position() - from;
        }
        Ok(())
    }

    #[inline]
    fn act(
        &mut self,
        surroundings: Surroundings,
        crowd: Option<(&Crowd, usize)>,
        step_seconds: Option<f64>,
        input: StepInput,
        moves: impl FnOnce(&mut Step),
    ) -> Cues {
        let seconds = surroundings.seconds.min(LONGEST_STEP);
        let filter = Filter { mask: self.build.mask, exceptions: &self.exceptions };
        let obstacles = Obstacles { level: surroundings.level, filter, crowd, seconds: step_seconds };
        let expected = (self.state.velocity() + self.state.floor_velocity()) * seconds;
        let mut step = Step {
            mover: Mover::new(obstacles, &self.stance, &mut self.nearby, &mut self.state.footing, expected),
            state: &mut self.state.moves,
            movement: &self.movement,
            input,
            seconds,
            gravity: surroundings.gravity * self.movement.gravity_scale,
            events: &mut self.events,
            refusal: &mut self.refusal,
            cues: Cues::default(),
            carry: Motion::default(),
            floor_has_gone: false,
        };
        step.ride();
        moves(&mut step);
        self.floor_body = step.mover.footing.ground.and(step.mover.touches.floor.or(self.floor_body));
        step.cues
    }

    /// Looks up what it stands on, which a restored state does not name.
    pub(crate) fn find_floor_body(&mut self, level: &Level) {
        let filter = Filter { mask: self.build.mask, exceptions: &self.exceptions };
        let obstacles = Obstacles { level, filter, crowd: None, seconds: None };
        let ground = self.state.footing.ground;
        let mover = Mover::new(obstacles, &self.stance, &mut self.nearby, &mut self.state.footing, DVec3::ZERO);
        self.floor_body = ground.and_then(|ground| mover.body_at(&ground));
    }

    /// How far its floor will take it in the next step. A character under it is expected to keep its pace.
    pub(crate) fn coming_carry(&self, level: &Level, seconds: f64) -> DVec3 {
        if self.stands_on().is_some() {
            return self.state.floor_velocity() * seconds;
        }
        let filter = Filter { mask: self.build.mask, exceptions: &self.exceptions };
        Obstacles { level, filter, crowd: None, seconds: Some(seconds) }.coming_carry(&self.stance, &self.state.footing)
    }

    /// The character that it stands on.
    #[inline]
    pub(crate) fn stands_on(&self) -> Option<CharacterId> {
        match self.state.ground()?.kind {
            GroundKind::Character(id) => Some(id),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn as_member(&self, id: CharacterId, shift: DVec3) -> Member {
        let (radius, height) = (self.stance.radius, self.stance.height);
        let (body, layers, feet) = (self.body, self.build.layers, self.state.position());
        Member { id, body, layers, feet, radius, height, shift, stands_on: self.stands_on() }
    }

    pub(crate) fn spine(&self) -> Spine {
        self.stance.spine(self.state.position())
    }

    /// Forgets the pieces of any other level that it has been stepped in.
    pub fn enter_level(&mut self) {
        self.nearby.forget();
    }

    /// Sends it back to its respawn position.
    pub(crate) fn fall_out(&mut self) {
        if self.teleport(self.state.respawn).is_ok() {
            self.events.push(Event::FellOut);
        }
    }
}
