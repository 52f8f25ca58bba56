//! One copy of each shape, shared by the parts that use it and built when it is first needed.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use foothold_collision::{Aabb, Shape, ShapeError};
use glam::DAffine3;
use slab::Slab;

use crate::{Fault, ShapeData, ShapeId};

/// A shape is followed after this many reads, which together cost about as much as following it does.
const READS_TO_FOLLOW: u8 = 64;

/// What a poll reads comes first, to share a cache line.
#[repr(C)]
pub struct CachedShape {
    pub data: Box<dyn ShapeData>,
    /// When it was last read, and its [`ShapeData::refresh_intervals`].
    read_pass: u64,
    read_step: u64,
    intervals: [u64; 2],
    /// Counts its edits.
    pub version: u32,
    pub is_convex: bool,
    /// How many times it has been read again, until it is followed.
    reads: u8,
    /// Whether it has been part of a body that is too large to poll whole.
    pub is_in_large_body: bool,
    /// A fault is reported for the first user only.
    reported: bool,
    id: ShapeId,
    users: usize,
    quick_bounds: Option<Aabb>,
    built: OnceCell<Option<Result<Shape, ShapeError>>>,
}

impl CachedShape {
    fn built(&self) -> Option<&Result<Shape, ShapeError>> {
        self.built.get_or_init(|| self.data.build()).as_ref()
    }

    pub fn shape(&self) -> Option<&Shape> {
        self.built()?.as_ref().ok()
    }

    /// None if there is nothing to collide with.
    pub fn bounds_at(&self, pose: &DAffine3) -> Option<Aabb> {
        self.quick_bounds.map(|bounds| bounds.transformed(pose)).or_else(|| Some(self.shape()?.bounds_at(pose)))
    }

    /// Looks for an edit, once a pass and if it is due.
    #[inline(always)]
    pub fn refresh(&mut self, pass: u64, step: u64, is_touched: bool) {
        if self.read_pass < pass
            && (self.read_pass == 0 || step - self.read_step >= self.intervals[usize::from(is_touched)])
        {
            (self.read_pass, self.read_step) = (pass, step);
            if self.data.refresh() {
                self.take_edit();
            }
            if self.reads < READS_TO_FOLLOW {
                self.count_read();
            }
        }
    }

    #[cold]
    fn count_read(&mut self) {
        self.reads += 1;
        if self.reads == READS_TO_FOLLOW {
            self.data.follow();
            self.intervals = self.data.refresh_intervals();
        }
    }

    /// Has the next refresh read it, due or not.
    pub fn expect_edit(&mut self) {
        self.read_pass = 0;
    }

    #[cold]
    fn take_edit(&mut self) {
        (self.built, self.quick_bounds) = (OnceCell::new(), self.data.quick_bounds());
        (self.version, self.reported) = (self.version.wrapping_add(1), false);
        self.intervals = self.data.refresh_intervals();
    }

    /// What is wrong with it, the first time that this is known. It is not built just to find out.
    pub fn take_fault(&mut self) -> Option<Fault> {
        let is_known = self.quick_bounds.is_none() || self.built.get().is_some();
        if !is_known || std::mem::replace(&mut self.reported, true) {
            return None;
        }
        match self.built()? {
            Err(error) => Some(Fault::Shape(*error)),
            // Triangles with no area are common in imported models, and harmless.
            Ok(shape) => (shape.skipped_triangles() > 0 && !self.data.is_finite()).then_some(Fault::NonFiniteTriangles),
        }
    }
}

#[derive(Default)]
pub struct ShapeCache {
    pub all: Slab<CachedShape>,
    by_id: BTreeMap<ShapeId, usize>,
}

impl ShapeCache {
    pub fn find(&mut self, id: ShapeId) -> Option<&mut CachedShape> {
        Some(&mut self.all[*self.by_id.get(&id)?])
    }

    /// Counts one more user of a shape, which is read if it has no other. Returns its key.
    pub fn acquire(&mut self, id: ShapeId, pass: u64, step: u64, read: impl FnOnce() -> Box<dyn ShapeData>) -> usize {
        let key = *self.by_id.entry(id).or_insert_with(|| {
            let data = read();
            self.all.insert(CachedShape {
                id,
                built: OnceCell::new(),
                quick_bounds: data.quick_bounds(),
                is_convex: data.is_convex(),
                users: 0,
                version: 0,
                reads: 0,
                is_in_large_body: false,
                reported: false,
                read_pass: pass,
                read_step: step,
                intervals: data.refresh_intervals(),
                data,
            })
        });
        self.all[key].users += 1;
        self.all[key].refresh(pass, step, false);
        key
    }

    pub fn release(&mut self, key: usize) {
        self.all[key].users -= 1;
        if self.all[key].users == 0 {
            self.by_id.remove(&self.all.remove(key).id);
        }
    }
}
