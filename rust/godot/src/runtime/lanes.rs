//! Keeps the level's lanes the same as their `Path3D` nodes. Only those that a character has been given are read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foothold_sim::glam::DAffine3;
use foothold_sim::level::order::CollectTree;
use foothold_sim::level::{BodyId, Curve, CurvePoint, Lane, LaneId};
use foothold_sim::{CharacterId, EntityId, World};
use godot::classes::{AnimatableBody3D, Path3D};
use godot::prelude::*;

use super::Simulation;
use super::bodies::Bodies;
use crate::bindings::convert::{ToSim, is_same};
use crate::bindings::threads::sync_callable;

/// Stands for a lane whose node is not in the tree yet, and so has no id.
pub const UNPLACED: LaneId = LaneId(0);
/// What a node may have another curve after.
const EDIT_SIGNALS: [&str; 2] = ["curve_changed", "tree_entered"];

/// A `Path3D`'s control points, and whether its curve is closed.
pub fn read_points(path: &Path3D) -> (Vec<CurvePoint>, bool) {
    let Some(curve) = path.get_curve() else { return Default::default() };
    let point = |index| CurvePoint {
        at: curve.get_point_position(index).to_sim(),
        in_handle: curve.get_point_in(index).to_sim(),
        out_handle: curve.get_point_out(index).to_sim(),
    };
    ((0..curve.get_point_count()).map(point).collect(), curve.is_closed())
}

/// The lane that a `Path3D` in the tree makes, standing still.
pub fn read_lane(path: &Path3D) -> Result<Lane, foothold_sim::level::CurveError> {
    let (points, is_closed) = read_points(path);
    Ok(Lane::new(Curve::new(&points, is_closed)?, path.get_global_transform().to_sim()))
}

/// The path platform that `path` is under, and its pose in that platform's space.
pub fn carrier_of(path: &Gd<Path3D>, world: &World) -> Option<(BodyId, DAffine3)> {
    let (mut node, mut offset) = (path.clone().upcast::<Node3D>(), DAffine3::IDENTITY);
    loop {
        (offset, node) = (node.get_transform().to_sim() * offset, node.get_parent_node_3d()?);
        let body = node.clone().try_cast::<AnimatableBody3D>().ok().map(|body| body.get_rid().to_sim());
        if let Some(body) = body.filter(|&body| world.platforms().any(|platform| platform.1 == body)) {
            return Some((body, offset));
        }
    }
}

struct Entry {
    node: Gd<Path3D>,
    is_edited: Arc<AtomicBool>,
    on_edit: Callable,
    seen: Transform3D,
}

impl Entry {
    fn new(mut node: Gd<Path3D>) -> Self {
        let is_edited = Arc::new(AtomicBool::new(true));
        let flag = is_edited.clone();
        let on_edit = sync_callable("note_lane_edit", move || flag.store(true, Relaxed));
        EDIT_SIGNALS.into_iter().for_each(|signal| _ = node.connect(signal, &on_edit));
        Self { node, is_edited, on_edit, seen: Transform3D::IDENTITY }
    }

    fn read(&mut self, id: LaneId, world: &mut World, bodies: &Bodies) {
        let (now, is_edited) = (bodies.transform_of(&self.node), self.is_edited.swap(false, Relaxed));
        if is_edited {
            world.level.lanes.remove(&id);
            match read_lane(&self.node) {
                Ok(lane) => _ = world.level.lanes.insert(id, lane),
                Err(error) => {
                    godot_warn!("PlatformerCharacter: the lane {} is ignored: {error}.", self.node.get_path())
                }
            }
        }
        if !is_same(&std::mem::replace(&mut self.seen, now), &now) || is_edited {
            let carrier = carrier_of(&self.node, world);
            world.level.lanes.entry(id).and_modify(|lane| (lane.pose, lane.carrier) = (now.to_sim(), carrier));
        }
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        if self.node.is_instance_valid() {
            EDIT_SIGNALS.into_iter().for_each(|signal| self.node.disconnect(signal, &self.on_edit));
        }
    }
}

#[derive(Default)]
pub(super) struct Lanes {
    entries: BTreeMap<LaneId, Entry>,
    /// The nodes of the characters whose lane is [`UNPLACED`].
    unplaced: BTreeMap<CharacterId, Gd<Path3D>>,
}

impl Lanes {
    fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.unplaced.is_empty()
    }
}

impl Simulation {
    pub fn set_lane(&self, character: CharacterId, path: Option<Gd<Path3D>>) {
        self.parts.borrow_mut().lanes.unplaced.remove(&character);
        let lane = path.map(|path| match path.is_inside_tree() {
            true => self.add_lane(path),
            false => (UNPLACED, self.parts.borrow_mut().lanes.unplaced.insert(character, path)).0,
        });
        self.world_mut().character_mut(character).into_iter().for_each(|it| it.set_lane(lane));
    }

    fn add_lane(&self, path: Gd<Path3D>) -> LaneId {
        // One that has been renamed or moved in the tree is still the same lane.
        let is_it = |entry: &Entry| entry.node.instance_id_unchecked() == path.instance_id();
        let known = self.parts.borrow().lanes.entries.iter().find(|(_, it)| is_it(it)).map(|(&id, _)| id);
        known.unwrap_or_else(|| {
            let id = LaneId(self.id_of(&path.clone().upcast()).0);
            self.parts.borrow_mut().lanes.entries.insert(id, Entry::new(path));
            id
        })
    }

    /// The node of a character's lane.
    pub fn lane_of(&self, character: CharacterId) -> Option<Gd<Path3D>> {
        let (id, lanes) = (self.world().character(character)?.state().lane()?, &self.parts.borrow().lanes);
        let node = if id == UNPLACED { lanes.unplaced.get(&character)? } else { &lanes.entries.get(&id)?.node };
        node.is_instance_valid().then(|| node.clone())
    }

    /// Call after a state has been loaded: it may name a lane that nobody has been given in this run.
    pub fn find_lanes(&self) {
        let mut ids: BTreeSet<_> = self.world().characters().filter_map(|(_, it)| it.state().lane()).collect_tree();
        ids.retain(|id| !self.parts.borrow().lanes.entries.get(id).is_some_and(|it| it.node.is_instance_valid()));
        for id in ids {
            if let Some(path) = self.node_with(EntityId(id.0)).and_then(|node| node.try_cast().ok()) {
                self.parts.borrow_mut().lanes.entries.insert(id, Entry::new(path));
            }
        }
    }

    /// Makes the lanes current. Call it before each use of them, so that none depends on who has asked before.
    pub fn read_lanes(&self) {
        if self.parts.borrow().lanes.is_empty() {
            return;
        }
        let unplaced = std::mem::take(&mut self.parts.borrow_mut().lanes.unplaced);
        for (character, path) in unplaced {
            if self.world().character(character).is_some_and(|it| it.state().lane() == Some(UNPLACED)) {
                self.set_lane(character, Some(path).filter(Gd::is_instance_valid));
            }
        }
        self.with(|parts, world| {
            parts.lanes.entries.retain(|&id, entry| {
                let exists = entry.node.is_instance_valid();
                match exists && entry.node.is_inside_tree() {
                    true => entry.read(id, world, &self.bodies),
                    false => _ = world.level.lanes.remove(&id),
                }
                exists
            });
        });
    }
}
