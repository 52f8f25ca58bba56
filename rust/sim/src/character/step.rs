//! Steps one character.

use glam::DVec3;

use super::Character;
use super::lane::LaneMove;
use crate::crowd::{Crowd, Member};
use crate::level::{Filter, Level, Motion, Segment};
use crate::locomotion::Step;
use crate::mover::{GroundKind, Mover, Obstacles};
use crate::moves::{MoveContext, run_moves};
use crate::pose::PoseInputs;
use crate::{BadVector, CharacterId, Event, MAX_SPEED, StepInput, check_vector};

/// The longest step, in seconds. A longer one is cut to this.
const LONGEST_STEP: f64 = 10.0;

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
    /// The length that a step of `seconds` is taken with. None if it does nothing.
    pub fn usable(seconds: f64) -> Option<f64> {
        (seconds > crate::TIME_SLACK).then(|| seconds.min(LONGEST_STEP))
    }
}

impl Character {
    /// Steps it alone, with no other character about. A [`World`](crate::World) steps many.
    /// Call [`enter_level`](Self::enter_level) first if the last step was in another level.
    pub fn step(&mut self, surroundings: Surroundings) {
        if let Some(seconds) = Surroundings::usable(surroundings.seconds).filter(|_| self.has_moves()) {
            run_moves(&mut MoveContext::new(self, surroundings, None), seconds);
        }
        self.step_among(surroundings, None);
        self.sense_zones(surroundings);
        self.end_events();
    }

    #[inline]
    pub fn has_moves(&self) -> bool {
        !self.moves.slots().is_empty() || self.state.active_move.is_some()
    }

    /// Takes no part in this step, so nothing happens to it.
    pub(crate) fn sit_out(&mut self) {
        self.take_events().for_each(drop);
        self.crossings.clear();
    }

    /// Marks the events so far as those of a finished step.
    #[inline]
    pub(crate) fn end_events(&mut self) {
        self.stale_events = self.events.len();
    }

    /// Returns how far it has come since the last step.
    #[inline]
    pub(crate) fn step_among(&mut self, surroundings: Surroundings, crowd: Option<(&Crowd, usize)>) -> DVec3 {
        let Some(seconds) = Surroundings::usable(surroundings.seconds) else { return DVec3::ZERO };
        let mut input = self.input;
        if !self.state.up.is_plain() {
            input = self.turn_for_step(Surroundings { seconds, ..surroundings });
        }
        let mut lane = None;
        if self.state.lane.is_some() && self.shape.side_locked {
            if !self.join_lane(surroundings.level, seconds) {
                self.drop_stale_events();
                return DVec3::ZERO;
            }
            let distance = (self.local().velocity().x + self.state.moves.zone.flow.x) * seconds;
            (lane, input) = (self.aim_along_lane(surroundings.level, distance, Some(seconds)), self.local_input());
        }
        let (from, moved) = (self.state.mover.feet, self.state.moved_by_game.take());
        let keeps_press = self.state.active_move.is_some();
        self.drop_stale_events();
        self.input = self.input.without_presses();
        let mut pose_inputs = self.act(surroundings, crowd, Some(seconds), input, lane, |step| match moved {
            Some(_) => step.follow_floor(keeps_press),
            None => step.run(),
        });
        if moved.is_some() {
            pose_inputs.impact_speed = self.state.landed_in_game.take();
        }
        let before = self.state.pose.pose;
        self.state.pose.advance(&pose_inputs, self.capsule.land_seconds, seconds);
        if self.state.pose.pose != before {
            self.events.push(Event::PoseChanged(self.state.pose.pose));
        }
        if self.state.up.swing.is_some() {
            self.advance_swing(surroundings.level, seconds);
        }
        self.last_shift = self.state.mover.feet - from + moved.unwrap_or_default();
        self.frame().to_world(self.last_shift)
    }

