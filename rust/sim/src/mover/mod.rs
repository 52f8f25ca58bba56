//! Moves an upright capsule through the level. It knows geometry, and nothing of jumping.
//!
//! Every move is cut into strides of half a radius, so nothing is passed through. Each stride tries its goal, pushes
//! out of the deepest contact, and looks again. A seam's edge is never deeper than the face beside it, so it never
//! snags.

mod barrier;
mod carry;
mod contact;
mod edges;
mod escape;
mod fly;
mod growth;
mod nearby;
mod planes;
mod ride;
mod shape;
mod slopes;
mod stairs;
mod support;
mod tolerances;
mod turn;
mod walk;

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub(crate) use carry::Anchor;
pub(crate) use growth::Growth;
pub(crate) use nearby::Nearby;
pub(crate) use planes::clip_velocity;
pub(crate) use shape::CapsuleShape;
pub(crate) use tolerances::{LOOK_ASIDE, WAY_OUT};

use tolerances::HEIGHT_SLACK;

use crate::CharacterId;
use crate::crowd::Crowd;
use crate::level::{BodyId, Filter, Frame, LevelView, Owner, Piece, Segment};

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    pub point: DVec3,
    pub normal: DVec3,
    pub kind: GroundKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GroundKind {
    Solid,
    OneWay,
    /// Held up between faces that are each too steep to stand on.
    Wedge,
    Character(CharacterId),
}

impl Ground {
    /// Held up at `point` by something that is no floor.
    fn wedge(point: DVec3) -> Self {
        Self { point, normal: DVec3::Y, kind: GroundKind::Wedge }
    }

    #[inline]
    pub(crate) fn to_world(self, frame: &Frame) -> Self {
        Self { point: frame.to_world(self.point), normal: frame.to_world(self.normal), ..self }
    }

    /// Rise per metre along x and z.
    #[inline]
    pub(crate) fn gradient(&self) -> DVec2 {
        gradient(self.normal)
    }

    /// Whether `contact` lies on top of `piece`.
    pub(crate) fn is_on(&self, piece: &Piece, contact: DVec3) -> bool {
        let gap =
            piece.primitive.distance_to(&Segment::point(contact + self.normal * HEIGHT_SLACK), HEIGHT_SLACK * 2.0);
        gap.is_some_and(|gap| gap.distance > 0.0 && gap.normal.y > 0.0)
    }

    /// Whether it is the top of the character that `piece` is part of.
    fn is_on_character(&self, piece: &Piece) -> bool {
        match piece.owner {
            Owner::Character(id) => self.kind == GroundKind::Character(id),
            Owner::Collider { .. } => self.is_on(piece, self.point),
        }
    }

    /// The height at `at` of the ground's plane.
    #[inline]
    fn height_at(&self, at: DVec2) -> f64 {
        self.point.y + self.gradient().dot(at - self.point.xz())
    }
}

#[inline]
fn gradient(normal: DVec3) -> DVec2 {
    normal.xz() * (-1.0 / normal.y)
}

/// The x and z of `at`, at height `y`.
#[inline]
pub(crate) fn at_height(at: DVec2, y: f64) -> DVec3 {
    DVec3::new(at.x, y, at.y)
}

/// The mover's part of a character's state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MoverState {
    pub feet: DVec3,
    pub ground: Option<Ground>,
    /// It overlaps something that it cannot get out of.
    pub stuck: bool,
    /// It was put here, and has not been stepped since. With `stuck`, it was a solid that was put round it.
    pub placed: bool,
    /// One-way surfaces at this height or above are passed.
    pub passing_above: Option<f64>,
    /// The sum of the instant height changes from steps.
    pub stair_height: f64,
    /// The radius and height that it is held to for want of room. None at its full size.
    pub cramped: Option<[f64; 2]>,
    pub anchor: Option<Anchor>,
}

impl MoverState {
    pub fn at(feet: DVec3) -> Self {
        Self {
            feet,
            ground: None,
            stuck: false,
            placed: true,
            passing_above: None,
            stair_height: 0.0,
            cramped: None,
            anchor: None,
        }
    }

    #[inline]
    pub fn is_just_placed(&self) -> bool {
        self.placed && !self.stuck
    }

    /// Whether it is in a solid that has appeared round it, and has yet to look for a way out.
    #[inline]
    fn is_buried(&self) -> bool {
        self.placed && self.stuck
    }

    fn bury(&mut self) {
        (self.placed, self.stuck) = (true, true);
    }
}

/// A rigid body that a move ran into.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shove {
    pub body: BodyId,
    pub normal: DVec2,
}

/// What the moves of one step met.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contacts {
    /// The horizontal normals of fixed walls.
    pub walls: ArrayVec<DVec2, 4>,
    /// One of them moves, or is a character.
    pub wall_may_recede: bool,
    pub shove: Option<Shove>,
    pub ceiling: Option<BodyId>,
    /// If the ceiling is a rigid body, which a rise may lift: how far it has risen in this step, in metres.
    pub ceiling_rise: Option<f64>,
    pub floor: Option<BodyId>,
    /// How much of a descent, in metres, steep faces turned aside.
    pub held_back: f64,
    pub slide: Option<slopes::Slide>,
    /// The world has carried or pushed it.
    pub pushed: bool,
    /// How far rigid bodies and other characters have pushed it, or it was eased out of something, in x and z.
    pub soft_push: DVec2,
    pub crushed: bool,
}

impl Contacts {
    /// Notes a wall's normal, in place of the oldest if there is no room. Returns whether it is new.
    fn add_wall(&mut self, normal: DVec2) -> bool {
        let is_new = !self.walls.contains(&normal);
        if is_new {
            if self.walls.is_full() {
                self.walls.remove(0);
            }
            self.walls.push(normal);
        }
        is_new
    }
}

/// What a character moves among.
#[derive(Clone, Copy)]
pub(crate) struct Obstacles<'a> {
    /// In the character's frame, as all of the mover's vectors are.
    pub level: LevelView<'a>,
    pub filter: Filter<'a>,
    /// The other characters, and which of the crowd this one is.
    pub crowd: Option<(&'a Crowd, usize)>,
    /// The length of the step under way. Between steps, bodies stand where the last one left them.
    pub seconds: Option<f64>,
}

pub(crate) struct Mover<'a> {
    obstacles: Obstacles<'a>,
    pub shape: &'a CapsuleShape,
    nearby: &'a mut Nearby,
    /// Where the feet were when the step began.
    origin: DVec3,
    pub state: &'a mut MoverState,
    pub contacts: Contacts,
}

impl<'a> Mover<'a> {
    /// `expected` is a guess at the move to come, which saves gathering twice.
    // Out of line, it would be built and then copied.
    #[inline(always)]
    pub fn new(
        obstacles: Obstacles<'a>,
        shape: &'a CapsuleShape,
        nearby: &'a mut Nearby,
        state: &'a mut MoverState,
        expected: DVec3,
    ) -> Self {
        let origin = state.feet;
        let mut mover = Self { obstacles, shape, nearby, origin, state, contacts: Contacts::default() };
        mover.begin(expected);
        mover
    }

    pub fn is_in_step(&self) -> bool {
        self.obstacles.seconds.is_some()
    }

    /// Whether what the feet stood on is no longer there.
    pub fn has_lost_ground(&self) -> bool {
        self.state.ground.is_some_and(|ground| self.body_at(&ground).is_none())
    }

    /// What the feet touch at `ground`.
    pub fn body_at(&self, ground: &Ground) -> Option<BodyId> {
        self.nearby.iter().find(|piece| ground.is_on(piece, ground.point)).map(|piece| piece.body)
    }
}
