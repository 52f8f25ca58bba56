//! Shapes, the level that holds them, and the queries that characters and cameras make of it.

#![forbid(unsafe_code)]

mod aabb;
mod body;
mod box_tree;
mod cast;
mod change_log;
mod cuboid;
mod frame;
mod gravity;
mod height_map;
mod hull;
mod lane;
mod level;
mod mesh;
mod motion_timing;
pub mod order;
mod primitive;
mod shape;
mod triangle;
mod triangle_tree;
mod zone;
mod zones;

pub use aabb::Aabb;
pub use body::{Body, BodyId, BodyKind, CharacterId, Collider, Material, OneWay, is_usable_pose};
pub use box_tree::BoxTree;
pub use cast::{Hit, cast_among, first_touch};
pub use frame::Frame;
pub use gravity::{GravityArea, GravityField, GravityMode, GravitySource};
pub use lane::{Curve, CurveError, CurvePoint, Lane, LaneId, MAX_CURVE_POINTS, Ribbon};
pub use level::{Bulk, Filter, Level, LevelView, Motion, MovingCollider, Owner, Piece, Shortlist, is_travel};
pub use motion_timing::MotionTiming;
pub use primitive::{Block, Distance, Primitive, Rest, Round, Segment};
pub use shape::{Shape, ShapeError};
pub use triangle::Triangle;
pub use zone::{Zone, ZoneKind};
pub use zones::{ZoneId, Zones};

/// The least upward part of a normal for its face to count as facing up at all.
pub const MIN_UPWARD: f64 = 0.01;
