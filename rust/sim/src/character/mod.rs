//! One character: its settings, its state, and what a game may ask of it between steps.

mod bumps;
mod capsule;
mod frame;
pub mod inspect;
mod lane;
mod local;
mod outline;
mod saved;
mod shown;
mod state;
mod step;
mod sweep;
mod swing;
mod up;
mod velocity;
mod zones;

use std::collections::BTreeMap;

use glam::DVec3;

pub(crate) use bumps::MAX_SIDE_CONTACTS;
pub(crate) use lane::LaneState;
pub use local::LocalState;
pub use outline::Outline;
pub use saved::{Controller, SavedCharacter, SavedInput};
pub use state::CharacterState;
pub use step::Surroundings;
pub(crate) use swing::Swing;
pub use up::BadUp;
pub(crate) use up::{Pull, Up};
pub use zones::Crossing;
pub(crate) use zones::MAX_ZONES;

use crate::level::{BodyId, ZoneId};
use crate::locomotion::{Facing, Locomotion, Refusal, heading_of, wrap_angle, yaw_of};
use crate::mover::{CapsuleShape, MoverState, Nearby};
use crate::props::SavedProxy;
use crate::{
    BadValue, BadVector, CapsuleSettings, Contact, Event, Limited, MAX_DISTANCE, MoveKey, MoveSet, Movement, StepInput,
    check_vector, limit,
};

/// A capsule that runs and jumps. Its vectors are global; [`local`](Self::local) and a [`MoveContext`](crate::MoveContext)
/// have them in its own frame, where up is +Y.
#[derive(Clone, Debug)]
pub struct Character {
    /// What the next step reads. It takes the presses, and leaves the rest.
    pub input: StepInput,
    /// What other characters and [`Event`]s call it.
    pub body: BodyId,
    pub moves: MoveSet,
    /// A game's own bytes, which are saved and sent with this character.
    pub variables: BTreeMap<MoveKey, Vec<u8>>,
    pub saved_input: SavedInput,
    /// Whether steps look for [`Event::Bumped`].
    pub reports_bumps: bool,
    /// Whether its respawn position has been chosen. Only a host reads this.
    pub has_respawn: bool,
    pub(crate) state: CharacterState,
    capsule: CapsuleSettings,
    shape: CapsuleShape,
    movement: Movement,
    /// The game's own, and then the `held` props that it holds.
    exceptions: Vec<BodyId>,
    held: usize,
    /// Present while props that are awake are near it.
    pub(crate) proxy: Option<Box<SavedProxy>>,
    events: Vec<Event>,
    nearby: Nearby,
    floor_body: Option<BodyId>,
    refusal: Option<Refusal>,
    teleports: u32,
    /// How many of `events` a finished step has left, which the next one drops.
    stale_events: usize,
    loads: u32,
    controller: Option<Box<dyn Controller>>,
    /// The pose that a ghost is given.
    shown_pose: String,
    side_contacts: Vec<bumps::SideContact>,
    /// Those of the step before, while a step is under way.
    touched_before: Vec<bumps::SideContact>,
    bumps: Vec<Contact>,
    zones: Vec<ZoneId>,
    crossings: Vec<Crossing>,
    /// How far it came in the last step, in its frame.
    last_shift: DVec3,
    /// Its state just before and just after it was last locked to the plain side plane.
    before_lock: Option<Box<[CharacterState; 2]>>,
}

