//! Every known body. The sources tell it what was added, moved, changed or removed, and it tells the level.
//!
//! Every body is in an index, but it enters the level only when something comes near it.

use std::collections::{BTreeMap, BTreeSet};

use foothold_collision::{Aabb, BodyId, BodyKind, BoxTree, Level, is_usable_pose};
use slab::Slab;

use crate::body::{Part, Record};
use crate::shapes::ShapeCache;
use crate::timing::MoveTimer;
use crate::{Fault, Handle, Origin, Scene, Status, Transform, scale};

/// Room round a moving body in the index, in metres, so that its entry is seldom replaced.
const MOVING_MARGIN: f64 = 0.7;

/// The two sides that a sync works between.
pub struct Context<'a> {
    pub scene: &'a mut dyn Scene,
    pub level: &'a mut Level,
}

/// An entry in the index: a body's key and one of its parts, or none for all of them.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub body: usize,
    pub part: Option<usize>,
}

#[derive(Default)]
pub struct BodyRegistry {
    pub bodies: Slab<Record>,
    pub by_id: BTreeMap<BodyId, usize>,
    pub shapes: ShapeCache,
    pub index: BoxTree<Leaf>,
    /// The changes to the index that the watches have yet to hear of, each with its body unless it is a removal.
    pub reindexed: Vec<(Aabb, Option<usize>)>,
    /// The bodies that have moved lately.
    pub moving: BTreeSet<usize>,
    /// The bodies with a transform that is zero or not finite. The engine's space may never find them again.
    pub broken: BTreeSet<usize>,
    /// Numbers the step that is being prepared.
    pub step: u64,
    /// Counts syncs, those between steps too. Nothing is read twice in one.
    pub pass: u64,
    /// The last pass on which the edit of a large body's shape was announced.
    pub edited_pass: u64,
    /// The pass that counts for what is slow to read. Syncs between the steps of one frame share one.
    pub slow_pass: u64,
    /// The one of those two that counts for convex shapes.
    pub convex_pass: u64,
    pub is_locked: bool,
}

impl BodyRegistry {
    pub fn key_of(&self, id: BodyId) -> Option<usize> {
        self.by_id.get(&id).copied()
    }

    /// Reads a body, in place of any with its id. None if it is already gone.
    pub fn add(&mut self, cx: &mut Context, handle: Handle) -> Option<usize> {
        if let Some(known) = self.key_of(handle.id) {
            self.remove(cx, known);
        }
        let Some(placement) = cx.scene.placement(handle.slot) else {
            cx.scene.close(handle.slot);
            return None;
        };
        let key =
            self.bodies.insert(Record::new(handle, placement, cx.scene.status(handle.slot), self.pass, self.step));
        self.by_id.insert(handle.id, key);
        self.reload_parts(cx, key);
        Some(key)
    }

    pub fn remove(&mut self, cx: &mut Context, key: usize) {
        self.unload(cx, key);
        self.unindex(key);
        self.moving.remove(&key);
        self.broken.remove(&key);
        let body = self.bodies.remove(key);
        self.by_id.remove(&body.handle.id);
        body.parts.iter().for_each(|part| self.shapes.release(part.shape));
        cx.scene.close(body.handle.slot);
    }

    pub fn set_transform(&mut self, cx: &mut Context, key: usize, transform: Transform) {
        let body = &mut self.bodies[key];
        body.placement.transform = transform;
        let pose = body.engine_pose(cx.scene.limits_scale(), &self.shapes);
        // A body that nobody was reading may have been on its way for many steps, so it carries and pushes nothing.
        let has_jumped = body.located_step + 1 < self.step || !is_usable_pose(&body.pose);
        body.previous_pose = if has_jumped { pose } else { body.start_pose(self.step) };
        (body.pose, body.moved_step) = (pose, self.step);
        match (body.loaded, has_jumped && body.handle.origin != Origin::Pinned) {
            (true, true) => cx.level.place(body.handle.id, pose),
            (true, false) => cx.level.move_to(body.handle.id, pose),
            (false, _) => {}
        }
        if body.timer.is_none() {
            body.timer = Some(MoveTimer::Unknown);
            self.moving.insert(key);
        }
        if !is_usable_pose(&pose) {
            cx.scene.report(body.handle.slot, None, Fault::Transform);
        }
        if !body.whole_leaf.zip(body.swept_bounds(self.step)).is_some_and(|(leaf, swept)| leaf.contains(&swept)) {
            self.reindex(key);
        }
    }

    /// Stops treating a body as one that moves.
    pub fn rest(&mut self, cx: &mut Context, key: usize) {
        self.moving.remove(&key);
        self.bodies[key].timer = None;
        cx.level.set_move_seconds(self.bodies[key].handle.id, None);
        self.reindex(key);
    }

    pub fn set_status(&mut self, cx: &mut Context, key: usize, status: Status) {
        let body = &mut self.bodies[key];
        let old = std::mem::replace(&mut body.status, status);
        if body.loaded && (old.kind, old.material) != (status.kind, status.material) {
            cx.level.insert(body.handle.id, body.to_body(body.pose, &self.shapes));
        } else if body.loaded {
            cx.level.set_layers(body.handle.id, status.layers);
            cx.level.set_surface_motion(body.handle.id, status.surface_velocity, status.surface_spin);
        }
    }

