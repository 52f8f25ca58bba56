//! The level and the character as the simulation would have them, in a game or in the editor.

use std::rc::Rc;

use foothold_reach::{Hazard, Link, Live, Options, Survey, TouchTarget};
use foothold_sim::glam::{DAffine3, DQuat, DVec3};
use foothold_sim::level::{BodyId, Lane, LaneId, Shape, ZoneId, is_usable_pose};
use foothold_sim::path::Path;
use foothold_sim::{CapsuleSettings, Character, World};
use godot::classes::{Area3D, CollisionObject3D, Engine, ProjectSettings, Shape3D, WorldBoundaryShape3D};
use godot::prelude::*;

use super::link::{self, PlatformerLink};
use crate::bindings::convert::ToSim;
use crate::mirror::Mirror;
use crate::nodes::character::PlatformerCharacter;
use crate::nodes::moves::ready_moves;
use crate::nodes::path_platform::PathPlatform;
use crate::nodes::world::PlatformerWorld;
use crate::nodes::zones::PlatformerZone;
use crate::runtime::Simulation;
use crate::runtime::{carrier_of, project_rules, read_gravity_area};

/// The radius, in metres, that a node with no shape is touched within.
const POINT_RADIUS: f64 = 0.25;
/// How near, in metres, a character must come to a solid to touch it.
const SOLID_MARGIN: f64 = 0.05;
/// Half the side, in metres, of the box that stands in for an endless hazard.
const ENDLESS: f64 = 1e5;

enum Source {
    Game(Rc<Simulation>),
    /// Nothing steps in the editor, so this is built from the nodes.
    Editor(Box<(World, Mirror)>),
}

pub(super) struct Scene {
    source: Source,
    node: Gd<PlatformerCharacter>,
    character: Character,
    seconds: f64,
}

/// `root` and all the nodes under it that are of class `T`.
pub(super) fn all_under<T: Inherits<Node>>(root: &Gd<Node>) -> Vec<Gd<T>> {
    let below = root.find_children_ex("*").type_(&T::class_id().to_gstring()).owned(false).done();
    [root.clone()].into_iter().chain(below.iter_shared()).filter_map(|node| node.try_cast().ok()).collect()
}

fn lineage(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node), |node| node.get_parent())
}

fn is_under_group(node: &Gd<Node3D>, group: &StringName) -> bool {
    lineage(node.clone().upcast()).any(|node| node.is_in_group(group))
}

impl Scene {
    /// `node` must be in the tree.
    pub fn of(node: Gd<PlatformerCharacter>) -> Result<Self, String> {
        let running = node.bind().simulation().map(|(simulation, id)| (simulation.clone(), id));
        if let Some((simulation, id)) = running {
            simulation.read_actor(id);
            let character = node.bind().read(Character::clone);
            let seconds = 1.0 / f64::from(Engine::singleton().get_physics_ticks_per_second());
            // A zone that was added since the last step counts too.
            simulation.read_zones(seconds);
            return Ok(Self { source: Source::Game(simulation), node, character, seconds });
        }
        let mut character = Character::at(node.get_global_position().to_sim()).map_err(|error| error.to_string())?;
        let movement = node.bind().get_movement().map(|movement| movement.bind().settings()).unwrap_or_default();
        let capsule = CapsuleSettings {
            layers: node.get_collision_layer(),
            mask: node.get_collision_mask(),
            ..node.bind().capsule()
        };
        character.set_capsule(capsule).and(character.set_movement(movement)).map_err(|error| error.to_string())?;
        character.moves = ready_moves(&node.clone().upcast());
        let (up, uses_areas) = node.bind().read(|it| (it.own_up(), it.uses_gravity_areas()));
        character.set_up_direction(up).map_err(|error| error.to_string())?;
        character.set_uses_gravity_areas(uses_areas);
        let (mut world, mirror) = edited_world(&node)?;
        if let Some((path, Ok(lane))) = node.bind().lane_node().zip(node.bind().edited_lane()) {
            let (id, carrier) = (LaneId(path.instance_id().to_i64() as u64), carrier_of(&path, &world));
            world.level.lanes.insert(id, Lane { carrier, ..lane });
            character.set_lane(Some(id));
        }
        // In the editor, Engine has the editor's own tick rate.
        let rate = ProjectSettings::singleton().get_setting("physics/common/physics_ticks_per_second");
        let seconds = 1.0 / rate.try_to_relaxed().unwrap_or(60.0_f64).max(1.0);
        Ok(Self { source: Source::Editor(Box::new((world, mirror))), node, character, seconds })
    }

