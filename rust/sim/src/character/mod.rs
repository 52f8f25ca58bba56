//! One character: its settings, its state, and what a game may ask of it between steps.

mod capsule;
pub mod inspect;
mod shown;
mod state;
mod step;
mod sweep;

use glam::{DVec3, Vec3Swizzles};

pub use state::CharacterState;
pub use step::Surroundings;

use crate::level::BodyId;
use crate::mover::{CapsuleShape, MoverState, Nearby, at_height};
use crate::moves::{Facing, MoveState, Refusal, wrap_angle};
use crate::{
    BadValue, BadVector, CapsuleSettings, Event, Limited, MAX_DISTANCE, MAX_SPEED, Movement, StepInput, check_vector,
    limit,
};

/// A capsule that runs and jumps.
#[derive(Clone, Debug)]
pub struct Character {
    /// What the next step reads. It takes the presses, and leaves the rest.
    pub input: StepInput,
    /// What other characters and [`Event`]s call it.
    pub body: BodyId,
    state: CharacterState,
    capsule: CapsuleSettings,
    shape: CapsuleShape,
    movement: Movement,
    exceptions: Vec<BodyId>,
    events: Vec<Event>,
    nearby: Nearby,
    floor_body: Option<BodyId>,
    refusal: Option<Refusal>,
    teleports: u32,
    /// How far the game has moved it since the last step.
    moved_by_game: Option<DVec3>,
    /// A landing in that move, which the step has yet to choose a pose for.
    landed_in_game: Option<f64>,
}

impl Default for Character {
    fn default() -> Self {
        let capsule = CapsuleSettings::default();
        Self {
            input: StepInput::default(),
            body: BodyId::NONE,
            state: CharacterState::at(DVec3::ZERO),
            capsule,
            shape: CapsuleShape::new(&capsule),
            movement: Movement::default(),
            exceptions: Vec::new(),
            events: Vec::with_capacity(4),
            nearby: Nearby::default(),
            floor_body: None,
            refusal: None,
            teleports: 0,
            moved_by_game: None,
            landed_in_game: None,
        }
    }
}

impl Character {
    /// A default character with its feet, and its respawn position, at `feet`.
    pub fn at(feet: DVec3) -> Result<Self, BadVector> {
        Ok(Self { state: CharacterState::at(check_vector("position", feet, MAX_DISTANCE)?), ..Self::default() })
    }

    #[inline]
    pub fn state(&self) -> &CharacterState {
        &self.state
    }

    /// Goes back, or forward, to a state that this or a like character had.
    pub fn restore(&mut self, state: &CharacterState) {
        self.state = *state;
        self.fit_shape();
        self.nearby.recheck();
        (self.moved_by_game, self.landed_in_game, self.floor_body) = (None, None, None);
    }

    #[inline]
    pub fn movement(&self) -> &Movement {
        &self.movement
    }

    /// Takes `movement`, with any bad number clamped or left as it was.
    pub fn set_movement(&mut self, mut movement: Movement) -> Result<(), BadValue> {
        let checked = movement.limit(&self.movement);
        self.movement = movement;
        checked
    }

    /// The bodies that it passes through.
    pub fn exceptions(&self) -> &[BodyId] {
        &self.exceptions
    }

    pub fn set_exceptions(&mut self, bodies: &[BodyId]) {
        if self.exceptions != bodies {
            bodies.clone_into(&mut self.exceptions);
            self.nearby.forget();
        }
    }

    /// Puts the feet somewhere, keeping its velocity and its jump windows.
    pub fn set_position(&mut self, feet: DVec3) -> Result<(), BadVector> {
        let feet = check_vector("position", feet, MAX_DISTANCE)?;
        let MoverState { stair_height, cramped, .. } = self.state.mover;
        self.state.mover = MoverState { stair_height, cramped, ..MoverState::at(feet) };
        self.floor_body = None;
        self.nearby.recheck();
        Ok(())
    }

