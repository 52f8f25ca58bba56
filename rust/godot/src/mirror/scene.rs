//! A Godot world, as the cache asks for it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foothold_mirror::{
    Event, Fault, Handle, MAX_POLLED_PARTS, PartFlags, PartPlacement, Placement, Scene, ShapeData, ShapeId, Status,
};
use foothold_sim::Aabb;
use foothold_sim::glam::DVec3;
use foothold_sim::level::BodyId;
use godot::classes::{CsgShape3D, GridMap, PhysicsBody3D, World3D};
use godot::prelude::*;
use slab::Slab;

use super::events::SceneEvents;
use super::physics::{Backend, Physics};
use super::probe::Probe;
use super::report::Reports;
use super::shape_data::{ServerShape, is_slow_to_read};
use super::shape_edits::ShapeEdits;
use super::source::Source;
use crate::bindings::convert::{ToEngine, ToSim};

/// Godot Physics cuts a query off at 2,048 shapes. The rest is left for areas and characters.
const GODOT_PHYSICS_SEARCH_CAPACITY: usize = 1024;
/// Every character is left out of a search while there are no more than this, and four for each body that is left out.
const FEW_CHARACTERS: usize = 32;

pub struct OpenBody {
    pub rid: Rid,
    pub source: Source,
    /// The step on which its collision exceptions were last read, and how many bodies had left the tree by then.
    pub exceptions_read: (u64, usize),
}

pub struct GodotScene {
    pub physics: Rc<Physics>,
    pub events: SceneEvents,
    pub bodies: Slab<OpenBody>,
    /// The slots of the bodies whose collision exceptions have never been read.
    pub unread: BTreeSet<usize>,
    probe: Probe,
    reports: Reports,
    shape_edits: Rc<ShapeEdits>,
    /// The resources of the shapes of the body whose parts were last reloaded.
    resources: BTreeMap<Rid, InstanceId>,
    /// A generator has been added, and its bodies have yet to be searched for.
    awaits_generator: bool,
}

impl GodotScene {
    pub fn new(world: &Gd<World3D>, tree: &Gd<SceneTree>) -> Self {
        Self {
            physics: Rc::new(Physics::new(world)),
            events: SceneEvents::new(tree),
            bodies: Slab::new(),
            unread: BTreeSet::new(),
            probe: Probe::new(),
            reports: Reports::default(),
            shape_edits: Rc::new(ShapeEdits::new()),
            resources: BTreeMap::new(),
            awaits_generator: false,
        }
    }

    fn insert(&mut self, rid: Rid, source: Source) -> Handle {
        let inbox = &mut *self.events.inbox.borrow_mut();
        let handle = Handle { id: rid.to_sim(), slot: self.bodies.vacant_key(), origin: source.origin() };
        self.unread.insert(handle.slot);
        inbox.open.extend(source.carrier().map(|node| ((node, handle.slot), handle.id)));
        self.bodies.insert(OpenBody { rid, source, exceptions_read: (0, inbox.departures) });
        handle
    }

    fn open_added(&mut self, id: InstanceId) -> Option<Handle> {
        if let Ok(body) = Gd::<PhysicsBody3D>::try_from_instance_id(id) {
            let rid = body.get_rid();
            // A disabled body is in no space, and only its node knows its world.
            let is_here = self.physics.calls.layers_in(rid, self.physics.space) != 0 || self.physics.holds(&body);
            return is_here.then(|| self.insert(rid, Source::of_node(body)));
        }
        let generator = Gd::<Node3D>::try_from_instance_id(id).ok().filter(|node| self.physics.holds(node))?;
        let is_unbuilt = self.events.inbox.borrow().unbuilt.contains(&id);
        self.awaits_generator = true;
        match generator.try_cast::<CsgShape3D>() {
            // The call that it has deferred, which is harmless twice.
            Ok(mut csg) if is_unbuilt && csg.is_root_shape() && csg.is_using_collision() => {
                csg.has_method("_update_shape").then(|| csg.call("_update_shape", &[]));
                None
            }
            Err(map) if is_unbuilt => {
                let unused = Rid::new(godot::global::rid_allocate_id() as u64);
                Some(self.insert(unused, Source::of_cells(map.cast::<GridMap>())))
            }
            _ => None,
        }
    }

    /// Whether the bodies of every generator can be found by a search.
    fn is_built(&self) -> bool {
        !self.is_locked() && self.events.inbox.borrow().unbuilt.is_empty()
    }
}

impl Scene for GodotScene {
    fn frame(&self) -> u64 {
        self.physics.frame.get()
    }

    fn is_locked(&self) -> bool {
        self.physics.is_locked.get()
    }

    fn limits_scale(&self) -> bool {
        self.physics.backend == Backend::Jolt
    }

    fn search_capacity(&self) -> Option<usize> {
        (self.physics.backend == Backend::GodotPhysics).then_some(GODOT_PHYSICS_SEARCH_CAPACITY)
    }

    fn take_removed(&mut self) -> Vec<BodyId> {
        std::mem::take(&mut self.events.inbox.borrow_mut().removed)
    }