    /// Reads a body's parts afresh. It leaves the level until something is next near it.
    #[cold]
    pub fn reload_parts(&mut self, cx: &mut Context, key: usize) {
        let (body, limits_scale) = (&mut self.bodies[key], cx.scene.limits_scale());
        let (slot, count) = (body.handle.slot, body.placement.part_count);
        cx.scene.reload_parts(slot);
        let old = std::mem::replace(&mut body.parts, Vec::with_capacity(count));
        (body.bounds, body.wholly_inspected) = (Aabb::EMPTY, 0);
        for index in 0..count {
            let (placement, flags) = (cx.scene.part_placement(slot, index), cx.scene.part_flags(slot, index));
            let read = || cx.scene.shape(slot, placement.shape);
            let shape = self.shapes.acquire(placement.shape, self.pass, self.step, read);
            let cached = &mut self.shapes.all[shape];
            cached.is_in_large_body |= count > body.parts_per_step();
            let mut offset = Some(placement.transform.to_pose()).filter(|it| !flags.flattened && is_usable_pose(it));
            if limits_scale {
                offset = offset.map(|offset| scale::shape_offset(offset, cached.data.symmetry()));
            }
            body.bounds = body.bounds.union(&offset.and_then(|it| cached.bounds_at(&it)).unwrap_or(Aabb::EMPTY));
            let same = old.get(index).filter(|old| old.placement == placement && old.shape_version == cached.version);
            let (missed, inspected) = same.map_or((false, 0), |old| (old.missed, old.inspected));
            let (shape_version, polled) = (cached.version, self.pass);
            body.parts.push(Part { placement, flags, missed, shape, shape_version, offset, polled, inspected });
        }
        old.iter().for_each(|part| self.shapes.release(part.shape));
        let pose = body.engine_pose(limits_scale, &self.shapes);
        if pose.matrix3 != body.pose.matrix3 {
            // Other parts allow another scale, which is no move.
            (body.pose, body.previous_pose) = (pose, pose);
        }
        if body.handle.origin == Origin::Pinned {
            body.loaded = false;
            self.load(cx, key);
        } else {
            self.unload(cx, key);
            self.report(cx, key);
            self.reindex(key);
        }
    }

    /// Puts a body in the level, along with the move that it has made for this step.
    #[inline]
    pub fn load(&mut self, cx: &mut Context, key: usize) {
        if let Some(body) = self.bodies.get_mut(key).filter(|body| !body.loaded) {
            body.loaded = true;
            cx.level.insert(body.handle.id, body.to_body(body.start_pose(self.step), &self.shapes));
            cx.level.move_to(body.handle.id, body.pose);
            if body.parts.len() > 1 || body.handle.origin == Origin::Pinned {
                self.reindex(key);
            }
            self.report(cx, key);
        }
    }

    pub fn unload(&mut self, cx: &mut Context, key: usize) {
        let body = &mut self.bodies[key];
        if std::mem::take(&mut body.loaded) {
            cx.level.remove(body.handle.id);
        }
    }

    /// Only a body that is near something and still is worth an entry for each part.
    fn reindex(&mut self, key: usize) {
        self.unindex(key);
        let body = &mut self.bodies[key];
        if is_usable_pose(&body.pose) && body.parts.iter().all(|part| part.offset.is_some()) {
            self.broken.remove(&key);
        } else {
            self.broken.insert(key);
        }
        let Some(swept) = body.swept_bounds(self.step) else { return };
        let bounds = swept.grown(if body.timer.is_some() { MOVING_MARGIN } else { 0.0 });
        if body.loaded && body.timer.is_none() && body.parts.len() > 1 {
            body.leaves.extend(body.parts.iter().enumerate().filter_map(|(index, part)| {
                let bounds = self.shapes.all[part.shape].bounds_at(&(body.pose * part.offset?))?;
                Some(self.index.insert(bounds, Leaf { body: key, part: Some(index) }))
            }));
        } else {
            body.leaves.push(self.index.insert(bounds, Leaf { body: key, part: None }));
            body.whole_leaf = Some(bounds);
        }
        self.reindexed.push((bounds, Some(key)));
    }

    fn unindex(&mut self, key: usize) {
        let body = &mut self.bodies[key];
        let removed = body.leaves.drain(..).map(|leaf| self.index.remove(leaf)).reduce(|all, one| all.union(&one));
        self.reindexed.extend(removed.map(|bounds| (bounds, None)));
        body.whole_leaf = None;
    }

    fn report(&mut self, cx: &mut Context, key: usize) {
        let body = &self.bodies[key];
        if !is_usable_pose(&body.pose) {
            return cx.scene.report(body.handle.slot, None, Fault::Transform);
        }
        let is_prop = matches!(body.status.kind, BodyKind::Prop { .. });
        for (index, part) in body.parts.iter().enumerate().filter(|(_, part)| part.is_enabled()) {
            let shape = &mut self.shapes.all[part.shape];
            let one_way = (part.flags.one_way.is_some() && !shape.is_convex).then_some(Fault::ConcaveOneWay);
            let is_hollow = is_prop && shape.shape().is_some_and(|shape| !shape.is_solid());
            let misuse = is_hollow.then_some(Fault::HollowProp).or(one_way);
            let fault = if part.offset.is_none() { Some(Fault::Transform) } else { shape.take_fault().or(misuse) };
            fault.into_iter().for_each(|fault| cx.scene.report(body.handle.slot, Some(index), fault));
        }
    }
}