    pub fn spawn(&self) -> DVec3 {
        self.character.state().position()
    }

    pub fn ask<Answer>(&mut self, question: impl FnOnce(&mut Live, &Character) -> Answer) -> Answer {
        let (character, seconds) = (&self.character, self.seconds);
        match &mut self.source {
            Source::Game(simulation) => simulation.with_live(seconds, |live| question(live, character)),
            Source::Editor(edited) => {
                question(&mut Live { world: &mut edited.0, seconds, refresh: &mut |_, _| {} }, character)
            }
        }
    }

    /// The nodes of `group` in the character's world.
    pub fn members(&self, group: &StringName) -> Vec<Gd<Node3D>> {
        let nodes = self.node.get_tree().get_nodes_in_group(group);
        let nodes = nodes.iter_shared().filter_map(|node| node.try_cast::<Node3D>().ok());
        nodes.filter(|node| node.get_world_3d() == self.node.get_world_3d()).collect()
    }

    pub fn survey(&mut self, options: Options, hazard_group: &StringName, ignore_group: &StringName) -> Survey {
        if let Source::Game(simulation) = &self.source {
            simulation.mirror_everything();
        }
        let mut character = self.character.clone();
        if !self.members(ignore_group).is_empty() {
            let mut bodies: Vec<BodyId> = self.ask(|live, _| live.world.level.bodies().map(|(id, _)| id).collect());
            bodies.retain(|&body| self.node_of(body).is_some_and(|node| is_under_group(&node, ignore_group)));
            bodies.extend(character.exceptions());
            character.set_exceptions(&bodies);
        }
        let shapes = self.members(hazard_group).into_iter().flat_map(|node| shapes_under::<Area3D>(&node));
        let hazards = shapes.filter_map(|(shape, pose)| self.box_round(shape, pose)).collect();
        let links = self.links(ignore_group).into_iter().map(|(_, link)| link).collect();
        let ignored = self.zones_under_group(ignore_group);
        let survey = self.ask(|live, _| Survey::new(live.world, &character, live.seconds, options, hazards));
        survey.with_links(links).without_zones(&ignored)
    }

    fn zones_under_group(&self, group: &StringName) -> Vec<ZoneId> {
        let nodes = self.members(group).into_iter().flat_map(|node| all_under::<PlatformerZone>(&node.upcast()));
        let id = |node: Gd<PlatformerZone>| match &self.source {
            Source::Game(simulation) => simulation.zone_id(node.instance_id()),
            Source::Editor(_) => Some(edited_zone_id(&node)),
        };
        nodes.filter_map(id).collect()
    }

    /// The links that are turned on and not in `ignore_group`.
    pub fn links(&self, ignore_group: &StringName) -> Vec<(Gd<PlatformerLink>, Link)> {
        let nodes = self.members(&link::GROUP.into()).into_iter().filter(|node| !is_under_group(node, ignore_group));
        let links = nodes.filter_map(|node| node.try_cast::<PlatformerLink>().ok());
        links.filter_map(|node| Some((node.clone(), node.bind().link()?))).collect()
    }

    /// The areas of `node` and under it; or else its solids; or else its origin.
    pub fn touch_target(&self, node: &Gd<Node3D>) -> TouchTarget {
        let areas = shapes_under::<Area3D>(node).into_iter();
        let mut shapes: Vec<_> = areas.filter_map(|(shape, pose)| Some((self.shape_of(&shape)?, pose))).collect();
        if shapes.is_empty() {
            let solids = shapes_under::<CollisionObject3D>(node).into_iter();
            let boxes = solids.filter_map(|(shape, pose)| self.box_round(shape, pose));
            shapes.extend(boxes.filter_map(|it| Some((Shape::cuboid(it.half + SOLID_MARGIN).ok()?, it.pose))));
        }
        if shapes.is_empty() {
            let pose = DAffine3::from_translation(node.get_global_position().to_sim());
            shapes.extend(Shape::sphere(POINT_RADIUS).ok().map(|shape| (shape, pose)));
        }
        let carrier = lineage(node.clone().upcast()).find_map(|node| node.try_cast::<PathPlatform>().ok());
        TouchTarget { shapes, carrier: carrier.map(|platform| platform.get_rid().to_sim()) }
    }