    /// Moves it now by `velocity`, which is in its frame, in place of the next step's walk and gravity. That step still carries and pushes it.
    pub(crate) fn move_among(
        &mut self,
        surroundings: Surroundings,
        crowd: Option<(&Crowd, usize)>,
        velocity: DVec3,
        drop_through: bool,
    ) -> Result<(), BadVector> {
        let velocity = check_vector("velocity", velocity, MAX_SPEED)?;
        if Surroundings::usable(surroundings.seconds).is_some() {
            let distance = velocity.x * surroundings.seconds.min(LONGEST_STEP);
            let lane = self.state.lane.and_then(|_| self.aim_along_lane(surroundings.level, distance, None));
            let from = self.state.mover.feet;
            let input = StepInput { drop: drop_through || self.input.drop, ..StepInput::default() };
            self.drop_stale_events();
            let pose_inputs = self.act(surroundings, crowd, None, input, lane, |step| step.run_with(velocity));
            self.state.landed_in_game = pose_inputs.impact_speed.or(self.state.landed_in_game);
            self.state.moved_by_game =
                Some(self.state.moved_by_game.unwrap_or_default() + (self.state.mover.feet - from));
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
        mut lane: Option<LaneMove>,
        moves: impl FnOnce(&mut Step),
    ) -> PoseInputs {
        self.grow(surroundings.level, crowd, step_seconds);
        let (seconds, gravity) = (surroundings.seconds.min(LONGEST_STEP), self.own_gravity(surroundings.gravity));
        let filter = Filter { mask: self.capsule.mask, exceptions: &self.exceptions };
        let (expected, first_event, frame) = (self.expected_move(seconds), self.events.len(), &self.state.up.frame);
        let obstacles = Obstacles { level: surroundings.level.view(frame), filter, crowd, seconds: step_seconds };
        // Only the first move of a step drifts.
        let drifts = self.state.mover.anchor.is_none() && self.state.moved_by_game.is_none();
        let free;
        let mut step = Step {
            drift: if drifts { self.state.moves.zone.flow * seconds } else { DVec3::ZERO },
            mover: Mover::new(obstacles, &self.shape, &mut self.nearby, &mut self.state.mover, expected),
            state: &mut self.state.moves,
            movement: &self.movement,
            input,
            seconds,
            gravity,
            events: &mut self.events,
            refusal: &mut self.refusal,
            pose_inputs: PoseInputs::default(),
            carry: Motion::default(),
            floor_has_gone: false,
            lane_ends: None,
        };
        if let Some(lane) = &mut lane {
            free = self.shape.unlocked();
            step.ride_on_lane(lane, &free);
        } else {
            step.ride();
        }
        moves(&mut step);
        self.floor_body = step.mover.state.ground.and(step.mover.contacts.floor.or(self.floor_body));
        if !frame.is_identity() {
            step.events[first_event..].iter_mut().for_each(|event| event.make_global(frame));
        }
        let pose_inputs = step.pose_inputs;
        if let Some(lane) = lane {
            self.finish_on_lane(lane, step_seconds.is_some());
        }
        pose_inputs
    }

    /// A guess at its next move, in its frame.
    #[inline]
    pub(super) fn expected_move(&self, seconds: f64) -> DVec3 {
        (self.local().velocity() + self.state.moves.floor_velocity) * seconds
    }

    #[inline]
    pub(crate) fn filter(&self) -> Filter<'_> {
        Filter { mask: self.capsule.mask, exceptions: &self.exceptions }
    }

    /// Looks up what it stands on, which a restored state does not name.
    pub(crate) fn find_floor_body(&mut self, level: &Level) {
        let filter = Filter { mask: self.capsule.mask, exceptions: &self.exceptions };
        let obstacles = Obstacles { level: level.view(&self.state.up.frame), filter, crowd: None, seconds: None };
        let ground = self.state.mover.ground;
        let mover = Mover::new(obstacles, &self.shape, &mut self.nearby, &mut self.state.mover, DVec3::ZERO);
        self.floor_body = ground.and_then(|ground| mover.body_at(&ground));
    }

    /// How far its floor will take it in the next step. A character under it is expected to keep its speed.
    pub(crate) fn coming_carry(&self, level: &Level, seconds: f64) -> DVec3 {
        if self.carrier().is_some() {
            return self.state.floor_velocity() * seconds;
        }
        let obstacles =
            Obstacles { level: level.view(self.frame()), filter: self.filter(), crowd: None, seconds: Some(seconds) };
        self.frame().to_world(obstacles.coming_carry(&self.shape, &self.state.mover))
    }

    /// The character that it stands on.
    #[inline]
    pub fn stands_on(&self) -> Option<CharacterId> {
        match self.state.mover.ground?.kind {
            GroundKind::Character(id) => Some(id),
            _ => None,
        }
    }

    /// The character that it rides or stands on, which must step first.
    #[inline]
    pub(crate) fn carrier(&self) -> Option<CharacterId> {
        self.state.mover.anchor.map_or_else(|| self.stands_on(), |anchor| anchor.character)
    }

    #[inline]
    pub(crate) fn as_member(&self, id: CharacterId, shift: DVec3) -> Member {
        let (radius, height) = (self.shape.radius, self.shape.height);
        let (body, layers, feet) = (self.body, self.capsule.layers, self.state.position());
        let floor_velocity = if self.state.is_on_floor() { self.state.moves.floor_velocity } else { DVec3::ZERO };
        let (velocity, up) = (self.frame().to_world(self.local().velocity() + floor_velocity), self.state.up());
        Member { id, body, layers, feet, up, radius, height, shift, stands_on: self.carrier(), velocity }
    }

    #[inline]
    pub(crate) fn shape(&self) -> &crate::mover::CapsuleShape {
        &self.shape
    }

    /// The core of its capsule, in its frame.
    #[inline]
    pub(crate) fn segment(&self) -> Segment {
        self.shape.segment(self.state.mover.feet)
    }

    /// Forgets the pieces of any other level that it has been stepped in.
    pub fn enter_level(&mut self) {
        self.nearby.forget();
        // Its last level may have lost it in the middle of a move's turn.
        self.moves.is_running = false;
    }

    /// Sends it back to its respawn position.
    pub(crate) fn fall_out(&mut self) {
        if self.teleport(self.state.respawn).is_ok() {
            self.events.push(Event::FellOut);
        }
    }
}
