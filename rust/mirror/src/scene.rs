//! What the cache asks of an engine.

use foothold_collision::{Aabb, BodyId, BodyKind, Material, OneWay, Shape, ShapeError};
use glam::{DAffine3, DMat3, DVec3, Vec3};

use crate::Symmetry;

/// A body of more parts than this has only so many of its far ones polled on each step.
pub const MAX_POLLED_PARTS: usize = 256;

/// The engine's name for a shape, which bodies may share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ShapeId(pub u64);

/// The three rows of a basis, then the origin.
#[derive(Clone, Copy, Debug)]
pub struct Transform(pub [[f32; 3]; 4]);

/// By bits, or a NaN would be a change on every step.
impl PartialEq for Transform {
    fn eq(&self, other: &Self) -> bool {
        let pairs = self.0.as_flattened().iter().zip(other.0.as_flattened());
        pairs.fold(0, |bits, (mine, theirs)| bits | (mine.to_bits() ^ theirs.to_bits())) == 0
    }
}

impl Transform {
    pub fn to_pose(self) -> DAffine3 {
        let [x, y, z, origin] = self.0.map(|row| Vec3::from_array(row).as_dvec3());
        DAffine3::from_mat3_translation(DMat3::from_cols(x, y, z).transpose(), origin)
    }
}

/// What made a body, which decides what can be learned of it and when.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// A node of its own. It is announced, and can be read while the space is locked.
    Node,
    /// A node that the simulation moves, so it stays in the level wherever it is.
    Pinned,
    /// A tile map or CSG node, which replaces all its parts at once and adds new ones last.
    Generated,
    /// A script, with no node. Only a query can tell whether one of its parts is enabled.
    Server,
}

impl Origin {
    pub(crate) fn is_node(self) -> bool {
        matches!(self, Self::Node | Self::Pinned)
    }
}

/// A body that the scene has opened for reading.
#[derive(Clone, Copy, Debug)]
pub struct Handle {
    pub id: BodyId,
    /// The scene's own key for it.
    pub slot: usize,
    pub origin: Origin,
}

pub enum Event {
    Added(Handle),
    /// A body has gained or lost parts.
    Reshaped(BodyId),
    ShapeEdited(ShapeId),
    /// Bodies have been made that only a search can name.
    Generated,
}

/// What decides where a body's parts are.
#[derive(Clone, Copy)]
pub struct Placement {
    pub transform: Transform,
    pub part_count: usize,
    /// Changes when its shapes are rebuilt in place.
    pub revision: u64,
}

/// How a body acts on what touches it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Status {
    /// Zero while the body is out of the space.
    pub layers: u32,
    pub kind: BodyKind,
    pub surface_velocity: DVec3,
    pub surface_spin: DVec3,
    pub material: Material,
}

/// One shape of a body, and where it is in the body.
#[derive(Clone, Copy, PartialEq)]
pub struct PartPlacement {
    pub shape: ShapeId,
    pub transform: Transform,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct PartFlags {
    pub disabled: bool,
    /// It was given a transform that is zero or not finite, whatever the engine has made of that.
    pub flattened: bool,
    pub one_way: Option<OneWay>,
}

/// Why something cannot be collided with as its maker meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Transform,
    Shape(ShapeError),
    NonFiniteTriangles,
    ConcaveOneWay,
    HollowProp,
}

/// A shape as the engine last described it.
pub trait ShapeData {
    /// Reads it again; returns whether it has changed.
    fn refresh(&mut self) -> bool;
    /// How many steps should pass between two refreshes that nothing has asked for: while the shape is only near a
    /// region, and while it touches one.
    fn refresh_intervals(&self) -> [u64; 2];
    /// Asks for its edits to be announced from now on, if they can be. That may lengthen its intervals.
    fn follow(&mut self);
    /// None for a shape that is meant to block nothing.
    fn build(&self) -> Option<Result<Shape, ShapeError>>;
    /// The bounds of a shape that is slow to build.
    fn quick_bounds(&self) -> Option<Aabb>;
    fn is_convex(&self) -> bool;
    fn is_finite(&self) -> bool;
    fn symmetry(&self) -> Symmetry;
    /// A triangle of the shape, or three times a point inside it.
    fn sample(&self) -> Option<[DVec3; 3]>;
}

/// An engine's bodies and its space. Bodies are named by the slots of their [`Handle`]s.
pub trait Scene {
    /// Counts physics ticks, whether or not they have steps.
    fn frame(&self) -> u64;
    /// Whether only bodies with nodes can be read now, and no search can be made.
    fn is_locked(&self) -> bool;
    /// Whether the engine drops shear and evens out scales, as Jolt does.
    fn limits_scale(&self) -> bool;
    /// The most parts that a search can look through, those that it leaves out included.
    fn search_capacity(&self) -> Option<usize>;

    /// The open bodies whose nodes have left since the last call. They must not be read again.
    fn take_removed(&mut self) -> Vec<BodyId>;
    fn take_events(&mut self) -> Vec<Event>;

    /// Opens a body that a search has found. None if it is not one to mirror.
    fn open(&mut self, body: BodyId) -> Option<Handle>;
    fn close(&mut self, slot: usize);
    /// None once the body is gone. The calls below are made only after this one.
    fn placement(&mut self, slot: usize) -> Option<Placement>;
    fn status(&mut self, slot: usize) -> Status;
    /// Called before a body's parts are read afresh.
    fn reload_parts(&mut self, slot: usize);
    fn part_placement(&mut self, slot: usize, part: usize) -> PartPlacement;
    fn part_flags(&mut self, slot: usize, part: usize) -> PartFlags;
    /// Whether a query hits a part at its [`ShapeData::sample`], given in the world's space.
    fn hits_part(&mut self, slot: usize, part: usize, sample: [DVec3; 3]) -> bool;
    fn shape(&mut self, slot: usize, shape: ShapeId) -> Box<dyn ShapeData>;
    fn report(&mut self, slot: usize, part: Option<usize>, fault: Fault);

    /// Sets what searches with this filter leave out. The scene may add bodies that are not to be mirrored.
    fn set_filter(&mut self, filter: usize, excluded: &[BodyId]);
    /// Adds to `found` the body of each hit in `region`, up to `max_hits`. A mesh may be hit many times, and a
    /// one-sided triangle is hit only if it faces the region's center.
    fn search(&mut self, filter: usize, region: &Aabb, max_hits: usize, found: &mut Vec<BodyId>);
    /// A body on the layers of `mask` that the engine's own ray hits.
    fn ray(&mut self, from: DVec3, to: DVec3, mask: u32, excluded: &[BodyId]) -> Option<BodyId>;
}
