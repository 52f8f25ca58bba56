//! Every body that we know of: taking it in, indexing it, putting it in the level and forgetting it.

use std::collections::{BTreeMap, BTreeSet};

use foothold_sim::level::{BodyId, Level, is_usable_pose};
use foothold_sim::{Aabb, BoxTree};
use godot::classes::Engine;
use godot::prelude::*;
use slab::Slab;

use super::geometry::Geometries;
use super::news::{Event, Newsroom};
use super::physics::Physics;
use super::probe::Probe;
use super::report::{Fault, Reports};
use super::scale;
use super::shape_data::ShapeData;
use super::solid::Solid;
use super::source::Source;
use super::watcher::{Watch, Watchers};
use crate::bindings::convert::ToSim;

/// Names a part by its solid's key and its place in it.
#[derive(Clone, Copy)]
pub struct PartKey {
    pub solid: usize,
    pub part: usize,
}

/// A node that solids take their transform from.
#[derive(Default)]
pub struct Carrier {
    pub solids: BTreeSet<usize>,
    /// By the node that each is under.
    watches: BTreeMap<InstanceId, Watch>,
    /// The last tick and the last pass on which a watcher spoke.
    pub moved: u64,
    pub heard: u64,
}

pub struct Census {
    pub physics: Physics,
    pub newsroom: Newsroom,
    pub watchers: Watchers,
    pub probe: Probe,
    pub geometries: Geometries,
    reports: Reports,
    pub solids: Slab<Solid>,
    pub by_id: BTreeMap<BodyId, usize>,
    pub carriers: BTreeMap<InstanceId, Carrier>,
    /// Where each part was when its solid last came to rest. Disabled parts are here too.
    pub index: BoxTree<PartKey>,
    /// Covers the changes to the index that the neighbourhoods have not caught up with.
    pub reindexed: Aabb,
    pub awake: Vec<usize>,
    /// The bodies that something has come near, after a time with nothing near.
    pub newly_near: BTreeSet<BodyId>,
    /// A listed solid was forgotten, so searches must stop leaving it out.
    pub lost_listed: bool,
    /// Numbers the step that is being prepared, from a number high enough that zero is long ago.
    pub tick: u64,
    /// Counts syncs, those between steps too.
    pub pass: u64,
    /// Audits that may still be made ahead of time: of parts with a node, and of those without, which have no other news.
    pub spare_audits: [usize; 2],
    in_editor: bool,
}

impl Census {
    pub fn new(physics: Physics, tree: &Gd<SceneTree>) -> Self {
        Self {
            physics,
            newsroom: Newsroom::new(tree),
            watchers: Watchers::new(tree),
            probe: Probe::new(),
            geometries: Geometries::default(),
            reports: Reports::default(),
            solids: Slab::new(),
            by_id: BTreeMap::new(),
            carriers: BTreeMap::new(),
            index: BoxTree::default(),
            reindexed: Aabb::EMPTY,
            awake: Vec::new(),
            newly_near: BTreeSet::new(),
            lost_listed: false,
            tick: 1 << 16,
            pass: 0,
            spare_audits: [0; 2],
            in_editor: Engine::singleton().is_editor_hint(),
        }
    }

    pub fn key_of(&self, rid: Rid) -> Option<usize> {
        self.by_id.get(&rid.to_sim()).copied()
    }

    /// Takes in a body, in place of whatever we knew by its RID. None if it turns out not to be one.
    pub fn adopt(&mut self, rid: Rid, source: Source, level: &mut Level) -> Option<usize> {
        if let Some(known) = self.key_of(rid) {
            self.forget(known, level);
        }
        let reading = source.read(&mut self.physics, rid, Default::default())?;
        let carrier = source.carrier();
        let mut solid = Solid::new(rid, source);
        (solid.transform, solid.status, solid.makeup) = (reading.transform, reading.status, reading.makeup);
        (solid.followed, solid.seen) = (self.pass, self.tick);
        let id = solid.id();
        let key = self.solids.insert(solid);
        self.by_id.insert(id, key);
        if let Some(carrier) = carrier {
            self.carriers.entry(carrier).or_default().solids.insert(key);
        }
        self.reread(key, level);
        Some(key)
    }

