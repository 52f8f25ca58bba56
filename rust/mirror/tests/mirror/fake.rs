//! A scene as quiet as Godot's: it announces only nodes that come and go, and panics where Godot would crash.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use foothold_collision::{Aabb, BodyId, Shape, ShapeError};
use foothold_mirror::*;
use glam::{DVec3, Vec3};
use slab::Slab;

pub fn at(place: Vec3) -> Transform {
    Transform([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], place.to_array()])
}

/// A box, by its half size, which parts can share.
#[derive(Clone)]
pub struct FakeShape(pub Rc<Cell<DVec3>>);

impl FakeShape {
    pub fn new(half: f64) -> Self {
        Self(Rc::new(Cell::new(DVec3::splat(half))))
    }

    fn id(&self) -> ShapeId {
        ShapeId(Rc::as_ptr(&self.0) as u64)
    }
}

struct ReadShape(FakeShape, DVec3);

impl ShapeData for ReadShape {
    fn refresh(&mut self) -> bool {
        std::mem::replace(&mut self.1, self.0.0.get()) != self.1
    }
    fn refresh_intervals(&self) -> [u64; 2] {
        [0; 2]
    }
    fn follow(&mut self) {}
    fn build(&self) -> Option<Result<Shape, ShapeError>> {
        Some(Shape::cuboid(self.1))
    }
    fn quick_bounds(&self) -> Option<Aabb> {
        None
    }
    fn is_convex(&self) -> bool {
        true
    }
    fn is_finite(&self) -> bool {
        true
    }
    fn symmetry(&self) -> Symmetry {
        Symmetry::None
    }
    fn sample(&self) -> Option<[DVec3; 3]> {
        Some([DVec3::ZERO; 3])
    }
}

#[derive(Clone)]
pub struct FakePart {
    pub shape: FakeShape,
    pub offset: Vec3,
    pub disabled: bool,
}

pub struct FakeBody {
    pub origin: Origin,
    pub place: Vec3,
    pub layers: u32,
    pub parts: Vec<FakePart>,
    /// A search finds it only from this side, as it does a one-sided sheet.
    pub front: Option<DVec3>,
}

impl FakeBody {
    pub fn cube(origin: Origin, place: Vec3) -> Self {
        let part = FakePart { shape: FakeShape::new(0.5), offset: Vec3::ZERO, disabled: false };
        Self { origin, place, layers: 1, parts: vec![part], front: None }
    }

    /// The index and the bounds of each part that blocks.
    pub fn solids(&self) -> impl Iterator<Item = (usize, Aabb)> {
        self.parts.iter().enumerate().filter(|(_, part)| !part.disabled && self.layers != 0).map(|(index, part)| {
            let center = self.place.as_dvec3() + part.offset.as_dvec3();
            (index, Aabb::new(center - part.shape.0.get(), center + part.shape.0.get()))
        })
    }
}

#[derive(Default)]
pub struct FakeScene {
    pub bodies: BTreeMap<BodyId, FakeBody>,
    pub open: Slab<BodyId>,
    pub frame: u64,
    pub is_locked: bool,
    pub faults: Vec<Fault>,
    /// Counts the bodies that were located, and the searches.
    pub reads: usize,
    pub searches: usize,
    last_id: u64,
    added: Vec<BodyId>,
    removed: Vec<BodyId>,
    filters: BTreeMap<usize, Vec<BodyId>>,
}

impl FakeScene {
    pub fn add(&mut self, body: FakeBody) -> BodyId {
        self.last_id += 1;
        self.put_back(BodyId(self.last_id), body);
        BodyId(self.last_id)
    }

    pub fn put_back(&mut self, id: BodyId, body: FakeBody) {
        self.added.extend((body.origin == Origin::Node).then_some(id));
        self.bodies.insert(id, body);
    }

    pub fn remove(&mut self, id: BodyId) -> FakeBody {
        let body = self.bodies.remove(&id).unwrap();
        self.added.retain(|&other| other != id);
        self.removed.extend((body.origin == Origin::Node).then_some(id));
        body
    }

