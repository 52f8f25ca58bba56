//! What one step reads for one character.

use glam::{DVec2, DVec3};

use crate::{Action, ActionSet, Frame, TooManyActions};

/// Steering with a squared length over this is a full push, which rounding must not slow in some directions.
const FULL_PUSH: f64 = 0.9999;

/// One character's controls for one step. Tests, replays and the network all feed it the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StepInput {
    /// World x and z, in parts of [`i16::MAX`], so that every machine reads the same number.
    pub steer: [i16; 2],
    /// World y, in the same parts. It steers only a character whose up is not along y.
    pub steer_y: i16,
    /// A press, which one step takes.
    pub jump: bool,
    pub jump_held: bool,
    pub down: bool,
    /// A press, which one step takes.
    pub dash: bool,
    /// A request to drop through a one-way platform, which one step takes.
    pub drop: bool,
    /// A game's own buttons. The step ignores them.
    pub buttons: u16,
    /// Every other action. The methods below treat these and the built-in ones alike.
    pub actions: ActionSet,
}

impl StepInput {
    /// An input that only steers.
    pub fn toward(steer: DVec2) -> Self {
        let mut input = Self::default();
        input.set_steering(steer);
        input
    }

    /// Stores `steer`, shortened to length 1. What is not a number counts as zero.
    pub fn set_steering(&mut self, steer: DVec2) {
        self.steer = (steer.clamp_length_max(1.0) * f64::from(i16::MAX)).round().as_i16vec2().to_array();
        self.steer_y = 0;
    }

    /// The same for a direction in the world. A character takes the part of it that lies along its floor plane.
    pub fn set_steer_direction(&mut self, direction: DVec3) {
        let parts = (direction.clamp_length_max(1.0) * f64::from(i16::MAX)).round().as_i16vec3();
        (self.steer, self.steer_y) = ([parts.x, parts.z], parts.y);
    }

    /// The steering as a direction in the world, of length up to 1.
    pub fn steer_direction(&self) -> DVec3 {
        let steer = DVec3::from_array([self.steer[0], self.steer_y, self.steer[1]].map(f64::from))
            * (1.0 / f64::from(i16::MAX));
        if steer.length_squared() > FULL_PUSH { steer.normalize() } else { steer }
    }

    /// With its steering along the x and z of `frame`.
    #[inline]
    pub fn in_frame(mut self, frame: &Frame) -> Self {
        if !frame.is_identity() {
            self.set_steer_direction(frame.to_local(self.steer_direction()).with_y(0.0));
        }
        self
    }

    /// The steering, of length up to 1.
    #[inline]
    pub fn steering(&self) -> DVec2 {
        let steer = DVec2::from_array(self.steer.map(f64::from)) * (1.0 / f64::from(i16::MAX));
        let squared = steer.length_squared();
        if squared > FULL_PUSH { steer * (1.0 / squared.sqrt()) } else { steer }
    }

    /// What stays held for the next step.
    #[inline]
    pub fn without_presses(self) -> Self {
        Self { jump: false, dash: false, drop: false, actions: self.actions.without_presses(), ..self }
    }

    pub fn is_held(&self, action: Action) -> bool {
        if action == Action::JUMP { self.jump_held } else { self.actions.get(action).0 }
    }

    /// Whether the next step, or the one under way, has a press of `action`.
    pub fn is_pressed(&self, action: Action) -> bool {
        self.presses().any(|pressed| pressed == action)
    }

    pub fn presses(&self) -> impl Iterator<Item = Action> + use<> {
        let built_in = [(Action::JUMP, self.jump), (Action::DASH, self.dash), (Action::DROP, self.drop)];
        let named = self.actions.iter().map(|(action, _, pressed)| (action, pressed));
        built_in.into_iter().chain(named).filter_map(|(action, pressed)| pressed.then_some(action))
    }

    /// Gives the next step one press of `action`.
    pub fn press(&mut self, action: Action) -> Result<(), TooManyActions> {
        match action {
            Action::JUMP => self.jump = true,
            Action::DASH => self.dash = true,
            Action::DROP => self.drop = true,
            _ => self.actions.set(action, self.is_held(action), true)?,
        }
        Ok(())
    }

    /// Holds `action` or lets it go, and makes no press.
    pub fn set_held(&mut self, action: Action, held: bool) -> Result<(), TooManyActions> {
        match action {
            Action::JUMP => self.jump_held = held,
            _ => self.actions.set(action, held, self.actions.get(action).1)?,
        }
        Ok(())
    }

    /// The same, but going down is a press, as it is for a button.
    pub fn set_action(&mut self, action: Action, held: bool) -> Result<(), TooManyActions> {
        let goes_down = held && !self.is_held(action);
        self.set_held(action, held)?;
        if goes_down { self.press(action) } else { Ok(()) }
    }
}
