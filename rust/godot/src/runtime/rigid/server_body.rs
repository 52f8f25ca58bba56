//! The mode of a character's body on the physics server.

use foothold_sim::Character;
use foothold_sim::rigid::Effort;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{CollisionObject3D, PhysicsServer3D};
use godot::prelude::*;

use super::capsule::Capsule;
use super::dynamic::{Dynamic, upright};
use crate::runtime::Activity;

/// For how many ticks a body keeps a mode that it no longer needs, since each change has a cost.
const LINGER_TICKS: u8 = 10;

/// From the cheapest to the dearest. Moving a kinematic body costs Jolt more than all the rest of a character's tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::runtime) enum Mode {
    /// Enough for areas and rays.
    Static,
    /// It has a velocity, which joints, cloth and riders need.
    Kinematic,
    /// It has a mass, which rigid bodies need.
    Dynamic,
}

pub(in crate::runtime) struct ServerBody {
    /// None until it is first set.
    mode: Option<Mode>,
    linger: u8,
    pub(super) capsule: Capsule,
    pub(super) effort: Effort,
    pub(super) dynamic: Option<Box<Dynamic>>,
}

impl ServerBody {
    pub fn of(character: &Character, body: &CollisionObject3D) -> Self {
        Self { mode: None, linger: 0, capsule: Capsule::of(character, body), effort: Effort::default(), dynamic: None }
    }

    /// Call when Godot may have set the body's mode.
    pub fn forget_mode(&mut self) {
        self.mode = None;
    }

    /// Call under Jolt as the body enters the space, before Jolt has put it in a tree. Each later change of tree leaves
    /// nodes behind until the next tick, and with thousands of characters at once Jolt runs out of them and aborts.
    pub fn start_static(&mut self, body: Rid) {
        PhysicsServer3D::singleton().body_set_mode(body, BodyMode::STATIC);
        self.mode = Some(Mode::Static);
    }

    /// Call when the character leaves the simulation.
    pub fn release(&mut self, body: Rid, character: &Character) {
        if self.dynamic.is_some() {
            self.set_mode(Mode::Kinematic, body, character);
        }
    }

    pub fn mode(&self) -> Option<Mode> {
        self.mode
    }

    /// Call once a tick with the mode that it needs.
    #[inline(always)]
    pub(super) fn ask_for(&mut self, mode: Mode, activity: Activity, body: Rid, character: &Character) {
        if Some(mode) < self.mode && self.linger > 0 && activity == Activity::Running {
            self.linger -= 1;
            return;
        }
        self.linger = LINGER_TICKS;
        if Some(mode) != self.mode {
            self.set_mode(mode, body, character);
        }
    }

    #[cold]
    fn set_mode(&mut self, mode: Mode, body: Rid, character: &Character) {
        let mut server = PhysicsServer3D::singleton();
        if let Some(dynamic) = self.dynamic.take() {
            dynamic.stop(&mut server);
        }
        // Jolt puts a kinematic body nowhere until it steps, and would then sweep it there.
        let place = upright(character, character.state().position()).to_variant();
        server.body_set_state(body, BodyState::TRANSFORM, &place);
        match mode {
            Mode::Static => server.body_set_mode(body, BodyMode::STATIC),
            Mode::Kinematic => server.body_set_mode(body, BodyMode::KINEMATIC),
            Mode::Dynamic => self.dynamic = Some(Box::new(Dynamic::start(body, &mut server))),
        }
        server.body_set_state(body, BodyState::TRANSFORM, &place);
        self.mode = Some(mode);
    }
}
