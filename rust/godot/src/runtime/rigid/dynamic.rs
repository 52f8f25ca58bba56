//! A character's body while it stands for the character in the engine's solver.

use foothold_sim::Character;
use foothold_sim::glam::DVec3;
use foothold_sim::level::BodyId;
use foothold_sim::rigid::{Proxy, RigidBodies};
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyDampMode, BodyMode, BodyParameter, BodyState};
use godot::prelude::*;

use crate::bindings::convert::{ToEngine, ToSim};

/// A body this near to where it should be, in metres and in m/s, is left alone, so that it and what it touches can sleep.
const AT_REST: (f32, f32) = (1e-3, 1e-2);
/// Rays may find it this far, in metres, from its character.
const NEAR_ENOUGH: f32 = 1e-2;

/// A move faster than this, in m/s, was a teleport, which carries no rider.
const MAX_RIDE_SPEED: f64 = 100.0;

pub(super) enum Notice {
    /// Its mask leaves the character out.
    None,
    /// The same, but it reports what touches it.
    Contacts,
    /// Nothing, until something wakes it.
    Asleep,
    Full,
}

/// The physics server, as the rules see it. Use it only in a physics tick.
pub(super) struct Server(Gd<PhysicsServer3D>);

impl Server {
    pub fn new() -> Self {
        Self(PhysicsServer3D::singleton())
    }

    fn get<Value: FromGodot + Default>(&self, body: Rid, state: BodyState) -> Value {
        self.0.body_get_state(body, state).try_to().unwrap_or_default()
    }

    fn set(&mut self, body: Rid, state: BodyState, value: impl ToGodot) {
        self.0.body_set_state(body, state, &value.to_variant());
    }

    fn is_asleep(&self, body: BodyId) -> bool {
        self.exists(body.to_engine()) && self.get(body.to_engine(), BodyState::SLEEPING)
    }

    /// What a rigid body would notice of a character on `layers`.
    pub fn notice(&self, body: BodyId, layers: u32) -> Notice {
        let rid = body.to_engine();
        if !self.exists(rid) {
            return Notice::None;
        }
        match (self.0.body_get_collision_mask(rid) & layers != 0, self.0.body_get_max_contacts_reported(rid) > 0) {
            (false, false) => Notice::None,
            (false, true) => Notice::Contacts,
            (true, false) if self.get(rid, BodyState::SLEEPING) => Notice::Asleep,
            (true, _) => Notice::Full,
        }
    }

    fn exists(&self, body: Rid) -> bool {
        // The direct state is the one thing that may be asked of a freed body.
        self.0.clone().body_get_direct_state(body).is_some()
    }
}

impl RigidBodies for Server {
    fn feels(&self, body: BodyId, layers: u32) -> bool {
        self.exists(body.to_engine()) && self.0.body_get_collision_mask(body.to_engine()) & layers != 0
    }

    fn velocity_at(&self, body: BodyId, point: DVec3) -> DVec3 {
        let Some(state) = self.0.clone().body_get_direct_state(body.to_engine()) else { return DVec3::ZERO };
        // Unlike the direct state, this waits for what scripts have sent to a server on another thread.
        let pose: Transform3D = self.get(body.to_engine(), BodyState::TRANSFORM);
        let velocity = state.get_velocity_at_local_position(point.to_engine() - pose.origin).to_sim();
        if velocity.is_finite() { velocity } else { DVec3::ZERO }
    }
}

pub(super) struct Dynamic {
    pub proxy: Proxy,
    /// What rigid bodies did to it in the engine's last step, until the world's next.
    knock: Option<DVec3>,
    body: Rid,
    /// Where the character was when the last tick began.
    feet: Option<DVec3>,
    /// What the server has been told.
    mass: f64,
    may_sleep: bool,
    /// The length of the engine's step, from when it is prepared until it is read.
    seconds: Option<f64>,
}

impl Dynamic {
    pub fn start(body: Rid, server: &mut PhysicsServer3D) -> Self {
        server.body_set_mode(body, BodyMode::RIGID_LINEAR);
        server.body_set_param(body, BodyParameter::LINEAR_DAMP_MODE, &BodyDampMode::REPLACE.to_variant());
        Self { proxy: Proxy::default(), knock: None, body, feet: None, mass: 0.0, may_sleep: true, seconds: None }
    }

