//! The syncs: each runs the sources for some regions, in order.

use foothold_collision::{Aabb, BodyId, Level};
use glam::DVec3;

use crate::cover::{Cover, Neighborhood, SLACK, volume};
use crate::registry::{BodyRegistry, Context, Leaf};
use crate::search::{CORNERS, Search};
use crate::watch::MARGIN;
use crate::{Event, Handle, MAX_POLLED_PARTS, Origin, Scene};

/// Steps without a move after which a body counts as still.
const STEPS_TO_REST: u64 = 30;
/// Bodies anywhere that are located in turn on each step, which clears out freed ones that had no node.
const FAR_TURNS: usize = 4;
/// The same for a later step of a frame, before which the engine's space has not heard of nodes that moved.
const FAR_TURNS_WITHIN_A_FRAME: usize = 64;
/// Frames for which a watch is kept while nothing uses it.
const IDLE_FRAMES: u64 = 60;
/// How far from all that is known, in metres, a search of everything goes.
const FARTHEST_SEARCH: f64 = 4096.0;

/// How much a [`LevelCache`] holds.
#[derive(Debug, Default, PartialEq)]
pub struct Counts {
    pub bodies: usize,
    pub shapes: usize,
    pub watches: usize,
}

/// What is known of a [`Scene`]. Every call takes the same scene and the same level.
#[derive(Default)]
pub struct LevelCache {
    registry: BodyRegistry,
    cover: Cover,
    /// What is round the region of a sync between steps.
    queried: Neighborhood,
    next_far: BodyId,
    next_listed: usize,
    /// The frames of the last step and of the last sync.
    step_frame: Option<u64>,
    sync_frame: Option<u64>,
    /// The bodies that touched a region of the last step.
    touched: Vec<usize>,
    /// Kept for its capacity.
    leaves: Vec<Leaf>,
}

impl LevelCache {
    /// Makes all of `level` within `beyond` metres of `regions` current for a step. It is fastest if they keep their
    /// order.
    pub fn sync(&mut self, scene: &mut dyn Scene, level: &mut Level, regions: &[Aabb], beyond: f64) {
        let cx = &mut Context { scene, level };
        self.begin(cx, true);
        let is_first = self.step_frame.replace(cx.scene.frame()) != Some(cx.scene.frame());
        let turns = if is_first { FAR_TURNS } else { FAR_TURNS_WITHIN_A_FRAME };
        self.locate_far(cx, if self.registry.is_locked { usize::MAX } else { turns });
        self.leaves.extend(self.registry.broken.iter().map(|&body| Leaf { body, part: None }));
        self.leaves.drain(..).for_each(|leaf| self.registry.inspect(cx, leaf));
        self.cover.update(&mut self.registry, cx, regions, beyond);
        self.cover.watches.iter_mut().for_each(|(_, watch)| watch.poll(&mut self.registry, cx));
        self.follow_moving(cx);
        self.touched.clear();
        // An inspection can move entries in the index, and so bring others into a region.
        loop {
            self.cover.tell_watches(&mut self.registry, cx);
            let changed = self.cover.changed.take().unwrap_or(Aabb::EMPTY);
            for (near, region) in self.cover.neighborhoods.iter_mut().zip(regions) {
                let wider = region.grown(beyond);
                if !near.holds(&wider, &changed) {
                    near.gather(&self.registry, wider.grown(MARGIN));
                }
                for (bounds, leaf) in near.leaves.iter().filter(|(bounds, _)| bounds.intersects(&wider)) {
                    self.registry.inspect(cx, *leaf);
                    if let Some(body) = self.registry.bodies.get_mut(leaf.body)
                        && body.touched != self.registry.pass
                        && bounds.intersects(region)
                    {
                        body.touched = self.registry.pass;
                        self.touched.push(leaf.body);
                    }
                }
            }
            if self.registry.reindexed.is_empty() {
                break;
            }
        }
        self.registry.step += 1;
        self.sync_frame = None;
    }

