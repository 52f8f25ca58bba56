//! Keeps a [`Level`] the same as the colliders of a Godot world, wherever something is near.
//!
//! `foothold_mirror` decides what to read and when. This module reads it from Godot, and adds nothing to the tree.

mod events;
mod exceptions;
mod physics;
mod probe;
mod report;
mod scene;
mod shape_data;
mod shape_edits;
mod source;
#[cfg(feature = "editor")]
mod view;

use std::cell::{Ref, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use foothold_mirror::{LevelCache, ShapeData};
use foothold_sim::glam::DVec3;
use foothold_sim::level::{BodyId, Level, Shape};
use foothold_sim::{Aabb, World};
use godot::classes::{Area3D, Shape3D, World3D};
use godot::prelude::*;

use crate::bindings::convert::ToSim;
use exceptions::Exceptions;
use physics::Backend;
use scene::GodotScene;
use shape_data::ServerShape;
pub use source::OneWayShape;

/// How many pickups' shapes are kept built. They are all dropped when there are more, freed ones among them.
const MAX_ASKED_SHAPES: usize = 1024;

pub struct Mirror {
    cache: LevelCache,
    scene: GodotScene,
    exceptions: Exceptions,
    /// What [`shape_of`](Self::shape_of) has built.
    asked_shapes: RefCell<BTreeMap<Rid, (ServerShape, Option<Shape>)>>,
}

impl Mirror {
    /// It does not keep `world` alive.
    pub fn new(world: &Gd<World3D>, tree: &Gd<SceneTree>) -> Self {
        Self {
            cache: LevelCache::default(),
            scene: GodotScene::new(world, tree),
            exceptions: Exceptions::new(),
            asked_shapes: RefCell::default(),
        }
    }

    /// Call as each physics tick begins, before the game's scripts, whether or not it will have a step.
    /// `is_unused` says that the world has no characters.
    pub fn start_tick(&mut self, level: &mut Level, is_unused: bool) {
        self.scene.physics.read_clock();
        self.scene.physics.catch_up();
        self.cache.start_frame(&mut self.scene, level, is_unused);
    }

    /// Has `call` made as each physics tick begins, for as long as the mirror lives.
    pub fn on_each_tick(&self, tree: &Gd<SceneTree>, mut call: impl FnMut() + 'static) {
        self.scene.events.connect(tree, "physics_frame", move |_| call());
    }

    /// Makes the level within `beyond` metres of `regions`, and the characters' collision exceptions, current for a
    /// step. It is fastest if the regions keep their order.
    pub fn sync(&mut self, world: &mut World, regions: &[Aabb], beyond: f64) {
        self.scene.physics.read_clock();
        self.cache.sync(&mut self.scene, &mut world.level, regions, beyond);
        self.exceptions.update(world, &mut self.scene, self.cache.touched());
    }

    /// Makes `bodies` current too, straight after that.
    pub fn sync_bodies(&mut self, level: &mut Level, bodies: &[BodyId]) {
        self.cache.sync_bodies(&mut self.scene, level, bodies);
    }

    /// Call after a sync for a step of `seconds`, which comes `frame_seconds` of frames after the last.
    pub fn time_moves(&mut self, level: &mut Level, seconds: f64, frame_seconds: f64) {
        self.cache.time_moves(level, seconds, frame_seconds);
    }

    /// Makes all of `level` that touches `region` current between two steps.
    pub fn sync_region(&mut self, level: &mut Level, region: &Aabb) {
        self.scene.physics.read_clock();
        self.cache.sync_region(&mut self.scene, level, region, None);
    }

    /// [`sync`](Self::sync) between two steps, for the one region that was at `index` in the last.
    pub fn sync_one(&mut self, level: &mut Level, index: usize, region: &Aabb, beyond: f64) {
        self.scene.physics.read_clock();
        self.cache.sync_region(&mut self.scene, level, &region.grown(beyond), Some(index));
    }

    /// Makes current all of `level` that a ray on the layers of `mask` can hit.
    pub fn sync_ray(&mut self, level: &mut Level, ends: [DVec3; 2], mask: u32) {
        self.scene.physics.read_clock();
        self.cache.sync_ray(&mut self.scene, level, ends, mask);
    }

    /// Makes the whole of `level` current, at a cost that follows its size.
    pub fn sync_all(&mut self, level: &mut Level) {
        self.scene.physics.read_clock();
        let generators = self.scene.events.inbox.borrow().generators.clone();
        let nodes = generators.into_iter().filter_map(|id| Gd::<Node3D>::try_from_instance_id(id).ok());
        let places = nodes.map(|node| node.get_global_position().to_sim()).filter(|place| place.is_finite());
        self.cache.sync_all(&mut self.scene, level, Aabb::around(places.chain([DVec3::ZERO])));
    }

    pub fn is_jolt(&self) -> bool {
        self.scene.physics.backend == Backend::Jolt
    }

    /// Whether physics runs on a thread of its own.
    pub fn is_threaded(&self) -> bool {
        self.scene.physics.is_threaded
    }

    /// The `Joint3D` and `SoftBody3D` nodes in the tree.
    pub fn joints_and_soft_bodies(&self) -> Ref<'_, BTreeSet<InstanceId>> {
        Ref::map(self.scene.events.inbox.borrow(), |inbox| &inbox.joints_and_soft_bodies)
    }

    /// The `Area3D` nodes in the tree, of any world.
    pub fn areas(&self) -> Ref<'_, BTreeMap<InstanceId, Gd<Area3D>>> {
        Ref::map(self.scene.events.inbox.borrow(), |inbox| &inbox.areas)
    }

    pub fn space(&self) -> Rid {
        self.scene.physics.space
    }

    /// The node that a body belongs to, as a ray would name it. None once that has left the tree.
    pub fn node_of(&self, body: BodyId) -> Option<Gd<Node3D>> {
        let (slot, inbox) = (self.cache.handle(body)?.slot, self.scene.events.inbox.borrow());
        let source = &self.scene.bodies[slot].source;
        let is_in_tree = |node| inbox.open.contains_key(&(node, slot)) || inbox.added.contains(&node);
        source.carrier().is_none_or(is_in_tree).then(|| source.node())?
    }

    /// The index that Godot's rays give to the shape behind `body`'s collider number `collider`, or -1 if it is gone.
    pub fn shape_index(&self, body: BodyId, collider: usize) -> i32 {
        self.cache.part_index(body, collider).map_or(-1, |index| index as i32)
    }

    /// The simulation's form of a shape resource.
    pub fn shape_of(&self, shape: &Gd<Shape3D>) -> Option<Shape> {
        let (rid, asked) = (shape.get_rid(), &mut *self.asked_shapes.borrow_mut());
        self.scene.physics.read_clock();
        if asked.get_mut(&rid).is_none_or(|(known, _)| known.refresh()) {
            if asked.len() >= MAX_ASKED_SHAPES {
                asked.clear();
            }
            let data = ServerShape::new(self.scene.physics.clone(), rid, true);
            let shape = data.build().and_then(Result::ok);
            asked.insert(rid, (data, shape));
        }
        asked[&rid].1.clone()
    }
}

/// One shape in the simulation's form, where there is no mirror.
#[cfg(feature = "editor")]
pub fn read_shape(shape: &Gd<Shape3D>, world: &Gd<World3D>) -> Option<Shape> {
    ServerShape::new(physics::Physics::new(world).into(), shape.get_rid(), true).build()?.ok()
}
