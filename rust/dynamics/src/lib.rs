//! Rapier's contacts and solver, as functions that keep nothing between steps.
//!
//! A Rapier world remembers its handles, trees, islands and contact order, and its results depend on them all. So none
//! outlives a step here: Parry finds each [`Manifold`] afresh, and [`solve`] builds a world, steps it once and drops it.
//! All that one step hands to the next is a [`WarmStart`] for each contact, which is small enough to save.
//!
//! Everything is in single precision and along the world's axes, measured from a point near the bodies concerned.

#![forbid(unsafe_code)]

mod convex;
mod feed;
mod hull;
mod manifold;
mod mass;
mod obstacles;
mod solid;
mod solver;
mod warm_start;

pub use convex::Convex;
pub use manifold::{CONTACT_MARGIN, Manifold, Point, Sweep, Workspace};
pub use obstacles::{Form, Obstacle};
pub use rapier3d::math::Pose;
pub use solid::Solid;
pub use solver::{Body, Contact, Inertia, Other, solve};
pub use warm_start::WarmStart;