    /// Makes all of `level` that touches `region` current between two steps.
    ///
    /// For the move of a character, `index` is the place that its region had in the last step. Since a whole crowd may
    /// be moved so, the space is then searched, and shapes are read, only for the first move of each frame.
    pub fn sync_region(&mut self, scene: &mut dyn Scene, level: &mut Level, region: &Aabb, index: Option<usize>) {
        let (frame, cx) = (scene.frame(), &mut Context { scene, level });
        self.begin(cx, false);
        let index = index.filter(|&index| index < self.cover.neighborhoods.len());
        let hint = index.map_or(0, |index| self.cover.neighborhoods[index].watch);
        let key = self
            .cover
            .watch_of(region, hint)
            .unwrap_or_else(|| self.cover.add_watch(&mut self.registry, cx, region.grown(SLACK)));
        let watch = &mut self.cover.watches[key];
        watch.add_region(region);
        if index.is_some() {
            self.registry.convex_pass = self.registry.slow_pass;
        }
        if index.is_none() || key != hint {
            watch.demand += volume(&region.grown(SLACK));
        }
        if watch.polled_frame.is_none_or(|polled| polled + 1 < frame) {
            watch.poll(&mut self.registry, cx);
        } else if index.is_none() {
            watch.search(&mut self.registry, cx, region);
        } else if std::mem::replace(&mut watch.searched_pass, self.registry.slow_pass) != self.registry.slow_pass {
            watch.search_regions(&mut self.registry, cx);
        }
        loop {
            self.cover.tell_watches(&mut self.registry, cx);
            let near = index.map_or(&mut self.queried, |index| &mut self.cover.neighborhoods[index]);
            if index.is_none() || !near.holds(region, &self.cover.changed.unwrap_or(Aabb::EMPTY)) {
                near.gather(&self.registry, region.grown(MARGIN));
            }
            for (bounds, leaf) in &near.leaves {
                // A moving body may have come closer since it was last located.
                if bounds.intersects(region) || self.registry.moving.contains(&leaf.body) {
                    self.registry.inspect(cx, *leaf);
                }
            }
            if self.registry.reindexed.is_empty() {
                break;
            }
        }
    }

    /// Makes `bodies` current wherever they are, straight after the sync for a step. If they have more than
    /// [`MAX_POLLED_PARTS`] parts between them, they take turns.
    pub fn sync_bodies(&mut self, scene: &mut dyn Scene, level: &mut Level, bodies: &[BodyId]) {
        let (cx, mut parts) = (&mut Context { scene, level }, 0);
        // These reads belong to the step that has just been prepared.
        self.registry.step -= 1;
        for _ in 0..bodies.len() {
            self.next_listed = (self.next_listed + 1) % bodies.len();
            let Some(body) = self.registry.key_of(bodies[self.next_listed]) else { continue };
            parts += self.registry.bodies[body].parts.len();
            self.registry.inspect(cx, Leaf { body, part: None });
            if parts >= MAX_POLLED_PARTS {
                break;
            }
        }
        self.registry.step += 1;
    }

    /// Makes current all of `level` that a ray on the layers of `mask` can hit.
    pub fn sync_ray(&mut self, scene: &mut dyn Scene, level: &mut Level, [from, to]: [DVec3; 2], mask: u32) {
        let (cx, mut seen) = (&mut Context { scene, level }, Vec::new());
        self.begin(cx, false);
        loop {
            self.cover.tell_watches(&mut self.registry, cx);
            self.registry.inspect_along(cx, [from, to], &mut seen);
            while let Some(id) = (!self.registry.is_locked).then(|| cx.scene.ray(from, to, mask, &seen)).flatten() {
                seen.push(id);
                self.registry.discover(cx, id);
            }
            if self.registry.reindexed.is_empty() {
                break;
            }
        }
    }

    /// Makes the whole of `level` current, at a cost that follows its size. `around` holds the scene's nodes.
    pub fn sync_all(&mut self, scene: &mut dyn Scene, level: &mut Level, around: Aabb) {
        let cx = &mut Context { scene, level };
        self.begin(cx, true);
        let registry = &mut self.registry;
        let keys = |registry: &BodyRegistry| registry.by_id.values().copied().collect::<Vec<_>>();
        keys(registry).into_iter().for_each(|body| registry.inspect(cx, Leaf { body, part: None }));
        let places =
            Aabb::around(registry.bodies.iter().map(|(_, it)| it.pose.translation).filter(|it| it.is_finite()));
        let (world, mut search) =
            (around.union(&places).grown(FARTHEST_SEARCH), Search::new(self.cover.watches.vacant_key() * 2));
        (0..CORNERS).for_each(|corner| search.run_from_corner(registry, cx, &world, corner));
        for body in keys(registry) {
            registry.inspect(cx, Leaf { body, part: None });
            registry.load(cx, body);
        }
        self.cover.tell_watches(&mut self.registry, cx);
    }

    /// Call as each physics tick begins, before the game's scripts, whether or not it will have a step.
    /// It lets go of what has gone, so the cache does not grow while nothing steps. With `is_unused`, nobody is there to
    /// be carried by the moves since the last step.
    pub fn start_frame(&mut self, scene: &mut dyn Scene, level: &mut Level, is_unused: bool) {
        let (frame, cx) = (scene.frame(), &mut Context { scene, level });
        self.start_pass(cx);
        if self.step_frame.is_some_and(|last| last + 1 >= frame) {
            return self.registry.sample_moves(cx);
        }
        self.cover.watches.retain(|_, watch| watch.polled_frame.is_some_and(|polled| polled + IDLE_FRAMES > frame));
        self.registry.step += 2 * u64::from(is_unused);
        self.locate_far(cx, FAR_TURNS);
        self.registry.sample_moves(cx);
        self.cover.tell_watches(&mut self.registry, cx);
    }