    pub fn stop(mut self, server: &mut PhysicsServer3D) {
        self.remove_exceptions(server);
        // Godot Physics would keep the velocity, as a conveyor's.
        server.body_set_state(self.body, BodyState::LINEAR_VELOCITY, &Vector3::ZERO.to_variant());
        server.body_set_state(self.body, BodyState::CAN_SLEEP, &true.to_variant());
    }

    /// Gives the server the proxy's plan for a step of `seconds`.
    pub fn write(&mut self, character: &Character, seconds: f64, server: &mut Server) {
        let (body, proxy) = (self.body, &self.proxy);
        if std::mem::replace(&mut self.mass, proxy.mass) != proxy.mass {
            server.0.body_set_param(body, BodyParameter::MASS, &proxy.mass.to_variant());
        }
        let is_still = !self.put(upright(character, proxy.feet), AT_REST.0, proxy.velocity, server);
        // On a floor it has no velocity of its own, so the server would let it sleep as it walks.
        if std::mem::replace(&mut self.may_sleep, is_still) != is_still {
            server.set(body, BodyState::CAN_SLEEP, is_still);
        }
        // Godot Physics wakes what an awake body touches only after the step in which it should have moved.
        let bodies = || proxy.bodies().chain([body.to_sim()]);
        if bodies().any(|body| !server.is_asleep(body)) {
            for body in bodies() {
                if server.is_asleep(body) {
                    server.set(body.to_engine(), BodyState::SLEEPING, false);
                }
            }
        }
        for push in &proxy.pushes {
            server.0.body_apply_central_impulse(push.body.to_engine(), push.impulse.to_engine());
        }
        // These last only until the next tick begins, so the game's physics code never finds them.
        proxy.passing.iter().for_each(|other| server.0.body_add_collision_exception(body, other.to_engine()));
        self.seconds = Some(seconds);
    }

    /// Takes what the engine's step did, and puts the body back where rays and riders expect the character.
    pub fn read(&mut self, character: &Character, server: &mut Server) {
        self.remove_exceptions(&mut server.0);
        let (Some(seconds), Some(state)) = (self.seconds.take(), server.0.body_get_direct_state(self.body)) else {
            return;
        };
        let (velocity, fallen) = (state.get_linear_velocity().to_sim(), state.get_total_gravity().to_sim() * seconds);
        let knock = self.proxy.knock(character, server, velocity, fallen, seconds);
        self.knock = (knock != DVec3::ZERO).then_some(knock);

        let state = character.state();
        let wanted = state.velocity() + if state.is_on_floor() { state.floor_velocity() } else { DVec3::ZERO };
        let made = self.feet.replace(state.position()).map(|before| (state.position() - before) / seconds);
        let velocity = made.filter(|made| made.length() < MAX_RIDE_SPEED).unwrap_or(wanted);
        if self.put(upright(character, state.position()), NEAR_ENOUGH, velocity, server) {
            // Reading waits for a server on another thread to catch up.
            server.0.body_get_mode(self.body);
        }
    }

    /// Hands over what `read` found, unless the game has since put the character somewhere else.
    pub fn give_knock(&mut self, character: &mut Character) {
        let is_there = character.state().position().distance(self.proxy.feet) < character.current_height();
        if let Some(knock) = self.knock.take().filter(|_| is_there) {
            character.take_knock(knock);
        }
    }

    fn remove_exceptions(&mut self, server: &mut PhysicsServer3D) {
        self.proxy
            .passing
            .drain(..)
            .for_each(|other| server.body_remove_collision_exception(self.body, other.to_engine()));
    }

    /// Returns whether the body had to be changed.
    fn put(&self, pose: Transform3D, slack: f32, velocity: DVec3, server: &mut Server) -> bool {
        let (velocity, now) = (velocity.to_engine(), server.get::<Transform3D>(self.body, BodyState::TRANSFORM));
        let is_there = now.origin.distance_to(pose.origin) <= slack
            && (0..2).all(|row| now.basis.rows[row].distance_to(pose.basis.rows[row]) <= slack);
        if !is_there {
            server.set(self.body, BodyState::TRANSFORM, pose);
        }
        let has_velocity =
            server.get::<Vector3>(self.body, BodyState::LINEAR_VELOCITY).distance_to(velocity) <= AT_REST.1;
        if !has_velocity {
            server.set(self.body, BodyState::LINEAR_VELOCITY, velocity);
        }
        !(is_there && has_velocity)
    }
}

/// The body's transform with its feet at `feet`.
pub(super) fn upright(character: &Character, feet: DVec3) -> Transform3D {
    Transform3D::new(character.state().rotation().to_engine(), feet.to_engine())
}
