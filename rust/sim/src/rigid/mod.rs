//! How a character of finite mass and strength meets the rigid bodies of a physics engine.
//!
//! The step treats a rigid body as solid and never moves it. Between steps the engine's solver meets a [`Proxy`]
//! instead: a dynamic capsule of the character's mass that cannot turn. The solver knows the hinges and stacks behind
//! a body, so it finds the weight on a seesaw and the share of a blow. Each tick:
//!
//! 1. Step the world.
//! 2. [`Proxy::plan`], give the engine's capsule that place, velocity and mass, and apply the [`Push`]es.
//! 3. Step the engine.
//! 4. Give what [`Proxy::knock`] returns to [`Character::take_knock`].

mod floor;
mod touch;

use glam::DVec3;

use crate::level::{BodyId, BodyKind, Level};
use crate::{Character, MAX_SPEED};
pub(crate) use floor::slip;
use touch::Touch;
pub use touch::{CONTACT_GAP, is_at_peace};

/// A change of velocity under this, in m/s, is absorbed: it would end a dash and move nobody.
const MIN_KNOCK: f64 = 0.2;
/// For how many steps a character keeps ahead of a driven body before it tries again to stop.
const DRIVEN_STEPS: u8 = 4;
/// The share of its overlap with a driven body that it makes up in a step.
const CATCH_UP: f64 = 0.25;
/// How many times a velocity is clipped against every touching body before it is given up.
const CLIP_PASSES: usize = 4;
/// A velocity into a body of under this, in m/s, is rounding.
const CLIP_SLACK: f64 = 1e-3;

/// What the rules ask of the engine.
pub trait RigidBodies {
    /// Whether the body's mask includes any of `layers`.
    fn feels(&self, body: BodyId, layers: u32) -> bool;
    /// The velocity, in m/s, of the body's material at `point`.
    fn velocity_at(&self, body: BodyId, point: DVec3) -> DVec3;
}

/// An impulse in N·s, through the body's centre of mass so that a crate slides and does not tip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Push {
    pub body: BodyId,
    pub impulse: DVec3,
}

/// What a character has done since the engine last stepped.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// Without a step its velocity takes it nowhere, and pushes nothing.
    pub has_stepped: bool,
    /// The speed that it landed at, in m/s.
    pub impact_speed: Option<f64>,
}

/// What stands for a character in the engine's next step. Keep it from tick to tick.
#[derive(Clone, Debug, Default)]
pub struct Proxy {
    pub feet: DVec3,
    pub velocity: DVec3,
    /// In kg.
    pub mass: f64,
    pub pushes: Vec<Push>,
    /// The rigid body that bears it, and the most mass that this can be given.
    load: Option<(BodyId, f64)>,
    /// From the character's feet to its own.
    offset: DVec3,
    /// The character's velocity in the world, less what it would run or fall into a body with.
    own_velocity: DVec3,
    /// What the solver left it with, if a body was pressing on it.
    yielding: Option<DVec3>,
    /// A body that did more than its mass could, having a motor or something heavy behind it, and for how many more
    /// steps that is believed.
    driver: Option<(BodyId, u8)>,
    touches: Vec<Touch>,
}

impl Proxy {
    /// Prepares for an engine step of `seconds`. `under` is the proxy that this one stands on, if that is a load.
    pub fn plan(
        &mut self,
        character: &Character,
        level: &Level,
        engine: &impl RigidBodies,
        effort: Effort,
        under: Option<&Proxy>,
        seconds: f64,
    ) {
        let floor = character.floor_body().and_then(|body| Some((body, level.bulk(body)?)));
        touch::gather(character, level, engine, floor.map(|(body, _)| body), &mut self.touches);
        let (rest, wanted) = velocities(character, effort);
        self.own_velocity = self.clipped(character, rest, wanted);
        self.share_out_strength(character, wanted, seconds);

        let (mass, is_landing) = (character.capsule().mass, effort.impact_speed.is_some());
        let load = floor.map(|(body, bulk)| (body, floor::max_load(bulk, is_landing, seconds)));
        self.load = load.or(under.and_then(|under| under.load));
        self.mass = self.load.map_or(mass, |(_, most)| most.min(mass));
        // It rides its floor and does not walk on it, since friction would drag the floor along under it.
        self.velocity = under.map_or(self.own_velocity, |under| under.velocity);
        if let (Some((body, bulk)), Some(ground)) = (floor, character.state().ground()) {
            self.velocity = engine.velocity_at(body, ground.point);
            if floor::is_litter(bulk, mass, character.current_radius()) {
                self.velocity = rest.with_y(self.velocity.y.min(rest.y));
            }
        }
        if let Some(speed) = effort.impact_speed.filter(|_| self.is_load()) {
            self.velocity.y = self.velocity.y.min(-speed);
        }
        self.keep_yielding();
        self.offset = touch::contact_offset(character, level, floor.is_some(), &self.touches)
            + under.map_or(DVec3::ZERO, |under| under.offset);
        self.feet = character.state().position() + self.offset;
    }

    /// Whether it stands on a rigid body, or on a character that does.
    pub fn is_load(&self) -> bool {
        self.load.is_some()
    }