    fn take_events(&mut self) -> Vec<Event> {
        let (mut inbox, mut events) = (self.events.inbox.borrow_mut(), Vec::new());
        for shape in self.shape_edits.take() {
            events.push(Event::ShapeEdited(ShapeId(shape.to_u64())));
        }
        while let Some(body) = inbox.reshaped.pop_first() {
            events.push(Event::Reshaped(body));
        }
        let added = std::mem::take(&mut inbox.added);
        drop(inbox);
        if !added.is_empty() {
            let was_waiting = std::mem::take(&mut self.awaits_generator);
            events.extend(added.into_iter().filter_map(|id| self.open_added(id)).map(Event::Added));
            events.extend(self.awaits_generator.then_some(Event::Generated));
            self.awaits_generator = was_waiting || self.awaits_generator && !self.is_built();
        }
        if self.awaits_generator && self.is_built() {
            self.awaits_generator = false;
            events.push(Event::Generated);
        }
        self.physics.flush();
        events
    }

    fn open(&mut self, body: BodyId) -> Option<Handle> {
        let rid = body.to_engine();
        // A soft body has no direct state.
        if self.events.inbox.borrow().characters.contains_key(&body)
            || self.physics.calls.server_transform(rid).is_none()
        {
            return None;
        }
        let object = InstanceId::try_from_i64(self.physics.server.body_get_object_instance_id(rid) as i64);
        match Source::of_found(rid, object) {
            // One that is entering the tree has not been announced yet.
            Source::Node(body) if body.node.is_class("PlatformerCharacter") => None,
            source => Some(self.insert(rid, source)),
        }
    }

    fn close(&mut self, slot: usize) {
        self.unread.remove(&slot);
        if let Some(node) = self.bodies.remove(slot).source.carrier() {
            self.events.inbox.borrow_mut().open.remove(&(node, slot));
        }
    }

    fn placement(&mut self, slot: usize) -> Option<Placement> {
        match &self.bodies[slot] {
            OpenBody { source: Source::Cells(..), .. } if self.is_built() => None,
            body => body.source.placement(&self.physics, body.rid),
        }
    }

    fn status(&mut self, slot: usize) -> Status {
        let body = &self.bodies[slot];
        body.source.status(&self.physics, body.rid)
    }

    fn reload_parts(&mut self, slot: usize) {
        self.resources.clear();
        let OpenBody { rid, source: Source::Node(body), .. } = &mut self.bodies[slot] else { return };
        let count = self.physics.calls.shape_count(*rid);
        body.reload_owners(count, |mut shape| {
            let rid = shape.get_rid();
            // Polls see the edits of the rest, until they have been near for long enough to be worth following.
            if self.resources.insert(rid, shape.instance_id_unchecked()).is_none()
                && (count > MAX_POLLED_PARTS || is_slow_to_read(self.physics.server.shape_get_type(rid)))
            {
                self.shape_edits.follow(&mut shape, rid);
            }
        });
    }

    fn part_placement(&mut self, slot: usize, part: usize) -> PartPlacement {
        let body = &self.bodies[slot];
        body.source.part_placement(&self.physics, body.rid, part)
    }

    fn part_flags(&mut self, slot: usize, part: usize) -> PartFlags {
        match &self.bodies[slot].source {
            Source::Node(body) => body.part_flags(&self.physics, part),
            _ => PartFlags::default(),
        }
    }

    fn hits_part(&mut self, slot: usize, part: usize, sample: [DVec3; 3]) -> bool {
        self.probe.hits_shape(&self.physics, self.bodies[slot].rid, part, sample)
    }

    fn shape(&mut self, slot: usize, ShapeId(shape): ShapeId) -> Box<dyn ShapeData> {
        let (physics, rid) = (self.physics.clone(), Rid::new(shape));
        Box::new(match self.resources.get(&rid) {
            Some(&resource) => ServerShape::of_resource(physics, rid, resource, &self.shape_edits),
            None => ServerShape::new(physics, rid, matches!(self.bodies[slot].source, Source::Csg(_))),
        })
    }

    fn report(&mut self, slot: usize, part: Option<usize>, fault: Fault) {
        let source = &self.bodies[slot].source;
        let owner = match (source, fault) {
            // Terrain plugins keep blank shapes in stock, and CSG leaves empty ones that nobody can mend.
            (Source::Server(_) | Source::Csg(_), Fault::Shape(_)) => return,
            (Source::Node(body), _) => part.and_then(|part| body.owners.get(part)?.as_ref()?.node),
            _ => None,
        };
        if let Some(node) = owner.and_then(|id| Gd::try_from_instance_id(id).ok()).or_else(|| source.node()) {
            self.reports.make(&node, fault);
        }
    }

    fn set_filter(&mut self, filter: usize, excluded: &[BodyId]) {
        let characters = &self.events.inbox.borrow().characters;
        let is_cheap = characters.len() <= FEW_CHARACTERS + excluded.len() * 4;
        let characters = characters.keys().take(if is_cheap { usize::MAX } else { 0 });
        self.probe.set_filter(filter, excluded.iter().chain(characters).copied());
    }

    fn search(&mut self, filter: usize, region: &Aabb, max_hits: usize, found: &mut Vec<BodyId>) {
        self.probe.search(&self.physics, filter, region, max_hits, found);
    }

    fn ray(&mut self, from: DVec3, to: DVec3, mask: u32, excluded: &[BodyId]) -> Option<BodyId> {
        self.probe.ray(&self.physics, [from, to], mask, excluded)
    }
}