impl Default for Character {
    fn default() -> Self {
        let capsule = CapsuleSettings::default();
        Self {
            input: StepInput::default(),
            body: BodyId::NONE,
            moves: MoveSet::default(),
            variables: BTreeMap::new(),
            saved_input: SavedInput::Actions,
            reports_bumps: false,
            has_respawn: false,
            state: CharacterState::at(DVec3::ZERO),
            capsule,
            shape: CapsuleShape::new(&capsule),
            movement: Movement::default(),
            exceptions: Vec::new(),
            held: 0,
            proxy: None,
            events: Vec::with_capacity(4),
            nearby: Nearby::default(),
            floor_body: None,
            refusal: None,
            teleports: 0,
            stale_events: 0,
            loads: 0,
            controller: None,
            shown_pose: String::new(),
            side_contacts: Vec::new(),
            touched_before: Vec::new(),
            bumps: Vec::new(),
            zones: Vec::new(),
            crossings: Vec::new(),
            last_shift: DVec3::ZERO,
            before_lock: None,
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
        if self.state.up.frame != state.up.frame {
            self.nearby.leave_frame();
        }
        (self.state, self.before_lock) = (*state, None);
        self.fit_shape();
        self.nearby.recheck();
        self.floor_body = None;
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
        self.replace_exceptions(0..self.exceptions.len() - self.held, bodies);
    }

    pub(crate) fn set_held(&mut self, bodies: &[BodyId]) {
        self.replace_exceptions(self.exceptions.len() - self.held..self.exceptions.len(), bodies);
        self.held = bodies.len();
    }

    #[inline]
    fn replace_exceptions(&mut self, range: std::ops::Range<usize>, bodies: &[BodyId]) {
        if self.exceptions[range.clone()] != *bodies {
            self.exceptions.splice(range, bodies.iter().copied());
            self.nearby.forget();
        }
    }

    /// Puts the feet somewhere, keeping its velocity and its jump windows.
    pub fn set_position(&mut self, feet: DVec3) -> Result<(), BadVector> {
        let feet = self.frame().to_local(check_vector("position", feet, MAX_DISTANCE)?);
        self.note_placing(feet);
        let MoverState { stair_height, cramped, anchor, .. } = self.state.mover;
        self.state.mover = MoverState { stair_height, cramped, anchor, ..MoverState::at(feet) };
        (self.floor_body, self.last_shift, self.state.up.swing) = (None, DVec3::ZERO, None);
        self.nearby.recheck();
        Ok(())
    }

    /// Puts the feet somewhere, at rest and with no jump pending. Its active move stops, unless that is what does it.
    pub fn teleport(&mut self, feet: DVec3) -> Result<(), BadVector> {
        self.set_position(feet)?;
        self.lose_place_on_lane();
        self.state.mover.anchor = None;
        if self.state.moves.wall_sliding {
            self.events.push(Event::WallSlideEnded);
        }
        let (facing, Locomotion { scales, limits, .. }) = (Facing::at(self.state.facing()), self.state.moves);
        self.state.moves = Locomotion { facing, scales, limits, ..Locomotion::default() };
        if let Some(active) = self.state.active_move.as_mut().filter(|_| !self.moves.is_running) {
            active.must_stop = true;
        }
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
        self.has_respawn = true;
        Ok(())
    }

    /// Turns toward the global `yaw` at its turn speed, until it is steered. A move that calls this wins over the stick.
    pub fn face(&mut self, yaw: f64) -> Result<(), BadValue> {
        self.face_local(self.local_yaw(self.checked_yaw(yaw)?))
    }

    /// The same for the part of a global `direction` that lies along its floor plane.
    pub fn face_toward(&mut self, direction: DVec3) -> Result<(), BadValue> {
        self.face_local(yaw_of(self.frame().to_local(direction)))
    }

    pub(crate) fn face_local(&mut self, yaw: f64) -> Result<(), BadValue> {
        let yaw = self.checked_yaw(yaw)?;
        self.state.moves.facing.aim(if self.shape.side_locked { Facing::sideways(yaw) } else { yaw });
        if self.moves.is_running {
            self.state.moves.facing.steer = self.local_input().steer;
        }
        Ok(())
    }

    /// Faces the global `yaw` at once.
    pub fn set_facing(&mut self, yaw: f64) -> Result<(), BadValue> {
        self.set_local_facing(self.local_yaw(self.checked_yaw(yaw)?))
    }

    /// Faces the horizontal part of `forward` at once.
    pub fn face_along(&mut self, forward: DVec3) -> Result<(), BadValue> {
        self.set_local_facing(yaw_of(self.frame().to_local(forward)))
    }

    pub(crate) fn set_local_facing(&mut self, yaw: f64) -> Result<(), BadValue> {
        self.state.moves.facing = Facing::at(self.checked_yaw(yaw)?);
        // Which ways are left and right is not known until it has joined its lane.
        if self.shape.side_locked && !(self.is_on_lane() && self.state.curve_offset().is_none()) {
            self.state.moves.facing.lock_to_side(&self.movement);
        }
        Ok(())
    }

    fn local_yaw(&self, global: f64) -> f64 {
        if self.frame().is_identity() { global } else { yaw_of(self.frame().to_local(heading_of(global))) }
    }

    fn checked_yaw(&self, mut yaw: f64) -> Result<f64, BadValue> {
        limit("yaw", &mut yaw, self.state.facing(), -1e12..=1e12)?;
        Ok(wrap_angle(yaw))
    }

    /// Whether it could stand on a surface with this normal.
    pub fn is_walkable(&self, normal: DVec3) -> bool {
        self.shape.is_walkable(self.frame().to_local(normal))
    }

    /// `vector` without the part that leads off its plane.
    pub fn flatten(&self, vector: DVec3) -> DVec3 {
        self.frame().to_world(self.shape.flatten(self.frame().to_local(vector)))
    }

    /// The stick as the built-in run reads it: horizontal, on its plane, and zero while a launch locks it.
    pub fn steering(&self) -> DVec3 {
        self.frame().to_world(self.local_steering())
    }

    /// What the last step left it standing on. After a restore only [`World::floor_body`](crate::World::floor_body) knows.
    pub fn floor_body(&self) -> Option<BodyId> {
        self.floor_body
    }

    /// Why the last press has not jumped, if it has not.
    pub fn refusal(&self) -> Option<Refusal> {
        self.refusal
    }

    /// What happened in the last step and since, unless it has been taken.
    #[inline]
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Adds to the next step's events.
    pub fn report(&mut self, event: Event) {
        self.events.push(event);
    }

    /// Empties [`events`](Self::events).
    #[inline]
    pub fn take_events(&mut self) -> impl Iterator<Item = Event> {
        self.stale_events = 0;
        self.events.drain(..)
    }

    #[inline]
    fn drop_stale_events(&mut self) {
        if self.stale_events > 0 {
            self.events.drain(..std::mem::take(&mut self.stale_events));
        }
    }
}