    pub fn body(&mut self, id: BodyId) -> &mut FakeBody {
        self.bodies.get_mut(&id).expect("a freed body was used")
    }

    fn opened(&mut self, slot: usize) -> &mut FakeBody {
        self.body(self.open[slot])
    }
}

impl Scene for FakeScene {
    fn frame(&self) -> u64 {
        self.frame
    }
    fn is_locked(&self) -> bool {
        self.is_locked
    }
    fn limits_scale(&self) -> bool {
        true
    }
    fn search_capacity(&self) -> Option<usize> {
        None
    }
    fn take_removed(&mut self) -> Vec<BodyId> {
        std::mem::take(&mut self.removed)
    }
    fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.added).into_iter().filter_map(|id| self.open(id)).map(Event::Added).collect()
    }
    fn open(&mut self, id: BodyId) -> Option<Handle> {
        Some(Handle { id, origin: self.body(id).origin, slot: self.open.insert(id) })
    }
    fn close(&mut self, slot: usize) {
        self.open.remove(slot);
    }
    fn placement(&mut self, slot: usize) -> Option<Placement> {
        self.reads += 1;
        assert!(!self.removed.contains(&self.open[slot]), "a node was read after it had left");
        let body = self.bodies.get(&self.open[slot])?;
        assert!(!self.is_locked || body.origin == Origin::Node, "a locked space was read");
        Some(Placement { transform: at(body.place), part_count: body.parts.len(), revision: 0 })
    }
    fn status(&mut self, slot: usize) -> Status {
        Status { layers: self.opened(slot).layers, ..Status::default() }
    }
    fn reload_parts(&mut self, _slot: usize) {}
    fn part_placement(&mut self, slot: usize, part: usize) -> PartPlacement {
        let part = &self.opened(slot).parts[part];
        PartPlacement { shape: part.shape.id(), transform: at(part.offset) }
    }
    fn part_flags(&mut self, slot: usize, part: usize) -> PartFlags {
        let body = self.opened(slot);
        PartFlags { disabled: body.origin == Origin::Node && body.parts[part].disabled, ..PartFlags::default() }
    }
    fn hits_part(&mut self, slot: usize, part: usize, sample: [DVec3; 3]) -> bool {
        self.opened(slot).solids().any(|(index, bounds)| index == part && bounds.contains_point(sample[0]))
    }
    fn shape(&mut self, slot: usize, id: ShapeId) -> Box<dyn ShapeData> {
        let shape = &self.opened(slot).parts.iter().find(|part| part.shape.id() == id).unwrap().shape;
        Box::new(ReadShape(shape.clone(), shape.0.get()))
    }
    fn report(&mut self, _slot: usize, _part: Option<usize>, fault: Fault) {
        self.faults.push(fault);
    }
    fn set_filter(&mut self, filter: usize, excluded: &[BodyId]) {
        self.filters.insert(filter, excluded.to_vec());
    }
    fn search(&mut self, filter: usize, region: &Aabb, max_hits: usize, found: &mut Vec<BodyId>) {
        assert!(!self.is_locked, "a locked space was searched");
        self.searches += 1;
        let bodies = self.bodies.iter().filter(|(id, body)| {
            let faces = |front: DVec3| front.dot(region.center() - body.place.as_dvec3()) > 0.0;
            self.filters[&filter].binary_search(id).is_err() && body.front.is_none_or(faces)
        });
        let hits = bodies.flat_map(|(&id, body)| body.solids().filter(|it| it.1.intersects(region)).map(move |_| id));
        found.extend(hits.take(max_hits));
    }
    fn ray(&mut self, from: DVec3, to: DVec3, mask: u32, excluded: &[BodyId]) -> Option<BodyId> {
        self.searches += 1;
        let mut bodies = self.bodies.iter().filter(|(id, body)| body.layers & mask != 0 && !excluded.contains(id));
        bodies.find(|(_, body)| body.solids().any(|(_, bounds)| crosses(&bounds, from, to))).map(|(&id, _)| id)
    }
}