    pub fn forget(&mut self, key: usize, level: &mut Level) {
        self.unload(key, level);
        self.unindex(key);
        if self.solids[key].awake {
            self.awake.retain(|&other| other != key);
            self.set_awake(key, false);
        }
        let solid = self.solids.remove(key);
        self.by_id.remove(&solid.id());
        self.newly_near.remove(&solid.id());
        self.lost_listed |= solid.listed;
        if let Some(carrier) = solid.source.carrier().and_then(|id| self.carriers.get_mut(&id)) {
            carrier.solids.remove(&key);
        }
        for part in &solid.parts {
            self.geometries[part.geometry].users.remove(&key);
        }
        solid.parts.iter().for_each(|part| self.geometries.drop_if_unused(part.geometry));
    }

    pub fn forget_carrier(&mut self, node: InstanceId, level: &mut Level) {
        for key in self.carriers.remove(&node).map(|carrier| carrier.solids).unwrap_or_default() {
            self.forget(key, level);
        }
    }

    /// Reads a solid's parts afresh. It leaves the level until something is next near it.
    pub fn reread(&mut self, key: usize, level: &mut Level) {
        self.unindex(key);
        let solid = &mut self.solids[key];
        let read = solid.read_parts(&self.physics);
        let old = std::mem::replace(&mut solid.parts, Vec::with_capacity(read.len()));
        for part in &old {
            self.geometries[part.geometry].users.remove(&key);
        }
        solid.bounds = Aabb::EMPTY;
        for (mut part, resource) in read {
            part.geometry = self.geometries.find(part.shape).unwrap_or_else(|| {
                let announced = resource.is_some() || matches!(solid.source, Source::Csg(_));
                self.geometries.add(&self.physics, part.shape, announced, self.tick)
            });
            let geometry = &mut self.geometries[part.geometry];
            if let Some(resource) = resource.filter(|_| !std::mem::replace(&mut geometry.followed, true)) {
                self.newsroom.follow_shape(resource, part.shape);
            }
            geometry.users.insert(key);
            if !part.flattened {
                if self.physics.is_jolt {
                    part.offset = scale::shape_offset(part.offset, geometry.data.symmetry());
                }
                solid.bounds = solid.bounds.union(&geometry.bounds_at(&part.offset).unwrap_or(Aabb::EMPTY));
            }
            solid.parts.push(part);
        }
        old.iter().for_each(|part| self.geometries.drop_if_unused(part.geometry));
        solid.makeup.shape_count = solid.parts.len();
        let pose = solid.pose_for(solid.transform, &self.physics, &self.geometries);
        if pose.matrix3 != solid.pose.matrix3 {
            // Jolt has changed its mind about the scale, which is no move.
            solid.earlier_pose = pose;
        }
        solid.pose = pose;
        solid.sweep();
        let pinned = solid.pinned;
        self.reindex(key);
        self.watch_parts(key);
        if pinned {
            self.solids[key].loaded = false;
            self.load(key, level);
        } else {
            self.unload(key, level);
            self.report(key);
        }
    }

    pub fn reindex(&mut self, key: usize) {
        self.unindex(key);
        let solid = &mut self.solids[key];
        if !is_usable_pose(&solid.pose) {
            return;
        }
        for (index, part) in solid.parts.iter_mut().enumerate().filter(|(_, part)| !part.flattened) {
            if let Some(bounds) = self.geometries[part.geometry].bounds_at(&(solid.pose * part.offset)) {
                part.leaf = Some(self.index.insert(bounds, PartKey { solid: key, part: index }));
                self.reindexed = self.reindexed.union(&bounds);
            }
        }
    }

    fn unindex(&mut self, key: usize) {
        for leaf in self.solids[key].parts.iter_mut().filter_map(|part| part.leaf.take()) {
            self.reindexed = self.reindexed.union(&self.index.remove(leaf));
        }
    }

