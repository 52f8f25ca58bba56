//! Keeps a [`Level`] the same as the colliders of a Godot world, wherever something is near.
//!
//! Godot announces few of its changes, and asking after every body would cost as much as the level is large. So:
//!
//! - **News** tells of nodes that come, go or move, and of edited shape resources, however far away they are.
//! - **Checks** read the rest (layers, switches, shapes, conveyors) on every tick, for the parts that touch a region.
//! - **Searches** of Godot's space round each region find what has no node, or has come near with no news.
//!
//! Every known part is in an index, but a body enters the level only when a region touches it.

mod arrivals;
mod census;
mod check;
mod geometry;
mod getters;
#[cfg(feature = "editor")]
pub mod lone_shape;
mod nearby;
mod news;
mod physics;
mod probe;
mod report;
mod scale;
mod search;
mod shape_data;
mod solid;
mod source;
mod timing;
#[cfg(feature = "editor")]
mod view;
mod watcher;

use std::cell::RefCell;
use std::collections::BTreeMap;

use foothold_sim::Aabb;
use foothold_sim::level::{BodyId, Level, Shape};
use godot::classes::{PhysicsBody3D, Shape3D, World3D};
use godot::prelude::*;

use census::{Census, PartKey};
use nearby::{FEW_REGIONS, Neighbourhood};
pub use physics::quietly;
use physics::{Physics, creation_count};
use probe::Found;
use shape_data::ShapeData;
pub use watcher::set_watcher_class;

/// The most ticks between two looks at something nearby that is not looked at on every tick.
const LONGEST_WAIT: u64 = 10;
/// The least room round a region, in metres, that is in the level for a character who is pushed out of it.
const PUSH_ROOM: f64 = 0.5;
/// Audits a tick that are made ahead of time while there are few regions.
const SPARE_AUDITS: usize = 16;
/// Solids anywhere that are read in turn on each tick, which clears out freed bodies that had no node.
const FAR_TURNS: usize = 2;
/// The same for a step that the game makes itself, before which moves may have gone unannounced.
const FAR_TURNS_UNANNOUNCED: usize = 64;

/// How many pickups' shapes are kept built. They are all dropped when there are more, freed ones among them.
const MAX_ASKED_SHAPES: usize = 1024;

pub struct Mirror {
    census: Census,
    /// One for each region, in their order.
    neighbourhoods: Vec<Neighbourhood>,
    /// The solids that searches leave out.
    listed: Vec<(usize, Rid)>,
    /// What searches leave out for not being ours to mirror: characters and soft bodies.
    strangers: BTreeMap<Rid, Option<InstanceId>>,
    /// The solids that stand in for GridMaps which have not made their bodies yet.
    stand_ins: Vec<Rid>,
    /// What [`shape_of`](Self::shape_of) has built.
    asked_shapes: RefCell<BTreeMap<Rid, (ShapeData, Option<Shape>)>>,
    next_listed: usize,
    next_far: BodyId,
    creations: u64,
    /// Since the last step, bodies that only a search can find may have come near.
    stirred: bool,
    // Kept for their memory.
    moved: Vec<InstanceId>,
    keys: Vec<usize>,
    parts: Vec<PartKey>,
    found: Vec<Found>,
}

impl Mirror {
    pub fn new(world: &Gd<World3D>, tree: &Gd<SceneTree>) -> Self {
        Self {
            census: Census::new(Physics::new(world), tree),
            neighbourhoods: Vec::new(),
            listed: Vec::new(),
            strangers: BTreeMap::new(),
            stand_ins: Vec::new(),
            asked_shapes: RefCell::default(),
            next_listed: 0,
            next_far: BodyId(0),
            creations: 0,
            stirred: false,
            moved: Vec::new(),
            keys: Vec::new(),
            parts: Vec::new(),
            found: Vec::new(),
        }
    }

    /// Makes all of `level` that touches `regions` current for a step. It is fastest if they keep their order.
    /// What lies up to `beyond` metres outside them is in the level too, and is checked in its turn.
    pub fn sync(&mut self, level: &mut Level, regions: &[Aabb], beyond: f64) {
        let beyond = beyond.max(PUSH_ROOM);
        let spare_audits = if regions.len() <= FEW_REGIONS { SPARE_AUDITS } else { 0 };
        self.begin(spare_audits, level);
        let turns = if self.census.physics.starts_tick() { FAR_TURNS } else { FAR_TURNS_UNANNOUNCED };
        self.follow_far(turns, level);
        let stirred = self.census.physics.is_open && std::mem::take(&mut self.stirred);
        self.search_regions(regions, beyond, stirred, level);
        self.check_listed(stirred, level);
        self.census.spare_audits = [spare_audits; 2];
        self.check_regions(regions, beyond, level);
        self.census.tick += 1;
    }

