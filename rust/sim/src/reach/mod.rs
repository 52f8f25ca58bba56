//! Where a character can get to, found by trying its moves with the real step.
//!
//! A [`Survey`] bakes into a [`Map`]: spots to stand on, and the walks and leaps between them. Each of those was flown
//! from rest to rest, so they chain. A [`Follower`] rehearses each one again from where it really is before it commits.

mod bake;
mod floors;
mod follower;
mod graph;
mod layout;
mod map;
mod pilot;
mod range;
mod route;
mod search;
mod stage;
mod survey;
mod touch;
mod verdict;

pub use bake::{BakeError, MOST_SPOTS, Progress};
pub use follower::Follower;
pub(crate) use follower::Order;
pub use layout::{Hazard, Place};
pub use map::{Leap, Map, Spot};
pub use pilot::{Boosts, Maneuver, Start, Walls};
pub use route::Route;
pub use search::AMPLE_ROOM;
pub use stage::Live;
pub use survey::{Options, Survey};
pub use touch::Zone;
pub use verdict::{Standing, Verdict};