    /// Puts a solid in the level, along with the move that it has made on this tick.
    #[inline]
    pub fn load(&mut self, key: usize, level: &mut Level) {
        if let Some(solid) = self.solids.get_mut(key).filter(|solid| !solid.loaded) {
            solid.loaded = true;
            self.newly_near.insert(solid.id());
            let start = if solid.moved == self.tick { solid.earlier_pose } else { solid.pose };
            level.insert(solid.id(), solid.to_body(start, &self.geometries));
            level.move_to(solid.id(), solid.pose);
            self.report(key);
        }
    }

    pub fn unload(&mut self, key: usize, level: &mut Level) {
        let solid = &mut self.solids[key];
        if std::mem::take(&mut solid.loaded) {
            level.remove(solid.id());
        }
    }

    /// A watcher under a shape node sees both it and its body move.
    fn watch_parts(&mut self, key: usize) {
        let solid = &self.solids[key];
        let Some(subject) = solid.source.carrier() else { return };
        let node = || Gd::<Node3D>::from_instance_id(subject);
        let rides = |shape: &&Gd<Node3D>| shape.get_parent_node_3d().is_some_and(|it| it.instance_id() == subject);
        let hosts = match solid.source.body() {
            Some(_) => {
                solid.parts.iter().map(|part| part.node.as_ref().filter(rides).map_or_else(node, Gd::clone)).collect()
            }
            None => vec![node()],
        };
        self.watch(subject, hosts);
    }

    /// From now on, moves of `hosts` and no others are news of `subject`.
    pub fn watch(&mut self, subject: InstanceId, hosts: impl IntoIterator<Item = Gd<Node3D>>) {
        let watches = &mut self.carriers.entry(subject).or_default().watches;
        let mut old = std::mem::take(watches);
        for host in hosts.into_iter().filter(|_| !self.in_editor) {
            let id = host.instance_id();
            let kept = old.remove(&id).or_else(|| watches.remove(&id)).filter(Watch::is_alive);
            match kept.or_else(|| self.watchers.watch(host, subject)) {
                Some(watch) => drop(watches.insert(id, watch)),
                None => _ = self.newsroom.news.borrow_mut().nodes.entry(subject).or_insert(Event::Reshaped),
            }
        }
    }

    /// A body that is moving is read on every tick, so hearing of its moves as well would only cost time.
    pub fn set_awake(&mut self, key: usize, awake: bool) {
        let solid = &mut self.solids[key];
        solid.awake = awake;
        let carrier = solid.source.body().and(solid.source.carrier()).and_then(|id| self.carriers.get(&id));
        carrier.iter().flat_map(|carrier| carrier.watches.values()).for_each(|watch| watch.set_listening(!awake));
    }

    /// Tells the game's maker of what we have had to skip.
    pub fn report(&mut self, key: usize) {
        let solid = &self.solids[key];
        let mut make = |part_node: Option<&Gd<Node3D>>, fault| {
            let part_node = part_node.filter(|node| node.is_instance_valid()).cloned();
            if let Some(node) = part_node.or_else(|| solid.source.node()) {
                self.reports.make(&node, fault);
            }
        };
        if !is_usable_pose(&solid.pose) {
            return make(None, Fault::Transform);
        }
        for part in solid.parts.iter().filter(|part| part.enabled) {
            let geometry = &mut self.geometries[part.geometry];
            // Terrain plugins keep blank shapes in stock.
            let spare = matches!(solid.source, Source::Server(_));
            let fault = match geometry.shape_if_cheap() {
                _ if part.flattened => Fault::Transform,
                _ if matches!(geometry.data, ShapeData::Passable) => continue,
                Some(Ok(_)) | None if part.one_way_node.is_some() && part.one_way.is_none() => Fault::ConcaveOneWay,
                // Godot's own CSG leaves slivers and empty shapes, which nobody can mend.
                _ if geometry.reported || matches!(solid.source, Source::Csg(_)) => continue,
                Some(Err(error)) if !spare => Fault::Shape(error),
                Some(Ok(shape)) if shape.skipped_triangles() > 0 => Fault::Triangles(shape.skipped_triangles()),
                _ => continue,
            };
            geometry.reported |= matches!(fault, Fault::Shape(_) | Fault::Triangles(_));
            make(part.node.as_ref(), fault);
        }
    }
}