    /// Makes all of `level` that touches `region` current between two steps.
    pub fn sync_region(&mut self, level: &mut Level, region: &Aabb) {
        self.begin(0, level);
        self.check_region(region, 0.0, None, level);
    }

    /// [`sync`](Self::sync) between two steps, for the one region that was at `index` in the last.
    pub fn sync_one(&mut self, level: &mut Level, index: usize, region: &Aabb, beyond: f64) {
        self.begin(0, level);
        self.check_region(region, beyond, Some(index), level);
    }

    /// Makes the whole of `level` current, at a cost that follows its size.
    pub fn sync_all(&mut self, level: &mut Level) {
        self.begin(usize::MAX, level);
        let keys = |census: &Census| census.solids.iter().map(|(key, _)| key).collect::<Vec<_>>();
        keys(&self.census).into_iter().for_each(|key| self.census.check_whole(key, level));
        self.search_everywhere(level);
        keys(&self.census).into_iter().for_each(|key| self.census.check_whole(key, level));
        keys(&self.census).into_iter().for_each(|key| self.census.load(key, level));
    }

    /// The `Joint3D` and `SoftBody3D` nodes in the tree.
    pub fn joints_and_soft_bodies(&self) -> std::cell::Ref<'_, std::collections::BTreeSet<InstanceId>> {
        std::cell::Ref::map(self.census.newsroom.news.borrow(), |news| &news.joints_and_soft_bodies)
    }

    pub fn is_jolt(&self) -> bool {
        self.census.physics.is_jolt
    }

    /// The node that a body belongs to, as a ray would name it.
    pub fn node_of(&self, body: BodyId) -> Option<Gd<Node3D>> {
        self.census.solids[*self.census.by_id.get(&body)?].source.node()
    }

    /// The same, if it is a body node. It may be used only straight after a sync.
    pub fn body_node_of(&self, body: BodyId) -> Option<&Gd<PhysicsBody3D>> {
        self.census.solids[*self.census.by_id.get(&body)?].source.body()
    }

    /// The index that Godot's rays give to the shape behind `body`'s collider number `collider`, or -1 if it is gone.
    #[allow(dead_code)]
    pub fn shape_index(&self, body: BodyId, collider: usize) -> i32 {
        let Some(&key) = self.census.by_id.get(&body) else { return -1 };
        let is_collider = |part: &solid::Part| part.blocks() && self.census.geometries[part.geometry].shape().is_ok();
        let mut colliders = self.census.solids[key].parts.iter().enumerate().filter(|(_, part)| is_collider(part));
        colliders.nth(collider).map_or(-1, |(index, _)| index as i32)
    }

    /// The bodies that something has come near since the last call.
    pub fn take_newly_near(&mut self) -> impl Iterator<Item = BodyId> {
        std::iter::from_fn(|| self.census.newly_near.pop_first())
    }

    /// The simulation's form of a shape resource.
    pub fn shape_of(&self, shape: &Gd<Shape3D>) -> Option<Shape> {
        let (rid, asked) = (shape.get_rid(), &mut *self.asked_shapes.borrow_mut());
        let data = ShapeData::read(&self.census.physics, rid);
        if asked.get(&rid).is_none_or(|(known, _)| !known.is_same(&data)) {
            if asked.len() >= MAX_ASKED_SHAPES {
                asked.clear();
            }
            let shape = data.build().ok();
            asked.insert(rid, (data, shape));
        }
        asked[&rid].1.clone()
    }

    fn begin(&mut self, spare_audits: usize, level: &mut Level) {
        self.census.pass += 1;
        self.census.spare_audits = [spare_audits; 2];
        self.census.physics.begin();
        self.stirred |= self.take_news(level);
        let creations = creation_count();
        self.stirred |= std::mem::replace(&mut self.creations, creations) != creations;
    }

    fn follow_far(&mut self, turns: usize, level: &mut Level) {
        let ids = self.census.by_id.range(self.next_far..).chain(&self.census.by_id);
        for (id, &key) in ids.take(turns.min(self.census.solids.len())) {
            self.keys.push(key);
            self.next_far = BodyId(id.0 + 1);
        }
        for key in self.keys.drain(..) {
            self.census.follow(key, level);
        }
    }
}
