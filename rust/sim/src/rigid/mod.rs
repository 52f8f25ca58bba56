//! How a character of finite mass and strength meets rigid bodies: those of a physics engine, and props.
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
mod knock;
mod touch;

use glam::DVec3;

use crate::level::{BodyId, BodyKind, Bulk, Level, LevelView, Piece};
use crate::{Aabb, Character};
pub(crate) use floor::slip;
use touch::Touch;
pub use touch::{CONTACT_GAP, is_at_peace};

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

    /// The one of its bodies that the character stands on.
    fn floor(&self, character: &Character, level: &Level) -> Option<(BodyId, Bulk)> {
        engine_floor(character, level)
    }

    /// Visits its bodies' pieces that may reach `region`, each with its layers and how far it may go, in metres.
    fn pieces_near(&self, level: LevelView, region: &Aabb, visit: &mut dyn FnMut(Piece, u32, f64)) {
        level.rigid_pieces_near(region, visit);
    }

    /// How far the proxy is put into what it touches, in metres: Godot Physics makes no contact without an overlap, and
    /// solvers leave one this shallow alone.
    fn contact_depth(&self) -> f64 {
        4e-3
    }
}

/// What the character stands on, if that is a rigid body and no prop.
fn engine_floor(character: &Character, level: &Level) -> Option<(BodyId, Bulk)> {
    let floor = character.floor_body().and_then(|body| Some((body, level.bulk(body)?)));
    floor.filter(|&(body, _)| level.body(body).is_some_and(|body| body.kind.is_free()))
}

/// An impulse in N·s, through the body's centre of mass so that a crate slides and does not tip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Push {
    pub body: BodyId,
    pub impulse: DVec3,
    /// Where the character touches it.
    pub point: DVec3,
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
    /// The bodies whose one-way shapes it is being carried through. The engine's capsule must not meet them.
    pub passing: Vec<BodyId>,
    /// The rigid body that bears it, and the most mass that this can be given.
    load: Option<(BodyId, f64)>,
    /// From the character's feet to its own.
    offset: DVec3,
    /// The character's velocity in the world, less what it would run or fall into a body with.
    own_velocity: DVec3,
    touches: Vec<Touch>,
    pub(crate) memory: Memory,
}