    /// Call after the sync for a step of `seconds`, which comes `frame_seconds` of frames after the last.
    pub fn time_moves(&mut self, level: &mut Level, seconds: f64, frame_seconds: f64) {
        self.registry.time_moves(level, seconds, frame_seconds);
    }

    pub fn handle(&self, body: BodyId) -> Option<Handle> {
        Some(self.registry.bodies[self.registry.key_of(body)?].handle)
    }

    /// The bodies that touch a region, straight after the sync for a step.
    pub fn touched(&self) -> impl Iterator<Item = Handle> {
        self.touched.iter().filter_map(|&key| Some(self.registry.bodies.get(key)?.handle))
    }

    /// Which of a body's parts is behind one of its colliders in the level.
    pub fn part_index(&self, body: BodyId, collider: usize) -> Option<usize> {
        let parts = self.registry.bodies[self.registry.key_of(body)?].parts.iter().enumerate();
        parts.filter(|(_, part)| part.blocks(&self.registry.shapes)).nth(collider).map(|(index, _)| index)
    }

    pub fn counts(&self) -> Counts {
        let BodyRegistry { bodies, shapes, .. } = &self.registry;
        Counts { bodies: bodies.len(), shapes: shapes.all.len(), watches: self.cover.watches.len() }
    }

    fn start_pass(&mut self, cx: &mut Context) {
        let registry = &mut self.registry;
        // Zero stands for long ago.
        registry.step = registry.step.max(2);
        (registry.pass, registry.is_locked) = (registry.pass + 1, cx.scene.is_locked());
        registry.convex_pass = registry.pass;
        for id in cx.scene.take_removed() {
            registry.key_of(id).into_iter().for_each(|key| registry.remove(cx, key));
        }
    }

    fn begin(&mut self, cx: &mut Context, is_thorough: bool) {
        self.start_pass(cx);
        let (registry, mut has_generated) = (&mut self.registry, false);
        if self.sync_frame.replace(cx.scene.frame()) != Some(cx.scene.frame()) || is_thorough {
            registry.slow_pass = registry.pass;
        }
        for event in cx.scene.take_events() {
            match event {
                Event::Added(handle) => _ = registry.add(cx, handle),
                Event::Reshaped(id) => {
                    if let Some(key) = registry.key_of(id).filter(|&key| registry.locate(cx, key)) {
                        registry.reload_parts(cx, key);
                    }
                }
                Event::ShapeEdited(id) => {
                    let Some(shape) = registry.shapes.find(id) else { continue };
                    shape.expect_edit();
                    if shape.is_in_large_body {
                        registry.edited_pass = registry.pass;
                    }
                }
                Event::Generated => has_generated = true,
            }
        }
        self.cover
            .watches
            .iter_mut()
            .filter(|_| has_generated)
            .for_each(|(_, watch)| watch.search_corners(registry, cx));
    }

    fn locate_far(&mut self, cx: &mut Context, turns: usize) {
        let registry = &mut self.registry;
        for _ in 0..turns.min(registry.bodies.len()) {
            let Some((id, &key)) = registry.by_id.range(self.next_far..).chain(&registry.by_id).next() else { break };
            self.next_far = BodyId(id.0 + 1);
            registry.locate(cx, key);
        }
    }

    /// Follows the moving bodies that no watch has, so that their moves are known if a region jumps to them.
    fn follow_moving(&mut self, cx: &mut Context) {
        let registry = &mut self.registry;
        self.leaves.extend(registry.moving.iter().map(|&body| Leaf { body, part: None }));
        for Leaf { body: key, .. } in self.leaves.drain(..) {
            let body = &registry.bodies[key];
            let (is_far, is_rigid) = (body.polled != registry.pass, body.status.kind.is_rigid());
            if is_far && body.handle.origin != Origin::Pinned && !registry.is_locked {
                registry.unload(cx, key);
                let bounds = registry.bodies[key].whole_leaf.filter(|_| !is_rigid);
                bounds.inspect(|bounds| cx.level.note_disturbance(bounds));
            }
            // There can be thousands of rigid bodies, and the engine's space knows just where each is.
            if is_far && is_rigid
                || registry.locate(cx, key) && registry.bodies[key].moved_step + STEPS_TO_REST < registry.step
            {
                registry.rest(cx, key);
            }
        }
    }
}
