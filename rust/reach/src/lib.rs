//! Where a character can get to, found by trying its moves with the real step.
//!
//! A [`Survey`] bakes into a [`Map`]: spots to stand or float at, and the walks and leaps between them. Each of those was run
//! from rest to rest, so they chain. [`Followers`] rehearse each one again from where they really are before they commit.
//!
//! Points that are given and returned are global. What a map holds is in its [frame](Map::frame), where up is +Y.

#![forbid(unsafe_code)]

mod abilities;
mod approach;
mod bake;
mod course;
mod fingerprint;
mod floors;
mod follower;
mod followers;
mod format;
mod graph;
mod layout;
mod link_driver;
mod map;
mod range;
mod route;
mod sandbox;
mod search;
mod survey;
mod touch;
mod upright;
mod verdict;
mod zones;

pub use bake::{BakeCache, BakeError, MAX_SPOTS, Progress, SlicedBake};
pub use followers::Followers;
pub use layout::{Hazard, Link, Place};
pub use link_driver::{Boosts, Gait, Lift, MAX_WAYPOINTS, Maneuver, Start, Walls, Waypoint};
pub use map::{Leap, Map, Spot};
pub use route::Route;
pub use sandbox::Live;
pub use search::AMPLE_ROOM;
pub use survey::{Options, Survey};
pub use touch::TouchTarget;
pub use verdict::{Standing, Verdict};
