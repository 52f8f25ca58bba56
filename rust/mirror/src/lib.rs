//! Keeps a [`Level`](foothold_collision::Level) the same as an engine's colliders, wherever something is near.
//!
//! An engine announces few of its changes, and asking after every body would cost as much as the level is large. So
//! three sources tell the body registry what was added, moved, changed or removed:
//!
//! - **Events** are what the [`Scene`] announces, however far away: nodes that come and go.
//! - **Polls** read, on every step, the bodies that are known to be in a watch: a box round one or more regions.
//! - **Searches** of each watch, on every step, leave those bodies out and so find whatever else has come into it.
//!
//! Every region gets all three on every step, so what it holds does not depend on how many regions there are.

#![forbid(unsafe_code)]

mod body;
mod cache;
mod cover;
mod poll;
mod ray;
mod registry;
mod scale;
mod scene;
mod search;
mod shapes;
mod timing;
mod watch;

pub use cache::{Counts, LevelCache};
pub use cover::merge;
pub use ray::crosses;
pub use scale::Symmetry;
pub use scene::{
    Event, Fault, Handle, MAX_POLLED_PARTS, Origin, PartFlags, PartPlacement, Placement, Scene, ShapeData, ShapeId,
    Status, Transform,
};
