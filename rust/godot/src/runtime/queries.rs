//! What cameras, moves, pickups and tools ask of the level.

use foothold_reach::Live;
use foothold_sim::glam::DVec3;
use foothold_sim::level::Shape;
use foothold_sim::{
    Aabb, BadVector, Character, CharacterId, Contact, MAX_SPEED, MoveContext, Surroundings, World, check_vector,
};
use godot::classes::{CollisionObject3D, CollisionShape3D, Shape3D};
use godot::prelude::*;

use super::Simulation;
use super::actors::fix_respawn;
use crate::bindings::convert::ToSim;
use crate::mirror::Mirror;

/// Room round a camera's sweep, in metres, so that the next frames' sweeps are already mirrored.
const VIEW_MARGIN: f64 = 1.0;
/// For how many physics frames a view stays mirrored after its last use.
const VIEW_FRAMES: u64 = 4;

/// Room round a prop's way, in metres, for a blow that sends it elsewhere.
const PROP_MARGIN: f64 = 0.25;
/// More regions than this are quicker to mirror as one.
const FEW_REGIONS: usize = 16;

/// The part of the level that a question is about.
pub enum Extent {
    Box(Aabb),
    Ray([DVec3; 2]),
}

/// Where the level is mirrored.
#[derive(Default)]
pub(super) struct Regions {
    /// What cameras look through, each with the physics frame in which it was last used.
    views: Vec<(Aabb, u64)>,
    /// Kept for its capacity.
    all: Vec<Aabb>,
}

impl Regions {
    /// Makes the level current for a step of `seconds`, round each character, view and prop that may move.
    pub fn mirror(&mut self, world: &mut World, mirror: &mut Mirror, seconds: f64, frame: u64) {
        let mut beyond = 0.0_f64;
        self.all.clear();
        for (_, character) in world.characters_mut() {
            fix_respawn(character);
            self.all.push(character.sweep(seconds));
            beyond = beyond.max(character.look_beyond());
        }
        self.views.retain(|(_, used)| frame - used <= VIEW_FRAMES);
        self.all.extend(self.views.iter().map(|(view, _)| *view));
        world.settle_props();
        // A heap is one region, or each of its props would look up all its neighbours.
        let mut props: Vec<_> = world.props.regions(seconds).map(|region| region.grown(PROP_MARGIN)).collect();
        self.all.extend(foothold_mirror::merge(&mut props, 1.0));
        self.all.extend(world.props.take_suspect_regions());
        mirror.sync(world, &self.all, beyond);
        if !world.props.is_empty() {
            mirror.sync_bodies(&mut world.level, world.props.supports());
            mirror_suspects(world, mirror);
        }
    }

    /// Returns the view that has to be mirrored for `region`, unless one covers it.
    fn use_view(&mut self, region: &Aabb, frame: u64) -> Option<Aabb> {
        self.views.retain(|(_, used)| frame - used <= VIEW_FRAMES);
        if let Some((_, used)) = self.views.iter_mut().find(|(view, _)| view.contains(region)) {
            *used = frame;
            return None;
        }
        self.views.push((region.grown(VIEW_MARGIN), frame));
        Some(region.grown(VIEW_MARGIN))
    }
}

/// What a sync finds may disturb more sleeping props, and the level must be current round those too.
fn mirror_suspects(world: &mut World, mirror: &mut Mirror) {
    loop {
        world.settle_props();
        let regions = world.props.take_suspect_regions();
        match regions.len() {
            0 => return,
            1..=FEW_REGIONS => regions.iter().for_each(|region| mirror.sync_region(&mut world.level, region)),
            _ => mirror.sync_region(&mut world.level, &regions.iter().fold(Aabb::EMPTY, |all, one| all.union(one))),
        }
    }
}

impl Simulation {
    /// The free share of a sphere's way through the level, which passes characters and one-way shapes.
    pub fn sweep_view(&self, from: DVec3, to: DVec3, radius: f64, mask: u32) -> f64 {
        self.with(|parts, world| {
            if let Some(view) =
                parts.regions.use_view(&Aabb::around([from, to]).grown(radius), self.clock.physics_frame())
            {
                self.mirror().sync_region(&mut world.level, &view);
            }
            world.level.sweep_sphere(from, to, radius, mask).map_or(1.0, |hit| hit.fraction)
        })
    }