    fn box_round(&self, shape: Gd<Shape3D>, pose: DAffine3) -> Option<Hazard> {
        if let Ok(boundary) = shape.clone().try_cast::<WorldBoundaryShape3D>() {
            let (normal, offset) = (boundary.get_plane().normal.to_sim().try_normalize()?, boundary.get_plane().d);
            let turn = DQuat::from_rotation_arc(DVec3::Y, normal);
            let below = DAffine3::from_rotation_translation(turn, normal * (f64::from(offset) - ENDLESS));
            return Some(Hazard { pose: pose * below, half: DVec3::splat(ENDLESS) });
        }
        let bounds = self.shape_of(&shape)?.bounds();
        Some(Hazard { pose: pose * DAffine3::from_translation(bounds.center()), half: bounds.size() * 0.5 })
    }

    fn shape_of(&self, shape: &Gd<Shape3D>) -> Option<Shape> {
        match &self.source {
            Source::Game(simulation) => simulation.shape_of(shape),
            Source::Editor(edited) => edited.1.shape_of(shape),
        }
    }

    fn node_of(&self, body: BodyId) -> Option<Gd<Node3D>> {
        match &self.source {
            Source::Game(simulation) => simulation.node_of(body),
            Source::Editor(edited) => edited.1.node_of(body),
        }
    }
}

/// The enabled shapes, with their global poses, of the nodes of class `T` at and under `root`.
fn shapes_under<T: Inherits<Node> + Inherits<CollisionObject3D>>(root: &Gd<Node3D>) -> Vec<(Gd<Shape3D>, DAffine3)> {
    let mut shapes = Vec::new();
    for holder in all_under::<T>(&root.clone().upcast()).into_iter().map(Gd::upcast::<CollisionObject3D>) {
        for owner in holder.get_shape_owners().to_vec().into_iter().map(|owner| owner as u32) {
            let pose = (holder.get_global_transform() * holder.shape_owner_get_transform(owner)).to_sim();
            if !holder.is_shape_owner_disabled(owner) && is_usable_pose(&pose) {
                let count = holder.shape_owner_get_shape_count(owner);
                shapes.extend((0..count).filter_map(|index| Some((holder.shape_owner_get_shape(owner, index)?, pose))));
            }
        }
    }
    shapes
}

fn edited_zone_id(zone: &Gd<PlatformerZone>) -> ZoneId {
    ZoneId(zone.instance_id().to_i64() as u64)
}

/// The world that the scene round `node` will start as.
fn edited_world(node: &Gd<PlatformerCharacter>) -> Result<(World, Mirror), String> {
    let (space, tree) = (node.get_world_3d().ok_or("the character is in no world")?, node.get_tree());
    let root = tree.get_edited_scene_root().ok_or("no scene is open")?;
    let (mut world, mut mirror) = (World::default(), Mirror::new(&space, &tree));
    mirror.sync_all(&mut world.level);
    for zone in all_under::<PlatformerZone>(&root) {
        world.level.zones.insert(edited_zone_id(&zone), PlatformerZone::read(&zone, |shape| mirror.shape_of(shape)));
    }
    for area in all_under::<Area3D>(&root) {
        let id = area.instance_id().to_i64() as u64;
        read_gravity_area(&area, &mirror).into_iter().for_each(|area| world.level.gravity.insert(id, area));
    }

    let mut rules = project_rules();
    if let Some(host) = all_under::<PlatformerWorld>(&root).last() {
        rules = host.bind().rules();
        rules.map_pose = if rules.map_size > 0.0 { host.get_global_transform().to_sim() } else { rules.map_pose };
    }
    world.set_rules(rules).map_err(|error| error.to_string())?;
    for platform in all_under::<PathPlatform>(&root) {
        let parent = platform.get_parent_node_3d().filter(|_| !platform.is_set_as_top_level());
        let parent = parent.map_or(DAffine3::IDENTITY, |parent| parent.get_global_transform().to_sim());
        let offsets: Vec<_> = platform.bind().offsets().into_iter().map(|it| parent.transform_vector3(it)).collect();
        let path = Path::new(platform.get_global_transform().to_sim(), &offsets, platform.bind().travel());
        world.add_platform(platform.get_rid().to_sim(), path.map_err(|error| error.to_string())?);
    }
    Ok((world, mirror))
}
