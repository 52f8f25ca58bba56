//! What was last read of one body.

use foothold_collision::{Aabb, Body, Collider, MotionTiming, is_usable_pose};
use glam::DAffine3;

use crate::shapes::ShapeCache;
use crate::timing::MoveTimer;
use crate::{Handle, MAX_POLLED_PARTS, Origin, PartFlags, PartPlacement, Placement, Status, scale};

/// How many of a generated body's far parts are polled on each step. Few, since a rebuild nearly always shows in the
/// count or in the last part.
const MAX_POLLED_GENERATED_PARTS: usize = 4;

/// One shape of a body. What a poll reads comes first, to share cache lines.
#[repr(C)]
pub struct Part {
    pub placement: PartPlacement,
    /// The last pass on which its placement was read.
    pub polled: u64,
    /// Its shape's key, and the version that `offset` and the bounds were made from.
    pub shape: usize,
    pub shape_version: u32,
    /// A query has missed it, so the engine has it switched off.
    pub missed: bool,
    /// The last pass on which its flags were read.
    pub inspected: u64,
    pub flags: PartFlags,
    /// Its transform as the engine uses it. None if that is zero or not finite.
    pub offset: Option<DAffine3>,
}

impl Part {
    pub fn is_enabled(&self) -> bool {
        !(self.flags.disabled || self.missed)
    }

    fn blocking_offset(&self) -> Option<DAffine3> {
        self.offset.filter(|_| self.is_enabled())
    }

    /// Whether it has a [`collider`](Self::collider).
    pub fn blocks(&self, shapes: &ShapeCache) -> bool {
        self.blocking_offset().is_some() && shapes.all[self.shape].shape().is_some()
    }

    pub fn collider(&self, shapes: &ShapeCache) -> Option<Collider> {
        let (offset, cached) = (self.blocking_offset()?, &shapes.all[self.shape]);
        let one_way = self.flags.one_way.filter(|_| cached.is_convex);
        Some(Collider { shape: cached.shape()?.clone(), offset, one_way })
    }
}

/// What a poll reads comes first, to share cache lines.
#[repr(C)]
pub struct Record {
    pub handle: Handle,
    /// The last passes on which it touched a region, and on which all of it was inspected.
    pub touched: u64,
    pub wholly_inspected: u64,
    /// It is in the level.
    pub loaded: bool,
    /// The last passes on which its placement, its parts' placements and its status were read.
    pub located: u64,
    pub polled: u64,
    pub inspected: u64,
    pub placement: Placement,
    pub parts: Vec<Part>,
    /// The last steps on which its placement was read, its parts' were, and it moved.
    pub located_step: u64,
    pub polled_step: u64,
    pub moved_step: u64,
    pub status: Status,
    pub pose: DAffine3,
    /// Where it was before the move of `moved_step`.
    pub previous_pose: DAffine3,
    /// Round all its parts, disabled ones too, in its own space.
    pub bounds: Aabb,
    /// Its entries in the index: one for each part, or one for the whole.
    pub leaves: Vec<usize>,
    /// The box of the entry for the whole, if that is what it has.
    pub whole_leaf: Option<Aabb>,
    /// Present while it has moved lately.
    pub timer: Option<MoveTimer>,
    /// Made when it is first needed, and kept through its rests.
    pub timing: Option<Box<MotionTiming>>,
}

impl Record {
    /// It has no parts yet.
    pub fn new(handle: Handle, placement: Placement, status: Status, pass: u64, step: u64) -> Self {
        let pose = placement.transform.to_pose();
        Self {
            handle,
            placement,
            status,
            parts: Vec::new(),
            pose,
            previous_pose: pose,
            bounds: Aabb::EMPTY,
            leaves: Vec::new(),
            whole_leaf: None,
            timer: None,
            timing: None,
            loaded: false,
            located: pass,
            polled: pass,
            inspected: 0,
            touched: 0,
            wholly_inspected: 0,
            moved_step: 0,
            located_step: step,
            polled_step: step,
        }
    }

    /// How many parts are polled on each step wherever they are.
    pub fn parts_per_step(&self) -> usize {
        if self.handle.origin == Origin::Generated { MAX_POLLED_GENERATED_PARTS } else { MAX_POLLED_PARTS }
    }

    pub fn is_large(&self) -> bool {
        self.parts.len() > self.parts_per_step()
    }

    /// The pose that the engine makes of its transform.
    pub fn engine_pose(&self, limits_scale: bool, shapes: &ShapeCache) -> DAffine3 {
        let pose = self.placement.transform.to_pose();
        if !limits_scale || !is_usable_pose(&pose) {
            return pose;
        }
        let describe = |part: &Part| Some((part.blocking_offset()?.matrix3, shapes.all[part.shape].data.symmetry()));
        scale::body_pose(pose, self.parts.iter().filter_map(describe))
    }

    /// Where it is as `step` begins.
    pub fn start_pose(&self, step: u64) -> DAffine3 {
        if self.moved_step == step { self.previous_pose } else { self.pose }
    }

    /// Round all that it covers during `step`. None if it has nothing to collide with.
    pub fn swept_bounds(&self, step: u64) -> Option<Aabb> {
        (self.bounds != Aabb::EMPTY && is_usable_pose(&self.pose))
            .then(|| self.bounds.transformed(&self.pose).union(&self.bounds.transformed(&self.start_pose(step))))
    }

    pub fn to_body(&self, pose: DAffine3, shapes: &ShapeCache) -> Body {
        let Status { layers, kind, surface_velocity, surface_spin, material } = self.status;
        let colliders = self.parts.iter().filter_map(|part| part.collider(shapes)).collect();
        Body { pose, colliders, layers, surface_velocity, surface_spin, kind, material }
    }
}