    /// Lends a character as a move sees it, with the level current in the `region` that the question is about.
    pub fn ask<Answer>(
        &self,
        id: CharacterId,
        region: impl FnOnce(&Character) -> Extent,
        question: impl FnOnce(&mut MoveContext) -> Answer,
    ) -> Option<Answer> {
        let seconds = Surroundings::usable(self.step_seconds()).unwrap_or_else(|| self.clock.tick_seconds());
        self.with(|parts, world| {
            let character = world.character_mut(id)?;
            parts.actors.get_mut(id)?.read(character, &self.bodies);
            match (region(character), character.capsule().mask) {
                (Extent::Box(region), _) => self.mirror().sync_region(&mut world.level, &region),
                (Extent::Ray(ends), mask) => self.mirror().sync_ray(&mut world.level, ends, mask),
            }
            world.with_context(id, seconds, question)
        })
    }

    /// Moves one character now, by a game's own velocity.
    pub fn move_actor(&self, id: CharacterId, velocity: DVec3, drop_through: bool) -> Result<(), BadVector> {
        let (seconds, velocity) = (self.step_seconds(), check_vector("velocity", velocity, MAX_SPEED)?);
        self.read_lanes();
        let moved = self.with(|parts, world| {
            let (index, character) = (world.index_of(id)?, world.character_mut(id)?);
            parts.actors.get_mut(id)?.read(character, &self.bodies);
            fix_respawn(character);
            let sweep = character.sweep_at(velocity + character.state().floor_velocity(), seconds);
            let beyond = character.look_beyond();
            self.mirror().sync_one(&mut world.level, index, &sweep, beyond);
            Some(world.move_character(id, velocity, drop_through, seconds))
        });
        self.show_actor(id);
        moved.unwrap_or(Ok(()))
    }

    /// Lends the world to `ask`, mirroring each part of the level that it looks at.
    pub fn with_live<Answer>(&self, seconds: f64, ask: impl FnOnce(&mut Live) -> Answer) -> Answer {
        self.read_scene();
        self.read_lanes();
        let mirror = &mut *self.mirror();
        let refresh = &mut |level: &mut _, region: &_| mirror.sync_region(level, region);
        ask(&mut Live { world: &mut self.world_mut(), seconds, refresh })
    }

    pub fn shape_of(&self, shape: &Gd<Shape3D>) -> Option<Shape> {
        self.mirror().shape_of(shape)
    }

    /// Which shape of its body a contact is on, as Godot's rays count them.
    pub fn shape_index(&self, contact: &Contact) -> i32 {
        if contact.character.is_some() { 0 } else { self.mirror().shape_index(contact.body, contact.collider) }
    }

    /// Makes the whole level current, not only what is near a character.
    pub fn mirror_everything(&self) {
        self.read_scene();
        self.read_all_zones();
        self.read_gravity_areas();
        self.mirror().sync_all(&mut self.world_mut().level);
    }

    /// Whether a character reaches into an enabled shape of `zone`.
    pub fn actor_overlaps(&self, id: CharacterId, zone: &Gd<Node3D>) -> bool {
        if !zone.is_inside_tree() {
            return false;
        }
        self.read_actor(id);

        let touches = |shape: Option<Gd<Shape3D>>, pose: Transform3D| {
            let shape = shape.and_then(|shape| self.shape_of(&shape));
            shape.zip(self.world().character(id)).is_some_and(|(shape, it)| it.overlaps(&shape, &pose.to_sim()))
        };
        let pose = zone.get_global_transform();
        match_class! { zone.clone(),
            holder @ CollisionShape3D => !holder.is_disabled() && touches(holder.get_shape(), pose),
            mut body @ CollisionObject3D => body.get_shape_owners().as_slice().iter().any(|&owner| {
                let (owner, count) = (owner as u32, body.shape_owner_get_shape_count(owner as u32));
                let pose = pose * body.shape_owner_get_transform(owner);
                !body.is_shape_owner_disabled(owner)
                    && (0..count).any(|index| touches(body.shape_owner_get_shape(owner, index), pose))
            }),
            _ => {
                godot_error!("PlatformerCharacter: overlaps() needs an area, a body or a CollisionShape3D, not {zone}");
                false
            }
        }
    }
}
