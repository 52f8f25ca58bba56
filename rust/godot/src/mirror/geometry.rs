//! One copy of each shape, shared by the bodies that use it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};

use foothold_sim::Aabb;
use foothold_sim::glam::DAffine3;
use foothold_sim::level::{Shape, ShapeError};
use godot::prelude::*;
use slab::Slab;

use super::physics::Physics;
use super::shape_data::ShapeData;

/// A shape of more triangles than this is not built until something comes near it.
const MAX_EAGER_TRIANGLES: usize = 4096;
/// Godot Physics copies a mesh to describe it, so it is asked for about this many triangles a tick, on average.
const COPIED_TRIANGLES_PER_TICK: usize = 256;

pub struct Geometry {
    rid: Rid,
    pub data: ShapeData,
    shape: OnceCell<Result<Shape, ShapeError>>,
    /// Stands in for a large shape's bounds.
    quick_bounds: Option<Aabb>,
    /// The keys of the solids that use it.
    pub users: BTreeSet<usize>,
    /// Whether a node or resource tells us of its edits.
    announced: bool,
    /// Whether we listen to its resource.
    pub followed: bool,
    /// Whether its faults have been reported, which is done for its first user only.
    pub reported: bool,
    /// The pass of the last audit, and the first tick on which there may be another.
    audited: u64,
    next_audit: u64,
}

impl Geometry {
    fn set_data(&mut self, data: ShapeData) {
        self.quick_bounds = (data.triangle_count() > MAX_EAGER_TRIANGLES).then(|| data.quick_bounds()).flatten();
        self.shape = OnceCell::new();
        self.reported = false;
        self.data = data;
    }

    pub fn shape(&self) -> Result<&Shape, ShapeError> {
        self.shape.get_or_init(|| self.data.build()).as_ref().map_err(|error| *error)
    }

    /// The shape, unless it is large and not yet needed.
    pub fn shape_if_cheap(&self) -> Option<Result<&Shape, ShapeError>> {
        (self.quick_bounds.is_none() || self.shape.get().is_some()).then(|| self.shape())
    }

    /// None if there is nothing to collide with.
    pub fn bounds_at(&self, pose: &DAffine3) -> Option<Aabb> {
        match self.quick_bounds {
            Some(bounds) => Some(bounds.transformed(pose)),
            None => self.shape().ok().map(|shape| shape.bounds_at(pose)),
        }
    }

    /// Reads the shape again; returns whether it has changed.
    pub fn reread(&mut self, physics: &Physics, tick: u64) -> bool {
        let data = ShapeData::read(physics, self.rid);
        let changed = !data.is_same(&self.data);
        // The same numbers in a new array are taken too, so that the next comparison is one of pointers.
        if changed {
            self.set_data(data)
        } else {
            self.data = data
        }
        self.schedule(physics, tick);
        changed
    }

    /// [`Self::reread`], if it is time to look for edits made straight on the server.
    pub fn audit(&mut self, physics: &Physics, tick: u64, pass: u64) -> bool {
        std::mem::replace(&mut self.audited, pass) != pass && tick >= self.next_audit && self.reread(physics, tick)
    }

    fn schedule(&mut self, physics: &Physics, tick: u64) {
        let copied = !physics.is_jolt && matches!(self.data, ShapeData::Mesh { .. });
        let triangles = if copied { self.data.triangle_count() } else { 0 };
        self.next_audit = match self.announced && triangles > MAX_EAGER_TRIANGLES {
            true => u64::MAX,
            false => tick + (triangles / COPIED_TRIANGLES_PER_TICK) as u64,
        };
    }
}

#[derive(Default)]
pub struct Geometries {
    all: Slab<Geometry>,
    by_rid: BTreeMap<Rid, usize>,
}

impl Geometries {
    pub fn find(&self, shape: Rid) -> Option<usize> {
        self.by_rid.get(&shape).copied()
    }

    /// Reads a shape that is not here yet.
    pub fn add(&mut self, physics: &Physics, rid: Rid, announced: bool, tick: u64) -> usize {
        let mut geometry = Geometry {
            rid,
            data: ShapeData::Blank,
            shape: OnceCell::new(),
            quick_bounds: None,
            users: BTreeSet::new(),
            announced,
            followed: false,
            reported: false,
            audited: 0,
            next_audit: 0,
        };
        geometry.set_data(ShapeData::read(physics, rid));
        geometry.schedule(physics, tick);
        let key = self.all.insert(geometry);
        self.by_rid.insert(rid, key);
        key
    }

    /// [`Geometry::reread`], unless the last user has let go of it.
    pub fn reread_if_kept(&mut self, key: usize, physics: &Physics, tick: u64) -> bool {
        self.all.get_mut(key).is_some_and(|geometry| geometry.reread(physics, tick))
    }

    pub fn drop_if_unused(&mut self, key: usize) {
        if self.all.get(key).is_some_and(|geometry| geometry.users.is_empty()) {
            self.by_rid.remove(&self.all.remove(key).rid);
        }
    }

    #[cfg(feature = "editor")]
    pub fn len(&self) -> usize {
        self.all.len()
    }
}

impl Index<usize> for Geometries {
    type Output = Geometry;

    fn index(&self, key: usize) -> &Geometry {
        &self.all[key]
    }
}

impl IndexMut<usize> for Geometries {
    fn index_mut(&mut self, key: usize) -> &mut Geometry {
        &mut self.all[key]
    }
}