    /// The rigid bodies that bear it or touch it.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        let touches = self.touches.iter().filter(|touch| touch.feels && touch.is_close());
        touches.map(|touch| touch.body).chain(self.load.map(|(body, _)| body))
    }

    /// The change in the character's velocity, given the `velocity` that the solver left the proxy with.
    /// `fallen` is what gravity has added to that.
    pub fn knock(
        &mut self,
        character: &Character,
        engine: &impl RigidBodies,
        velocity: DVec3,
        fallen: DVec3,
        seconds: f64,
    ) -> DVec3 {
        let (mass, is_on_floor) = (character.capsule().mass, character.state().is_on_floor());
        let after = if is_on_floor { velocity } else { velocity - fallen };
        let mut knock = DVec3::ZERO;
        self.driver = self.driver.and_then(|(body, steps)| Some((body, steps.checked_sub(1)?)));
        for touch in self.touches.iter().rev() {
            let own = (self.own_velocity + knock).dot(touch.normal);
            let gained = after.dot(touch.normal) - own;
            // The proxy meets walls and floors too, so a body is credited with no more than it could have done.
            let shared = (touch.speed() - own) * touch.mass / (touch.mass + mass);
            let most = if touch.feels { shared * 2.0 } else { shared }.max(0.0);
            let mut change = gained.clamp(0.0, most);

            let kept = || engine.velocity_at(touch.body, touch.point).dot(touch.normal);
            let presses = touch.feels && touch.is_close();
            if presses && gained > most + CLIP_SLACK && kept() - own.max(0.0) > most.max(MIN_KNOCK) {
                self.driver = Some((touch.body, DRIVEN_STEPS));
            }
            if presses && self.driver.is_some_and(|(body, _)| body == touch.body) && kept() > MIN_KNOCK {
                // A light body does not push by overlap, so the character must keep ahead in spite of its braking.
                let catch_up = (-touch.gap / seconds * CATCH_UP).clamp(0.0, kept());
                change = change.max(kept() + catch_up + character.movement().deceleration * seconds - own);
            }
            knock += touch.normal * change;
        }
        self.yielding = (knock != DVec3::ZERO).then_some(after);
        if is_on_floor {
            knock.y = 0.0;
        }
        if knock.length() < MIN_KNOCK { DVec3::ZERO } else { knock }
    }

    /// `wanted`, without what would carry the character's own momentum into a body: it has only its strength to push
    /// with. A rise is kept, so that a jump shares its momentum with what is overhead.
    fn clipped(&self, character: &Character, rest: DVec3, wanted: DVec3) -> DVec3 {
        let rise = DVec3::Y * if character.state().is_on_floor() { 0.0 } else { wanted.y.max(0.0) };
        let mut velocity = wanted - rise;
        for _ in 0..CLIP_PASSES {
            let before = velocity;
            for touch in self.touches.iter().filter(|touch| touch.is_solid && touch.is_close()) {
                let excess = touch.speed().min(rest.dot(touch.normal)) - velocity.dot(touch.normal);
                velocity += touch.normal * excess.max(0.0);
            }
            if velocity.distance(before) < CLIP_SLACK {
                return velocity + rise;
            }
        }
        rest + rise
    }

    /// Brings the bodies in its way up to its own speed, lightest first, as far as `push_force` goes.
    fn share_out_strength(&mut self, character: &Character, wanted: DVec3, seconds: f64) {
        self.pushes.clear();
        let mut left = character.movement().push_force * seconds;
        for touch in self.touches.iter().filter(|touch| touch.is_in_the_way(character)) {
            let Some((way, body_speed)) = touch.approach().map(|(way, speed)| (-way, -speed)) else { continue };
            let impulse = ((wanted.dot(way) - body_speed) * touch.mass).min(left);
            if impulse > 0.0 && character.state().velocity().dot(way) > 0.0 {
                self.pushes.push(Push { body: touch.body, impulse: way * impulse });
                left -= impulse;
            }
        }
    }

    /// A character brakes far harder than its feet could grip. So while a body presses on it, the proxy keeps the
    /// velocity that it was given, and the body meets only friction.
    fn keep_yielding(&mut self) {
        let Some(yielding) = self.yielding.take() else { return };
        for touch in self.touches.iter().filter(|touch| touch.feels && touch.is_close()) {
            if let Some((way, speed)) = touch.approach().filter(|&(_, speed)| speed > 0.0) {
                self.velocity += way * (yielding.dot(way).min(speed) - self.velocity.dot(way)).max(0.0);
            }
        }
    }
}

impl Character {
    /// Adds a blow to its own velocity, which it then brakes or steers out of. The sum of many, kept as impulses are,
    /// would throw a character that steers into a body in mid-air.
    pub fn take_knock(&mut self, knock: DVec3) {
        let _refused_if_not_finite = self.set_velocity((self.state().velocity() + knock).clamp_length_max(MAX_SPEED));
    }
}

/// Whether this is a rigid body that the character can slide along the ground, at Godot's default friction of 1.
pub fn can_push(character: &Character, kind: BodyKind, gravity: f64) -> bool {
    matches!(kind, BodyKind::Rigid { mass } if mass * gravity < character.movement().push_force)
}

/// The velocity in the world that it would have if it stood still, and the one that it has.
fn velocities(character: &Character, effort: Effort) -> (DVec3, DVec3) {
    let state = character.state();
    match state.ground() {
        _ if !effort.has_stepped => (DVec3::ZERO, DVec3::ZERO),
        Some(ground) => {
            let own = state.velocity();
            let along_slope = own.with_y(-own.with_y(0.0).dot(ground.normal) / ground.normal.y);
            (state.floor_velocity(), state.floor_velocity() + along_slope)
        }
        None => (DVec3::ZERO, state.velocity()),
    }
}