/// What a proxy keeps from one step of the engine to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Memory {
    /// What gravity added to its velocity.
    pub fallen: DVec3,
    /// The velocity that the solver left it with, and whether a body was pressing on it.
    pub solved: Option<DVec3>,
    pub is_pressed: bool,
    /// A body that did more than its mass could, having a motor or something heavy behind it, and for how many more
    /// steps that is believed.
    pub driver: Option<(BodyId, u8)>,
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
        let floor = engine.floor(character, level);
        touch::gather(character, level, engine, floor.map(|(body, _)| body), &mut self.touches);
        let (rest, wanted) = velocities(character, effort);
        self.own_velocity = self.clipped(character, rest, wanted);
        let spare = self.share_out_strength(character, wanted, seconds);

        let (mass, is_landing, up) = (character.capsule().mass, effort.impact_speed.is_some(), character.state().up());
        let load = floor.map(|(body, bulk)| (body, floor::max_load(bulk, is_landing, seconds)));
        self.load = load.or(under.and_then(|under| under.load));
        self.mass = self.load.map_or(mass, |(_, most)| most.min(mass));
        // It rides its floor and does not walk on it, since friction would drag the floor along under it.
        self.velocity = under.map_or(self.own_velocity, |under| under.velocity);
        if let (Some((body, bulk)), Some(ground)) = (floor, character.state().ground()) {
            self.velocity = engine.velocity_at(body, ground.point);
            if floor::is_litter(bulk, mass, character.current_radius()) {
                self.velocity = with_rise(character, rest, self.velocity.dot(up).min(rest.dot(up)));
            }
        }
        if !self.is_load() {
            self.lean(character, wanted, spare);
        }
        if let Some(speed) = effort.impact_speed.filter(|_| self.is_load()) {
            self.velocity = with_rise(character, self.velocity, self.velocity.dot(up).min(-speed));
        }
        self.keep_yielding();
        self.offset = character.frame().to_world(touch::contact_offset(
            character,
            level,
            engine.contact_depth(),
            floor.is_some(),
            &self.touches,
        )) + under.map_or(DVec3::ZERO, |under| under.offset);
        self.feet = character.state().position() + self.offset;
        self.passing.clear();
        if let Some((floor, _)) = self.load {
            let ahead = character.bounds().grown(CONTACT_GAP).swept(self.velocity * seconds);
            level.primitives_in(&ahead, character.capsule().mask, |body, one_way, _| {
                let is_known = body == floor || character.exceptions().contains(&body) || self.passing.contains(&body);
                self.passing.extend(one_way.filter(|_| !is_known).map(|_| body));
            });
        }
    }

    /// Whether it stands on a rigid body, or on a character that does.
    pub fn is_load(&self) -> bool {
        self.load.is_some()
    }

    /// The rigid body that bears it.
    pub fn floor(&self) -> Option<BodyId> {
        Some(self.load?.0)
    }

    /// The rigid bodies that bear it or touch it.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        let touches = self.touches.iter().filter(|touch| touch.feels && touch.is_close());
        touches.map(|touch| touch.body).chain(self.floor())
    }

    /// `wanted`, without what would carry the character's own momentum into a body: it has only its strength to push
    /// with. A rise is kept, so that a jump shares its momentum with what is overhead.
    fn clipped(&self, character: &Character, rest: DVec3, wanted: DVec3) -> DVec3 {
        let up = character.state().up();
        let rise = up * if character.state().is_on_floor() { 0.0 } else { wanted.dot(up).max(0.0) };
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

    /// Brings the bodies in its way up to its own speed, lightest first, as far as `push_force` goes. Returns the
    /// impulse that it has to spare.
    fn share_out_strength(&mut self, character: &Character, wanted: DVec3, seconds: f64) -> f64 {
        self.pushes.clear();
        let mut left = character.movement().push_force * seconds;
        for touch in self.touches.iter().filter(|touch| touch.is_in_the_way(character)) {
            let Some((way, body_speed)) = touch.approach().map(|(way, speed)| (-way, -speed)) else { continue };
            let impulse = ((wanted.dot(way) - body_speed) * touch.mass).min(left);
            if impulse > 0.0 && character.state().velocity().dot(way) > 0.0 {
                self.pushes.push(Push { body: touch.body, impulse: way * impulse, point: touch.point });
                left -= impulse;
            }
        }
        left
    }

    /// Leans on the bodies that it pushes with a `spare` impulse, so that its strength reaches what is behind them.
    fn lean(&mut self, character: &Character, wanted: DVec3, spare: f64) {
        let way = self.pushes.iter().map(|push| push.impulse).sum::<DVec3>().normalize_or_zero();
        // A light body that is squeezed may seem faster than what is behind it, which must add no momentum.
        let unearned = self.memory.solved.map_or(0.0, |solved| (self.velocity - solved).dot(way).max(0.0));
        let added = (wanted - self.velocity).dot(way).clamp(0.0, spare / self.mass);
        self.velocity += way * (added - unearned);
        if added > 0.0 && character.state().is_on_floor() {
            // With its weight on the ground, friction would take all of that.
            self.velocity -= self.memory.fallen;
        }
    }
}

/// Whether this is a rigid body that the character can slide along the ground, at Godot's default friction of 1.
pub fn can_push(character: &Character, kind: BodyKind, gravity: f64) -> bool {
    kind.mass().is_some_and(|mass| mass * gravity < character.movement().push_force)
}

/// `velocity`, with `rise` as its speed along the character's up.
fn with_rise(character: &Character, velocity: DVec3, rise: f64) -> DVec3 {
    character.frame().to_world(character.frame().to_local(velocity).with_y(rise))
}

/// The velocity in the world that it would have if it stood still, and the one that it has.
fn velocities(character: &Character, effort: Effort) -> (DVec3, DVec3) {
    let state = character.state();
    match state.local().ground() {
        _ if !effort.has_stepped => (DVec3::ZERO, DVec3::ZERO),
        Some(ground) => {
            let own = state.local().velocity();
            let along_slope = own.with_y(-own.with_y(0.0).dot(ground.normal) / ground.normal.y);
            (state.floor_velocity(), state.floor_velocity() + state.frame().to_world(along_slope))
        }
        None => (DVec3::ZERO, state.velocity()),
    }
}
