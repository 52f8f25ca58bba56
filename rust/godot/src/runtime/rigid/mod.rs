//! Where characters meet the bodies that Godot simulates. The rules are in [`foothold_sim::rigid`].
//!
//! The engine steps once a physics tick however many steps the world takes, so the server's bodies are prepared as a
//! tick ends and read as the next begins. What they did then waits for the world's next step.

mod capsule;
mod dynamic;
mod server_body;
mod witnesses;

use foothold_sim::level::order::sort_by_key;
use foothold_sim::rigid::{CONTACT_GAP, Proxy, is_at_peace};
use foothold_sim::{Character, CharacterId, Event, GroundKind, IdMap, World};

pub use capsule::{current_size, fit_capsule};
pub(super) use server_body::{Mode, ServerBody};
use witnesses::Witnesses;

use super::{Activity, Actor};
use crate::mirror::Mirror;
use dynamic::{Notice, Server};

/// How near a rigid body or a `CharacterBody3D` comes, in metres, before a character's body is made ready for it.
const READY_GAP: f64 = CONTACT_GAP * 2.0;
/// Up to this many characters are never static in a level with rigid bodies. That costs too little to notice, and
/// serves joints that are made on the server, of which Godot tells nobody.
const FEW_CHARACTERS: usize = 4;

type Actors = IdMap<CharacterId, Actor>;

#[derive(Default)]
pub(super) struct RigidBodies {
    witnesses: Witnesses,
    /// Whether any character's body was dynamic as the last tick ended.
    has_dynamic: bool,
}

impl RigidBodies {
    /// Call as a physics tick begins, before the game's scripts.
    pub fn read(&self, actors: &mut Actors, world: &World) {
        for (id, actor) in actors.iter_mut().take_while(|_| self.has_dynamic) {
            if let Some((dynamic, character)) = actor.server_body.dynamic.as_mut().zip(world.character(id)) {
                dynamic.read(character, &mut Server::new());
            }
        }
    }

    /// Call just before the world's step, unless that repeats a tick.
    pub fn knock(&self, actors: &mut Actors, world: &mut World) {
        for (id, actor) in actors.iter_mut().take_while(|_| self.has_dynamic) {
            if let Some(dynamic) = &mut actor.server_body.dynamic
                && let Some(character) = world.character_mut(id)
            {
                dynamic.give_knock(character);
            }
        }
    }

    /// Call just after that step, before its events are taken.
    pub fn note_efforts(&self, actors: &mut Actors, world: &World) {
        for (id, actor) in actors.iter_mut().take_while(|_| world.level.has_free_bodies()) {
            let effort = &mut actor.server_body.effort;
            effort.has_stepped = true;
            for event in world.character(id).map_or(&[][..], Character::events) {
                if let Event::Landed { impact_speed } = *event {
                    effort.impact_speed = Some(impact_speed);
                }
            }
        }
    }

    /// Call as a physics tick of `seconds` ends, once the nodes are written.
    pub fn prepare(&mut self, actors: &mut Actors, world: &World, mirror: &Mirror, seconds: f64) {
        self.witnesses.update(mirror);
        self.has_dynamic = false;
        // Godot Physics hides static bodies from some areas, and is no slower with kinematic ones.
        let may_be_static = mirror.is_jolt() && !(actors.len() <= FEW_CHARACTERS && world.level.has_free_bodies());
        let mut riders = Vec::new();
        for (id, actor) in actors.iter_mut() {
            let Some(character) = world.character(id) else { continue };
            let mode = match needed_mode(world, actor, character, &self.witnesses) {
                Mode::Static if !may_be_static => Mode::Kinematic,
                mode => mode,
            };
            match character.state().ground().map(|ground| ground.kind) {
                Some(GroundKind::Character(under)) if world.level.has_free_bodies() => {
                    riders.push((id, character, mode, under));
                }
                _ => self.prepare_one(world, actor, character, (mode, None), seconds),
            }
        }
        // Weight is passed down a stack of characters, and a static one on top would pin it.
        let depth = |character| {
            let below = std::iter::successors(Some(character), |it: &&Character| world.character(it.stands_on()?));
            below.take(world.character_count()).count()
        };
        sort_by_key(&mut riders, |rider| depth(rider.1));
        for (id, character, mode, under) in riders {
            let under = actors.get(under).and_then(|under| under.server_body.dynamic.as_ref());
            let under = under.map(|under| under.proxy.clone()).filter(|under| under.is_load());
            let Some(actor) = actors.get_mut(id) else { continue };
            let mode = if under.is_some() && actor.activity == Activity::Running { Mode::Dynamic } else { mode };
            self.prepare_one(world, actor, character, (mode, under.as_ref()), seconds);
        }
    }

    #[inline(always)]
    fn prepare_one(
        &mut self,
        world: &World,
        actor: &mut Actor,
        character: &Character,
        (mode, under): (Mode, Option<&Proxy>),
        seconds: f64,
    ) {
        let body = &mut actor.server_body;
        body.capsule.follow(character, || actor.node.clone().upcast());
        let effort = std::mem::take(&mut body.effort);
        body.ask_for(mode, actor.activity, actor.handle.rid, character);
        if let Some(dynamic) = &mut body.dynamic {
            let server = &mut Server::new();
            dynamic.proxy.plan(character, &world.level, server, effort, under, seconds);
            dynamic.write(character, seconds, server);
            self.has_dynamic = true;
        }
    }
}

/// The cheapest mode that nothing round the character can tell from the right one.
#[inline(always)]
fn needed_mode(world: &World, actor: &Actor, character: &Character, witnesses: &Witnesses) -> Mode {
    let least = if witnesses.watch(actor.handle.rid, character) { Mode::Kinematic } else { Mode::Static };
    if !world.level.has_free_bodies() {
        return least;
    }
    let (mut mode, mut meets_sleeper) = (least, false);
    world.level.free_bodies_near(&character.bounds().grown(READY_GAP), |body, kind| {
        if mode == Mode::Dynamic {
            return;
        }
        let meets = kind.is_rigid() && actor.activity == Activity::Running && !character.exceptions().contains(&body);
        mode = mode.max(match meets.then(|| Server::new().notice(body, character.capsule().layers)) {
            Some(Notice::None) => Mode::Static,
            Some(Notice::Contacts) | None => Mode::Kinematic,
            Some(Notice::Asleep) => {
                meets_sleeper = true;
                Mode::Static
            }
            Some(Notice::Full) => Mode::Dynamic,
        });
    });
    // Any body but a static one wakes what it touches.
    let stays_static = mode == Mode::Static && actor.server_body.mode() == Some(Mode::Static);
    if meets_sleeper && !(stays_static && is_at_peace(character, &world.level, READY_GAP)) {
        Mode::Dynamic
    } else {
        mode
    }
}