    /// Puts the feet somewhere, at rest and with no jump pending.
    pub fn teleport(&mut self, feet: DVec3) -> Result<(), BadVector> {
        self.set_position(feet)?;
        if self.state.moves.wall_sliding {
            self.events.push(Event::WallSlideEnded);
        }
        self.state.moves = MoveState { facing: Facing::at(self.state.facing()), ..MoveState::default() };
        self.input = self.input.without_presses();
        self.teleports = self.teleports.wrapping_add(1);
        Ok(())
    }

    /// Counts teleports and respawns, so that a camera knows when to cut.
    pub fn teleport_count(&self) -> u32 {
        self.teleports
    }

    pub fn set_respawn_position(&mut self, feet: DVec3) -> Result<(), BadVector> {
        self.state.respawn = check_vector("respawn_position", feet, MAX_DISTANCE)?;
        Ok(())
    }

    /// Any upward speed takes it off the floor.
    pub fn set_velocity(&mut self, velocity: DVec3) -> Result<(), BadVector> {
        let velocity = self.shape.flatten(check_vector("velocity", velocity, MAX_SPEED)?);
        let moves = &mut self.state.moves;
        // Games read a velocity in single precision, change one part, and write it back.
        let changed = |new: f64, old: f64| new as f32 != old as f32;
        if changed(velocity.y, moves.velocity.y) {
            moves.interrupt();
            if velocity.y > moves.velocity.y.max(0.0) {
                // A spring is not a jump: letting go does not cut it, and a late press does not replace it.
                (moves.jump.jumping, moves.jump.released, moves.jump.coyote) = (false, false, Default::default());
                self.state.mover.passing_above = None;
            }
        }
        let own = velocity.xz() - moves.inherited;
        if changed(own.x, moves.velocity.x) || changed(own.y, moves.velocity.z) {
            moves.dash.left = Default::default();
        }
        moves.velocity = at_height(own, velocity.y);
        Ok(())
    }

    pub fn apply_impulse(&mut self, velocity_change: DVec3) -> Result<(), BadVector> {
        let velocity = self.state.velocity() + check_vector("velocity_change", velocity_change, MAX_SPEED)?;
        self.set_velocity(velocity.clamp(DVec3::splat(-MAX_SPEED), DVec3::splat(MAX_SPEED)))
    }

    /// Turns toward `yaw` at its turn speed, until it is steered.
    pub fn face(&mut self, yaw: f64) -> Result<(), BadValue> {
        self.allowed_yaw(yaw).map(|yaw| self.state.moves.facing.aim(yaw))
    }

    /// Faces `yaw` at once.
    pub fn set_facing(&mut self, yaw: f64) -> Result<(), BadValue> {
        self.allowed_yaw(yaw).map(|yaw| self.state.moves.facing = Facing::at(yaw))
    }

    /// Faces the level part of `forward` at once.
    pub fn face_along(&mut self, forward: DVec3) -> Result<(), BadValue> {
        self.set_facing(libm::atan2(-forward.x, -forward.z))
    }

    fn allowed_yaw(&self, mut yaw: f64) -> Result<f64, BadValue> {
        limit("yaw", &mut yaw, self.state.facing(), -1e12..=1e12)?;
        Ok(if self.shape.side_locked { Facing::sideways(wrap_angle(yaw)) } else { wrap_angle(yaw) })
    }

    /// What the last step left it standing on. After a restore only [`World::floor_body`](crate::World::floor_body) knows.
    pub fn floor_body(&self) -> Option<BodyId> {
        self.floor_body
    }

    /// Why the last press has not jumped, if it has not.
    pub fn refusal(&self) -> Option<Refusal> {
        self.refusal
    }

    /// What has happened since the events were last taken or a step began.
    #[inline]
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub(crate) fn report(&mut self, event: Event) {
        self.events.push(event);
    }

    /// Empties [`events`](Self::events).
    #[inline]
    pub fn take_events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain(..)
    }
}
