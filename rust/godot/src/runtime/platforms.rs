//! Keeps a path platform's node and its simulated self the same.

use foothold_sim::glam::{DAffine3, DVec3};
use foothold_sim::path::{Journey, Path, Travel};
use foothold_sim::{PlatformId, World};
use godot::builtin::math::ApproxEq;
use godot::classes::AnimatableBody3D;
use godot::prelude::*;

use super::bodies::{Bodies, Handle, Placement};
use super::driven::{Activity, parent_transform};
use crate::bindings::convert::{ToEngine, ToSim, is_same};

/// What a platform keeps while it is out of the tree.
#[derive(Clone, Copy)]
pub struct Progress {
    /// Where its path starts, and where it was last put, both in its parent's space.
    home: Transform3D,
    local: Transform3D,
    journey: Journey,
    has_set_off: bool,
}

pub(super) struct Platform {
    pub activity: Activity,
    pub(super) seen: Transform3D,
    pub node: Gd<Node3D>,
    handle: Handle,
    home: Transform3D,
    /// The parent's global transform that the path was laid under.
    parent: Transform3D,
    waypoints: Vec<DVec3>,
    travel: Travel,
    shown: Option<DAffine3>,
}

/// `home`, moved as its node has been moved from `from` to `to`.
fn rehomed(home: Transform3D, from: Transform3D, to: Transform3D) -> Transform3D {
    if home == from || from.basis.determinant() == 0.0 {
        return to;
    }
    let basis = if to.basis == from.basis { home.basis } else { to.basis * from.basis.inverse() * home.basis };
    Transform3D::new(basis, home.origin + (to.origin - from.origin))
}

impl Platform {
    pub fn new(node: Gd<AnimatableBody3D>, waypoints: Vec<DVec3>, travel: Travel, progress: Option<Progress>) -> Self {
        let (activity, handle) = (Activity::of(&node), Handle::of(&node));
        let (node, progress) = (node.upcast::<Node3D>(), progress.filter(|progress| progress.has_set_off));
        let (local, seen, parent) = (node.get_transform(), node.get_global_transform(), parent_transform(&node));
        let home = progress.map_or(local, |progress| rehomed(progress.home, progress.local, local));
        Self { activity, seen, node, handle, home, parent, waypoints, travel, shown: progress.map(|_| DAffine3::NAN) }
    }

    pub fn join(&self, id: PlatformId, world: &mut World, progress: Option<Progress>) -> PlatformId {
        let id = world.add_platform_as(Some(id), self.handle.rid.to_sim(), self.path());
        if let Some(progress) = progress.filter(|progress| progress.has_set_off) {
            world.resume_platform(id, progress.journey);
        }
        id
    }

    pub fn leave(&self, id: PlatformId, world: &mut World) -> Option<Progress> {
        let journey = world.platform_journey(id)?;
        world.remove_platform(id);
        Some(Progress { home: self.home, local: self.local(), journey, has_set_off: self.shown.is_some() })
    }

    pub fn reroute(&mut self, id: PlatformId, world: &mut World, waypoints: Vec<DVec3>, travel: Travel) {
        (self.waypoints, self.travel) = (waypoints, travel);
        world.set_platform_path(id, self.path());
    }

    fn path(&self) -> Path {
        let (parent, home) = (self.parent.to_sim(), (self.parent * self.home).to_sim());
        let waypoints: Vec<_> = self.waypoints.iter().map(|&offset| parent.transform_vector3(offset)).collect();
        let path = Path::new(home, &waypoints, self.travel).inspect_err(|error| godot_error!("PathPlatform: {error}"));
        path.unwrap_or_else(|_| Path::still(home)).with_up(parent.matrix3.y_axis)
    }

    /// Where the node was last put, in its parent's space.
    fn local(&self) -> Transform3D {
        match self.shown {
            Some(_) if self.parent.basis.determinant() != 0.0 => self.parent.affine_inverse() * self.seen,
            _ => self.home,
        }
    }

    /// If the game has moved the node or its parent, the path moves with it.
    #[inline]
    pub(super) fn read(&mut self, id: PlatformId, world: &mut World, bodies: &Bodies) {
        let Some(now) = bodies.transform(&self.handle).filter(|now| !is_same(now, &self.seen) && now.is_finite())
        else {
            return;
        };
        let (from, to) = (self.local(), self.node.get_transform());
        if !from.approx_eq(&to) {
            self.home = rehomed(self.home, from, to);
        }
        (self.parent, self.seen) = (parent_transform(&self.node), now);
        self.shown = self.shown.map(|_| DAffine3::NAN);
        world.set_platform_path(id, self.path());
    }

    #[inline]
    pub(super) fn placement(&mut self, pose: &DAffine3) -> Option<Placement> {
        (self.shown.replace(*pose) != Some(*pose)).then(|| {
            let drawn = pose.to_engine();
            Placement { node: self.handle, drawn, solid: drawn, cut: false, mode: None, exact: false }
        })
    }
}
